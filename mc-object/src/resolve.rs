//! Writing a section's final bytes, and turning each fixup into bits or relocations.

use mc_core::{Expr, FixupKind, Operand, Specifier, SymbolId};
use smallvec::SmallVec;

use crate::backend::{Backend, Format};
use crate::error::Result;
use crate::fragment::{Hole, MarkerKind};
use crate::streamer::{append_leb128, check_fits, reserve_within_limit};
use crate::symbol::Definition;
use crate::unit::Unit;
use crate::value::Value;
use crate::{Error, ErrorKind, SectionFlags, SectionId, Site, SymbolType};

/// One entry of a relocation section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// The offset in the section.
    pub offset: u64,
    /// `r_type`.
    pub kind: u32,
    /// The symbol that the source named.
    pub symbol: Option<SymbolId>,
    /// The number added to that symbol.
    pub addend: i64,
    /// The symbol's section and offset, if the entry names the section in its place.
    pub via_section: Option<(SectionId, i64)>,
    /// Whether the symbol is defined in this object and not exported.
    pub is_local: bool,
    /// Whether the symbol must have the thread-local type.
    pub is_tls: bool,
    /// Whether `.reloc` asked for it. Such entries come last, in the order given.
    pub is_explicit: bool,
}

impl Relocation {
    /// An entry at the same place with no symbol or addend, such as one that works on this one's result.
    #[must_use]
    pub fn follower(&self, kind: u32) -> Self {
        Self { kind, symbol: None, addend: 0, via_section: None, ..*self }
    }

    /// The addend as the linker sees it.
    pub fn final_addend(&self) -> i64 {
        self.addend.wrapping_add(self.via_section.map_or(0, |(_, offset)| offset))
    }
}

/// A section after layout.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub data: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

/// One fixup with its value, as a backend sees it.
pub struct Patch<'a> {
    /// Which bits to fill.
    pub kind: FixupKind,
    specifiers: SmallVec<[&'static Specifier; 3]>,
    unit: &'a Unit,
    section: SectionId,
    offset: u64,
    /// Its `minus` is already folded into `is_relative`.
    value: Value,
    /// What it was computed from.
    source: Operand,
    is_relative: bool,
    format: Format,
    site: Site,
    contents: &'a mut Contents,
}

impl Patch<'_> {
    /// The relocation operators around the value, such as `%hi`, outermost first. The other methods speak of the
    /// value inside them, so a backend must refuse an operator that it does not apply.
    pub fn specifiers(&self) -> &[&'static Specifier] {
        &self.specifiers
    }

    /// The value, if it is a number. In flat output every value is.
    pub fn constant(&self) -> Option<i64> {
        self.value.constant().filter(|_| !self.is_relative)
    }

    /// The fixup's own address, in flat output.
    pub fn address(&self) -> Option<u64> {
        self.unit.base.map(|_| self.unit.section(self.section).address.wrapping_add(self.offset))
    }

    /// The fixup's offset in its section.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Whether the value is `symbol - here`, which needs a PC-relative relocation.
    pub fn is_relative(&self) -> bool {
        self.is_relative
    }

    /// The distance from the fixup to the value, if no linker can change it.
    pub fn distance(&self) -> Option<i64> {
        if let Some(address) = self.address() {
            return Some(self.constant()?.wrapping_sub(address as i64));
        }
        let (position, bias) = self.value.place().filter(|_| self.is_local())?;
        let distance = self.unit.offset_of(position).wrapping_sub(self.offset) as i64;
        (self.unit.section_of(position) == self.section).then(|| distance.wrapping_add(bias))
    }

    /// The symbol's offset in its section plus the addend, if it is defined in this object.
    pub fn target_offset(&self) -> Option<i64> {
        self.value.place().map(|(position, bias)| bias.wrapping_add(self.unit.offset_of(position) as i64))
    }

    /// The target's mark for the kind of code at the value's label, if that names an instruction.
    pub fn code_mark(&self) -> Option<u8> {
        self.value.plus.or_else(|| self.unit.evaluate_relative(self.source, self.site).ok()?.plus)?.code_mark
    }

    /// The name of the value's symbol, in quotes.
    pub fn symbol_name(&self) -> Option<String> {
        self.value.plus.map(|anchor| self.unit.quoted(anchor.symbol))
    }

    /// The value of the symbol called `name`, if it is a number.
    pub fn lookup(&self, name: &str) -> Option<i64> {
        self.unit.evaluate(self.unit.context.find(name)?.into(), self.site).ok()?.constant()
    }

    /// Whether the value is an address in this object that no other object can override.
    pub fn is_local(&self) -> bool {
        self.value.plus.is_some_and(|anchor| {
            let symbol = self.unit.symbol(anchor.symbol);
            anchor.place.is_some() && !symbol.is_exported() && symbol.kind != SymbolType::IndirectFunction
        })
    }

    /// A relocation of the value, for [`Self::push`]. With `via_section`, it names a local symbol's
    /// section where that is safe, which keeps the symbol out of the object.
    pub fn relocation(&self, kind: u32, via_section: bool) -> Relocation {
        let names_section =
            self.value.plus.is_some_and(|anchor| self.unit.symbol(anchor.symbol).names_section);
        let place = self
            .value
            .plus
            // A linker learns from the symbol that its address is odd.
            .filter(|anchor| !anchor.is_compressed())
            .and_then(|anchor| anchor.place)
            .filter(|_| (via_section || names_section) && self.is_local());
        let via_section = place.and_then(|(position, bias)| {
            let section = self.unit.section_of(position);
            let flags = self.unit.section(section).spec.flags;
            // The linker finds a merged entry by its offset, which it cannot if that is split or displaced.
            let whole =
                self.value.number == 0 && matches!(self.kind, FixupKind::Data(_)) && !self.is_relative;
            let safe = names_section
                || !flags.contains(SectionFlags::TLS) && (whole || !flags.contains(SectionFlags::MERGE));
            safe.then(|| (section, bias.wrapping_add(self.unit.offset_of(position) as i64)))
        });
        let symbol = self.value.plus.map(|anchor| anchor.symbol);
        let is_local = self.is_local();
        Relocation {
            offset: self.offset,
            kind,
            symbol,
            addend: self.value.number,
            via_section,
            is_local,
            is_tls: false,
            is_explicit: false,
        }
    }

    /// Leaves the value to the linker, with a relocation whose `r_type` is `kind`. A format that keeps
    /// addends in the section's bytes needs [`Self::relocation`], [`Self::write`] and [`Self::push`] for them.
    pub fn relocate(&mut self, kind: u32) -> Result {
        let relocation = self.relocation(kind, false);
        if !self.format.uses_rela && relocation.final_addend() != 0 {
            return Err(self.unrepresentable("this relocation cannot hold an addend"));
        }
        self.push(relocation)
    }

    /// Adds a relocation to the object. Flat output cannot have one.
    pub fn push(&mut self, relocation: Relocation) -> Result {
        if self.unit.base.is_some() {
            return Err(self
                .unrepresentable("this needs a relocation, which bare bytes cannot hold; write an object"));
        }
        self.contents.relocations.push(relocation);
        Ok(())
    }

    /// Replaces the bits `mask` of the `size`-byte word at the fixup.
    pub fn write(&mut self, size: usize, mask: u64, bits: u64) -> Result {
        let endian = self.format.endian;
        let past_end = || Error::new(ErrorKind::Range, self.site, "this lies past the end of its section");
        let word = self.contents.data.get_mut(self.offset as usize..).and_then(|rest| rest.get_mut(..size));
        let word = word.ok_or_else(past_end)?;
        endian.write(endian.read(word) & !mask | bits & mask, word);
        Ok(())
    }

    /// Fills `size` whole bytes with a number that must fit them, signed or unsigned.
    pub fn write_data(&mut self, size: u8, value: i64) -> Result {
        check_fits(value, size.into(), self.site)?;
        self.write(size.into(), u64::MAX, value as u64)
    }

    /// The error for a value that does not fit.
    pub fn out_of_range(&self, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Range, self.site, message)
    }

    /// The error for a value that no relocation expresses.
    pub fn unrepresentable(&self, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Expression, self.site, message)
    }
}

impl Unit {
    /// The final bytes and relocations of every section. The chunks' bytes are moved out.
    pub fn resolve(&mut self, backend: &impl Backend, errors: &mut Vec<Error>) -> Vec<Contents> {
        let mut all = Vec::with_capacity(self.sections.len());
        for section in (0..self.sections.len()).map(SectionId) {
            let (mut contents, mut holes) = (Contents::default(), Vec::new());
            match self.flatten(section, &mut contents.data, &mut holes) {
                Ok(()) => errors.extend(
                    holes
                        .iter()
                        .filter_map(|hole| self.fill(backend, section, hole, false, &mut contents).err()),
                ),
                Err(error) => errors.push(error),
            }
            all.push(contents);
        }
        all.iter_mut().for_each(|contents| contents.relocations.sort_by_key(|relocation| relocation.offset));
        let implicit: Vec<usize> = all.iter().map(|contents| contents.relocations.len()).collect();
        for fixup in &self.explicit_fixups {
            let place = self.evaluate_relative(fixup.place, fixup.site).ok().and_then(Value::place);
            let section = place.map_or(fixup.section, |(position, _)| self.section_of(position));
            let filled = self.section_offset(fixup.place, section, fixup.site, ".reloc").and_then(|offset| {
                if offset > self.section(section).size || !self.section(section).is_stored() {
                    return Err(Error::new(
                        ErrorKind::Range,
                        fixup.site,
                        ".reloc names a place outside its section's bytes",
                    ));
                }
                let hole =
                    Hole { offset: offset as usize, kind: fixup.kind, value: fixup.value, site: fixup.site };
                self.fill(backend, section, &hole, true, &mut all[section.0])
            });
            errors.extend(filled.err());
        }
        for (contents, implicit) in all.iter_mut().zip(implicit) {
            contents.relocations[implicit..].iter_mut().for_each(|relocation| relocation.is_explicit = true);
            backend.order_relocations(&mut contents.relocations, &mut contents.data);
        }
        all
    }

    /// Joins a section's chunks and markers into `data`, and lists its holes by their final offsets.
    fn flatten(&mut self, id: SectionId, data: &mut Vec<u8>, holes: &mut Vec<Hole>) -> Result {
        let chunks: Vec<usize> = self.section(id).chunks.values().copied().collect();
        let (stored, size) = (self.section(id).is_stored(), self.section(id).size);
        let markers = chunks.iter().flat_map(|&chunk| &self.chunks[chunk].markers);
        let culprit = markers.max_by_key(|marker| marker.size).map(|marker| marker.site);
        if let (&[only], None, true) = (&chunks[..], culprit, stored) {
            let chunk = &mut self.chunks[only];
            (*data, *holes) = (std::mem::take(&mut chunk.code.bytes), std::mem::take(&mut chunk.holes));
            return Ok(());
        }
        if stored {
            reserve_within_limit(data, size, &self.limits, culprit.unwrap_or(self.section(id).site))?;
        }
        for index in chunks {
            let chunk = &self.chunks[index];
            let (mut copied, mut waiting) = (0, chunk.holes.iter().peekable());
            for next in 0..=chunk.markers.len() {
                if stored {
                    let end = chunk
                        .markers
                        .get(next)
                        .map_or(chunk.code.bytes.len(), |marker| marker.offset as usize);
                    let moved = |hole: &Hole| Hole { offset: hole.offset - copied + data.len(), ..*hole };
                    holes.extend(std::iter::from_fn(|| waiting.next_if(|hole| hole.offset < end)).map(moved));
                    data.extend_from_slice(&chunk.code.bytes[copied..end]);
                    copied = end;
                }
                if next < chunk.markers.len() {
                    let size = self.gap_size(index, next)?;
                    if stored {
                        self.write_marker(index, next, size as usize, data, holes)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn write_marker(
        &self,
        chunk: usize,
        index: usize,
        size: usize,
        data: &mut Vec<u8>,
        holes: &mut Vec<Hole>,
    ) -> Result {
        let marker = &self.chunks[chunk].markers[index];
        match &marker.kind {
            MarkerKind::Align { pattern, .. }
            | MarkerKind::Org { pattern, .. }
            | MarkerKind::Fill { pattern, .. } => {
                pattern.append(size, data);
            }
            &MarkerKind::Leb128 { value, signed } => {
                append_leb128(
                    self.evaluate_constant(value, marker.site, "a LEB128 value")?,
                    signed,
                    size,
                    data,
                );
            }
            MarkerKind::Choice { alternatives, chosen, otherwise } => {
                let alternative = &alternatives[*chosen];
                if !self.holds(alternative.condition, chunk, index)? {
                    return Err(Error::new(ErrorKind::Range, marker.site, *otherwise));
                }
                holes.extend(
                    alternative.holes.iter().map(|hole| Hole { offset: hole.offset + data.len(), ..*hole }),
                );
                data.extend_from_slice(&alternative.bytes);
            }
        }
        Ok(())
    }

    fn fill(
        &self,
        backend: &impl Backend,
        section: SectionId,
        hole: &Hole,
        is_explicit: bool,
        contents: &mut Contents,
    ) -> Result {
        let (mut inner, mut specifiers) = (hole.value, SmallVec::new());
        while let Operand::Expr(id) = inner
            && let Some(Expr::Specified(specifier, operand)) = self.context.expr(id)
            && operand < id
        {
            specifiers.push(specifier);
            inner = operand.into();
        }
        let (mut value, offset, mut kind) = (self.evaluate(inner, hole.site)?, hole.offset as u64, hole.kind);
        if is_explicit && self.base.is_none() && value.constant().is_some() {
            value = self.exported_number(inner).unwrap_or(value);
        }
        let mut is_relative = false;
        if let FixupKind::PcRelativeData(size) = kind {
            (kind, is_relative) = (FixupKind::Data(size), true);
        }
        if let Some(minus) = value.minus.take() {
            let here =
                minus.place.filter(|(position, _)| self.section_of(*position) == section && !is_relative);
            let Some((position, bias)) = here else {
                return Err(self.bad_difference(minus.symbol, hole.site));
            };
            let past_it = offset.wrapping_sub(self.offset_of(position)) as i64;
            (value.number, is_relative) = (value.number.wrapping_add(past_it).wrapping_sub(bias), true);
        }
        if let Some(base) = self.base.and(Some(self.section(section).address)).filter(|_| is_relative) {
            (value.number, is_relative) =
                (value.number.wrapping_sub(base.wrapping_add(offset) as i64), false);
        }

        let mut patch = Patch {
            kind,
            specifiers,
            unit: self,
            section,
            offset,
            value,
            source: inner,
            is_relative,
            format: backend.format(),
            site: hole.site,
            contents,
        };
        match (kind, if is_relative { patch.distance() } else { patch.constant() }) {
            (FixupKind::Data(size), Some(number)) if patch.specifiers.is_empty() => {
                patch.write_data(size, number)
            }
            _ => backend.apply(&mut patch),
        }
    }

    /// `.reloc` names a global symbol even if that is a number, as `ld -r` leaves such relocations.
    fn exported_number(&self, operand: Operand) -> Option<Value> {
        let (symbol, number) = match operand {
            Operand::Symbol(symbol) => (symbol, 0),
            Operand::Expr(id) if let Some(Expr::Symbol(symbol, addend)) = self.context.expr(id) => {
                (symbol, addend)
            }
            _ => return None,
        };
        self.symbol(symbol).is_exported().then(|| Value { number, ..Value::elsewhere(symbol) })
    }

    fn bad_difference(&self, symbol: SymbolId, site: Site) -> Error {
        let reason = match self.symbol(symbol).definition {
            Definition::Undefined => "it is not defined in this file",
            _ => "it is in neither this section nor that of the other symbol",
        };
        Error::new(ErrorKind::Expression, site, format!("cannot subtract {}: {reason}", self.quoted(symbol)))
    }
}
