//! Remembering recent results, for input that repeats itself.

use alloc::vec;
use alloc::vec::Vec;

/// A cache with one slot for each hash, so that a look-up is one comparison. A key is up to three `WORDS`, and
/// `SLOTS` is a power of two from 2 to 32,768.
///
/// It keeps nothing until it has been offered a quarter as many values as it has slots, or 256, since a short job
/// is done before the table would have paid for itself.
#[derive(Clone, Debug)]
pub struct Recent<T, const WORDS: usize, const SLOTS: usize> {
    /// They are small enough to stay in the processor's cache, and tell most misses by themselves.
    slots: Vec<Slot>,
    /// One for each slot that is in use.
    entries: Vec<Entry<T, WORDS>>,
    offered: usize,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// More bits of the key's hash.
    tag: u16,
    /// Past the entries' end while the slot is free.
    entry: u16,
}

/// It starts a cache line, so that a look-up reads as few of those as its size allows.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Entry<T, const WORDS: usize> {
    key: [u64; WORDS],
    value: T,
}

/// Compares word by word. `==` would load words that were just stored as one vector, which stalls the processor.
#[inline(always)]
pub(super) fn are_same<const WORDS: usize>(left: &[u64; WORDS], right: &[u64; WORDS]) -> bool {
    left.iter().zip(right).all(|(left, right)| left == right)
}

impl<T, const WORDS: usize, const SLOTS: usize> Default for Recent<T, WORDS, SLOTS> {
    fn default() -> Self {
        Self { slots: Vec::new(), entries: Vec::new(), offered: 0 }
    }
}

impl<T, const WORDS: usize, const SLOTS: usize> Recent<T, WORDS, SLOTS> {
    /// The value of `key`, if it is still there.
    #[inline(always)]
    pub fn get(&self, key: &[u64; WORDS]) -> Option<&T> {
        let (index, tag) = Self::place(key);
        let slot = self.slots.get(index).filter(|slot| slot.tag == tag)?;
        let Entry { key: known, value } = self.entries.get(usize::from(slot.entry))?;
        are_same(known, key).then_some(value)
    }

    /// Offers a value, which displaces any other in its slot.
    #[inline(always)]
    pub fn offer(&mut self, key: [u64; WORDS], value: T) {
        self.offer_with(key, || value);
    }

    /// The same for a value that is made only if it is kept.
    #[inline(always)]
    pub fn offer_with(&mut self, key: [u64; WORDS], value: impl FnOnce() -> T) {
        let (index, tag) = Self::place(&key);
        let Some(slot) = self.slots.get_mut(index) else { return self.count_offer() };
        slot.tag = tag;
        match self.entries.get_mut(usize::from(slot.entry)) {
            Some(entry) => *entry = Entry { key, value: value() },
            None => {
                slot.entry = self.entries.len() as u16;
                self.entries.push(Entry { key, value: value() });
            }
        }
    }

    #[inline(never)]
    fn count_offer(&mut self) {
        self.offered += 1;
        if self.offered >= (SLOTS / 4).min(256) {
            self.slots = vec![Slot { tag: 0, entry: u16::MAX }; SLOTS];
            self.entries.reserve_exact(SLOTS / 2);
        }
    }

    /// The slot and the tag of `key`.
    #[inline(always)]
    fn place(key: &[u64; WORDS]) -> (usize, u16) {
        const { assert!(SLOTS > 1 && SLOTS <= 1 << 15 && SLOTS.is_power_of_two()) };
        // Each word has a factor of its own, so that no product waits for another.
        const FACTORS: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f, 0x2545_f491_4f6c_dd1d];
        const { assert!(WORDS <= FACTORS.len()) };
        let hash = key.iter().zip(FACTORS).fold(0, |hash, (word, factor)| hash ^ word.wrapping_mul(factor));
        ((hash >> (64 - SLOTS.ilog2())) as usize, (hash >> 32) as u16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_gives_its_own_last_value_or_none() {
        let mut recent = Recent::<u64, 2, 16>::default();
        (0..4).for_each(|number| recent.offer([number, 0], number));
        assert_eq!(recent.get(&[3, 0]), None);
        for number in 4..1000 {
            recent.offer([number, 1], 0);
            recent.offer([number, 1], number);
            assert_eq!(recent.get(&[number, 1]), Some(&number));
            assert_eq!(recent.get(&[number, 2]), None);
        }
        let kept = (0..1000).filter_map(|number| Some((number, *recent.get(&[number, 1])?)));
        assert_eq!(kept.filter(|(number, value)| number == value).count(), 16);
    }
}
