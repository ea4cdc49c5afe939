//! The registers that an instruction reads and writes.
//!
//! An operand may stand for more than the register that it names: a pair, a list, or another name of the same bits.
//! All of those are listed, so that two instructions depend on each other only if their lists meet.

use mc_core::support::INLINE;
use mc_core::{MCInst, Operand, Reg, RegSet};

use crate::Subtarget;
use crate::feature::{MIPS4_OR_32, MSA, R6};
use crate::isa::field::{Field, Look};
use crate::isa::row::{Row, Traits};
use crate::isa::{self, fields};
use crate::reg::{AC0, Class, DSP_CONTROL, FCSR, HI, LO, MSACSR};
use crate::subtarget::FpMode;

// The floating-point control registers. All but the first show parts of the last.
const IMPLEMENTATION: u32 = 0;
const CONDITION_CODES: u32 = 25;
const CONTROL_AND_STATUS: u32 = 31;

const VECTOR_CONTROL_AND_STATUS: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Read,
    Write,
}

impl Direction {
    fn implicit(self, row: &Row) -> &'static [Reg] {
        match self {
            Self::Read => row.desc.implicit_uses(),
            Self::Write => row.desc.implicit_defs(),
        }
    }
}

/// Which bits of a floating-point register an operand means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FloatPart {
    Single,
    Double,
    HighHalf,
}

/// The operands of a row that has only general and floating-point registers, with a bit for each operand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlainRegisters {
    read: u8,
    written: u8,
    doubles: u8,
    has_floats: bool,
}

impl PlainRegisters {
    pub const fn of(fields: &[Field], traits: &Traits) -> Option<Self> {
        if fields.len() > INLINE || traits.reach != 1 || traits.moves_high_half || traits.may_write_elsewhere
        {
            return None;
        }
        let mut plain = Self { read: 0, written: 0, doubles: 0, has_floats: false };
        let mut rest = fields;
        let mut bit = 1;
        while let [field, later @ ..] = rest {
            match field.class() {
                Some(Class::Fpr) => {
                    plain.has_floats = true;
                    plain.doubles |= if field.info.bits() == 64 { bit } else { 0 };
                }
                Some(Class::Gpr | Class::Fcc) => {}
                None if !matches!(field.look, Look::List) => {}
                _ => return None,
            }
            plain.read |= if field.info.is_use() { bit } else { 0 };
            plain.written |= if field.info.is_def() { bit } else { 0 };
            rest = later;
            bit <<= 1;
        }
        Some(plain)
    }

    fn operands(self, direction: Direction) -> u8 {
        match direction {
            Direction::Read => self.read,
            Direction::Write => self.written,
        }
    }
}

/// The registers that one instruction reads, or those that it writes.
struct Collector<'a> {
    subtarget: &'a Subtarget,
    row: &'static Row,
    inst: &'a MCInst,
    direction: Direction,
    found: RegSet,
}

impl Subtarget {
    /// The width of the floating-point registers while the code runs. MSA works only with wide ones.
    pub(crate) fn running_fp_mode(&self) -> FpMode {
        if self.has(MSA) && self.fp_choice.is_none() { FpMode::Wide } else { self.fp_mode() }
    }

    pub(crate) fn written_registers(&self, inst: &MCInst) -> RegSet {
        self.registers(inst, Direction::Write)
    }

    pub(crate) fn read_registers(&self, inst: &MCInst) -> RegSet {
        self.registers(inst, Direction::Read)
    }

    /// The short cut for rows whose operands mean just what they name.
    #[inline(always)]
    fn registers(&self, inst: &MCInst, direction: Direction) -> RegSet {
        let Some(row) = isa::row(inst.opcode()) else { return RegSet::default() };
        let Some(plain) = row.traits.plain_registers else {
            return self.registers_in_general(inst, direction);
        };
        if plain.has_floats && self.has(MSA) {
            return self.registers_in_general(inst, direction);
        }
        let operands = plain.operands(direction);
        if operands & plain.doubles != 0 && self.fp_mode() != FpMode::Wide {
            return with_pairs(inst, operands, plain.doubles, direction.implicit(row));
        }
        RegSet::of_operands(inst, operands, direction.implicit(row))
    }

    #[inline(never)]
    fn registers_in_general(&self, inst: &MCInst, direction: Direction) -> RegSet {
        let Some(row) = self.row(inst.opcode()) else { return RegSet::default() };
        let mut collector = Collector { subtarget: self, row, inst, direction, found: RegSet::default() };
        for (place, (field, operand)) in row.fields.iter().zip(inst.operands()).enumerate() {
            collector.operand(place, field, operand);
        }
        collector.implicit();
        if direction == Direction::Read && row.traits.may_write_elsewhere {
            collector.found.extend(self.written_registers(inst).iter().copied());
        }
        collector.found
    }
}

/// Like [`RegSet::of_operands`], where each of `doubles` is both registers of a pair.
#[inline(never)]
fn with_pairs(inst: &MCInst, operands: u8, doubles: u8, implicit: &[Reg]) -> RegSet {
    let mut found = RegSet::default();
    for index in (0..INLINE).filter(|index| operands >> index & 1 != 0) {
        match inst.reg(index) {
            Some(reg) if doubles >> index & 1 != 0 && reg.class() == Class::Fpr.id() => {
                found.insert(Class::Fpr.reg(reg.index() & !1));
                found.insert(Class::Fpr.reg(reg.index() | 1));
            }
            Some(reg) => found.insert(reg),
            None => {}
        }
    }
    found.extend(implicit.iter().copied());
    found
}

impl Collector<'_> {
    fn add(&mut self, reg: Reg) {
        self.found.insert(reg);
    }

    fn operand(&mut self, place: usize, field: &Field, operand: Operand) {
        let is_wanted = match self.direction {
            Direction::Read => field.info.is_use(),
            Direction::Write => field.info.is_def(),
        };
        match (operand, field.class()) {
            (Operand::Reg(reg), Some(Class::FpControl)) if !is_wanted => self.kept_status(field, reg),
            _ if !is_wanted => {}
            (Operand::Imm(list), _) if field.look == Look::List => {
                for index in (0..32).filter(|index| list >> index & 1 != 0) {
                    self.add(Class::Gpr.reg(index));
                }
            }
            (Operand::Reg(reg), Some(class)) if reg.class() == class.id() && reg.index() < class.count() => {
                let end = (reg.index() + self.reach(place)).min(class.count());
                for index in reg.index()..end {
                    self.register(class, index, field);
                }
            }
            // The encoder refuses it.
            (Operand::Reg(reg), _) => self.add(reg),
            _ => {}
        }
    }

    /// How many consecutive registers operand `place` stands for.
    fn reach(&self, place: usize) -> u32 {
        let condition = self.row.fields.iter().position(|field| field.class() == Some(Class::Fcc));
        if place == condition.unwrap_or(0) { self.row.traits.reach.into() } else { 1 }
    }

    fn register(&mut self, class: Class, index: u32, field: &Field) {
        if class == Class::Fpr {
            return self.float(index, field);
        }
        self.add(class.reg(index));
        match class {
            Class::Accumulator if index == AC0.index().into() => self.found.extend([HI, LO]),
            Class::Vector => self.add(Class::Fpr.reg(index)),
            Class::FpControl => self.float_control(index),
            Class::VectorControl if index == VECTOR_CONTROL_AND_STATUS => self.add(MSACSR),
            Class::Foreign => _ = self.own_counterpart(index, field),
            _ => {}
        }
    }

    fn float(&mut self, index: u32, field: &Field) {
        let part = match field.info.bits() {
            _ if self.row.traits.moves_high_half => FloatPart::HighHalf,
            64 => FloatPart::Double,
            _ => FloatPart::Single,
        };
        self.float_part(index, part, field);
    }

    fn float_part(&mut self, index: u32, part: FloatPart, field: &Field) {
        let even = Class::Fpr.reg(index & !1);
        let odd = Class::Fpr.reg(index | 1);
        // Writing the high half keeps the low one, which only matters where one register holds both.
        let is_only_kept = self.direction == Direction::Read && field.info.is_def();
        match (self.subtarget.running_fp_mode(), part) {
            (FpMode::Wide, _) | (_, FloatPart::Single) => self.add(Class::Fpr.reg(index)),
            (FpMode::Narrow, FloatPart::HighHalf) if is_only_kept => {}
            (FpMode::Narrow, FloatPart::HighHalf) => self.add(odd),
            // Code for either width may run with pairs, and cannot count on the odd register outliving a double.
            (FpMode::Narrow | FpMode::Either, _) => self.found.extend([even, odd]),
        }
        if self.direction == Direction::Write && self.subtarget.has(MSA) {
            // The rest of the vector register becomes unpredictable.
            self.add(Class::Vector.reg(index));
        }
    }

    fn float_control(&mut self, index: u32) {
        if matches!(index, CONDITION_CODES | CONTROL_AND_STATUS) && !self.subtarget.has(R6) {
            let count = if self.subtarget.has(MIPS4_OR_32) { Class::Fcc.count() } else { 1 };
            self.found.extend((0..count).map(|code| Class::Fcc.reg(code)));
        }
        if !matches!(index, IMPLEMENTATION | CONDITION_CODES) {
            self.add(FCSR);
        }
    }

    /// Writing a control register that shows only part of the status keeps the rest.
    fn kept_status(&mut self, field: &Field, control: Reg) {
        let is_partial = !matches!(control.index(), IMPLEMENTATION | CONDITION_CODES | CONTROL_AND_STATUS);
        if field.info.is_def() && is_partial {
            self.add(FCSR);
        }
    }

    /// The thread that `mftr` and `mttr` reach may be the running one. Their other fields choose the register's class.
    fn own_counterpart(&mut self, index: u32, field: &Field) -> Option<()> {
        let word = self.subtarget.encode_word(self.inst).ok()?;
        let is_privileged = fields::unit.extract(word)? == 0;
        let is_high = fields::half.extract(word)? == 1;
        match fields::bank.extract(word)? {
            _ if is_privileged => self.add(Class::Cop0.reg(index)),
            0 => self.add(Class::Gpr.reg(index)),
            1 if index < 16 => self.register(Class::Accumulator, index / 4, field),
            1 => self.add(DSP_CONTROL),
            2 => self.float_part(index, if is_high { FloatPart::HighHalf } else { FloatPart::Single }, field),
            3 => self.register(Class::FpControl, index, field),
            4 => self.add(Class::Cop2.reg(index)),
            5 => self.add(Class::Cop2Control.reg(index)),
            _ => {}
        }
        Some(())
    }

    fn implicit(&mut self) {
        // A descriptor lists the status register whichever control register is named. The operand has said more.
        let is_control =
            |field: &Field| matches!(field.class(), Some(Class::FpControl | Class::VectorControl));
        if self.row.fields.iter().any(is_control) {
            return;
        }
        self.found.extend(self.direction.implicit(self.row).iter().copied());
    }
}
