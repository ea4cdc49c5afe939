//! What the relocations of an object reach. An o32 object keeps an addend in the bytes that it
//! relocates, split between two instructions for `%hi` and `%lo`.

use foldhash::HashMap;
use mc_core::{Decoder, MCInst};
use mc_disasm::machine::{Machine, Setting};
use mc_object::elf::read::{Elf, Relocation, Section, Symbol};

use super::encoding::Encoding;
use super::{Disassembler, MICROMIPS, STANDARD};
use crate::elf::{self, Family, names};
use crate::feature::ALLEGREX;
use crate::fixup::Fix;
use crate::isa::field::{EXTENDED_RUNS, Field};

/// The dynamic tag that has the address of the GOT.
pub const DT_PLTGOT: u64 = 3;
/// How far `$gp` usually lies after the start of the GOT.
pub const GP_BIAS: u32 = 0x7ff0;
/// How far a `%lo` may be from the address that its `%hi` was made for, as for a member of a structure.
const NEIGHBOURHOOD: i64 = 0x4000;

/// What a relocation's type does, the same in every encoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// `%hi`.
    High,
    /// `%got`: for a local symbol the upper part of its address, and for a global one all of it.
    Got,
    /// `%lo`.
    Low,
    /// `%call16`, `%got_disp`, `%call_lo` and `%got_lo` load the symbol's address.
    Entry,
    /// `%got_ofst` has its whole addend.
    Offset,
    /// So have `%gp_rel` and literals, which count from `$gp`.
    SmallData,
    Jump,
    /// It counts from that many bytes past the instruction's start.
    Branch(i64),
    /// An address of that many bytes.
    Data(usize),
    /// `.gpword`.
    GpWord,
    /// It changes no bits.
    Hint,
    Other,
}

impl Use {
    #[inline]
    pub fn of(kind: u32) -> Self {
        // Types follow each other at random, so a table is quicker than a choice among them.
        static USUAL: [Use; 64] = {
            let mut uses = [Use::Hint; _];
            let mut kind = 1;
            while kind < uses.len() {
                uses[kind] = Use::of_standard(kind as u32);
                kind += 1;
            }
            uses
        };
        USUAL.get(kind as usize).copied().unwrap_or_else(|| Self::of_unusual(kind))
    }

    #[inline(never)]
    fn of_unusual(kind: u32) -> Self {
        match kind {
            // Only microMIPS has branches of 16 bits.
            names::MICRO_PC7 | names::MICRO_PC10 => Self::Branch(2),
            _ => Self::of_standard(elf::standard(kind)),
        }
    }

    const fn of_standard(kind: u32) -> Self {
        match kind {
            names::HI16 => Self::High,
            names::GOT16 => Self::Got,
            names::LO16 => Self::Low,
            names::CALL16 | names::GOT_DISP | names::GOT_LO16 | names::CALL_LO16 => Self::Entry,
            names::GOT_OFST => Self::Offset,
            names::GPREL16 | names::LITERAL => Self::SmallData,
            names::_26 => Self::Jump,
            names::PC16 | names::PC21_S2 | names::PC26_S2 => Self::Branch(4),
            names::_32 | names::REL32 | names::PC32 => Self::Data(4),
            names::_64 => Self::Data(8),
            names::GPREL32 => Self::GpWord,
            names::JALR => Self::Hint,
            _ => Self::Other,
        }
    }
}

/// The value of `$gp` that a file states. An assembler leaves it 0. `ld -r` chooses one, and takes it
/// off the addends that count from `$gp`.
pub fn stated_gp(file: &Elf<'_>) -> Option<u64> {
    const ODK_REGINFO: u8 = 1;
    if let Some(registers) = file.section(".reginfo") {
        return Some(file.endian.read(registers.data.get(20..24)?));
    }
    let mut options = file.section(".MIPS.options")?.data;
    while let [kind, size @ 1..=u8::MAX, ..] = *options {
        if kind == ODK_REGINFO {
            return Some(file.endian.read(options.get(if file.is_64 { 32..40 } else { 28..32 })?));
        }
        options = options.get(size.into()..)?;
    }
    None
}

/// For each relocation of `section`, how far past its symbol it reaches, if that is certain.
/// `gp` is the one that the file [states](stated_gp).
pub fn addends(machine: &Disassembler, file: &Elf<'_>, gp: u64, section: &Section<'_>) -> Vec<Option<i64>> {
    let reader = Reader { machine, file, section };
    let gp = if file.is_64 { gp as i64 } else { (gp as i32).into() };
    let mut addends = Vec::with_capacity(section.relocations.len());
    for relocation in &section.relocations {
        // Of n64's three types, the first takes the addend.
        let usage = Use::of(relocation.kind & 0xff);
        let bias = match usage {
            Use::GpWord => gp,
            Use::SmallData if reader.is_local(relocation) => gp,
            Use::Branch(size) if relocation.addend.is_some() => size,
            _ => 0,
        };
        let addend = relocation.addend.or_else(|| reader.stored(relocation, usage));
        addends.push(addend.map(|addend| addend.wrapping_add(bias)));
    }
    if section.relocations.iter().any(|relocation| relocation.addend.is_none()) {
        reader.join_halves(&mut addends);
    }
    addends
}

/// Reads the addends that lie in a section's bytes.
struct Reader<'a> {
    machine: &'a Disassembler,
    file: &'a Elf<'a>,
    section: &'a Section<'a>,
}

impl Reader<'_> {
    fn is_local(&self, relocation: &Relocation) -> bool {
        relocation.symbol.is_some_and(|index| self.file.symbols[index].binding == 0)
    }

    fn is_high(&self, relocation: &Relocation) -> bool {
        match Use::of(relocation.kind) {
            Use::High => true,
            Use::Got => self.is_local(relocation),
            _ => false,
        }
    }

    fn bytes(&self, relocation: &Relocation) -> Option<&[u8]> {
        self.section.data.get(usize::try_from(relocation.offset).ok()?..)
    }

    fn immediate(&self, relocation: &Relocation) -> Option<i64> {
        let word = self.bytes(relocation)?.get(..4)?;
        let endian = self.file.endian;
        // Compressed code stores its upper halfword first in both byte orders.
        let halfwords = || (endian.read(&word[..2]) << 16 | endian.read(&word[2..])) as u32;
        match Family::of(relocation.kind) {
            Family::Standard => {
                Some(i64::from(endian.read(word) as i16) & !self.bits_of_other_operands(word))
            }
            Family::Micro => Some((halfwords() as i16).into()),
            Family::Mips16 => Field::scattered("", EXTENDED_RUNS).extract(halfwords()),
        }
    }

    /// The low bits of an instruction's offset that hold something else, as in the VFPU's loads and stores.
    fn bits_of_other_operands(&self, word: &[u8]) -> i64 {
        let Encoding { subtarget, decoder, .. } = self.machine.encoding(STANDARD);
        if !subtarget.has(ALLEGREX) {
            return 0;
        }
        let mut inst = MCInst::default();
        let row = decoder.decode(word, &mut inst).ok().and_then(|_| subtarget.row(inst.opcode()));
        let is_word_offset = |field: &Field| field.fix == Some(Fix::WordOffset);
        if row.is_some_and(|row| row.fields.iter().any(is_word_offset)) { 3 } else { 0 }
    }

    /// An addend that is all in one place.
    fn stored(&self, relocation: &Relocation, usage: Use) -> Option<i64> {
        match usage {
            Use::Got if !self.is_local(relocation) => Some(0),
            Use::Hint => Some(0),
            Use::Entry | Use::Offset | Use::SmallData => self.immediate(relocation),
            Use::Data(8) => Some(self.file.endian.read(self.bytes(relocation)?.get(..8)?) as i64),
            Use::Data(_) | Use::GpWord => {
                Some((self.file.endian.read(self.bytes(relocation)?.get(..4)?) as i32).into())
            }
            Use::Jump | Use::Branch(_) => self.target(relocation, usage),
            Use::High | Use::Got | Use::Low | Use::Other => None,
        }
    }

    /// Where the jump or branch would go if it stood at address 0.
    fn target(&self, relocation: &Relocation, usage: Use) -> Option<i64> {
        let setting = Family::of(relocation.kind) as Setting;
        let mut inst = MCInst::default();
        self.machine.encoding(setting).decoder.decode(self.bytes(relocation)?, &mut inst).ok()?;
        let target = self.machine.target(&inst, 0, setting)? as i32;
        // A linker takes a jump's field as signed, unless it counts from the start of a section.
        let from_section =
            relocation.symbol.is_some_and(|index| self.file.symbols[index].kind == Symbol::SECTION);
        let spare_bits = match usage {
            Use::Jump if !from_section => 4 + u32::from(setting == MICROMIPS),
            _ => 0,
        };
        Some((target << spare_bits >> spare_bits).into())
    }

    /// Fills in the addends of `%hi`, `%got` and `%lo`.
    fn join_halves(&self, addends: &mut [Option<i64>]) {
        let relocations = &self.section.relocations;
        let is_low = |relocation: &Relocation| Use::of(relocation.kind) == Use::Low;
        // By symbol: the next low half, and the least and the greatest whole addend.
        let mut next_low = HashMap::default();
        let mut spread: HashMap<_, (i64, i64)> = HashMap::default();
        for (index, relocation) in relocations.iter().enumerate().rev() {
            if is_low(relocation) {
                next_low.insert(relocation.symbol, index);
            } else if self.is_high(relocation)
                && let Some(&partner) = next_low.get(&relocation.symbol)
                && let Some(high) = self.immediate(relocation)
                && let Some(low) = self.immediate(&relocations[partner])
            {
                let whole = i64::from(((high << 16) + low) as i32);
                addends[index].get_or_insert(whole);
                addends[partner].get_or_insert(whole);
                let (least, greatest) = spread.entry(relocation.symbol).or_insert((whole, whole));
                *least = whole.min(*least);
                *greatest = whole.max(*greatest);
            }
        }
        // Any other low half shares the high one of a neighbour. It is certain if only one address
        // near those has its 16 bits.
        for (relocation, addend) in relocations.iter().zip(addends) {
            if addend.is_none()
                && is_low(relocation)
                && let Some(&(least, greatest)) = spread.get(&relocation.symbol)
                && let Some(low) = self.immediate(relocation)
            {
                let near = least - NEIGHBOURHOOD..greatest + NEIGHBOURHOOD;
                let first = near.start + (low - near.start).rem_euclid(1 << 16);
                *addend = (near.contains(&first) && !near.contains(&(first + (1 << 16)))).then_some(first);
            }
        }
    }
}
