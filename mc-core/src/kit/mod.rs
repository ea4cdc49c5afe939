//! Tables for instruction sets whose words have at most 32 bits.
//!
//! A [`Field`] says once where an operand's bits lie, what they mean and how the operand is written. A [`Row`] lists
//! its fields, and adds fixed bits, features and flags. Everything else follows from the rows: [`rows!`](crate::rows)
//! makes opcodes, descriptors and builders, and a [`Table`] decodes, encodes, prints and answers queries.
//!
//! ```
//! use mc_core::kit::{Registers, Row, Table};
//! use mc_core::{Arch, Endian, InstFlags, InstPrinter, PrintContext};
//!
//! const ARCH: Arch = Arch::named("tiny");
//! const R: Registers = Registers::new(ARCH, 0, "general", 32, &["r0", "r1", "r2", "sp"]);
//! static TINY: Table = Table::new(ARCH, Endian::Big, ROWS, &[&R]);
//!
//! mod fields {
//!     use mc_core::kit::{Field, Value};
//!
//!     mc_core::fields! {
//!         to:     mc_core::Reg = Field::register("to", &super::R, 24).updated();
//!         amount: Value = Field::signed("amount", 0, 16);
//!     }
//! }
//!
//! mc_core::rows! {
//!     Row = Row::plain, in ARCH, from 0;
//!     ADD  add  "add"  (to, amount) 0x1000_0000 InstFlags::empty();
//!     HALT halt "halt" ()           0xf000_0000 InstFlags::BARRIER;
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let inst = build::add(R.reg(3), -8);
//! assert_eq!(TINY.encode_word(&inst)?, 0x1300_fff8);
//! assert_eq!(TINY.text(&inst, &PrintContext::default())?, "add\tsp, -8");
//! # Ok(())
//! # }
//! ```
//!
//! A target with several lengths, rules between operands or a printer of its own implements [`Notation`], and puts
//! [`DecodeTable`], [`Packer`] and [`Row::encode`] together itself, as MIPS does.

mod decode;
mod encode;
mod field;
mod guard;
mod key;
mod lists;
mod plain;
mod print;
mod row;
mod table;

use core::fmt::Debug;

pub use self::decode::DecodeTable;
pub use self::encode::{Encoding, Packer};
pub use self::field::{Choices, Field, Omit, RESERVED};
pub use self::guard::Relation;
pub use self::plain::{Alias, Given, Look, Plain, Registers};
pub use self::row::{OPERANDS, Row, Value};
pub use self::table::Table;

/// The types in which a target writes its fields and rows, and its rules between operands. Most targets use [`Plain`].
#[expect(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Notation: Copy + Debug + 'static {
    /// A register class.
    type Class: Copy + Debug;
    /// How an operand is written.
    type Look: Copy + Debug;
    /// A kind of fixup.
    type Fixup: Copy + Debug;
    /// What a row says beyond its descriptor.
    type Traits: Copy + Debug;

    /// The look that a field starts with.
    const NUMBER: Self::Look;
    /// The lowest of the six bits that decoding looks at first. Otherwise the rows decide, which is a little slower.
    const MAJOR_SHIFT: Option<u32> = None;

    /// How a message asks for a register of `class`.
    fn wanted(class: Self::Class) -> &'static str;

    /// The bits of the operands that the row's rule is about; 0 if it has no rule.
    fn ruled_bits(row: &Row<Self>) -> u32 {
        0
    }

    /// Whether an instruction of `row` keeps its rule. If not, decoding tries the later rows.
    ///
    /// `stored` gives one of the first four operands, as [`Operand::split`](crate::Operand::split) does.
    fn keeps_rule(row: &Row<Self>, stored: impl Fn(usize) -> u64) -> bool {
        true
    }

    /// The row's whole rule, if it is of a kind that decodes faster.
    fn relation(row: &Row<Self>) -> Option<Relation> {
        None
    }
}
