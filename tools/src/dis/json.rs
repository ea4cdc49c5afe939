//! JSON Lines: a record for each instruction.

use std::ops::Range;

use mc_core::{InstPrinter, InstrInfo, MCInst, Operand, PrintContext, PrintError, Reg, TextBuf};

use super::image::Description;
use super::job::DisJob;
use super::machine::{Item, Machine, Subject};
use super::region::Region;
use super::text::Marks;
use crate::failure::Result;
use crate::output::Output;

pub fn write<M: Machine>(subject: &Subject<'_, M>, region: &Region<'_>, out: &mut Output) -> Result {
    let (machine, mut origin) = (subject.machine, origin(subject.job));
    region.section.into_iter().for_each(|(_, section)| push_field("section", section.name, &mut origin));
    subject.write_spans(region, out, |span, notes, out| {
        let (mut records, mut marks) = (Records::default(), Marks::new(region, notes));
        region.blocks_in(span).try_for_each(|block| {
            region.scan(machine, &block, |range: Range<usize>, item: Item<'_>| {
                if range.is_empty() {
                    return Ok(());
                }
                let (address, text) = (region.address_of(range.start), &mut out.text);
                Records::open(address, &region.bytes[range.clone()], text);
                match item {
                    Item::Inst(inst, setting) if !block.is_data() => {
                        records.instruction(
                            machine.info(setting),
                            machine.printer(setting),
                            inst,
                            &PrintContext::default(),
                            text,
                        )?;
                        // Under a relocation, the bytes do not say where the branch goes.
                        let (note, relocations) = marks.take(&range);
                        if let Some(target) =
                            machine.target(inst, address, setting).filter(|_| relocations.is_empty())
                        {
                            text.push_str(",\"target\":");
                            push_unsigned("target", target, text);
                        }
                        note.into_iter()
                            .for_each(|note| push_reaches(&subject.image.describe(region, note), text));
                    }
                    Item::Other(line) if !block.is_data() => push_string(line, text),
                    _ => text.push_str("null"),
                }
                text.push_bytes(origin.as_bytes());
                if let Some((_, symbol)) = block.symbols.first().filter(|_| range.start == block.start) {
                    push_field("symbol", symbol.name, text);
                }
                text.push_str("}\n");
                out.flush_if_full()
            })
        })
    })
}

/// The fields that say which input a record is from.
pub fn origin(job: &DisJob<'_>) -> TextBuf {
    let mut fields = TextBuf::new();
    if job.args.common.inputs.len() > 1 {
        push_field("file", job.file.as_bytes(), &mut fields);
    }
    job.member.into_iter().for_each(|member| push_field("member", member, &mut fields));
    fields
}

fn push_reaches(description: &Description<'_>, out: &mut TextBuf) {
    let mut fields = TextBuf::new();
    if let Some(address) = description.address {
        fields.push_str(",\"address\":");
        push_unsigned("address", address, &mut fields);
    }
    if let Some((name, offset)) = description.name {
        push_field("symbol", name, &mut fields);
        fields.push_str(",\"offset\":");
        push_signed("offset", offset, &mut fields);
    }
    if let Some((string, is_whole)) = description.string {
        push_field(if is_whole { "string" } else { "string_start" }, string.as_bytes(), &mut fields);
    }
    out.push_str(",\"reaches\":{");
    out.push_bytes(fields.as_bytes().get(1..).unwrap_or_default());
    out.push(b'}');
}

/// jq and JavaScript read a number as a double, which loses low bits from here on.
const INEXACT: u64 = 1 << f64::MANTISSA_DIGITS;

/// Appends the value of `key`. One that a double cannot hold follows again in hex.
#[inline]
fn push_unsigned(key: &str, number: u64, out: &mut TextBuf) {
    out.push_u64(number);
    if number >= INEXACT {
        push_hex_field(key, number, out);
    }
}

/// The same for a signed number, whose hex is its 64 bits.
#[inline]
fn push_signed(key: &str, number: i64, out: &mut TextBuf) {
    out.push_i64(number);
    if number.unsigned_abs() >= INEXACT {
        push_hex_field(key, number.cast_unsigned(), out);
    }
}

fn push_hex_field(key: &str, number: u64, out: &mut TextBuf) {
    out.push_str(",\"");
    out.push_str(key);
    out.push_str("_hex\":\"0x");
    out.push_hex(number, 16);
    out.push(b'"');
}

/// Appends a comma, a key and a string.
pub fn push_field(key: &str, value: &[u8], out: &mut TextBuf) {
    [",\"", key, "\":"].into_iter().for_each(|piece| out.push_str(piece));
    push_string(value, out);
}

/// Writes the fields that all targets' records share.
#[derive(Default)]
pub struct Records {
    scratch: TextBuf,
}

impl Records {
    /// Opens a record, up to the value of `text`. The caller ends it with `}` and a newline.
    pub fn open(address: u64, bytes: &[u8], out: &mut TextBuf) {
        out.push_str("{\"address\":");
        push_unsigned("address", address, out);
        out.push_str(",\"bytes\":\"");
        bytes.iter().for_each(|byte| out.push_hex((*byte).into(), 2));
        out.push_str("\",\"text\":");
    }

    /// Writes the value of `text`, and then `opcode`, `operands`, `defs`, `uses` and `flags`.
    pub fn instruction(
        &mut self,
        info: &impl InstrInfo,
        printer: &impl InstPrinter,
        inst: &MCInst,
        cx: &PrintContext<'_>,
        out: &mut TextBuf,
    ) -> Result<(), PrintError> {
        self.string(out, |text| printer.print(inst, cx, text))?;
        out.push_str(",\"opcode\":");
        push_string(info.desc(inst.opcode()).ok_or(PrintError::ForeignOpcode)?.name().as_bytes(), out);
        list("operands", inst.operands(), out, |operand, out| {
            let key = match operand {
                Operand::Reg(_) => "reg",
                Operand::Imm(_) => "imm",
                Operand::F32(_) => "f32",
                Operand::F64(_) => "f64",
                Operand::Symbol(_) => "symbol",
                Operand::Expr(_) => "expr",
                _ => {
                    out.push_str("null");
                    return Ok(());
                }
            };
            ["{\"", key, "\":"].into_iter().for_each(|piece| out.push_str(piece));
            match operand {
                Operand::Reg(reg) => self.string(out, |text| printer.print_unique_reg(reg, cx, text))?,
                Operand::Imm(value) => push_signed("imm", value, out),
                // Bits, as JSON has no NaN and no infinity.
                Operand::F32(bits) => out.push_str(&format!("\"{bits:#010x}\"")),
                Operand::F64(bits) => out.push_str(&format!("\"{bits:#018x}\"")),
                Operand::Symbol(symbol) => push_string(cx.context()?.name(symbol).as_bytes(), out),
                _ => self.string(out, |text| cx.print_value(operand, text))?,
            }
            out.push(b'}');
            Ok(())
        })?;
        let mut register =
            |reg: &Reg, out: &mut TextBuf| self.string(out, |text| printer.print_unique_reg(*reg, cx, text));
        list("defs", info.defs(inst).iter(), out, &mut register)?;
        list("uses", info.uses(inst).iter(), out, &mut register)?;
        list("flags", info.flags(inst).iter_names(), out, |(name, _), out| {
            out.push(b'"');
            name.bytes().for_each(|byte| out.push(byte.to_ascii_lowercase()));
            out.push(b'"');
            Ok(())
        })
    }

    fn string(
        &mut self,
        out: &mut TextBuf,
        print: impl FnOnce(&mut TextBuf) -> Result<(), PrintError>,
    ) -> Result<(), PrintError> {
        self.scratch.clear();
        print(&mut self.scratch)?;
        // The tab after a mnemonic is layout, and a space reads better in a string.
        for (index, piece) in self.scratch.as_bytes().split(|byte| *byte == b'\t').enumerate() {
            out.push(if index == 0 { b'"' } else { b' ' });
            push_escaped(piece, out);
        }
        out.push(b'"');
        Ok(())
    }
}

fn list<T>(
    key: &str,
    items: impl Iterator<Item = T>,
    out: &mut TextBuf,
    mut write: impl FnMut(T, &mut TextBuf) -> Result<(), PrintError>,
) -> Result<(), PrintError> {
    [",\"", key, "\":["].into_iter().for_each(|piece| out.push_str(piece));
    for (index, item) in items.enumerate() {
        out.push_str(if index == 0 { "" } else { "," });
        write(item, out)?;
    }
    out.push(b']');
    Ok(())
}

/// Appends a JSON string.
pub fn push_string(text: &[u8], out: &mut TextBuf) {
    out.push(b'"');
    push_escaped(text, out);
    out.push(b'"');
}

fn push_escaped(text: &[u8], out: &mut TextBuf) {
    let is_plain = |byte: &u8| (b' '..=b'~').contains(byte) && !matches!(byte, b'"' | b'\\');
    if text.iter().all(is_plain) {
        return out.push_bytes(text);
    }
    for unit in String::from_utf8_lossy(text).encode_utf16() {
        match u8::try_from(unit).ok().filter(is_plain) {
            Some(byte) => out.push(byte),
            None => {
                out.push_str("\\u");
                out.push_hex(unit.into(), 4);
            }
        }
    }
}
