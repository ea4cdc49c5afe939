//! Other ways to write a row. The printer and the parser both read these.

use mc_core::{Features, Opcode, Reg};

use super::field::Omit;
use super::op::*;
use super::row::{I, Isa, MICRO, MICRO_R3, MICRO_R6, OCTEON, R6, Row};
use crate::reg;

/// In an alias's operand list: a `$zero` that is written but is no operand of the row.
pub(crate) const WRITTEN_ZERO: u8 = u8::MAX;
/// The same for other registers.
pub(crate) const WRITTEN_PC: u8 = u8::MAX - 1;
pub(crate) const WRITTEN_SP: u8 = u8::MAX - 2;
pub(crate) const WRITTEN_RA: u8 = u8::MAX - 3;

/// The register that stands in an alias's list in place of an operand's index, and its name.
pub(crate) fn written_register(written: u8) -> (Reg, &'static str) {
    match written {
        WRITTEN_PC => (reg::PC, "$pc"),
        WRITTEN_SP => (reg::SP.into(), "$sp"),
        WRITTEN_RA => (reg::RA.into(), "$ra"),
        _ => (reg::ZERO.into(), "$zero"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Parse,
    /// Printed too, unless aliases are switched off.
    Both,
    /// Printed even without aliases, as the row's plain form means something else or is not LLVM's.
    Always,
    /// Printed only in LLVM's syntax, as it assembles to another word.
    Lossy,
}

/// The value of the operands that an alias leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rest {
    Zero,
    /// The first is `$ra`.
    Link,
    /// The second is the same as the first.
    Repeat,
    /// The third, which is the last, is the same as the first.
    RepeatLast,
    Number(i16),
}

/// One way to write a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub mnemonic: &'static str,
    pub opcode: Opcode,
    /// The row's operands that are written, in order.
    pub written: &'static [u8],
    pub rest: Rest,
    pub isa: Isa,
    pub used: Use,
}

pub(crate) const fn alias(
    mnemonic: &'static str,
    opcode: Opcode,
    written: &'static [u8],
    used: Use,
) -> Spelling {
    Spelling { mnemonic, opcode, written, rest: Rest::Zero, isa: I, used }
}

impl Spelling {
    /// Whether it means the instruction with these register numbers and immediates.
    #[inline]
    pub fn fits(&self, numbers: &[i64]) -> bool {
        match self.rest {
            Rest::Link => numbers[0] == 31,
            Rest::Repeat => numbers[0] == numbers[1],
            _ => (0..).zip(numbers).all(|(index, number)| *number == 0 || self.written.contains(&index)),
        }
    }

    /// The same for any spelling, also one that stands for a number other than 0.
    #[inline]
    pub fn fits_exactly(&self, numbers: &[i64]) -> bool {
        match self.rest {
            Rest::Number(number) => numbers.last() == Some(&number.into()),
            Rest::RepeatLast => numbers.first() == numbers.last(),
            _ => self.fits(numbers),
        }
    }

    pub(super) const fn rest(self, rest: Rest) -> Self {
        Self { rest, ..self }
    }

    pub(super) const fn on(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }
}

/// Of two that fit an instruction, the first is printed.
#[rustfmt::skip]
pub(super) const ALIASES: &[Spelling] = {
    use Use::*;
    const Z: u8 = WRITTEN_ZERO;
    const STANDARD: Isa = I.until(MICRO);
    &[
        alias("nop",          SLL,     &[],           Both),
        alias("move",         OR,      &[0, 1],       Both).on(STANDARD),
        alias("move",         ADDU,    &[0, 1],       Lossy).on(STANDARD),
        alias("move",         DADDU,   &[0, 1],       Lossy).on(STANDARD),
        alias("not",          NOR,     &[0, 1],       Both),
        alias("neg",          SUB,     &[0, 2],       Both),
        alias("negu",         SUBU,    &[0, 2],       Both),
        alias("dneg",         DSUB,    &[0, 2],       Both),
        alias("dnegu",        DSUBU,   &[0, 2],       Both),
        alias("b",            BEQ,     &[2],          Both),
        alias("beqz",         BEQ,     &[0, 2],       Both),
        alias("bnez",         BNE,     &[0, 2],       Both),
        alias("beqzl",        BEQL,    &[0, 2],       Both),
        alias("bnezl",        BNEL,    &[0, 2],       Both),
        alias("jalr",         JALR,    &[1],          Both).rest(Rest::Link),
        alias("jalr.hb",      JALR_HB, &[1],          Both).rest(Rest::Link),
        alias("jr",           JALR,    &[1],          Lossy),
        alias("jrc",          JIC,     &[0],          Both).on(STANDARD),
        alias("jalrc",        JIALC,   &[0],          Both).on(STANDARD),
        alias("lapc",         ADDIUPC, &[0, 1],       Both),
        alias("addiu",        ADDIUPC, &[0, WRITTEN_PC, 1], Parse),
        alias("lw",           LWPC,    &[0, 1, WRITTEN_PC], Parse),
        alias("lwu",          LWUPC,   &[0, 1, WRITTEN_PC], Parse),
        alias("ld",           LDPC,    &[0, 1, WRITTEN_PC], Parse),
        alias("div",          DIV_R6,  &[0, 2],       Both).rest(Rest::Repeat).on(STANDARD),
        alias("divu",         DIVU_R6, &[0, 2],       Both).rest(Rest::Repeat).on(STANDARD),
        alias("dext",         DEXTM,   &[0, 1, 2, 3], Both),
        alias("dext",         DEXTU,   &[0, 1, 2, 3], Both),
        alias("dins",         DINSM,   &[0, 1, 2, 3], Both),
        alias("dins",         DINSU,   &[0, 1, 2, 3], Both),

        alias("rem",          DIV,     &[Z, 0, 1],    Parse),
        alias("remu",         DIVU,    &[Z, 0, 1],    Parse),
        alias("drem",         DDIV,    &[Z, 0, 1],    Parse),
        alias("dremu",        DDIVU,   &[Z, 0, 1],    Parse),
        alias("rem",          MOD,     &[0, 1, 2],    Parse),
        alias("remu",         MODU,    &[0, 1, 2],    Parse),
        alias("drem",         DMOD,    &[0, 1, 2],    Parse),
        alias("dremu",        DMODU,   &[0, 1, 2],    Parse),
        alias("j",            JR,      &[0],          Parse),
        alias("j",            JR_R6,   &[0],          Parse),
        alias("nal",          BLTZAL,  &[],           Parse).rest(Rest::Number(4)),
        alias("bgezal",       BAL,     &[Z, 0],       Parse).on(R6),
        alias("sgt",          SLT,     &[0, 2, 1],    Parse),
        alias("sgtu",         SLTU,    &[0, 2, 1],    Parse),
        alias("bgtc",         BLTC,    &[1, 0, 2],    Parse),
        alias("bgtuc",        BLTUC,   &[1, 0, 2],    Parse),
        alias("blec",         BGEC,    &[1, 0, 2],    Parse),
        alias("bleuc",        BGEUC,   &[1, 0, 2],    Parse),
        alias("sll",          SLLV,    &[0, 1, 2],    Parse),
        alias("srl",          SRLV,    &[0, 1, 2],    Parse),
        alias("sra",          SRAV,    &[0, 1, 2],    Parse),
        alias("dsll",         DSLLV,   &[0, 1, 2],    Parse),
        alias("dsrl",         DSRLV,   &[0, 1, 2],    Parse),
        alias("dsra",         DSRAV,   &[0, 1, 2],    Parse),
        alias("rorv",         ROTRV,   &[0, 1, 2],    Parse),
        alias("drorv",        DROTRV,  &[0, 1, 2],    Parse),
        alias("dror32",       DROTR32, &[0, 1, 2],    Parse),
        alias("l.s",          LWC1,    &[0, 1, 2],    Parse),
        alias("s.s",          SWC1,    &[0, 1, 2],    Parse),
        alias("l.d",          LDC1,    &[0, 1, 2],    Parse),
        alias("s.d",          SDC1,    &[0, 1, 2],    Parse),
        alias("c0",           COP0,    &[0],          Parse).on(I.until(OCTEON)),
        alias("c1",           COP1,    &[0],          Parse),
        alias("c2",           COP2,    &[0],          Parse),
        alias("c3",           COP3,    &[0],          Parse),
        alias("sync.l",       SYNC,    &[],           Parse),
        alias("sync_wmb",     SYNC,    &[],           Parse).rest(Rest::Number(4)),
        alias("sync.p",       SYNC,    &[],           Parse).rest(Rest::Number(16)),
        alias("sync_mb",      SYNC,    &[],           Parse).rest(Rest::Number(16)),
        alias("sync_acquire", SYNC,    &[],           Parse).rest(Rest::Number(17)),
        alias("sync_release", SYNC,    &[],           Parse).rest(Rest::Number(18)),
        alias("sync_rmb",     SYNC,    &[],           Parse).rest(Rest::Number(19)),
        alias("synciobdma",   SYNC,    &[],           Parse).rest(Rest::Number(2)).on(OCTEON),
        alias("syncw",        SYNC,    &[],           Parse).rest(Rest::Number(4)).on(OCTEON),
        alias("syncws",       SYNC,    &[],           Parse).rest(Rest::Number(5)).on(OCTEON),
        alias("syncs",        SYNC,    &[],           Parse).rest(Rest::Number(6)).on(OCTEON),

        alias("nop",          MOVE16,    &[],         Both),
        alias("lui",          AUI,       &[0, 2],     Both).on(MICRO),
        alias("mfc2",         MFC2,      &[0, 1],     Always).on(MICRO),
        alias("mtc2",         MTC2,      &[0, 1],     Always).on(MICRO),
        alias("mfhc2",        MFHC2,     &[0, 1],     Always).on(MICRO),
        alias("mthc2",        MTHC2,     &[0, 1],     Always).on(MICRO),
        alias("dmfc2",        DMFC2,     &[0, 1],     Always).on(MICRO),
        alias("dmtc2",        DMTC2,     &[0, 1],     Always).on(MICRO),
        alias("break",        BREAK,     &[0, 1],     Always).on(MICRO_R6),
        alias("sdbbp",        SDBBP,     &[0],        Always).on(MICRO_R3),
        alias("wait",         WAIT,      &[0],        Always).on(MICRO_R6),
        alias("move",         OR,        &[0, 1],     Parse).on(MICRO),
        alias("lwm",          LWM32,     &[0, 1, 2],  Parse),
        alias("swm",          SWM32,     &[0, 1, 2],  Parse),
        alias("addiu",        ADDIUPC23, &[0, WRITTEN_PC, 1], Parse),
        alias("bc",           BEQZC,     &[1],        Parse).on(MICRO_R3),
        alias("bals",         BGEZALS,   &[1],        Parse),
        alias("jalrs",        JALRS,     &[1],        Parse).rest(Rest::Link),
        alias("jalrs.hb",     JALRS_HB,  &[1],        Parse).rest(Rest::Link),
        alias("jals",         JALRS,     &[1],        Parse).rest(Rest::Link),
        alias("jrs",          JALRS,     &[1],        Parse),
        alias("jrs.hb",       JALRS_HB,  &[1],        Parse),
        alias("jalrc",        JALRC,     &[1],        Parse).rest(Rest::Link),
        alias("jalrc.hb",     JALRC_HB,  &[1],        Parse).rest(Rest::Link),
        alias("jrc",          JIC,       &[0],        Parse).on(MICRO_R6),
        // llvm-mc takes these old names for the compact forms, and clang writes them.
        alias("b",            BC,        &[0],        Parse).on(MICRO_R6),
        alias("jal",          BALC,      &[0],        Parse).on(MICRO_R6),
        alias("jalr",         JALRC,     &[1],        Parse).rest(Rest::Link),
    ]
};

/// Without a mask, these take all fields of the control register.
#[rustfmt::skip]
pub(super) const OF_DSP: &[Spelling] = &[
    alias("rddsp", RDDSP, &[0], Use::Parse).rest(Rest::Number(0x3ff)).on(I.until(MICRO)),
    alias("wrdsp", WRDSP, &[0], Use::Parse).rest(Rest::Number(0x3ff)).on(I.until(MICRO)),
    alias("rddsp", RDDSP, &[0], Use::Parse).rest(Rest::Number(0x3f)).on(MICRO),
    alias("wrdsp", WRDSP, &[0], Use::Parse).rest(Rest::Number(0x3f)).on(MICRO),
];

/// Every way to write the rows that are `wanted`, in the groups that concern a processor with `features`. For one
/// row, shorter ways come first and its plain form last.
pub(crate) fn spellings(
    features: Features,
    wanted: impl Fn(Opcode) -> bool + Copy,
) -> impl Iterator<Item = Spelling> {
    let rows = super::within_reach(features).filter(move |(opcode, _)| wanted(*opcode));
    let aliases = super::spans(features).flat_map(|span| span.aliases).copied();
    let aliases = aliases.filter(move |alias| wanted(alias.opcode));
    aliases.chain(rows.flat_map(|(opcode, row)| own_spellings(opcode, row)))
}

/// A row without its optional operands, and then with them.
pub(super) fn own_spellings(opcode: Opcode, row: &'static Row) -> impl Iterator<Item = Spelling> {
    let all = &[0, 1, 2, 3, 4, 5][..row.fields.len()];
    let is_optional = |field: &&super::field::Field| field.omit != Omit::Never;
    let trailing = row.fields.iter().rev().take_while(is_optional).count();
    let leading = usize::from(trailing == 0 && row.fields.first().is_some_and(|field| is_optional(&field)));
    let is_printed = row.fields.iter().all(|field| field.omit != Omit::WhenParsing);
    let short = (1..=trailing)
        .rev()
        .map(move |dropped| &all[..all.len() - dropped])
        .chain((leading == 1).then(|| &all[1..]));
    let short = short.map(move |written| {
        alias(row.mnemonic, opcode, written, if is_printed { Use::Always } else { Use::Parse })
    });
    let plain = if row.traits.follows_zero { &[WRITTEN_ZERO, 0, 1] } else { all };
    short.chain([alias(row.mnemonic, opcode, plain, Use::Always)])
}

pub(super) mod build {
    use mc_core::MCInst;

    use crate::reg::{Gpr, ZERO};
    use crate::{Value, build};

    /// `nop`, which is `sll $zero, $zero, 0`.
    #[inline]
    pub fn nop() -> MCInst {
        build::sll(ZERO, ZERO, 0)
    }

    /// `move`, which is `or rd, rs, $zero`.
    #[inline]
    pub fn move_(rd: Gpr, rs: Gpr) -> MCInst {
        build::or(rd, rs, ZERO)
    }

    /// `b`, which is `beq $zero, $zero, to`.
    #[inline]
    pub fn b(to: impl Into<Value>) -> MCInst {
        build::beq(ZERO, ZERO, to)
    }
}
