//! Hex text as people paste it.
//!
//! What is skipped gets one warning. What could be read in two ways is an error.

mod bytes;
mod comments;
mod dump;
mod listing;
mod order;
mod tokens;
mod words;

use std::borrow::Cow;
use std::ops::Range;

use mc_core::{Diagnostic, Diagnostics, Endian, Failed, Limits, ParseError, Source};

use self::dump::Likeness;
pub use self::tokens::lines;

#[derive(Debug, Default)]
pub struct Hex {
    pub bytes: Vec<u8>,
    /// In a listing: the index and the address of its first byte, and of the first after each gap.
    pub runs: Vec<(usize, u64)>,
    /// For each token: the index of its first byte, and its place in the text, which is under 4 GiB.
    tokens: Vec<(u32, Range<u32>)>,
    /// It has only groups of eight digits without `0x`, which were taken in file order but may be words.
    may_be_words: bool,
    /// The first thing that was skipped, with what it is, and how many there were.
    skipped: Option<(Range<usize>, &'static str, usize)>,
}

impl Hex {
    /// Whether its bytes lie anywhere but in one run from 0.
    pub fn is_placed(&self) -> bool {
        !matches!(self.runs[..], [] | [(_, 0)])
    }

    /// The text that gave these bytes of the run that lies at `address`.
    pub fn span(&self, address: u64, bytes: Range<usize>) -> Range<usize> {
        let run = self.runs.binary_search_by_key(&address, |(_, own)| *own);
        let start = run.map_or(0, |index| self.runs[index].0);
        let token = |byte: usize| {
            let byte = start + byte;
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

fn is_hex(word: &[u8]) -> bool {
    word.iter().all(u8::is_ascii_hexdigit)
}

fn number(digits: &[u8], radix: u32) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}

/// The bytes that pairs of hexadecimal digits stand for.
pub fn bytes_of(digits: &[u8]) -> impl DoubleEndedIterator<Item = u8> {
    let value = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
    digits.as_chunks().0.iter().map(move |&[high, low]| value(high) << 4 | value(low))
}

/// `bytes` as the text column of a dump shows them.
fn as_text(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|&byte| if (b' '..=b'~').contains(&byte) { byte } else { b'.' }).collect()
}

/// Text may have a stray control character, or a comment in an old encoding. Code has far more of both.
pub fn looks_like_text(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(64 << 10)];
    let is_text = |text: &[u8], is_utf8: bool| {
        let is_odd = |byte: &&u8| {
            if byte.is_ascii() { byte.is_ascii_control() && !byte.is_ascii_whitespace() } else { !is_utf8 }
        };
        let text = without_colours(text);
        text.iter().filter(is_odd).count() * 8 < text.len().max(1)
    };
    match start {
        // Code that reads as UTF-16 gives next to no ASCII.
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Source::from_bytes("", start.to_vec()).is_ok_and(|source| {
            let ascii = source.text().iter().filter(|byte| byte.is_ascii()).count();
            is_text(source.text(), true) && ascii * 4 >= start.len() - 2
        }),
        // An image may start with a block of text, such as a boot loader's settings.
        _ => {
            is_text(start, str::from_utf8(start).is_ok())
                && (start.len() == bytes.len() || is_text(bytes, str::from_utf8(bytes).is_ok()))
        }
    }
}

/// What hex text stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HexBytes {
    /// The bytes.
    pub bytes: Vec<u8>,
    /// Where the first one lies, if the text is a listing whose addresses do not just count from 0.
    pub address: Option<u64>,
}

/// The bytes of hex text in any form that a [`Format::Text`](crate::Format::Text) input may have. Words are in
/// the order `endian`.
pub fn read(
    source: &Source,
    endian: Endian,
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Result<HexBytes, Failed> {
    let hex = parse(source, endian, limits, diagnostics)?;
    let address = hex.is_placed().then(|| hex.runs[0].1);
    Ok(HexBytes { bytes: hex.bytes, address })
}

/// `text` without the codes that colour it on a terminal.
pub fn without_colours(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&0x1b) {
        return text.into();
    }
    let mut pieces = text.split(|byte| *byte == 0x1b);
    let mut plain = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let code = piece.iter().skip(1).take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
        match (piece.first(), piece.get(code + 1..)) {
            (Some(b'['), Some([b'm' | b'K', rest @ ..])) => plain.extend(rest),
            _ => plain.extend([&[0x1b], piece].concat()),
        }
    }
    plain.into()
}

pub fn parse(
    source: &Source,
    endian: Endian,
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Result<Hex, Failed> {
    let mut hex = Hex::default();
    let text = source.text();
    let mut report = |error: ParseError| {
        if !diagnostics.is_full() {
            diagnostics.push(Diagnostic::from_parse_error(&error, source));
        }
    };
    let likeness = dump::likeness(text);
    if likeness != Likeness::Certain && listing::recognizes(text) {
        listing::read(text, endian, limits.section_bytes, &mut hex, report);
    } else if likeness != Likeness::None {
        dump::read(text, limits.section_bytes, &mut hex).unwrap_or_else(report);
    } else {
        match comments::without_comments(text, &mut hex) {
            Ok(text) => bytes::read(&text, endian, &mut hex, report),
            Err(error) => report(error),
        }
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
