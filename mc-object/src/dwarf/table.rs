//! A DWARF table under construction: bytes, and the holes for addresses in them.

use mc_core::{Endian, Expr, FixupKind, Operand, SymbolId};

use crate::backend::Backend;
use crate::error::Result;
use crate::fragment::Position;
use crate::leb128;
use crate::symbol::Definition;
use crate::{Section, Streamer};

pub(super) struct Table {
    pub bytes: Vec<u8>,
    pub address_size: u8,
    endian: Endian,
    holes: Vec<(usize, FixupKind, Operand)>,
}

impl Table {
    pub fn int(&mut self, value: u64, size: u8) {
        self.endian.append(value, size.into(), &mut self.bytes);
    }

    pub fn uleb(&mut self, value: impl Into<u64>) {
        leb128::append(value.into() as i64, false, 1, &mut self.bytes);
    }

    pub fn sleb(&mut self, value: i64) {
        leb128::append(value, true, 1, &mut self.bytes);
    }

    pub fn string(&mut self, text: &[u8]) {
        self.bytes.extend(text.iter().take_while(|byte| **byte != 0).chain(&[0]));
    }

    pub fn reference(&mut self, value: impl Into<Operand>, size: u8, relative: bool) {
        let kind = if relative { FixupKind::PcRelativeData(size) } else { FixupKind::Data(size) };
        self.holes.push((self.bytes.len(), kind, value.into()));
        self.int(0, size);
    }

    pub fn address(&mut self, value: impl Into<Operand>) {
        self.reference(value, self.address_size, false);
    }

    /// Writes a 32-bit length, and then what it measures.
    pub fn measured<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let at = self.bytes.len();
        self.int(0, 4);
        let result = write(self);
        self.endian.write((self.bytes.len() - at - 4) as u64, &mut self.bytes[at..at + 4]);
        result
    }
}

impl<B: Backend> Streamer<B> {
    pub(super) fn new_table(&self) -> Table {
        let address_size = if self.backend.format().is_64 { 8 } else { 4 };
        Table { bytes: Vec::new(), address_size, endian: self.endian, holes: Vec::new() }
    }

    /// A temporary symbol for `position`.
    pub(super) fn label_at(&mut self, position: Position) -> SymbolId {
        let symbol = self.temporary();
        self.unit.symbol_mut(symbol).definition = Definition::Label(position);
        symbol
    }

    pub(super) fn offset_from(&mut self, symbol: SymbolId, offset: u64) -> Operand {
        self.unit.context.add(Expr::Symbol(symbol, offset as i64)).into()
    }

    /// Appends `table` to the section called `name`, and defines `start` as its first byte.
    pub(super) fn append_table(
        &mut self,
        name: &str,
        alignment: u64,
        start: SymbolId,
        table: &Table,
    ) -> Result {
        self.aside(Section::new(name), |this| {
            this.align(alignment)?;
            this.label(start)?;
            let mut copied = 0;
            for &(at, kind, value) in &table.holes {
                let (FixupKind::Data(size) | FixupKind::PcRelativeData(size)) = kind else { continue };
                this.bytes(&table.bytes[copied..at])?;
                this.hole(value, kind, size)?;
                copied = at + usize::from(size);
            }
            this.bytes(&table.bytes[copied..])
        })
    }
}
