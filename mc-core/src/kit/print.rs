//! The printer of a [`Table`].

use smallvec::SmallVec;

use super::{Field, Look, OPERANDS, Omit, Row, Table};
use crate::{InstPrinter, MCInst, Operand, PieceKind, PrintContext, PrintError, Reg, Role, TextBuf};

impl InstPrinter for Table {
    fn print(&self, inst: &MCInst, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        let row = self.row(inst.opcode()).ok_or(PrintError::ForeignOpcode)?;
        if inst.operand_count() != row.fields.len() {
            return Err(PrintError::WrongOperand);
        }
        let (mnemonic, written) = self.spelling(row, inst);
        out.push_piece(PieceKind::Mnemonic, mnemonic);
        let mut previous = None;
        for index in written {
            let field = &row.fields[index];
            let (before, after) = match previous.replace(field) {
                None => ("\t", ""),
                Some(previous) if field.is_base_of(previous) => ("(", ")"),
                Some(_) => (", ", ""),
            };
            out.push_str(before);
            self.print_operand(field, inst.operand(index).unwrap_or(Operand::Absent), cx, out)?;
            out.push_str(after);
        }
        Ok(())
    }

    fn print_reg(&self, reg: Reg, _: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        let class = self.registers().iter().find(|class| class.id == reg.class());
        let name = class.and_then(|class| class.names.get(reg.index() as usize));
        out.push_piece(PieceKind::Register, name.ok_or(PrintError::WrongOperand)?);
        Ok(())
    }
}

impl Table {
    /// The mnemonic, and the indices of the operands that are written.
    fn spelling(&self, row: &Row, inst: &MCInst) -> (&'static str, SmallVec<[usize; OPERANDS]>) {
        if let Some(alias) = self.aliases().iter().find(|alias| alias.is_printed_for(row, inst)) {
            return (alias.mnemonic, alias.written().collect());
        }
        let mut fields = row.fields;
        while let [earlier @ .., last] = fields
            && last.omit == Omit::Always
            && inst.operand(earlier.len()) == Some(last.numbered(0))
        {
            fields = earlier;
        }
        (row.mnemonic, (0..fields.len()).collect())
    }

    fn print_operand(
        &self,
        field: &Field,
        operand: Operand,
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        let is_target = field.info.role() == Role::Target;
        match (field.look, operand) {
            (Look::Register, Operand::Reg(reg)) if field.number_of(operand).is_some() => {
                self.print_reg(reg, cx, out)?;
            }
            (Look::Number, Operand::Imm(number)) if is_target => match cx.address() {
                Some(address) => cx.print_address(self.destination(field, number, address), out),
                None => out.piece(PieceKind::Address, |out| out.push_i64(number)),
            },
            (Look::Number, _) | (Look::Letters(_), Operand::Imm(0)) => cx.print_value(operand, out)?,
            (Look::Letters(letters), Operand::Imm(bits)) if field.insert(bits).is_some() => {
                out.piece(PieceKind::Number, |out| print_letters(letters, bits, out));
            }
            _ => return Err(PrintError::WrongOperand),
        }
        Ok(())
    }
}

fn print_letters(letters: &str, bits: i64, out: &mut TextBuf) {
    for (place, letter) in letters.bytes().rev().enumerate().rev() {
        if bits >> place & 1 != 0 {
            out.push(letter);
        }
    }
}
