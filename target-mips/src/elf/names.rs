//! The relocation types: their names, and where each keeps an addend in an o32 object.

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

macro_rules! relocations {
    ($($number:literal $name:ident $addend:expr;)*) => {
        $(#[allow(dead_code, reason = "some types are only ever read")] pub(super) const $name: u32 = $number;)*

        static TYPES: &[(u32, &str, Addend)] = {
            use Addend::*;
            &[$(($number, concat!("R_MIPS_", stringify!($name)), $addend)),*]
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

/// The types of microMIPS: their numbers, names and addends, and the standard types that they stand for.
#[rustfmt::skip]
static MICRO_TYPES: &[(u32, &str, Addend, u32)] = {
    use Addend::*;
    &[
        (133, "26_S1",           Field(26, 1), _26),
        (134, "HI16",            High,         HI16),
        (135, "LO16",            Low,          LO16),
        (136, "GPREL16",         Field(16, 0), GPREL16),
        (137, "LITERAL",         Field(16, 0), LITERAL),
        (138, "GOT16",           High,         GOT16),
        (139, "PC7_S1",          Short(7),     NONE),
        (140, "PC10_S1",         Short(10),    NONE),
        (141, "PC16_S1",         Field(16, 1), PC16),
        (142, "CALL16",          Field(16, 0), CALL16),
        (145, "GOT_DISP",        Field(16, 0), GOT_DISP),
        (146, "GOT_PAGE",        Field(16, 0), GOT_PAGE),
        (147, "GOT_OFST",        Field(16, 0), GOT_OFST),
        (148, "GOT_HI16",        High,         GOT_HI16),
        (149, "GOT_LO16",        Low,          GOT_LO16),
        (150, "SUB",             Absent,       SUB),
        (151, "HIGHER",          Absent,       HIGHER),
        (152, "HIGHEST",         Absent,       HIGHEST),
        (153, "CALL_HI16",       High,         CALL_HI16),
        (154, "CALL_LO16",       Low,          CALL_LO16),
        (155, "SCN_DISP",        Data(4),      SCN_DISP),
        (156, "JALR",            Absent,       JALR),
        (157, "HI0_LO16",        Low,          NONE),
        (162, "TLS_GD",          Field(16, 0), TLS_GD),
        (163, "TLS_LDM",         Field(16, 0), TLS_LDM),
        (164, "TLS_DTPREL_HI16", Field(16, 0), TLS_DTPREL_HI16),
        (165, "TLS_DTPREL_LO16", Low,          TLS_DTPREL_LO16),
        (166, "TLS_GOTTPREL",    Field(16, 0), TLS_GOTTPREL),
        (169, "TLS_TPREL_HI16",  Field(16, 0), TLS_TPREL_HI16),
        (170, "TLS_TPREL_LO16",  Low,          TLS_TPREL_LO16),
        (172, "GPREL7_S2",       Absent,       NONE),
        (173, "PC23_S2",         Field(23, 2), NONE),
        (174, "PC21_S1",         Field(21, 1), PC21_S2),
        (175, "PC26_S1",         Field(26, 1), PC26_S2),
        (176, "PC18_S3",         Field(18, 3), PC18_S3),
        (177, "PC19_S2",         Field(19, 2), PC19_S2),
    ]
};

pub(super) const MICRO_PC7: u32 = 139;
pub(super) const MICRO_PC10: u32 = 140;
pub(super) const MICRO_PC23: u32 = 173;

fn micro(kind: u32) -> Option<&'static (u32, &'static str, Addend, u32)> {
    MICRO_TYPES.binary_search_by_key(&kind, |(number, ..)| *number).ok().map(|place| &MICRO_TYPES[place])
}

#[inline]
pub(super) fn is_micro(kind: u32) -> bool {
    (133..=177).contains(&kind)
}

/// The standard type that `kind` is, or that it stands for in microMIPS.
#[inline]
pub(super) fn standard(kind: u32) -> u32 {
    if is_micro(kind) { micro(kind).map_or(NONE, |entry| entry.3) } else { kind }
}

/// The type that does in microMIPS what `kind` does, if there is one.
pub(super) fn in_micromips(kind: u32) -> Option<u32> {
    MICRO_TYPES.iter().find(|entry| entry.3 == kind || entry.0 == kind).map(|entry| entry.0)
}

fn spelled(name: &str) -> String {
    name.replace("__", "_")
}

/// The names in `r_type`: one, or up to three in an n64 object.
pub fn relocation_names(kind: u32) -> Vec<String> {
    let types = kind
        .to_le_bytes()
        .into_iter()
        .take(3)
        .enumerate()
        .filter(|(place, number)| *place == 0 || *number != 0);
    let name = |number: u8| {
        let standard =
            TYPES.iter().find(|(known, ..)| *known == number.into()).map(|(_, name, _)| spelled(name));
        standard.or_else(|| micro(number.into()).map(|(_, name, ..)| format!("R_MICROMIPS_{name}")))
    };
    types.map(|(_, number)| name(number).unwrap_or_else(|| format!("R_MIPS_TYPE_{number}"))).collect()
}

/// The place in the two tables of the type called `name`.
pub(super) fn number_of(name: &str) -> Option<u8> {
    if let Some(short) = name.strip_prefix("R_MICROMIPS_") {
        return MICRO_TYPES
            .iter()
            .position(|entry| entry.1 == short)
            .map(|place| (TYPES.len() + place) as u8);
    }
    let short = name.strip_prefix("R_MIPS_").or(name.strip_prefix("BFD_RELOC_"))?;
    TYPES
        .iter()
        .position(|(_, known, _)| {
            known.ends_with(short) && known["R_MIPS_".len()..].trim_start_matches('_') == short
        })
        .map(|place| place as u8)
}

pub(super) fn at_place(place: u8) -> Option<u32> {
    TYPES.iter().map(|entry| entry.0).chain(MICRO_TYPES.iter().map(|entry| entry.0)).nth(place.into())
}

pub(super) fn addend_of(kind: u32) -> Addend {
    let standard = TYPES.binary_search_by_key(&kind, |(number, ..)| *number).ok().map(|place| TYPES[place].2);
    standard.or_else(|| Some(micro(kind)?.2)).unwrap_or(Addend::Absent)
}
