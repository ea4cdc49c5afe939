//! A kit for writing targets.
//!
//! | To | Use |
//! |---|---|
//! | Read text | [`Scanner`], [`ByteSet`] |
//! | Read floating-point literals | [`FloatLiteral`], [`FloatFormat`] |
//! | Read and print words of a closed set | [`keywords!`](crate::keywords) |
//! | Skip work on input that repeats | [`Recent`] |
//! | Keep a hot path straight | [`rarely`], [`usually`] |
//! | Look up mnemonics in either case | [`NameKey`] |
//! | Look up names in nested blocks | [`Scopes`] |
//! | Word an error | [`closest`], [`DidYouMean`], [`one_of`], [`escaped`] |
//! | Print quickly | [`Burst`], [`ShortName`] |
//! | Show what an instruction is made of | [`dump_encoding`], [`dump_inst`] |

mod burst;
mod dump;
mod float;
mod keywords;
mod likelihood;
mod name_key;
mod recent;
mod scanner;
mod scopes;
mod wording;

pub use burst::{Burst, ShortName, short_decimal};
pub use dump::{dump_encoding, dump_encoding_with, dump_inst};
pub use float::{FloatFormat, FloatLiteral};
pub use likelihood::{rarely, usually};
pub use name_key::NameKey;
pub use recent::Recent;
pub use scanner::{ByteSet, Scanner, first_below, first_equal};
pub use scopes::Scopes;
pub use wording::{DidYouMean, closest, escaped, escaped_keeping_tabs, into_string, one_of};

pub use crate::inst::{INLINE, Slots};
pub use crate::operand::Variant;
