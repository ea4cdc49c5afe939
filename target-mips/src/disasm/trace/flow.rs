//! Carrying the known values of registers along every path, until nothing changes.
//!
//! A label first takes the values of the first path into it, and each later path can only remove
//! some. So code is followed again at most once for each register, and a note that a later path
//! contradicts is withdrawn and never changed.

use std::hint::select_unpredictable;

use mc_disasm::machine::{Note, Place, Region, sort_nearly_sorted};

use super::code::Code;
use super::known::KnownRegs;
use super::layout::Layout;
use super::step::{Action, CALLER_SAVED, Step, StepFlags};
use super::value::Value;
use super::{labels, ones};

const GP: u8 = 28;
const STACK_POINTERS: [u8; 2] = [29, 30];
/// `$25` holds a function's address on entry, and start-up code finds its own in `$ra`.
const ENTRY_REGISTERS: [u8; 2] = [25, 31];
const ARGUMENTS: u32 = 0xff0;

/// What is known at a label.
#[derive(Clone, Copy)]
struct Label {
    known: KnownRegs,
    /// The registers whose values start at `first` in [`Flow::saved`].
    saved: u32,
    first: u32,
}

/// The steps and the [`KnownRegs`] are passed beside it, which lets the compiler keep them in registers.
struct Flow<'a> {
    code: &'a mut Code,
    layout: &'a Layout<'a>,
    region: &'a Region<'a>,
    values: [Value; 32],
    at_entry: KnownRegs,
    labels: Vec<Label>,
    /// By step. For a label, which of [`Self::labels`] is its own.
    label_numbers: Vec<u32>,
    saved: Vec<Value>,
    /// The first step that the sweep has not passed.
    frontier: usize,
    /// Stale places that the sweep has passed.
    pending: Vec<usize>,
    notes: Vec<Note>,
}

/// Gives `code` all of its notes and exits.
pub fn follow(code: &mut Code, layout: &Layout<'_>, region: &Region<'_>) {
    let mut steps = std::mem::take(&mut code.steps);
    let found = labels::find(code, &mut steps);
    let mut flow = Flow {
        notes: Vec::with_capacity(steps.len() / 8),
        label_numbers: std::mem::take(&mut code.label_numbers),
        code,
        layout,
        region,
        values: [Value::Number(0); 32],
        // The ABI has `$gp` set up wherever code uses it.
        at_entry: KnownRegs(u64::from(layout.gp.is_some() && layout.is_gp_shared) << 32 << GP),
        labels: vec![Label { known: KnownRegs::UNREACHED, saved: 0, first: 0 }; found.places.len()],
        saved: Vec::new(),
        frontier: 0,
        pending: found.slots,
    };
    flow.sweep(&mut steps, found.places);
    let Flow { code, mut notes, label_numbers, .. } = flow;
    notes.retain(|note| {
        code.index_of(note.offset()).is_some_and(|index| steps[index].marks.contains(StepFlags::NOTED))
    });
    sort_nearly_sorted(&mut notes, Note::offset);
    sort_nearly_sorted(&mut code.notes, Note::offset);
    code.notes = merged(notes, &code.notes);
    code.steps = steps;
    code.label_numbers = label_numbers;
}

/// Of notes at one offset, those of `first` come first.
fn merged(first: Vec<Note>, mut second: &[Note]) -> Vec<Note> {
    if second.is_empty() {
        return first;
    }
    let mut all = Vec::with_capacity(first.len() + second.len());
    for note in first {
        let earlier = second.iter().take_while(|other| other.offset() < note.offset()).count();
        all.extend_from_slice(&second[..earlier]);
        all.push(note);
        second = &second[earlier..];
    }
    all.extend_from_slice(second);
    all
}

impl Flow<'_> {
    /// Goes through the code in order, so that most labels have seen all of their paths when it comes to them.
    fn sweep(&mut self, steps: &mut [Step], mut places: Vec<u32>) {
        let is_stale = |step: &Step| step.marks.contains(StepFlags::STALE);
        while let Some(distance) = steps[self.frontier..].iter().position(is_stale) {
            self.frontier += distance;
            self.frontier = self.walk(steps, self.frontier).min(steps.len());
            self.settle(steps);
        }
        self.frontier = steps.len();
        // A loop that only reaches itself is the start of a function.
        let mut labels = self.labels.iter();
        places.retain(|_| labels.next().is_some_and(|label| label.known == KnownRegs::UNREACHED));
        places.sort_unstable();
        for index in places.into_iter().map(|index| index as usize) {
            if self.labels[self.label_numbers[index] as usize].known == KnownRegs::UNREACHED {
                self.enter(steps, index);
                self.settle(steps);
            }
        }
    }

    #[inline(always)]
    fn settle(&mut self, steps: &mut [Step]) {
        while let Some(index) = self.pending.pop() {
            if steps[index].marks.contains(StepFlags::STALE) {
                self.walk(steps, index);
            }
        }
    }

    fn enter(&mut self, steps: &mut [Step], index: usize) {
        let marks = &mut steps[index].marks;
        if !marks.contains(StepFlags::ENTRY) {
            *marks |= StepFlags::ENTRY | StepFlags::STALE;
            self.pending.push(index);
        }
    }

    /// Follows the code from the stale place `index` while that changes something. Returns where it stopped.
    #[inline(never)]
    fn walk(&mut self, steps: &mut [Step], mut index: usize) -> usize {
        let mut known = self.resume(steps, index);
        loop {
            let step = &steps[index];
            if step.action < Action::Branch {
                known = self.execute(steps, index, known);
            } else {
                let goes_on;
                (index, known, goes_on) = self.transfer(steps, index, known);
                if !goes_on {
                    return index + 1;
                }
            }
            // Most steps only make a register unknown.
            let mut left = known.any();
            let marks = loop {
                index += 1;
                let Some(step) = steps.get(index) else { return index };
                if !step.marks.is_empty() || matters(step, left) {
                    break step.marks;
                }
                left &= !(1 << (step.def & 31));
            };
            known = known.without_all(!left);
            if marks.intersects(StepFlags::LABEL | StepFlags::ENTRY) {
                self.join(&mut steps[index], index, known);
                if !steps[index].marks.contains(StepFlags::STALE) {
                    return index;
                }
                known = self.resume(steps, index);
            }
        }
    }

    /// Takes up the registers of the label or entry at `index`.
    #[inline(always)]
    fn resume(&mut self, steps: &mut [Step], index: usize) -> KnownRegs {
        let marks = &mut steps[index].marks;
        *marks -= StepFlags::STALE;
        if marks.contains(StepFlags::ENTRY) {
            return self.at_entry;
        }
        let label = &self.labels[self.label_numbers[index] as usize];
        if label.known.valued() != 0 {
            for (register, value) in ones(label.saved).zip(&self.saved[label.first as usize..]) {
                self.values[register % 32] = *value;
            }
        }
        label.known
    }

    /// Brings the registers `known` to the label at `index`. Returns whether that made it stale.
    #[inline(always)]
    fn join(&mut self, step: &mut Step, index: usize, known: KnownRegs) -> bool {
        let marks = step.marks;
        if marks.contains(StepFlags::ENTRY) {
            return false;
        }
        let label = &mut self.labels[self.label_numbers[index] as usize];
        let before = label.known;
        label.known.0 &= known.0;
        if known.valued() != 0 && label.known.valued() != 0 {
            join_values(label, before == KnownRegs::UNREACHED, &self.values, &mut self.saved);
        }
        let has_changed = label.known != before;
        step.marks |= select_unpredictable(has_changed, StepFlags::STALE, StepFlags::empty());
        has_changed & !marks.contains(StepFlags::STALE)
    }

    #[inline(always)]
    fn value(&self, register: u8, known: KnownRegs) -> Option<Value> {
        if known.valued() >> (register & 31) & 1 != 0 {
            Some(self.values[usize::from(register & 31)])
        } else {
            self.layout.gp.filter(|_| known.is_global(register)).map(Value::Global)
        }
    }

    /// `had_note` is whether the step had one when it was last followed.
    #[inline(always)]
    fn note(
        &mut self,
        steps: &mut [Step],
        index: usize,
        had_note: bool,
        place: Option<Place>,
        is_pointer: bool,
    ) {
        let Some(place) = place else { return };
        steps[index].marks |= StepFlags::NOTED;
        if had_note {
            return;
        }
        self.notes.push(Note::new(self.code.offset_of(index), place, is_pointer));
        let offset = match place {
            Place::Address(address) => self.region.offset_of(address),
            // A symbol is an entry already.
            Place::Symbol(_, 0) => None,
            Place::Symbol(..) => self.layout.offset_of(self.region, place),
        };
        // Code whose address is taken can be reached from anywhere.
        if let Some(offset) = offset
            && (is_pointer || steps[index].action >= Action::Branch)
        {
            match self.code.index_of(offset) {
                Some(target) => self.enter(steps, target),
                None => self.code.exits.push(offset),
            }
        }
    }

    #[inline(always)]
    fn execute(&mut self, steps: &mut [Step], index: usize, known: KnownRegs) -> KnownRegs {
        let step = &steps[index];
        if !step.marks.contains(StepFlags::NOTED) && !matters(step, known.any()) {
            return known.without(step.def);
        }
        // Loads from the GOT are the commonest by far.
        if step.action == Action::LoadPointer
            && known.is_global(step.source)
            && let Some(entry) =
                self.layout.got_entry(self.layout.gp.unwrap_or(0).wrapping_add_signed(step.number.into()))
        {
            let had_note = step.marks.contains(StepFlags::NOTED);
            steps[index].marks -= StepFlags::NOTED;
            return self.set(steps, index, had_note, entry, true, known);
        }
        self.evaluate(steps, index, known)
    }

    #[inline(never)]
    fn evaluate(&mut self, steps: &mut [Step], index: usize, known: KnownRegs) -> KnownRegs {
        let layout = self.layout;
        let Step { number, action, def, source, marks } = steps[index];
        let second = number as u8 & 31;
        let had_note = marks.contains(StepFlags::NOTED);
        steps[index].marks -= StepFlags::NOTED;
        let pc = || self.region.address_of(self.code.offset_of(index));
        let (result, is_shown) = match (action, self.value(source, known)) {
            (Action::LoadPointer, Some(Value::Global(gp)))
                if let Some(entry) = layout.got_entry(layout.wrap(gp.wrapping_add_signed(number.into()))) =>
            {
                (Some(entry), true)
            }
            (Action::LoadPointer | Action::Access, Some(base)) => {
                self.note(steps, index, had_note, layout.reached(base, number), false);
                (None, false)
            }
            // In o32 a call may change `$gp`, so code loads it again from the stack.
            (Action::LoadPointer, None)
                if def == GP && !layout.abi.is_new() && STACK_POINTERS.contains(&source) =>
            {
                (layout.gp.filter(|_| layout.is_gp_shared).map(Value::Global), false)
            }
            (Action::AddNumber, Some(value)) => (layout.add_number(value, number, pc()), true),
            (Action::OrNumber, Some(value)) => (layout.or_number(value, number), true),
            (Action::SetNumber, _) => (Some(Value::Small(number)), false),
            (Action::ShiftWord, Some(Value::Small(upper))) if number == 16 => {
                (layout.add_upper(Value::Upper(0), upper), false)
            }
            (Action::Shift, Some(value)) => (layout.shift(value, number), false),
            (Action::Shift32, Some(value)) => (layout.shift(value, number + 32), false),
            (Action::Add | Action::Or, value) if second == 0 => (value, false),
            (Action::Add, Some(value)) if ENTRY_REGISTERS.contains(&second) => {
                (layout.add_entry(value, pc()), false)
            }
            (Action::Add, Some(value)) => {
                (self.value(second, known).and_then(|second| layout.add(value, second)), true)
            }
            (Action::AddUpper, _) if source == 0 => (layout.add_upper(Value::Upper(0), number), false),
            (Action::AddUpper, Some(value)) => (layout.add_upper(value, number), false),
            (Action::Set, _) => (Some(self.code.constants[number as usize]), false),
            (Action::Clobber, _) => return known.without_all(number as u32),
            // A transfer in a delay slot.
            (action, _) if action >= Action::Branch => return KnownRegs(0),
            _ => (None, false),
        };
        match result {
            Some(Value::Global(gp)) if Some(gp) == layout.gp => {
                KnownRegs(known.without(def).0 | (1 << (def & 31) & !1) << 32)
            }
            Some(value) => self.set(steps, index, had_note, value, is_shown, known),
            None => known.without(def),
        }
    }

    /// Gives the step at `index` its result.
    #[inline(always)]
    fn set(
        &mut self,
        steps: &mut [Step],
        index: usize,
        had_note: bool,
        value: Value,
        is_shown: bool,
        known: KnownRegs,
    ) -> KnownRegs {
        let def = steps[index].def & 31;
        self.values[usize::from(def)] = value;
        self.note(steps, index, had_note, value.shown().filter(|_| is_shown), true);
        KnownRegs(known.without(def).0 | 1 << def & !1)
    }

    /// Notes where the transfer at `index` goes through its register.
    #[inline(never)]
    fn note_target(&mut self, steps: &mut [Step], index: usize, known: KnownRegs) {
        let step = steps[index];
        steps[index].marks -= StepFlags::NOTED;
        let place = self.value(step.source, known).and_then(|base| self.layout.reached(base, step.number));
        // The low bit only selects the encoding.
        let place =
            place.map(
                |place| {
                    if let Place::Address(address) = place { Place::Address(address & !1) } else { place }
                },
            );
        self.note(steps, index, step.marks.contains(StepFlags::NOTED), place, false);
    }

    /// Runs the transfer at `index` and its delay slot. Returns the index of the last of them, what is known
    /// after it, and whether control can go on from there.
    #[inline(always)]
    fn transfer(
        &mut self,
        steps: &mut [Step],
        index: usize,
        mut known: KnownRegs,
    ) -> (usize, KnownRegs, bool) {
        let step = steps[index];
        if step.action > Action::Jump {
            if (known.valued() >> (step.source & 31) & 1 != 0) | step.marks.contains(StepFlags::NOTED) {
                self.note_target(steps, index, known);
            }
            if step.action <= Action::CallRegister {
                known = known.without(31);
            }
        }
        let mut last = index;
        if let Some(slot) = self.code.slot_of(index, step).filter(|slot| *slot < steps.len()) {
            if steps[slot].marks.contains(StepFlags::ENTRY) {
                known.0 &= self.at_entry.0 | self.at_entry.0 >> 32;
            }
            (known, last) = (self.execute(steps, slot, known), slot);
        }
        let target = step.number as usize;
        match (step.action, steps.get_mut(target)) {
            (Action::Branch | Action::Jump, Some(label)) => {
                // This may be a tail call, and then other callers bring other arguments.
                let is_tail = step.action == Action::Jump && label.marks.contains(StepFlags::DETACHED);
                let brought = if is_tail { known.without_all(ARGUMENTS) } else { known };
                if self.join(label, target, brought) & ((target < self.frontier) | (target <= last)) {
                    self.pending.push(target);
                }
            }
            (Action::Call | Action::CallRegister, _) => known = self.after_call(known),
            _ => {}
        }
        if step.marks.contains(StepFlags::MAY_SKIP_SLOT) && last != index {
            known = if steps[last].action >= Action::Clobber {
                KnownRegs(0)
            } else {
                known.without(steps[last].def)
            };
        }
        (last, known, !matches!(step.action, Action::Jump | Action::JumpRegister | Action::Stop))
    }

    #[inline(always)]
    fn after_call(&self, known: KnownRegs) -> KnownRegs {
        let known = known.without_all(CALLER_SAVED);
        if !self.layout.has_landing_pads {
            return known;
        }
        // The upper part of an address is the same wherever the code that completes it is reached
        // from, but a whole one may be a variable's value on this path only.
        let whole = ones(known.valued()).filter(|register| self.values[register % 32].shown().is_some());
        whole.fold(known, |known, register| known.without(register as u8))
    }
}

/// Whether `step` may do more than make a register unknown, given the set of the `known` ones.
#[inline(always)]
fn matters(step: &Step, known: u32) -> bool {
    step.action >= Action::AddUpper || known >> (step.source & 31) & 1 != 0 || step.def == GP
}

/// Keeps `values` for the first path into `label`, and for a later one forgets the registers that differ.
#[inline(never)]
fn join_values(label: &mut Label, is_first: bool, values: &[Value; 32], saved: &mut Vec<Value>) {
    if is_first {
        label.saved = label.known.valued();
        label.first = saved.len() as u32;
        ones(label.saved).for_each(|register| saved.push(values[register % 32]));
    } else {
        for (register, value) in ones(label.saved).zip(&saved[label.first as usize..]) {
            label.known.0 &= !(u64::from(values[register % 32] != *value) << register);
        }
    }
}
