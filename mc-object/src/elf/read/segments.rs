//! What the program headers say. A loader reads only these, so they outlive stripping.

use std::ops::Range;

use object::read::elf::{Dyn as _, FileHeader, ProgramHeader};
use object::{Endianness, StringTable, elf, pod};

use super::{Allowance, Dynamic, Elf, Home, Loaded, ReadError, Section, Symbol, entries_of, symbol_of};
use crate::{SectionFlags, SectionType};

const PT_MIPS_TABLES: [(u32, &[u8]); 3] =
    [(0x7000_0000, b".reginfo"), (0x7000_0002, b".MIPS.options"), (0x7000_0003, b".MIPS.abiflags")];

const DT_PLTRELSZ: u64 = 2;
const DT_HASH: u64 = 4;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_RELA: u64 = 7;
const DT_STRSZ: u64 = 10;
const DT_REL: u64 = 17;
const DT_RELSZ: u64 = 18;
const DT_PLTREL: u64 = 20;
const DT_JMPREL: u64 = 23;
const DT_MIPS_SYMTABNO: u64 = 0x7000_0011;

/// Gives a file without section headers a section for each segment.
pub(super) fn add_sections<'a, H: FileHeader<Endian = Endianness>>(
    file: &mut Elf<'a>,
    header: &H,
    bytes: &'a [u8],
) -> Result<(), ReadError> {
    let endian = header.endian()?;
    let mut contents = Allowance::for_contents(bytes);
    for segment in header.program_headers(endian, bytes)? {
        let table =
            PT_MIPS_TABLES.iter().find(|(kind, _)| file.is_mips() && *kind == segment.p_type(endian).0);
        if table.is_none() && segment.p_type(endian) != elf::PT_LOAD {
            continue;
        }
        let outside = |()| ReadError("a segment lies outside the file".into());
        let data = contents.take(segment.data(endian, bytes).map_err(outside)?)?;
        let mut flags = SectionFlags::empty();
        if table.is_none() {
            flags = SectionFlags::ALLOC;
            flags.set(SectionFlags::EXECUTE, segment.p_flags(endian).0 & elf::PF_X.0 != 0);
            flags.set(SectionFlags::WRITE, segment.p_flags(endian).0 & elf::PF_W.0 != 0);
        }
        file.sections.push(Section {
            name: table.map_or(b"LOAD", |(_, name)| name),
            kind: SectionType::PROGBITS,
            flags,
            address: segment.p_vaddr(endian).into(),
            size: segment.p_memsz(endian).into().max(data.len() as u64),
            alignment: 1,
            entry_size: 0,
            link: 0,
            info: 0,
            is_table: false,
            data,
            relocations: Vec::new(),
            group: None,
        });
    }
    Ok(())
}

/// Reads the dynamic segment. Code can be listed without it, so what is damaged is left out.
pub(super) fn read_dynamic<'a, H: FileHeader<Endian = Endianness>>(
    file: &Elf<'a>,
    header: &H,
    bytes: &'a [u8],
) -> Option<Dynamic<'a>> {
    let endian = header.endian().ok()?;
    let segments = header.program_headers(endian, bytes).ok()?;
    let tags = segments.iter().find_map(|segment| segment.dynamic(endian, bytes).ok()?)?;
    let tags = tags.iter().map(|entry| (entry.d_tag(endian).0 as u64, entry.d_val(endian).into()));
    let mut dynamic = Dynamic { tags: tags.take_while(|(tag, _)| *tag != 0).collect(), ..Dynamic::default() };

    let table = |tag| file.bytes_at(dynamic.tag(tag)?);
    let sized = |tag, size| table(tag)?.get(..usize::try_from(dynamic.tag(size)?).ok()?);
    let chains = || Some(file.endian.read(table(DT_HASH)?.get(4..8)?));
    let count = dynamic.tag(DT_MIPS_SYMTABNO).filter(|_| file.is_mips()).or_else(chains)?;
    let (symbols, _) = pod::slice_from_bytes::<H::Sym>(table(DT_SYMTAB)?, count.try_into().ok()?).ok()?;
    let strings = sized(DT_STRTAB, DT_STRSZ)?;
    let strings: StringTable<'_> = StringTable::new(strings);

    let slots = sized(DT_JMPREL, DT_PLTRELSZ).unwrap_or_default();
    let (rel, rela) =
        if dynamic.tag(DT_PLTREL) == Some(DT_RELA) { (&[][..], slots) } else { (slots, &[][..]) };
    let (rel, rela) = (pod::slice_from_all_bytes(rel).ok()?, pod::slice_from_all_bytes(rela).ok()?);
    let slots =
        entries_of(header, endian, rel, rela).map(|(address, _, symbol, _)| (address, symbol as usize));
    dynamic.jump_slots = slots.filter(|(_, symbol)| *symbol < symbols.len()).collect();

    dynamic.symbols.reserve_exact(symbols.len());
    let mut names = Allowance::for_names(bytes);
    for symbol in symbols {
        use object::read::elf::Sym as _;
        let section = symbol.st_shndx(endian).0;
        let section = (1..0xff00).contains(&section).then_some(usize::from(section));
        dynamic.symbols.push(symbol_of::<H>(
            file,
            symbol,
            names.take(symbol.name(endian, strings).ok()?).ok()?,
            section,
            endian,
        ));
    }
    Some(dynamic)
}

/// In a file without section headers: splits the headers and the loader's tables off the start of
/// the code, and gives each symbol the section that holds its address.
pub(super) fn settle<H: FileHeader<Endian = Endianness>>(file: &mut Elf<'_>, header: &H, bytes: &[u8]) {
    let Ok(endian) = header.endian() else { return };
    let dynamic = &file.dynamic;
    let table = |tag, size: Option<u64>| Some(dynamic.tag(tag)?.saturating_add(size?));
    let symbols_size = (dynamic.symbols.len() * size_of::<H::Sym>()) as u64;
    let mut ends = vec![
        table(DT_SYMTAB, Some(symbols_size)),
        table(DT_STRTAB, dynamic.tag(DT_STRSZ)),
        table(DT_REL, dynamic.tag(DT_RELSZ)),
        table(DT_JMPREL, dynamic.tag(DT_PLTRELSZ)),
    ];
    let is_function = |symbol: &&Symbol<'_>| symbol.kind == Symbol::FUNCTION;
    let known_code = dynamic.symbols.iter().filter(is_function).map(|symbol| symbol.value);
    let first_code = known_code.chain([file.entry]).filter(|address| *address != 0).min();

    let is_code = |section: &Section<'_>| section.flags.contains(SectionFlags::EXECUTE);
    if let Some(index) = file.sections.iter().position(is_code) {
        let code = &mut file.sections[index];
        if code.data.as_ptr() == bytes.as_ptr() {
            let size = u64::from(header.e_phnum(endian)) * u64::from(header.e_phentsize(endian));
            ends.push(Some(code.address.saturating_add(header.e_phoff(endian).into()).saturating_add(size)));
        }
        let stored: Range<u64> = code.address..code.address.saturating_add(code.data.len() as u64);
        let before_code = |end: &u64| stored.contains(end) && first_code.is_some_and(|code| *end <= code);
        let end = ends.into_iter().flatten().filter(before_code).max().unwrap_or(code.address);
        let size = (end - code.address).next_multiple_of(4).min(code.data.len() as u64);
        let (head, rest) = code.data.split_at(size as usize);
        let head = Section { flags: SectionFlags::ALLOC, size, data: head, ..code.clone() };
        (code.address, code.size, code.data) = (code.address.wrapping_add(size), code.size - size, rest);
        file.sections.push(head);
    }
    let loaded = Loaded::new(&file.sections, SectionFlags::ALLOC);
    for symbol in file.dynamic.symbols.iter_mut().filter(|symbol| matches!(symbol.home, Home::Section(_))) {
        symbol.home = loaded.section_at(symbol.value).map_or(Home::Absolute, Home::Section);
    }
}
