//! From text to tokens.

use std::ops::Range;

use mc_core::ParseError;

/// A word, number or operator. The last token of a text is empty.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The bits of an `i32`. A hexadecimal number gives all 32 of them, so `0xffffffff` is -1.
    pub fn integer(self) -> Option<u32> {
        match self.text.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None => self.text.parse().ok().map(i32::cast_unsigned),
        }
    }

    pub fn float(self) -> Option<f32> {
        self.text.parse().ok().filter(|number: &f32| number.is_finite())
    }

    pub fn error(self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.span(), message)
    }

    pub fn is_not(self, wanted: &str) -> ParseError {
        let found =
            if self.text.is_empty() { "the end of the file".into() } else { format!("`{}`", self.text) };
        self.error(format!("expected {wanted}, found {found}"))
    }
}

pub fn tokens(text: &str) -> Result<Vec<Token<'_>>, ParseError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let length = match first {
            _ if rest.starts_with("//") => run(|c| c != '\n'),
            _ if ["->", "==", "!=", "<=", ">=", "<<", ">>"].iter().any(|pair| rest.starts_with(pair)) => 2,
            'a'..='z' | 'A'..='Z' => run(|c| c.is_ascii_alphanumeric() || c == '_'),
            '0'..='9' => run(|c| c.is_ascii_alphanumeric() || c == '.'),
            _ if "+-*/%&|^!<>=(){}[],:;".contains(first) => 1,
            _ => {
                let span = start..start + first.len_utf8();
                return Err(ParseError::new(span, format!("unexpected character {first:?}")));
            }
        };
        if !rest.starts_with("//") {
            tokens.push(Token { text: &rest[..length], start });
        }
        rest = rest[length..].trim_start();
    }
    tokens.push(Token { text: "", start: text.trim_end().len() });
    Ok(tokens)
}
