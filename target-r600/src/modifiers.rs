//! The fields of an instruction that are not operands.
//!
//! Each constant is written `NAME:value` in assembly text, or `NAME` alone if it is a flag, unless LLVM has a
//! spelling for it.
//!
//! ```
//! use target_r600::modifiers::{self, Modify, Omod};
//! use target_r600::reg::{Channel::X, Gpr};
//! use target_r600::build;
//!
//! let inst = build::mov(Gpr::new(0, X), Gpr::new(1, X)).set(modifiers::CLAMP).set(Omod::M2);
//! assert_eq!(modifiers::OMOD.get(&inst), Some(Omod::M2 as i64));
//! assert_eq!(modifiers::POP_COUNT.get(&inst), None);
//! ```

use std::ops::RangeInclusive;

use mc_core::MCInst;

use crate::isa;

/// How a modifier's value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Flag,
    Unsigned,
    Signed,
    Hex,
    /// A register's number, as `T5`.
    Register,
    /// The letters of the channels whose bits are set.
    Channels,
    /// `N` or `U` for each channel.
    Coordinates,
    /// A name for each value, or a number where the name is empty.
    Named(&'static [&'static str]),
}

/// One field of the modifier word of an [`MCInst`]. Its place there is the same on every processor.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Modifier {
    id: Id,
    pub(crate) at: u8,
    pub(crate) width: u8,
    name: &'static str,
    pub(crate) style: Style,
}

impl PartialEq for Modifier {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Modifier {
    /// The name in assembly text.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The values that fit.
    pub const fn range(self) -> RangeInclusive<i64> {
        let lowest = if matches!(self.style, Style::Signed) { -1 << (self.width - 1) } else { 0 };
        lowest..=lowest + (1 << self.width) - 1
    }

    /// The value in `inst`; `None` if the instruction has no such field.
    pub fn get(self, inst: &MCInst) -> Option<i64> {
        self.fits(inst).then(|| self.value(inst.modifiers()))
    }

    /// Whether `inst` has this field with a value other than 0.
    #[inline]
    pub(crate) fn is_set(self, inst: &MCInst) -> bool {
        self.is_in(inst.modifiers()) && self.fits(inst)
    }

    /// This modifier with a value, for [`Modify::set`].
    pub const fn to(self, value: i64) -> Setting {
        Setting { modifier: self, value }
    }

    fn fits(self, inst: &MCInst) -> bool {
        isa::row(inst.opcode()).is_some_and(|row| row.form.modifiers().any(|own| own == self))
    }

    #[inline(always)]
    pub(crate) const fn mask(self) -> u64 {
        ((1 << self.width) - 1) << self.at
    }

    #[inline(always)]
    pub(crate) const fn is_in(self, modifiers: u64) -> bool {
        modifiers & self.mask() != 0
    }

    #[inline(always)]
    pub(crate) const fn value(self, modifiers: u64) -> i64 {
        let top = modifiers << (64 - self.at - self.width);
        match self.style {
            Style::Signed => top as i64 >> (64 - self.width),
            _ => (top >> (64 - self.width)) as i64,
        }
    }

    /// A modifier word that holds only `value`.
    #[inline(always)]
    pub(crate) const fn bits(self, value: i64) -> u64 {
        (value as u64) << self.at & self.mask()
    }

    #[inline(always)]
    pub(crate) const fn replace(self, modifiers: u64, value: i64) -> u64 {
        modifiers & !self.mask() | self.bits(value)
    }
}

/// A modifier and a value for it. A flag converts to one that turns it on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    modifier: Modifier,
    value: i64,
}

impl From<Modifier> for Setting {
    fn from(flag: Modifier) -> Self {
        flag.to(if flag.width == 1 { 1 } else { i64::MAX })
    }
}

/// Sets modifiers in a chain of calls.
pub trait Modify: Sized {
    /// This instruction with one modifier changed.
    ///
    /// If the instruction has no such field, or the value does not fit, the result is an instruction
    /// that encoders and printers refuse.
    #[must_use]
    fn set(self, setting: impl Into<Setting>) -> Self;
}

impl Modify for MCInst {
    fn set(self, setting: impl Into<Setting>) -> Self {
        let Setting { modifier, value } = setting.into();
        let fits = modifier.fits(&self) && modifier.range().contains(&value);
        // No form has a field at every bit, so all ones stay invalid whatever is set later.
        let modifiers = if fits { modifier.replace(self.modifiers(), value) } else { u64::MAX };
        self.with_modifiers(modifiers)
    }
}

macro_rules! choices {
    ($($(#[$doc:meta])* $type:ident for $modifier:ident { $($variant:ident = $value:literal $text:literal,)* })*) => {$(
        mc_core::keywords! { $(#[$doc])* $type { $($variant = $value $text,)* } }

        impl $type {
            const NAMES: &[&str] = &{
                let mut names = [""; 64];
                $(names[$value] = $text;)*
                names
            };
        }

        impl From<$type> for Setting {
            fn from(choice: $type) -> Self {
                $modifier.to(choice as i64)
            }
        }
    )*};
}

#[rustfmt::skip]
choices! {
    /// What a result is scaled by: 1, 2, 4 or a half.
    Omod for OMOD { Off = 0 "OFF", M2 = 1 "M2", M4 = 2 "M4", D2 = 3 "D2", }
    /// The value that the predicate must have for an instruction to run.
    Predicate for PRED_SEL { Off = 0 "OFF", Zero = 2 "ZERO", One = 3 "ONE", }
    /// The cycle in which each source is read, in a vector slot and in the scalar slot.
    BankSwizzle for BANK_SWIZZLE {
        Vec012 = 0 "VEC_012/SCL_210", Vec021 = 1 "VEC_021/SCL_122", Vec120 = 2 "VEC_120/SCL_212",
        Vec102 = 3 "VEC_102/SCL_221", Vec201 = 4 "VEC_201",         Vec210 = 5 "VEC_210",
    }
    /// Where an export goes.
    ExportType for EXPORT_TYPE { Pixel = 0 "PIXEL", Position = 1 "POS", Parameter = 2 "PARAM", }
    /// What is done to a random-access target, by the hardware's names.
    RatOp for RAT_OP {
        Nop             =  0 "NOP",               NopRtn            = 32 "NOP_RTN",
        StoreTyped      =  1 "STORE_TYPED",
        StoreRaw        =  2 "STORE_RAW",         XchgRtn           = 34 "XCHG_RTN",
        StoreRawFdenorm =  3 "STORE_RAW_FDENORM", XchgFdenormRtn    = 35 "XCHG_FDENORM_RTN",
        CmpxchgInt      =  4 "CMPXCHG_INT",       CmpxchgIntRtn     = 36 "CMPXCHG_INT_RTN",
        CmpxchgFlt      =  5 "CMPXCHG_FLT",       CmpxchgFltRtn     = 37 "CMPXCHG_FLT_RTN",
        CmpxchgFdenorm  =  6 "CMPXCHG_FDENORM",   CmpxchgFdenormRtn = 38 "CMPXCHG_FDENORM_RTN",
        Add             =  7 "ADD",               AddRtn            = 39 "ADD_RTN",
        Sub             =  8 "SUB",               SubRtn            = 40 "SUB_RTN",
        Rsub            =  9 "RSUB",              RsubRtn           = 41 "RSUB_RTN",
        MinInt          = 10 "MIN_INT",           MinIntRtn         = 42 "MIN_INT_RTN",
        MinUint         = 11 "MIN_UINT",          MinUintRtn        = 43 "MIN_UINT_RTN",
        MaxInt          = 12 "MAX_INT",           MaxIntRtn         = 44 "MAX_INT_RTN",
        MaxUint         = 13 "MAX_UINT",          MaxUintRtn        = 45 "MAX_UINT_RTN",
        And             = 14 "AND",               AndRtn            = 46 "AND_RTN",
        Or              = 15 "OR",                OrRtn             = 47 "OR_RTN",
        Xor             = 16 "XOR",               XorRtn            = 48 "XOR_RTN",
        Mskor           = 17 "MSKOR",             MskorRtn          = 49 "MSKOR_RTN",
        IncUint         = 18 "INC_UINT",          IncUintRtn        = 50 "INC_UINT_RTN",
        DecUint         = 19 "DEC_UINT",          DecUintRtn        = 51 "DEC_UINT_RTN",
        StoreDword      = 20 "STORE_DWORD",
        StoreShort      = 21 "STORE_SHORT",
        StoreByte       = 22 "STORE_BYTE",
    }
}

#[rustfmt::skip]
const FORMATS: &[&str] = &[
    "INVALID", "8", "4_4", "3_3_2", "", "16", "16_FLOAT", "8_8",
    "5_6_5", "6_5_5", "1_5_5_5", "4_4_4_4", "5_5_5_1", "32", "32_FLOAT", "16_16",
    "16_16_FLOAT", "8_24", "8_24_FLOAT", "24_8", "24_8_FLOAT", "10_11_11", "10_11_11_FLOAT", "11_11_10",
    "11_11_10_FLOAT", "2_10_10_10", "8_8_8_8", "10_10_10_2", "X24_8_32_FLOAT", "32_32", "32_32_FLOAT", "16_16_16_16",
    "16_16_16_16_FLOAT", "", "32_32_32_32", "32_32_32_32_FLOAT", "", "1", "", "GB_GR",
    "BG_RG", "32_AS_8", "32_AS_8_8", "5_9_9_9_SHAREDEXP", "8_8_8", "16_16_16", "16_16_16_FLOAT", "32_32_32",
    "32_32_32_FLOAT",
];
const CHANNEL: Style = Named(&["X", "Y", "Z", "W"]);
const INDEXED_BY: Style = Named(&["NONE", "IDX0", "IDX1"]);
const LOCK: Style = Named(&["NOP", "LOCK_1", "LOCK_2", "LOCK_LOOP_INDEX"]);
const RELATIVE_TO: Style = Named(&["NONE", "LOOP", "GLOBAL"]);

use Style::{Channels, Coordinates, Flag, Hex, Named, Register, Signed, Unsigned};

macro_rules! modifiers {
    ($($visible:vis $constant:ident $text:literal $at:literal $width:literal $style:expr, $doc:literal;)*) => {
        /// What tells modifiers apart, without a look at their lists of names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "each is named as its constant")]
        enum Id { $($constant),* }

        $(
            #[doc = concat!("`", $text, "`: ", $doc)]
            $visible const $constant: Modifier =
                Modifier { id: Id::$constant, name: $text, at: $at, width: $width, style: $style };
        )*
    };
}

// A field of a 64-bit instruction keeps the place that it has on Evergreen wherever it can, so that decoding
// it is one mask.
#[rustfmt::skip]
modifiers! {
    // ALU instructions
    pub LAST             "LAST"             31  1 Flag, "ends the ALU group.";
    pub CLAMP            "CLAMP"            63  1 Flag, "limits the result to 0.0 to 1.0.";
    pub MASKED           "MASKED"           36  1 Flag, "leaves the destination register unwritten.";
    pub OMOD             "OMOD"             37  2 Named(Omod::NAMES), "an [`Omod`].";
    pub UPDATE_EXEC_MASK "UPDATE_EXEC_MASK" 34  1 Flag, "turns off the lanes whose comparison fails.";
    pub UPDATE_PRED      "UPDATE_PRED"      35  1 Flag, "writes the comparison to the predicate.";
    pub PRED_SEL         "PRED_SEL"         29  2 Named(Predicate::NAMES), "a [`Predicate`].";
    pub BANK_SWIZZLE     "BS"               50  3 Named(BankSwizzle::NAMES), "a [`BankSwizzle`].";
    pub INDEX_MODE       "INDEX"            26  3 Named(&["AR_X", "AR_Y", "AR_Z", "AR_W", "LOOP", "GLOBAL", "GLOBAL_AR_X"]),
                                                  "what relative operands add to their register number.";
    pub FOG_MERGE        "FOG_MERGE"        39  1 Flag, "merges fog into the result, on R600 only.";
    pub LDS_OFFSET       "OFFSET"           53  6 Unsigned, "the distance to an LDS operation's second address.";
    pub SLOT             "SLOT"             61  2 CHANNEL, "the slot of an instruction that has no destination.";
    pub(crate) SRC0      "SRC0"              0 13 Hex, "the bits of a source that is not read.";
    pub(crate) SRC1      "SRC1"             13 13 Hex, "the bits of a source that is not read.";
    pub(crate) LDS_SRC1  "SRC1"             13 12 Hex, "the bits of a source that is not read.";
    pub(crate) SRC2      "SRC2"             32 12 Hex, "the bits of a source that is not read.";
    pub(crate) SRC0_ABS  "SRC0_ABS"         32  1 Flag, "the bit of a source that is not read.";
    pub(crate) SRC1_ABS  "SRC1_ABS"         33  1 Flag, "the bit of a source that is not read.";
    pub(crate) DST       "DST"              53  8 Hex, "the bits of a destination that is not written.";

    // Control flow
    pub POP_COUNT        "POP"              32  3 Unsigned, "how many stack entries to pop.";
    pub CF_CONST         "CF_CONST"         35  5 Unsigned, "the loop or Boolean constant to use.";
    pub COND             "COND"             40  2 Named(&["ACTIVE", "FALSE", "BOOL", "NOT_BOOL"]), "which lanes pass.";
    pub COUNT            "COUNT"            42  6 Unsigned, "the count field where no clause is run, such as a stream's number.";
    pub CALL_COUNT       "CALL_COUNT"       54  6 Unsigned, "what a call adds to the call depth, on R600 and R700.";
    pub VALID_PIXEL_MODE "VPM"              52  1 Flag, "treats killed pixels as inactive.";
    pub END_OF_PROGRAM   "EOP"              53  1 Flag, "ends the program.";
    pub WHOLE_QUAD_MODE  "WQM"              62  1 Flag, "runs all four pixels of a quad if any is active.";
    pub NO_BARRIER       "NO_BARRIER"       63  1 Flag, "may start before earlier instructions finish.";
    pub JUMPTABLE_SEL    "JUMPTABLE_SEL"    24  3 Named(&["CONST_A", "CONST_B", "CONST_C", "CONST_D", "IDX0", "IDX1"]),
                                                  "where a jump table's index comes from.";
    pub GWS_VALUE        "VALUE"             0 10 Unsigned, "the value of a global wave sync.";
    pub GWS_RESOURCE     "RESOURCE"         16  5 Unsigned, "the semaphore or barrier of a global wave sync.";
    pub GWS_SIGN         "SIGN"             25  1 Flag, "treats the value of a global wave sync as signed.";
    pub GWS_VALUE_INDEX  "VALUE_INDEX"      26  2 Unsigned, "how the value of a global wave sync is indexed.";
    pub GWS_RESOURCE_INDEX "RESOURCE_INDEX" 28  2 INDEXED_BY, "how the resource of a global wave sync is indexed.";
    pub GWS_OP           "OP"               30  2 Named(&["SEMA_V", "SEMA_P", "BARRIER", "INIT"]), "the kind of global wave sync.";
    pub(crate) ADDR      "ADDR"              0 32 Unsigned, "an address that is not used.";

    // ALU clauses
    pub KC0_BANK         "KC0_BANK"         22  4 Unsigned, "the constant buffer behind `KC0`.";
    pub KC0_MODE         "KC0_MODE"         30  2 LOCK, "how many lines of 16 constants `KC0` locks.";
    pub KC0_LINE         "KC0_LINE"         34  8 Unsigned, "the first line that `KC0` locks.";
    pub KC1_BANK         "KC1_BANK"         26  4 Unsigned, "the constant buffer behind `KC1`.";
    pub KC1_MODE         "KC1_MODE"         32  2 LOCK, "how many lines of 16 constants `KC1` locks.";
    pub KC1_LINE         "KC1_LINE"         42  8 Unsigned, "the first line that `KC1` locks.";
    pub KC2_BANK         "KC2_BANK"         22  4 Unsigned, "the constant buffer behind `KC2`.";
    pub KC2_MODE         "KC2_MODE"         30  2 LOCK, "how many lines of 16 constants `KC2` locks.";
    pub KC2_LINE         "KC2_LINE"         34  8 Unsigned, "the first line that `KC2` locks.";
    pub KC3_BANK         "KC3_BANK"         26  4 Unsigned, "the constant buffer behind `KC3`.";
    pub KC3_MODE         "KC3_MODE"         32  2 LOCK, "how many lines of 16 constants `KC3` locks.";
    pub KC3_LINE         "KC3_LINE"         42  8 Unsigned, "the first line that `KC3` locks.";
    pub KC0_INDEX        "KC0_INDEX"         4  2 INDEXED_BY, "what is added to the bank of `KC0`.";
    pub KC1_INDEX        "KC1_INDEX"         6  2 INDEXED_BY, "what is added to the bank of `KC1`.";
    pub KC2_INDEX        "KC2_INDEX"         8  2 INDEXED_BY, "what is added to the bank of `KC2`.";
    pub KC3_INDEX        "KC3_INDEX"        10  2 INDEXED_BY, "what is added to the bank of `KC3`.";
    pub USES_WATERFALL   "USES_WATERFALL"   56  1 Flag, "the clause indexes constants for each lane, on R600 only.";
    pub ALT_CONST        "ALT_CONST"        57  1 Flag, "uses the constants of another shader stage.";

    // Exports and memory writes
    pub EXPORT_TYPE      "TYPE"             13  2 Named(ExportType::NAMES), "an [`ExportType`].";
    pub WRITE_TYPE       "TYPE"             13  2 Named(&["WRITE", "WRITE_IND", "WRITE_ACK", "WRITE_IND_ACK"]),
                                                  "whether a write is indexed and acknowledged. On R600, 2 and 3 read.";
    pub ARRAY_BASE       "BASE"              0 13 Unsigned, "the export target, or the offset in the buffer.";
    pub ARRAY_SIZE       "SIZE"             32 12 Unsigned, "the size of the array in the buffer.";
    pub INDEX_GPR        "INDEX_GPR"        23  7 Register, "the register whose X channel indexes a write.";
    pub ELEM_SIZE        "ELEM_SIZE"        30  2 Unsigned, "the words in an element, less one.";
    pub COMP_MASK        "MASK"             44  4 Channels, "the channels that are written, X lowest.";
    pub BURST_COUNT      "BURST"            48  4 Unsigned, "how many further registers are moved.";
    pub MARK             "MARK"             61  1 Flag, "asks for an acknowledgement.";
    pub RAT_ID           "RAT_ID"            0  4 Unsigned, "the random-access target.";
    pub RAT_OP           "OP"                4  6 Named(RatOp::NAMES), "a [`RatOp`].";
    pub RAT_INDEX        "RAT_INDEX"        11  2 INDEXED_BY, "what is added to the target's number.";

    // Vertex fetches and memory reads
    pub FETCH_TYPE       "TYPE"              0  2 Named(&["VERTEX", "INSTANCE", "NO_INDEX_OFFSET"]), "what is added to the index.";
    pub MEGA_FETCH_COUNT "MEGA_COUNT"        2  6 Unsigned, "the bytes to fetch at once, less one.";
    pub MEGA_FETCH       "MEGA"              8  1 Flag, "starts a new cache request.";
    pub USE_CONST_FIELDS "USE_CONST_FIELDS"  9  1 Flag, "takes the format from the resource.";
    pub NO_STRIDE        "NO_STRIDE"        10  1 Flag, "treats the buffer's stride as 0.";
    pub STRUCTURED_READ  "STRUCTURED"       11  2 Unsigned, "how a structured buffer is addressed, on Cayman.";
    pub FORMAT           "FORMAT"           13  6 Named(FORMATS), "the data format in memory.";
    pub NUM_FORMAT       "NUM_FORMAT"       19  2 Named(&["NORM", "INT", "SCALED"]), "how integers in memory are converted.";
    pub SIGNED           "SIGNED"           21  1 Flag, "the components in memory are signed.";
    pub SRF_MODE         "SRF_MODE"         22  1 Flag, "maps signed fractions so that none is zero.";
    pub ENDIAN_SWAP      "ENDIAN"           23  2 Named(&["NONE", "8IN16", "8IN32", "8IN64"]), "which bytes are swapped.";
    pub LDS_REQ          "LDS_REQ"          25  1 Flag, "sends the data to the local data share.";
    pub COALESCED_READ   "COALESCED"        26  1 Flag, "joins the reads of neighbouring lanes.";
    pub SRC_SEL_Y        "SRC_SEL_Y"        27  2 CHANNEL, "the channel that holds a second index.";
    pub BUFFER_ID        "BUFFER"           32  8 Unsigned, "the buffer, where it is not an operand.";
    pub RESOURCE_INDEX   "RESOURCE_INDEX"   40  2 INDEXED_BY, "what is added to the buffer's or texture's number.";
    pub UNCACHED         "UNCACHED"         44  1 Flag, "reads past the cache.";
    pub INDEXED          "INDEXED"          45  1 Flag, "adds the source register to the address.";

    // Texture fetches
    pub INST_MOD         "INST_MOD"          0  2 Unsigned, "a variant, such as fine gradients or the channel to gather.";
    pub BC_FRAC_MODE     "BC_FRAC_MODE"      2  1 Flag, "returns the border colour's share, on R600 and R700.";
    pub RESOURCE_ID      "RID"               8  8 Unsigned, "the texture.";
    pub SAMPLER_ID       "SID"              16  5 Unsigned, "the sampler.";
    pub COORD_TYPES      "CT"               21  4 Coordinates, "a bit for each normalised coordinate, X lowest.";
    pub LOD_BIAS         "LOD_BIAS"         25  7 Signed, "what is added to the level of detail, in fixed point.";
    pub SAMPLER_INDEX    "SAMPLER_INDEX"    42  2 INDEXED_BY, "what is added to the sampler's number.";
    pub OFFSET_X         "OFFSET_X"         44  5 Signed, "what is added to X, in half texels.";
    pub OFFSET_Y         "OFFSET_Y"         49  5 Signed, "what is added to Y, in half texels.";
    pub OFFSET_Z         "OFFSET_Z"         32  5 Signed, "what is added to Z, in half texels.";

    // Data shares
    pub SRC_REL_MODE     "SRC_REL"           0  2 RELATIVE_TO, "how the source register is addressed.";
    pub DST_REL_MODE     "DST_REL"           2  2 RELATIVE_TO, "how the destination register is addressed.";
    pub SRC2_GPR         "SRC2_GPR"          4  7 Register, "a second source register.";
    pub UAV_INDEX        "UAV_INDEX"        11  2 INDEXED_BY, "what is added to the counter's number.";
    pub UAV_ID           "UAV_ID"           13  4 Unsigned, "the append or consume counter.";
    pub ALLOC_CONSUME    "ALLOC_CONSUME"    17  1 Flag, "works on an append or consume counter.";
    pub BCAST_FIRST_REQ  "BCAST_FIRST_REQ"  18  1 Flag, "gives all lanes the first lane's result.";
    pub DS_OFFSET        "OFFSET"            4  8 Unsigned, "where an R700 data share access starts.";
    pub DS_STRIDE        "STRIDE"           12  9 Unsigned, "the distance between the lanes of an R700 data share write.";
    pub DS_WAVE_REL      "WAVE_REL"         21  1 Flag, "writes relative to the wavefront.";
    pub DS_BROADCAST     "BROADCAST"        22  1 Flag, "gives all lanes the same data.";
    pub DS_WATERFALL     "WATERFALL"        23  1 Flag, "reads in several passes, for any pattern of addresses.";
    pub DS_MUX           "MUX"              24  3 Unsigned, "how words are routed to lanes.";
}

/// The bank, mode and line of each of the four constant cache sets.
pub(crate) const KCACHE: [[Modifier; 3]; 4] = [
    [KC0_BANK, KC0_MODE, KC0_LINE],
    [KC1_BANK, KC1_MODE, KC1_LINE],
    [KC2_BANK, KC2_MODE, KC2_LINE],
    [KC3_BANK, KC3_MODE, KC3_LINE],
];
