//! Naming what MIPS code reaches through its registers.
//!
//! An address is built in steps: `lui` and `addiu`, or a load from the GOT and then `jalr`. So each
//! instruction is first cut down to a [`step::Step`], and [`flow`] then carries the known values along
//! every path. A value survives a label only if all paths into it agree, and nothing survives a place
//! that control can reach from out of sight: a symbol, a call's target, an address that data holds, or
//! wherever a [`computed`] jump may land.

mod code;
mod computed;
mod entering;
mod flow;
mod known;
mod labels;
mod layout;
mod mips16;
mod object;
pub mod step;
mod value;
mod word;

use std::ops::Range;

use mc_disasm::machine::{Note, Region, Tracer};
use mc_disasm::shape::ShapeMap;
use mc_object::elf::read::Symbol;

use self::code::{Code, StepMaker};
pub use self::layout::Layout;
use self::word::WordRecipe;
use super::MIPS16;

/// Code is followed in pieces of whole functions, of about this size, so that the steps stay in the cache.
const PIECE: usize = 16 << 10;

/// A set of the even offsets in a range.
struct Places {
    start: usize,
    bits: Vec<u64>,
}

impl Places {
    fn new(range: &Range<usize>) -> Self {
        Self { start: range.start, bits: vec![0; range.len().div_ceil(128)] }
    }

    fn insert(&mut self, offset: usize) {
        let place = offset.wrapping_sub(self.start) / 2;
        if let Some(bits) = self.bits.get_mut(place / 64) {
            *bits |= 1 << (place % 64);
        }
    }

    /// Those in `range` that `other` does not have.
    fn without(&self, other: Option<&Self>, range: &Range<usize>) -> impl Iterator<Item = usize> {
        let groups = (range.start - self.start) / 128..(range.end - self.start).div_ceil(128);
        let offsets = groups.flat_map(move |group| {
            let bits = self.bits[group] & !other.map_or(0, |other| other.bits[group]);
            ones(bits).map(move |bit| self.start + 2 * (64 * group + bit))
        });
        offsets.filter(|offset| range.contains(offset))
    }
}

/// The indices of the bits that are set.
#[inline(always)]
fn ones(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        index
    })
}

/// What one stretch of code leaves for the next.
#[derive(Default)]
struct Kept {
    /// By shape.
    word_recipes: Vec<Option<WordRecipe>>,
    /// Only its memory is of use.
    code: Code,
}

impl Layout<'_> {
    fn trace(
        &self,
        region: &Region<'_>,
        range: Range<usize>,
        shapes: &ShapeMap,
        kept: &mut Kept,
    ) -> Vec<Note> {
        let Kept { word_recipes, code } = kept;
        let object = self.image.elf().filter(|file| file.is_relocatable);
        let pieces = if object.is_some() { vec![range.clone(); 1] } else { pieces(region, &range) };
        // The places that other pieces or data lead to, and those where that would change nothing.
        let mut entries = Places::new(&range);
        let mut open = Places::new(&range);
        for offset in self.pointers_into(region, range.clone()) {
            entries.insert(offset);
        }
        let mut maker = StepMaker::new(self, region, shapes, word_recipes);
        let addends = object.zip(region.section).map(|(file, (_, section))| self.addends(file, section));
        let addends = addends.unwrap_or_default();
        let mut follow =
            |piece: &Range<usize>, entries: &mut Places, open: &mut Places, notes: &mut Vec<Note>| {
                code.decode(&mut maker, piece.clone());
                if let Some(file) = object {
                    object::relocate(code, file, &addends, region, piece.clone());
                }
                if !code.loads.is_empty() {
                    let values = object.map(|_| object::words(&addends, region)).unwrap_or_default();
                    code.fill_loads(self, region, |offset| values.get(&offset).copied());
                }
                for offset in entries.without(None, piece) {
                    code.mark_entry(offset);
                }
                flow::follow(code, self, region);
                for offset in &code.exits {
                    entries.insert(*offset);
                }
                for landing in computed::landings(code, self, region) {
                    for offset in (landing.start.max(range.start)..landing.end.min(range.end)).step_by(2) {
                        entries.insert(offset);
                    }
                }
                for index in &code.open {
                    open.insert(code.offset_of(*index));
                }
                notes.append(&mut code.notes);
            };
        let mut notes = Vec::with_capacity(range.len() / 32);
        for piece in &pieces {
            follow(piece, &mut entries, &mut open, &mut notes);
        }
        // A later piece may lead into the middle of an earlier one, which then keeps fewer of its notes.
        let mut withdrawn = Vec::new();
        for piece in &pieces {
            if entries.without(Some(&open), piece).next().is_none() {
                continue;
            }
            let mut kept = Vec::new();
            follow(piece, &mut entries, &mut open, &mut kept);
            let before = |offset: usize| notes.partition_point(|note| note.offset() < offset);
            let offsets = notes[before(piece.start)..before(piece.end)].iter().map(Note::offset);
            withdrawn
                .extend(offsets.filter(|offset| kept.binary_search_by_key(offset, Note::offset).is_err()));
        }
        if !withdrawn.is_empty() {
            notes.retain(|note| withdrawn.binary_search(&note.offset()).is_err());
        }
        notes
    }
}

impl Tracer for Layout<'_> {
    fn notes(&self, region: &Region<'_>, range: Range<usize>, shapes: &ShapeMap) -> Vec<Note> {
        shapes.with_kept(|kept| self.trace(region, range, shapes, kept))
    }

    fn is_self_contained(&self, region: &Region<'_>, part: &Range<usize>, around: &Range<usize>) -> bool {
        // Relocations and compressed code have ways into a function that the low half of a word does not show.
        let has_only_words = !self.machine.has_compressed()
            && self.image.elf().is_none_or(|file| !file.is_relocatable)
            && region.symbols.iter().all(|(offset, _)| offset % 4 == 0);
        // A computed jump may lead past a plain label.
        let is_cut = |offset: usize| {
            offset != 0 && offset < region.bytes.len() && computed::has_plain_label(&region.block_at(offset))
        };
        has_only_words
            && !is_cut(part.start)
            && !is_cut(part.end)
            && !entering::is_entered_midway(self, region, part, around)
    }

    fn pointed_at(&self, region: &Region<'_>) -> Vec<usize> {
        let mut offsets: Vec<usize> = self.pointers_into(region, 0..region.bytes.len()).collect();
        if self.machine.has(MIPS16) {
            offsets.extend(mips16::cases(self.machine, region));
            offsets.sort_unstable();
            offsets.dedup();
        }
        offsets
    }
}

/// `range`, cut at the starts of functions.
fn pieces(region: &Region<'_>, range: &Range<usize>) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = range.start;
    let symbols = &region.symbols[region.symbols.partition_point(|(offset, _)| *offset < range.start)..];
    for (offset, symbol) in symbols.iter().take_while(|(offset, _)| *offset < range.end) {
        if *offset >= start + PIECE && symbol.kind == Symbol::FUNCTION && !mips16::is_inside_function(symbol)
        {
            pieces.push(start..*offset);
            start = *offset;
        }
    }
    pieces.push(start..range.end);
    pieces
}
