//! A number's text from two table look-ups: its sign with its thousands, and its last three digits.

use mc_core::support::{ShortName, rarely};

/// Numbers have fewer thousands than this, which is enough for the offset of a branch of 16 bits.
const THOUSANDS: usize = 256;

/// At most eight characters, the first in the lowest byte. What lies past them is no part of the text.
#[derive(Clone, Copy)]
pub(super) struct Text {
    pub bytes: u64,
    pub length: u8,
}

impl Text {
    pub const EMPTY: Self = Self { bytes: 0, length: 0 };

    const fn then(self, byte: u8) -> Self {
        Self { bytes: self.bytes | (byte as u64) << (8 * self.length), length: self.length + 1 }
    }

    /// This text, and the digits of `value`, of which 0 has none.
    const fn then_digits(self, value: usize) -> Self {
        if value == 0 { self } else { self.then_digits(value / 10).then(b'0' + (value % 10) as u8) }
    }
}

impl From<&ShortName<8>> for Text {
    #[inline(always)]
    fn from(name: &ShortName<8>) -> Self {
        Self { bytes: u64::from_le_bytes(*name.padded()), length: name.length() }
    }
}

/// The last digits of a number: first of those below 1,000, and then of the larger ones by their remainder.
static UNITS: [u32; 2048] = {
    let mut units = [b'0' as u32; _];
    let mut value = 1;
    while value < 2000 {
        let digits = Text::EMPTY.then_digits(value).bytes as u32;
        units[value] = if value < 1000 { digits } else { digits >> 8 };
        value += 1;
    }
    units
};

/// All of a number's text before its last three digits.
#[derive(Clone, Copy)]
struct Lead {
    bytes: u64,
    /// From the number down to its place among the [`UNITS`].
    distance: u32,
    length: u8,
    /// The same in bits, which saves a step.
    bits: u8,
}

/// One way to write numbers. It has a lead for each count of thousands, without a minus and with one.
pub(super) struct Numbers([[Lead; 2]; THOUSANDS]);

/// `8` and `-8`.
pub(super) static PLAIN: Numbers = Numbers::new([Text::EMPTY, Text::EMPTY.then(b'-')]);
/// `.+8` and `.-8`.
pub(super) static FROM_HERE: Numbers = {
    let dot = Text::EMPTY.then(b'.');
    Numbers::new([dot.then(b'+'), dot.then(b'-')])
};

impl Lead {
    const fn new(sign: Text, thousands: usize) -> Self {
        let Text { bytes, length } = sign.then_digits(thousands);
        Self { bytes, distance: 1000 * thousands.saturating_sub(1) as u32, length, bits: 8 * length }
    }
}

impl Numbers {
    const fn new([plus, minus]: [Text; 2]) -> Self {
        let mut leads = [[Lead::new(plus, 0); 2]; THOUSANDS];
        let mut thousands = 0;
        while thousands < THOUSANDS {
            leads[thousands] = [Lead::new(plus, thousands), Lead::new(minus, thousands)];
            thousands += 1;
        }
        Self(leads)
    }

    /// `None` if the number is too large.
    #[inline(always)]
    pub fn text(&self, number: i64) -> Option<Text> {
        let size = number.unsigned_abs();
        if rarely(size >= 1000 * THOUSANDS as u64) {
            return None;
        }
        let lead = &self.0[size as usize / 1000][usize::from(number < 0)];
        let units = UNITS[(size as u32 - lead.distance) as usize % UNITS.len()];
        Some(Text {
            bytes: lead.bytes | u64::from(units) << lead.bits,
            // What follows is placed by the length, so that does not wait for the second look-up.
            length: lead.length + 1 + u8::from(size >= 10) + u8::from(size >= 100),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_reads_as_in_the_standard_library() {
        let written = |numbers: &Numbers, number| {
            let Text { bytes, length } = numbers.text(number)?;
            String::from_utf8(bytes.to_le_bytes()[..length.into()].to_vec()).ok()
        };
        for number in -255_999..=255_999 {
            assert_eq!(written(&PLAIN, number), Some(number.to_string()));
            assert_eq!(written(&FROM_HERE, number), Some(format!(".{number:+}")));
        }
        for number in [256_000, -256_000, 1 << 32, i64::MIN] {
            assert_eq!(written(&PLAIN, number), None);
        }
    }
}
