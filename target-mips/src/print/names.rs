//! The texts of registers, each with the punctuation before it.

use alloc::boxed::Box;

use mc_core::support::ShortName;

use crate::Abi;
use crate::reg::{Class, abi_name};

/// Where a register stands, which decides its punctuation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// `$2`
    First,
    /// `, $2`
    Later,
    /// `($2)`
    Base,
}

/// Where the names of one class and standing start, in steps of two. As a byte, it needs no bounds check.
#[derive(Clone, Copy, Debug)]
pub(super) struct Start(u8);

impl Start {
    /// Names that are all empty.
    pub const NOTHING: Self = Self(255);

    /// The classes that are only numbered share their names.
    pub fn of(class: Class, standing: Standing) -> Self {
        let (start, count) = match class {
            Class::Gpr | Class::Foreign => (0, 32),
            Class::Fpr => (96, 32),
            Class::Vector => (160, 32),
            Class::Fcc => (224, 8),
            Class::Cop2Condition => (240, 8),
            Class::Accumulator => (256, 4),
            _ => (264, 32),
        };
        Self(((start + count * standing as u16) / 2) as u8)
    }

    fn place(self, index: u8) -> usize {
        2 * usize::from(self.0) + usize::from(index)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Names(Box<[ShortName<8>; 768]>);

impl Names {
    /// With `by_use`, every general register has its name in the ABI.
    pub fn new(abi: Abi, by_use: bool) -> Self {
        let mut names = Box::new([ShortName::new(""); 768]);
        let prefixes = [
            (Class::Gpr, "$"),
            (Class::Fpr, "$f"),
            (Class::Vector, "$w"),
            (Class::Fcc, "$fcc"),
            (Class::Cop2Condition, "$cc"),
            (Class::Accumulator, "$ac"),
            (Class::Cop0, "$"),
        ];
        for (class, prefix) in prefixes {
            for index in 0..class.count() as u8 {
                let digits = [b'0' + index / 10, b'0' + index % 10];
                let name = match class {
                    Class::Gpr if by_use || matches!(index, 0 | 28..) => abi_name(abi, index.into()),
                    _ => str::from_utf8(&digits[usize::from(index < 10)..]).unwrap_or_default(),
                };
                let standings =
                    [(Standing::First, "", ""), (Standing::Later, ", ", ""), (Standing::Base, "(", ")")];
                for (standing, before, after) in
                    standings.into_iter().take(if class == Class::Gpr { 3 } else { 2 })
                {
                    names[Start::of(class, standing).place(index)] =
                        ShortName::new(before).then(prefix).then(name).then(after);
                }
            }
        }
        Self(names)
    }

    #[inline(always)]
    pub fn get(&self, start: Start, index: u8) -> &ShortName<8> {
        &self.0[start.place(index)]
    }
}
