//! Lists of bytes and words, C arrays and strings.

use std::ops::Range;

use mc_core::support::{Scanner, escaped};
use mc_core::{Endian, ParseError};

use super::tokens::{Token, lines, token_lines};
use super::words::words;
use super::{Hex, dump};

struct Reader<'t> {
    text: &'t [u8],
    endian: Endian,
    hex: &'t mut Hex,
}

/// Reads `text`, which has no comments.
pub fn read(text: &[u8], endian: Endian, hex: &mut Hex, mut report: impl FnMut(ParseError)) {
    if let Some(span) = address_column(text) {
        let message =
            "this column counts the bytes, so it may be addresses; remove it, or end each address with ':'";
        report(ParseError::new(span, message));
    }
    let numbered = has_line_numbers(text);
    if let Some(error) = unreadable_od(text, numbered) {
        return report(error);
    }
    hex.may_be_words = true;
    let mut reader = Reader { text, endian, hex };
    for (line, tokens) in token_lines(text) {
        reader.line(line, &tokens, numbered).unwrap_or_else(&mut report);
    }
}

/// `od -An` has neither offsets nor text. Its words and decimal numbers would pass for bytes in file order,
/// and only their columns give them away: each has the same width, and its number stands at the right.
fn unreadable_od(text: &[u8], is_numbered: bool) -> Option<ParseError> {
    let rows = || lines(text).filter(|line| !matches!(text[line.clone()].trim_ascii(), b"" | b"*"));
    let cells_of = |line: &Range<usize>| {
        words(Scanner::new(&text[line.clone()])).take_while(|word| !word.text.starts_with(b">"))
    };
    let first = rows().next().filter(|line| text[line.start] == b' ')?;
    let width = cells_of(&first).next()?.span.end;

    let mut is_hex = matches!(width, 3 | 5 | 9 | 17);
    let mut is_octal = matches!(width, 4 | 7 | 12 | 23);
    let mut is_decimal = matches!(width, 4..=7 | 11 | 12 | 21);
    let mut is_indented_words = true;
    for line in rows() {
        for (index, cell) in cells_of(&line).enumerate() {
            if cell.span.end != (index + 1) * width {
                return None;
            }
            let is_full = cell.gap == 1;
            is_hex &= is_full && cell.text.iter().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
            is_octal &= is_full && cell.text.iter().all(|digit| matches!(digit, b'0'..=b'7'));
            let digits = cell.text.strip_prefix(b"-").unwrap_or(cell.text);
            is_decimal &= digits.iter().all(u8::is_ascii_digit) && !matches!(digits, [b'0', _, ..]);
            is_indented_words &= index == 0 && cell.text.len() == 8;
        }
    }
    let message = match width {
        3 if is_hex && is_numbered => {
            "this column may be line numbers or bytes; remove it, or else the blank before it".to_owned()
        }
        3 => return None,
        _ if is_hex || is_octal || (is_decimal && !is_indented_words) => {
            format!(
                "{}; if this is not od's output, remove the blanks that start each line",
                dump::unknown_base()
            )
        }
        _ => return None,
    };
    Some(ParseError::new(first, message))
}

/// Whether bare lines start with rising decimal numbers, and hold whole words without them.
fn has_line_numbers(text: &[u8]) -> bool {
    let number = |tokens: &[Token<'_>]| {
        let digits: usize = tokens[1..].iter().map(|token| token.digits.len()).sum();
        tokens[0].value(10).filter(|_| {
            !tokens[0].has_prefix
                && tokens[0].digits.len() < 6
                && tokens[0].digits.len() != 4
                && digits != 0
                && digits.is_multiple_of(8)
        })
    };
    let data = token_lines(text).filter(|(_, tokens)| tokens.iter().all(Token::is_hex));
    let numbers: Option<Vec<u64>> = data.map(|(_, tokens)| number(&tokens)).collect();
    numbers.is_some_and(|numbers| numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b))
}

/// The first number of lines that each start with one of several bytes, if those step by the bytes that follow them.
fn address_column(text: &[u8]) -> Option<Range<usize>> {
    let start_and_end = |tokens: &[Token<'_>]| {
        let [first, second, ..] = tokens else { return None };
        let is_like_address = first.digits.len() >= 8 || first.digits.len() > second.digits.len().max(2);
        let start = first.value(16).filter(|_| is_like_address && !first.has_colon)?;
        let size: u64 = tokens[1..].iter().map(|token| token.digits.len() as u64 / 2).sum();
        Some((start, start.checked_add(size)?))
    };
    let spans: Vec<(u64, u64)> =
        token_lines(text).map(|(_, tokens)| start_and_end(&tokens)).collect::<Option<_>>()?;
    let steps = spans.len() > 1 && spans.windows(2).all(|pair| pair[0].1 == pair[1].0);
    token_lines(text).next().filter(|_| steps).map(|(_, tokens)| tokens[0].span.clone())
}

impl Reader<'_> {
    fn line(&mut self, line: Range<usize>, tokens: &[Token<'_>], numbered: bool) -> Result<(), ParseError> {
        let Some((first, rest)) = tokens.split_first() else { return Ok(()) };
        let is_bare = first.is_hex() && !first.has_prefix;
        let words = tokens.iter().filter(|token| !token.is_hex()).count();
        if first.digits == b"*" && rest.is_empty() && !self.hex.bytes.is_empty() {
            let message =
                "without offsets, the number of lines that this stands for cannot be told; use od -v";
            return Err(ParseError::new(line, message));
        }
        if self.hex.bytes.is_empty()
            && words * 2 > tokens.len()
            && !tokens.iter().any(|token| token.has_prefix)
        {
            self.hex.skip(line, "this title");
            return Ok(());
        }
        let starts_otherwise = rest.first().is_some_and(|next| {
            next.has_prefix || (first.digits.len() % 2 == 1 && first.value(10).is_some())
        });
        let is_number = !rest.is_empty()
            && ((first.has_colon && !rest[0].has_colon) || (is_bare && (numbered || starts_otherwise)));
        if is_number {
            self.hex.skip(first.span.clone(), "this line number or label");
        }
        let data = &tokens[usize::from(is_number)..];
        data.iter().try_for_each(|token| self.token(token, data[0].has_prefix))
    }

    fn token(&mut self, token: &Token<'_>, expects_prefix: bool) -> Result<(), ParseError> {
        let refuse = |problem: &str| {
            let written = escaped(&self.text[token.span.clone()]);
            Err(ParseError::new(token.span.clone(), format!("'{written}' {problem}")))
        };
        let after = &self.text[token.span.end..];
        self.hex.start_token(token.span.clone());
        self.hex.may_be_words &= !token.has_prefix && token.digits.len() == 8;
        match (token.has_prefix, token.digits.len(), token.value(16)) {
            _ if !token.is_hex() => return refuse("is not a hexadecimal number; start a comment with #"),
            (_, 4.., _) if token.has_colon && after.starts_with(b": ") => {
                return refuse("looks like an address; remove it, or what stands before it");
            }
            // `xxd -i -b`.
            (false, 10, _) if is_binary_literal(token.digits) && after.starts_with(b",") => {
                return refuse("may be in base 2 or 16; write bytes with 0x");
            }
            (true, 1 | 2, Some(byte)) => self.hex.bytes.push(byte as u8),
            (true, 8, Some(word)) => self.endian.append(word, 4, &mut self.hex.bytes),
            (true, ..) => {
                return refuse("is ambiguous: with 0x, write two digits for a byte or eight for a word");
            }
            // `0` is the same in both bases.
            (false, 1, Some(0)) if expects_prefix => self.hex.bytes.push(0),
            (false, ..) if expects_prefix => {
                return refuse("is ambiguous among numbers with 0x, as it may be decimal; add 0x");
            }
            (false, len, _) if len % 2 == 1 => {
                return refuse(
                    "has an odd number of digits; bare digits are hexadecimal bytes, two digits each",
                );
            }
            (false, ..) => self.hex.push_digits(token.digits),
        }
        Ok(())
    }
}

fn is_binary_literal(word: &[u8]) -> bool {
    word.strip_prefix(b"0b").is_some_and(|bits| bits.iter().all(|bit| b"01".contains(bit)))
}
