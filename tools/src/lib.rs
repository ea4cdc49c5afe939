//! The programs `mc-asm` and `mc-dis`. Each takes its command line and returns its exit status.
//!
//! ```
//! let directory = std::env::temp_dir().join(format!("mc-tools-example-{}", std::process::id()));
//! std::fs::create_dir_all(&directory)?;
//! let (source, image) = (directory.join("return.s"), directory.join("return.bin"));
//! std::fs::write(&source, "jr $ra\n")?;
//!
//! let flags = ["mc-asm", "-triple=mips", "-filetype=bin", "-o"].map(std::ffi::OsString::from);
//! assert_eq!(mc_tools::mc_asm(flags.into_iter().chain([image.clone().into(), source.into()])), 0);
//! assert_eq!(std::fs::read(&image)?, [0x03, 0xe0, 0, 0x08, 0, 0, 0, 0]);
//! # std::fs::remove_dir_all(directory)?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod args;
mod asm;
mod descriptor;
mod dis;
mod draft;
mod failure;
mod gnu;
mod identity;
mod input;
mod manual;
mod output;
mod parallel;
mod progress;
mod target;

use std::ffi::OsString;

/// Runs the assembler. The first word is the program's name. Returns 0 for success, 1 for bad input
/// or a failed write, and 2 for a bad command line.
pub fn mc_asm(command_line: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let mut words: Vec<OsString> = command_line.into_iter().map(Into::into).collect();
    // llvm-mc is both tools, and a script written for it may ask for the other one.
    match words.iter().position(|word| word == "-disassemble" || word == "--disassemble") {
        Some(place) => {
            words.remove(place);
            dis::main(words)
        }
        None => asm::main(words),
    }
}

/// Runs the disassembler, with the same conventions as [`mc_asm`].
pub fn mc_dis(command_line: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    dis::main(command_line.into_iter().map(Into::into).collect())
}

/// Runs the disassembler on `input` with these flags, and returns its output, or `None` after an
/// error. It touches no file and prints nothing, so that fuzzers can call it.
#[doc(hidden)]
pub fn disassemble_in_memory(flags: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    dis::in_memory(flags, input)
}
