//! The instruction value.

use alloc::boxed::Box;
use core::fmt;
use core::hash::{Hash, Hasher};

use crate::operand::Variant;
use crate::{Opcode, Operand, Reg};

/// How many operands fit without an allocation.
pub const INLINE: usize = 4;

/// The inline operands as they are stored, so that a decoder can fill them without branching.
///
/// Slots from `len` on must be [`Variant::Absent`] with the value and marks 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slots {
    /// Each operand's payload, as [`Operand::split`] gives it.
    pub values: [u64; INLINE],
    /// Each operand's variant.
    pub variants: [Variant; INLINE],
    /// Each operand's marks.
    pub marks: [u16; INLINE],
    /// How many slots are in use.
    pub len: u8,
}

/// Operands past the inline ones. They sit behind one thin pointer, to keep the common case small.
#[derive(Clone, Default)]
struct Overflow(smallvec::SmallVec<[(Variant, u16, u64); INLINE]>);

/// One machine instruction: an opcode, a word of modifier bits, and operands.
///
/// Each operand also has 16 *marks*. The target defines modifiers and marks: modifiers hold what
/// applies to the whole instruction, such as a rounding mode, and marks what applies to one operand,
/// such as negation. Up to four operands need no allocation, and [`reset`](Self::reset) keeps the room for more.
#[derive(Default)]
pub struct MCInst {
    slots: Slots,
    opcode: Opcode,
    modifiers: u64,
    overflow: Option<Box<Overflow>>,
}

impl MCInst {
    /// An instruction with no operands yet.
    #[inline]
    pub fn new(opcode: Opcode) -> Self {
        Self { opcode, ..Self::default() }
    }

    /// An instruction with these operands.
    #[inline(always)]
    pub fn of<const N: usize>(opcode: Opcode, operands: [Operand; N]) -> Self {
        let mut inst = Self::new(opcode);
        for operand in operands {
            inst.push_marked(operand, 0);
        }
        inst
    }

    /// Makes this an instruction with no operands, and keeps its memory for the next ones.
    #[inline]
    pub fn reset(&mut self, opcode: Opcode) {
        *self.refill(opcode) = Slots::default();
    }

    /// This instruction with one more operand.
    #[inline]
    #[must_use]
    pub fn with(mut self, operand: impl Into<Operand>) -> Self {
        self.push(operand);
        self
    }

    /// This instruction with other modifier bits.
    #[inline]
    #[must_use]
    pub fn with_modifiers(mut self, modifiers: u64) -> Self {
        self.modifiers = modifiers;
        self
    }

    /// Which instruction this is.
    #[inline]
    pub fn opcode(&self) -> Opcode {
        self.opcode
    }

    /// Changes the opcode and keeps the rest.
    #[inline]
    pub fn set_opcode(&mut self, opcode: Opcode) {
        self.opcode = opcode;
    }

    /// The target's modifier bits.
    #[inline]
    pub fn modifiers(&self) -> u64 {
        self.modifiers
    }

    /// Replaces the modifier bits.
    #[inline]
    pub fn set_modifiers(&mut self, modifiers: u64) {
        self.modifiers = modifiers;
    }

    /// How many operands there are.
    #[inline]
    pub fn operand_count(&self) -> usize {
        usize::from(self.slots.len) + self.overflow.as_ref().map_or(0, |more| more.0.len())
    }

    /// Operand `index`, if there are that many.
    #[inline]
    pub fn operand(&self, index: usize) -> Option<Operand> {
        self.stored(index).map(|(variant, _, value)| Operand::join(variant, value))
    }

    /// Operand `index`, if it is a register.
    #[inline]
    pub fn reg(&self, index: usize) -> Option<Reg> {
        // A slot that is not in use is absent, so the length need not be asked.
        match self.slots.variants.get(index) {
            Some(variant) => (*variant == Variant::Reg).then(|| Reg(self.slots.values[index])),
            None => self.operand(index)?.reg(),
        }
    }

    /// Operand `index`, if it is an integer.
    #[inline]
    pub fn imm(&self, index: usize) -> Option<i64> {
        self.operand(index)?.imm()
    }

    /// The marks of operand `index`; 0 if there is no such operand.
    #[inline]
    pub fn marks(&self, index: usize) -> u16 {
        self.stored(index).map_or(0, |(_, marks, _)| marks)
    }

    /// All operands, in order.
    #[inline]
    pub fn operands(&self) -> impl ExactSizeIterator<Item = Operand> + Clone + '_ {
        (0..self.operand_count()).map(|index| self.operand(index).unwrap_or(Operand::Absent))
    }

    /// Appends an operand.
    #[inline]
    pub fn push(&mut self, operand: impl Into<Operand>) {
        self.push_marked(operand, 0);
    }

    /// Appends an operand with its marks.
    #[inline(always)]
    pub fn push_marked(&mut self, operand: impl Into<Operand>, marks: u16) {
        let (variant, value) = operand.into().split();
        let index = usize::from(self.slots.len);
        if index < INLINE {
            self.slots.len += 1;
            self.store(index, (variant, marks, value));
        } else {
            self.spill((variant, marks, value));
        }
    }

    #[inline(never)]
    fn spill(&mut self, stored: (Variant, u16, u64)) {
        self.overflow.get_or_insert_default().0.push(stored);
    }

    /// Replaces operand `index` and keeps its marks. Returns the old operand, or `None` if there is none.
    #[inline]
    pub fn set_operand(&mut self, index: usize, operand: impl Into<Operand>) -> Option<Operand> {
        let (old_variant, marks, old_value) = self.stored(index)?;
        let (variant, value) = operand.into().split();
        self.store(index, (variant, marks, value));
        Some(Operand::join(old_variant, old_value))
    }

    /// Replaces the marks of operand `index`. Returns the old marks, or `None` if there is no such operand.
    #[inline]
    pub fn set_marks(&mut self, index: usize, marks: u16) -> Option<u16> {
        let (variant, old_marks, value) = self.stored(index)?;
        self.store(index, (variant, marks, value));
        Some(old_marks)
    }

    /// The inline operands as stored, for table-driven targets.
    #[inline]
    pub fn slots(&self) -> &Slots {
        &self.slots
    }

    #[inline]
    pub(crate) fn slots_mut(&mut self) -> &mut Slots {
        &mut self.slots
    }

    /// Replaces the whole instruction with one of at most four operands, for a table-driven decoder.
    #[inline]
    pub fn fill(&mut self, opcode: Opcode, modifiers: u64, slots: Slots) {
        *self.refill(opcode) = slots;
        self.modifiers = modifiers;
    }

    /// Like [`Self::reset`], but leaves the inline operands for a table-driven decoder or parser to overwrite.
    /// Until it has, they are those of the previous instruction.
    #[inline]
    pub fn refill(&mut self, opcode: Opcode) -> &mut Slots {
        if let Some(more) = &mut self.overflow {
            core::hint::cold_path();
            more.0.clear();
        }
        self.opcode = opcode;
        self.modifiers = 0;
        &mut self.slots
    }

    /// Everything that the value consists of. Spare memory is no part of it.
    #[inline]
    fn parts(&self) -> (Opcode, u64, &Slots, &[(Variant, u16, u64)]) {
        (self.opcode, self.modifiers, &self.slots, self.overflow.as_ref().map_or(&[], |more| &more.0))
    }

    #[inline]
    fn stored(&self, index: usize) -> Option<(Variant, u16, u64)> {
        let slots = &self.slots;
        match index.checked_sub(INLINE) {
            None => (index < usize::from(slots.len))
                .then(|| (slots.variants[index], slots.marks[index], slots.values[index])),
            Some(past) => self.overflow.as_ref()?.0.get(past).copied(),
        }
    }

    #[inline]
    fn store(&mut self, index: usize, stored: (Variant, u16, u64)) {
        let slots = &mut self.slots;
        if index < INLINE {
            (slots.variants[index], slots.marks[index], slots.values[index]) = stored;
        } else if let Some(slot) = self.overflow.as_mut().and_then(|more| more.0.get_mut(index - INLINE)) {
            *slot = stored;
        }
    }
}

impl Clone for MCInst {
    #[inline]
    fn clone(&self) -> Self {
        Self { overflow: self.overflow.as_ref().filter(|more| !more.0.is_empty()).cloned(), ..*self }
    }
}

impl PartialEq for MCInst {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for MCInst {}

impl Hash for MCInst {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

impl fmt::Debug for MCInst {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<MCInst {:?}", self.opcode)?;
        if self.modifiers != 0 {
            write!(f, " {:#x}", self.modifiers)?;
        }
        for (index, operand) in self.operands().enumerate() {
            write!(f, " {operand:?}")?;
            if self.marks(index) != 0 {
                write!(f, "/{:#x}", self.marks(index))?;
            }
        }
        f.write_str(">")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stays_small() {
        // Modules hold one for each statement, and decoders write one for each word.
        assert!(size_of::<MCInst>() <= 72);
    }

    #[test]
    fn long_operand_lists_keep_values_and_marks() {
        let mut inst = MCInst::default();
        for n in 0..11 {
            inst.push_marked(n, 100 + n as u16);
        }
        assert_eq!(inst.set_operand(9, 1.5f32), Some(Operand::Imm(9)));
        assert_eq!(inst.set_marks(2, 7), Some(102));
        assert_eq!(inst.set_operand(11, 0), None);
        assert_eq!(inst.operand_count(), 11);
        assert_eq!((inst.operand(9), inst.marks(9)), (Some(Operand::F32(0x3fc0_0000)), 109));
        assert_eq!((inst.operand(2), inst.marks(2)), (Some(Operand::Imm(2)), 7));
        assert_eq!(inst.operands().last(), Some(Operand::Imm(10)));
        inst.reset(Opcode::default());
        assert_eq!(inst, MCInst::default());
    }
}
