//! A statement's operands, as they are written.

use std::ops::Range;

use mc_core::kit::{OPERANDS, Table};
use mc_core::{Operand, ParseError};

use crate::target::Cursor;

#[derive(Clone, Copy)]
pub(super) enum Kind<'t> {
    /// The name of a register in one class or more.
    Register(&'t str),
    /// A register in parentheses.
    Base(&'t str),
    /// A word where some form takes letters.
    Letters(&'t str),
    Value(Operand),
}

pub(super) struct Arg<'t> {
    pub kind: Kind<'t>,
    pub span: Range<usize>,
}

/// Takes operands up to the statement's end. `4(sp)` is two of them, and so is `(sp)`, whose offset is 0.
pub(super) fn list<'t>(
    table: &Table,
    cursor: &mut Cursor<'t>,
    takes_letters: impl Fn(usize) -> bool,
    mut expression: impl FnMut(&mut Cursor<'_>, usize) -> Result<Operand, ParseError>,
) -> Result<Vec<Arg<'t>>, ParseError> {
    let mut args = Vec::new();
    cursor.skip_blanks();
    while !cursor.at_end() {
        if args.len() > OPERANDS {
            return Err(cursor.expected("fewer operands"));
        }
        if !args.is_empty() {
            cursor.require(b',')?;
        }
        let start = cursor.at;
        let kind = if base(table, &mut { *cursor }).is_some() {
            Kind::Value(Operand::Imm(0))
        } else if let Some(name) = register(table, cursor) {
            Kind::Register(name)
        } else if takes_letters(args.len()) && cursor.peek().is_ascii_alphabetic() {
            Kind::Letters(str::from_utf8(cursor.word()).unwrap_or_default())
        } else {
            Kind::Value(expression(cursor, args.len())?)
        };
        args.push(Arg { kind, span: span_since(cursor, start) });
        let start = cursor.at;
        if let Some(name) = base(table, cursor) {
            args.push(Arg { kind: Kind::Base(name), span: span_since(cursor, start) });
        }
    }
    Ok(args)
}

fn span_since(cursor: &Cursor<'_>, start: usize) -> Range<usize> {
    start..start + cursor.since(start).trim_ascii_end().len()
}

/// Takes a register's name, if one is next.
fn register<'t>(table: &Table, cursor: &mut Cursor<'t>) -> Option<&'t str> {
    let mut ahead = *cursor;
    let name = str::from_utf8(ahead.word()).ok()?;
    table.registers().iter().find_map(|class| class.find(name))?;
    *cursor = ahead;
    Some(name)
}

/// Takes a register's name in parentheses, if that is next.
fn base<'t>(table: &Table, cursor: &mut Cursor<'t>) -> Option<&'t str> {
    let mut ahead = *cursor;
    ahead.require(b'(').ok()?;
    let name = register(table, &mut ahead)?;
    ahead.require(b')').ok()?;
    *cursor = ahead;
    Some(name)
}
