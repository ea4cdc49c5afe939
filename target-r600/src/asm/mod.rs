//! The assembler: source text or a [`Program`] to an ELF object, bare bytes or canonical text.
//!
//! ```
//! use target_r600::Subtarget;
//! use target_r600::asm::Assembler;
//!
//! let text = "    ALU @shade
//!                 EXPORT_DONE T0.XXX1 EOP
//!             shade:
//!                 MOV * T0.X, @grey";
//! let assembler = Assembler::new(&Subtarget::new("r600")?.with_cpu("rv770")?);
//! let code = assembler.assemble_at(text, 0, |name| (name == "grey").then_some(0.25f32.to_bits().into()))?;
//! assert_eq!(code[24..28], 0.25f32.to_le_bytes());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backend;
mod directive;
mod groups;
mod layout;
mod locks;
mod omissions;
mod placement;
mod statement;

use mc_core::{BinaryOp, Diagnostics, Failed, Source, SymbolId};
pub use mc_object::Output;
use mc_object::{Streamer, SymbolType};
pub use mc_syntax::Options;
use mc_syntax::target;

pub use self::backend::{ELF_MACHINE, R_AMDGPU_ABS32, R600Backend, relocation_name};
use self::statement::Statements;
use crate::program::Line;
use crate::{PROGRAM_ALIGNMENT, Program, ProgramError, Subtarget};

/// Assembles for one processor, unless a source chooses another with `.cpu`.
#[derive(Clone, Copy, Debug)]
pub struct Assembler(Subtarget);

impl Assembler {
    /// An assembler for `subtarget`.
    pub fn new(subtarget: &Subtarget) -> Self {
        Self(*subtarget)
    }

    /// Assembles a source to what `options` ask for. Errors and warnings go to `diagnostics`.
    pub fn assemble(
        &self,
        source: &Source,
        options: &Options,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>, Failed> {
        self.assemble_with(source, options, |_| None, diagnostics)
    }

    /// Like [`Self::assemble`], and asks `resolver` for each symbol that the source does not define.
    pub fn assemble_with(
        &self,
        source: &Source,
        options: &Options,
        mut resolver: impl FnMut(&str) -> Option<u64>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>, Failed> {
        target::assemble_with(Statements::new(self.0), source, options, &mut resolver, diagnostics)
    }

    /// The bytes of `text` when it lies at `address`. `resolver` gives the address of each symbol that the
    /// text does not define. No file is read.
    pub fn assemble_at(
        &self,
        text: &str,
        address: u64,
        resolver: impl FnMut(&str) -> Option<u64>,
    ) -> Result<Vec<u8>, Diagnostics> {
        target::assemble_at(Statements::new(self.0), text, address, resolver)
    }

    /// A streamer for a compiler to feed, with [`stream_program`] for its code.
    pub fn streamer(&self, output: Output) -> Streamer<R600Backend> {
        Streamer::new(R600Backend::new(self.0), output)
    }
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
/// use target_r600::reg::{Channel::X, Gpr};
/// use target_r600::{Subtarget, asm, build};
///
/// let target = Subtarget::new("r600")?.with_cpu("cypress")?;
/// let mut out = asm::Assembler::new(&target).streamer(asm::Output::Object);
/// let (name, table) = (out.symbol("main"), out.symbol("table"));
/// let lowered = target.lower([build::mov_imm_global_addr(Gpr::new(0, X), table)])?;
/// asm::stream_program(&mut out, name, &lowered.program)?;
/// assert!(out.finish()?.starts_with(b"\x7fELF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn stream_program(
    out: &mut Streamer<R600Backend>,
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
