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

/// Defines an enum that prints and parses as the given texts. Given numbers, it converts to and from them.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident, $what:literal { $($(#[$about:meta])* $variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* #[doc = concat!("Written \"", $text, "\".")] $variant,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// How the value is written.
            pub const fn text(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub(crate) fn from_text(text: impl AsRef<[u8]>) -> Option<Self> {
                // Unrolled, each comparison is one of two integers.
                $(if text.as_ref() == $text.as_bytes() { return Some(Self::$variant); })*
                None
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.text())
            }
        }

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
        keywords! { $(#[$doc])* $name, $what { $($(#[$about])* $variant $text,)* } }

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
pub(crate) use keywords;
