//! Lists of bytes, C arrays and strings, and the dumps of xxd and hexdump.

use std::ops::Range;

use mc_core::support::escaped;
use mc_core::{Endian, ParseError};

use super::tokens::{Token, token_lines, without_comments};
use super::{Hex, as_text};

struct Reader<'t> {
    text: &'t [u8],
    endian: Endian,
    limit: u64,
    hex: &'t mut Hex,
    /// In a dump: the offset that its first line had, and the bytes of its last line.
    dump: Option<(u64, Range<usize>)>,
    /// A `*` line said that the last line repeats up to the next offset.
    repeats: bool,
}

pub fn read(original: &[u8], endian: Endian, limit: u64, hex: &mut Hex, mut report: impl FnMut(ParseError)) {
    let text = without_comments(original);
    if let Some(span) = address_column(&text) {
        let message =
            "this column counts the bytes, so it may be addresses; remove it, or end each address with ':'";
        report(ParseError::new(span, message));
    }
    let numbered = has_line_numbers(&text);
    let mut reader = Reader { text: &text, endian, limit, hex, dump: None, repeats: false };
    for (line, tokens) in token_lines(&text) {
        reader.line(line, &tokens, numbered, original).unwrap_or_else(&mut report);
    }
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

/// The first number of lines that each start with one as long as a word, if those step by the bytes that follow them.
fn address_column(text: &[u8]) -> Option<Range<usize>> {
    let start_and_end = |tokens: &[Token<'_>]| {
        let [first, second, ..] = tokens else { return None };
        let start = first
            .value(16)
            .filter(|_| first.digits.len() == 8 && second.digits.len() == 8 && !first.has_colon)?;
        Some((start, start + tokens[1..].iter().map(|token| token.digits.len() as u64 / 2).sum::<u64>()))
    };
    let spans: Vec<(u64, u64)> =
        token_lines(text).map(|(_, tokens)| start_and_end(&tokens)).collect::<Option<_>>()?;
    let steps = spans.len() > 1 && spans.windows(2).all(|pair| pair[0].1 == pair[1].0);
    token_lines(text).next().filter(|_| steps).map(|(_, tokens)| tokens[0].span.clone())
}

impl Reader<'_> {
    fn line(
        &mut self,
        line: Range<usize>,
        tokens: &[Token<'_>],
        numbered: bool,
        original: &[u8],
    ) -> Result<(), ParseError> {
        let (first, rest) = (&tokens[0], &tokens[1..]);
        let is_bare = first.is_hex() && !first.has_prefix;
        let words = tokens.iter().filter(|token| !token.is_hex()).count();
        if first.digits == b"*" && self.dump.is_some() {
            self.repeats = true;
            return Ok(());
        }
        let has_shorter = rest
            .first()
            .is_some_and(|next| next.is_hex() && !next.has_prefix && next.digits.len() < first.digits.len());
        if is_bare
            && first.digits.len() >= 6
            && (first.has_colon || has_shorter || (rest.is_empty() && self.dump.is_some()))
        {
            return self.dump_line(first, rest, &original[..line.end]);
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
        self.hex.start_token(token.span.clone());
        match (token.has_prefix, token.digits.len(), token.value(16)) {
            _ if !token.is_hex() => return refuse("is not a hexadecimal number; start a comment with #"),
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

    /// Reads an offset, the bytes, and perhaps their text, which `line` ends with.
    fn dump_line(&mut self, offset: &Token<'_>, rest: &[Token<'_>], line: &[u8]) -> Result<(), ParseError> {
        let refuse = |message: &str| Err(ParseError::new(offset.span.start..line.len(), message));
        if !offset.has_colon && rest.first().is_some_and(|token| token.digits.len() != 2) {
            return refuse("this dump shows groups whose byte order is not known; use hexdump -C or xxd");
        }
        let address = offset.value(16).unwrap_or(u64::MAX);
        let (first, last) =
            self.dump.clone().unwrap_or((address.wrapping_sub(self.hex.bytes.len() as u64), 0..0));
        let expected = address.wrapping_sub(first);
        while self.repeats
            && !last.is_empty()
            && (self.hex.bytes.len() as u64) < expected
            && expected <= self.limit
        {
            self.hex.bytes.extend_from_within(last.clone());
        }
        self.repeats = false;
        if expected != self.hex.bytes.len() as u64 {
            self.dump = None;
            return refuse(
                "this offset does not follow from the lines before; bytes are missing or repeated",
            );
        }
        // The text column starts at a bar, or after a wider gap than those between bytes.
        let (start, mut end) = (self.hex.bytes.len(), offset.span.end + 1);
        for (index, token) in rest.iter().enumerate() {
            let gap = &line[end.min(token.span.start)..token.span.start];
            if index != 0
                && (gap.contains(&b'|') || gap.len() > if offset.has_colon && index != 8 { 1 } else { 2 })
                || (index == 8 && token.digits.len() != 2)
            {
                break;
            }
            self.token(token, token.has_prefix)?;
            end = token.span.end;
        }
        self.dump = Some((first, start..self.hex.bytes.len()));
        let shown = as_text(&self.hex.bytes[start..]);
        let column = line.get(end..).unwrap_or_default().trim_ascii();
        let is_text = |column: &[u8]| column.trim_ascii() == shown.trim_ascii();
        let is_comment = self.text.get(end..line.len()).unwrap_or_default().trim_ascii().is_empty();
        if is_comment || is_text(column) || matches!(column, [b'|', inner @ .., b'|'] if is_text(inner)) {
            return Ok(());
        }
        refuse(
            "the text at the end of this line does not match its bytes, so their order is not known; use xxd or hexdump -C, or write each word with 0x",
        )
    }
}
