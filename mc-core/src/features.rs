//! What one processor of a target can do.

use alloc::borrow::ToOwned;
use alloc::string::String;

use crate::Arch;

/// A set of processor features. Each target defines its own constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(u64);

impl Features {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// The set that holds only feature `index`. Only the low six bits count.
    pub const fn single(index: u8) -> Self {
        Self(1 << (index & 63))
    }

    /// The features of either set.
    #[inline]
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The features of this set that `other` lacks.
    #[inline]
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether this set has every feature of `other`.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether the sets share a feature.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl core::ops::BitOr for Features {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

/// One processor of a target, with its options.
pub trait SubtargetInfo {
    /// The instruction set.
    fn arch(&self) -> Arch;

    /// The processor's name, as `-mcpu` takes it.
    fn cpu(&self) -> &str;

    /// What the processor can do. [`MCInstrDesc::is_available`](crate::MCInstrDesc::is_available) takes this.
    fn features(&self) -> Features;
}

/// A triple, processor or feature that a target does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SubtargetError {
    /// A name is not known.
    #[error("unknown {what} '{}'{}", crate::support::escaped(name), crate::support::DidYouMean(*closest))]
    Unknown {
        /// What was being named: `triple`, `CPU`, `feature` or `ABI`.
        what: &'static str,
        /// The name as given.
        name: String,
        /// A known name that is close to it.
        closest: Option<&'static str>,
    },
    /// The choices are known but cannot be used, alone or together. The text says why.
    #[error("{0}")]
    Unsupported(String),
}

impl SubtargetError {
    /// The error for a `name` that is not among `known`.
    pub fn unknown(what: &'static str, name: &str, known: impl IntoIterator<Item = &'static str>) -> Self {
        Self::Unknown { what, name: name.to_owned(), closest: crate::support::closest(name, known) }
    }
}
