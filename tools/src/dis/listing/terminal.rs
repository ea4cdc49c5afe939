//! A listing for the eye. Each plain line is written again, with colours, arrows and aligned columns.

use mc_core::{InstFlags, TextBuf};

use super::arrows::Arrows;

/// SGR codes, from the eight colours that every theme keeps readable.
mod style {
    pub const PLAIN: &str = "";
    pub const FAINT: &str = "2";
    pub const HEADING: &str = "1;32";
    pub const MNEMONIC: &str = "1";
    pub const CALL: &str = "1;35";
    pub const BRANCH: &str = "1;33";
    pub const REGISTER: &str = "36";
    pub const NUMBER: &str = "35";
    pub const NAME: &str = "32";
    pub const STRING: &str = "33";
    pub const LANES: [&str; 3] = ["33", "36", "35"];
}

const MNEMONIC_WIDTH: usize = 9;
const OPERANDS_WIDTH: usize = 22;

pub struct Terminal {
    has_colour: bool,
    pub arrows: Option<Arrows>,
    comment: &'static str,
    /// The width of the address and the bytes in the last line.
    indent: usize,
}

/// Takes the line that starts at `start` back out of `text`.
fn take_line(start: usize, text: &mut TextBuf) -> String {
    let line = String::from_utf8_lossy(&text.as_bytes()[start..]).into_owned();
    text.truncate(start);
    line
}

/// Splits `text` before the first `mark`.
fn split_before<'t>(text: &'t str, mark: &str) -> (&'t str, &'t str) {
    text.split_at(text.find(mark).unwrap_or(text.len()))
}

fn pad(width: usize, used: usize, text: &mut TextBuf) {
    (0..width.saturating_sub(used)).for_each(|_| text.push(b' '));
}

impl Terminal {
    /// `None` if lines stay plain.
    pub fn new(has_colour: bool, has_arrows: bool, comment: &'static str) -> Option<Self> {
        let arrows = has_arrows.then(Arrows::default);
        (has_colour || has_arrows).then_some(Self { has_colour, arrows, comment, indent: 0 })
    }

    fn paint(&self, style: &str, piece: &str, text: &mut TextBuf) {
        if self.has_colour && !style.is_empty() && !piece.is_empty() {
            ["\x1b[", style, "m", piece, "\x1b[0m"].into_iter().for_each(|part| text.push_str(part));
        } else {
            text.push_str(piece);
        }
    }

    fn gutter(&self, offset: usize, is_below: bool, text: &mut TextBuf) {
        text.push(b' ');
        let cells = self.arrows.as_ref().map(|arrows| arrows.gutter(offset, is_below));
        for run in
            cells.iter().flat_map(|cells| cells.chunk_by(|a, b| a.1 == b.1 && (a.0 == ' ') == (b.0 == ' ')))
        {
            let style =
                if run[0].0 == ' ' { style::PLAIN } else { style::LANES[run[0].1 % style::LANES.len()] };
            self.paint(style, &run.iter().map(|(glyph, _)| glyph).collect::<String>(), text);
        }
        text.push(b' ');
    }

    pub fn heading(&self, start: usize, text: &mut TextBuf) {
        self.paint(style::HEADING, &take_line(start, text), text);
    }

    pub fn relocation(&self, start: usize, offset: usize, text: &mut TextBuf) {
        let line = take_line(start, text);
        let (kind, symbol) = line.rsplit_once('\t').unwrap_or((&line, ""));
        pad(self.indent, 0, text);
        self.gutter(offset, true, text);
        self.paint(style::FAINT, kind.trim_start(), text);
        text.push(b' ');
        self.paint(style::NAME, symbol, text);
    }

    /// The line of the item at `offset`. Tabs part its columns, mnemonic, operands and comments.
    pub fn item(&mut self, start: usize, offset: usize, flags: InstFlags, text: &mut TextBuf) {
        let line = take_line(start, text);
        let (columns, rest) = line.split_once('\t').unwrap_or((&line, ""));
        let (address, bytes) = split_before(columns, ":");
        text.push_str(address);
        self.paint(style::FAINT, bytes, text);
        self.indent = columns.len();
        self.gutter(offset, false, text);

        let (instruction, comments) = split_before(rest, &format!("\t{}", self.comment));
        let (mnemonic, operands) = instruction.split_once(['\t', ' ']).unwrap_or((instruction, ""));
        let style = match flags {
            _ if flags.contains(InstFlags::CALL) => style::CALL,
            _ if flags.intersects(InstFlags::BRANCH | InstFlags::RETURN) => style::BRANCH,
            _ if mnemonic == "nop" || mnemonic.starts_with('.') => style::FAINT,
            _ => style::MNEMONIC,
        };
        self.paint(style, mnemonic, text);
        if !operands.is_empty() || !comments.is_empty() {
            pad(MNEMONIC_WIDTH, mnemonic.len().min(MNEMONIC_WIDTH - 1), text);
            self.operands(operands, text);
        }
        for (index, comment) in comments.split('\t').skip(1).enumerate() {
            pad(if index == 0 { OPERANDS_WIDTH } else { 0 }, operands.len(), text);
            text.push(b' ');
            let (comment, string) = split_before(comment, " \"");
            let (comment, name) = split_before(comment, " <");
            self.paint(style::FAINT, comment, text);
            self.paint(style::NAME, name, text);
            self.paint(style::STRING, string, text);
        }
    }

    fn operands(&self, operands: &str, text: &mut TextBuf) {
        let (mut rest, name) = split_before(operands, " <");
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || "$._-".contains(letter);
        while let Some(first) = rest.chars().next() {
            let piece;
            (piece, rest) =
                rest.split_at(rest.find(|next| is_word(next) != is_word(first)).unwrap_or(rest.len()));
            let style = match piece.trim_start_matches('-').as_bytes() {
                [b'0'..=b'9', ..] => style::NUMBER,
                [b'$', ..] | [b'T', b'0'..=b'9', ..] | [b'P', b'V' | b'S', ..] => style::REGISTER,
                _ => style::PLAIN,
            };
            self.paint(style, piece, text);
        }
        self.paint(style::NAME, name, text);
    }
}
