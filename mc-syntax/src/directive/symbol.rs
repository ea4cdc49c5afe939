//! Directives that define symbols or give them properties.

use mc_core::support::escaped;
use mc_core::{BinaryOp, Operand, SymbolId};
use mc_object::backend::{Backend, Known};
use mc_object::{Binding, Streamer, SymbolType};

use crate::cursor::{Cursor, NAME};
use crate::statement::Assembler;
use crate::target::{Result, Target};

/// What an assignment does about a symbol that has a value already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Redefinition {
    Allowed,
    Refused,
    /// Refused, and the expression is evaluated anew at each use.
    Lazy,
}

impl<T: Target> Assembler<'_, '_, T> {
    /// `name = value`, `name == value` and `. = offset`.
    pub fn assignment(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let start = cursor.at;
        let symbol = self.parser.symbol_name(cursor)?;
        let name = cursor.since(start).trim_ascii_end();
        let redefinition = if cursor.eat_str("==") {
            Redefinition::Lazy
        } else {
            cursor.require(b'=').map(|()| Redefinition::Allowed)?
        };
        cursor.skip_blanks();
        self.assign(symbol, name, redefinition, cursor)
    }

    /// `.set name, value` and its kin.
    pub fn set(&mut self, redefinition: Redefinition, cursor: &mut Cursor<'_>) -> Result {
        let start = cursor.at;
        let symbol = self.parser.symbol_name(cursor)?;
        let name = cursor.since(start).trim_ascii_end();
        // The MARS simulator writes `.eqv` without a comma.
        if !cursor.accept(b',') && redefinition != Redefinition::Lazy {
            return Err(cursor.expected("',' and a value").into());
        }
        self.assign(symbol, name, redefinition, cursor)
    }

    fn assign(
        &mut self,
        symbol: SymbolId,
        name: &[u8],
        redefinition: Redefinition,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        if name == b"." {
            return self.org(cursor);
        }
        let is_fixed = redefinition != Redefinition::Allowed || self.parser.lazy.contains_key(&symbol);
        if is_fixed && self.parser.out.known(symbol) != Known::Undefined {
            return Err(self.parser.error_here(format!("'{}' is already defined", escaped(name))));
        }
        if self.target.assignment(name, &mut self.parser, cursor) {
            return Ok(());
        }
        let is_origin = name == crate::ORIGIN.as_bytes();
        let is_here = cursor.rest().starts_with(b".\n") && self.parser.absolute.is_none();
        if is_here && !is_origin && redefinition != Redefinition::Lazy {
            cursor.at += 1;
            return Ok(self.parser.out.assign_here(symbol)?);
        }
        let start = cursor.at;
        let value = self.parser.fixed_expression(cursor)?;
        if is_origin {
            let address = self.parser.out.constant(value);
            let address =
                address.ok_or_else(|| self.parser.error_here("a section's address must be a number"))?;
            self.parser.out.place_section(address as u64)?;
        }
        if redefinition == Redefinition::Lazy {
            self.parser.lazy.insert(symbol, cursor.since(start).into());
        }
        Ok(self.parser.out.assign(symbol, value)?)
    }

    /// GNU as lists an `.eqv` symbol that names `.` with the value that it has at the end.
    pub fn settle_lazy_symbols(&mut self) -> Result {
        let mut lazy = Vec::from_iter(self.parser.lazy.clone());
        lazy.sort_by_key(|(symbol, _)| symbol.index());
        for (symbol, text) in lazy {
            // No label follows the end.
            let looks_ahead = text.windows(2).any(|pair| matches!(pair, [b'0'..=b'9', b'f' | b'$']));
            let names_dot = text.split(|byte| !NAME.has(*byte)).any(|word| word == b".");
            if names_dot
                && !looks_ahead
                && let Ok(value) = self.parser.fixed_expression(&mut Self::cursor(&text))
            {
                self.parser.out.silently(|out| out.assign(symbol, value))?;
            }
        }
        Ok(())
    }

    pub fn each_symbol(
        &mut self,
        cursor: &mut Cursor<'_>,
        mut apply: impl FnMut(&mut Streamer<T::Backend>, SymbolId),
    ) -> Result {
        loop {
            let symbol = self.parser.symbol_name(cursor)?;
            apply(&mut self.parser.out, symbol);
            // IRIX names the section after the symbol, and only `.text` says something: that it is a function.
            if cursor.accept_word(".text") {
                self.parser.out.set_type(symbol, SymbolType::Function);
            } else {
                cursor.accept_word(".data");
            }
            if !cursor.accept(b',') || cursor.at_end() {
                return Ok(());
            }
        }
    }

    /// Takes a symbol's name and the comma after it.
    fn subject(&mut self, cursor: &mut Cursor<'_>) -> Result<SymbolId> {
        let symbol = self.parser.symbol_name(cursor)?;
        cursor.require(b',')?;
        Ok(symbol)
    }

    pub fn symbol_type(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let symbol = self.parser.symbol_name(cursor)?;
        cursor.accept(b',');
        let start = cursor.at;
        let is_quoted = !cursor.accept(b'@') && !cursor.accept(b'%') && cursor.eat(b'"');
        let kind = match cursor.word() {
            b"function" | b"STT_FUNC" => SymbolType::Function,
            b"common" | b"STT_COMMON" if self.parser.follows_gnu() && !self.parser.out.is_common(symbol) => {
                if self.parser.out.known(symbol) != Known::Undefined {
                    return Err(cursor
                        .error_from(start, "a symbol that is already defined cannot become common")
                        .into());
                }
                if self.parser.out.binding_of(symbol).is_none() {
                    self.parser.out.set_binding(symbol, Binding::Global);
                }
                SymbolType::Object
            }
            b"object" | b"STT_OBJECT" | b"common" | b"STT_COMMON" => SymbolType::Object,
            b"tls_object" | b"STT_TLS" => SymbolType::Tls,
            b"notype" | b"STT_NOTYPE" => SymbolType::NoType,
            b"gnu_indirect_function" | b"STT_GNU_IFUNC" => SymbolType::IndirectFunction,
            b"gnu_unique_object" => {
                self.parser.out.set_binding(symbol, Binding::Unique);
                SymbolType::Object
            }
            _ => {
                return Err(cursor
                    .error_from(start, "expected a symbol type such as @function or @object")
                    .into());
            }
        };
        if kind == SymbolType::IndirectFunction && !self.parser.out.backend().has_indirect_functions() {
            return Err(cursor.error_from(start, "this target has no indirect functions").into());
        }
        if is_quoted {
            cursor.require(b'"')?;
        }
        self.parser.out.set_type(symbol, kind);
        Ok(())
    }

    pub fn size(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let symbol = self.subject(cursor)?;
        // In GNU as, a `.` whose distance is not known yet moves past a later alignment, as a label does.
        let follows_gnu = self.parser.follows_gnu();
        // It does not know the sizes of compressed branches yet.
        let is_compressed = self.parser.out.backend().code_mark() != 0;
        let dot_moves = |is_known: bool| follows_gnu && (is_compressed || !is_known);
        let size = if self.takes_distance_from(symbol, cursor) {
            let out = &mut self.parser.out;
            out.note_use(symbol);
            let end =
                if dot_moves(out.bytes_since_label(symbol).is_some()) { out.dot() } else { out.fixed_dot() };
            out.binary(BinaryOp::Subtract, end, symbol)
        } else {
            let mut again = *cursor;
            let size = self.parser.fixed_expression(cursor)?;
            let is_known = !follows_gnu || self.parser.out.constant(size).is_some();
            if dot_moves(is_known) { self.parser.expression(&mut again)? } else { size }
        };
        self.parser.out.set_size(symbol, size);
        Ok(())
    }

    /// Takes `.-label` and the line's end, as gcc writes after each function.
    fn takes_distance_from(&self, label: SymbolId, cursor: &mut Cursor<'_>) -> bool {
        let parser = &self.parser;
        let mut ahead = *cursor;
        let name = if ahead.eat_str(".-") { ahead.name() } else { return false };
        // In quotes, a label may be spelled like a number or like `.` itself.
        let is_label = !matches!(name, [b'0'..=b'9', ..] | b".")
            && name == parser.out.context().name(label).as_bytes()
            && parser.out.is_label(label)
            && !parser.lazy.contains_key(&label);
        let is_distance = is_label && ahead.peek() == b'\n' && parser.absolute.is_none();
        if is_distance {
            cursor.at = ahead.at;
        }
        is_distance
    }

    pub fn common(&mut self, local: bool, cursor: &mut Cursor<'_>) -> Result {
        let symbol = self.parser.symbol_name(cursor)?;
        cursor.accept(b',');
        let size = self.parser.constant_in(cursor, "the size", 0..=i64::MAX)? as u64;
        let given = if cursor.accept(b',') {
            self.parser.constant_in(cursor, "the alignment", 0..=1 << 31)? as u64
        } else {
            0
        };
        let out = &mut self.parser.out;
        let alignment = match given {
            0 if local => 1 << size.clamp(1, 8).ilog2(),
            0 if out.backend().follows_gnu() && out.binding_of(symbol) == Some(Binding::Local) => 1,
            0 => size.min(16).next_power_of_two(),
            given => given,
        };
        Ok(if local {
            out.local_common(symbol, size, alignment)
        } else {
            out.common(symbol, size, alignment)
        }?)
    }

    pub fn weak_reference(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let alias = self.subject(cursor)?;
        let target = self.parser.symbol_name(cursor)?;
        Ok(self.parser.out.weak_reference(alias, target)?)
    }

    pub fn version(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let symbol = self.subject(cursor)?;
        let name = match cursor.peek() {
            b'"' => cursor.utf8_string()?,
            _ => escaped(cursor.take_while(|byte| NAME.has(byte) || byte == b'@')),
        };
        cursor.skip_blanks();
        let removes = cursor.accept(b',');
        if removes && !cursor.accept_word("remove") {
            return Err(cursor.expected("'remove'").into());
        }
        Ok(self.parser.out.version(symbol, &name, !removes)?)
    }

    pub fn address_significance(&mut self, of_symbol: bool, cursor: &mut Cursor<'_>) -> Result {
        let symbol = of_symbol.then(|| self.parser.symbol_name(cursor)).transpose()?;
        self.parser.out.significant_address(symbol);
        Ok(())
    }

    pub fn reloc(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let place = self.parser.expression(cursor)?;
        cursor.require(b',')?;
        let name = str::from_utf8(cursor.word()).unwrap_or_default();
        let value = if cursor.accept(b',') { self.parser.expression(cursor)? } else { Operand::Imm(0) };
        Ok(self.parser.out.relocation(place, name, value)?)
    }
}
