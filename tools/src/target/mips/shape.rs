//! A memo for work that words have in common.
//!
//! A library of 360,000 instructions has some 75,000 different words, but most differ only in their
//! immediate. A word without it is its *shape*, and a few thousand shapes cover nine tenths of it.

/// The major opcodes whose low half is not one immediate or offset: SPECIAL, the absolute jumps, the
/// coprocessors, SPECIAL2, MSA, SPECIAL3 and PCREL.
const IRREGULAR: u64 = 1 | 0b11 << 2 | 0b1111 << 16 | 0b1111 << 28 | 1 << 59;
/// The immediate's sign stays in the shape, so that its value rises steadily with these bits.
const IMMEDIATE: u32 = 0x7fff;

/// A word of the standard encoding, in two parts.
#[derive(Clone, Copy)]
pub struct Split {
    /// An immediate of 0 has a shape of its own, as it may have an alias.
    shape: u32,
    pub immediate: u32,
}

impl Split {
    #[inline(always)]
    pub fn of(word: u32) -> Self {
        let immediate = word & IMMEDIATE & ((IRREGULAR >> (word >> 26) & 1) as u32).wrapping_sub(1);
        Self { shape: word - immediate + u32::from(immediate != 0), immediate }
    }
}

#[derive(Clone, Copy)]
struct Entry<T, A> {
    shape: u32,
    value: T,
    _alignment: [A; 0],
}

/// What was last worked out for each of some shapes. Entries are aligned as `A` is, so that none
/// lies in two cache lines.
pub struct Memo<T, A> {
    entries: Vec<Entry<T, A>>,
    shift: u32,
}

impl<T: Copy + Default, A: Copy> Memo<T, A> {
    /// A memo that suits this many bytes of code.
    pub fn new(code_size: usize) -> Self {
        const NO_SHAPE: u32 = 0x2400_0002;
        let size = (code_size / 16).next_power_of_two().clamp(16, 8192);
        let empty = Entry { shape: NO_SHAPE, value: T::default(), _alignment: [] };
        Self { entries: vec![empty; size], shift: 32 - size.ilog2() }
    }

    #[inline(always)]
    fn place(&self, word: Split) -> usize {
        (word.shape.wrapping_mul(0x9e37_79b1) >> self.shift) as usize
    }

    /// Brings the entries of `words` into the cache. With no branch between them, the loads overlap.
    #[inline(always)]
    pub fn prefetch(&self, words: impl Iterator<Item = u32>) {
        std::hint::black_box(
            words.fold(0, |all, word| all ^ self.entries[self.place(Split::of(word))].shape),
        );
    }

    #[inline(always)]
    pub fn get(&mut self, word: Split, make: impl FnOnce() -> T) -> &T {
        let place = self.place(word);
        let entry = &mut self.entries[place];
        if entry.shape != word.shape {
            (entry.shape, entry.value) = (word.shape, make());
        }
        &entry.value
    }
}
