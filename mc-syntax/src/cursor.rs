//! A position within a statement. Every method that takes a token also takes the blanks after it.

use std::ops::{Deref, DerefMut};

use mc_core::ParseError;
use mc_core::support::{ByteSet, DidYouMean, Scanner, closest, escaped, usually};

/// The bytes of a symbol's, directive's or instruction's name.
pub static NAME: ByteSet = ByteSet::alphanumeric(b"_.$");
/// A macro's body has names such as `\label\()_end` before its arguments are put in.
static UNEXPANDED_NAME: ByteSet = ByteSet::alphanumeric(b"_.$\\()@");
/// Common bytes that neither end a statement nor start a string or a comment, for any target.
static PLAIN: ByteSet = ByteSet::alphanumeric(b"_.$ \t,()+-");
static MAY_START_BLANK: ByteSet = ByteSet::of(b" \t\r\x0c/");

/// The length of the blank other than a space or a tab that starts `text`, if there is one.
#[cold]
#[inline(never)]
fn rare_blank(text: &[u8]) -> Option<usize> {
    match text {
        [b'\r' | 0x0c, ..] => Some(1),
        // A comment that is never closed stays, and the end of the statement reports it.
        [b'/', b'*', ..] => Scanner::new(text).take_block_comment().ok().map(<[u8]>::len),
        _ => None,
    }
}

/// A [`Scanner`] that knows the language's blanks, comments and statement ends.
// As `u32`, its two characters fill a word. Bytes would leave padding, which is copied piece by piece to look ahead.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'t> {
    scanner: Scanner<'t>,
    /// The target's comment character. Unless it is `;`, that separates statements.
    comment: u32,
    /// What `\a` is: the bell as in C, or to GNU as the letter.
    pub(crate) escaped_a: u32,
}

impl<'t> Deref for Cursor<'t> {
    type Target = Scanner<'t>;

    #[inline(always)]
    fn deref(&self) -> &Scanner<'t> {
        &self.scanner
    }
}

impl DerefMut for Cursor<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.scanner
    }
}

impl<'t> Cursor<'t> {
    /// A cursor at the start of `text`, in which `comment` starts a comment.
    pub const fn new(text: &'t [u8], comment: u8) -> Self {
        Self { scanner: Scanner::new(text), comment: comment as u32, escaped_a: 7 }
    }

    #[inline(always)]
    pub(crate) fn comment_byte(&self) -> u8 {
        self.comment as u8
    }

    /// This cursor at another offset.
    #[inline(always)]
    #[must_use]
    pub fn moved_to(mut self, at: usize) -> Self {
        self.at = at;
        self
    }

    /// Skips blanks and `/* */` comments.
    #[inline(always)]
    pub fn skip_blanks(&mut self) {
        // A table, because a `match` would become an indirect jump, which is mispredicted often.
        while MAY_START_BLANK.has(self.peek()) {
            if usually(matches!(self.peek(), b' ' | b'\t')) {
                self.at += 1;
            } else if let Some(length) = rare_blank(self.rest()) {
                self.at += length;
            } else {
                return;
            }
        }
    }

    /// Like [`Self::skip_blanks`], where a compiler may have lined a comment up with many spaces.
    #[inline(always)]
    pub fn skip_padding(&mut self) {
        self.skip_spaces();
        self.skip_blanks();
    }

    /// Skips spaces eight at a time, except near the end of the text.
    #[inline(always)]
    pub(crate) fn skip_spaces(&mut self) {
        while self.peek() == b' '
            && let Some(&word) = self.window::<8>()
        {
            self.at +=
                (u64::from_le_bytes(word) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8;
        }
    }

    /// Whether the statement ends here.
    #[inline(always)]
    pub fn at_end(&self) -> bool {
        let next = self.peek();
        usually(next == b'\n')
            || next == b';'
            || next == self.comment_byte()
            || (next == b'/' && self.peek_at(1) == b'/')
    }

    /// Takes the punctuation `byte` if it is next.
    #[inline(always)]
    pub fn accept(&mut self, byte: u8) -> bool {
        let found = self.eat(byte);
        if found {
            self.skip_blanks();
        }
        found
    }

    /// Takes the punctuation `byte`, which must be next.
    #[inline(always)]
    pub fn require(&mut self, byte: u8) -> Result<(), ParseError> {
        if self.accept(byte) { Ok(()) } else { Err(self.missing(byte)) }
    }

    #[cold]
    fn missing(&self, byte: u8) -> ParseError {
        self.expected(&format!("'{}'", char::from(byte)))
    }

    /// Takes the name that is next; empty if there is none.
    #[inline(always)]
    pub fn word(&mut self) -> &'t [u8] {
        let word = self.take(&NAME);
        self.skip_blanks();
        word
    }

    /// Takes `word` if it is next.
    pub fn accept_word(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.word() == word.as_bytes();
        if found {
            *self = ahead;
        }
        found
    }

    /// An error about the text from `start` to the last token taken.
    #[cold]
    pub fn error_from(&self, start: usize, message: impl Into<String>) -> ParseError {
        ParseError::new(start..start + self.since(start).trim_ascii_end().len(), message)
    }

    /// The error for the mnemonic `name`, which ends here. It suggests the nearest of the `known` ones.
    #[cold]
    pub fn unknown_instruction<'k>(
        &self,
        name: &[u8],
        known: impl IntoIterator<Item = &'k str>,
    ) -> ParseError {
        if name.is_empty() {
            return self.expected("a label, a directive or an instruction");
        }
        let shown = escaped(name);
        let message = format!("unknown instruction '{shown}'{}", DidYouMean(closest(&shown, known)));
        self.error_since(self.at.saturating_sub(name.len()), message)
    }

    /// Checks that the statement ends here.
    #[inline(always)]
    pub fn require_end(&mut self) -> Result<(), ParseError> {
        if usually(self.peek() == b'\n') { Ok(()) } else { self.require_other_end() }
    }

    fn require_other_end(&mut self) -> Result<(), ParseError> {
        self.skip_blanks();
        if self.at_end() {
            return Ok(());
        }
        if self.rest().starts_with(b"/*") {
            self.take_block_comment()?;
        }
        Err(self.expected("the end of the statement"))
    }

    /// Takes what is left of the statement, without its comment.
    pub fn take_statement(&mut self) -> &'t [u8] {
        let start = self.at;
        self.take(&PLAIN);
        while !self.at_end() {
            self.skip_piece();
            self.take(&PLAIN);
        }
        self.since(start).trim_ascii_end()
    }

    /// Skips one byte, or one string, character or comment, whose contents do not end a statement.
    #[inline]
    pub(crate) fn skip_piece(&mut self) {
        if matches!(self.peek(), b'"' | b'\'' | b'/') { self.skip_long_piece() } else { self.at += 1 }
    }

    fn skip_long_piece(&mut self) {
        match (self.peek(), self.peek_at(1)) {
            (b'"', _) => {
                self.at += 1;
                while self.peek() != b'\n' && !self.eat(b'"') {
                    self.at += 1 + usize::from(self.peek() == b'\\' && self.peek_at(1) != b'\n');
                }
            }
            (b'\'', next) if next != b'\n' => {
                self.at += 2 + usize::from(next == b'\\' && self.peek_at(2) != b'\n');
                self.eat(b'\'');
            }
            (b'/', b'*') => drop(self.take_block_comment()),
            _ => self.at += 1,
        }
    }

    /// Moves from the end of one statement to the start of the next.
    #[inline(always)]
    pub(crate) fn next_statement(&mut self) {
        self.at = if usually(self.peek() == b'\n') { self.at } else { self.separator() } + 1;
    }

    /// The offset of the `;` or the newline that follows a statement and its comment.
    #[inline(never)]
    fn separator(mut self) -> usize {
        if self.peek() != b';' || self.comment_byte() == b';' {
            self.take_line();
        }
        self.at
    }

    /// Without running anything, moves past the name of the next statement that has one, and past
    /// its labels. Returns the name and its offset; `None` at the end of the text.
    pub(crate) fn skip_to_next_name(&mut self) -> Option<(&'t [u8], usize)> {
        self.take_statement();
        while !self.is_done() {
            if self.at_end() || self.peek() == b'#' {
                self.next_statement();
            }
            self.skip_blanks();
            let start = self.at;
            let mut label = *self;
            label.take(&UNEXPANDED_NAME);
            if label.accept(b':') {
                *self = label;
            } else if self.peek() == b'.' {
                return Some((self.word(), start));
            } else {
                self.take_statement();
            }
        }
        None
    }
}
