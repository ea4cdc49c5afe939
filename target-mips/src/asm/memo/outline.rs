//! Knowing a statement again although its operands differ.

use std::ops::Range;

use mc_syntax::target::{Cursor, Line, LineKey};

// The last words of a mnemonic's keys. It needs two, as `addu` with a number is `addiu`.
const ENDS_IN_NUMBER: u64 = u64::MAX;
const ENDS_IN_REGISTER: u64 = u64::MAX - 1;

/// What a key leaves out of its statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    None,
    /// All from the last operand on.
    Target,
    /// All operands, of which the last is a number or a register. The key's last word says which.
    Operands,
    /// An operand such as `%got(table)`. The key's last word is the text after it.
    Operator,
}

/// A statement without the operands that are likely to differ.
pub struct Outline {
    pub key: LineKey,
    pub omission: Omission,
    /// Where they start in the text.
    pub start: usize,
    /// Where the key's text goes on after an operator's operand.
    pub rest: usize,
}

impl Outline {
    #[inline(always)]
    pub fn of(line: Line<'_>, mut cursor: Cursor<'_>) -> Option<Self> {
        let statement = cursor.at;
        let (key, head_length) = line.head()?;
        cursor.at += head_length;
        cursor.skip_blanks();
        let start = cursor.at;
        let first = cursor.peek();
        // Compilers' labels, such as `$L12`, are the other names that follow a `$`.
        let is_register = (first == b'$') & !cursor.peek_at(1).is_ascii_uppercase();
        // A branch may lead to `1f`.
        let is_number = matches!(first, b'0'..=b'9' | b'-') & !may_branch(line);
        if is_register | is_number {
            let (mut key, length) = line.first_word()?;
            key.0[LineKey::WORDS - 1] = if is_number { ENDS_IN_NUMBER } else { ENDS_IN_REGISTER };
            cursor.at = statement + length;
            cursor.skip_blanks();
            return Some(Self { key, omission: Omission::Operands, start: cursor.at, rest: cursor.at });
        }
        if cursor.peek() != b'%' {
            return Some(Self { key, omission: Omission::Target, start, rest: start });
        }
        cursor.at += memchr::memchr3(b')', b';', b'\n', cursor.rest())? + 1;
        Some(Self {
            key: key.with_tail(cursor.rest())?,
            omission: Omission::Operator,
            start,
            rest: cursor.at,
        })
    }

    /// That of the statement from `kept.start` to `cursor`, if it leaves out `omission` from `kept.end` on.
    pub fn of_parsed(omission: Omission, kept: Range<usize>, cursor: &Cursor<'_>) -> Option<Self> {
        let statement = cursor.moved_to(kept.start);
        let outline = Self::of(Line::at(&statement)?, statement)?;
        // A key that ends inside a comment would also be that of a statement whose comment ends elsewhere.
        let may_have_comment = cursor.since(kept.start).contains(&b'/');
        (outline.omission == omission && outline.start == kept.end && !may_have_comment).then_some(outline)
    }
}

/// Whether the mnemonic starts as those of branches and jumps do.
#[inline(always)]
fn may_branch(line: Line<'_>) -> bool {
    matches!(line.initials()[0], b'b' | b'j')
}

/// Whether the statement is likely to end in a label, as a branch or `la` does.
#[inline(always)]
pub fn is_likely_to_name_label(line: Line<'_>) -> bool {
    let initials = line.initials();
    // A shorter jump mostly names a register.
    let is_long_jump = (initials[0] == b'j') & (line.length() > "jal $25\n".len());
    (initials[0] == b'b') | (initials == *b"la") | is_long_jump
}

/// Whether `text` has only blanks at `range`.
#[inline(always)]
pub fn is_blank(text: &[u8], range: Range<usize>) -> bool {
    text.get(range).is_some_and(|between| between.trim_ascii_start().is_empty())
}
