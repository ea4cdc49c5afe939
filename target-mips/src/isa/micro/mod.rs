//! microMIPS, Releases 3 and 6.
//!
//! Most of its 32-bit instructions are standard ones with other bits. Such an instruction keeps its
//! opcode, and a row here says only where each operand starts, and what the fixed bits are. A 32-bit
//! word has its first halfword in the high bits, and so does a 16-bit instruction.

pub(super) mod fields;
pub(super) mod own;
pub(super) mod short;
mod shortening;

mod control;
mod dsp;
mod float;
mod integer;
#[cfg(feature = "vendors")]
mod microcontroller;

use alloc::boxed::Box;
use alloc::vec::Vec;

use mc_core::{Arch, Features, InstFlags, Opcode};
use once_cell::race::OnceBox;

use super::field::{Field, Look};
use super::row::{Pipeline, Row, Rule};
use crate::feature::{MICROMIPS, MSA, R6};
use crate::fixup::Fix;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Release {
    R3,
    R6,
    Both,
}

/// A standard instruction in microMIPS.
#[derive(Clone, Copy)]
struct Encoding {
    opcode: Opcode,
    /// Each operand's lowest bit, and its width where that is not the standard one.
    places: &'static [(u8, Option<u8>)],
    bits: u32,
    release: Release,
}

macro_rules! encodings {
    ($($opcode:ident ($($shift:literal $(: $width:literal)?),*) $bits:literal $release:ident;)*) => {
        pub(super) static ENCODINGS: &[super::Encoding] = &[$(super::Encoding {
            opcode: crate::op::$opcode,
            places: &[$(($shift, [$(Some($width),)? None][0])),*],
            bits: $bits,
            release: super::Release::$release,
        }),*];
    };
}

use encodings;

/// MSA keeps its fields, and has another major opcode and these minor ones for the standard ones.
#[rustfmt::skip]
const MSA_MINORS: [(u32, u32); 29] = [
    (0x00, 0x01), (0x01, 0x11), (0x02, 0x21), (0x06, 0x29), (0x07, 0x39), (0x09, 0x12), (0x0a, 0x22), (0x0d, 0x1a),
    (0x0e, 0x2a), (0x0f, 0x3a), (0x10, 0x03), (0x11, 0x13), (0x12, 0x23), (0x13, 0x33), (0x14, 0x0b), (0x15, 0x1b),
    (0x19, 0x16), (0x1a, 0x26), (0x1b, 0x36), (0x1c, 0x0e), (0x1e, 0x2e), (0x20, 0x07), (0x21, 0x17), (0x22, 0x27),
    (0x23, 0x37), (0x24, 0x0f), (0x25, 0x1f), (0x26, 0x2f), (0x27, 0x3f),
];

/// Whether the instruction that starts with this major opcode has 16 bits.
#[inline(always)]
pub(crate) const fn is_short(major: u32) -> bool {
    matches!(major & 7, 1..=3)
}

/// `field` at its place in microMIPS, where code is aligned to halfwords.
fn placed(field: &Field, (shift, width): (u8, Option<u8>)) -> Field {
    let standard_width = field.width;
    let width = width.unwrap_or(standard_width);
    let fix = match field.fix {
        Some(Fix::Branch16 | Fix::Branch21) if width == 16 => return fields::half_to,
        Some(Fix::Branch21) => return fields::half_to21,
        Some(Fix::Branch26) => return fields::half_to26,
        Some(Fix::Jump26) => return fields::half_target,
        Some(Fix::JumpToCompressed) => Some(Fix::MicroJumpToStandard),
        _ if width != standard_width => None,
        Some(Fix::Signed16) => Some(Fix::MicroSigned16),
        Some(Fix::Unsigned16) => Some(Fix::MicroUnsigned16),
        Some(Fix::Offset16) => Some(Fix::MicroOffset16),
        Some(Fix::Shift) => Some(Fix::MicroShift),
        Some(Fix::PcWord19) => Some(Fix::MicroPcWord19),
        _ => None,
    };
    let mut placed = field.at(shift);
    placed.width = width;
    placed.fix = fix;
    // Only Release 6's compact branches name a register twice.
    placed.copy = if field.copy.is_some() && !field.info.is_def() { Some(16) } else { None };
    placed.either_sign &= width == standard_width;
    if field.look == Look::Number { placed.bits((width + field.scale).into()) } else { placed }
}

impl Encoding {
    fn row(&self, standard: &Row) -> Row {
        let moved = standard.fields.iter().zip(self.places).map(|(field, place)| placed(field, *place));
        let fields = if self.places.is_empty() { standard.fields } else { Vec::leak(moved.collect()) };
        let desc = standard.desc;
        let mut traits = standard.traits;
        let mut required = desc.required_features();
        let mut excluded = desc.excluded_features().without(MICROMIPS);
        match self.release {
            // It had `beqzc` and `bnezc` before Release 6, and with any register.
            Release::R3 if required.contains(R6) => {
                required = required.without(R6);
                traits.rule = Rule::Any;
            }
            Release::R6 => excluded = excluded.without(R6),
            _ => {}
        }
        traits.flags -= InstFlags::FORBIDDEN_SLOT;
        if traits.flags.contains(InstFlags::CALL | InstFlags::DELAY_SLOT) {
            traits.pipeline |= Pipeline::LONG_SLOT;
        }
        let desc = desc.with_operands(Vec::leak(fields.iter().map(|field| field.info).collect()));
        let desc = desc.with_flags(traits.flags).with_features(required.union(MICROMIPS), excluded);
        Row::new(desc, standard.mnemonic, fields, self.bits, traits)
    }
}

/// The encoding of an MSA instruction, which follows from its standard one.
fn vector_encoding((opcode, row): (Opcode, &Row)) -> Option<Encoding> {
    if !row.desc.required_features().contains(MSA) {
        return None;
    }
    let (_, minor) =
        MSA_MINORS.iter().find(|(standard, _)| row.bits & 0xfc00_003f == 0x7800_0000 | standard)?;
    let bits = 0x5800_0000 | row.bits & 0x03ff_ffc0 | minor;
    Some(Encoding { opcode, places: &[], bits, release: Release::R3 })
}

/// By opcode, the rows that replace standard ones.
fn table(is_r6: bool) -> Vec<Option<Row>> {
    let vectors = super::within_reach(MSA).filter_map(vector_encoding);
    let listed = [
        integer::ENCODINGS,
        control::ENCODINGS,
        float::ENCODINGS,
        dsp::ENCODINGS,
        #[cfg(feature = "vendors")]
        microcontroller::ENCODINGS,
    ];
    let listed = listed.into_iter().flatten();
    let other = if is_r6 { Release::R3 } else { Release::R6 };
    let last = listed.clone().map(|encoding| encoding.opcode.index_in(Arch::Mips)).max();
    let mut rows = alloc::vec![None; super::media::END.max(last.unwrap_or(0) + 1)];
    for encoding in vectors.chain(listed.copied()).filter(|encoding| encoding.release != other) {
        rows[encoding.opcode.index_in(Arch::Mips)] = super::row(encoding.opcode).map(|row| encoding.row(row));
    }
    rows
}

/// The row of a standard instruction in the microMIPS that has these features, if it has one.
#[inline(never)]
pub(super) fn row(opcode: Opcode, features: Features) -> Option<&'static Row> {
    // They are built on first use, so that programs which never meet microMIPS do not pay for it.
    static TABLES: [OnceBox<Vec<Option<Row>>>; 2] = [const { OnceBox::new() }; 2];
    let is_r6 = features.contains(R6);
    TABLES[usize::from(is_r6)]
        .get_or_init(|| Box::new(table(is_r6)))
        .get(opcode.index_in(Arch::Mips))?
        .as_ref()
}
