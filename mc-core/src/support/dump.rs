//! The `-show-encoding` and `-show-inst` views of an instruction.

use core::fmt::Write;

use crate::{InstPrinter, InstrInfo, MCInst, Operand, PrintContext, PrintError, TextBuf};

/// Appends `encoding: [0x3c,0x02,0x00,0x01]`.
pub fn dump_encoding(bytes: &[u8], out: &mut TextBuf) {
    dump_encoding_with(bytes, |_| None, out);
}

/// Appends `encoding: [0x3c,0x02,A,A]`. Given a byte's index, `fixup` tells the letter of the fixup there, and
/// which bits it fills.
pub fn dump_encoding_with(bytes: &[u8], fixup: impl Fn(usize) -> Option<(u8, u8)>, out: &mut TextBuf) {
    out.push_str("encoding: [");
    for (index, &byte) in bytes.iter().enumerate() {
        if index != 0 {
            out.push(b',');
        }
        match fixup(index) {
            None => {
                out.push_str("0x");
                out.push_hex(byte.into(), 2);
            }
            Some((letter, 0xff)) => out.push(letter),
            Some((letter, mask)) => {
                out.push_str("0b");
                for bit in (0..8).rev() {
                    out.push(if mask >> bit & 1 != 0 { letter } else { b'0' + (byte >> bit & 1) });
                }
            }
        }
    }
    out.push(b']');
}

/// Appends `<MCInst ADDU <MCOperand Reg:$2> …>`, with the modifiers and marks that are not 0.
pub fn dump_inst(
    info: &dyn InstrInfo,
    printer: &dyn InstPrinter,
    inst: &MCInst,
    cx: &PrintContext<'_>,
    out: &mut TextBuf,
) -> Result<(), PrintError> {
    out.push_str("<MCInst ");
    out.push_str(info.desc(inst.opcode()).ok_or(PrintError::ForeignOpcode)?.name());
    if inst.modifiers() != 0 {
        out.push_str(" modifiers:0x");
        out.push_hex(inst.modifiers(), 1);
    }
    for (index, operand) in inst.operands().enumerate() {
        out.push_str(" <MCOperand ");
        match operand {
            Operand::Absent => out.push_str("Absent"),
            Operand::Reg(reg) => {
                out.push_str("Reg:");
                printer.print_reg(reg, cx, out)?;
            }
            Operand::Imm(value) => _ = write!(out, "Imm:{value}"),
            Operand::F32(bits) => _ = write!(out, "F32:{:?}", f32::from_bits(bits)),
            Operand::F64(bits) => _ = write!(out, "F64:{:?}", f64::from_bits(bits)),
            Operand::Symbol(symbol) => {
                _ = write!(out, "Symbol:{}", super::escaped(cx.context()?.name(symbol)))
            }
            Operand::Expr(expr) => {
                out.push_str("Expr:");
                cx.context()?.print_expr(expr, out)?;
            }
        }
        if inst.marks(index) != 0 {
            out.push_str(" marks:0x");
            out.push_hex(inst.marks(index).into(), 1);
        }
        out.push(b'>');
    }
    out.push(b'>');
    Ok(())
}
