//! BRIG, the binary form of an HSAIL module: raw, or as the `.brig` section of an ELF file.
//!
//! An instruction's record only points at its operands, so BRIG is read and written by whole modules or
//! items.

mod container;
mod elf;
mod frame;
mod layout;
mod read;
mod write;

use mc_core::{Diagnostic, Diagnostics, Failed, Limits, Source};

pub use self::elf::{ElfClass, is_brig, wrap_in_elf};
pub use self::read::Reader;
use self::write::Writer;
use crate::Module;
use crate::parse::Reading;

/// Why bytes gave no module. An offset counts from the start of the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file is something else.
    #[error("the input is neither BRIG nor an ELF file with a .brig section")]
    NotBrig,
    /// A size, an offset or a field has a value that BRIG does not allow.
    #[error("damaged BRIG at offset {offset:#x}: {reason}")]
    Damaged {
        /// Where the value is, or the record that holds it.
        offset: usize,
        /// What is wrong.
        reason: String,
    },
    /// The records are in order, but are not a legal HSAIL 1.0 module.
    #[error("illegal HSAIL at offset {offset:#x}: {reason}")]
    Illegal {
        /// Where the record is.
        offset: usize,
        /// Which rule it breaks.
        reason: String,
    },
    /// Entries are shared so often that the module would pass [`Limits::expansion_bytes`].
    #[error("the module's shared entries pass the limit of {limit} bytes on text made by expansion")]
    Expansion {
        /// The limit.
        limit: u64,
    },
}

/// Why a module gave no BRIG.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The module does not pass [`check`](crate::check).
    #[error(transparent)]
    Illegal(#[from] Diagnostics),
    /// A section passes [`Limits::section_bytes`], or what 32-bit offsets can reach.
    #[error("{section} passes the limit of {limit} bytes stored in one section")]
    TooLarge {
        /// The section's name.
        section: &'static str,
        /// The limit.
        limit: u64,
    },
}

/// The error is boxed, so that the results of the small readers fit in registers.
type Read<T> = Result<T, Box<ReadError>>;

#[cold]
fn damaged(offset: usize, reason: impl Into<String>) -> Box<ReadError> {
    Box::new(ReadError::Damaged { offset, reason: reason.into() })
}

/// Reads and checks a whole module under the default limits. Debug sections are not part of it; a [`Reader`]
/// names them.
pub fn read(file: &[u8]) -> Result<Module, ReadError> {
    Reader::new(file, &Limits::default())?.into_module()
}

/// Checks a module, and gives the raw BRIG that HSAILasm makes of its text.
pub fn write(module: &Module) -> Result<Vec<u8>, WriteError> {
    crate::check(module)?;
    let mut writer = Writer::new(&module.header, &module.context, u64::MAX);
    module.items.iter().try_for_each(|item| writer.item(item, &module.context))?;
    writer.finish().map(|pieces| pieces.concat())
}

/// Turns text into raw BRIG, as [`parse`](crate::parse) and [`write()`] do, but holds only one function
/// at a time.
pub fn assemble(source: &Source, limits: &Limits, diagnostics: &mut Diagnostics) -> Result<Vec<u8>, Failed> {
    assemble_in_pieces(source, limits, diagnostics).map(|pieces| pieces.concat())
}

/// What [`assemble`] joins, for a caller that writes it out and can spare the copy.
pub fn assemble_in_pieces(
    source: &Source,
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Result<[Vec<u8>; 4], Failed> {
    let mut parser = Reading::new(source, limits, diagnostics);
    let header = parser.header()?;
    let mut writer = Ok(Writer::new(&header, &parser.context, limits.section_bytes));
    while let Some(item) = parser.item() {
        if let (Ok(open), false) = (&mut writer, parser.has_failed)
            && let Err(error) = open.item(&item, &parser.context)
        {
            writer = Err(error);
        }
    }
    parser.finish()?;
    writer.and_then(Writer::finish).map_err(|error| {
        diagnostics.push(Diagnostic::error(error.to_string()));
        Failed
    })
}
