//! Choosing the symbols of an object, and their order.

use mc_core::SymbolId;

use crate::backend::{Backend, Relocation};
use crate::error::Result;
use crate::resolve::Contents;
use crate::symbol::Definition;
use crate::unit::Unit;
use crate::{Binding, Error, ErrorKind, Errors, SectionFlags, SectionId, SymbolType, Visibility};

const STT_SECTION: u8 = 3;
const STT_FILE: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Undefined,
    Absolute,
    Common,
    Section(SectionId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub name: u32,
    pub binding: Binding,
    pub kind: u8,
    pub other: u8,
    pub home: Home,
    pub value: u64,
    pub size: u64,
}

/// A string table.
pub(super) struct Strings(pub Vec<u8>);

impl Strings {
    pub fn new() -> Self {
        Self(vec![0])
    }

    pub fn add(&mut self, name: &[u8]) -> u32 {
        let offset = self.0.len() as u32;
        self.0.extend_from_slice(name);
        self.0.push(0);
        offset
    }
}

pub(super) struct SymbolTable {
    /// Without the null symbol; local ones first.
    pub entries: Vec<Entry>,
    pub first_global: u32,
    pub strings: Strings,
    /// By symbol; 0 for one that is left out.
    pub index_of: Vec<u32>,
    /// By section: the index of its section symbol.
    section_index: Vec<u32>,
}

/// What the rest of the object asks of a symbol.
#[derive(Clone, Copy, Default)]
struct Demand {
    needed: bool,
    tls: bool,
    weakly_referenced: bool,
}

impl SymbolTable {
    pub fn build(unit: &Unit, backend: &impl Backend, contents: &[Contents]) -> Result<Self, Errors> {
        let (demands, wanted_sections) = demands(unit, contents);
        let mut strings = Strings::new();
        let local = |name, kind, home| Entry {
            name,
            binding: Binding::Local,
            kind,
            other: 0,
            home,
            value: 0,
            size: 0,
        };
        let mut entries: Vec<Entry> =
            unit.file_names.iter().map(|name| local(strings.add(name), STT_FILE, Home::Absolute)).collect();
        let mut section_index = vec![0; wanted_sections.len()];
        for section in (0..wanted_sections.len()).filter(|&section| wanted_sections[section]) {
            entries.push(local(0, STT_SECTION, Home::Section(SectionId(section))));
            section_index[section] = entries.len() as u32;
        }

        let mut versions = foldhash::HashMap::<SymbolId, Vec<_>>::default();
        unit.versions.iter().for_each(|version| versions.entry(version.symbol).or_default().push(version));
        let (mut named, mut errors) = (Vec::new(), Vec::new());
        for id in unit.context.symbols() {
            let (symbol, name, demand) = (unit.symbol(id), unit.context.name(id), demands[id.index()]);
            let is_hidden = !symbol.is_exported() && (symbol.temporary || backend.is_private(name));
            let versions = versions.get(&id).map_or(&[][..], Vec::as_slice);
            if is_hidden && !demand.needed && versions.is_empty() {
                continue;
            }
            let entry = describe(unit, id, demand).unwrap_or_else(|error| {
                errors.push(error);
                None
            });
            let Some(entry) = entry else { continue };
            let is_defined = entry.home != Home::Undefined;
            // References go to the first entry: the plain name if it stays, and otherwise the versioned one.
            if versions
                .iter()
                .all(|version| is_defined && version.keep_original && !version.name.contains("@@@"))
            {
                named.push((id, Entry { name: strings.add(name.as_bytes()), ..entry }));
            }
            for version in versions {
                let name = version.name.replace("@@@", if is_defined { "@@" } else { "@" });
                if !is_defined && name.contains("@@") {
                    errors.push(Error::new(
                        ErrorKind::Undefined,
                        version.site,
                        "a default version (@@) needs a defined symbol",
                    ));
                }
                named.push((id, Entry { name: strings.add(name.as_bytes()), ..entry }));
            }
        }
        Errors::check(&mut errors)?;

        named.sort_by_key(|(_, entry)| entry.binding != Binding::Local);
        let first_global =
            1 + entries.len() + named.partition_point(|(_, entry)| entry.binding == Binding::Local);
        let mut index_of = vec![0; demands.len()];
        for (id, entry) in named {
            entries.push(entry);
            if index_of[id.index()] == 0 {
                index_of[id.index()] = entries.len() as u32;
            }
        }
        Ok(Self { entries, first_global: first_global as u32, strings, index_of, section_index })
    }

    pub fn index_for(&self, relocation: &Relocation) -> u32 {
        match relocation.via_section {
            Some((section, _)) => self.section_index[section.0],
            None => {
                relocation.symbol.and_then(|symbol| self.index_of.get(symbol.index()).copied()).unwrap_or(0)
            }
        }
    }
}

/// What is asked of each symbol, and which sections need a section symbol.
fn demands(unit: &Unit, contents: &[Contents]) -> (Vec<Demand>, Vec<bool>) {
    let mut symbols = vec![Demand::default(); unit.context.symbols().len()];
    let mut sections = vec![false; contents.len()];
    let mut ask = |symbol: Option<SymbolId>, change: &dyn Fn(&mut Demand)| {
        symbol.and_then(|symbol| symbols.get_mut(symbol.index())).map(change);
    };
    for relocation in contents.iter().flat_map(|contents| &contents.relocations) {
        match relocation.via_section {
            Some((section, _)) => sections[section.0] = true,
            None => ask(relocation.symbol, &|demand| {
                *demand = Demand { needed: true, tls: demand.tls || relocation.is_tls, ..*demand }
            }),
        }
    }
    unit.sections.values().for_each(|section| ask(section.spec.group, &|demand| demand.needed = true));
    for symbol in &unit.symbols {
        if let Definition::WeakReference(target) = symbol.definition {
            ask(Some(target), &|demand| demand.weakly_referenced = true);
        }
    }
    (symbols, sections)
}

/// The entry of a symbol, without its name; `None` if it has none.
fn describe(unit: &Unit, id: SymbolId, demand: Demand) -> Result<Option<Entry>> {
    let symbol = unit.symbol(id);
    let (mut binding, mut kind, mut sized) = (symbol.binding.unwrap_or(Binding::Local), symbol.kind, id);
    let (mut size, mut code_mark) = (0, symbol.code_mark);
    let (home, value) = match symbol.definition {
        Definition::Undefined => {
            let group = || unit.sections.values().position(|section| section.spec.group == Some(id));
            if demand.needed
                && !symbol.used
                && symbol.binding.is_none()
                && let Some(section) = group()
            {
                (Home::Section(SectionId(section)), 0)
            } else if demand.needed
                || symbol.used
                || symbol.binding == Some(Binding::Global)
                || symbol.visibility != Visibility::Default
            {
                let only_weakly = demand.weakly_referenced && !symbol.used;
                binding = symbol.binding.unwrap_or(if only_weakly { Binding::Weak } else { Binding::Global });
                (Home::Undefined, 0)
            } else {
                return Ok(None);
            }
        }
        Definition::Common { size: bytes, alignment } => {
            (binding, size) = (Binding::Global, bytes);
            (Home::Common, alignment)
        }
        Definition::Label(position) => (Home::Section(unit.section_of(position)), unit.offset_of(position)),
        Definition::Value(operand) => {
            let value = unit.evaluate(operand, symbol.site)?;
            if let (Some((position, bias)), Some(target)) = (value.place(), value.plus) {
                // An alias takes the type and size that it was not given.
                code_mark = target.code_mark;
                if kind == SymbolType::NoType {
                    kind = unit.symbol(target.symbol).kind;
                }
                if !unit.sizes.contains_key(&id) {
                    sized = target.symbol;
                }
                (Home::Section(unit.section_of(position)), unit.offset_of(position).wrapping_add_signed(bias))
            } else if let Some(number) = value.constant() {
                (Home::Absolute, number as u64)
            } else if symbol.is_exported() || demand.needed {
                let message = format!(
                    "{} is global, so it must be a number or an address in this file",
                    unit.quoted(id)
                );
                return Err(Error::new(ErrorKind::Expression, symbol.site, message));
            } else {
                return Ok(None);
            }
        }
        Definition::WeakReference(_) | Definition::View => return Ok(None),
    };
    if let Some(&(operand, site)) = unit.sizes.get(&sized) {
        size = unit.evaluate_constant(operand, site, "a size")? as u64;
    }
    if demand.tls
        || matches!(home, Home::Section(section) if unit.section(section).spec.flags.contains(SectionFlags::TLS))
    {
        kind = SymbolType::Tls;
    }
    let other = symbol.visibility as u8 | code_mark.unwrap_or(0);
    Ok(Some(Entry { name: 0, binding, kind: kind as u8, other, home, value, size }))
}
