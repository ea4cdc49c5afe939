//! The last few instructions that were streamed.

use std::ops::{Deref, DerefMut};

use mc_core::support::rarely;

use crate::asm::hazard::Issued;

/// No hazard reaches further than four, and a move into a delay slot looks one more back.
const DEPTH: usize = 5;
/// How many places the window can start at. Code seldom runs for so long without a jump, which clears it.
const STARTS: usize = 32;

/// The last instructions, newest first, with `None` for a `nop` of the assembler's.
pub type Latest = [Option<Issued>; DEPTH];

/// [`Latest`] as a window that slides over a buffer. To shift the entries instead would load what was just stored in
/// other pieces, which stalls the processor at every instruction.
#[derive(Debug)]
pub(in crate::asm) struct History {
    buffer: [Option<Issued>; STARTS - 1 + DEPTH],
    start: usize,
}

impl Default for History {
    fn default() -> Self {
        Self { buffer: [None; _], start: STARTS - 1 }
    }
}

impl History {
    #[inline(always)]
    pub fn push(&mut self, issued: Option<Issued>) {
        if rarely(self.start == 0) {
            self.buffer.copy_within(..DEPTH - 1, STARTS);
            self.start = STARTS;
        }
        self.start -= 1;
        self[0] = issued;
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.start = STARTS - 1;
        self.fill(None);
    }
}

impl Deref for History {
    type Target = Latest;

    #[inline(always)]
    fn deref(&self) -> &Latest {
        self.buffer[self.start % STARTS..].first_chunk().expect("a whole window follows each start")
    }
}

impl DerefMut for History {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Latest {
        self.buffer[self.start % STARTS..].first_chunk_mut().expect("a whole window follows each start")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa::ROWS;

    #[test]
    fn the_window_has_the_latest_however_far_it_slides() {
        let mut history = History::default();
        for _ in 0..2 {
            let mut expected = [None; DEPTH];
            for row in &ROWS[..3 * STARTS] {
                history.push(Some(Issued::blank(row)));
                expected.rotate_right(1);
                expected[0] = Some(row.desc.name());
                assert_eq!(history.map(|issued| Some(issued?.row.desc.name())), expected);
            }
            history.clear();
        }
    }
}
