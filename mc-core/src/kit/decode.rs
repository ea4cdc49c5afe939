//! From a word to operands: two table lookups, one comparison, and four extractions without a branch.
//!
//! Six bits of the word pick a group, and the group's [`Key`] picks the first two rows that may match. Only a word
//! that is not surely one of them goes on to a check of rules, and then to a search.

use alloc::vec;
use alloc::vec::Vec;

use super::field::ones;
use super::key::{Key, KnownBits, contested, subsets};
use super::{Field, Notation, Row};
use crate::inst::{INLINE, Slots};
use crate::{Features, MCInst, Opcode};

const GROUPS: usize = 64;
const MAJOR_MASK: u32 = GROUPS as u32 - 1;
/// Where a field is multiplied to. A vector unit can multiply each lane by its own factor, but cannot shift so.
const TOP: u8 = 26;
/// In place of an entry's index.
const NONE: u16 = u16::MAX;
/// Marks a candidate whose operands need a second look. It puts the index past the entries, so the short cut fails.
const UNSURE: u16 = 1 << 15;

/// A number for each inline operand. Copied as a whole, it is known to be aligned, so vector instructions can read it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub struct Lanes(pub [u64; INLINE]);

/// Finds the row of a word, and takes its operands out. Where two rows match, the earlier one wins.
#[derive(Clone, Debug)]
pub struct DecodeTable<N: Notation> {
    major_shift: u32,
    groups: [Group; GROUPS],
    /// Where each group's entries end.
    ends: [u16; GROUPS],
    /// By key: the first two entries that may match.
    candidates: Vec<[u16; 2]>,
    /// By group, and then in the rows' order.
    entries: Vec<Entry>,
    /// By entry.
    patterns: Vec<Pattern<N>>,
}

/// The key of the words that share their six major bits, and where its values start among the candidates.
#[derive(Clone, Copy, Debug, Default)]
struct Group {
    factor: u64,
    mask: u32,
    start: u32,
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
    extraction: Extraction,
}

/// How a row's operands are taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extraction {
    /// All at once, by its entry.
    Lanes,
    /// The same, if the bits from the first place on equal the `mask` from the second.
    LanesWithCopy { shift: u8, copy: u8, mask: u8 },
    /// The same, and the last operand is then an end, from which the one before is taken off.
    LanesWithEnd,
    /// One field at a time.
    Fields,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
struct AlignedSlots(Slots);

/// A pattern in the form that the short cut needs.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct Entry {
    /// Each operand's bits, and the factor that brings them to `TOP` and scales them.
    masks: Lanes,
    factors: Lanes,
    /// The operands when those bits are 0.
    lowest: AlignedSlots,
    opcode: Opcode,
    /// The fixed bits, and the top bit of each signed field, which then counts up from its lowest value.
    flips: u32,
    /// The fixed bits' places.
    mask: u32,
}

impl Extraction {
    fn of<N: Notation>(fields: &[Field<N>]) -> Self {
        let mut extraction = Self::Lanes;
        for (index, field) in fields.iter().enumerate() {
            let reaches_top = field.shift <= TOP && TOP - field.shift + field.scale < 32;
            extraction = match (extraction, field.copy, field.is_end) {
                _ if index == INLINE || !field.is_linear() || !reaches_top => return Self::Fields,
                (_, None, false) => extraction,
                (Self::Lanes, Some(copy), false) if field.width <= 8 => {
                    Self::LanesWithCopy { shift: field.shift, copy, mask: ones(field.width) as u8 }
                }
                (Self::Lanes, None, true) if index == INLINE - 1 => Self::LanesWithEnd,
                _ => return Self::Fields,
            };
        }
        extraction
    }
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
        Self { opcode, row, mask, bits: row.bits, ruled, extraction: Extraction::of(row.fields) }
    }

    fn known_bits(&self) -> KnownBits {
        let Row { mask, bits, .. } = *self.row;
        KnownBits { zeros: mask & !bits, ones: bits, ruled: self.ruled & !self.mask }
    }

    fn entry(&self) -> Entry {
        let mut entry = Entry { opcode: self.opcode, flips: self.bits, mask: self.mask, ..Entry::default() };
        if self.extraction == Extraction::Fields {
            return entry;
        }
        let slots = &mut entry.lowest.0;
        slots.len = self.row.fields.len() as u8;
        for (index, field) in self.row.fields.iter().enumerate().take(INLINE) {
            let place = ones(field.width) << field.shift;
            let sign = field.sign() << field.shift;
            // A pattern may fix some of a field's bits.
            let fixed = i64::from(((self.bits ^ sign) & place & self.mask) >> field.shift) << field.scale;
            let (variant, zero) = field.stored_zero();
            slots.variants[index] = variant;
            slots.values[index] = zero.wrapping_add_signed(field.range().0 + fixed);
            entry.masks.0[index] = (place & !self.mask).into();
            entry.factors.0[index] = 1 << (TOP - field.shift + field.scale);
            entry.flips |= sign & !self.mask;
        }
        entry
    }

    /// Takes the operands out of a word that has the fixed bits, and says whether it is the row.
    #[inline(always)]
    fn decode_lanes(&self, entry: &Entry, word: u32, out: &mut MCInst) -> bool {
        if let Extraction::LanesWithCopy { shift, copy, mask } = self.extraction
            && (word >> shift ^ word >> copy) as u8 & mask != 0
        {
            return false;
        }
        let slots = entry.fill(word, out);
        if self.extraction == Extraction::LanesWithEnd {
            slots.values[INLINE - 1] = slots.values[INLINE - 1].wrapping_sub(slots.values[INLINE - 2]);
        }
        N::keeps_rule(self.row, out)
    }

    /// The same for any row.
    fn decode_fields(&self, word: u32, out: &mut MCInst) -> bool {
        out.reset(self.opcode);
        let mut previous = 0;
        for field in self.row.fields {
            let Some(stored) = field.extract(word) else { return false };
            let number = if field.is_end { stored - previous } else { stored };
            out.push(field.numbered(number));
            previous = number;
        }
        N::keeps_rule(self.row, out)
    }
}

impl Entry {
    #[inline(always)]
    fn matches(&self, word: u32) -> bool {
        (word ^ self.flips) & self.mask == 0
    }

    #[inline(always)]
    fn fill<'a>(&self, word: u32, out: &'a mut MCInst) -> &'a mut Slots {
        let flipped = u64::from(word ^ self.flips);
        let Lanes(masks) = { self.masks };
        let Lanes(factors) = { self.factors };
        let target = out.refill(self.opcode);
        let AlignedSlots(mut slots) = { self.lowest };
        for (index, value) in slots.values.iter_mut().enumerate() {
            // The vector unit multiplies only numbers of 32 bits.
            let factor = factors[index] & u64::from(u32::MAX);
            *value = value.wrapping_add(((flipped & masks[index]) * factor) >> TOP);
        }
        *target = slots;
        target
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
        for (opcode, row) in rows.into_iter().filter(|(_, row)| row.desc.is_available(features)) {
            let pattern = Pattern::of(opcode, row, features);
            if let Some((mask, bits)) = N::usual_words(row) {
                all.push(Pattern { mask: pattern.mask | mask, bits: row.bits | bits, ruled: 0, ..pattern });
            }
            all.push(pattern);
        }

        let major_shift = N::MAJOR_SHIFT.unwrap_or_else(|| best_major_shift(&all));
        let mut by_major = [const { Vec::new() }; GROUPS];
        for pattern in &all {
            for free in subsets(!pattern.mask >> major_shift & MAJOR_MASK) {
                by_major[(pattern.bits >> major_shift & MAJOR_MASK | free) as usize].push(pattern);
            }
        }

        let mut table = Self {
            major_shift,
            groups: [Group::default(); GROUPS],
            ends: [0; GROUPS],
            candidates: vec![[NONE; 2]],
            entries: Vec::with_capacity(all.len()),
            patterns: Vec::with_capacity(all.len()),
        };
        for (major, patterns) in by_major.iter().enumerate() {
            table.add_group(major, patterns);
        }
        table
    }

    fn add_group(&mut self, major: usize, patterns: &[&Pattern<N>]) {
        let known: Vec<_> = patterns.iter().map(|pattern| pattern.known_bits()).collect();
        let key = Key::for_rows(&known);
        let start = self.candidates.len();
        self.groups[major] = Group { factor: key.factor, mask: key.mask, start: start as u32 };
        self.candidates.resize(start + key.index(u32::MAX) + 1, [NONE; 2]);
        let candidates = &mut self.candidates[start..];

        let first = self.entries.len();
        self.entries.extend(patterns.iter().map(|pattern| pattern.entry()));
        self.patterns.extend(patterns.iter().copied());
        assert!(self.entries.len() < usize::from(!UNSURE), "a decode table has too many rows");
        self.ends[major] = self.entries.len() as u16;

        let mut scratch = MCInst::default();
        // Backwards, so that the earliest entries are the ones that stay.
        for index in (first..self.entries.len()).rev() {
            let pattern = &self.patterns[index];
            let entry = &self.entries[index];
            // A rule about bits of the key is settled here, once for each key.
            let is_settled = pattern.ruled & !pattern.mask & !key.mask == 0;
            let asks = is_settled && pattern.ruled != 0 && pattern.extraction != Extraction::Fields;
            let has_short_cut =
                matches!(pattern.extraction, Extraction::Lanes | Extraction::LanesWithCopy { .. });
            let listed = index as u16 | if is_settled && has_short_cut { 0 } else { UNSURE };
            for free in subsets(key.mask & !pattern.mask) {
                let word = pattern.bits | free;
                if !asks || pattern.decode_lanes(entry, word, &mut scratch) {
                    let pair = &mut candidates[key.index(word)];
                    // The short cut must not pass over an unsure candidate.
                    *pair = [listed, pair[0] | listed & UNSURE];
                }
            }
        }
    }

    #[inline(always)]
    fn major(&self, word: u32) -> usize {
        (word >> N::MAJOR_SHIFT.unwrap_or(self.major_shift) & MAJOR_MASK) as usize
    }

    #[inline(always)]
    fn candidates(&self, word: u32) -> &[u16; 2] {
        let Group { factor, mask, start } = self.groups[self.major(word)];
        &self.candidates[start as usize + Key { mask, factor }.index(word)]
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
        let Some(entry) = self.sure_entry(word, candidates) else {
            return self.decode_unsure(word, candidates[0], out);
        };
        entry.fill(word, out);
        true
    }

    /// The opcode of `word`, if it can be told without taking an operand out. `None` leaves the question to
    /// [`Self::decode`]: the word may still be an instruction.
    #[inline(always)]
    pub fn opcode(&self, word: u32) -> Option<Opcode> {
        self.sure_entry(word, self.candidates(word)).map(|entry| entry.opcode)
    }

    /// Tries the first candidate. It is apart from the search, so that it needs few registers.
    #[cold]
    #[inline(never)]
    fn decode_unsure(&self, word: u32, listed: u16, out: &mut MCInst) -> bool {
        let index = usize::from(listed & !UNSURE);
        if let Some(pattern) = self.patterns.get(index)
            && let Some(entry) = self.entries.get(index)
            && entry.matches(word)
            && pattern.extraction != Extraction::Fields
            && pattern.decode_lanes(entry, word, out)
        {
            return true;
        }
        self.search(word, index, out)
    }

    #[cold]
    #[inline(never)]
    fn search(&self, word: u32, first: usize, out: &mut MCInst) -> bool {
        (first..self.ends[self.major(word)].into()).any(|index| {
            let pattern = &self.patterns[index];
            word & pattern.mask == pattern.bits && pattern.decode_fields(word, out)
        })
    }
}
