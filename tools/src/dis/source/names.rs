//! The names in source text, and the directives that declare them.

use std::collections::HashMap;
use std::ops::Range;

use mc_core::{Context, SymbolId, TextBuf};
use mc_object::elf::read::{Elf, Home, Symbol};

use crate::dis::machine::{Item, Machine};
use crate::dis::region::Region;
use crate::failure::Result;

/// The names that source text uses for the symbols of a file and for the targets of its branches.
#[derive(Default)]
pub struct Names<'a> {
    pub context: Context,
    elf: Option<&'a Elf<'a>>,
    /// By index in the symbol table. A name that comes twice gets a suffix the second time.
    symbols: Vec<SymbolId>,
    /// By section index: the name of its start, if it has a symbol for that.
    starts: HashMap<usize, SymbolId>,
    /// The labels of the current region, by offset.
    labels: HashMap<usize, SymbolId>,
}

impl<'a> Names<'a> {
    pub(super) fn new(elf: Option<&'a Elf<'a>>) -> Self {
        let mut names = Self { elf, ..Self::default() };
        let symbols = elf.map_or(&[][..], |elf| &elf.symbols);
        let mut order: Vec<usize> = (0..symbols.len()).collect();
        // Other files know a global by its name, so a local is the one to rename.
        order.sort_by_key(|&index| symbols[index].binding == 0);
        names.symbols = vec![SymbolId::from_index(0); symbols.len()];
        for index in order {
            names.symbols[index] = names.unique(&String::from_utf8_lossy(symbols[index].name), index);
            if let (Symbol::SECTION, Home::Section(section)) = (symbols[index].kind, symbols[index].home) {
                names.starts.entry(section).or_insert(names.symbols[index]);
            }
        }
        names
    }

    /// The name that the file's own symbol for the start of `section` has here.
    pub(super) fn start_of(&self, section: usize) -> Option<SymbolId> {
        self.starts.get(&section).copied()
    }

    pub(super) fn unique(&mut self, wanted: &str, number: usize) -> SymbolId {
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
    pub(super) fn directive(&self, directive: &str, symbol: SymbolId, tail: &str, text: &mut TextBuf) {
        text.push_str(&format!("\t{directive}\t"));
        self.context.print_symbol(symbol, text);
        text.push_str(tail);
        text.push(b'\n');
    }

    pub(super) fn id_of(&self, symbol: &Symbol<'_>) -> Option<SymbolId> {
        self.elf?.symbols.element_offset(symbol).map(|index| self.symbols[index])
    }

    /// Writes a symbol's binding, visibility, type and size.
    pub(super) fn declare(&self, id: SymbolId, symbol: &Symbol<'_>, text: &mut TextBuf) {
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
            Symbol::THREAD_LOCAL => Some(", @tls_object"),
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
    pub(super) fn find_labels(&mut self, machine: &impl Machine, region: &Region<'_>) -> Result {
        let (mut targets, mut starts) = (Vec::new(), vec![false; region.bytes.len()]);
        for block in region.blocks().filter(|block| !block.is_data()) {
            region.scan(machine, &block, |range: Range<usize>, item: Item<'_>| {
                let Item::Inst(inst, setting) = item else { return Ok(()) };
                starts[range.start] = true;
                let target = machine.target(inst, region.address_of(range.start), setting);
                let target = target.filter(|_| region.relocations_in(range).is_empty());
                targets.extend(target.and_then(|target| region.offset_of(target)));
                Ok(())
            })?;
        }
        self.labels = HashMap::new();
        for offset in targets.into_iter().filter(|offset| starts[*offset]) {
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
