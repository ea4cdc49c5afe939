//! The disassembler, with the flags of `mc-dis`.

use mc_tools::{Registry, Tool};

fn main() -> std::process::ExitCode {
    Tool::new("rv32i-dis", Registry::empty().with(&rv32i::Rv32)).disassemble(std::env::args_os()).into()
}
