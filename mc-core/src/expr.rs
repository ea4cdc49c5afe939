//! Symbolic expressions, and their text in the GNU assembler's language.

use smallvec::{SmallVec, smallvec};

use crate::{Context, ExprId, Operand, PrintError, SymbolId, TextBuf};

/// One node of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Expr {
    /// A number.
    Const(i64),
    /// A symbol's value plus a number.
    Symbol(SymbolId, i64),
    /// An operator with one operand.
    Unary(UnaryOp, ExprId),
    /// An operator with two operands.
    Binary(BinaryOp, ExprId, ExprId),
    /// A target's relocation operator, such as `%hi(…)`.
    Specified(&'static Specifier, ExprId),
}

/// A relocation operator. Targets export theirs as constants.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Specifier {
    // The derived `==` follows the fields' order, and codes are cheaper to compare than names.
    code: u32,
    name: &'static str,
}

impl Specifier {
    /// An operator that is written `name(…)`, and that its target knows as `code`.
    pub const fn new(name: &'static str, code: u32) -> Self {
        Self { code, name }
    }

    /// How the operator is written, such as `%hi`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The target's number for the operator.
    pub const fn code(&self) -> u32 {
        self.code
    }
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UnaryOp {
    /// `-`
    Negate,
    /// `~`
    Complement,
    /// `!`
    Not,
}

impl UnaryOp {
    /// The result for a number.
    pub const fn apply(self, value: i64) -> i64 {
        match self {
            Self::Negate => value.wrapping_neg(),
            Self::Complement => !value,
            Self::Not => (value == 0) as i64,
        }
    }

    /// How the operator is written.
    pub const fn text(self) -> &'static str {
        match self {
            Self::Negate => "-",
            Self::Complement => "~",
            Self::Not => "!",
        }
    }
}

macro_rules! binary_operators {
    ($($name:ident $text:literal |$left:ident, $right:ident| $result:expr;)*) => {
        /// An operator with two operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum BinaryOp {
            $(#[doc = concat!("`", $text, "`")] $name,)*
        }

        impl BinaryOp {
            /// How the operator is written.
            pub const fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }

            /// The result for two numbers, as GNU as computes it: arithmetic wraps, `>>` shifts in
            /// zeros, and a true comparison is -1. `None` is a division by zero.
            pub fn apply(self, left: i64, right: i64) -> Option<i64> {
                Some(match self { $(Self::$name => { let ($left, $right) = (left, right); $result })* })
            }
        }
    };
}

binary_operators! {
    Add          "+"  |a, b| a.wrapping_add(b);
    Subtract     "-"  |a, b| a.wrapping_sub(b);
    Multiply     "*"  |a, b| a.wrapping_mul(b);
    Divide       "/"  |a, b| (b != 0).then(|| a.wrapping_div(b))?;
    Remainder    "%"  |a, b| (b != 0).then(|| a.wrapping_rem(b))?;
    ShiftLeft    "<<" |a, b| if (0..64).contains(&b) { a << b } else { 0 };
    ShiftRight   ">>" |a, b| if (0..64).contains(&b) { (a as u64 >> b) as i64 } else { 0 };
    And          "&"  |a, b| a & b;
    Or           "|"  |a, b| a | b;
    OrNot        "!"  |a, b| a | !b;
    Xor          "^"  |a, b| a ^ b;
    Equal        "==" |a, b| -i64::from(a == b);
    NotEqual     "!=" |a, b| -i64::from(a != b);
    Less         "<"  |a, b| -i64::from(a < b);
    LessEqual    "<=" |a, b| -i64::from(a <= b);
    Greater      ">"  |a, b| -i64::from(a > b);
    GreaterEqual ">=" |a, b| -i64::from(a >= b);
    LogicalAnd   "&&" |a, b| i64::from(a != 0 && b != 0);
    LogicalOr    "||" |a, b| i64::from(a != 0 || b != 0);
}

enum Piece {
    Text(&'static str),
    Bare(ExprId),
    /// The operand of an operator, which needs parentheses unless it is a single term.
    Nested(ExprId),
}

impl Context {
    /// An integer, symbol or expression as an expression. Any other operand gives one that has no value.
    pub fn to_expr(&mut self, value: Operand) -> ExprId {
        match value {
            Operand::Expr(expr) => expr,
            Operand::Symbol(symbol) => self.add(Expr::Symbol(symbol, 0)),
            Operand::Imm(number) => self.add(Expr::Const(number)),
            _ => ExprId::from_bits(u32::MAX.into()),
        }
    }

    /// The value `left op right`. Numbers, and a symbol plus a number, are folded.
    pub fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        let displaced = |value| match value {
            Operand::Symbol(symbol) => Some((symbol, 0)),
            Operand::Expr(id) => match self.expr(id)? {
                Expr::Symbol(symbol, addend) => Some((symbol, addend)),
                _ => None,
            },
            _ => None,
        };
        let folded = match (op, left, right) {
            (_, Operand::Imm(left), Operand::Imm(right)) => {
                if let Some(result) = op.apply(left, right) {
                    return Operand::Imm(result);
                }
                None
            }
            (BinaryOp::Add | BinaryOp::Subtract, value, Operand::Imm(0)) => return value,
            (BinaryOp::Add | BinaryOp::Subtract, value, Operand::Imm(number))
            | (BinaryOp::Add, Operand::Imm(number), value) => displaced(value)
                .and_then(|(symbol, addend)| Some(Expr::Symbol(symbol, op.apply(addend, number)?))),
            _ => None,
        };
        let node = folded.unwrap_or_else(|| Expr::Binary(op, self.to_expr(left), self.to_expr(right)));
        Operand::Expr(self.add(node))
    }

    /// Writes a symbol's name, in quotes if an assembler would not read it as one name.
    pub fn print_symbol(&self, symbol: SymbolId, out: &mut TextBuf) {
        let name = self.name(symbol);
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
        if name.bytes().all(is_plain) && name.bytes().next().is_some_and(|first| !first.is_ascii_digit()) {
            out.push_str(name);
        } else {
            out.push_quoted(name.as_bytes());
        }
    }

    /// Writes an expression as GNU as and llvm-mc read it.
    pub fn print_expr(&self, expr: ExprId, out: &mut TextBuf) -> Result<(), PrintError> {
        // An explicit stack, since a caller can build an expression of any depth.
        let mut pending: SmallVec<[Piece; 8]> = smallvec![Piece::Bare(expr)];
        while let Some(piece) = pending.pop() {
            let (id, nested) = match piece {
                Piece::Text(text) => {
                    out.push_str(text);
                    continue;
                }
                Piece::Bare(id) => (id, false),
                Piece::Nested(id) => (id, true),
            };
            let node = self.expr(id).ok_or(PrintError::MissingContext)?;
            if nested && !matches!(node, Expr::Const(0..) | Expr::Symbol(_, 0) | Expr::Specified(..)) {
                out.push(b'(');
                pending.push(Piece::Text(")"));
            }
            // A node can only name earlier ones. A later one comes from another context, and may form a cycle.
            let child = |child: ExprId| if child < id { Ok(child) } else { Err(PrintError::MissingContext) };
            match node {
                Expr::Const(value) => out.push_i64(value),
                Expr::Symbol(symbol, addend) => {
                    self.print_symbol(symbol, out);
                    out.push_addend(addend);
                }
                Expr::Unary(op, operand) => {
                    pending.extend([Piece::Nested(child(operand)?), Piece::Text(op.text())])
                }
                Expr::Binary(op, left, right) => {
                    pending.extend([
                        Piece::Nested(child(right)?),
                        Piece::Text(op.text()),
                        Piece::Nested(child(left)?),
                    ]);
                }
                Expr::Specified(specifier, operand) => {
                    out.push_str(specifier.name);
                    pending.extend([Piece::Text(")"), Piece::Bare(child(operand)?), Piece::Text("(")]);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printing_keeps_the_grouping() {
        static HI: Specifier = Specifier::new("%hi", 0);
        let mut context = Context::new();
        let end = context.symbol("end");
        let odd = context.symbol("a b");
        let end = context.add(Expr::Symbol(end, 0));
        let odd = context.add(Expr::Symbol(odd, -4));
        let difference = context.add(Expr::Binary(BinaryOp::Subtract, end, odd));
        let negated = context.add(Expr::Unary(UnaryOp::Negate, difference));
        let high = context.add(Expr::Specified(&HI, negated));
        let mut text = TextBuf::new();
        context.print_expr(high, &mut text).unwrap();
        assert_eq!(text.to_string(), r#"%hi(-(end-("a b"-4)))"#);
        assert_eq!(Context::new().print_expr(high, &mut text), Err(PrintError::MissingContext));
    }

    #[test]
    fn arithmetic_never_overflows() {
        assert_eq!(BinaryOp::Divide.apply(i64::MIN, -1), Some(i64::MIN));
        assert_eq!(BinaryOp::Remainder.apply(1, 0), None);
        assert_eq!(BinaryOp::ShiftLeft.apply(1, 64), Some(0));
        assert_eq!(BinaryOp::ShiftRight.apply(-1, 60), Some(15));
        assert_eq!(BinaryOp::Less.apply(1, 2), Some(-1));
    }
}
