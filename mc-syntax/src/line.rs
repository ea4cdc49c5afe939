//! Knowing a statement again by its text. In a compiler's output, most lines repeat an earlier one letter for letter.

use mc_core::support::usually;
use wide::u8x16;

use crate::cursor::Cursor;

/// How many bytes a key holds.
const REACH: usize = 8 * LineKey::WORDS;

/// Some text as words, with zeros after its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineKey(pub [u64; LineKey::WORDS]);

impl LineKey {
    /// The size of a key.
    pub const WORDS: usize = 3;

    /// That of the first `length` bytes of `text`.
    #[inline(always)]
    fn of(text: &[u8; REACH], length: usize) -> Self {
        static ONES_THEN_ZEROS: [[u8; REACH]; 2] = [[u8::MAX; REACH], [0; REACH]];
        let mask = &ONES_THEN_ZEROS.as_flattened()[REACH - length.min(REACH)..][..REACH];
        let word = |bytes: &[u8], index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        Self([word(text, 0) & word(mask, 0), word(text, 1) & word(mask, 1), word(text, 2) & word(mask, 2)])
    }

    /// This key with the line that starts `tail` as its last word, if that is free.
    #[inline(always)]
    pub fn with_tail(mut self, tail: &[u8]) -> Option<Self> {
        let word = u64::from_le_bytes(*tail.first_chunk()?);
        let ends = mc_core::support::first_equal(word, b'\n');
        (std::mem::replace(&mut self.0[Self::WORDS - 1], word & (ends ^ ends.wrapping_sub(1))) == 0)
            .then_some(self)
    }
}

/// The text from a statement's start to the end of its line, as far as a key holds it.
#[derive(Clone, Copy, Debug)]
pub struct Line<'t> {
    window: &'t [u8; REACH],
    /// With its newline.
    length: usize,
}

/// A bit for each byte of `window` that is `byte`.
#[inline(always)]
fn places_of(byte: u8, window: &[u8; REACH]) -> u32 {
    let places = |part: Option<&[u8; 16]>| {
        part.map_or(0, |part| u8x16::from(*part).simd_eq(u8x16::splat(byte)).to_bitmask())
    };
    places(window.first_chunk()) | places(window.last_chunk()) << (REACH - 16)
}

impl<'t> Line<'t> {
    /// The line at `cursor`. The last few bytes of a text have none.
    #[inline(always)]
    pub fn at(cursor: &Cursor<'t>) -> Option<Self> {
        cursor.window().map(Self::of)
    }

    /// The line that follows a tab at `cursor`, if it has no more blanks before its statement.
    #[inline(always)]
    pub(crate) fn after_tab(cursor: &Cursor<'t>) -> Option<Self> {
        let [b'\t', window @ ..] = cursor.window::<{ 1 + REACH }>()? else { return None };
        (window[0] > b' ').then(|| Self::of(window))
    }

    #[inline(always)]
    fn of(window: &'t [u8; REACH]) -> Self {
        let length = (places_of(b'\n', window) | 1 << (REACH - 1)).trailing_zeros() as usize + 1;
        Self { window, length }
    }

    /// The key and the length of the statement from `start` to `cursor`, if the key holds it and one byte more.
    #[inline(always)]
    pub fn key_since(start: usize, cursor: &Cursor<'t>) -> Option<(LineKey, u8)> {
        let line = Self::at(&cursor.moved_to(start))?;
        // A comment that the key holds whole counts as part of the statement, so that its end need not be sought again.
        let has_comment = cursor.peek() == cursor.comment_byte() && cursor.at - start < line.length;
        if has_comment && line.length < REACH {
            return Some((line.key(), line.length as u8 - 1));
        }
        let length = cursor.since(start).trim_ascii_end().len();
        (length < line.length).then_some((line.key(), length as u8))
    }

    /// Its first two bytes.
    #[inline(always)]
    pub fn initials(&self) -> [u8; 2] {
        [self.window[0], self.window[1]]
    }

    /// How many bytes it has with its newline, or as many as a key holds.
    #[inline(always)]
    pub fn length(&self) -> usize {
        self.length
    }

    /// Whether it may have a label.
    #[inline(always)]
    pub(crate) fn has_colon(&self) -> bool {
        (places_of(b':', self.window).trailing_zeros() as usize) < self.length
    }

    /// The key of all of it.
    #[inline(always)]
    pub fn key(&self) -> LineKey {
        LineKey::of(self.window, self.length)
    }

    /// The key of what stands before the last operand, and its length. Without a comma, that is the first word.
    #[inline(always)]
    pub fn head(&self) -> Option<(LineKey, usize)> {
        let commas = places_of(b',', self.window) & self.inside();
        self.key_through(if commas != 0 { commas } else { self.first_blank() })
    }

    /// The key of its first word with the blank after that, and their length. The key's last word is 0.
    #[inline(always)]
    pub fn first_word(&self) -> Option<(LineKey, usize)> {
        self.key_through(self.first_blank())
    }

    /// A bit for each byte but the last, which does not count as a full key may have been cut short.
    #[inline(always)]
    fn inside(&self) -> u32 {
        (1 << (self.length - 1)) - 1
    }

    /// The bit of the first blank, if that is among the first 16 bytes.
    #[inline(always)]
    fn first_blank(&self) -> u32 {
        let blanks = self.window.first_chunk().map_or(0, |start: &[u8; 16]| {
            let start = u8x16::from(*start);
            start.min(u8x16::splat(b' ')).simd_eq(start).to_bitmask()
        });
        blanks & blanks.wrapping_neg() & self.inside()
    }

    /// The key and the length of its bytes up to the last of `places`.
    #[inline(always)]
    fn key_through(&self, places: u32) -> Option<(LineKey, usize)> {
        let length = places.checked_ilog2()? as usize + 1;
        Some((LineKey::of(self.window, length), length))
    }

    /// The offset of the next statement, if this one, at `cursor`, has `length` bytes and only blanks follow those.
    #[inline(always)]
    pub fn next_after(&self, length: usize, cursor: &Cursor<'_>) -> Option<usize> {
        // Taken from the line and not from the caller, the next offset need not wait for a look-up.
        if usually(length + 1 == self.length && self.length < REACH) {
            return Some(cursor.at + self.length);
        }
        cursor.next_start_from(cursor.at + length)
    }
}

impl Cursor<'_> {
    /// The offset of the next statement, if only blanks follow `at` in this one.
    #[inline(always)]
    pub fn next_start(&self, at: usize) -> Option<usize> {
        if usually(self.moved_to(at).peek() == b'\n') { Some(at + 1) } else { self.next_start_from(at) }
    }

    #[inline(never)]
    fn next_start_from(&self, at: usize) -> Option<usize> {
        let mut ahead = self.moved_to(at);
        ahead.leave_statement_at(ahead.statement_end()?);
        Some(ahead.at)
    }

    /// Where the statement ends, if only blanks are left of it.
    #[inline(always)]
    pub fn statement_end(mut self) -> Option<usize> {
        if usually(self.peek() == b'\n') {
            return Some(self.at);
        }
        self.skip_padding();
        self.at_end().then_some(self.at)
    }

    /// Moves on to the statement after the one that ends at `end`.
    #[inline(always)]
    pub fn leave_statement_at(&mut self, end: usize) {
        self.at = end;
        self.next_statement();
    }
}
