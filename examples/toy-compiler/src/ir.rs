//! What the front end gives the back ends: typed three-address operations under structured control flow.

use std::fmt;
use std::ops::Range;

use mc_core::{Diagnostic, Source};

/// How many values a function may hold at once. R600 keeps each in a register of its own.
pub const MAX_SLOTS: u8 = 120;
/// How many parameters a function may have. MIPS passes each in a register.
pub const MAX_PARAMETERS: usize = 8;

/// A checked program.
#[derive(Debug)]
pub struct Program {
    /// Its text.
    pub source: Source,
    /// Its global arrays.
    pub arrays: Vec<Array>,
    /// Its functions and kernels, after those of the prelude.
    pub functions: Vec<Function>,
}

/// A global array, which starts as zeros.
#[derive(Debug)]
pub struct Array {
    /// Its name.
    pub name: String,
    /// [`Type::Ints`] or [`Type::Floats`].
    pub ty: Type,
    /// How many elements it has.
    pub length: u32,
}

/// A function or kernel.
#[derive(Debug, Default)]
pub struct Function {
    /// Its name.
    pub name: String,
    /// Whether it is a kernel, which has no calls, no `return` and no global arrays.
    pub is_kernel: bool,
    /// Its parameters.
    pub parameters: Vec<Var>,
    /// The type of its result.
    pub result: Option<Type>,
    /// How many slots its variables take.
    pub slots: u8,
    /// Its statements.
    pub body: Vec<Statement>,
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// `i32`
    Int,
    /// `f32`
    Float,
    /// `[i32]`
    Ints,
    /// `[f32]`
    Floats,
}

/// A variable or temporary. Slots are reused as on a stack, so a result may share one with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var {
    /// Its place in its function.
    pub slot: u8,
    /// Its type.
    pub ty: Type,
}

/// One statement.
#[derive(Debug)]
pub enum Statement {
    /// An operation, and the text that it came from.
    Do(Op, Range<usize>),
    /// Runs the first list if the integer is not 0, and otherwise the second.
    If(Var, Vec<Statement>, Vec<Statement>),
    /// Repeats a list until it breaks.
    Loop(Vec<Statement>),
    /// Leaves the innermost loop.
    Break,
    /// Leaves the innermost loop if the integer is 0.
    BreakIfZero(Var),
}

/// One operation. A result comes first.
#[derive(Debug)]
pub enum Op {
    /// A number, as its bits.
    Constant(Var, u32),
    /// An operator with one operand.
    Unary(Var, Unary, Var),
    /// An operator with two operands of one type. A shift's count is below 32.
    Binary(Var, Binary, Var, Var),
    /// A comparison, which gives 0 or 1.
    Compare(Var, Comparison, Var, Var),
    /// `a * b + c`, rounded once.
    Fma(Var, [Var; 3]),
    /// The second operand if the first is not 0, and otherwise the third.
    Select(Var, [Var; 3]),
    /// The element of an array at an index.
    Load(Var, Var, Var),
    /// Sets the element of an array at an index to a value.
    Store(Var, Var, Var),
    /// The index of this thread. It is the first operation of every kernel.
    Thread(Var),
    /// Something that only a function can do.
    Host(HostOp),
}

/// An operation that kernels lack.
#[derive(Debug)]
pub enum HostOp {
    /// One of [`Program::arrays`].
    Array(Var, usize),
    /// Calls one of [`Program::functions`].
    Call(Option<Var>, usize, Vec<Var>),
    /// Runs a kernel once for each thread.
    Launch {
        /// One of [`Program::functions`].
        kernel: usize,
        /// How many threads there are.
        threads: Var,
        /// A spare variable, for a back end that runs them one after another.
        counter: Var,
        /// The kernel's arguments.
        arguments: Vec<Var>,
    },
    /// Writes the low byte of an integer.
    Put(Var),
    /// Leaves the function.
    Return(Option<Var>),
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    /// The same bits, perhaps as another type.
    Copy,
    /// A float with its sign flipped.
    Negate,
    /// A float rounded towards zero and saturated. NaN gives 0.
    ToInt,
    /// An integer rounded to the nearest float.
    ToFloat,
}

/// An operator with two operands. Floats have the first four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

/// A comparison. Only `NotEqual` holds for NaN. The front end swaps the operands of `>` and `>=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
}

/// One step of a body whose control flow is jumps to numbered labels.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    /// An operation.
    Do(&'a Op),
    /// A label.
    Label(usize),
    /// Goes to a label.
    Jump(usize),
    /// Goes to a label if the integer is 0.
    JumpIfZero(Var, usize),
}

impl Program {
    /// The kernels.
    pub fn kernels(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| function.is_kernel)
    }

    /// The function `main`.
    pub fn main(&self) -> crate::Result<&Function> {
        let main = self.functions.iter().find(|function| function.name == "main");
        main.ok_or_else(|| self.error(0..0, "the program has no `fn main()`"))
    }

    /// An error about the text at `span`.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> crate::Error {
        Diagnostic::error(message).at(self.source.locate(span)).into()
    }
}

impl Function {
    /// The body as jumps, and how many labels it has.
    pub fn steps(&self) -> (Vec<Step<'_>>, usize) {
        let mut steps = Vec::new();
        let mut labels = 0;
        flatten(&self.body, 0, &mut steps, &mut labels);
        (steps, labels)
    }
}

fn flatten<'a>(body: &'a [Statement], loop_end: usize, steps: &mut Vec<Step<'a>>, labels: &mut usize) {
    for statement in body {
        let first = *labels;
        let end = first + 1;
        match statement {
            Statement::Do(op, _) => steps.push(Step::Do(op)),
            Statement::Break => steps.push(Step::Jump(loop_end)),
            Statement::BreakIfZero(test) => steps.push(Step::JumpIfZero(*test, loop_end)),
            Statement::If(test, then, otherwise) => {
                *labels += 2;
                steps.push(Step::JumpIfZero(*test, first));
                flatten(then, loop_end, steps, labels);
                if !otherwise.is_empty() {
                    steps.push(Step::Jump(end));
                }
                steps.push(Step::Label(first));
                flatten(otherwise, loop_end, steps, labels);
                steps.push(Step::Label(end));
            }
            Statement::Loop(body) => {
                *labels += 2;
                steps.push(Step::Label(first));
                flatten(body, end, steps, labels);
                steps.extend([Step::Jump(first), Step::Label(end)]);
            }
        }
    }
}

impl Type {
    /// The type of an array's elements.
    pub fn element(self) -> Option<Self> {
        match self {
            Self::Ints => Some(Self::Int),
            Self::Floats => Some(Self::Float),
            Self::Int | Self::Float => None,
        }
    }
}

impl Var {
    /// Whether it holds an `f32`.
    pub fn is_float(self) -> bool {
        self.ty == Type::Float
    }

    /// Whether it holds the address of an array.
    pub fn is_array(self) -> bool {
        self.ty.element().is_some()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["i32", "f32", "[i32]", "[f32]"][*self as usize])
    }
}
