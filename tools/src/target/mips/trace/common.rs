//! Steps straight from the bits, for the four words in five that are loads, stores, plain arithmetic
//! or `beq` and `bne`. Which field is which is learned from the decoder, with one word of each kind.

use std::hint::select_unpredictable;

use mc_core::{InstrInfo, MCInst};

use super::step::{Action, Recipe, Step};
use crate::target::mips::code::Encoding;

/// The major opcodes, and the functions of SPECIAL, that are one instruction whatever their registers are.
const MAJORS: [u32; 25] =
    [4, 5, 9, 10, 11, 12, 13, 14, 15, 25, 32, 33, 35, 36, 37, 39, 40, 41, 43, 49, 53, 55, 57, 61, 63];
const FUNCTIONS: [u32; 16] = [0, 2, 3, 4, 6, 7, 33, 35, 36, 37, 38, 39, 42, 43, 45, 47];

const RS: u32 = 31 << 21;
const SHIFT_AMOUNT: u32 = 31 << 6;

/// Where the parts of a step are in a word. A register is at a shift, under a mask.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Fields {
    /// The word is of this kind only if it has none of these bits. They are all set if there is no such kind.
    zeros: u32,
    /// What goes into the number: bits of the signed low half, of `rt`, and of the index of the next step.
    number: [i32; 3],
    def: (u8, u8),
    source: (u8, u8),
    rest: Step,
}

/// By major opcode, and then by function.
pub struct CommonWords([Fields; 128]);

#[inline(always)]
fn key(word: u32) -> usize {
    select_unpredictable(word >> 26 == 0, 64 + (word & 63), word >> 26) as usize % 128
}

impl CommonWords {
    pub fn new(encoding: &Encoding) -> Self {
        let none =
            Fields { zeros: u32::MAX, number: [0; 3], def: (0, 0), source: (0, 0), rest: Step::default() };
        let (mut table, mut inst, info) = ([none; 128], MCInst::default(), &encoding.subtarget);
        // `rs` is 1, `rt` is 2, and `rd` is 3 or the immediate is 0x8000.
        let majors = MAJORS.into_iter().map(|major| (major << 26 | 0x0022_8000, 0));
        for (word, zeros) in majors.chain(FUNCTIONS.map(|function| (0x0022_1800 | function, SHIFT_AMOUNT))) {
            // Shifts and `lui` have no `rs`.
            let is_shift = word >> 26 == 0 && word & 63 < 4;
            let forms = [(word, zeros), (word & !RS, RS)].into_iter().skip(usize::from(is_shift));
            let mut decoded =
                forms.filter(|(word, _)| encoding.decoder.decode_word(*word, &mut inst).is_ok());
            let Some(((_, zeros), desc)) = decoded.next().zip(info.desc(inst.opcode())) else { continue };
            let (rest, is_usual) = Recipe::new(info, &inst, desc).step(&inst, 0);
            let field = |register| {
                [(0, 0), (21, 31), (16, 31), (11, 31)].get(usize::from(register)).copied().unwrap_or_default()
            };
            let number = match rest.number {
                0 => [0, 0, 0],
                2 => [0, 31, 0],
                0x8000 => [0xffff, 0, 0],
                -0x8000 => [-1, 0, 0],
                -0x7fff => [-1, 0, -1],
                _ => continue,
            };
            let (def, source) = (field(rest.def), field(rest.source));
            // A branch keeps its size in `def`.
            let rest = Step { def: rest.def & 4, ..rest };
            table[key(word)] = if is_usual { Fields { zeros, number, def, source, rest } } else { none };
        }
        Self(table)
    }

    /// The step of `word` if it is step `index`.
    #[inline(always)]
    pub fn step(&self, word: u32, index: usize) -> Option<Step> {
        let Fields { zeros, number: [low, rt, next], def, source, rest } = &self.0[key(word)];
        let field = |(shift, mask): &(u8, u8)| word.wrapping_shr((*shift).into()) as u8 & mask;
        let is_jump = (word >> 26 == 4) & ((word >> 5 ^ word) & 31 << 16 == 0);
        (word & zeros == 0).then(|| Step {
            number: (i32::from(word as i16) & low | (word >> 16) as i32 & rt)
                .wrapping_add((index as i32 + 1) & next),
            action: select_unpredictable(is_jump, Action::Jump, rest.action),
            def: field(def) | rest.def,
            source: field(source),
            marks: rest.marks,
        })
    }
}

#[cfg(test)]
mod tests {
    use target_mips::{PrintOptions, Subtarget};

    use super::*;

    #[test]
    fn steps_are_those_that_the_decoder_gives() {
        for triple in ["mips", "mips64", "mipsisa32r6", "mipsisa64r6"] {
            let encoding = Encoding::shared(Subtarget::new(triple).unwrap(), PrintOptions::empty());
            let (common, info, mut inst, mut count) =
                (CommonWords::new(&encoding), &encoding.subtarget, MCInst::default(), 0);
            let masks = [u32::MAX, 0x03ff_f83f, 0x001f_ffc3, 0xfc21_ffff];
            for word in (0..40_000u32).map(|seed| seed.wrapping_mul(0x9e37_79b1) & masks[seed as usize % 4]) {
                let Some(step) = common.step(word, 7) else { continue };
                encoding.decoder.decode_word(word, &mut inst).unwrap();
                let (expected, _) =
                    Recipe::new(info, &inst, info.desc(inst.opcode()).unwrap()).step(&inst, 7);
                // `ssnop`, `ehb` and `pause` are instructions of their own, which do nothing here either.
                if word >> 11 != 0 {
                    assert_eq!(format!("{step:?}"), format!("{expected:?}"), "{triple} {word:#x}");
                    count += 1;
                }
            }
            assert!(count > 10_000, "{count}");
        }
    }
}
