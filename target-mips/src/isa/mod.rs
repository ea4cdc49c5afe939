//! The instruction tables. A row is: constant, builder, mnemonic, fields, fixed bits, ISA, traits.
//!
//! Where two rows match a word, the first one here wins, so special cases come before general ones.

pub(crate) mod alias;
pub(crate) mod field;
pub(crate) mod fields;
pub(crate) mod row;

use mc_core::{Arch, Opcode};

use self::row::Row;

mod compare;
mod control;
mod coprocessor;
mod float;
mod integer;
mod memory;
mod release6;
mod system;

macro_rules! families {
    ($($family:ident)*) => {
        /// The opcodes. Their names are stable, and their numbers are not.
        ///
        /// Where Release 6 gives an instruction a new encoding, that has its own opcode, such as `LL_R6`.
        /// The encoder takes either, and uses the one that the CPU has.
        pub mod op {
            $(pub use super::$family::op::*;)*

            /// Every opcode.
            pub fn all() -> impl ExactSizeIterator<Item = mc_core::Opcode> {
                super::all().map(|(opcode, _)| opcode)
            }
        }

        /// A typed constructor for each opcode. Ranges and the CPU are checked when the result is encoded.
        pub mod build {
            $(pub use super::$family::build::*;)*
            pub use super::alias::build::*;
        }

        const FAMILIES: &[&[Row]] = &[$($family::ROWS),*];
    };
}

families!(release6 system integer memory control float compare coprocessor);

/// All rows, by opcode number.
static ROWS: [Row; coprocessor::END] = {
    let mut rows = [FAMILIES[0][0]; coprocessor::END];
    let (mut family, mut filled) = (0, 0);
    while family < FAMILIES.len() {
        rows.split_at_mut(filled).1.split_at_mut(FAMILIES[family].len()).0.copy_from_slice(FAMILIES[family]);
        filled += FAMILIES[family].len();
        family += 1;
    }
    rows
};

pub(crate) const COUNT: usize = coprocessor::END;

#[inline]
pub(crate) fn row(opcode: Opcode) -> Option<&'static Row> {
    ROWS.get(opcode.index_in(Arch::Mips))
}

pub(crate) fn all() -> impl ExactSizeIterator<Item = (Opcode, &'static Row)> + DoubleEndedIterator {
    ROWS.iter().enumerate().map(|(index, row)| (Opcode::new(Arch::Mips, index as u16), row))
}
