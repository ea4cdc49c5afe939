//! ELF files. Reading is for this project's tools, and is not part of the promised API.

mod describe;
mod executable;
pub mod read;
mod symtab;
mod write;

pub(crate) use executable::on_a_new_page;
pub(crate) use write::write;
