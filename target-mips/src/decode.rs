//! The decoder: two table lookups, one comparison, and four extractions without a branch.
//!
//! Bits are moved by multiplying, not by shifting, as a vector unit can multiply each lane by its own factor.

use mc_core::support::{INLINE, Slots};
use mc_core::{DecodeError, Decoder, Endian, MCInst, Opcode, SubtargetInfo};

use crate::isa::row::{Row, Rule};
use crate::{Subtarget, isa};

/// No field starts higher, so every field can be multiplied up to here.
const TOP: u8 = 21;

/// Decodes the instructions of one CPU. Making one builds its tables, so keep it.
#[derive(Clone, Debug)]
pub struct MipsDecoder {
    groups: [Group; 64],
    /// By key: the first entry that may match.
    first: Vec<u16>,
    /// By major opcode, and then in the tables' order.
    entries: Vec<Entry>,
    /// By entry: the bits that are fixed on this CPU, and their values.
    patterns: Vec<(u32, u32)>,
    endian: Endian,
}

/// How the words of one major opcode are told apart.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
struct Group {
    /// The bits that make the key, and the factor that brings them together at `TOP`.
    mask: u32,
    factor: u32,
    /// Where its keys start in `first`.
    start: u32,
    /// Where its entries end.
    end: u32,
}

impl Group {
    fn of(major: u32) -> Self {
        let (mask, factor) = match major {
            // SPECIAL and SPECIAL3: the function and `sa`.
            0 | 31 => (0x7ff, 1 << TOP),
            // REGIMM and PCREL: `rt`.
            1 | 59 => (31 << 16, 1 << 5),
            // COP1: the function, and `rs` above it.
            17 => (31 << 21 | 0x3f, 1 << TOP | 1 << 6),
            // COP0 and COP2: `rs`.
            16 | 18 => (31 << 21, 1),
            // COP1X and SPECIAL2: the function.
            19 | 28 => (0x3f, 1 << TOP),
            _ => (0, 0),
        };
        Self { mask, factor, start: 0, end: 0 }
    }

    #[inline(always)]
    fn key(&self, word: u32) -> usize {
        ((word & self.mask).wrapping_mul(self.factor) >> TOP) as usize
    }
}

/// A row in the form that decoding needs.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct Entry {
    /// Each operand's bits, and the factor that brings them to `TOP` and scales them.
    masks: [u64; INLINE],
    factors: [u64; INLINE],
    /// The operands when those bits are 0.
    lowest: Slots,
    opcode: Opcode,
    /// The words that are this row with no need for a second look at their operands.
    sure_mask: u32,
    sure_bits: u32,
    /// Flipping a signed field's top bit makes it count up from its lowest value.
    signs: u32,
}

impl Entry {
    fn of(opcode: Opcode, row: &Row, mask: u32) -> Self {
        let is_plain = row.fields.iter().all(|field| field.copy.is_none() && !field.is_end);
        let (sure_mask, sure_bits) = match row.traits.rule {
            Rule::Any if is_plain => (mask, row.bits),
            // The usual `jalr` links to `$ra`, and a source such as `$25` differs from that in bit 1.
            Rule::Different => (mask | 31 << 11 | 2 << 21, row.bits | 31 << 11),
            _ => (0, 1),
        };
        let mut entry = Self { opcode, sure_mask, sure_bits, ..Self::default() };
        entry.lowest.len = row.fields.len() as u8;
        for (index, field) in row.fields.iter().enumerate() {
            let (variant, zero) = field.stored_zero();
            (entry.lowest.variants[index], entry.lowest.values[index]) =
                (variant, zero.wrapping_add_signed(field.range().0));
            entry.masks[index] = ((1 << field.width) - 1) << field.shift;
            entry.factors[index] = 1 << (TOP - field.shift + field.scale);
            entry.signs |= u32::from(field.signed) << (field.shift + field.width - 1);
        }
        entry
    }

    #[inline(always)]
    fn values(&self, word: u32) -> [u64; INLINE] {
        let word = u64::from(word ^ self.signs);
        std::array::from_fn(|index| {
            let moved = (word & self.masks[index]) * (self.factors[index] & u64::from(u32::MAX));
            self.lowest.values[index].wrapping_add(moved >> TOP)
        })
    }

    /// The operands, if the word keeps the row's rules.
    fn checked_slots(&self, word: u32) -> Option<Slots> {
        let row = isa::row(self.opcode)?;
        let (mut slots, mut numbers) = (Slots { values: self.values(word), ..self.lowest }, [0; INLINE]);
        for (index, field) in row.fields.iter().enumerate() {
            if field.is_end {
                slots.values[index] = slots.values[index].wrapping_sub(slots.values[index - 1]);
            }
            numbers[index] = slots.values[index].wrapping_sub(field.stored_zero().1) as i64;
            if field.copy.is_some_and(|shift| i64::from(word >> shift & 31) != numbers[index]) {
                return None;
            }
        }
        row.traits.rule.check(numbers).ok().map(|()| slots)
    }
}

impl MipsDecoder {
    /// A decoder for exactly the instructions that `subtarget` has.
    pub fn new(subtarget: &Subtarget) -> Self {
        let mut rows: Vec<_> = isa::all()
            .filter(|(_, row)| row.traits.is_decoded && row.desc.is_available(subtarget.features()))
            .collect();
        rows.sort_by_key(|(_, row)| row.bits >> 26);
        let fixed = |row: &Row| {
            row.fields
                .iter()
                .filter(|field| !subtarget.has(field.needs))
                .fold(row.mask, |mask, field| mask | field.mask())
        };
        let patterns: Vec<(u32, u32)> = rows.iter().map(|(_, row)| (fixed(row), row.bits)).collect();
        let entries = rows
            .iter()
            .zip(&patterns)
            .map(|((opcode, row), (mask, _))| Entry::of(*opcode, row, *mask))
            .collect();

        let (mut groups, mut first, mut start) = ([Group::default(); 64], Vec::new(), 0);
        for (major, slot) in (0..).zip(&mut groups) {
            let end = rows.partition_point(|(_, row)| row.bits >> 26 <= major);
            let group = Group { start: first.len() as u32, end: end as u32, ..Group::of(major) };
            first.resize(first.len() + group.key(u32::MAX) + 1, u16::MAX);
            // Backwards, so that the earliest entry is the one that stays.
            for (index, (mask, bits)) in patterns.iter().enumerate().take(end).skip(start).rev() {
                let (fixed, free) = (group.key(*bits), group.key(!mask));
                let subsets = std::iter::successors(Some(free), |subset| {
                    subset.checked_sub(1).map(|lower| lower & free)
                });
                subsets.for_each(|subset| first[group.start as usize + (fixed | subset)] = index as u16);
            }
            (*slot, start) = (group, end);
        }
        Self { groups, first, entries, patterns, endian: subtarget.endian() }
    }

    #[inline(always)]
    fn first_candidate(&self, word: u32) -> usize {
        let group = &self.groups[(word >> 26) as usize];
        self.first[group.start as usize + group.key(word)].into()
    }

    /// Decodes an instruction that is already a number, whatever the byte order.
    #[inline(always)]
    pub fn decode_word(&self, word: u32, out: &mut MCInst) -> Result<(), DecodeError> {
        match self.entries.get(self.first_candidate(word)) {
            Some(entry) if word & entry.sure_mask == entry.sure_bits => {
                let (values, slots) = (entry.values(word), out.refill(entry.opcode));
                *slots = entry.lowest;
                slots.values = values;
                Ok(())
            }
            _ => self.search(word, out),
        }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, word: u32, out: &mut MCInst) -> Result<(), DecodeError> {
        let candidates = self.first_candidate(word)..self.groups[(word >> 26) as usize].end as usize;
        let mut matching = candidates
            .filter(|&index| word & self.patterns[index].0 == self.patterns[index].1)
            .map(|index| &self.entries[index]);
        let found = matching.find_map(|entry| Some((entry.opcode, entry.checked_slots(word)?)));
        let (opcode, slots) = found.ok_or(DecodeError::Invalid { skip: 4 })?;
        out.fill(opcode, 0, slots);
        Ok(())
    }
}

impl Decoder for MipsDecoder {
    #[inline(always)]
    fn decode(&self, bytes: &[u8], out: &mut MCInst) -> Result<usize, DecodeError> {
        let bytes = *bytes.first_chunk().ok_or(DecodeError::Truncated { needed: 4 })?;
        let word =
            if self.endian == Endian::Big { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) };
        self.decode_word(word, out).map(|()| 4)
    }
}
