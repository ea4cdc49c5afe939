//! Recognises the commonest tokens from a word or two of text, without a loop.
//!
//! Tokens vary in length at random, so a loop over their bytes ends in a mispredicted branch.

use mc_core::support::{Recent, first_below, first_equal};

use crate::check::Meaning;

const ONES: u64 = u64::MAX / 0xff;
const HIGH_BITS: u64 = ONES << 7;

#[inline(always)]
fn word_at(text: &[u8], at: usize) -> Option<u64> {
    text.get(at..)?.first_chunk().map(|&bytes| u64::from_le_bytes(bytes))
}

/// A name such as `%rd12`.
pub struct Numbered {
    /// The bytes before the number, the first in the lowest place.
    pub stem: u64,
    pub number: u32,
    pub length: usize,
}

/// The numbered name that `text` starts with, if both parts are short and the number has no leading zero.
#[inline(always)]
pub fn numbered(text: &[u8]) -> Option<Numbered> {
    let window: &[u8; 16] = text.first_chunk()?;
    let word = word_at(window, 0)?;
    let stem_length = (first_below(word | 0x7f, b'9' + 1) | 1 << 63).trailing_zeros() as usize / 8;
    let digits = word_at(window, stem_length)? ^ (ONES * u64::from(b'0'));
    let others = (digits.wrapping_add(ONES * (0x80 - 10)) | digits) & HIGH_BITS;
    let count = (others | 1 << 63).trailing_zeros() / 8;
    if count == 0 || (count > 1) & (digits as u8 == 0) {
        return None;
    }
    // Each step joins neighbouring groups of digits.
    let ones = digits << (64 - 8 * count);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    let number = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32;
    Some(Numbered {
        stem: word & ((1 << (8 * stem_length)) - 1),
        number,
        length: stem_length + count as usize,
    })
}

/// The value of the eight hexadecimal digits that `text` starts with.
#[inline(always)]
pub fn eight_hex_digits(text: &[u8]) -> Option<u32> {
    let word = word_at(text, 0)?;
    let within = |word: u64, first: u8, last: u8| {
        let reaches = |limit: u8| (word & !HIGH_BITS) + ONES * u64::from(0x80 - limit);
        reaches(first) & !reaches(last + 1) & !word & HIGH_BITS
    };
    let letters = within(word | (ONES * 0x20), b'a', b'f');
    let ones = ((word & (ONES * 15)) + 9 * (letters >> 7)).swap_bytes();
    let twos = (ones | ones >> 4) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos | twos >> 8) & 0x0000_ffff_0000_ffff;
    (letters | within(word, b'0', b'9') == HIGH_BITS).then_some((fours | fours >> 16) as u32)
}

/// The meanings of recent mnemonics of up to 15 bytes.
#[derive(Default)]
pub struct Mnemonics(Recent<Meaning, 2, 256>);

impl Mnemonics {
    /// The text before the first blank or `;`, as a key, and its length.
    #[inline(always)]
    fn key(text: &[u8]) -> Option<([u64; 2], usize)> {
        let whole = u128::from_le_bytes(*text.first_chunk()?);
        let ends = |word: u64| u128::from(first_below(word, b'!') | first_equal(word, b';'));
        let ends = ends(whole as u64) | ends((whole >> 64) as u64) << 64;
        let kept = whole & ((ends & ends.wrapping_neg()) >> 7).checked_sub(1)?;
        Some(([kept as u64, (kept >> 64) as u64], ends.trailing_zeros() as usize / 8))
    }

    /// The length and meaning of the mnemonic that `text` starts with.
    #[inline(always)]
    pub fn recall(&self, text: &[u8]) -> Option<(usize, Meaning)> {
        let (key, length) = Self::key(text)?;
        Some((length, *self.0.get(&key)?))
    }

    pub fn remember(&mut self, text: &[u8], length: usize, meaning: Meaning) {
        if let Some((key, key_length)) = Self::key(text)
            && key_length == length
        {
            self.0.offer(key, meaning);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_is_judged_in_every_place() {
        for (place, byte) in (0..8).flat_map(|place| (0..=255).map(move |byte| (place, byte))) {
            let mut text = *b"9aF03e7B";
            text[place] = byte;
            let plain = str::from_utf8(&text).ok().filter(|_| byte != b'+');
            assert_eq!(eight_hex_digits(&text), plain.and_then(|text| u32::from_str_radix(text, 16).ok()));

            let mut text = *b"%rd1209876, %rd1";
            text[4 + place % 6] = byte;
            let digits = text[3..].split(|byte| !byte.is_ascii_digit()).next().unwrap();
            let found = numbered(&text).unwrap();
            assert_eq!((found.stem.to_le_bytes(), found.length), (*b"%rd\0\0\0\0\0", 3 + digits.len()));
            assert_eq!(found.number.to_string().as_bytes(), digits);
        }
        assert!(numbered(b"%r01, %r1, %r2, %r3").is_none());
    }
}
