//! A line on a terminal that says how far a long run has come.

use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A run that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(200);

/// The default shows nothing. The line is erased when this is dropped.
#[derive(Default)]
pub struct Progress(Option<Mutex<State>>);

struct State {
    done: u64,
    /// 0 if the input does not know its size.
    total: u64,
    due: Instant,
    is_shown: bool,
}

impl Progress {
    /// For `total` bytes of input. Standard error must be a terminal.
    pub fn shown(total: u64) -> Self {
        Self(Some(Mutex::new(State { done: 0, total, due: Instant::now() + PATIENCE, is_shown: false })))
    }

    pub fn advance(&self, bytes: usize) {
        let Some(Ok(mut state)) = self.0.as_ref().map(Mutex::lock) else { return };
        state.done += bytes as u64;
        if Instant::now() >= state.due {
            (state.due, state.is_shown) = (Instant::now() + INTERVAL, true);
            let of_total = match (100 * state.done).checked_div(state.total) {
                Some(percent) => format!(" of {} MiB, {percent}%", state.total >> 20),
                None => " MiB".to_owned(),
            };
            show(&format!("mc-dis: {}{of_total}", state.done >> 20));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.0.as_mut().is_some_and(|state| state.get_mut().is_ok_and(|state| state.is_shown)) {
            show("");
        }
    }
}

fn show(line: &str) {
    // The run does not depend on it.
    _ = std::io::stderr().write_all(format!("\r{line}\x1b[K").as_bytes());
}
