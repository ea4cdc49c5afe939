//! How a run fails, and what it then prints and returns.

use std::io::{ErrorKind, Write};

use mc_core::support::escaped;
use mc_core::{Diagnostics, Failed, PrintError, SubtargetError};

#[derive(Debug)]
pub enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// The input is wrong in a way that has no line, or cannot be read.
    Input(String),
    /// The output cannot be written.
    Write(std::io::Error),
    /// The reasons are in the run's diagnostics.
    Reported,
}

pub type Result<T = (), E = Failure> = std::result::Result<T, E>;

impl Failure {
    pub fn unwritable(path: &std::path::Path, error: std::io::Error) -> Self {
        Self::Write(std::io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }

    /// A fault of the input called `name`.
    pub fn of(name: &str, error: impl std::fmt::Display) -> Self {
        Self::Input(format!("{name}: {error}"))
    }
}

impl From<PrintError> for Failure {
    #[cold]
    fn from(error: PrintError) -> Self {
        Self::Input(format!("an instruction has no text: {error}"))
    }
}

impl From<Failed> for Failure {
    fn from(_: Failed) -> Self {
        Self::Reported
    }
}

impl From<SubtargetError> for Failure {
    fn from(error: SubtargetError) -> Self {
        Self::Usage(error.to_string())
    }
}

/// Prints a run's diagnostics and failure, and gives its exit status.
pub fn report(tool: &str, result: Result, diagnostics: &Diagnostics, colour: bool) -> u8 {
    let mut text = if colour { format!("{diagnostics:#}") } else { diagnostics.to_string() };
    if diagnostics.is_full() {
        text += &format!("{tool}: stopped at the error limit; --error-limit=0 shows all errors\n");
    }
    let (status, message) = match result {
        Ok(()) => (0, None),
        // The reader has all that it wants, so only an earlier error makes this a failure.
        Err(Failure::Write(error)) if error.kind() == ErrorKind::BrokenPipe => {
            (if diagnostics.check().is_ok() { 0 } else { 1 }, None)
        }
        Err(Failure::Write(error)) => (1, Some(format!("cannot write the output: {error}"))),
        Err(Failure::Input(message)) => (1, Some(message)),
        Err(Failure::Reported) => (1, None),
        Err(Failure::Usage(message)) => (2, Some(message)),
    };
    text.extend(message.map(|message| format!("{tool}: error: {}\n", escaped(message))));
    // If standard error is gone, the status is all that is left to report with.
    _ = std::io::stderr().write_all(text.as_bytes());
    status
}
