//! Remembers the words of recent statements. In a compiler's output, most statements that name no
//! symbol repeat an earlier one letter for letter.

use mc_core::support::{Recent, first_equal};

use super::hazard::Issued;
use crate::Subtarget;
use crate::reg::Gpr;

const SLOTS: usize = 1 << 12;
const KEY_WORDS: usize = 3;

/// The start of a statement's text, with zeros after the end of its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key([u64; KEY_WORDS]);

impl Key {
    #[inline(always)]
    pub fn of(text: &[u8]) -> Option<Self> {
        let words = text.first_chunk::<{ 8 * KEY_WORDS }>()?.as_chunks::<8>().0;
        let mut key = [0; KEY_WORDS];
        // All ones until the line has ended. Masks, since a branch here would often be mispredicted.
        let mut is_in_line = u64::MAX;
        for (kept, &word) in key.iter_mut().zip(words) {
            let word = u64::from_le_bytes(word);
            let ends = first_equal(word, b'\n');
            let through_newline = ends ^ ends.wrapping_sub(1);
            *kept = word & through_newline & is_in_line;
            is_in_line &= u64::from(ends == 0).wrapping_neg();
        }
        Some(Self(key))
    }

    /// Whether the key of a text holds all of its first bytes, `statement`, and one more.
    pub fn covers(statement: &[u8]) -> bool {
        statement.len() < 8 * KEY_WORDS && !statement.contains(&b'\n')
    }
}

/// What a statement came to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub word: u32,
    pub issued: Issued,
    /// The length of its text.
    pub length: u8,
}

/// Everything but its text that decides the word and the warnings of a statement without symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Circumstances {
    pub subtarget: Subtarget,
    pub is_pic: bool,
    pub wide_registers: bool,
    pub scratch: Option<Gpr>,
    pub is_disassembly: bool,
}

#[derive(Debug, Default)]
pub(super) struct Memo {
    /// Each with the era in which it was made.
    outcomes: Recent<(Outcome, u64), KEY_WORDS, SLOTS>,
    /// Counts the changes of circumstances.
    era: u64,
    circumstances: Option<Circumstances>,
    /// Whether no directive has run since [`Self::update`].
    pub is_current: bool,
}

impl Memo {
    pub fn update(&mut self, now: Circumstances) {
        if self.circumstances.replace(now) != Some(now) {
            self.era += 1;
        }
        self.is_current = true;
    }

    #[inline(always)]
    pub fn recall(&self, key: &Key) -> Option<Outcome> {
        let &(outcome, era) = self.outcomes.get(&key.0)?;
        (era == self.era).then_some(outcome)
    }

    pub fn remember(&mut self, key: Key, outcome: Outcome) {
        self.outcomes.offer(key.0, (outcome, self.era));
    }
}
