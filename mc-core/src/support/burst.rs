//! Writing short pieces of text without a capacity check or a branch for each.

/// A name of fewer than `N` bytes, padded so that it is copied with one fixed-size move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShortName<const N: usize = 16>([u8; N]);

impl<const N: usize> ShortName<N> {
    /// The name `text`. For tables built at compile time, where a name that is too long fails the build.
    pub const fn new(text: &str) -> Self {
        Self([0; N]).then(text)
    }

    /// How many bytes its text has.
    #[inline(always)]
    pub const fn length(&self) -> u8 {
        self.0[N - 1]
    }

    /// Its text, and then bytes that are no part of it.
    #[inline(always)]
    pub const fn padded(&self) -> &[u8; N] {
        &self.0
    }

    /// This name followed by `text`, under the same limit.
    #[must_use]
    pub const fn then(mut self, text: &str) -> Self {
        let start = self.0[N - 1] as usize;
        let end = start + text.len();
        assert!(end < N && N <= 32, "the name is too long");
        self.0.split_at_mut(end).0.split_at_mut(start).1.copy_from_slice(text.as_bytes());
        self.0[N - 1] = end as u8;
        self
    }
}

/// Up to 255 bytes of text. The position is a `u8` in a larger window, so no write needs a bounds check.
///
/// It is for a printer's own short pieces: writing more is a bug, which garbles the text or panics.
pub struct Burst<'a> {
    window: &'a mut [u8; Burst::WINDOW],
    at: u8,
}

const ZEROS: u64 = u64::from_le_bytes(*b"00000000");

/// The three digits of each number below 1,000, one in each byte and the highest first.
static TRIPLES: [u32; 1024] = {
    let mut triples = [0; 1024];
    let mut value = 0;
    while value < 1000 {
        triples[value as usize] = (value / 100) | ((value / 10 % 10) << 8) | ((value % 10) << 16);
        value += 1;
    }
    triples
};

/// Each byte's two hexadecimal digits and a space, the first in the lowest byte.
static SPACED_HEX: [u32; 256] = {
    let digits = b"0123456789abcdef";
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = u32::from_le_bytes([digits[byte >> 4], digits[byte & 15], b' ', 0]);
        byte += 1;
    }
    table
};

impl<'a> Burst<'a> {
    pub(crate) const WINDOW: usize = 256 + 64;

    #[inline(always)]
    pub(crate) fn new(window: &'a mut [u8; Burst::WINDOW]) -> Self {
        Self { window, at: 0 }
    }

    /// How many bytes this burst has written.
    #[inline(always)]
    pub fn written(&self) -> usize {
        self.at.into()
    }

    /// Copies all of `bytes`, and keeps the first `keep`.
    #[inline(always)]
    pub fn partial<const N: usize>(&mut self, bytes: &[u8; N], keep: u8) {
        const { assert!(N <= 64) };
        self.window[usize::from(self.at)..][..N].copy_from_slice(bytes);
        self.at += keep;
    }

    /// Appends a literal of at most 32 bytes.
    #[inline(always)]
    pub fn text<const N: usize>(&mut self, bytes: &[u8; N]) {
        self.partial(bytes, N as u8);
    }

    /// Appends a literal if `wanted`, without a branch.
    #[inline(always)]
    pub fn text_if<const N: usize>(&mut self, wanted: bool, bytes: &[u8; N]) {
        self.partial(bytes, N as u8 * u8::from(wanted));
    }

    /// Appends a padded name.
    #[inline(always)]
    pub fn name<const N: usize>(&mut self, name: &ShortName<N>) {
        self.partial(&name.0, name.0[N - 1]);
    }

    /// Appends a signed decimal number.
    #[inline(always)]
    pub fn signed(&mut self, value: i64) {
        self.text_if(value < 0, b"-");
        self.unsigned(value.unsigned_abs());
    }

    /// Appends a number of at most six digits, without a branch.
    #[inline(always)]
    pub fn short(&mut self, value: u32) {
        let (digits, length) = six_digits(value);
        self.partial(&digits.to_le_bytes(), length);
    }

    /// Like [`Self::unsigned`], and quicker where most numbers are below 1,000.
    #[inline(always)]
    pub fn small(&mut self, value: u32) {
        if value >= 1000 {
            return self.unsigned(value.into());
        }
        let digits = TRIPLES[value as usize];
        let zeros = (digits | 1 << 16).trailing_zeros() / 8;
        self.partial(&((digits | ZEROS as u32) >> (8 * zeros)).to_le_bytes(), 3 - zeros as u8);
    }

    /// Appends a number of at most `N` digits, padded with zeros to that many. `N` is 1 to 6.
    #[inline(always)]
    pub fn padded<const N: u8>(&mut self, value: u32) {
        const { assert!(N >= 1 && N <= 6) };
        self.partial(&((six_places(value) | ZEROS) >> (8 * (6 - N))).to_le_bytes(), N);
    }

    /// Takes back the last `count` bytes of this burst.
    #[inline(always)]
    pub fn retract(&mut self, count: u8) {
        self.at -= count;
    }

    /// Appends an unsigned decimal number.
    #[inline(always)]
    pub fn unsigned(&mut self, value: u64) {
        const EIGHT: u64 = 100_000_000;
        if value < EIGHT {
            return self.leading_digits(value);
        }
        let high = value / EIGHT;
        let low = value % EIGHT;
        if high < EIGHT {
            self.leading_digits(high);
        } else {
            self.leading_digits(high / EIGHT);
            self.text(&(decimal_digits(high % EIGHT) | ZEROS).to_le_bytes());
        }
        self.text(&(decimal_digits(low) | ZEROS).to_le_bytes());
    }

    #[inline(always)]
    fn leading_digits(&mut self, value: u64) {
        let digits = decimal_digits(value);
        let zeros = (digits | 1 << 56).trailing_zeros() / 8;
        self.partial(&((digits | ZEROS) >> (8 * zeros)).to_le_bytes(), 8 - zeros as u8);
    }

    /// Appends a byte's two hexadecimal digits.
    #[inline(always)]
    pub fn hex_byte(&mut self, byte: u8) {
        self.partial(&SPACED_HEX[usize::from(byte)].to_le_bytes(), 2);
    }

    /// Appends four bytes as `27 bd ff e0`.
    #[inline(always)]
    pub fn spaced_hex(&mut self, bytes: [u8; 4]) {
        let room = &mut self.window[usize::from(self.at)..][..13];
        for (index, byte) in bytes.into_iter().enumerate() {
            room[3 * index..][..4].copy_from_slice(&SPACED_HEX[usize::from(byte)].to_le_bytes());
        }
        self.at += 11;
    }

    /// Appends lower-case hexadecimal digits, padded with zeros to `min_digits` (at most 16).
    #[inline(always)]
    pub fn hex(&mut self, value: u64, min_digits: u32) {
        if min_digits <= 8
            && let Ok(value) = u32::try_from(value)
        {
            let zeros = (value | 1 << (4 * min_digits.max(1) - 1)).leading_zeros() & !3;
            return self.partial(&hex_digits(value << zeros), 8 - zeros as u8 / 4);
        }
        let digits = (16 - (value | 1).leading_zeros() / 4).max(min_digits.min(16));
        let aligned = value << (64 - 4 * digits);
        self.partial(&hex_digits((aligned >> 32) as u32), digits.min(8) as u8);
        if digits > 8 {
            self.partial(&hex_digits(aligned as u32), digits as u8 - 8);
        }
    }

    /// Like [`Self::hex`], in upper case.
    #[inline]
    pub fn upper_hex(&mut self, value: u64, min_digits: u32) {
        let start = self.written();
        self.hex(value, min_digits);
        // What lies past the digits is no part of the text, and a fixed size needs no loop.
        self.window[start..][..16].make_ascii_uppercase();
    }
}

/// A number of at most six digits, with its length in the last byte.
#[inline(always)]
pub fn short_decimal(value: i32) -> [u8; 8] {
    let (digits, length) = six_digits(value.unsigned_abs());
    let text = core::hint::select_unpredictable(value < 0, digits << 8 | u64::from(b'-'), digits);
    (text & u64::MAX >> 8 | u64::from(length + u8::from(value < 0)) << 56).to_le_bytes()
}

/// The text of a number of at most six digits, and its length.
#[inline(always)]
fn six_digits(value: u32) -> (u64, u8) {
    let digits = six_places(value);
    let zeros = (digits | 1 << 40).trailing_zeros() / 8;
    ((digits | ZEROS) >> (8 * zeros), 6 - zeros as u8)
}

/// The six decimal digits of `value`, one in each byte and the highest first.
#[inline(always)]
fn six_places(value: u32) -> u64 {
    let triple = |value: u32| u64::from(TRIPLES[value as usize % TRIPLES.len()]);
    triple(value / 1000) | triple(value % 1000) << 24
}

/// The eight decimal digits of `value`, one in each byte and the highest first. Each step halves
/// all groups at once, dividing by multiplication.
#[inline(always)]
fn decimal_digits(value: u64) -> u64 {
    let fours = (value / 10_000) | ((value % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | ((fours - hundreds * 100) << 16);
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | ((twos - tens * 10) << 8)
}

#[inline(always)]
fn hex_digits(value: u32) -> [u8; 8] {
    let pair = |shift: u32| u64::from(SPACED_HEX[(value >> shift & 0xff) as usize] as u16);
    (pair(24) | pair(16) << 16 | pair(8) << 32 | pair(0) << 48).to_le_bytes()
}

#[cfg(test)]
mod tests {
    #[test]
    fn special_writers_match_the_standard_library() {
        for value in (0..1100).chain([99_999, 100_000, 999_999]) {
            let wide = u64::from(value).wrapping_mul(0x1234_5678_9abd);
            let mut text = crate::TextBuf::new();
            text.burst(|out| {
                out.upper_hex(wide, 16);
                out.text(b"a");
                out.small(value);
                out.padded::<6>(value);
                out.padded::<2>(value % 100);
            });
            assert_eq!(text.to_string(), format!("{wide:016X}a{value}{value:06}{:02}", value % 100));
        }
    }
}
