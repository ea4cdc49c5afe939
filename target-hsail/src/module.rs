//! What HSAIL puts into the module shape that it shares with PTX.

use mc_core::module::Dialect;
use mc_core::{Reg, SymbolId};

pub use crate::constant::{Constant, Image, Sampler};
pub use crate::keywords::{
    Addressing, ChannelOrder, ChannelType, Control, Coordinates, DefaultRounding, Filter,
};
use crate::modifiers::Segment;
use crate::{Subtarget, Type};

/// HSAIL as a dialect of [`mc_core::module`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hsail {}

impl Dialect for Hsail {
    type Header = Header;
    type Signature = Signature;
    type Directive = Directive;
}

/// An HSAIL module. Names keep their `&`, `%` or `@`, and one name is one symbol in whichever scope it
/// stands.
pub type Module = mc_core::module::Module<Hsail>;
/// Something at the top level of a module.
pub type Item = mc_core::module::Item<Hsail>;
/// A kernel, a function or a signature.
pub type Function = mc_core::module::Function<Hsail>;
/// One step of a body. A nested block is an argument block.
pub type Statement = mc_core::module::Statement<Hsail>;

/// The `module` line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The module's name.
    pub name: SymbolId,
    /// The machine model and profile.
    pub subtarget: Subtarget,
    /// The rounding of instructions that name none.
    pub rounding: DefaultRounding,
    /// The comments, `loc` directives and pragmas that come before the line.
    pub preamble: Vec<Directive>,
}

impl Header {
    /// A header that leaves the default rounding to the finalizer.
    pub fn new(name: SymbolId, subtarget: Subtarget) -> Self {
        Self { name, subtarget, rounding: DefaultRounding::Default, preamble: Vec::new() }
    }
}

/// What a [`Function`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FunctionKind {
    /// An entry point.
    Kernel,
    /// A function that is called by name.
    Function,
    /// A function whose address can be taken.
    IndirectFunction,
    /// Only a list of arguments, for `icall`. It has no body.
    Signature,
}

impl FunctionKind {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::Function => "function",
            Self::IndirectFunction => "indirect function",
            Self::Signature => "signature",
        }
    }
}

/// A function's kind, linkage and formal arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// What the function is.
    pub kind: FunctionKind,
    /// `prog`: whether other modules of the program see it.
    pub is_prog: bool,
    /// At most one, and none for a kernel.
    pub outputs: Vec<Variable>,
    /// In the `kernarg` segment for a kernel, and otherwise in `arg`.
    pub inputs: Vec<Variable>,
}

impl Signature {
    /// A signature that only this module sees.
    pub fn new(kind: FunctionKind, outputs: Vec<Variable>, inputs: Vec<Variable>) -> Self {
        Self { kind, is_prog: false, outputs, inputs }
    }
}

/// Whether a variable is an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Length {
    /// It is not.
    Scalar,
    /// It has this many elements.
    Fixed(u64),
    /// `[]`: a definition elsewhere, or the caller, decides.
    Open,
}

/// A variable or a formal argument.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name, which is empty for an unnamed argument of a signature.
    pub name: SymbolId,
    /// Where it lies.
    pub segment: Segment,
    /// Its type, or that of its elements.
    pub ty: Type,
    /// Whether it is an array.
    pub length: Length,
    /// In bytes: a power of two from the size of `ty` up to 256.
    pub alignment: u16,
    /// `const`.
    pub is_const: bool,
    /// `alloc(agent)`: each agent has its own copy of this global variable.
    pub is_per_agent: bool,
    /// `prog`: other modules of the program see it.
    pub is_prog: bool,
    /// `decl`: it is defined elsewhere.
    pub is_decl: bool,
    /// Its first value.
    pub initializer: Option<Constant>,
}

impl Variable {
    /// The definition of a naturally aligned scalar.
    pub fn new(name: SymbolId, segment: Segment, ty: Type) -> Self {
        Self {
            name,
            segment,
            ty,
            length: Length::Scalar,
            alignment: ty.bytes(),
            is_const: false,
            is_per_agent: false,
            is_prog: false,
            is_decl: false,
            initializer: None,
        }
    }

    /// This variable as an array of `length` elements.
    #[must_use]
    pub fn with_length(self, length: u64) -> Self {
        Self { length: Length::Fixed(length), ..self }
    }

    /// This variable with an alignment in bytes.
    #[must_use]
    pub fn with_alignment(self, alignment: u16) -> Self {
        Self { alignment, ..self }
    }

    /// This variable with a first value.
    #[must_use]
    pub fn with_initializer(self, initializer: Constant) -> Self {
        Self { initializer: Some(initializer), ..self }
    }

    /// The size in bytes; `None` for an open array, or past 2^64 - 1.
    pub fn size(&self) -> Option<u64> {
        self.length.bytes(self.ty)
    }
}

impl Length {
    pub(crate) fn bytes(self, element: Type) -> Option<u64> {
        match self {
            Self::Scalar => Some(element.bytes().into()),
            Self::Fixed(length) => length.checked_mul(element.bytes().into()),
            Self::Open => None,
        }
    }
}

/// A fine-grain barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fbarrier {
    /// Its name.
    pub name: SymbolId,
    /// `prog`: other modules of the program see it.
    pub is_prog: bool,
    /// `decl`: it is defined elsewhere.
    pub is_decl: bool,
}

impl Fbarrier {
    /// A definition that only this module sees.
    pub const fn new(name: SymbolId) -> Self {
        Self { name, is_prog: false, is_decl: false }
    }
}

/// An operand of a pragma or a control directive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// A constant. A bare integer in a pragma is a `u64`.
    Constant(Constant),
    /// `WAVESIZE`.
    WaveSize,
    /// A string, which may hold any bytes.
    String(Vec<u8>),
    /// A register.
    Reg(Reg),
    /// Anything that has a name.
    Symbol(SymbolId),
}

/// Anything that is not a function, a label, an instruction or the brace of an argument block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Directive {
    /// One line of comment, with its `//`.
    Comment(Vec<u8>),
    /// `extension "name";`
    Extension(Vec<u8>),
    /// `loc line column "file";`: where the following code came from. Both numbers count from 1.
    Loc {
        /// The line.
        line: u32,
        /// The column.
        column: u32,
        /// The file's name.
        file: Vec<u8>,
    },
    /// `pragma a, b;`: a note for a finalizer.
    Pragma(Vec<Argument>),
    /// A control directive. Its constants are `u64` for the sizes of a grid, and otherwise `u32`.
    Control(Control, Vec<Argument>),
    /// A variable.
    Variable(Box<Variable>),
    /// A fine-grain barrier.
    Fbarrier(Fbarrier),
}

impl From<Variable> for Directive {
    fn from(variable: Variable) -> Self {
        Self::Variable(Box::new(variable))
    }
}

impl From<Fbarrier> for Directive {
    fn from(fbarrier: Fbarrier) -> Self {
        Self::Fbarrier(fbarrier)
    }
}

impl Control {
    /// How many operands the directive has, and their type.
    pub(crate) const fn operands(self) -> (usize, Type) {
        match self {
            Self::RequireNoPartialWorkGroups => (0, Type::U32),
            Self::MaxFlatGridSize => (1, Type::U64),
            Self::RequiredGridSize => (3, Type::U64),
            Self::RequiredWorkGroupSize => (3, Type::U32),
            _ => (1, Type::U32),
        }
    }
}
