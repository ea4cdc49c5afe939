//! Printing any instruction, operand by operand: unusual forms, symbols, addresses and hexadecimal.

use mc_core::{Arch, Features, InstPrinter, MCInst, Operand, PieceKind, PrintContext, PrintError, TextBuf};

use super::tables::is_printed;
use super::{MipsPrinter, PrintOptions};
use crate::isa::alias::{Spelling, spellings};
use crate::isa::field::{Field, Look};
use crate::isa::row::OPERANDS;
use crate::reg::{Class, ZERO};

impl MipsPrinter {
    #[inline(never)]
    pub(super) fn print_general(
        &self,
        inst: &MCInst,
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        self.print_with(inst, out, |_, field, operand, out| self.print_operand(field, operand, cx, out))
    }

    /// Prints the mnemonic and the punctuation. `print_operand` gets each written operand after its index and field.
    #[inline]
    pub(crate) fn print_with(
        &self,
        inst: &MCInst,
        out: &mut TextBuf,
        mut print_operand: impl FnMut(usize, &Field, Operand, &mut TextBuf) -> Result<(), PrintError>,
    ) -> Result<(), PrintError> {
        let row = self.subtarget.row(inst.opcode()).ok_or(PrintError::ForeignOpcode)?;
        let fields = row.fields;
        if inst.operand_count() != fields.len() {
            return Err(PrintError::WrongOperand);
        }
        let mut numbers = [0; OPERANDS];
        for ((number, field), operand) in numbers.iter_mut().zip(fields).zip(inst.operands()) {
            *number = match (operand, field.class()) {
                (Operand::Reg(reg), Some(class))
                    if reg.class() == class.id() && reg.index() < class.count() =>
                {
                    reg.index().into()
                }
                (Operand::Imm(value), None) => value,
                // Not known to be 0, so no alias leaves it out.
                (Operand::Symbol(_) | Operand::Expr(_), None) => -1,
                _ => return Err(PrintError::WrongOperand),
            };
        }
        #[cfg(feature = "vendors")]
        if !super::custom::fits(row, &numbers) {
            return Err(PrintError::WrongOperand);
        }
        if let Some(gnu) = &self.gnu {
            return gnu.print_inst(inst, row, &numbers, out, print_operand);
        }
        let spelling = self.spelling(inst, &numbers[..fields.len()]).ok_or(PrintError::WrongOperand)?;
        #[cfg(feature = "vendors")]
        if crate::isa::field::is_custom(row) {
            return super::custom::print(row, &spelling, &numbers, ", ", out, |index, field, out| {
                print_operand(index, field, inst.operand(index).ok_or(PrintError::WrongOperand)?, out)
            });
        }
        out.piece(PieceKind::Mnemonic, |out| {
            out.push_str(spelling.mnemonic);
            out.push_str(self.size_suffix(inst, spelling.mnemonic));
        });
        let mut separator = "\t";
        for index in spelling.written.iter().map(|index| usize::from(*index)) {
            let (Some(field), Some(operand)) = (fields.get(index), inst.operand(index)) else {
                out.push_str(core::mem::replace(&mut separator, ", "));
                self.print_reg(ZERO.into(), &PrintContext::default(), out)?;
                continue;
            };
            let (before, after) = match field.look {
                Look::Base if fields.get(index + 1).is_some_and(|next| next.look == Look::Index) => ("(", ""),
                Look::Base => ("(", ")"),
                Look::Index => (", ", ")"),
                Look::Element | Look::Selector => ("[", "]"),
                Look::Ranges if operand == Operand::Imm(0) => continue,
                _ => (core::mem::replace(&mut separator, ", "), ""),
            };
            out.push_str(before);
            print_operand(index, field, operand, out)?;
            out.push_str(after);
        }
        Ok(())
    }

    /// What keeps an assembler from taking a shorter instruction for the text of `inst`.
    fn size_suffix(&self, inst: &MCInst, mnemonic: &str) -> &'static str {
        #[cfg(feature = "vendors")]
        if self.subtarget.has(crate::feature::MIPS16) {
            return if crate::isa::mips16::needs_suffix(inst, &self.subtarget) { ".e" } else { "" };
        }
        let could_be_short = !self.options.contains(PrintOptions::LLVM)
            && self.subtarget.may_shorten(inst.opcode())
            && self.subtarget.shortened(inst, Some(mnemonic), false).is_some();
        if could_be_short { "32" } else { "" }
    }

    /// Prints a list of [`Look::Ranges`]. `$fp` and `$ra` are neighbours only in number, so they stand alone.
    fn print_ranges(
        &self,
        mut list: u64,
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        let register = |bit: u32| if bit < 32 { Class::Gpr.reg(bit) } else { Class::Fpr.reg(bit - 32) };
        while list != 0 {
            let first = list.trailing_zeros();
            let count = if matches!(first, 30 | 31) { 1 } else { (list >> first).trailing_ones() };
            let last = first + count - 1;
            self.print_reg(register(first), cx, out)?;
            if last != first {
                out.push(b'-');
                self.print_reg(register(last), cx, out)?;
            }
            list &= u64::MAX << last << 1;
            out.push_str(if list == 0 { "" } else { ", " });
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn print_operand(
        &self,
        field: &Field,
        operand: Operand,
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        if let Some(gnu) = self.gnu.as_ref().filter(|_| !crate::isa::gnu::shows_address(field))
            && let Some(number) = field.number_of(operand)
        {
            gnu.print_operand(field, number, out);
            return Ok(());
        }
        match operand {
            Operand::Reg(reg) => self.print_reg(reg, cx, out)?,
            Operand::Imm(0) if field.look == Look::Blank => {}
            Operand::Imm(list) if field.look == Look::List => {
                for (place, index) in (0..32).filter(|index| list >> index & 1 != 0).enumerate() {
                    out.push_str(if place == 0 { "" } else { ", " });
                    self.print_reg(Class::Gpr.reg(index), cx, out)?;
                }
            }
            Operand::Imm(list) if field.look == Look::Ranges => self.print_ranges(list as u64, cx, out)?,
            Operand::Imm(value) => self.number(field, value, cx, out),
            _ => cx.print_value(operand, out)?,
        }
        Ok(())
    }

    /// What stands before the digits of a number, and before its minus sign.
    pub(crate) fn number_prefix(&self, look: Look, value: i64) -> &'static str {
        match look {
            Look::Branch if !self.options.contains(PrintOptions::LLVM) => {
                if value < 0 {
                    "."
                } else {
                    ".+"
                }
            }
            _ => "",
        }
    }

    /// Whether `opcode` is written one way, whatever its operands are.
    #[cfg(feature = "disasm")]
    pub(crate) fn has_one_spelling(&self, opcode: mc_core::Opcode) -> bool {
        self.tables.forms.get(opcode.index_in(Arch::Mips)).is_some_and(|form| form.spelling_count == 1)
    }

    /// The shortest way to write the instruction with these register numbers and immediates.
    fn spelling(&self, inst: &MCInst, numbers: &[i64]) -> Option<Spelling> {
        match self
            .tables
            .forms
            .get(inst.opcode().index_in(Arch::Mips))
            .filter(|form| form.spelling_count != 0)
        {
            Some(form) => {
                let own = &self.tables.spellings[form.first_spelling.into()..][..form.spelling_count.into()];
                own.iter().find(|spelling| spelling.fits(numbers)).copied()
            }
            // The tables leave out what the subtarget lacks.
            None => spellings(Features::ALL, |opcode| opcode == inst.opcode()).find(|spelling| {
                is_printed(spelling, &self.subtarget, self.options) && spelling.fits(numbers)
            }),
        }
    }

    #[inline]
    fn number(&self, field: &Field, mut value: i64, cx: &PrintContext<'_>, out: &mut TextBuf) {
        let look = field.look;
        match (look, cx.address()) {
            (Look::Branch | Look::Jump(_), Some(address)) => {
                return cx.print_address(self.subtarget.destination(look, value, address), out);
            }
            (Look::Literal, Some(address))
                if cx.print_name(self.literal_address(field, value, address), out) =>
            {
                return;
            }
            (Look::Literal, Some(address)) if self.gnu.is_some() => {
                return cx.print_address(self.literal_address(field, value, address), out);
            }
            (Look::Bits, _) if (field.range().0..0).contains(&value) => value += 1 << field.width,
            _ => {}
        }
        let is_target = matches!(look, Look::Branch | Look::Jump(_));
        out.piece(if is_target { PieceKind::Address } else { PieceKind::Number }, |out| {
            out.push_str(self.number_prefix(look, value));
            let is_hex_jump = self.gnu.is_some() && matches!(look, Look::Jump(_));
            if is_hex_jump || self.options.contains(PrintOptions::HEX_IMMEDIATES) {
                out.push_str(if value < 0 { "-0x" } else { "0x" });
                out.push_hex(value.unsigned_abs(), 1);
            } else {
                out.push_i64(value);
            }
        });
    }

    /// A distance to data counts from the start of the word or doubleword that the instruction lies in.
    fn literal_address(&self, field: &Field, distance: i64, address: u64) -> u64 {
        self.subtarget.destination(Look::Branch, distance, address >> field.scale << field.scale)
    }
}
