//! Printing any instruction, operand by operand: unusual forms, symbols, addresses and hexadecimal.

use mc_core::support::{Burst, INLINE};
use mc_core::{Arch, MCInst, Operand, PrintContext, PrintError, TextBuf};

use super::{MipsPrinter, PrintOptions};
use crate::isa;
use crate::isa::field::Look;

impl MipsPrinter {
    #[inline(never)]
    pub(super) fn print_general(
        &self,
        inst: &MCInst,
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        let fields = isa::row(inst.opcode()).ok_or(PrintError::ForeignOpcode)?.fields;
        if inst.operand_count() != fields.len() {
            return Err(PrintError::WrongOperand);
        }
        let mut numbers = [0; INLINE];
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
        let plans = &self.plans[self.shapes[inst.opcode().index_in(Arch::Mips)].first_plan.into()..];
        // An opcode's last plan writes every operand, so the search ends among its own.
        let plan =
            plans.iter().find(|plan| plan.fits(&numbers[..fields.len()])).ok_or(PrintError::WrongOperand)?;
        out.push_name(&plan.head);
        for (place, &index) in plan.written.iter().enumerate() {
            let (look, operand) =
                (fields[usize::from(index)].look, inst.operand(index.into()).unwrap_or(Operand::Absent));
            let name = operand.reg().and_then(|reg| self.name(reg));
            out.burst(|out| {
                out.text_if(place != 0 && look != Look::Base, b", ");
                out.text_if(look == Look::Base, b"(");
                if let Some(name) = name {
                    out.name(name);
                    out.retract(2);
                } else if let Operand::Imm(value) = operand {
                    self.number(look, value, cx.address(), out);
                }
                out.text_if(look == Look::Base, b")");
            });
            if matches!(operand, Operand::Symbol(_) | Operand::Expr(_)) {
                cx.print_value(operand, out)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn number(&self, look: Look, mut value: i64, address: Option<u64>, out: &mut Burst<'_>) {
        match (look, address) {
            (Look::Branch | Look::Jump, Some(address)) => {
                out.text(b"0x");
                return out.hex(self.subtarget.destination(look, value, address), 1);
            }
            (Look::Branch, None) if !self.options.contains(PrintOptions::LLVM) => {
                out.partial(b".+", 1 + u8::from(value >= 0))
            }
            (Look::Halfword, _) if (-0x8000..0).contains(&value) => value &= 0xffff,
            _ => {}
        }
        if self.options.contains(PrintOptions::HEX_IMMEDIATES) {
            out.text_if(value < 0, b"-");
            out.text(b"0x");
            out.hex(value.unsigned_abs(), 1);
        } else {
            out.signed(value);
        }
    }
}
