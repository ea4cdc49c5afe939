//! Enums whose values are words of a language.

/// Defines enums whose values are written as the given texts. A variant may state its discriminant.
///
/// ```
/// mc_core::keywords! {
///     /// How a result is rounded.
///     Rounding { Nearest "rne", Zero "rtz", Dynamic = 7 "dyn" }
/// }
///
/// assert_eq!(Rounding::from_text("rtz"), Some(Rounding::Zero));
/// assert_eq!(Rounding::Dynamic.to_string(), "dyn");
/// assert_eq!(Rounding::ALL.len(), 3);
/// ```
#[macro_export]
macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident {
        $($(#[$about:meta])* $variant:ident $(= $value:literal)? $text:literal),* $(,)?
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$about])* #[doc = concat!("Written \"", $text, "\".")] $variant $(= $value)?,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// How the value is written.
            pub const fn text(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            /// The value that is written `text`.
            pub fn from_text(text: impl AsRef<[u8]>) -> Option<Self> {
                // Unrolled, each comparison is one of two integers.
                $(if text.as_ref() == $text.as_bytes() { return Some(Self::$variant); })*
                None
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(self.text())
            }
        }
    )*};
}
