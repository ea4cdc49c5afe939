//! The order of relocations, which linkers give a meaning.

use foldhash::HashMap;
use mc_core::{Endian, SymbolId};
use mc_object::backend::Relocation;

use super::names::{GOT16, HI16, LO16, PCHI16, PCLO16};

/// An o32 addend is split between a high and a low half, so a linker takes the rest of a `%hi`'s
/// addend from the next `%lo`. This moves each high half to just before a low half that fits it.
pub(super) fn pair_halves(relocations: &mut Vec<Relocation>, data: &mut [u8], endian: Endian) {
    let partner = |high: &Relocation| match high.kind {
        _ if high.is_explicit => None,
        HI16 => Some(LO16),
        GOT16 if high.is_local => Some(LO16),
        PCHI16 => Some(PCLO16),
        _ => None,
    };
    // Those of one symbol and type, by addend and then by place.
    let mut lows = HashMap::<(Option<SymbolId>, u32), Vec<(i64, usize)>>::default();
    for (place, low) in relocations
        .iter()
        .enumerate()
        .filter(|(_, low)| matches!(low.kind, LO16 | PCLO16) && !low.is_explicit)
    {
        lows.entry((low.symbol, low.kind)).or_default().push((low.addend, place));
    }
    lows.values_mut().for_each(|lows| lows.sort_unstable());

    let mut order: Vec<(usize, bool, Relocation)> = Vec::with_capacity(relocations.len());
    for (place, mut entry) in relocations.drain(..).enumerate() {
        let Some(kind) = partner(&entry) else {
            order.push((place, true, entry));
            continue;
        };
        let lows = lows.get(&(entry.symbol, kind)).map_or(&[][..], Vec::as_slice);
        // The same addend further on, or earlier; or else the next larger one, as in `%hi(x)` with `%lo(x+4)`.
        let after = lows.partition_point(|low| *low < (entry.addend, place));
        let same = |index: usize| lows.get(index).filter(|low| low.0 == entry.addend);
        let low = same(after).or_else(|| same(after.wrapping_sub(1))).or(lows.get(after)).or(lows.last());
        match low {
            Some(&(addend, _)) => entry.addend = addend,
            // Named by its section, it could be taken for the partner of another symbol's low half.
            None => entry.via_section = None,
        }
        if let Some(word) = data.get_mut(entry.offset as usize..).and_then(|rest| rest.get_mut(..4)) {
            endian.write(
                endian.read(word) & !0xffff | entry.final_addend().wrapping_add(0x8000) as u64 >> 16 & 0xffff,
                word,
            );
        }
        order.push((low.map_or(place, |low| low.1), false, entry));
    }
    order.sort_by_key(|(place, is_anchor, _)| (*place, *is_anchor));
    relocations.extend(order.into_iter().map(|(.., entry)| entry));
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
