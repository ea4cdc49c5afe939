//! The instruction tables. A row is: constant, builder, mnemonic, fields, fixed bits, ISA, traits.
//!
//! Where two rows match a word, the first one here wins, so special cases come before general ones.

pub(crate) mod alias;
pub(crate) mod field;
pub(crate) mod fields;
pub(crate) mod row;
mod rule;
pub(crate) mod twins;

use mc_core::kit::Packer;
use mc_core::{Arch, Opcode, SubtargetInfo};

use self::row::{Row, Rule};
use crate::Subtarget;

mod compare;
mod control;
mod coprocessor;
mod dsp;
mod dsp64;
mod float;
mod integer;
mod memory;
pub(crate) mod micro;
mod mips3d;
mod msa;
mod octeon;
mod release6;
mod small;
mod system;
mod threads;

macro_rules! families {
    ($($($family:ident)::+),*) => {
        /// The opcodes. Their names are stable, and their numbers are not.
        ///
        /// Where Release 6 gives an instruction a new encoding, that has its own opcode, such as `LL_R6`.
        /// The encoder takes either, and uses the one that the CPU has. In microMIPS, a 32-bit instruction has
        /// the opcode of the standard one that does the same, and a 16-bit one has its own, such as `ADDU16`.
        pub mod op {
            $(pub use super::$($family::)+op::*;)*

            /// Every opcode.
            pub fn all() -> impl ExactSizeIterator<Item = mc_core::Opcode> {
                super::all().map(|(opcode, _)| opcode)
            }
        }

        /// A typed constructor for each opcode. Ranges and the CPU are checked when the result is encoded.
        pub mod build {
            $(pub use super::$($family::)+build::*;)*
            pub use super::alias::build::*;
        }

        const FAMILIES: &[&[Row]] = &[$($($family::)+ROWS),*];
    };
}

#[rustfmt::skip]
families!(
    octeon, release6, system, integer, memory, control, float, compare, coprocessor, dsp, dsp64, mips3d, threads, small,
    msa::arithmetic, msa::bits, msa::float, msa::movement, micro::own, micro::short
);

/// All rows, by opcode number.
pub(crate) static ROWS: [Row; COUNT] = {
    let mut rows = [FAMILIES[0][0]; COUNT];
    let mut families = FAMILIES;
    let mut unfilled = rows.as_mut_slice();
    while let [family, later @ ..] = families {
        let (own, rest) = unfilled.split_at_mut(family.len());
        own.copy_from_slice(family);
        unfilled = rest;
        families = later;
    }
    rows
};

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

pub(crate) const COUNT: usize = micro::short::END;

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
        all().filter_map(move |(opcode, own)| {
            let row = if is_micro { micro::row(opcode, features).unwrap_or(own) } else { own };
            row.desc.is_available(features).then_some((opcode, row))
        })
    }
}

/// The opcode's own row. What an instruction does is the same in every encoding.
#[inline]
pub(crate) fn row(opcode: Opcode) -> Option<&'static Row> {
    ROWS.get(opcode.index_in(Arch::Mips))
}

pub(crate) fn all() -> impl ExactSizeIterator<Item = (Opcode, &'static Row)> + DoubleEndedIterator {
    ROWS.iter().enumerate().map(|(index, row)| (Opcode::new(Arch::Mips, index as u16), row))
}
