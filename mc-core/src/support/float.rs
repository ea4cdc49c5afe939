//! Reading a floating-point literal, and rounding it to an IEEE 754 format.
//!
//! Languages differ in their signs, prefixes and suffixes, and in what they make of overflow. They share the rest.

use super::Scanner;
use crate::ParseError;

/// A binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FloatFormat {
    /// 16 bits.
    Half,
    /// 32 bits.
    Single,
    /// 64 bits.
    Double,
}

impl FloatFormat {
    const fn fraction_bits(self) -> i64 {
        match self {
            Self::Half => 10,
            Self::Single => 23,
            Self::Double => 52,
        }
    }

    /// What is added to the exponent.
    const fn bias(self) -> i64 {
        match self {
            Self::Half => 15,
            Self::Single => 127,
            Self::Double => 1023,
        }
    }

    /// The bits of positive infinity.
    pub const fn infinity(self) -> u64 {
        ((2 * self.bias() + 1) as u64) << self.fraction_bits()
    }

    /// The bits of the number nearest to `mantissa * 2^exponent`, with ties to even.
    fn nearest(self, mantissa: u64, exponent: i64) -> u64 {
        let fraction_bits = self.fraction_bits();
        let bias = self.bias();
        let Some(top_bit) = mantissa.checked_ilog2() else { return 0 };
        // Subnormal numbers have the spacing of the lowest normal ones.
        let scale = exponent.saturating_add(top_bit.into()).max(1 - bias);
        if scale > bias {
            return self.infinity();
        }
        let dropped = (scale - fraction_bits).saturating_sub(exponent).min(66);
        let kept = if dropped <= 0 {
            mantissa << -dropped
        } else {
            let wide = u128::from(mantissa);
            let is_odd = wide >> dropped & 1;
            ((wide + (1 << (dropped - 1)) - 1 + is_odd) >> dropped) as u64
        };
        // The leading 1 adds to the exponent field, which also takes care of a carry.
        (((scale + bias - 1) as u64) << fraction_bits) + kept
    }
}

/// A literal without a sign, as C writes it: `1.5e3`, `.5`, `2` or `0x1.8p3`.
///
/// ```
/// use mc_core::support::{FloatFormat, Scanner};
///
/// let literal = Scanner::new(b"0x1.8p1, 2").take_float()?;
/// assert_eq!(literal.bits(FloatFormat::Single), 3f32.to_bits().into());
/// # Ok::<(), mc_core::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct FloatLiteral<'a> {
    text: &'a [u8],
    radix: u32,
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent: i64,
}

impl FloatLiteral<'_> {
    /// Whether it is not hexadecimal.
    pub fn is_decimal(&self) -> bool {
        self.radix == 10
    }

    /// Whether it is exactly 0, and not just too small for a format.
    pub fn is_zero(&self) -> bool {
        self.whole.iter().chain(self.fraction).all(|&digit| digit == b'0')
    }

    /// The bits of the nearest number, with ties to even. One that is too large gives infinity.
    /// A decimal half is the one nearest to the nearest double.
    pub fn bits(&self, format: FloatFormat) -> u64 {
        if !self.is_decimal() {
            return self.hexadecimal_bits(format);
        }
        // `take_float` takes only what these can parse.
        let text = str::from_utf8(self.text).unwrap_or_default();
        match format {
            FloatFormat::Single => text.parse().map_or(0, f32::to_bits).into(),
            FloatFormat::Double => text.parse().map_or(0, f64::to_bits),
            FloatFormat::Half => {
                let double = self.bits(FloatFormat::Double);
                // A subnormal double is zero as a half, so the leading 1 can be taken for granted.
                let mantissa = double & ((1 << 52) - 1) | 1 << 52;
                format.nearest(mantissa, (double >> 52) as i64 - 1075)
            }
        }
    }

    fn hexadecimal_bits(&self, format: FloatFormat) -> u64 {
        let mut exponent = self.exponent - 4 * self.fraction.len() as i64;
        let mut mantissa = 0u64;
        for digit in
            self.whole.iter().chain(self.fraction).filter_map(|&digit| char::from(digit).to_digit(16))
        {
            if mantissa >> 60 == 0 {
                mantissa = mantissa << 4 | u64::from(digit);
            } else {
                // Digits this far down can only break a tie.
                mantissa |= u64::from(digit != 0);
                exponent += 4;
            }
        }
        format.nearest(mantissa, exponent)
    }
}

impl<'a> Scanner<'a> {
    /// Whether a number with a point or an exponent is next.
    #[inline]
    pub fn is_at_float(&self) -> bool {
        let mut ahead = *self;
        let (radix, whole) = ahead.take_whole_part();
        match ahead.peek() {
            b'.' if whole.is_empty() => radix == 10 && ahead.peek_at(1).is_ascii_digit(),
            next => {
                !whole.is_empty() && (next == b'.' || next.to_ascii_lowercase() == exponent_letter(radix))
            }
        }
    }

    /// Takes a floating-point literal. A decimal one needs neither a point nor an exponent.
    pub fn take_float(&mut self) -> Result<FloatLiteral<'a>, ParseError> {
        let before = *self;
        let (radix, whole) = self.take_whole_part();
        let fraction =
            if self.eat(b'.') { self.take_while(|byte| char::from(byte).is_digit(radix)) } else { &[] };
        if whole.is_empty() && fraction.is_empty() {
            return Err(before.expected("a floating-point number"));
        }
        let exponent = if self.peek().to_ascii_lowercase() == exponent_letter(radix) {
            self.at += 1;
            self.take_exponent().ok_or_else(|| self.error_since(before.at, "the exponent has no digits"))?
        } else if radix == 16 {
            return Err(self.error_since(before.at, "a hexadecimal float needs an exponent, such as p0"));
        } else {
            0
        };
        Ok(FloatLiteral { text: self.since(before.at), radix, whole, fraction, exponent })
    }

    /// Gives the radix, and the digits before the point.
    #[inline]
    fn take_whole_part(&mut self) -> (u32, &'a [u8]) {
        if self.eat_str("0x") || self.eat_str("0X") {
            (16, self.take_while(|byte| byte.is_ascii_hexdigit()))
        } else {
            (10, self.take_while(|byte| byte.is_ascii_digit()))
        }
    }

    fn take_exponent(&mut self) -> Option<i64> {
        /// Far past every format, and past what the digits of any source could make up for.
        const LIMIT: u64 = 1 << 40;
        let is_negative = !self.eat(b'+') && self.eat(b'-');
        if !self.peek().is_ascii_digit() {
            return None;
        }
        let magnitude = self.take_digits(10).unwrap_or(LIMIT).min(LIMIT) as i64;
        Some(if is_negative { -magnitude } else { magnitude })
    }
}

fn exponent_letter(radix: u32) -> u8 {
    if radix == 16 { b'p' } else { b'e' }
}
