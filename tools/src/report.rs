//! What a run prints and returns at its end.

use std::io::{ErrorKind, Write};

use mc_core::Diagnostics;
use mc_core::support::escaped;
use mc_disasm::{Error, Result};

/// Prints a run's diagnostics and error, and gives its exit status.
pub fn report(tool: &str, result: Result, diagnostics: &Diagnostics, colour: bool) -> u8 {
    let mut text = if colour { format!("{diagnostics:#}") } else { diagnostics.to_string() };
    if diagnostics.is_full() {
        text += &format!("{tool}: stopped at the error limit; --error-limit=0 shows all errors\n");
    }
    let status = match result {
        Ok(()) => 0,
        // The reader has all that it wants, so only an earlier error makes this a failure.
        Err(Error::Write(error)) if error.kind() == ErrorKind::BrokenPipe => {
            u8::from(diagnostics.check().is_err())
        }
        Err(Error::Reported(_)) => 1,
        Err(error) => {
            text += &format!("{tool}: error: {}\n", escaped(error.to_string()));
            if matches!(error, Error::Options(_) | Error::Subtarget(_)) { 2 } else { 1 }
        }
    };
    // If standard error is gone, the status is all that is left to report with.
    _ = std::io::stderr().write_all(text.as_bytes());
    status
}
