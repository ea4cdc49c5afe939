//! Steps straight from the bits, for the words that make up most code: loads, stores, plain arithmetic
//! and branches. What each does is learned from the decoder, with one word of each kind.

use mc_core::{BranchTarget, InstrInfo, MCInst};

use super::step::{Action, Recipe, Step, transfer};
use crate::disasm::code::Encoding;
use crate::disasm::shape::{
    self, BRANCH_MAJORS, FAR_MAJORS, FLOAT_MAJORS, PLAIN_FUNCTIONS, PLAIN_MAJORS, Shapes, key,
};

const RS: u32 = 31 << 21;
const SHIFT_AMOUNT: u32 = 31 << 6;

/// An instruction that transfers no control. Each factor moves a field to the top of the word, or is 0 if there is none.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Plain {
    action: Action,
    number: u32,
    def: u32,
    source: u32,
    /// The word is of this kind only if it has none of these bits. They are all set if there is no such kind.
    zeros: u32,
}

/// A branch, and how many bits of the word lie above its offset.
#[derive(Clone, Copy)]
struct Branch {
    step: Step,
    above: u32,
}

pub struct CommonWords {
    /// By major opcode, and then by function.
    plain: [Plain; 128],
    /// By major opcode and by the order of the registers.
    branches: [Option<Branch>; 64 * 8],
}

#[inline(always)]
fn branch_key(word: u32) -> usize {
    static SHAPES: Shapes = Shapes::ALL;
    (word >> 26) as usize * 8 + SHAPES.order(word)
}

/// The step of `word` as step 0, made in the general way, if recipes and [`transfer`] are enough.
fn decoded(encoding: &Encoding, word: u32) -> Option<Step> {
    let (info, mut inst) = (&encoding.subtarget, MCInst::default());
    encoding.decoder.decode_word(word, &mut inst).ok()?;
    match info.branch_target(&inst, 0) {
        Some(BranchTarget::Address(target)) => {
            Some(transfer(&inst, 4, info.flags(&inst), Some(target as i32 >> 2)))
        }
        Some(_) => None,
        None => Recipe::new(info, &inst, info.desc(inst.opcode())?).step(&inst),
    }
}

impl CommonWords {
    pub fn new(encoding: &Encoding) -> Self {
        let none = Plain { zeros: u32::MAX, ..Plain::default() };
        let mut common = Self { plain: [none; 128], branches: [None; _] };
        // `rs` is 1, `rt` is 2, and `rd` is 3 or the immediate is 0x4000.
        let majors = PLAIN_MAJORS.into_iter().chain(FLOAT_MAJORS).map(|major| (major << 26 | 0x0022_4000, 0));
        for (word, zeros) in
            majors.chain(PLAIN_FUNCTIONS.map(|function| (0x0022_1800 | function, SHIFT_AMOUNT)))
        {
            // Shifts and `lui` have no `rs`.
            let (is_special, is_shift) = (word >> 26 == 0, word >> 26 == 0 && word & 63 < 4);
            let mut forms = [(word, zeros), (word & !RS, RS)].into_iter().skip(usize::from(is_shift));
            let Some((step, zeros)) = forms.find_map(|(word, zeros)| Some((decoded(encoding, word)?, zeros)))
            else {
                continue;
            };
            let (def, has_number) =
                if is_special { (3, step.number & 31 == 2) } else { (2, step.number == 0x4000) };
            if [0, def].contains(&step.def) && step.source <= 1 && (has_number || step.number == 0) {
                let factor = |register: u8, field: u32| u32::from(register != 0) << (27 - field);
                let (number, def) = if is_special { (1, shape::RD) } else { (1 << 16, shape::RT) };
                let (def, source) = (factor(step.def, def), factor(step.source, shape::RS));
                common.plain[key(word)] = Plain { action: step.action, number, def, source, zeros };
            }
        }
        for major in BRANCH_MAJORS.into_iter().chain(FAR_MAJORS) {
            let branch =
                |fields| decoded(encoding, major << 26 | fields).filter(|step| step.action >= Action::Branch);
            // An offset of 21 or 26 bits takes in `rt`, or `rs` too.
            let sample = branch(0x0022_0000).map(|step| step.number - 1);
            let above =
                [6, 11].into_iter().find(|above| Some(offset(0x0022_0000, *above)) == sample).unwrap_or(16);
            for fields in [0x0022_0000, 0x0041_0000, 0x0020_0000, 0x0002_0000, 0x0021_0000, 0] {
                common.branches[branch_key(major << 26 | fields)] =
                    branch(fields).map(|step| Branch { step, above });
            }
        }
        common
    }

    /// Makes the `step` of `word`, which has no marks yet, and returns whether that is right. Where a step uses no number, it has any.
    #[inline(always)]
    pub fn plain(&self, word: u32, step: &mut Step) -> bool {
        let Plain { action, number, def, source, zeros } = self.plain[key(word)];
        let register = |factor: u32| (word.wrapping_mul(factor) >> 27) as u8;
        (step.action, step.def, step.source) = (action, register(def), register(source));
        step.number = word.wrapping_mul(number) as i32 >> 16;
        word & zeros == 0
    }

    /// The step of `word` if it is a common branch and step `index`.
    #[inline(always)]
    pub fn branch(&self, word: u32, index: usize) -> Option<Step> {
        if !shape::may_branch(word) {
            return None;
        }
        let Branch { step, above } = self.branches[branch_key(word)]?;
        Some(Step { number: offset(word, above).wrapping_add(index as i32 + 1), ..step })
    }
}

#[inline(always)]
fn offset(word: u32, above: u32) -> i32 {
    (word.wrapping_shl(above) as i32).wrapping_shr(above)
}

#[cfg(test)]
mod tests {
    use crate::{PrintOptions, Subtarget};

    use super::*;

    #[test]
    fn steps_are_those_that_the_decoder_gives() {
        for triple in ["mips", "mips64", "mipsisa32r6", "mipsisa64r6"] {
            let encoding = Encoding::shared(Subtarget::new(triple).unwrap(), PrintOptions::empty());
            let (common, mut plain, mut branches) = (CommonWords::new(&encoding), 0, 0);
            let masks = [u32::MAX, 0x03ff_f83f, 0x001f_ffc3, 0xfc21_ffff, 0xfc63_ffff];
            for word in (0..50_000u32).map(|seed| seed.wrapping_mul(0x9e37_79b1) & masks[seed as usize % 5]) {
                let used = |step: Step| {
                    let mask = match step.action {
                        Action::Nothing | Action::Other => 0,
                        Action::Add | Action::Or => 31,
                        Action::OrNumber | Action::AddUpper => 0xffff,
                        _ => -1,
                    };
                    format!("{:?}", Step { number: step.number & mask, ..step })
                };
                let mut step = Step::default();
                let step = match (common.plain(word, &mut step), common.branch(word, 0)) {
                    // `ssnop`, `ehb` and `pause` are instructions of their own, which do nothing here either.
                    (true, _) if word >> 11 != 0 => {
                        plain += 1;
                        step
                    }
                    (_, Some(step)) => {
                        branches += 1;
                        step
                    }
                    _ => continue,
                };
                assert_eq!(Some(used(step)), decoded(&encoding, word).map(used), "{triple} {word:#x}");
            }
            assert!(plain > 10_000 && branches > 1_000, "{plain} {branches}");
        }
    }
}
