//! Reading `.gnu.attributes`, and our own attribute for the coprocessors that no ELF flag names.

use mc_core::SubtargetError;
use mc_object::elf::read::Elf;

use crate::Subtarget;
use crate::feature::{GTE, MIPS2, RSP};

/// The lower tags say what the others apply to.
const FIRST_TAG: u8 = 4;
const TAG_COMPATIBILITY: u8 = 32;
/// A tool may ignore a tag from 64 on that it does not know.
const TAG_COPROCESSOR: u8 = 100;
const IS_RSP: u8 = 1;
const IS_GTE: u8 = 2;

/// The tags and values of a file, if they are all small numbers for the whole of it.
pub(crate) fn read<'a>(file: &Elf<'a>) -> Option<&'a [[u8; 2]]> {
    let after_vendor = file.section(".gnu.attributes")?.data.get(5..)?.strip_prefix(b"gnu\0\x01")?;
    let (pairs, []) = after_vendor.get(4..)?.as_chunks() else { return None };
    let is_number = |tag: u8| tag >= FIRST_TAG && tag.is_multiple_of(2) && tag != TAG_COMPATIBILITY;
    pairs.iter().all(|&[tag, value]| is_number(tag) && tag < 0x80 && value < 0x80).then_some(pairs)
}

/// The tag and the value that name the coprocessor of `subtarget`, if it needs them.
pub(crate) fn of_coprocessor(subtarget: &Subtarget) -> Option<(u32, u32)> {
    let (_, value) =
        [(RSP, IS_RSP), (GTE, IS_GTE)].into_iter().find(|(feature, _)| subtarget.has(*feature))?;
    Some((TAG_COPROCESSOR.into(), value.into()))
}

/// `plain` with the coprocessor that the file names.
pub(crate) fn with_marked_coprocessor(plain: Subtarget, file: &Elf<'_>) -> Result<Subtarget, SubtargetError> {
    match read(file).unwrap_or_default().iter().find(|[tag, _]| *tag == TAG_COPROCESSOR) {
        // A linker keeps its first object's attributes. If code for the main processor is there too, the level shows it.
        Some([_, IS_RSP]) if !plain.has(MIPS2) => plain.with_cpu("rsp"),
        Some([_, IS_GTE]) => plain.with_feature("gte", true),
        _ => Ok(plain),
    }
}
