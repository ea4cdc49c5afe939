//! The depth of the control-flow stack.
//!
//! A loop takes a row of the stack and a push takes one element of a row. Each generation keeps a few
//! more elements for itself. Where Mesa and LLVM disagree about those, the larger number is taken.

use crate::{Generation, Subtarget};

/// `STACK_SIZE` counts in this many elements, however long a row is.
const ELEMENTS_PER_ENTRY: u32 = 4;

#[derive(Debug, Default)]
pub(super) struct Stack {
    pub loops: u32,
    pub pushes: u32,
    /// The largest size so far.
    pub size: u32,
}

impl Stack {
    fn elements(&self, target: &Subtarget) -> u32 {
        let has_pushed = u32::from(self.pushes > 0);
        let reserved = match target.generation() {
            Generation::R600 | Generation::R700 => 2 * has_pushed,
            Generation::Evergreen => {
                has_pushed + u32::from(target.cpu.is_northern_islands && self.loops > 0 && self.pushes > 1)
            }
            Generation::Cayman => 2 + has_pushed,
        };
        self.loops.saturating_mul(target.cpu.stack_row).saturating_add(self.pushes + reserved)
    }

    /// Takes the present depth into account.
    pub fn record(&mut self, target: &Subtarget) {
        self.size = self.size.max(self.elements(target).div_ceil(ELEMENTS_PER_ENTRY));
    }

    /// Whether `ALU_PUSH_BEFORE` can fail for the push just counted, so that `PUSH` must make it.
    pub fn needs_separate_push(&self, target: &Subtarget) -> bool {
        let starts_or_ends_row = self.elements(target) % target.cpu.stack_row <= 1;
        (target.generation() == Generation::Cayman && self.loops > 1)
            || (target.cpu.has_push_bug && (starts_or_ends_row || self.pushes >= target.cpu.stack_row))
    }
}
