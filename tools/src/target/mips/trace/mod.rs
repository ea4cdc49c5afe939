//! Naming what MIPS code reaches through its registers.
//!
//! An address is built in steps: `lui` and `addiu`, or a load from the GOT and then `jalr`. So each
//! instruction is first cut down to a [`step::Step`], and [`flow`] then carries the known values along
//! every path. A value survives a label only if all paths into it agree, and nothing survives a place
//! that control can reach from out of sight: a symbol, a call's target, or an address that data holds.

mod code;
mod common;
mod flow;
mod known;
mod labels;
mod layout;
mod object;
mod step;
mod value;

use std::ops::Range;

use mc_object::elf::read::Symbol;

use self::code::{Code, StepMaker};
pub use self::layout::Layout;
use super::code::Disassembler;
use crate::dis::image::Note;
use crate::dis::region::Region;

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
        self.bits.get_mut(place / 64).into_iter().for_each(|bits| *bits |= 1 << (place % 64));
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

/// What the instructions in `range` reach, in order of offset.
pub fn notes(
    machine: &Disassembler,
    layout: &Layout<'_>,
    region: &Region<'_>,
    range: Range<usize>,
) -> Vec<Note> {
    let object = layout.image.elf.filter(|file| file.is_relocatable);
    let mut pieces = vec![range.clone(); 1];
    let symbols = &region.symbols[region.symbols.partition_point(|(offset, _)| *offset < range.start)..];
    for (offset, symbol) in symbols.iter().take_while(|(offset, _)| *offset < range.end && object.is_none()) {
        if let Some(last) =
            pieces.last_mut().filter(|last| *offset >= last.start + PIECE && symbol.kind == Symbol::FUNCTION)
        {
            last.end = *offset;
            pieces.push(*offset..range.end);
        }
    }
    // The places that other pieces or data lead to, and those where that would change nothing.
    let (mut entries, mut open) = (Places::new(&range), Places::new(&range));
    layout.pointed_at(region, range.clone()).for_each(|offset| entries.insert(offset));
    let (mut maker, mut notes) = (StepMaker::new(machine, region), Vec::with_capacity(range.len() / 32));
    let mut follow = |piece: &Range<usize>, entries: &mut Places, open: &mut Places| {
        let mut code = Code::decode(&mut maker, piece.clone());
        if let Some(file) = object {
            object::relocate(&mut code, file, &layout.addends, region, piece.clone());
        }
        entries.without(None, piece).for_each(|offset| code.mark_entry(offset));
        let code = flow::follow(code, layout, region);
        code.exits.iter().for_each(|offset| entries.insert(*offset));
        code.open.iter().for_each(|index| open.insert(code.offset_of(*index)));
        code.notes
    };
    pieces.iter().for_each(|piece| notes.extend(follow(piece, &mut entries, &mut open)));
    // A later piece may lead into the middle of an earlier one, which then keeps fewer of its notes.
    let mut withdrawn = Vec::new();
    for piece in &pieces {
        if entries.without(Some(&open), piece).next().is_some() {
            let before = |offset: usize| notes.partition_point(|note: &Note| note.offset() < offset);
            let kept = follow(piece, &mut entries, &mut open);
            let is_lost = |offset: &usize| kept.binary_search_by_key(offset, |note| note.offset()).is_err();
            withdrawn.extend(
                notes[before(piece.start)..before(piece.end)]
                    .iter()
                    .map(|note| note.offset())
                    .filter(is_lost),
            );
        }
    }
    if !withdrawn.is_empty() {
        notes.retain(|note| withdrawn.binary_search(&note.offset()).is_err());
    }
    notes
}
