//! What a target supplies to get an assembler: its instructions' syntax, and any directives of its own.
//!
//! A [`Target`] reads one statement from a [`Cursor`], and hands what it means to the streamer of the [`Parser`].
//! Labels, expressions, macros, data, sections and debug information come with the language. [`assemble`] runs it.
//!
//! This is a whole target. Its one instruction, `push`, is a byte 1 and a byte of a value:
//!
//! ```
//! use mc_core::{Arch, CodeBuf, EncodeError, Endian, Fixup, FixupKind, MCInst, Opcode, Specifier};
//! use mc_core::{Diagnostics, Source};
//! use mc_object::Output;
//! use mc_object::backend::{Backend, Format, Patch};
//! use mc_syntax::Options;
//! use mc_syntax::target::{self, Cursor, Parser, Target};
//!
//! static HI: Specifier = Specifier::new("%hi", 0);
//!
//! struct Tiny;
//!
//! impl Target for Tiny {
//!     type Backend = Self;
//!
//!     fn backend(&self) -> Self {
//!         Self
//!     }
//!
//!     fn instruction(&mut self, name: &[u8], parser: &mut Parser<'_, Self>, cursor: &mut Cursor<'_>) -> target::Result {
//!         if name != b"push" {
//!             return Err(cursor.unknown_instruction(name, ["push"]).into());
//!         }
//!         cursor.skip_blanks();
//!         let value = parser.specified_expression(cursor, &[&HI])?;
//!         Ok(parser.out.instruction(&MCInst::new(Opcode::new(Arch::Other, 0)).with(value))?)
//!     }
//! }
//!
//! impl Backend for Tiny {
//!     fn format(&self) -> Format {
//!         Format::elf32(0x7e57, Endian::Little)
//!     }
//!
//!     fn encode(&mut self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError> {
//!         let value = inst.operand(0).ok_or(EncodeError::OperandCount { expected: 1 })?;
//!         out.fixups.push(Fixup::new(out.bytes.len() + 1, FixupKind::Target(0), value));
//!         out.bytes.extend([1, 0]);
//!         Ok(())
//!     }
//!
//!     fn apply(&self, patch: &mut Patch<'_>) -> Result<(), mc_object::Error> {
//!         let (shift, relocation) = match (patch.kind, patch.specifiers()) {
//!             (FixupKind::Target(_), []) if !patch.is_relative() => (0, 1),
//!             (FixupKind::Target(_), [_hi]) if !patch.is_relative() => (8, 2),
//!             _ => return Err(patch.unrepresentable("no relocation fits this value")),
//!         };
//!         match patch.constant() {
//!             Some(value) => patch.write_data(1, value >> shift),
//!             None => patch.relocate(relocation),
//!         }
//!     }
//! }
//!
//! let text = ".rept 2; push 7; .endr; end: push %hi(end)";
//! assert_eq!(target::assemble_at(Tiny, text, 0x1200, |_| None)?, [1, 7, 1, 7, 1, 0x12]);
//!
//! let source = Source::new("main.s", "push %hi(elsewhere + 4)");
//! let object = target::assemble(Tiny, &source, &Options::new(Output::Object), &mut Diagnostics::new())?;
//! assert!(object.windows(10).any(|name| name == b".rela.text"));
//!
//! let error = target::assemble_at(Tiny, "psh 1", 0, |_| None).unwrap_err();
//! assert!(error.to_string().contains("did you mean 'push'?"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use mc_core::{Diagnostics, Failed, ParseError, Source, SymbolId};
use mc_object::Output;
use mc_object::backend::Backend;

use crate::Options;
pub use crate::cursor::{Cursor, NAME};
pub use crate::expr::{Scope, expression, specified_expression};
pub use crate::line::{Line, LineKey};
pub use crate::literal::float_bits;
pub use crate::parser::Parser;
use crate::statement::Assembler;

/// Why a statement failed. Parsing goes on with the next one, except after a limit is passed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A mistake in the statement's text.
    Text(ParseError),
    /// The streamer refused the statement.
    Object(mc_object::Error),
    /// Everything is reported, and the run ends.
    Stop,
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        Self::Text(error)
    }
}

impl From<mc_object::Error> for Error {
    fn from(error: mc_object::Error) -> Self {
        Self::Object(error)
    }
}

/// The result of parsing a statement or a part of one.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A target's part of the language. The parser checks that a statement ends where a hook leaves the cursor.
///
/// One value serves one run, so it can hold what a statement leaves for the next.
#[expect(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Target {
    /// The target as the streamer sees it.
    type Backend: Backend;
    /// The target's own directives, for suggestions.
    const DIRECTIVES: &'static [&'static str] = &[];

    /// The backend that a run starts with.
    fn backend(&self) -> Self::Backend;

    /// Parses a statement that is no label, assignment, macro call or directive. The cursor is right
    /// after `name`, the word that it starts with, which is empty if it starts with something else.
    /// Blanks may follow.
    fn instruction(
        &mut self,
        name: &[u8],
        parser: &mut Parser<'_, Self::Backend>,
        cursor: &mut Cursor<'_>,
    ) -> Result;

    /// Runs the statement that starts `line` and moves the cursor to the next, if the target knows it by its key.
    /// Otherwise, and after an error, the cursor must stay where it is. Unless the parser
    /// [is expanding](Parser::is_expanding), it may run several statements at once.
    ///
    /// Where code is likely, this is asked before a statement is parsed.
    #[inline]
    fn repeat(
        &mut self,
        line: Line<'_>,
        parser: &mut Parser<'_, Self::Backend>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        Ok(())
    }

    /// Runs when the same text may mean something else from now on, as after a macro's definition.
    fn forget_statements(&mut self) {}

    /// Parses a directive's operands, or returns false if it is not the target's. The target is
    /// asked first, so it can replace a general directive. `name` is in lower case, with its dot.
    fn directive(
        &mut self,
        name: &[u8],
        parser: &mut Parser<'_, Self::Backend>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        Ok(false)
    }

    /// Takes the value of `name = …` if it is no expression, such as a register.
    fn assignment(
        &mut self,
        name: &[u8],
        parser: &mut Parser<'_, Self::Backend>,
        cursor: &mut Cursor<'_>,
    ) -> bool {
        false
    }

    /// Whether the directive `name` makes instructions, so that `-g` gives it a line row.
    fn makes_code(&self, name: &[u8]) -> bool {
        false
    }

    /// The section that a directive of the target's selects, as `.rdata` selects `.rodata`.
    fn section_directive(&self, name: &[u8]) -> Option<&'static str> {
        None
    }

    /// Runs before a label is defined.
    fn before_label(&mut self, label: SymbolId, parser: &mut Parser<'_, Self::Backend>) -> Result {
        Ok(())
    }

    /// Runs before a directive adds data or padding. `natural_alignment` is the size of a value
    /// that is named by its type, such as `.word`, and otherwise 1.
    fn before_data(&mut self, natural_alignment: u64, parser: &mut Parser<'_, Self::Backend>) -> Result {
        Ok(())
    }

    /// Runs before the section changes.
    fn before_section(&mut self, parser: &mut Parser<'_, Self::Backend>) -> Result {
        Ok(())
    }

    /// Runs before a directive writes to another section and stays in this one, as `.ident` does.
    fn before_aside(&mut self, parser: &mut Parser<'_, Self::Backend>) -> Result {
        Ok(())
    }

    /// Takes a register's name in a `.cfi_*` directive, and gives its DWARF number.
    fn dwarf_register(&mut self, cursor: &mut Cursor<'_>) -> Option<u32> {
        None
    }

    /// Runs at the end of the input, before layout.
    fn finish(&mut self, parser: &mut Parser<'_, Self::Backend>) -> Result {
        Ok(())
    }
}

/// Assembles a source to what `options` ask for. Errors and warnings go to `diagnostics`.
pub fn assemble(
    target: impl Target,
    source: &Source,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Failed> {
    assemble_with(target, source, options, &mut |_| None, diagnostics)
}

/// Like [`assemble`], and asks `resolver` for each symbol that the source does not define.
pub fn assemble_with(
    mut target: impl Target,
    source: &Source,
    options: &Options,
    resolver: &mut dyn FnMut(&str) -> Option<u64>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Failed> {
    let parser = Parser::new(target.backend(), source, options, diagnostics);
    Assembler::new(&mut target, parser).assemble(resolver)
}

/// The bytes of `text` when it lies at `address`. `resolver` gives the address of each symbol that the
/// text does not define. No file is read.
pub fn assemble_at(
    target: impl Target,
    text: &str,
    address: u64,
    mut resolver: impl FnMut(&str) -> Option<u64>,
) -> Result<Vec<u8>, Diagnostics> {
    let source = Source::new("<snippet>", text);
    let options = Options { read_files: false, ..Options::new(Output::Flat { base: address }) };
    let mut diagnostics = Diagnostics::new();
    assemble_with(target, &source, &options, &mut resolver, &mut diagnostics).map_err(|Failed| diagnostics)
}
