//! The contents of a section before layout: fixed bytes, with markers where a size is not known yet.
//!
//! Layout visits only the markers, so a section without any costs it nothing.

use std::ops::Range;

use mc_core::{CodeBuf, FixupKind, Operand, SymbolId};

use crate::backend::Condition;
use crate::{SectionId, Site};

/// A place in a chunk, which keeps its meaning while markers change size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub chunk: u32,
    /// How many of the chunk's markers come before.
    pub markers: u32,
    /// How many fixed bytes come before.
    pub offset: u64,
}

/// A fixup with the site to blame for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hole {
    pub offset: usize,
    pub kind: FixupKind,
    pub value: Operand,
    pub site: Site,
}

/// A repeated value of up to eight bytes, in file order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    pub bytes: [u8; 8],
    pub len: u8,
    /// What fills two bytes that are left over before a multiple of four.
    pub halfword: Option<[u8; 2]>,
}

impl Pattern {
    pub fn of(bytes: &[u8]) -> Self {
        let mut pattern = Self { bytes: [0; 8], len: bytes.len().clamp(1, 8) as u8, halfword: None };
        for (to, from) in pattern.bytes.iter_mut().zip(bytes) {
            *to = *from;
        }
        pattern
    }

    pub fn is_zero(&self) -> bool {
        self.bytes == [0; 8]
    }

    /// Appends `size` bytes that end with a whole pattern. A remainder at the start is zeros.
    pub fn append(&self, size: usize, out: &mut Vec<u8>) {
        let end = out.len() + size;
        out.resize(end, if self.len == 1 { self.bytes[0] } else { 0 });
        if self.len > 1 && !self.is_zero() {
            for slot in out[end - size..].rchunks_exact_mut(self.len.into()) {
                slot.copy_from_slice(&self.bytes[..self.len.into()]);
            }
        }
        if let Some(halfword) = self.halfword.filter(|_| size & 2 != 0) {
            out[end - (size & !1)..][..2].copy_from_slice(&halfword);
        }
    }
}

/// One way to encode a choice. Its ranges are of the lists in [`Alternatives`].
#[derive(Clone, Debug)]
pub(crate) struct Alternative {
    pub condition: Condition,
    pub bytes: Range<usize>,
    /// Their offsets count from the alternative.
    pub holes: Range<usize>,
    pub text: Range<usize>,
    /// The error if layout ends at this one, and it does not apply.
    pub otherwise: &'static str,
}

/// The alternatives of all choices, back to back, so that a choice costs no allocation.
#[derive(Debug, Default)]
pub(crate) struct Alternatives {
    pub list: Vec<Alternative>,
    pub bytes: Vec<u8>,
    pub holes: Vec<Hole>,
    pub text: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) enum MarkerKind {
    Align {
        alignment: u64,
        max_skip: u64,
        pattern: Pattern,
    },
    Org {
        target: Operand,
        pattern: Pattern,
    },
    Fill {
        count: Operand,
        pattern: Pattern,
    },
    Leb128 {
        value: Operand,
        signed: bool,
    },
    /// The numbers are of [`Alternatives::list`]. `chosen` only moves forward, so that layout ends.
    /// A `subject` takes the place of the one symbol that they name, so that many choices can share them.
    Choice {
        alternatives: Range<u32>,
        chosen: u32,
        subject: Option<SymbolId>,
        /// No layout can change it.
        is_settled: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Marker {
    /// How many fixed bytes come before.
    pub offset: u64,
    pub kind: MarkerKind,
    pub site: Site,
    pub size: u64,
    /// The sum of the sizes up to and including this marker's.
    pub shift: u64,
}

impl Marker {
    /// Whether its size is the same in any layout.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        matches!(self.kind, MarkerKind::Choice { is_settled: true, .. })
    }
}

/// What a sweep of layout has yet to add to the shifts of a chunk's last markers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Carry {
    /// The first marker whose shift is out of date.
    pub first: usize,
    pub amount: u64,
}

/// One subsection.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    pub section: SectionId,
    pub subsection: u32,
    /// Whether its section takes room in the file.
    pub is_stored: bool,
    /// Whether its section is known to be fit for instructions.
    pub takes_code: bool,
    /// Its fixups are moved to `holes` after each instruction.
    pub code: CodeBuf,
    /// Zeros that count as fixed bytes but are not stored, in a section that takes no room in the file.
    pub reserved: u64,
    pub holes: Vec<Hole>,
    pub markers: Vec<Marker>,
    /// The address is known modulo this power of two, so smaller alignments need no marker.
    pub known_modulus: u64,
    /// Added to the fixed length, this gives the address modulo `known_modulus`.
    pub skew: u64,
    /// The offset in the section, set by layout.
    pub start: u64,
    pub carry: Carry,
    /// The mark of its last instruction.
    pub code_mark: u8,
}

impl Chunk {
    /// A chunk that will start at `address`, if that is known.
    pub fn new(section: SectionId, subsection: u32, is_stored: bool, address: Option<u64>) -> Self {
        Self {
            section,
            subsection,
            is_stored,
            takes_code: false,
            code: CodeBuf::new(),
            reserved: 0,
            holes: Vec::new(),
            markers: Vec::new(),
            known_modulus: if address.is_some() { 1 << 63 } else { 1 },
            skew: address.unwrap_or(0),
            start: 0,
            carry: Carry::default(),
            code_mark: 0,
        }
    }

    #[inline]
    pub fn fixed_len(&self) -> u64 {
        self.code.bytes.len() as u64 + self.reserved
    }

    /// The position after all that it holds, if it is the chunk `number`.
    #[inline(always)]
    pub fn end(&self, number: usize) -> Position {
        Position { chunk: number as u32, markers: self.markers.len() as u32, offset: self.fixed_len() }
    }

    /// The padding to the next multiple of `alignment`, if it is known before layout.
    #[inline]
    pub fn known_padding(&self, alignment: u64) -> Option<u64> {
        let address = self.fixed_len().wrapping_add(self.skew);
        (alignment <= self.known_modulus).then(|| address.wrapping_neg() & (alignment - 1))
    }

    /// Adds a marker whose size is a multiple of the power of two `granule`.
    #[inline]
    pub fn push_marker(&mut self, kind: MarkerKind, granule: u64, site: Site) {
        self.known_modulus = self.known_modulus.min(granule);
        self.markers.push(Marker { offset: self.fixed_len(), kind, site, size: 0, shift: 0 });
    }

    /// The offset in the section of the place after `markers` markers and `offset` fixed bytes.
    #[inline]
    pub fn section_offset(&self, markers: usize, offset: u64) -> u64 {
        let shift = markers.checked_sub(1).map_or(0, |last| self.markers[last].shift);
        let shift = shift.wrapping_add(if markers > self.carry.first { self.carry.amount } else { 0 });
        self.start.saturating_add(offset).saturating_add(shift)
    }
}
