//! From instructions to text.

use alloc::string::{String, ToString};
use core::fmt;

use crate::{Context, MCInst, Operand, PieceKind, Reg, TextBuf};

/// Turns instructions into assembly text.
pub trait InstPrinter {
    /// Appends the instruction to `out`, with no indentation and no line end. Each part goes in a
    /// [`TextBuf::piece`], and each address through [`PrintContext::print_address`].
    fn print(&self, inst: &MCInst, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError>;

    /// Appends a register's name as [`Self::print`] spells it.
    fn print_reg(&self, reg: Reg, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError>;

    /// Appends a name that no other register has. It differs from [`Self::print_reg`] where only the instruction
    /// tells two classes apart: the `$12` of MIPS's `mtc0 $2, $12` is `$cop0_12`.
    fn print_unique_reg(&self, reg: Reg, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        self.print_reg(reg, cx, out)
    }

    /// The instruction as a new string. In a loop, use [`Self::print`] with one buffer.
    fn text(&self, inst: &MCInst, cx: &PrintContext<'_>) -> Result<String, PrintError> {
        let mut out = TextBuf::new();
        self.print(inst, cx, &mut out)?;
        Ok(out.to_string())
    }
}

/// Gives addresses their names. A closure with the signature of [`Self::write_name`] is one.
pub trait AddressNames {
    /// Appends the name of `address` and returns true, or else appends nothing.
    fn write_name(&self, address: u64, out: &mut TextBuf) -> bool;
}

impl<F: Fn(u64, &mut TextBuf) -> bool> AddressNames for F {
    fn write_name(&self, address: u64, out: &mut TextBuf) -> bool {
        self(address, out)
    }
}

/// What a printer may know beyond the instruction. The default knows nothing.
#[derive(Clone, Copy, Default)]
pub struct PrintContext<'a> {
    context: Option<&'a Context>,
    address: Option<u64>,
    names: Option<&'a (dyn AddressNames + Sync)>,
}

impl fmt::Debug for PrintContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PrintContext");
        fields.field("context", &self.context).field("address", &self.address).finish_non_exhaustive()
    }
}

impl<'a> PrintContext<'a> {
    /// For instructions whose symbols and expressions live in `context`.
    #[inline]
    pub const fn new(context: &'a Context) -> Self {
        Self { context: Some(context), address: None, names: None }
    }

    /// For an instruction at `address`: branch targets then print as addresses.
    #[inline]
    #[must_use]
    pub const fn at(self, address: u64) -> Self {
        Self { address: Some(address), ..self }
    }

    /// Asks `names` for each address that is printed.
    #[inline]
    #[must_use]
    pub const fn with_names(self, names: &'a (dyn AddressNames + Sync)) -> Self {
        Self { names: Some(names), ..self }
    }

    /// Whether an address may have a name. If not, a printer may write its digits itself.
    #[inline]
    pub const fn has_names(&self) -> bool {
        self.names.is_some()
    }

    /// Writes the name of `address` and returns true, if it has one.
    pub fn print_name(&self, address: u64, out: &mut TextBuf) -> bool {
        self.names.is_some_and(|names| out.piece(PieceKind::Symbol, |out| names.write_name(address, out)))
    }

    /// Writes an address by its name, or else in hexadecimal.
    pub fn print_address(&self, address: u64, out: &mut TextBuf) {
        if !self.print_name(address, out) {
            out.piece(PieceKind::Address, |out| {
                out.push_str("0x");
                out.push_hex(address, 1);
            });
        }
    }

    /// The instruction's address, if it is known.
    #[inline]
    pub const fn address(&self) -> Option<u64> {
        self.address
    }

    /// The owner of the instruction's symbols and expressions.
    #[inline]
    pub fn context(&self) -> Result<&'a Context, PrintError> {
        self.context.ok_or(PrintError::MissingContext)
    }

    /// Writes an integer, symbol or expression as GNU as and llvm-mc read it.
    pub fn print_value(&self, value: Operand, out: &mut TextBuf) -> Result<(), PrintError> {
        match value {
            Operand::Imm(value) => out.piece(PieceKind::Number, |out| out.push_i64(value)),
            Operand::Symbol(symbol) => {
                let context = self.context()?;
                out.piece(PieceKind::Symbol, |out| context.print_symbol(symbol, out));
            }
            Operand::Expr(expr) => {
                out.piece(PieceKind::Symbol, |out| self.context()?.print_expr(expr, out))?
            }
            _ => return Err(PrintError::WrongOperand),
        }
        Ok(())
    }
}

/// Why an instruction has no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PrintError {
    /// The opcode belongs to another target.
    #[error("the opcode belongs to another target")]
    ForeignOpcode,
    /// An operand is missing, extra or of the wrong kind.
    #[error("the operands do not fit the opcode")]
    WrongOperand,
    /// The modifier bits mean nothing for this opcode.
    #[error("the modifiers do not fit the opcode")]
    WrongModifiers,
    /// An operand names a symbol or expression that the [`PrintContext`] does not hold.
    #[error("a symbolic operand needs the context that it was made in")]
    MissingContext,
}
