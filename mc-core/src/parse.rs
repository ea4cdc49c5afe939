//! From text to instructions.

use alloc::boxed::Box;
use alloc::string::String;
use core::ops::Range;

use crate::{Context, MCInst};

/// Turns the text of one instruction into an [`MCInst`].
pub trait InstParser {
    /// Parses exactly one instruction. Symbols and expressions go into `context`.
    fn parse(&self, text: &str, context: &mut Context) -> Result<MCInst, ParseError>;
}

/// A mistake in text, and the bytes that it is about.
///
/// It is one pointer wide, so that a parser's `Result`s stay small.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct ParseError(Box<Mistake>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Mistake {
    span: Range<usize>,
    message: String,
}

impl ParseError {
    /// An error about the bytes `span` of the text.
    #[cold]
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self(Box::new(Mistake { span, message: message.into() }))
    }

    /// The bytes of the text that the error is about.
    pub fn span(&self) -> Range<usize> {
        self.0.span.clone()
    }

    /// What is wrong, and the fix where one is known.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}
