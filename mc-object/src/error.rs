//! What can go wrong while building an object.

use std::fmt;

/// The place in the caller's input that a statement came from. The streamer only hands it back in errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site(pub u64);

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An instruction has no encoding or no text.
    Instruction,
    /// A symbol or file number is defined twice.
    Redefined,
    /// A symbol that must be defined is not.
    Undefined,
    /// An expression has no value, or none that a relocation can express.
    Expression,
    /// A value does not fit its place.
    Range,
    /// One of the [`Limits`](mc_core::Limits) is passed.
    Limit,
    /// A request makes no sense here, such as data in `.bss`.
    Misuse,
}

/// One mistake. It is one pointer wide, so that `Result`s stay small.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    site: Site,
    earlier: Option<Site>,
}

impl Error {
    /// An error, for backends to raise.
    #[cold]
    pub fn new(kind: ErrorKind, site: Site, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), site, earlier: None }))
    }

    pub(crate) fn with_earlier(mut self, site: Site) -> Self {
        self.0.earlier = Some(site);
        self
    }

    /// The kind of mistake.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The site that was current when the faulty statement was streamed.
    pub fn site(&self) -> Site {
        self.0.site
    }

    /// The site of the first definition, for [`ErrorKind::Redefined`].
    pub fn earlier_site(&self) -> Option<Site> {
        self.0.earlier
    }
}

/// Every mistake that layout found; never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Errors(pub(crate) Vec<Error>);

impl Errors {
    /// The mistakes.
    pub fn as_slice(&self) -> &[Error] {
        &self.0
    }

    pub(crate) fn check(errors: &mut Vec<Error>) -> Result<(), Self> {
        if errors.is_empty() { Ok(()) } else { Err(Self(std::mem::take(errors))) }
    }
}

impl<'a> IntoIterator for &'a Errors {
    type Item = &'a Error;
    type IntoIter = std::slice::Iter<'a, Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl From<Error> for Errors {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Errors {}

pub(crate) type Result<T = (), E = Error> = std::result::Result<T, E>;
