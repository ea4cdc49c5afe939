//! Which instructions must not follow each other closely, and which may change places.

use std::ops::BitOr;

use mc_core::support::{INLINE, Slots, Variant};
use mc_core::{InstFlags, MCInst, Reg};

use super::errata;
use crate::Subtarget;
use crate::cpu::Interlocks;
use crate::feature::{MIPS2, MIPS4_OR_32, MIPS16, MIPS32};
use crate::isa::field::Look;
use crate::isa::row::{Pipeline, Row};
use crate::reg::{Class, DSP_CONTROL, Gpr, HI, LO};
use crate::subtarget::{Conventions, FpMode};

/// Registers as bits: general ones, then floating-point ones, then these.
type Mask = u128;
const GENERAL: Mask = u32::MAX as Mask;
const FLOAT: Mask = GENERAL << 32;
const HI_LO: Mask = 3 << 64;
const CONDITIONS: Mask = 1 << 66;
const DSP_STATE: Mask = 1 << 67;

/// The mask of registers that an instruction uses without naming them.
#[inline(always)]
fn implied(registers: &[Reg]) -> Mask {
    let mask = |reg: &Reg| match *reg {
        HI => 1 << 64,
        LO => 2 << 64,
        DSP_CONTROL => DSP_STATE,
        _ if reg.class() == Class::Gpr.id() => 1 << reg.index(),
        _ if reg.class() == Class::Fcc.id() => CONDITIONS,
        // No branch depends on the others, and no pipeline is late with them.
        _ => 0,
    };
    registers.iter().map(mask).fold(0, BitOr::bitor)
}

/// From MIPS32 on the hardware waits for every result, so only a forbidden slot or an erratum asks for a `nop`.
#[inline(always)]
pub(super) fn may_need_nops(last: &Option<Issued>, cpu: &Subtarget) -> bool {
    !cpu.has(MIPS32)
        || cpu.conventions.intersects(Conventions::FIXES)
        || last.is_some_and(|last| last.has(InstFlags::FORBIDDEN_SLOT))
}

/// The `nop`s that `next` needs after `history`, whose newest `ignored` entries count only as distance. `None` is
/// any instruction.
#[inline]
pub(super) fn nops_before(
    history: &[Option<Issued>],
    ignored: usize,
    next: Option<&Issued>,
    cpu: &Subtarget,
) -> usize {
    let mut count = 0;
    for (between, earlier) in history.iter().enumerate().take(2).skip(ignored) {
        if let Some(earlier) = earlier {
            count = count.max(earlier.gap_before(next, cpu).saturating_sub(between));
        }
    }
    if cpu.conventions.intersects(Conventions::FIXES) {
        count = count.max(errata::nops_before(history, ignored, next, cpu));
    }
    count
}

/// The same, and enough for any instruction that may stand where `next` branches to.
#[inline]
pub(super) fn nops_before_or_after(
    history: &[Option<Issued>],
    ignored: usize,
    next: &Issued,
    cpu: &Subtarget,
) -> usize {
    let own = nops_before(history, ignored, Some(next), cpu);
    // Only a fault reaches past a branch and its slot.
    let reaches_target = match next.has(InstFlags::DELAY_SLOT) {
        true => cpu.conventions.intersects(Conventions::FIXES),
        false => next.has(InstFlags::BRANCH) && cpu.has(MIPS16),
    };
    if !reaches_target {
        return own;
    }
    let mut then = vec![Some(*next)];
    if next.has(InstFlags::DELAY_SLOT) {
        then.insert(0, None);
    }
    let ignored = if ignored == 0 { 0 } else { ignored + then.len() };
    own.max(nops_before(&[&then, history].concat(), ignored, None, cpu))
}

/// An instruction that has been streamed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Issued {
    pub row: &'static Row,
    /// From the lowest byte on: its registers, two of [`Facts`] and [`KEPT_FLAGS`], and two of its second operand. They
    /// are one word so that they are copied whole, as copies of odd pieces stall the processor.
    details: u64,
}

const FACTS_SHIFT: usize = 8 * INLINE;
const OFFSET_SHIFT: usize = FACTS_SHIFT + 16;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Facts: u16 {
        const HAS_OFFSET = 1;
        const ALWAYS_JUMPS = 2;
        /// It is taken whatever its registers hold, even where GNU as does not see that.
        const BARRIER = 4;
        /// Its target is a distance from itself, which would change its meaning if it moved.
        const COUNTS_FROM_ITSELF = 8;
    }
}

/// The flags that fit beside the [`Facts`]. An [`Issued`] has a copy, so that its row need not be in the processor's cache.
const KEPT_FLAGS: InstFlags = InstFlags::from_bits_retain(u16::MAX as u32 & !(Facts::all().bits() as u32));

/// `flags` as bits of the details.
#[inline(always)]
fn kept(flags: InstFlags) -> u64 {
    u64::from((flags & KEPT_FLAGS).bits()) << FACTS_SHIFT
}

impl Issued {
    #[inline]
    pub fn new(row: &'static Row, inst: &MCInst) -> Self {
        let Slots { values, variants, .. } = inst.slots();
        let registers =
            u32::from_le_bytes([values[0] as u8, values[1] as u8, values[2] as u8, values[3] as u8]);
        let operands = u64::from(registers & 0x1f1f_1f1f) | values[1] << OFFSET_SHIFT;
        let mut issued = Self { row, details: operands | kept(row.desc.flags()) };
        issued.set(Facts::HAS_OFFSET, variants[1] == Variant::Imm);
        issued
    }

    /// That of an instruction whose operands are all 0.
    #[inline(always)]
    pub fn blank(row: &'static Row) -> Self {
        let mut issued = Self { row, details: kept(row.desc.flags()) };
        issued.set(Facts::HAS_OFFSET, row.fields.get(1).is_some_and(|field| field.class().is_none()));
        issued
    }

    /// Gives operand `index`, which is 0 so far, a register's number or a value.
    #[inline(always)]
    pub fn add_operand(&mut self, index: u8, value: u64) {
        self.details |= (value & 0x1f) << (8 * (usize::from(index) % INLINE));
        self.details |= if index == 1 { value << OFFSET_SHIFT } else { 0 };
    }

    #[inline]
    fn registers(&self) -> [u8; INLINE] {
        (self.details as u32).to_le_bytes()
    }

    /// Whether the code after it, or after its delay slot, is not reached from it.
    #[inline]
    pub fn always_jumps(&self) -> bool {
        self.knows(Facts::ALWAYS_JUMPS)
    }

    /// Adds `fact` if it `holds`.
    #[inline]
    pub fn set(&mut self, fact: Facts, holds: bool) {
        self.details |= u64::from(if holds { fact.bits() } else { 0 }) << FACTS_SHIFT;
    }

    #[inline]
    pub fn knows(&self, fact: Facts) -> bool {
        self.details & u64::from(fact.bits()) << FACTS_SHIFT != 0
    }

    /// Those of a load or store, if the offset is known and has 16 bits.
    pub fn base_and_offset(&self) -> Option<(Gpr, i16)> {
        let has_base = self.row.fields.get(2).is_some_and(|field| field.look == Look::Base);
        (has_base && self.knows(Facts::HAS_OFFSET) && self.row.fields[1].width == 16)
            .then_some((Gpr(self.registers()[2]), (self.details >> OFFSET_SHIFT) as i16))
    }

    /// Whether it reads a general register that `earlier` writes.
    pub fn reads_result_of(&self, earlier: &Self, subtarget: &Subtarget) -> bool {
        self.reads(subtarget) & earlier.writes(subtarget) & GENERAL != 0
    }

    pub fn reads_hi_lo(&self, subtarget: &Subtarget) -> bool {
        self.reads(subtarget) & HI_LO != 0
    }

    pub fn writes_hi_lo(&self, subtarget: &Subtarget) -> bool {
        self.writes(subtarget) & HI_LO != 0
    }

    #[inline(always)]
    pub fn has(&self, flags: InstFlags) -> bool {
        match KEPT_FLAGS.contains(flags) {
            true => self.details & kept(flags) != 0,
            false => self.row.desc.flags().intersects(flags),
        }
    }

    pub fn is(&self, pipeline: Pipeline) -> bool {
        self.row.traits.pipeline.contains(pipeline)
    }

    /// Whether it may need what was just moved to a coprocessor. Setting a control register does not.
    fn reads_coprocessor(&self) -> bool {
        let stores_from_one = self.has(InstFlags::MAY_STORE)
            && !matches!(self.row.fields[0].class(), Some(Class::Gpr | Class::Fpr));
        stores_from_one || (self.is(Pipeline::COPROCESSOR) && !self.sets_control_register())
    }

    fn sets_control_register(&self) -> bool {
        use Class::{Cop0Control, Cop2Control, Cop3Control, FpControl};
        let mut written = self.row.fields.iter().filter(|field| field.info.is_def());
        written
            .any(|field| matches!(field.class(), Some(Cop0Control | FpControl | Cop2Control | Cop3Control)))
    }

    /// Whether it is a delayed branch on the state of a coprocessor.
    fn tests_coprocessor(&self) -> bool {
        let is_conditional = self.has(InstFlags::BRANCH) && !self.has(InstFlags::BARRIER);
        let mut classes = self.row.fields.iter().map(|field| field.class());
        is_conditional
            && self.has(InstFlags::DELAY_SLOT)
            && !classes.any(|class| matches!(class, Some(Class::Gpr | Class::Vector)))
    }

    fn reads(&self, subtarget: &Subtarget) -> Mask {
        self.reads_and_writes(subtarget).0
    }

    fn writes(&self, subtarget: &Subtarget) -> Mask {
        self.reads_and_writes(subtarget).1
    }

    fn reads_and_writes(&self, subtarget: &Subtarget) -> (Mask, Mask) {
        let mut reads = implied(self.row.desc.implicit_uses());
        let mut writes = implied(self.row.desc.implicit_defs());
        for (field, index) in self.row.fields.iter().zip(self.registers()) {
            let named = match field.class() {
                Some(Class::Gpr) => (1_u32 << index & !1).into(),
                Some(Class::Fpr) if field.info.bits() == 64 && subtarget.fp_mode() != FpMode::Wide => {
                    3 << (32 + (index & !1))
                }
                Some(Class::Fpr | Class::Vector) => 1 << (32 + index),
                Some(Class::Accumulator) => HI_LO,
                Some(Class::Fcc) => CONDITIONS,
                _ => 0,
            };
            reads |= if field.info.is_use() { named } else { 0 };
            writes |= if field.info.is_def() { named } else { 0 };
        }
        // The conditions of coprocessors 0, 2 and 3 are no operands, and any move to one may change them.
        if self.tests_coprocessor() {
            reads |= CONDITIONS;
        }
        if self.is(Pipeline::TO_COPROCESSOR | Pipeline::COPROCESSOR) {
            writes |= CONDITIONS;
        }
        (reads, writes)
    }

    /// How many instructions must stand between this one and `next`, or any instruction for `None`.
    #[inline]
    fn gap_before(&self, next: Option<&Issued>, subtarget: &Subtarget) -> usize {
        // The slot stays forbidden whatever ISA a `.set` has named since.
        if self.has(InstFlags::FORBIDDEN_SLOT) {
            return usize::from(next.is_none_or(|next| next.row.traits.stays_out_of_slots()));
        }
        if subtarget.has(MIPS32) { 0 } else { self.old_gap_before(next, subtarget) }
    }

    /// Before MIPS32, the hardware does not wait for every result.
    fn old_gap_before(&self, next: Option<&Issued>, subtarget: &Subtarget) -> usize {
        let (reads, writes) = self.reads_and_writes(subtarget);
        let (next_reads, next_writes) =
            next.map_or((Mask::MAX, Mask::MAX), |next| next.reads_and_writes(subtarget));
        let is_load = self.has(InstFlags::MAY_LOAD);
        let waits_for = |results| subtarget.processor.interlocks.contains(results);
        let is_late = match is_load {
            true if self.is(Pipeline::TO_COPROCESSOR) => !subtarget.has(MIPS2),
            true => subtarget.has_load_delay(),
            false => !subtarget.has(MIPS4_OR_32) && !waits_for(Interlocks::MOVES),
        };
        let guards_hi_lo = waits_for(Interlocks::HI_LO) || self.is(Pipeline::KEEPS_PRODUCT);
        let needs = |registers: Mask| usize::from(writes & next_reads & registers != 0);
        if reads & next_writes & HI_LO != 0 && !guards_hi_lo {
            2
        } else if !is_late || subtarget.has(MIPS16) {
            0
        } else if self.is(Pipeline::TO_COPROCESSOR) && writes & FLOAT != 0 {
            // The other half of a double is as late as the half that is written.
            let pair = (writes & FLOAT).trailing_zeros() & !1;
            let has_pairs = subtarget.fp_mode() != FpMode::Wide && !subtarget.has_only_singles();
            let late = if has_pairs { 3 << pair } else { writes };
            usize::from(next_reads & late != 0)
        } else if self.is(Pipeline::TO_COPROCESSOR) && !is_load {
            (2 * needs(CONDITIONS)).max(usize::from(next.is_none_or(Issued::reads_coprocessor)))
        } else if is_load || self.is(Pipeline::FROM_COPROCESSOR) {
            // `lwl` and `lwr` take the old value from the pipeline, so they can follow a load of it.
            let merges = next.is_some_and(|next| {
                next.has(InstFlags::MAY_LOAD)
                    && next.row.fields[0].info.is_use()
                    && next.registers()[2] != self.registers()[0]
            });
            if merges { 0 } else { needs(GENERAL) }
        } else {
            needs(CONDITIONS)
        }
    }

    /// Whether this instruction can go from before `branch` into its delay slot.
    pub fn can_follow(&self, branch: &Issued, subtarget: &Subtarget) -> bool {
        let (reads, writes) = self.reads_and_writes(subtarget);
        let (branch_reads, branch_writes) = branch.reads_and_writes(subtarget);
        let may_set_condition = self.is(Pipeline::COPROCESSOR)
            && !self.is(Pipeline::FROM_COPROCESSOR)
            && branch_reads & CONDITIONS != 0;
        !self.row.traits.stays_out_of_slots()
            && !may_set_condition
            && writes & (branch_reads | branch_writes) == 0
            && reads & branch_writes == 0
    }
}
