//! The assembler: source text or a [`Program`] to an ELF object, bare bytes or canonical text.
//!
//! ```
//! use mc_core::{Diagnostics, Source};
//! use mc_object::Output;
//! use mc_syntax::Options;
//! use target_r600::{R600, asm};
//!
//! let source = Source::new(
//!     "grey.s",
//!     "    ALU @shade
//!          EXPORT_DONE T0.XXX1 EOP
//!      shade:
//!          MOV * T0.X, 0.25",
//! );
//! let options = Options::new(Output::Flat { base: 0 });
//! let code = asm::assemble(&R600::new("rv770")?, &source, &options, &mut Diagnostics::new())?;
//! assert_eq!(code[24..28], 0.25f32.to_le_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod directive;
mod layout;
mod placement;
mod statement;

use mc_core::{BinaryOp, Diagnostics, Failed, Source, SymbolId};
use mc_object::{Output, Streamer, SymbolType};
use mc_syntax::Options;

pub use self::backend::{Backend, ELF_MACHINE, R_AMDGPU_ABS32, relocation_name};
use crate::program::Line;
use crate::{PROGRAM_ALIGNMENT, Program, ProgramError, R600};

/// Assembles `source`. Errors and warnings go to `diagnostics`.
pub fn assemble(
    target: &R600,
    source: &Source,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Failed> {
    let (mut statements, backend) = (statement::Statements::new(*target), Backend::new(*target));
    mc_syntax::target::assemble(&mut statements, backend, source, options, &mut |_| None, diagnostics)
}

/// A streamer for a compiler to feed, with [`stream_program`] for its code.
pub fn streamer(target: &R600, output: Output) -> Streamer<Backend> {
    Streamer::new(Backend::new(*target), output)
}

/// Why a program could not be streamed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StreamError {
    /// The program has no encoding.
    #[error(transparent)]
    Program(#[from] ProgramError),
    /// The streamer refused it.
    #[error(transparent)]
    Object(#[from] mc_object::Error),
}

/// Adds `program` as the function `name`, aligned and sized as llc's functions are.
///
/// ```
/// use mc_object::Output;
/// use target_r600::{Channel::X, Gpr, R600, asm, build};
///
/// let target = R600::new("cypress")?;
/// let mut out = asm::streamer(&target, Output::Object);
/// let (name, table) = (out.symbol("main"), out.symbol("table"));
/// let lowered = target.lower([build::mov_imm_global_addr(Gpr::new(0, X), table)])?;
/// asm::stream_program(&mut out, name, &lowered.program)?;
/// assert!(out.finish()?.starts_with(b"\x7fELF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn stream_program(
    out: &mut Streamer<Backend>,
    name: SymbolId,
    program: &Program,
) -> Result<(), StreamError> {
    out.align(PROGRAM_ALIGNMENT as u64)?;
    out.set_type(name, SymbolType::Function);
    out.label(name)?;
    let target = out.backend().target;
    program.lay_out(&target, |_, line| {
        match line {
            Line::Heading(kind, address) => {
                out.echo(format_args!("{} clause starting at {address}:", kind.name()))
            }
            Line::Inst(inst) => out.instruction(inst)?,
        }
        Ok::<(), StreamError>(())
    })?;
    let end = out.dot();
    let size = out.binary(BinaryOp::Subtract, end, name);
    out.set_size(name, size);
    Ok(())
}
