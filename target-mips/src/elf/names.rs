//! The relocation types: their names, and where each keeps an addend in an o32 object.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{STO_MICROMIPS, STO_MIPS16};

/// Where the addend of a REL relocation stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Addend {
    /// It has none.
    Absent,
    /// In that many whole bytes.
    Data(u8),
    /// In the low bits of an instruction, with a width and a scale. It must fit.
    Field(u8, u8),
    /// The same in a 16-bit instruction, with a scale of 1.
    Short(u8),
    /// Its low 16 bits, of which any value is allowed.
    Low,
    /// Its high 16 bits, rounded.
    High,
}

struct Type {
    number: u32,
    /// Without its prefix. An underscore precedes one that is only digits.
    name: &'static str,
    addend: Addend,
    /// The standard type that it is, or that it stands for in a compressed encoding.
    standard: u32,
}

const fn row(number: u32, name: &'static str, addend: Addend, standard: u32) -> Type {
    Type { number, name, addend, standard }
}

macro_rules! relocations {
    ($($number:literal $name:ident $addend:expr;)*) => {
        $(#[allow(dead_code, reason = "some types are only ever read")] pub(crate) const $name: u32 = $number;)*

        static TYPES: &[Type] = {
            use Addend::*;
            &[$(row($number, stringify!($name), $addend, $number)),*]
        };
    };
}

// `_16`, `_32`, `_26` and `_64` are written without their underscore.
relocations! {
    0   NONE             Absent;
    1   _16              Data(2);
    2   _32              Data(4);
    3   REL32            Data(4);
    4   _26              Field(26, 2);
    5   HI16             High;
    6   LO16             Low;
    7   GPREL16          Field(16, 0);
    8   LITERAL          Field(16, 0);
    9   GOT16            High;
    10  PC16             Field(16, 2);
    11  CALL16           Field(16, 0);
    12  GPREL32          Data(4);
    16  SHIFT5           Absent;
    17  SHIFT6           Absent;
    18  _64              Data(8);
    19  GOT_DISP         Field(16, 0);
    20  GOT_PAGE         Field(16, 0);
    21  GOT_OFST         Field(16, 0);
    22  GOT_HI16         High;
    23  GOT_LO16         Low;
    24  SUB              Absent;
    28  HIGHER           Absent;
    29  HIGHEST          Absent;
    30  CALL_HI16        High;
    31  CALL_LO16        Low;
    32  SCN_DISP         Data(4);
    33  REL16            Data(2);
    37  JALR             Absent;
    38  TLS_DTPMOD32     Data(4);
    39  TLS_DTPREL32     Data(4);
    40  TLS_DTPMOD64     Data(8);
    41  TLS_DTPREL64     Data(8);
    42  TLS_GD           Field(16, 0);
    43  TLS_LDM          Field(16, 0);
    44  TLS_DTPREL_HI16  Field(16, 0);
    45  TLS_DTPREL_LO16  Low;
    46  TLS_GOTTPREL     Field(16, 0);
    47  TLS_TPREL32      Data(4);
    48  TLS_TPREL64      Data(8);
    49  TLS_TPREL_HI16   Field(16, 0);
    50  TLS_TPREL_LO16   Low;
    51  GLOB_DAT         Data(4);
    60  PC21_S2          Field(21, 2);
    61  PC26_S2          Field(26, 2);
    62  PC18_S3          Field(18, 3);
    63  PC19_S2          Field(19, 2);
    64  PCHI16           High;
    65  PCLO16           Low;
    126 COPY             Absent;
    127 JUMP_SLOT        Data(4);
    248 PC32             Data(4);
    249 EH               Data(4);
    250 GNU_REL16_S2     Field(16, 2);
}

#[rustfmt::skip]
static MICRO_TYPES: &[Type] = {
    use Addend::*;
    &[
        row(133, "26_S1",           Field(26, 1), _26),
        row(134, "HI16",            High,         HI16),
        row(135, "LO16",            Low,          LO16),
        row(136, "GPREL16",         Field(16, 0), GPREL16),
        row(137, "LITERAL",         Field(16, 0), LITERAL),
        row(138, "GOT16",           High,         GOT16),
        row(139, "PC7_S1",          Short(7),     NONE),
        row(140, "PC10_S1",         Short(10),    NONE),
        row(141, "PC16_S1",         Field(16, 1), PC16),
        row(142, "CALL16",          Field(16, 0), CALL16),
        row(145, "GOT_DISP",        Field(16, 0), GOT_DISP),
        row(146, "GOT_PAGE",        Field(16, 0), GOT_PAGE),
        row(147, "GOT_OFST",        Field(16, 0), GOT_OFST),
        row(148, "GOT_HI16",        High,         GOT_HI16),
        row(149, "GOT_LO16",        Low,          GOT_LO16),
        row(150, "SUB",             Absent,       SUB),
        row(151, "HIGHER",          Absent,       HIGHER),
        row(152, "HIGHEST",         Absent,       HIGHEST),
        row(153, "CALL_HI16",       High,         CALL_HI16),
        row(154, "CALL_LO16",       Low,          CALL_LO16),
        row(155, "SCN_DISP",        Data(4),      SCN_DISP),
        row(156, "JALR",            Absent,       JALR),
        row(157, "HI0_LO16",        Low,          NONE),
        row(162, "TLS_GD",          Field(16, 0), TLS_GD),
        row(163, "TLS_LDM",         Field(16, 0), TLS_LDM),
        row(164, "TLS_DTPREL_HI16", Field(16, 0), TLS_DTPREL_HI16),
        row(165, "TLS_DTPREL_LO16", Low,          TLS_DTPREL_LO16),
        row(166, "TLS_GOTTPREL",    Field(16, 0), TLS_GOTTPREL),
        row(169, "TLS_TPREL_HI16",  Field(16, 0), TLS_TPREL_HI16),
        row(170, "TLS_TPREL_LO16",  Low,          TLS_TPREL_LO16),
        row(172, "GPREL7_S2",       Absent,       NONE),
        row(173, "PC23_S2",         Field(23, 2), NONE),
        row(174, "PC21_S1",         Field(21, 1), PC21_S2),
        row(175, "PC26_S1",         Field(26, 1), PC26_S2),
        row(176, "PC18_S3",         Field(18, 3), PC18_S3),
        row(177, "PC19_S2",         Field(19, 2), PC19_S2),
    ]
};

#[rustfmt::skip]
static MIPS16_TYPES: &[Type] = {
    use Addend::*;
    &[
        row(100, "26",              Field(26, 2), _26),
        row(101, "GPREL",           Field(16, 0), GPREL16),
        row(102, "GOT16",           High,         GOT16),
        row(103, "CALL16",          Field(16, 0), CALL16),
        row(104, "HI16",            High,         HI16),
        row(105, "LO16",            Low,          LO16),
        row(106, "TLS_GD",          Field(16, 0), TLS_GD),
        row(107, "TLS_LDM",         Field(16, 0), TLS_LDM),
        row(108, "TLS_DTPREL_HI16", Field(16, 0), TLS_DTPREL_HI16),
        row(109, "TLS_DTPREL_LO16", Low,          TLS_DTPREL_LO16),
        row(110, "TLS_GOTTPREL",    Field(16, 0), TLS_GOTTPREL),
        row(111, "TLS_TPREL_HI16",  Field(16, 0), TLS_TPREL_HI16),
        row(112, "TLS_TPREL_LO16",  Low,          TLS_TPREL_LO16),
        row(113, "PC16_S1",         Field(16, 1), PC16),
    ]
};

pub(crate) const MICRO_PC7: u32 = 139;
pub(crate) const MICRO_PC10: u32 = 140;
pub(super) const MICRO_PC23: u32 = 173;

/// The types for one encoding of instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Standard,
    Micro,
    Mips16,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Standard, Self::Micro, Self::Mips16];

    #[inline]
    pub fn of(kind: u32) -> Self {
        match kind {
            100..=113 => Self::Mips16,
            133..=177 => Self::Micro,
            _ => Self::Standard,
        }
    }

    /// The family of code whose labels have this `st_other`.
    pub fn of_mark(mark: u8) -> Self {
        match mark {
            _ if mark & STO_MIPS16 == STO_MIPS16 => Self::Mips16,
            _ if mark & 0xc0 == STO_MICROMIPS => Self::Micro,
            _ => Self::Standard,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Micro => "microMIPS",
            Self::Mips16 => "MIPS16",
        }
    }

    /// What their names start with, and the types in order of their numbers.
    fn table(self) -> (&'static str, &'static [Type]) {
        match self {
            Self::Standard => ("R_MIPS_", TYPES),
            Self::Micro => ("R_MICROMIPS_", MICRO_TYPES),
            Self::Mips16 => ("R_MIPS16_", MIPS16_TYPES),
        }
    }

    /// The type that does in this encoding what the standard `kind` does, if there is one.
    #[inline]
    pub(super) fn counterpart(self, kind: u32) -> Option<u32> {
        if Self::of(kind) == self {
            return Some(kind);
        }
        self.table().1.iter().find(|known| known.standard == kind).map(|known| known.number)
    }
}

fn find(kind: u32) -> Option<&'static Type> {
    let (_, table) = Family::of(kind).table();
    // The first types, which are the usual ones, have no gaps between their numbers.
    match table.get(kind as usize) {
        Some(known) if known.number == kind => Some(known),
        _ => table.get(table.binary_search_by_key(&kind, |known| known.number).ok()?),
    }
}

/// The standard type that `kind` is, or that it stands for in a compressed encoding.
#[inline]
pub(crate) fn standard(kind: u32) -> u32 {
    if Family::of(kind) == Family::Standard { kind } else { find(kind).map_or(NONE, |known| known.standard) }
}

/// The names in `r_type`: one, or up to three in an n64 object.
pub fn relocation_names(kind: u32) -> Vec<String> {
    let name = |number: u8| match find(number.into()) {
        Some(known) => [Family::of(known.number).table().0, known.name.trim_start_matches('_')].concat(),
        None => format!("R_MIPS_TYPE_{number}"),
    };
    let [first, second, third, _] = kind.to_le_bytes();
    let mut names = vec![name(first)];
    names.extend([second, third].into_iter().filter(|&number| number != 0).map(name));
    names
}

/// The size of the address that a relocation of this `r_type` stores whole, if it does.
#[cfg(feature = "disasm")]
pub(crate) fn address_size(kind: u32) -> Option<usize> {
    [(_32, 4), (_64, 8)].into_iter().find(|(own, _)| *own == kind).map(|(_, size)| size)
}

/// Every type, after the start of its name.
fn all() -> impl Iterator<Item = (&'static str, &'static Type)> {
    Family::ALL
        .map(Family::table)
        .into_iter()
        .flat_map(|(prefix, table)| table.iter().map(move |known| (prefix, known)))
}

/// The place among all types of the one called `name`.
pub(super) fn place_of(name: &str) -> Option<u8> {
    static PLACES: LazyLock<HashMap<String, u8>> = LazyLock::new(|| {
        let mut places = HashMap::default();
        for (place, (prefix, known)) in (0..).zip(all()) {
            let short = known.name.trim_start_matches('_');
            places.insert([prefix, short].concat(), place);
            if known.standard == known.number {
                places.entry(["BFD_RELOC_", short].concat()).or_insert(place);
            }
        }
        places
    });
    PLACES.get(name).copied()
}

pub(super) fn at_place(place: u8) -> Option<u32> {
    static NUMBERS: LazyLock<Vec<u32>> = LazyLock::new(|| all().map(|(_, known)| known.number).collect());
    NUMBERS.get(usize::from(place)).copied()
}

pub(super) fn addend_of(kind: u32) -> Addend {
    find(kind).map_or(Addend::Absent, |known| known.addend)
}
