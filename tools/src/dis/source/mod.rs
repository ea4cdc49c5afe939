//! `--source`: assembly that gives the same bytes back. For an object, also the same sections,
//! symbols and relocations.

mod data;
mod names;

use std::collections::{HashMap, HashSet};

use mc_core::{SymbolId, TextBuf};
use mc_object::elf::read::{Elf, Home, Relocation, Section, Symbol};
use mc_object::{SectionFlags, SectionType};

pub use self::data::{push_data, write_data};
pub use self::names::Names;
use super::machine::Machine;
use super::region::Region;
use crate::failure::{Failure, Result};
use crate::output::Output;

const SHT_LLVM_ADDRSIG: u32 = 0x6fff_4c03;
/// Symbol and string tables, relocations, groups and the like, which the assembler makes from directives.
const TABLES: [u32; 8] = [0, 2, 3, 4, 9, 17, 18, SHT_LLVM_ADDRSIG];

pub fn write(
    machine: &impl Machine,
    elf: Option<&Elf<'_>>,
    regions: &[Region<'_>],
    out: &mut Output,
) -> Result {
    let mut names = Names::new(elf);
    machine.source_header(elf, &mut out.text);
    let object = elf.filter(|elf| elf.is_relocatable && elf.sections.len() == regions.len());
    let is_kept =
        |section: &Section<'_>| !TABLES.contains(&section.kind.0) && !machine.is_generated(section.name);
    // Relocations count from a label at the start of their section, and a link names one too.
    let mut starts = HashMap::new();
    if let Some(elf) = object {
        declare_outside(elf, &names, &mut out.text);
        for (index, section) in elf.sections.iter().enumerate() {
            let linked = section.flags.contains(SectionFlags::LINK_ORDER).then_some(section.link);
            let needed = linked.into_iter().chain((!section.relocations.is_empty()).then_some(index));
            for index in needed.filter(|index| is_kept(&elf.sections[*index])) {
                starts.entry(index).or_insert_with(|| names.unique(".Lstart", index));
            }
        }
    }
    let mut seen = HashSet::new();
    for region in regions {
        match region.section {
            Some((_, section)) if !is_kept(section) => continue,
            Some((index, section)) => {
                let mut spec = specification(section, &names, object.is_some())?;
                spec.linked_to = starts
                    .get(&section.link)
                    .copied()
                    .filter(|_| section.flags.contains(SectionFlags::LINK_ORDER));
                spec.flags.set(SectionFlags::LINK_ORDER, spec.linked_to.is_some());
                spec.unique = (!seen.insert((section.name, spec.group))).then_some(index as u32);
                select(&spec, index, &names, &mut out.text);
            }
            None => out.text.push_str("\t.text\n"),
        }
        let start = region.section.and_then(|(index, _)| starts.get(&index).copied());
        write_region(machine, region, start, &mut names, out)?;
    }
    object.into_iter().for_each(|elf| write_significant_addresses(elf, &names, &mut out.text));
    Ok(())
}

/// Writes the contents of a section. With a label for its `start`, it gets its relocations too.
fn write_region(
    machine: &impl Machine,
    region: &Region<'_>,
    start: Option<SymbolId>,
    names: &mut Names<'_>,
    out: &mut Output,
) -> Result {
    let is_code = region.section.is_none_or(|(_, section)| section.flags.contains(SectionFlags::EXECUTE));
    if is_code {
        names.find_labels(machine, region)?;
    }
    start.into_iter().for_each(|start| names.define(start, &mut out.text));
    let mut written = HashSet::new();
    for block in region.blocks() {
        let is_code = is_code && !block.is_data();
        if is_code {
            machine.source_mode(&block, &mut out.text);
        }
        define_symbols(
            if block.shown.start == block.start { block.symbols } else { &[] },
            names,
            &mut out.text,
        );
        if is_code {
            let stood_for = machine.source_code(region, &block, names, out)?;
            written.extend(stood_for.iter().map(|entry| (entry.offset, entry.kind)));
        } else {
            write_data(&region.bytes[block.shown], out)?;
        }
    }
    if region.is_whole() {
        write_tail(region, names, &mut out.text);
    }
    let Some((start, (_, section))) = start.zip(region.section) else { return Ok(()) };
    // These keep the file's order, which pairs the halves of an address.
    for relocation in
        section.relocations.iter().filter(|entry| !written.contains(&(entry.offset, entry.kind)))
    {
        write_relocation(machine, start, relocation, names, &mut out.text);
        out.flush_if_full()?;
    }
    Ok(())
}

/// Writes LLVM's table of the symbols whose addresses matter, so that a linker may fold the others.
/// A tool that renumbers the symbols clears the table's link, and linkers then ignore it too.
fn write_significant_addresses(elf: &Elf<'_>, names: &Names<'_>, text: &mut TextBuf) {
    for table in elf.sections.iter().filter(|section| section.kind.0 == SHT_LLVM_ADDRSIG && section.link != 0)
    {
        text.push_str("\n\t.addrsig\n");
        for number in table.data.split_inclusive(|byte| byte & 0x80 == 0) {
            let index = number.iter().rev().fold(0, |index, byte| index << 7 | usize::from(byte & 0x7f));
            if (1..elf.symbols.len()).contains(&index) {
                names.directive(".addrsig_sym", names.symbol(index), "", text);
            }
        }
    }
}

/// Declares the symbols that lie in no section.
fn declare_outside(elf: &Elf<'_>, names: &Names<'_>, text: &mut TextBuf) {
    for (index, symbol) in elf.symbols.iter().enumerate().filter(|(_, symbol)| !symbol.name.is_empty()) {
        let id = names.symbol(index);
        match symbol.home {
            _ if symbol.kind == Symbol::FILE => {
                text.push_str("\t.file\t");
                text.push_quoted(symbol.name);
                text.push(b'\n');
                continue;
            }
            Home::Section(_) => continue,
            Home::Absolute => names.directive(".set", id, &format!(", {:#x}", symbol.value), text),
            Home::Common => {
                names.directive(".comm", id, &format!(", {}, {}", symbol.size, symbol.value), text)
            }
            Home::Undefined => {}
        }
        names.declare(id, symbol, text);
    }
}

/// Groups and alignment are kept only in a whole object.
fn specification(section: &Section<'_>, names: &Names<'_>, is_object: bool) -> Result<mc_object::Section> {
    let name = str::from_utf8(section.name)
        .map_err(|_| Failure::Input("a section's name is not UTF-8, so source cannot name it".into()))?;
    let mut spec = mc_object::Section::new(name);
    (spec.kind, spec.flags, spec.entry_size) = (section.kind, section.flags, section.entry_size);
    spec.alignment = if is_object { section.alignment } else { 1 };
    if let Some((signature, comdat)) = section.group.filter(|_| is_object) {
        (spec.group, spec.comdat) = (Some(names.symbol(signature)), comdat);
    }
    spec.flags.set(SectionFlags::GROUP, spec.group.is_some());
    Ok(spec)
}

fn select(spec: &mc_object::Section, index: usize, names: &Names<'_>, text: &mut TextBuf) {
    text.push_str("\n\t");
    spec.print(&names.context, text);
    text.push(b'\n');
    if spec.alignment > 1 {
        text.push_str(&format!("\t.p2align\t{}\n", spec.alignment.ilog2()));
    }
    // Relocations name a section's symbol by the section's name. Only one of equally named ones can have it.
    if let Some(renamed) = names.start_of(index).filter(|own| names.context.name(*own) != spec.name) {
        names.define(renamed, text);
    }
}

fn define_symbols(symbols: &[(usize, &Symbol<'_>)], names: &Names<'_>, text: &mut TextBuf) {
    let named = || symbols.iter().filter_map(|(_, symbol)| Some((names.id_of(symbol)?, symbol)));
    named().for_each(|(id, symbol)| names.declare(id, symbol, text));
    named().for_each(|(id, _)| names.define(id, text));
}

/// Writes the symbols at the end of a section's bytes, and all of a section that stores none.
fn write_tail(region: &Region<'_>, names: &Names<'_>, text: &mut TextBuf) {
    let mut reached = region.bytes.len() as u64;
    let mut skip_to = |offset: u64, text: &mut TextBuf| {
        if offset > reached {
            text.push_str(&format!("\t.zero\t{}\n", offset - std::mem::replace(&mut reached, offset)));
        }
    };
    let first = region.symbols.partition_point(|(offset, _)| *offset < region.bytes.len());
    for symbols in region.symbols[first..].chunk_by(|a, b| a.0 == b.0) {
        skip_to(symbols[0].0 as u64, text);
        define_symbols(symbols, names, text);
    }
    skip_to(
        region
            .section
            .filter(|(_, section)| section.kind == SectionType::NOBITS)
            .map_or(0, |(_, section)| section.size),
        text,
    );
}

fn write_relocation(
    machine: &impl Machine,
    start: SymbolId,
    relocation: &Relocation,
    names: &Names<'_>,
    text: &mut TextBuf,
) {
    for (place, name) in machine.relocation_names(relocation.kind).iter().enumerate() {
        text.push_str("\t.reloc\t");
        names.context.print_symbol(start, text);
        text.push_str(&format!("+{:#x}, {name}", relocation.offset));
        // The later types of a combined relocation work on the result of the first.
        if place == 0 {
            text.push_str(", ");
            match relocation.symbol {
                Some(index) => names.context.print_symbol(names.symbol(index), text),
                None => text.push(b'0'),
            }
            text.push_addend(relocation.addend.unwrap_or(0));
        }
        text.push(b'\n');
    }
}
