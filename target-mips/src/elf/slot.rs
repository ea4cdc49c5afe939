//! The fields of instructions that a fixup can fill, and where their bits lie in a file.

use mc_core::{Endian, Specifier};
use mc_object::Error;
use mc_object::backend::Patch;

use super::names::{self as r, Family};
use crate::fixup::Fix;
use crate::isa::field::{EXTENDED_RUNS, Field, JUMP_RUNS};
use crate::isa::fields;

/// A field that waits for a value.
pub(super) struct Slot {
    /// LLVM's name for its fixup.
    pub name: &'static str,
    pub field: Field,
    /// What a symbol without an operator needs, as a standard type if there is one.
    pub relocation: u32,
}

pub(super) const fn slot(name: &'static str, field: Field, relocation: u32) -> Slot {
    Slot { name, field, relocation }
}

/// By `Fix`.
#[rustfmt::skip]
static SLOTS: [Slot; 25] = [
    slot("fixup_Mips_16",           fields::simm,        r::NONE),
    slot("fixup_Mips_16",           fields::uimm,        r::NONE),
    slot("fixup_Mips_16",           fields::offset,      r::NONE),
    slot("fixup_Mips_SHIFT5",       fields::sa,          r::NONE),
    slot("fixup_Mips_PC16",         fields::to,          r::PC16),
    slot("fixup_MIPS_PC21_S2",      fields::to21,        r::PC21_S2),
    slot("fixup_MIPS_PC26_S2",      fields::to26,        r::PC26_S2),
    slot("fixup_Mips_26",           fields::target,      r::_26),
    slot("fixup_MIPS_PC19_S2",      fields::pc19,        r::PC19_S2),
    slot("fixup_MIPS_PC18_S3",      fields::pc18,        r::PC18_S3),
    slot("fixup_MICROMIPS_16",      fields::simm,        r::NONE),
    slot("fixup_MICROMIPS_16",      fields::uimm,        r::NONE),
    slot("fixup_MICROMIPS_16",      fields::offset,      r::NONE),
    slot("fixup_MICROMIPS_SHIFT5",  fields::sa.at(11),   r::NONE),
    slot("fixup_MICROMIPS_PC7_S1",  fields::to7,         r::MICRO_PC7),
    slot("fixup_MICROMIPS_PC10_S1", fields::to10,        r::MICRO_PC10),
    slot("fixup_MICROMIPS_PC16_S1", fields::half_to,     r::PC16),
    slot("fixup_MICROMIPS_PC21_S1", fields::half_to21,   r::PC21_S2),
    slot("fixup_MICROMIPS_PC26_S1", fields::half_to26,   r::PC26_S2),
    slot("fixup_MICROMIPS_26_S1",   fields::half_target, r::_26),
    slot("fixup_MICROMIPS_26_S1",   fields::target,      r::_26),
    slot("fixup_MICROMIPS_PC19_S2", fields::pc19,        r::PC19_S2),
    slot("fixup_MICROMIPS_PC23_S2", fields::pc23,        r::MICRO_PC23),
    slot("fixup_Mips_26",           fields::target,      r::_26),
    slot("fixup_Mips_16",           fields::offset14,    r::NONE),
];

/// LLVM names a fixup after its operators: in standard code, and in microMIPS.
#[rustfmt::skip]
static SPECIFIED_NAMES: [(&str, &str, &str); 25] = [
    ("%hi",              "fixup_Mips_HI16",       "fixup_MICROMIPS_HI16"),
    ("%lo",              "fixup_Mips_LO16",       "fixup_MICROMIPS_LO16"),
    ("%higher",          "fixup_Mips_HIGHER",     "fixup_MICROMIPS_HIGHER"),
    ("%highest",         "fixup_Mips_HIGHEST",    "fixup_MICROMIPS_HIGHEST"),
    ("%gp_rel",          "fixup_Mips_GPREL16",    "fixup_Mips_GPREL16"),
    ("%got",             "fixup_Mips_GOT",        "fixup_MICROMIPS_GOT16"),
    ("%got_disp",        "fixup_Mips_GOT_DISP",   "fixup_MICROMIPS_GOT_DISP"),
    ("%got_page",        "fixup_Mips_GOT_PAGE",   "fixup_MICROMIPS_GOT_PAGE"),
    ("%got_ofst",        "fixup_Mips_GOT_OFST",   "fixup_MICROMIPS_GOT_OFST"),
    ("%got_hi",          "fixup_Mips_GOT_HI16",   "fixup_Mips_GOT_HI16"),
    ("%got_lo",          "fixup_Mips_GOT_LO16",   "fixup_Mips_GOT_LO16"),
    ("%call16",          "fixup_Mips_CALL16",     "fixup_MICROMIPS_CALL16"),
    ("%call_hi",         "fixup_Mips_CALL_HI16",  "fixup_Mips_CALL_HI16"),
    ("%call_lo",         "fixup_Mips_CALL_LO16",  "fixup_Mips_CALL_LO16"),
    ("%tlsgd",           "fixup_Mips_TLSGD",      "fixup_MICROMIPS_TLS_GD"),
    ("%tlsldm",          "fixup_Mips_TLSLDM",     "fixup_MICROMIPS_TLS_LDM"),
    ("%dtprel_hi",       "fixup_Mips_DTPREL_HI",  "fixup_MICROMIPS_TLS_DTPREL_HI16"),
    ("%dtprel_lo",       "fixup_Mips_DTPREL_LO",  "fixup_MICROMIPS_TLS_DTPREL_LO16"),
    ("%gottprel",        "fixup_Mips_GOTTPREL",   "fixup_MICROMIPS_GOTTPREL"),
    ("%tprel_hi",        "fixup_Mips_TPREL_HI",   "fixup_MICROMIPS_TLS_TPREL_HI16"),
    ("%tprel_lo",        "fixup_Mips_TPREL_LO",   "fixup_MICROMIPS_TLS_TPREL_LO16"),
    ("%pcrel_hi",        "fixup_MIPS_PCHI16",     "fixup_MIPS_PCHI16"),
    ("%pcrel_lo",        "fixup_MIPS_PCLO16",     "fixup_MIPS_PCLO16"),
    ("%hi%neg%gp_rel",   "fixup_Mips_GPOFF_HI",   "fixup_MICROMIPS_GPOFF_HI"),
    ("%lo%neg%gp_rel",   "fixup_Mips_GPOFF_LO",   "fixup_MICROMIPS_GPOFF_LO"),
];

pub(super) fn specified_name(storage: Storage, specifiers: &[&Specifier]) -> Option<&'static str> {
    let written: String = specifiers.iter().map(|specifier| specifier.name()).collect();
    let &(_, standard, micro) = SPECIFIED_NAMES.iter().find(|(operators, ..)| *operators == written)?;
    Some(if storage == Storage::Word { standard } else { micro })
}

/// How an instruction's word is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Word,
    /// In microMIPS, the high halfword comes first in either byte order.
    Halfwords,
    /// Only the high halfword exists.
    Short,
    /// MIPS16 scatters a field that would be the low 16 bits, or the low 26.
    Extended,
    Mips16Jump,
}

pub(super) fn of(kind: u8) -> Option<(&'static Slot, Storage)> {
    let storage = match kind {
        _ if kind == Fix::MicroBranch7 as u8 || kind == Fix::MicroBranch10 as u8 => Storage::Short,
        _ if (Fix::MicroSigned16 as u8..=Fix::MicroPcWord23 as u8).contains(&kind) => Storage::Halfwords,
        _ => Storage::Word,
    };
    Some((SLOTS.get(usize::from(kind))?, storage))
}

impl Storage {
    pub fn of_relocation(kind: u32) -> Self {
        match kind {
            r::MICRO_PC7 | r::MICRO_PC10 => Self::Short,
            _ => match Family::of(kind) {
                Family::Standard => Self::Word,
                Family::Micro => Self::Halfwords,
                Family::Mips16 if r::standard(kind) == r::_26 => Self::Mips16Jump,
                Family::Mips16 => Self::Extended,
            },
        }
    }

    pub fn family(self) -> Family {
        match self {
            Self::Word => Family::Standard,
            Self::Halfwords | Self::Short => Family::Micro,
            Self::Extended | Self::Mips16Jump => Family::Mips16,
        }
    }

    pub fn size(self) -> usize {
        if self == Self::Short { 2 } else { 4 }
    }

    /// Bits of the word, in the number that its bytes make in the file's byte order.
    #[inline]
    pub fn stored(self, bits: u32, endian: Endian) -> u64 {
        let word = match self {
            Self::Word => return bits.into(),
            Self::Short => return (bits >> 16).into(),
            Self::Halfwords => bits,
            Self::Extended => Field::scattered("", EXTENDED_RUNS).place(bits),
            Self::Mips16Jump => Field::scattered("", JUMP_RUNS).place(bits),
        };
        (if endian == Endian::Little { word.rotate_left(16) } else { word }).into()
    }

    /// Replaces the bits `mask` of the instruction at `patch`.
    #[inline(always)]
    pub fn write(self, patch: &mut Patch<'_>, endian: Endian, mask: u32, bits: u32) -> Result<(), Error> {
        patch.write(self.size(), self.stored(mask, endian), self.stored(bits, endian))
    }
}
