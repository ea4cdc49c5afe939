//! Errors and warnings about input, as plain data and as `file:line:column: error:` text.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use anstyle::{AnsiColor, Style};

use crate::support::escaped;
use crate::{Location, ParseError, Source};

/// Whether a diagnostic stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The output is made, but may not be what was meant.
    Warning,
    /// No output is made.
    Error,
}

/// A second place that explains a diagnostic, such as the macro call that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What the place has to do with it.
    pub message: String,
    /// The place.
    pub location: Location,
}

/// One error or warning. `Display` shows it with its line and a caret; `{:#}` adds terminal colours.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong, and the fix where one is known.
    pub message: String,
    /// Where, if the input is text.
    pub location: Option<Location>,
    /// Related places, innermost first.
    pub notes: Vec<Note>,
}

impl Diagnostic {
    /// An error with no place.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), location: None, notes: Vec::new() }
    }

    /// A warning with no place.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// The error that a parser found in `source`.
    pub fn from_parse_error(error: &ParseError, source: &Source) -> Self {
        Self::error(error.message()).at(source.locate(error.span()))
    }

    /// This diagnostic at a place.
    #[must_use]
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    /// This diagnostic with one more related place.
    #[must_use]
    pub fn with_note(mut self, message: impl Into<String>, location: Location) -> Self {
        self.notes.push(Note { message: message.into(), location });
        self
    }
}

fn render(
    f: &mut fmt::Formatter<'_>,
    label: &str,
    colour: AnsiColor,
    message: &str,
    place: Option<&Location>,
) -> fmt::Result {
    let style = |style: Style| if f.alternate() { style } else { Style::new() };
    let bold = style(Style::new().bold());
    let label_style = style(colour.on_default().bold());
    let caret_style = style(AnsiColor::Green.on_default());
    if let Some(place) = place {
        write!(f, "{bold}{}:{}:{}: {bold:#}", escaped(&place.file), place.line, place.column)?;
    }
    write!(f, "{label_style}{label}: {label_style:#}{bold}{}{bold:#}", escaped(message))?;
    let Some(place) = place else { return Ok(()) };
    // Tabs are repeated, so that the caret lines up whatever their width.
    let lead = place.excerpt.chars().take(place.highlight.start).map(|c| if c == '\t' { c } else { ' ' });
    let tildes = "~".repeat(place.highlight.len().saturating_sub(1));
    write!(f, "\n{}\n{}{caret_style}^{tildes}{caret_style:#}", place.excerpt, lead.collect::<String>())
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, colour) = match self.severity {
            Severity::Error => ("error", AnsiColor::Red),
            Severity::Warning => ("warning", AnsiColor::Magenta),
        };
        render(f, label, colour, &self.message, self.location.as_ref())?;
        for note in &self.notes {
            f.write_str("\n")?;
            render(f, "note", AnsiColor::Cyan, &note.message, Some(&note.location))?;
        }
        Ok(())
    }
}

impl core::error::Error for Diagnostic {}

/// Says that work stopped, and that the reasons are in the caller's [`Diagnostics`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the input has errors")]
pub struct Failed;

/// Collects the errors and warnings of one run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
    error_limit: usize,
    warnings_become: Option<Severity>,
}

impl Default for Diagnostics {
    fn default() -> Self {
        Self { list: Vec::new(), errors: 0, error_limit: 20, warnings_become: Some(Severity::Warning) }
    }
}

impl Diagnostics {
    /// A repeat can make millions of warnings, and no one reads past these.
    const WARNING_LIMIT: usize = 10_000;

    /// An empty list that takes 20 errors.
    pub fn new() -> Self {
        Self::default()
    }

    /// This list, taking `limit` errors; 0 means any number.
    #[must_use]
    pub fn with_error_limit(self, limit: usize) -> Self {
        Self { error_limit: limit, ..self }
    }

    /// This list, recording warnings with `severity`, or not at all for `None`.
    #[must_use]
    pub fn with_warnings_as(self, severity: Option<Severity>) -> Self {
        Self { warnings_become: severity, ..self }
    }

    /// Records a diagnostic, unless the list is full.
    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        if diagnostic.severity == Severity::Warning {
            let Some(severity) = self.warnings_become.filter(|_| self.takes_warnings()) else { return };
            diagnostic.severity = severity;
        }
        if !self.is_full() {
            self.errors += usize::from(diagnostic.severity == Severity::Error);
            self.list.push(diagnostic);
        }
    }

    /// Whether another warning would be recorded. Past 10,000 none is.
    pub fn takes_warnings(&self) -> bool {
        self.warnings_become.is_some() && self.list.len() - self.errors < Self::WARNING_LIMIT
    }

    /// Whether the error limit is reached, so that work should stop.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.error_limit != 0 && self.errors >= self.error_limit
    }

    /// Fails if any error was recorded.
    #[inline]
    pub fn check(&self) -> Result<(), Failed> {
        if self.errors == 0 { Ok(()) } else { Err(Failed) }
    }

    /// Everything recorded, in order.
    pub fn as_slice(&self) -> &[Diagnostic] {
        &self.list
    }

    /// An empty list with the same error limit and the same treatment of warnings.
    #[must_use]
    pub fn emptied(&self) -> Self {
        Self { list: Vec::new(), errors: 0, ..*self }
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = core::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.iter().try_for_each(|diagnostic| {
            diagnostic.fmt(f)?;
            f.write_str("\n")
        })
    }
}

impl core::error::Error for Diagnostics {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_line_with_a_caret() {
        let source = Source::new("a.s", "m\n\tadiu $2\n");
        let error = Diagnostic::error("unknown")
            .at(source.locate(3..7))
            .with_note("called here", source.locate(0..1));
        assert_eq!(
            error.to_string(),
            "a.s:2:2: error: unknown\n\tadiu $2\n\t^~~~\na.s:1:1: note: called here\nm\n^"
        );
    }

    #[test]
    fn limit_counts_fatal_warnings() {
        let mut list = Diagnostics::new().with_error_limit(2).with_warnings_as(Some(Severity::Error));
        (0..5).for_each(|_| list.push(Diagnostic::warning("w")));
        assert_eq!((list.as_slice().len(), list.is_full(), list.check()), (2, true, Err(Failed)));
    }
}
