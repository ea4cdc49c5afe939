//! Steps straight from a word's [shape](mc_disasm::shape), with no branch on its kind.

use mc_core::{Decoder, InstrInfo, MCInst};
use mc_disasm::shape::Word;

use super::step::{Recipe, Step, TRANSFERS, transfer};
use crate::disasm::encoding::Encoding;
use crate::isa::field::Look;

/// One of a word's registers, or 0.
#[derive(Clone, Copy, Default)]
struct Pick {
    operand: u8,
    mask: u8,
}

impl Pick {
    fn of(operand: Option<usize>) -> Self {
        operand.map_or(Self::default(), |operand| Self { operand: operand as u8, mask: 31 })
    }

    #[inline(always)]
    fn from(self, word: &Word) -> u8 {
        let [first, second, third] = word.registers;
        u32::from_le_bytes([first, second, third, 0]).wrapping_shr(8 * u32::from(self.operand)) as u8
            & self.mask
    }
}

/// How to make the step of any word of one shape.
#[derive(Clone, Copy, Default)]
pub struct WordRecipe {
    /// What is the same for all of them.
    step: Step,
    def: Pick,
    source: Pick,
    /// The register that goes in the step's number, if the word's own number does not.
    second: Pick,
    /// 2 for a branch, whose bytes become steps.
    number_shift: u8,
    number_mask: i32,
    /// All ones for a branch, which counts from its own index.
    index_mask: i32,
}

impl WordRecipe {
    /// `None` if the steps of this shape need more than their operands.
    pub fn of(encoding: &Encoding, bytes: [u8; 4]) -> Option<Self> {
        let info = &encoding.subtarget;
        let mut inst = MCInst::default();
        encoding.decoder.decode(&bytes, &mut inst).ok()?;
        let row = info.row(inst.opcode())?;
        let flags = info.flags(&inst);
        let is_register = |operand: &usize| inst.reg(*operand).is_some();
        if !flags.intersects(TRANSFERS) {
            let recipe = Recipe::new(info, &inst, &row.desc);
            let [def, source, number] = recipe.operands();
            return Some(Self {
                step: Step { action: recipe.step(&inst)?.action, ..Step::default() },
                def: Pick::of(def),
                source: Pick::of(source),
                second: Pick::of(number.filter(is_register)),
                number_mask: -i32::from(number.is_some()),
                ..Self::default()
            });
        }
        match row.fields.last().map(|field| field.look) {
            Some(Look::Jump(_)) => None,
            Some(Look::Branch) => {
                let step = transfer(&inst, 4, flags, Some(0));
                Some(Self { step, number_shift: 2, number_mask: -1, index_mask: -1, ..Self::default() })
            }
            _ => {
                let step = transfer(&inst, 4, flags, None);
                let source = (0..row.fields.len()).rfind(is_register).filter(|_| step.source != 0);
                let number_mask = -i32::from(inst.imm(1).is_some());
                Some(Self {
                    step: Step { source: 0, number: 0, ..step },
                    source: Pick::of(source),
                    number_mask,
                    ..Self::default()
                })
            }
        }
    }

    /// The step of `word`, which is step `index`.
    #[inline(always)]
    pub fn step(&self, word: &Word, index: usize) -> Step {
        let number =
            word.number >> (self.number_shift % 32) & self.number_mask | i32::from(self.second.from(word));
        Step {
            number: number.wrapping_add(index as i32 & self.index_mask),
            def: self.step.def | self.def.from(word),
            source: self.source.from(word),
            ..self.step
        }
    }
}

#[cfg(test)]
mod tests {
    use mc_core::BranchTarget;
    use mc_disasm::shape::{ByShape, Shapes};

    use super::super::step::Action;
    use super::*;
    use crate::{PrintOptions, Subtarget};

    #[test]
    fn steps_are_those_that_the_decoder_gives() {
        for triple in ["mips", "mips64", "mipsisa32r6", "mipsisa64r6"] {
            let encoding = &*Encoding::shared(Subtarget::new(triple).unwrap(), PrintOptions::empty());
            let (info, mut recipes, mut inst, mut count) = (&encoding.subtarget, ByShape::new(encoding), MCInst::default(), 0);
            let masks = [u32::MAX, 0x03ff_f83f, 0x001f_ffc3, 0xfc21_ffff, 0xfc63_ffff, 0x03e0_f809];
            for seed in 0..60_000u32 {
                let bytes = (seed.wrapping_mul(0x9e37_79b1) & masks[seed as usize % 6]).to_be_bytes();
                let Some(word) = encoding.split(bytes) else { continue };
                let Some(recipe) = recipes.get(&word, || WordRecipe::of(encoding, bytes)) else { continue };
                encoding.decoder.decode(&bytes, &mut inst).unwrap();
                let mut expected = match (info.flags(&inst), info.branch_target(&inst, 0)) {
                    (flags, _) if !flags.intersects(TRANSFERS) => {
                        Recipe::new(info, &inst, info.desc(inst.opcode()).unwrap()).step(&inst).unwrap()
                    }
                    (flags, Some(BranchTarget::Address(target))) => transfer(&inst, 4, flags, Some(7 + (target as i32 >> 2))),
                    (flags, _) => transfer(&inst, 4, flags, None),
                };
                // Of a register that a step has as its number, only the index counts.
                if matches!(expected.action, Action::Add | Action::Or) {
                    expected.number &= 31;
                }
                assert_eq!(format!("{:?}", recipe.step(&word, 7)), format!("{expected:?}"), "{triple} {bytes:x?}");
                count += 1;
            }
            assert!(count > 20_000, "{count}");
        }
    }
}
