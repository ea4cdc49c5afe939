//! Loads and stores of symbols, large offsets, register pairs and unaligned values.

use mc_core::{BinaryOp, Context, Endian, Opcode, Operand, Reg, SubtargetInfo};
use mc_object::backend::Condition;

use super::address::{SMALL_SECTIONS, symbol_and_offset};
use super::table::{Address, Source};
use super::{Expansion, fits_signed, part};
use crate::feature::{MICROMIPS, R6};
use crate::reg::{Class, GP, Gpr, ZERO};
use crate::specifier::*;
use crate::subtarget::Conventions;
use crate::{Abi, build, op};

impl Expansion {
    pub fn access_stack(
        &mut self,
        opcode: Opcode,
        register: Gpr,
        offset: i64,
        base: Gpr,
        context: &mut Context,
    ) {
        self.access(opcode, register.into(), (Source::Value(offset.into()), base), context);
    }

    pub(super) fn access(
        &mut self,
        opcode: Opcode,
        first: Operand,
        (offset, base): Address,
        context: &mut Context,
    ) {
        let Some(row) = self.subtarget.row(opcode).map(|row| self.subtarget.available(row).unwrap_or(row))
        else {
            return;
        };
        let field = &row.fields[1];
        let value = match offset {
            Source::Value(Operand::Imm(number)) => {
                Operand::Imm(Self::normalized(number, self.wide_addresses))
            }
            Source::Half(half) if field.width == 16 => return self.op(opcode, first, half, base),
            Source::Value(value) | Source::Half(value) => value,
            Source::Register(_) => return,
        };
        if value.imm().is_some_and(|number| field.insert(number).is_some())
            || !row.desc.is_available(self.subtarget.features())
        {
            return self.op(opcode, first, value, base);
        }
        // A load can build the address in the register that it is about to overwrite.
        let loaded = first
            .reg()
            .filter(|reg| reg.class() == Class::Gpr.id() && !row.fields[0].info.is_use())
            .map(|reg| Gpr(reg.index() as u8));
        let own = loaded.filter(|loaded| *loaded != base && *loaded != ZERO);
        let is_plain_address = symbol_and_offset(value, context).is_some();
        if own.is_none()
            && self.scratch.is_none()
            && value.imm().is_none()
            && base != ZERO
            && field.fix.is_some()
        {
            // Without a scratch register, the value must turn out to fit.
            return self.op(opcode, first, value, base);
        }
        let temp = own.unwrap_or_else(|| self.at());
        if field.width < 16 {
            self.load_address(temp, (offset, base), false, context);
            return self.op(opcode, first, 0, temp);
        }
        let finish = |code: &mut Self, offset: Operand| {
            code.add_base(temp, base);
            code.op(opcode, first, offset, temp);
        };
        if let Operand::Imm(number) = value {
            let low = i64::from(number as i16);
            let high = number.wrapping_sub(low);
            self.load_number(
                temp,
                if self.wide_addresses || i32::try_from(number).is_err() {
                    high
                } else {
                    (high as i32).into()
                },
                self.wide_addresses,
            );
            return finish(self, low.into());
        }
        let is_choice = self.is_pic || self.small_data != 0 || !is_plain_address;
        if !is_plain_address || self.is_pic {
            self.when(Condition::Within(value, i16::MIN.into(), i16::MAX.into()));
            self.op(opcode, first, value, base);
        }
        if self.small_data != 0 && !self.is_pic {
            self.when(Condition::Small(value, SMALL_SECTIONS, self.small_data));
            if base != ZERO {
                self.add_addresses(temp, base, GP);
            }
            self.op(opcode, first, part(&GP_REL, value, context), if base == ZERO { GP } else { temp });
        }
        if is_choice {
            self.when(if self.is_pic {
                Condition::Within(value, i32::MIN.into(), i64::from(i32::MAX) - 0x8000)
            } else {
                Condition::Otherwise
            });
        }
        if !self.wide_symbols || self.is_pic {
            self.lui(temp, part(&HI, value, context));
            finish(self, part(&LO, value, context));
        } else if self.has_spare(temp, base) {
            let at = self.at();
            self.lui(temp, part(&HIGHEST, value, context));
            self.lui(at, part(&HI, value, context));
            self.op(op::DADDIU, temp, temp, part(&HIGHER, value, context));
            self.add_base(at, base);
            self.push(build::dsll32(temp, temp, 0));
            self.push(build::daddu(temp, temp, at));
            self.op(opcode, first, part(&LO, value, context), temp);
        } else {
            self.load_quarters(temp, value, context);
            finish(self, part(&LO, value, context));
        }
        if self.is_pic {
            self.access_through_got(temp, value, finish, context);
        }
        if is_choice {
            self.chosen("position-independent code can reach only a symbol plus a 16-bit number, or a 32-bit constant");
        }
    }

    /// Adds the alternatives for an address in the GOT. `finish` adds the base and does the access.
    fn access_through_got(
        &mut self,
        temp: Gpr,
        value: Operand,
        finish: impl Fn(&mut Self, Operand),
        context: &mut Context,
    ) {
        let is_old = self.subtarget.abi() == Abi::O32;
        let is_large = self.subtarget.conventions.contains(Conventions::LARGE_GOT);
        let split = symbol_and_offset(value, context).filter(|(_, offset)| fits_signed(*offset));
        if is_old {
            let (page, offset) = split.map_or((value, 0), |(symbol, offset)| (symbol.into(), offset));
            self.when(Condition::Local(value));
            self.load_local(temp, page, context);
            finish(self, offset.into());
        } else {
            // For a global symbol, a linker turns a page entry into one for the whole address.
            self.when(if is_large { Condition::Local(value) } else { Condition::Relocatable(value) });
            self.load_pointer(temp, &GOT_PAGE, value, self.got_pointer, context);
            finish(self, part(&GOT_OFST, value, context));
        }
        if let Some((symbol, offset)) = split.filter(|_| is_old || is_large) {
            self.when(Condition::Relocatable(value));
            self.load_global(temp, symbol, false, context);
            self.wait_for_load();
            finish(self, offset.into());
        }
    }

    /// The base and the offsets that reach from `address` to `reach` bytes past it. If no offsets
    /// do, the address goes to the scratch register.
    fn reachable(&mut self, address: Address, reach: i64, context: &mut Context) -> (Gpr, [Operand; 2]) {
        // microMIPS has only 12 bits for the partial loads and stores.
        let limit = if self.subtarget.has(MICROMIPS) && matches!(reach, 3 | 7) { 0x800 } else { 0x8000 };
        match address {
            (Source::Value(Operand::Imm(offset)) | Source::Half(Operand::Imm(offset)), base)
                if (-limit..limit - reach).contains(&offset) =>
            {
                (base, [offset.into(), (offset + reach).into()])
            }
            // Compilers write `%lo(x)` for an aligned pair, whose second half has the same `%hi`.
            (Source::Half(Operand::Expr(half)), base)
                if reach == 4
                    && let Some(mc_core::Expr::Specified(specifier, inner)) = context.expr(half) =>
            {
                let second = context.binary(BinaryOp::Add, inner.into(), reach.into());
                (base, [half.into(), part(specifier, second, context)])
            }
            _ => {
                let at = self.at();
                let scratch = self.scratch.take();
                self.load_address(at, address, false, context);
                self.scratch = scratch;
                if self.is_pic {
                    self.wait_for_load();
                }
                (at, [0.into(), reach.into()])
            }
        }
    }

    /// Moves eight bytes as two words, between memory and `first` and the register after it.
    pub(super) fn access_pair(
        &mut self,
        opcode: Opcode,
        first: Reg,
        address: Address,
        context: &mut Context,
    ) {
        let mut registers = [first, Reg::new(first.class(), first.index() + 1)];
        if first.index() == 31 {
            return self.fail("this needs two registers, and names the last one");
        }
        // The even floating-point register holds the low half in either byte order.
        if opcode != op::LW && opcode != op::SW && self.subtarget.endian() == Endian::Big {
            registers.reverse();
        }
        let both = |code: &mut Self, (base, offsets): (Gpr, [Operand; 2])| {
            let overwrites_base = opcode == op::LW && registers[0] == base.into();
            for half in if overwrites_base { [1, 0] } else { [0, 1] } {
                code.op(opcode, registers[half], offsets[half], base);
            }
        };
        let is_direct = !self.is_pic && !self.wide_symbols;
        match address {
            (Source::Value(value), base) if is_direct && value.imm().is_none() => {
                // Both words of an aligned doubleword have the same `%hi`.
                let (at, second) = (self.at(), context.binary(BinaryOp::Add, value, 4.into()));
                if self.small_data != 0 && base == ZERO {
                    self.when(Condition::Small(value, SMALL_SECTIONS, self.small_data));
                    both(self, (GP, [value, second].map(|half| part(&GP_REL, half, context))));
                }
                // No choice can hold another.
                self.small_data = 0;
                self.when(Condition::Aligned(value, 8));
                self.lui(at, part(&HI, value, context));
                if base != ZERO {
                    self.add_addresses(at, base, at);
                }
                both(self, (at, [value, second].map(|half| part(&LO, half, context))));
                self.when(Condition::Otherwise);
                let whole = self.reachable(address, 4, context);
                both(self, whole);
                self.chosen("");
            }
            _ => {
                let place = self.reachable(address, 4, context);
                both(self, place);
            }
        }
    }

    /// The base, and the offsets of the highest and the lowest byte.
    fn ends(&mut self, address: Address, size: i64, context: &mut Context) -> (Gpr, Operand, Operand) {
        let (base, [first, last]) = self.reachable(address, size - 1, context);
        if self.subtarget.endian() == Endian::Big { (base, first, last) } else { (base, last, first) }
    }

    pub(super) fn unaligned(
        &mut self,
        [plain, left, right]: [Opcode; 3],
        register: Gpr,
        address: Address,
        context: &mut Context,
    ) {
        // Release 6 has no partial accesses, as its plain ones take any address.
        if self.subtarget.has(R6) {
            return self.access(plain, register.into(), address, context);
        }
        let (base, high, low) =
            self.ends(address, if matches!(plain, op::LD | op::SD) { 8 } else { 4 }, context);
        let temp = if matches!(plain, op::LW | op::LD) && register == base { self.at() } else { register };
        self.op(left, temp, high, base);
        self.op(right, temp, low, base);
        if temp != register {
            self.wait_for_load();
            self.push(build::move_(register, temp));
        }
    }

    pub(super) fn unaligned_half(
        &mut self,
        plain: Opcode,
        register: Gpr,
        address: Address,
        context: &mut Context,
    ) {
        if self.subtarget.has(R6) {
            return self.access(plain, register.into(), address, context);
        }
        let ((base, high, low), at) = (self.ends(address, 2, context), self.at());
        // The register that is the base must be written last.
        let (upper, lower) = if base == at { (register, at) } else { (at, register) };
        if plain == op::SH {
            self.op(op::SB, register, low, base);
            self.push(build::srl(upper, register, 8));
            self.op(op::SB, upper, high, base);
            if base != at {
                return;
            }
            // The value was shifted in its own register, and gets its low byte back from memory.
        } else {
            self.op(if plain == op::LH { op::LB } else { op::LBU }, upper, high, base);
        }
        self.op(op::LBU, lower, low, base);
        self.push(build::sll(upper, upper, 8));
        self.push(build::or(register, register, at));
    }
}
