//! The list of macros, and what is known of each.

use mc_core::{MCInst, Opcode, Operand};

use crate::asm::MipsBackend;
use crate::asm::operand::Kind;
use crate::asm::syntax::MipsSyntax;
use crate::op::*;
use crate::reg::{Class, Gpr, ZERO};
use crate::{build, isa};

/// Whether an operation works on 64 bits.
pub(super) type Wide = bool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::asm) enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::asm) struct Comparison {
    pub relation: Relation,
    pub unsigned: bool,
}

const fn signed(relation: Relation) -> Comparison {
    Comparison { relation, unsigned: false }
}

const fn unsigned(relation: Relation) -> Comparison {
    Comparison { relation, unsigned: true }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::asm) enum Macro {
    LoadImmediate(Wide),
    LoadAddress(Wide),
    /// The same for a function that is about to be called.
    LoadCallee(Wide),
    LoadFloat(u8),
    /// A load, store or cache operation with an address that its offset field cannot hold.
    Access(Opcode),
    /// `llwp` and its kin, which take two registers and no offset.
    Linked(Opcode),
    /// `ld` and `sd`, which are two words with 32-bit registers.
    Doubleword(Opcode, Opcode),
    /// `l.d` and `s.d`, which are two words on MIPS I and the R5900.
    Double(Opcode, Opcode),
    /// The plain instruction, and the two that each move a part.
    Unaligned(Opcode, Opcode, Opcode),
    UnalignedHalf(Opcode),
    /// The two instructions that each move a part of a VFPU quad.
    #[cfg(feature = "vendors")]
    UnalignedQuad(Opcode, Opcode),
    /// A register operation with a constant: the operation, and its form with an immediate.
    Immediate(Opcode, Opcode),
    /// `daddi` in microMIPS, where it has only 10 bits.
    AddWideImmediate,
    Set(Comparison),
    Branch(Comparison),
    Likely(Comparison),
    Trap(Opcode, Opcode),
    Multiply(Wide),
    MultiplyChecked {
        wide: Wide,
        unsigned: bool,
    },
    /// The instruction before Release 6, where its result is taken from, and the one of Release 6.
    Divide(Opcode, Opcode, Opcode),
    Absolute(Wide),
    Rotate {
        wide: Wide,
        left: bool,
    },
    /// A 64-bit shift by 32 or more.
    LongShift(Opcode),
    /// `balign` by 0 or 2 bytes, which the instruction leaves unpredictable.
    ByteAlign,
    /// One of Octeon's instructions with a bit number of 32 or more, which is that operand.
    UpperBit(Opcode, usize),
    Truncate(Opcode, Opcode),
    /// `udi` with fewer registers, whose fields then belong to its code.
    UserDefined,
    Jump,
    /// `jal`, or `jals`, whose delay slot has 16 bits.
    Call {
        short_slot: bool,
    },
}

#[rustfmt::skip]
pub(in crate::asm) static MACROS: &[(&str, Macro)] = {
    use {Macro::*, Relation::*};
    &[
        ("li", LoadImmediate(false)), ("dli", LoadImmediate(true)), ("la", LoadAddress(false)), ("dla", LoadAddress(true)),
        ("li.s", LoadFloat(4)), ("li.d", LoadFloat(8)), ("j", Jump), ("lca", LoadCallee(false)), ("dlca", LoadCallee(true)),
        ("jal", Call { short_slot: false }), ("jals", Call { short_slot: true }),

        ("lb", Access(LB)), ("lbu", Access(LBU)), ("lh", Access(LH)), ("lhu", Access(LHU)), ("lw", Access(LW)), ("lwu", Access(LWU)),
        ("sb", Access(SB)), ("sh", Access(SH)), ("sw", Access(SW)), ("ld", Doubleword(LD, LW)), ("sd", Doubleword(SD, SW)),
        ("lwl", Access(LWL)), ("lwr", Access(LWR)), ("ldl", Access(LDL)), ("ldr", Access(LDR)),
        ("swl", Access(SWL)), ("swr", Access(SWR)), ("sdl", Access(SDL)), ("sdr", Access(SDR)),
        ("ll", Access(LL)), ("lld", Access(LLD)), ("sc", Access(SC)), ("scd", Access(SCD)), ("cache", Access(CACHE)), ("pref", Access(PREF)),
        ("lwc1 l.s", Access(LWC1)), ("swc1 s.s", Access(SWC1)), ("ldc1", Access(LDC1)), ("sdc1", Access(SDC1)),
        ("l.d", Double(LDC1, LWC1)), ("s.d", Double(SDC1, SWC1)),
        ("lwc0", Access(LWC0)), ("swc0", Access(SWC0)), ("lwc2", Access(LWC2)), ("swc2", Access(SWC2)), ("ldc2", Access(LDC2)), ("sdc2", Access(SDC2)),
        ("lwc3", Access(LWC3)), ("swc3", Access(SWC3)), ("ldc3", Access(LDC3)), ("sdc3", Access(SDC3)),
        ("lbe", Access(LBE)), ("lbue", Access(LBUE)), ("lhe", Access(LHE)), ("lhue", Access(LHUE)), ("lwe", Access(LWE)), ("lle", Access(LLE)),
        ("sbe", Access(SBE)), ("she", Access(SHE)), ("swe", Access(SWE)), ("sce", Access(SCE)), ("cachee", Access(CACHEE)), ("prefe", Access(PREFE)),
        ("lwle", Access(LWLE)), ("lwre", Access(LWRE)), ("swle", Access(SWLE)), ("swre", Access(SWRE)), ("saa", Access(SAA)), ("saad", Access(SAAD)),
        ("lwm", Access(LWM32)), ("swm", Access(SWM32)), ("ldm", Access(LDM)), ("sdm", Access(SDM)),
        ("lwp", Access(LWP)), ("swp", Access(SWP)), ("ldp", Access(LDP)), ("sdp", Access(SDP)),
        ("llwp", Linked(LLWP)), ("lldp", Linked(LLDP)), ("llwpe", Linked(LLWPE)), ("scwp", Linked(SCWP)), ("scdp", Linked(SCDP)), ("scwpe", Linked(SCWPE)),
        #[cfg(feature = "vendors")] ("lq", Access(LQ)),
        #[cfg(feature = "vendors")] ("sq", Access(SQ)),
        #[cfg(feature = "vendors")] ("aclr", Access(ACLR)),
        #[cfg(feature = "vendors")] ("aset", Access(ASET)),
        ("ulw", Unaligned(LW, LWL, LWR)), ("usw", Unaligned(SW, SWL, SWR)), ("uld", Unaligned(LD, LDL, LDR)), ("usd", Unaligned(SD, SDL, SDR)),
        ("ulh", UnalignedHalf(LH)), ("ulhu", UnalignedHalf(LHU)), ("ush", UnalignedHalf(SH)),

        ("add", Immediate(ADD, ADDI)), ("addu", Immediate(ADDU, ADDIU)), ("dadd", Immediate(DADD, DADDI)), ("daddu", Immediate(DADDU, DADDIU)),
        ("sub", Immediate(SUB, ADDI)), ("subu", Immediate(SUBU, ADDIU)), ("dsub", Immediate(DSUB, DADDI)), ("dsubu", Immediate(DSUBU, DADDIU)),
        ("and", Immediate(AND, ANDI)), ("or", Immediate(OR, ORI)), ("xor", Immediate(XOR, XORI)), ("nor", Immediate(NOR, ORI)),
        ("slt", Immediate(SLT, SLTI)), ("sltu", Immediate(SLTU, SLTIU)), ("daddi", AddWideImmediate),
        ("seq", Set(signed(Equal))), ("sne", Set(signed(NotEqual))),
        ("sle", Set(signed(LessOrEqual))), ("sgt", Set(signed(Greater))), ("sge", Set(signed(GreaterOrEqual))),
        ("sleu", Set(unsigned(LessOrEqual))), ("sgtu", Set(unsigned(Greater))), ("sgeu", Set(unsigned(GreaterOrEqual))),

        ("beq", Branch(signed(Equal))), ("beql", Likely(signed(Equal))),
        ("bne", Branch(signed(NotEqual))), ("bnel", Likely(signed(NotEqual))),
        ("blt", Branch(signed(Less))), ("bltl", Likely(signed(Less))),
        ("bltu", Branch(unsigned(Less))), ("bltul", Likely(unsigned(Less))),
        ("ble", Branch(signed(LessOrEqual))), ("blel", Likely(signed(LessOrEqual))),
        ("bleu", Branch(unsigned(LessOrEqual))), ("bleul", Likely(unsigned(LessOrEqual))),
        ("bgt", Branch(signed(Greater))), ("bgtl", Likely(signed(Greater))),
        ("bgtu", Branch(unsigned(Greater))), ("bgtul", Likely(unsigned(Greater))),
        ("bge", Branch(signed(GreaterOrEqual))), ("bgel", Likely(signed(GreaterOrEqual))),
        ("bgeu", Branch(unsigned(GreaterOrEqual))), ("bgeul", Likely(unsigned(GreaterOrEqual))),
        ("teq", Trap(TEQ, TEQI)), ("tne", Trap(TNE, TNEI)), ("tge", Trap(TGE, TGEI)), ("tgeu", Trap(TGEU, TGEIU)),
        ("tlt", Trap(TLT, TLTI)), ("tltu", Trap(TLTU, TLTIU)),

        ("mul", Multiply(false)), ("dmul", Multiply(true)),
        ("mulo", MultiplyChecked { wide: false, unsigned: false }), ("mulou", MultiplyChecked { wide: false, unsigned: true }),
        ("dmulo", MultiplyChecked { wide: true, unsigned: false }), ("dmulou", MultiplyChecked { wide: true, unsigned: true }),
        ("div", Divide(DIV, MFLO, DIV_R6)), ("rem", Divide(DIV, MFHI, MOD)), ("divu", Divide(DIVU, MFLO, DIVU_R6)), ("remu", Divide(DIVU, MFHI, MODU)),
        ("ddiv", Divide(DDIV, MFLO, DDIV_R6)), ("drem", Divide(DDIV, MFHI, DMOD)),
        ("ddivu", Divide(DDIVU, MFLO, DDIVU_R6)), ("dremu", Divide(DDIVU, MFHI, DMODU)),
        ("abs", Absolute(false)), ("dabs", Absolute(true)),
        ("rol rotl", Rotate { wide: false, left: true }), ("ror rotr", Rotate { wide: false, left: false }),
        ("drol drotl", Rotate { wide: true, left: true }), ("dror drotr", Rotate { wide: true, left: false }),
        ("dsll", LongShift(DSLL32)), ("dsrl", LongShift(DSRL32)), ("dsra", LongShift(DSRA32)),
        ("bbit0", UpperBit(BBIT032, 1)), ("bbit1", UpperBit(BBIT132, 1)), ("cins", UpperBit(CINS32, 2)), ("exts", UpperBit(EXTS32, 2)),
        ("balign", ByteAlign),
        ("udi0 udi1 udi2 udi3 udi4 udi5 udi6 udi7 udi8 udi9 udi10 udi11 udi12 udi13 udi14 udi15", UserDefined),
        ("trunc.w.s", Truncate(TRUNC_W_S, CVT_W_S)), ("trunc.w.d", Truncate(TRUNC_W_D, CVT_W_D)),
    ]
};

/// The mnemonic under which a step of the macro `name` may become a 16-bit instruction. GNU as leaves the others long.
pub(super) fn shortened_as<'a>(inst: &MCInst, name: Option<&'a str>) -> Option<&'a str> {
    match inst.opcode() {
        ADDIU => name.filter(|name| *name == "li"),
        OR if inst.operand(2) == Some(ZERO.into()) => Some("move"),
        SLL if *inst == build::nop() => Some("nop"),
        JALR => Some("jalr"),
        JALRS => Some("jalrs"),
        BREAK => Some("break"),
        MFLO | MFHI => Some("mflo"),
        _ => None,
    }
}

/// The macro that does with any value what the instruction `mnemonic` does with 16 bits.
pub(in crate::asm) fn taking_any_value(mnemonic: &str) -> Option<&'static str> {
    MACROS.iter().find_map(|&(name, kind)| {
        let short = match kind {
            Macro::Immediate(_, immediate) => immediate,
            Macro::LoadImmediate(_) => LUI,
            _ => return None,
        };
        (isa::row(short)?.mnemonic == mnemonic).then_some(name)
    })
}

/// The last operand of a computation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Register(Gpr),
    /// A number, or an expression that must turn out to be one.
    Value(Operand),
    /// What a relocation operator gives.
    Half(Operand),
}

/// An offset and a base.
pub(super) type Address = (Source, Gpr);

impl Macro {
    /// Whether its first operand is a result, which may stand for the second operand too.
    pub fn computes(self) -> bool {
        use Macro::*;
        matches!(
            self,
            Immediate(..)
                | AddWideImmediate
                | Set(_)
                | Multiply(_)
                | MultiplyChecked { .. }
                | Divide(..)
                | Absolute(_)
                | Rotate { .. }
                | LongShift(_)
        )
    }

    /// The size of the floating-point literal that is its last operand.
    #[inline]
    pub fn float_size(self) -> Option<u8> {
        if let Self::LoadFloat(size) = self { Some(size) } else { None }
    }

    /// Whether it is meant even where the instruction of its name would fit.
    #[inline]
    pub fn replaces_instruction(self, syntax: &MipsSyntax, backend: &MipsBackend) -> bool {
        match self {
            Self::Jump | Self::Call { .. } => backend.is_pic,
            Self::Doubleword(..) => !super::moves_doublewords(syntax, backend),
            _ => false,
        }
    }

    /// The instruction that it comes to, with the same operands, if the last is a number which that can hold.
    pub fn immediate_twin(self) -> Option<Opcode> {
        match self {
            Self::Immediate(ADD | ADDU | DADD | DADDU | AND | OR | XOR | SLT | SLTU, immediate) => {
                Some(immediate)
            }
            _ => None,
        }
    }

    /// Whether the sequence is right although an operand is the scratch register: it is only loaded,
    /// or is compared with another register in one step.
    pub(super) fn may_name_scratch(self, args: &[Kind], scratch: Option<Gpr>) -> bool {
        match (self, args) {
            (Self::Branch(_) | Self::Likely(_), [_, Kind::Register(_), _]) => true,
            (Self::Access(opcode), [_, .., last]) => {
                let only_written = isa::row(opcode).is_some_and(|row| {
                    !row.fields[0].info.is_use() || row.fields[0].class() != Some(Class::Gpr)
                });
                only_written && !matches!(*last, Kind::Base(base) if Some(Gpr(base)) == scratch)
            }
            _ => false,
        }
    }

    /// Its operands, for a message.
    pub fn operands(self) -> &'static str {
        match self {
            Self::LoadImmediate(_) | Self::LoadFloat(_) => "register, value",
            Self::Branch(_) | Self::Likely(_) => "rs, rt or value, label",
            Self::Absolute(_) => "rd, rs",
            Self::Linked(_) => "rt, rd, address",
            Self::Jump | Self::Call { .. } => "label",
            _ if self.computes() => "rd, rs, rt or value",
            _ => "register, address",
        }
    }
}
