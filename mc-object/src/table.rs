//! What a backend needs from a [`Table`] of the kit, whose fields say where their fixups' bits lie.

use mc_core::FixupKind;
use mc_core::kit::Table;

use crate::backend::{FixupField, Patch};
use crate::error::Result;

impl FixupField {
    /// The field of `table` that `FixupKind::Target(kind)` fills.
    pub fn of(table: &Table, kind: u8) -> Self {
        match table.field_of(FixupKind::Target(kind)) {
            Some(field) => Self::new(field.info.name(), Table::WORD_SIZE, field.mask().into()),
            None => Self::new("target", Table::WORD_SIZE, u32::MAX.into()),
        }
    }
}

impl Patch<'_> {
    /// Puts `value` into the field of `table` that has this fixup's kind, or says why it does not fit.
    pub fn fill(&mut self, table: &Table, value: i64) -> Result {
        let field =
            table.field_of(self.kind).ok_or_else(|| self.unrepresentable("no field has this fixup"))?;
        if let Some(bits) = field.insert(value) {
            return self.write(Table::WORD_SIZE, field.mask().into(), bits.into());
        }
        let (min, max) = field.range();
        let wanted = match field.choices {
            Some(choices) => choices.wanted.to_owned(),
            None if (min..=max).contains(&value) => format!("a multiple of {}", 1_u64 << field.scale),
            None => format!("{min} to {max}"),
        };
        Err(self.out_of_range(format!("the {} comes to {value}; it must be {wanted}", field.info.name())))
    }
}
