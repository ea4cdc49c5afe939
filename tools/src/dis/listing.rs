//! The listing: address, bytes and text under symbol headings, with relocations.

use std::ops::Range;

use mc_core::support::escaped;
use mc_core::{BranchTarget, DecodeError, InstFlags, InstPrinter, InstrInfo, MCInst, PrintContext, TextBuf};
use mc_object::SectionFlags;
use mc_object::elf::read::{Elf, Home, Relocation, Symbol};

use super::landmarks::{Landmarks, close_place, push_name};
use super::machine::{Item, Machine};
use super::region::Region;
use super::{DisJob, lines};
use crate::failure::Result;
use crate::files::Output;

struct Listing<'a, M> {
    machine: &'a M,
    job: &'a DisJob<'a>,
    elf: Option<&'a Elf<'a>>,
    landmarks: Landmarks,
    /// Those of the current region that are not listed yet, the next one last.
    relocations: Vec<Relocation>,
    address_digits: u32,
    annotates: bool,
}

pub fn write(
    machine: &impl Machine,
    job: &DisJob<'_>,
    elf: Option<&Elf<'_>>,
    regions: &[Region<'_>],
    out: &mut Output,
) -> Result {
    let annotates = job.args.common.show_inst || job.args.common.show_encoding;
    let mut listing = Listing {
        machine,
        job,
        elf,
        landmarks: Landmarks::default(),
        relocations: Vec::new(),
        address_digits: 8,
        annotates,
    };
    if job.member.is_some() && !regions.is_empty() {
        out.text.push_str(&format!("\n{}:\n", escaped(job.name)));
    }
    // In an object every section starts at 0, so only its own symbols are landmarks.
    let linked = elf.filter(|elf| !elf.is_relocatable);
    if let Some(elf) = linked {
        let is_code = |symbol: &&Symbol<'_>| matches!(symbol.home, Home::Section(index) if elf.sections[index].flags.contains(SectionFlags::EXECUTE));
        let others = elf
            .symbols
            .iter()
            .filter(is_code)
            .filter(|symbol| !symbol.name.is_empty())
            .map(|symbol| (symbol.value, symbol.name));
        listing.landmarks = Landmarks::new(regions.iter().flat_map(landmarks).chain(others));
    }
    for region in regions {
        if linked.is_none() {
            listing.landmarks = Landmarks::new(landmarks(region));
        }
        listing.region(region, out)?;
    }
    Ok(())
}

fn landmarks<'a>(region: &Region<'a>) -> impl Iterator<Item = (u64, &'a [u8])> {
    let start = region.section.filter(|_| region.symbols.first().is_none_or(|(offset, _)| *offset != 0));
    let symbols = region.symbols.iter().map(|(offset, symbol)| (region.address_of(*offset), symbol.name));
    start.map(|(_, section)| (region.address, section.name)).into_iter().chain(symbols)
}

impl<M: Machine> Listing<'_, M> {
    fn region(&mut self, region: &Region<'_>, out: &mut Output) -> Result {
        self.address_digits =
            if region.address_of(region.bytes.len().saturating_sub(1)) >> 32 == 0 { 8 } else { 16 };
        self.relocations = region.section.map(|(_, section)| section.relocations.clone()).unwrap_or_default();
        self.relocations.sort_by_key(|relocation| relocation.offset);
        self.relocations.reverse();
        if let Some((_, section)) = region.section {
            out.text.push_str(&format!("\nDisassembly of section {}:\n", escaped(section.name)));
        }
        for block in region.blocks() {
            let name = block.symbols.first().map(|(_, symbol)| symbol.name);
            if let Some(name) = name.or(region.section.map(|(_, section)| section.name)) {
                out.text.push(b'\n');
                out.text.push_hex(region.address_of(block.shown.start), self.machine.address_bits() / 4);
                out.text.push_str(" <");
                push_name(name, &mut out.text);
                close_place((block.shown.start - block.range.start) as u64, &mut out.text);
                out.text.push_str(":\n");
            }
            while self.relocations.pop_if(|relocation| relocation.offset < block.shown.start as u64).is_some()
            {
            }
            if block.is_data() {
                for start in block.shown.clone().step_by(4) {
                    self.line(
                        region,
                        start..block.shown.end.min(start + 4),
                        Item::Undecoded(DecodeError::Invalid { skip: 4 }),
                        out,
                    )?;
                }
            } else {
                region.scan(self.machine, &block, |range: Range<usize>, item: Item<'_>| {
                    self.line(region, range, item, out)
                })?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn line(&mut self, region: &Region<'_>, range: Range<usize>, item: Item<'_>, out: &mut Output) -> Result {
        let (address, bytes) = (region.address_of(range.start), &region.bytes[range.clone()]);
        if !bytes.is_empty() {
            self.columns(address, bytes, &mut out.text);
        }
        let is_relocated =
            self.relocations.last().is_some_and(|relocation| relocation.offset < range.end as u64);
        match item {
            Item::Inst(inst) => {
                self.instruction(inst, (!is_relocated).then_some(address), bytes, &mut out.text)?
            }
            Item::Other(text) => out.text.push_bytes(text),
            Item::Undecoded(error) => {
                super::source::push_data(bytes, self.machine.endian(), &mut out.text);
                if matches!(error, DecodeError::Truncated { .. }) {
                    out.text.push_str(&format!("\t{} truncated", M::COMMENT));
                }
            }
        }
        out.text.push(b'\n');
        while let Some(relocation) =
            self.relocations.pop_if(|relocation| relocation.offset < range.end as u64)
        {
            self.relocation(region, &relocation, &mut out.text);
        }
        out.flush_if_full()
    }

    #[inline(always)]
    fn columns(&self, address: u64, bytes: &[u8], text: &mut TextBuf) {
        match (<[u8; 4]>::try_from(bytes), u32::try_from(address), self.address_digits) {
            // With every width known, the usual line is a few stores at fixed places.
            (Ok(word), Ok(address), 8) => text.burst(|out| {
                out.text(b"  ");
                out.hex(address.into(), 8);
                out.text(b":  ");
                out.spaced_hex(word);
                out.text(b"\t");
            }),
            _ => self.any_columns(address, bytes, text),
        }
    }

    fn any_columns(&self, address: u64, bytes: &[u8], text: &mut TextBuf) {
        text.burst(|out| {
            out.text(b"  ");
            out.hex(address, self.address_digits);
            out.text(b": ");
            // At most 16 bytes, so that the line fits a burst.
            let (words, rest) = bytes[..bytes.len().min(16)].as_chunks();
            for word in words {
                out.text(b" ");
                out.spaced_hex(*word);
            }
            for byte in rest {
                out.text(b" ");
                out.hex((*byte).into(), 2);
            }
            out.text(b"\t");
        });
    }

    /// `address` is `None` where a relocation decides the target, so that the bytes name no real one.
    #[inline(always)]
    fn instruction(
        &mut self,
        inst: &MCInst,
        address: Option<u64>,
        bytes: &[u8],
        text: &mut TextBuf,
    ) -> Result {
        let (info, cx) = (self.machine.info(), PrintContext::default());
        self.machine
            .printer()
            .print(inst, &address.map_or(cx, |address| cx.at(address)), text)
            .map_err(lines::unprintable)?;
        let transfers = info
            .desc(inst.opcode())
            .is_some_and(|desc| desc.flags().intersects(InstFlags::BRANCH | InstFlags::CALL));
        if transfers
            && let Some(BranchTarget::Address(target)) =
                address.and_then(|address| info.branch_target(inst, address))
        {
            self.landmarks.push_place(target, text);
        }
        if self.annotates {
            lines::annotate(self.machine, &self.job.args.common, inst, bytes, text)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn relocation(&self, region: &Region<'_>, relocation: &Relocation, text: &mut TextBuf) {
        text.push_str("\t\t\t");
        text.push_hex(region.address.wrapping_add(relocation.offset), self.address_digits);
        text.push_str(&format!(": {}\t", self.machine.relocation_names(relocation.kind).join("/")));
        let symbol = self.elf.zip(relocation.symbol).map(|(elf, index)| elf.symbols[index].name);
        push_name(symbol.unwrap_or(b"*ABS*"), text);
        if let Some(addend) = relocation.addend.filter(|addend| *addend != 0) {
            text.push_str(if addend < 0 { "-0x" } else { "+0x" });
            text.push_hex(addend.unsigned_abs(), 1);
        }
        text.push(b'\n');
    }
}
