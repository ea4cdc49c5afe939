//! The source language: relocation operators, and the macros that may need two instructions.

use mc_core::kit::Field;
use mc_core::{ExprId, FixupKind, MCInst, Operand, Reg, Specifier};
use mc_object::{Error, Streamer};
use mc_syntax::table::{Args, Language, Macro};

use crate::backend::{high, low};
use crate::fields::{rd, rs1, rs2};
use crate::{Elf, RV32IM, X, build, op};

/// The upper 20 bits of an address, for `lui`.
pub const HI: Specifier = Specifier::new("%hi", 0);
/// The rest of that address.
pub const LO: Specifier = Specifier::new("%lo", 1);
/// The upper 20 bits of the distance to an address, for `auipc`.
pub const PCREL_HI: Specifier = Specifier::new("%pcrel_hi", 2);
/// The rest of that distance. Its operand is the label of the `auipc`.
pub const PCREL_LO: Specifier = Specifier::new("%pcrel_lo", 3);
/// The whole distance to a function, for an `auipc` and the `jalr` after it.
pub const CALL: Specifier = Specifier::new("%call", 4);

/// What `mc_syntax::target::assemble` takes. It also parses single instructions.
pub fn language() -> Language<Elf> {
    let specifiers = &[&HI, &LO, &PCREL_HI, &PCREL_LO, &CALL];
    Language::new(&RV32IM, Elf::default()).with_specifiers(specifiers).with_macros(MACROS)
}

const ZERO: Reg = X.reg(0);
const RA: Reg = X.reg(1);
const T1: Reg = X.reg(6);
const NUMBER: Field = Field::signed("number", 0, 32);
const ADDRESS: Field = Field::signed("address", 0, 32).fix(FixupKind::Data(4));

#[rustfmt::skip]
const MACROS: &[Macro<Elf>] = &[
    Macro::new("li",   op::ADDI, &[rd, NUMBER],        load_address),
    Macro::new("la",   op::ADDI, &[rd, ADDRESS],       load_address),
    Macro::new("lla",  op::ADDI, &[rd, ADDRESS],       load_address),
    Macro::new("call", op::JALR, &[ADDRESS],           |out, args| jump(out, args, RA, RA)),
    Macro::new("tail", op::JALR, &[ADDRESS],           |out, args| jump(out, args, ZERO, T1)),
    Macro::new("lb",   op::LB,   &[rd, ADDRESS],       access),
    Macro::new("lh",   op::LH,   &[rd, ADDRESS],       access),
    Macro::new("lw",   op::LW,   &[rd, ADDRESS],       access),
    Macro::new("lbu",  op::LBU,  &[rd, ADDRESS],       access),
    Macro::new("lhu",  op::LHU,  &[rd, ADDRESS],       access),
    Macro::new("sb",   op::SB,   &[rs2, ADDRESS, rs1], access),
    Macro::new("sh",   op::SH,   &[rs2, ADDRESS, rs1], access),
    Macro::new("sw",   op::SW,   &[rs2, ADDRESS, rs1], access),
];

/// Adds the `auipc` of `address` into `base`, and gives what the next instruction must add to that.
fn start_address(out: &mut Streamer<Elf>, base: Reg, address: Operand) -> Result<ExprId, Error> {
    let label = out.temporary();
    out.label(label)?;
    let upper = out.specified(&PCREL_HI, address);
    out.instruction(&build::auipc(base, upper))?;
    Ok(out.specified(&PCREL_LO, label))
}

fn load_address(out: &mut Streamer<Elf>, args: &Args) -> Result<(), Error> {
    let to = args.reg(0);
    let Operand::Imm(number) = args.value(1) else {
        let rest = start_address(out, to, args.value(1))?;
        return out.instruction(&build::addi(to, to, rest));
    };
    if high(number) == 0 {
        return out.instruction(&build::addi(to, ZERO, number));
    }
    out.instruction(&build::lui(to, high(number)))?;
    if low(number) != 0 {
        out.instruction(&build::addi(to, to, low(number)))?;
    }
    Ok(())
}

/// A load finds its address in its own result, and a store names a register for that.
fn access(out: &mut Streamer<Elf>, args: &Args) -> Result<(), Error> {
    let base = args.value(2).reg().unwrap_or(args.reg(0));
    let rest = start_address(out, base, args.value(1))?;
    out.instruction(&MCInst::new(args.opcode()).with(args.reg(0)).with(rest).with(base))
}

fn jump(out: &mut Streamer<Elf>, args: &Args, link: Reg, base: Reg) -> Result<(), Error> {
    let distance = out.specified(&CALL, args.value(0));
    out.instruction(&build::auipc(base, distance))?;
    out.instruction(&build::jalr(link, 0, base))
}
