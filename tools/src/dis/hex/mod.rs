//! Hex text as people paste it.
//!
//! What is skipped gets one warning. What could be read in two ways is an error.

mod bytes;
mod listing;
mod tokens;

use std::ops::Range;

use mc_core::{Diagnostic, Diagnostics, Endian, Failed, Limits, ParseError, Source};

#[derive(Debug, Default)]
pub struct Hex {
    pub bytes: Vec<u8>,
    /// For each token: the index of its first byte, and its place in the text, which is under 4 GiB.
    tokens: Vec<(u32, Range<u32>)>,
    /// The first thing that was skipped, with what it is, and how many there were.
    skipped: Option<(Range<usize>, &'static str, usize)>,
}

impl Hex {
    /// The text that gave these bytes.
    pub fn span(&self, bytes: Range<usize>) -> Range<usize> {
        let token = |byte: usize| {
            let after = self.tokens.partition_point(|(first, _)| *first as usize <= byte);
            self.tokens[..after].last().map_or(0..0, |(_, span)| span.start as usize..span.end as usize)
        };
        token(bytes.start).start..token(bytes.end.saturating_sub(1)).end
    }

    fn start_token(&mut self, span: Range<usize>) {
        self.tokens
            .push((self.bytes.len().try_into().unwrap_or(u32::MAX), span.start as u32..span.end as u32));
    }

    fn push_digits(&mut self, digits: &[u8]) {
        self.bytes.extend(bytes_of(digits));
    }

    fn skip(&mut self, span: Range<usize>, what: &'static str) {
        self.skipped.get_or_insert((span, what, 0)).2 += 1;
    }
}

/// The bytes that pairs of hexadecimal digits stand for.
fn bytes_of(digits: &[u8]) -> impl DoubleEndedIterator<Item = u8> {
    let value = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
    digits.as_chunks().0.iter().map(move |&[high, low]| value(high) << 4 | value(low))
}

/// `bytes` as the text column of a dump shows them.
fn as_text(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|&byte| if (b' '..=b'~').contains(&byte) { byte } else { b'.' }).collect()
}

/// Machine code nearly always has a control character or is not UTF-8.
pub fn looks_like_text(bytes: &[u8]) -> bool {
    let is_text =
        |bytes: &[u8]| bytes.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
    match bytes {
        // Code that reads as UTF-16 gives next to no ASCII.
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Source::from_bytes("", bytes.to_vec()).is_ok_and(|source| {
            is_text(source.text())
                && source.text().iter().filter(|byte| byte.is_ascii()).count() * 4 >= bytes.len() - 2
        }),
        // A comment may be in an old encoding, so some bytes outside ASCII are no sign of code.
        _ => {
            is_text(bytes)
                && (str::from_utf8(bytes).is_ok()
                    || bytes.iter().filter(|byte| !byte.is_ascii()).count() * 8 < bytes.len())
        }
    }
}

pub fn parse(
    source: &Source,
    endian: Endian,
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Result<Hex, Failed> {
    let (mut hex, text) = (Hex::default(), source.text());
    let report = |error: ParseError| {
        if !diagnostics.is_full() {
            diagnostics.push(Diagnostic::from_parse_error(&error, source));
        }
    };
    if listing::recognizes(text) {
        listing::read(text, endian, limits.section_bytes, &mut hex, report);
    } else {
        bytes::read(text, endian, limits.section_bytes, &mut hex, report);
    }
    if let Some((span, what, count)) = hex.skipped.take() {
        let diagnostic = match count - 1 {
            _ if hex.bytes.is_empty() && diagnostics.check().is_ok() => Diagnostic::error(
                "this is not hex text; for bare bytes add --input=raw, and for source use mc-asm",
            ),
            0 => Diagnostic::warning(format!("skipped {what}")),
            more => Diagnostic::warning(format!("skipped {what}, and {more} more with no bytes")),
        };
        diagnostics.push(diagnostic.at(source.locate(span)));
    }
    diagnostics.check().map(|()| hex)
}
