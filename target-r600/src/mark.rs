//! The bits of an operand's [marks](mc_core::MCInst::marks). The builders' typed operands set them.

/// The index register is added to the operand's number at run time.
pub const RELATIVE: u16 = 1 << 12;
/// The source's sign is flipped, after any absolute value is taken.
pub const NEGATE: u16 = 1 << 13;
/// The source's absolute value is taken.
pub const ABSOLUTE: u16 = 1 << 14;
/// Three bits for each selector, stored as their difference from `XYZW`.
pub(crate) const SWIZZLE: u16 = 0xfff;
pub(crate) const IDENTITY: u16 = 0o3210;
/// No operand may have this one. It makes a mistake in a builder's argument an error later.
pub(crate) const INVALID: u16 = 1 << 15;

/// The selectors in the marks of a whole register, as [`Vector::swizzle`](crate::reg::Vector::swizzle) takes them.
pub fn selectors(marks: u16) -> [u8; 4] {
    [0, 1, 2, 3].map(|place| crate::reg::SELECTORS[crate::reg::selector(marks, place)])
}
