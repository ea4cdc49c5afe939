//! The decoder: two table lookups, one comparison, and four extractions without a branch.
//!
//! Bits are moved by multiplying, not by shifting, as a vector unit can multiply each lane by its own factor.

use alloc::vec::Vec;
use core::ops::Range;

use mc_core::support::{INLINE, Slots};
use mc_core::{DecodeError, Decoder, Endian, MCInst, Opcode, Operand};

use crate::Subtarget;
use crate::feature::{MICROMIPS, R6};
use crate::isa::micro;
use crate::isa::row::{OPERANDS, Row, Rule};
use crate::lanes::Lanes;

/// No field starts higher, so every field can be multiplied up to here.
const TOP: u8 = 26;
/// Where the bits of a key are brought together.
const KEY: u8 = 21;
const BOTH_REGISTERS: u32 = 0x3ff << 16;

/// Decodes the instructions of one CPU. Making one builds its tables, so keep it.
#[derive(Clone, Debug)]
pub struct MipsDecoder {
    groups: [Group; 64],
    /// The same for the standard encoding. In microMIPS they lead to no entry, so bytes need no test for that.
    standard: [Group; 64],
    /// By key: the first entry that may match.
    first: Vec<u16>,
    /// By major opcode, and then in the tables' order.
    entries: Vec<Entry>,
    /// By entry.
    patterns: Vec<Pattern>,
    endian: Endian,
    is_micro: bool,
}

/// The bits that are fixed on this CPU, their values, and the row.
type Pattern = (u32, u32, &'static Row);

/// How the words of one major opcode are told apart.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
struct Group {
    /// The bits that make the key, and the factor that brings them together at `KEY`.
    mask: u32,
    factor: u32,
    /// Where its keys start in `first`.
    start: u32,
    /// Where its entries end.
    end: u32,
}

impl Group {
    fn of(major: u32, subtarget: &Subtarget) -> Self {
        const LOW_11: (u32, u32) = (0x7ff, 1 << KEY);
        const FUNCTION_AND_RS: (u32, u32) = (31 << 21 | 0x3f, 1 << KEY | 1 << 6);
        const RS: (u32, u32) = (31 << 21, 1);
        let (mask, factor) = match (subtarget.has(MICROMIPS), major) {
            // Compact branches, which differ in how `rs` and `rt` compare.
            (false, 6..=8 | 22..=24 | 54 | 62) if subtarget.has(R6) => (BOTH_REGISTERS, 1 << 5),
            // SPECIAL and SPECIAL3, and the pools of integer, floating-point and 64-bit instructions.
            (false, 0 | 31) | (true, 0 | 21 | 22) => LOW_11,
            // REGIMM and PCREL: `rt`.
            (false, 1 | 59) => (31 << 16, 1 << 5),
            // COP1 and MSA.
            (false, 17 | 30) => FUNCTION_AND_RS,
            // COP0 and COP2, and the pool of branches.
            (false, 16 | 18) | (true, 16) => RS,
            // COP1X and SPECIAL2: the function.
            (false, 19 | 28) => (0x3f, 1 << KEY),
            // The pools of loads and stores.
            (true, 8 | 24) => (15 << 12, 1 << 9),
            (true, _) if micro::is_short(major) && major % 8 == 1 => (0x3ff << 16, 1 << 5),
            _ => (0, 0),
        };
        Self { mask, factor, start: 0, end: 0 }
    }

    #[inline(always)]
    fn key(&self, word: u32) -> usize {
        ((word & self.mask).wrapping_mul(self.factor) >> KEY) as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
struct AlignedSlots(Slots);

/// A row in the form that decoding needs.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct Entry {
    /// Each operand's bits, and the factor that brings them to `TOP` and scales them.
    masks: Lanes,
    factors: Lanes,
    /// The operands when those bits are 0.
    lowest: AlignedSlots,
    opcode: Opcode,
    /// The words that are this row with no need for a second look at their operands.
    sure_mask: u32,
    sure_bits: u32,
    /// Flipping a signed field's top bit makes it count up from its lowest value.
    signs: u32,
}

impl Entry {
    fn of(opcode: Opcode, row: &Row, mask: u32) -> Self {
        let is_plain = row.fields.len() <= INLINE
            && row
                .fields
                .iter()
                .all(|field| field.copy.is_none() && field.choices.is_none() && !field.is_end);
        let (sure_mask, sure_bits) = match row.traits.rule {
            Rule::Any if is_plain => (mask, row.bits),
            // The usual `jalr` links to `$ra`, and a source such as `$25` differs from that in bit 1.
            Rule::Different if row.fields[0].shift == 11 => (mask | 31 << 11 | 2 << 21, row.bits | 31 << 11),
            _ => (0, 1),
        };
        let mut entry = Self { opcode, sure_mask, sure_bits, ..Self::default() };
        entry.lowest.0.len = row.fields.len() as u8;
        for (index, field) in row.fields.iter().enumerate().take(INLINE) {
            let (variant, zero) = field.stored_zero();
            (entry.lowest.0.variants[index], entry.lowest.0.values[index]) =
                (variant, zero.wrapping_add_signed(field.range().0));
            entry.masks.0[index] = ((1 << field.width) - 1) << field.shift;
            entry.factors.0[index] = 1 << (TOP - field.shift + field.scale);
            entry.signs |= u32::from(field.signed) << (field.shift + field.width).saturating_sub(1);
        }
        entry
    }

    #[inline(always)]
    fn fill(&self, word: u32, out: &mut MCInst) {
        let (Lanes(masks), Lanes(factors), word) =
            ({ self.masks }, { self.factors }, u64::from(word ^ self.signs));
        let target = out.refill(self.opcode);
        let AlignedSlots(mut slots) = { self.lowest };
        for (index, value) in slots.values.iter_mut().enumerate() {
            *value =
                value.wrapping_add(((word & masks[index]) * (factors[index] & u64::from(u32::MAX))) >> TOP);
        }
        *target = slots;
    }
}

/// The register numbers and immediates of `word`, if it keeps the row's rules.
fn checked_numbers(row: &Row, word: u32) -> Option<[i64; OPERANDS]> {
    let mut numbers = [0; OPERANDS];
    for (index, field) in row.fields.iter().enumerate() {
        numbers[index] = field.extract(word)? - if field.is_end { numbers[index - 1] } else { 0 };
    }
    row.traits.rule.check(&numbers).ok().map(|()| numbers)
}

/// Where the key is both registers, it settles every rule. This gives each key its very row, which is then sure.
fn settle_rules(
    major: u32,
    rows: Range<usize>,
    patterns: &[Pattern],
    entries: &mut [Entry],
    first: &mut [u16],
) {
    // The rules ask only which register is `$zero`, and which is higher.
    let mut by_relation = [None; 12];
    for (key, first) in (0..).zip(first) {
        let (word, rs, rt): (_, u32, u32) = (major << 26 | key << 16, key >> 5, key & 31);
        let relation = 4 * (rs.cmp(&rt) as i8 + 1) as usize + 2 * usize::from(rs == 0) + usize::from(rt == 0);
        let fits = |&(mask, bits, row): &Pattern| word & mask == bits && checked_numbers(row, word).is_some();
        let search =
            || rows.clone().find(|&index| fits(&patterns[index])).map_or(u16::MAX, |index| index as u16);
        *first = *by_relation[relation].get_or_insert_with(search);
    }
    rows.for_each(|index| (entries[index].sure_mask, entries[index].sure_bits) = (0, 0));
}

impl MipsDecoder {
    /// A decoder for exactly the instructions that `subtarget` has.
    pub fn new(subtarget: &Subtarget) -> Self {
        let is_micro = subtarget.has(MICROMIPS);
        let mut rows: Vec<_> = subtarget.rows().filter(|(_, row)| row.traits.is_decoded).collect();
        rows.sort_by_key(|(_, row)| row.bits >> 26);
        let fixed = |row: &Row| {
            row.fields
                .iter()
                .filter(|field| !subtarget.has(field.needs))
                .fold(row.mask, |mask, field| mask | field.mask())
        };
        let patterns: Vec<_> = rows.iter().map(|(_, row)| (fixed(row), row.bits, *row)).collect();
        let mut entries: Vec<Entry> = rows
            .iter()
            .zip(&patterns)
            .map(|((opcode, row), (mask, ..))| Entry::of(*opcode, row, *mask))
            .collect();

        let (mut groups, mut first, mut start) = ([Group::default(); 64], alloc::vec![u16::MAX], 0);
        for (major, slot) in (0..).zip(&mut groups) {
            let end = rows.partition_point(|(_, row)| row.bits >> 26 <= major);
            let group = Group { start: first.len() as u32, end: end as u32, ..Group::of(major, subtarget) };
            first.resize(first.len() + group.key(u32::MAX) + 1, u16::MAX);
            // Backwards, so that the earliest entry is the one that stays.
            for (index, (mask, bits, _)) in patterns.iter().enumerate().take(end).skip(start).rev() {
                let (fixed, free) = (group.key(*bits), group.key(!mask));
                let subsets = core::iter::successors(Some(free), |subset| {
                    subset.checked_sub(1).map(|lower| lower & free)
                });
                subsets.for_each(|subset| first[group.start as usize + (fixed | subset)] = index as u16);
            }
            if group.mask == BOTH_REGISTERS && !is_micro {
                settle_rules(major, start..end, &patterns, &mut entries, &mut first[group.start as usize..]);
            }
            (*slot, start) = (group, end);
        }
        let standard = if is_micro { [Group::default(); 64] } else { groups };
        Self { groups, standard, first, entries, patterns, endian: subtarget.endian(), is_micro }
    }

    #[inline(always)]
    fn first_candidate(&self, groups: &[Group; 64], word: u32) -> usize {
        let group = &groups[(word >> 26) as usize];
        self.first[group.start as usize + group.key(word)].into()
    }

    /// The entry of `word`, if that needs no search and no rule.
    #[inline(always)]
    fn sure_entry(&self, groups: &[Group; 64], word: u32) -> Option<&Entry> {
        self.entries
            .get(self.first_candidate(groups, word))
            .filter(|entry| word & entry.sure_mask == entry.sure_bits)
    }

    /// Decodes an instruction that is already a number, whatever the byte order. In microMIPS, the first
    /// halfword is the high one, and a 16-bit instruction ignores the low one.
    #[inline(always)]
    pub fn decode_word(&self, word: u32, out: &mut MCInst) -> Result<(), DecodeError> {
        let Some(entry) = self.sure_entry(&self.groups, word) else { return self.search(word, out) };
        entry.fill(word, out);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn search(&self, word: u32, out: &mut MCInst) -> Result<(), DecodeError> {
        let candidates =
            self.first_candidate(&self.groups, word)..self.groups[(word >> 26) as usize].end as usize;
        for index in candidates {
            let (mask, bits, row) = self.patterns[index];
            if word & mask == bits
                && let Some(numbers) = checked_numbers(row, word)
            {
                out.reset(self.entries[index].opcode);
                row.fields
                    .iter()
                    .zip(numbers)
                    .for_each(|(field, number)| out.push(field.operand(Operand::Imm(number))));
                return Ok(());
            }
        }
        Err(DecodeError::Invalid { skip: if self.is_micro && micro::is_short(word >> 26) { 2 } else { 4 } })
    }

    #[inline(always)]
    fn word(&self, bytes: [u8; 4]) -> u32 {
        if self.endian == Endian::Big { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) }
    }

    /// The length is a byte, so that the result stays in a register.
    #[cold]
    #[inline(never)]
    fn decode_unusual(&self, bytes: &[u8], out: &mut MCInst) -> Result<u8, DecodeError> {
        if !self.is_micro {
            let bytes = *bytes.first_chunk().ok_or(DecodeError::Truncated { needed: 4 })?;
            return self.search(self.word(bytes), out).map(|()| 4);
        }
        let halfword = |at: usize| {
            let bytes = bytes.get(at..at + 2).ok_or(DecodeError::Truncated { needed: at as u8 + 2 })?;
            Ok(self.endian.read(bytes) as u32)
        };
        let first = halfword(0)?;
        let (second, size) = if micro::is_short(first >> 10) { (0, 2) } else { (halfword(2)?, 4) };
        self.decode_word(first << 16 | second, out).map(|()| size)
    }
}

impl Decoder for MipsDecoder {
    #[inline(always)]
    fn decode(&self, bytes: &[u8], out: &mut MCInst) -> Result<usize, DecodeError> {
        if let Some(word) = bytes.first_chunk().map(|bytes| self.word(*bytes))
            && let Some(entry) = self.sure_entry(&self.standard, word)
        {
            entry.fill(word, out);
            return Ok(4);
        }
        self.decode_unusual(bytes, out).map(usize::from)
    }
}
