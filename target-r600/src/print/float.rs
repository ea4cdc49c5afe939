//! Literals as llc prints them: the integer, then the same bits as C's `%e` shows a float.

use mc_core::TextBuf;

/// The power of ten of the smallest float.
const LOWEST: i32 = -45;

/// What brings a float with each power of ten, from [`LOWEST`] on, to seven digits.
static SCALES: [f64; 85] = {
    let mut scales = [1e51; 85];
    let mut place = 1;
    while place < scales.len() {
        scales[place] = scales[place - 1] / 10.0;
        place += 1;
    }
    scales
};

/// The first seven digits of a positive, finite number, and its power of ten. `None` if the number lies
/// so near a tie that rounding errors could decide the last digit.
#[inline(always)]
fn seven_digits(value: f64) -> Option<(u32, i32)> {
    let binary_exponent = (value.to_bits() >> 52) as i32 - 1023;
    // 1233 / 4096 is just below the logarithm of 2, so this is the power of ten or one less.
    let mut exponent = ((binary_exponent * 1233) >> 12).max(LOWEST);
    let mut scaled = value * SCALES.get((exponent - LOWEST) as usize)?;
    if scaled >= 9_999_999.49 {
        if scaled < 9_999_999.51 {
            return None;
        }
        scaled *= 0.1;
        exponent += 1;
    }
    let digits = (scaled + 0.5) as u32;
    let is_clear = (f64::from(digits) - scaled).abs() < 0.499_99 && digits >= 1_000_000;
    is_clear.then_some((digits, exponent))
}

#[cold]
fn exact_digits(value: f64) -> (u32, i32) {
    let text = format!("{value:.6e}");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    (digits.replace('.', "").parse().unwrap_or(0), exponent.parse().unwrap_or(0))
}

#[inline]
pub(super) fn print_literal(value: i64, hex: bool, out: &mut TextBuf) {
    let float = f32::from_bits(value as u32);
    out.burst(
        #[inline(always)]
        |out| {
            if hex {
                out.text(b"0x");
                out.hex(float.to_bits().into(), 8);
            } else if let Ok(positive) = u32::try_from(value) {
                out.small(positive);
            } else {
                out.signed(value);
            }
            out.text(b"(");
            out.text_if(float.is_sign_negative() && !float.is_nan(), b"-");
            if float == 0.0 {
                return out.text(b"0.000000e+00)");
            }
            if !float.is_finite() {
                return out.text(if float.is_nan() { b"nan)" } else { b"INF)" });
            }
            let size = f64::from(float.abs());
            let (digits, exponent) = seven_digits(size).unwrap_or_else(|| exact_digits(size));
            out.padded::<1>(digits / 1_000_000);
            out.text(b".");
            out.padded::<6>(digits % 1_000_000);
            out.text(if exponent < 0 { b"e-" } else { b"e+" });
            out.padded::<2>(exponent.unsigned_abs());
            out.text(b")");
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(bits: u32) -> String {
        let mut out = TextBuf::new();
        print_literal((bits as i32).into(), false, &mut out);
        out.to_string()
    }

    #[test]
    fn the_fast_digits_are_the_exact_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        let powers = (-45..39).map(|power| 10f64.powi(power) as f32).map(f32::to_bits);
        let near_powers = powers.flat_map(|bits| bits.saturating_sub(9).max(1)..bits + 9);
        let mut fast = 0;
        for bits in near_powers.chain(1..2000).chain((0..100_000).map(|_| random.u32(1..0x7f80_0000))) {
            let value = f64::from(f32::from_bits(bits));
            if let Some(digits) = seven_digits(value) {
                assert_eq!(digits, exact_digits(value), "{bits:#x}");
                fast += 1;
            }
        }
        assert!(fast > 100_000);
    }

    #[test]
    fn special_values_read_as_in_llc() {
        assert_eq!(text(0xbe80_0000), "-1098907648(-2.500000e-01)");
        assert_eq!(text(1), "1(1.401298e-45)");
        assert_eq!(text(0x8000_0000), "-2147483648(-0.000000e+00)");
        assert_eq!(text(0xff80_0000), "-8388608(-INF)");
        assert_eq!(text(u32::MAX), "-1(nan)");
        // An exact tie goes to the even digit.
        assert_eq!(text(1_048_576.5f32.to_bits()), "1233125380(1.048576e+06)");
    }
}
