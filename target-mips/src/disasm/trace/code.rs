//! The steps of a stretch of code, and how they are made from its bytes.

use std::ops::Range;

use crate::op;
use mc_core::{Arch, Decoder, Endian, InstrInfo, MCInst, Opcode};

use super::step::{
    Action, CALLER_SAVED, Marks, Recipe, Step, TRANSFERS, is_general, is_system_call, transfer,
};
use super::value::Value;
use super::word::WordRecipe;
use crate::disasm::encoding::Encoding;
use crate::disasm::{Disassembler, STANDARD};
use mc_disasm::machine::Region;
use mc_disasm::machine::{Machine, Setting};
use mc_disasm::machine::{Note, Place};
use mc_disasm::shape::{ByShape, LEAST_CODE, Shapes};

/// Makes the steps of one region.
pub struct StepMaker<'a> {
    machine: &'a Disassembler,
    region: &'a Region<'a>,
    /// By opcode, for those that have been seen.
    recipes: Vec<Option<Recipe>>,
    /// `None` for short code, and where steps are halfwords.
    by_shape: Option<ByShape<WordRecipe>>,
    inst: MCInst,
}

impl<'a> StepMaker<'a> {
    pub fn new(machine: &'a Disassembler, region: &'a Region<'a>) -> Self {
        let has_shapes = region.bytes.len() >= LEAST_CODE && !machine.has_micromips();
        let by_shape = has_shapes.then(ByShape::default);
        Self { machine, region, by_shape, recipes: Vec::new(), inst: MCInst::default() }
    }
}

/// One step for every four bytes, or for every two if the file has microMIPS.
#[derive(Default)]
pub struct Code {
    pub steps: Vec<Step>,
    /// The indices of the steps that transfer control.
    pub transfers: Vec<u32>,
    pub constants: Vec<Value>,
    /// At first those that hold on every path, such as for `lwpc`; in the end all of them, in order.
    pub notes: Vec<Note>,
    /// The offsets outside of this code that it leads to.
    pub exits: Vec<usize>,
    /// The indices of steps that know nothing which a caller could have set, so that they may start a function.
    pub open: Vec<usize>,
    /// The offset of the first step in its region.
    start: usize,
    /// How many steps there are, also while [`super::flow`] has taken them out.
    count: usize,
    /// The logarithm of the bytes in a step.
    scale: u32,
}

impl Code {
    pub fn decode(maker: &mut StepMaker<'_>, range: Range<usize>) -> Self {
        let StepMaker { machine, region, .. } = *maker;
        let scale = if machine.has_micromips() { 1 } else { 2 };
        let count = range.len().div_ceil(1 << scale);
        let mut code = Self { start: range.start, count, scale, ..Self::default() };
        let mut steps = vec![Step::default(); count];
        code.transfers.reserve(steps.len() / 4);
        for block in region.all_blocks(range) {
            let setting = machine.setting(block.lead);
            let Range { start: mut at, end } = block.range;
            let first = (at - code.start) >> scale;
            if block.is_data() {
                steps[first].action = Action::Stop;
                code.transfers.push(first as u32);
                at = end;
            }
            while at < end {
                if let Some(by_shape) = &mut maker.by_shape {
                    let first = (at - code.start) >> scale;
                    let words = region.bytes[at..end].as_chunks().0;
                    at += 4 * code.read_words(machine.encoding(STANDARD), by_shape, words, first, &mut steps);
                    if at == end {
                        break;
                    }
                }
                let index = (at - code.start) >> scale;
                let (step, size) = code.read(maker, setting, at..end);
                if step.action >= Action::Branch {
                    code.transfers.push(index as u32);
                }
                steps[index] = step;
                at += size;
            }
            steps[first].marks |= Marks::ENTRY | Marks::STALE;
            code.open.push(first);
        }
        Self { steps, ..code }
    }

    /// Makes the steps of `words` from step `first` on, as far as their shapes are enough. Returns how far that is.
    #[inline(never)]
    fn read_words(
        &mut self,
        encoding: &Encoding,
        by_shape: &mut ByShape<WordRecipe>,
        words: &[[u8; 4]],
        first: usize,
        steps: &mut [Step],
    ) -> usize {
        let is_big = encoding.subtarget.endian() == Endian::Big;
        let mut done = 0;
        for (words, steps) in words.chunks(64).zip(steps[first..].chunks_mut(64)) {
            // No processor can guess which words are transfers, so they are gathered as bits.
            let mut transfers = 0_u64;
            let mut count = 0;
            for (bytes, step) in words.iter().zip(steps) {
                let word = if is_big { u32::from_be_bytes(*bytes) } else { u32::from_le_bytes(*bytes) };
                let Some(recipe) = by_shape.get(encoding.shape(word), move || WordRecipe::of(encoding, word))
                else {
                    break;
                };
                *step = recipe.step(word, first + done + count);
                transfers |= u64::from(step.action >= Action::Branch) << count;
                count += 1;
            }
            self.transfers.extend(super::ones(transfers).map(|bit| (first + done + bit) as u32));
            done += count;
            if count < words.len() {
                break;
            }
        }
        done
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
            .contains(Marks::HAS_DELAY_SLOT)
            .then(|| index + 1 + usize::from(self.scale == 1 && step.def == 4))
    }

    pub fn mark_entry(&mut self, offset: usize) {
        if let Some(index) = self.index_of(offset) {
            self.steps[index].marks |= Marks::ENTRY | Marks::STALE;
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
        let encoding = maker.machine.encoding(setting);
        let offset = range.start;
        let decoded = encoding.decoder.decode(&maker.region.bytes[range.clone()], &mut maker.inst);
        let size = mc_disasm::machine::length(decoded, range.len());
        let info = &encoding.subtarget;
        let address = maker.region.address_of(offset);
        let stop = (Step { action: Action::Stop, ..Step::default() }, size);
        if decoded.is_err() {
            return stop;
        }
        let standard = if size == 2 { info.standard_form(&maker.inst) } else { None };
        let inst = standard.as_ref().unwrap_or(&maker.inst);
        let Some(desc) = info.desc(inst.opcode()) else { return stop };
        let index = inst.opcode().index_in(Arch::Mips);
        let flags = info.flags(&maker.inst);
        if flags.intersects(TRANSFERS) {
            // No direct transfer goes as far as 2 GiB, so 32 bits give the distance at any width of address.
            let target = maker.machine.target(&maker.inst, address, setting);
            let index = target.map(|target| {
                (target.wrapping_sub(address) as i32).wrapping_add((offset - self.start) as i32) >> self.scale
            });
            return (transfer(&maker.inst, size, flags, index), size);
        }
        maker.recipes.resize(maker.recipes.len().max(index + 1), None);
        let recipe = *maker.recipes[index].get_or_insert_with(|| Recipe::new(info, inst, desc));
        let step = recipe.step(inst).or_else(|| {
            let number = inst.operand(1)?.imm().filter(|_| setting == STANDARD)?;
            self.relative(inst.opcode(), recipe.def(inst), number, address, offset)
        });
        let clobber = || {
            let defs = info.defs(inst);
            let written =
                defs.iter().filter(|def| is_general(def)).fold(0, |all, def| all | 1 << (def.index() & 31));
            let written = written | if is_system_call(desc) { CALLER_SAVED } else { 0 };
            Step { action: Action::Clobber, number: written as i32, ..Step::default() }
        };
        (step.unwrap_or_else(clobber), size)
    }

    /// The step of one of Release 6's instructions that count from their own `address`.
    fn relative(
        &mut self,
        opcode: Opcode,
        def: u8,
        number: i64,
        address: u64,
        offset: usize,
    ) -> Option<Step> {
        let reached = match opcode {
            op::AUIPC | op::ALUIPC => {
                let page = address.wrapping_add_signed(number << 16);
                return Some(
                    self.constant(def, Value::Page(if opcode == op::ALUIPC { page & !0xffff } else { page })),
                );
            }
            op::ADDIUPC | op::LWPC | op::LWUPC => address.wrapping_add_signed(number),
            op::LDPC => (address & !7).wrapping_add_signed(number),
            _ => return None,
        };
        let is_pointer = opcode == op::ADDIUPC;
        self.notes.push(Note::new(offset, Place::Address(reached), is_pointer));
        Some(if is_pointer {
            self.constant(def, Value::Address(reached))
        } else {
            Step { action: Action::Other, def, ..Step::default() }
        })
    }
}
