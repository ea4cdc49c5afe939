//! RISC-V's RV32IM, written as a target from outside would be. `docs/extending.md` walks through it.

pub mod asm;
mod backend;
mod driver;
mod fields;
mod isa;

pub use backend::Elf;
pub use driver::Rv32;
pub use fields::X;
pub use isa::{ARCH, RV32IM, build, op};
