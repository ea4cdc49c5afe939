//! One legal combination of types and modifiers.

use crate::MachineModel;
use crate::field::Field;
use crate::modifiers::{Rounding, Segment};

/// A set of a field's values, one bit each. Bit 0 stands for leaving the modifier out.
pub(crate) type Set = u64;

/// The enums that `set!` can name.
pub(crate) mod words {
    pub(crate) use crate::Type;
    pub(crate) use crate::keywords::*;
}

/// The set of the listed words of one keyword type.
macro_rules! set {
    ($keyword:ident: $($word:ident)*) => { 0u64 $(| 2 << $crate::isa::form::words::$keyword::$word as u32)* };
}
pub(crate) use set;

pub(crate) const LEFT_OUT: Set = 1;

/// Equivalence classes go past 63, but are allowed either all or not at all.
pub(crate) const fn member(value: u8) -> Set {
    1 << if value < 63 { value } else { 63 }
}

/// The values from 1 to `last`.
pub(crate) const fn up_to(last: u8) -> Set {
    ((1 << last) - 1) << 1
}

/// An instruction is legal if, for one of its row's forms, each field has a value that the form allows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    allowed: [Set; Field::COUNT],
    /// What BRIG stores for a modifier that is left out.
    implied: [u8; Field::COUNT],
    model: Option<MachineModel>,
}

impl Form {
    /// No type and no modifier.
    pub const BARE: Self = {
        let mut implied = [0; Field::COUNT];
        implied[Field::Segment as usize] = Segment::Flat as u8 + 1;
        implied[Field::Align as usize] = 1;
        Self { allowed: [LEFT_OUT; Field::COUNT], implied, model: None }
    };

    /// One of these types, and no modifier.
    pub const fn of(types: Set) -> Self {
        Self::BARE.needs(Field::Type, types)
    }

    pub const fn needs(mut self, field: Field, values: Set) -> Self {
        self.allowed[field as usize] = values;
        self
    }

    pub const fn may(self, field: Field, values: Set) -> Self {
        self.needs(field, values | LEFT_OUT)
    }

    pub const fn implying(mut self, field: Field, value: u8) -> Self {
        self.implied[field as usize] = value;
        self
    }

    /// With one of these second types.
    pub const fn from(self, types: Set) -> Self {
        self.needs(Field::SourceType, types)
    }

    /// In one of these segments. The flat one is named by leaving the segment out.
    pub const fn within(self, segments: Set) -> Self {
        const FLAT: Set = set![Segment: Flat];
        self.needs(Field::Segment, if segments & FLAT == 0 { segments } else { segments ^ FLAT | LEFT_OUT })
    }

    pub const fn packed(self, packings: Set) -> Self {
        self.needs(Field::Packing, packings)
    }

    /// With a modifier that is either there or not.
    pub const fn flag(self, field: Field) -> Self {
        self.may(field, member(1))
    }

    pub const fn ftz(self) -> Self {
        self.flag(Field::Ftz)
    }

    /// With any rounding to a floating-point number.
    pub const fn rounded(self) -> Self {
        let explicit = set![Rounding: Near Zero Up Down];
        self.may(Field::Rounding, explicit).implying(Field::Rounding, Rounding::Default as u8 + 1)
    }

    /// With any width, and this one if none is written.
    pub const fn width(self, default: u8) -> Self {
        self.may(Field::Width, up_to(Field::WHOLE_GROUP)).implying(Field::Width, default)
    }

    pub const fn aligned(self) -> Self {
        self.may(Field::Align, up_to(Field::BAD_ALIGN - 1))
    }

    pub const fn equiv(self) -> Self {
        self.may(Field::Equiv, Set::MAX)
    }

    /// With a vector of exactly `len` elements.
    pub const fn vector(self, len: u8) -> Self {
        self.needs(Field::Vector, member(len - 1))
    }

    pub const fn small(self) -> Self {
        Self { model: Some(MachineModel::Small), ..self }
    }

    pub const fn large(self) -> Self {
        Self { model: Some(MachineModel::Large), ..self }
    }

    pub const fn allowed(&self, field: Field) -> Set {
        self.allowed[field as usize]
    }

    pub const fn allows(&self, field: Field, value: u8) -> bool {
        self.allowed(field) & member(value) != 0
    }

    pub const fn implied(&self, field: Field) -> u8 {
        self.implied[field as usize]
    }

    pub fn exists_in(&self, model: MachineModel) -> bool {
        self.model.is_none_or(|only| only == model)
    }
}
