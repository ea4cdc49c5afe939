//! The fields that the records of all targets share.

use mc_core::{InstFlags, InstPrinter, InstrInfo, MCInst, Operand, PrintContext, PrintError, Reg, TextBuf};

use super::value::{push_printed, push_signed, push_string, push_unsigned};
use crate::recall::Recall;

/// Writes the fields that all targets' records share. Keep one for each input, as it remembers names.
#[derive(Default)]
pub struct Records {
    scratch: TextBuf,
    opcodes: Recall<46>,
    registers: Recall<14>,
    flags: Recall<78>,
}

impl Records {
    /// Opens a record, up to the value of `text`. The caller ends it with `}` and a newline.
    #[inline(always)]
    pub fn open(address: u64, bytes: &[u8], out: &mut TextBuf) {
        out.push_str("{\"address\":");
        push_unsigned("address", address, out);
        out.push_str(",\"bytes\":\"");
        let (words, rest) = bytes.as_chunks();
        for word in words {
            out.push_hex(u32::from_be_bytes(*word).into(), 8);
        }
        for byte in rest {
            out.push_hex((*byte).into(), 2);
        }
        out.push_str("\",\"text\":");
    }

    /// Writes the value of `text`, and then `opcode`, `operands`, `defs`, `uses` and `flags`.
    #[inline]
    pub fn instruction(
        &mut self,
        info: &impl InstrInfo,
        printer: &impl InstPrinter,
        inst: &MCInst,
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        self.scratch.clear();
        printer.print(inst, cx, &mut self.scratch)?;
        push_printed(&mut self.scratch, out);

        let desc = info.desc(inst.opcode()).ok_or(PrintError::ForeignOpcode)?;
        self.opcodes.push(std::ptr::from_ref(desc).addr() as u64, out, |out| {
            out.push_str(",\"opcode\":");
            push_string(desc.name().as_bytes(), out);
            out.push_str(",\"operands\":[");
        });
        for operand in inst.operands() {
            self.push_operand(printer, operand, cx, out)?;
            out.push(b',');
        }
        drop_comma(out);
        out.push_str("],\"defs\":[");
        self.push_registers(printer, &info.defs(inst), cx, out)?;
        out.push_str("],\"uses\":[");
        self.push_registers(printer, &info.uses(inst), cx, out)?;
        let flags = info.flags(inst);
        self.flags.push(flags.bits().into(), out, |out| push_flags(flags, out));
        Ok(())
    }

    #[inline(always)]
    fn push_operand(
        &mut self,
        printer: &impl InstPrinter,
        operand: Operand,
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        match operand {
            Operand::Reg(reg) => {
                out.push_str("{\"reg\":");
                self.push_register(printer, reg, cx, out)?;
            }
            Operand::Imm(value) => {
                out.push_str("{\"imm\":");
                push_signed("imm", value, out);
            }
            // Bits, as JSON has no NaN and no infinity.
            Operand::F32(bits) => out.push_str(&format!("{{\"f32\":\"{bits:#010x}\"")),
            Operand::F64(bits) => out.push_str(&format!("{{\"f64\":\"{bits:#018x}\"")),
            Operand::Symbol(symbol) => {
                out.push_str("{\"symbol\":");
                push_string(cx.context()?.name(symbol).as_bytes(), out);
            }
            Operand::Expr(_) => {
                out.push_str("{\"expr\":");
                self.scratch.clear();
                cx.print_value(operand, &mut self.scratch)?;
                push_string(self.scratch.as_bytes(), out);
            }
            _ => {
                out.push_str("null");
                return Ok(());
            }
        }
        out.push(b'}');
        Ok(())
    }

    #[inline(always)]
    fn push_registers(
        &mut self,
        printer: &impl InstPrinter,
        registers: &[Reg],
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        for reg in registers {
            self.push_register(printer, *reg, cx, out)?;
            out.push(b',');
        }
        drop_comma(out);
        Ok(())
    }

    #[inline(always)]
    fn push_register(
        &mut self,
        printer: &impl InstPrinter,
        reg: Reg,
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        let mut printed = Ok(());
        let (_, key) = Operand::Reg(reg).split();
        self.registers.push(key, out, |out| {
            self.scratch.clear();
            printed = printer.print_unique_reg(reg, cx, &mut self.scratch);
            push_string(self.scratch.as_bytes(), out);
        });
        printed
    }
}

/// Takes back the comma after the last item of a list, if it has one.
#[inline(always)]
fn drop_comma(out: &mut TextBuf) {
    out.truncate(out.len() - usize::from(out.as_bytes().ends_with(b",")));
}

fn push_flags(flags: InstFlags, out: &mut TextBuf) {
    out.push_str("],\"flags\":[");
    for (name, _) in flags.iter_names() {
        push_string(name.to_ascii_lowercase().as_bytes(), out);
        out.push(b',');
    }
    drop_comma(out);
    out.push(b']');
}
