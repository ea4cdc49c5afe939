//! MIPS I to V, MIPS32 and MIPS64 Releases 1 to 6, their extensions, microMIPS and MIPS16, in both byte orders.
//! The feature `vendors` has MIPS16, the consoles' processors and those of single vendors.
//!
//! ```
//! use mc_core::{CodeBuf, Decoder, Encoder, InstPrinter, InstrInfo, MCInst, PrintContext};
//! use target_mips::{Subtarget, build, op, reg};
//!
//! let cpu = Subtarget::new("mipsel")?.with_cpu("mips32r2")?;
//!
//! let mut code = CodeBuf::new();
//! cpu.encode(&build::lw(reg::RA, 28, reg::SP), &mut code)?;
//! assert_eq!(code.bytes, [0x1c, 0x00, 0xbf, 0x8f]);
//!
//! let mut inst = MCInst::default();
//! cpu.decoder().decode(&code.bytes, &mut inst)?;
//! assert_eq!(inst.opcode(), op::LW);
//! assert_eq!(*cpu.defs(&inst), [reg::RA.into()]);
//! assert_eq!(cpu.printer().text(&inst, &PrintContext::default())?, "lw\t$ra, 28($sp)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Operands are in the order of the assembly text. A branch's operand is the distance in bytes from
//! the branch itself, so `.+8` is 8. A jump's operand is its target's address, as in `build::jal(0x8000_2000_u32)`.
//! A number that fits the field, which is all that the decoder can give, is that place in the jump's own region.
//!
//! Without the default feature `asm`, the crate needs only `alloc`, and compiles no assembler or ELF code.
//! [`jit`] is there without it too. The feature `disasm` adds the driver that `mc-targets` uses.

#![cfg_attr(not(feature = "asm"), no_std)]
#![cfg_attr(
    not(all(feature = "vendors", feature = "disasm")),
    allow(dead_code, reason = "rows state the facts that any feature needs")
)]

extern crate alloc;

mod abi;
mod access;
#[cfg(feature = "asm")]
pub mod asm;
#[cfg(feature = "asm")]
mod attributes;
#[cfg(feature = "vendors")]
pub mod console;
pub mod constant;
mod cpu;
mod decode;
#[cfg(feature = "disasm")]
mod disasm;
#[cfg(feature = "disasm")]
mod driver;
mod effects;
#[cfg(feature = "asm")]
pub mod elf;
mod encode;
mod extension;
pub mod feature;
mod fixup;
mod gnu;
#[cfg(feature = "disasm")]
mod gnu_flags;
#[cfg(feature = "asm")]
mod habits;
mod info;
mod isa;
pub mod jit;
#[cfg(feature = "disasm")]
mod objdump;
mod print;
pub mod reg;
#[cfg(feature = "disasm")]
mod shelf;
pub mod specifier;
mod subtarget;
#[cfg(feature = "disasm")]
mod toolchain;

pub use abi::Abi;
pub use decode::MipsDecoder;
#[cfg(feature = "disasm")]
pub use driver::MipsDriver;
pub use isa::{build, op};
pub use mc_core::kit::Value;
pub use print::{MipsPrinter, PrintOptions};
pub use subtarget::Subtarget;
