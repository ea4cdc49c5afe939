//! A number for each inline operand, laid out for a vector unit.

use mc_core::support::INLINE;

/// Copied as a whole, it is known to be aligned, so vector instructions can read it where it lies.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(crate) struct Lanes(pub [u64; INLINE]);
