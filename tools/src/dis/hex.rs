//! Hex text as people paste it: lists of bytes, C arrays and strings, and the dumps of xxd and hexdump.
//!
//! What is skipped gets one warning. What could be read in two ways is an error.

use std::ops::Range;

use mc_core::support::{ByteSet, Scanner, escaped};
use mc_core::{Diagnostic, Diagnostics, Endian, Failed, Limits, ParseError, Source};

static WORD: ByteSet = ByteSet::alphanumeric(b"_");
static SEPARATORS: ByteSet = ByteSet::of(b" \t\r,[]{}()\"'+|");

#[derive(Debug, Default)]
pub struct Hex {
    pub bytes: Vec<u8>,
    /// For each token: the index of its first byte, and its place in the text.
    tokens: Vec<(usize, Range<usize>)>,
}

impl Hex {
    /// The text that gave these bytes.
    pub fn span(&self, bytes: Range<usize>) -> Range<usize> {
        let token = |byte: usize| {
            &self.tokens[self.tokens.partition_point(|(first, _)| *first <= byte).saturating_sub(1)].1
        };
        token(bytes.start).start..token(bytes.end.saturating_sub(1)).end
    }
}

/// Machine code nearly always has a control character or is not UTF-8.
pub fn looks_like_text(bytes: &[u8]) -> bool {
    let is_text =
        |bytes: &[u8]| bytes.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());
    match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Source::from_bytes("", bytes.to_vec())
            .is_ok_and(|source| source.text().is_ascii() && is_text(source.text())),
        // A comment may be in an old encoding, so some bytes outside ASCII are no sign of code.
        _ => {
            is_text(bytes)
                && (str::from_utf8(bytes).is_ok()
                    || bytes.iter().filter(|byte| !byte.is_ascii()).count() * 8 < bytes.len())
        }
    }
}

#[derive(Clone, Debug)]
struct Token<'t> {
    span: Range<usize>,
    /// Without `0x` or `\x`.
    digits: &'t [u8],
    has_prefix: bool,
    has_colon: bool,
}

impl Token<'_> {
    fn value(&self, radix: u32) -> Option<u64> {
        u64::from_str_radix(str::from_utf8(self.digits).ok()?, radix).ok()
    }

    fn is_hex(&self) -> bool {
        !self.digits.is_empty() && self.digits.iter().all(u8::is_ascii_hexdigit)
    }
}

struct Reader<'t> {
    text: &'t [u8],
    endian: Endian,
    limit: u64,
    hex: Hex,
    skipped: Vec<(Range<usize>, &'static str)>,
    /// In a dump: the offset that its first line had, and the bytes of its last line.
    dump: Option<(u64, Range<usize>)>,
    /// A `*` line said that the last line repeats up to the next offset.
    repeats: bool,
}

pub fn parse(
    source: &Source,
    endian: Endian,
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Result<Hex, Failed> {
    let text = without_comments(source.text());
    let mut reader = Reader {
        text: &text,
        endian,
        limit: limits.section_bytes,
        hex: Hex::default(),
        skipped: Vec::new(),
        dump: None,
        repeats: false,
    };
    let mut scanner = Scanner::new(&text);
    let lines = std::iter::from_fn(|| {
        (!scanner.is_done()).then(|| (scanner.at..scanner.at + scanner.take_line().len(), scanner.at += 1).0)
    });
    let lines: Vec<(Range<usize>, Vec<Token<'_>>)> = lines
        .map(|line| (line.clone(), tokens(&text, line)))
        .filter(|(_, tokens)| !tokens.is_empty())
        .collect();
    let numbered = has_line_numbers(&lines);
    if let Some(span) = address_column(&lines) {
        let message =
            "this column counts the bytes, so it may be addresses; remove it, or end each address with ':'";
        diagnostics.push(Diagnostic::error(message).at(source.locate(span)));
    }
    for (line, tokens) in &lines {
        if let Err(error) = reader.line(line.clone(), tokens, numbered, source.text()) {
            diagnostics.push(Diagnostic::from_parse_error(&error, source));
        }
    }
    match reader.skipped.first() {
        Some((span, _)) if reader.hex.bytes.is_empty() && diagnostics.check().is_ok() => {
            diagnostics.push(
                Diagnostic::error(
                    "this is not hex text; for bare bytes add --input=raw, and for source use mc-asm",
                )
                .at(source.locate(span.clone())),
            );
        }
        Some((span, what)) => {
            let more = if reader.skipped.len() > 1 {
                format!(", and {} more things that are no bytes", reader.skipped.len() - 1)
            } else {
                String::new()
            };
            diagnostics
                .push(Diagnostic::warning(format!("skipped {what}{more}")).at(source.locate(span.clone())));
        }
        None => {}
    }
    diagnostics.check().map(|()| reader.hex)
}

/// The text with blanks in place of comments and of C's and Python's declarations.
fn without_comments(text: &[u8]) -> Vec<u8> {
    let (mut clean, mut scanner) = (text.to_vec(), Scanner::new(text));
    let (mut line_start, mut in_dump) = (0, starts_dump(text));
    while !scanner.is_done() {
        let mut start = scanner.at;
        match (scanner.peek(), scanner.peek_at(1)) {
            (b'\n', _) => {
                scanner.at += 1;
                (line_start, in_dump) = (scanner.at, starts_dump(scanner.rest()));
                continue;
            }
            // A dump's text column may hold anything.
            (b'/', b'*') if !in_dump => drop(scanner.take_block_comment()),
            (b'#' | b';', _) | (b'/', b'/') => drop(scanner.take_line()),
            (b'=', _)
                if !in_dump
                    && !text[line_start..start].windows(2).any(|pair| pair == b"\\x" || pair == b"0x") =>
            {
                // `code[] = {` introduces bytes, and `code_len = 4;` is a number of another kind.
                let is_length = text[line_start..start].trim_ascii_end().ends_with(b"_len");
                start = line_start;
                scanner.at += if is_length { { scanner }.take_line().len() } else { 1 };
            }
            (b'b', b'"' | b'\'')
                if scanner.peek_at(2) == b'\\'
                    && !text[..start].last().is_some_and(|byte| WORD.has(*byte)) =>
            {
                scanner.at += 1
            }
            _ => {
                scanner.at += 1;
                continue;
            }
        }
        clean[start..scanner.at].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    clean
}

/// Whether a line starts with the offset column of a dump.
fn starts_dump(line: &[u8]) -> bool {
    let digits = line.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    digits >= 6 && (line[digits..].starts_with(b": ") || line[digits..].starts_with(b"  "))
}

fn tokens(text: &[u8], line: Range<usize>) -> Vec<Token<'_>> {
    let (mut scanner, mut tokens) = (Scanner { text: &text[..line.end], at: line.start }, Vec::new());
    loop {
        while !scanner.take(&SEPARATORS).is_empty() || scanner.eat_str("\u{a0}") {}
        if scanner.is_done() {
            return tokens;
        }
        let start = scanner.at;
        let has_prefix = ["0x", "0X", "\\x"].iter().any(|prefix| scanner.eat_str(prefix));
        let mut digits = scanner.take(&WORD);
        if has_prefix {
            // C marks a constant as unsigned or long.
            digits = &digits
                [..digits.len() - digits.iter().rev().take_while(|byte| b"uUlL".contains(byte)).count()];
        } else if scanner.at == start {
            digits = scanner.take_while(|byte| !SEPARATORS.has(byte) && !WORD.has(byte));
        }
        tokens.push(Token { span: start..scanner.at, digits, has_prefix, has_colon: scanner.eat(b':') });
    }
}

/// Whether bare lines start with rising decimal numbers, and hold whole words without them.
fn has_line_numbers(lines: &[(Range<usize>, Vec<Token<'_>>)]) -> bool {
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
    let data = lines.iter().filter(|(_, tokens)| tokens.iter().all(Token::is_hex));
    let numbers: Option<Vec<u64>> = data.map(|(_, tokens)| number(tokens)).collect();
    numbers.is_some_and(|numbers| numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b))
}

/// The first number of lines that each start with one as long as a word, if those step by the bytes that follow them.
fn address_column(lines: &[(Range<usize>, Vec<Token<'_>>)]) -> Option<Range<usize>> {
    let start_and_end = |tokens: &[Token<'_>]| {
        let [first, second, ..] = tokens else { return None };
        let start = first
            .value(16)
            .filter(|_| first.digits.len() == 8 && second.digits.len() == 8 && !first.has_colon)?;
        Some((start, start + tokens[1..].iter().map(|token| token.digits.len() as u64 / 2).sum::<u64>()))
    };
    let spans: Vec<(u64, u64)> =
        lines.iter().map(|(_, tokens)| start_and_end(tokens)).collect::<Option<_>>()?;
    (spans.len() > 1 && spans.windows(2).all(|pair| pair[0].1 == pair[1].0))
        .then(|| lines[0].1[0].span.clone())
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
            self.skipped.push((line, "this title"));
            return Ok(());
        }
        let starts_otherwise = rest.first().is_some_and(|next| {
            next.has_prefix || (first.digits.len() % 2 == 1 && first.value(10).is_some())
        });
        let is_number = !rest.is_empty()
            && ((first.has_colon && !rest[0].has_colon) || (is_bare && (numbered || starts_otherwise)));
        if is_number {
            self.skipped.push((first.span.clone(), "this line number or label"));
        }
        let data = &tokens[usize::from(is_number)..];
        data.iter().try_for_each(|token| self.token(token, data[0].has_prefix))
    }

    fn token(&mut self, token: &Token<'_>, expects_prefix: bool) -> Result<(), ParseError> {
        let written = escaped(&self.text[token.span.clone()]);
        let refuse =
            |problem: &str| Err(ParseError::new(token.span.clone(), format!("'{written}' {problem}")));
        self.hex.tokens.push((self.hex.bytes.len(), token.span.clone()));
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
            (false, ..) => self.hex.bytes.extend(
                token
                    .digits
                    .chunks(2)
                    .filter_map(|digits| Token { digits, ..token.clone() }.value(16))
                    .map(|byte| byte as u8),
            ),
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
        let shown: Vec<u8> = self.hex.bytes[start..]
            .iter()
            .map(|&byte| if (b' '..=b'~').contains(&byte) { byte } else { b'.' })
            .collect();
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
