//! The assembler, with the flags of `mc-asm`.

use mc_tools::{Registry, Tool};

fn main() -> std::process::ExitCode {
    Tool::new("rv32i-asm", Registry::empty().with(&rv32i::Rv32)).assemble(std::env::args_os()).into()
}
