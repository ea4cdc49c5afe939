//! Remembers the words of recent statements. In a compiler's output, most statements that name no
//! symbol repeat an earlier one letter for letter.

use mc_core::support::first_equal;

use super::hazard::Issued;
use crate::Subtarget;
use crate::reg::Gpr;

const SLOTS: usize = 1 << 12;
/// A short source is done before the table would have paid for itself.
const STATEMENTS_WITHOUT: u32 = 1_000;
const KEY_WORDS: usize = 3;

/// The start of a statement's text, with zeros after the end of its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key([u64; KEY_WORDS]);

impl Key {
    #[inline(always)]
    pub fn of(text: &[u8]) -> Option<Self> {
        let words = text.first_chunk::<{ 8 * KEY_WORDS }>()?.as_chunks::<8>().0;
        let (mut key, mut is_in_line) = ([0; KEY_WORDS], u64::MAX);
        for (kept, &word) in key.iter_mut().zip(words) {
            let word = u64::from_le_bytes(word);
            let ends = first_equal(word, b'\n');
            *kept = word & (ends ^ ends.wrapping_sub(1)) & is_in_line;
            is_in_line &= u64::from(ends == 0).wrapping_neg();
        }
        Some(Self(key))
    }

    /// Whether the key of a text holds all of its first bytes, `statement`, and one more.
    pub fn covers(statement: &[u8]) -> bool {
        statement.len() < 8 * KEY_WORDS && !statement.contains(&b'\n')
    }

    #[inline(always)]
    fn slot(&self) -> usize {
        let mix = |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (self.0.into_iter().fold(0, mix) >> (64 - SLOTS.ilog2())) as usize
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
    slots: Vec<Option<(Key, u64, Outcome)>>,
    offered: u32,
    /// Counts the changes of circumstances.
    era: u64,
    circumstances: Option<Circumstances>,
    /// Whether no directive has run since [`Self::update`].
    pub is_current: bool,
}

impl Memo {
    pub fn update(&mut self, now: Circumstances) {
        self.era += u64::from(self.circumstances.replace(now) != Some(now));
        self.is_current = true;
    }

    #[inline(always)]
    pub fn recall(&self, key: &Key) -> Option<Outcome> {
        let (known, era, outcome) = self.slots.get(key.slot())?.as_ref()?;
        (known == key && *era == self.era).then_some(*outcome)
    }

    pub fn remember(&mut self, key: Key, outcome: Outcome) {
        if let Some(slot) = self.slots.get_mut(key.slot()) {
            *slot = Some((key, self.era, outcome));
        } else if self.offered == STATEMENTS_WITHOUT {
            self.slots = vec![None; SLOTS];
        } else {
            self.offered += 1;
        }
    }
}
