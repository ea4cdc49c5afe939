//! HSAIL's data types.

use crate::keywords::coded;

coded! {
    /// The type of a value: a number, plain bits, a handle, or several numbers packed together.
    Type from 1 {
        U8 "u8", U16 "u16", U32 "u32", U64 "u64", S8 "s8", S16 "s16", S32 "s32", S64 "s64",
        F16 "f16", F32 "f32", F64 "f64", B1 "b1", B8 "b8", B16 "b16", B32 "b32", B64 "b64", B128 "b128",
        Samp "samp", RoImg "roimg", WoImg "woimg", RwImg "rwimg", Sig32 "sig32", Sig64 "sig64",
        U8x4 "u8x4", U8x8 "u8x8", U8x16 "u8x16", U16x2 "u16x2", U16x4 "u16x4", U16x8 "u16x8",
        U32x2 "u32x2", U32x4 "u32x4", U64x2 "u64x2",
        S8x4 "s8x4", S8x8 "s8x8", S8x16 "s8x16", S16x2 "s16x2", S16x4 "s16x4", S16x8 "s16x8",
        S32x2 "s32x2", S32x4 "s32x4", S64x2 "s64x2",
        F16x2 "f16x2", F16x4 "f16x4", F16x8 "f16x8", F32x2 "f32x2", F32x4 "f32x4", F64x2 "f64x2",
    }
}

use Type::*;

impl Type {
    /// The size of a value.
    #[inline]
    pub const fn bits(self) -> u16 {
        match self {
            B1 => 1,
            U8 | S8 | B8 => 8,
            U16 | S16 | F16 | B16 => 16,
            U32 | S32 | F32 | B32 | U8x4 | U16x2 | S8x4 | S16x2 | F16x2 => 32,
            B128 | U8x16 | U16x8 | U32x4 | U64x2 | S8x16 | S16x8 | S32x4 | S64x2 => 128,
            F16x8 | F32x4 | F64x2 => 128,
            // Handles take 64 bits in either machine model, `sig32` too.
            _ => 64,
        }
    }

    /// The type of a packed type's elements. Any other type is its own element.
    #[inline]
    pub const fn element(self) -> Self {
        match self {
            U8x4 | U8x8 | U8x16 => U8,
            U16x2 | U16x4 | U16x8 => U16,
            U32x2 | U32x4 => U32,
            U64x2 => U64,
            S8x4 | S8x8 | S8x16 => S8,
            S16x2 | S16x4 | S16x8 => S16,
            S32x2 | S32x4 => S32,
            S64x2 => S64,
            F16x2 | F16x4 | F16x8 => F16,
            F32x2 | F32x4 => F32,
            F64x2 => F64,
            plain => plain,
        }
    }

    /// The size in memory, which is also the natural alignment.
    pub(crate) const fn bytes(self) -> u16 {
        self.bits().div_ceil(8)
    }

    pub(crate) const fn is_packed(self) -> bool {
        self as u8 >= U8x4 as u8
    }

    pub(crate) const fn is_signed(self) -> bool {
        matches!(self, S8 | S16 | S32 | S64)
    }

    pub(crate) const fn is_float(self) -> bool {
        matches!(self, F16 | F32 | F64)
    }

    pub(crate) const fn is_bits(self) -> bool {
        matches!(self, B1 | B8 | B16 | B32 | B64 | B128)
    }

    pub(crate) const fn is_image(self) -> bool {
        matches!(self, RoImg | WoImg | RwImg)
    }

    /// Whether the type belongs to the `IMAGE` extension.
    pub(crate) const fn is_image_or_sampler(self) -> bool {
        self.is_image() || matches!(self, Samp)
    }

    pub(crate) const fn is_signal(self) -> bool {
        matches!(self, Sig32 | Sig64)
    }

    pub(crate) const fn is_handle(self) -> bool {
        self.is_image_or_sampler() || self.is_signal()
    }

    /// Whether a bare integer or `WAVESIZE` can stand for a value.
    pub(crate) const fn takes_integers(self) -> bool {
        self as u8 <= S64 as u8 || matches!(self, B1 | B8 | B16 | B32 | B64)
    }

    /// The type that a constant of this type is stored as: no constant has a `b` type.
    pub(crate) const fn of_constants(self) -> Self {
        match self {
            B1 | B8 => U8,
            B16 => U16,
            B32 => U32,
            B64 => U64,
            B128 => U8x16,
            other => other,
        }
    }

    /// The unsigned type with the same elements' sizes and count.
    pub(crate) fn unsigned(self) -> Self {
        let same =
            |other: &Self| (other.bits(), other.element().bits()) == (self.bits(), self.element().bits());
        Self::ALL.iter().copied().find(same).unwrap_or(self)
    }

    /// BRIG's code: the element's, with the size of a packed type in bits 5 and 6.
    pub(crate) const fn brig(self) -> u8 {
        let packing = if self.is_packed() { self.bits().ilog2() as u8 - 4 } else { 0 };
        (self.element() as u8 + 1) | packing << 5
    }

    pub(crate) fn from_brig(code: u16) -> Option<Self> {
        Self::ALL.iter().copied().find(|ty| u16::from(ty.brig()) == code)
    }

    /// The bits that a value can have.
    #[inline]
    pub(crate) const fn mask(self) -> u128 {
        u128::MAX >> (128 - self.bits())
    }
}

/// The low `bits` bits of `value`, read as a signed number.
#[inline]
pub(crate) const fn sign_extend(value: u64, bits: u16) -> i64 {
    ((value << (64 - bits)) as i64) >> (64 - bits)
}

/// Whether `value` fits `bits` bits as a signed or as an unsigned number.
#[inline]
pub(crate) const fn fits(value: i64, bits: u16) -> bool {
    bits >= 64 || value >> bits == 0 || value >> (bits - 1) == -1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_elements_agree_with_the_names() {
        for &ty in Type::ALL.iter().filter(|ty| !ty.is_handle()) {
            let (element, count) = ty.name().split_once('x').unwrap_or((ty.name(), "1"));
            assert_eq!(ty.element().name(), element);
            assert_eq!(ty.bits(), element[1..].parse::<u16>().unwrap() * count.parse::<u16>().unwrap());
            assert_eq!(Type::from_brig(ty.brig().into()), Some(ty));
        }
        assert_eq!([U8x4, S32x2, F64x2, Sig64].map(Type::brig), [0x21, 0x47, 0x6b, 23]);
        assert_eq!([S8x4, F16x4, F64x2].map(Type::unsigned), [U8x4, U16x4, U64x2]);
    }
}
