//! The text of one instruction.

use mc_core::support::Burst;
use mc_core::{InstPrinter, MCInst, PieceKind, PrintContext, PrintError, Reg, SymbolId, TextBuf};

use super::constant;
use crate::isa::slot::Kind;
use crate::isa::{Position, Row, Shape};
use crate::operands::Cursor;
use crate::types::sign_extend;
use crate::{Address, Subtarget, Value, reg};

type Printed = Result<(), PrintError>;

/// An instruction prints with its final `;`.
impl InstPrinter for Subtarget {
    fn print(&self, inst: &MCInst, cx: &PrintContext<'_>, out: &mut TextBuf) -> Printed {
        let shape = shape_of(inst, *self)?;
        crate::check::operands(inst, &shape, &mut ()).map_err(|_| PrintError::WrongOperand)?;
        out.piece(PieceKind::Mnemonic, |out| shape.write_mnemonic(out));
        operands(inst, &shape, cx, out)
    }

    fn print_reg(&self, reg: Reg, _: &PrintContext<'_>, out: &mut TextBuf) -> Printed {
        register(reg, out)
    }
}

pub(super) fn shape_of(inst: &MCInst, target: Subtarget) -> Result<Shape, PrintError> {
    Row::of(inst.opcode()).ok_or(PrintError::ForeignOpcode)?;
    Shape::of(inst, target).map_err(|_| PrintError::WrongModifiers)
}

/// Everything after the mnemonic.
#[inline(always)]
pub(super) fn operands(inst: &MCInst, shape: &Shape, cx: &PrintContext<'_>, out: &mut TextBuf) -> Printed {
    let mut cursor = Cursor::new(inst);
    let may_join_pieces = !out.keeps_pieces();
    for (index, position) in shape.positions().iter().enumerate() {
        let Some(reg) = may_join_pieces.then(|| cursor.lone_register(position)).flatten() else {
            operand(index, &mut cursor, shape, position, cx, out)?;
            continue;
        };
        let lead @ [.., letter] = position.lone.lead;
        out.burst(|out| {
            if index == 0 {
                out.text(&[b'\t', b'$', letter])
            } else {
                out.text(&lead)
            }
            number(reg, out);
        });
    }
    out.push(b';');
    if cursor.is_done() { Ok(()) } else { Err(PrintError::WrongOperand) }
}

#[inline(never)]
fn operand(
    index: usize,
    cursor: &mut Cursor,
    shape: &Shape,
    position: &Position,
    cx: &PrintContext<'_>,
    out: &mut TextBuf,
) -> Printed {
    match index {
        0 => out.push(b'\t'),
        _ if position.kind.stands_alone() => out.push(b' '),
        _ => out.push_str(", "),
    }
    match position.kind {
        Kind::Address => {
            address(cursor.address().ok_or(PrintError::WrongOperand)?, shape.address_bits, cx, out)
        }
        kind if kind.is_list() => {
            bracketed(kind.brackets(), cursor.list(kind), out, |(_, name), out| symbol(name, cx, out))
        }
        _ if position.count == 1 => value(cursor, position, cx, out),
        _ => bracketed(*b"()", 0..position.count, out, |_, out| value(cursor, position, cx, out)),
    }
}

fn bracketed<T>(
    [open, close]: [u8; 2],
    items: impl Iterator<Item = T>,
    out: &mut TextBuf,
    mut print: impl FnMut(T, &mut TextBuf) -> Printed,
) -> Printed {
    out.push(open);
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        print(item, out)?;
    }
    out.push(close);
    Ok(())
}

#[inline(always)]
fn value(cursor: &mut Cursor, position: &Position, cx: &PrintContext<'_>, out: &mut TextBuf) -> Printed {
    match cursor.value().ok_or(PrintError::WrongOperand)? {
        Value::Reg(reg) => return register(reg, out),
        Value::Symbol(name) => return symbol(name, cx, out),
        Value::WaveSize => out.push_piece(PieceKind::Number, "WAVESIZE"),
        value => {
            let bits = value.bits_as(position.ty).ok_or(PrintError::WrongOperand)?;
            out.piece(PieceKind::Number, |out| constant::bare(position.ty.of_constants(), bits, out));
        }
    }
    Ok(())
}

#[inline(always)]
pub(super) fn register(reg: Reg, out: &mut TextBuf) -> Printed {
    if !reg::exists(reg) {
        return Err(PrintError::WrongOperand);
    }
    let start = out.len();
    out.burst(|out| {
        out.text(&[b'$', b"csdq"[reg::kind(reg) & 3]]);
        number(reg, out);
    });
    out.mark(PieceKind::Register, start..out.len());
    Ok(())
}

#[inline(always)]
fn number(reg: Reg, out: &mut Burst) {
    match reg.index() {
        index @ 0..10 => out.text(&[b'0' + index as u8]),
        index => out.short(index),
    }
}

#[inline]
pub(super) fn symbol(name: SymbolId, cx: &PrintContext<'_>, out: &mut TextBuf) -> Printed {
    let text = cx.context()?.name(name);
    out.push_piece(PieceKind::Symbol, text);
    if text.is_empty() { Err(PrintError::MissingContext) } else { Ok(()) }
}

fn address(address: Address, bits: u8, cx: &PrintContext<'_>, out: &mut TextBuf) -> Printed {
    let unsigned = address.unsigned_offset(bits);
    let signed = sign_extend(unsigned, bits.into());
    out.push(b'[');
    if let Some(name) = address.variable {
        symbol(name, cx, out)?;
        if address.register.is_some() || signed != 0 {
            out.push_str("][");
        }
    }
    match (address.register, address.variable) {
        (Some(reg), _) => {
            register(reg, out)?;
            out.piece(PieceKind::Number, |out| out.push_addend(signed));
        }
        (None, None) => out.piece(PieceKind::Number, |out| out.push_u64(unsigned)),
        (None, Some(_)) if signed != 0 => out.piece(PieceKind::Number, |out| out.push_i64(signed)),
        (None, Some(_)) => {}
    }
    out.push(b']');
    Ok(())
}
