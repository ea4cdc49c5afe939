//! Carrying the known values of registers along every path, until nothing changes.
//!
//! A label first takes the values of the first path into it, and each later path can only remove
//! some. So code is followed again at most once for each register, and a note that a later path
//! contradicts is withdrawn and never changed.

use std::hint::select_unpredictable;

use target_mips::Abi;

use super::code::Code;
use super::layout::Layout;
use super::ones;
use super::step::{Action, CALLER_SAVED, Marks, Step};
use super::value::Value;
use crate::dis::image::{Note, Place};
use crate::dis::region::Region;

const GP: u8 = 28;
const STACK_POINTERS: [u8; 2] = [29, 30];
/// `$25` holds a function's address on entry, and start-up code finds its own in `$ra`.
const ENTRY_REGISTERS: [u8; 2] = [25, 31];
const ARGUMENTS: u32 = 0xff0;

/// Which registers are known, one bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Known {
    /// Those that have a [`Value`].
    valued: u32,
    /// Those that hold the file's `$gp`. It is by far the commonest value, so it is not stored.
    global: u32,
}

impl Known {
    #[inline(always)]
    fn forget(&mut self, registers: u32) {
        self.valued &= !registers;
        self.global &= !registers;
    }
}

/// What is known at a label.
#[derive(Clone, Copy, Default)]
struct Label {
    known: Known,
    /// The registers whose values start at `first` in [`Flow::saved`]. Bit 0 says that a path has come here.
    saved: u32,
    first: u32,
}

struct Flow<'a> {
    code: Code,
    layout: &'a Layout<'a>,
    region: &'a Region<'a>,
    known: Known,
    values: [Value; 32],
    at_entry: Known,
    labels: Vec<Label>,
    /// For each 64 steps: a bit for each label among them, and how many labels come before.
    ranks: Vec<(u64, u32)>,
    saved: Vec<Value>,
    /// The first step that the sweep has not passed.
    frontier: usize,
    /// Stale places that the sweep has passed.
    pending: Vec<usize>,
    notes: Vec<Note>,
}

/// Gives `code` back with all of its notes and exits.
pub fn follow(code: Code, layout: &Layout<'_>, region: &Region<'_>) -> Code {
    // The ABI has `$gp` set up wherever code uses it.
    let at_entry = Known { valued: 0, global: u32::from(layout.gp.is_some() && layout.is_gp_shared) << GP };
    let mut flow = Flow {
        ranks: vec![(0, 0); code.steps.len().div_ceil(64)],
        notes: Vec::with_capacity(code.steps.len() / 8),
        code,
        layout,
        region,
        known: at_entry,
        values: [Value::Number(0); 32],
        at_entry,
        labels: Vec::new(),
        saved: Vec::new(),
        frontier: 0,
        pending: Vec::new(),
    };
    flow.find_labels();
    flow.find_entries();
    flow.sweep();
    let Flow { mut code, mut notes, .. } = flow;
    notes.retain(|note| {
        code.index_of(note.offset()).is_some_and(|index| code.steps[index].marks.contains(Marks::NOTED))
    });
    notes.append(&mut code.notes);
    notes.sort_by_key(|note| note.offset());
    code.notes = notes;
    code
}

impl Flow<'_> {
    fn find_labels(&mut self) {
        // What cannot be predicted is done with no branch: in vain if need be, on the first step.
        let (mut exits, mut exit_count) = (vec![0; self.code.transfers.len() + 1], 0);
        for &index in &self.code.transfers {
            let step = self.code.steps[index as usize];
            let (is_direct, is_inside) = (step.action <= Action::Call, self.code.target_of(step).is_some());
            let (is_label, is_call) =
                (is_inside & (step.action < Action::Call), is_inside & (step.action == Action::Call));
            let target = select_unpredictable(is_inside, step.number as usize, 0);
            let marks = (u8::from(is_label) * Marks::LABEL.bits())
                | (u8::from(is_call) * (Marks::ENTRY | Marks::STALE).bits());
            self.code.steps[target].marks |= Marks::from_bits_retain(marks);
            self.ranks[target / 64].0 |= u64::from(is_label) << (target % 64);
            exits[exit_count] = self.code.offset_of(step.number as usize);
            exit_count += usize::from(is_direct & !is_inside);
        }
        exits.truncate(exit_count);
        self.code.exits = exits;
        let mut count = 0;
        for (bits, before) in &mut self.ranks {
            (*before, count) = (count, count + bits.count_ones());
        }
        self.labels = vec![Label::default(); count as usize];
    }

    /// Code that nothing falls or branches to is reached in some other way.
    fn find_entries(&mut self) {
        for index in std::mem::take(&mut self.code.transfers).into_iter().map(|index| index as usize) {
            let slot = self.code.slot_of(index);
            // A delay slot that is also a target runs in two settings, so it knows nothing in both.
            if let Some(slot) =
                slot.filter(|slot| self.code.steps[*slot].marks.intersects(Marks::LABEL | Marks::ENTRY))
            {
                self.code.steps[slot].marks |= Marks::ENTRY | Marks::STALE;
                self.pending.push(slot);
            }
            let (action, after) = (self.code.steps[index].action, slot.unwrap_or(index) + 1);
            if action == Action::Branch {
                continue;
            }
            let is_padding =
                |step: &&Step| step.action == Action::Nothing && step.def == 0 && step.marks.is_empty();
            let next = after + self.code.steps[after..].iter().take_while(is_padding).count();
            match self.code.steps.get_mut(next).map(|step| &mut step.marks) {
                None => continue,
                // A function may follow a call that does not return.
                Some(_) if matches!(action, Action::Call | Action::CallRegister) => {}
                Some(marks) if marks.contains(Marks::LABEL) => {
                    *marks |= Marks::DETACHED;
                    if !marks.contains(Marks::ENTRY) {
                        continue;
                    }
                }
                Some(marks) => *marks |= Marks::ENTRY | Marks::STALE,
            }
            self.code.open.push(next);
        }
    }

    /// Goes through the code in order, so that most labels have seen all of their paths when it comes to them.
    fn sweep(&mut self) {
        let is_stale = |step: &Step| step.marks.contains(Marks::STALE);
        while let Some(distance) = self.code.steps[self.frontier..].iter().position(is_stale) {
            self.frontier += distance;
            self.frontier = self.walk(self.frontier).min(self.code.steps.len());
            self.settle();
        }
        self.frontier = self.code.steps.len();
        // A loop that only reaches itself is the start of a function.
        for group in 0..self.ranks.len() {
            let (bits, before) = self.ranks[group];
            for (bit, label) in ones(bits).zip(before as usize..) {
                if self.labels[label].saved == 0 {
                    self.enter(64 * group + bit);
                    self.settle();
                }
            }
        }
    }

    fn settle(&mut self) {
        while let Some(index) = self.pending.pop() {
            if self.code.steps[index].marks.contains(Marks::STALE) {
                self.walk(index);
            }
        }
    }

    fn enter(&mut self, index: usize) {
        let marks = &mut self.code.steps[index].marks;
        if !marks.contains(Marks::ENTRY) {
            *marks |= Marks::ENTRY | Marks::STALE;
            self.pending.push(index);
        }
    }

    #[inline(always)]
    fn label_at(&self, index: usize) -> usize {
        let (bits, before) = self.ranks[index / 64];
        (before + (bits & !(u64::MAX << (index % 64))).count_ones()) as usize
    }

    /// Follows the code from the stale place `index` while that changes something. Returns where it stopped.
    fn walk(&mut self, mut index: usize) -> usize {
        self.resume(index);
        loop {
            let step = self.code.steps[index];
            if step.action < Action::Branch {
                self.execute(index, step);
            } else {
                let (last, goes_on) = self.transfer(index, step);
                if !goes_on {
                    return last + 1;
                }
                index = last;
            }
            index = self.skip(index + 1);
            let Some(next) = self.code.steps.get(index) else { return index };
            if next.marks.intersects(Marks::LABEL | Marks::ENTRY) {
                self.join(index, self.known);
                if !self.code.steps[index].marks.contains(Marks::STALE) {
                    return index;
                }
                self.resume(index);
            }
        }
    }

    /// Passes the steps from `index` on that only make a register unknown, and returns the first other one.
    #[inline(always)]
    fn skip(&mut self, mut index: usize) -> usize {
        let mut known = self.known.valued | self.known.global;
        while let Some(step) = self.code.steps.get(index) {
            let is_dull = (known >> (step.source & 31) & 1 == 0)
                & (step.action < Action::AddUpper)
                & (step.def != GP)
                & step.marks.is_empty();
            if !is_dull {
                break;
            }
            known &= !(1 << (step.def & 31));
            index += 1;
        }
        self.known.forget(!known);
        index
    }

    /// Takes up the registers of the label or entry at `index`.
    #[inline(always)]
    fn resume(&mut self, index: usize) {
        let marks = &mut self.code.steps[index].marks;
        *marks -= Marks::STALE;
        if marks.contains(Marks::ENTRY) {
            self.known = self.at_entry;
            return;
        }
        let label = self.labels[self.label_at(index)];
        self.known = label.known;
        if label.known.valued != 0 {
            for (register, value) in ones(label.saved & !1).zip(&self.saved[label.first as usize..]) {
                self.values[register] = *value;
            }
        }
    }

    /// Brings the registers `known` to the label at `index`. Returns whether that made it stale.
    #[inline(always)]
    fn join(&mut self, index: usize, known: Known) -> bool {
        let marks = self.code.steps[index].marks;
        if marks.contains(Marks::ENTRY) {
            return false;
        }
        let number = self.label_at(index);
        let label = &mut self.labels[number];
        let is_first = label.saved == 0;
        let before =
            select_unpredictable(is_first, Known { valued: u32::MAX, global: u32::MAX }, label.known);
        label.known = Known { valued: before.valued & known.valued, global: before.global & known.global };
        label.saved |= 1;
        if label.known.valued != 0 && is_first {
            (label.saved, label.first) = (known.valued | 1, self.saved.len() as u32);
            self.saved.extend(ones(known.valued).map(|register| self.values[register]));
        } else if label.known.valued != 0 {
            for (register, value) in ones(label.saved & !1).zip(&self.saved[label.first as usize..]) {
                label.known.valued &= !(u32::from(self.values[register] != *value) << register);
            }
        }
        let has_changed = label.known != before;
        self.code.steps[index].marks |= select_unpredictable(has_changed, Marks::STALE, Marks::empty());
        has_changed & !marks.contains(Marks::STALE)
    }

    #[inline(always)]
    fn value(&self, register: u8) -> Option<Value> {
        let register = register & 31;
        if self.known.valued >> register & 1 != 0 {
            Some(self.values[usize::from(register)])
        } else {
            self.layout.gp.filter(|_| self.known.global >> register & 1 != 0).map(Value::Global)
        }
    }

    #[inline(always)]
    fn note(&mut self, index: usize, step: Step, place: Option<Place>, is_pointer: bool) {
        let Some(place) = place else { return };
        self.code.steps[index].marks |= Marks::NOTED;
        if step.marks.contains(Marks::NOTED) {
            return;
        }
        self.notes.push(Note::new(self.code.offset_of(index), place, is_pointer));
        // Code whose address is taken can be reached from anywhere.
        if let Place::Address(address) = place
            && let Some(offset) =
                self.region.offset_of(address).filter(|_| is_pointer || step.action >= Action::Branch)
        {
            match self.code.index_of(offset) {
                Some(target) => self.enter(target),
                None => self.code.exits.push(offset),
            }
        }
    }

    #[inline(always)]
    fn execute(&mut self, index: usize, step: Step) {
        self.code.steps[index].marks -= Marks::NOTED;
        let has_source = (self.known.valued | self.known.global) >> (step.source & 31) & 1 != 0;
        if !(has_source | (step.action >= Action::AddUpper) | (step.def == GP)) {
            return self.known.forget(1 << (step.def & 31));
        }
        // Loads from the GOT are the commonest by far.
        let is_from_gp =
            (step.action == Action::LoadPointer) & (self.known.global >> (step.source & 31) & 1 != 0);
        let address = self.layout.gp.unwrap_or(0).wrapping_add_signed(step.number.into());
        match is_from_gp.then(|| self.layout.got_entry(address)).flatten() {
            Some(entry) => self.set(index, step, Some(entry), true),
            None => self.evaluate(index, step),
        }
    }

    #[inline(never)]
    fn evaluate(&mut self, index: usize, step: Step) {
        let (layout, number, second) = (self.layout, step.number, step.number as u8 & 31);
        let pc = self.region.address_of(self.code.offset_of(index));
        let (result, is_shown) = match (step.action, self.value(step.source)) {
            (Action::LoadPointer, Some(base)) => {
                let place = layout.reached(base, number);
                let entry = match (base, place) {
                    (Value::Global(_), Some(Place::Address(address))) => layout.got_entry(address),
                    _ => None,
                };
                self.note(index, step, place.filter(|_| entry.is_none()), false);
                (entry, true)
            }
            // In o32 a call may change `$gp`, so code loads it again from the stack.
            (Action::LoadPointer, None)
                if layout.abi == Abi::O32 && STACK_POINTERS.contains(&step.source) =>
            {
                (layout.gp.filter(|_| layout.is_gp_shared).map(Value::Global), false)
            }
            (Action::Access, Some(base)) => {
                self.note(index, step, layout.reached(base, number), false);
                (None, false)
            }
            (Action::AddNumber, Some(value)) => (layout.add_number(value, number, pc), true),
            (Action::OrNumber, Some(value)) => (layout.or_number(value, number), true),
            (Action::Shift, Some(value)) => (layout.shift(value, number), false),
            (Action::Shift32, Some(value)) => (layout.shift(value, number + 32), false),
            (Action::Add | Action::Or, value) if second == 0 => (value, false),
            (Action::Add, Some(value)) if ENTRY_REGISTERS.contains(&second) => {
                (layout.add_entry(value, pc), false)
            }
            (Action::Add, Some(value)) => {
                (self.value(second).and_then(|second| layout.add(value, second)), true)
            }
            (Action::AddUpper, _) if step.source == 0 => (layout.add_upper(Value::Upper(0), number), false),
            (Action::AddUpper, Some(value)) => (layout.add_upper(value, number), false),
            (Action::Set, _) => (Some(self.code.constants[number as usize]), false),
            (Action::Clobber, _) => return self.known.forget(number as u32),
            // A transfer in a delay slot.
            (action, _) if action >= Action::Branch => return self.known.forget(u32::MAX),
            _ => (None, false),
        };
        self.set(index, step, result, is_shown);
    }

    #[inline(always)]
    fn set(&mut self, index: usize, step: Step, result: Option<Value>, is_shown: bool) {
        let def = 1 << (step.def & 31) & !1;
        self.known.forget(def);
        match result {
            Some(Value::Global(gp)) if Some(gp) == self.layout.gp => self.known.global |= def,
            Some(value) => {
                self.known.valued |= def;
                self.values[usize::from(step.def & 31)] = value;
                self.note(index, step, value.shown().filter(|_| is_shown), true);
            }
            None => {}
        }
    }

    /// Runs the transfer at `index` and its delay slot. Returns the index of the last of them, and
    /// whether control can go on from there.
    #[inline(always)]
    fn transfer(&mut self, index: usize, step: Step) -> (usize, bool) {
        if (self.known.valued >> (step.source & 31) & 1 != 0) | step.marks.contains(Marks::NOTED) {
            self.code.steps[index].marks -= Marks::NOTED;
            let place = self.value(step.source).and_then(|base| self.layout.reached(base, step.number));
            // The low bit only selects the encoding.
            let place = place.map(|place| {
                if let Place::Address(address) = place { Place::Address(address & !1) } else { place }
            });
            self.note(index, step, place, false);
        }
        let (slot, mut written) = (self.code.slot_of(index), 0);
        self.known.forget(u32::from(matches!(step.action, Action::Call | Action::CallRegister)) << 31);
        if let Some(slot) = slot {
            let inside = self.code.steps[slot];
            if inside.marks.contains(Marks::ENTRY) {
                self.known.forget(!self.at_entry.global);
            }
            self.execute(slot, inside);
            written = if inside.action >= Action::Clobber { u32::MAX } else { 1 << (inside.def & 31) };
        }
        let last = slot.unwrap_or(index);
        match (step.action, self.code.target_of(step)) {
            (Action::Call | Action::CallRegister, _) => self.return_from_call(),
            (Action::Branch | Action::Jump, Some(target)) => {
                let mut known = self.known;
                // This may be a tail call, and then other callers bring other arguments.
                if step.action == Action::Jump && self.code.steps[target].marks.contains(Marks::DETACHED) {
                    known.forget(ARGUMENTS);
                }
                if self.join(target, known) & (target < self.frontier.max(last + 1)) {
                    self.pending.push(target);
                }
            }
            _ => {}
        }
        if step.marks.contains(Marks::MAY_SKIP_SLOT) {
            self.known.forget(written);
        }
        (last, !matches!(step.action, Action::Jump | Action::JumpRegister | Action::Stop))
    }

    #[inline(always)]
    fn return_from_call(&mut self) {
        self.known.forget(CALLER_SAVED);
        if self.layout.has_landing_pads {
            // The upper part of an address is the same wherever the code that completes it is reached
            // from, but a whole one may be a variable's value on this path only.
            for register in ones(self.known.valued) {
                self.known.forget(u32::from(self.values[register].shown().is_some()) << register);
            }
        }
    }
}
