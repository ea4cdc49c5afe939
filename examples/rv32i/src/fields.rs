//! The registers, and where each operand lies in a word.

use mc_core::kit::{Field, Look, Registers, Value};
use mc_core::{Reg, Role};

use crate::ARCH;
use crate::backend::{B_TYPE, I_TYPE, J_TYPE, S_TYPE, U_TYPE};

#[rustfmt::skip]
const NAMES: [&str; 32] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
    "a6",   "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
];

/// The integer registers: `X.reg(10)` is `a0`.
pub const X: Registers = Registers::new(ARCH, 0, "x", 32, &NAMES).numbered("x").with_synonyms(&[("fp", 8)]);

// A load or store moves as many bits as its register's field says.
#[rustfmt::skip]
mc_core::fields! {
    rd:       Reg = Field::register("rd", &X, 7).written();
    rd_byte:  Reg = rd.bits(8);
    rd_half:  Reg = rd.bits(16);
    rs1:      Reg = Field::register("rs1", &X, 15);
    base:     Reg = rs1.role(Role::Base);
    rs2:      Reg = Field::register("rs2", &X, 20);
    rs2_byte: Reg = rs2.bits(8);
    rs2_half: Reg = rs2.bits(16);

    imm:      Value = Field::signed("imm", 20, 12).fix(I_TYPE);
    upper:    Value = Field::unsigned("imm", 12, 20).fix(U_TYPE);
    shamt:    Value = Field::unsigned("shamt", 20, 5);
    offset:   Value = Field::signed("offset", 20, 12).role(Role::Offset).fix(I_TYPE);
    offset_s: Value = Field::scattered("offset", &[(31, 25), (11, 7)]).role(Role::Offset).fix(S_TYPE);
    near:     Value = Field::scattered("target", &[(31, 31), (7, 7), (30, 25), (11, 8)]).relative(Role::Target, 1).fix(B_TYPE);
    far:      Value = Field::scattered("target", &[(31, 31), (19, 12), (20, 20), (30, 21)]).relative(Role::Target, 1).fix(J_TYPE);
    pred:     Value = Field::unsigned("pred", 24, 4).look(Look::Letters("iorw"));
    succ:     Value = Field::unsigned("succ", 20, 4).look(Look::Letters("iorw"));
}
