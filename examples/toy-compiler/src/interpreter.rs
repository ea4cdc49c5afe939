//! Runs a program directly. It defines what the back ends must compute.
//!
//! A value is 32 bits, and an array is its place in [`Program::arrays`]. What compiled code leaves undefined,
//! such as an index out of bounds, is an error here.

use std::ops::Range;

use crate::Result;
use crate::ir::{Binary, Comparison, Function, HostOp, Op, Program, Statement, Unary, Var};

/// How deep calls and blocks may nest, so that endless recursion is an error.
const MAX_DEPTH: usize = 600;

/// What a run did.
#[derive(Debug, Default)]
pub struct Run {
    /// What it wrote.
    pub output: Vec<u8>,
    /// Its launches, which a GPU can repeat.
    pub launches: Vec<Launch>,
}

/// One launch of a kernel.
#[derive(Debug)]
pub struct Launch {
    /// The kernel's place in [`Program::functions`].
    pub kernel: usize,
    /// How many threads ran.
    pub threads: u32,
    /// The kernel's arguments.
    pub arguments: Vec<u32>,
    /// All arrays before it.
    pub before: Vec<Vec<u32>>,
    /// All arrays after it.
    pub after: Vec<Vec<u32>>,
}

/// Runs `main`.
pub fn run(program: &Program) -> Result<Run> {
    let arrays = program.arrays.iter().map(|array| vec![0; array.length as usize]).collect();
    let mut machine = Machine { program, arrays, thread: 0, depth: 0, run: Run::default() };
    machine.call(program.main()?, &[])?;
    Ok(machine.run)
}

struct Machine<'a> {
    program: &'a Program,
    arrays: Vec<Vec<u32>>,
    thread: u32,
    depth: usize,
    run: Run,
}

/// Why a list of statements ended early.
enum Exit {
    Break,
    Return(u32),
}

impl Machine<'_> {
    fn call(&mut self, function: &Function, arguments: &[u32]) -> Result<u32> {
        let mut slots = arguments.to_vec();
        slots.resize(function.slots.into(), 0);
        Ok(if let Some(Exit::Return(result)) = self.block(&function.body, &mut slots)? { result } else { 0 })
    }

    fn block(&mut self, body: &[Statement], slots: &mut [u32]) -> Result<Option<Exit>> {
        self.depth += 1;
        let mut exit = None;
        for statement in body {
            exit = self.statement(statement, slots)?;
            if exit.is_some() {
                break;
            }
        }
        self.depth -= 1;
        Ok(exit)
    }

    fn statement(&mut self, statement: &Statement, slots: &mut [u32]) -> Result<Option<Exit>> {
        let holds = |test: &Var| slots[usize::from(test.slot)] != 0;
        match statement {
            Statement::Do(Op::Host(op), span) => self.host(op, span, slots),
            Statement::Do(op, span) => {
                self.compute(op, slots).map(|()| None).map_err(|why| self.program.error(span.clone(), why))
            }
            Statement::If(test, then, otherwise) => {
                self.block(if holds(test) { then } else { otherwise }, slots)
            }
            Statement::Break => Ok(Some(Exit::Break)),
            Statement::BreakIfZero(test) => Ok((!holds(test)).then_some(Exit::Break)),
            Statement::Loop(body) => loop {
                match self.block(body, slots)? {
                    None => {}
                    Some(Exit::Break) => return Ok(None),
                    exit => return Ok(exit),
                }
            },
        }
    }

    fn host(&mut self, op: &HostOp, span: &Range<usize>, slots: &mut [u32]) -> Result<Option<Exit>> {
        let program = self.program;
        let get = |var: &Var| slots[usize::from(var.slot)];
        match op {
            HostOp::Return(result) => return Ok(Some(Exit::Return(result.as_ref().map_or(0, get)))),
            HostOp::Array(to, array) => slots[usize::from(to.slot)] = *array as u32,
            HostOp::Put(byte) => self.run.output.push(get(byte) as u8),
            HostOp::Call(..) if self.depth > MAX_DEPTH => {
                return Err(program.error(span.clone(), "calls nest too deep"));
            }
            HostOp::Call(to, callee, arguments) => {
                let arguments: Vec<u32> = arguments.iter().map(get).collect();
                let result = self.call(&program.functions[*callee], &arguments)?;
                if let Some(to) = to {
                    slots[usize::from(to.slot)] = result;
                }
            }
            HostOp::Launch { kernel, threads, arguments, .. } => {
                let threads = get(threads).cast_signed().max(0).cast_unsigned();
                self.launch(*kernel, threads, arguments.iter().map(get).collect())?;
            }
        }
        Ok(None)
    }

    fn launch(&mut self, kernel: usize, threads: u32, arguments: Vec<u32>) -> Result {
        let before = self.arrays.clone();
        for thread in 0..threads {
            self.thread = thread;
            self.call(&self.program.functions[kernel], &arguments)?;
        }
        self.run.launches.push(Launch { kernel, threads, arguments, before, after: self.arrays.clone() });
        Ok(())
    }

    fn compute(&mut self, op: &Op, slots: &mut [u32]) -> std::result::Result<(), String> {
        let get = |var: Var| slots[usize::from(var.slot)];
        let int = |var| get(var).cast_signed();
        let float = |var| f32::from_bits(get(var));
        let (to, result) = match *op {
            Op::Constant(to, bits) => (to, bits),
            Op::Thread(to) => (to, self.thread),
            Op::Unary(to, Unary::Copy, a) => (to, get(a)),
            Op::Unary(to, Unary::Negate, a) => (to, (-float(a)).to_bits()),
            Op::Unary(to, Unary::ToInt, a) => (to, (float(a) as i32).cast_unsigned()),
            Op::Unary(to, Unary::ToFloat, a) => (to, (int(a) as f32).to_bits()),
            Op::Binary(to, op, a, b) if a.is_float() => (to, on_floats(op, float(a), float(b)).to_bits()),
            Op::Binary(to, op, a, b) => {
                let result =
                    on_ints(op, int(a), int(b)).ok_or("division by zero, or of the lowest i32 by -1")?;
                (to, result.cast_unsigned())
            }
            Op::Compare(to, test, a, b) if a.is_float() => (to, compare(test, float(a), float(b))),
            Op::Compare(to, test, a, b) => (to, compare(test, int(a), int(b))),
            Op::Fma(to, [a, b, c]) => (to, float(a).mul_add(float(b), float(c)).to_bits()),
            Op::Select(to, [test, a, b]) => (to, get(if get(test) != 0 { a } else { b })),
            Op::Load(to, array, index) => (to, *self.element(get(array), int(index))?),
            Op::Store(array, index, value) => {
                *self.element(get(array), int(index))? = get(value);
                return Ok(());
            }
            Op::Host(_) => unreachable!("`statement` takes these"),
        };
        slots[usize::from(to.slot)] = result;
        Ok(())
    }

    fn element(&mut self, array: u32, index: i32) -> std::result::Result<&mut u32, String> {
        let known = &self.program.arrays[array as usize];
        self.arrays[array as usize].get_mut(index as usize).ok_or_else(|| {
            format!("index {index} is outside `{}`, which has {} elements", known.name, known.length)
        })
    }
}

fn on_floats(op: Binary, a: f32, b: f32) -> f32 {
    match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        _ => a / b,
    }
}

fn on_ints(op: Binary, a: i32, b: i32) -> Option<i32> {
    Some(match op {
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Multiply => a.wrapping_mul(b),
        Binary::Divide => a.checked_div(b)?,
        Binary::Remainder => a.checked_rem(b)?,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::ShiftLeft => a << b,
        Binary::ShiftRight => a >> b,
    })
}

fn compare<T: PartialOrd>(test: Comparison, a: T, b: T) -> u32 {
    u32::from(match test {
        Comparison::Equal => a == b,
        Comparison::NotEqual => a != b,
        Comparison::Less => a < b,
        Comparison::LessOrEqual => a <= b,
    })
}
