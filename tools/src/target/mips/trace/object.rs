//! In an object, relocations say what code reaches, and the numbers in instructions are only addends.

use std::collections::HashMap;
use std::ops::Range;

use mc_core::MCInst;
use mc_object::SectionFlags;
use mc_object::elf::read::{Elf, Home, Relocation, Symbol};

use super::code::Code;
use super::step::{Action, Step};
use super::value::Value;
use crate::dis::image::{Note, Place};
use crate::dis::machine::Machine;
use crate::dis::region::Region;
use crate::target::mips::code::Disassembler;

/// What a relocation's type does, the same for the standard one and for microMIPS's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// `%hi`.
    High,
    /// `%got`: for a local symbol the upper part of its address, and for a global one all of it.
    Got,
    /// `%lo`.
    Low,
    /// `%call16`, `%got_disp`, `%call_lo` and `%got_lo` load the symbol's address.
    Entry,
    /// `%gp_rel`, `%got_ofst` and literals have their whole addend.
    Offset,
    Jump,
    Branch,
    /// It changes no bits.
    Hint,
    Other,
}

impl Use {
    fn of(relocation: &Relocation) -> Self {
        match relocation.kind {
            5 | 134 => Self::High,
            9 | 138 => Self::Got,
            6 | 135 => Self::Low,
            11 | 19 | 23 | 31 | 142 | 145 | 149 | 154 => Self::Entry,
            7 | 8 | 21 | 136 | 137 | 147 => Self::Offset,
            4 | 133 => Self::Jump,
            10 | 60 | 61 | 139 | 140 | 141 | 174 | 175 => Self::Branch,
            0 | 37 | 156 => Self::Hint,
            _ => Self::Other,
        }
    }
}

/// The places in code that the relocations of data point to, in order.
pub fn pointers(file: &Elf<'_>) -> Vec<(usize, u64)> {
    let mut pointers = Vec::new();
    for section in &file.sections {
        let is_data = section.flags & (SectionFlags::ALLOC | SectionFlags::EXECUTE) == SectionFlags::ALLOC;
        for relocation in section.relocations.iter().filter(|_| is_data && section.name != b".eh_frame") {
            let Some(Symbol { home: Home::Section(home), value, .. }) =
                relocation.symbol.map(|index| file.symbols[index])
            else {
                continue;
            };
            let stored =
                || Some(file.endian.read(section.data.get(relocation.offset as usize..)?.get(..4)?) as i32);
            let addend = relocation.addend.or_else(|| stored().map(i64::from));
            pointers.extend(addend.map(|addend| (home, value.wrapping_add_signed(addend) & !1)));
        }
    }
    pointers.sort_unstable();
    pointers.dedup();
    pointers
}

/// Replaces the steps that have relocations, and notes what those reach.
pub fn relocate(
    code: &mut Code,
    machine: &Disassembler,
    file: &Elf<'_>,
    region: &Region<'_>,
    range: Range<usize>,
) {
    let Some((own, section)) = region.section else { return };
    let is_relocated = |offset: usize| !region.relocations_in(offset..offset + 1).is_empty();
    code.notes.retain(|note| !is_relocated(note.offset()));
    // Each is read before any step is replaced.
    let number =
        |relocation: &Relocation| Some(code.steps[code.index_of(relocation.offset as usize)?].number);
    let is_high = |relocation: &Relocation| matches!(Use::of(relocation), Use::High | Use::Got);
    let mut highs: HashMap<Option<usize>, Option<i32>> = HashMap::new();
    for high in section.relocations.iter().filter(|relocation| is_high(relocation)) {
        let common = highs.entry(high.symbol).or_insert(number(high));
        *common = common.filter(|common| Some(*common) == number(high));
    }

    let mut found = Vec::new();
    for (place, relocation) in section.relocations.iter().enumerate() {
        let (offset, usage) = (relocation.offset as usize, Use::of(relocation));
        let Some(index) = code.index_of(offset).filter(|_| range.contains(&offset) && usage != Use::Hint)
        else {
            continue;
        };
        let symbol =
            relocation.symbol.map(|index| &file.symbols[index]).filter(|symbol| symbol.name != b"_gp_disp");
        let stored = i64::from(code.steps[index].number as i16);
        // n32 combines types by repeating an offset, as for `%lo(%neg(%gp_rel(f)))`.
        let is_combined = region.relocations_in(offset..offset + 1).len() > 1;
        let addend = match (usage, relocation.addend) {
            _ if is_combined => None,
            (Use::Got, addend) => symbol.filter(|symbol| symbol.binding != 0).map(|_| addend.unwrap_or(0)),
            (Use::Entry | Use::Offset | Use::Low | Use::Jump, Some(addend)) => Some(addend),
            (Use::Branch, Some(addend)) => {
                addend.checked_add(if matches!(relocation.kind, 139 | 140) { 2 } else { 4 })
            }
            (Use::Entry | Use::Offset, None) => Some(stored),
            // The upper half of the addend is in the `%hi` before it, which several may share.
            (Use::Low, None) => {
                let paired = section.relocations[..place]
                    .last()
                    .filter(|high| is_high(high) && high.symbol == relocation.symbol);
                let high = paired.map_or_else(|| *highs.get(&relocation.symbol)?, number);
                high.map(|high| i64::from((high << 16).wrapping_add(stored as i32)))
            }
            (Use::Jump | Use::Branch, None) => {
                let (setting, mut inst) = (machine.setting(region.block_at(offset).lead), MCInst::default());
                let decoded = machine.encoding(setting).next(&region.bytes[offset..], &mut inst).1.ok();
                decoded
                    .and_then(|()| machine.target(&inst, 0, setting))
                    .map(|target| i64::from(target as i32))
            }
            (Use::High | Use::Hint | Use::Other, _) => None,
        };
        let place = symbol.and(relocation.symbol).zip(addend.and_then(|addend| i32::try_from(addend).ok()));
        found.push((index, usage, place));
    }

    for (index, usage, place) in found {
        let (step, offset) = (code.steps[index], code.offset_of(index));
        let here = place.and_then(|(symbol, addend)| {
            let symbol = Some(&file.symbols[symbol]).filter(|symbol| symbol.home == Home::Section(own))?;
            region.offset_of(symbol.value.wrapping_add_signed(addend.into()))
        });
        let is_pointer = matches!(usage, Use::Got | Use::Entry) || step.action == Action::AddNumber;
        let replaced = match (step.action, place) {
            (Action::Branch | Action::Jump | Action::Call, _) => Step {
                number: here.and_then(|here| code.index_of(here)).map_or(i32::MIN, |target| target as i32),
                ..step
            },
            (Action::CallRegister | Action::JumpRegister, _) => Step { source: 0, ..step },
            (Action::Clobber | Action::Stop, _) => step,
            (_, Some((symbol, addend))) if is_pointer => {
                code.constant(step.def, Value::Symbol(symbol as u32, addend))
            }
            _ => Step { action: Action::Other, source: 0, ..step },
        };
        code.steps[index] = Step { marks: step.marks, ..replaced };
        code.notes.extend(
            place.map(|(symbol, addend)| Note::new(offset, Place::Symbol(symbol as u32, addend), is_pointer)),
        );
        here.filter(|_| is_pointer).into_iter().for_each(|here| code.mark_entry(here));
    }
}
