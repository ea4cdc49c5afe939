//! Other ways to write a row. The printer and the parser both read these.

use mc_core::Opcode;

use super::field::Omit;
use super::op::*;
use super::row::{I, Isa, R6, Row};

/// In an alias's operand list: a `$zero` that is written but is no operand of the row.
pub(crate) const WRITTEN_ZERO: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Parse,
    /// Printed too, unless aliases are switched off.
    Both,
    /// The only way that the row is written, as its plain form means something else.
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
    Number(i8),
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

const fn alias(mnemonic: &'static str, opcode: Opcode, written: &'static [u8], used: Use) -> Spelling {
    Spelling { mnemonic, opcode, written, rest: Rest::Zero, isa: I, used }
}

impl Spelling {
    const fn rest(self, rest: Rest) -> Self {
        Self { rest, ..self }
    }

    const fn on(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }
}

/// Of two that fit an instruction, the first is printed.
#[rustfmt::skip]
static ALIASES: &[Spelling] = {
    use Use::*;
    const Z: u8 = WRITTEN_ZERO;
    &[
        alias("nop",          SLL,     &[],           Both),
        alias("move",         OR,      &[0, 1],       Both),
        alias("move",         ADDU,    &[0, 1],       Lossy),
        alias("move",         DADDU,   &[0, 1],       Lossy),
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
        alias("jrc",          JIC,     &[0],          Both),
        alias("jalrc",        JIALC,   &[0],          Both),
        alias("lapc",         ADDIUPC, &[0, 1],       Both),
        alias("div",          DIV_R6,  &[0, 2],       Both).rest(Rest::Repeat),
        alias("divu",         DIVU_R6, &[0, 2],       Both).rest(Rest::Repeat),
        alias("dext",         DEXTM,   &[0, 1, 2, 3], Both),
        alias("dext",         DEXTU,   &[0, 1, 2, 3], Both),
        alias("dins",         DINSM,   &[0, 1, 2, 3], Both),
        alias("dins",         DINSU,   &[0, 1, 2, 3], Both),
        // Without `$zero`, these are the macros that check the divisor.
        alias("div",          DIV,     &[Z, 0, 1],    Always),
        alias("divu",         DIVU,    &[Z, 0, 1],    Always),
        alias("ddiv",         DDIV,    &[Z, 0, 1],    Always),
        alias("ddivu",        DDIVU,   &[Z, 0, 1],    Always),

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
        alias("c0",           COP0,    &[0],          Parse),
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
    ]
};

/// Every way to write every row. For one row, shorter ways come first and its plain form last.
pub(crate) fn spellings() -> impl Iterator<Item = Spelling> {
    ALIASES.iter().copied().chain(super::all().flat_map(|(opcode, row)| own_spellings(opcode, row)))
}

/// A row without its optional operands, and then with them.
fn own_spellings(opcode: Opcode, row: &'static Row) -> impl Iterator<Item = Spelling> {
    let all = &[0, 1, 2, 3][..row.fields.len()];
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
    let has_plain = !matches!(opcode, DIV | DIVU | DDIV | DDIVU);
    short.chain(has_plain.then(|| alias(row.mnemonic, opcode, all, Use::Always)))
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
