//! Looking up the operands of a row whose fields have [choices](super::Choices), without a branch for each field.

use super::{Field, Notation, RESERVED};
use crate::inst::{INLINE, Slots};

/// What each operand adds to the value that an entry gives it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lists {
    /// A field without choices has only 0. Each length is a power of two.
    values: [&'static [i64]; INLINE],
    shifts: [u8; INLINE],
}

impl Lists {
    pub fn of<N: Notation>(fields: &[Field<N>]) -> Self {
        let mut lists = Self { values: [&[0]; INLINE], shifts: [0; INLINE] };
        for (index, field) in fields.iter().enumerate().take(INLINE) {
            if let Some(choices) = field.choices {
                lists.values[index] = choices.values;
                lists.shifts[index] = field.shift;
            }
        }
        lists
    }

    /// Adds the choices that `bits` make, and says whether none is reserved.
    #[inline(always)]
    pub fn add(&self, bits: u32, slots: &mut Slots) -> bool {
        let mut is_reserved = false;
        for ((value, list), shift) in slots.values.iter_mut().zip(self.values).zip(self.shifts) {
            let place = (bits >> shift) as usize & list.len().wrapping_sub(1);
            let choice = list.get(place).copied().unwrap_or(RESERVED);
            is_reserved |= choice == RESERVED;
            *value = value.wrapping_add_signed(choice);
        }
        !is_reserved
    }
}
