//! The front end. It parses, checks types and emits operations in one pass, so a name is defined before its use.

mod expression;
mod lexer;

use std::mem;

use mc_core::{ParseError, Source};

use self::lexer::Token;
use crate::ir::{
    Array, Function, HostOp, MAX_PARAMETERS, MAX_SLOTS, Op, Program, Statement, Type, Unary, Var,
};

type Parsed<T = ()> = Result<T, ParseError>;

const MAX_NESTING: usize = 100;
const MAX_ELEMENTS: u32 = 1 << 24;
const RESERVED: &str =
    "array break else fn if kernel launch let return while bits f32 fma i32 put select thread";

impl Program {
    /// Parses and checks a program, and stops at its first mistake.
    pub fn parse(source: Source) -> crate::Result<Self> {
        let text = String::from_utf8_lossy(source.text()).into_owned();
        let mut parser = Parser::default();
        let parsed = parser.file(include_str!("prelude.toy")).and_then(|()| parser.file(&text));
        let program = Self { source, arrays: parser.arrays, functions: parser.functions };
        match parsed {
            Ok(()) => Ok(program),
            Err(error) => Err(program.error(error.span(), error.message())),
        }
    }
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    arrays: Vec<Array>,
    /// The last one is being parsed.
    functions: Vec<Function>,
    variables: Vec<(&'a str, Var)>,
    /// The statements of the innermost block.
    block: Vec<Statement>,
    /// The first free slot.
    top: u8,
    loops: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn file(&mut self, text: &'a str) -> Parsed {
        self.tokens = lexer::tokens(text)?;
        self.next = 0;
        loop {
            let token = self.take();
            match token.text {
                "array" => self.array()?,
                "fn" | "kernel" => self.function(token.text == "kernel")?,
                "" => return Ok(()),
                _ => return Err(token.is_not("`fn`, `kernel` or `array`")),
            }
        }
    }

    /// `array name: [i32; length];`
    fn array(&mut self) -> Parsed {
        let name = self.global_name()?.text.into();
        self.expect(":")?;
        self.expect("[")?;
        let ty = if self.scalar_type()? == Type::Int { Type::Ints } else { Type::Floats };
        self.expect(";")?;
        let token = self.take();
        let room = MAX_ELEMENTS - self.arrays.iter().map(|array| array.length).sum::<u32>();
        let length = token.integer().filter(|length| (1..=room).contains(length));
        let length = length.ok_or_else(|| token.is_not(&format!("a length from 1 to {room}")))?;
        self.arrays.push(Array { name, ty, length });
        self.expect("]")?;
        self.expect(";")
    }

    /// `fn name(a: i32, b: [f32]) -> i32 { … }`
    fn function(&mut self, is_kernel: bool) -> Parsed {
        let name = self.global_name()?;
        self.functions.push(Function { name: name.text.into(), is_kernel, ..Function::default() });
        self.variables.clear();
        self.top = 0;
        let parameters = self.list(Self::parameter)?;
        let result = if !is_kernel && self.eat("->") { Some(self.scalar_type()?) } else { None };
        if parameters.len() > MAX_PARAMETERS {
            return Err(name.error(format!("a function has at most {MAX_PARAMETERS} parameters")));
        }
        if name.text == "main" && (is_kernel || !parameters.is_empty() || result.is_some()) {
            return Err(name.error("`main` must be `fn main()`"));
        }
        self.current().parameters = parameters;
        self.current().result = result;
        if is_kernel {
            let index = self.emit(Type::Int, name, Op::Thread)?;
            self.variables.push(("thread", index));
        }
        let body = self.braces()?;
        if result.is_some() && !returns(&body) {
            return Err(name.error(format!("`{}` must end in a `return`", name.text)));
        }
        self.current().body = self.block.drain(..).chain(body).collect();
        Ok(())
    }

    fn parameter(&mut self) -> Parsed<Var> {
        let name = self.name()?;
        self.expect(":")?;
        let is_array = self.eat("[");
        let mut ty = self.scalar_type()?;
        if is_array {
            self.expect("]")?;
            ty = if ty == Type::Int { Type::Ints } else { Type::Floats };
        }
        let parameter = self.allocate(ty, name)?;
        self.variables.push((name.text, parameter));
        Ok(parameter)
    }

    fn scalar_type(&mut self) -> Parsed<Type> {
        let token = self.take();
        match token.text {
            "i32" => Ok(Type::Int),
            "f32" => Ok(Type::Float),
            _ => Err(token.is_not("`i32` or `f32`")),
        }
    }

    fn braces(&mut self) -> Parsed<Vec<Statement>> {
        self.scope(|this| {
            this.expect("{")?;
            while !this.eat("}") {
                this.statement()?;
            }
            Ok(())
        })
    }

    /// The statements that `parse` emits. The variables that it declares end with it.
    fn scope(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed<Vec<Statement>> {
        let outer = mem::take(&mut self.block);
        let variables = self.variables.len();
        let top = self.top;
        self.nested(parse)?;
        self.variables.truncate(variables);
        self.top = top;
        Ok(mem::replace(&mut self.block, outer))
    }

    fn statement(&mut self) -> Parsed {
        let top = self.top;
        let token = self.take();
        match token.text {
            "if" => return self.if_else(),
            "while" => return self.while_loop(),
            "let" => return self.declaration(),
            "break" if self.loops == 0 => return Err(token.error("`break` is outside any `while`")),
            "break" => self.block.push(Statement::Break),
            "return" => {
                let result = self.current().result.map(|ty| self.typed(ty)).transpose()?;
                self.host(token, HostOp::Return(result))?;
            }
            "launch" => self.launch()?,
            _ if !is_word(token) => return Err(token.is_not("a statement or `}`")),
            _ if self.peek().text == "(" => drop(self.call(token)?),
            _ => self.assignment(token)?,
        }
        self.top = top;
        self.expect(";")
    }

    /// `let name = value;`
    fn declaration(&mut self) -> Parsed {
        let top = self.top;
        let name = self.name()?;
        self.expect("=")?;
        let value = self.expression()?;
        self.top = top;
        let variable = self.allocate(value.ty, name)?;
        self.copy(variable, value, name);
        self.variables.push((name.text, variable));
        self.expect(";")
    }

    /// `name = value` or `name[index] = value`
    fn assignment(&mut self, name: Token<'a>) -> Parsed {
        let top = self.top;
        let place = self.variable(name)?;
        let element = self.element(name, place)?;
        if element.is_none() && (place.slot == top || name.text == "thread") {
            return Err(name.error(format!("`{}` cannot be assigned to", name.text)));
        }
        self.expect("=")?;
        let value = self.typed(element.map_or(place.ty, |(_, ty)| ty))?;
        match element {
            Some((index, _)) => self.push(name, Op::Store(place, index, value)),
            None => self.copy(place, value, name),
        }
        Ok(())
    }

    fn if_else(&mut self) -> Parsed {
        let test = self.condition()?;
        let then = self.braces()?;
        let otherwise = match self.eat("else") {
            true if self.eat("if") => self.scope(Self::if_else)?,
            true => self.braces()?,
            false => Vec::new(),
        };
        self.block.push(Statement::If(test, then, otherwise));
        Ok(())
    }

    fn while_loop(&mut self) -> Parsed {
        self.loops += 1;
        let mut body = self.scope(|this| {
            let test = this.condition()?;
            this.block.push(Statement::BreakIfZero(test));
            Ok(())
        })?;
        body.extend(self.braces()?);
        self.loops -= 1;
        self.block.push(Statement::Loop(body));
        Ok(())
    }

    fn condition(&mut self) -> Parsed<Var> {
        let top = self.top;
        let test = self.typed(Type::Int)?;
        self.top = top;
        Ok(test)
    }

    /// `launch name[threads](arguments)`
    fn launch(&mut self) -> Parsed {
        let name = self.take();
        let kernel = self.callee(name, true)?;
        self.expect("[")?;
        let threads = self.typed(Type::Int)?;
        self.expect("]")?;
        let arguments = self.arguments(name, kernel)?;
        let counter = self.allocate(Type::Int, name)?;
        self.host(name, HostOp::Launch { kernel, threads, counter, arguments })
    }
}

/// Tokens, names, slots and emitting.
impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next.min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += 1;
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        if is_next {
            self.next += 1;
        }
        is_next
    }

    fn expect(&mut self, text: &str) -> Parsed {
        if self.eat(text) { Ok(()) } else { Err(self.peek().is_not(&format!("`{text}`"))) }
    }

    /// `(item, item)`
    fn list(&mut self, item: fn(&mut Self) -> Parsed<Var>) -> Parsed<Vec<Var>> {
        self.expect("(")?;
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.peek().is_not("`,` or `)`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.peek().error(format!("this nests more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn name(&mut self) -> Parsed<Token<'a>> {
        let token = self.take();
        let is_free = is_word(token) && !RESERVED.split(' ').any(|word| word == token.text);
        if is_free { Ok(token) } else { Err(token.is_not("a new name")) }
    }

    fn global_name(&mut self) -> Parsed<Token<'a>> {
        let name = self.name()?;
        let mut taken = self.arrays.iter().map(|it| &it.name).chain(self.functions.iter().map(|it| &it.name));
        if taken.any(|taken| taken == name.text) {
            Err(name.error(format!("`{}` is already defined", name.text)))
        } else {
            Ok(name)
        }
    }

    fn current(&mut self) -> &mut Function {
        self.functions.last_mut().expect("statements stand in functions")
    }

    fn allocate(&mut self, ty: Type, at: Token<'_>) -> Parsed<Var> {
        let slot = self.top;
        if slot == MAX_SLOTS {
            return Err(at.error(format!("a function holds at most {MAX_SLOTS} values at once")));
        }
        self.top += 1;
        self.current().slots = self.current().slots.max(slot + 1);
        Ok(Var { slot, ty })
    }

    fn push(&mut self, at: Token<'_>, op: Op) {
        self.block.push(Statement::Do(op, at.span()));
    }

    /// Emits an operation whose result is a new temporary.
    fn emit(&mut self, ty: Type, at: Token<'_>, op: impl FnOnce(Var) -> Op) -> Parsed<Var> {
        let result = self.allocate(ty, at)?;
        self.push(at, op(result));
        Ok(result)
    }

    fn copy(&mut self, to: Var, from: Var, at: Token<'_>) {
        if to != from {
            self.push(at, Op::Unary(to, Unary::Copy, from));
        }
    }

    fn host(&mut self, at: Token<'_>, op: HostOp) -> Parsed {
        if self.current().is_kernel {
            let what = match op {
                HostOp::Array(..) => "name a global array; pass it as a parameter",
                HostOp::Return(_) => "return early; use `if`",
                HostOp::Call(..) | HostOp::Launch { .. } | HostOp::Put(_) => "call, launch or print",
            };
            return Err(at.error(format!("a kernel cannot {what}")));
        }
        self.push(at, Op::Host(op));
        Ok(())
    }
}

fn is_word(token: Token<'_>) -> bool {
    token.text.starts_with(|first: char| first.is_ascii_alphabetic())
}

/// Whether every path through `body` ends in a `return`.
fn returns(body: &[Statement]) -> bool {
    match body.last() {
        Some(Statement::If(_, then, otherwise)) => returns(then) && returns(otherwise),
        last => matches!(last, Some(Statement::Do(Op::Host(HostOp::Return(_)), _))),
    }
}
