//! Pieces of diagnostics: suggestions, lists, and input made safe to show.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

/// The `known` name that `name` is most likely a typo for. Of equally close ones, the first wins.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing two names takes the product of their lengths.
    if name.len() > 100 {
        return None;
    }
    let allowed = (name.len() / 3).clamp(1, 3) + usize::from(name.len() == 5);
    let lower = name.to_ascii_lowercase();
    let distance =
        |candidate: &str| edit_distance(lower.as_bytes(), candidate.to_ascii_lowercase().as_bytes());
    let is_near = |candidate: &&str| {
        *candidate != name
            && candidate.len().abs_diff(name.len()) <= allowed
            && distance(candidate) <= allowed
    };
    known.into_iter().filter(is_near).min_by_key(|candidate| {
        // A dropped or doubled letter leaves one name inside the other, and is the commonest typo.
        let is_unrelated = !is_subsequence(&lower, candidate) && !is_subsequence(candidate, &lower);
        let is_shorter = candidate.len() < name.len();
        (distance(candidate), is_unrelated, is_shorter)
    })
}

/// How many insertions, deletions, replacements and swaps of neighbours turn one name into the other.
/// It is strsim's `osa_distance`, but that crate needs `std`.
fn edit_distance(from: &[u8], to: &[u8]) -> usize {
    // Three rows of the usual table, taken in turn.
    let mut rows: [Vec<usize>; 3] = core::array::from_fn(|_| (0..=to.len()).collect());
    for (i, &old) in from.iter().enumerate() {
        rows.rotate_left(1);
        let [second_last, last, row] = &mut rows;
        row[0] = i + 1;
        for (j, &new) in to.iter().enumerate() {
            row[j + 1] = (last[j] + usize::from(old != new)).min(last[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && old == to[j - 1] && new == from[i - 1] {
                row[j + 1] = row[j + 1].min(second_last[j - 1] + 1);
            }
        }
    }
    rows[2][to.len()]
}

fn is_subsequence(short: &str, long: &str) -> bool {
    let mut rest = long.bytes();
    short.bytes().all(|byte| rest.any(|other| other == byte))
}

/// Shows as `; did you mean 'name'?`, or as nothing.
pub struct DidYouMean<T>(pub Option<T>);

impl<T: fmt::Display> fmt::Display for DidYouMean<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |name| write!(f, "; did you mean '{name}'?"))
    }
}

/// `a`, `a or b`, `a, b or c`.
pub fn one_of<T: fmt::Display>(choices: impl IntoIterator<Item = T>) -> String {
    let choices: Vec<String> = choices.into_iter().map(|choice| choice.to_string()).collect();
    match &choices[..] {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
        _ => choices.concat(),
    }
}

/// Bytes as text, without a copy if they are UTF-8.
pub fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Input text with control characters and invalid UTF-8 escaped, so that it cannot drive a terminal.
pub fn escaped(text: impl AsRef<[u8]>) -> String {
    match str::from_utf8(text.as_ref()) {
        Ok(plain) if plain.bytes().all(|byte| (b' '..=b'~').contains(&byte)) => plain.into(),
        _ => with_escapes(text.as_ref(), false),
    }
}

/// Like [`escaped`], for a source line, whose tabs are layout.
pub fn escaped_keeping_tabs(text: &[u8]) -> String {
    with_escapes(text, true)
}

fn with_escapes(text: &[u8], keeps_tabs: bool) -> String {
    // GNU as puts a control character in each numbered label, so a listing escapes many, and `write!` would be slow.
    let escape = |byte: u8| {
        let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
        ['\\', 'x', digit(byte >> 4), digit(byte & 15)]
    };
    let mut out = String::with_capacity(text.len() + "\\x00".len());
    for chunk in text.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => out.extend(c.escape_unicode()),
                '\t' if keeps_tabs => out.push(c),
                // All control characters lie below 0x100.
                _ if c.is_control() => out.extend(escape(c as u8)),
                _ => out.push(c),
            }
        }
        out.extend(chunk.invalid().iter().copied().flat_map(escape));
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_names() {
        let known = ["addu", "div", "addiu", "addi"];
        assert_eq!(closest("adiu", known), Some("addiu"));
        assert_eq!(closest("syscall", known), None);
        assert_eq!(closest(&"a".repeat(101), ["a".repeat(102).as_str()]), None);
    }

    #[test]
    fn a_swap_is_one_edit() {
        let pairs = [("addu", "adud"), ("kitten", "sitting"), ("", "abc"), ("abc", ""), ("ca", "abc")];
        assert_eq!(pairs.map(|(from, to)| edit_distance(from.as_bytes(), to.as_bytes())), [1, 3, 3, 3, 3]);
    }

    #[test]
    fn only_what_could_drive_a_terminal_is_escaped() {
        let text = ["é\t\x02\x7f\u{9b}\u{202e}".as_bytes(), b"\xff."].concat();
        assert_eq!(escaped(&text), "é\\x09\\x02\\x7f\\x9b\\u{202e}\\xff.");
        assert_eq!(escaped_keeping_tabs(&text), "é\t\\x02\\x7f\\x9b\\u{202e}\\xff.");
    }

    #[test]
    fn lists_read_as_prose() {
        assert_eq!([one_of([1]), one_of([1, 2]), one_of([1, 2, 3])], ["1", "1 or 2", "1, 2 or 3"]);
    }
}
