//! From a word to operands: two table lookups, one comparison, and four extractions without a branch.
//!
//! Six bits of the word pick a group, and the group's [`Key`] picks the first two rows that may match. Only a word
//! that is not surely one of them goes on to a [`Guard`], and then to a search, where [`Lists`] take out
//! the operands that are choices.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::field::ones;
use super::guard::{Guard, Relation};
use super::key::{Key, KnownBits, contested, subsets};
use super::lists::Lists;
use super::{Field, Notation, Row};
use crate::inst::{INLINE, Slots};
use crate::{Features, MCInst, Opcode};

const GROUPS: usize = 64;
const MAJOR_MASK: u32 = GROUPS as u32 - 1;
/// Where a field is multiplied to. A vector unit can multiply each lane by its own factor, but cannot shift so.
const TOP: u8 = 26;
/// In place of an entry's index.
const NONE: u16 = u16::MAX;
/// Marks a candidate that a word may not be, though it has the fixed bits. The index is then past the entries.
const UNSURE: u16 = 1 << 15;

/// A number for each inline operand. Copied as a whole, it is known to be aligned, so vector instructions can read it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
struct Lanes([u64; INLINE]);

/// Finds the row of a word, and takes its operands out. Where two rows match, the earlier one wins.
#[derive(Clone, Debug)]
pub struct DecodeTable<N: Notation> {
    major_shift: u32,
    groups: [Group; GROUPS],
    /// Where each group's entries end.
    ends: [u16; GROUPS],
    /// By group, and then in the rows' order.
    entries: Vec<Entry>,
    /// By entry.
    patterns: Vec<Pattern<N>>,
    guarded: Vec<Guarded>,
    lists: Vec<Lists>,
}

/// The words that share their six major bits.
#[derive(Clone, Debug)]
struct Group {
    key: Key,
    /// By key: the first two entries that may match. If either is unsure, the second place instead holds that
    /// entry's index among the `guarded`, marked as unsure, or else `NONE`.
    candidates: Box<[[u16; 2]]>,
}

/// The words of a row on one processor.
#[derive(Clone, Copy, Debug)]
struct Pattern<N: Notation> {
    opcode: Opcode,
    row: &'static Row<N>,
    mask: u32,
    bits: u32,
    /// The bits that decide whether a word with the fixed bits is the row.
    ruled: u32,
    /// Its entry can take the operands out.
    has_lanes: bool,
    /// If its entry can do so with the help of [`Lists`], their index.
    lists: u16,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
struct AlignedSlots(Slots);

/// A pattern in the form that the short cut needs.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct Entry {
    /// Each operand's bits, and in the high half the factor that brings them to `TOP` and scales them. Loads
    /// limit the short cut's speed, so the two share one.
    fields: Lanes,
    /// The operands when those bits are 0.
    lowest: AlignedSlots,
    opcode: Opcode,
    /// The fixed bits, and the top bit of each signed field, which then counts up from its lowest value.
    flips: u32,
    /// The fixed bits' places.
    mask: u32,
}

/// An entry whose words must also pass a guard.
#[derive(Clone, Copy, Debug)]
struct Guarded {
    entry: Entry,
    guard: Guard,
    /// The last operand's index. With a constant here, the compiler merges this path's stores with the short cut's,
    /// which then loses its vector instructions.
    last: u8,
}

fn reaches_top<N: Notation>(field: &Field<N>) -> bool {
    field.shift <= TOP && TOP - field.shift + field.scale < 32
}

/// Whether an entry can take out those of `fields` that have no choices, and [`Lists`] the others.
fn fit_lists<N: Notation>(fields: &[Field<N>]) -> bool {
    let fits = |field: &Field<N>| {
        let has_room = field.choices.map_or(reaches_top(field), |list| list.values.len() == 1 << field.width);
        has_room && field.runs.is_empty() && field.copy.is_none() && !field.is_end
    };
    fields.len() <= INLINE && fields.iter().all(fits)
}

/// Whether an entry can take all of `fields` out at once.
fn fit_lanes<N: Notation>(fields: &[Field<N>]) -> bool {
    let mut copies = 0;
    for field in fields {
        if !field.is_linear() || !reaches_top(field) {
            return false;
        }
        copies += usize::from(field.copy.is_some());
    }
    fields.len() <= INLINE && copies <= 1
}

impl<N: Notation> Pattern<N> {
    fn of(opcode: Opcode, row: &'static Row<N>, features: Features) -> Self {
        let mut mask = row.mask;
        let mut ruled = N::ruled_bits(row);
        for field in row.fields {
            if !features.contains(field.needs) {
                mask |= field.mask();
            } else if field.copy.is_some() {
                ruled |= field.mask();
            }
        }
        Self {
            opcode,
            row,
            mask,
            bits: row.bits & mask,
            ruled,
            has_lanes: fit_lanes(row.fields),
            lists: NONE,
        }
    }

    /// The words that keep the row's rule in the way that the usual ones do: their fields differ in the same bit.
    /// These need no guard.
    fn usual_part(&self) -> Option<Self> {
        let (Relation::Different(usual), [first, second, ..]) = (N::relation(self.row)?, self.row.fields)
        else {
            return None;
        };
        let bit = (usual[0] ^ usual[1]).checked_ilog2().filter(|bit| *bit < first.width.into())?;
        let mask = 1 << bit << first.shift | 1 << bit << second.shift;
        let bits = (usual[0] << first.shift & first.mask() | usual[1] << second.shift & second.mask()) & mask;
        let is_free = (self.mask | self.row.bits) & mask == 0;
        let part = Self { mask: self.mask | mask, bits: self.bits | bits, ruled: 0, ..*self };
        (self.has_lanes && is_free && Guard::of(self.row).is_some()).then_some(part)
    }

    fn known_bits(&self) -> KnownBits {
        let Row { mask, bits, .. } = *self.row;
        KnownBits { zeros: mask & !bits, ones: mask & bits, ruled: self.ruled & !self.mask }
    }

    fn entry(&self) -> Entry {
        let flips = self.bits | self.row.bits;
        let mut entry = Entry { opcode: self.opcode, flips, mask: self.mask, ..Entry::default() };
        if !self.has_lanes && self.lists == NONE {
            return entry;
        }
        let slots = &mut entry.lowest.0;
        slots.len = self.row.fields.len() as u8;
        for (index, field) in self.row.fields.iter().enumerate().take(INLINE) {
            let (variant, zero) = field.stored_zero();
            slots.variants[index] = variant;
            if field.choices.is_some() {
                slots.values[index] = zero;
                continue;
            }
            let place = ones(field.width) << field.shift;
            let sign = field.sign() << field.shift;
            // A pattern may fix some of a field's bits.
            let fixed = i64::from(((self.bits ^ sign) & place & self.mask) >> field.shift) << field.scale;
            slots.values[index] = zero.wrapping_add_signed(field.range().0 + fixed);
            let factor = 1 << (TOP - field.shift + field.scale);
            entry.fields.0[index] = factor << u32::BITS | u64::from(place & !self.mask);
            entry.flips |= sign & !self.mask;
        }
        entry
    }

    /// Takes the operands out of a word that has the fixed bits, and says whether it is the row.
    fn decode(&self, word: u32, out: &mut MCInst) -> bool {
        out.reset(self.opcode);
        let mut previous = 0;
        for field in self.row.fields {
            let Some(stored) = field.extract(word ^ self.row.bits) else { return false };
            let number = if field.is_end { stored - previous } else { stored };
            out.push(field.numbered(number));
            previous = number;
        }
        N::keeps_rule(self.row, |index| out.slots().values[index])
    }
}

/// The bits of `word` that one of an entry's `fields` has, as a number.
#[inline(always)]
fn scaled(word: u32, field: u64) -> u64 {
    ((u64::from(word) & field) * (field >> u32::BITS)) >> TOP
}

impl Entry {
    #[inline(always)]
    fn matches(&self, word: u32) -> bool {
        (word ^ self.flips) & self.mask == 0
    }

    /// One of the values that [`Self::fill`] stores.
    #[inline(always)]
    fn stored(&self, word: u32, index: usize) -> u64 {
        self.lowest.0.values[index].wrapping_add(scaled(word ^ self.flips, self.fields.0[index]))
    }

    /// Stores the operands of `word`.
    #[inline(always)]
    fn fill(&self, word: u32, out: &mut Slots) {
        let Lanes(fields) = { self.fields };
        let AlignedSlots(mut slots) = { self.lowest };
        for (value, field) in slots.values.iter_mut().zip(fields) {
            *value = value.wrapping_add(scaled(word ^ self.flips, field));
        }
        *out = slots;
    }
}

/// Where the six bits lie that every row fixes, and that differ most.
fn best_major_shift<N: Notation>(patterns: &[Pattern<N>]) -> u32 {
    let differing = contested(patterns.iter().map(Pattern::known_bits));
    let useful = patterns.iter().fold(differing, |bits, pattern| bits & pattern.mask);
    (0..=26).max_by_key(|shift| (useful >> shift & MAJOR_MASK).count_ones()).unwrap_or(0)
}

impl<N: Notation> DecodeTable<N> {
    /// The table of those `rows` that a processor with `features` has.
    ///
    /// # Panics
    /// With 32,767 rows or more. A row counts once for each value of the six major bits that it allows.
    pub fn new(rows: impl IntoIterator<Item = (Opcode, &'static Row<N>)>, features: Features) -> Self {
        let mut all = Vec::new();
        let mut lists = Vec::new();
        for (opcode, row) in rows.into_iter().filter(|(_, row)| row.desc.is_available(features)) {
            let mut pattern = Pattern::of(opcode, row, features);
            if !pattern.has_lanes && fit_lists(row.fields) {
                pattern.lists = lists.len() as u16;
                lists.push(Lists::of(row.fields));
            }
            all.extend(pattern.usual_part());
            all.push(pattern);
        }

        let major_shift = N::MAJOR_SHIFT.unwrap_or_else(|| best_major_shift(&all));
        let mut by_major = [const { Vec::new() }; GROUPS];
        for pattern in &all {
            for free in subsets(!pattern.mask >> major_shift & MAJOR_MASK) {
                by_major[(pattern.bits >> major_shift & MAJOR_MASK | free) as usize].push(pattern);
            }
        }

        let groups = by_major.each_ref().map(|patterns| {
            let key = Key::for_rows(patterns.iter().map(|pattern| pattern.known_bits()));
            Group { key, candidates: vec![[NONE; 2]; key.index(u32::MAX) + 1].into() }
        });

        let mut table = Self {
            major_shift,
            groups,
            ends: [0; GROUPS],
            entries: Vec::with_capacity(all.len()),
            patterns: Vec::with_capacity(all.len()),
            guarded: Vec::new(),
            lists,
        };
        for (major, patterns) in by_major.iter().enumerate() {
            table.add_group(major, patterns);
        }
        table
    }

    fn add_group(&mut self, major: usize, patterns: &[&Pattern<N>]) {
        let first = self.entries.len();
        self.patterns.extend(patterns.iter().copied());
        assert!(self.patterns.len() < usize::from(!UNSURE), "a decode table has too many rows");
        self.entries.extend(patterns.iter().map(|pattern| pattern.entry()));
        self.ends[major] = self.entries.len() as u16;
        // Backwards, so that the earliest entries are the ones that stay.
        for index in (first..self.entries.len()).rev() {
            self.add_candidate(index, major);
        }
    }

    /// Puts pattern `index` before the other candidates, at each value of the key that it allows.
    fn add_candidate(&mut self, index: usize, major: usize) {
        let Group { key, ref mut candidates } = self.groups[major];
        let pattern = self.patterns[index];
        let row = pattern.row;
        let words = subsets(key.mask & !pattern.mask).map(|free| pattern.bits | free);
        let listed = index as u16;
        let mut guarded = NONE;

        if pattern.has_lanes {
            let entry = &self.entries[index];
            let has_end = row.fields.iter().any(|field| field.is_end);
            if pattern.ruled & !pattern.mask & !key.mask == 0 && !has_end {
                let mut add = |word| {
                    let pair = &mut candidates[key.index(word)];
                    // An unsure entry's place among the guarded stays where it is.
                    *pair = [listed, if pair[0] & UNSURE == 0 { pair[0] } else { pair[1] }];
                };
                if pattern.ruled == 0 {
                    return words.for_each(add);
                }
                // A rule about bits of the key is settled here, once for each key.
                let copy = Guard::of_copy(row);
                for word in words {
                    let agrees = copy.is_none_or(|copy| copy.holds(word));
                    if agrees && N::keeps_rule(row, |index| entry.stored(word, index)) {
                        add(word);
                    }
                }
                return;
            }
            if let Some(guard) = Guard::of(row) {
                guarded = self.guarded.len() as u16 | UNSURE;
                self.guarded.push(Guarded {
                    entry: *entry,
                    guard,
                    last: row.fields.len().saturating_sub(1) as u8,
                });
            }
        }
        for word in words {
            candidates[key.index(word)] = [listed | UNSURE, guarded];
        }
    }

    #[inline(always)]
    fn major(&self, word: u32) -> usize {
        (word >> N::MAJOR_SHIFT.unwrap_or(self.major_shift) & MAJOR_MASK) as usize
    }

    #[inline(always)]
    fn candidates(&self, word: u32) -> &[u16; 2] {
        let Group { key, candidates } = &self.groups[self.major(word)];
        &candidates[key.index(word)]
    }

    /// The candidate that `word` surely is.
    #[inline(always)]
    fn sure_entry(&self, word: u32, candidates: &[u16; 2]) -> Option<&Entry> {
        let matching =
            |listed: u16| self.entries.get(usize::from(listed)).filter(|entry| entry.matches(word));
        matching(candidates[0]).or_else(|| {
            core::hint::cold_path();
            matching(candidates[1])
        })
    }

    /// Decodes `word` into `out`, and says whether it is an instruction.
    #[inline(always)]
    pub fn decode(&self, word: u32, out: &mut MCInst) -> bool {
        let candidates = self.candidates(word);
        if let Some(entry) = self.sure_entry(word, candidates) {
            entry.fill(word, out.refill(entry.opcode));
            return true;
        }
        core::hint::cold_path();
        if let Some(Guarded { entry, guard, last }) = self.guarded.get(usize::from(candidates[1] ^ UNSURE))
            && entry.matches(word)
            && guard.holds(word)
        {
            let slots = out.refill(entry.opcode);
            entry.fill(word, slots);
            if let Some(size) = guard.size(word) {
                slots.values[usize::from(*last) % INLINE] = size.into();
            }
            return true;
        }
        self.search(word, candidates, out)
    }

    /// Gives `visit` each of `words`, with its instruction if it is one.
    #[inline(always)]
    pub fn decode_each(&self, words: &[u32], mut visit: impl FnMut(u32, Option<&MCInst>)) {
        // `usual` never has modifiers or more than its inline operands, so it needs no clearing.
        let mut usual = MCInst::default();
        let mut other = MCInst::default();
        for &word in words {
            let first = self.entries.get(usize::from(self.candidates(word)[0]));
            let inst = match first.filter(|entry| entry.matches(word)) {
                Some(entry) => {
                    usual.set_opcode(entry.opcode);
                    entry.fill(word, usual.slots_mut());
                    Some(&usual)
                }
                None => self.decode_unusual(word, &mut other),
            };
            visit(word, inst);
        }
    }

    #[cold]
    #[inline(never)]
    fn decode_unusual<'a>(&self, word: u32, out: &'a mut MCInst) -> Option<&'a MCInst> {
        self.decode(word, out).then_some(out)
    }

    #[inline(never)]
    fn search(&self, word: u32, candidates: &[u16; 2], out: &mut MCInst) -> bool {
        // A sure second candidate follows a sure first one, and the word is neither.
        let first = if candidates[1] & UNSURE == 0 { candidates[1] + 1 } else { candidates[0] & !UNSURE };
        (first..self.ends[self.major(word)]).any(|index| {
            let pattern = &self.patterns[usize::from(index)];
            word & pattern.mask == pattern.bits && self.extract(index.into(), word, out)
        })
    }

    /// Takes the operands out of a word that has the fixed bits of entry `index`, and says whether it is that row.
    #[inline]
    fn extract(&self, index: usize, word: u32, out: &mut MCInst) -> bool {
        let pattern = &self.patterns[index];
        let Some(lists) = self.lists.get(usize::from(pattern.lists)) else {
            return pattern.decode(word, out);
        };
        let slots = out.refill(pattern.opcode);
        self.entries[index].fill(word, slots);
        lists.add(word ^ pattern.row.bits, slots) && N::keeps_rule(pattern.row, |index| slots.values[index])
    }
}
