//! The text of a [shape](crate::shape), in the form that is quickest to fill in.

use std::collections::HashMap;
use std::rc::Rc;

use mc_core::support::short_decimal;
use mc_core::{InstPrinter, PrintContext, Reg, RegClassId, TextBuf};

use crate::error::Result;
use crate::machine::{Machine, Sink};
use crate::region::{Block, Region};
use crate::shape::{ByShape, Shapes, Stencil, Word};

/// Up to seven bytes of text, with their length in the last byte.
type Short = [u8; 8];
/// The names of a class of registers.
type Names = [Short; 32];

/// The largest number whose text is [`Short`].
const LARGEST: u32 = 999_999;
const SLOT_TEXT: usize = 30;
/// Every template has at least this many slots, so that most lines take the same number of turns.
const USUAL_SLOTS: usize = 4;
/// No filled template is longer.
const LONGEST: usize = 1024;

/// Some fixed text, and then an operand.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Slot {
    /// The text, its length, and the hole after it or else 0. They are one array, so that one move copies it.
    bytes: [u8; SLOT_TEXT + 2],
}

pub struct Template {
    usual: [Slot; USUAL_SLOTS],
    more: Vec<Slot>,
    /// By operand.
    names: [Rc<Names>; 3],
    /// No word with a larger number fits.
    largest: u32,
    /// The text ends where the target's digits go.
    pub has_target: bool,
    /// How many of its bytes take no room on a terminal.
    pub hidden: usize,
}

/// The text of a stencil in one form, with [`Template::hidden`].
pub type Cut = Option<(TextBuf, usize)>;

/// The templates of one form.
pub struct Templates<'a, S> {
    pub shapes: &'a S,
    known: ByShape<Option<Template>>,
    names: HashMap<Option<RegClassId>, Option<Rc<Names>>>,
    has_address: bool,
}

impl<'a, S: Shapes> Templates<'a, S> {
    pub fn new(shapes: &'a S, has_address: bool) -> Self {
        Self { shapes, known: ByShape::new(shapes), names: HashMap::new(), has_address }
    }

    /// The word in `bytes` and its template, if it has one. `cut` is asked once for each shape.
    #[inline(always)]
    pub fn find(
        &mut self,
        machine: &impl Machine,
        bytes: [u8; 4],
        cut: impl FnOnce(&Stencil) -> Cut,
    ) -> Option<(Word, &Template)> {
        let word = self.shapes.split(bytes)?;
        let learn = || {
            let stencil = self.shapes.stencil(bytes, self.has_address)?;
            let names_of = |operand: usize| {
                let class = stencil.inst.reg(operand).map(|reg| reg.class());
                self.names.entry(class).or_insert_with(|| names(machine.printer(0), class)).clone()
            };
            let [first, second, third] = [0, 1, 2].map(names_of);
            let (text, hidden) = cut(&stencil)?;
            Template::new(text.as_bytes(), [first?, second?, third?], hidden)
        };
        let template = self.known.get(&word, learn).as_ref()?;
        (word.number.unsigned_abs() <= template.largest).then_some((word, template))
    }
}

/// The names of `class`, if they are short and need no quoting.
fn names(printer: &impl InstPrinter, class: Option<RegClassId>) -> Option<Rc<Names>> {
    let mut names = Names::default();
    let Some(class) = class else { return Some(Rc::new(names)) };
    let mut text = TextBuf::new();
    for (index, name) in (0..).zip(&mut names) {
        text.clear();
        // A class may have fewer registers.
        _ = printer.print_reg(Reg::new(class, index), &PrintContext::default(), &mut text);
        if !text.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"$%._".contains(byte)) {
            return None;
        }
        name[..7].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        name[7] = text.len() as u8;
    }
    Some(Rc::new(names))
}

impl Template {
    fn new(text: &[u8], names: [Rc<Names>; 3], hidden: usize) -> Option<Self> {
        let target = text.iter().position(|byte| *byte == Stencil::TARGET);
        let text = &text[..target.unwrap_or(text.len())];
        let is_hole = |byte: &u8| Stencil::REGISTERS.contains(byte) || *byte == Stencil::NUMBER;
        let mut slots = Vec::new();
        for part in text.split_inclusive(is_hole) {
            let hole = part.last().copied().filter(is_hole);
            let mut rest = &part[..part.len() - usize::from(hole.is_some())];
            loop {
                let (own, later) = rest.split_at(rest.len().min(SLOT_TEXT));
                let mut bytes = [0; _];
                bytes[..own.len()].copy_from_slice(own);
                bytes[SLOT_TEXT] = own.len() as u8;
                bytes[SLOT_TEXT + 1] = hole.filter(|_| later.is_empty()).unwrap_or(0);
                slots.push(Slot { bytes });
                rest = later;
                if rest.is_empty() {
                    break;
                }
            }
        }
        if slots.len() * (SLOT_TEXT + size_of::<Short>()) >= LONGEST {
            return None;
        }
        slots.resize(slots.len().max(USUAL_SLOTS), Slot::default());
        let (usual, more) = slots.split_first_chunk()?;
        let largest = if text.contains(&Stencil::NUMBER) { LARGEST } else { u32::MAX };
        Some(Self {
            usual: *usual,
            more: more.to_vec(),
            names,
            largest,
            has_target: target.is_some(),
            hidden,
        })
    }

    /// Appends the text of `word`.
    #[inline(always)]
    pub fn push(&self, word: &Word, text: &mut TextBuf) {
        let name = |operand: usize| self.names[operand][usize::from(word.registers[operand] % 32)];
        // By hole.
        let values: [Short; 5] = [[0; _], name(0), name(1), name(2), short_decimal(word.number)];
        text.fill(
            #[inline(always)]
            |line: &mut [u8; 2 * LONGEST]| {
                let mut end = 0;
                for slot in &self.usual {
                    end = slot.write(&values, line, end);
                }
                for slot in &self.more {
                    end = slot.write(&values, line, end);
                }
                (end, ())
            },
        );
    }
}

impl Slot {
    /// Writes at `start`, and returns the end. The line is so long that no copy needs a check.
    #[inline(always)]
    fn write(&self, values: &[Short; 5], line: &mut [u8; 2 * LONGEST], start: usize) -> usize {
        let [.., length, hole] = self.bytes;
        let start = start % LONGEST;
        line[start..][..self.bytes.len()].copy_from_slice(&self.bytes);
        let middle = start + usize::from(length);
        let value = &values[usize::from(hole)];
        line[middle..][..value.len()].copy_from_slice(value);
        middle + usize::from(value[7])
    }
}

/// A sink that can take some words without their being decoded.
pub trait WordSink: Sink {
    /// Takes the word at `offset` in the region and returns true, or else writes nothing.
    fn take_word(
        &mut self,
        templates: &mut Templates<'_, impl Shapes>,
        offset: usize,
        bytes: [u8; 4],
    ) -> Result<bool>;
}

/// The templates for the selected part of `region`, if that is long enough to repay them.
pub fn for_region<'a>(
    machine: &'a impl Machine,
    region: &Region<'_>,
    has_address: bool,
) -> Option<Templates<'a, impl Shapes>> {
    let is_long = region.selected_in(&(0..usize::MAX)) >= ByShape::<()>::LEAST_CODE;
    Some(Templates::new(is_long.then(|| machine.shapes())??, has_address))
}

/// Gives `sink` the items of `block`, as words where it can.
#[inline(never)]
pub fn scan(
    machine: &impl Machine,
    region: &Region<'_>,
    block: &Block<'_, '_>,
    templates: Option<&mut Templates<'_, impl Shapes>>,
    sink: &mut impl WordSink,
) -> Result {
    let has_words = machine.has_shapes(block.lead) && block.range == block.shown;
    let Some(templates) = templates.filter(|_| has_words) else {
        return decode(machine, region, block, sink);
    };
    let part = |range: std::ops::Range<usize>| Block { range: range.clone(), shown: range, ..*block };
    let mut offset = block.range.start;
    for bytes in region.bytes[block.range.clone()].as_chunks().0 {
        if !sink.take_word(templates, offset, *bytes)? {
            decode(machine, region, &part(offset..offset + 4), sink)?;
        }
        offset += 4;
    }
    decode(machine, region, &part(offset..block.range.end), sink)
}

#[inline(never)]
fn decode(
    machine: &impl Machine,
    region: &Region<'_>,
    block: &Block<'_, '_>,
    sink: &mut impl Sink,
) -> Result {
    region.scan(
        machine,
        block,
        #[inline(always)]
        |range, item: crate::machine::Item<'_>| sink.take(range, item),
    )
}
