//! The parts of an input that are disassembled, with their symbols.

use std::ops::Range;

use mc_object::SectionFlags;
use mc_object::elf::read::{Elf, Home, Section, Symbol};

use super::machine::{Item, Machine, Sink};
use super::{DisArgs, DisJob};
use crate::failure::{Failure, Result};

/// A section, or all of a raw input.
pub struct Region<'a> {
    /// The section and its index.
    pub section: Option<(usize, &'a Section<'a>)>,
    pub address: u64,
    pub bytes: &'a [u8],
    /// The symbols in it, by offset. Of those at one offset, the best name comes first.
    pub symbols: Vec<(usize, &'a Symbol<'a>)>,
    /// The offsets that the flags select, in order.
    pub selected: Vec<Range<usize>>,
}

/// The bytes from one symbol to the next.
pub struct Block<'r, 'a> {
    pub range: Range<usize>,
    /// The part that is selected; not empty.
    pub shown: Range<usize>,
    /// The symbols at its start.
    pub symbols: &'r [(usize, &'a Symbol<'a>)],
}

impl Block<'_, '_> {
    /// Whether its symbols say that it holds data and not code.
    pub fn is_data(&self) -> bool {
        self.symbols.first().is_some_and(|(_, symbol)| symbol.kind == Symbol::OBJECT)
    }
}

impl<'a> Region<'a> {
    pub fn raw(bytes: &'a [u8], args: &DisArgs) -> Self {
        let mut region = Self {
            section: None,
            address: args.common.base.unwrap_or(0),
            bytes,
            symbols: Vec::new(),
            selected: Vec::new(),
        };
        region.select(0..bytes.len(), args);
        region
    }

    fn select(&mut self, range: Range<usize>, args: &DisArgs) {
        let offset =
            |address: u64| usize::try_from(address.saturating_sub(self.address)).unwrap_or(usize::MAX);
        let range = range.start.max(args.start.map_or(0, offset))
            ..range.end.min(args.stop.map_or(usize::MAX, offset));
        let done = self.selected.last().map_or(0, |last| last.end);
        self.selected.extend(Some(range.start.max(done)..range.end).filter(|range| !range.is_empty()));
    }

    pub fn is_whole(&self) -> bool {
        self.selected.iter().map(Range::len).sum::<usize>() == self.bytes.len()
    }

    pub fn address_of(&self, offset: usize) -> u64 {
        self.address.wrapping_add(offset as u64)
    }

    /// The blocks that have something selected.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'_, 'a>> {
        self.selected.iter().flat_map(move |selected| {
            let mut at = selected.start;
            std::iter::from_fn(move || {
                let after = self.symbols.partition_point(|(offset, _)| *offset <= at);
                let start = after.checked_sub(1).map_or(0, |last| self.symbols[last].0);
                let end = self.symbols.get(after).map_or(self.bytes.len(), |(offset, _)| *offset);
                let symbols =
                    &self.symbols[self.symbols.partition_point(|(offset, _)| *offset < start)..after];
                let shown = at..end.min(selected.end);
                at = shown.end;
                (!shown.is_empty()).then_some(Block { range: start..end, shown, symbols })
            })
        })
    }

    /// Gives `sink` the items of `block` that start in its selected part, with offsets in this region.
    #[inline]
    pub fn scan(&self, machine: &impl Machine, block: &Block<'_, '_>, mut sink: impl Sink) -> Result {
        let (start, shown) = (block.range.start, block.shown.clone());
        machine.scan(&self.bytes[block.range.clone()], &mut |range: Range<usize>, item: Item<'_>| {
            let range = start + range.start..start + range.end;
            if shown.contains(&range.start) { sink.take(range, item) } else { Ok(()) }
        })
    }
}

/// The regions that the flags select: by default, code. For the source of an object, every section.
pub fn of_elf<'a>(elf: &'a Elf<'a>, job: &DisJob<'_>) -> Result<Vec<Region<'a>>> {
    let args = job.args;
    if args.common.base.is_some() {
        return Err(Failure::Usage("--base is for raw input; an ELF file has its own addresses".into()));
    }
    let mut symbols = vec![Vec::new(); elf.sections.len()];
    for symbol in elf
        .symbols
        .iter()
        .filter(|symbol| !symbol.name.is_empty() && !matches!(symbol.kind, Symbol::SECTION | Symbol::FILE))
    {
        let Home::Section(index) = symbol.home else { continue };
        let offset = symbol.value.wrapping_sub(elf.sections[index].address);
        symbols[index].extend(
            usize::try_from(offset)
                .ok()
                .filter(|_| offset <= elf.sections[index].size)
                .map(|offset| (offset, symbol)),
        );
    }
    let is_filtered = !job.matched.is_empty() || args.start.or(args.stop).is_some();
    let wants_all = args.source && elf.is_relocatable && !is_filtered;
    let (section_matches, symbol_matches) = job.matched.split_at(args.sections.len());
    let names = |list: &[String], matches: &[std::cell::Cell<bool>], name: &[u8]| {
        list.iter()
            .zip(matches)
            .filter(|(wanted, _)| wanted.as_bytes() == name)
            .map(|(_, matched)| matched.set(true))
            .count()
            != 0
    };

    let mut regions = Vec::new();
    for ((index, section), mut symbols) in elf.sections.iter().enumerate().zip(symbols) {
        let is_wanted = match &args.sections[..] {
            [] => wants_all || section.flags.contains(SectionFlags::EXECUTE) || !args.symbols.is_empty(),
            wanted => names(wanted, section_matches, section.name),
        };
        if !is_wanted {
            continue;
        }
        // People know a function by its global name with the fewest underscores.
        let rank = |symbol: &Symbol<'_>| {
            (
                symbol.kind != Symbol::FUNCTION,
                symbol.binding == 0,
                symbol.name.iter().take_while(|byte| **byte == b'_').count(),
            )
        };
        symbols.sort_by_key(|(offset, symbol)| (*offset, rank(symbol)));
        symbols.retain(|(offset, _)| *offset <= section.data.len() || section.data.is_empty());
        let mut region = Region {
            section: Some((index, section)),
            address: section.address,
            bytes: section.data,
            symbols,
            selected: Vec::new(),
        };
        if args.symbols.is_empty() {
            region.select(0..section.data.len(), args);
        }
        for place in 0..if args.symbols.is_empty() { 0 } else { region.symbols.len() } {
            let (offset, symbol) = region.symbols[place];
            if names(&args.symbols, symbol_matches, symbol.name) {
                let next =
                    region.symbols[place..].iter().map(|(offset, _)| *offset).find(|next| *next > offset);
                let end = if symbol.size == 0 {
                    next.unwrap_or(usize::MAX)
                } else {
                    offset.saturating_add(symbol.size as usize)
                };
                region.select(offset..end.min(section.data.len()), args);
            }
        }
        if wants_all || !region.selected.is_empty() {
            regions.push(region);
        }
    }
    Ok(regions)
}
