//! Where an argument of a macro ends. GNU as and llvm-mc disagree on that.

use std::borrow::Cow;

use mc_core::ParseError;
use mc_core::support::ByteSet;

use crate::cursor::{Cursor, NAME};

/// Takes one argument, without its quotes. `is_alternate` says whether `.altmacro` is in force.
pub(crate) fn plain_argument<'t>(
    cursor: &mut Cursor<'t>,
    follows_gnu: bool,
    is_alternate: bool,
) -> Cow<'t, [u8]> {
    if follows_gnu { gnu_argument(cursor, is_alternate) } else { llvm_argument(cursor).into() }
}

/// Whether GNU as keeps the blanks between these two bytes. It drops all others before it reads a line.
pub(crate) fn blanks_matter(before: u8, after: u8) -> bool {
    let is_wordlike = |byte: u8| NAME.has(byte) || !byte.is_ascii() || matches!(byte, b'"' | b'\'');
    is_wordlike(before) && (is_wordlike(after) || after == b'\\')
}

/// `text` with only those blanks, each run as one, and with each character constant as its number.
pub(crate) fn squeezed(text: &[u8]) -> Cow<'_, [u8]> {
    static MAY_CHANGE: ByteSet = ByteSet::of(b" \t/'");
    static STARTS_PIECE: ByteSet = ByteSet::of(b" \t\r\x0c/'\"");
    if !text.iter().any(|byte| MAY_CHANGE.has(*byte)) {
        return text.into();
    }
    let mut cursor = Cursor::new(text, b'\n');
    let mut kept = Vec::with_capacity(text.len());
    while !cursor.is_done() {
        if !STARTS_PIECE.has(cursor.peek()) {
            kept.push(cursor.peek());
            cursor.at += 1;
            continue;
        }
        let start = cursor.at;
        cursor.skip_blanks();
        let mut ahead = cursor;
        if cursor.at == start
            && cursor.peek() == b'\''
            && let Ok(number) = ahead.character()
        {
            cursor = ahead;
            cursor.skip_blanks();
            kept.extend(number.to_string().bytes());
        } else if cursor.at == start {
            cursor.skip_piece();
            kept.extend(&text[start..cursor.at.min(text.len())]);
        } else if kept.last().is_some_and(|last| blanks_matter(*last, cursor.peek())) {
            kept.push(b' ');
        }
    }
    kept.into()
}

/// It ends at any comma, outside brackets at blanks that matter, and under `.altmacro` where `<` opens the next.
fn gnu_argument<'t>(cursor: &mut Cursor<'t>, is_alternate: bool) -> Cow<'t, [u8]> {
    if cursor.peek() == b'"' {
        return quoted(cursor);
    }
    let start = cursor.at;
    // The usual argument has nothing that nests, quotes or might be dropped.
    static PLAIN: ByteSet = ByteSet::alphanumeric(b"_.$+-");
    let plain = cursor.take(&PLAIN);
    if matches!(cursor.peek(), b',' | b'\n') {
        return plain.into();
    }
    cursor.at = start;
    let mut end = start;
    let mut depth = 0usize;
    while !cursor.at_end() && cursor.peek() != b',' {
        let is_character = cursor.peek() == b'\'';
        match cursor.peek() {
            b'<' if is_alternate && cursor.at > start => break,
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if cursor.take(&NAME).is_empty() {
            cursor.skip_piece();
        }
        end = cursor.at.min(cursor.text.len());
        cursor.skip_blanks();
        if cursor.at > end
            && depth == 0
            && !is_character
            && blanks_matter(cursor.text[end - 1], cursor.peek())
        {
            break;
        }
    }
    squeezed(&cursor.text[start..end])
}

/// Takes `"text"`, in which two quotes stand for one.
fn quoted<'t>(cursor: &mut Cursor<'t>) -> Cow<'t, [u8]> {
    let mut text = Vec::new();
    while cursor.peek() == b'"' {
        let start = cursor.at;
        cursor.skip_piece();
        text.extend(&cursor.since(start)[1..]);
    }
    text.pop_if(|last| *last == b'"');
    cursor.skip_blanks();
    text.into()
}

/// Takes one argument as llvm-mc does, without its quotes. It ends at a comma, or at blanks that no operator bridges.
pub(crate) fn llvm_argument<'t>(cursor: &mut Cursor<'t>) -> &'t [u8] {
    let is_operator = |byte: &u8| b"+-*/%<>=!&|^~".contains(byte);
    let start = cursor.at;
    let mut depth = 0usize;
    while !cursor.at_end() && (depth != 0 || cursor.peek() != b',') {
        let mut next = *cursor;
        next.skip_blanks();
        if next.at == cursor.at {
            match cursor.peek() {
                b'(' => depth += 1,
                b')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if cursor.take(&NAME).is_empty() {
                cursor.skip_piece();
            }
        } else if !next.at_end()
            && (depth != 0
                || (next.peek() == b'(' && cursor.at > start && starts_base(next))
                || is_operator(&next.peek())
                || cursor.since(start).last().is_some_and(is_operator))
        {
            *cursor = next;
        } else {
            break;
        }
    }
    let text = cursor.since(start);
    let mut first = *cursor;
    first.at = start;
    first.skip_piece();
    let is_one_piece = first.at == cursor.at;
    cursor.skip_blanks();
    match text {
        [b'"', inner @ .., b'"'] if is_one_piece => inner,
        _ => text,
    }
}

/// Takes `<text>`, in which brackets nest and `!` makes the next character plain.
pub(crate) fn bracketed(cursor: &mut Cursor<'_>) -> Result<Vec<u8>, ParseError> {
    let start = cursor.at;
    let mut text = Vec::new();
    let mut depth = 0usize;
    while depth != 0 || cursor.peek() == b'<' {
        let is_plain = cursor.eat(b'!');
        match cursor.peek() {
            b'\n' => return Err(cursor.error_from(start, "this argument has no closing '>'")),
            b'<' if !is_plain => {
                if depth != 0 {
                    text.push(b'<');
                }
                depth += 1;
            }
            b'>' if !is_plain => {
                depth -= 1;
                if depth != 0 {
                    text.push(b'>');
                }
            }
            byte => text.push(byte),
        }
        cursor.at += 1;
    }
    cursor.skip_blanks();
    Ok(text)
}

/// Whether a parenthesis holds a register, and so belongs to the offset before it.
fn starts_base(mut cursor: Cursor<'_>) -> bool {
    cursor.accept(b'(') && cursor.peek() == b'$' && !cursor.word().is_empty() && cursor.peek() == b')'
}
