//! The byte cursor under every lexer.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;

use super::rarely;
use crate::ParseError;

/// A set of bytes, tested with one load.
#[derive(Clone, Debug)]
pub struct ByteSet([bool; 256]);

impl ByteSet {
    /// Exactly these bytes.
    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut set = [false; 256];
        while let [byte, rest @ ..] = bytes {
            set[*byte as usize] = true;
            bytes = rest;
        }
        Self(set)
    }

    /// ASCII letters and digits, and the `extra` bytes.
    pub const fn alphanumeric(extra: &[u8]) -> Self {
        let mut set = Self::of(extra);
        let mut byte = 0u8;
        while byte.is_ascii() {
            set.0[byte as usize] |= byte.is_ascii_alphanumeric();
            byte += 1;
        }
        set
    }

    /// Whether `byte` is in the set.
    #[inline(always)]
    pub const fn has(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }

    /// The start of `text` that is in the set. It takes no scanner, which can then stay in registers around the call.
    #[inline(never)]
    fn leading<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        Scanner::new(text).take_while(|byte| self.has(byte))
    }
}

/// A mask whose lowest bit is in the first byte of `word` that is below `limit`; 0 if no byte is.
#[inline(always)]
pub const fn first_below(word: u64, limit: u8) -> u64 {
    const ONES: u64 = u64::MAX / 0xff;
    word.wrapping_sub(ONES * limit as u64) & !word & ONES << 7
}

/// Like [`first_below`], for the first byte that is `byte`.
#[inline(always)]
pub const fn first_equal(word: u64, byte: u8) -> u64 {
    first_below(word ^ u64::from_le_bytes([byte; 8]), 1)
}

/// A position in text. Copy it to look ahead.
#[derive(Clone, Copy, Debug)]
pub struct Scanner<'a> {
    /// The whole text.
    pub text: &'a [u8],
    /// The offset of the next byte.
    pub at: usize,
}

impl<'a> Scanner<'a> {
    /// A scanner at the start of `text`.
    pub const fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0 }
    }

    /// Whether the text is used up.
    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The next byte; a newline at the end, so that the last line needs no special case.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    /// The byte `ahead` places on; a newline past the end.
    #[inline(always)]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.text.get(self.at + ahead).copied().unwrap_or(b'\n')
    }

    /// The text that is left.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The next `N` bytes, if there are that many.
    #[inline(always)]
    pub fn window<const N: usize>(&self) -> Option<&'a [u8; N]> {
        if rarely(self.text.len() < N) || rarely(self.at > self.text.len() - N) {
            return None;
        }
        self.text.get(self.at..self.at + N)?.first_chunk()
    }

    /// The text from `start` up to here.
    #[inline(always)]
    pub fn since(&self, start: usize) -> &'a [u8] {
        self.text.get(start..self.at).unwrap_or_default()
    }

    /// Takes `byte` if it is next.
    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.text.get(self.at) == Some(&byte);
        if found {
            self.at += 1;
        }
        found
    }

    /// Takes `text` if it is next.
    #[inline]
    pub fn eat_str(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Takes the bytes that are in `set`.
    #[inline(always)]
    pub fn take(&mut self, set: &ByteSet) -> &'a [u8] {
        // Within a window of fixed size, the loop is unrolled and checks no bounds.
        if let Some(window) = self.window::<16>()
            && let Some(len) = (0..16).find(|&at| !set.has(window[at]))
        {
            self.at += len;
            return &window[..len];
        }
        let taken = set.leading(self.rest());
        self.at += taken.len();
        taken
    }

    /// Takes the bytes that are `wanted`.
    #[inline(always)]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let len = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += len;
        &rest[..len]
    }

    /// Takes the rest of the line, and stops before its newline.
    #[inline]
    pub fn take_line(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let len = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        self.at += len;
        &rest[..len]
    }

    /// Takes the `/* … */` comment that starts here, with its delimiters.
    pub fn take_block_comment(&mut self) -> Result<&'a [u8], ParseError> {
        let start = self.at;
        let end = memchr::memmem::find(self.rest().get(2..).unwrap_or_default(), b"*/");
        self.at = end.map_or(self.text.len(), |len| start + len + 4);
        end.map(|_| self.since(start))
            .ok_or_else(|| ParseError::new(start..start + 2, "this comment has no closing */"))
    }

    /// Takes digits in `radix` (at most 16). `None` if there are none, or if they do not fit 64 bits.
    #[inline(always)]
    pub fn take_digits(&mut self, radix: u32) -> Option<u64> {
        let start = self.at;
        let mut value = Some(0u64);
        while let Some(digit) = char::from(self.peek()).to_digit(radix.clamp(2, 16)) {
            value = value.and_then(|value| value.checked_mul(radix.into())?.checked_add(digit.into()));
            self.at += 1;
        }
        value.filter(|_| self.at > start)
    }

    /// An error about the text from `start` up to here.
    #[cold]
    pub fn error_since(&self, start: usize, message: impl Into<String>) -> ParseError {
        ParseError::new(start..self.at, message)
    }

    /// An error that says what was `wanted` here and what is here instead.
    #[cold]
    pub fn expected(&self, wanted: &str) -> ParseError {
        static WORD: ByteSet = ByteSet::alphanumeric(b"_.$%");
        let word = { *self }.take(&WORD);
        let first = self.rest()[..self.rest().len().min(4)].utf8_chunks().next();
        let (len, found) = match first.map(|chunk| chunk.valid().chars().next()) {
            None => (0, "the end of the input".to_owned()),
            Some(None) => (1, format!("the byte {:#04x}", self.peek())),
            Some(Some('\n')) => (0, "the end of the line".to_owned()),
            Some(Some(c)) if !c.is_ascii_graphic() && c != ' ' => (c.len_utf8(), describe_stray(c)),
            Some(Some(c)) if word.is_empty() => (1, format!("'{c}'")),
            Some(Some(_)) => (word.len(), format!("'{}'", super::escaped(&word[..word.len().min(60)]))),
        };
        ParseError::new(self.at..self.at + len, format!("expected {wanted}, found {found}"))
    }
}

/// Names a character that word processors and web pages put in place of an ASCII one.
fn describe_stray(stray: char) -> String {
    let fix = match stray {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "; write '-'",
        '\u{2018}' | '\u{2019}' => "; write a straight quote",
        '\u{201c}' | '\u{201d}' => "; write '\"'",
        '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' => "; write a plain space",
        '\u{ff0c}' => "; write ','",
        _ => "",
    };
    format!("the character U+{:04X}{fix}", u32::from(stray))
}
