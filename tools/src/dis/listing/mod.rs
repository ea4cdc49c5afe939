//! The listing: address, bytes and text under symbol headings, with relocations.

mod arrows;
mod columns;
mod terminal;

use std::ops::Range;

use mc_core::DecodeError;
use mc_core::support::escaped;
use mc_object::elf::read::Relocation;

use self::arrows::Arrows;
pub use self::columns::Page;
use self::terminal::Terminal;
use super::lines;
use super::machine::{Item, Machine, Sink, Subject};
use super::region::{Block, Region};
use super::shortcut::{WordLines, Written};
use super::text::{Texts, push_name, push_offset, push_place};
use crate::failure::Result;
use crate::output::Output;

pub struct Listing<'a, M> {
    subject: &'a Subject<'a, M>,
    region: &'a Region<'a>,
    texts: Texts<'a, M>,
    address_digits: u32,
    /// Whether lines need more than their plain text.
    is_ornate: bool,
    terminal: Option<Terminal>,
    out: &'a mut Output,
}

/// Lists blocks with some [`WordLines`], whose code is then part of the loop over the words.
pub trait Shortcut<M> {
    fn list(&mut self, listing: &mut Listing<'_, M>, block: &Block<'_, '_>) -> Result;
}

impl<M: Machine, L: WordLines> Shortcut<M> for L {
    fn list(&mut self, listing: &mut Listing<'_, M>, block: &Block<'_, '_>) -> Result {
        listing.words(block, self)
    }
}

pub fn write<M: Machine>(subject: &Subject<'_, M>, regions: &[Region<'_>], out: &mut Output) -> Result {
    let (job, common) = (subject.job, &subject.job.args.common);
    if job.is_one_of_several() && job.window.offset == 0 && !regions.is_empty() {
        out.text.push_str(&format!("\n{}:\n", escaped(job.name)));
    }
    for region in regions {
        if let Some((_, section)) = region.section {
            out.text.push_str(&format!("\nDisassembly of section {}:\n", escaped(section.name)));
        }
        let last = region.selected.last().map_or(0, |selected| selected.end - 1);
        let address_digits = if (region.address | region.address_of(last)) >> 32 == 0 { 8 } else { 16 };
        subject.write_spans(region, out, |span, notes, out| {
            let terminal = Terminal::new(job.run.has_colour, job.run.has_arrows, M::COMMENT);
            let is_ornate = terminal.is_some() || common.show_inst || common.show_encoding;
            let texts = Texts::new(subject, region, notes);
            let mut listing = Listing { subject, region, texts, address_digits, is_ornate, terminal, out };
            let size = region.selected.iter().map(Range::len).sum();
            let is_plain = !is_ornate && region.relocations.is_empty();
            let mut shortcut = is_plain.then(|| subject.machine.shortcut(size)).flatten();
            region.blocks_in(span).try_for_each(|block| listing.block(&block, shortcut.as_deref_mut()))
        })?;
    }
    Ok(())
}

impl<M: Machine> Listing<'_, M> {
    fn block(&mut self, block: &Block<'_, '_>, shortcut: Option<&mut (dyn Shortcut<M> + '_)>) -> Result {
        let (machine, region) = (self.subject.machine, self.region);
        self.heading(block);
        if let Some(arrows) = self.terminal.as_mut().and_then(|terminal| terminal.arrows.as_mut()) {
            *arrows = Arrows::of(machine, region, block)?;
        }
        if !block.is_data() {
            return match shortcut.filter(|_| machine.has_words(block.lead) && block.range == block.shown) {
                Some(shortcut) => shortcut.list(self, block),
                None => region.scan(machine, block, self),
            };
        }
        let mut words = block.shown.clone().step_by(4).map(|start| start..block.shown.end.min(start + 4));
        words
            .try_for_each(|word| self.line(word, Item::Undecoded(DecodeError::Invalid { skip: 4 }, &|| None)))
    }

    /// Lists a block of words that has no relocations.
    #[inline(never)]
    fn words(&mut self, block: &Block<'_, '_>, lines: &mut impl WordLines) -> Result {
        let (region, mut at) = (self.region, block.range.start);
        let part = |range: Range<usize>| Block { range: range.clone(), shown: range, ..*block };
        let mut left = region.bytes[block.range.clone()].as_chunks().0;
        while !left.is_empty() {
            let (mut address, words) = (region.address_of(at), left);
            let (words, page) = (
                &words[..Page::words_from(address).min(words.len())],
                Page::of(address, self.address_digits),
            );
            let (texts, text) = (&mut self.texts, &mut self.out.text);
            for word in words {
                let written = lines.push(word, &page, address, text);
                at += 4;
                if !matches!(written, Written::Whole) || texts.next_mark() < at {
                    text.truncate(text.len() - 1);
                    match written {
                        Written::Whole => {}
                        Written::Branch(target) => texts.push_branch(address, target, text),
                        Written::Columns => {
                            let push = |range, item: Item<'_>| texts.push(range, item, text).map(drop);
                            region.scan(self.subject.machine, &part(at - 4..at), push)?;
                        }
                    }
                    if texts.next_mark() < at {
                        texts.push_note(at - 4..at, text);
                    }
                    text.push(b'\n');
                }
                address = address.wrapping_add(4);
            }
            left = &left[words.len()..];
            self.out.flush_if_full()?;
        }
        region.scan(self.subject.machine, &part(at..block.range.end), self)
    }

    fn heading(&mut self, block: &Block<'_, '_>) {
        let (region, first, text) = (self.region, block.shown.start, &mut self.out.text);
        let symbol = block.symbols.first().map(|(offset, symbol)| (*offset, symbol.name));
        let Some((origin, name)) = symbol.or(region.section.map(|(_, section)| (0, section.name))) else {
            return;
        };
        // A block that goes on from the span before has had its heading.
        if first == block.start || region.selected.iter().any(|selected| selected.start == first) {
            text.push(b'\n');
            let start = text.len();
            text.push_hex(region.address_of(first), self.subject.machine.address_bits() / 4);
            push_place(name, (first - origin) as i64, text);
            text.push(b':');
            self.terminal.iter_mut().for_each(|terminal| terminal.heading(start, text));
            text.push(b'\n');
        }
    }

    fn line(&mut self, range: Range<usize>, item: Item<'_>) -> Result {
        let (text, start) = (&mut self.out.text, range.start);
        let line_start = text.len();
        columns::push(
            self.region.address_of(start),
            self.address_digits,
            &self.region.bytes[range.clone()],
            text,
        );
        let relocations = self.texts.push(range.clone(), item, text)?;
        if self.is_ornate || !relocations.is_empty() {
            self.ornaments(line_start, range, item, relocations)?;
        }
        self.out.text.push(b'\n');
        self.out.flush_if_full()
    }

    /// Finishes the line that starts at `line_start` in the output, and adds those of its relocations.
    #[inline(never)]
    fn ornaments(
        &mut self,
        line_start: usize,
        range: Range<usize>,
        item: Item<'_>,
        relocations: &[Relocation],
    ) -> Result {
        let (Subject { machine, job, image, .. }, text) = (self.subject, &mut self.out.text);
        let mut flags = Default::default();
        if let Item::Inst(inst, setting) = item {
            lines::annotate(
                *machine,
                &job.args.common,
                inst,
                setting,
                &self.region.bytes[range.clone()],
                text,
            )?;
            flags = mc_core::InstrInfo::flags(machine.info(setting), inst);
        }
        if let Some(terminal) = self.terminal.as_mut().filter(|_| !range.is_empty()) {
            terminal.item(line_start, range.start, flags, text);
        }
        for relocation in relocations {
            text.push(b'\n');
            let start = text.len();
            text.push_str("\t\t\t");
            text.push_hex(self.region.address.wrapping_add(relocation.offset), self.address_digits);
            text.push_str(&format!(": {}\t", machine.relocation_names(relocation.kind).join("/")));
            let symbol = image.elf.zip(relocation.symbol).map(|(elf, index)| elf.symbols[index].name);
            push_name(symbol.unwrap_or(b"*ABS*"), text);
            push_offset(relocation.addend.unwrap_or(0), text);
            self.terminal.iter_mut().for_each(|terminal| terminal.relocation(start, range.start, text));
        }
        Ok(())
    }
}

impl<M: Machine> Sink for &mut Listing<'_, M> {
    #[inline(always)]
    fn take(&mut self, range: Range<usize>, item: Item<'_>) -> Result {
        self.line(range, item)
    }
}
