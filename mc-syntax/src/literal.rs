//! Integer, character, string and floating-point literals.

use mc_core::ParseError;
use mc_core::support::{FloatFormat, escaped};

use crate::cursor::{Cursor, NAME};

/// The value and the count of the digits that start `text`, if what follows them there is no part of a name.
#[inline(always)]
fn leading_digits<const RADIX: u32>(text: &[u8]) -> Option<(i64, usize)> {
    let mut value = 0;
    for (count, &byte) in text.iter().enumerate() {
        match char::from(byte).to_digit(RADIX) {
            Some(digit) => value = value * i64::from(RADIX) + i64::from(digit),
            None => return (count != 0 && !NAME.has(byte)).then_some((value, count)),
        }
    }
    None
}

impl<'t> Cursor<'t> {
    /// Takes the prefix of an integer, and gives its radix.
    #[inline(always)]
    fn radix(&mut self) -> u32 {
        let (radix, prefix) = match (self.peek(), self.peek_at(1) | 0x20) {
            (b'0', b'x') => (16, 2),
            (b'0', b'b') => (2, 2),
            (b'0', _) => (8, 0),
            _ => (10, 0),
        };
        self.at += prefix;
        radix
    }

    /// Takes the usual integer, which is decimal or hexadecimal, and too short to overflow.
    #[inline(always)]
    pub(crate) fn short_integer(&mut self) -> Option<i64> {
        let window = &self.rest()[..self.rest().len().min(16)];
        let (value, length) = match window {
            [b'0', b'x', digits @ ..] => {
                leading_digits::<16>(digits).map(|(value, count)| (value, count + 2))?
            }
            [b'0', b'0'..=b'9', ..] => return None,
            _ => leading_digits::<10>(window)?,
        };
        self.at += length;
        Some(value)
    }

    /// Takes an integer: decimal, `0x` hexadecimal, `0b` binary or `0` octal.
    pub(crate) fn integer(&mut self) -> Result<i64, ParseError> {
        let start = self.at;
        let radix = self.radix();
        let value = self.take_digits(radix);
        match value {
            Some(value) if !NAME.has(self.peek()) => Ok(value as i64),
            _ => self.odd_integer(start, radix, value),
        }
    }

    #[cold]
    fn odd_integer(&mut self, start: usize, radix: u32, value: Option<u64>) -> Result<i64, ParseError> {
        let has_digits = self.since(start).last().is_some_and(|last| char::from(*last).is_digit(radix));
        let suffix = self.take(&NAME).to_ascii_lowercase();
        let problem = match (value, &suffix[..]) {
            // Constants from C headers keep their suffixes.
            (Some(value), b"u" | b"l" | b"ul" | b"lu" | b"ll" | b"ull") => return Ok(value as i64),
            (None, _) if has_digits => "does not fit in 64 bits",
            (_, [b'8' | b'9', ..]) if radix == 8 => "starts with 0, so it is octal and cannot have 8 or 9",
            (_, [b'.', ..]) => "is not an integer",
            (_, [.., b'h']) => "is not a number; write hexadecimal with 0x",
            _ => "is not a number",
        };
        Err(self.error_since(start, format!("'{}' {problem}", escaped(self.since(start)))))
    }

    /// Takes an integer that needs more than 64 bits, if one is next.
    pub(crate) fn wide_integer(&mut self) -> Option<u128> {
        let mut ahead = *self;
        let radix = ahead.radix();
        let value = u128::from_str_radix(str::from_utf8(ahead.word()).ok()?, radix).ok()?;
        if value <= i64::MAX as u128 {
            return None;
        }
        *self = ahead;
        Some(value)
    }

    /// Like [`Self::wide_integer`], after a sign or `~`.
    pub(crate) fn signed_wide_integer(&mut self) -> Option<u128> {
        let mut ahead = *self;
        let operator = [b'-', b'~', b'+'].into_iter().find(|operator| ahead.accept(*operator));
        let value = ahead.wide_integer()?;
        *self = ahead;
        Some(match operator {
            Some(b'-') => value.wrapping_neg(),
            Some(b'~') => !value,
            _ => value,
        })
    }

    /// Takes `'c'`, or `'c` as GNU as writes it.
    pub(crate) fn character(&mut self) -> Result<i64, ParseError> {
        self.at += 1;
        let byte = match self.peek() {
            b'\\' => self.escape()?,
            byte @ (b' '..=b'~' | b'\t') => {
                self.at += 1;
                byte
            }
            _ => return Err(self.expected("an ASCII character")),
        };
        self.eat(b'\'');
        Ok(byte.into())
    }

    /// Takes a string in double quotes, and appends its bytes to `out`.
    pub fn string_into(&mut self, out: &mut Vec<u8>) -> Result<(), ParseError> {
        let start = self.at;
        if !self.eat(b'"') {
            return Err(self.expected("a string in double quotes"));
        }
        loop {
            out.extend_from_slice(self.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n')));
            match (self.peek(), self.peek_at(1)) {
                (b'"', _) => {
                    self.accept(b'"');
                    return Ok(());
                }
                (b'\\', b'\n') if self.at + 2 < self.text.len() => self.at += 2,
                (b'\\', next) if next != b'\n' => out.push(self.escape()?),
                _ => return Err(self.error_since(start, "this string has no closing quote")),
            }
        }
    }

    /// Takes a string in double quotes.
    pub fn string(&mut self) -> Result<Vec<u8>, ParseError> {
        let mut bytes = Vec::new();
        self.string_into(&mut bytes).map(|()| bytes)
    }

    /// Takes a string that must be UTF-8.
    pub(crate) fn utf8_string(&mut self) -> Result<String, ParseError> {
        let start = self.at;
        String::from_utf8(self.string()?).map_err(|_| self.error_from(start, "this must be UTF-8"))
    }

    fn escape(&mut self) -> Result<u8, ParseError> {
        let start = self.at;
        let letter = self.peek_at(1);
        self.at += 1 + usize::from(letter != b'\n');
        Ok(match letter {
            b'a' => self.escaped_a as u8,
            b'b' => 8,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 11,
            b'f' => 12,
            b'r' => b'\r',
            b'0'..=b'7' => {
                let digits = [letter, self.peek(), self.peek_at(1)];
                let count = digits.iter().take_while(|digit| matches!(digit, b'0'..=b'7')).count();
                self.at += count - 1;
                let value =
                    digits[..count].iter().fold(0u32, |value, digit| value * 8 + u32::from(digit - b'0'));
                u8::try_from(value)
                    .map_err(|_| self.error_since(start, "an octal escape must be \\0 to \\377"))?
            }
            // Both GNU as and llvm-mc take every digit that follows, and keep the last two.
            b'x' | b'X' if self.peek().is_ascii_hexdigit() => {
                let digits = self.take_while(|byte| byte.is_ascii_hexdigit());
                let value =
                    str::from_utf8(digits).ok().and_then(|digits| u8::from_str_radix(digits, 16).ok());
                value.ok_or_else(|| {
                    self.error_since(start, "\\x takes all hexadecimal digits after it, and these pass 0xff")
                })?
            }
            _ if letter.is_ascii_punctuation() || letter == b' ' => letter,
            _ => return Err(self.error_since(start, "unknown escape; write \\\\ for a backslash")),
        })
    }
}

/// Takes a floating-point literal, and gives its bits in the format of `size` bytes, 4 or 8.
pub fn float_bits(cursor: &mut Cursor<'_>, size: u8) -> Result<u64, ParseError> {
    let start = cursor.at;
    if cursor.peek() == b'0' && cursor.peek_at(1).is_ascii_alphabetic() && cursor.peek_at(2) == b':' {
        cursor.at += 2;
    }
    if cursor.eat(b':') {
        return leading_bits(cursor, size);
    }
    let mut is_negative = cursor.accept(b'-');
    cursor.accept(b'+');
    // GNU as allows a prefix such as `0f` or `0d`, and a sign after it. `0e1` is a number in its own right.
    if cursor.peek() == b'0' && matches!(cursor.peek_at(1).to_ascii_lowercase(), b'f' | b'd' | b'r') {
        cursor.at += 2;
    }
    is_negative ^= !cursor.eat(b'+') && cursor.eat(b'-');
    let sign = if size == 4 { 1 << 31 } else { 1 << 63 };
    let quiet = if size == 4 { 1 << 22 } else { 1 << 51 };
    let format = if size == 4 { FloatFormat::Single } else { FloatFormat::Double };

    let literal = if cursor.peek().is_ascii_alphabetic() { None } else { Some(cursor.take_float()?) };
    let word = cursor.take(&NAME).to_ascii_lowercase();
    let refuse =
        |problem: &str| cursor.error_since(start, format!("'{}' {problem}", escaped(cursor.since(start))));
    let bits = match (literal, &word[..]) {
        (Some(literal), b"") => literal.bits(format),
        (None, b"inf" | b"infinity") => format.infinity(),
        (None, b"nan" | b"qnan") => sign - 1,
        (None, b"snan") => (sign - 1) ^ quiet,
        _ => return Err(refuse("is not a floating-point number")),
    };
    if literal.is_some() && bits == format.infinity() {
        return Err(refuse(&format!("is too large for {size} bytes")));
    }
    cursor.skip_blanks();
    Ok(if is_negative { bits | sign } else { bits })
}

/// Takes the hexadecimal digits of `0f:3f8`, which are the first bits of a float.
fn leading_bits(cursor: &mut Cursor<'_>, size: u8) -> Result<u64, ParseError> {
    let start = cursor.at;
    let bits = cursor.take_digits(16);
    let missing = (2 * usize::from(size)).checked_sub(cursor.at - start);
    let too_many = || cursor.error_since(start, format!("expected 1 to {} hexadecimal digits", 2 * size));
    let (bits, missing) = bits.zip(missing).ok_or_else(too_many)?;
    cursor.skip_blanks();
    Ok(bits << (4 * missing))
}
