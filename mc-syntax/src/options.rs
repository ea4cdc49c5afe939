//! What a command line says about one run of the assembler.

use std::path::PathBuf;

use mc_core::Limits;
use mc_object::Output;

use crate::FileLog;

/// The options that do not depend on the target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// What to write.
    pub output: Output,
    /// Where `.include` and `.incbin` look, after the working directory and before that of the including file.
    pub include_directories: Vec<PathBuf>,
    /// Whether `.include` and `.incbin` may read files at all.
    pub read_files: bool,
    /// Where to record the files that they read.
    pub file_log: Option<FileLog>,
    /// The path of the source itself. By default it is the source's name, which can only be UTF-8.
    pub source_path: Option<PathBuf>,
    /// Symbols that are defined before the first line.
    pub symbols: Vec<(String, i64)>,
    /// Whether to make a line table for the source itself, unless it brings its own with `.file` and `.loc`.
    pub debug_lines: bool,
    /// The DWARF version of the line table, from 2 to 5.
    pub dwarf_version: u8,
    /// Whether to add the note that asks for a stack that is executable (true) or is not (false).
    pub executable_stack: Option<bool>,
    /// Bounds on nesting and expansion.
    pub limits: Limits,
}

impl Options {
    /// The defaults for writing `output`.
    pub fn new(output: Output) -> Self {
        Self {
            output,
            include_directories: Vec::new(),
            read_files: true,
            file_log: None,
            source_path: None,
            symbols: Vec::new(),
            debug_lines: false,
            dwarf_version: 4,
            executable_stack: None,
            limits: Limits::default(),
        }
    }
}
