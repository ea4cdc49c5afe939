//! What is left of a word without its general registers and its immediate: its *shape*. A library of
//! 360,000 instructions has some 75,000 different words, but a few hundred shapes cover nine tenths of it.

use std::hint::select_unpredictable;

/// The major opcodes of loads, stores and arithmetic with an immediate, with `rs` and `rt` as general registers.
pub const PLAIN_MAJORS: [u32; 19] =
    [9, 10, 11, 12, 13, 14, 15, 25, 32, 33, 35, 36, 37, 39, 40, 41, 43, 55, 63];
/// Those of floating-point loads and stores.
pub const FLOAT_MAJORS: [u32; 4] = [49, 53, 57, 61];
/// Those that may be branches on `rs` and `rt`. Their kind depends on the order of the two, and on which is `$zero`.
pub const BRANCH_MAJORS: [u32; 8] = [4, 5, 6, 7, 8, 22, 23, 24];
/// Those of Release 6's branches with offsets of 21 and 26 bits.
pub const FAR_MAJORS: [u32; 4] = [50, 54, 58, 62];
/// The functions of SPECIAL that are one instruction whatever their registers are.
pub const PLAIN_FUNCTIONS: [u32; 20] =
    [0, 2, 3, 4, 6, 7, 10, 11, 33, 35, 36, 37, 38, 39, 42, 43, 45, 47, 53, 55];

/// Where the register fields start.
pub const RS: u32 = 21;
pub const RT: u32 = 16;
pub const RD: u32 = 11;

/// The major opcode, or 64 plus the function of SPECIAL.
#[inline(always)]
pub fn key(word: u32) -> usize {
    select_unpredictable(word >> 26 == 0, 64 + (word & 63), word >> 26) as usize % 128
}

/// Whether common branches have this major opcode. It needs no table, so a processor learns early if it guessed wrong.
#[inline(always)]
pub fn may_branch(word: u32) -> bool {
    const fn set(majors: &[u32]) -> u64 {
        if let [major, rest @ ..] = majors { 1 << *major | set(rest) } else { 0 }
    }
    // REGIMM, and the branch-likely kinds that Release 6 did not reuse.
    const MAJORS: u64 = set(&BRANCH_MAJORS) | set(&FAR_MAJORS) | set(&[1, 20, 21]);
    MAJORS >> (word >> 26) & 1 != 0
}

/// The bits that are no part of a shape.
#[derive(Clone, Copy)]
pub struct Holes {
    pub all: u32,
    /// Its sign stays in the shape, so that its value rises steadily with these.
    pub immediate: u32,
}

pub struct Shapes {
    /// By [`key`].
    holes: [Holes; 128],
    /// By `rs` and `rt`, how they compare with each other and with 0, in the place of `rs`.
    orders: [u32; 1024],
}

impl Shapes {
    pub const ALL: Self = {
        // SPECIAL, the absolute jumps, the coprocessors, SPECIAL2, MSA, SPECIAL3 and PCREL have no such immediate.
        const IRREGULAR: u128 = 1 | 0b11 << 2 | 0b1111 << 16 | 0b1111 << 28 | 1 << 59 | u128::MAX << 64;
        let mut shapes = Self { holes: [Holes { all: 0, immediate: 0 }; _], orders: [0; _] };
        let mut index = 0;
        while index < 1024 {
            if index < 128 && IRREGULAR >> index & 1 == 0 {
                shapes.holes[index] = Holes { all: 0x7fff, immediate: 0x7fff };
            }
            let (rs, rt) = (index >> 5, index & 31);
            let order = if rs == 0 || rt == 0 {
                (rs != 0) as u32 * 2 + (rt != 0) as u32
            } else {
                3 + (rs <= rt) as u32 + (rs < rt) as u32
            };
            shapes.orders[index] = order << RS;
            index += 1;
        }
        shapes.open(&PLAIN_MAJORS, 0, 31 << RS | 31 << RT);
        shapes.open(&BRANCH_MAJORS, 0, 31 << RS | 31 << RT);
        shapes.open(&FLOAT_MAJORS, 0, 31 << RS);
        // `beqzc` and `bnezc`.
        shapes.open(&[54, 62], 0, 31 << RS);
        shapes.open(&PLAIN_FUNCTIONS, 64, 31 << RS | 31 << RT | 31 << RD);
        // Multiplication and division.
        shapes.open(&[24, 25, 26, 27, 28, 29, 30, 31], 64, 31 << RS | 31 << RT | 31 << RD);
        // `lsa` and `dlsa`. A template has no room for a third register before their number.
        shapes.open(&[5, 21], 64, 31 << RS | 31 << RT);
        shapes
    };

    const fn open(&mut self, mut keys: &[u32], first: usize, fields: u32) {
        while let [key, rest @ ..] = keys {
            let holes = &mut self.holes[first + *key as usize];
            holes.all |= fields;
            assert!(holes.all >> RS & 31 == 31, "a shape needs these bits for the order of the registers");
            keys = rest;
        }
    }

    /// A number below 8 for how `rs` and `rt` compare with each other and with 0.
    #[inline(always)]
    pub fn order(&self, word: u32) -> usize {
        (self.orders[(word >> RT) as usize % 1024] >> RS) as usize % 8
    }

    /// The shape of `word`. In place of the holes it has what may choose an alias or another instruction:
    /// the order of `rs` and `rt`, and whether the immediate or `rd` is 0.
    #[inline(always)]
    pub fn split(&self, word: u32) -> (u32, Holes) {
        let holes = self.holes[key(word)];
        let inside = word & holes.all;
        let order = self.orders[(inside >> RT) as usize % 1024];
        (word ^ inside | order | u32::from(inside as u16 != 0) << 11, holes)
    }
}
