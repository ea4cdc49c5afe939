//! The instruction formats: the order of modifiers in text, and their places in a BRIG record.

use crate::field::Field::{self, *};

/// What one or two bytes after a record's operand list hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Byte(Field),
    Half(Field),
}
use Cell::{Byte, Half};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Format {
    /// The kind of the BRIG record.
    pub kind: u16,
    pub syntax: &'static [Field],
    /// Zeros follow, up to a multiple of 4 bytes.
    pub cells: &'static [Cell],
}

macro_rules! formats {
    ($($name:ident $kind:literal [$($field:ident)*] [$($cell:expr),*];)*) => {
        $(pub(crate) const $name: &Format = &Format { kind: $kind, syntax: &[$($field),*], cells: &[$($cell),*] };)*

        /// In the order of their kinds.
        pub(crate) const ALL: [&Format; [$($kind),*].len()] = [$($name),*];
    };
}

#[rustfmt::skip]
formats! {
    ADDR          0x2000 [Segment Type]                                [Byte(Segment)];
    ATOMIC        0x2001 [Operation Segment Order Scope Equiv Type]    [Byte(Segment), Byte(Order), Byte(Scope), Byte(Operation), Byte(Equiv)];
    BASIC         0x2002 [Type]                                        [];
    BR            0x2003 [Width Type]                                  [Byte(Width)];
    CMP           0x2004 [Compare Ftz Packing Type SourceType]         [Half(SourceType), Byte(Ftz), Byte(Compare), Byte(Packing)];
    CVT           0x2005 [Ftz Rounding Type SourceType]                [Half(SourceType), Byte(Ftz), Byte(Rounding)];
    IMAGE         0x2006 [Vector Geometry Equiv Type SourceType CoordType] [Half(SourceType), Half(CoordType), Byte(Geometry), Byte(Equiv)];
    LANE          0x2007 [Vector Width Type SourceType]                [Half(SourceType), Byte(Width)];
    MEM           0x2008 [Vector Segment Align Const Equiv Width Type] [Byte(Segment), Byte(Align), Byte(Equiv), Byte(Width), Byte(Const)];
    // The scope is stored for global and for group memory. The third, for images, is always none.
    MEM_FENCE     0x2009 [Order Scope]                                 [Byte(Order), Byte(Scope), Byte(Scope)];
    MOD           0x200a [Ftz Rounding Packing Type]                   [Byte(Ftz), Byte(Rounding), Byte(Packing)];
    QUERY_IMAGE   0x200b [Geometry ImageQuery Type SourceType]         [Half(SourceType), Byte(Geometry), Byte(ImageQuery)];
    QUERY_SAMPLER 0x200c [SamplerQuery Type]                           [Byte(SamplerQuery)];
    QUEUE         0x200d [Segment Order Type]                          [Byte(Segment), Byte(Order)];
    SEG           0x200e [Segment Type]                                [Byte(Segment)];
    SEG_CVT       0x200f [Segment NoNull Type SourceType]              [Half(SourceType), Byte(Segment), Byte(NoNull)];
    SIGNAL        0x2010 [Operation Order Type SourceType]             [Half(SourceType), Byte(Order), Byte(Operation)];
    SOURCE_TYPE   0x2011 [Vector Type SourceType]                      [Half(SourceType)];
}

impl Cell {
    pub const fn parts(self) -> (Field, usize) {
        match self {
            Byte(field) => (field, 1),
            Half(field) => (field, 2),
        }
    }
}

impl Format {
    /// The size of the BRIG record.
    pub fn record_size(&self) -> usize {
        (12 + self.cells.iter().map(|cell| cell.parts().1).sum::<usize>()).next_multiple_of(4)
    }
}
