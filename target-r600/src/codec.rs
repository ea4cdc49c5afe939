//! Decoding and encoding single instructions.

use mc_core::support::{INLINE, Slots, Variant};
use mc_core::{CodeBuf, DecodeError, Decoder, EncodeError, Encoder, Fixup, MCInst, Operand, Reg};

use crate::isa::form::Space;
use crate::isa::index::{Entry, Index};
use crate::isa::{__, Row};
use crate::mark;
use crate::reg::{GPR_COUNT, Marked, class};
use crate::{Generation, Subtarget, op, operand};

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

    /// Fails unless this processor has an encoding for `row`.
    pub(crate) fn check_encodable(&self, row: &Row) -> Result<(), EncodeError> {
        let name = row.desc.name();
        let has = |generation: &Generation| row.codes[*generation as usize] != __;
        if row.form.space == Space::Pseudo {
            Err(EncodeError::Pseudo { name })
        } else if has(&self.generation()) {
            Ok(())
        } else {
            let needs = Generation::ALL.into_iter().find(has).map_or("another CPU", Generation::with_example);
            Err(EncodeError::Unavailable { name, needs })
        }
    }

    /// The bits of `inst`, with 0 for symbolic operands.
    #[inline(always)]
    pub(crate) fn pack(&self, inst: &MCInst) -> Result<(u128, &'static Entry), EncodeError> {
        let index = self.index();
        let entry = index.entry(inst.opcode()).ok_or(EncodeError::ForeignOpcode)?;
        let quick =
            if entry.opcode == op::LITERALS { pack_literals(inst) } else { pack_alu(index, entry, inst) };
        Ok((quick.map_or_else(|| self.pack_any(entry, inst), |word| Ok(word.into()))?, entry))
    }

    fn pack_any(&self, entry: &Entry, inst: &MCInst) -> Result<u128, EncodeError> {
        self.check_encodable(entry.row)?;
        let slots = entry.row.form.slots;
        if inst.operand_count() != slots.len() {
            return Err(EncodeError::OperandCount { expected: slots.len() as u8 });
        }
        if inst.modifiers() & !entry.meaningful != 0 {
            return Err(EncodeError::Constraint(
                "a modifier does not belong to the instruction, or is out of range",
            ));
        }
        if inst.modifiers() & !entry.encodable != 0 {
            return Err(EncodeError::Constraint(
                "this CPU has no room for one of the instruction's modifiers",
            ));
        }
        let mut word = entry.base | entry.scatter(inst.modifiers());
        for (slot, place) in slots.iter().zip(0u8..) {
            word |= operand::pack(slot.kind, place, Marked::of(inst, place.into()), self.generation())?;
        }
        Ok(word)
    }
}

/// Where each source of an ALU instruction starts, after its place among the operands.
const SOURCES: [(usize, usize); 3] = [(1, 0), (2, 13), (3, 32)];

/// The bit of each mark of the source that starts at `at`.
#[inline(always)]
const fn source_marks(place: usize, at: usize) -> [(usize, u16); 3] {
    [(at + 9, mark::RELATIVE), (at + 12, mark::NEGATE), (31 + place, mark::ABSOLUTE)]
}

/// The inverse of [`ClauseDecoder::alu_operands`]. `None` leaves other instructions, and all errors, to the
/// general encoder.
#[inline(always)]
fn pack_alu(index: &Index, entry: &Entry, inst: &MCInst) -> Option<u64> {
    let slots = inst.slots();
    if !entry.is_available || entry.variants[0] != Variant::Reg || slots.variants != entry.variants {
        return None;
    }
    let destination = slots.values[0].wrapping_sub(Operand::from(Reg::new(class::CHANNEL, 0)).split().1);
    let mut is_right = (destination < 4 * u64::from(GPR_COUNT))
        & (inst.modifiers() & !entry.encodable == 0)
        & (inst.operand_count() == entry.row.form.slots.len())
        & (slots.marks[0] & !entry.marks[0] == 0);
    let mut word =
        (destination / 4 % 128) << 53 | (destination % 4) << 61 | u64::from(slots.marks[0] != 0) << 60;
    for (place, at) in SOURCES.into_iter().take(usize::from(slots.len) - 1) {
        let (value, marks) = (slots.values[place], slots.marks[place]);
        let field = operand::source_field(value as u32 / 4 % 1024) as usize % index.sources.len();
        is_right &= (u64::from(index.sources[field]) + value % 4 == value)
            & (index.sources[field] != 0)
            & (marks & !entry.marks[place] == 0);
        word |= (field as u64 | (value % 4) << 10) << at;
        if marks != 0 {
            source_marks(place, at)
                .into_iter()
                .for_each(|(at, mark)| word |= u64::from(marks & mark != 0) << at);
        }
    }
    is_right.then(|| word | (entry.base | entry.scatter(inst.modifiers())) as u64)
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

/// The inverse of [`decode_literals`]. `None` leaves anything else to the general encoder.
#[inline(always)]
fn pack_literals(inst: &MCInst) -> Option<u64> {
    let slots = inst.slots();
    let is_plain =
        slots.variants == [Variant::Imm, Variant::Imm, Variant::Absent, Variant::Absent] && slots.len == 2;
    let half = |place: usize| {
        i32::try_from(slots.values[place].cast_signed()).ok().map(|bits| u64::from(bits.cast_unsigned()))
    };
    (is_plain && slots.marks == [0; INLINE] && inst.modifiers() == 0).then_some(half(0)? | half(1)? << 32)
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

/// A symbolic literal gives a [`FixupKind::Data`](mc_core::FixupKind::Data) fixup. A symbolic address or
/// count gives a target fixup, which the [assembler](crate::asm) fills.
impl Encoder for Subtarget {
    fn encode(&self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError> {
        let (word, entry) = self.pack(inst)?;
        let slots = inst.slots();
        if slots.variants.iter().any(|variant| matches!(variant, Variant::Symbol | Variant::Expr)) {
            for (slot, value) in entry.row.form.slots.iter().zip(inst.operands()) {
                if let (Operand::Symbol(_) | Operand::Expr(_), Some((offset, kind))) =
                    (value, operand::fixup_for(slot.kind))
                {
                    out.fixups.push(Fixup::new(out.bytes.len() + offset, kind, value));
                }
            }
        }
        // Two copies of a fixed size are faster than one of either.
        out.bytes.extend_from_slice(&(word as u64).to_le_bytes());
        if entry.row.desc.size() == ClauseKind::Fetch.size() {
            out.bytes.extend_from_slice(&((word >> 64) as u64).to_le_bytes());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa;

    #[test]
    fn the_quick_encoder_agrees_with_the_general_one() {
        let (mut random, mut taken) = (fastrand::Rng::with_seed(3), 0);
        let alus: Vec<_> = isa::rows().filter(|(_, row)| row.is_alu()).collect();
        let targets =
            ["r600", "rv770", "cypress", "cayman"].map(|cpu| Subtarget::default().with_cpu(cpu).unwrap());
        for target in targets.iter().cycle().take(60_000) {
            let (opcode, row) = alus[random.usize(..alus.len())];
            let mut inst = MCInst::new(opcode).with_modifiers(random.u64(..2) << random.u32(..64));
            for place in 0..row.form.slots.len() + usize::from(random.u8(..) == 0) {
                let (class, count) = match random.u8(..if place == 0 { 40 } else { 4 }) {
                    0 => (class::INPUT, 4200),
                    1 if random.u8(..8) == 0 => (class::VECTOR, 512),
                    _ => (class::CHANNEL, 520),
                };
                inst.push_marked(
                    Reg::new(class, random.u32(..count)),
                    u16::from(random.u8(..4) == 0) << random.u8(11..16),
                );
            }
            let entry = target.index().entry(opcode).unwrap();
            let quick = pack_alu(target.index(), entry, &inst).map(u128::from);
            assert_eq!(
                quick,
                target.pack_any(entry, &inst).ok().filter(|_| entry.variants[0] == Variant::Reg),
                "{inst:?}"
            );
            taken += usize::from(quick.is_some());
        }
        assert!(taken > 5000, "{taken}");
    }
}
