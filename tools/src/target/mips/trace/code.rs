//! The steps of a stretch of code, and how they are made from its bytes.

use std::ops::Range;

use mc_core::{Arch, InstFlags, InstrInfo, MCInst, Opcode, OperandKind};
use target_mips::op;

use super::step::{Action, CALLER_SAVED, Marks, Recipe, Step, is_general, is_system_call, transfer};
use super::value::Value;
use crate::dis::image::{Note, Place};
use crate::dis::machine::{Machine, Setting};
use crate::dis::region::Region;
use crate::target::mips::code::{Disassembler, STANDARD};
use crate::target::mips::shape::{BATCH, Memo};

/// The step of every word of one shape, without its immediate and its place.
#[derive(Clone, Copy, Default)]
struct Pattern {
    step: Step,
    /// All ones for a branch, whose number counts from its own index.
    is_relative: i16,
    /// False if each word needs a look of its own.
    is_usable: bool,
}

/// What is kept from one stretch to the next.
pub struct StepMaker<'a> {
    machine: &'a Disassembler,
    /// By opcode.
    recipes: Vec<Option<Recipe>>,
    patterns: Option<Memo<Pattern, u128>>,
}

impl<'a> StepMaker<'a> {
    pub fn new(machine: &'a Disassembler, code_size: usize) -> Self {
        Self {
            machine,
            recipes: Vec::new(),
            patterns: Memo::new(code_size, machine.endian()).filter(|_| !machine.has_micromips()),
        }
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
    /// The logarithm of the bytes in a step.
    scale: u32,
}

/// A look at single instructions.
struct Reader<'a> {
    machine: &'a Disassembler,
    recipes: &'a mut Vec<Option<Recipe>>,
    region: &'a Region<'a>,
    inst: MCInst,
}

impl Code {
    pub fn decode(maker: &mut StepMaker<'_>, region: &Region<'_>, range: Range<usize>) -> Self {
        let StepMaker { machine, recipes, patterns } = maker;
        let scale = if machine.has_micromips() { 1 } else { 2 };
        let mut code = Self { start: range.start, scale, ..Self::default() };
        let mut steps = vec![Step::default(); range.len().div_ceil(1 << scale)];
        let mut reader = Reader { machine, recipes, region, inst: MCInst::default() };
        for block in region.all_blocks(range) {
            let (setting, Range { start: mut at, end }) = (machine.setting(block.lead), block.range.clone());
            let first = (at - code.start) >> scale;
            if block.is_data() {
                (steps[first].action, at) = (Action::Stop, end);
            } else if let Some(patterns) = patterns {
                let batches = region.bytes[at..end].as_chunks().0.chunks(BATCH);
                for (words, steps) in batches.zip(steps[first..].chunks_mut(BATCH)) {
                    code.recall(patterns, &mut reader, at, words, steps);
                    at += 4 * words.len();
                }
            }
            while at < end {
                let (step, size) = code.read(&mut reader, setting, at..end);
                steps[(at - code.start) >> scale] = step;
                at += size;
            }
            steps[first].marks |= Marks::ENTRY | Marks::STALE;
            code.open.push(first);
        }
        // Which steps are transfers cannot be predicted, so each is written down, and only those are kept.
        let (mut transfers, mut count) = (vec![0; steps.len() + 1], 0);
        for (index, step) in steps.iter().enumerate() {
            transfers[count] = index as u32;
            count += usize::from(step.action >= Action::Branch);
        }
        transfers.truncate(count);
        Self { steps, transfers, ..code }
    }

    /// The index of the step at `offset` in the region.
    #[inline]
    pub fn index_of(&self, offset: usize) -> Option<usize> {
        Some(offset.checked_sub(self.start)? >> self.scale).filter(|index| *index < self.steps.len())
    }

    #[inline]
    pub fn offset_of(&self, index: usize) -> usize {
        self.start.wrapping_add(index << self.scale)
    }

    /// The index of the delay slot of the transfer at `index`.
    #[inline]
    pub fn slot_of(&self, index: usize) -> Option<usize> {
        let step = self.steps[index];
        let slot = index + 1 + usize::from(self.scale == 1 && step.def == 4);
        (step.marks.contains(Marks::HAS_DELAY_SLOT) && slot < self.steps.len()).then_some(slot)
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

    /// The step that a direct transfer leads to, if it is one of these.
    #[inline(always)]
    pub fn target_of(&self, step: Step) -> Option<usize> {
        Some(step.number as usize).filter(|target| *target < self.steps.len())
    }

    /// Makes the steps of a batch of words, which starts at `offset`.
    #[inline(never)]
    fn recall(
        &mut self,
        patterns: &mut Memo<Pattern, u128>,
        reader: &mut Reader<'_>,
        offset: usize,
        words: &[[u8; 4]],
        steps: &mut [Step],
    ) {
        let first = (offset - self.start) / 4;
        patterns.prepare(words);
        for (place, step) in steps.iter_mut().take(words.len()).enumerate() {
            let (at, index) = (offset + 4 * place, (first + place) as i32);
            let (pattern, immediate) =
                patterns.get(place, |immediate| self.pattern(reader, at, immediate, index));
            *step = pattern.step;
            step.number = step.number.wrapping_add(immediate + (index & i32::from(pattern.is_relative)));
            if !pattern.is_usable {
                std::hint::cold_path();
                *step = self.read(reader, STANDARD, at..at + 4).0;
            }
        }
    }

    #[inline(never)]
    fn pattern(&mut self, reader: &mut Reader<'_>, offset: usize, immediate: i32, index: i32) -> Pattern {
        let (notes, constants) = (self.notes.len(), self.constants.len());
        let (mut step, _) = self.read(reader, STANDARD, offset..offset + 4);
        let is_direct = matches!(step.action, Action::Branch | Action::Jump | Action::Call);
        let last =
            reader.machine.subtarget().desc(reader.inst.opcode()).and_then(|desc| desc.operands().last());
        let is_usable = match step.action {
            _ if (notes, constants) != (self.notes.len(), self.constants.len()) => false,
            _ if is_direct => last.is_some_and(|last| last.kind() == OperandKind::PcRelative),
            Action::Clobber => immediate == 0,
            _ => true,
        };
        self.notes.truncate(notes);
        step.number = step.number.wrapping_sub(immediate + if is_direct { index } else { 0 });
        Pattern { step, is_relative: -i16::from(is_direct), is_usable }
    }

    /// The step and the size of the instruction that `range` starts with.
    #[inline(never)]
    fn read(&mut self, reader: &mut Reader<'_>, setting: Setting, range: Range<usize>) -> (Step, usize) {
        let (encoding, offset) = (reader.machine.encoding(setting), range.start);
        let (size, decoded) = encoding.next(&reader.region.bytes[range], &mut reader.inst);
        let (info, address) = (&encoding.subtarget, reader.region.address_of(offset));
        let stop = (Step { action: Action::Stop, ..Step::default() }, size);
        if decoded.is_err() {
            return stop;
        }
        let flags = info.flags(&reader.inst);
        if flags.intersects(InstFlags::BRANCH | InstFlags::CALL | InstFlags::RETURN) {
            // No direct transfer goes as far as 2 GiB, so 32 bits give the distance at any width of address.
            let target = reader.machine.target(&reader.inst, address, setting);
            let index = target.map(|target| {
                (target.wrapping_sub(address) as i32).wrapping_add((offset - self.start) as i32) >> self.scale
            });
            return (transfer(&reader.inst, size, flags, index), size);
        }
        let standard = if size == 2 { info.standard_form(&reader.inst) } else { None };
        let inst = standard.as_ref().unwrap_or(&reader.inst);
        let (Some(desc), index) = (info.desc(inst.opcode()), inst.opcode().index_in(Arch::Mips)) else {
            return stop;
        };
        reader.recipes.resize(reader.recipes.len().max(index + 1), None);
        let recipe = reader.recipes[index].get_or_insert_with(|| Recipe::new(info, inst, desc));
        let mut step = recipe.step(inst);
        if !recipe.is_usual {
            let number = inst.operand(1).and_then(|operand| operand.imm()).filter(|_| setting == STANDARD);
            step = number
                .and_then(|number| self.relative(inst.opcode(), step.def, number, address, offset))
                .unwrap_or_else(|| {
                    let written = info
                        .defs(inst)
                        .iter()
                        .filter(|def| is_general(def))
                        .fold(0, |all, def| all | 1 << (def.index() & 31));
                    let written = written | if is_system_call(desc) { CALLER_SAVED } else { 0 };
                    Step { action: Action::Clobber, number: written as i32, ..Step::default() }
                });
        }
        (step, size)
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
