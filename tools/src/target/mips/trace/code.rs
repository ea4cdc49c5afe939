//! The steps of a stretch of code, and how they are made from its bytes.

use std::ops::Range;

use mc_core::{Arch, Endian, InstrInfo, MCInst, Opcode};
use target_mips::op;

use super::common::CommonWords;
use super::step::{
    Action, CALLER_SAVED, Marks, Recipe, Step, TRANSFERS, is_general, is_system_call, transfer,
};
use super::value::Value;
use crate::dis::image::{Note, Place};
use crate::dis::machine::{Machine, Setting};
use crate::dis::region::Region;
use crate::target::mips::code::{Disassembler, STANDARD};

/// Makes the steps of one region.
pub struct StepMaker<'a> {
    machine: &'a Disassembler,
    region: &'a Region<'a>,
    /// By opcode, for those that have been seen.
    recipes: Vec<Recipe>,
    /// Short code does not repay these.
    common: Option<Box<CommonWords>>,
    inst: MCInst,
}

impl<'a> StepMaker<'a> {
    pub fn new(machine: &'a Disassembler, region: &'a Region<'a>) -> Self {
        let common =
            (region.bytes.len() >= 4 << 10).then(|| CommonWords::new(machine.encoding(STANDARD)).into());
        Self { machine, region, common, recipes: Vec::new(), inst: MCInst::default() }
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

impl Code {
    pub fn decode(maker: &mut StepMaker<'_>, range: Range<usize>) -> Self {
        let (machine, region) = (maker.machine, maker.region);
        let scale = if machine.has_micromips() { 1 } else { 2 };
        let mut code = Self { start: range.start, scale, ..Self::default() };
        let mut steps = vec![Step::default(); range.len().div_ceil(1 << scale)];
        for block in region.all_blocks(range) {
            let (setting, Range { start: mut at, end }) = (machine.setting(block.lead), block.range.clone());
            let first = (at - code.start) >> scale;
            if block.is_data() {
                (steps[first].action, at) = (Action::Stop, end);
            }
            while at < end {
                if scale == 2 {
                    let index = (at - code.start) / 4;
                    at += 4 * usual_steps(maker, &region.bytes[at..end], index, &mut steps[index..]);
                }
                if at < end {
                    let (step, size) = code.read(maker, setting, at..end);
                    steps[(at - code.start) >> scale] = step;
                    at += size;
                }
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

    /// The step and the size of the instruction that `range` starts with.
    #[inline(never)]
    fn read(&mut self, maker: &mut StepMaker<'_>, setting: Setting, range: Range<usize>) -> (Step, usize) {
        let (encoding, offset) = (maker.machine.encoding(setting), range.start);
        let (size, decoded) = encoding.next(&maker.region.bytes[range], &mut maker.inst);
        let (info, address) = (&encoding.subtarget, maker.region.address_of(offset));
        let stop = (Step { action: Action::Stop, ..Step::default() }, size);
        if decoded.is_err() {
            return stop;
        }
        let standard = if size == 2 { info.standard_form(&maker.inst) } else { None };
        let inst = standard.as_ref().unwrap_or(&maker.inst);
        let (Some(desc), index) = (info.desc(inst.opcode()), inst.opcode().index_in(Arch::Mips)) else {
            return stop;
        };
        maker.recipes.resize(maker.recipes.len().max(index + 1), Recipe::default());
        if !maker.recipes[index].is_made() {
            maker.recipes[index] = Recipe::new(info, inst, desc);
        }
        let flags = info.flags(&maker.inst);
        if flags.intersects(TRANSFERS) {
            // No direct transfer goes as far as 2 GiB, so 32 bits give the distance at any width of address.
            let target = maker.machine.target(&maker.inst, address, setting);
            let index = target.map(|target| {
                (target.wrapping_sub(address) as i32).wrapping_add((offset - self.start) as i32) >> self.scale
            });
            return (transfer(&maker.inst, size, flags, index), size);
        }
        let (mut step, is_usual) = maker.recipes[index].step(inst, 0);
        if !is_usual {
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

/// Makes `steps` from step `first` on, for as long as recipes are enough. Returns how many it made.
#[inline(never)]
fn usual_steps(maker: &mut StepMaker<'_>, bytes: &[u8], first: usize, steps: &mut [Step]) -> usize {
    let (decoder, recipes, inst) =
        (&maker.machine.encoding(STANDARD).decoder, &maker.recipes[..], &mut maker.inst);
    let (common, is_big, mut count) = (maker.common.as_deref(), maker.machine.endian() == Endian::Big, 0);
    for (word, step) in bytes.as_chunks().0.iter().zip(steps) {
        let word = if is_big { u32::from_be_bytes(*word) } else { u32::from_le_bytes(*word) };
        if let Some(made) = common.and_then(|common| common.step(word, first + count)) {
            *step = made;
        } else {
            let recipe = decoder
                .decode_word(word, inst)
                .ok()
                .and_then(|()| recipes.get(inst.opcode().index_in(Arch::Mips)));
            let Some((made, true)) = recipe.map(|recipe| recipe.step(inst, first + count)) else { break };
            *step = made;
        }
        count += 1;
    }
    count
}
