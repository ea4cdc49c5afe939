//! Everything that has been streamed, apart from the target.

use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::sync::atomic::{AtomicU32, Ordering};

use indexmap::{Equivalent, IndexMap};
use mc_core::support::{escaped, rarely};
use mc_core::{Context, FixupKind, Limits, Operand, SymbolId};

use crate::fragment::{Alternative, Alternatives, Chunk, Position};
use crate::symbol::{Definition, Symbol};
use crate::{Section, SectionFlags, SectionId, SectionType, Settings, Site};

pub(crate) type Map<K, V> = IndexMap<K, V, foldhash::fast::RandomState>;

/// What identifies a section.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct SectionKey<Name = String> {
    name: Name,
    group: Option<SymbolId>,
    linked_to: Option<SymbolId>,
    unique: Option<u32>,
    is_retained: bool,
}

impl<'a, Name: From<&'a str>> SectionKey<Name> {
    /// To GNU as, the flag `R` makes another section.
    pub fn of(section: &'a Section, follows_gnu: bool) -> Self {
        Self {
            name: section.name.as_str().into(),
            group: section.group,
            linked_to: section.linked_to,
            unique: section.unique,
            is_retained: follows_gnu && section.flags.contains(SectionFlags::RETAIN),
        }
    }
}

impl Equivalent<SectionKey> for SectionKey<&str> {
    fn equivalent(&self, key: &SectionKey) -> bool {
        let SectionKey { ref name, group, linked_to, unique, is_retained } = *key;
        *self == SectionKey { name: name.as_str(), group, linked_to, unique, is_retained }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SectionState {
    pub spec: Section,
    pub site: Site,
    /// By subsection number. Subsection 0 is always there.
    pub chunks: BTreeMap<u32, usize>,
    /// The address that the source has given it.
    pub origin: Option<u64>,
    /// Set by layout. In an object, the address stays 0 unless there is an origin.
    pub address: u64,
    pub size: u64,
}

impl SectionState {
    pub fn is_stored(&self) -> bool {
        self.spec.kind != SectionType::NOBITS
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExplicitPlace {
    /// A label, or an offset in that section.
    Written(SectionId, Operand),
    At(Position),
}

/// A `.reloc` directive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ExplicitFixup {
    pub place: ExplicitPlace,
    pub kind: FixupKind,
    pub value: Operand,
    pub site: Site,
}

/// A `.symver` directive.
#[derive(Clone, Debug)]
pub(crate) struct Version {
    pub symbol: SymbolId,
    pub name: String,
    pub keep_original: bool,
    pub site: Site,
}

#[derive(Debug, Default)]
pub(crate) struct Unit {
    pub context: Context,
    pub limits: Limits,
    pub settings: Settings,
    /// The address of the first byte of flat output; `None` for an object.
    pub base: Option<u64>,
    /// Once a section has an origin: how far the base moves them all.
    pub displacement: Option<u64>,
    /// Whether that output is an executable, whose sections need pages with their own permissions.
    pub is_executable: bool,
    /// As [`Backend::follows_gnu`](crate::backend::Backend::follows_gnu) says.
    pub follows_gnu: bool,
    /// By symbol; the last ones of the context may be missing, and a few may lie past its end.
    pub symbols: Vec<Symbol>,
    pub sizes: Map<SymbolId, (Operand, Site)>,
    /// What `.extern` says about symbols of other files.
    pub external_sizes: Map<SymbolId, u64>,
    pub versions: Vec<Version>,
    pub sections: Map<SectionKey, SectionState>,
    pub chunks: Vec<Chunk>,
    pub alternatives: Alternatives,
    pub explicit_fixups: Vec<ExplicitFixup>,
    pub file_names: Vec<Vec<u8>>,
    /// `Some` once `.addrsig` asks for the table of symbols whose address matters.
    pub significant_addresses: Option<Vec<SymbolId>>,
    /// How many fixups, markers and alternatives wait for layout.
    pub pending_count: u64,
    /// The symbol that an alias was set to, where its definition names the end of the chain instead.
    pub alias_links: Map<SymbolId, SymbolId>,
    /// Whether markers have sizes, so that every position has an offset.
    pub laid_out: bool,
    /// Whether a symbol of another streamer was given a property. Most setters return no error, so the end reports it.
    pub has_foreign_symbol: bool,
}

/// How many symbols get their entries at once.
const AHEAD: usize = 16;

pub(crate) const FOREIGN_SYMBOL: &str = "a label or symbol belongs to another streamer";

/// A context that tells its symbols from those of the other streamers.
pub(crate) fn branded_context() -> Context {
    static STREAMERS: AtomicU32 = AtomicU32::new(0);
    let earlier = STREAMERS.fetch_add(1, Ordering::Relaxed) % u32::from(u16::MAX);
    Context::branded(NonZeroU16::MIN.saturating_add(earlier as u16))
}

impl Unit {
    /// Whether the output is bare bytes, with no ELF file around them.
    pub fn is_bare(&self) -> bool {
        self.base.is_some() && !self.is_executable
    }

    /// Whether `section` has an address, so that its labels are numbers.
    #[inline]
    pub fn is_placed(&self, section: SectionId) -> bool {
        rarely(self.base.is_some())
            || (rarely(self.displacement.is_some()) && self.section(section).origin.is_some())
    }

    #[inline(always)]
    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        self.symbols.get(id.index()).unwrap_or(&Symbol::UNKNOWN)
    }

    #[inline(always)]
    pub fn note_owner(&mut self, id: SymbolId) {
        self.has_foreign_symbol |= !self.context.owns(id);
    }

    #[inline(always)]
    pub fn symbol_mut(&mut self, id: SymbolId) -> &mut Symbol {
        self.note_owner(id);
        if rarely(self.symbols.len() <= id.index()) {
            self.make_room_for(id);
        }
        &mut self.symbols[id.index()]
    }

    #[inline(never)]
    fn make_room_for(&mut self, id: SymbolId) {
        self.symbols.resize(id.index() + AHEAD, Symbol::UNKNOWN);
    }

    /// A symbol's name for a message.
    pub fn quoted(&self, id: SymbolId) -> String {
        let is_made_up =
            |name: &str| name == ".L" || name.starts_with(".L__") || name.contains(['\x01', '\x02', '\x1f']);
        match self.context.name(id) {
            name if self.symbol(id).temporary && is_made_up(name) => {
                "a numbered or temporary label".to_owned()
            }
            name => format!("'{}'", escaped(name)),
        }
    }

    #[inline]
    pub fn section(&self, id: SectionId) -> &SectionState {
        &self.sections[id.0]
    }

    #[inline]
    pub fn alternative(&self, number: u32) -> &Alternative {
        &self.alternatives.list[number as usize]
    }

    #[inline]
    pub fn section_of(&self, position: Position) -> SectionId {
        self.chunks[position.chunk as usize].section
    }

    /// The offset of `position` in its section, once laid out.
    #[inline]
    pub fn offset_of(&self, position: Position) -> u64 {
        self.chunks[position.chunk as usize].section_offset(position.markers as usize, position.offset)
    }

    /// The position of the first byte of a section.
    pub fn start_of(&self, section: SectionId) -> Position {
        Position { chunk: self.section(section).chunks[&0] as u32, markers: 0, offset: 0 }
    }

    /// Whether `symbol` is an address that only a linker turns into a number.
    #[inline]
    pub fn stays_symbolic(&self, symbol: SymbolId) -> bool {
        match self.symbol(symbol).definition {
            Definition::Label(position) => !self.is_placed(self.section_of(position)),
            Definition::Undefined | Definition::Common { .. } => true,
            _ => false,
        }
    }

    /// The first section called `name`.
    pub fn section_named(&self, name: &str) -> Option<SectionId> {
        self.sections.values().position(|section| section.spec.name == name).map(SectionId)
    }
}
