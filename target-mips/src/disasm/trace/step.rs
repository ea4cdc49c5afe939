//! Instructions cut down to what they do to general registers and to the flow of control.

use crate::{Abi, Subtarget, op, reg};
use mc_core::{InstFlags, InstrInfo, MCInst, MCInstrDesc, OperandInfo, Reg, Role};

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
    /// The low five bits of `number` are the second register. With `$zero` there, these two are `move`.
    Add,
    Or,
    Access,
    /// A load of the size of an address.
    LoadPointer,

    // The rest matter even if `source` is not known.
    AddUpper,
    /// `number` is an index into the code's constants.
    Set,
    /// `number` has a bit for each register that is written.
    Clobber,

    // These transfer control, and have their size in `def`. `number` is the index of the target's step, which may be out of range.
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
#[repr(align(8))]
pub struct Step {
    pub number: i32,
    pub action: Action,
    pub def: u8,
    pub source: u8,
    pub marks: Marks,
}

pub const TRANSFERS: InstFlags = InstFlags::BRANCH.union(InstFlags::CALL).union(InstFlags::RETURN);

/// The registers that a call may change: all but `$16` to `$23` and `$28` to `$30`.
pub const CALLER_SAVED: u32 = !0x70ff_0000;

/// How to make the step of an opcode that transfers no control. Each operand is given by its index and a mask.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// False if the step needs more than that.
    is_usual: bool,
    action: Action,
    def: (u8, u8),
    source: (u8, u8),
    number: (u8, i8),
}

pub fn is_general(register: &Reg) -> bool {
    register.class() == Reg::from(reg::ZERO).class()
}

fn holds_general(operand: &OperandInfo) -> bool {
    operand.class() == Some(Reg::from(reg::ZERO).class())
}

impl Recipe {
    pub fn new(info: &Subtarget, inst: &MCInst, desc: &MCInstrDesc) -> Self {
        let opcode = inst.opcode();
        let operands = desc.operands();
        let abi = info.abi();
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
        let is_unusual = desc.flags().intersects(InstFlags::VARIADIC | TRANSFERS)
            || defs.next().is_some()
            || desc.implicit_defs().iter().any(is_general)
            // microMIPS has pairs and lists of registers.
            || info.defs(inst).iter().filter(|def| is_general(def)).count() > 1
            || inst.operands().zip(operands).any(|(operand, info)| info.is_def() && operand.reg().is_none())
            || is_system_call(desc)
            || matches!(opcode, op::ADDIUPC | op::AUIPC | op::ALUIPC | op::LWPC | op::LWUPC | op::LDPC);
        Self {
            is_usual: !is_unusual,
            action,
            def,
            source: source.map_or((0, 0), |index| (index as u8, 31)),
            number: number.map_or((0, 0), |index| (index as u8, -1)),
        }
    }

    /// The operands that give a step its `def`, `source` and `number`.
    pub fn operands(&self) -> [Option<usize>; 3] {
        let number = (self.number.0, self.number.1.cast_unsigned());
        [self.def, self.source, number].map(|(index, mask)| (mask != 0).then_some(index.into()))
    }

    /// The general register that `inst` writes first, or `$zero`.
    #[inline(always)]
    pub fn def(&self, inst: &MCInst) -> u8 {
        stored(inst, self.def.0) as u8 & self.def.1
    }

    /// The step of `inst`, if that is all there is to it.
    #[inline(always)]
    pub fn step(&self, inst: &MCInst) -> Option<Step> {
        self.is_usual.then(|| Step {
            number: stored(inst, self.number.0) as i32 & i32::from(self.number.1),
            action: self.action,
            def: self.def(inst),
            source: stored(inst, self.source.0) as u8 & self.source.1,
            marks: Marks::empty(),
        })
    }
}

/// An operand's number. A register's low byte is its index.
#[inline(always)]
fn stored(inst: &MCInst, index: u8) -> u64 {
    inst.slots().values[usize::from(index & 3)]
}

/// `syscall`, `sdbbp` and the like, which return as a function does. A conditional trap names registers.
pub fn is_system_call(desc: &MCInstrDesc) -> bool {
    desc.flags().contains(InstFlags::MAY_TRAP | InstFlags::UNMODELED_SIDE_EFFECTS)
        && !desc.operands().iter().any(holds_general)
}

fn kind_of_transfer(flags: InstFlags, is_direct: bool) -> (Action, Marks) {
    let mut marks = Marks::empty();
    marks.set(Marks::HAS_DELAY_SLOT, flags.contains(InstFlags::DELAY_SLOT));
    marks.set(Marks::MAY_SKIP_SLOT, flags.contains(InstFlags::ANNULS_DELAY_SLOT));
    let action = match (is_direct, flags.contains(InstFlags::CALL)) {
        (true, true) => Action::Call,
        (true, false) if flags.contains(InstFlags::BARRIER) => Action::Jump,
        (true, false) => Action::Branch,
        (false, true) => Action::CallRegister,
        (false, false) if flags.contains(InstFlags::RETURN) => Action::Stop,
        (false, false) => Action::JumpRegister,
    };
    (action, marks)
}

/// The step of any transfer of `size` bytes. `target` is the index that it leads to, unless a register decides.
pub fn transfer(inst: &MCInst, size: usize, flags: InstFlags, target: Option<i32>) -> Step {
    let (action, marks) = kind_of_transfer(flags, target.is_some());
    let register = inst.operands().filter_map(|operand| operand.reg()).last();
    let source = register.filter(|_| matches!(action, Action::CallRegister | Action::JumpRegister));
    let displacement = || inst.operand(1).and_then(|operand| operand.imm()).unwrap_or(0) as i32;
    let source = source.map_or(0, |source| source.index() as u8 & 31);
    Step { number: target.unwrap_or_else(displacement), action, def: size as u8, source, marks }
}
