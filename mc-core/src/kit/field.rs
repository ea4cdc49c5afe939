//! What a field is: its bits, its range and its look. Decoding, encoding, printing and parsing all read this.

use super::{Notation, Plain};
use crate::operand::Variant;
use crate::support::{rarely, usually};
use crate::{Features, Operand, OperandInfo, OperandKind, Reg, RegClassId, Role};

/// Whether an operand that is 0 may be left out. A [`Table`](super::Table) leaves out only the last ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omit {
    /// It is always written.
    Never,
    /// Source may leave it out, but it is printed.
    WhenParsing,
    /// It is not printed either.
    Always,
}

/// The operands of a field whose bits are a place in a list.
#[derive(Debug)]
pub struct Choices {
    /// A number or a register's index for each value of the bits, or else [`RESERVED`].
    pub values: &'static [i64],
    /// How a message asks for one of them.
    pub wanted: &'static str,
}

/// Among choices: bits that mean nothing.
pub const RESERVED: i64 = i64::MIN;

/// One operand's place in a word. The operand is `(bits << scale) + bias`, or one of `choices`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Field<N: Notation = Plain> {
    /// What the descriptor says about the operand.
    pub info: OperandInfo,
    /// How it is written.
    pub look: N::Look,
    /// The lowest bit, unless the field has `runs`.
    pub shift: u8,
    /// How many bits it has in all.
    pub width: u8,
    /// For a scattered field: the highest and lowest bit of each run, from the operand's high end.
    pub runs: &'static [(u8, u8)],
    /// How many low bits of the operand are 0, and are not stored.
    pub scale: u8,
    /// The operand when the bits are 0.
    pub bias: i8,
    /// Whether the bits are in two's complement.
    pub signed: bool,
    /// Where the same bits must stand a second time.
    pub copy: Option<u8>,
    /// The bits hold the previous operand plus this one: the end of a bit field, whose size is written.
    pub is_end: bool,
    /// Source may give the bits as a signed or an unsigned number.
    pub either_sign: bool,
    /// The row's bits are the field's usual ones, and the operand has a bit for each that differs.
    pub toggles: bool,
    /// The number is a code or a pattern of bits, which a syntax may show in hexadecimal.
    pub prefers_hex: bool,
    /// Whether text may leave it out.
    pub omit: Omit,
    /// Without these features the field is reserved, and must be 0.
    pub needs: Features,
    /// The fixup for an operand that is a symbol or an expression.
    pub fix: Option<N::Fixup>,
    /// The list that the bits choose from.
    pub choices: Option<&'static Choices>,
    class: Option<N::Class>,
}

macro_rules! with {
    ($(#[$doc:meta] $name:ident($($parameter:ident: $type:ty),*) |$field:ident| $change:expr;)*) => {$(
        #[$doc]
        #[must_use]
        pub const fn $name(self, $($parameter: $type),*) -> Self {
            let mut $field = self;
            $change;
            $field
        }
    )*};
}

impl<N: Notation> Field<N> {
    /// A number from 0 up, in `width` bits from bit `shift` on.
    pub const fn unsigned(name: &'static str, shift: u8, width: u8) -> Self {
        Self {
            info: OperandInfo::new(name, OperandKind::Immediate).with_bits(width as u16),
            look: N::NUMBER,
            shift,
            width,
            runs: &[],
            scale: 0,
            bias: 0,
            signed: false,
            copy: None,
            is_end: false,
            either_sign: false,
            toggles: false,
            prefers_hex: false,
            omit: Omit::Never,
            needs: Features::NONE,
            fix: None,
            choices: None,
            class: None,
        }
    }

    /// A number in two's complement.
    pub const fn signed(name: &'static str, shift: u8, width: u8) -> Self {
        Self { signed: true, ..Self::unsigned(name, shift, width) }
    }

    /// A signed number in several runs of bits. Each is its highest and lowest bit, and the sign's run comes first.
    pub const fn scattered(name: &'static str, runs: &'static [(u8, u8)]) -> Self {
        let mut width = 0;
        let mut rest = runs;
        while let [(high, low), later @ ..] = rest {
            width += *high - *low + 1;
            rest = later;
        }
        Self { runs, ..Self::signed(name, 0, width) }
    }

    /// This field as the index of a register, whose class descriptors know as `id`.
    #[must_use]
    pub const fn of_class(self, class: N::Class, id: RegClassId) -> Self {
        Self { info: OperandInfo::register(self.info.name(), id), class: Some(class), ..self }
    }

    /// This field as a distance from the instruction, in units of `1 << scale` bytes.
    #[must_use]
    pub const fn relative(self, role: Role, scale: u8) -> Self {
        let info = OperandInfo::new(self.info.name(), OperandKind::PcRelative).with_role(role);
        Self { info, scale, ..self }.bits((self.width + scale) as u16)
    }

    /// This field as a place in a list, whose length is a power of two.
    #[must_use]
    pub const fn among(self, choices: &'static Choices) -> Self {
        Self { choices: Some(choices), width: choices.values.len().ilog2() as u8, ..self }
    }

    with! {
        /// This field from another bit on.
        at(shift: u8) |field| field.shift = shift;
        /// This field without a sign.
        without_sign() |field| field.signed = false;
        /// This operand, written and not read.
        written() |field| field.info = field.info.written();
        /// This operand, neither read nor written.
        unused() |field| field.info = field.info.unused();
        /// This operand, both read and written.
        updated() |field| field.info = field.info.updated();
        /// This operand with the size that its descriptor gives, such as 8 for the register of a byte's load.
        bits(bits: u16) |field| field.info = field.info.with_bits(bits);
        /// This operand in another role.
        role(role: Role) |field| field.info = field.info.with_role(role);
        /// This operand, which its descriptor ties to another.
        tied_to(operand: u8) |field| field.info = field.info.with_tie(operand);
        /// This operand, written another way.
        look(look: N::Look) |field| field.look = look;
        /// This field in units of `1 << scale`.
        scale(scale: u8) |field| field.scale = scale;
        /// This field, counting from `bias`.
        plus(bias: i8) |field| field.bias = bias;
        /// This field of one run, with a copy of its bits from bit `shift` on.
        also_at(shift: u8) |field| field.copy = Some(shift);
        /// This field as the sum of its operand and the one before.
        end() |field| field.is_end = true;
        /// This signed field, whose bits source may also give without a sign.
        either_sign() |field| field.either_sign = true;
        /// This field as the bits that differ from the row's.
        toggling() |field| field.toggles = true;
        /// This number, which a syntax may show in hexadecimal.
        hex() |field| field.prefers_hex = true;
        /// This operand, which text may leave out.
        omit(omit: Omit) |field| field.omit = omit;
        /// This field, which must be 0 without `features`.
        needs(features: Features) |field| field.needs = features;
        /// This field, which can wait for a symbol's value.
        fix(fix: N::Fixup) |field| field.fix = Some(fix);
    }

    /// The class, if the operand is a register.
    #[inline]
    pub const fn class(&self) -> Option<N::Class> {
        self.class
    }

    /// The operand that `number` stands for: in a register's field, that register.
    #[inline(always)]
    pub const fn numbered(&self, number: i64) -> Operand {
        match self.info.class() {
            Some(class) => Operand::Reg(Reg::new(class, number as u32)),
            None => Operand::Imm(number),
        }
    }

    /// The number or the register's index, if `operand` is of the field's kind and class.
    #[inline]
    pub fn number_of(&self, operand: Operand) -> Option<i64> {
        match (operand, self.info.class()) {
            (Operand::Reg(reg), Some(class)) if reg.class() == class => Some(reg.index().into()),
            (Operand::Imm(number), None) => Some(number),
            _ => None,
        }
    }

    /// A builder's argument as an operand: a number in a register's field is that register.
    #[inline(always)]
    pub const fn operand(&self, argument: Operand) -> Operand {
        if let Operand::Imm(number) = argument { self.numbered(number) } else { argument }
    }

    /// The variant that holds this operand when it is not symbolic, and its stored value for 0.
    #[inline]
    pub const fn stored_zero(&self) -> (Variant, u64) {
        self.numbered(0).split()
    }

    /// The bits of the word that the field occupies.
    #[inline]
    pub const fn mask(&self) -> u32 {
        self.place(u32::MAX)
    }

    /// The low bits of `bits` at their places in the word.
    #[inline(always)]
    pub const fn place(&self, mut bits: u32) -> u32 {
        bits &= ones(self.width);
        if usually(self.runs.is_empty()) {
            return bits << self.shift | if let Some(shift) = self.copy { bits << shift } else { 0 };
        }
        self.scatter(bits)
    }

    /// The same for a field of several runs.
    #[inline]
    const fn scatter(&self, mut bits: u32) -> u32 {
        let mut word = 0;
        let mut runs = self.runs;
        while let [higher @ .., (high, low)] = runs {
            let width = *high - *low + 1;
            word |= (bits & ones(width)) << *low;
            bits = bits.unbounded_shr(width as u32);
            runs = higher;
        }
        word
    }

    /// The opposite of [`Self::place`].
    #[inline]
    fn gather(&self, word: u32) -> u32 {
        if self.runs.is_empty() {
            return word >> self.shift & ones(self.width);
        }
        let mut bits: u32 = 0;
        for (high, low) in self.runs {
            let width = high - low + 1;
            bits = bits.unbounded_shl(width.into()) | word >> low & ones(width);
        }
        bits
    }

    /// The sign's bit among the field's own, or 0. Flipping it makes the field count up from its lowest value.
    #[inline]
    pub(super) const fn sign(&self) -> u32 {
        if self.signed { 1 << (self.width - 1) } else { 0 }
    }

    /// Whether the bits are one run that counts, so that a shift and an addition convert them.
    pub(super) const fn is_linear(&self) -> bool {
        self.runs.is_empty() && self.choices.is_none()
    }

    /// The lowest and highest value.
    #[inline]
    pub const fn range(&self) -> (i64, i64) {
        let lowest = -(self.sign() as i64);
        let highest = lowest + ones(self.width) as i64;
        ((lowest << self.scale) + self.bias as i64, (highest << self.scale) + self.bias as i64)
    }

    /// The word's bits for `value`; `None` if it is out of range or misaligned.
    #[inline(always)]
    pub fn insert(&self, value: i64) -> Option<u32> {
        if rarely(self.choices.is_some()) {
            return self.insert_choice(value);
        }
        let distance = value.wrapping_sub(self.bias.into());
        let units = distance >> self.scale;
        let above_lowest = units.wrapping_add(self.sign().into()) as u64;
        if rarely(units << self.scale != distance || above_lowest > ones(self.width).into()) {
            return None;
        }
        Some(self.place(units as u32))
    }

    fn insert_choice(&self, value: i64) -> Option<u32> {
        let place = self.choices?.values.iter().position(|choice| *choice == value && value != RESERVED)?;
        Some(self.place(place as u32))
    }

    /// The value in `word`; `None` if its bits are reserved, or differ from their copy.
    #[inline]
    pub fn extract(&self, word: u32) -> Option<i64> {
        let bits = self.gather(word);
        if self.copy.is_some_and(|shift| word >> shift & ones(self.width) != bits) {
            return None;
        }
        match self.choices {
            Some(choices) => choices.values.get(bits as usize).copied().filter(|value| *value != RESERVED),
            None => Some((i64::from(bits ^ self.sign()) << self.scale) + self.range().0),
        }
    }
}

/// A number whose low `width` bits are set.
#[inline]
pub(super) const fn ones(width: u8) -> u32 {
    ((1_u64 << width) - 1) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_takes_just_the_aligned_values_of_its_range() {
        let plain: [Field; 4] = [
            Field::unsigned("", 3, 5),
            Field::signed("", 3, 5),
            Field::unsigned("", 0, 32),
            Field::signed("", 0, 32),
        ];
        for field in plain.into_iter().flat_map(|field| [field, field.plus(1), field.scale(2).plus(4)]) {
            let (min, max) = field.range();
            let edges = [min, 0, max].into_iter().flat_map(|edge| edge - 5..=edge + 5);
            for value in edges.chain([i64::MIN, i64::MIN + 4, i64::MAX - 3, i64::MAX]) {
                let fits = (min..=max).contains(&value) && (value - min) % (1 << field.scale) == 0;
                let stored = field.insert(value).and_then(|word| field.extract(word));
                assert_eq!(stored, fits.then_some(value), "{value} in {min}..={max}");
            }
        }
    }
}
