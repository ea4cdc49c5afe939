//! The instruction tables. A row is: constant, builder, mnemonic, fields, fixed bits, ISA, traits.
//!
//! Where two rows match a word, the first one wins, so special cases come before general ones. That is the order of
//! the [groups](GROUPS), and then that of a group's families.

pub(crate) mod alias;
#[cfg(feature = "vendors")]
pub(crate) mod custom;
mod dormant;
pub(crate) mod field;
pub(crate) mod fields;
pub(crate) mod gnu;
mod group;
pub(crate) mod operation;
pub(crate) mod row;
mod rule;
pub(crate) mod twins;

use core::ops::Range;

use mc_core::kit::Packer;
use mc_core::{Arch, Features, Opcode, SubtargetInfo};

use self::group::{Group, families};
use self::row::{Row, Rule};
use crate::Subtarget;

mod compare;
#[cfg(feature = "vendors")]
pub(crate) mod console;
mod control;
mod coprocessor;
mod dsp;
mod dsp64;
mod float;
mod integer;
mod memory;
pub(crate) mod micro;
#[cfg(feature = "vendors")]
pub(crate) mod mips16;
mod mips3d;
mod msa;
mod octeon;
mod release6;
mod small;
mod system;
mod threads;
#[cfg(feature = "vendors")]
mod vendor;

/// The base ISA and the small extensions that many processors share.
mod common {
    use super::*;

    #[rustfmt::skip]
    families!(
        octeon, release6, system, integer, memory, control, float, compare, coprocessor, threads, small,
        micro::own, micro::short
    );

    pub const GROUP: Group = Group::new(FAMILIES, END, alias::ALIASES, None);
}

/// The extensions for signals, graphics and vectors. They have most of the rows, and most programs use none.
mod media {
    use super::*;
    use crate::feature::{DSP, DSP_R2, DSP_R3, MIPS3D, MSA, OCTEON2};

    families!(dsp, dsp64, mips3d, msa::arithmetic, msa::bits, msa::float, msa::movement);

    /// The Octeon II has DSP's indexed loads.
    const FEATURES: Features = DSP.union(DSP_R2).union(DSP_R3).union(MIPS3D).union(MSA).union(OCTEON2);
    pub const GROUP: Group = Group::new(FAMILIES, END, alias::OF_DSP, Some(FEATURES));
}

/// The opcodes. Their names are stable, and their numbers are not.
///
/// Where Release 6 gives an instruction a new encoding, that has its own opcode, such as `LL_R6`.
/// The encoder takes either, and uses the one that the CPU has. In microMIPS, a 32-bit instruction has
/// the opcode of the standard one that does the same, and a 16-bit one has its own, such as `ADDU16`.
pub mod op {
    pub use super::{common::op::*, media::op::*};
    #[cfg(feature = "vendors")]
    pub use super::{console::op::*, mips16::op::*, vendor::op::*};

    /// Every opcode.
    pub fn all() -> impl ExactSizeIterator<Item = mc_core::Opcode> {
        super::numbered(0..super::COUNT)
    }
}

/// A typed constructor for each opcode. Ranges and the CPU are checked when the result is encoded.
pub mod build {
    pub use super::alias::build::*;
    pub use super::{common::build::*, media::build::*};
    #[cfg(feature = "vendors")]
    pub use super::{console::build::*, mips16::build::*, vendor::build::*};
}

/// In order of precedence. The common group has the lowest opcodes, so that the tables of a plain processor are short.
const GROUPS: &[Group] = &[
    #[cfg(feature = "vendors")]
    mips16::GROUP,
    #[cfg(feature = "vendors")]
    console::GROUP,
    #[cfg(feature = "vendors")]
    vendor::GROUP,
    common::GROUP,
    media::GROUP,
];

/// The groups without their rows, which only the compiler reads.
static SPANS: [group::Span; GROUPS.len()] = {
    let mut spans = [common::GROUP.span; GROUPS.len()];
    let mut index = 0;
    while index < GROUPS.len() {
        spans[index] = GROUPS[index].span;
        index += 1;
    }
    spans
};

/// All rows, by opcode number. Only the compiler reads them here, so that they are not relocated at start.
pub(crate) static ROWS: [Row; COUNT] = {
    let mut rows = [common::GROUP.families[0][0]; COUNT];
    let mut groups = GROUPS;
    while let [group, later @ ..] = groups {
        group.copy_into(&mut rows);
        groups = later;
    }
    rows
};

/// The rows that have the lowest numbers.
static COMMON_ROWS: [Row; common::END] = *ROWS.first_chunk().expect("the common rows are among all");

/// By opcode number: the encoder's short cut.
pub(crate) static PACKERS: [Packer; COUNT] = {
    let mut packers = [Packer::NONE; COUNT];
    let mut index = 0;
    while index < COUNT {
        let packer = Packer::of(&ROWS[index]);
        packers[index] = if matches!(ROWS[index].traits.rule, Rule::Any) { packer } else { packer.ruled() };
        index += 1;
    }
    packers
};

pub(crate) const COUNT: usize = if cfg!(feature = "vendors") { GROUPS[0].span.end } else { media::END };

impl Subtarget {
    /// The opcode's row in the encoding that this subtarget uses, or else the row that it lacks.
    #[inline]
    pub(crate) fn row(&self, opcode: Opcode) -> Option<&'static Row> {
        if self.has(crate::feature::MICROMIPS) {
            micro::row(opcode, self.features()).or(row(opcode))
        } else {
            row(opcode)
        }
    }

    /// The rows that this subtarget has.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Opcode, &'static Row)> {
        let features = self.features();
        let is_micro = self.has(crate::feature::MICROMIPS);
        within_reach(features).filter_map(move |(opcode, own)| {
            let row = if is_micro { micro::row(opcode, features).unwrap_or(own) } else { own };
            row.desc.is_available(features).then_some((opcode, row))
        })
    }
}

/// The opcode's own row. What an instruction does is the same in every encoding.
#[inline]
pub(crate) fn row(opcode: Opcode) -> Option<&'static Row> {
    let number = opcode.index_in(Arch::Mips);
    match COMMON_ROWS.get(number) {
        None => dormant::rows_from(number).first(),
        common => common,
    }
}

/// The rows from opcode number `first` to the end of its group.
fn rows_from(first: usize) -> &'static [Row] {
    if first >= COMMON_ROWS.len() {
        return dormant::rows_from(first);
    }
    COMMON_ROWS.get(first..).unwrap_or_default()
}

/// Whether a processor with `features` may have rows of a vendor, a console or MIPS16.
#[cfg(feature = "asm")]
pub(crate) fn has_own_rows(features: Features) -> bool {
    spans(features).any(|span| span.start >= media::END)
}

fn spans(features: Features) -> impl Iterator<Item = &'static group::Span> {
    SPANS.iter().filter(move |span| span.concerns(features))
}

/// The rows of the groups that concern a processor with `features`, in order of precedence.
pub(crate) fn within_reach(features: Features) -> impl Iterator<Item = (Opcode, &'static Row)> {
    spans(features).flat_map(|span| numbered(span.start..span.end).zip(rows_from(span.start)))
}

fn numbered(numbers: Range<usize>) -> impl ExactSizeIterator<Item = Opcode> {
    numbers.map(|number| Opcode::new(Arch::Mips, number as u16))
}
