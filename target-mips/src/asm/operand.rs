//! Reading an instruction's operands, before it is known which of its forms they fit.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use mc_core::support::{DidYouMean, NameKey, closest, escaped};
use mc_core::{Expr, Operand, ParseError, Reg, Specifier};
use mc_syntax::target::{Cursor, NAME, Scope, expression};
use smallvec::SmallVec;

use super::register::{Aliases, Named, PC, lookup};
use crate::isa::row::OPERANDS;
use crate::reg::{Class, Gpr};
use crate::{Abi, specifier};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Register(Named),
    /// A general register in parentheses.
    Base(u8),
    /// `($pc)`
    BaseIsPc,
    /// A general register in brackets, and a number in them.
    Selector(u8),
    Element(i64),
    /// Registers, as a bit for each.
    List(i64),
    /// A number that names no symbol.
    Number(i64),
    /// A number that a symbol or a difference of labels gave. As a target, it is an address.
    Constant(i64),
    /// 16 bits that `%hi` or its kin took from a number.
    Half(i16),
    /// `.+8`
    FromHere(i64),
    /// A symbol or an expression that has no value yet.
    Unknown(Operand),
    /// The same inside a relocation operator.
    Specified(Operand),
    /// What a field with a syntax of its own has read.
    #[cfg(feature = "vendors")]
    Read(Operand),
}

impl Kind {
    pub fn names(self, register: Reg) -> bool {
        match self {
            Self::Register((class, index)) => class.unwrap_or(Class::Gpr).reg(index.into()) == register,
            Self::BaseIsPc => register == crate::reg::PC,
            _ => false,
        }
    }

    /// Whether its text alone decides it.
    #[inline]
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Register(_) | Self::Base(_) | Self::Number(_))
    }

    pub fn gpr(self) -> Option<Gpr> {
        if let Self::Register((None | Some(Class::Gpr), index)) = self { Some(Gpr(index)) } else { None }
    }
}

/// One operand. An address is two: its offset or index, and then its base.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arg {
    pub kind: Kind,
    start: u32,
    end: u32,
}

pub(super) type Args = SmallVec<[Arg; OPERANDS + 1]>;

impl Arg {
    pub fn new(kind: Kind, span: Range<usize>) -> Self {
        Self { kind, start: span.start as u32, end: span.end as u32 }
    }

    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Takes a register's name if one is next.
#[inline(always)]
pub(super) fn register(cursor: &mut Cursor<'_>, abi: Abi, aliases: &Aliases) -> Option<Named> {
    if cursor.peek() != b'$' && aliases.is_empty() {
        return None;
    }
    let start = cursor.at;
    let name = cursor.word();
    let named = match name {
        _ if !aliases.is_empty()
            && let Some(named) = aliases.get(name) =>
        {
            Some(*named)
        }
        [b'$', bare @ ..] => lookup(abi, bare),
        _ => None,
    };
    if named.is_none() {
        cursor.at = start;
    }
    named
}

/// Takes a register's name if one is next, and gives it if it is a general one.
#[inline(always)]
pub(super) fn general(cursor: &mut Cursor<'_>, abi: Abi, aliases: &Aliases) -> Option<Gpr> {
    Kind::Register(register(cursor, abi, aliases)?).gpr()
}

/// Takes all operands.
#[inline]
pub(super) fn parse(
    scope: &mut impl Scope,
    cursor: &mut Cursor<'_>,
    abi: Abi,
    aliases: &Aliases,
    args: &mut Args,
) -> Result<(), ParseError> {
    let mut more = !cursor.at_end();
    while more {
        let start = cursor.at;
        parse_one(scope, cursor, abi, aliases, args)?;
        if args.len() > OPERANDS {
            return Err(cursor.error_from(start, "too many operands"));
        }
        more = cursor.accept(b',');
    }
    if cursor.at_end() { Ok(()) } else { Err(cursor.expected("',' or the end of the statement")) }
}

/// Takes one operand, with any base or element after it.
#[inline(always)]
pub(super) fn parse_one(
    scope: &mut impl Scope,
    cursor: &mut Cursor<'_>,
    abi: Abi,
    aliases: &Aliases,
    args: &mut Args,
) -> Result<(), ParseError> {
    let start = cursor.at;
    let kind = match register(cursor, abi, aliases) {
        Some(named) => Kind::Register(named),
        // `($sp)` has the offset 0.
        None if cursor.peek() == b'(' && starts_base(*cursor, abi, aliases) => Kind::Number(0),
        None => value(scope, cursor)?,
    };
    args.push(Arg { kind, start: start as u32, end: cursor.at as u32 });
    if cursor.accept(b'(') {
        args.push(base(cursor, abi, aliases)?);
        if !cursor.accept(b')') {
            index_after_base(cursor, abi, aliases, args)?;
        }
    } else if cursor.accept(b'[') {
        args.push(element(scope, cursor, abi, aliases)?);
    }
    Ok(())
}

/// Takes an expression whose value is known.
#[cfg(feature = "vendors")]
pub(super) fn number(scope: &mut impl Scope, cursor: &mut Cursor<'_>) -> Result<i64, ParseError> {
    let start = cursor.at;
    let value = expression(scope, cursor)?;
    scope.constant(value).ok_or_else(|| cursor.error_from(start, "expected a number that is known by now"))
}

#[inline(always)]
fn base(cursor: &mut Cursor<'_>, abi: Abi, aliases: &Aliases) -> Result<Arg, ParseError> {
    let start = cursor.at;
    let kind = match register(cursor, abi, aliases) {
        Some((None | Some(Class::Gpr), index)) => Kind::Base(index),
        Some(PC) => Kind::BaseIsPc,
        _ => return Err(no_base(*cursor, start, abi)),
    };
    Ok(Arg::new(kind, start..cursor.at))
}

/// Takes the end of Loongson's `8($4, $5)`.
#[cold]
fn index_after_base(
    cursor: &mut Cursor<'_>,
    abi: Abi,
    aliases: &Aliases,
    args: &mut Args,
) -> Result<(), ParseError> {
    if cursor.accept(b',') {
        args.push(base(cursor, abi, aliases)?);
    }
    cursor.require(b')')
}

#[inline(never)]
fn element(
    scope: &mut impl Scope,
    cursor: &mut Cursor<'_>,
    abi: Abi,
    aliases: &Aliases,
) -> Result<Arg, ParseError> {
    let before = *cursor;
    let written = match register(cursor, abi, aliases) {
        Some(named) => Kind::Register(named),
        None => value(scope, cursor)?,
    };
    let kind = match written {
        Kind::Register((None | Some(Class::Gpr), index)) => Kind::Selector(index),
        Kind::Number(number) | Kind::Constant(number) => Kind::Element(number),
        _ => return Err(before.expected("a number or a general register in the brackets")),
    };
    let arg = Arg { kind, start: before.at as u32, end: cursor.at as u32 };
    cursor.require(b']').map(|()| arg)
}

pub(super) fn starts_base(mut cursor: Cursor<'_>, abi: Abi, aliases: &Aliases) -> bool {
    cursor.accept(b'(') && register(&mut cursor, abi, aliases).is_some()
}

#[cold]
fn no_base(mut cursor: Cursor<'_>, start: usize, abi: Abi) -> ParseError {
    cursor.at = start;
    let error = cursor.expected("a general register as the base");
    match super::register::hint(abi, &escaped(cursor.word())).filter(|hint| !hint.starts_with("it is")) {
        Some(hint) => ParseError::new(error.span(), format!("{error}; {hint}")),
        None => error,
    }
}

#[inline(always)]
pub(super) fn value(scope: &mut impl Scope, cursor: &mut Cursor<'_>) -> Result<Kind, ParseError> {
    match cursor.peek() {
        b'%' => return specified(scope, cursor),
        // The preprocessor's macros leave `(%lo(x))`.
        b'(' => {
            let mut inner = *cursor;
            let depth = std::iter::from_fn(|| inner.accept(b'(').then_some(())).count();
            if inner.peek() == b'%' {
                *cursor = inner;
                let kind = specified(scope, cursor)?;
                return (0..depth).try_for_each(|_| cursor.require(b')')).map(|()| kind);
            }
        }
        b'.' if !NAME.has(cursor.peek_at(1)) => {
            if let Some(distance) = from_here(cursor) {
                return Ok(Kind::FromHere(distance));
            }
        }
        _ => {}
    }
    scope.take_saw_symbol();
    Ok(match expression(scope, cursor)? {
        Operand::Imm(number) if scope.take_saw_symbol() => Kind::Constant(number),
        Operand::Imm(number) => Kind::Number(number),
        value => scope.constant(value).map_or(Kind::Unknown(value), Kind::Constant),
    })
}

/// Takes `.`, `.+8` or `.-8` if that is the whole operand. It needs no label.
fn from_here(cursor: &mut Cursor<'_>) -> Option<i64> {
    let mut ahead = *cursor;
    ahead.accept(b'.');
    let negative = ahead.accept(b'-');
    let distance = match (negative || ahead.accept(b'+'), ahead.peek()) {
        (false, _) => 0,
        (true, b'1'..=b'9') => i64::try_from(ahead.take_digits(10)?).ok()?,
        (true, _) if ahead.eat_str("0x") => i64::try_from(ahead.take_digits(16)?).ok()?,
        (true, _) => ahead.eat(b'0').then_some(0)?,
    };
    ahead.skip_blanks();
    if !ahead.at_end() {
        return None;
    }
    *cursor = ahead;
    Some(if negative { -distance } else { distance })
}

static OPERATORS: LazyLock<HashMap<NameKey, &Specifier>> = LazyLock::new(|| {
    let named =
        specifier::ALL.iter().map(|known| (known.name(), *known)).chain([("%gprel", &specifier::GP_REL)]);
    named.filter_map(|(name, known)| Some((NameKey::of(name.as_bytes())?, known))).collect()
});

/// As in GNU as, operators apply to the whole operand: `%lo(x)+4` is `%lo(x+4)`.
pub(super) fn specified(scope: &mut impl Scope, cursor: &mut Cursor<'_>) -> Result<Kind, ParseError> {
    let mut operators: SmallVec<[&'static Specifier; 3]> = SmallVec::new();
    loop {
        let start = cursor.at;
        cursor.at += 1;
        cursor.take(&NAME);
        let found = NameKey::of(cursor.since(start)).and_then(|name| OPERATORS.get(&name));
        operators.push(found.filter(|_| operators.len() < 3).ok_or_else(|| unknown_operator(cursor, start))?);
        cursor.skip_blanks();
        let mut inner = *cursor;
        if !inner.accept(b'(') || inner.peek() != b'%' {
            break;
        }
        *cursor = inner;
    }
    let value = expression(scope, cursor)?;
    for _ in 1..operators.len() {
        cursor.require(b')')?;
    }
    let fold = |number| {
        operators.iter().rev().try_fold(number, |number, operator| crate::elf::fold(operator, number))
    };
    if let Some(half) = scope.constant(value).and_then(fold) {
        return Ok(Kind::Half(half as i16));
    }
    let context = scope.context();
    if operators.contains(&&specifier::GP_REL) {
        // In bare bytes it counts from this symbol, which a resolver is then asked for.
        context.symbol("_gp");
    }
    let mut expr = context.to_expr(value);
    for operator in operators.iter().rev() {
        expr = context.add(Expr::Specified(operator, expr));
    }
    Ok(Kind::Specified(expr.into()))
}

#[cold]
fn unknown_operator(cursor: &Cursor<'_>, start: usize) -> ParseError {
    let name = escaped(cursor.since(start));
    if specifier::ALL.iter().any(|known| known.name() == name) {
        return cursor.error_since(start, "an operand can have at most three relocation operators");
    }
    let near = match name.as_str() {
        "%high" => Some("%hi"),
        _ => closest(&name, specifier::ALL.iter().map(|known| known.name())),
    };
    cursor.error_since(start, format!("unknown relocation operator '{name}'{}", DidYouMean(near)))
}
