//! Choosing the bits that tell rows apart, and bringing them together as an index.

use alloc::vec::Vec;
use core::cmp::Reverse;

/// The most bits that a key has.
const WIDTH: u32 = 11;
/// Where a key's bits are brought together: at the top of a product, so that what lands higher is lost.
const START: u32 = u64::BITS - WIDTH;

/// Up to two runs of a word's bits. One multiplication moves both.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Key {
    pub mask: u32,
    pub factor: u64,
}

/// What choosing a key needs to know about a row.
#[derive(Clone, Copy)]
pub(super) struct KnownBits {
    pub zeros: u32,
    pub ones: u32,
    /// The bits that decide whether a word keeps the row's rule.
    pub ruled: u32,
}

/// The bits that some of `rows` fix as 0 and others as 1.
pub(super) fn contested(rows: impl Iterator<Item = KnownBits>) -> u32 {
    let mut zeros = 0;
    let mut ones = 0;
    for row in rows {
        zeros |= row.zeros;
        ones |= row.ones;
    }
    zeros & ones
}

/// Every number whose bits are among `mask`.
pub(super) fn subsets(mask: u32) -> impl Iterator<Item = u32> {
    core::iter::successors(Some(mask), move |subset| subset.checked_sub(1).map(|lower| lower & mask))
}

/// How many bits lie from the lowest bit of `mask` to its highest.
fn span(mask: u32) -> u32 {
    u32::BITS.saturating_sub(mask.leading_zeros() + mask.trailing_zeros())
}

/// Adds one to the count of each bit that is set.
fn count_bits(mut bits: u32, counts: &mut [u32; 32]) {
    while bits != 0 {
        counts[bits.trailing_zeros() as usize] += 1;
        bits &= bits - 1;
    }
}

impl Key {
    /// The key that splits `rows` best. If not all useful bits fit, it takes those that divide the rows most evenly.
    pub fn for_rows(rows: impl Iterator<Item = KnownBits> + Clone) -> Self {
        let contested = contested(rows.clone());
        if let Some(key) = Self::of(rows.clone().fold(contested, |bits, row| bits | row.ruled)) {
            return key;
        }
        let mut zeros = [0; 32];
        let mut ones = [0; 32];
        for row in rows {
            count_bits(row.zeros & contested, &mut zeros);
            count_bits(row.ones & contested, &mut ones);
        }
        let mut bits: Vec<usize> = (0..32).filter(|bit| contested >> bit & 1 != 0).collect();
        bits.sort_by_key(|bit| Reverse(zeros[*bit].min(ones[*bit])));
        let mut key = Self::default();
        for bit in bits {
            key = Self::of(key.mask | 1 << bit).unwrap_or(key);
        }
        key
    }

    /// The key with the bits `mask`, if they can be brought together.
    fn of(mask: u32) -> Option<Self> {
        let low_start = mask.trailing_zeros();
        let low_factor = 1 << (START - low_start);
        if span(mask) <= WIDTH {
            return Some(Self { mask, factor: low_factor });
        }
        let high = mask >> (low_start + WIDTH) << (low_start + WIDTH);
        let low_width = span(mask ^ high);
        let gap = high.trailing_zeros() - low_start - low_width;
        // Each run is also moved by the other's factor. The high run then leaves the product, as it starts `WIDTH`
        // bits up or more. The low run must land below the key.
        let fits = low_width + span(high) <= WIDTH && gap >= low_width;
        fits.then_some(Self { mask, factor: low_factor | low_factor >> gap })
    }

    #[inline(always)]
    pub fn index(self, word: u32) -> usize {
        (u64::from(word & self.mask).wrapping_mul(self.factor) >> START) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_gives_each_word_an_index_of_its_own() {
        let mut accepted = 0;
        for low in [0b1, 0b111, 0b10_1101, 0b11_1000_0001] {
            for high in [0b1, 0b1_0011, 0b111_1111] {
                for shift in 3..26 {
                    let Some(key) = Key::of(low << 1 | high << shift) else { continue };
                    let indices: Vec<_> = subsets(key.mask).map(|word| key.index(word | !key.mask)).collect();
                    assert!(indices.is_sorted_by(|higher, lower| higher > lower), "{key:x?}");
                    accepted += 1;
                }
            }
        }
        assert!(accepted > 100, "{accepted}");
    }
}
