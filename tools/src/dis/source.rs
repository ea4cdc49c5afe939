//! `--source`: assembly that gives the same bytes back. For an object, also the same sections,
//! symbols and relocations.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use mc_core::{BranchTarget, Context, Endian, InstrInfo, SymbolId, TextBuf};
use mc_object::elf::read::{Elf, Home, Relocation, Section, Symbol};
use mc_object::{SectionFlags, SectionType};

use super::machine::{Item, Machine};
use super::region::Region;
use crate::failure::{Failure, Result};
use crate::files::Output;

/// Symbol and string tables, relocations, groups and the like, which the assembler makes from directives.
const TABLES: [u32; 8] = [0, 2, 3, 4, 9, 17, 18, 0x6fff_4c03];

/// The names that source text uses for the symbols of a file and for the targets of its branches.
#[derive(Default)]
pub struct Names<'a> {
    pub context: Context,
    elf: Option<&'a Elf<'a>>,
    /// By index in the symbol table. A name that comes twice gets a suffix the second time.
    symbols: Vec<SymbolId>,
    /// The labels of the current region, by offset.
    labels: HashMap<usize, SymbolId>,
}

impl<'a> Names<'a> {
    fn new(elf: Option<&'a Elf<'a>>) -> Self {
        let mut names = Self { elf, ..Self::default() };
        let symbols = elf.map_or(&[][..], |elf| &elf.symbols);
        let mut order: Vec<usize> = (0..symbols.len()).collect();
        // Other files know a global by its name, so a local is the one to rename.
        order.sort_by_key(|&index| symbols[index].binding == 0);
        names.symbols = vec![SymbolId::from_index(0); symbols.len()];
        for index in order {
            names.symbols[index] = names.unique(&String::from_utf8_lossy(symbols[index].name), index);
        }
        names
    }

    fn unique(&mut self, wanted: &str, number: usize) -> SymbolId {
        let mut name = wanted.to_owned();
        while name.is_empty() || name == "." || self.context.find(&name).is_some() {
            name = format!("{name}.{number}");
        }
        self.context.symbol(&name)
    }

    /// The symbol with this index in the file's table.
    pub fn symbol(&self, index: usize) -> SymbolId {
        self.symbols[index]
    }

    /// The label of a branch target at `offset` in the current region.
    pub fn label(&self, offset: usize) -> Option<SymbolId> {
        self.labels.get(&offset).copied()
    }

    /// Writes the line that defines `symbol` here.
    pub fn define(&self, symbol: SymbolId, text: &mut TextBuf) {
        self.context.print_symbol(symbol, text);
        text.push_str(":\n");
    }

    /// Writes `directive symbol`, `tail` and a newline.
    fn directive(&self, directive: &str, symbol: SymbolId, tail: &str, text: &mut TextBuf) {
        text.push_str(&format!("\t{directive}\t"));
        self.context.print_symbol(symbol, text);
        text.push_str(tail);
        text.push(b'\n');
    }

    fn id_of(&self, symbol: &Symbol<'_>) -> Option<SymbolId> {
        self.elf?.symbols.element_offset(symbol).map(|index| self.symbols[index])
    }

    /// Writes a symbol's binding, visibility, type and size.
    fn declare(&self, id: SymbolId, symbol: &Symbol<'_>, text: &mut TextBuf) {
        let binding = match symbol.binding {
            0 => None,
            2 => Some((".weak", "")),
            10 => Some((".type", ", @gnu_unique_object")),
            _ => Some((".globl", "")),
        };
        let visibility =
            [None, Some(".internal"), Some(".hidden"), Some(".protected")][usize::from(symbol.other & 3)];
        let kind = match symbol.kind {
            Symbol::OBJECT => Some(", @object"),
            Symbol::FUNCTION => Some(", @function"),
            6 => Some(", @tls_object"),
            10 => Some(", @gnu_indirect_function"),
            _ => None,
        };
        let size = (symbol.size != 0 && symbol.home != Home::Common).then(|| format!(", {}", symbol.size));
        let lines = [
            binding,
            visibility.map(|name| (name, "")),
            kind.map(|kind| (".type", kind)),
            size.as_deref().map(|size| (".size", size)),
        ];
        lines.into_iter().flatten().for_each(|(directive, tail)| self.directive(directive, id, tail, text));
    }

    /// Finds the branches of `region` that land on one of its instructions.
    fn find_labels(&mut self, machine: &impl Machine, region: &Region<'_>) -> Result {
        let relocated: HashSet<u64> = region
            .section
            .iter()
            .flat_map(|(_, section)| &section.relocations)
            .map(|entry| entry.offset)
            .collect();
        let (mut targets, mut starts) = (Vec::new(), vec![false; region.bytes.len()]);
        for block in region.blocks().filter(|block| !block.is_data()) {
            region.scan(machine, &block, |range: Range<usize>, item: Item<'_>| {
                let Item::Inst(inst) = item else { return Ok(()) };
                starts[range.start] = true;
                let target = machine.info().branch_target(inst, region.address_of(range.start));
                if let Some(BranchTarget::Address(target)) =
                    target.filter(|_| !relocated.contains(&(range.start as u64)))
                {
                    targets.push(target.wrapping_sub(region.address) as usize);
                }
                Ok(())
            })?;
        }
        self.labels.clear();
        for offset in targets.into_iter().filter(|offset| starts.get(*offset) == Some(&true)) {
            if !self.labels.contains_key(&offset) {
                let label = self.unique(
                    &format!(".L{:x}", region.address_of(offset)),
                    region.section.map_or(0, |(index, _)| index),
                );
                self.labels.insert(offset, label);
            }
        }
        Ok(())
    }
}

pub fn write(
    machine: &impl Machine,
    elf: Option<&Elf<'_>>,
    regions: &[Region<'_>],
    out: &mut Output,
) -> Result {
    let mut names = Names::new(elf);
    machine.source_header(elf, out);
    let is_object = elf.is_some_and(|elf| elf.is_relocatable && elf.sections.len() == regions.len());
    if let Some(elf) = elf.filter(|_| is_object) {
        declare_outside(elf, &names, &mut out.text);
    }
    let mut seen = HashSet::new();
    for region in regions {
        match region.section {
            Some((_, section)) if TABLES.contains(&section.kind.0) || machine.is_generated(section.name) => {
                continue;
            }
            Some((index, section)) => select(section, index, &names, &mut seen, is_object, &mut out.text)?,
            None => out.text.push_str("\t.text\n"),
        }
        let is_code = region.section.is_none_or(|(_, section)| section.flags.contains(SectionFlags::EXECUTE));
        if is_code {
            names.find_labels(machine, region)?;
        }
        let relocations =
            region.section.filter(|_| is_object).map_or(&[][..], |(_, section)| &section.relocations);
        let start = (!relocations.is_empty())
            .then(|| names.unique(".Lstart", region.section.map_or(0, |(index, _)| index)));
        start.into_iter().for_each(|start| names.define(start, &mut out.text));

        let mut written = HashSet::new();
        for block in region.blocks() {
            define_symbols(
                if block.shown.start == block.range.start { block.symbols } else { &[] },
                &names,
                &mut out.text,
            );
            if is_code && !block.is_data() {
                written.extend(
                    machine
                        .source_code(region, block.shown, &names, out)?
                        .iter()
                        .map(|entry| (entry.offset, entry.kind)),
                );
            } else {
                write_data(&region.bytes[block.shown], out)?;
            }
        }
        if region.is_whole() {
            write_tail(region, &names, &mut out.text);
        }
        for (start, relocation) in start
            .into_iter()
            .cycle()
            .zip(relocations)
            .filter(|(_, entry)| !written.contains(&(entry.offset, entry.kind)))
        {
            write_relocation(machine, start, relocation, &names, &mut out.text);
            out.flush_if_full()?;
        }
    }
    Ok(())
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

fn select(
    section: &Section<'_>,
    index: usize,
    names: &Names<'_>,
    seen: &mut HashSet<(String, Option<SymbolId>)>,
    is_object: bool,
    text: &mut TextBuf,
) -> Result {
    let name = str::from_utf8(section.name)
        .map_err(|_| Failure::Input("a section's name is not UTF-8, so source cannot name it".into()))?;
    let mut spec = mc_object::Section::new(name);
    (spec.kind, spec.flags, spec.entry_size) = (section.kind, section.flags, section.entry_size);
    // A link to another section is not kept, and neither is a group in part of a file.
    spec.flags.remove(SectionFlags::LINK_ORDER | SectionFlags::GROUP);
    if let Some((signature, comdat)) = section.group.filter(|_| is_object) {
        (spec.group, spec.comdat, spec.flags) =
            (Some(names.symbol(signature)), comdat, spec.flags | SectionFlags::GROUP);
    }
    spec.unique = (!seen.insert((spec.name.clone(), spec.group))).then_some(index as u32);
    text.push_str("\n\t");
    spec.print(&names.context, text);
    text.push(b'\n');
    if section.alignment > 1 && is_object {
        text.push_str(&format!("\t.p2align\t{}\n", section.alignment.ilog2()));
    }
    // Relocations name a section's symbol by the section's name. Only one of equally named ones can have it.
    let own = names
        .elf
        .iter()
        .flat_map(|elf| &elf.symbols)
        .position(|symbol| symbol.kind == Symbol::SECTION && symbol.home == Home::Section(index));
    own.map(|own| names.symbol(own))
        .filter(|id| names.context.name(*id) != name)
        .into_iter()
        .for_each(|id| names.define(id, text));
    Ok(())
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

/// Writes lines of data: runs of zeros, text, and other bytes sixteen to a line.
pub fn write_data(mut bytes: &[u8], out: &mut Output) -> Result {
    while !bytes.is_empty() {
        let zeros = bytes.iter().take_while(|byte| **byte == 0).count();
        let letters = bytes
            .iter()
            .take(64)
            .take_while(|byte| byte.is_ascii_graphic() || b" \t\n".contains(byte))
            .count();
        let len = if zeros >= 16 || zeros == bytes.len() {
            out.text.push_str(&format!("\t.zero\t{zeros}"));
            zeros
        } else {
            let len = if letters >= 4 {
                letters + usize::from(bytes.get(letters) == Some(&0))
            } else {
                bytes.len().min(16)
            };
            out.text.push_str("\t.ascii\t");
            out.text.push_quoted(&bytes[..len]);
            len
        };
        bytes = &bytes[len..];
        out.text.push(b'\n');
        out.flush_if_full()?;
    }
    Ok(())
}

/// Appends one directive for bytes that decode to nothing: whole words, or else bytes.
pub fn push_data(bytes: &[u8], endian: Endian, text: &mut TextBuf) {
    let (directive, size) = if bytes.len().is_multiple_of(4) { (".4byte\t0x", 4) } else { (".byte\t0x", 1) };
    for (index, value) in bytes.chunks(size).enumerate() {
        text.push_str(if index == 0 { directive } else { ", 0x" });
        text.push_hex(endian.read(value), 2 * size as u32);
    }
}
