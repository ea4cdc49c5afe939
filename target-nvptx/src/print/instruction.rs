//! The text of one instruction.

use mc_core::{InstPrinter, MCInst, Operand, PieceKind, PrintContext, PrintError, Reg, SymbolId, TextBuf};

use crate::marks::Selection;
use crate::reg::{self, Special};
use crate::table::{Form, Kind};
use crate::{Marks, Subtarget, isa};

/// An instruction prints with its guard and its semicolon.
impl InstPrinter for Subtarget {
    fn print(&self, inst: &MCInst, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        let instruction = isa::instruction(inst.opcode()).ok_or(PrintError::ForeignOpcode)?;
        let form = Form::new(instruction, inst.modifiers()).ok_or(PrintError::WrongModifiers)?;
        let mut count = inst.operand_count();
        if count > 0 && Marks::of(inst, count - 1).has(Marks::GUARD) {
            count -= 1;
            out.push_str(if Marks::of(inst, count).has(Marks::NOT) { "@!" } else { "@" });
            self.print_reg(
                inst.operand(count).and_then(Operand::reg).ok_or(PrintError::WrongOperand)?,
                cx,
                out,
            )?;
            out.push(b' ');
        }
        out.piece(PieceKind::Mnemonic, |out| {
            out.push_str(instruction.mnemonic);
            for name in form.names() {
                out.push(b'.');
                out.push_str(name);
            }
        });
        let written = operands(inst, count, cx, out)?;
        let is_call = form.specs().next().is_some_and(|spec| spec.kind == Kind::Call);
        out.push(b';');
        if written == form.specs().count() || is_call && written > 0 {
            Ok(())
        } else {
            Err(PrintError::WrongOperand)
        }
    }

    fn print_reg(&self, reg: Reg, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        register(reg, cx, out)
    }
}

fn register(reg: Reg, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
    let start = out.len();
    match (reg::name(reg), Special::of(reg)) {
        (Some(name), _) => symbol(name, cx, out)?,
        (_, Some(special)) => special.print(reg, out),
        _ if reg == reg::CARRY => out.push_str("CC.CF"),
        _ => return Err(PrintError::WrongOperand),
    }
    out.mark(PieceKind::Register, start..out.len());
    Ok(())
}

/// Writes the first `count` operands, and tells how many values, vectors and addresses they make.
fn operands(
    inst: &MCInst,
    count: usize,
    cx: &PrintContext<'_>,
    out: &mut TextBuf,
) -> Result<usize, PrintError> {
    const OPENERS: [(Marks, u8); 3] =
        [(Marks::OPEN_PAREN, b'('), (Marks::OPEN_BRACKET, b'['), (Marks::OPEN_BRACE, b'{')];
    const CLOSERS: [(Marks, u8); 3] =
        [(Marks::CLOSE_PAREN, b')'), (Marks::CLOSE_BRACKET, b']'), (Marks::CLOSE_BRACE, b'}')];
    let mut written = 0;
    let mut is_open = [false; 3];
    for (index, operand) in inst.operands().take(count).enumerate() {
        let marks = Marks::of(inst, index);
        if !marks.is_suffix() {
            written += usize::from(!is_open[2]);
            out.push_str(if index == 0 {
                " "
            } else if marks.has(Marks::AFTER_BAR) {
                "|"
            } else {
                ", "
            });
        }
        if marks == Marks::NONE {
            value(operand, cx, out)?;
            continue;
        }
        for ((_, byte), is_open) in
            OPENERS.iter().zip(&mut is_open).filter(|((opener, _), _)| marks.has(*opener))
        {
            out.push(*byte);
            ensure(!std::mem::replace(is_open, true))?;
        }
        ensure(!marks.has(Marks::GUARD) && (index > 0 || !marks.is_suffix()))?;
        decorated(operand, marks, cx, out)?;
        for ((_, byte), is_open) in
            CLOSERS.iter().zip(&mut is_open).rev().filter(|((closer, _), _)| marks.has(*closer))
        {
            out.push(*byte);
            ensure(std::mem::take(is_open))?;
        }
        if marks.has(Marks::UNIFIED) {
            out.push_str(".unified");
        }
    }
    ensure(is_open == [false; 3]).map(|()| written)
}

fn ensure(holds: bool) -> Result<(), PrintError> {
    if holds { Ok(()) } else { Err(PrintError::WrongOperand) }
}

fn decorated(
    operand: Operand,
    marks: Marks,
    cx: &PrintContext<'_>,
    out: &mut TextBuf,
) -> Result<(), PrintError> {
    if marks.has(Marks::SELECTOR) {
        let text =
            operand.imm().and_then(|number| Selection(number).text()).ok_or(PrintError::WrongOperand)?;
        out.push(b'.');
        out.push_str(&text);
        return Ok(());
    }
    if marks.has(Marks::OFFSET | Marks::CLOSE_BRACKET)
        && !marks.has(Marks::WRITTEN)
        && operand == Operand::Imm(0)
    {
        return Ok(());
    }
    if marks.has(Marks::OFFSET) {
        // The sign of a written zero must not outlive a change of the offset.
        out.push_str(if marks.has(Marks::NEGATED) && operand == Operand::Imm(0) { "+-" } else { "+" });
        return value(operand, cx, out);
    }
    for (mark, byte) in [(Marks::NOT, b'!'), (Marks::NEGATED, b'-')] {
        if marks.has(mark) {
            out.push(byte);
        }
    }
    value(operand, cx, out)?;
    if let Some(component) = marks.component() {
        out.push_bytes(&[b'.', b"xyzw"[usize::from(component)]]);
    }
    Ok(())
}

#[inline]
pub fn value(operand: Operand, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
    match operand {
        Operand::Reg(reg) => return register(reg, cx, out),
        Operand::Symbol(name) => return symbol(name, cx, out),
        Operand::Absent => out.push(b'_'),
        Operand::Imm(value) => out.piece(PieceKind::Number, |out| out.push_i64(value)),
        Operand::F32(bits) => float_bits(b"0f", bits.into(), 8, out),
        Operand::F64(bits) => float_bits(b"0d", bits, 16, out),
        _ => return Err(PrintError::WrongOperand),
    }
    Ok(())
}

#[inline]
pub fn symbol(symbol: SymbolId, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
    let name = cx.context()?.name(symbol);
    out.push_piece(PieceKind::Symbol, name);
    if name.is_empty() { Err(PrintError::MissingContext) } else { Ok(()) }
}

/// ptxas rounds a decimal number twice, so only the bits are exact. Its compilers write them in upper case.
fn float_bits(prefix: &[u8; 2], bits: u64, digits: u32, out: &mut TextBuf) {
    let start = out.len();
    out.burst(|out| {
        out.text(prefix);
        out.upper_hex(bits, digits);
    });
    out.mark(PieceKind::Number, start..out.len());
}
