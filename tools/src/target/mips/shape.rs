//! A memo for work that words have in common.
//!
//! A library of 360,000 instructions has some 75,000 different words, but most differ only in their
//! immediate. A word without it is its *shape*, and a few thousand shapes cover nine tenths of it.

use mc_core::Endian;

/// A memo has to learn first, which less code than this does not repay.
const LEAST_CODE: usize = 16 << 10;
/// How many words are looked up together.
pub const BATCH: usize = 64;
const ENTRIES: usize = 8192;

/// The major opcodes whose low half is not one immediate or offset: SPECIAL, the absolute jumps, the
/// coprocessors, SPECIAL2, MSA, SPECIAL3 and PCREL.
const IRREGULAR: u64 = 1 | 0b11 << 2 | 0b1111 << 16 | 0b1111 << 28 | 1 << 59;
/// By major opcode, the bits of the immediate. Its sign stays in the shape, so that its value rises
/// steadily with these.
static IMMEDIATES: [u16; 64] = {
    let (mut masks, mut major) = ([0; 64], 0);
    while major < 64 {
        masks[major] = if IRREGULAR >> major & 1 == 0 { 0x7fff } else { 0 };
        major += 1;
    }
    masks
};

/// A word of the standard encoding, in two parts, and its place in a memo.
#[derive(Clone, Copy, Default)]
struct Split {
    /// An immediate of 0 has a shape of its own, as it may have an alias.
    shape: u32,
    immediate: u16,
    place: u16,
}

impl Split {
    #[inline(always)]
    fn of(word: u32) -> Self {
        let immediate = word as u16 & IMMEDIATES[(word >> 26) as usize];
        let shape = word - u32::from(immediate) + u32::from(immediate != 0);
        Self { shape, immediate, place: (shape.wrapping_mul(0x9e37_79b1) >> (32 - ENTRIES.ilog2())) as u16 }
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
    entries: Box<[Entry<T, A>; ENTRIES]>,
    batch: [Split; BATCH],
    endian: Endian,
}

impl<T: Copy + Default, A: Copy> Memo<T, A> {
    /// `None` for too little code.
    pub fn new(code_size: usize, endian: Endian) -> Option<Self> {
        const NO_SHAPE: u32 = 0x2400_0002;
        let empty = Entry { shape: NO_SHAPE, value: T::default(), _alignment: [] };
        let entries = (code_size >= LEAST_CODE).then(|| vec![empty; ENTRIES])?.try_into().ok()?;
        Some(Self { entries, batch: [Split::default(); BATCH], endian })
    }

    /// Takes up to a batch of words, and brings their entries into the cache. With no branch between
    /// them, the loads overlap.
    #[inline(never)]
    pub fn prepare(&mut self, words: &[[u8; 4]]) {
        let mut seen = 0;
        let mut take = |split: &mut Split, word| {
            *split = Split::of(word);
            seen ^= self.entries[usize::from(split.place) % ENTRIES].shape;
        };
        let pairs = self.batch.iter_mut().zip(words);
        match self.endian {
            Endian::Big => pairs.for_each(|(split, word)| take(split, u32::from_be_bytes(*word))),
            Endian::Little => pairs.for_each(|(split, word)| take(split, u32::from_le_bytes(*word))),
        }
        std::hint::black_box(seen);
    }

    /// What is known of word `index` of the batch, and its immediate. `make` is given the immediate too.
    #[inline(always)]
    pub fn get(&mut self, index: usize, make: impl FnOnce(i32) -> T) -> (&T, i32) {
        let Split { shape, immediate, place } = self.batch[index % BATCH];
        let entry = &mut self.entries[usize::from(place) % ENTRIES];
        if entry.shape != shape {
            std::hint::cold_path();
            (entry.shape, entry.value) = (shape, make(immediate.into()));
        }
        (&entry.value, immediate.into())
    }
}
