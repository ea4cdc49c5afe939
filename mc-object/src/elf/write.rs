//! Writing an ELF object or executable.

use mc_core::{Endian, SymbolId};
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, Rel, SectionHeader, Sym};
use object::{Endianness, elf};

use super::compress::compressed;
use super::executable::Image;
use super::symtab::{Home, Strings, SymbolTable};
use crate::backend::{Backend, Format};
use crate::error::Result;
use crate::leb128;
use crate::resolve::Contents;
use crate::unit::{Map, SectionState, Unit};
use crate::value::Value;
use crate::{Binding, Error, ErrorKind, Errors, SectionFlags, SectionId, Site, SymbolType};

const SHT_LLVM_ADDRSIG: elf::SectionType = elf::SectionType(0x6fff_4c03);
const GRP_COMDAT: u64 = 1;
/// Linkers place sections by their headers, so more padding in the file would only waste room.
const MAX_FILE_ALIGNMENT: u64 = 256;

/// The file so far, and the headers of the sections in it.
struct File {
    encoder: Encoder<Endianness>,
    bytes: Vec<u8>,
    /// The part of an executable that is loaded, whose room is set aside first.
    image: Image,
    headers: Vec<SectionHeader>,
    names: Strings,
}

impl File {
    fn align(&mut self, alignment: u64) -> u64 {
        let aligned = (self.bytes.len() as u64).next_multiple_of(alignment.clamp(1, MAX_FILE_ALIGNMENT));
        self.bytes.resize(aligned as usize, 0);
        aligned
    }

    /// Adds a section with the bytes that `write` appends. A size in `header` stands for bytes that are not stored.
    fn section(
        &mut self,
        name: &str,
        header: SectionHeader,
        write: impl FnOnce(Encoder<Endianness>, &mut Vec<u8>),
    ) {
        let sh_offset = self.align(header.sh_addralign);
        write(self.encoder, &mut self.bytes);
        let sh_size = header.sh_size.max(self.bytes.len() as u64 - sh_offset);
        self.headers.push(SectionHeader {
            sh_name: self.names.add(name.as_bytes()),
            sh_offset,
            sh_size,
            ..header
        });
    }
}

/// Sections that a linker keeps or discards together.
#[derive(Default)]
struct Group {
    is_comdat: bool,
    members: Vec<u32>,
}

/// The header index of each section. The order is: groups, each section with its relocations, the tables.
struct Numbering {
    groups: Map<SymbolId, Group>,
    sections: Vec<u32>,
    symtab: u32,
}

impl Numbering {
    fn new(unit: &Unit, contents: &[Contents]) -> Self {
        let mut groups = Map::<SymbolId, Group>::default();
        for section in unit.sections.values() {
            if let Some(signature) = section.spec.group {
                groups.entry(signature).or_default().is_comdat = section.spec.comdat;
            }
        }
        let mut sections = Vec::new();
        let mut next = 1 + groups.len() as u32;
        for (section, contents) in unit.sections.values().zip(contents) {
            let end = next + 1 + u32::from(!contents.relocations.is_empty());
            if let Some(group) = section.spec.group.and_then(|group| groups.get_mut(&group)) {
                group.members.extend(next..end);
            }
            sections.push(next);
            next = end;
        }
        Self { groups, sections, symtab: next }
    }
}

pub(crate) fn write(unit: &Unit, backend: &impl Backend, contents: &[Contents]) -> Result<Vec<u8>, Errors> {
    let format = backend.format();
    let symbols = SymbolTable::build(unit, backend, contents)?;
    let numbering = Numbering::new(unit, contents);
    let endian = if format.endian == Endian::Big { Endianness::Big } else { Endianness::Little };
    let encoder = Encoder::new(endian, format.is_64, elf::Machine(format.machine));
    let relocation_size = encoder.relocation_section_header(format.uses_rela).sh_entsize as usize;
    let size = |each: &Contents| each.data.len() + relocation_size * each.relocations.len();
    let estimate = contents.iter().map(size).sum::<usize>();
    let mut bytes = Vec::with_capacity(estimate + 64 * symbols.entries.len() + 4096);
    let header_size = |segments: u64| encoder.file_header_size() + segments * encoder.program_header_size();
    let image = match unit.is_executable {
        true => Image::new(unit, backend, header_size)?,
        false => Image { end: header_size(0), ..Image::default() },
    };
    bytes.resize(image.end as usize, 0);
    let mut file = File { encoder, bytes, image, headers: Vec::new(), names: Strings::new() };

    for (signature, group) in &numbering.groups {
        let sh_info = symbols.index_of.get(signature.index()).copied().unwrap_or(0);
        let header = SectionHeader { sh_link: numbering.symtab, sh_info, ..encoder.comdat_section_header() };
        file.section(".group", header, |_, out| {
            format.endian.append(if group.is_comdat { GRP_COMDAT } else { 0 }, 4, out);
            for &member in &group.members {
                format.endian.append(member.into(), 4, out);
            }
        });
    }
    for (index, contents) in contents.iter().enumerate() {
        write_section(&mut file, unit, SectionId(index), contents, &numbering, &symbols, format)?;
    }
    write_symbols(&mut file, unit, &symbols, &numbering, format.endian);

    let names_name = file.names.add(b".shstrtab");
    let names_offset = file.align(1);
    file.bytes.extend_from_slice(&file.names.0);
    let sh_size = file.names.0.len() as u64;
    file.headers.push(SectionHeader {
        sh_name: names_name,
        sh_offset: names_offset,
        sh_size,
        ..encoder.strtab_section_header()
    });
    let count = file.headers.len() as u32;
    let e_shoff = file.align(encoder.address_size());
    let layout = FileHeaderLayout {
        e_phoff: if unit.is_executable { header_size(0) } else { 0 },
        segment_num: file.image.segments.len() as u32,
        e_shoff,
        section_num: count + 1,
        shstrtab_index: count,
    };
    encoder.null_section_header(&mut file.bytes, &layout);
    for header in &file.headers {
        encoder.section_header(&mut file.bytes, header);
    }

    let retains = unit.sections.values().any(|section| section.spec.flags.contains(SectionFlags::RETAIN));
    let is_gnu = |entry: &super::symtab::Entry| {
        entry.binding == Binding::Unique || entry.kind == SymbolType::IndirectFunction as u8
    };
    let header = FileHeader {
        os_abi: if retains || symbols.entries.iter().any(is_gnu) {
            elf::ELFOSABI_GNU
        } else {
            elf::ELFOSABI_NONE
        },
        abi_version: 0,
        e_type: if unit.is_executable { elf::ET_EXEC } else { elf::ET_REL },
        e_machine: elf::Machine(format.machine),
        e_entry: file.image.entry,
        e_flags: elf::FileFlags(format.flags),
    };
    let mut start = Vec::new();
    let too_large = !format.is_64 && u32::try_from(file.bytes.len()).is_err();
    if encoder.file_header(&mut start, &header, &layout).is_err() || too_large {
        return Err(Error::new(
            ErrorKind::Range,
            Site::default(),
            "the object is too large for its ELF class",
        )
        .into());
    }
    for segment in &file.image.segments {
        encoder.program_header(&mut start, segment);
    }
    file.bytes[..start.len()].copy_from_slice(&start);
    Ok(file.bytes)
}

fn write_section(
    file: &mut File,
    unit: &Unit,
    id: SectionId,
    contents: &Contents,
    numbering: &Numbering,
    symbols: &SymbolTable,
    format: Format,
) -> Result {
    let SectionState { spec, size, site, address, .. } = unit.section(id);
    if !format.is_64 && u32::try_from(*size).is_err() {
        return Err(Error::new(
            ErrorKind::Range,
            *site,
            format!("the section has {size} bytes, too many for a 32-bit object"),
        ));
    }
    let packed =
        unit.settings.compression.and_then(|method| compressed(spec, &contents.data, method, format));
    let (spec, data) = packed.as_ref().map_or((spec, &contents.data), |(spec, data)| (spec, data));
    let link = spec.linked_to.map(|symbol| {
        let place = unit.evaluate(symbol.into(), *site).ok().and_then(Value::place);
        let section = place
            .map(|(position, _)| unit.section_of(position))
            .or_else(|| unit.section_named(unit.context.name(symbol)));
        section.ok_or_else(|| {
            Error::new(ErrorKind::Undefined, *site, format!("{} is in no section", unit.quoted(symbol)))
        })
    });
    let header = SectionHeader {
        sh_type: elf::SectionType(spec.kind.0),
        sh_flags: elf::SectionFlags(spec.flags.bits()),
        sh_addr: *address,
        sh_size: if packed.is_some() { data.len() as u64 } else { *size },
        sh_link: link.transpose()?.map_or(0, |section| numbering.sections[section.0]),
        sh_addralign: spec.alignment,
        sh_entsize: spec.entry_size,
        ..SectionHeader::default()
    };
    if let Some(&sh_offset) = file.image.offsets.get(&id) {
        file.bytes[sh_offset as usize..][..contents.data.len()].copy_from_slice(&contents.data);
        file.headers.push(SectionHeader {
            sh_name: file.names.add(spec.name.as_bytes()),
            sh_offset,
            ..header
        });
    } else {
        file.section(&spec.name, header, |_, out| out.extend_from_slice(data));
    }
    if contents.relocations.is_empty() {
        return Ok(());
    }
    let mut header = file.encoder.relocation_section_header(format.uses_rela);
    header.sh_link = numbering.symtab;
    header.sh_info = numbering.sections[id.0];
    header.sh_flags.0 |= (spec.flags & SectionFlags::GROUP).bits();
    let prefix = if format.uses_rela { ".rela" } else { ".rel" };
    file.section(&[prefix, &spec.name].concat(), header, |encoder, out| {
        for relocation in &contents.relocations {
            let r_sym = symbols.index_for(relocation);
            let r_type = elf::RelocationType(relocation.kind);
            let entry =
                Rel { r_offset: relocation.offset, r_sym, r_type, r_addend: relocation.final_addend() };
            encoder.relocation(out, format.uses_rela, &entry);
        }
    });
    Ok(())
}

fn write_symbols(file: &mut File, unit: &Unit, symbols: &SymbolTable, numbering: &Numbering, endian: Endian) {
    let encoder = file.encoder;
    let symtab = numbering.symtab;
    let mut large_indices = vec![0];
    file.section(
        ".symtab",
        encoder.symtab_section_header(symtab + 1, symbols.first_global),
        |encoder, out| {
            encoder.null_symbol(out);
            for entry in &symbols.entries {
                let (section, st_shndx) = match entry.home {
                    Home::Section(section) => (Some(numbering.sections[section.0]), elf::SHN_UNDEF),
                    Home::Undefined => (None, elf::SHN_UNDEF),
                    Home::Absolute => (None, elf::SHN_ABS),
                    Home::Common => (None, elf::SHN_COMMON),
                };
                let st_info = elf::SymbolInfo((entry.binding as u8) << 4 | entry.kind);
                let st_other = elf::SymbolOther(entry.other);
                let start = match entry.home {
                    Home::Section(id) if unit.is_executable => unit.section(id).address,
                    _ => 0,
                };
                let symbol = Sym {
                    section,
                    st_name: entry.name,
                    st_info,
                    st_other,
                    st_shndx,
                    st_value: entry.value.wrapping_add(start),
                    st_size: entry.size,
                };
                large_indices.push(encoder.symbol(out, &symbol).unwrap_or(0));
            }
        },
    );
    file.section(".strtab", encoder.strtab_section_header(), |_, out| {
        out.extend_from_slice(&symbols.strings.0)
    });
    if large_indices.iter().any(|&index| index != 0) {
        file.section(".symtab_shndx", encoder.symtab_shndx_section_header(symtab), |_, out| {
            for &index in &large_indices {
                endian.append(index.into(), 4, out);
            }
        });
    }
    if let Some(significant) = &unit.significant_addresses {
        let sh_flags = elf::SectionFlags(SectionFlags::EXCLUDE.bits());
        let header = SectionHeader {
            sh_type: SHT_LLVM_ADDRSIG,
            sh_flags,
            sh_link: symtab,
            sh_addralign: 1,
            ..SectionHeader::default()
        };
        let indices = significant
            .iter()
            .filter_map(|symbol| symbols.index_of.get(symbol.index()))
            .filter(|&&index| index != 0);
        file.section(".llvm_addrsig", header, |_, out| {
            for &index in indices {
                leb128::append(index.into(), false, 1, out);
            }
        });
    }
}
