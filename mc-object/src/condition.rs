//! When an alternative of a choice applies.

use mc_core::{Operand, SymbolId};

use crate::backend::Names;
use crate::error::Result;
use crate::fragment::Marker;
use crate::symbol::Definition;
use crate::unit::Unit;
use crate::value::Value;
use crate::{Binding, SectionId};

/// When one alternative of a choice applies. It is decided in layout, when all symbols are known.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Condition {
    /// Whenever no earlier alternative does.
    Otherwise,
    /// The value is a number from the first bound to the second.
    Within(Operand, i64, i64),
    /// The value is a number.
    Constant(Operand),
    /// The value is an address that the linker decides.
    Relocatable(Operand),
    /// The value is an address in this object that no other object can override.
    Local(Operand),
    /// The value is an address that no linker can move away, and from the first to the second bound in bytes from the choice.
    Near(Operand, i64, i64),
    /// The same for any address in this section that is not weak, though a linker could put another symbol in its place.
    InSection(Operand, i64, i64),
    /// The value is one of these numbers.
    Among(Operand, Steps),
    /// The value is an address that no linker can move away, at one of the distances `steps`.
    Beside {
        /// The address of compressed code is odd.
        value: Operand,
        /// The distances that apply.
        steps: Steps,
        /// They count from the address of the choice, rounded down to a multiple of this.
        alignment: u8,
    },
    /// The value is an address that another object defines, or can override.
    Global(Operand),
    /// However a linker places it, this many bytes from the value lie in one block of 32 KiB. A symbol of
    /// another file is taken to be aligned to that many.
    Undivided(Operand, u64),
    /// The value is an address of small data, where a symbol of another file may have this many bytes.
    Small(Operand, &'static SmallData, u64),
}

impl Condition {
    /// What it is about.
    #[inline]
    pub(crate) fn value(&self) -> Option<Operand> {
        match *self {
            Self::Otherwise => None,
            Self::Within(value, ..)
            | Self::Constant(value)
            | Self::Relocatable(value)
            | Self::Local(value)
            | Self::Near(value, ..)
            | Self::InSection(value, ..)
            | Self::Among(value, _)
            | Self::Beside { value, .. }
            | Self::Global(value)
            | Self::Undivided(value, _)
            | Self::Small(value, ..) => Some(value),
        }
    }
}

/// The numbers from `min` to `max` that are a multiple of `unit` above `min`.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    /// The least.
    pub min: i32,
    /// The greatest.
    pub max: i32,
    /// The distance between two neighbours.
    pub unit: u8,
}

impl Steps {
    fn contains(self, number: i64) -> bool {
        let min = i64::from(self.min);
        (min..=self.max.into()).contains(&number) && ((number - min) as u64).is_multiple_of(self.unit.into())
    }
}

/// Which addresses lie within a short offset of a target's global pointer.
#[derive(Debug)]
#[non_exhaustive]
pub struct SmallData {
    /// The sections that a linker puts there.
    pub sections: &'static [Names],
    /// Symbols that a linker defines elsewhere, whatever size the source gives them.
    pub exceptions: &'static [&'static str],
    /// The most that may be added to a symbol.
    pub max_offset: i64,
}

impl SmallData {
    /// A rule with these fields.
    pub const fn new(
        sections: &'static [Names],
        exceptions: &'static [&'static str],
        max_offset: i64,
    ) -> Self {
        Self { sections, exceptions, max_offset }
    }
}

impl Unit {
    /// Whether `condition` holds for the choice that is marker `index` of `chunk`, which may have a `subject`.
    pub fn holds(
        &self,
        condition: &Condition,
        subject: Option<SymbolId>,
        chunk: usize,
        index: usize,
    ) -> Result<bool> {
        let Some(value) = condition.value() else { return Ok(true) };
        let value = subject.map_or(value, Operand::Symbol);
        let chunk = &self.chunks[chunk];
        let Marker { site, offset, .. } = chunk.markers[index];
        let here =
            || self.section(chunk.section).address.wrapping_add(chunk.section_offset(index, offset)) as i64;
        Ok(match *condition {
            Condition::Otherwise => true,
            Condition::Within(_, min, max) => {
                self.evaluate(value, site)?.constant().is_some_and(|number| (min..=max).contains(&number))
            }
            Condition::Constant(_) => self.evaluate_relative(value, site)?.constant().is_some(),
            Condition::Relocatable(_) => self.evaluate(value, site)?.constant().is_none(),
            Condition::Local(_) => self.is_local(self.evaluate_relative(value, site)?),
            Condition::Near(_, min, max) => {
                // A branch takes no notice of the bit that marks compressed code.
                let target = self.settled_address(self.evaluate(value, site)?, chunk.section);
                target.is_some_and(|target| (min..=max).contains(&(target & !1).wrapping_sub(here())))
            }
            Condition::InSection(_, min, max) => {
                let value = self.evaluate_relative(value, site)?;
                let is_weak = value
                    .plus
                    .is_some_and(|anchor| self.symbol(anchor.symbol).binding == Some(Binding::Weak));
                let place = value
                    .place()
                    .filter(|(position, _)| self.section_of(*position) == chunk.section && !is_weak);
                let start = self.section(chunk.section).address as i64;
                let target = place.map(|(position, bias)| {
                    start.wrapping_add(bias).wrapping_add(self.offset_of(position) as i64)
                });
                let target = target.or(value.constant().filter(|_| self.is_placed(chunk.section)));
                target.is_some_and(|target| (min..=max).contains(&target.wrapping_sub(here())))
            }
            Condition::Among(_, steps) => {
                self.evaluate(value, site)?.constant().is_some_and(|number| steps.contains(number))
            }
            Condition::Beside { steps, alignment, .. } => {
                let start = here() & -i64::from(alignment);
                let target = self.settled_address(self.evaluate(value, site)?, chunk.section);
                target.is_some_and(|target| steps.contains(target.wrapping_sub(start)))
            }
            Condition::Global(_) => {
                let value = self.evaluate_relative(value, site)?;
                value.plus.is_some() && !self.is_local(value)
            }
            Condition::Undivided(_, size) => {
                const BLOCK: u64 = 0x8000;
                let value = self.evaluate(value, site)?;
                let (offset, alignment) = match value.place() {
                    Some((position, bias)) => {
                        let section = self.section(self.section_of(position));
                        (self.offset_of(position).wrapping_add_signed(bias), section.spec.alignment)
                    }
                    None => (
                        value.number as u64,
                        if value.plus.is_some() { size.next_power_of_two() } else { BLOCK },
                    ),
                };
                let block = alignment.clamp(1, BLOCK);
                offset % block + size <= block
            }
            Condition::Small(_, rule, limit) => {
                self.is_small(self.evaluate_relative(value, site)?, rule, limit) == Some(true)
            }
        })
    }

    /// Whether `condition` holds, if that is so in any layout because it asks only what kind of symbol its value is.
    #[inline]
    pub fn holds_anywhere(&self, condition: &Condition, subject: Option<SymbolId>) -> Option<bool> {
        let Some(value) = condition.value() else { return Some(true) };
        let id = subject.or(value.symbol()).filter(|id| self.stays_symbolic(*id))?;
        let symbol = self.symbol(id);
        let is_local = matches!(symbol.definition, Definition::Label(_)) && !symbol.is_exported();
        match condition {
            Condition::Within(..) | Condition::Constant(_) | Condition::Among(..) => Some(false),
            Condition::Relocatable(_) => Some(true),
            Condition::Local(_) => Some(is_local),
            Condition::Global(_) => Some(!is_local),
            _ => None,
        }
    }

    fn is_local(&self, value: Value) -> bool {
        value.plus.is_some_and(|anchor| anchor.place.is_some() && !self.symbol(anchor.symbol).is_exported())
    }

    /// The address of `target`, or in an object its offset, if no linker can move it away from `section`.
    fn settled_address(&self, target: Value, section: SectionId) -> Option<i64> {
        if self.is_placed(section) {
            return target.constant();
        }
        let (position, bias) = target.place()?;
        let is_settled = self.section_of(position) == section && self.is_local(target);
        let odd = i64::from(target.plus?.is_compressed());
        is_settled.then(|| bias.wrapping_add(self.offset_of(position) as i64 + odd))
    }

    /// Whether `value` is an address of small data; `None` while a later line could decide it.
    pub fn is_small(&self, value: Value, rule: &SmallData, limit: u64) -> Option<bool> {
        let Some(anchor) = value.plus else { return Some(false) };
        if value.minus.is_some() {
            return None;
        }
        let is_exception = rule.exceptions.contains(&self.context.name(anchor.symbol));
        if is_exception || !(0..=rule.max_offset).contains(&value.number) {
            return Some(false);
        }
        if let Some((position, _)) = anchor.place {
            let name = &self.section(self.section_of(position)).spec.name;
            return Some(rule.sections.iter().any(|names| names.contains(name)));
        }
        let size = match self.symbol(anchor.symbol).definition {
            Definition::Common { size, .. } => size,
            _ => *self.external_sizes.get(&anchor.symbol)?,
        };
        (size != 0).then_some(size <= limit)
    }
}
