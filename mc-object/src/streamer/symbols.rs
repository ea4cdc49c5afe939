//! Defining symbols and giving them properties.

use mc_core::{Operand, SymbolId};

use super::Streamer;
use crate::backend::Backend;
use crate::error::Result;
use crate::symbol::{Definition, Symbol};
use crate::unit::{FOREIGN_SYMBOL, Version};
use crate::{Binding, Error, ErrorKind, Section, SymbolType, Visibility};

impl<B: Backend> Streamer<B> {
    /// The symbol called `name`, which is created on first use.
    pub fn symbol(&mut self, name: &str) -> SymbolId {
        let symbol = self.unit.context.symbol(name);
        self.note_use(symbol);
        symbol
    }

    /// A new symbol that has no name in the object. It must be defined before the end, as by [`Self::label`].
    pub fn temporary(&mut self) -> SymbolId {
        self.named_temporary(if self.backend.follows_gnu() { "L0\x01" } else { ".L" })
    }

    /// Like [`Self::temporary`], with the name that the object shows if a relocation has to keep the symbol.
    pub fn named_temporary(&mut self, name: &str) -> SymbolId {
        let context = &mut self.unit.context;
        let symbol = if self.echo.is_some() {
            let mut names = (context.symbols().len()..).map(|number| format!(".L__{number}"));
            let name = names.find(|name| context.find(name).is_none());
            context.unlisted_symbol(&name.unwrap_or_default())
        } else {
            context.unlisted_symbol(name)
        };
        self.note_use(symbol);
        self.unit.symbol_mut(symbol).temporary = true;
        symbol
    }

    #[inline(always)]
    pub(crate) fn note_use(&mut self, symbol: SymbolId) {
        let entry = self.unit.symbol_mut(symbol);
        if !entry.used && entry.definition == Definition::Undefined {
            entry.site = self.site;
        }
        entry.used = true;
    }

    /// Defines `symbol` as the current position.
    #[inline]
    pub fn label(&mut self, symbol: SymbolId) -> Result {
        let here = self.here();
        self.define(symbol, Definition::Label(here))?;
        if self.labelled.replace(here) != Some(here) {
            self.forget_labels();
        }
        self.recent_labels.push(symbol);
        self.has_new_label = true;
        self.echo_label(symbol);
        Ok(())
    }

    /// A temporary label at the current position: the `.` of an expression.
    pub fn dot(&mut self) -> SymbolId {
        let symbol = self.temporary();
        // A new symbol has no earlier definition, so this cannot fail.
        _ = self.label(symbol);
        symbol
    }

    #[inline(always)]
    pub(crate) fn has_label_here(&self) -> bool {
        !self.recent_labels.is_empty() && self.labelled == Some(self.here())
    }

    #[inline]
    pub(crate) fn forget_labels(&mut self) {
        self.recent_labels.clear();
        if let Some(echo) = &mut self.echo {
            echo.recent_labels.clear();
        }
    }

    #[inline(always)]
    pub(crate) fn define(&mut self, symbol: SymbolId, definition: Definition) -> Result {
        if !self.unit.context.owns(symbol) {
            return Err(self.error(ErrorKind::Misuse, FOREIGN_SYMBOL));
        }
        let entry = self.unit.symbol_mut(symbol);
        if entry.definition != Definition::Undefined {
            return Err(self.defined_again(symbol));
        }
        entry.definition = definition;
        entry.site = self.site;
        Ok(())
    }

    #[cold]
    fn defined_again(&self, symbol: SymbolId) -> Error {
        let message = format!("{} is already defined", self.unit.quoted(symbol));
        self.error(ErrorKind::Redefined, message).with_earlier(self.unit.symbol(symbol).site)
    }

    /// Gives `symbol` a value, as `symbol = value` does. It may be given another later. What named it
    /// before that keeps the old value, so look the name up again afterwards.
    pub fn assign(&mut self, symbol: SymbolId, value: impl Into<Operand>) -> Result {
        let value = value.into();
        let value = self.constant(value).map_or(value, Operand::Imm);
        self.echo_values(".set", &[symbol.into(), value], "");
        let link = self.unit.through_alias(value);
        let value = link.map_or(value, |(_, direct)| direct);
        let symbol = self.unassign(symbol);
        self.define(symbol, Definition::Value(value))?;
        self.unit.symbol_mut(symbol).reassignable = true;
        match link {
            Some((alias, _)) => self.unit.alias_links.insert(symbol, alias),
            None => self.unit.alias_links.swap_remove(&symbol),
        };
        Ok(())
    }

    /// If `=` defined `symbol`, gives an undefined one that takes over its name. What named it keeps the old value.
    #[inline(always)]
    pub(crate) fn unassign(&mut self, symbol: SymbolId) -> SymbolId {
        if self.unit.symbol(symbol).reassignable { self.renew(symbol) } else { symbol }
    }

    fn renew(&mut self, mut symbol: SymbolId) -> SymbolId {
        let old = *self.unit.symbol(symbol);
        if old.used {
            let retired = self.unit.symbol_mut(symbol);
            retired.temporary = true;
            retired.binding = None;
            symbol = self.unit.context.supersede(symbol);
        }
        *self.unit.symbol_mut(symbol) =
            Symbol { definition: Definition::Undefined, used: false, reassignable: false, ..old };
        symbol
    }

    /// Sets who can see `symbol`. A weak symbol stays weak, whatever else it is declared to be.
    pub fn set_binding(&mut self, symbol: SymbolId, binding: Binding) {
        match binding {
            Binding::Local => self.echo_values(".local", &[symbol.into()], ""),
            Binding::Global => self.echo_values(".globl", &[symbol.into()], ""),
            Binding::Weak => self.echo_values(".weak", &[symbol.into()], ""),
            Binding::Unique => self.echo_values(".type", &[symbol.into()], ", @gnu_unique_object"),
        }
        let old = &mut self.unit.symbol_mut(symbol).binding;
        if !matches!(
            (*old, binding),
            (Some(Binding::Weak), Binding::Global | Binding::Local)
                | (Some(Binding::Unique), Binding::Global | Binding::Weak)
        ) {
            *old = Some(binding);
        }
    }

    /// Sets whether `symbol` is seen outside the linked file.
    pub fn set_visibility(&mut self, symbol: SymbolId, visibility: Visibility) {
        match visibility {
            Visibility::Default => {}
            Visibility::Internal => self.echo_values(".internal", &[symbol.into()], ""),
            Visibility::Hidden => self.echo_values(".hidden", &[symbol.into()], ""),
            Visibility::Protected => self.echo_values(".protected", &[symbol.into()], ""),
        }
        self.unit.symbol_mut(symbol).visibility = visibility;
    }

    /// Sets what `symbol` stands for.
    pub fn set_type(&mut self, symbol: SymbolId, kind: SymbolType) {
        let name = match kind {
            SymbolType::NoType => ", @notype",
            SymbolType::Object => ", @object",
            SymbolType::Function => ", @function",
            SymbolType::Tls => ", @tls_object",
            SymbolType::IndirectFunction => ", @gnu_indirect_function",
        };
        self.echo_values(".type", &[symbol.into()], name);
        let old = &mut self.unit.symbol_mut(symbol).kind;
        if *old != SymbolType::IndirectFunction || kind != SymbolType::Function {
            *old = kind;
        }
    }

    /// What `symbol` has been declared to stand for.
    pub fn type_of(&self, symbol: SymbolId) -> SymbolType {
        self.unit.symbol(symbol).kind
    }

    /// Sets the size of what `symbol` stands for.
    pub fn set_size(&mut self, symbol: SymbolId, size: impl Into<Operand>) {
        let size = size.into();
        self.echo_values(".size", &[symbol.into(), size], "");
        self.unit.note_owner(symbol);
        self.unit.sizes.insert(symbol, (size, self.site));
    }

    /// Defines `symbol` as zeros that the linker allocates, or that go in `.bss` if it was declared local.
    pub fn common(&mut self, symbol: SymbolId, size: u64, alignment: u64) -> Result {
        self.echo_values(".comm", &[symbol.into(), (size as i64).into(), (alignment as i64).into()], "");
        self.declare_object(symbol, alignment)?;
        let entry = self.unit.symbol(symbol);
        let common = Definition::Common { size, alignment };
        if entry.definition == common {
            return Ok(());
        }
        if entry.binding != Some(Binding::Local) && self.unit.base.is_none() {
            return self.define(symbol, common);
        }
        self.reserve(symbol, size, alignment)
    }

    /// Defines `symbol` as zeros in this object's `.bss`, whoever can see it, as `.lcomm` does.
    pub fn local_common(&mut self, symbol: SymbolId, size: u64, alignment: u64) -> Result {
        self.echo_values(".lcomm", &[symbol.into(), (size as i64).into(), (alignment as i64).into()], "");
        self.declare_object(symbol, alignment)?;
        self.reserve(symbol, size, alignment)
    }

    /// Who `symbol` has been declared to be seen by.
    pub fn binding_of(&self, symbol: SymbolId) -> Option<Binding> {
        self.unit.symbol(symbol).binding
    }

    fn declare_object(&mut self, symbol: SymbolId, alignment: u64) -> Result {
        if !alignment.is_power_of_two() {
            let message = format!("the alignment is {alignment}; it must be a power of two");
            return Err(self.error(ErrorKind::Range, message));
        }
        let entry = self.unit.symbol_mut(symbol);
        if entry.kind == SymbolType::NoType {
            entry.kind = SymbolType::Object;
        }
        Ok(())
    }

    fn reserve(&mut self, symbol: SymbolId, size: u64, alignment: u64) -> Result {
        let name = self.backend.common_section(size);
        // Inside that very section, it must not take the place that a label is waiting for.
        let goes_last =
            self.backend.follows_gnu() || (self.current_section().name == name && self.has_label_here());
        self.aside(Section::new(name), |this| {
            this.switch_to(this.position().0, goes_last.into())?;
            this.align(alignment)?;
            this.define(symbol, Definition::Label(this.here()))?;
            this.set_size(symbol, size as i64);
            this.fill(size as i64, 1, 0)
        })
    }

    /// Makes `alias` stand for `target`, which is weak unless something names it directly.
    pub fn weak_reference(&mut self, alias: SymbolId, target: SymbolId) -> Result {
        self.echo_values(".weakref", &[alias.into(), target.into()], "");
        self.unit.note_owner(target);
        self.define(alias, Definition::WeakReference(target))
    }

    /// Gives `symbol` the versioned name `name@version`, with one, two or three `@`, as `.symver` does.
    pub fn version(&mut self, symbol: SymbolId, name: &str, keep_original: bool) -> Result {
        if !name.contains('@') {
            return Err(self.error(ErrorKind::Misuse, "a versioned name is written name@version"));
        }
        self.echo_values(
            ".symver",
            &[symbol.into()],
            &format!(", {name}{}", if keep_original { "" } else { ", remove" }),
        );
        self.unit.note_owner(symbol);
        self.unit.versions.push(Version { symbol, name: name.to_owned(), keep_original, site: self.site });
        Ok(())
    }

    /// Names the source file in the symbol table.
    pub fn file_name(&mut self, name: &[u8]) {
        self.echo_with(|_, out| {
            out.push_str(".file\t");
            out.push_quoted(name);
        });
        self.unit.file_names.push(name.to_vec());
    }

    /// Asks for the table of symbols whose address matters, which lets a linker fold the rest, and adds `symbol` to it.
    pub fn significant_address(&mut self, symbol: Option<SymbolId>) {
        let significant = self.unit.significant_addresses.get_or_insert_default();
        let Some(symbol) = symbol else { return self.echo(format_args!(".addrsig")) };
        significant.push(symbol);
        self.unit.note_owner(symbol);
        self.echo_values(".addrsig_sym", &[symbol.into()], "");
    }
}
