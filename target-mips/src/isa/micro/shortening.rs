//! Which 32-bit instruction each 16-bit one stands for, and when an assembler takes it in that one's place.

use core::mem::replace;

use mc_core::support::INLINE;
use mc_core::{Arch, MCInst, Opcode, Operand, SubtargetInfo};

use super::short::END;
use crate::Subtarget;
use crate::isa::row::{Isa, MICRO, MICRO_R3};
use crate::op::*;
use crate::reg::Gpr;

/// An operand of the long instruction.
#[derive(Clone, Copy)]
enum Part {
    /// That operand of the short one.
    Own(u8),
    Register(u8),
    Nought,
}

struct Pair {
    short: Opcode,
    long: Opcode,
    parts: &'static [Part],
    /// Where an assembler chooses the short one; `None` if it never does.
    chosen: Option<Isa>,
    /// The mnemonic that must have been written for that, if not any.
    written: Option<&'static str>,
    /// Whether the result must have been written too. Linux patches the number of an `ori $2, 0` at run time.
    needs_result: bool,
}

const fn pair(short: Opcode, long: Opcode, parts: &'static [Part]) -> Pair {
    Pair { short, long, parts, chosen: Some(MICRO_R3), written: None, needs_result: false }
}

impl Pair {
    const fn written(self, mnemonic: &'static str) -> Self {
        Self { written: Some(mnemonic), ..self }
    }

    const fn in_full(self) -> Self {
        Self { needs_result: true, ..self }
    }

    const fn in_release6_too(self) -> Self {
        Self { chosen: Some(MICRO), ..self }
    }

    const fn never_chosen(self) -> Self {
        Self { chosen: None, ..self }
    }
}

/// Release 3 chooses as GNU as does, and Release 6, which that lacks, as llvm-mc does. The first that fits wins.
#[rustfmt::skip]
static PAIRS: &[Pair] = {
    const A: Part = Part::Own(0);
    const B: Part = Part::Own(1);
    const C: Part = Part::Own(2);
    const ZERO: Part = Part::Register(0);
    const SP: Part = Part::Register(29);
    const RA: Part = Part::Register(31);
    const O: Part = Part::Nought;
    &[
        pair(LBU16,      LBU,      &[A, B, C]),
        pair(LHU16,      LHU,      &[A, B, C]),
        pair(LW16,       LW,       &[A, B, C]),
        pair(LWSP,       LW,       &[A, B, C]).in_release6_too(),
        pair(LWGP,       LW,       &[A, B, C]).in_release6_too(),
        pair(SB16,       SB,       &[A, B, C]),
        pair(SH16,       SH,       &[A, B, C]),
        pair(SW16,       SW,       &[A, B, C]),
        pair(SWSP,       SW,       &[A, B, C]).in_release6_too(),
        pair(LWM16,      LWM32,    &[A, B, C]).written("lwm"),
        pair(SWM16,      SWM32,    &[A, B, C]).written("swm"),
        pair(MOVE16,     OR,       &[A, B, ZERO]).in_full(),
        pair(MOVE16,     OR,       &[A, ZERO, B]).in_full(),
        pair(MOVE16,     ADDU,     &[A, B, ZERO]).in_full(),
        pair(MOVE16,     ADDU,     &[A, ZERO, B]).in_full(),
        pair(MOVE16,     ADDIU,    &[A, B, O]).in_full().written("addiu"),
        pair(MOVE16,     ORI,      &[A, B, O]).in_full(),
        pair(MOVE16,     SLL,      &[A, B, O]).written("nop"),
        pair(LI16,       ADDIU,    &[A, ZERO, B]).written("li"),
        pair(ADDIUR1SP,  ADDIU,    &[A, SP, B]).written("addiu"),
        pair(ADDIUR2,    ADDIU,    &[A, B, C]).written("addiu"),
        pair(ADDIUSP,    ADDIU,    &[SP, SP, A]).written("addiu"),
        pair(ADDIUS5,    ADDIU,    &[A, A, B]).written("addiu"),
        pair(ADDU16,     ADDU,     &[A, B, C]),
        pair(SUBU16,     SUBU,     &[A, B, C]),
        pair(SLL16,      SLL,      &[A, B, C]),
        pair(SRL16,      SRL,      &[A, B, C]),
        pair(ANDI16,     ANDI,     &[A, B, C]),
        pair(AND16,      AND,      &[A, A, B]),
        pair(AND16,      AND,      &[A, B, A]),
        pair(OR16,       OR,       &[A, A, B]),
        pair(OR16,       OR,       &[A, B, A]),
        pair(XOR16,      XOR,      &[A, A, B]),
        pair(XOR16,      XOR,      &[A, B, A]),
        pair(NOT16,      NOR,      &[A, B, ZERO]).in_full(),
        pair(NOT16,      NOR,      &[A, ZERO, B]).in_full(),
        pair(MFHI16,     MFHI,     &[A]),
        pair(MFLO16,     MFLO,     &[A]),
        pair(BREAK16,    BREAK,    &[A, O]),
        pair(SDBBP16,    SDBBP,    &[A]),
        pair(JR16,       JR,       &[A]),
        pair(JALR16,     JALR,     &[RA, A]),
        pair(JALRS16,    JALRS,    &[RA, A]),
        pair(B16,        BEQ,      &[ZERO, ZERO, A]).written("b"),
        pair(BEQZ16,     BEQ,      &[A, ZERO, B]),
        pair(BEQZ16,     BEQ,      &[ZERO, A, B]),
        pair(BNEZ16,     BNE,      &[A, ZERO, B]),
        pair(BNEZ16,     BNE,      &[ZERO, A, B]),

        pair(MOVE16_R6,  OR,       &[A, B, ZERO]).in_release6_too().written("move"),
        pair(LWM16_R6,   LWM32,    &[A, B, C]).in_release6_too().written("lwm"),
        pair(SWM16_R6,   SWM32,    &[A, B, C]).in_release6_too().written("swm"),
        pair(BC16,       BC,       &[A]).in_release6_too().written("b"),
        pair(JALRC16,    JALRC,    &[RA, A]).in_release6_too().written("jalr"),
        pair(ADDU16_R6,  ADDU,     &[A, B, C]).never_chosen(),
        pair(SUBU16_R6,  SUBU,     &[A, B, C]).never_chosen(),
        pair(AND16_R6,   AND,      &[A, A, B]).never_chosen(),
        pair(OR16_R6,    OR,       &[A, A, B]).never_chosen(),
        pair(XOR16_R6,   XOR,      &[A, A, B]).never_chosen(),
        pair(NOT16_R6,   NOR,      &[A, B, ZERO]).never_chosen(),
        pair(BREAK16_R6, BREAK,    &[A, O]).never_chosen(),
        pair(SDBBP16_R6, SDBBP_R6, &[A]).never_chosen(),
        pair(JRC16_R6,   JIC,      &[A, O]).never_chosen(),
        pair(BEQZC16,    BEQZC,    &[A, B]).never_chosen(),
        pair(BNEZC16,    BNEZC,    &[A, B]).never_chosen(),
    ]
};

/// By the number of a long opcode: a bit for each of its pairs.
static OF_LONG: [u64; END] = {
    assert!(PAIRS.len() <= u64::BITS as usize, "the sets need a wider type");
    let mut sets = [0; END];
    let mut index = 0;
    while index < PAIRS.len() {
        sets[PAIRS[index].long.index_in(Arch::Mips)] |= 1 << index;
        index += 1;
    }
    sets
};

/// The pairs of the opcode `long`, in order.
fn pairs_of(long: Opcode) -> impl Iterator<Item = &'static Pair> {
    let mut set = OF_LONG.get(long.index_in(Arch::Mips)).copied().unwrap_or(0);
    core::iter::from_fn(move || {
        let pair = PAIRS.get(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(pair)
    })
}

impl Pair {
    fn lengthened(&self, short: &MCInst) -> Option<MCInst> {
        self.parts.iter().try_fold(MCInst::new(self.long), |long, part| {
            Some(long.with(match *part {
                Part::Own(index) => short.operand(index.into())?,
                Part::Register(index) => Gpr(index).into(),
                Part::Nought => Operand::Imm(0),
            }))
        })
    }

    fn shortened(&self, long: &MCInst) -> Option<MCInst> {
        if long.operand_count() != self.parts.len() {
            return None;
        }
        let mut own = [Operand::Absent; INLINE];
        for (part, operand) in self.parts.iter().zip(long.operands()) {
            let wanted = match *part {
                Part::Own(index) => match replace(&mut own[usize::from(index)], operand) {
                    Operand::Absent => continue,
                    earlier => earlier,
                },
                Part::Register(index) => Gpr(index).into(),
                Part::Nought => Operand::Imm(0),
            };
            if operand != wanted {
                return None;
            }
        }
        let mut short = MCInst::new(self.short);
        for operand in own.into_iter().take_while(|operand| *operand != Operand::Absent) {
            short.push(operand);
        }
        Some(short)
    }
}

impl Subtarget {
    /// The 32-bit instruction that does the same as a 16-bit one of microMIPS, or a copy of a 32-bit one.
    /// It is `None` for those that have no such twin, such as `movep`. An emulator then needs no case for most 16-bit opcodes.
    pub fn standard_form(&self, inst: &MCInst) -> Option<MCInst> {
        if crate::isa::row(inst.opcode())?.desc.size() == 4 {
            return Some(inst.clone());
        }
        PAIRS.iter().find(|pair| pair.short == inst.opcode())?.lengthened(inst)
    }

    /// Whether an assembler ever puts a 16-bit instruction in this opcode's place.
    pub(crate) fn may_shorten(&self, opcode: Opcode) -> bool {
        self.has(crate::feature::MICROMIPS) && pairs_of(opcode).next().is_some()
    }

    /// The 16-bit instruction that an assembler makes of `long`, which was written as `mnemonic`.
    /// With no mnemonic, the source asks for 16 bits, so any pair counts.
    pub(crate) fn shortened(
        &self,
        long: &MCInst,
        mnemonic: Option<&str>,
        omits_result: bool,
    ) -> Option<MCInst> {
        let is_chosen = |pair: &Pair, mnemonic| {
            pair.chosen.is_some_and(|isa| isa.includes(self.features()))
                && pair.written.is_none_or(|written| written == mnemonic)
                && !(pair.needs_result && omits_result)
        };
        let has =
            |pair: &Pair| self.row(pair.short).is_some_and(|row| row.desc.is_available(self.features()));
        pairs_of(long.opcode())
            .filter(|pair| mnemonic.is_none_or(|name| is_chosen(pair, name)) && has(pair))
            .filter_map(|pair| pair.shortened(long))
            .find(|short| self.encoded(short).is_ok())
    }
}
