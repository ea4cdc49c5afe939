//! What a field is: its bits, its range and its look. Decoding, encoding, printing and parsing all read this.

use mc_core::support::Variant;
use mc_core::{Features, Operand, OperandInfo, OperandKind, Role};

use crate::fixup::Fix;
use crate::reg::Class;

/// How an operand is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    Register(Class),
    /// A general register in parentheses, after its offset or index.
    Base,
    /// A general register in brackets, after the vector whose element it selects.
    Selector,
    Number,
    /// A signed number that LLVM prints as its bits.
    Bits,
    /// A number in brackets, after the vector whose element it selects.
    Element,
    /// An offset that is always 0, and so is not printed.
    Blank,
    /// Registers between commas. The operand has a bit for each.
    List,
    /// `.+8`
    Branch,
    /// That many low bits of an address.
    Jump(u8),
    /// A distance from the instruction to data, which LLVM prints bare.
    Literal,
}

/// Whether an operand that is 0 may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Omit {
    Never,
    WhenParsing,
    Always,
}

/// The operands of a field whose bits are a place in a list.
#[derive(Debug)]
pub(crate) struct Choices {
    pub values: &'static [i64],
    /// How a message asks for one of them.
    pub wanted: &'static str,
}

/// Among choices: bits that mean nothing.
pub(crate) const RESERVED: i64 = i64::MIN;

/// The operand is `(bits << scale) + bias`, or one of `choices`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub info: OperandInfo,
    pub look: Look,
    pub shift: u8,
    pub width: u8,
    pub scale: u8,
    pub bias: i8,
    pub signed: bool,
    /// Where the same bits must stand a second time.
    pub copy: Option<u8>,
    /// The bits hold the previous operand plus this one: the end of a bit field, whose size is written.
    pub is_end: bool,
    /// Source may give the bits as a signed or an unsigned number.
    pub either_sign: bool,
    pub omit: Omit,
    /// Without these features the field is reserved, and must be 0.
    pub needs: Features,
    pub fix: Option<Fix>,
    pub choices: Option<&'static Choices>,
}

macro_rules! with {
    ($($name:ident($($parameter:ident: $type:ty),*) |$field:ident| $change:expr;)*) => {$(
        pub const fn $name(self, $($parameter: $type),*) -> Self {
            let mut $field = self;
            $change;
            $field
        }
    )*};
}

impl Field {
    pub const fn unsigned(name: &'static str, shift: u8, width: u8) -> Self {
        Self {
            info: OperandInfo::new(name, OperandKind::Immediate).with_bits(width as u16),
            look: Look::Number,
            shift,
            width,
            scale: 0,
            bias: 0,
            signed: false,
            copy: None,
            is_end: false,
            either_sign: false,
            omit: Omit::Never,
            needs: Features::NONE,
            fix: None,
            choices: None,
        }
    }

    pub const fn signed(name: &'static str, shift: u8, width: u8) -> Self {
        Self { signed: true, ..Self::unsigned(name, shift, width) }
    }

    pub const fn register(name: &'static str, class: Class, shift: u8) -> Self {
        let number = Self::unsigned(name, shift, class.count().ilog2() as u8);
        Self { info: OperandInfo::register(name, class.id()), look: Look::Register(class), ..number }
    }

    /// The low `width` bits, as a distance in units of `1 << scale` bytes.
    pub const fn relative(look: Look, width: u8, scale: u8, fix: Fix) -> Self {
        let is_branch = matches!(look, Look::Branch);
        let info = OperandInfo::new("offset", OperandKind::PcRelative).with_bits((width + scale) as u16);
        let info = info.with_role(if is_branch { Role::Target } else { Role::Offset });
        // The hardware counts a branch from the instruction after it.
        Self {
            info,
            look,
            scale,
            bias: if is_branch { 4 } else { 0 },
            fix: Some(fix),
            ..Self::signed("", 0, width)
        }
    }

    /// The low 26 bits, as an address in units of `1 << scale` bytes.
    pub const fn jump(scale: u8, fix: Fix) -> Self {
        let field = Self::unsigned("target", 0, 26).scale(scale).bits(26 + scale as u16);
        field.look(Look::Jump(26 + scale)).role(Role::Target).fix(fix)
    }

    with! {
        at(shift: u8) |field| field.shift = shift;
        among(choices: &'static Choices) |field| (field.choices, field.width) = (Some(choices), choices.values.len().ilog2() as u8);
        written() |field| field.info = field.info.written();
        updated() |field| field.info = field.info.updated();
        bits(bits: u16) |field| field.info = field.info.with_bits(bits);
        role(role: Role) |field| field.info = field.info.with_role(role);
        tied_to(operand: u8) |field| field.info = field.info.with_tie(operand);
        look(look: Look) |field| field.look = look;
        scale(scale: u8) |field| field.scale = scale;
        plus(bias: i8) |field| field.bias = bias;
        also_at(shift: u8) |field| field.copy = Some(shift);
        end() |field| field.is_end = true;
        either_sign() |field| field.either_sign = true;
        omit(omit: Omit) |field| field.omit = omit;
        needs(features: Features) |field| field.needs = features;
        fix(fix: Fix) |field| field.fix = Some(fix);
    }

    #[inline]
    pub const fn class(&self) -> Option<Class> {
        match self.look {
            Look::Register(class) => Some(class),
            Look::Base | Look::Selector => Some(Class::Gpr),
            _ => None,
        }
    }

    /// The variant that holds this operand when it is not symbolic, and its stored value for 0.
    #[inline]
    pub const fn stored_zero(&self) -> (Variant, u64) {
        match self.class() {
            Some(class) => (Variant::Reg, class.base()),
            None => (Variant::Imm, 0),
        }
    }

    /// The bits of the word that the field occupies.
    #[inline]
    pub const fn mask(&self) -> u32 {
        self.place(u32::MAX)
    }

    #[inline]
    const fn place(&self, bits: u32) -> u32 {
        let bits = bits & ((1 << self.width) - 1);
        bits << self.shift | if let Some(shift) = self.copy { bits << shift } else { 0 }
    }

    /// The lowest and highest value.
    #[inline]
    pub const fn range(&self) -> (i64, i64) {
        let lowest = if self.signed { -(1 << (self.width - 1)) } else { 0 };
        let highest = lowest + (1 << self.width) - 1;
        ((lowest << self.scale) + self.bias as i64, (highest << self.scale) + self.bias as i64)
    }

    /// The word's bits for `value`; `None` if it is out of range or misaligned.
    #[inline]
    pub const fn insert(&self, value: i64) -> Option<u32> {
        if let Some(choices) = self.choices {
            let mut place = 0;
            while place < choices.values.len() && (choices.values[place] != value || value == RESERVED) {
                place += 1;
            }
            return if place < choices.values.len() { Some(self.place(place as u32)) } else { None };
        }
        let (min, max) = self.range();
        if value < min || value > max || (value - min) & ((1 << self.scale) - 1) != 0 {
            return None;
        }
        Some(self.place(((value - self.bias as i64) >> self.scale) as u32))
    }

    /// The value in `word`; `None` if its bits are reserved, or differ from their copy.
    #[inline]
    pub fn extract(&self, word: u32) -> Option<i64> {
        let bits = word >> self.shift & ((1 << self.width) - 1);
        if self.place(bits) != word & self.mask() {
            return None;
        }
        let sign = if self.signed { 1 << (self.width - 1) } else { 0 };
        match self.choices {
            Some(choices) => choices.values.get(bits as usize).copied().filter(|value| *value != RESERVED),
            None => Some((i64::from(bits ^ sign) << self.scale) + self.range().0),
        }
    }

    /// A builder's argument as an operand: a number in a register field is that register.
    #[inline]
    pub const fn operand(&self, argument: Operand) -> Operand {
        match (self.class(), argument) {
            (Some(class), Operand::Imm(index)) => Operand::Reg(class.reg(index as u32)),
            _ => argument,
        }
    }
}
