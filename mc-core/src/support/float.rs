//! Rounding a number to an IEEE 754 format.

/// A binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFormat {
    /// 16 bits.
    Half,
    /// 32 bits.
    Single,
    /// 64 bits.
    Double,
}

impl FloatFormat {
    /// How many bits the fraction has, and what is added to the exponent.
    const fn shape(self) -> (i64, i64) {
        match self {
            Self::Half => (10, 15),
            Self::Single => (23, 127),
            Self::Double => (52, 1023),
        }
    }

    /// The bits of positive infinity.
    pub const fn infinity(self) -> u64 {
        let (fraction_bits, bias) = self.shape();
        ((2 * bias + 1) as u64) << fraction_bits
    }

    /// The bits of the number nearest to `mantissa * 2^exponent`, with ties to even.
    pub fn nearest(self, mantissa: u64, exponent: i64) -> u64 {
        let (fraction_bits, bias) = self.shape();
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

    /// The bits of the number nearest to `whole.fraction * 2^exponent`, which have hexadecimal digits.
    pub fn from_hexadecimal(self, whole: &[u8], fraction: &[u8], exponent: i64) -> u64 {
        let mut exponent = exponent.saturating_sub(4 * fraction.len() as i64);
        let mut mantissa = 0u64;
        for digit in whole.iter().chain(fraction).filter_map(|&digit| char::from(digit).to_digit(16)) {
            if mantissa >> 60 == 0 {
                mantissa = mantissa << 4 | u64::from(digit);
            } else {
                // Digits this far down can only break a tie.
                mantissa |= u64::from(digit != 0);
                exponent = exponent.saturating_add(4);
            }
        }
        self.nearest(mantissa, exponent)
    }
}
