//! Cutting a line of columns at its blanks.

use std::ops::Range;

use mc_core::support::Scanner;

/// The bytes of a no-break space, which web pages put between columns.
const NO_BREAK_SPACE: [u8; 2] = [0xc2, 0xa0];

pub struct Word<'t> {
    pub text: &'t [u8],
    pub span: Range<usize>,
    /// How many spaces come before it. A tab counts as two.
    pub gap: usize,
}

impl Word<'_> {
    pub fn is_set_off(&self) -> bool {
        self.gap != 1
    }
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r') || NO_BREAK_SPACE.contains(&byte)
}

/// The words up to the scanner's end.
pub fn words(mut scanner: Scanner<'_>) -> impl Iterator<Item = Word<'_>> {
    let width_of = |blank: &u8| match *blank {
        b'\t' => 2,
        blank if blank == NO_BREAK_SPACE[0] => 0,
        _ => 1,
    };
    std::iter::from_fn(move || {
        let gap = scanner.take_while(is_blank).iter().map(width_of).sum();
        let start = scanner.at;
        let text = scanner.take_while(|byte| !is_blank(byte));
        (!text.is_empty()).then_some(Word { text, span: start..scanner.at, gap })
    })
}
