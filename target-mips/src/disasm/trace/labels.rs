//! Finding the places where paths meet, and those that control can reach from out of sight.

use std::hint::select_unpredictable;

use super::code::Code;
use super::step::{Action, Step, StepFlags};

pub struct Labels {
    /// The index of each label's step.
    pub places: Vec<u32>,
    /// The delay slots that are also targets.
    pub slots: Vec<usize>,
}

/// Marks the labels and entries in `steps`, and adds to the exits and the open places of `code`.
pub fn find(code: &mut Code, steps: &mut [Step]) -> Labels {
    let mut transfers = std::mem::take(&mut code.transfers);
    let mut places = vec![0; code.transfer_count];
    let numbers = &mut code.label_numbers;
    // Only those of labels are read, so earlier ones may stay.
    numbers.resize(steps.len().max(numbers.len()), 0);
    let numbers = &mut numbers[..steps.len()];
    let mut labels = 0;
    let mut unusual = 0;
    // No processor can guess the kinds of transfers, so this loop does the same for all of them.
    for next in 0..code.transfer_count {
        let index = transfers[next];
        let step = steps[index as usize];
        let leads_here = (step.action <= Action::Call) & ((step.number as usize) < steps.len());
        let target = select_unpredictable(leads_here, step.number as u32, index);
        let added = select_unpredictable(
            step.action == Action::Call,
            StepFlags::ENTRY | StepFlags::STALE,
            StepFlags::LABEL,
        );
        let marks = &mut steps[target as usize].marks;
        let number = &mut numbers[target as usize];
        let new = select_unpredictable(leads_here, added, StepFlags::empty()) - *marks;
        *marks |= new;
        *number = select_unpredictable(new.contains(StepFlags::LABEL), labels as u32, *number);
        places[labels] = target;
        labels += usize::from(new.contains(StepFlags::LABEL));
        // Only those that do not just fall through or branch within this code need a second look.
        transfers[unusual] = index;
        unusual += usize::from(
            (step.action != Action::Branch) | step.marks.contains(StepFlags::HAS_DELAY_SLOT) | !leads_here,
        );
    }
    places.truncate(labels);
    let slots = find_entries(code, steps, &transfers[..unusual]);
    code.transfers = transfers;
    Labels { places, slots }
}

/// Code that nothing falls or branches to is reached in some other way. Returns [`Labels::slots`].
fn find_entries(code: &mut Code, steps: &mut [Step], transfers: &[u32]) -> Vec<usize> {
    let mut slots = Vec::new();
    for index in transfers.iter().map(|index| *index as usize) {
        let step = steps[index];
        if (step.action <= Action::Call) & (step.number as usize >= steps.len()) {
            code.exits.push(code.offset_of(step.number as usize));
        }
        let slot = code.slot_of(index, step).filter(|slot| *slot < steps.len());
        // A delay slot that is also a target runs in two settings, so it knows nothing in both.
        if let Some(slot) =
            slot.filter(|slot| steps[*slot].marks.intersects(StepFlags::LABEL | StepFlags::ENTRY))
        {
            steps[slot].marks |= StepFlags::ENTRY | StepFlags::STALE;
            slots.push(slot);
        }
        if step.action == Action::Branch {
            continue;
        }
        // Bytes that are no instruction have no size in their step.
        if step.action >= Action::CallRegister && step.def != 0 {
            code.register_jumps.push(index);
        }
        let after = slot.unwrap_or(index) + 1;
        let is_padding =
            |step: &&Step| step.action == Action::ShiftWord && step.def == 0 && step.marks.is_empty();
        let next = after + steps[after..].iter().take_while(is_padding).count();
        match steps.get_mut(next).map(|step| &mut step.marks) {
            None => continue,
            // A function may follow a call that does not return.
            Some(_) if matches!(step.action, Action::Call | Action::CallRegister) => {}
            Some(marks) if marks.contains(StepFlags::LABEL) => {
                *marks |= StepFlags::DETACHED;
                if !marks.contains(StepFlags::ENTRY) {
                    continue;
                }
            }
            Some(marks) => *marks |= StepFlags::ENTRY | StepFlags::STALE,
        }
        code.open.push(next);
    }
    slots
}
