//! The blanks that GNU as drops from a macro's body before it puts the arguments in.

use std::ops::Range;

use crate::argument::blanks_matter;
use crate::cursor::Cursor;

fn is_blank(byte: &&u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// How far a statement has got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Start,
    /// A label, or the statement's name.
    FirstWord,
    AfterFirstWord,
    Operands,
}

/// A walk through a body. It is asked about ever later offsets, so the body is read once.
pub(crate) struct Blanks<'t> {
    cursor: Cursor<'t>,
    part: Part,
}

impl<'t> Blanks<'t> {
    pub fn new(body: &'t [u8]) -> Self {
        Self { cursor: Cursor::new(body, b'#'), part: Part::Start }
    }

    /// The offset of the first byte from `at` on that is no blank.
    pub fn end_from(&self, at: usize) -> usize {
        at + self.cursor.text[at..].iter().take_while(is_blank).count()
    }

    /// Walks on to `at`, or past the string or comment that it lies in.
    fn advance_to(&mut self, at: usize) {
        while self.cursor.at < at {
            let start = self.cursor.at;
            let byte = self.cursor.peek();
            self.cursor.skip_blanks();
            if self.cursor.at > start {
                self.part = if self.part == Part::FirstWord { Part::AfterFirstWord } else { self.part };
                continue;
            }
            self.part = match (self.part, byte) {
                (_, b'\n' | b';') | (Part::FirstWord | Part::AfterFirstWord, b':') => Part::Start,
                (Part::Start | Part::FirstWord, _) => Part::FirstWord,
                (Part::AfterFirstWord | Part::Operands, _) => Part::Operands,
            };
            self.cursor.skip_piece();
        }
    }

    pub fn is_in_string(&mut self, at: usize) -> bool {
        self.advance_to(at);
        self.cursor.at > at
    }

    /// The blank after a statement's name always stays, so only these places lose theirs.
    fn is_in_operands(&mut self, at: usize) -> bool {
        self.advance_to(at);
        self.cursor.at == at && self.part == Part::Operands
    }

    /// `cut`, with the blanks on either side that are gone by the time that it is replaced. So `\x\() 2` is one word.
    pub fn widened(&mut self, cut: Range<usize>) -> Range<usize> {
        let text = self.cursor.text;
        let start = cut.start - text[..cut.start].iter().rev().take_while(is_blank).count();
        let end = self.end_from(cut.end);
        let drops_before = start < cut.start && text[cut.start] == b'&';
        let drops_after =
            end > cut.end && text.get(end).is_some_and(|next| !blanks_matter(text[cut.end - 1], *next));
        let start = if drops_before && self.is_in_operands(cut.start) { start } else { cut.start };
        let end = if drops_after && self.is_in_operands(cut.end) { end } else { cut.end };
        start..end
    }
}
