//! Decoding single instructions.

use mc_core::support::{INLINE, Slots, Variant};
use mc_core::{DecodeError, Decoder, MCInst, Operand, Reg};

use crate::isa::Row;
use crate::isa::index::{Entry, Index};
use crate::reg::{Marked, class};
use crate::{Generation, Subtarget, mark, op, operand};

/// The three kinds of instruction. Bytes alone do not say which they are: control flow points at the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClauseKind {
    /// Control flow, exports and memory writes: 8 bytes each.
    ControlFlow,
    /// Arithmetic and the local data share: 8 bytes each.
    Alu,
    /// Vertex, texture and memory fetches: 16 bytes each.
    Fetch,
}

impl ClauseKind {
    /// The name in a clause's heading: `ALU` or `Fetch`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ControlFlow => "Control flow",
            Self::Alu => "ALU",
            Self::Fetch => "Fetch",
        }
    }

    /// The size of one instruction in bytes.
    #[inline]
    pub const fn size(self) -> usize {
        if matches!(self, Self::Fetch) { 16 } else { 8 }
    }
}

/// Decodes instructions of one [`ClauseKind`]. [`Subtarget::decoder`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct ClauseDecoder {
    index: &'static Index,
    generation: Generation,
    kind: ClauseKind,
}

impl Subtarget {
    /// The decoder for one kind of instruction. To decode a whole program, use
    /// [`Outline`](crate::Outline) or [`Program::decode`](crate::Program::decode).
    #[inline]
    pub fn decoder(&self, kind: ClauseKind) -> ClauseDecoder {
        ClauseDecoder { index: self.index(), generation: self.generation(), kind }
    }

    #[inline(always)]
    pub(crate) fn index(&self) -> &'static Index {
        Index::of(self.generation())
    }
}

/// Where each source of an ALU instruction starts, after its place among the operands.
pub(crate) const SOURCES: [(usize, usize); 3] = [(1, 0), (2, 13), (3, 32)];

/// The bit of each mark of the source that starts at `at`.
#[inline(always)]
pub(crate) const fn source_marks(place: usize, at: usize) -> [(usize, u16); 3] {
    [(at + 9, mark::RELATIVE), (at + 12, mark::NEGATE), (31 + place, mark::ABSOLUTE)]
}

impl ClauseDecoder {
    /// Decodes `word` into `out`, and gives its row.
    #[inline(always)]
    pub(crate) fn decode_word(&self, word: u128, out: &mut MCInst) -> Option<&'static Row> {
        let entry = self.index.find(self.kind, word)?;
        let slots = match entry.variants[0] {
            Variant::Reg => self.alu_operands(entry, word as u64)?,
            _ => self.operands(entry, word)?,
        };
        out.fill(entry.opcode, entry.gather(word), slots);
        Some(entry.row)
    }

    #[inline(always)]
    fn operands(&self, entry: &Entry, word: u128) -> Option<Slots> {
        let mut slots = Slots::default();
        for (slot, place) in entry.row.form.slots.iter().zip(0..INLINE) {
            let Marked(operand, marks) = operand::unpack(slot.kind, word, self.generation)?;
            (slots.variants[place], slots.values[place]) = operand.split();
            slots.marks[place] = marks;
            slots.len += 1;
        }
        Some(slots)
    }

    /// What [`Self::operands`] gives for a destination and sources, without a branch for each. It reads all
    /// three sources, and keeps those that the row has.
    #[inline(always)]
    fn alu_operands(&self, entry: &Entry, word: u64) -> Option<Slots> {
        let bits = |at: usize, width: u32| (word >> at) as usize & ((1 << width) - 1);
        let len = entry.row.form.slots.len();
        let mut slots = Slots { variants: entry.variants, len: len as u8, ..Slots::default() };
        let destination = Reg::new(class::CHANNEL, (4 * bits(53, 7) + bits(61, 2)) as u32);
        slots.values[0] = Operand::from(destination).split().1;
        slots.marks[0] = bits(60, 1) as u16 * mark::RELATIVE;
        let mut is_unknown = false;
        for (place, at) in SOURCES {
            let source = self.index.sources[bits(at, 9)];
            is_unknown |= (place < len) & (source == 0);
            slots.values[place] = if place < len { u64::from(source) + bits(at + 10, 2) as u64 } else { 0 };
            let marks = source_marks(place, at)
                .into_iter()
                .fold(0, |all, (at, mark)| all | (bits(at, 1) as u16 * mark));
            slots.marks[place] = marks & entry.marks[place];
        }
        (!is_unknown).then_some(slots)
    }
}

/// The first instruction of `bytes` as one number.
#[inline(always)]
pub(crate) fn read_word(kind: ClauseKind, bytes: &[u8]) -> Option<u128> {
    match kind {
        ClauseKind::Fetch => bytes.first_chunk().map(|word| u128::from_le_bytes(*word)),
        _ => bytes.first_chunk().map(|word| u64::from_le_bytes(*word).into()),
    }
}

/// The `LITERALS` instruction that holds `word`.
#[inline(always)]
pub(crate) fn decode_literals(word: u64, out: &mut MCInst) {
    let mut slots = Slots { len: 2, ..Slots::default() };
    for (place, value) in [word as i32, (word >> 32) as i32].into_iter().enumerate() {
        (slots.variants[place], slots.values[place]) = Operand::from(value).split();
    }
    out.fill(op::LITERALS, 0, slots);
}

impl Decoder for ClauseDecoder {
    #[inline]
    fn decode(&self, bytes: &[u8], out: &mut MCInst) -> Result<usize, DecodeError> {
        let size = self.kind.size();
        let word = read_word(self.kind, bytes).ok_or(DecodeError::Truncated { needed: size as u8 })?;
        self.decode_word(word, out).map(|_| size).ok_or(DecodeError::Invalid { skip: size as u8 })
    }
}
