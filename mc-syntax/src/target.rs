//! What a target supplies to the parser, and what it may use. It is not part of the promised API.

use mc_core::{Diagnostics, Failed, ParseError, Source, SymbolId};
use mc_object::backend::Backend;

use crate::Options;
pub use crate::cursor::{Cursor, NAME};
pub use crate::expr::{Scope, expression};
pub use crate::literal::float_bits;
pub use crate::parser::Parser;
use crate::statement::Assembler;

/// Why a statement failed. Parsing goes on with the next one, except after a limit is passed.
#[derive(Debug)]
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
#[expect(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Target {
    /// The target as the streamer sees it.
    type Backend: Backend;
    /// The target's own directives, for suggestions.
    const DIRECTIVES: &'static [&'static str] = &[];

    /// Parses a statement that is no label, assignment, macro call or directive. The cursor is right
    /// after `name`, the word that it starts with, which is empty if it starts with something else.
    fn instruction(
        &mut self,
        name: &[u8],
        parser: &mut Parser<'_, Self::Backend>,
        cursor: &mut Cursor<'_>,
    ) -> Result;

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

/// Assembles `source`. `resolver` is asked for the value of each symbol that it leaves undefined.
pub fn assemble<T: Target>(
    target: &mut T,
    backend: T::Backend,
    source: &Source,
    options: &Options,
    resolver: &mut dyn FnMut(&str) -> Option<u64>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Failed> {
    Assembler::new(target, Parser::new(backend, source, options, diagnostics)).assemble(resolver)
}
