//! A line on a terminal that says how far a long run has come.

use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A run that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(200);

/// The line is erased when this is dropped.
#[derive(Debug)]
pub struct ProgressLine {
    tool: &'static str,
    /// 0 if the input does not know its size.
    total: u64,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    done: u64,
    due: Instant,
    is_shown: bool,
}

impl ProgressLine {
    /// For `total` bytes of input. Standard error must be a terminal.
    pub fn new(tool: &'static str, total: u64) -> Self {
        Self {
            tool,
            total,
            state: Mutex::new(State { done: 0, due: Instant::now() + PATIENCE, is_shown: false }),
        }
    }
}

impl mc_disasm::Progress for ProgressLine {
    fn advance(&self, bytes: usize) {
        let Ok(mut state) = self.state.lock() else { return };
        state.done += bytes as u64;
        if Instant::now() >= state.due {
            state.due = Instant::now() + INTERVAL;
            state.is_shown = true;
            let of_total = match (100 * state.done).checked_div(self.total) {
                Some(percent) => format!(" of {} MiB, {percent}%", self.total >> 20),
                None => " MiB".to_owned(),
            };
            show(&format!("{}: {}{of_total}", self.tool, state.done >> 20));
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.state.get_mut().is_ok_and(|state| state.is_shown) {
            show("");
        }
    }
}

fn show(line: &str) {
    // The run does not depend on it.
    _ = std::io::stderr().write_all(format!("\r{line}\x1b[K").as_bytes());
}
