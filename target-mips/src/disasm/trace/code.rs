//! The steps of a stretch of code, and how they are made from its bytes.

use std::ops::Range;

use mc_core::{Arch, Decoder, Endian, InstrInfo, MCInst};
use mc_disasm::machine::{Machine, Note, Place, Region, Setting};
use mc_disasm::shape::ShapeMap;

use super::layout::Layout;
use super::mips16::{self, Frame, Load};
use super::step::{Action, CALLER_SAVED, Recipe, Step, StepFlags, is_general, is_system_call, transfer};
use super::value::Value;
use super::word::WordRecipe;
use crate::disasm::{Disassembler, MIPS16, TRANSFERS};
use crate::isa::operation::Operation;
use crate::isa::row::Traits;

/// Makes the steps of one region.
pub struct StepMaker<'a> {
    pub layout: &'a Layout<'a>,
    machine: &'a Disassembler,
    pub region: &'a Region<'a>,
    pub frame: Frame,
    recipes: Recipes,
    shapes: &'a ShapeMap,
    /// By shape.
    word_recipes: &'a [Option<WordRecipe>],
}

impl<'a> StepMaker<'a> {
    /// It adds those of new shapes to the `word_recipes`.
    pub fn new(
        layout: &'a Layout<'a>,
        region: &'a Region<'a>,
        shapes: &'a ShapeMap,
        word_recipes: &'a mut Vec<Option<WordRecipe>>,
    ) -> Self {
        let machine = layout.machine;
        let recipe = |(word, stencil)| WordRecipe::of(machine.subtarget(), word, stencil);
        word_recipes.extend(shapes.stencils_from(word_recipes.len()).map(|known| known.and_then(recipe)));
        Self {
            layout,
            machine,
            region,
            shapes,
            word_recipes,
            recipes: Recipes::default(),
            frame: Frame::default(),
        }
    }
}

/// The recipes of the opcodes that have been seen.
#[derive(Default)]
struct Recipes {
    /// By opcode, its place in `all`, or else one past any end.
    places: Vec<u16>,
    all: Vec<Recipe>,
}

impl Recipes {
    #[inline(always)]
    fn get_or_make(&mut self, opcode: usize, make: impl FnOnce() -> Recipe) -> &Recipe {
        if self.places.len() <= opcode {
            self.places.resize(opcode + 1, u16::MAX);
        }
        if self.places[opcode] == u16::MAX {
            self.places[opcode] = self.all.len() as u16;
            self.all.push(make());
        }
        &self.all[usize::from(self.places[opcode])]
    }
}

/// One step for every four bytes, or for every two if the file has compressed code.
#[derive(Default)]
pub struct Code {
    pub steps: Vec<Step>,
    /// The first `transfer_count` are the indices of the steps that transfer control. It has room for every step.
    pub transfers: Vec<u32>,
    pub transfer_count: usize,
    /// By step. For a label, its place among the labels.
    pub label_numbers: Vec<u32>,
    pub constants: Vec<Value>,
    /// Those that wait for the values of their literals.
    pub loads: Vec<Load>,
    /// At first those that hold on every path, such as for `lwpc`; in the end all of them, in order.
    pub notes: Vec<Note>,
    /// The offsets outside of this code that it leads to.
    pub exits: Vec<usize>,
    /// The indices of steps that know nothing which a caller could have set, so that they may start a function.
    pub open: Vec<usize>,
    /// The indices of the jumps, calls and returns through a register.
    pub register_jumps: Vec<usize>,
    /// The offset of the first step in its region.
    start: usize,
    /// How many steps there are, also while [`super::flow`] has taken them out.
    count: usize,
    /// The logarithm of the bytes in a step.
    scale: u32,
}

impl Code {
    /// Makes it the code of `range`. It keeps its memory, as fresh pages cost more than filling them does.
    pub fn decode(&mut self, maker: &mut StepMaker<'_>, range: Range<usize>) {
        let StepMaker { machine, region, .. } = *maker;
        let scale = if machine.has_compressed() { 1 } else { 2 };
        let count = range.len().div_ceil(1 << scale);
        let mut steps = std::mem::take(&mut self.steps);
        steps.clear();
        steps.resize(count, Step::default());
        self.transfers.resize(count, 0);
        self.transfer_count = 0;
        self.constants.clear();
        self.loads.clear();
        self.notes.clear();
        self.exits.clear();
        self.open.clear();
        self.register_jumps.clear();
        self.start = range.start;
        self.count = count;
        self.scale = scale;
        let mut labels = Vec::new();
        let mut blocks = region.all_blocks(range).peekable();
        while let Some(block) = blocks.next() {
            let setting = machine.setting(block.lead);
            let Range { start: mut at, end } = block.range;
            let first = (at - self.start) >> scale;
            if block.is_data() {
                steps[first].action = Action::Stop;
                self.add_transfer(first);
                at = end;
            } else if setting == MIPS16 && machine.has_pools {
                let is_entry = !mips16::follows_pool(&block);
                if is_entry {
                    maker.frame = Frame::default();
                }
                let (whole, own_labels) = mips16::whole(machine, &block, &mut blocks);
                self.read_mips16(maker, whole, &mut steps);
                labels.extend(own_labels);
                if !is_entry && first != 0 {
                    continue;
                }
                at = end;
            }
            while at < end {
                // With compressed code, steps are halfwords.
                if !machine.has_compressed() {
                    at = self.read_words(maker, at..end, &mut steps);
                    if at == end {
                        break;
                    }
                }
                let index = (at - self.start) >> scale;
                let (step, size) = self.read(maker, setting, at..end);
                if step.action >= Action::Branch {
                    self.add_transfer(index);
                }
                steps[index] = step;
                at += size;
            }
            steps[first].marks |= StepFlags::ENTRY | StepFlags::STALE;
            self.open.push(first);
        }
        self.steps = steps;
        for label in labels {
            self.mark_entry(label);
        }
    }

    /// Makes the steps of the words in `range`, as far as their shapes are enough. Returns the offset after those.
    #[inline(never)]
    fn read_words(&mut self, maker: &StepMaker<'_>, range: Range<usize>, steps: &mut [Step]) -> usize {
        let words = maker.region.bytes[range.clone()].as_chunks().0;
        let shapes = maker.shapes.indices(range.clone()).unwrap_or_default();
        let first = (range.start - self.start) / 4;
        let words = words.iter().copied();
        let count = match maker.machine.endian() {
            Endian::Big => self.fill_steps(maker, words.map(u32::from_be_bytes).zip(shapes), first, steps),
            Endian::Little => self.fill_steps(maker, words.map(u32::from_le_bytes).zip(shapes), first, steps),
        };
        range.start + 4 * count
    }

    /// The same for `words` with their shapes, from step `first` on. Returns how many it made.
    #[inline(always)]
    fn fill_steps<'s>(
        &mut self,
        maker: &StepMaker<'_>,
        words: impl Iterator<Item = (u32, &'s u16)>,
        first: usize,
        steps: &mut [Step],
    ) -> usize {
        let recipes = maker.word_recipes;
        let transfers = &mut self.transfers[..];
        let mut found = self.transfer_count;
        let mut index = first;
        for ((word, shape), step) in words.zip(&mut steps[first..]) {
            let Some(Some(recipe)) = recipes.get(usize::from(*shape)) else { break };
            recipe.fill(word, index, step);
            // No processor can guess which words are transfers, so each is listed, and only those are counted.
            transfers[found] = index as u32;
            found += usize::from(step.action >= Action::Branch);
            index += 1;
        }
        self.transfer_count = found;
        index - first
    }

    /// Lists step `index` among the transfers.
    pub fn add_transfer(&mut self, index: usize) {
        // Blocks of a few bytes share a step, so this takes none of the room that words have.
        self.transfers.push(0);
        self.transfers[self.transfer_count] = index as u32;
        self.transfer_count += 1;
    }

    /// The index of the step at `offset` in the region.
    #[inline]
    pub fn index_of(&self, offset: usize) -> Option<usize> {
        Some(offset.checked_sub(self.start)? >> self.scale).filter(|index| *index < self.count)
    }

    #[inline]
    pub fn offset_of(&self, index: usize) -> usize {
        self.start.wrapping_add(index << self.scale)
    }

    /// The index that the delay slot of `step`, at `index`, would have.
    #[inline(always)]
    pub fn slot_of(&self, index: usize, step: Step) -> Option<usize> {
        step.marks
            .contains(StepFlags::HAS_DELAY_SLOT)
            .then(|| index + 1 + usize::from(self.scale == 1 && step.def == 4))
    }

    pub fn mark_entry(&mut self, offset: usize) {
        if let Some(index) = self.index_of(offset) {
            self.steps[index].marks |= StepFlags::ENTRY | StepFlags::STALE;
            self.open.push(index);
        }
    }

    /// A step that sets `def` to a value that is known without following any path.
    pub fn constant(&mut self, def: u8, value: Value) -> Step {
        self.constants.push(value);
        Step { action: Action::Set, def, number: self.constants.len() as i32 - 1, ..Step::default() }
    }

    /// The step and the size of the instruction that `range` starts with.
    #[inline(never)]
    fn read(&mut self, maker: &mut StepMaker<'_>, setting: Setting, range: Range<usize>) -> (Step, usize) {
        let mut inst = MCInst::default();
        let decoded =
            maker.machine.encoding(setting).decoder.decode(&maker.region.bytes[range.clone()], &mut inst);
        let size = mc_disasm::machine::length(decoded, range.len());
        match decoded {
            Ok(_) => (self.step(maker, &inst, setting, range.start..range.start + size), size),
            Err(_) => (Step { action: Action::Stop, ..Step::default() }, size),
        }
    }

    /// The step of `inst`, which lies at `range`.
    #[inline(always)]
    pub fn step(
        &mut self,
        maker: &mut StepMaker<'_>,
        inst: &MCInst,
        setting: Setting,
        range: Range<usize>,
    ) -> Step {
        let info = &maker.machine.encoding(setting).subtarget;
        let offset = range.start;
        let address = maker.region.address_of(offset);
        let Some(row) = info.row(inst.opcode()) else {
            return Step { action: Action::Stop, ..Step::default() };
        };
        let index = inst.opcode().index_in(Arch::Mips);
        if row.desc.flags().intersects(TRANSFERS) {
            let flags = info.flags(inst);
            // No direct transfer goes as far as 2 GiB, so 32 bits give the distance at any width of address.
            let target = maker.machine.target(inst, address, setting);
            let index = target.map(|target| {
                (target.wrapping_sub(address) as i32).wrapping_add((offset - self.start) as i32) >> self.scale
            });
            return transfer(inst, range.len(), flags, index);
        }
        let recipe = maker.recipes.get_or_make(index, || Recipe::new(info, inst, row));
        let step = recipe
            .step(inst)
            .or_else(|| self.relative(&row.traits, recipe.partial_step(inst), address, offset));
        let clobber = || {
            let defs = info.defs(inst);
            let written =
                defs.iter().filter(|def| is_general(def)).fold(0, |all, def| all | 1 << (def.index() & 31));
            let written = written | if is_system_call(&row.desc) { CALLER_SAVED } else { 0 };
            Step { action: Action::Clobber, number: written as i32, ..Step::default() }
        };
        step.unwrap_or_else(clobber)
    }

    /// Completes `step`, if its instruction counts from its own `address`.
    fn relative(&mut self, traits: &Traits, step: Step, address: u64, offset: usize) -> Option<Step> {
        let start = address & !(u64::from(traits.bytes.max(4)) - 1);
        let page = start.wrapping_add_signed(i64::from(step.number) << 16);
        let value = match traits.operation {
            Operation::AddUpperToPc => Value::Page(page),
            Operation::PageNearPc => Value::Page(page & !0xffff),
            Operation::NearPc => {
                let reached = start.wrapping_add_signed(step.number.into());
                let is_pointer = traits.bytes == 0;
                self.notes.push(Note::new(offset, Place::Address(reached), is_pointer));
                if !is_pointer {
                    return Some(step);
                }
                Value::Address(reached)
            }
            _ => return None,
        };
        Some(self.constant(step.def, value))
    }
}
