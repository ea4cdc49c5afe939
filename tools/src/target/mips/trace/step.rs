//! Instructions cut down to what they do to general registers and to the flow of control.

use std::ops::Range;

use mc_core::{Arch, InstFlags, InstrInfo, MCInst, MCInstrDesc, Opcode, OperandInfo, Reg, Role};
use target_mips::{Abi, Subtarget, op, reg};

use super::value::Value;
use crate::dis::image::{Note, Place};
use crate::dis::machine::{Machine, Setting};
use crate::dis::region::Region;
use crate::target::mips::code::{Disassembler, STANDARD};

/// Each writes `def` from `source` and `number`, unless it says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// `sll`, which is `nop` if it writes `$zero`, and the second half of a 32-bit instruction where steps are 16 bits.
    #[default]
    Nothing,
    /// Writes something that is not followed.
    Other,
    AddNumber,
    OrNumber,
    Shift,
    Shift32,
    /// `number` is the second register. With `$zero` there, these two are `move`.
    Add,
    Or,
    Access,
    /// A load of the size of an address.
    LoadPointer,

    // The rest matter even if `source` is not known.
    AddUpper,
    /// `number` is an index into [`Code::constants`].
    Set,
    /// `number` has a bit for each register that is written.
    Clobber,

    // These transfer control, and have their size in `def`. `number` is the index of the target's step, or -1.
    Branch,
    Jump,
    Call,
    // These go to `source` plus `number`.
    CallRegister,
    JumpRegister,
    /// A return, or bytes that are no instruction.
    Stop,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Marks: u8 {
        const HAS_DELAY_SLOT = 1;
        /// A branch leads here.
        const LABEL = 2;
        /// Control can come here from out of sight.
        const ENTRY = 4;
        /// No instruction falls through to this label.
        const DETACHED = 8;
        /// The registers at this label or entry have changed since the code after it was followed.
        const STALE = 16;
        /// It has a note, which still holds.
        const NOTED = 32;
        /// Its delay slot runs only if it is taken.
        const MAY_SKIP_SLOT = 64;
    }
}

/// An unused register field is `$zero`, which is never known and never written.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct Step {
    pub number: i32,
    pub action: Action,
    pub def: u8,
    pub source: u8,
    pub marks: Marks,
}

/// The registers that a call may change: all but `$16` to `$23` and `$28` to `$30`.
pub const CALLER_SAVED: u32 = !0x70ff_0000;

/// How to make the step of an opcode. Each operand is given by its index and a mask, so that the
/// usual instruction needs no branch.
#[derive(Clone, Copy, Default)]
struct Recipe {
    /// False until the opcode is first seen, and for those that need [`Code::unusual`].
    is_usual: bool,
    is_made: bool,
    action: Action,
    def: (u8, u8),
    source: (u8, u8),
    number: (u8, i8),
}

fn is_general(register: &Reg) -> bool {
    register.class() == Reg::from(reg::ZERO).class()
}

fn holds_general(operand: &OperandInfo) -> bool {
    operand.class() == Some(Reg::from(reg::ZERO).class())
}

impl Recipe {
    fn new(opcode: Opcode, desc: &MCInstrDesc, abi: Abi) -> Self {
        let operands = desc.operands();
        let with_role = |role| operands.iter().position(|operand| operand.role() == role);
        let (action, source, number) = match (opcode, with_role(Role::Base).zip(with_role(Role::Offset))) {
            (op::ADDIU | op::DADDIU | op::ADDI | op::DADDI, _) => (Action::AddNumber, Some(1), Some(2)),
            (op::ORI, _) => (Action::OrNumber, Some(1), Some(2)),
            (op::LUI, _) => (Action::AddUpper, None, Some(1)),
            (op::AUI | op::DAUI, _) => (Action::AddUpper, Some(1), Some(2)),
            (op::SLL, _) => (Action::Nothing, None, None),
            (op::DSLL, _) => (Action::Shift, Some(1), Some(2)),
            (op::DSLL32, _) => (Action::Shift32, Some(1), Some(2)),
            (op::ADDU, _) if abi == Abi::N64 => (Action::Other, None, None),
            (op::ADDU | op::DADDU, _) => (Action::Add, Some(1), Some(2)),
            (op::OR, _) => (Action::Or, Some(1), Some(2)),
            (_, Some((base, offset))) => {
                let is_pointer = opcode == if abi == Abi::N64 { op::LD } else { op::LW };
                (if is_pointer { Action::LoadPointer } else { Action::Access }, Some(base), Some(offset))
            }
            _ => (Action::Other, None, None),
        };
        let mut defs = (0..).zip(operands).filter(|(_, operand)| operand.is_def() && holds_general(operand));
        let def = defs.next().map_or((0, 0), |(index, _)| (index, 31));
        let transfers = InstFlags::BRANCH | InstFlags::CALL | InstFlags::RETURN;
        let is_unusual = desc.flags().intersects(transfers | InstFlags::VARIADIC)
            || defs.next().is_some()
            || desc.implicit_defs().iter().any(is_general)
            || operands.iter().any(|operand| operand.is_def() && operand.class().is_none())
            || is_system_call(desc)
            || matches!(opcode, op::ADDIUPC | op::AUIPC | op::ALUIPC | op::LWPC | op::LWUPC | op::LDPC);
        Self {
            is_usual: !is_unusual,
            is_made: true,
            action,
            def,
            source: source.map_or((0, 0), |index| (index as u8, 31)),
            number: number.map_or((0, 0), |index| (index as u8, -1)),
        }
    }

    #[inline(always)]
    fn step(&self, inst: &MCInst) -> Step {
        // A stored register's low byte is its index.
        let operand = |index: u8| inst.slots().values[usize::from(index & 3)];
        Step {
            number: operand(self.number.0) as i32 & i32::from(self.number.1),
            action: self.action,
            def: operand(self.def.0) as u8 & self.def.1,
            source: operand(self.source.0) as u8 & self.source.1,
            marks: Marks::empty(),
        }
    }
}

/// `syscall`, `sdbbp` and the like, which return as a function does. A conditional trap names registers.
fn is_system_call(desc: &MCInstrDesc) -> bool {
    desc.flags().contains(InstFlags::MAY_TRAP | InstFlags::UNMODELED_SIDE_EFFECTS)
        && !desc.operands().iter().any(holds_general)
}

/// The steps of some code, one for every four bytes, or for every two if it has microMIPS.
pub struct Code {
    pub steps: Vec<Step>,
    /// The indices of the steps that transfer control.
    pub transfers: Vec<u32>,
    pub constants: Vec<Value>,
    /// Those that hold on every path, such as for `lwpc`.
    pub notes: Vec<Note>,
    /// The offset of the first step in its region.
    start: usize,
    /// The logarithm of the bytes in a step.
    scale: u32,
}

impl Code {
    pub fn decode(machine: &Disassembler, region: &Region<'_>, range: Range<usize>) -> Self {
        let scale = if machine.has_micromips() { 1 } else { 2 };
        let steps = vec![Step::default(); range.len().div_ceil(1 << scale)];
        let (transfers, constants, notes) = Default::default();
        let mut code = Self { steps, transfers, constants, notes, start: range.start, scale };
        let (mut recipes, mut inst) = (Vec::<Recipe>::new(), MCInst::default());
        for block in region.all_blocks(range) {
            let (setting, mut at) = (machine.setting(block.lead), block.range.start);
            let (encoding, bytes) = (machine.encoding(setting), &region.bytes[..block.range.end]);
            if block.is_data() {
                code.put(at, Step { action: Action::Stop, ..Step::default() });
                continue;
            }
            while at < bytes.len() {
                let (size, decoded) = encoding.next(&bytes[at..], &mut inst);
                match recipes.get(inst.opcode().index_in(Arch::Mips)) {
                    Some(recipe) if recipe.is_usual && decoded.is_ok() && size == 4 => {
                        code.steps[(at - code.start) >> scale] = recipe.step(&inst)
                    }
                    _ if decoded.is_err() => code.put(at, Step { action: Action::Stop, ..Step::default() }),
                    _ => code.unusual(machine, setting, &inst, region, at, &mut recipes),
                }
                at += size;
            }
            code.mark_entry(block.range.start);
        }
        code
    }

    /// The index of the step at `offset` in the region.
    #[inline]
    pub fn index_of(&self, offset: usize) -> Option<usize> {
        Some(offset.checked_sub(self.start)? >> self.scale).filter(|index| *index < self.steps.len())
    }

    #[inline]
    pub fn offset_of(&self, index: usize) -> usize {
        self.start + (index << self.scale)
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
        }
    }

    /// A step that sets `def` to a value that is known without following any path.
    pub fn constant(&mut self, def: u8, value: Value) -> Step {
        self.constants.push(value);
        Step { action: Action::Set, def, number: self.constants.len() as i32 - 1, ..Step::default() }
    }

    fn put(&mut self, offset: usize, step: Step) {
        let index = (offset - self.start) >> self.scale;
        self.steps[index] = step;
        if step.action >= Action::Branch {
            self.transfers.push(index as u32);
        }
    }

    #[inline(never)]
    fn unusual(
        &mut self,
        machine: &Disassembler,
        setting: Setting,
        inst: &MCInst,
        region: &Region<'_>,
        offset: usize,
        recipes: &mut Vec<Recipe>,
    ) {
        let (info, address) = (&machine.encoding(setting).subtarget, region.address_of(offset));
        let flags = info.flags(inst);
        let step = if flags.intersects(InstFlags::BRANCH | InstFlags::CALL | InstFlags::RETURN) {
            let target = machine.target(inst, address, setting);
            let target =
                target.map(|target| region.offset_of(target).and_then(|offset| self.index_of(offset)));
            transfer(info, inst, flags, target)
        } else {
            let standard = if setting == STANDARD { None } else { standard_form(info, inst) };
            let inst = standard.as_ref().unwrap_or(inst);
            let (opcode, index) = (inst.opcode(), inst.opcode().index_in(Arch::Mips));
            let Some(desc) = info.desc(opcode) else { return };
            recipes.resize(recipes.len().max(index + 1), Recipe::default());
            if !recipes[index].is_made {
                recipes[index] = Recipe::new(opcode, desc, info.abi());
            }
            let step = recipes[index].step(inst);
            match inst.operand(1).and_then(|operand| operand.imm()) {
                _ if recipes[index].is_usual => step,
                Some(number)
                    if setting == STANDARD
                        && let Some(step) = self.relative(opcode, step.def, number, address, offset) =>
                {
                    step
                }
                _ => {
                    let defs = info.defs(inst);
                    let written = defs
                        .iter()
                        .filter(|def| is_general(def))
                        .fold(0, |all, def| all | 1 << (def.index() & 31));
                    let written = written | if is_system_call(desc) { CALLER_SAVED } else { 0 };
                    Step { action: Action::Clobber, number: written as i32, ..Step::default() }
                }
            }
        };
        self.put(offset, step);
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
        self.notes.push(Note { offset, place: Place::Address(reached), is_pointer });
        Some(if is_pointer {
            self.constant(def, Value::Address(reached))
        } else {
            Step { action: Action::Other, def, ..Step::default() }
        })
    }
}

fn standard_form(_: &Subtarget, _: &MCInst) -> Option<MCInst> {
    None
}

/// `target` is `None` if a register decides, and `Some(None)` if it lies outside of the steps.
#[inline(always)]
fn transfer(info: &Subtarget, inst: &MCInst, flags: InstFlags, target: Option<Option<usize>>) -> Step {
    let is_call = flags.contains(InstFlags::CALL);
    let mut marks = Marks::empty();
    marks.set(Marks::HAS_DELAY_SLOT, flags.contains(InstFlags::DELAY_SLOT));
    marks.set(Marks::MAY_SKIP_SLOT, flags.contains(InstFlags::ANNULS_DELAY_SLOT));
    let mut step =
        Step { marks, def: info.desc(inst.opcode()).map_or(4, MCInstrDesc::size) as u8, ..Step::default() };
    if let Some(target) = target {
        step.number = target.map_or(-1, |index| index as i32);
        step.action = match flags {
            _ if is_call => Action::Call,
            _ if flags.contains(InstFlags::BARRIER) => Action::Jump,
            _ => Action::Branch,
        };
    } else if flags.contains(InstFlags::RETURN) {
        step.action = Action::Stop;
    } else {
        step.action = if is_call { Action::CallRegister } else { Action::JumpRegister };
        step.source = inst
            .operands()
            .filter_map(|operand| operand.reg())
            .last()
            .map_or(0, |source| source.index() as u8 & 31);
        step.number = inst.operand(1).and_then(|operand| operand.imm()).unwrap_or(0) as i32;
    }
    step
}
