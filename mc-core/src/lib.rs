//! The instruction model that every target shares.
//!
//! An [`MCInst`] is an opcode, a modifier word and operands. A target says what it means through
//! [`InstrInfo`], and converts it through [`Decoder`], [`Encoder`], [`InstPrinter`] and [`InstParser`].
//! Code written against these traits works on any target:
//!
//! ```
//! use mc_core::{Arch, InstrInfo, MCInst, MCInstrDesc, Opcode, OperandInfo, Reg, RegClass, RegClassId, RegKind};
//!
//! const WORD: RegClassId = RegClassId::new(Arch::Other, 0);
//! const COPY: Opcode = Opcode::new(Arch::Other, 0);
//! static COPY_DESC: MCInstrDesc = MCInstrDesc::new("COPY")
//!     .with_operands(&[OperandInfo::register("to", WORD).written(), OperandInfo::register("from", WORD)]);
//!
//! struct Toy;
//! impl InstrInfo for Toy {
//!     fn desc(&self, opcode: Opcode) -> Option<&MCInstrDesc> {
//!         (opcode == COPY).then_some(&COPY_DESC)
//!     }
//!     fn reg_class(&self, id: RegClassId) -> Option<RegClass> {
//!         (id == WORD).then_some(RegClass::new("word", 32, RegKind::Scalar))
//!     }
//! }
//!
//! let (r1, r2) = (Reg::new(WORD, 1), Reg::new(WORD, 2));
//! let inst = MCInst::new(COPY).with(r1).with(r2);
//! assert_eq!(*Toy.defs(&inst), [r1]);
//! assert_eq!(*Toy.uses(&inst), [r2]);
//! assert_eq!(Toy.operand_info(&inst, 0).map(|info| info.bits()), Some(32));
//! ```
//!
//! A new target gets those traits from a table in [`kit`], and an emitter from [`jit`]. [`module`] holds the
//! modules of PTX and HSAIL. The crate needs `alloc`, but not `std`.

#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod bits;
pub mod block;
mod context;
mod decode;
mod desc;
mod diagnostic;
mod encode;
mod endian;
mod expr;
mod features;
mod id;
mod inst;
pub mod jit;
pub mod kit;
mod limits;
mod memory;
pub mod module;
mod names;
mod opcode;
mod operand;
mod operand_info;
mod parse;
mod piece;
mod print;
mod query;
mod reg;
mod source;
mod subtarget;
pub mod support;
mod text;

pub use bits::{BitField, BitUse};
pub use context::Context;
pub use decode::{DecodeAll, DecodeError, Decoder};
pub use desc::{InstFlags, MCInstrDesc};
pub use diagnostic::{Diagnostic, Diagnostics, Failed, Note, Severity};
pub use encode::{CodeBuf, EncodeError, Encoder, Fixup, FixupKind};
pub use endian::Endian;
pub use expr::{BinaryOp, Expr, Specifier, UnaryOp};
pub use features::Features;
pub use id::{ExprId, SymbolId};
pub use inst::MCInst;
/// Adds a target's [`OpcodeNames`] to the program. It stands where an item can.
#[doc(inline)]
pub use inventory::submit as register;
pub use limits::Limits;
pub use memory::{Extent, MemoryAccess};
pub use opcode::{Arch, ArchId, Opcode, OpcodeNames};
pub use operand::Operand;
pub use operand_info::{OperandInfo, OperandKind, Role};
pub use parse::{InstParser, ParseError};
pub use piece::{Piece, PieceKind};
pub use print::{AddressNames, InstPrinter, PrintContext, PrintError};
pub use query::{BranchTarget, InstrInfo, RegSet};
pub use reg::{Reg, RegClass, RegClassId, RegKind};
pub use source::{Location, Source, SourceError};
pub use subtarget::{SubtargetError, SubtargetInfo};
pub use text::TextBuf;
