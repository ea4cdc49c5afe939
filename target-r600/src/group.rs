//! ALU groups: up to five instructions that issue together, and their literals.

use mc_core::support::{INLINE, Variant};
use mc_core::{EncodeError, MCInst, Operand, Reg};
use smallvec::SmallVec;

use crate::isa::form::Layout;
use crate::isa::{self, Row, Unit};
use crate::modifiers::{LAST, SLOT};
use crate::reg::{self, class, sel};
use crate::{Generation, Subtarget, build};

/// Why instructions do not form a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GroupError {
    /// There are no instructions.
    #[error("an ALU group needs an instruction")]
    Empty,
    /// An instruction is not an ALU instruction.
    #[error("{name} is not an ALU instruction")]
    NotAlu {
        /// The opcode's name.
        name: &'static str,
    },
    /// There are more instructions than slots.
    #[error("an ALU group has only {limit} slots; end the group with '*' before this instruction")]
    TooManySlots {
        /// Five, or four on Cayman.
        limit: u8,
    },
    /// Two instructions need the same slot.
    #[error("slot {slot} of this ALU group is used twice; end the group with '*' before this instruction")]
    SlotUsedTwice {
        /// `X`, `Y`, `Z`, `W`, or `T` for the scalar slot.
        slot: char,
    },
    /// The sources have more than four different values.
    #[error("an ALU group has only 4 literal slots; end the group with '*' before this instruction")]
    TooManyLiterals,
    /// Some sources are values, and others name a literal slot.
    #[error("an ALU group must either give its literals as values or name their slots, not both")]
    MixedLiterals,
    /// The literals that are given are not those that the sources name.
    #[error("the ALU group reads {needed} literal slots, but {given} are given")]
    LiteralCount {
        /// The slots up to the last that is read.
        needed: u8,
        /// How many literals there are.
        given: usize,
    },
    /// An instruction has no encoding.
    #[error(transparent)]
    Encode(#[from] EncodeError),
}

pub(crate) const MOST_SLOTS: usize = 5;
pub(crate) const SCALAR_SLOT: u8 = 4;

pub(crate) fn slot_name(slot: u8) -> char {
    b"XYZWT"[usize::from(slot)].into()
}

impl Generation {
    /// The slots of an ALU group.
    pub(crate) fn slot_count(self) -> usize {
        if self == Self::Cayman { MOST_SLOTS - 1 } else { MOST_SLOTS }
    }
}

/// The literal slots up to the last that a stored operand reads. A direct read of the local data share
/// takes its address from the first two.
#[inline(always)]
fn literal_slots_read((variant, value): (Variant, u64)) -> u8 {
    /// By the low bits of the register's index.
    static COUNTS: [u8; 1024] = {
        let mut counts = [0; 1024];
        let mut channel = 0;
        while channel < 4 {
            counts[4 * sel::LITERAL as usize + channel] = channel as u8 + 1;
            counts[4 * sel::LDS_DIRECT as usize + channel] = 2;
            counts[4 * sel::LDS_DIRECT as usize + 4 + channel] = 2;
            channel += 1;
        }
        counts
    };
    let first = Operand::from(Reg::new(class::INPUT, 0)).split().1;
    let is_input = (variant == Variant::Reg) & (value >> 10 == first >> 10);
    COUNTS[if is_input { value as usize % COUNTS.len() } else { 0 }]
}

/// The slots that a group has used so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Occupancy {
    /// A bit for each slot.
    pub slots: u8,
    /// The literal slots up to the last that a source names.
    pub literals: u8,
}

impl Occupancy {
    pub fn is_empty(self) -> bool {
        self.slots == 0
    }

    #[cold]
    fn conflict(self, slot: u8, generation: Generation) -> GroupError {
        let limit = generation.slot_count() as u8;
        if self.slots.count_ones() == limit.into() {
            GroupError::TooManySlots { limit }
        } else {
            GroupError::SlotUsedTwice { slot: slot_name(slot) }
        }
    }

    /// Finds a slot for `inst` as the hardware does. Unless `strict`, it allows what llc emits too.
    #[inline(always)]
    pub fn add(
        &mut self,
        inst: &MCInst,
        row: &Row,
        generation: Generation,
        strict: bool,
    ) -> Result<u8, GroupError> {
        let slots = inst.slots();
        let has_destination = row.form.layout == Layout::Alu;
        let channel =
            if has_destination { slots.values[0] as u8 % 4 } else { SLOT.value(inst.modifiers()) as u8 };
        let is_taken = |slot: u8| self.slots >> slot & 1 == 1;
        let unit = row.units[generation as usize];
        let is_scalar_only = (unit == Unit::Scalar) | (strict & (unit == Unit::LooseScalar));
        let takes_scalar = is_scalar_only | (is_taken(channel) & (unit != Unit::Vector));
        let slot = if takes_scalar & (generation != Generation::Cayman) { SCALAR_SLOT } else { channel };
        if is_taken(slot) {
            return Err(self.conflict(if is_scalar_only { slot } else { channel }, generation));
        }
        self.slots |= 1 << slot;
        let operands = slots.variants.into_iter().zip(slots.values);
        self.literals = operands.map(literal_slots_read).fold(self.literals, u8::max);
        Ok(slot)
    }
}

/// The values of a group's literal slots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Literals(SmallVec<[Operand; 4]>);

impl Literals {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives each value among the sources of `inst` a slot, and makes the source name it.
    pub fn take_from(&mut self, inst: &mut MCInst) -> Result<(), GroupError> {
        if inst.operand_count() <= INLINE
            && inst.slots().variants[..inst.operand_count()].iter().all(|it| *it == Variant::Reg)
        {
            return Ok(());
        }
        let bits = |value: Operand| match value {
            Operand::F32(bits) => bits.into(),
            Operand::Imm(negative @ -0x8000_0000..0) => (negative as u32).into(),
            _ => value,
        };
        for place in 0..inst.operand_count() {
            let Some(value) = inst.operand(place).filter(|operand| operand.reg().is_none()) else { continue };
            let slot = self.0.iter().position(|known| bits(*known) == bits(value)).unwrap_or(self.0.len());
            if slot == 4 {
                return Err(GroupError::TooManyLiterals);
            }
            if slot == self.0.len() {
                self.0.push(value);
            }
            inst.set_operand(place, reg::source_reg(sel::LITERAL, slot as u32));
        }
        Ok(())
    }

    /// The `LITERALS` instructions that follow the group.
    pub fn pairs(&self) -> impl Iterator<Item = MCInst> {
        self.0.chunks(2).map(|pair| build::literals(pair[0], pair.get(1).copied().unwrap_or(Operand::Imm(0))))
    }
}

/// Checks a group one instruction at a time.
#[derive(Clone, Debug, Default)]
pub(crate) struct GroupBuilder {
    /// Counts only the literal slots that sources named themselves.
    pub occupancy: Occupancy,
    pub literals: Literals,
}

impl GroupBuilder {
    pub fn add(&mut self, target: &Subtarget, inst: &mut MCInst) -> Result<(), GroupError> {
        let row = isa::row(inst.opcode()).ok_or(EncodeError::ForeignOpcode)?;
        target.check_encodable(row)?;
        if !row.is_alu() {
            return Err(GroupError::NotAlu { name: row.desc.name() });
        }
        self.occupancy.add(inst, row, target.generation(), false)?;
        self.literals.take_from(inst)?;
        if self.occupancy.literals > 0 && !self.literals.is_empty() {
            Err(GroupError::MixedLiterals)
        } else {
            Ok(())
        }
    }
}

/// ALU instructions that issue together, with their literals. All of them read before any writes.
///
/// ```
/// use target_r600::reg::{Channel::*, Gpr};
/// use target_r600::{Group, Subtarget, build};
///
/// let target = Subtarget::new("r600")?.with_cpu("rv770")?;
/// let (x, y) = (Gpr::new(0, X), Gpr::new(0, Y));
/// let group = Group::new(&target, [build::add(x, x, 2.5), build::mul(y, y, 2.5)])?;
/// assert_eq!(group.literals(), [2.5f32.into()]);
/// assert_eq!(group.size(), 24);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub(crate) insts: SmallVec<[MCInst; 1]>,
    literals: Literals,
}

impl Group {
    /// A group whose sources give their literals as values. It sets [`LAST`] on the last instruction alone.
    pub fn new(target: &Subtarget, insts: impl IntoIterator<Item = MCInst>) -> Result<Self, GroupError> {
        Self::with_literals(target, insts, &[])
    }

    /// A group whose sources name their slots, with [`Src::literal`](crate::reg::Src::literal).
    pub fn with_literals(
        target: &Subtarget,
        insts: impl IntoIterator<Item = MCInst>,
        literals: &[Operand],
    ) -> Result<Self, GroupError> {
        let mut builder = GroupBuilder::default();
        let mut checked = SmallVec::<[MCInst; 1]>::new();
        for mut inst in insts {
            builder.add(target, &mut inst)?;
            inst.set_modifiers(inst.modifiers() & !LAST.mask());
            checked.push(inst);
        }
        let last = checked.last_mut().ok_or(GroupError::Empty)?;
        last.set_modifiers(last.modifiers() | LAST.mask());
        let needed = builder.occupancy.literals;
        let given = literals.len();
        if !(usize::from(needed)..=usize::from(needed).next_multiple_of(2)).contains(&given) {
            return Err(GroupError::LiteralCount { needed, given });
        }
        builder.literals.0.extend_from_slice(literals);
        Ok(Self { insts: checked, literals: builder.literals })
    }

    /// The instructions. Their sources name literal slots, and hold no values.
    pub fn insts(&self) -> &[MCInst] {
        &self.insts
    }

    /// The values of the literal slots, from `literal.x` on.
    pub fn literals(&self) -> &[Operand] {
        &self.literals.0
    }

    /// The encoded size in bytes.
    pub fn size(&self) -> usize {
        8 * (self.insts.len() + self.literals.0.len().div_ceil(2))
    }

    /// Shows `visit` the instructions, then the `LITERALS` that follow them.
    #[inline]
    pub(crate) fn each_word<E>(&self, mut visit: impl FnMut(&MCInst) -> Result<(), E>) -> Result<(), E> {
        self.insts.iter().try_for_each(&mut visit)?;
        self.literals.pairs().try_for_each(|pair| visit(&pair))
    }
}
