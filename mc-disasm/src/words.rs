//! Going through a block by its words where those have [shapes](crate::shape), and otherwise by decoding.

use std::ops::Range;

use mc_core::Endian;

use crate::error::Result;
use crate::machine::{Item, Machine, Sink};
use crate::region::{Block, Region};
use crate::shape::{LEAST_CODE, Shapes};

/// A sink that can take some words without their being decoded. `Q` is what it needs for that.
pub trait WordSink<Q>: Sink {
    /// Takes `word`, which is `bytes` at `offset` in the region, and returns true; or else does nothing.
    fn take_word(&mut self, quick: &mut Q, offset: usize, bytes: &[u8; 4], word: u32) -> Result<bool>;
}

/// The machine's shapes, if the selected part of `region` is long enough to repay them.
pub fn shapes_for<'a>(machine: &'a impl Machine, region: &Region<'_>) -> Option<&'a impl Shapes> {
    (region.selected_in(&(0..usize::MAX)) >= LEAST_CODE).then(|| machine.shapes())?
}

/// Gives `sink` the items of `block`.
pub fn scan<Q>(
    machine: &impl Machine,
    region: &Region<'_>,
    block: &Block<'_, '_>,
    quick: Option<&mut Q>,
    sink: &mut impl WordSink<Q>,
) -> Result {
    let has_words = machine.has_shapes(block.lead) && block.range == block.shown;
    match (quick.filter(|_| has_words), machine.endian()) {
        (None, _) => decode(machine, region, block, sink),
        (Some(quick), Endian::Big) => scan_words(machine, region, block, quick, sink, u32::from_be_bytes),
        (Some(quick), Endian::Little) => scan_words(machine, region, block, quick, sink, u32::from_le_bytes),
    }
}

#[inline(never)]
fn scan_words<Q>(
    machine: &impl Machine,
    region: &Region<'_>,
    block: &Block<'_, '_>,
    quick: &mut Q,
    sink: &mut impl WordSink<Q>,
    read: impl Fn([u8; 4]) -> u32,
) -> Result {
    let part = |range: Range<usize>| Block { range: range.clone(), shown: range, ..*block };
    let mut offset = block.range.start;
    for bytes in region.bytes[block.range.clone()].as_chunks().0 {
        if !sink.take_word(quick, offset, bytes, read(*bytes))? {
            decode(machine, region, &part(offset..offset + 4), sink)?;
        }
        offset += 4;
    }
    decode(machine, region, &part(offset..block.range.end), sink)
}

#[inline(never)]
fn decode(
    machine: &impl Machine,
    region: &Region<'_>,
    block: &Block<'_, '_>,
    sink: &mut impl Sink,
) -> Result {
    region.scan(
        machine,
        block,
        #[inline(always)]
        |range, item: Item<'_>| sink.take(range, item),
    )
}
