//! The handles of a [`Context`](crate::Context)'s symbols and expressions.
//!
//! A handle is an index, and remembers its context if that is branded. Only the index counts in comparisons.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

/// The brand of an unbranded context's handles, and of those made from an index. Every context takes them.
pub(crate) const UNBRANDED: u16 = 0;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        // In six bytes, it leaves room for the discriminant of an `Expr`.
        #[repr(C, packed(2))]
        pub struct $name {
            pub(crate) index: u32,
            pub(crate) brand: u16,
        }

        impl $name {
            /// As an `MCInst` stores it.
            #[inline]
            pub(crate) const fn to_bits(self) -> u64 {
                (self.brand as u64) << 32 | self.index as u64
            }

            #[inline]
            pub(crate) const fn from_bits(bits: u64) -> Self {
                Self { index: bits as u32, brand: (bits >> 32) as u16 }
            }

            #[inline]
            const fn key(self) -> u32 {
                self.index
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
        self.index as usize
    }

    /// The inverse of [`Self::index`].
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self { index: index as u32, brand: UNBRANDED }
    }
}
