//! The instructions that load a number, chosen as GNU as chooses them. The assembler and the JIT emitter share them.

use mc_core::MCInst;

use crate::build;
use crate::reg::{Gpr, ZERO};

/// Pushes the instructions of `dli`, which use no other register. For an `i32` they are those of `li`, which any CPU has.
pub fn load(register: Gpr, number: i64, push: &mut impl FnMut(MCInst)) {
    match i32::try_from(number) {
        Ok(word) => load_word(register, word, push),
        Err(_) => load_doubleword(register, number.cast_unsigned(), push),
    }
}

fn load_word(register: Gpr, word: i32, push: &mut impl FnMut(MCInst)) {
    let low = word & 0xffff;
    if i16::try_from(word).is_ok() {
        push(build::addiu(register, ZERO, word));
    } else if word == low {
        push(build::ori(register, ZERO, low));
    } else {
        push(build::lui(register, word >> 16 & 0xffff));
        if low != 0 {
            push(build::ori(register, register, low));
        }
    }
}

fn load_doubleword(register: Gpr, number: u64, push: &mut impl FnMut(MCInst)) {
    let high = (number >> 32) as i32;
    let middle = number >> 16 & 0xffff;
    let low = number & 0xffff;
    let leading = number.leading_zeros();
    let trailing = number.trailing_zeros();

    let below_top_sixteen = 48u32.saturating_sub(leading);
    if high != 0 && below_top_sixteen <= trailing {
        // Sixteen bits and zeros.
        push(build::ori(register, ZERO, number >> below_top_sixteen));
        return push(shift_left(register, register, below_top_sixteen));
    }
    if high > 0 && leading + number.count_ones() + trailing == 64 {
        // One run of ones.
        push(build::addiu(register, ZERO, -1));
        if trailing != 0 {
            push(shift_left(register, register, trailing + leading));
        }
        return push(shift_right(register, register, leading));
    }
    if number == u32::MAX.into() {
        push(build::lui(register, 0xffff));
        return push(shift_right(register, register, 32));
    }

    if high != 0 {
        load_word(register, high, push);
        push(shift_left(register, register, if middle == 0 { 32 } else { 16 }));
    }
    if middle != 0 {
        push(build::ori(register, if high == 0 { ZERO } else { register }, middle));
        push(shift_left(register, register, 16));
    }
    if low != 0 {
        push(build::ori(register, register, low));
    }
}

/// A 64-bit shift by 0 to 63 places.
pub(crate) fn shift_left(result: Gpr, value: Gpr, amount: u32) -> MCInst {
    if amount < 32 { build::dsll(result, value, amount) } else { build::dsll32(result, value, amount % 32) }
}

/// A logical 64-bit shift by 0 to 63 places.
pub(crate) fn shift_right(result: Gpr, value: Gpr, amount: u32) -> MCInst {
    if amount < 32 { build::dsrl(result, value, amount) } else { build::dsrl32(result, value, amount % 32) }
}
