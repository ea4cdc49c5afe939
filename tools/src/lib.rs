//! The programs `mc-asm` and `mc-dis`. Each takes its command line and returns its exit status. A [`Tool`] is
//! the same for a registry with targets of your own.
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
mod command_line;
mod contents;
mod descriptor;
mod destination;
mod dis;
mod draft;
mod gnu;
mod heap;
mod help;
mod identity;
mod input;
mod manual;
mod objdump;
mod progress;
mod report;
mod response;
mod source_files;

use std::ffi::OsString;

use clap::{Command, CommandFactory};
pub use mc_targets::Registry;

/// Runs the assembler. The first word is the program's name. Returns 0 for success, 1 for bad input
/// or a failed write, and 2 for a bad command line.
pub fn mc_asm(command_line: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let mut words: Vec<OsString> = command_line.into_iter().map(Into::into).collect();
    // llvm-mc is both tools, and a script written for it may ask for the other one.
    match words.iter().position(|word| word == "-disassemble" || word == "--disassemble") {
        Some(place) => {
            words.remove(place);
            mc_dis(words)
        }
        None => Tool::new("mc-asm", Registry::default()).assemble(words),
    }
}

/// Runs the disassembler, with the same conventions as [`mc_asm`]. Under a name that ends in `objdump`, it takes GNU
/// objdump's flags.
pub fn mc_dis(command_line: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    Tool::new("mc-dis", Registry::default()).disassemble(command_line)
}

/// Either program, under a name and with targets of your own.
#[derive(Clone, Debug)]
pub struct Tool {
    name: &'static str,
    registry: Registry,
}

impl Tool {
    /// Messages and `--help` call it `name`.
    pub fn new(name: &'static str, registry: Registry) -> Self {
        Self { name, registry }
    }

    /// Runs as [`mc_asm`] does.
    pub fn assemble(&self, command_line: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
        asm::main(self, command_line.into_iter().map(Into::into).collect())
    }

    /// Runs as [`mc_dis`] does.
    pub fn disassemble(&self, command_line: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
        let words: Vec<OsString> = command_line.into_iter().map(Into::into).collect();
        if program_name(&words).ends_with("objdump") {
            objdump::main(self, words)
        } else {
            dis::main(self, words)
        }
    }

    fn command<Args: CommandFactory>(&self) -> Command {
        let command = Args::command().mut_args(|flag| help::fit(flag, &self.registry));
        if command.get_name() == self.name {
            return command;
        }
        // The summary and the examples are about the built-in targets.
        let targets: Vec<_> = self.registry.drivers().map(|driver| driver.name()).collect();
        command.name(self.name).about(format!("Targets: {}", targets.join(", "))).after_help(None::<&str>)
    }
}

/// The name that the program was called by, without its folder and its ending.
fn program_name(words: &[OsString]) -> String {
    let file = words.first().and_then(|path| std::path::Path::new(path).file_name());
    file.unwrap_or_default().to_string_lossy().trim_end_matches(".exe").to_owned()
}
