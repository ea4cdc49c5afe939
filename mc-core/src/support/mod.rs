//! Machinery that this project's targets and tools share. It is not part of the promised API.

mod burst;
mod dump;
mod float;
mod scanner;
mod scopes;
mod wording;

pub use burst::{Burst, ShortName, short_decimal};
pub use dump::dump_inst;
pub use float::FloatFormat;
pub use scanner::{ByteSet, Scanner, first_below, first_equal};
pub use scopes::Scopes;
pub use wording::{DidYouMean, closest, escaped, escaped_keeping_tabs, into_string, one_of};

pub use crate::inst::{INLINE, Slots};
pub use crate::operand::Variant;
