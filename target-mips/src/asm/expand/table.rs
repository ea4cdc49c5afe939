//! The list of macros, and which builder each one's operands go to.

use mc_core::{Context, MCInst, Opcode, Operand};

use super::Expansion;
use crate::asm::MipsBackend;
use crate::asm::matcher;
use crate::asm::operand::Kind;
use crate::asm::syntax::MipsSyntax;
use crate::isa::fields;
use crate::op::*;
use crate::reg::{Class, Gpr, RA, ZERO};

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

/// A relation, and whether it is between unsigned numbers.
pub(super) type Comparison = (Relation, bool);

#[derive(Clone, Copy, Debug)]
pub(in crate::asm) enum Macro {
    LoadImmediate(Wide),
    LoadAddress(Wide),
    LoadFloat(u8),
    /// A load, store or cache operation with an address that its offset field cannot hold.
    Access(Opcode),
    /// `ld` and `sd`, which are two words with 32-bit registers.
    Doubleword(Opcode, Opcode),
    /// `l.d` and `s.d`, which are two words on MIPS I.
    Double(Opcode, Opcode),
    /// The plain instruction, and the two that each move a part.
    Unaligned(Opcode, Opcode, Opcode),
    UnalignedHalf(Opcode),
    /// A register operation with a constant: the operation, and its form with an immediate.
    Immediate(Opcode, Opcode),
    Set(Comparison),
    /// Its flag says whether it is a branch-likely.
    Branch(Comparison, bool),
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
    Call,
}

#[rustfmt::skip]
pub(in crate::asm) static MACROS: &[(&str, Macro)] = {
    use {Macro::*, Relation::*};
    &[
        ("li", LoadImmediate(false)), ("dli", LoadImmediate(true)), ("la", LoadAddress(false)), ("dla", LoadAddress(true)),
        ("li.s", LoadFloat(4)), ("li.d", LoadFloat(8)), ("j", Jump), ("jal", Call),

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
        ("lwm", Access(LWM32)), ("swm", Access(SWM32)), ("swp", Access(SWP)),
        ("ulw", Unaligned(LW, LWL, LWR)), ("usw", Unaligned(SW, SWL, SWR)), ("uld", Unaligned(LD, LDL, LDR)), ("usd", Unaligned(SD, SDL, SDR)),
        ("ulh", UnalignedHalf(LH)), ("ulhu", UnalignedHalf(LHU)), ("ush", UnalignedHalf(SH)),

        ("add", Immediate(ADD, ADDI)), ("addu", Immediate(ADDU, ADDIU)), ("dadd", Immediate(DADD, DADDI)), ("daddu", Immediate(DADDU, DADDIU)),
        ("sub", Immediate(SUB, ADDI)), ("subu", Immediate(SUBU, ADDIU)), ("dsub", Immediate(DSUB, DADDI)), ("dsubu", Immediate(DSUBU, DADDIU)),
        ("and", Immediate(AND, ANDI)), ("or", Immediate(OR, ORI)), ("xor", Immediate(XOR, XORI)), ("nor", Immediate(NOR, ORI)),
        ("slt", Immediate(SLT, SLTI)), ("sltu", Immediate(SLTU, SLTIU)),
        ("seq", Set((Equal, false))), ("sne", Set((NotEqual, false))),
        ("sle", Set((LessOrEqual, false))), ("sgt", Set((Greater, false))), ("sge", Set((GreaterOrEqual, false))),
        ("sleu", Set((LessOrEqual, true))), ("sgtu", Set((Greater, true))), ("sgeu", Set((GreaterOrEqual, true))),

        ("beq", Branch((Equal, false), false)), ("beql", Branch((Equal, false), true)),
        ("bne", Branch((NotEqual, false), false)), ("bnel", Branch((NotEqual, false), true)),
        ("blt", Branch((Less, false), false)), ("bltl", Branch((Less, false), true)),
        ("bltu", Branch((Less, true), false)), ("bltul", Branch((Less, true), true)),
        ("ble", Branch((LessOrEqual, false), false)), ("blel", Branch((LessOrEqual, false), true)),
        ("bleu", Branch((LessOrEqual, true), false)), ("bleul", Branch((LessOrEqual, true), true)),
        ("bgt", Branch((Greater, false), false)), ("bgtl", Branch((Greater, false), true)),
        ("bgtu", Branch((Greater, true), false)), ("bgtul", Branch((Greater, true), true)),
        ("bge", Branch((GreaterOrEqual, false), false)), ("bgel", Branch((GreaterOrEqual, false), true)),
        ("bgeu", Branch((GreaterOrEqual, true), false)), ("bgeul", Branch((GreaterOrEqual, true), true)),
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

fn gpr(kind: Kind) -> Option<Gpr> {
    if let Kind::Register((None | Some(Class::Gpr), index)) = kind { Some(Gpr(index)) } else { None }
}

fn source(kind: Kind) -> Option<Source> {
    Some(match kind {
        Kind::Number(number) | Kind::Constant(number) => Source::Value(number.into()),
        Kind::Unknown(value) => Source::Value(value),
        Kind::Half(half) => Source::Half(i64::from(half).into()),
        Kind::Specified(value) => Source::Half(value),
        _ => Source::Register(gpr(kind)?),
    })
}

fn address(args: &[Kind]) -> Option<Address> {
    let (offset, base) = match *args {
        [offset] => (source(offset)?, ZERO),
        [offset, Kind::Base(base)] => (source(offset)?, Gpr(base)),
        _ => return None,
    };
    (!matches!(offset, Source::Register(_))).then_some((offset, base))
}

impl Macro {
    /// Whether its first operand is a result, which may stand for the second operand too.
    pub fn computes(self) -> bool {
        use Macro::*;
        matches!(
            self,
            Immediate(..)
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
            Self::Jump | Self::Call => backend.is_pic,
            Self::Doubleword(..) => !syntax.modes.wide_registers,
            _ => false,
        }
    }

    /// Whether the sequence is right although an operand is the scratch register: it is only loaded,
    /// or is compared with another register in one step.
    pub(super) fn may_name_scratch(self, args: &[Kind], scratch: Option<Gpr>) -> bool {
        match (self, args) {
            (Self::Branch(..), [_, Kind::Register(_), _]) => true,
            (Self::Access(opcode), [_, .., last]) => {
                let only_written = crate::isa::row(opcode).is_some_and(|row| {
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
            Self::Branch(..) => "rs, rt or value, label",
            Self::Absolute(_) => "rd, rs",
            Self::Jump | Self::Call => "label",
            _ if self.computes() => "rd, rs, rt or value",
            _ => "register, address",
        }
    }

    /// Adds the steps for `args`; `None` if they are not this macro's operands.
    pub(super) fn build(
        self,
        code: &mut Expansion,
        syntax: &MipsSyntax,
        args: &[Kind],
        context: &mut Context,
    ) -> Option<()> {
        let mut operand =
            |field, kind| matcher::operand(field, kind, syntax.settings.numbers_are_addresses, context);
        match (self, args) {
            (Self::LoadImmediate(wide), &[register, value]) => {
                code.load_immediate(gpr(register)?, source(value)?, wide, context)?
            }
            (Self::LoadAddress(wide), [register, rest @ ..]) => {
                code.load_address(gpr(*register)?, address(rest)?, wide, context)
            }
            (Self::Access(opcode), [first, rest @ ..]) => {
                let first = operand(&crate::isa::row(opcode)?.fields[0], *first)?;
                code.access(opcode, first, address(rest)?, context);
            }
            (Self::Doubleword(whole, _), [register, rest @ ..]) if code.wide_registers => {
                code.access(whole, gpr(*register)?.into(), address(rest)?, context)
            }
            (Self::Doubleword(_, half), [register, rest @ ..]) => code.access_pair(
                half,
                Class::Gpr.reg(gpr(*register)?.index().into()),
                address(rest)?,
                context,
            ),
            (Self::Double(whole, half), [register, rest @ ..]) => match operand(&fields::ft_d, *register)? {
                Operand::Reg(register) if !code.subtarget.has(crate::feature::MIPS2) => {
                    code.access_pair(half, register, address(rest)?, context)
                }
                register => code.access(whole, register, address(rest)?, context),
            },
            (Self::Unaligned(plain, left, right), [register, rest @ ..]) => {
                code.unaligned([plain, left, right], gpr(*register)?, address(rest)?, context)
            }
            (Self::UnalignedHalf(plain), [register, rest @ ..]) => {
                code.unaligned_half(plain, gpr(*register)?, address(rest)?, context)
            }
            (Self::Branch(comparison, likely), &[left, right, target]) => {
                let target = operand(&fields::to, target)?;
                code.branch(comparison, likely, (gpr(left)?, source(right)?), target, context)?;
            }
            (Self::Trap(register, immediate), &[left, right]) => {
                code.trap([register, immediate], gpr(left)?, source(right)?, context)?
            }
            (Self::UpperBit(opcode, place), _) => {
                let fields = crate::isa::row(opcode)?.fields;
                let (Kind::Number(bit @ 32..64) | Kind::Constant(bit @ 32..64)) =
                    *args.get(place).filter(|_| args.len() == fields.len())?
                else {
                    return None;
                };
                let mut inst =
                    fields.iter().zip(args).try_fold(MCInst::new(opcode), |inst, (field, kind)| {
                        Some(inst.with(operand(field, *kind)?))
                    })?;
                inst.set_operand(place, bit - 32);
                code.push(inst);
            }
            (Self::Absolute(wide), &[result, value]) => code.absolute(gpr(result)?, gpr(value)?, wide),
            (Self::Truncate(truncate, convert), &[result, value, scratch]) => {
                code.truncate(
                    [truncate, convert],
                    [operand(&fields::fd_s, result)?, operand(&fields::fs_s, value)?],
                    gpr(scratch)?,
                );
            }
            (Self::Jump, &[target]) if code.is_pic && gpr(target).is_none() && !syntax.is_exact(target) => {
                code.op(BEQ, ZERO, ZERO, operand(&fields::to, target)?)
            }
            (Self::Call, &[target]) if code.is_pic && syntax.is_exact(target) => return None,
            (Self::Call, &[target]) => code.call(RA, source(target)?, syntax, context)?,
            (Self::Call, &[link, target]) => code.call(gpr(link)?, source(target)?, syntax, context)?,
            (_, &[result, left, right]) => {
                code.compute(self, gpr(result)?, gpr(left)?, source(right)?, context)?
            }
            _ => return None,
        }
        Some(())
    }
}

/// `rs, rt, code`, `rs, code` or `code` as the four fields of a `udi`.
pub(super) fn user_defined(opcode: Opcode, args: &[Kind]) -> Option<MCInst> {
    let [registers @ .., Kind::Number(code) | Kind::Constant(code)] = args else { return None };
    let width = 20usize.checked_sub(5 * registers.len()).filter(|width| code >> width == 0)?;
    let high = registers
        .iter()
        .try_fold(0, |bits, register| Some(bits << 5 | i64::from(gpr(*register)?.index())))?;
    let field = |place: u32| (high << width | code) >> (5 * place) & 31;
    Some(
        [3, 2, 1]
            .into_iter()
            .fold(MCInst::new(opcode), |inst, place| inst.with(Gpr(field(place) as u8)))
            .with(field(0)),
    )
}

impl MipsSyntax {
    /// Under `.set nomacro`, a jump to a number is a disassembled word, whose relocation stands apart.
    fn is_exact(&self, target: Kind) -> bool {
        !self.modes.macros && matches!(target, Kind::Number(_))
    }
}
