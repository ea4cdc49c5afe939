//! Symbols for code that a linker makes or that stripping leaves nameless: PLT entries, lazy
//! binding stubs and the entry point.

use std::collections::HashMap;

use mc_object::SectionFlags;
use mc_object::elf::read::{Elf, Home, Loaded, Symbol};

/// `STO_MIPS_PLT`: an undefined function's value is its PLT entry, and not its lazy stub.
const IS_IN_PLT: u8 = 0x8;

/// A symbol that the file does not have.
pub struct Stub {
    name: Vec<u8>,
    symbol: Symbol<'static>,
}

pub fn add<'a>(file: &mut Elf<'a>, stubs: &'a [Stub]) {
    file.symbols.extend(stubs.iter().map(|stub| Symbol { name: &stub.name, ..stub.symbol }));
}

pub fn find(file: &Elf<'_>) -> Vec<Stub> {
    let mut stubs = Vec::new();
    if file.is_relocatable {
        return stubs;
    }
    let code = Loaded::new(&file.sections, SectionFlags::EXECUTE);
    // The low bit of `address` marks microMIPS code.
    let mut add = |name: &[u8], suffix: &[u8], address: u64, size| {
        let (value, other) = (address & !1, Symbol::MICROMIPS * (address & 1) as u8);
        if let Some(index) = code.section_at(value) {
            let symbol = Symbol {
                name: b"",
                home: Home::Section(index),
                value,
                size,
                kind: Symbol::FUNCTION,
                binding: 1,
                other,
            };
            stubs.push(Stub { name: [name, suffix].concat(), symbol });
        }
    };
    let is_lazy = |symbol: &&Symbol<'_>| {
        (symbol.home, symbol.kind, symbol.other & IS_IN_PLT) == (Home::Undefined, Symbol::FUNCTION, 0)
            && symbol.value != 0
    };
    for symbol in file.dynamic.symbols.iter().filter(is_lazy) {
        add(symbol.name, b"@stub", symbol.value | u64::from(super::code::is_micromips(symbol)), 0);
    }
    for (address, name) in plt_entries(file).unwrap_or_default() {
        add(name, b"@plt", address, 0);
    }
    let is_entry =
        |symbol: &Symbol<'_>| symbol.value == file.entry & !1 && matches!(symbol.home, Home::Section(_));
    if file.entry != 0 && !file.symbols.iter().any(is_entry) {
        add(b"entry point", b"", file.entry, 0);
    }
    stubs
}

/// Each entry loads its slot with two fixed instructions, and the slot's relocation names the function.
fn plt_entries<'a>(file: &Elf<'a>) -> Option<Vec<(u64, &'a [u8])>> {
    let slots: HashMap<u64, usize> = file.dynamic.jump_slots.iter().copied().collect();
    let (pointer, mask) = if file.is_64 { (8, u64::MAX) } else { (4, u32::MAX.into()) };
    // Until it is bound, each slot points to the start of the table.
    let start = file.endian.read(file.bytes_at(file.dynamic.jump_slots.first()?.0)?.get(..pointer)?) & !1;
    let table = file.bytes_at(start)?;
    let table = &table[..table.len().min(32 + 32 * slots.len())];
    let mut entries = Vec::new();
    for (address, code) in
        table.windows(8).enumerate().step_by(2).map(|(at, code)| (start.wrapping_add(at as u64), code))
    {
        let [first, second] = [&code[..4], &code[4..]].map(|word| file.endian.read(word));
        let halves = file.endian.read(&code[..2]) << 16 | file.endian.read(&code[2..4]);
        let (slot, entry) = match (first >> 16, second >> 16, halves >> 23) {
            // `lui $15, high`, then `lw` or `ld $25, low($15)`.
            (0x3c0f, 0x8df9 | 0xddf9, _) => {
                (i64::from((first << 16) as i32) + i64::from(second as i16), address)
            }
            // In microMIPS, `addiupc $2, slot`.
            (.., 0xf2) => (((address & !3) as i64).wrapping_add(((halves << 41) as i64) >> 39), address | 1),
            _ => continue,
        };
        entries
            .extend(slots.get(&(slot as u64 & mask)).map(|index| (entry, file.dynamic.symbols[*index].name)));
    }
    Some(entries)
}
