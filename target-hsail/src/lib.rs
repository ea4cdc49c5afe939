//! HSAIL 1.0, the intermediate language of the Heterogeneous System Architecture: text and BRIG in both
//! directions.
//!
//! ```
//! use mc_core::InstrInfo;
//! use target_hsail::{brig, op, reg};
//!
//! let text = "module &m:1:0:$full:$large:$default;\n\
//!             \n\
//!             kernel &twice(kernarg_u32 %n)\n\
//!             {\n\
//!             \tld_kernarg_u32\t$s0, [%n];\n\
//!             \tadd_u32\t$s1, $s0, $s0;\n\
//!             };\n";
//! let module = target_hsail::parse(text)?;
//!
//! let sum = module.instructions().find(|inst| inst.opcode() == op::ADD).unwrap();
//! assert_eq!(*module.header.subtarget.defs(sum), [reg::s(1)]);
//!
//! assert_eq!(target_hsail::print(&brig::read(&brig::write(&module)?)?)?, text);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A [`Module`] comes from [`parse`], [`brig::read`] or a [`build::ModuleBuilder`], and each of them checks it.
//! - An instruction is an [`MCInst`](mc_core::MCInst): an opcode of [`op`], [`modifiers`], and operands
//!   in the order of the text. A vector takes one operand for each element, an address three (variable,
//!   register and offset), and [`mark`] tells the rest apart. The functions of [`build`] make them.
//! - A [`Subtarget`] prints and parses single instructions, answers the queries of
//!   [`InstrInfo`](mc_core::InstrInfo), and gives simulators [their view of
//!   operands](Subtarget::lane_operands).

pub mod brig;
mod builder;
mod check;
mod constant;
#[cfg(feature = "disasm")]
mod driver;
mod field;
mod isa;
mod keywords;
pub mod modifiers;
pub mod module;
mod operands;
mod parse;
mod print;
mod query;
pub mod reg;
mod subtarget;
#[cfg(test)]
mod tests;
mod types;

pub use check::check;
#[cfg(feature = "disasm")]
pub use driver::HsailDriver;
pub use isa::{build, op};
pub use keywords::{MachineModel, Profile};
pub use module::Module;
pub use operands::{Address, Value, mark};
pub use parse::{Parser, parse};
pub use print::{Printer, print};
pub use query::LaneOperand;
pub use subtarget::{Subtarget, feature};
pub use types::Type;
