//! Cutting hex text into lines and tokens.

use std::ops::Range;

use mc_core::support::{ByteSet, Scanner};

static WORD: ByteSet = ByteSet::alphanumeric(b"_");
static SEPARATORS: ByteSet = ByteSet::of(b" \t\r,[]{}()\"'+|");

#[derive(Clone, Debug)]
pub struct Token<'t> {
    pub span: Range<usize>,
    /// Without `0x` or `\x`.
    pub digits: &'t [u8],
    pub has_prefix: bool,
    pub has_colon: bool,
}

impl Token<'_> {
    pub fn value(&self, radix: u32) -> Option<u64> {
        u64::from_str_radix(str::from_utf8(self.digits).ok()?, radix).ok()
    }

    pub fn is_hex(&self) -> bool {
        !self.digits.is_empty() && self.digits.iter().all(u8::is_ascii_hexdigit)
    }
}

/// The text with blanks in place of comments and of C's and Python's declarations.
pub fn without_comments(text: &[u8]) -> Vec<u8> {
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
            // Between two numbers, with no blank on either side, this parts them.
            (b';', next)
                if !in_dump
                    && next.is_ascii_hexdigit()
                    && text[..start].last().is_some_and(u8::is_ascii_hexdigit) =>
            {
                scanner.at += 1
            }
            // Markdown's fence.
            (b'`', b'`') if start == line_start => drop(scanner.take_line()),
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

/// The place of each line.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut scanner = Scanner::new(text);
    std::iter::from_fn(move || {
        let line = (!scanner.is_done()).then(|| scanner.at..scanner.at + scanner.take_line().len())?;
        scanner.at += 1;
        Some(line)
    })
}

/// The lines that have tokens.
pub fn token_lines(text: &[u8]) -> impl Iterator<Item = (Range<usize>, Vec<Token<'_>>)> {
    lines(text).map(|line| (line.clone(), tokens(text, line))).filter(|(_, tokens)| !tokens.is_empty())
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
