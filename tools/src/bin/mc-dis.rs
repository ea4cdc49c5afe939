//! The disassembler.

fn main() -> std::process::ExitCode {
    mc_tools::mc_dis(std::env::args_os()).into()
}
