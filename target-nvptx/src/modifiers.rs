//! The modifier operands of LLVM's NVPTX printer, as typed values.
//!
//! Each prints with `Display`, parses with `FromStr`, and converts to and from LLVM's number. The
//! numbers are those of the LLVM that has `RELU_FLAG`, `RNA` and `PTXPrmtMode`, and not yet `RS`.
//!
//! ```
//! use target_nvptx::modifiers::{CvtMode, Rounding};
//!
//! let mode = CvtMode::new(Rounding::Rzi).with_ftz(true);
//! assert_eq!((mode.to_string().as_str(), mode.value()), (".rzi.ftz", 0x12));
//! assert_eq!(".ftz.rzi".parse(), Ok(mode));
//! ```

use std::fmt;
use std::str::FromStr;

pub use crate::keyword::ParseModifierError;
use crate::keyword::parsable;

parsable! {
    /// How a conversion rounds.
    Rounding, "rounding mode" {
        /// No rounding modifier.
        None = 0 "",
        /// To the nearest integer, ties to even.
        Rni = 1 ".rni",
        /// To an integer, towards zero.
        Rzi = 2 ".rzi",
        /// To an integer, downwards.
        Rmi = 3 ".rmi",
        /// To an integer, upwards.
        Rpi = 4 ".rpi",
        /// To the nearest value, ties to even.
        Rn = 5 ".rn",
        /// Towards zero.
        Rz = 6 ".rz",
        /// Downwards.
        Rm = 7 ".rm",
        /// Upwards.
        Rp = 8 ".rp",
        /// To the nearest value, ties away from zero.
        Rna = 9 ".rna",
    }
}

parsable! {
    /// What a comparison tests. `Lo` to `Hs` are unsigned; `Equ` to `Geu` also hold if an operand is NaN.
    Comparison, "comparison" {
        Eq = 0 ".eq", Ne = 1 ".ne", Lt = 2 ".lt", Le = 3 ".le", Gt = 4 ".gt", Ge = 5 ".ge",
        Lo = 6 ".lo", Ls = 7 ".ls", Hi = 8 ".hi", Hs = 9 ".hs",
        Equ = 10 ".equ", Neu = 11 ".neu", Ltu = 12 ".ltu", Leu = 13 ".leu", Gtu = 14 ".gtu", Geu = 15 ".geu",
        /// Neither operand is NaN.
        Num = 16 ".num",
        /// An operand is NaN.
        NotANumber = 17 ".nan",
    }
}

parsable! {
    /// The memory that a load or store addresses.
    AddressSpace, "state space of a load or store" {
        Generic = 0 "", Global = 1 ".global", Const = 2 ".const", Shared = 3 ".shared", Param = 4 ".param",
        Local = 5 ".local",
    }
}

parsable! {
    /// The letter that starts the type of a load or store.
    Sign, "type letter" { Unsigned = 0 "u", Signed = 1 "s", Float = 2 "f", Untyped = 3 "b", }
}

parsable! {
    /// How many elements a load or store moves.
    VectorWidth, "vector width" { Scalar = 1 "", V2 = 2 ".v2", V4 = 4 ".v4", }
}

parsable! {
    /// How `prmt` reads its selector.
    PrmtMode, "permute mode" {
        /// Four bits for each byte of the result.
        None = 0 "",
        /// Forward extract of four bytes.
        F4e = 1 ".f4e",
        /// Backward extract of four bytes.
        B4e = 2 ".b4e",
        /// Replicate a byte.
        Rc8 = 3 ".rc8",
        /// Clamp at the left edge.
        Ecl = 4 ".ecl",
        /// Clamp at the right edge.
        Ecr = 5 ".ecr",
        /// Replicate a half.
        Rc16 = 6 ".rc16",
    }
}

/// The modifiers in `.a.b.c`, each with its dot. Text before the first dot is a piece of its own.
pub(crate) fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = text.bytes().skip(1).position(|byte| byte == b'.').map_or(text.len(), |at| at + 1);
        let piece;
        (piece, text) = text.split_at(end);
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// The unread modifiers of a text that is being parsed.
struct Unread<'a>(Vec<&'a str>);

impl<'a> Unread<'a> {
    /// Parses `text` with `read`, which must take every modifier.
    fn parse<T>(
        text: &'a str,
        what: &'static str,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<T, ParseModifierError> {
        let mut unread = Self(pieces(text).collect());
        read(&mut unread).filter(|_| unread.0.is_empty()).ok_or_else(|| ParseModifierError::new(text, what))
    }

    fn take<T>(&mut self, read: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let index = self.0.iter().position(|piece| read(piece).is_some())?;
        read(self.0.remove(index))
    }

    fn flag(&mut self, name: &str) -> bool {
        self.take(|piece| (piece == name).then_some(())).is_some()
    }
}

fn text_if(wanted: bool, text: &str) -> &str {
    if wanted { text } else { "" }
}

/// Defines a getter and a `with_` setter for each field.
macro_rules! accessors {
    ($($field:ident $setter:ident: $type:ty, $about:literal;)*) => {$(
        #[doc = concat!("Tells ", $about, ".")]
        pub const fn $field(self) -> $type {
            self.$field
        }

        #[doc = concat!("Sets ", $about, ".")]
        #[must_use]
        pub const fn $setter(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}

/// The modifiers of `cvt`, such as `.rn.ftz.sat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CvtMode {
    rounding: Rounding,
    ftz: bool,
    sat: bool,
    relu: bool,
}

impl CvtMode {
    /// A mode with no flags.
    pub const fn new(rounding: Rounding) -> Self {
        Self { rounding, ftz: false, sat: false, relu: false }
    }

    accessors! {
        rounding with_rounding: Rounding, "how the result is rounded";
        ftz with_ftz: bool, "whether subnormal numbers are flushed to zero";
        sat with_sat: bool, "whether the result saturates";
        relu with_relu: bool, "whether a negative result becomes zero";
    }

    /// LLVM's number: the rounding, plus 0x10 for `ftz`, 0x20 for `sat` and 0x40 for `relu`.
    pub const fn value(self) -> u32 {
        self.rounding.value() | (self.ftz as u32) << 4 | (self.sat as u32) << 5 | (self.relu as u32) << 6
    }

    /// The mode that LLVM means by `value`, if there is one.
    pub fn from_value(value: u32) -> Option<Self> {
        let rounding = Rounding::from_value(value & !0x70)?;
        Some(Self { rounding, ftz: value & 0x10 != 0, sat: value & 0x20 != 0, relu: value & 0x40 != 0 })
    }
}

impl From<Rounding> for CvtMode {
    fn from(rounding: Rounding) -> Self {
        Self::new(rounding)
    }
}

impl fmt::Display for CvtMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ftz = text_if(self.ftz, ".ftz");
        let sat = text_if(self.sat, ".sat");
        write!(f, "{}{ftz}{sat}{}", self.rounding, text_if(self.relu, ".relu"))
    }
}

impl FromStr for CvtMode {
    type Err = ParseModifierError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Unread::parse(text, "conversion mode", |unread| {
            let rounding = unread.take(Rounding::from_text).unwrap_or(Rounding::None);
            Some(Self {
                rounding,
                ftz: unread.flag(".ftz"),
                sat: unread.flag(".sat"),
                relu: unread.flag(".relu"),
            })
        })
    }
}

/// The modifiers of `set` and `setp`, such as `.ltu.ftz`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CmpMode {
    comparison: Comparison,
    ftz: bool,
}

impl CmpMode {
    /// A mode without `ftz`.
    pub const fn new(comparison: Comparison) -> Self {
        Self { comparison, ftz: false }
    }

    accessors! {
        comparison with_comparison: Comparison, "what is tested";
        ftz with_ftz: bool, "whether subnormal numbers are flushed to zero";
    }

    /// LLVM's number: the comparison, plus 0x100 for `ftz`.
    pub const fn value(self) -> u32 {
        self.comparison.value() | (self.ftz as u32) << 8
    }

    /// The mode that LLVM means by `value`, if there is one.
    pub fn from_value(value: u32) -> Option<Self> {
        Some(Self { comparison: Comparison::from_value(value & !0x100)?, ftz: value & 0x100 != 0 })
    }
}

impl From<Comparison> for CmpMode {
    fn from(comparison: Comparison) -> Self {
        Self::new(comparison)
    }
}

impl fmt::Display for CmpMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.comparison, text_if(self.ftz, ".ftz"))
    }
}

impl FromStr for CmpMode {
    type Err = ParseModifierError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Unread::parse(text, "comparison mode", |unread| {
            Some(Self { comparison: unread.take(Comparison::from_text)?, ftz: unread.flag(".ftz") })
        })
    }
}

/// The modifiers of `ld` and `st` up to the type's width, such as `.volatile.global.v2.u`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LdStCode {
    volatile: bool,
    space: AddressSpace,
    vector: VectorWidth,
    sign: Sign,
}

impl LdStCode {
    /// The code of a scalar access that is not volatile.
    pub const fn new(space: AddressSpace, sign: Sign) -> Self {
        Self { volatile: false, space, vector: VectorWidth::Scalar, sign }
    }

    accessors! {
        volatile with_volatile: bool, "whether the access is volatile";
        space with_space: AddressSpace, "which memory is addressed";
        vector with_vector: VectorWidth, "how many elements are moved";
        sign with_sign: Sign, "the letter of the type";
    }

    /// LLVM's four operands, in its order: `volatile`, `addsp`, `vec` and `sign`.
    pub const fn values(self) -> [u32; 4] {
        [self.volatile as u32, self.space.value(), self.vector.value(), self.sign.value()]
    }

    /// The code that LLVM means by these operands, if there is one.
    pub fn from_values([volatile, space, vector, sign]: [u32; 4]) -> Option<Self> {
        let code = Self::new(AddressSpace::from_value(space)?, Sign::from_value(sign)?);
        Some(code.with_volatile(volatile != 0).with_vector(VectorWidth::from_value(vector)?))
    }
}

impl fmt::Display for LdStCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}.{}", text_if(self.volatile, ".volatile"), self.space, self.vector, self.sign)
    }
}

impl FromStr for LdStCode {
    type Err = ParseModifierError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Unread::parse(text, "load or store code", |unread| {
            Some(Self {
                volatile: unread.flag(".volatile"),
                space: unread.take(AddressSpace::from_text).unwrap_or(AddressSpace::Generic),
                vector: unread.take(VectorWidth::from_text).unwrap_or(VectorWidth::Scalar),
                sign: unread.take(|piece| Sign::from_text(piece.strip_prefix('.')?))?,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts<T: ToString>(values: std::ops::Range<u32>, from_value: fn(u32) -> Option<T>) -> String {
        let text = |value| from_value(value).map_or("?".to_owned(), |mode| mode.to_string());
        values.map(text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numbers_are_llvms() {
        assert_eq!(texts(0..11, CvtMode::from_value), " .rni .rzi .rmi .rpi .rn .rz .rm .rp .rna ?");
        assert_eq!(
            texts(0..19, CmpMode::from_value),
            ".eq .ne .lt .le .gt .ge .lo .ls .hi .hs .equ .neu .ltu .leu .gtu .geu .num .nan ?"
        );
        assert_eq!(texts(0..8, PrmtMode::from_value), " .f4e .b4e .rc8 .ecl .ecr .rc16 ?");
        assert_eq!(texts(0..7, AddressSpace::from_value), " .global .const .shared .param .local ?");
        assert_eq!(texts(0..5, Sign::from_value), "u s f b ?");
        assert_eq!(texts(0..5, VectorWidth::from_value), "?  .v2 ? .v4");
        let flags = [0x15, 0x25, 0x45].map(|value| CvtMode::from_value(value).unwrap().to_string());
        assert_eq!(flags, [".rn.ftz", ".rn.sat", ".rn.relu"]);
        assert_eq!(CmpMode::from_value(0x10c).unwrap().to_string(), ".ltu.ftz");
        assert_eq!(LdStCode::from_values([7, 3, 4, 2]).unwrap().to_string(), ".volatile.shared.v4.f");
    }

    #[test]
    fn every_value_survives_text() {
        for value in 0..0x200 {
            if let Some(mode) = CvtMode::from_value(value) {
                assert_eq!(mode.to_string().parse().map(CvtMode::value), Ok(value));
            }
            if let Some(mode) = CmpMode::from_value(value) {
                assert_eq!(mode.to_string().parse().map(CmpMode::value), Ok(value));
            }
            let values = [value >> 8, value >> 5 & 7, value >> 2 & 7, value & 3];
            if let Some(code) = LdStCode::from_values(values) {
                assert_eq!(code.to_string().parse().map(LdStCode::values), Ok(values));
            }
        }
    }

    #[test]
    fn conflicts_and_strangers_are_refused() {
        for text in [".rn.rz", ".ftz.ftz", "rn", ".eq", ".", "é.rn"] {
            assert!(text.parse::<CvtMode>().is_err(), "{text}");
        }
        assert_eq!(".ftz".parse::<CmpMode>().unwrap_err().to_string(), "'.ftz' is not a comparison mode");
        assert!(".global".parse::<LdStCode>().is_err());
    }
}
