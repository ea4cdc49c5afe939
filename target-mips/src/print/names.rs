//! The texts of registers, each with the punctuation around it.

use mc_core::support::ShortName;

use super::PrintOptions;
use crate::Abi;
use crate::reg::{Class, abi_name};

/// Where a register stands, which decides its punctuation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// `$2`
    Bare,
    /// `$2, `
    Listed,
    /// `($2)`
    Base,
}

/// What goes before and after a name, by [`Standing`].
const PUNCTUATION: [(&str, &str); 3] = [("", ""), ("", ", "), ("(", ")")];

/// A way to name the registers of a class.
#[derive(Clone, Copy)]
enum Bank {
    General,
    O32,
    NewAbi,
    Float,
    Vector,
    Fcc,
    Cop2Condition,
    Accumulator,
    Numbered,
}

const BANK_SIZE: usize = 32;

impl Bank {
    const ALL: [Self; 9] = {
        use Bank::*;
        [General, O32, NewAbi, Float, Vector, Fcc, Cop2Condition, Accumulator, Numbered]
    };

    /// What goes before a register's number, and how many registers there are.
    const fn prefix_and_count(self) -> (&'static str, u32) {
        match self {
            Self::General | Self::O32 | Self::NewAbi | Self::Numbered => ("$", Class::Gpr.count()),
            Self::Float => ("$f", Class::Fpr.count()),
            Self::Vector => ("$w", Class::Vector.count()),
            Self::Fcc => ("$fcc", Class::Fcc.count()),
            Self::Cop2Condition => ("$cc", Class::Cop2Condition.count()),
            Self::Accumulator => ("$ac", Class::Accumulator.count()),
        }
    }

    /// `text`, followed by the name of register `index`.
    const fn append(self, text: ShortName<8>, index: usize) -> ShortName<8> {
        const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        let text = text.then(self.prefix_and_count().0);
        match (self, index) {
            (Self::O32, _) | (Self::General, 0 | 28..) => text.then(abi_name(Abi::O32, index)),
            (Self::NewAbi, _) => text.then(abi_name(Abi::N64, index)),
            (_, ..10) => text.then(DIGITS[index]),
            _ => text.then(DIGITS[index / 10]).then(DIGITS[index % 10]),
        }
    }

    /// Where its names start among the [`TEXTS`].
    const fn start(self, standing: usize) -> usize {
        (self as usize * PUNCTUATION.len() + standing) * BANK_SIZE
    }
}

/// Where the empty names start, which follow those of the banks.
const EMPTY: usize = Bank::ALL.len() * PUNCTUATION.len() * BANK_SIZE;

static TEXTS: [ShortName<8>; EMPTY + 256] = {
    let mut texts = [ShortName::new(""); _];
    let mut place = 0;
    while place < EMPTY {
        let index = place % BANK_SIZE;
        let (before, after) = PUNCTUATION[place / BANK_SIZE % PUNCTUATION.len()];
        let bank = Bank::ALL[place / BANK_SIZE / PUNCTUATION.len()];
        if index < bank.prefix_and_count().1 as usize {
            texts[place] = bank.append(ShortName::new(before), index).then(after);
        }
        place += 1;
    }
    texts
};

/// The texts of one class in one standing. There is one for every byte, so that an index needs no check.
#[derive(Clone, Copy)]
pub(super) struct Names(&'static [ShortName<8>; 256]);

impl Names {
    /// All of them are empty.
    pub const NOTHING: Self = Self::starting_at(EMPTY);

    pub fn of(class: Class, standing: Standing, options: PrintOptions, abi: Abi) -> Self {
        let bank = match class {
            Class::Gpr | Class::Foreign if !options.contains(PrintOptions::ABI_NAMES) => Bank::General,
            Class::Gpr | Class::Foreign if abi.is_new() => Bank::NewAbi,
            Class::Gpr | Class::Foreign => Bank::O32,
            Class::Fpr => Bank::Float,
            Class::Vector => Bank::Vector,
            Class::Fcc => Bank::Fcc,
            Class::Cop2Condition => Bank::Cop2Condition,
            Class::Accumulator => Bank::Accumulator,
            _ => Bank::Numbered,
        };
        Self::starting_at(bank.start(standing as usize))
    }

    const fn starting_at(start: usize) -> Self {
        Self(TEXTS.split_at(start).1.first_chunk().expect("the empty names follow every bank"))
    }

    #[inline(always)]
    pub fn get(self, index: u8) -> &'static ShortName<8> {
        &self.0[usize::from(index)]
    }
}
