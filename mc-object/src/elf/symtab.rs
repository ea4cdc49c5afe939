//! Choosing the symbols of an object, and their order.

use mc_core::SymbolId;

use super::describe::{Demand, Describer};
use crate::backend::{Backend, Relocation};
use crate::error::Result;
use crate::resolve::Contents;
use crate::symbol::Definition;
use crate::unit::Unit;
use crate::{Binding, Error, ErrorKind, Errors, SectionId};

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

impl SymbolTable {
    pub fn build(unit: &Unit, backend: &impl Backend, contents: &[Contents]) -> Result<Self, Errors> {
        let (demands, mut wanted_sections) = demands(unit, contents);
        if backend.follows_gnu() && !unit.is_executable {
            wanted_sections.fill(true);
        }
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
        for version in &unit.versions {
            versions.entry(version.symbol).or_default().push(version);
        }
        let mut describer = Describer::new(unit, backend);
        let mut index_of = vec![0; demands.len()];
        let mut add = |id: SymbolId, entry| {
            entries.push(entry);
            // References go to the first entry: the plain name if it stays, and otherwise the versioned one.
            if index_of[id.index()] == 0 {
                index_of[id.index()] = entries.len() as u32;
            }
        };
        let mut globals = Vec::new();
        let mut errors = Vec::new();
        for id in unit.context.symbols() {
            let symbol = unit.symbol(id);
            let demand = demands[id.index()];
            let is_private =
                || !unit.settings.keeps_private_symbols && backend.is_private(unit.context.name(id));
            let is_hidden = !symbol.is_exported() && (symbol.temporary || is_private());
            let versions = versions.get(&id).map_or(&[][..], Vec::as_slice);
            if is_hidden && !demand.needed && versions.is_empty() {
                continue;
            }
            let entry = describer.describe(id, demand).unwrap_or_else(|error| {
                errors.push(error);
                None
            });
            let Some(entry) = entry else { continue };
            let is_local_constant = entry.home == Home::Absolute && entry.binding == Binding::Local;
            if is_local_constant && unit.settings.strips_local_constants && !demand.needed {
                continue;
            }
            let name = unit.context.name(id);
            let is_defined = entry.home != Home::Undefined;
            let mut add_as = |name: &str| {
                let entry = Entry { name: strings.add(name.as_bytes()), ..entry };
                if entry.binding == Binding::Local { add(id, entry) } else { globals.push((id, entry)) }
            };
            if versions
                .iter()
                .all(|version| is_defined && version.keep_original && !version.name.contains("@@@"))
            {
                add_as(name);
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
                add_as(&name);
            }
        }
        Errors::check(&mut errors)?;

        for &(id, entry) in &globals {
            add(id, entry);
        }
        let first_global = 1 + entries.len() - globals.len();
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
    for relocation in contents.iter().flat_map(|contents| &contents.relocations) {
        if let Some((section, _)) = relocation.via_section {
            sections[section.0] = true;
        } else if let Some(demand) = relocation.symbol.and_then(|symbol| symbols.get_mut(symbol.index())) {
            demand.needed = true;
            demand.tls |= relocation.is_tls;
        }
    }
    for group in unit.sections.values().filter_map(|section| section.spec.group) {
        if let Some(demand) = symbols.get_mut(group.index()) {
            demand.needed = true;
        }
    }
    for symbol in &unit.symbols {
        if let Definition::WeakReference(target) = symbol.definition
            && let Some(demand) = symbols.get_mut(target.index())
        {
            demand.weakly_referenced = true;
        }
    }
    (symbols, sections)
}
