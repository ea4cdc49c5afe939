//! The MIPS SIMD Architecture: 32 vector registers of 128 bits, which overlay the floating-point ones.

pub(super) mod arithmetic;
pub(super) mod bits;
pub(super) mod float;
pub(super) mod movement;
