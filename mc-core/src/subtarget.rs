//! One processor of a target.

use alloc::borrow::ToOwned;
use alloc::string::String;

use crate::{Arch, Features};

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
