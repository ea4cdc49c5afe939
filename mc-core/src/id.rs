//! The handles of a [`Context`](crate::Context)'s symbols and expressions.
//!
//! A handle is an index, and remembers its context if that is branded. Only the index counts in comparisons.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::num::NonZeroU64;

/// The brand of an unbranded context's handles, and of those made from an index. Every context takes them.
pub(crate) const UNBRANDED: u16 = 0;

const ALWAYS_SET: u64 = 1 << 63;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        // One word, as a copy of smaller pieces stalls the processor. The bit that is always set makes `None` free.
        pub struct $name(NonZeroU64);

        impl $name {
            #[inline]
            pub(crate) const fn new(index: u32, brand: u16) -> Self {
                Self::from_bits((brand as u64) << 32 | index as u64)
            }

            /// As an `MCInst` stores it.
            #[inline]
            pub(crate) const fn to_bits(self) -> u64 {
                self.0.get() & !ALWAYS_SET
            }

            #[inline]
            pub(crate) const fn from_bits(bits: u64) -> Self {
                match NonZeroU64::new(bits | ALWAYS_SET) {
                    Some(bits) => Self(bits),
                    None => Self(NonZeroU64::MAX),
                }
            }

            #[inline]
            pub(crate) const fn brand(self) -> u16 {
                (self.0.get() >> 32) as u16
            }

            #[inline]
            pub(crate) const fn key(self) -> u32 {
                self.0.get() as u32
            }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.key() == other.key()
            }
        }

        impl Eq for $name {}

        impl PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> Ordering {
                self.key().cmp(&other.key())
            }
        }

        impl Hash for $name {
            #[inline]
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.key().hash(state);
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.key()).finish()
            }
        }
    )*};
}

handles! {
    /// A symbol of a [`Context`](crate::Context).
    SymbolId;
    /// An expression of a [`Context`](crate::Context).
    ExprId;
}

impl SymbolId {
    /// The symbol's place in order of creation, for tables kept beside the context.
    #[inline]
    pub const fn index(self) -> usize {
        self.key() as usize
    }

    /// The inverse of [`Self::index`].
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self::new(index as u32, UNBRANDED)
    }
}
