//! Numbers and constant expressions, which are folded as they are read.

use std::cmp::Ordering;

use mc_core::support::FloatFormat;

use super::glance::eight_hex_digits;
use super::lexer::{Lexer, Result, ends_operand};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// The bits, and whether they are unsigned.
    Integer(i64, bool),
    /// A `0f` number, which is exact and takes part in no arithmetic.
    Single(u32),
    Double(f64),
}

use Constant::{Double, Integer, Single};

/// The binary operators, with the longer of two similar ones first, and how tightly each binds.
#[rustfmt::skip]
const OPERATORS: [(&str, u8); 18] = [
    ("||", 1), ("&&", 2), ("|", 3), ("^", 4), ("&", 5), ("==", 6), ("!=", 6), ("<<", 8), (">>", 8),
    ("<=", 7), (">=", 7), ("<", 7), (">", 7), ("+", 9), ("-", 9), ("*", 10), ("/", 10), ("%", 10),
];

const MIXED: &str =
    "these constants cannot be combined: integers and floats do not mix, and a 0f number is exact";

fn truth(holds: bool) -> Constant {
    Integer(holds.into(), false)
}

fn compared(operator: &str, order: Option<Ordering>) -> Option<Constant> {
    Some(truth(match operator {
        "==" => order == Some(Ordering::Equal),
        "!=" => order != Some(Ordering::Equal),
        "<" => order.is_some_and(Ordering::is_lt),
        "<=" => order.is_some_and(Ordering::is_le),
        ">" => order.is_some_and(Ordering::is_gt),
        ">=" => order.is_some_and(Ordering::is_ge),
        _ => return None,
    }))
}

fn apply(operator: &str, left: Constant, right: Constant) -> Result<Constant, &'static str> {
    match (left, right) {
        (_, Integer(0, _) | Double(0.0)) if matches!(operator, "/" | "%") => Err("division by zero"),
        (Integer(a, a_unsigned), Integer(b, b_unsigned)) => {
            let unsigned = a_unsigned || b_unsigned;
            let ua = a as u64;
            let ub = b as u64;
            let same = |value| Integer(value, unsigned);
            Ok(match operator {
                "+" => same(a.wrapping_add(b)),
                "-" => same(a.wrapping_sub(b)),
                "*" => same(a.wrapping_mul(b)),
                "/" => same(if unsigned { (ua / ub) as i64 } else { a.wrapping_div(b) }),
                "%" => Integer((ua % ub) as i64, true),
                "<<" => Integer(a.wrapping_shl(b as u32), a_unsigned),
                ">>" if a_unsigned => Integer(ua.wrapping_shr(b as u32) as i64, true),
                ">>" => Integer(a.wrapping_shr(b as u32), false),
                "&" => same(a & b),
                "|" => same(a | b),
                "^" => same(a ^ b),
                "&&" => truth(a != 0 && b != 0),
                "||" => truth(a != 0 || b != 0),
                _ => compared(operator, Some(if unsigned { ua.cmp(&ub) } else { a.cmp(&b) })).ok_or(MIXED)?,
            })
        }
        (Double(a), Double(b)) => Ok(match operator {
            "+" => Double(a + b),
            "-" => Double(a - b),
            "*" => Double(a * b),
            "/" => Double(a / b),
            _ => compared(operator, a.partial_cmp(&b)).ok_or("this operator is only for integers")?,
        }),
        _ => Err(MIXED),
    }
}

/// How many more levels an expression may nest, and the limit that this started from.
#[derive(Clone, Copy)]
pub struct Depth {
    left: usize,
    limit: usize,
}

impl Depth {
    pub fn new(limit: usize) -> Self {
        Self { left: limit, limit }
    }
}

pub fn too_deep(what: &str, limit: usize) -> String {
    format!("{what} nests deeper than the nesting limit of {limit}")
}

impl Lexer<'_> {
    /// Takes a number without a sign.
    #[inline]
    pub fn literal(&mut self) -> Result<Constant> {
        let start = self.at();
        let prefix = if self.peek() == b'0' { self.scanner.peek_at(1).to_ascii_lowercase() } else { 0 };
        let constant = match prefix {
            b'f' => Single(self.float_bits(8)? as u32),
            b'd' => Double(f64::from_bits(self.float_bits(16)?)),
            b'x' | b'b' => {
                self.scanner.at += 2;
                self.digits(start, if prefix == b'x' { 16 } else { 2 })?
            }
            _ if self.scanner.is_at_float() => self.decimal_float()?,
            _ => self.digits(start, if prefix.is_ascii_digit() { 8 } else { 10 })?,
        };
        self.end_number(start).map(|()| constant)
    }

    #[inline]
    fn digits(&mut self, start: usize, radix: u32) -> Result<Constant> {
        let first = self.at();
        match self.scanner.take_digits(radix) {
            Some(value) => Ok(Integer(value as i64, self.scanner.eat(b'U') || value > i64::MAX as u64)),
            None if self.at() == first => {
                Err(self.expected(if first == start { "a number" } else { "digits" }))
            }
            None => Err(self.scanner.error_since(start, "this number does not fit 64 bits")),
        }
    }

    #[inline(always)]
    fn float_bits(&mut self, digits: usize) -> Result<u64> {
        let start = self.at();
        self.scanner.at += 2;
        let rest = self.scanner.rest();
        let join = |high: u64, at| Some(high << 32 | u64::from(eight_hex_digits(rest.get(at..)?)?));
        let bits = if digits == 8 { join(0, 0) } else { join(0, 0).and_then(|high| join(high, 8)) };
        self.scanner.at += if bits.is_some() {
            digits
        } else {
            { self.scanner }.take_while(|byte| byte.is_ascii_alphanumeric()).len()
        };
        bits.ok_or_else(|| {
            self.scanner.error_since(start, format!("this prefix takes exactly {digits} hexadecimal digits"))
        })
    }

    fn decimal_float(&mut self) -> Result<Constant> {
        let start = self.at();
        let literal = self.scanner.take_float()?;
        let value = f64::from_bits(literal.bits(FloatFormat::Double));
        if value.is_normal() || literal.is_zero() {
            return Ok(Double(value));
        }
        Err(self
            .scanner
            .error_since(start, "this is outside the normal range of a double; write its bits after 0d"))
    }

    /// Takes an integer without a sign that fits `T`.
    pub fn unsigned<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let start = self.at();
        let value = if let Integer(value, _) = self.literal()? { Some(value as u64) } else { None };
        let value = value.ok_or_else(|| self.error(start, "expected an integer"))?;
        T::try_from(value).map_err(|_| self.error(start, "this number is too large here"))
    }

    /// Takes an expression whose value is an integer.
    #[inline]
    pub fn integer(&mut self, depth: Depth) -> Result<i64> {
        let start = self.at();
        match self.constant(depth)? {
            Integer(value, _) => Ok(value),
            _ => Err(self.error(start, "expected an integer")),
        }
    }

    /// Takes an expression.
    #[inline]
    pub fn constant(&mut self, depth: Depth) -> Result<Constant> {
        let start = self.at();
        let first = self.unary(depth)?;
        if ends_operand(self.peek()) { Ok(first) } else { self.rest_of(start, first, depth) }
    }

    fn rest_of(&mut self, start: usize, first: Constant, depth: Depth) -> Result<Constant> {
        let condition = self.binary(start, first, 1, depth)?;
        if !self.eat(b'?') {
            return Ok(condition);
        }
        let depth = self.deeper(depth)?;
        let then = self.constant(depth)?;
        self.expect(b':')?;
        match (condition, then, self.constant(depth)?) {
            (Integer(condition, _), then @ Integer(..), otherwise @ Integer(..))
            | (Integer(condition, _), then @ Double(_), otherwise @ Double(_)) => {
                Ok(if condition != 0 { then } else { otherwise })
            }
            _ => Err(self.error(start, MIXED)),
        }
    }

    fn operator(&self) -> Option<(&'static str, u8)> {
        // `%2` is a name, and `/*` here is a comment that never ends.
        let rest = self.scanner.rest();
        let is_other =
            matches!(rest, [b'%', next, ..] if next.is_ascii_alphanumeric()) || rest.starts_with(b"/*");
        OPERATORS.into_iter().find(|(text, _)| !is_other && rest.starts_with(text.as_bytes()))
    }

    /// Applies to `left` the operators that bind at least as tightly as `least`.
    fn binary(&mut self, start: usize, mut left: Constant, least: u8, depth: Depth) -> Result<Constant> {
        while let Some((operator, binding)) = self.operator().filter(|(_, binding)| *binding >= least) {
            self.advance(operator.len());
            let right_start = self.at();
            let depth = self.deeper(depth)?;
            let right = self.unary(depth)?;
            let right = self.binary(right_start, right, binding + 1, depth)?;
            left = apply(operator, left, right).map_err(|message| self.error(start, message))?;
        }
        Ok(left)
    }

    fn deeper(&self, depth: Depth) -> Result<Depth> {
        let left = depth
            .left
            .checked_sub(1)
            .ok_or_else(|| self.error(self.at(), too_deep("the expression", depth.limit)))?;
        Ok(Depth { left, ..depth })
    }

    #[inline]
    fn unary(&mut self, depth: Depth) -> Result<Constant> {
        if self.peek().is_ascii_digit() { self.literal() } else { self.prefixed(depth) }
    }

    fn prefixed(&mut self, depth: Depth) -> Result<Constant> {
        let start = self.at();
        let operator = self.peek();
        match operator {
            b'.' if self.scanner.peek_at(1).is_ascii_digit() => return self.literal(),
            b'W' => return self.expect_word("WARP_SZ").map(|()| Integer(32, false)),
            b'(' | b'-' | b'+' | b'!' | b'~' => self.advance(1),
            _ => return Err(self.expected("a constant")),
        }
        let depth = self.deeper(depth)?;
        let cast = self.directive(|name| match (operator, name) {
            (b'(', b".s64") => Some(false),
            (b'(', b".u64") => Some(true),
            _ => None,
        });
        if operator == b'(' {
            let inner = if cast.is_none() { Some(self.constant(depth)?) } else { None };
            self.expect(b')')?;
            if let Some(inner) = inner {
                return Ok(inner);
            }
        }
        match (operator, self.unary(depth)?) {
            (b'(', Integer(value, _)) => Ok(Integer(value, cast == Some(true))),
            (b'+', value @ (Integer(..) | Double(_))) => Ok(value),
            (b'-', Integer(value, unsigned)) => Ok(Integer(value.wrapping_neg(), unsigned)),
            (b'-', Double(value)) => Ok(Double(-value)),
            (b'!', Integer(value, _)) => Ok(truth(value == 0)),
            (b'~', Integer(value, _)) => Ok(Integer(!value, true)),
            (_, Single(_)) => {
                Err(self.error(start, "a 0f number is exact and takes no operator; change its bits instead"))
            }
            _ => Err(self.error(start, "this operator is only for integers")),
        }
    }
}
