//! Expressions, with GNU as's precedence. Constants are folded as they are read.

use std::ops::Range;

use mc_core::support::{ByteSet, Scanner, one_of};
use mc_core::{BinaryOp, Context, Expr, Operand, ParseError, Specifier, UnaryOp};
use wide::u8x16;

use crate::cursor::{Cursor, NAME};

/// What the names in an expression mean.
pub trait Scope {
    /// Where new expressions go.
    fn context(&mut self) -> &mut Context;
    /// How deep an expression may nest.
    fn nesting_limit(&self) -> usize;
    /// The number that `value` is by what is known so far.
    fn constant(&self, value: Operand) -> Option<i64> {
        value.imm()
    }
    /// `to - from`, if these are labels whose distance nothing can change.
    fn distance(&self, _from: Operand, _to: Operand) -> Option<i64> {
        None
    }
    /// Whether an expression has named a symbol since the last call, even one that is a number.
    fn take_saw_symbol(&mut self) -> bool {
        false
    }
    /// Whether two values count as unequal although one is no number. `span` is that of the comparison.
    fn takes_as_unequal(&mut self, _left: Operand, _right: Operand, _span: Range<usize>) -> bool {
        false
    }
    /// The value of the symbol `name`, or of `.`. The error is a message.
    fn named(&mut self, name: &[u8]) -> Result<Operand, String>;
    /// The value of the numeric label `1f`, `1b` or `1$`. The error is a message.
    fn numbered(&mut self, number: u64, suffix: u8) -> Result<Operand, String>;
}

/// The scope of a lone instruction: every name is a symbol, and there is no position.
impl Scope for Context {
    fn context(&mut self) -> &mut Context {
        self
    }

    fn nesting_limit(&self) -> usize {
        mc_core::Limits::default().nesting
    }

    fn named(&mut self, name: &[u8]) -> Result<Operand, String> {
        let symbol = self.symbol_from_bytes(name).filter(|_| name != b".");
        symbol
            .map(Operand::Symbol)
            .ok_or_else(|| "a lone instruction can use '.' only as a branch's .+N".to_owned())
    }

    fn numbered(&mut self, _: u64, _: u8) -> Result<Operand, String> {
        Err("a lone instruction has no numeric labels".to_owned())
    }
}

/// Takes an expression. It ends before the first thing that is no operator.
#[inline(always)]
pub fn expression(scope: &mut impl Scope, cursor: &mut Cursor<'_>) -> Result<Operand, ParseError> {
    // Most are one number, which then never leaves the registers.
    let Some(number) = cursor.short_integer() else { return any_expression(scope, cursor) };
    cursor.skip_blanks();
    continuation(scope, cursor, Operand::Imm(number), 0, 0)
}

fn any_expression(scope: &mut impl Scope, cursor: &mut Cursor<'_>) -> Result<Operand, ParseError> {
    let first = operand(scope, cursor, 0);
    match first {
        Ok(first) if has_operator(cursor) => operations(scope, cursor, first, 0, 0),
        _ => first,
    }
}

#[inline(always)]
fn has_operator(cursor: &Cursor<'_>) -> bool {
    static STARTS_OPERATOR: ByteSet = ByteSet::of(b"+-*/%<>=!&|^");
    STARTS_OPERATOR.has(cursor.peek())
}

/// Takes an expression, which may stand inside one of the relocation operators `known`, as in `%hi(table + 4)`.
pub fn specified_expression(
    scope: &mut impl Scope,
    cursor: &mut Cursor<'_>,
    known: &[&'static Specifier],
) -> Result<Operand, ParseError> {
    let mut ahead = *cursor;
    if !ahead.eat(b'%') || known.is_empty() {
        return expression(scope, cursor);
    }
    ahead.take(&NAME);
    let name = ahead.since(cursor.at);
    let is_named = |specifier: &&Specifier| name.eq_ignore_ascii_case(specifier.name().as_bytes());
    let Some(specifier) = known.iter().copied().find(is_named) else {
        return Err(cursor.expected(&one_of(known.iter().map(|specifier| specifier.name()))));
    };
    *cursor = ahead;
    cursor.skip_blanks();
    cursor.require(b'(')?;
    let value = expression(scope, cursor)?;
    cursor.require(b')')?;
    let inner = scope.context().to_expr(value);
    Ok(scope.context().add(Expr::Specified(specifier, inner)).into())
}

/// The next operator, its length, and how tightly it binds. Unlike in C, `&` and `|` bind tighter than `+`.
fn operator(cursor: &Cursor<'_>) -> Option<(BinaryOp, usize, u8)> {
    use BinaryOp::*;
    Some(match (cursor.peek(), cursor.peek_at(1)) {
        (b'/', b'/' | b'*') => return None,
        (b'|', b'|') => (LogicalOr, 2, 1),
        (b'&', b'&') => (LogicalAnd, 2, 2),
        (b'<', b'<') => (ShiftLeft, 2, 6),
        (b'>', b'>') => (ShiftRight, 2, 6),
        (b'=', b'=') => (Equal, 2, 3),
        (b'!', b'=') | (b'<', b'>') => (NotEqual, 2, 3),
        (b'<', b'=') => (LessEqual, 2, 3),
        (b'>', b'=') => (GreaterEqual, 2, 3),
        (b'<', _) => (Less, 1, 3),
        (b'>', _) => (Greater, 1, 3),
        (b'+', _) => (Add, 1, 4),
        (b'-', _) => (Subtract, 1, 4),
        (b'|', _) => (Or, 1, 5),
        (b'&', _) => (And, 1, 5),
        (b'^', _) => (Xor, 1, 5),
        (b'!', _) => (OrNot, 1, 5),
        (b'*', _) => (Multiply, 1, 6),
        (b'/', _) => (Divide, 1, 6),
        (b'%', _) => (Remainder, 1, 6),
        _ => return None,
    })
}

/// Takes the operators after `left` that bind tighter than `floor`.
#[inline(always)]
fn continuation(
    scope: &mut impl Scope,
    cursor: &mut Cursor<'_>,
    left: Operand,
    floor: u8,
    depth: usize,
) -> Result<Operand, ParseError> {
    if has_operator(cursor) { operations(scope, cursor, left, floor, depth) } else { Ok(left) }
}

fn operations(
    scope: &mut impl Scope,
    cursor: &mut Cursor<'_>,
    mut left: Operand,
    floor: u8,
    depth: usize,
) -> Result<Operand, ParseError> {
    while has_operator(cursor)
        && let Some((op, len, rank)) = operator(cursor).filter(|(_, _, rank)| *rank > floor)
    {
        let start = cursor.at;
        cursor.at += len;
        cursor.skip_blanks();
        let right = operand(scope, cursor, depth + 1)?;
        let right = continuation(scope, cursor, right, rank, depth + 1)?;
        if let (Operand::Imm(number), Operand::Imm(right)) = (&mut left, right)
            && let Some(result) = op.apply(*number, right)
        {
            *number = result;
            continue;
        }
        if op == BinaryOp::Subtract
            && let Some(distance) = scope.distance(right, left)
        {
            left = Operand::Imm(distance);
            continue;
        }
        if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && right == Operand::Imm(0) {
            return Err(cursor.error_from(start, "division by zero"));
        }
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        left = if is_equality && scope.takes_as_unequal(left, right, start..start + len) {
            scope.context().binary(op, Operand::Imm(0), Operand::Imm(1))
        } else {
            scope.context().binary(op, left, right)
        };
    }
    Ok(left)
}

#[inline(always)]
fn operand(scope: &mut impl Scope, cursor: &mut Cursor<'_>, depth: usize) -> Result<Operand, ParseError> {
    match cursor.peek() {
        b'0'..=b'9' => {
            let Some(number) = cursor.short_integer() else { return odd_number(scope, cursor) };
            cursor.skip_blanks();
            Ok(Operand::Imm(number))
        }
        b'(' | b'[' | b'-' | b'+' | b'~' | b'!' => compound(scope, cursor, depth + 1),
        _ => name(scope, cursor),
    }
}

/// Takes a parenthesis or a unary operator.
fn compound(scope: &mut impl Scope, cursor: &mut Cursor<'_>, depth: usize) -> Result<Operand, ParseError> {
    if depth > scope.nesting_limit() {
        return Err(too_deep(cursor, scope.nesting_limit()));
    }
    let first = cursor.peek();
    cursor.accept(first);
    let value = operand(scope, cursor, depth)?;
    let op = match first {
        b'(' | b'[' => {
            let value = continuation(scope, cursor, value, 0, depth)?;
            return cursor.require(if first == b'(' { b')' } else { b']' }).map(|()| value);
        }
        b'+' => return Ok(value),
        b'-' => UnaryOp::Negate,
        b'~' => UnaryOp::Complement,
        _ => UnaryOp::Not,
    };
    Ok(match value {
        Operand::Imm(number) => Operand::Imm(op.apply(number)),
        _ => {
            let inner = scope.context().to_expr(value);
            Operand::Expr(scope.context().add(Expr::Unary(op, inner)))
        }
    })
}

#[cold]
fn too_deep(cursor: &Cursor<'_>, limit: usize) -> ParseError {
    cursor.error_since(
        cursor.at,
        format!("the expression passes the nesting limit of {limit}; raise it with --max-nesting"),
    )
}

/// Takes a numeric label, or any integer.
#[inline(never)]
fn odd_number(scope: &mut impl Scope, cursor: &mut Cursor<'_>) -> Result<Operand, ParseError> {
    let start = cursor.at;
    let mut ahead = *cursor;
    let decimal = ahead.take_digits(10);
    let value = match (decimal, ahead.peek()) {
        (Some(label), suffix @ (b'b' | b'f' | b'$')) if !NAME.has(ahead.peek_at(1)) => {
            cursor.at = ahead.at + 1;
            scope.numbered(label, suffix).map_err(|message| cursor.error_since(start, message))
        }
        _ => cursor.integer().map(Operand::Imm),
    }?;
    cursor.skip_blanks();
    Ok(value)
}

// Without optimisation, its locals would fill the stack at the nesting limit.
#[cfg_attr(not(debug_assertions), inline(always))]
fn name(scope: &mut impl Scope, cursor: &mut Cursor<'_>) -> Result<Operand, ParseError> {
    let start = cursor.at;
    let value = match cursor.peek() {
        b'\'' | b'"' => return quoted(scope, cursor),
        _ => match cursor.name() {
            [] => return Err(cursor.expected("a number, a symbol or '('")),
            name => scope.named(name),
        },
    };
    let value = value.map_err(|message| cursor.error_from(start, message))?;
    cursor.skip_blanks();
    Ok(value)
}

/// Takes a character, or a symbol's name in quotes.
#[cold]
fn quoted(scope: &mut impl Scope, cursor: &mut Cursor<'_>) -> Result<Operand, ParseError> {
    let start = cursor.at;
    let value = match cursor.peek() {
        b'"' => scope
            .named(cursor.utf8_string()?.as_bytes())
            .map_err(|message| cursor.error_from(start, message))?,
        _ => Operand::Imm(cursor.character()?),
    };
    cursor.skip_blanks();
    Ok(value)
}

impl<'t> Cursor<'t> {
    /// Takes an expression that is one short number, with or without a minus. Otherwise the cursor may be anywhere in it.
    #[inline(always)]
    pub fn lone_integer(&mut self) -> Option<i64> {
        let sign = if self.eat(b'-') { -1 } else { 1 };
        let magnitude = self.short_integer()?;
        self.skip_blanks();
        (!has_operator(self)).then_some(sign * magnitude)
    }

    /// Takes a symbol's name, which may have letters outside ASCII. A pasted dash or quote is no letter.
    #[inline(always)]
    pub fn name(&mut self) -> &'t [u8] {
        let start = self.at;
        if let Some(window) = self.window()
            && let Some(length) = short_name_length(window)
        {
            self.at += length;
            return &window[..length];
        }
        self.at += name_length(self.rest());
        self.since(start)
    }
}

/// The length of the name that starts `window`, if it ends there and is ASCII. A loop's end would often be mispredicted.
#[inline(always)]
fn short_name_length(window: &[u8; 16]) -> Option<usize> {
    let bytes = u8x16::from(*window);
    let is = |byte| bytes.simd_eq(u8x16::splat(byte));
    let is_within = |bytes: u8x16, first: u8, last: u8| {
        let distances = bytes - u8x16::splat(first);
        distances.min(u8x16::splat(last - first)).simd_eq(distances)
    };
    let is_letter = is_within(bytes | u8x16::splat(0x20), b'a', b'z');
    let in_name = is_letter | is_within(bytes, b'0', b'9') | is(b'_') | is(b'.') | is(b'$');
    let length = in_name.to_bitmask().trailing_ones() as usize;
    window.get(length)?.is_ascii().then_some(length)
}

/// The length of any name that starts `text`.
#[inline(never)]
fn name_length(text: &[u8]) -> usize {
    let mut scanner = Scanner::new(text);
    loop {
        scanner.take_while(|byte| NAME.has(byte));
        if scanner.peek().is_ascii() {
            return scanner.at;
        }
        let next = scanner.rest()[..scanner.rest().len().min(4)].utf8_chunks().next();
        match next.and_then(|chunk| chunk.valid().chars().next()).filter(|c| c.is_alphanumeric()) {
            Some(letter) => scanner.at += letter.len_utf8(),
            None => return scanner.at,
        }
    }
}
