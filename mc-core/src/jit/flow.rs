//! What an opcode means for labels and for the slots of branches.

use crate::inst::INLINE;
use crate::{InstFlags, MCInstrDesc, OperandKind, Role};

/// What an [`Emitter`](super::Emitter) must know of an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// As one aligned word, it takes one load and one comparison.
#[repr(align(4))]
pub struct Flow {
    pub(super) operand: Option<TargetOperand>,
    pub(super) slot: Option<Slot>,
    pub(super) stays_out_of_slots: bool,
}

/// The operand that takes a label, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TargetOperand {
    /// A number there is a distance, which is right wherever the code lies.
    Relative(u8),
    /// A number there is an address.
    Absolute(u8),
}

/// The place after a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Delay,
    Forbidden,
}

impl Flow {
    /// An instruction that takes no label, and goes on to the next.
    pub const PLAIN: Self = Self { operand: None, slot: None, stays_out_of_slots: false };

    /// What a descriptor says. One of the first four operands takes a label if it is [relative](OperandKind::PcRelative), or is a number in
    /// the role of a [target](Role::Target). Such an operand must also take 0, which is the placeholder.
    pub const fn of(desc: &MCInstrDesc) -> Self {
        let mut flow = Self::PLAIN;
        let flags = desc.flags();
        if flags.contains(InstFlags::DELAY_SLOT) {
            flow.slot = Some(Slot::Delay);
        } else if flags.contains(InstFlags::FORBIDDEN_SLOT) {
            flow.slot = Some(Slot::Forbidden);
        }
        let transfers = InstFlags::BRANCH.union(InstFlags::CALL).union(InstFlags::RETURN);
        flow.stays_out_of_slots = flow.slot.is_some() || flags.intersects(transfers);

        let mut index = 0;
        while index < desc.operands().len() && index < INLINE {
            let info = &desc.operands()[index];
            match (info.kind(), info.role()) {
                (OperandKind::PcRelative, _) => flow.operand = Some(TargetOperand::Relative(index as u8)),
                (OperandKind::Immediate, Role::Target) => {
                    flow.operand = Some(TargetOperand::Absolute(index as u8))
                }
                _ => {}
            }
            index += 1;
        }
        flow
    }

    /// This opcode, which must not stand in a slot although it is no branch.
    #[must_use]
    pub const fn kept_out_of_slots(self) -> Self {
        Self { stays_out_of_slots: true, ..self }
    }
}
