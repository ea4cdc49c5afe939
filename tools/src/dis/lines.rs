//! The output for hex text: one instruction a line, and an error for bytes that are none.

use std::ops::Range;

use mc_core::support::dump_inst;
use mc_core::{DecodeError, Diagnostic, Diagnostics, InstPrinter, MCInst, PrintContext, Source, TextBuf};

use super::args::DisArgs;
use super::hex::Hex;
use super::machine::{Item, Machine, Setting};
use super::region::Region;
use crate::args::Common;
use crate::failure::Result;
use crate::output::Output;

pub fn write(
    machine: &impl Machine,
    args: &DisArgs,
    region: &Region<'_>,
    (hex, source): (&Hex, &Source),
    out: &mut Output,
    diagnostics: &mut Diagnostics,
) -> Result {
    let mut line = |range: Range<usize>, item: Item<'_>| {
        let (bytes, cx) = (&region.bytes[range.clone()], PrintContext::default());
        match item {
            Item::Inst(inst, setting) => {
                // With a base, a bare number is an address to the assembler too.
                let cx = args.common.base.map_or(cx, |_| cx.at(region.address_of(range.start)));
                out.text.push(b'\t');
                machine.printer(setting).print(inst, &cx, &mut out.text)?;
                annotate(machine, &args.common, inst, setting, bytes, &mut out.text)?;
            }
            Item::Other(text) => {
                out.text.push(b'\t');
                out.text.push_bytes(text);
            }
            Item::Undecoded(..) if diagnostics.is_full() => return Ok(()),
            Item::Undecoded(error, advice) => {
                let advice = match error {
                    DecodeError::Truncated { .. } => Some(format!("the input ends after {}", bytes.len())),
                    _ => advice(),
                };
                let message = advice.map_or(error.to_string(), |advice| format!("{error}; {advice}"));
                diagnostics.push(Diagnostic::error(message).at(source.locate(hex.span(range))));
                return Ok(());
            }
        }
        out.text.push(b'\n');
        out.flush_if_full()
    };
    region.blocks().try_for_each(|block| region.scan(machine, &block, &mut line))
}

/// Appends the comments that `-show-encoding` and `-show-inst` ask for.
pub fn annotate<M: Machine>(
    machine: &M,
    common: &Common,
    inst: &MCInst,
    setting: Setting,
    bytes: &[u8],
    text: &mut TextBuf,
) -> Result {
    if common.show_encoding {
        let bytes: Vec<String> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
        text.push_str(&format!("\t{} encoding: [{}]", M::COMMENT, bytes.join(",")));
    }
    if common.show_inst {
        text.push_str(&format!("\t{} ", M::COMMENT));
        dump_inst(machine.info(setting), machine.printer(setting), inst, &PrintContext::default(), text)?;
    }
    Ok(())
}
