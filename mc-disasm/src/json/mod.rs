//! JSON Lines: a record for each instruction.

mod record;
mod value;

use std::ops::Range;

use mc_core::{PrintContext, TextBuf};

pub use self::record::Records;
pub use self::value::{push_field, push_string};
use self::value::{push_signed, push_unsigned};
use crate::error::Result;
use crate::image::{Description, Note};
use crate::input::Job;
use crate::machine::{Item, Machine};
use crate::marks::Marks;
use crate::output::Output;
use crate::recall::Recall;
use crate::region::Region;
use crate::subject::Subject;

pub(crate) fn write(
    subject: &Subject<'_, impl Machine>,
    regions: &[Region<'_>],
    out: &mut Output<'_>,
) -> Result {
    for region in regions {
        let mut origin = origin(&subject.job);
        if let Some((_, section)) = region.section {
            push_field("section", section.name, &mut origin);
        }
        subject.write_spans(region, out, |span, notes, out| {
            write_span(subject, region, span, notes, &origin, out)
        })?;
    }
    Ok(())
}

fn write_span(
    subject: &Subject<'_, impl Machine>,
    region: &Region<'_>,
    span: Range<usize>,
    notes: &[Note],
    origin: &TextBuf,
    out: &mut Output<'_>,
) -> Result {
    let machine = subject.machine;
    let mut records = Records::default();
    let mut marks = Marks::new(region, notes, span.start);
    let mut reaches: [Recall<94>; Note::KINDS] = Default::default();
    for block in region.blocks_in(span) {
        let is_data = block.is_data();
        region.scan(machine, &block, |range: Range<usize>, item: Item<'_>| {
            if range.is_empty() {
                return Ok(());
            }
            let address = region.address_of(range.start);
            let text = &mut out.text;
            Records::open(address, &region.bytes[range.clone()], text);
            match item {
                Item::Inst(inst, setting) if !is_data => {
                    let cx = PrintContext::default();
                    records.instruction(machine.info(setting), machine.printer(setting), inst, &cx, text)?;
                    let (note, relocations) = marks.take(&range);
                    // Under a relocation, the bytes do not say where the branch goes.
                    if relocations.is_empty()
                        && let Some(target) = machine.target(inst, address, setting)
                    {
                        text.push_str(",\"target\":");
                        push_unsigned("target", target, text);
                    }
                    if let Some(note) = note {
                        let (kind, key) = note.key();
                        reaches[kind].push(key, text, |text| {
                            push_reaches(&subject.image.describe(region, note), text)
                        });
                    }
                }
                Item::Other(line) if !is_data => push_string(line, text),
                _ => text.push_str("null"),
            }
            text.push_bytes(origin.as_bytes());
            if range.start == block.start
                && let Some((_, symbol)) = block.symbols.first()
            {
                push_field("symbol", symbol.name, text);
            }
            text.push_str("}\n");
            out.flush_if_full()
        })?;
    }
    Ok(())
}

/// The fields that say which input a record is from.
pub fn origin(job: &Job<'_>) -> TextBuf {
    let mut fields = TextBuf::new();
    if job.options.show_input_name {
        let file = job.input.member.map_or(job.input.name(), |(archive, _)| archive);
        push_field("file", file.as_bytes(), &mut fields);
    }
    if let Some(member) = job.input.member_name() {
        push_field("member", member, &mut fields);
    }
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
    out.push_bytes(fields.as_bytes().strip_prefix(b",").unwrap_or_default());
    out.push(b'}');
}
