//! What a disassembler needs from an ELF file, the same for both classes and byte orders.

use mc_core::Endian;
use object::read::elf::{
    FileHeader, ProgramHeader, Rel as _, Rela as _, SectionHeader, SectionTable, Sym as _,
};
use object::{Endianness, SectionIndex, SymbolIndex, elf};

use crate::{SectionFlags, SectionType};

/// The file is damaged, and the text says how.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("damaged ELF file: {0}")]
pub struct ReadError(String);

impl From<object::Error> for ReadError {
    fn from(error: object::Error) -> Self {
        Self(error.to_string())
    }
}

/// A parsed file.
#[derive(Clone, Debug)]
pub struct Elf<'a> {
    /// The byte order.
    pub endian: Endian,
    /// ELF64 rather than ELF32.
    pub is_64: bool,
    /// An object, whose symbols and relocations count from their section, rather than a linked file.
    pub is_relocatable: bool,
    /// `e_machine`.
    pub machine: u16,
    /// `e_flags`.
    pub flags: u32,
    /// By header index. A file without section headers gets one for each loaded segment.
    pub sections: Vec<Section<'a>>,
    /// The symbol table in its order; the dynamic one if the file is stripped.
    pub symbols: Vec<Symbol<'a>>,
}

/// One section.
#[derive(Clone, Debug)]
pub struct Section<'a> {
    /// The name.
    pub name: &'a [u8],
    /// The type.
    pub kind: SectionType,
    /// The flags.
    pub flags: SectionFlags,
    /// The address of the first byte.
    pub address: u64,
    /// The size, also where no bytes are stored.
    pub size: u64,
    /// The alignment.
    pub alignment: u64,
    /// The size of one entry.
    pub entry_size: u64,
    /// The stored bytes.
    pub data: &'a [u8],
    /// The relocations that apply to it, in the file's order.
    pub relocations: Vec<Relocation>,
    /// The index of the symbol that names its group, and whether the group is a COMDAT.
    pub group: Option<(usize, bool)>,
}

/// Where a symbol is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// In another file.
    Undefined,
    /// Nowhere: it is a number.
    Absolute,
    /// Where the linker allocates it. Its value is its alignment.
    Common,
    /// In the section with this index.
    Section(usize),
}

/// One symbol.
#[derive(Clone, Copy, Debug)]
pub struct Symbol<'a> {
    /// The name. A section symbol has its section's.
    pub name: &'a [u8],
    /// Where it is defined.
    pub home: Home,
    /// Its address. In an object, that is its section's address plus its offset.
    pub value: u64,
    /// `st_size`.
    pub size: u64,
    /// `STT_*`.
    pub kind: u8,
    /// `STB_*`.
    pub binding: u8,
    /// `st_other`.
    pub other: u8,
}

impl Symbol<'_> {
    /// `STT_OBJECT`.
    pub const OBJECT: u8 = 1;
    /// `STT_FUNC`.
    pub const FUNCTION: u8 = 2;
    /// `STT_SECTION`.
    pub const SECTION: u8 = 3;
    /// `STT_FILE`.
    pub const FILE: u8 = 4;
}

/// One relocation.
#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    /// The offset in the section.
    pub offset: u64,
    /// `r_type`. MIPS64 packs three types in it, the first in the low byte.
    pub kind: u32,
    /// An index into [`Elf::symbols`].
    pub symbol: Option<usize>,
    /// `None` where the addend is in the section's bytes.
    pub addend: Option<i64>,
}

impl<'a> Elf<'a> {
    /// Whether `bytes` start like an ELF file.
    pub fn recognizes(bytes: &[u8]) -> bool {
        bytes.starts_with(&elf::ELFMAG)
    }

    /// Reads a file. Every index in the result is in range.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, ReadError> {
        match bytes.get(4) {
            Some(2) => parse::<elf::FileHeader64<Endianness>>(bytes),
            _ => parse::<elf::FileHeader32<Endianness>>(bytes),
        }
    }

    /// The first section called `name`.
    pub fn section(&self, name: &str) -> Option<&Section<'a>> {
        self.sections.iter().find(|section| section.name == name.as_bytes())
    }
}

fn parse<H: FileHeader<Endian = Endianness>>(bytes: &[u8]) -> Result<Elf<'_>, ReadError> {
    let header = H::parse(bytes)?;
    let endian = header.endian()?;
    let table = header.sections(endian, bytes)?;
    let mut file = Elf {
        endian: if header.is_little_endian() { Endian::Little } else { Endian::Big },
        is_64: header.is_class_64(),
        is_relocatable: header.e_type(endian) == elf::ET_REL,
        machine: header.e_machine(endian).0,
        flags: header.e_flags(endian).0,
        sections: Vec::new(),
        symbols: Vec::new(),
    };
    for section in table.iter() {
        file.sections.push(Section {
            name: table.section_name(endian, section)?,
            kind: SectionType(section.sh_type(endian).0),
            flags: SectionFlags::from_bits_retain(section.sh_flags(endian).0),
            address: section.sh_addr(endian).into(),
            size: section.sh_size(endian).into(),
            alignment: section.sh_addralign(endian).into(),
            entry_size: section.sh_entsize(endian).into(),
            data: if section.sh_type(endian) == elf::SHT_NULL { &[] } else { section.data(endian, bytes)? },
            relocations: Vec::new(),
            group: None,
        });
    }
    if table.is_empty() {
        for segment in header
            .program_headers(endian, bytes)?
            .iter()
            .filter(|segment| segment.p_type(endian) == elf::PT_LOAD)
        {
            let data = segment
                .data(endian, bytes)
                .map_err(|()| ReadError("a segment lies outside the file".into()))?;
            let mut flags = SectionFlags::ALLOC;
            flags.set(SectionFlags::EXECUTE, segment.p_flags(endian).0 & elf::PF_X.0 != 0);
            let (kind, address, size) =
                (SectionType::PROGBITS, segment.p_vaddr(endian).into(), data.len() as u64);
            let (relocations, group) = (Vec::new(), None);
            file.sections.push(Section {
                name: b"LOAD",
                kind,
                flags,
                address,
                size,
                alignment: 1,
                entry_size: 0,
                data,
                relocations,
                group,
            });
        }
    }
    let symtab = read_symbols(&mut file, &table, endian, bytes)?;
    read_links(&mut file, &table, symtab, header, bytes)?;
    Ok(file)
}

fn read_symbols<'a, H: FileHeader<Endian = Endianness>>(
    file: &mut Elf<'a>,
    table: &SectionTable<'a, H>,
    endian: Endianness,
    bytes: &'a [u8],
) -> Result<SectionIndex, ReadError> {
    let mut symbols = table.symbols(endian, bytes, elf::SHT_SYMTAB)?;
    if symbols.is_empty() {
        symbols = table.symbols(endian, bytes, elf::SHT_DYNSYM)?;
    }
    for (index, symbol) in symbols.iter().enumerate() {
        let section = symbols.symbol_section(endian, symbol, SymbolIndex(index))?.map(|section| section.0);
        let home = match (section.filter(|&section| section < file.sections.len()), symbol.st_shndx(endian)) {
            (Some(section), _) => Home::Section(section),
            (None, elf::SHN_ABS) => Home::Absolute,
            (None, elf::SHN_COMMON) => Home::Common,
            (None, _) => Home::Undefined,
        };
        let (mut name, mut value, kind) =
            (symbols.symbol_name(endian, symbol)?, symbol.st_value(endian).into(), symbol.st_type().0);
        if let Home::Section(section) = home {
            name = if kind == Symbol::SECTION { file.sections[section].name } else { name };
            value =
                if file.is_relocatable { file.sections[section].address.wrapping_add(value) } else { value };
        }
        let (size, binding, other) = (symbol.st_size(endian).into(), symbol.st_bind().0, symbol.st_other().0);
        file.symbols.push(Symbol { name, home, value, size, kind, binding, other });
    }
    Ok(symbols.section())
}

/// Attaches relocations and groups to their sections.
fn read_links<H: FileHeader<Endian = Endianness>>(
    file: &mut Elf<'_>,
    table: &SectionTable<'_, H>,
    symtab: SectionIndex,
    header: &H,
    bytes: &[u8],
) -> Result<(), ReadError> {
    let (endian, symbol_count) = (header.endian()?, file.symbols.len());
    let symbol = |index: u32| match index as usize {
        index if index >= symbol_count.max(1) => {
            Err(ReadError(format!("symbol {index} is past the end of the symbol table")))
        }
        index => Ok((index != 0).then_some(index)),
    };
    // Honest sections do not overlap, so they cannot hold more entries than the file has room for.
    let mut room = bytes.len() / 4;
    for section in table.iter().filter(|section| section.link(endian) == symtab) {
        let info = section.sh_info(endian);
        let (rel, rela, group) =
            (section.rel(endian, bytes)?, section.rela(endian, bytes)?, section.group(endian, bytes)?);
        let (rel, rela) =
            (rel.map_or(&[][..], |(entries, _)| entries), rela.map_or(&[][..], |(entries, _)| entries));
        let entries = rel.len() + rela.len() + group.map_or(0, |(_, members)| members.len());
        room = room.checked_sub(entries).ok_or_else(|| ReadError("its tables overlap".into()))?;
        if let Some((flags, members)) = group {
            for member in members {
                if let Some(member) = file.sections.get_mut(member.get(endian) as usize) {
                    member.group = symbol(info)?.map(|signature| (signature, flags.0 & 1 != 0));
                }
            }
        }
        let Some(target) = file.sections.get_mut(info as usize).filter(|_| info != 0) else { continue };
        let start = if file.is_relocatable { 0 } else { target.address };
        let mips64el = header.is_mips64el(endian);
        let plain =
            rel.iter().map(|entry| (entry.r_offset(endian), entry.r_type(endian), entry.r_sym(endian), None));
        let with_addends = rela.iter().map(|entry| {
            let addend = Some(entry.r_addend(endian).into());
            (entry.r_offset(endian), entry.r_type(endian, mips64el), entry.r_sym(endian, mips64el), addend)
        });
        for (offset, kind, index, addend) in plain.chain(with_addends) {
            let offset = Into::<u64>::into(offset).wrapping_sub(start);
            target.relocations.push(Relocation { offset, kind: kind.0, symbol: symbol(index)?, addend });
        }
    }
    Ok(())
}
