//! Every register's name in one table that a byte indexes.

use mc_core::support::ShortName;

use crate::Abi;
use crate::reg::{Class, abi_name};

/// A name is followed by `, `, except that a base is in parentheses.
pub(super) type Names = [ShortName<8>; 256];

pub(super) const BASES: u8 = 128;
pub(super) const EMPTY: u8 = 255;

/// Where the names of a class start. The classes that are only numbered share theirs.
pub(super) fn first_of(class: Class) -> u8 {
    match class {
        Class::Gpr | Class::Foreign => 0,
        Class::Fpr => 32,
        Class::Fcc => 96,
        Class::Cop2Condition => 104,
        Class::Accumulator => 112,
        Class::Vector => 160,
        _ => 64,
    }
}

/// With `by_use`, every general register has its name in the ABI.
pub(super) fn table(abi: Abi, by_use: bool) -> Names {
    let mut names = [ShortName::new(""); 256];
    for class in [
        Class::Gpr,
        Class::Fpr,
        Class::Cop0,
        Class::Fcc,
        Class::Cop2Condition,
        Class::Accumulator,
        Class::Vector,
    ] {
        for index in 0..class.count() as usize {
            let digits = [b'0' + index as u8 / 10, b'0' + index as u8 % 10];
            let number = str::from_utf8(&digits[usize::from(index < 10)..]).unwrap_or_default();
            let (prefix, name) = match class {
                Class::Gpr if by_use || matches!(index, 0 | 28..) => ("$", abi_name(abi, index)),
                Class::Fpr => ("$f", number),
                Class::Fcc => ("$fcc", number),
                Class::Cop2Condition => ("$cc", number),
                Class::Accumulator => ("$ac", number),
                Class::Vector => ("$w", number),
                _ => ("$", number),
            };
            names[usize::from(first_of(class)) + index] = ShortName::new(prefix).then(name).then(", ");
            if class == Class::Gpr {
                names[usize::from(BASES) + index] = ShortName::new("($").then(name).then(")");
            }
        }
    }
    names
}
