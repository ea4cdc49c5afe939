//! A quick way through long code, which a machine may offer.
//!
//! A library of 360,000 instructions has some 75,000 different words, but without their registers and numbers
//! a few hundred cover nine tenths of it. What is left is a word's *shape*. Listings and JSON print one word of
//! each shape, and keep that text as a template with holes. Most words are then neither decoded nor printed.

use foldhash::HashMap;

use mc_core::{MCInst, TextBuf};

/// Learning the shapes takes longer than decoding less code than this.
pub const LEAST_CODE: usize = 8 << 10;

/// Finds the shapes of words of four bytes. Their [setting](crate::machine::Setting) is 0.
pub trait Shapes {
    /// A number that words share only if one [`Stencil`] holds for them all. It is never `u64::MAX`.
    fn shape(&self, word: u32) -> u64;

    /// The stencil of the shape of `word`, as it is printed with or without an address. `None` if it has none.
    fn stencil(&self, word: u32, has_address: bool) -> Option<Stencil>;
}

/// What the words of one shape have in common: their opcode, their flags, and their text but for its holes.
#[derive(Clone, Debug)]
pub struct Stencil {
    /// One of them.
    pub inst: MCInst,
    /// Their text with its pieces, and with a byte in place of each hole.
    pub text: TextBuf,
    /// By operand.
    pub holes: Vec<Hole>,
    /// Where the number lies that is a hole or a target.
    pub number: Number,
    /// How that number gives the place that they branch to or call.
    pub target: Option<Destination>,
    /// Whether `defs` and `uses` of all of them list the same operands and the same other registers, and each
    /// register is printed under its unique name.
    pub has_same_queries: bool,
}

impl Stencil {
    /// The bytes that stand for registers, by operand.
    pub const REGISTERS: [u8; 5] = [1, 2, 3, 4, 5];
    /// The byte that stands for the number, in decimal.
    pub const NUMBER: u8 = 6;
    /// The byte that stands for the target's hexadecimal digits. It ends the text.
    pub const TARGET: u8 = 7;
}

/// How an operand differs among the words of one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hole {
    /// It does not.
    None,
    /// It is a register, whose index is the five bits from this one on.
    Register(u8),
    /// It is [`Stencil::number`].
    Number,
}

/// A number in the low bits of a word.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number {
    /// The bits that differ.
    pub mask: u32,
    /// What the lowest of them is worth.
    pub unit: u32,
    /// The number when they are all 0.
    pub base: i32,
}

impl Number {
    /// Its value in `word`.
    #[inline(always)]
    pub fn of(&self, word: u32) -> i32 {
        self.base.wrapping_add_unsigned((word & self.mask).wrapping_mul(self.unit))
    }
}

/// A target is `(((address + skip) & region) + number) & width`.
#[derive(Clone, Copy, Debug)]
pub struct Destination {
    /// Where a jump's region is taken from.
    pub skip: u64,
    /// The bits of the address that count. For a branch, all do.
    pub region: u64,
    /// The bits that an address has.
    pub width: u64,
}

impl Destination {
    /// Where `number` leads from `address`.
    #[inline(always)]
    pub fn of(&self, number: i32, address: u64) -> u64 {
        (address.wrapping_add(self.skip) & self.region).wrapping_add_signed(number.into()) & self.width
    }
}

/// The shapes of a machine that has none.
pub(crate) enum NoShapes {}

impl Shapes for NoShapes {
    fn shape(&self, _: u32) -> u64 {
        match *self {}
    }

    fn stencil(&self, _: u32, _: bool) -> Option<Stencil> {
        match *self {}
    }
}

const RECENT: usize = 2048;
/// Bytes that are no code have shapes without end, so no more are kept.
const MOST_SHAPES: usize = 8192;

/// A value for each shape that has one, from its second word on.
#[derive(Debug)]
pub struct ByShape<T> {
    /// The last shape for each hash, with the index of its value. An index past the end means none.
    recent: Box<[(u64, usize); RECENT]>,
    indices: HashMap<u64, usize>,
    values: Vec<T>,
}

const HAS_NONE: usize = usize::MAX;
const SEEN_ONCE: usize = usize::MAX - 1;

impl<T> Default for ByShape<T> {
    fn default() -> Self {
        Self { recent: Box::new([(u64::MAX, HAS_NONE); _]), indices: HashMap::default(), values: Vec::new() }
    }
}

impl<T> ByShape<T> {
    /// The value for `shape`. `learn` is asked at most once for each.
    #[inline(always)]
    pub fn get(&mut self, shape: u64, learn: impl FnOnce() -> Option<T>) -> Option<&T> {
        let place = (shape.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT.ilog2())) as usize;
        let (known, index) = self.recent[place];
        if known == shape && index < self.values.len() {
            return Some(&self.values[index]);
        }
        self.look_up(shape, place, learn)
    }

    #[cold]
    #[inline(never)]
    fn look_up(&mut self, shape: u64, place: usize, learn: impl FnOnce() -> Option<T>) -> Option<&T> {
        if self.recent[place] == (shape, HAS_NONE) {
            return None;
        }
        let is_full = self.indices.len() >= MOST_SHAPES;
        let index = match self.indices.get_mut(&shape) {
            Some(index @ &mut SEEN_ONCE) => {
                *index = learn().map_or(HAS_NONE, |value| {
                    self.values.push(value);
                    self.values.len() - 1
                });
                *index
            }
            Some(index) => *index,
            None if is_full => return None,
            None => *self.indices.entry(shape).or_insert(SEEN_ONCE),
        };
        self.recent[place] = (shape, index);
        self.values.get(index)
    }
}
