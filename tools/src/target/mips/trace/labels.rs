//! Finding the places where paths meet, and those that control can reach from out of sight.

use super::code::Code;
use super::step::{Action, Marks, Step};

pub struct Labels {
    /// The index of each label's step.
    pub places: Vec<u32>,
    /// By step. For a label, its index in `places`.
    pub numbers: Vec<u32>,
    /// The delay slots that are also targets.
    pub slots: Vec<usize>,
}

/// Marks the labels and entries in `steps`, and adds to the exits and the open places of `code`.
pub fn find(code: &mut Code, steps: &mut [Step]) -> Labels {
    let transfers = std::mem::take(&mut code.transfers);
    let (mut places, mut numbers) = (Vec::with_capacity(transfers.len()), vec![0; steps.len()]);
    // Only transfers that do not just fall through or branch need a second look.
    let mut unusual = Vec::with_capacity(transfers.len());
    for index in transfers {
        let step = steps[index as usize];
        let target = step.number as usize;
        match steps.get_mut(target).map(|step| &mut step.marks) {
            _ if step.action > Action::Call => {}
            None => code.exits.push(code.offset_of(target)),
            Some(marks) if step.action == Action::Call => *marks |= Marks::ENTRY | Marks::STALE,
            Some(marks) if marks.contains(Marks::LABEL) => {}
            Some(marks) => {
                (*marks, numbers[target]) = (*marks | Marks::LABEL, places.len() as u32);
                places.push(target as u32);
            }
        }
        if step.action != Action::Branch || step.marks.contains(Marks::HAS_DELAY_SLOT) {
            unusual.push(index);
        }
    }
    Labels { places, numbers, slots: find_entries(code, steps, &unusual) }
}

/// Code that nothing falls or branches to is reached in some other way. Returns [`Labels::slots`].
fn find_entries(code: &mut Code, steps: &mut [Step], transfers: &[u32]) -> Vec<usize> {
    let mut slots = Vec::new();
    for index in transfers.iter().map(|index| *index as usize) {
        let step = steps[index];
        let slot = code.slot_of(index, step).filter(|slot| *slot < steps.len());
        // A delay slot that is also a target runs in two settings, so it knows nothing in both.
        if let Some(slot) = slot.filter(|slot| steps[*slot].marks.intersects(Marks::LABEL | Marks::ENTRY)) {
            steps[slot].marks |= Marks::ENTRY | Marks::STALE;
            slots.push(slot);
        }
        if step.action == Action::Branch {
            continue;
        }
        let after = slot.unwrap_or(index) + 1;
        let is_padding =
            |step: &&Step| step.action == Action::Nothing && step.def == 0 && step.marks.is_empty();
        let next = after + steps[after..].iter().take_while(is_padding).count();
        match steps.get_mut(next).map(|step| &mut step.marks) {
            None => continue,
            // A function may follow a call that does not return.
            Some(_) if matches!(step.action, Action::Call | Action::CallRegister) => {}
            Some(marks) if marks.contains(Marks::LABEL) => {
                *marks |= Marks::DETACHED;
                if !marks.contains(Marks::ENTRY) {
                    continue;
                }
            }
            Some(marks) => *marks |= Marks::ENTRY | Marks::STALE,
        }
        code.open.push(next);
    }
    slots
}
