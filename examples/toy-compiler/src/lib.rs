//! A compiler for a small language, with a back end for each target of the machine-code layer.
//!
//! ```
//! use mc_core::Source;
//! use target_mips::asm::Output;
//! use toy_compiler::{Program, backend, interpreter};
//!
//! let program = Program::parse(Source::new("six.toy", "fn main() { print(2 * 3); }"))?;
//! assert_eq!(interpreter::run(&program)?.output, b"6\n");
//! assert!(backend::mips::compile(&program, Output::Object)?.starts_with(b"\x7fELF"));
//! # Ok::<(), toy_compiler::Error>(())
//! ```
//!
//! To learn the layer, read [`backend`] and [`dead_code`]. The rest is an ordinary front end.

pub mod backend;
pub mod dead_code;
mod front;
pub mod interpreter;
pub mod ir;

pub use ir::Program;

/// A mistake in a program, as a located [`Diagnostic`](mc_core::Diagnostic), or an error of the layer.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of any step of the compiler.
pub type Result<T = ()> = std::result::Result<T, Error>;
