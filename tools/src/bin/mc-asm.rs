//! The assembler.

fn main() -> std::process::ExitCode {
    mc_tools::mc_asm(std::env::args_os()).into()
}
