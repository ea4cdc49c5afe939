//! The kinds of modifier: where each lies in the modifier word, and how its values are spelled and encoded.

use mc_core::TextBuf;

use crate::Type;
use crate::keywords::Keyword;
use crate::modifiers::{
    AtomicOp, Compare, Geometry, ImageQuery, MemoryOrder, MemoryScope, Packing, Rounding, SamplerQuery,
    Segment,
};

/// One kind of modifier. Its value is 0 where it is not written.
///
/// The order is the one in which a mistake is looked for: what decides the most comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Operation,
    Segment,
    Type,
    SourceType,
    CoordType,
    Compare,
    Geometry,
    ImageQuery,
    SamplerQuery,
    Packing,
    Rounding,
    Ftz,
    Order,
    Scope,
    Vector,
    Align,
    Const,
    NoNull,
    Equiv,
    Width,
}

/// How a field's values appear in a mnemonic.
#[derive(Clone, Copy)]
pub(crate) enum Spelling {
    /// A word for each value from 1 on.
    Words(&'static [&'static str]),
    /// This word, and a number in parentheses.
    Call(&'static str),
}

struct Info {
    what: &'static str,
    spelling: Spelling,
    /// The highest value.
    count: u8,
    /// The BRIG code of value 1.
    first_code: u8,
    shift: u8,
    bits: u8,
    /// Added to a value. Fields that no instruction has together share bits, each with its own range.
    base: u8,
}

const fn words<K: Keyword>(what: &'static str, shift: u8, bits: u8, base: u8) -> Info {
    Info { first_code: K::FIRST_CODE, base, ..listed(what, K::NAMES, shift, bits) }
}

const fn listed(what: &'static str, names: &'static [&'static str], shift: u8, bits: u8) -> Info {
    Info {
        what,
        spelling: Spelling::Words(names),
        count: names.len() as u8,
        first_code: 1,
        shift,
        bits,
        base: 0,
    }
}

const fn call(what: &'static str, word: &'static str, count: u8, shift: u8, bits: u8) -> Info {
    Info { what, spelling: Spelling::Call(word), count, first_code: 1, shift, bits, base: 0 }
}

#[rustfmt::skip]
const INFO: [Info; Field::COUNT] = [
    //                                          shift  bits  base
    words::<AtomicOp>    ("operation",             12,    6,    0),
    words::<Segment>     ("segment",               18,    4,    0),
    words::<Type>        ("type",                   0,    6,    0),
    words::<Type>        ("second type",            6,    6,    0),
    words::<Type>        ("coordinate type",       53,    7,   35),
    words::<Compare>     ("comparison",            12,    6,   21),
    words::<Geometry>    ("geometry",              26,    5,   21),
    words::<ImageQuery>  ("image property",        12,    6,   49),
    words::<SamplerQuery>("sampler property",      12,    6,   55),
    words::<Packing>     ("packing",               22,    4,    0),
    words::<Rounding>    ("rounding",              26,    5,    0),
    listed("ftz", &["ftz"],                        31,    1),
    words::<MemoryOrder> ("memory order",          32,    3,    0),
    words::<MemoryScope> ("memory scope",          35,    3,    0),
    listed("vector size", &["v2", "v3", "v4"],     38,    2),
    call("alignment", "align", Field::BAD_ALIGN,   40,    4),
    listed("const", &["const"],                    44,    1),
    listed("nonull", &["nonull"],                  60,    1),
    call("equivalence class", "equiv", 255,        45,    8),
    call("width", "width", Field::BAD_WIDTH,       53,    7),
];

impl Field {
    pub const COUNT: usize = Self::Width as usize + 1;

    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = [
        Self::Operation, Self::Segment, Self::Type, Self::SourceType, Self::CoordType, Self::Compare,
        Self::Geometry, Self::ImageQuery, Self::SamplerQuery, Self::Packing, Self::Rounding, Self::Ftz,
        Self::Order, Self::Scope, Self::Vector, Self::Align, Self::Const, Self::NoNull, Self::Equiv, Self::Width,
    ];

    /// Alignments and widths are stored as their logarithm plus 1. These values follow the widths.
    pub const WAVESIZE: u8 = 33;
    pub const WHOLE_GROUP: u8 = 34;
    /// What a setter stores for a number that has no encoding, so that checking refuses it.
    pub const BAD_WIDTH: u8 = 35;
    pub const BAD_ALIGN: u8 = 10;

    const fn info(self) -> &'static Info {
        &INFO[self as usize]
    }

    /// What messages call the field.
    pub const fn what(self) -> &'static str {
        self.info().what
    }

    pub const fn spelling(self) -> Spelling {
        self.info().spelling
    }

    #[inline]
    pub const fn get(self, word: u64) -> u8 {
        let info = self.info();
        let value = ((word >> info.shift & ((1 << info.bits) - 1)) as u8).saturating_sub(info.base);
        if value <= info.count { value } else { 0 }
    }

    #[inline]
    pub const fn set(self, word: u64, value: u8) -> u64 {
        let info = self.info();
        let cleared = word & !(((1 << info.bits) - 1) << info.shift);
        match value {
            0 if self.get(word) == 0 => word,
            0 => cleared,
            _ => cleared | ((value + info.base) as u64) << info.shift,
        }
    }

    const fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::SourceType | Self::CoordType)
    }

    /// The BRIG code of `value`.
    pub fn encode(self, value: u8) -> u8 {
        match value {
            0 => 0,
            _ if self.is_type() => Type::from_value(value).map_or(0, Type::brig),
            _ => value - 1 + self.info().first_code,
        }
    }

    /// The value that a BRIG code stands for.
    pub fn decode(self, code: u16) -> Option<u8> {
        let info = self.info();
        match code.checked_sub(info.first_code.into()) {
            None => (code == 0).then_some(0),
            Some(_) if self.is_type() => Type::from_brig(code).map(Type::value),
            Some(index) => (index < info.count.into()).then(|| index as u8 + 1),
        }
    }

    /// The modifier as it is written, without its underscore. `value` is not 0.
    pub fn write(self, value: u8, out: &mut TextBuf) {
        let word = match self.spelling() {
            Spelling::Words(names) => return out.push_str(names[usize::from(value) - 1]),
            Spelling::Call(word) => word,
        };
        out.push_str(word);
        out.push(b'(');
        match (self, value) {
            (Self::Width, Self::WAVESIZE) => out.push_str("WAVESIZE"),
            (Self::Width, Self::WHOLE_GROUP) => out.push_str("all"),
            (Self::Equiv, _) => out.push_u64(value.into()),
            _ => out.push_u64(1 << (value - 1)),
        }
        out.push(b')');
    }

    /// What [`Self::write`] writes, for a message.
    pub fn spell(self, value: u8) -> String {
        let mut text = TextBuf::new();
        self.write(value, &mut text);
        text.to_string()
    }
}

/// The stored form of an alignment or width, if `number` is a power of two up to `most`.
pub(crate) const fn power_of_two(number: u64, most: u64) -> Option<u8> {
    if number.is_power_of_two() && number <= most { Some(number.ilog2() as u8 + 1) } else { None }
}

/// The largest alignment.
pub(crate) const MAX_ALIGN: u64 = 256;
/// The largest width that is a number.
pub(crate) const MAX_WIDTH: u64 = 1 << 31;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_value_of_one_field_shows_in_another() {
        for (index, field) in Field::ALL.into_iter().enumerate() {
            assert_eq!(field as usize, index);
            for value in 1..=field.info().count {
                let read = Field::ALL.map(|other| other.get(field.set(0, value)));
                assert_eq!(read, Field::ALL.map(|other| if other == field { value } else { 0 }));
                assert_eq!(field.decode(field.encode(value).into()), Some(value));
            }
        }
    }
}
