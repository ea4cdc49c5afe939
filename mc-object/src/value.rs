//! Evaluating expressions to the form that a relocation can express: `symbol - symbol + number`.

use mc_core::{BinaryOp, Expr, ExprId, Operand, SymbolId, UnaryOp};

use crate::error::Result;
use crate::fragment::Position;
use crate::symbol::Definition;
use crate::unit::{FOREIGN_SYMBOL, Map, Unit};
use crate::{Binding, Error, ErrorKind, Site};

/// A symbol whose value is not a known number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Anchor {
    pub symbol: SymbolId,
    /// Where it lies, as a position plus a number, if that is in this object.
    pub place: Option<(Position, i64)>,
    /// That of the label that it is, or is defined from.
    pub code_mark: Option<u8>,
}

impl Anchor {
    pub fn is_compressed(&self) -> bool {
        self.code_mark.is_some_and(|mark| mark != 0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Value {
    pub plus: Option<Anchor>,
    pub minus: Option<Anchor>,
    pub number: i64,
}

impl Value {
    fn of(number: i64) -> Self {
        Self { number, ..Self::default() }
    }

    fn at(symbol: SymbolId, place: (Position, i64), code_mark: Option<u8>) -> Self {
        Self { plus: Some(Anchor { symbol, place: Some(place), code_mark }), ..Self::default() }
    }

    pub fn elsewhere(symbol: SymbolId) -> Self {
        Self { plus: Some(Anchor { symbol, place: None, code_mark: None }), ..Self::default() }
    }

    fn negated(self) -> Self {
        Self { plus: self.minus, minus: self.plus, number: self.number.wrapping_neg() }
    }

    pub fn constant(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.number)
    }

    /// The position and the number added to it, if this is an address in this object.
    pub fn place(self) -> Option<(Position, i64)> {
        let (position, bias) = self.plus.filter(|_| self.minus.is_none())?.place?;
        Some((position, bias.wrapping_add(self.number)))
    }
}

struct Evaluator<'a> {
    unit: &'a Unit,
    site: Site,
    depth: usize,
    /// The symbols met so far; `None` while one is being evaluated. Without it, `b = a + a; c = b + b; …`
    /// would take exponential time.
    seen: Option<Map<SymbolId, Option<Value>>>,
    /// Whether a label in a section that is placed counts as its address.
    addresses: bool,
}

impl Unit {
    /// The value of `operand` with what is known now.
    pub fn evaluate(&self, operand: Operand, site: Site) -> Result<Value> {
        let addresses = self.laid_out && (self.base.is_some() || self.displacement.is_some());
        if let Some(value) = self.label_difference(operand).filter(|_| !addresses) {
            return Ok(value);
        }
        Evaluator { unit: self, site, depth: 0, seen: None, addresses }.operand(operand)
    }

    /// Like [`Self::evaluate`], but a label stays a label in flat output too.
    pub fn evaluate_relative(&self, operand: Operand, site: Site) -> Result<Value> {
        Evaluator { unit: self, site, depth: 0, seen: None, addresses: false }.operand(operand)
    }

    /// The value of `operand` if it is one label minus another, as most sizes and lengths are.
    #[inline(always)]
    fn label_difference(&self, operand: Operand) -> Option<Value> {
        let Operand::Expr(id) = operand else { return None };
        let Expr::Binary(BinaryOp::Subtract, left, right) = self.context.expr(id)? else { return None };
        let label = |id| {
            let Expr::Symbol(symbol, 0) = self.context.expr(id)? else { return None };
            Some(self.anchor(symbol)).filter(|anchor| anchor.place.is_some() && self.context.owns(symbol))
        };
        let plus = label(left)?;
        let minus = label(right)?;
        Some(match self.between(minus, plus) {
            Some(distance) => Value::of(distance),
            None => Value { plus: Some(plus), minus: Some(minus), number: 0 },
        })
    }

    /// The value of `operand`, which must be a number. `what` names it in the error.
    pub fn evaluate_constant(&self, operand: Operand, site: Site, what: &str) -> Result<i64> {
        let value = self.evaluate(operand, site)?;
        value.constant().ok_or_else(|| {
            let undefined =
                [value.plus, value.minus].into_iter().flatten().find(|anchor| anchor.place.is_none());
            let reason = undefined.map_or("it is an address that the linker decides".to_owned(), |anchor| {
                format!("{} is not defined in this file", self.quoted(anchor.symbol))
            });
            Error::new(ErrorKind::Expression, site, format!("{what} must be a constant, but {reason}"))
        })
    }

    /// If `value` is an alias plus a number: that alias, and the same value without it. Otherwise each link
    /// of a chain, and each `x = x + 1`, would make a definition one level deeper.
    pub fn through_alias(&mut self, value: Operand) -> Option<(SymbolId, Operand)> {
        let (alias, addend) = self.displaced_symbol(value)?;
        let entry = self.symbol(alias);
        let Definition::Value(definition) = entry.definition else { return None };
        // A linker may replace a weak number.
        let may_be_replaced = entry.binding == Some(Binding::Weak) && definition.imm().is_some();
        (!may_be_replaced).then(|| (alias, self.context.binary(BinaryOp::Add, definition, addend.into())))
    }

    /// `value` as a symbol plus a number, if it is written that way.
    #[inline(always)]
    pub fn displaced_symbol(&self, value: Operand) -> Option<(SymbolId, i64)> {
        match value {
            Operand::Symbol(symbol) => Some((symbol, 0)),
            Operand::Expr(id) => match self.context.expr(id)? {
                Expr::Symbol(symbol, addend) => Some((symbol, addend)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The value of a symbol that [stays symbolic](Self::stays_symbolic).
    #[inline(always)]
    pub fn anchor(&self, symbol: SymbolId) -> Anchor {
        let entry = self.symbol(symbol);
        match entry.definition {
            Definition::Label(position) => {
                Anchor { symbol, place: Some((position, 0)), code_mark: entry.code_mark }
            }
            _ => Anchor { symbol, place: None, code_mark: None },
        }
    }

    /// [`Self::distance`] for two symbols.
    #[inline(always)]
    fn between(&self, from: Anchor, to: Anchor) -> Option<i64> {
        if from.symbol == to.symbol {
            return Some(0);
        }
        // An exception table holds a landing pad's distance from its function, and must lead to its odd address.
        let odd = i64::from(to.is_compressed()) - i64::from(from.is_compressed());
        // A length that ends after the code must stay even, which GNU as sees to only in `.size`.
        let odd = if self.follows_gnu { odd } else { odd.max(0) };
        let ((from, from_bias), (to, to_bias)) = from.place.zip(to.place)?;
        Some(self.distance(from, to)?.wrapping_add(to_bias).wrapping_sub(from_bias).wrapping_add(odd))
    }

    /// `to - from`, if it is known.
    #[inline]
    pub fn distance(&self, from: Position, to: Position) -> Option<i64> {
        if (from.chunk, from.markers) == (to.chunk, to.markers) {
            return Some(to.offset.wrapping_sub(from.offset) as i64);
        }
        let known = self.laid_out && self.section_of(from) == self.section_of(to);
        known.then(|| self.offset_of(to).wrapping_sub(self.offset_of(from)) as i64)
    }
}

impl Evaluator<'_> {
    fn error(&self, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Expression, self.site, message)
    }

    // The recursive methods are kept tiny, so that the nesting limit fits a thread's stack in a debug build too.
    fn operand(&mut self, operand: Operand) -> Result<Value> {
        match operand {
            Operand::Imm(number) => Ok(Value::of(number)),
            Operand::Symbol(symbol) => self.symbol(symbol),
            Operand::Expr(expr) => self.expr(expr),
            _ => self.refuse("expected an integer, a symbol or an expression"),
        }
    }

    fn refuse(&self, message: &str) -> Result<Value> {
        Err(self.error(message))
    }

    fn too_deep(&self) -> Result<Value> {
        let limit = self.unit.limits.nesting;
        let message =
            format!("the expression passes the nesting limit of {limit}; raise it with --max-nesting");
        Err(Error::new(ErrorKind::Limit, self.site, message))
    }

    fn symbol(&mut self, id: SymbolId) -> Result<Value> {
        if !self.unit.context.owns(id) {
            return self.refuse(FOREIGN_SYMBOL);
        }
        let symbol = self.unit.symbol(id);
        // The linker may put another definition in place of a weak one.
        let overridable = symbol.binding == Some(Binding::Weak) && self.unit.base.is_none();
        match symbol.definition {
            Definition::Label(position)
                if self.addresses && self.unit.is_placed(self.unit.section_of(position)) =>
            {
                let section = self.unit.section(self.unit.section_of(position));
                let odd = u64::from(symbol.code_mark.is_some_and(|mark| mark != 0));
                Ok(Value::of((section.address.wrapping_add(self.unit.offset_of(position)) | odd) as i64))
            }
            Definition::Label(position) => Ok(Value::at(id, (position, 0), symbol.code_mark)),
            Definition::Value(Operand::Imm(number)) if !overridable => Ok(Value::of(number)),
            Definition::Value(operand) => {
                let value = self.definition(id, operand)?;
                Ok(match value.place() {
                    // An alias keeps its own binding, so it stays the symbol that relocations name.
                    Some(place) => Value::at(id, place, value.plus.and_then(|anchor| anchor.code_mark)),
                    None if overridable && value.constant().is_some() => Value::elsewhere(id),
                    None => value,
                })
            }
            Definition::WeakReference(target) => self.definition(id, Operand::Symbol(target)),
            Definition::Undefined | Definition::Common { .. } | Definition::View => Ok(Value::elsewhere(id)),
        }
    }

    fn definition(&mut self, id: SymbolId, operand: Operand) -> Result<Value> {
        // Going through a symbol takes about twice the stack of an operator.
        const LEVELS: usize = 2;
        // An alias of a label can be neither deep nor circular.
        if let Operand::Symbol(other) = operand
            && matches!(self.unit.symbol(other).definition, Definition::Label(_))
        {
            return self.symbol(other);
        }
        let value = match self.seen.get_or_insert_default().insert(id, None) {
            Some(None) => {
                return self.refuse(&format!("{} is defined in terms of itself", self.unit.quoted(id)));
            }
            Some(Some(value)) => value,
            None if self.depth > self.unit.limits.nesting => return self.too_deep(),
            None => {
                self.depth += LEVELS;
                let value = self.operand(operand)?;
                self.depth -= LEVELS;
                value
            }
        };
        self.seen.get_or_insert_default().insert(id, Some(value));
        Ok(value)
    }

    fn expr(&mut self, id: ExprId) -> Result<Value> {
        if self.depth > self.unit.limits.nesting {
            return self.too_deep();
        }
        self.depth += 1;
        let value = match self.unit.context.expr(id) {
            Some(Expr::Binary(op, left, right)) => self.pair(op, left, right),
            Some(Expr::Unary(op, operand)) => self.single(op, operand),
            node => self.leaf(node),
        };
        self.depth -= 1;
        value
    }

    fn pair(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Result<Value> {
        match &self.expr(left) {
            Ok(left) => match &self.expr(right) {
                Ok(right) => self.binary(op, left, right),
                failed => failed.clone(),
            },
            failed => failed.clone(),
        }
    }

    fn single(&mut self, op: UnaryOp, operand: ExprId) -> Result<Value> {
        self.expr(operand).and_then(|value| match op {
            UnaryOp::Negate => Ok(value.negated()),
            _ => Ok(Value::of(op.apply(self.number(value, op.text())?))),
        })
    }

    fn leaf(&mut self, node: Option<Expr>) -> Result<Value> {
        match node {
            Some(Expr::Const(number)) => Ok(Value::of(number)),
            Some(Expr::Symbol(symbol, addend)) => {
                self.symbol(symbol).map(|value| Value { number: value.number.wrapping_add(addend), ..value })
            }
            Some(Expr::Specified(specifier, _)) => self
                .refuse(&format!("{} must apply to the whole operand of an instruction", specifier.name())),
            _ => self.refuse("the expression belongs to another context"),
        }
    }

    #[inline(never)]
    fn binary(&self, op: BinaryOp, &left: &Value, &right: &Value) -> Result<Value> {
        use BinaryOp::{Add, Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual, Subtract};
        let (left, right) = match op {
            Add => return self.sum(left, right),
            Subtract => {
                return self.difference(left, right).map_or_else(|| self.sum(left, right.negated()), Ok);
            }
            // Two addresses in one section can be compared without knowing either.
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual if left.constant().is_none() => {
                (self.sum(left, right.negated())?, Value::of(0))
            }
            _ => (left, right),
        };
        let result = op.apply(self.number(left, op.text())?, self.number(right, op.text())?);
        result.map(Value::of).ok_or_else(|| self.error("division by zero"))
    }

    fn number(&self, value: Value, operator: &str) -> Result<i64> {
        let Some(anchor) = value.plus.or(value.minus) else { return Ok(value.number) };
        let name = self.unit.quoted(anchor.symbol);
        Err(self.error(format!("'{operator}' needs constants, but the value of {name} is not known here")))
    }

    /// The usual kind of [sum](Self::sum), which is the distance between two labels.
    #[inline]
    fn difference(&self, left: Value, right: Value) -> Option<Value> {
        let distance =
            self.unit.between(right.plus?, left.plus?).filter(|_| left.minus.or(right.minus).is_none())?;
        Some(Value::of(left.number.wrapping_sub(right.number).wrapping_add(distance)))
    }

    fn sum(&self, left: Value, right: Value) -> Result<Value> {
        let mut number = left.number.wrapping_add(right.number);
        let mut added = [left.plus, right.plus];
        let mut subtracted = [left.minus, right.minus];
        for plus in &mut added {
            for minus in &mut subtracted {
                if let Some(distance) = minus.zip(*plus).and_then(|(from, to)| self.unit.between(from, to)) {
                    number = number.wrapping_add(distance);
                    *plus = None;
                    *minus = None;
                }
            }
        }
        match (added, subtracted) {
            ([Some(a), Some(b)], _) | (_, [Some(a), Some(b)]) => {
                let a = self.unit.quoted(a.symbol);
                let b = self.unit.quoted(b.symbol);
                Err(self.error(format!("cannot add the addresses {a} and {b}")))
            }
            _ => Ok(Value { plus: added[0].or(added[1]), minus: subtracted[0].or(subtracted[1]), number }),
        }
    }
}
