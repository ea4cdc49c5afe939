//! Making an ALU group fit the read ports.
//!
//! Other bank swizzles are nearly always enough. Failing that, a group of masked moves goes in front, and hands
//! some sources over in `PV` and `PS`, which need no port. That takes no register, and the group still reads
//! everything before it writes. A group that needs more copies than there are slots is split.

use mc_core::{InstFlags, MCInst, Operand};
use smallvec::SmallVec;

use super::LowerReason;
use super::inserter::reads_queue;
use crate::group::{MOST_SLOTS, SCALAR_SLOT};
use crate::isa::{self, Row, Span};
use crate::modifiers::{MASKED, Modify, PRED_SEL, UPDATE_EXEC_MASK, UPDATE_PRED};
use crate::reg::{self, Marked, sel};
use crate::rules::{History, Issue, Source, choose_swizzles};
use crate::{Generation, mark, op};

/// The instructions of one group.
pub(super) type Insts = SmallVec<[MCInst; MOST_SLOTS]>;

/// Follows the groups of one run, as the list has them.
#[derive(Debug, Default)]
pub(super) struct Legalizer {
    history: History,
    /// For each slot of the previous group, the register that is sure to hold its result.
    results: [Option<Operand>; MOST_SLOTS],
    /// The previous group was split, so `PV` and `PS` are not what the list means by them.
    was_split: bool,
}

impl Legalizer {
    /// Legal groups that do what `insts` would do as one.
    pub fn take(&mut self, mut insts: Insts, generation: Generation) -> Result<Vec<Insts>, LowerReason> {
        let issue = Issue::of(&insts, generation)?;
        self.history.advance(&issue, generation)?;
        if self.was_split {
            self.read_results_from_registers(&mut insts);
            if insts.iter().any(reads_previous) {
                return Err(LowerReason::Rule(
                    "the previous group had to be split, so a result that it writes to no register is lost",
                ));
            }
        }
        let kept_whole = keep_whole(&insts, generation);
        self.was_split = kept_whole.is_none();
        let mut groups = match kept_whole {
            Some(groups) => groups,
            None => {
                self.read_results_from_registers(&mut insts);
                split(&insts, generation).ok_or(LowerReason::Rule(
                    "the ALU group needs more read ports than there are, and cannot be split; \
                     copy some of its sources to registers in other channels first",
                ))?
            }
        };
        self.results = Default::default();
        for (place, inst) in insts.iter().enumerate() {
            let is_overwritten = (0..insts.len()).any(|other| other != place && clash(inst, &insts[other]));
            if let Some(Marked(register, 0)) = written(inst)
                && !is_overwritten
                && !PRED_SEL.is_in(inst.modifiers())
            {
                self.results[issue.slot(place)] = Some(register);
            }
        }
        for group in &mut groups {
            sort_by_slot(group, generation)?;
        }
        Ok(groups)
    }

    fn read_results_from_registers(&self, insts: &mut [MCInst]) {
        for inst in insts {
            for place in source_places(inst) {
                if let Source::Previous { slot } = Source::of(inst, place)
                    && let Some(register) = self.results[usize::from(slot)]
                {
                    inst.set_operand(place, register);
                }
            }
        }
    }
}

/// The hardware takes a group's instructions in the order of their slots.
fn sort_by_slot(insts: &mut Insts, generation: Generation) -> Result<(), LowerReason> {
    let issue = Issue::of(insts, generation)?;
    let mut places: SmallVec<[usize; MOST_SLOTS]> = (0..insts.len()).collect();
    places.sort_by_key(|place| issue.slot(*place));
    if !places.is_sorted() {
        *insts = places.into_iter().map(|place| insts[place].clone()).collect();
    }
    Ok(())
}

fn source_places(inst: &MCInst) -> std::ops::Range<usize> {
    isa::row(inst.opcode()).map_or(0, Row::first_source)..inst.operand_count()
}

fn reads_previous(inst: &MCInst) -> bool {
    source_places(inst).any(|place| matches!(Source::of(inst, place), Source::Previous { .. }))
}

fn written(inst: &MCInst) -> Option<Marked> {
    let has_destination = source_places(inst).start > 0;
    (has_destination && !MASKED.is_set(inst)).then(|| Marked::of(inst, 0))
}

/// Whether two operands may be the same channel of one general register.
fn may_overlap(a: Marked, b: Marked) -> bool {
    let parts = |operand| reg::source_parts(operand).filter(|(number, _)| *number < reg::GPR_COUNT);
    let Some((a_number, a_channel)) = parts(a.0) else { return false };
    let Some((b_number, b_channel)) = parts(b.0) else { return false };
    let is_relative = (a.1 | b.1) & mark::RELATIVE != 0;
    a_channel == b_channel && (a_number == b_number || is_relative)
}

/// Whether two instructions may write the same place.
fn clash(a: &MCInst, b: &MCInst) -> bool {
    written(a).zip(written(b)).is_some_and(|(a, b)| may_overlap(a, b))
}

/// The group under swizzles that fit, after any moves that it needs.
fn keep_whole(insts: &Insts, generation: Generation) -> Option<Vec<Insts>> {
    let mut group = insts.clone();
    if choose_swizzles(&mut group, generation).is_ok() {
        return Some(vec![group]);
    }
    // The moves replace PV and PS, so they must pass on those that the group reads.
    let mut passed_on = Vec::new();
    let mut candidates = Vec::new();
    for inst in insts {
        for place in source_places(inst) {
            let Marked(operand, marks) = Marked::of(inst, place);
            let list = match Source::of(inst, place) {
                Source::Previous { .. } => &mut passed_on,
                Source::Queue { .. } | Source::Portless => continue,
                _ if marks & mark::RELATIVE != 0 => continue,
                _ => &mut candidates,
            };
            if !list.contains(&operand) {
                list.push(operand);
            }
        }
    }
    let room = generation.slot_count().saturating_sub(passed_on.len());
    for count in 1..=room as u32 {
        for chosen in (0..1u32 << candidates.len()).filter(|set| set.count_ones() == count) {
            let mut copied = passed_on.clone();
            copied.extend(members(&candidates, chosen).copied());
            let mut group = reading_copies(insts, &copied);
            if choose_swizzles(&mut group, generation).is_ok() {
                let mut groups = moves(&copied, generation)?;
                groups.push(group);
                return Some(groups);
            }
        }
    }
    None
}

/// The items whose bits are in `set`.
fn members<T>(items: &[T], set: u32) -> impl Iterator<Item = &T> {
    items.iter().enumerate().filter(move |(place, _)| set >> place & 1 == 1).map(|(_, item)| item)
}

/// `PV` or `PS`.
fn result_of(slot: usize) -> Operand {
    let is_scalar = slot == usize::from(SCALAR_SLOT);
    if is_scalar { reg::source_reg(sel::PS, 0) } else { reg::source_reg(sel::PV, slot as u32) }.into()
}

/// `insts`, with each of `copied` read from the slot that has its place in that list.
fn reading_copies(insts: &Insts, copied: &[Operand]) -> Insts {
    let mut group = insts.clone();
    for inst in &mut group {
        for place in source_places(inst) {
            let Marked(operand, marks) = Marked::of(inst, place);
            if let Some(slot) = copied.iter().position(|copy| *copy == operand)
                && marks & mark::RELATIVE == 0
            {
                inst.set_operand(place, result_of(slot));
            }
        }
    }
    group
}

/// Groups that leave `copied` in the slots from X on. The moves need ports too, so there may be several groups, of
/// which each passes on what the last had.
fn moves(copied: &[Operand], generation: Generation) -> Option<Vec<Insts>> {
    // The fifth move finds slot X taken, and so goes to the scalar slot.
    let masked_move = |slot: usize, source: Operand| {
        let destination = reg::source_reg(0, slot as u32 % 4);
        isa::assemble(op::MOV, [Marked(destination.into(), 0), Marked(source, 0)]).set(MASKED)
    };
    let mut groups = Vec::new();
    let mut group = Insts::new();
    for (slot, source) in copied.iter().enumerate() {
        group.push(masked_move(slot, *source));
        if choose_swizzles(&mut group, generation).is_err() {
            group.pop();
            groups.push(group);
            group = (0..slot).map(|earlier| masked_move(earlier, result_of(earlier))).collect();
            group.push(masked_move(slot, *source));
            choose_swizzles(&mut group, generation).ok()?;
        }
    }
    groups.push(group);
    Some(groups)
}

/// Runs some of `insts` ahead of the others.
fn split(insts: &Insts, generation: Generation) -> Option<Vec<Insts>> {
    let is_chained = |inst: &MCInst| isa::row(inst.opcode()).is_some_and(|row| row.span == Span::Neighbour);
    if insts.iter().any(is_chained) {
        return None;
    }
    let all = (1 << insts.len()) - 1;
    // The largest early part comes first, as that tends to give the fewest groups.
    let mut sets: Vec<u32> = (1..all).collect();
    sets.sort_by_key(|set| set.count_zeros());
    for set in sets {
        let early: Insts = members(insts, set).cloned().collect();
        let late: Insts = members(insts, !set).cloned().collect();
        if !early.iter().all(|inst| can_run_ahead(inst, &late, generation)) || late.iter().any(reads_previous)
        {
            continue;
        }
        let Some(mut groups) = keep_whole(&early, generation) else { continue };
        if let Some(rest) = keep_whole(&late, generation).or_else(|| split(&late, generation)) {
            groups.extend(rest);
            return Some(groups);
        }
    }
    None
}

/// Whether `inst` does nothing but write a register, which none of `late` touches.
fn can_run_ahead(inst: &MCInst, late: &[MCInst], generation: Generation) -> bool {
    let Some(row) = isa::row(inst.opcode()) else { return false };
    let is_replicated = row.is_replicated(generation);
    let takes_one_slot = !matches!(row.span, Span::Pair | Span::Four) && !is_replicated;
    let has_effects = row.first_source() == 0
        || row.implied_destination().is_some()
        || row.desc.flags().contains(InstFlags::UNMODELED_SIDE_EFFECTS)
        || UPDATE_PRED.is_set(inst)
        || UPDATE_EXEC_MASK.is_set(inst)
        || reads_queue(inst);
    let disturbs = |other: &MCInst| {
        let Some(destination) = written(inst) else { return false };
        clash(inst, other)
            || source_places(other).any(|place| may_overlap(destination, Marked::of(other, place)))
    };
    takes_one_slot && !has_effects && !late.iter().any(disturbs)
}
