//! The order of relocations, which linkers give a meaning.

use foldhash::HashMap;
use mc_core::{Endian, SymbolId};
use mc_object::SectionId;
use mc_object::backend::Relocation;

use super::names::{Family, GOT16, HI16, LO16, PCHI16, PCLO16, standard};
use super::slot::Storage;

/// What a relocation is of. Two local symbols of one section are one symbol to the linker.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Section(SectionId),
    Symbol(Option<SymbolId>),
}

/// A subject and the type of a low half.
type Group = (Subject, u32);

fn group(entry: &Relocation, kind: u32) -> Group {
    let subject =
        entry.via_section.map_or(Subject::Symbol(entry.symbol), |(section, _)| Subject::Section(section));
    (subject, kind)
}

/// A low half, and its place among the relocations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Low {
    addend: i64,
    place: usize,
}

struct Lows {
    sorted: HashMap<Group, Vec<Low>>,
    /// The first with each value of the low 16 bits. Few objects need it.
    by_low_bits: Option<HashMap<(Group, u16), Low>>,
}

impl Lows {
    fn new(relocations: &[Relocation]) -> Self {
        let mut sorted = HashMap::<Group, Vec<Low>>::default();
        for (place, entry) in relocations.iter().enumerate() {
            if matches!(standard(entry.kind), LO16 | PCLO16) && !entry.is_explicit {
                sorted
                    .entry(group(entry, entry.kind))
                    .or_default()
                    .push(Low { addend: entry.final_addend(), place });
            }
        }
        for lows in sorted.values_mut() {
            lows.sort_unstable();
        }
        Self { sorted, by_low_bits: None }
    }

    /// The low half for the high one at `place`, and the addend that the high one then has.
    fn partner(&mut self, group: Group, addend: i64, place: usize) -> Option<(Low, i64)> {
        let lows = self.sorted.get(&group)?;
        let after = lows.partition_point(|low| *low < Low { addend, place });
        let same = |index: usize| lows.get(index).filter(|low| low.addend == addend);
        if let Some(&low) = same(after).or_else(|| same(after.checked_sub(1)?)) {
            return Some((low, addend));
        }
        // The linker takes only 16 bits from the low half, so any that has the same ones is exact.
        let by_low_bits = self.by_low_bits.get_or_insert_with(|| {
            let mut index = HashMap::default();
            for (&group, lows) in &self.sorted {
                for &low in lows {
                    index.entry((group, low.addend as u16)).or_insert(low);
                }
            }
            index
        });
        if let Some(&low) = by_low_bits.get(&(group, addend as u16)) {
            return Some((low, addend));
        }
        // Otherwise it is meant for a neighbour, as `%hi(x)` is for `%lo(x+4)`.
        let neighbour = lows.get(after).filter(|low| low.addend.wrapping_sub(addend) < 0x8000)?;
        Some((*neighbour, neighbour.addend))
    }
}

/// The type of the low half that `entry` needs, if it is a high one.
#[inline]
fn partner_type(entry: &Relocation) -> Option<u32> {
    match standard(entry.kind) {
        _ if entry.is_explicit => None,
        GOT16 if !entry.is_local => None,
        HI16 | GOT16 => Family::of(entry.kind).counterpart(LO16),
        PCHI16 => Some(PCLO16),
        _ => None,
    }
}

/// Whether each high half has its low one right after it, as macros make them.
fn are_all_paired(entries: &[Relocation]) -> bool {
    let mut entries = entries.iter();
    while let Some(high) = entries.next() {
        let Some(kind) = partner_type(high) else { continue };
        let fits = |low: &Relocation| {
            low.kind == kind
                && !low.is_explicit
                && group(high, kind) == group(low, kind)
                && high.final_addend() == low.final_addend()
        };
        if !entries.next().is_some_and(fits) {
            return false;
        }
    }
    true
}

/// An o32 addend is split between a high and a low half, so a linker takes the rest of a `%hi`'s
/// addend from the next `%lo`. This moves each high half to just before a low half that fits it.
pub(super) fn pair_halves(relocations: &mut [Relocation], data: &mut [u8], endian: Endian) {
    if are_all_paired(relocations) {
        return;
    }
    let mut lows = Lows::new(relocations);
    // Each entry's rank and place. The one at a place ranks after the high halves that move there.
    let mut ranked = Vec::with_capacity(relocations.len());
    for (place, entry) in relocations.iter_mut().enumerate() {
        let Some(kind) = partner_type(entry) else {
            ranked.push((2 * place + 1, place));
            continue;
        };
        let addend = entry.final_addend();
        let mut new_place = place;
        if let Some((low, new_addend)) = lows.partner(group(entry, kind), addend, place) {
            entry.addend = entry.addend.wrapping_add(new_addend.wrapping_sub(addend));
            new_place = low.place;
        } else {
            // Named by its section, it could be taken for the partner of another symbol's low half.
            entry.via_section = None;
        }
        if let Some(word) = data.get_mut(entry.offset as usize..).and_then(|rest| rest.get_mut(..4)) {
            let stored = |bits: u32| Storage::of_relocation(entry.kind).stored(bits, endian);
            let half = entry.final_addend().wrapping_add(0x8000) as u32 >> 16;
            endian.write(endian.read(word) & !stored(0xffff) | stored(half), word);
        }
        ranked.push((2 * new_place, place));
    }
    ranked.sort();
    permute(relocations, ranked.into_iter().map(|(_, place)| place).collect());
}

/// Gives each place the entry from that place's source. A sorted copy would double the largest list of a run.
fn permute(entries: &mut [Relocation], mut sources: Vec<usize>) {
    for first in 0..entries.len() {
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            entries.swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

/// n64 holds up to three types in one entry, where n32 writes one entry for each.
pub(super) fn pack_combined(relocations: &mut Vec<Relocation>) {
    relocations.dedup_by(|next, first| {
        let follows = next.offset == first.offset
            && next.symbol.is_none()
            && next.addend == 0
            && first.kind != 0
            && first.kind >> 16 == 0;
        if follows {
            first.kind |= next.kind << if first.kind >> 8 == 0 { 8 } else { 16 };
        }
        follows
    });
}
