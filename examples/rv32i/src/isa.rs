//! The instructions. A row is: constant, builder, mnemonic, fields, fixed bits, flags.

use mc_core::kit::Given::{Arg, Is};
use mc_core::kit::{Alias, Row, Table};
use mc_core::{Arch, Endian, InstFlags as F};

use crate::{X, fields};

/// What makes these opcodes and registers foreign to every other target.
pub const ARCH: Arch = Arch::named("rv32i");

/// The decoder, the encoder, the printer and the answers to queries.
pub static RV32IM: Table = Table::new(ARCH, Endian::Little, ROWS, &[&X]).with_aliases(ALIASES);

const PLAIN: F = F::empty();
const BRANCH: F = F::BRANCH.union(F::TERMINATOR);
const JUMP: F = BRANCH.union(F::BARRIER);
const RETURN: F = F::RETURN.union(F::TERMINATOR).union(F::BARRIER);
const SYSTEM: F = F::UNMODELED_SIDE_EFFECTS;
const TRAP: F = SYSTEM.union(F::MAY_TRAP);

#[rustfmt::skip]
mc_core::rows! {
    Row = Row::plain, in ARCH, from 0;

    LUI       lui       "lui"       (rd, upper)                0x0000_0037 PLAIN;
    AUIPC     auipc     "auipc"     (rd, upper)                0x0000_0017 PLAIN;
    JAL       jal       "jal"       (rd, far)                  0x0000_006f F::CALL;
    JALR      jalr      "jalr"      (rd, offset, base)         0x0000_0067 F::CALL;
    BEQ       beq       "beq"       (rs1, rs2, near)           0x0000_0063 BRANCH;
    BNE       bne       "bne"       (rs1, rs2, near)           0x0000_1063 BRANCH;
    BLT       blt       "blt"       (rs1, rs2, near)           0x0000_4063 BRANCH;
    BGE       bge       "bge"       (rs1, rs2, near)           0x0000_5063 BRANCH;
    BLTU      bltu      "bltu"      (rs1, rs2, near)           0x0000_6063 BRANCH;
    BGEU      bgeu      "bgeu"      (rs1, rs2, near)           0x0000_7063 BRANCH;
    LB        lb        "lb"        (rd_byte, offset, base)    0x0000_0003 F::MAY_LOAD;
    LH        lh        "lh"        (rd_half, offset, base)    0x0000_1003 F::MAY_LOAD;
    LW        lw        "lw"        (rd, offset, base)         0x0000_2003 F::MAY_LOAD;
    LBU       lbu       "lbu"       (rd_byte, offset, base)    0x0000_4003 F::MAY_LOAD;
    LHU       lhu       "lhu"       (rd_half, offset, base)    0x0000_5003 F::MAY_LOAD;
    SB        sb        "sb"        (rs2_byte, offset_s, base) 0x0000_0023 F::MAY_STORE;
    SH        sh        "sh"        (rs2_half, offset_s, base) 0x0000_1023 F::MAY_STORE;
    SW        sw        "sw"        (rs2, offset_s, base)      0x0000_2023 F::MAY_STORE;
    ADDI      addi      "addi"      (rd, rs1, imm)             0x0000_0013 PLAIN;
    SLTI      slti      "slti"      (rd, rs1, imm)             0x0000_2013 F::COMPARE;
    SLTIU     sltiu     "sltiu"     (rd, rs1, imm)             0x0000_3013 F::COMPARE;
    XORI      xori      "xori"      (rd, rs1, imm)             0x0000_4013 PLAIN;
    ORI       ori       "ori"       (rd, rs1, imm)             0x0000_6013 PLAIN;
    ANDI      andi      "andi"      (rd, rs1, imm)             0x0000_7013 PLAIN;
    SLLI      slli      "slli"      (rd, rs1, shamt)           0x0000_1013 PLAIN;
    SRLI      srli      "srli"      (rd, rs1, shamt)           0x0000_5013 PLAIN;
    SRAI      srai      "srai"      (rd, rs1, shamt)           0x4000_5013 PLAIN;
    ADD       add       "add"       (rd, rs1, rs2)             0x0000_0033 PLAIN;
    SUB       sub       "sub"       (rd, rs1, rs2)             0x4000_0033 PLAIN;
    SLL       sll       "sll"       (rd, rs1, rs2)             0x0000_1033 PLAIN;
    SLT       slt       "slt"       (rd, rs1, rs2)             0x0000_2033 F::COMPARE;
    SLTU      sltu      "sltu"      (rd, rs1, rs2)             0x0000_3033 F::COMPARE;
    XOR       xor       "xor"       (rd, rs1, rs2)             0x0000_4033 PLAIN;
    SRL       srl       "srl"       (rd, rs1, rs2)             0x0000_5033 PLAIN;
    SRA       sra       "sra"       (rd, rs1, rs2)             0x4000_5033 PLAIN;
    OR        or        "or"        (rd, rs1, rs2)             0x0000_6033 PLAIN;
    AND       and       "and"       (rd, rs1, rs2)             0x0000_7033 PLAIN;
    FENCE     fence     "fence"     (pred, succ)               0x0000_000f SYSTEM;
    FENCE_TSO fence_tso "fence.tso" ()                         0x8330_000f SYSTEM;
    ECALL     ecall     "ecall"     ()                         0x0000_0073 TRAP;
    EBREAK    ebreak    "ebreak"    ()                         0x0010_0073 TRAP;
    UNIMP     unimp     "unimp"     ()                         0xc000_1073 TRAP;
    MUL       mul       "mul"       (rd, rs1, rs2)             0x0200_0033 PLAIN;
    MULH      mulh      "mulh"      (rd, rs1, rs2)             0x0200_1033 PLAIN;
    MULHSU    mulhsu    "mulhsu"    (rd, rs1, rs2)             0x0200_2033 PLAIN;
    MULHU     mulhu     "mulhu"     (rd, rs1, rs2)             0x0200_3033 PLAIN;
    DIV       div       "div"       (rd, rs1, rs2)             0x0200_4033 PLAIN;
    DIVU      divu      "divu"      (rd, rs1, rs2)             0x0200_5033 PLAIN;
    REM       rem       "rem"       (rd, rs1, rs2)             0x0200_6033 PLAIN;
    REMU      remu      "remu"      (rd, rs1, rs2)             0x0200_7033 PLAIN;
}

/// For each operand of its row, an alias gives a place in the text or a number. The first that fits is printed.
#[rustfmt::skip]
const ALIASES: &[Alias] = &[
    Alias::new("nop",    op::ADDI,  &[Is(0), Is(0), Is(0)]),
    Alias::new("li",     op::ADDI,  &[Arg(0), Is(0), Arg(1)]),
    Alias::new("mv",     op::ADDI,  &[Arg(0), Arg(1), Is(0)]),
    Alias::new("not",    op::XORI,  &[Arg(0), Arg(1), Is(-1)]),
    Alias::new("neg",    op::SUB,   &[Arg(0), Is(0), Arg(1)]),
    Alias::new("zext.b", op::ANDI,  &[Arg(0), Arg(1), Is(255)]),
    Alias::new("seqz",   op::SLTIU, &[Arg(0), Arg(1), Is(1)]),
    Alias::new("snez",   op::SLTU,  &[Arg(0), Is(0), Arg(1)]),
    Alias::new("sltz",   op::SLT,   &[Arg(0), Arg(1), Is(0)]),
    Alias::new("sgtz",   op::SLT,   &[Arg(0), Is(0), Arg(1)]),
    Alias::new("beqz",   op::BEQ,   &[Arg(0), Is(0), Arg(1)]),
    Alias::new("bnez",   op::BNE,   &[Arg(0), Is(0), Arg(1)]),
    Alias::new("blez",   op::BGE,   &[Is(0), Arg(0), Arg(1)]),
    Alias::new("bgez",   op::BGE,   &[Arg(0), Is(0), Arg(1)]),
    Alias::new("bltz",   op::BLT,   &[Arg(0), Is(0), Arg(1)]),
    Alias::new("bgtz",   op::BLT,   &[Is(0), Arg(0), Arg(1)]),
    Alias::new("j",      op::JAL,   &[Is(0), Arg(0)]).with_flags(JUMP),
    Alias::new("jal",    op::JAL,   &[Is(1), Arg(0)]),
    Alias::new("ret",    op::JALR,  &[Is(0), Is(0), Is(1)]).with_flags(RETURN),
    Alias::new("jr",     op::JALR,  &[Is(0), Is(0), Arg(0)]),
    Alias::new("jr",     op::JALR,  &[Is(0), Arg(0), Arg(1)]).with_flags(JUMP.union(F::INDIRECT_BRANCH)),
    Alias::new("jalr",   op::JALR,  &[Is(1), Is(0), Arg(0)]),
    Alias::new("jalr",   op::JALR,  &[Arg(0), Is(0), Arg(1)]),
    Alias::new("jalr",   op::JALR,  &[Is(1), Arg(0), Arg(1)]),
    Alias::new("fence",  op::FENCE, &[Is(15), Is(15)]),
    Alias::new("jalr",   op::JALR,  &[Arg(0), Arg(2), Arg(1)]).unprinted(),
    Alias::new("bgt",    op::BLT,   &[Arg(1), Arg(0), Arg(2)]).unprinted(),
    Alias::new("ble",    op::BGE,   &[Arg(1), Arg(0), Arg(2)]).unprinted(),
    Alias::new("bgtu",   op::BLTU,  &[Arg(1), Arg(0), Arg(2)]).unprinted(),
    Alias::new("bleu",   op::BGEU,  &[Arg(1), Arg(0), Arg(2)]).unprinted(),
    Alias::new("sgt",    op::SLT,   &[Arg(0), Arg(2), Arg(1)]).unprinted(),
    Alias::new("sgtu",   op::SLTU,  &[Arg(0), Arg(2), Arg(1)]).unprinted(),
];
