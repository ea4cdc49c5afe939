//! ELF files. Reading is for this project's tools, and is not part of the promised API.

pub mod read;
mod symtab;
mod write;

pub(crate) use write::write;
