//! The order of relocations, which linkers give a meaning.

use foldhash::HashMap;
use mc_core::Endian;
use mc_object::backend::Relocation;

use super::names::{GOT16, HI16, LO16, PCHI16, PCLO16, in_micromips, is_micro, standard};
use super::slot::Storage;

/// An o32 addend is split between a high and a low half, so a linker takes the rest of a `%hi`'s
/// addend from the next `%lo`. This moves each high half to just before a low half that fits it.
pub(super) fn pair_halves(relocations: &mut Vec<Relocation>, data: &mut [u8], endian: Endian) {
    let partner = |high: &Relocation| match standard(high.kind) {
        _ if high.is_explicit => None,
        GOT16 if !high.is_local => None,
        HI16 | GOT16 if is_micro(high.kind) => in_micromips(LO16),
        HI16 | GOT16 => Some(LO16),
        PCHI16 => Some(PCLO16),
        _ => None,
    };
    // Two local symbols of one section are one symbol to the linker.
    let key =
        |entry: &Relocation, kind| (entry.via_section.map(|(section, _)| section).ok_or(entry.symbol), kind);
    let mut lows = HashMap::<_, Vec<(i64, usize)>>::default();
    for (place, low) in relocations
        .iter()
        .enumerate()
        .filter(|(_, low)| matches!(standard(low.kind), LO16 | PCLO16) && !low.is_explicit)
    {
        lows.entry(key(low, low.kind)).or_default().push((low.final_addend(), place));
    }
    lows.values_mut().for_each(|lows| lows.sort_unstable());
    let mut by_low_bits = None;

    let mut order: Vec<(usize, bool, Relocation)> = Vec::with_capacity(relocations.len());
    for (place, mut entry) in relocations.drain(..).enumerate() {
        let Some(kind) = partner(&entry) else {
            order.push((place, true, entry));
            continue;
        };
        let (all, group, addend) = (&lows, key(&entry, kind), entry.final_addend());
        let lows = all.get(&group).map_or(&[][..], Vec::as_slice);
        let after = lows.partition_point(|low| *low < (addend, place));
        let same = |index: usize| lows.get(index).filter(|low| low.0 == addend);
        // The linker takes only 16 bits from the low half, so any that has the same ones is exact.
        let exact = same(after).or_else(|| same(after.wrapping_sub(1))).or_else(|| {
            let each = || {
                all.iter()
                    .flat_map(|(group, lows)| lows.iter().rev().map(move |low| ((*group, low.0 as u16), low)))
            };
            by_low_bits
                .get_or_insert_with(|| each().collect::<HashMap<_, _>>())
                .get(&(group, addend as u16))
                .copied()
        });
        // Otherwise it is meant for a neighbour, as `%hi(x)` is for `%lo(x+4)`.
        let neighbour = lows.get(after).filter(|low| exact.is_none() && low.0.wrapping_sub(addend) < 0x8000);
        let low = exact.or(neighbour);
        entry.addend = entry.addend.wrapping_add(neighbour.map_or(0, |low| low.0.wrapping_sub(addend)));
        if low.is_none() {
            // Named by its section, it could be taken for the partner of another symbol's low half.
            entry.via_section = None;
        }
        if let Some(word) = data.get_mut(entry.offset as usize..).and_then(|rest| rest.get_mut(..4)) {
            let stored = |bits: u32| Storage::of_relocation(entry.kind).stored(bits, endian);
            let half = entry.final_addend().wrapping_add(0x8000) as u32 >> 16;
            endian.write(endian.read(word) & !stored(0xffff) | stored(half), word);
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
