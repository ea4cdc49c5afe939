//! Labels, and how an emitter tells its own from all others.
//!
//! In an instruction, a label is a symbol, which has 48 bits. Each emitter draws a range of such numbers and counts on
//! through its resets, so the labels of the function in hand are one run of numbers that nothing else has.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering};

use super::EmitError;
use crate::kit::Value;
use crate::{Operand, SymbolId};

/// A place in the code of an [`Emitter`](super::Emitter), or outside it. Builders take it as a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub(super) u64);

impl From<Label> for Value {
    #[inline]
    fn from(label: Label) -> Self {
        SymbolId::from_bits(label.0).into()
    }
}

impl From<Label> for Operand {
    #[inline]
    fn from(label: Label) -> Self {
        Value::from(label).into()
    }
}

/// Where a label is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Unbound,
    /// In the code, with which it moves.
    Offset(usize),
    Address(u64),
}

/// How many numbers a range has.
const RANGE: u64 = 1 << 25;
/// How many ranges fit a symbol. After that many have been drawn, the first comes again.
const RANGES: u32 = 1 << 23;

/// The labels of one function.
#[derive(Debug)]
pub(super) struct Labels {
    first: u64,
    places: Vec<Place>,
}

impl Labels {
    pub fn new() -> Self {
        Self { first: draw_range(), places: Vec::new() }
    }

    #[inline]
    pub fn reset(&mut self) {
        self.first += self.places.len() as u64;
        self.places.clear();
        // The last quarter of a range is room for the function that starts before it.
        if self.first % RANGE >= RANGE / 4 * 3 {
            self.first = draw_range();
        }
    }

    #[inline]
    pub fn add(&mut self, place: Place) -> Label {
        let label = Label(self.first + self.places.len() as u64);
        self.places.push(place);
        label
    }

    #[inline]
    pub fn place(&self, label: Label) -> Result<Place, EmitError> {
        Ok(self.places[self.index(label)?])
    }

    #[inline]
    pub fn bind(&mut self, label: Label, offset: usize) -> Result<(), EmitError> {
        let index = self.index(label)?;
        let Place::Unbound = self.places[index] else { return Err(EmitError::BoundTwice(label)) };
        self.places[index] = Place::Offset(offset);
        Ok(())
    }

    #[inline]
    fn index(&self, label: Label) -> Result<usize, EmitError> {
        let index = label.0.wrapping_sub(self.first);
        if index < self.places.len() as u64 { Ok(index as usize) } else { Err(EmitError::ForeignLabel) }
    }
}

/// The first number of a new range's second half. The first halves are left to the symbols of contexts, which count from 0.
fn draw_range() -> u64 {
    static DRAWN: AtomicU32 = AtomicU32::new(0);
    let range = DRAWN.fetch_add(1, Ordering::Relaxed) % RANGES;
    u64::from(range) * RANGE + RANGE / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emitter_that_uses_up_its_range_does_not_run_into_the_next() {
        let mut old = Labels::new();
        let next = Labels::new();
        old.first += RANGE / 4 - 1;
        let last = old.add(Place::Unbound);
        old.reset();
        old.add(Place::Unbound);
        assert!(old.first > next.first);
        assert_eq!(old.bind(last, 0), Err(EmitError::ForeignLabel));
    }
}
