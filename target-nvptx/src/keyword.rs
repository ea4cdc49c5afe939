//! Enums whose values are words of the language.

/// Text that names no modifier of the kind that was asked for, or names two that conflict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{}' is not a {what}", mc_core::support::escaped(text))]
pub struct ParseModifierError {
    text: String,
    what: &'static str,
}

impl ParseModifierError {
    pub(crate) fn new(text: &str, what: &'static str) -> Self {
        Self { text: text.to_owned(), what }
    }
}

/// Keywords that `str::parse` reads. Given LLVM's numbers, they convert to and from those too.
macro_rules! parsable {
    ($(#[$doc:meta])* $name:ident, $what:literal { $($(#[$about:meta])* $variant:ident $text:literal,)* }) => {
        mc_core::keywords! { $(#[$doc])* $name { $($(#[$about])* $variant $text,)* } }

        impl std::str::FromStr for $name {
            type Err = $crate::keyword::ParseModifierError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                Self::from_text(text).ok_or_else(|| Self::Err::new(text, $what))
            }
        }
    };
    ($(#[$doc:meta])* $name:ident, $what:literal {
        $($(#[$about:meta])* $variant:ident = $value:literal $text:literal,)*
    }) => {
        parsable! { $(#[$doc])* $name, $what { $($(#[$about])* $variant $text,)* } }

        impl $name {
            /// LLVM's number for the value.
            pub const fn value(self) -> u32 {
                match self { $(Self::$variant => $value,)* }
            }

            /// The value that LLVM means by `value`, if there is one.
            pub const fn from_value(value: u32) -> Option<Self> {
                match value { $($value => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use parsable;
