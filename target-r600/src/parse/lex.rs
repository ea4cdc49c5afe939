//! Punctuation, numbers and register names.

use mc_core::support::{ByteSet, FloatFormat};
use mc_core::{Operand, ParseError};
use mc_syntax::target::Cursor;

use super::Parser;
use crate::reg::GPR_COUNT;

pub(super) static WORD: ByteSet = ByteSet::alphanumeric(b"_");

/// The channel that `X`, `Y`, `Z` or `W` names, in either case.
#[inline(always)]
pub(super) fn channel_named(letter: u8) -> Option<u32> {
    // W comes just before X in the alphabet.
    matches!(letter, b'W'..=b'Z' | b'w'..=b'z').then(|| u32::from(letter) % 4)
}

impl<'text> Parser<'_, 'text> {
    /// Moves to the next token, and gives its place.
    #[inline]
    pub(super) fn skip_blanks(&mut self) -> usize {
        self.text.skip_blanks();
        self.text.at
    }

    #[inline]
    pub(super) fn peek(&mut self) -> u8 {
        self.skip_blanks();
        self.text.peek()
    }

    #[inline]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        self.skip_blanks();
        self.text.eat(byte)
    }

    #[inline]
    pub(super) fn eat_str(&mut self, text: &str) -> bool {
        self.skip_blanks();
        self.text.eat_str(text)
    }

    #[inline]
    pub(super) fn expect(&mut self, byte: u8) -> Result<(), ParseError> {
        if self.eat(byte) { Ok(()) } else { Err(self.text.expected(&format!("'{}'", char::from(byte)))) }
    }

    #[inline]
    pub(super) fn at_end(&mut self) -> bool {
        self.skip_blanks();
        self.text.at_end()
    }

    pub(super) fn word(&mut self) -> &'text [u8] {
        self.skip_blanks();
        self.text.take(&WORD)
    }

    pub(super) fn expression(&mut self) -> Result<Operand, ParseError> {
        self.skip_blanks();
        (self.read_expression)(&mut self.text)
    }

    /// An expression whose value is known already, and lies in `min..=max`.
    pub(super) fn constant(&mut self, what: &str, min: i64, max: i64) -> Result<i64, ParseError> {
        let start = self.skip_blanks();
        let value = self.expression()?.imm().filter(|value| (min..=max).contains(value));
        value.ok_or_else(|| self.text.error_since(start, format!("{what} must be {min} to {max}")))
    }

    /// A short cut past the expression parser, for a decimal number that `next` follows.
    #[inline]
    pub(super) fn decimal_before(&mut self, next: u8) -> Option<i64> {
        let mut ahead = self.text;
        let sign = if ahead.eat(b'-') { -1 } else { 1 };
        let is_octal = ahead.peek() == b'0' && ahead.peek_at(1) != next;
        let value =
            u32::try_from(ahead.take_digits(10)?).ok().filter(|_| !is_octal && ahead.peek() == next)?;
        self.text = ahead;
        Some(sign * i64::from(value))
    }

    /// Plain decimal digits, with a value below `count`.
    #[inline]
    pub(super) fn digits(&mut self, what: &str, count: u32) -> Result<u32, ParseError> {
        let start = self.text.at;
        match self.text.take_digits(10) {
            Some(value) if value < count.into() => Ok(value as u32),
            None if self.text.at == start => Err(self.text.expected(what)),
            _ => Err(self.text.error_since(start, format!("{what} must be 0 to {}", count - 1))),
        }
    }

    /// `Tn`
    #[inline]
    pub(super) fn register_number(&mut self) -> Result<u32, ParseError> {
        if self.peek() != b'T' || !self.text.peek_at(1).is_ascii_digit() {
            return Err(self.text.expected("a register, such as T0"));
        }
        self.text.at += 1;
        self.digits("a register's number", GPR_COUNT)
    }

    /// `.X`, `.Y`, `.Z` or `.W`, in either case.
    #[inline]
    pub(super) fn channel(&mut self) -> Result<u32, ParseError> {
        match channel_named(self.text.peek_at(1)) {
            Some(channel) if self.text.peek() == b'.' && !WORD.has(self.text.peek_at(2)) => {
                self.text.at += 2;
                Ok(channel)
            }
            _ => Err(self.text.expected("one channel: .X, .Y, .Z or .W")),
        }
    }

    /// The channel if one follows, or else X.
    pub(super) fn optional_channel(&mut self) -> Result<u32, ParseError> {
        if self.text.peek() == b'.' { self.channel() } else { Ok(0) }
    }

    /// A float, if one is next. It has a fraction or an exponent.
    pub(super) fn float(&mut self) -> Result<Option<Operand>, ParseError> {
        let start = self.skip_blanks();
        let mut ahead = self.text;
        let is_negative = ahead.eat(b'-');
        // A point needs a digit on each side, since `.5` is a symbol and `1.Y` names a channel.
        let mut rest = ahead;
        let has_digits = !rest.take_while(|byte| byte.is_ascii_digit()).is_empty();
        if !has_digits || !matches!(rest.rest(), [b'.', b'0'..=b'9', ..] | [b'e' | b'E', ..]) {
            return Ok(None);
        }
        let size = f32::from_bits(ahead.take_float()?.bits(FloatFormat::Single) as u32);
        self.text = ahead;
        if size.is_infinite() {
            return Err(self.text.error_since(start, "this number is too large for a 32-bit float"));
        }
        Ok(Some(if is_negative { -size } else { size }.into()))
    }

    /// A float or an integer that stands alone, so that no operator is taken from what follows it.
    pub(super) fn number(&mut self) -> Result<Operand, ParseError> {
        if let Some(float) = self.float()? {
            return Ok(float);
        }
        // The expression parser reads the digits, so that they mean what they do everywhere else.
        let start = self.text.at;
        self.text.eat(b'-');
        self.text.take(&WORD);
        let mut alone = Cursor::new(&self.text.text[..self.text.at], super::COMMENT);
        alone.at = start;
        let value = (self.read_expression)(&mut alone)?;
        if alone.is_done() { Ok(value) } else { Err(self.text.error_since(start, "this is not a number")) }
    }

    /// Fails if the value read since `start` is an integer of more than 32 bits.
    pub(super) fn fit_32_bits(&self, start: usize, value: Operand) -> Result<Operand, ParseError> {
        match value {
            Operand::Imm(value) if i32::try_from(value).is_err() && u32::try_from(value).is_err() => {
                Err(self.text.error_since(start, "this value does not fit 32 bits"))
            }
            _ => Ok(value),
        }
    }
}
