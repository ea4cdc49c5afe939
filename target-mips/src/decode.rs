//! The decoder: one table lookup, one comparison, and four extractions without a branch.

use mc_core::support::{INLINE, Slots, Variant};
use mc_core::{DecodeError, Decoder, Endian, MCInst, Opcode, SubtargetInfo};

use crate::Subtarget;
use crate::isa;
use crate::isa::field::Field;
use crate::isa::row::{Row, Rule};

/// Decodes the instructions of one CPU. Making one builds its tables, so keep it.
#[derive(Clone, Debug)]
pub struct MipsDecoder {
    groups: Box<[Group; 64]>,
    /// By key: the first entry that may match.
    first: Vec<u16>,
    /// By major opcode, and then in the tables' order.
    entries: Vec<Entry>,
    endian: Endian,
}

/// How the words of one major opcode are told apart.
#[derive(Clone, Copy, Debug, Default)]
struct Group {
    /// The bits of the key that come from the low end of the word.
    low: u16,
    /// Those that come from `rt` and `rs`, after `shift`.
    high: u16,
    shift: u8,
    /// Where its keys start in `first`.
    start: u16,
    /// Where its entries end.
    end: u16,
}

impl Group {
    fn of(major: u32) -> Self {
        let (low, shift, high) = match major {
            // SPECIAL and SPECIAL3: the function and `sa`.
            0 | 31 => (0x7ff, 0, 0),
            // REGIMM and PCREL: `rt`.
            1 | 59 => (0, 16, 0x1f),
            // COP1: the function and `rs`.
            17 => (0x3f, 15, 0x7c0),
            // COP0 and COP2: `rs`.
            16 | 18 => (0, 21, 0x1f),
            // COP1X and SPECIAL2: the function.
            19 | 28 => (0x3f, 0, 0),
            _ => (0, 0, 0),
        };
        Self { low, high, shift, start: 0, end: 0 }
    }

    #[inline(always)]
    fn key(self, word: u32) -> usize {
        usize::from(word as u16 & self.low | (word >> self.shift) as u16 & self.high)
    }
}

/// An operand's stored value is `(word << up >> down & mask) + add`, with an arithmetic shift.
#[derive(Clone, Copy, Debug, Default)]
struct Extract {
    mask: i32,
    add: i32,
    up: u8,
    down: u8,
}

impl Extract {
    fn of(field: &Field) -> Self {
        let magnitude = if field.signed { -1 } else { (1 << field.width) - 1 };
        Self {
            mask: magnitude << field.scale,
            add: field.stored_zero().1 as i32 + i32::from(field.bias),
            up: 32 - field.shift - field.width,
            down: 32 - field.width - field.scale,
        }
    }

    #[inline(always)]
    fn apply(self, word: u32) -> u64 {
        i64::from(
            ((word as i32).wrapping_shl(self.up.into()).wrapping_shr(self.down.into()) & self.mask)
                .wrapping_add(self.add),
        ) as u64
    }
}

/// A row in the form that decoding needs, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Entry {
    mask: u32,
    bits: u32,
    opcode: u16,
    len: u8,
    /// No rule, copy or end field needs a second look at the operands.
    is_simple: bool,
    variants: [Variant; INLINE],
    extracts: [Extract; INLINE],
}

impl Entry {
    fn of(opcode: Opcode, row: &Row, subtarget: &Subtarget) -> Self {
        let is_simple = row.traits.rule == Rule::Any
            && row.fields.iter().all(|field| field.copy.is_none() && !field.is_end);
        let (opcode, len) = (opcode.index_in(mc_core::Arch::Mips) as u16, row.fields.len() as u8);
        let mut entry = Self { mask: row.mask, bits: row.bits, opcode, len, is_simple, ..Self::default() };
        for (index, field) in row.fields.iter().enumerate() {
            (entry.variants[index], entry.extracts[index]) = (field.stored_zero().0, Extract::of(field));
            entry.mask |= if subtarget.has(field.needs) { 0 } else { field.mask() };
        }
        entry
    }

    #[inline(always)]
    fn opcode(&self) -> Opcode {
        Opcode::new(mc_core::Arch::Mips, self.opcode)
    }

    #[inline(always)]
    fn slots(&self, word: u32) -> Slots {
        Slots {
            values: self.extracts.map(|extract| extract.apply(word)),
            variants: self.variants,
            marks: [0; INLINE],
            len: self.len,
        }
    }

    /// The operands, if the word keeps the row's rules.
    fn checked_slots(&self, word: u32) -> Option<Slots> {
        let (row, mut slots, mut numbers) = (isa::row(self.opcode())?, self.slots(word), [0; INLINE]);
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
        let rows = isa::all()
            .filter(|(_, row)| row.traits.is_decoded && row.desc.is_available(subtarget.features()));
        let mut entries: Vec<Entry> = rows.map(|(opcode, row)| Entry::of(opcode, row, subtarget)).collect();
        entries.sort_by_key(|entry| entry.bits >> 26);

        let (mut groups, mut first, mut start) = (Box::new([Group::default(); 64]), Vec::new(), 0);
        for (major, slot) in (0..).zip(groups.iter_mut()) {
            let end = entries.partition_point(|entry| entry.bits >> 26 <= major);
            let group = Group { start: first.len() as u16, end: end as u16, ..Group::of(major) };
            first.resize(first.len() + group.key(u32::MAX) + 1, u16::MAX);
            // Backwards, so that the earliest entry is the one that stays.
            for (index, entry) in entries.iter().enumerate().take(end).skip(start).rev() {
                let (fixed, free) = (group.key(entry.bits), group.key(!entry.mask));
                let subsets = std::iter::successors(Some(free), |subset| {
                    subset.checked_sub(1).map(|lower| lower & free)
                });
                subsets.for_each(|subset| first[usize::from(group.start) + (fixed | subset)] = index as u16);
            }
            (*slot, start) = (group, end);
        }
        Self { groups, first, entries, endian: subtarget.endian() }
    }

    /// Decodes an instruction that is already a number, whatever the byte order.
    #[inline(always)]
    pub fn decode_word(&self, word: u32, out: &mut MCInst) -> Result<(), DecodeError> {
        let group = self.groups[(word >> 26) as usize];
        let first = self
            .first
            .get(usize::from(group.start) + group.key(word))
            .map_or(usize::MAX, |first| usize::from(*first));
        match self.entries.get(first) {
            Some(entry) if (word & entry.mask == entry.bits) & entry.is_simple => {
                out.fill(entry.opcode(), 0, entry.slots(word));
                Ok(())
            }
            _ => self.search(word, first..group.end.into(), out),
        }
    }

    #[inline(never)]
    fn search(
        &self,
        word: u32,
        candidates: std::ops::Range<usize>,
        out: &mut MCInst,
    ) -> Result<(), DecodeError> {
        let matching = self
            .entries
            .get(candidates)
            .unwrap_or_default()
            .iter()
            .filter(|entry| word & entry.mask == entry.bits);
        let found = { matching }.find_map(|entry| {
            Some((entry, if entry.is_simple { entry.slots(word) } else { entry.checked_slots(word)? }))
        });
        let (entry, slots) = found.ok_or(DecodeError::Invalid { skip: 4 })?;
        out.fill(entry.opcode(), 0, slots);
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
