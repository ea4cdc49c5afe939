//! Text output: each statement as an assembler would read it.

use std::fmt::{Arguments, Write};

use mc_core::support::{dump_encoding_with, dump_inst, rarely};
use mc_core::{Context, Expr, FixupKind, MCInst, Operand, PrintContext, PrintError, SymbolId, TextBuf};

use super::{Annotations, Streamer};
use crate::backend::{Backend, FixupField};
use crate::error::Result;
use crate::fragment::{Hole, MarkerKind, Position};
use crate::{ErrorKind, Site};

const COMMENT_COLUMN: usize = 40;

/// The column that `text` ends in, if it follows a tab.
fn end_column(text: &[u8]) -> usize {
    const TAB: usize = 8;
    text.iter().fold(
        TAB,
        |column, &byte| if byte == b'\t' { (column + 1).next_multiple_of(TAB) } else { column + 1 },
    )
}

#[derive(Debug)]
pub(super) struct Echo {
    pub text: TextBuf,
    annotations: Annotations,
    /// Where each choice's text goes, and the position just before its marker.
    pub choices: Vec<(usize, Position)>,
    /// Where the lines of the most recent labels lie.
    pub recent_labels: Vec<std::ops::Range<usize>>,
    /// The first value that had no text.
    failure: Option<(PrintError, Site)>,
}

impl Echo {
    pub fn new(annotations: Annotations) -> Self {
        Self {
            text: TextBuf::new(),
            annotations,
            choices: Vec::new(),
            recent_labels: Vec::new(),
            failure: None,
        }
    }

    /// Takes a range out of the text. No choice may lie after it.
    pub fn cut(&mut self, range: std::ops::Range<usize>) -> Vec<u8> {
        let tail = self.text.as_bytes()[range.start..].to_vec();
        self.text.truncate(range.start);
        self.text.push_bytes(&tail[range.len()..]);
        tail[..range.len()].to_vec()
    }
}

impl<B: Backend> Streamer<B> {
    #[inline]
    pub(crate) fn writes_text(&self) -> bool {
        self.echo.is_some()
    }

    /// Adds an indented line, such as a comment, to text output. Other outputs get nothing.
    #[inline]
    pub fn echo(&mut self, line: Arguments<'_>) {
        self.echo_with(|_, out| _ = out.write_fmt(line));
    }

    #[inline]
    pub(crate) fn echo_with(&mut self, write: impl FnOnce(&Context, &mut TextBuf)) {
        if let Some(echo) = &mut self.echo {
            echo.text.push(b'\t');
            write(&self.unit.context, &mut echo.text);
            echo.text.push(b'\n');
        }
    }

    #[inline(always)]
    pub(crate) fn echo_values(&mut self, directive: &str, values: &[Operand], tail: &str) {
        if self.writes_text() {
            self.print_values(directive, values, tail);
        }
    }

    fn print_values(&mut self, directive: &str, values: &[Operand], tail: &str) {
        let mut result = Ok(());
        self.echo_with(|context, out| {
            out.push_str(directive);
            for (index, value) in values.iter().enumerate() {
                out.push_str(if index == 0 { "\t" } else { ", " });
                result = result.and(PrintContext::new(context).print_value(*value, out));
            }
            out.push_str(tail);
        });
        if let Err(error) = result
            && let Some(echo) = &mut self.echo
        {
            echo.failure.get_or_insert((error, self.site));
        }
    }

    /// Runs `stream` without echoing.
    pub(crate) fn silently<T>(&mut self, stream: impl FnOnce(&mut Self) -> T) -> T {
        let echo = self.echo.take();
        let result = stream(self);
        self.echo = echo;
        result
    }

    #[inline(always)]
    pub(super) fn echo_label(&mut self, symbol: SymbolId) {
        if rarely(self.echo.is_some()) {
            self.print_label(symbol);
        }
    }

    #[inline(never)]
    fn print_label(&mut self, symbol: SymbolId) {
        if let Some(echo) = &mut self.echo {
            let start = echo.text.len();
            self.unit.context.print_symbol(symbol, &mut echo.text);
            echo.text.push_str(":\n");
            echo.recent_labels.push(start..echo.text.len());
        }
    }

    /// Echoes the instruction whose bytes and holes start at `bytes` and `holes` in the current chunk.
    #[cold]
    pub(super) fn echo_instruction(&mut self, inst: &MCInst, bytes: usize, holes: usize) -> Result {
        let Some(mut echo) = self.echo.take() else { return Ok(()) };
        let result = self.print_instruction(inst, bytes, holes, &mut echo);
        self.echo = Some(echo);
        result.map_err(|error| self.error(ErrorKind::Instruction, error.to_string()))
    }

    fn print_instruction(
        &self,
        inst: &MCInst,
        bytes: usize,
        holes: usize,
        echo: &mut Echo,
    ) -> Result<(), PrintError> {
        let (info, printer) = self.backend.describe().ok_or(PrintError::ForeignOpcode)?;
        let cx = PrintContext::new(&self.unit.context);
        let out = &mut echo.text;
        let chunk = &self.unit.chunks[self.chunk];
        out.push(b'\t');
        let start = out.len();
        printer.print(inst, &cx, out)?;
        let mut column = end_column(&out.as_bytes()[start..]);
        // The first comment follows the instruction, and each further one has a line of its own.
        let mut comment = |out: &mut TextBuf| {
            if column == 0 {
                out.push(b'\n');
            }
            let padding = COMMENT_COLUMN.saturating_sub(column).max(1);
            _ = write!(out, "{:padding$}{} ", "", B::COMMENT);
            column = 0;
        };
        if echo.annotations.contains(Annotations::ENCODING) {
            let holes = &chunk.holes[holes..];
            comment(out);
            dump_encoding_with(&chunk.code.bytes[bytes..], |index| self.fixup_at(bytes + index, holes), out);
            for (hole, letter) in holes.iter().zip('A'..='Z') {
                comment(out);
                _ = write!(out, "  fixup {letter} - offset: {}, value: ", hole.offset - bytes);
                cx.print_value(hole.value, out)?;
                _ = write!(out, ", kind: {}", self.name_of(hole));
            }
        }
        if echo.annotations.contains(Annotations::INST) {
            comment(out);
            dump_inst(info, printer, inst, &cx, out)?;
        }
        out.push(b'\n');
        Ok(())
    }

    fn name_of(&self, hole: &Hole) -> &'static str {
        let mut specifiers = Vec::new();
        let mut value = hole.value;
        while let Operand::Expr(id) = value
            && let Some(Expr::Specified(specifier, inner)) = self.unit.context.expr(id)
        {
            specifiers.push(specifier);
            value = inner.into();
        }
        let specified = match hole.kind {
            FixupKind::Target(kind) => self.backend.specified_fixup_name(kind, &specifiers),
            _ => None,
        };
        specified.unwrap_or(self.field_of(hole).name)
    }

    fn field_of(&self, hole: &Hole) -> FixupField {
        match hole.kind {
            FixupKind::Target(kind) => self.backend.fixup_field(kind),
            FixupKind::Data(size) => FixupField { name: "data", size: size.into(), mask: u64::MAX },
            _ => FixupField { name: "relative_data", size: 4, mask: u64::MAX },
        }
    }

    /// The letter of the hole that covers the byte at `offset`, and the bits of that byte that it fills.
    fn fixup_at(&self, offset: usize, holes: &[Hole]) -> Option<(u8, u8)> {
        holes.iter().zip(b'A'..=b'Z').find_map(|(hole, letter)| {
            let field = self.field_of(hole);
            let mut masks = [0; 8];
            self.endian.write(field.mask, masks.get_mut(..field.size)?);
            let mask = *masks.get(offset.checked_sub(hole.offset)?)?;
            (mask != 0).then_some((letter, mask))
        })
    }

    /// The whole text, with the alternative that layout chose for each choice.
    pub(super) fn finished_text(&self, echo: &Echo) -> Result<Vec<u8>> {
        if let Some((error, site)) = echo.failure {
            return Err(crate::Error::new(ErrorKind::Expression, site, error.to_string()));
        }
        let mut text = self.backend.text_preamble().into_bytes();
        let mut copied = 0;
        for &(at, position) in &echo.choices {
            text.extend_from_slice(&echo.text.as_bytes()[copied..at]);
            copied = at;
            let marker = &self.unit.chunks[position.chunk as usize].markers[position.markers as usize];
            if let MarkerKind::Choice { chosen, .. } = marker.kind {
                text.extend_from_slice(
                    &self.unit.alternatives.text[self.unit.alternative(chosen).text.clone()],
                );
            }
        }
        text.extend_from_slice(&echo.text.as_bytes()[copied..]);
        Ok(text)
    }
}
