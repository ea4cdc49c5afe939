//! The rules that an ALU group must keep for the hardware to run it.
//!
//! Any group has an encoding, so nothing here stops the encoder. The assembler turns a [`Violation`] into a
//! warning, and lowering either avoids it or fails.

mod ports;

use std::fmt;

use mc_core::{MCInst, Opcode};
use smallvec::SmallVec;

pub(crate) use self::ports::Source;
use crate::group::{MOST_SLOTS, Occupancy, SCALAR_SLOT, slot_name};
use crate::info::reads_address_register;
use crate::isa::{self, Row, Span};
use crate::modifiers::{BANK_SWIZZLE, BankSwizzle, MASKED, PRED_SEL};
use crate::reg::Marked;
use crate::{Generation, Group, GroupError, Subtarget, mark, reg};

/// Why the hardware cannot run an ALU group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// An instruction has no slot that can run it.
    #[error(transparent)]
    Slots(#[from] GroupError),
    /// An instruction that takes several slots is missing from some.
    #[error("{name} must fill {slots}")]
    Incomplete {
        /// The instruction's mnemonic.
        name: &'static str,
        /// The slots that it needs, in words.
        slots: &'static str,
    },
    /// The instructions are not in the order of their slots.
    #[error(
        "slot {later} follows slot {earlier} in this ALU group; the order must be X, Y, Z, W, and the scalar slot T"
    )]
    SlotOrder {
        /// `Y`, `Z`, `W` or `T`.
        earlier: char,
        /// The slot of the next instruction.
        later: char,
    },
    /// The scalar slot writes the channel of a register that a vector slot writes.
    #[error(
        "T{register}.{channel} is written twice in this ALU group; end the group with '*' between the two"
    )]
    WrittenTwice {
        /// The register's number.
        register: u32,
        /// `X`, `Y`, `Z` or `W`.
        channel: char,
    },
    /// A queue of the local data share is read while it holds nothing.
    #[error("a result queue is read, but no earlier group of this clause has left a result in it")]
    EmptyQueue,
    /// A group both loads the address register and uses it.
    #[error("AR.x is used in the group that loads it; it is ready only in the next group")]
    AddressNotReady,
    /// The address register is used, but the clause has not loaded it.
    #[error("AR.x is used before its clause loads it; it does not last from one clause to the next")]
    AddressNotLoaded,
    /// `PV` or `PS` is read at the start of a clause.
    #[error("PV and PS are the previous group's results, but this group is the first of its clause")]
    NoPreviousGroup,
    /// `PV` is read from a slot that was empty, or whose instruction has no result.
    #[error("PV.{channel} is read, but the previous group left no result in slot {channel}{}",
            if *.has_scalar { "; the result of its scalar slot is PS" } else { "" })]
    NoVectorResult {
        /// `X`, `Y`, `Z` or `W`.
        channel: char,
        /// Whether the previous group used its scalar slot.
        has_scalar: bool,
    },
    /// `PS` is read after a group whose scalar slot gave no result.
    #[error("PS is read, but the previous group left no result in its scalar slot")]
    NoScalarResult,
    /// `PS` is read on Cayman.
    #[error("Cayman has no scalar slot, so PS does not exist; read PV")]
    NoScalarSlot,
    /// The group reads too many constants.
    #[error("the ALU group needs more constant read ports than there are: it may read {limit}")]
    ConstantPorts {
        /// What the ports can read, in words.
        limit: &'static str,
    },
    /// All three sources of the scalar slot are constants.
    #[error("the scalar slot reads at most two constants, literals and built-in ones included")]
    ScalarConstants,
    /// The bank swizzles do not serve the group, but others would.
    #[error("the bank swizzles of this ALU group do not fit the register read ports; write {0}, or BS:AUTO")]
    WrongSwizzles(Swizzles),
    /// No bank swizzles serve the group.
    #[error(
        "no bank swizzle fits this ALU group to the register read ports, which read one register of each \
         channel in each of three cycles; split the group"
    )]
    RegisterPorts,
}

/// The bank swizzles that would make a group legal. It displays as the changes to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzles([Option<BankSwizzle>; MOST_SLOTS]);

impl Swizzles {
    /// The swizzle for the instruction at `place` in the group, if it needs another than it has.
    pub fn change(&self, place: usize) -> Option<BankSwizzle> {
        self.0.get(place).copied().flatten()
    }
}

impl fmt::Display for Swizzles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for (place, ordinal) in ["first", "second", "third", "fourth", "fifth"].into_iter().enumerate() {
            if let Some(swizzle) = self.change(place) {
                write!(f, "{separator}BS:{swizzle} on its {ordinal} instruction")?;
                separator = " and ";
            }
        }
        Ok(())
    }
}

/// What the rules need to know of one instruction.
#[derive(Clone, Copy, Debug)]
struct Member {
    opcode: Opcode,
    slot: u8,
    swizzle: u8,
    sources: [Source; 3],
    write: Option<Write>,
}

/// The channel of a general register that an instruction writes.
#[derive(Clone, Copy, Debug)]
struct Write {
    register: u32,
    channel: u32,
    is_relative: bool,
    /// Its [`PRED_SEL`], which is 0 if it always runs.
    condition: u8,
}

impl Write {
    fn of(inst: &MCInst, row: &Row) -> Option<Self> {
        if !row.has_result || MASKED.is_in(inst.modifiers()) {
            return None;
        }
        let Marked(destination, marks) = Marked::of(inst, 0);
        let (register, channel) = reg::source_parts(destination)?;
        let condition = PRED_SEL.value(inst.modifiers()) as u8;
        Some(Self { register, channel, is_relative: marks & mark::RELATIVE != 0, condition })
    }

    fn collides_with(self, other: Self) -> bool {
        let place = |write: Self| (write.register, write.channel, write.is_relative);
        let takes_turns = self.condition != 0 && other.condition != 0 && self.condition != other.condition;
        place(self) == place(other) && !takes_turns
    }
}

/// A group as the hardware issues it: each instruction in its slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Issue {
    members: SmallVec<[Member; MOST_SLOTS]>,
    occupancy: Occupancy,
    /// A bit for each member whose instruction works with one swizzle only.
    pinned: u8,
    /// A bit for each slot that leaves a value in `PV` or `PS`.
    results: u8,
    has_wide_member: bool,
    loads_address: bool,
    uses_address: bool,
    /// How many results it puts in the queues of the local data share.
    queued: u8,
}

impl Issue {
    pub fn of(insts: &[MCInst], generation: Generation) -> Result<Self, GroupError> {
        let mut issue = Self::default();
        for inst in insts {
            let row = isa::row(inst.opcode()).ok_or(mc_core::EncodeError::ForeignOpcode)?;
            issue.add(inst, row, generation)?;
        }
        Ok(issue)
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    #[inline]
    pub fn add(&mut self, inst: &MCInst, row: &Row, generation: Generation) -> Result<(), GroupError> {
        let slot = self.occupancy.add(inst, row, generation, true)?;
        let mut sources = [Source::Portless; 3];
        for (source, place) in sources.iter_mut().zip(row.first_source()..inst.operand_count()) {
            *source = Source::of(inst, place);
        }
        if BANK_SWIZZLE.is_in(row.form.defaults) {
            self.pinned |= 1 << self.members.len();
        }
        self.results |= u8::from(row.has_result) << slot;
        self.has_wide_member |= needed_slots(row, slot, generation).is_some();
        self.loads_address |= row.desc.implicit_defs().contains(&reg::ADDRESS);
        self.uses_address |= reads_address_register(inst);
        let swizzle = BANK_SWIZZLE.value(inst.modifiers()) as u8;
        self.queued += u8::from(row.queues_result);
        let write = Write::of(inst, row);
        self.members.push(Member { opcode: inst.opcode(), slot, swizzle, sources, write });
        Ok(())
    }

    /// The slot of the instruction at `place`.
    pub fn slot(&self, place: usize) -> usize {
        self.members[place].slot.into()
    }

    /// The bank swizzle of the instruction at `place`.
    pub fn swizzle(&self, place: usize) -> i64 {
        self.members[place].swizzle.into()
    }

    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.members.iter().flat_map(|member| member.sources)
    }

    /// Checks that the instructions stand in the order of their slots.
    pub fn check_order(&self) -> Result<(), Violation> {
        match self.members.windows(2).find(|pair| pair[0].slot > pair[1].slot) {
            Some(pair) => {
                Err(Violation::SlotOrder { earlier: slot_name(pair[0].slot), later: slot_name(pair[1].slot) })
            }
            None => Ok(()),
        }
    }

    /// Each vector slot writes a channel of its own, so only the scalar slot can collide.
    fn check_writes(&self) -> Result<(), Violation> {
        let is_scalar = |member: &&Member| member.slot == SCALAR_SLOT;
        let Some(scalar) = self.members.iter().find(is_scalar).and_then(|member| member.write) else {
            return Ok(());
        };
        let mut others = self.members.iter().filter(|member| !is_scalar(member));
        if others.any(|member| member.write.is_some_and(|write| write.collides_with(scalar))) {
            let channel = slot_name(scalar.channel as u8);
            return Err(Violation::WrittenTwice { register: scalar.register, channel });
        }
        Ok(())
    }

    fn check_spans(&self, generation: Generation) -> Result<(), Violation> {
        if !self.has_wide_member {
            return Ok(());
        }
        for member in &self.members {
            let Some(row) = isa::row(member.opcode) else { continue };
            let Some((needed, slots)) = needed_slots(row, member.slot, generation) else { continue };
            let copies = self.members.iter().filter(|other| other.opcode == member.opcode);
            let filled = copies.fold(0, |filled, copy| filled | 1 << copy.slot);
            if needed & !filled != 0 {
                return Err(Violation::Incomplete { name: row.text, slots });
            }
        }
        Ok(())
    }
}

/// The slots that must all hold `row` if `slot` does, as bits and in words.
#[inline]
fn needed_slots(row: &Row, slot: u8, generation: Generation) -> Option<(u8, &'static str)> {
    let is_replicated = row.is_replicated(generation);
    match row.span {
        Span::Four => Some((0b1111, "all four vector slots of its group")),
        Span::FourOnCayman if is_replicated => {
            Some((0b1111, "all four slots of its group, as Cayman has no scalar slot"))
        }
        Span::Pair if slot < 2 => Some((0b0011, "slots X and Y of its group")),
        Span::Pair => Some((0b1100, "slots Z and W of its group")),
        _ if is_replicated => Some((0b0111, "slots X, Y and Z of its group, as Cayman has no scalar slot")),
        _ => None,
    }
}

/// What the earlier groups of a clause leave for the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct History {
    /// The previous group's [`Issue::results`], if the clause has such a group.
    results: Option<u8>,
    has_address: bool,
    /// How many results wait in queue A.
    queued: u8,
    /// Queue B gets only the second of two results, so it is not counted.
    has_queued: bool,
}

impl History {
    /// After code that cannot be seen, which may have left anything.
    pub const UNKNOWN: Self =
        Self { results: Some(u8::MAX), has_address: true, queued: u8::MAX, has_queued: true };

    /// Checks the rules that no choice of swizzles affects, and moves past the group.
    pub fn advance(&mut self, issue: &Issue, generation: Generation) -> Result<(), Violation> {
        let before = *self;
        self.results = Some(issue.results);
        self.has_address |= issue.loads_address;
        let pops = issue.sources().any(|source| source == Source::Queue { is_first: true, pops: true });
        self.queued = self.queued.saturating_sub(pops.into()).saturating_add(issue.queued);
        self.has_queued |= issue.queued != 0;
        issue.check_spans(generation)?;
        issue.check_writes()?;
        if issue.uses_address && issue.loads_address {
            return Err(Violation::AddressNotReady);
        }
        if issue.uses_address && !before.has_address {
            return Err(Violation::AddressNotLoaded);
        }
        for source in issue.sources() {
            match source {
                Source::Previous { slot } => before.check_result(slot, generation)?,
                Source::Queue { is_first, .. } if !before.has_queued || is_first && before.queued == 0 => {
                    return Err(Violation::EmptyQueue);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_result(self, slot: u8, generation: Generation) -> Result<(), Violation> {
        let has_result = |slot: u8| self.results.is_some_and(|results| results >> slot & 1 == 1);
        match slot {
            SCALAR_SLOT if generation == Generation::Cayman => Err(Violation::NoScalarSlot),
            _ if has_result(slot) => Ok(()),
            _ if self.results.is_none() => Err(Violation::NoPreviousGroup),
            SCALAR_SLOT => Err(Violation::NoScalarResult),
            _ => Err(Violation::NoVectorResult {
                channel: reg::SELECTORS[usize::from(slot)].into(),
                has_scalar: has_result(SCALAR_SLOT),
            }),
        }
    }
}

impl Subtarget {
    /// The rules that the groups of one ALU clause break, each with its group's place in `groups`.
    ///
    /// ```
    /// use target_r600::reg::{Channel::*, Gpr};
    /// use target_r600::{Group, Subtarget, build};
    ///
    /// let target = Subtarget::new("r600")?.with_cpu("rv770")?;
    /// let [a, b] = [1, 2].map(|number| Gpr::new(number, X));
    /// let mut group = Group::new(&target, [build::mov(Gpr::new(0, X), a), build::mov(Gpr::new(0, Y), b)])?;
    /// assert_eq!(target.check_clause(&[group.clone()]).len(), 1);
    /// group.choose_swizzles(&target)?;
    /// assert_eq!(target.check_clause(&[group]), []);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_clause(&self, groups: &[Group]) -> Vec<(usize, Violation)> {
        let generation = self.generation();
        let mut history = History::default();
        let mut violations = Vec::new();
        for (place, group) in groups.iter().enumerate() {
            match Issue::of(group.insts(), generation) {
                Ok(issue) => {
                    let results = [
                        issue.check_order(),
                        history.advance(&issue, generation),
                        issue.check_ports(generation),
                    ];
                    violations.extend(results.into_iter().filter_map(Result::err).map(|it| (place, it)));
                }
                Err(error) => {
                    history = History::UNKNOWN;
                    violations.push((place, error.into()));
                }
            }
        }
        violations
    }
}

impl Group {
    /// Gives the instructions bank swizzles that fit the read ports. Those that they have stay if they do.
    pub fn choose_swizzles(&mut self, target: &Subtarget) -> Result<(), Violation> {
        choose_swizzles(&mut self.insts, target.generation())
    }
}

/// As [`Group::choose_swizzles`], for sources that may still be values or elements of constant buffers.
pub(crate) fn choose_swizzles(insts: &mut [MCInst], generation: Generation) -> Result<(), Violation> {
    let mut issue = Issue::of(insts, generation)?;
    issue.check_constants(generation)?;
    if !issue.choose_swizzles(u8::MAX) {
        return Err(Violation::RegisterPorts);
    }
    for (place, inst) in insts.iter_mut().enumerate() {
        inst.set_modifiers(BANK_SWIZZLE.replace(inst.modifiers(), issue.swizzle(place)));
    }
    Ok(())
}
