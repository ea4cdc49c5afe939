//! What a row of the instruction tables is, and the words that its last two columns use.

pub(crate) use mc_core::kit::OPERANDS;
use mc_core::{Features, InstFlags as F, MCInstrDesc, Reg, kit};

use super::field::{Field, Mips};
use super::operation::Operation;
pub(super) use super::operation::Operation::*;
pub(crate) use super::rule::Rule;
use crate::feature;
use crate::reg::{Class, DSP_CONTROL, FCSR, HI, LO, MSACSR};

pub(crate) type Row = kit::Row<Mips>;

pub(super) const fn make_row(
    desc: MCInstrDesc,
    mnemonic: &'static str,
    fields: &'static [Field],
    bits: u32,
    isa: Isa,
    traits: Traits,
) -> Row {
    let mut required = isa.required;
    // A compressed encoding has only its own rows, and microMIPS those that its tables move.
    let excluded = isa.excluded.union(feature::COMPRESSED.without(required));
    let mut rest = fields;
    while let [field, later @ ..] = rest {
        if let Some(Class::Fpr | Class::Fcc | Class::FpControl) = field.class() {
            required = required.union(feature::FPU);
            if field.info.bits() == 64 {
                required = required.union(feature::DOUBLE);
            }
        }
        rest = later;
    }
    let desc = desc.with_flags(traits.flags).with_implicit(traits.uses, traits.defs);
    let desc = desc.with_features(required, excluded).with_substitutes(isa.substitutes, isa.substituted);
    if required.contains(feature::MIPS16) && bits >> 16 == 0 {
        return Row::new(desc.with_size(2), mnemonic, fields, bits, traits);
    }
    if !isa.is_short {
        return Row::new(desc.with_size(4), mnemonic, fields, bits, traits);
    }
    // In microMIPS, a 16-bit instruction is the high half of its word.
    let mut row = Row::new(desc.with_size(2), mnemonic, fields, bits << 16, traits);
    row.mask &= 0xffff_0000;
    row
}

/// Which processors have an instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Isa {
    required: Features,
    excluded: Features,
    /// Any of these stands in for the `substituted` part of what is required.
    substitutes: Features,
    substituted: Features,
    /// The instruction has 16 bits.
    is_short: bool,
}

impl Isa {
    pub const fn since(required: Features) -> Self {
        const NONE: Features = Features::NONE;
        Self { required, excluded: NONE, substitutes: NONE, substituted: NONE, is_short: false }
    }

    /// Also where `other` is, which is one feature. What [`Self::and`] adds later is still required there.
    pub const fn or(self, other: Self) -> Self {
        Self { substitutes: self.substitutes.union(other.required), substituted: self.required, ..self }
    }

    /// Where the ISA `other` is present too.
    pub const fn and(self, other: Self) -> Self {
        Self { required: self.required.union(other.required), ..self }
    }

    /// Removed by the ISA or the processor `later`.
    pub const fn until(self, later: Self) -> Self {
        Self { excluded: self.excluded.union(later.required), ..self }
    }

    /// Removed by Release 6.
    pub const fn old(self) -> Self {
        self.until(R6)
    }

    pub const fn includes(self, features: Features) -> bool {
        let has_substitute = features.intersects(self.substitutes);
        let granted = if has_substitute { self.substituted } else { Features::NONE };
        features.union(granted).contains(self.required) && !features.intersects(self.excluded)
    }
}

pub(super) const I: Isa = Isa::since(Features::NONE);
pub(super) const II: Isa = Isa::since(feature::MIPS2);
pub(super) const III: Isa = Isa::since(feature::MIPS3);
pub(super) const IV: Isa = Isa::since(feature::MIPS4);
pub(super) const R1: Isa = Isa::since(feature::MIPS32);
pub(super) const R2: Isa = Isa::since(feature::R2);
pub(super) const R5: Isa = Isa::since(feature::R5);
pub(super) const R6: Isa = Isa::since(feature::R6);
pub(super) const R1_64: Isa = Isa::since(feature::MIPS32.union(feature::MIPS3));
pub(super) const R2_64: Isa = Isa::since(feature::R2.union(feature::MIPS3));
pub(super) const R6_64: Isa = Isa::since(feature::R6.union(feature::MIPS3));
pub(super) const III_R1: Isa = Isa::since(feature::MIPS3_OR_32);
pub(super) const IV_R1: Isa = Isa::since(feature::MIPS4_OR_32);
pub(super) const III_R2: Isa = Isa::since(feature::MIPS3_OR_R2);
pub(super) const IV_R2: Isa = Isa::since(feature::MIPS4_OR_R2);
pub(super) const V_R2: Isa = Isa::since(feature::MIPS5_OR_R2);
pub(super) const MSA_R6: Isa = Isa::since(feature::MSA_OR_R6);
pub(super) const EVA_R6: Isa = Isa::since(feature::EVA_OR_R6);
pub(super) const MSA: Isa = Isa::since(feature::MSA);
pub(super) const MSA_64: Isa = MSA.and(III);
pub(super) const DSP: Isa = Isa::since(feature::DSP);
pub(super) const DSP_R2: Isa = Isa::since(feature::DSP_R2);
pub(super) const DSP_R3: Isa = Isa::since(feature::DSP_R3);
pub(super) const DSP_64: Isa = DSP.and(III);
pub(super) const MT: Isa = Isa::since(feature::MT);
pub(super) const EVA: Isa = Isa::since(feature::EVA);
pub(super) const VIRT: Isa = Isa::since(feature::VIRT);
pub(super) const XPA: Isa = Isa::since(feature::XPA);
pub(super) const CRC: Isa = Isa::since(feature::CRC);
pub(super) const GINV: Isa = Isa::since(feature::GINV);
pub(super) const MIPS3D: Isa = Isa::since(feature::MIPS3D);
pub(super) const OCTEON: Isa = Isa::since(feature::OCTEON);
pub(super) const OCTEON_PLUS: Isa = Isa::since(feature::OCTEON_PLUS);
pub(super) const OWN_SLOTS: Isa = Isa::since(feature::OWN_SLOTS);
pub(super) const UNKNOWN_VENDOR: Isa = Isa::since(feature::UNKNOWN_VENDOR);
pub(super) const R5900: Isa = Isa::since(feature::R5900);
pub(super) const ALLEGREX: Isa = Isa::since(feature::ALLEGREX);
pub(super) const RSP: Isa = Isa::since(feature::RSP);
pub(super) const R3900: Isa = Isa::since(feature::R3900);
pub(super) const R4650: Isa = Isa::since(feature::R4650);
pub(super) const VR5400: Isa = Isa::since(feature::VR5400);
pub(super) const VR5500: Isa = Isa::since(feature::VR5500);
pub(super) const LOONGSON_2E: Isa = Isa::since(feature::LOONGSON_2E);
pub(super) const LOONGSON_2F: Isa = Isa::since(feature::LOONGSON_2F);
pub(super) const SMARTMIPS: Isa = Isa::since(feature::SMARTMIPS);
pub(super) const OCTEON2: Isa = Isa::since(feature::OCTEON2);
// What several vendors took from a later ISA.
pub(super) const LIKELY: Isa = II.or(R3900);
pub(super) const MOVES_IF: Isa = IV_R1.or(R5900).or(ALLEGREX).or(LOONGSON_2E).or(LOONGSON_2F);
pub(super) const ROTATES: Isa = R2.or(VR5400).or(VR5500).or(SMARTMIPS).or(ALLEGREX);
pub(super) const ROTATES_64: Isa = R2_64.or(VR5400).or(VR5500);
pub(super) const PAIRED: Isa = V_R2.or(LOONGSON_2F);
pub(super) const MICRO: Isa = Isa::since(feature::MICROMIPS);
pub(super) const MICRO_R3: Isa = MICRO.old();
pub(super) const MICRO_R6: Isa = MICRO.and(R6);
pub(super) const SHORT: Isa = Isa { is_short: true, ..MICRO };

bitflags::bitflags! {
    /// What the assembler must know to keep old pipelines right, and to fill delay slots.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Pipeline: u16 {
        /// Reads `$hi` and `$lo` so early that the next instruction may write them.
        const KEEPS_PRODUCT = 256;
        /// Moves a value from a coprocessor, which arrives late.
        const FROM_COPROCESSOR = 1;
        /// Moves or loads a value to a coprocessor, which arrives late.
        const TO_COPROCESSOR = 2;
        /// Works on a coprocessor other than through its data registers.
        const COPROCESSOR = 4;
        /// Is not moved into a delay slot.
        const PINNED = 8;
        /// Transfers control or waits, so is kept out of a forbidden slot.
        const TRANSFERS = 16;
        /// Its return address counts on a delay slot of 16 bits, or of 32.
        const SHORT_SLOT = 32;
        const LONG_SLOT = 64;
        /// Changes the next instruction, which must therefore stay behind it.
        const PREFIX = 128;
    }
}

/// The instructions that a fault of some processor is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    #[cfg_attr(not(any(feature = "asm", feature = "vendors")), allow(dead_code))]
    Accumulate,
    #[cfg_attr(not(any(feature = "asm", feature = "vendors")), allow(dead_code))]
    WideAccumulate,
    Multiply,
    WideMultiply,
    Divide,
    ToHiLo,
    FromHiLo,
    ExceptionReturn,
    JumpThroughRegister,
    LoadLinked,
    StoreConditional,
    Sync,
    Prefetch,
    SquareRoot,
}

/// Which part of an element a load or store moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Portion {
    Whole,
    /// All of the aligned element that the address lies in.
    Aligned,
    /// Its bytes from the address on that go with the register's high end, or with its low end.
    Left,
    Right,
}

/// What an instruction does, beyond reading and writing its operands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    pub flags: F,
    pub uses: &'static [Reg],
    pub defs: &'static [Reg],
    #[cfg_attr(not(feature = "asm"), allow(dead_code))]
    pub operation: Operation,
    /// It branches if its two registers are equal, or its one register is 0, among other cases.
    pub is_taken_if_equal: bool,
    /// The size in memory of an element that it moves.
    pub bytes: u8,
    /// How many elements it moves, unless a list of registers says.
    pub elements: u8,
    pub portion: Portion,
    pub index_scale: u8,
    /// Its floating-point operand is the high half of a double.
    pub moves_high_half: bool,
    /// Its results may go to another thread's registers, so this thread's may all keep their values.
    pub may_write_elsewhere: bool,
    /// How many registers its condition code stands for, or else its first operand.
    pub reach: u8,
    pub rule: Rule,
    /// A word that breaks this rule is still the instruction, but what it does is unpredictable.
    pub predictable: Rule,
    pub pipeline: Pipeline,
    #[cfg_attr(not(feature = "asm"), allow(dead_code))]
    pub kind: Option<Kind>,
    /// Its mnemonic is also an integer instruction's, so a bare `$2` is no floating-point register in it.
    #[cfg_attr(not(feature = "asm"), allow(dead_code))]
    pub has_integer_name: bool,
    /// `$zero` is written before its two operands. Without that, its name is the macro that checks the divisor.
    pub follows_zero: bool,
    /// Whether the decoder tries it. A catch-all spelling would hide invalid words.
    pub is_decoded: bool,
}

impl Traits {
    /// Whether an assembler must not move it into a delay slot.
    #[cfg(feature = "asm")]
    pub const fn stays_out_of_slots(&self) -> bool {
        self.pipeline.contains(Pipeline::PINNED)
    }

    /// Whether it is as [`Self::pair`] says.
    #[cfg(feature = "asm")]
    pub const fn moves_pair(&self) -> bool {
        self.elements == 2 && self.reach == 2
    }

    /// What the instruction's own address is rounded down to, if it counts from that.
    pub const fn pc_alignment(&self) -> u8 {
        if self.bytes == 8 { 8 } else { 4 }
    }

    pub const fn with(self, flags: F) -> Self {
        Self { flags: self.flags.union(flags), ..self }
    }

    pub const fn rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    pub const fn predictable_if(self, predictable: Rule) -> Self {
        Self { predictable, ..self }
    }

    pub const fn pipeline(self, pipeline: Pipeline) -> Self {
        Self { pipeline: self.pipeline.union(pipeline), ..self }
    }

    pub const fn implicit(self, uses: &'static [Reg], defs: &'static [Reg]) -> Self {
        Self { uses, defs, ..self }
    }

    pub const fn computing(self, operation: Operation) -> Self {
        Self { operation, ..self }
    }

    pub const fn is(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    pub const fn taken_if_equal(self) -> Self {
        Self { is_taken_if_equal: true, ..self }
    }

    pub const fn likely(self) -> Self {
        self.with(F::ANNULS_DELAY_SLOT)
    }

    pub const fn links(self) -> Self {
        Self { defs: const { &[Class::Gpr.reg(31)] }, ..self }
    }

    pub const fn reaches(self, reach: u8) -> Self {
        Self { reach, ..self }
    }

    pub const fn times(self, elements: u8) -> Self {
        Self { elements, ..self }
    }

    /// It moves an element for its first operand, and one for the register after that.
    pub const fn pair(self) -> Self {
        self.times(2).reaches(2)
    }

    pub const fn aligned(self) -> Self {
        Self { portion: Portion::Aligned, ..self }
    }

    pub const fn left(self) -> Self {
        Self { portion: Portion::Left, ..self }
    }

    pub const fn right(self) -> Self {
        Self { portion: Portion::Right, ..self }
    }

    /// Its index counts elements.
    pub const fn scaled(self) -> Self {
        Self { index_scale: self.bytes, ..self }
    }

    pub const fn high_half(self) -> Self {
        Self { moves_high_half: true, ..self }
    }

    pub const fn undecoded(self) -> Self {
        Self { is_decoded: false, ..self }
    }

    pub const fn pinned(self) -> Self {
        self.pipeline(Pipeline::PINNED)
    }
}

pub(super) const PLAIN: Traits = Traits {
    flags: F::empty(),
    uses: &[],
    defs: &[],
    operation: Other,
    is_taken_if_equal: false,
    bytes: 0,
    elements: 1,
    portion: Portion::Whole,
    index_scale: 1,
    moves_high_half: false,
    may_write_elsewhere: false,
    reach: 1,
    rule: Rule::Any,
    predictable: Rule::Any,
    pipeline: Pipeline::empty(),
    kind: None,
    has_integer_name: false,
    follows_zero: false,
    is_decoded: true,
};
pub(super) const OVERFLOWS: Traits = PLAIN.with(F::MAY_TRAP);
pub(super) const COMPARES: Traits = PLAIN.with(F::COMPARE);
pub(super) const SYSTEM: Traits = PLAIN.with(F::UNMODELED_SIDE_EFFECTS);
pub(super) const THREADS: Traits = SYSTEM.pinned();
pub(super) const TO_THREAD: Traits = Traits { may_write_elsewhere: true, ..THREADS };
pub(super) const TRAPS: Traits = WAITS.with(F::MAY_TRAP);
pub(super) const WAITS: Traits = SYSTEM.pinned().pipeline(Pipeline::TRANSFERS);
pub(super) const RETURNS: Traits = WAITS.with(F::RETURN).with(F::TERMINATOR).with(F::BARRIER);
pub(super) const SETS_HI_LO: Traits = PLAIN.implicit(&[], &[HI, LO]);
pub(super) const DIVIDES: Traits = Traits { follows_zero: true, ..SETS_HI_LO.is(Kind::Divide) };
pub(super) const ACCUMULATES: Traits = PLAIN.implicit(&[HI, LO], &[HI, LO]);
pub(super) const ROUNDS: Traits = PLAIN.implicit(&[FCSR], &[FCSR]);
pub(super) const FP_COMPARES: Traits = ROUNDS.with(F::COMPARE);
pub(super) const FROM_FPU: Traits = PLAIN.pipeline(Pipeline::FROM_COPROCESSOR);
pub(super) const TO_FPU: Traits = PLAIN.pipeline(Pipeline::TO_COPROCESSOR);
pub(super) const COP: Traits = SYSTEM.pipeline(Pipeline::COPROCESSOR);
pub(super) const FROM_COP: Traits = COP.pipeline(Pipeline::FROM_COPROCESSOR);
pub(super) const TO_COP: Traits = COP.pipeline(Pipeline::TO_COPROCESSOR);
pub(super) const ANY_COP: Traits = COP.undecoded();
pub(super) const VECTOR_ROUNDS: Traits = PLAIN.implicit(&[MSACSR], &[MSACSR]);
pub(super) const VECTOR_COMPARES: Traits = VECTOR_ROUNDS.with(F::COMPARE);
pub(super) const READS_DSP: Traits = PLAIN.implicit(&[DSP_CONTROL], &[]);
pub(super) const SETS_DSP: Traits = PLAIN.implicit(&[DSP_CONTROL], &[DSP_CONTROL]);
/// It leaves `$ac0` unpredictable.
pub(super) const DSP_MULTIPLIES: Traits = PLAIN.implicit(&[DSP_CONTROL], &[DSP_CONTROL, HI, LO]);
pub(super) const STACK: Reg = Class::Gpr.reg(29);
pub(super) const ON_STACK: Traits = PLAIN.implicit(&[STACK], &[STACK]);

const TRANSFERS: Traits = PLAIN.pinned().pipeline(Pipeline::TRANSFERS);
pub(super) const BRANCH: Traits = TRANSFERS.with(F::BRANCH).with(F::TERMINATOR).with(F::DELAY_SLOT);
pub(super) const JUMP: Traits = BRANCH.with(F::BARRIER);
pub(super) const CALL: Traits = TRANSFERS.with(F::CALL).with(F::DELAY_SLOT);
pub(super) const COMPACT: Traits = TRANSFERS.with(F::BRANCH).with(F::TERMINATOR).with(F::FORBIDDEN_SLOT);
pub(super) const COMPACT_JUMP: Traits = TRANSFERS.with(F::BRANCH).with(F::TERMINATOR).with(F::BARRIER);
pub(super) const COMPACT_CALL: Traits = TRANSFERS.with(F::CALL).links();
pub(super) const COMPACT_CALL_IF: Traits = COMPACT_CALL.with(F::FORBIDDEN_SLOT).rule(Rule::NotZero(0));
pub(super) const SLOTLESS: Traits = TRANSFERS.with(F::BRANCH).with(F::TERMINATOR);
pub(super) const SHORT_CALL: Traits = CALL.pipeline(Pipeline::SHORT_SLOT);
pub(super) const POPS_AND_RETURNS: Traits = TRANSFERS
    .with(F::RETURN)
    .with(F::TERMINATOR)
    .with(F::BARRIER)
    .implicit(&[Class::Gpr.reg(31), STACK], &[STACK]);
pub(super) const LINKS_ONLY: Traits = TRANSFERS.with(F::DELAY_SLOT).links();

pub(super) const fn computes(operation: Operation) -> Traits {
    PLAIN.computing(operation)
}

pub(super) const fn loads(bytes: u8) -> Traits {
    Traits { bytes, ..PLAIN.with(F::MAY_LOAD) }
}

pub(super) const fn stores(bytes: u8) -> Traits {
    Traits { bytes, ..PLAIN.with(F::MAY_STORE) }
}

pub(super) const fn loads_cop(bytes: u8) -> Traits {
    loads(bytes).pipeline(Pipeline::TO_COPROCESSOR)
}

/// Defines a family's rows, its opcode constants and its builders. `$previous` is the family numbered before it.
/// A group with fields of its own names their module.
macro_rules! rows {
    (after $previous:expr; $($rows:tt)*) => {
        crate::isa::row::rows!(after $previous, with crate::isa::fields; $($rows)*);
    };
    (after $previous:expr, with $fields:path; $($rows:tt)*) => {
        use $fields as fields;

        use crate::isa::row::*;

        mc_core::rows!(Row = make_row, in mc_core::Arch::Mips, from $previous; $($rows)*);
    };
}

pub(super) use rows;
