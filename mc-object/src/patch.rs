//! Turning one fixup into bits or relocations, with the backend's help.

use mc_core::support::{rarely, usually};
use mc_core::{Endian, Expr, ExprId, FixupKind, Operand, Specifier, SymbolId};

use crate::backend::{Backend, Format};
use crate::error::Result;
use crate::fragment::Hole;
use crate::resolve::Contents;
use crate::streamer::check_fits;
use crate::symbol::Definition;
use crate::unit::Unit;
use crate::value::{Anchor, Value};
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

/// The symbol of a fixup's value, after layout.
#[derive(Clone, Copy, Debug)]
struct Target {
    symbol: SymbolId,
    /// Its section and its offset there, if it lies in this object.
    place: Option<(SectionId, i64)>,
    code_mark: Option<u8>,
    is_local: bool,
}

/// What stands inside a fixup's operators. Unlike an [`Operand`], it stays in registers.
#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    /// The value of a fixup without operators.
    Whole(&'a Operand),
    Inner(ExprId),
    Subject(SymbolId),
}

impl Source<'_> {
    #[inline(always)]
    fn operand(self) -> Operand {
        match self {
            Self::Whole(operand) => *operand,
            Self::Inner(expr) => expr.into(),
            Self::Subject(symbol) => symbol.into(),
        }
    }
}

/// One fixup with its value, as a backend sees it.
pub struct Patch<'a> {
    /// Which bits to fill.
    pub kind: FixupKind,
    specifiers: &'a [&'static Specifier],
    unit: &'a Unit,
    section: SectionId,
    /// Whether that section has an address.
    is_placed: bool,
    offset: u64,
    /// The value is its symbol plus a number. A subtracted label has been taken out of it, and has set `is_relative`.
    target: Option<Target>,
    number: i64,
    /// What the value was computed from.
    source: Source<'a>,
    is_relative: bool,
    is_explicit: bool,
    format: Format,
    site: Site,
    contents: &'a mut Contents,
}

impl<'a> Patch<'a> {
    /// The relocation operators around the value, such as `%hi`, outermost first. The other methods speak of the
    /// value inside them, so a backend must refuse an operator that it does not apply.
    #[inline]
    pub fn specifiers(&self) -> &'a [&'static Specifier] {
        self.specifiers
    }

    /// The value, if it is a number. In flat output every value is.
    #[inline]
    pub fn constant(&self) -> Option<i64> {
        (self.target.is_none() && !self.is_relative).then_some(self.number)
    }

    /// The fixup's own address, in flat output or in a section that is placed.
    #[inline(always)]
    pub fn address(&self) -> Option<u64> {
        rarely(self.is_placed).then(|| self.unit.section(self.section).address.wrapping_add(self.offset))
    }

    /// The fixup's offset in its section.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Whether the value is `symbol - here`, which needs a PC-relative relocation.
    #[inline]
    pub fn is_relative(&self) -> bool {
        self.is_relative
    }

    /// The distance from the fixup to the value, if no linker can change it.
    #[inline(always)]
    pub fn distance(&self) -> Option<i64> {
        if let Some(address) = self.address() {
            return Some(self.constant()?.wrapping_sub(address as i64));
        }
        let (section, offset) = self.target.filter(|target| target.is_local)?.place?;
        (section == self.section).then(|| offset.wrapping_add(self.number).wrapping_sub(self.offset as i64))
    }

    /// The symbol's offset in its section plus the addend, if it is defined in this object.
    #[inline]
    pub fn target_offset(&self) -> Option<i64> {
        Some(self.target?.place?.1.wrapping_add(self.number))
    }

    /// The target's mark for the kind of code at the value's label, if that names an instruction.
    #[inline(always)]
    pub fn code_mark(&self) -> Option<u8> {
        match self.target {
            Some(target) => target.code_mark,
            None => self.code_mark_of_number(),
        }
    }

    #[inline(never)]
    fn code_mark_of_number(&self) -> Option<u8> {
        self.unit.evaluate_relative(self.source.operand(), self.site).ok()?.plus?.code_mark
    }

    /// The name of the value's symbol, in quotes.
    pub fn symbol_name(&self) -> Option<String> {
        self.target.map(|target| self.unit.quoted(target.symbol))
    }

    /// The value of the symbol called `name`, if it is a number.
    pub fn lookup(&self, name: &str) -> Option<i64> {
        self.unit.evaluate(self.unit.context.find(name)?.into(), self.site).ok()?.constant()
    }

    /// Whether the value is an address in this object that no other object can override.
    #[inline]
    pub fn is_local(&self) -> bool {
        self.target.is_some_and(|target| target.is_local)
    }

    /// A relocation of the value, for [`Self::push`]. With `via_section`, it names a local symbol's
    /// section where that is safe, which keeps the symbol out of the object. Compressed code keeps its symbol.
    #[inline(always)]
    pub fn relocation(&self, kind: u32, via_section: bool) -> Relocation {
        self.relocation_through(kind, self.place_in_section(via_section).filter(|_| !self.is_compressed()))
    }

    #[inline(always)]
    fn relocation_through(&self, kind: u32, via_section: Option<(SectionId, i64)>) -> Relocation {
        Relocation {
            offset: self.offset,
            kind,
            symbol: self.target.map(|target| target.symbol),
            addend: self.number,
            via_section,
            is_local: self.is_local(),
            is_tls: false,
            is_explicit: self.is_explicit,
        }
    }

    /// Like [`Self::relocation`], and names the section of compressed code too, with an odd offset. A linker
    /// then cannot tell what kind of code that is.
    #[inline(always)]
    pub fn relocation_via_section(&self, kind: u32) -> Relocation {
        let odd = i64::from(self.is_compressed());
        self.relocation_through(
            kind,
            self.place_in_section(true).map(|(section, offset)| (section, offset | odd)),
        )
    }

    /// A relocation against the symbol that the source names, if the value is a number only by way of that.
    pub fn relocation_by_name(&self, kind: u32) -> Option<Relocation> {
        let (symbol, addend) =
            self.unit.displaced_symbol(self.source.operand()).filter(|_| self.constant().is_some())?;
        Some(Relocation { symbol: Some(symbol), addend, ..self.relocation(kind, false) })
    }

    fn is_compressed(&self) -> bool {
        self.target.is_some_and(|target| target.code_mark.unwrap_or(0) != 0)
    }

    /// The section and offset that a relocation can name in place of the value's symbol.
    #[inline(always)]
    fn place_in_section(&self, is_wanted: bool) -> Option<(SectionId, i64)> {
        let target = self.target.filter(|target| target.is_local)?;
        let (section, offset) = target.place?;
        let symbol = self.unit.symbol(target.symbol);
        let flags = self.unit.section(section).spec.flags;
        // The linker finds a merged entry by its offset, which it cannot if that is split or displaced.
        let is_whole = self.number == 0 && matches!(self.kind, FixupKind::Data(_)) && !self.is_relative;
        let is_safe =
            !flags.contains(SectionFlags::TLS) && (is_whole || !flags.contains(SectionFlags::MERGE));
        (symbol.names_section || (is_wanted && !symbol.is_kept && is_safe)).then_some((section, offset))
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
    #[inline]
    pub fn push(&mut self, relocation: Relocation) -> Result {
        if self.unit.base.is_some() {
            return Err(self
                .unrepresentable("this needs a relocation, which bare bytes cannot hold; write an object"));
        }
        self.contents.relocations.push(relocation);
        Ok(())
    }

    /// The `size`-byte word at the fixup, if its section is that long.
    pub fn read(&self, size: usize) -> Option<u64> {
        Some(self.format.endian.read(self.contents.data.get(self.offset as usize..)?.get(..size)?))
    }

    /// Replaces the bits `mask` of the `size`-byte word at the fixup.
    #[inline(always)]
    pub fn write(&mut self, size: usize, mask: u64, bits: u64) -> Result {
        let endian = self.format.endian;
        let rest = self.contents.data.get_mut(self.offset as usize..).unwrap_or_default();
        // The usual size gets code of its own, without a loop.
        if let (4, Some(word)) = (size, rest.first_chunk_mut::<4>()) {
            let stored =
                |bits: u64| if endian == Endian::Big { (bits as u32).swap_bytes() } else { bits as u32 };
            *word = (u32::from_le_bytes(*word) & !stored(mask) | stored(bits & mask)).to_le_bytes();
            return Ok(());
        }
        self.write_other_size(size, mask, bits)
    }

    #[inline(never)]
    fn write_other_size(&mut self, size: usize, mask: u64, bits: u64) -> Result {
        let endian = self.format.endian;
        let rest = self.contents.data.get_mut(self.offset as usize..).unwrap_or_default();
        let past_end = || Error::new(ErrorKind::Range, self.site, "this lies past the end of its section");
        let word = rest.get_mut(..size).ok_or_else(past_end)?;
        endian.write(endian.read(word) & !mask | bits & mask, word);
        Ok(())
    }

    /// Fills `size` whole bytes with a number that must fit them, signed or unsigned.
    #[inline]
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

/// What asked for a fixup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Statement,
    /// A choice that repeats another one, with this symbol in the place of that one's.
    Model(SymbolId),
    /// `.reloc`
    Explicit,
}

/// A hole where layout has put it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Located<'a> {
    pub hole: &'a Hole,
    pub section: SectionId,
    /// What the hole's offset counts from.
    pub start: usize,
    /// It is not the hole's own where choices share that.
    pub site: Site,
    pub origin: Origin,
}

impl Unit {
    /// Applies a hole to its section's contents.
    #[inline(always)]
    pub fn fill(
        &self,
        backend: &impl Backend,
        format: Format,
        Located { hole, section, start, site, origin }: Located<'_>,
        contents: &mut Contents,
    ) -> Result {
        let (kind, is_relative) = match hole.kind {
            FixupKind::PcRelativeData(size) => (FixupKind::Data(size), true),
            kind => (kind, false),
        };
        let only;
        let several;
        let (specifiers, source) = match self.specified(hole.value) {
            None => (&[][..], Source::Whole(&hole.value)),
            Some((specifier, inner)) if usually(self.specified(inner.into()).is_none()) => {
                only = [specifier];
                (&only[..], Source::Inner(inner))
            }
            Some((specifier, inner)) => {
                several = self.all_specifiers(specifier, inner);
                (&several.0[..], Source::Inner(several.1))
            }
        };
        let source = if let Origin::Model(subject) = origin { Source::Subject(subject) } else { source };
        let mut patch = Patch {
            kind,
            specifiers,
            unit: self,
            section,
            is_placed: self.is_placed(section),
            offset: (start + hole.offset) as u64,
            target: None,
            number: 0,
            source,
            is_relative,
            is_explicit: origin == Origin::Explicit,
            format,
            site,
            contents,
        };
        match self.displaced_symbol(source.operand()) {
            // Nearly every value is a label or another file's symbol, plus a number.
            Some((symbol, number))
                if self.context.owns(symbol) && self.stays_symbolic(symbol) && self.base.is_none() =>
            {
                patch.target = Some(self.target(self.anchor(symbol)));
                patch.number = number;
            }
            _ => self.evaluate_into(&mut patch)?,
        }
        if let (FixupKind::Data(size), true) = (kind, patch.specifiers.is_empty())
            && let Some(number) = if patch.is_relative { patch.distance() } else { patch.constant() }
        {
            return patch.write_data(size, number);
        }
        backend.apply(&mut patch)
    }

    /// The outermost relocation operator of `value`, and what stands inside it.
    #[inline]
    fn specified(&self, value: Operand) -> Option<(&'static Specifier, ExprId)> {
        let Operand::Expr(id) = value else { return None };
        let Expr::Specified(specifier, inner) = self.context.expr(id)? else { return None };
        (inner < id).then_some((specifier, inner))
    }

    /// The same for all of them, where `value` stands inside `outermost`.
    #[cold]
    fn all_specifiers(
        &self,
        outermost: &'static Specifier,
        mut value: ExprId,
    ) -> (Vec<&'static Specifier>, ExprId) {
        let mut specifiers = vec![outermost];
        while let Some((specifier, inner)) = self.specified(value.into()) {
            specifiers.push(specifier);
            value = inner;
        }
        (specifiers, value)
    }

    /// Gives `patch` the value of its source.
    #[inline(never)]
    fn evaluate_into(&self, patch: &mut Patch<'_>) -> Result {
        let &mut Patch { source, section, offset, site, .. } = patch;
        let source = source.operand();
        let mut value = self.evaluate(source, site)?;
        if patch.is_explicit && self.base.is_none() && value.constant().is_some() {
            value = self.exported_number(source).unwrap_or(value);
        }
        // Subtracting a label of this section is subtracting the fixup's own place, and adding a number.
        if let Some(minus) = value.minus {
            let label = minus
                .place
                .filter(|(position, _)| self.section_of(*position) == section && !patch.is_relative);
            let (position, bias) = label.ok_or_else(|| self.bad_difference(minus.symbol, site))?;
            let past_label = offset.wrapping_sub(self.offset_of(position)) as i64;
            value.number = value.number.wrapping_add(past_label).wrapping_sub(bias);
            patch.is_relative = true;
        }
        if patch.is_relative && self.is_placed(section) && (self.base.is_some() || value.plus.is_none()) {
            let address = self.section(section).address.wrapping_add(offset);
            value.number = value.number.wrapping_sub(address as i64);
            patch.is_relative = false;
        }
        patch.target = value.plus.map(|anchor| self.target(anchor));
        patch.number = value.number;
        Ok(())
    }

    #[inline(always)]
    fn target(&self, Anchor { symbol, place, code_mark }: Anchor) -> Target {
        let Some((position, bias)) = place else {
            return Target { symbol, place: None, code_mark, is_local: false };
        };
        let entry = self.symbol(symbol);
        let place = Some((self.section_of(position), bias.wrapping_add(self.offset_of(position) as i64)));
        Target {
            symbol,
            place,
            code_mark,
            is_local: !entry.is_exported() && entry.kind != SymbolType::IndirectFunction,
        }
    }

    /// `.reloc` names a global symbol even if that is a number, as `ld -r` leaves such relocations.
    fn exported_number(&self, operand: Operand) -> Option<Value> {
        let (symbol, number) = self.displaced_symbol(operand)?;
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
