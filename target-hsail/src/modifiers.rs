//! The typed view of an instruction's modifier word.

use std::fmt;

use mc_core::MCInst;

use crate::Type;
use crate::field::{Field, MAX_ALIGN, MAX_WIDTH, power_of_two};
use crate::keywords::Keyword;
pub use crate::keywords::{
    AtomicOp, Compare, Geometry, ImageQuery, MemoryOrder, MemoryScope, Packing, Rounding, SamplerQuery,
    Segment,
};

/// How many consecutive work-items are known to act alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Width {
    /// This many, a power of two.
    Lanes(u32),
    /// A wavefront: `width(WAVESIZE)`.
    WaveSize,
    /// The whole work-group: `width(all)`.
    All,
}

/// Everything in a mnemonic after the opcode: the types and the other modifiers.
///
/// Parsing and reading leave out a modifier that only states the default, as printing does.
/// Whether a combination is legal is checked when the instruction is printed or its module is checked.
///
/// ```
/// use target_hsail::modifiers::{Modifiers, Segment};
/// use target_hsail::Type;
///
/// let modifiers = Modifiers::new(Type::F32).with_segment(Segment::Global).with_alignment(16);
/// assert_eq!((modifiers.ty(), modifiers.alignment()), (Some(Type::F32), 16));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(pub(crate) u64);

macro_rules! keyword_modifiers {
    ($($field:ident $get:ident $set:ident $keyword:ty, $what:literal;)*) => {$(
        #[doc = concat!("The ", $what, ", if there is one.")]
        #[inline]
        pub fn $get(self) -> Option<$keyword> {
            Keyword::from_value(self.get(Field::$field))
        }

        #[doc = concat!("These modifiers with this ", $what, ".")]
        #[inline]
        #[must_use]
        pub fn $set(self, $get: $keyword) -> Self {
            self.with(Field::$field, $get.value())
        }
    )*};
}

macro_rules! flag_modifiers {
    ($($field:ident $get:ident $set:ident $what:literal;)*) => {$(
        #[doc = concat!("Whether there is ", $what, ".")]
        #[inline]
        pub const fn $get(self) -> bool {
            self.get(Field::$field) != 0
        }

        #[doc = concat!("These modifiers with ", $what, ".")]
        #[inline]
        #[must_use]
        pub const fn $set(self) -> Self {
            self.with(Field::$field, 1)
        }
    )*};
}

impl Modifiers {
    /// No type and no other modifier, as `ret` has.
    pub const NONE: Self = Self(0);

    /// A type and nothing else.
    #[inline]
    pub fn new(ty: Type) -> Self {
        Self::NONE.with_type(ty)
    }

    /// The modifiers of an HSAIL instruction.
    #[inline]
    pub fn of(inst: &MCInst) -> Self {
        Self(inst.modifiers())
    }

    /// The word for [`MCInst::set_modifiers`]. Its layout may change between versions, so do not store it.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[rustfmt::skip]
    keyword_modifiers! {
        Type         ty            with_type          Type,         "first type";
        SourceType   source_type   with_source_type   Type,         "second type: of the source, image or signal";
        CoordType    coord_type    with_coord_type    Type,         "type of image coordinates";
        Operation    atomic_op     with_atomic_op     AtomicOp,     "atomic or signal operation";
        Compare      compare       with_compare       Compare,      "comparison";
        Packing      packing       with_packing       Packing,      "packing";
        Order        memory_order  with_memory_order  MemoryOrder,  "memory order";
        Scope        memory_scope  with_memory_scope  MemoryScope,  "memory scope";
        Geometry     geometry      with_geometry      Geometry,     "image geometry";
        ImageQuery   image_query   with_image_query   ImageQuery,   "image property";
        SamplerQuery sampler_query with_sampler_query SamplerQuery, "sampler property";
    }

    #[rustfmt::skip]
    flag_modifiers! {
        Ftz    is_ftz    with_ftz    "`ftz`, which flushes subnormal numbers to zero";
        Const  is_const  with_const  "`const`, which promises that the memory does not change";
        NoNull is_nonull with_nonull "`nonull`, which promises that the address is not null";
    }

    /// The segment; flat if none is named.
    #[inline]
    pub fn segment(self) -> Segment {
        Segment::from_value(self.get(Field::Segment)).unwrap_or(Segment::Flat)
    }

    /// These modifiers with this segment.
    #[inline]
    #[must_use]
    pub fn with_segment(self, segment: Segment) -> Self {
        self.with(Field::Segment, if segment == Segment::Flat { 0 } else { segment.value() })
    }

    /// The rounding. The default is the module's, or `zeroi` for a conversion to an integer.
    #[inline]
    pub fn rounding(self) -> Rounding {
        Rounding::from_value(self.get(Field::Rounding)).unwrap_or(Rounding::Default)
    }

    /// These modifiers with this rounding.
    #[inline]
    #[must_use]
    pub fn with_rounding(self, rounding: Rounding) -> Self {
        self.with(Field::Rounding, if rounding == Rounding::Default { 0 } else { rounding.value() })
    }

    /// The alignment in bytes; 1 if none is named.
    #[inline]
    pub const fn alignment(self) -> u16 {
        1 << self.get(Field::Align).saturating_sub(1)
    }

    /// These modifiers with an alignment, which must be a power of two up to 256.
    #[inline]
    #[must_use]
    pub fn with_alignment(self, bytes: u16) -> Self {
        let value = power_of_two(bytes.into(), MAX_ALIGN).unwrap_or(Field::BAD_ALIGN);
        self.with(Field::Align, if bytes == 1 { 0 } else { value })
    }

    /// The equivalence class: accesses in different classes do not alias, and class 0 may alias any.
    #[inline]
    pub const fn equivalence_class(self) -> u8 {
        self.get(Field::Equiv)
    }

    /// These modifiers with this equivalence class.
    #[inline]
    #[must_use]
    pub const fn with_equivalence_class(self, class: u8) -> Self {
        self.with(Field::Equiv, class)
    }

    /// The width, if one is named.
    #[inline]
    pub const fn width(self) -> Option<Width> {
        match self.get(Field::Width) {
            0 | Field::BAD_WIDTH => None,
            Field::WAVESIZE => Some(Width::WaveSize),
            Field::WHOLE_GROUP => Some(Width::All),
            value => Some(Width::Lanes(1 << (value - 1))),
        }
    }

    /// These modifiers with this width.
    #[inline]
    #[must_use]
    pub fn with_width(self, width: Width) -> Self {
        let value = match width {
            Width::Lanes(lanes) => power_of_two(lanes.into(), MAX_WIDTH).unwrap_or(Field::BAD_WIDTH),
            Width::WaveSize => Field::WAVESIZE,
            Width::All => Field::WHOLE_GROUP,
        };
        self.with(Field::Width, value)
    }

    /// The number in `v2`, `v3` or `v4`; otherwise 1. The builders take it from their operands.
    #[inline]
    pub const fn vector_len(self) -> u8 {
        self.get(Field::Vector) + 1
    }

    /// These modifiers for a vector of `len` elements. A length that no vector has leaves none.
    pub(crate) const fn with_vector_len(self, len: usize) -> Self {
        self.with(Field::Vector, if matches!(len, 2..=4) { len as u8 - 1 } else { 0 })
    }

    #[inline]
    pub(crate) const fn get(self, field: Field) -> u8 {
        field.get(self.0)
    }

    #[inline]
    pub(crate) const fn with(self, field: Field, value: u8) -> Self {
        Self(field.set(self.0, value))
    }
}

impl From<Type> for Modifiers {
    fn from(ty: Type) -> Self {
        Self::new(ty)
    }
}

/// The first and the second type, as in `cvt_f32_u32`.
impl From<(Type, Type)> for Modifiers {
    fn from((ty, source): (Type, Type)) -> Self {
        Self::new(ty).with_source_type(source)
    }
}

impl fmt::Debug for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = Field::ALL.into_iter().filter(|&field| self.get(field) != 0);
        f.debug_list().entries(written.map(|field| field.spell(self.get(field)))).finish()
    }
}
