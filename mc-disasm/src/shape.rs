//! A quick way through long code, which a machine may offer.
//!
//! A library of 360,000 instructions has some 75,000 different words, but without their registers and numbers
//! a few hundred are left. What is left is a word's *shape*. Listings and JSON print one word of each shape, and
//! keep that text as a template with holes. Most words are then neither decoded nor printed.

use mc_core::{MCInst, TextBuf};

/// A word of four bytes, parted into its shape and its operands.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// Below [`Shapes::count`]. Words of one shape have the same opcode, flags and [`Stencil`].
    pub shape: usize,
    /// By operand, the index of its register, which is below 32. It is 0 for a number.
    pub registers: [u8; 3],
    /// The one operand that is a number, or 0.
    pub number: i32,
}

/// What the words of one shape have in common.
#[derive(Clone, Debug)]
pub struct Stencil {
    /// One of them.
    pub inst: MCInst,
    /// Their text with its pieces. Each operand in it is one of the holes below.
    pub text: TextBuf,
    /// Whether `defs` and `uses` of all of them list the same operands and the same other registers, and each
    /// operand is printed under its unique name.
    pub has_same_queries: bool,
}

impl Stencil {
    /// The bytes that stand for the names of [`Word::registers`].
    pub const REGISTERS: [u8; 3] = [1, 2, 3];
    /// The byte that stands for [`Word::number`] in decimal.
    pub const NUMBER: u8 = 4;
    /// The byte that stands for [`Shapes::target`] in hexadecimal. It is the last of the text.
    pub const TARGET: u8 = 5;
}

/// Parts words into shapes and operands. Their [setting](crate::machine::Setting) is 0.
pub trait Shapes {
    /// How many shapes there may be.
    fn count(&self) -> usize;

    /// `None` for a word that must be decoded.
    fn split(&self, bytes: [u8; 4]) -> Option<Word>;

    /// Where the branch or call `word` at `address` leads.
    fn target(&self, word: &Word, address: u64) -> u64;

    /// The stencil of a word that [`Self::split`] takes, with or without an address. `None` if the shape has none.
    fn stencil(&self, bytes: [u8; 4], has_address: bool) -> Option<Stencil>;
}

/// The shapes of a machine that has none.
pub(crate) enum NoShapes {}

impl Shapes for NoShapes {
    fn count(&self) -> usize {
        match *self {}
    }

    fn split(&self, _: [u8; 4]) -> Option<Word> {
        match *self {}
    }

    fn target(&self, _: &Word, _: u64) -> u64 {
        match *self {}
    }

    fn stencil(&self, _: [u8; 4], _: bool) -> Option<Stencil> {
        match *self {}
    }
}

/// A value for each shape that has been met.
#[derive(Debug)]
pub struct ByShape<T> {
    /// One more than each value's index, so that a new table is all zero pages.
    places: Vec<u32>,
    values: Vec<T>,
}

impl<T> ByShape<T> {
    /// Learning the shapes takes longer than decoding less code than this.
    pub const LEAST_CODE: usize = 8 << 10;

    /// An empty table for `shapes`.
    pub fn new(shapes: &impl Shapes) -> Self {
        Self { places: vec![0; shapes.count()], values: Vec::new() }
    }

    /// The value for the shape of `word`, which `learn` gives the first time.
    #[inline(always)]
    pub fn get(&mut self, word: &Word, learn: impl FnOnce() -> T) -> &T {
        let mut index = (self.places[word.shape] as usize).wrapping_sub(1);
        if index >= self.values.len() {
            index = self.add(word.shape, learn);
        }
        &self.values[index]
    }

    #[cold]
    #[inline(never)]
    fn add(&mut self, shape: usize, learn: impl FnOnce() -> T) -> usize {
        self.values.push(learn());
        self.places[shape] = self.values.len() as u32;
        self.values.len() - 1
    }
}
