//! Getting a number into a register: `li`, `dli`, `li.s` and `li.d`.

use mc_core::{Context, Endian, Operand};
use mc_object::backend::Condition;
use mc_syntax::target::{Cursor, Result, float_bits};

use super::table::{Source, Wide};
use super::{Expansion, part};
use crate::asm::operand;
use crate::asm::syntax::{MipsSyntax, Parser};
use crate::feature::{MIPS3, R2};
use crate::reg::{Class, Fpr, Gpr, ZERO};
use crate::subtarget::FpMode;
use crate::{build, constant, op, specifier};

pub(super) const NOT_A_CONSTANT: &str =
    "the value must be a constant that fits the register; for an address, use la";

/// What counts as a 32-bit number: the bits above are all zeros, or all ones as in `~0x80000000`.
const NARROW: (i64, i64) = (-(1 << 32), (1 << 32) - 1);

/// Whether layout finds `value` to be a number that two instructions load into a register of this width.
pub(super) fn has_two_halves(value: Operand, wide: Wide) -> Condition {
    let (min, max) = if wide { (i32::MIN.into(), i32::MAX.into()) } else { NARROW };
    Condition::Within(value, min, max)
}

impl Expansion {
    /// `value` as a register of this width holds it: a 32-bit one is sign-extended.
    pub(super) fn normalized(value: i64, wide: Wide) -> i64 {
        if !wide && (NARROW.0..=NARROW.1).contains(&value) { (value as i32).into() } else { value }
    }

    /// Refuses a number that 32 bits cannot hold.
    pub(super) fn check_narrow(&mut self, number: i64) {
        if !(NARROW.0..=NARROW.1).contains(&number) {
            self.fail(format!("{number:#x} does not fit in 32 bits"));
        }
    }

    pub(super) fn load_immediate(
        &mut self,
        register: Gpr,
        value: Source,
        wide: Wide,
        context: &mut Context,
    ) -> Option<()> {
        if wide && !self.subtarget.has(MIPS3) {
            self.push(build::daddiu(register, ZERO, 0));
        }
        match value {
            Source::Register(_) => return None,
            Source::Half(half) => self.op(op::ADDIU, register, ZERO, half),
            Source::Value(value) => self.load_value(register, value, wide, context),
        }
        Some(())
    }

    /// Loads a number, or an expression that layout will find to be one.
    pub(super) fn load_value(&mut self, register: Gpr, value: Operand, wide: Wide, context: &mut Context) {
        if let Operand::Imm(number) = value {
            return self.load_number(register, number, wide);
        }
        self.when(Condition::Within(value, i16::MIN.into(), i16::MAX.into()));
        self.op(op::ADDIU, register, ZERO, value);
        self.when(Condition::Within(value, 0, u16::MAX.into()));
        self.op(op::ORI, register, ZERO, value);
        self.when(has_two_halves(value, wide));
        self.load_halves(register, value, context);
        if wide && self.wide_registers {
            self.when(Condition::Within(value, i64::MIN, i64::MAX));
            self.load_quarters(register, value, context);
            self.op(op::DADDIU, register, register, part(&specifier::LO, value, context));
        }
        self.chosen(NOT_A_CONSTANT);
    }

    /// `lui` and `addiu` for any 32-bit value.
    pub fn load_halves(&mut self, register: Gpr, value: Operand, context: &mut Context) {
        self.lui(register, part(&specifier::HI, value, context));
        self.op(op::ADDIU, register, register, part(&specifier::LO, value, context));
    }

    /// All of a 64-bit value but its `%lo`, with no other register.
    pub(super) fn load_quarters(&mut self, register: Gpr, value: Operand, context: &mut Context) {
        self.lui(register, part(&specifier::HIGHEST, value, context));
        for quarter in [&specifier::HIGHER, &specifier::HI] {
            self.op(op::DADDIU, register, register, part(quarter, value, context));
            self.push(build::dsll(register, register, 16));
        }
    }

    pub(super) fn load_number(&mut self, register: Gpr, number: i64, wide: Wide) {
        let is_wide = wide && self.wide_registers;
        let number = Self::normalized(number, is_wide);
        if is_wide || i32::try_from(number).is_ok() {
            constant::load(register, number, &mut |inst| self.push(inst));
        } else {
            let fix = if self.wide_registers { "; use dli" } else { "" };
            self.fail(format!("{number:#x} does not fit in 32 bits{fix}"));
        }
    }

    pub(super) fn shift_wide(&mut self, left: bool, result: Gpr, value: Gpr, amount: u32) {
        let shift = if left { constant::shift_left } else { constant::shift_right };
        self.push(shift(result, value, amount));
    }

    /// The scratch register, loaded with `number`.
    fn holding(&mut self, number: i64, wide: Wide) -> Gpr {
        let at = self.at();
        self.load_number(at, number, wide);
        at
    }

    fn load_double(&mut self, register: Fpr, bits: u64) {
        let mode = self.subtarget.fp_mode();
        if mode == FpMode::Wide && self.wide_registers {
            let from = self.holding(bits as i64, true);
            return self.push(build::dmtc1(from, register));
        }
        // In a 64-bit register, writing the low half leaves the high one unpredictable.
        for is_high in [mode == FpMode::Narrow, mode != FpMode::Narrow] {
            let half = if is_high { bits >> 32 } else { bits & u64::from(u32::MAX) } as i64;
            let from = if half == 0 && !is_high { ZERO } else { self.holding(half, false) };
            match Fpr::new(register.index() | 1) {
                _ if !is_high => self.push(build::mtc1(from, register)),
                _ if self.subtarget.has(R2) => self.push(build::mthc1(from, register)),
                Some(next) if next != register && mode == FpMode::Narrow => {
                    self.push(build::mtc1(from, next))
                }
                _ => self.fail("on this CPU, li.d needs an even register and fp=32"),
            }
        }
    }
}

impl MipsSyntax {
    /// `li.s` and `li.d`. The bits go through a general register, so no literal pool is needed.
    pub fn load_float(&mut self, size: u8, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let before = *cursor;
        let register = operand::register(cursor, self.abi(), &self.aliases)
            .filter(|(class, _)| matches!(class, None | Some(Class::Gpr | Class::Fpr)));
        let (class, index) =
            register.ok_or_else(|| before.expected("a floating-point or general register"))?;
        cursor.require(b',')?;
        let bits = float_bits(cursor, size)?;
        let mut code = Expansion::new(self, parser.out.backend());
        match (class, size) {
            (Some(Class::Fpr), 4) => {
                let from = code.holding(bits as i64, false);
                code.push(build::mtc1(from, Fpr(index)));
            }
            (Some(Class::Fpr), _) => code.load_double(Fpr(index), bits),
            _ if size == 4 || code.wide_registers => code.load_number(Gpr(index), bits as i64, size == 8),
            _ if index == 31 => code.fail("a double needs two registers, and $ra is the last one"),
            _ => {
                let is_big = code.subtarget.endian() == Endian::Big;
                let high = Gpr(if is_big { index } else { index + 1 });
                let low = Gpr(if is_big { index + 1 } else { index });
                code.load_number(high, (bits >> 32) as i64, false);
                match bits as u32 {
                    0 => code.push(build::move_(low, ZERO)),
                    half => code.load_number(low, half.into(), false),
                }
            }
        }
        self.emit_expansion(code, Some(if size == 4 { "li.s" } else { "li.d" }), parser)
    }
}
