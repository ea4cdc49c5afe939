//! Leaving a value to the linker: a relocation's type, its symbol and its addend.

use mc_object::backend::{Patch, Relocation};

use super::MipsBackend;
use super::names::{self as r, Addend};
use super::patch::Result;
use super::slot::Storage;
use crate::fixup::Fix;
use crate::habits::Habits;
use crate::isa::field::Field;
use crate::{Abi, Subtarget};

/// A relocation that is not of a branch or a jump. It `is_positional` if all that counts is where its symbol lies.
#[inline(always)]
pub(super) fn relocation(
    backend: &MipsBackend,
    patch: &Patch<'_>,
    kind: u32,
    is_positional: bool,
) -> Relocation {
    if !backend.habits.contains(Habits::NAMES_SECTIONS) {
        return patch.relocation(kind, is_positional);
    }
    // An o32 addend with no %hi has only 16 bits, which an offset in a large section may pass.
    let is_near = patch.target_offset().is_some_and(|offset| i16::try_from(offset).is_ok());
    let has_room = is_positional || is_near || backend.module.abi().is_new();
    // A linker may put a stub in the place of MIPS16 code.
    if has_room && patch.code_mark() != Some(super::STO_MIPS16) {
        patch.relocation_via_section(kind)
    } else {
        patch.relocation(kind, false)
    }
}

/// The type that does for an instruction in `storage` what the standard `kind` does.
#[inline(always)]
pub(super) fn suiting(storage: Storage, kind: u32, patch: &Patch<'_>) -> Result<u32> {
    let family = storage.family();
    let missing = || patch.unrepresentable(format!("{} has no relocation for this operator", family.name()));
    family.counterpart(kind).ok_or_else(missing)
}

/// Adds `relocation`, and the types in `then`, which each work on the result of the one before.
#[inline(always)]
pub(super) fn relocate(
    module: &Subtarget,
    patch: &mut Patch<'_>,
    mut relocation: Relocation,
    then: &[u32],
) -> Result {
    relocation.is_tls = (r::TLS_DTPMOD32..=r::TLS_TPREL_LO16).contains(&r::standard(relocation.kind));
    let has_wide_addend = module.abi() == Abi::N64 || (!module.abi().is_new() && relocation.kind == r::_64);
    if !has_wide_addend && !matches!(relocation.final_addend() >> 32, 0 | -1) {
        let addend = relocation.final_addend();
        return Err(patch.out_of_range(format!("the offset {addend:#x} does not fit a 32-bit address")));
    }
    patch.push(relocation)?;
    if module.abi().is_new() {
        for &kind in then {
            patch.push(relocation.follower(kind))?;
        }
        return Ok(());
    }
    if !then.is_empty() {
        return Err(patch.unrepresentable("o32 has no combined relocations; use the n32 or n64 ABI"));
    }
    // What `.reloc` names may have an addend in its bytes already.
    if relocation.final_addend() == 0 || relocation.kind == r::NONE {
        return Ok(());
    }
    store_addend(module, patch, relocation.kind, relocation.final_addend())
}

/// Puts an addend where o32 keeps it for a relocation of the type `kind`.
fn store_addend(module: &Subtarget, patch: &mut Patch<'_>, kind: u32, addend: i64) -> Result {
    let storage = Storage::of_relocation(kind);
    let endian = module.endian();
    let fits = |width: u8, scale: u8| {
        Field::signed("", 0, width + u8::from(r::standard(kind) == r::_26))
            .scale(scale)
            .insert(addend)
            .is_some()
    };
    match r::addend_of(kind) {
        Addend::Data(size) => patch.write_data(size, addend),
        Addend::Low => write_low(module, patch, storage, addend),
        Addend::High => storage.write(patch, endian, 0xffff, addend.wrapping_add(0x8000) as u32 >> 16),
        Addend::Field(width, scale) if fits(width, scale) => {
            storage.write(patch, endian, (1 << width) - 1, (addend >> scale) as u32)
        }
        Addend::Short(width) if fits(width, 1) => {
            storage.write(patch, endian, ((1 << width) - 1) << 16, (addend as u32) << 15)
        }
        Addend::Field(..) | Addend::Short(_) | Addend::Absent => Err(patch.out_of_range(format!(
            "o32 keeps an offset in the instruction, and this one cannot hold {addend}"
        ))),
    }
}

/// Writes the low 16 bits of `value` as an immediate or an offset.
pub(super) fn write_low(module: &Subtarget, patch: &mut Patch<'_>, storage: Storage, value: i64) -> Result {
    let mask = if patch.kind == Fix::WordOffset.kind() { 0xfffc } else { 0xffff };
    if value as u32 & 0xffff & !mask != 0 {
        return Err(patch.out_of_range("the offset must be a multiple of 4"));
    }
    storage.write(patch, module.endian(), mask, value as u32)
}
