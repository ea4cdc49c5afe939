//! Expressions. Each gives the variable that holds its value.

use super::lexer::Token;
use super::{Parsed, Parser, is_word};
use crate::ir::{Binary, Comparison, HostOp, Op, Type, Unary, Var};

#[derive(Clone, Copy)]
enum Operator {
    /// Takes integers or floats.
    Arithmetic(Binary),
    Integer(Binary),
    Compare(Comparison),
    /// A comparison with its operands swapped.
    Reversed(Comparison),
}

/// An operator's precedence, which is Rust's, and its meaning.
fn operator(text: &str) -> Option<(u8, Operator)> {
    use Operator::{Arithmetic, Compare, Integer, Reversed};
    Some(match text {
        "==" => (1, Compare(Comparison::Equal)),
        "!=" => (1, Compare(Comparison::NotEqual)),
        "<" => (1, Compare(Comparison::Less)),
        "<=" => (1, Compare(Comparison::LessOrEqual)),
        ">" => (1, Reversed(Comparison::Less)),
        ">=" => (1, Reversed(Comparison::LessOrEqual)),
        "|" => (2, Integer(Binary::Or)),
        "^" => (3, Integer(Binary::Xor)),
        "&" => (4, Integer(Binary::And)),
        "<<" => (5, Integer(Binary::ShiftLeft)),
        ">>" => (5, Integer(Binary::ShiftRight)),
        "+" => (6, Arithmetic(Binary::Add)),
        "-" => (6, Arithmetic(Binary::Subtract)),
        "*" => (7, Arithmetic(Binary::Multiply)),
        "/" => (7, Arithmetic(Binary::Divide)),
        "%" => (7, Integer(Binary::Remainder)),
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Parsed<Var> {
        self.operators_above(0)
    }

    pub(super) fn typed(&mut self, ty: Type) -> Parsed<Var> {
        let start = self.peek().start;
        let value = self.expression()?;
        if value.ty != ty {
            let span = start..self.tokens[self.next - 1].span().end;
            return Err(mc_core::ParseError::new(span, format!("expected {ty}, found {}", value.ty)));
        }
        Ok(value)
    }

    fn operators_above(&mut self, floor: u8) -> Parsed<Var> {
        let top = self.top;
        let mut left = self.nested(Self::term)?;
        while let Some((precedence, operator)) = operator(self.peek().text)
            && precedence > floor
        {
            let token = self.take();
            let mut right = self.operators_above(precedence)?;
            if left.ty != right.ty
                || left.is_array()
                || (left.is_float() && matches!(operator, Operator::Integer(_)))
            {
                return Err(token.error(format!("`{}` cannot take {} and {}", token.text, left.ty, right.ty)));
            }
            if matches!(operator, Operator::Integer(Binary::ShiftLeft | Binary::ShiftRight)) {
                // Targets disagree about larger counts.
                let mask = self.emit(Type::Int, token, |mask| Op::Constant(mask, 31))?;
                self.push(token, Op::Binary(mask, Binary::And, right, mask));
                right = mask;
            }
            self.top = top;
            left = match operator {
                Operator::Arithmetic(op) | Operator::Integer(op) => {
                    self.emit(left.ty, token, |to| Op::Binary(to, op, left, right))
                }
                Operator::Compare(test) => {
                    self.emit(Type::Int, token, |to| Op::Compare(to, test, left, right))
                }
                Operator::Reversed(test) => {
                    self.emit(Type::Int, token, |to| Op::Compare(to, test, right, left))
                }
            }?;
        }
        Ok(left)
    }

    fn term(&mut self) -> Parsed<Var> {
        let top = self.top;
        let token = self.take();
        match token.text {
            "(" => {
                let value = self.expression()?;
                self.expect(")")?;
                Ok(value)
            }
            // Without its sign, the least `i32` is too large.
            "-" if self.peek().text.parse() == Ok(i32::MIN.unsigned_abs()) => {
                let digits = self.take();
                self.emit(Type::Int, digits, |to| Op::Constant(to, i32::MIN.cast_unsigned()))
            }
            "-" | "!" => self.prefixed(token),
            _ if token.text.starts_with(|first: char| first.is_ascii_digit()) => self.number(token),
            _ if !is_word(token) => Err(token.is_not("a value")),
            _ if self.peek().text == "(" => {
                self.call(token)?.ok_or_else(|| token.error(format!("`{}` gives no value", token.text)))
            }
            _ => {
                let variable = self.variable(token)?;
                let Some((index, ty)) = self.element(token, variable)? else { return Ok(variable) };
                self.top = top;
                self.emit(ty, token, |to| Op::Load(to, variable, index))
            }
        }
    }

    fn prefixed(&mut self, sign: Token<'a>) -> Parsed<Var> {
        let top = self.top;
        let value = self.nested(Self::term)?;
        if value.is_float() && sign.text == "-" {
            self.top = top;
            return self.emit(Type::Float, sign, |to| Op::Unary(to, Unary::Negate, value));
        }
        if value.ty != Type::Int {
            return Err(sign.error(format!("`{}` cannot take {}", sign.text, value.ty)));
        }
        let zero = self.emit(Type::Int, sign, |zero| Op::Constant(zero, 0))?;
        self.top = top;
        self.emit(Type::Int, sign, |to| match sign.text {
            "-" => Op::Binary(to, Binary::Subtract, zero, value),
            _ => Op::Compare(to, Comparison::Equal, zero, value),
        })
    }

    fn number(&mut self, token: Token<'a>) -> Parsed<Var> {
        let ty = if token.text.contains('.') { Type::Float } else { Type::Int };
        let bits = if ty == Type::Float { token.float().map(f32::to_bits) } else { token.integer() };
        let bits = bits.ok_or_else(|| token.error(format!("`{}` is not an {ty}", token.text)))?;
        self.emit(ty, token, |to| Op::Constant(to, bits))
    }

    pub(super) fn variable(&mut self, name: Token<'a>) -> Parsed<Var> {
        if let Some(&(_, variable)) = self.variables.iter().rfind(|(known, _)| *known == name.text) {
            return Ok(variable);
        }
        let hint = if name.text == "thread" { " outside a kernel" } else { "" };
        let array = self.arrays.iter().position(|array| array.name == name.text);
        let array = array.ok_or_else(|| name.error(format!("there is no variable `{}`{hint}", name.text)))?;
        let address = self.allocate(self.arrays[array].ty, name)?;
        self.host(name, HostOp::Array(address, array))?;
        Ok(address)
    }

    /// The index and the element's type, if `[index]` follows.
    pub(super) fn element(&mut self, name: Token<'a>, array: Var) -> Parsed<Option<(Var, Type)>> {
        if !self.eat("[") {
            return Ok(None);
        }
        let ty = array.ty.element().ok_or_else(|| name.error(format!("`{}` is not an array", name.text)))?;
        let index = self.typed(Type::Int)?;
        self.expect("]")?;
        Ok(Some((index, ty)))
    }

    pub(super) fn call(&mut self, name: Token<'a>) -> Parsed<Option<Var>> {
        let top = self.top;
        if matches!(name.text, "i32" | "f32" | "bits" | "fma" | "select" | "put") {
            let arguments = self.list(Self::expression)?;
            self.top = top;
            return self.built_in(name, &arguments);
        }
        let callee = self.callee(name, false)?;
        let arguments = self.arguments(name, callee)?;
        self.top = top;
        let result = self.functions[callee].result.map(|ty| self.allocate(ty, name)).transpose()?;
        self.host(name, HostOp::Call(result, callee, arguments))?;
        Ok(result)
    }

    fn built_in(&mut self, name: Token<'a>, arguments: &[Var]) -> Parsed<Option<Var>> {
        use Type::{Float, Int};
        let three = || [arguments[0], arguments[1], arguments[2]];
        let result = match (name.text, &types(arguments)[..]) {
            ("put", [Int]) => return self.host(name, HostOp::Put(arguments[0])).map(|()| None),
            ("i32", [Float]) => self.emit(Int, name, |to| Op::Unary(to, Unary::ToInt, arguments[0])),
            ("f32", [Int]) => self.emit(Float, name, |to| Op::Unary(to, Unary::ToFloat, arguments[0])),
            ("bits", [Float]) => self.emit(Int, name, |to| Op::Unary(to, Unary::Copy, arguments[0])),
            ("fma", [Float, Float, Float]) => self.emit(Float, name, |to| Op::Fma(to, three())),
            ("select", [Int, ty @ Int, Int] | [Int, ty @ Float, Float]) => {
                self.emit(*ty, name, |to| Op::Select(to, three()))
            }
            _ => Err(name.error(format!("`{}` cannot take ({})", name.text, listed(arguments)))),
        };
        result.map(Some)
    }

    pub(super) fn callee(&self, name: Token<'a>, is_launch: bool) -> Parsed<usize> {
        let problem = match self.functions.iter().position(|function| function.name == name.text) {
            Some(callee) if self.functions[callee].is_kernel == is_launch => return Ok(callee),
            Some(_) if is_launch => "is not a kernel",
            Some(_) => "is a kernel; start it with `launch`",
            None => "is not a function that is defined above",
        };
        Err(name.error(format!("`{}` {problem}", name.text)))
    }

    pub(super) fn arguments(&mut self, name: Token<'a>, callee: usize) -> Parsed<Vec<Var>> {
        let arguments = self.list(Self::expression)?;
        let parameters = &self.functions[callee].parameters;
        if types(&arguments) != types(parameters) {
            let message =
                format!("`{}` takes ({}), not ({})", name.text, listed(parameters), listed(&arguments));
            return Err(name.error(message));
        }
        Ok(arguments)
    }
}

fn types(values: &[Var]) -> Vec<Type> {
    values.iter().map(|value| value.ty).collect()
}

fn listed(values: &[Var]) -> String {
    values.iter().map(|value| value.ty.to_string()).collect::<Vec<_>>().join(", ")
}
