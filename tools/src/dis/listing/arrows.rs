//! Arrows from branches to their targets, drawn in a gutter of fixed width.

use std::collections::BTreeMap;
use std::ops::Range;

use mc_core::{InstFlags, InstrInfo, MCInst};

use crate::dis::machine::{Item, Machine};
use crate::dis::region::{Block, Region};
use crate::failure::Result;

const LANES: usize = 6;
/// A branch over more bytes has no arrow, as the eye could not follow it.
const LONGEST: usize = 2048;

/// All branches to one target.
struct Arrow {
    /// The offsets of the branches and of the target, in order.
    stops: Vec<usize>,
    target: usize,
}

impl Arrow {
    fn ends(&self) -> (usize, usize) {
        (self.stops[0], self.stops[self.stops.len() - 1])
    }
}

/// For each lane, its arrows by their first offset. Lane 0 is nearest to the text.
#[derive(Default)]
pub struct Arrows([BTreeMap<usize, Arrow>; LANES]);

/// One character of the gutter, and the lane whose arrow it belongs to.
pub type Cell = (char, usize);

impl Arrows {
    /// The arrows of the branches that stay in `block`.
    pub fn of(machine: &impl Machine, region: &Region<'_>, block: &Block<'_, '_>) -> Result<Self> {
        let (mut stops, mut starts) = (BTreeMap::<usize, Vec<usize>>::new(), Vec::new());
        let target_of = |inst: &MCInst, setting, range: &Range<usize>| {
            let target =
                region.offset_of(machine.target(inst, region.address_of(range.start), setting)?)?;
            let is_call = machine.info(setting).flags(inst).contains(InstFlags::CALL);
            let is_plain = !is_call && region.relocations_in(range.clone()).is_empty();
            (is_plain && target.abs_diff(range.start) <= LONGEST).then_some(target)
        };
        if !block.is_data() {
            region.scan(machine, block, |range: Range<usize>, item: Item<'_>| {
                starts.push(range.start);
                if let Item::Inst(inst, setting) = item
                    && let Some(target) = target_of(inst, setting, &range)
                {
                    stops.entry(target).or_insert_with(|| vec![target]).push(range.start);
                }
                Ok(())
            })?;
        }
        let shown = stops.into_iter().filter(|(target, _)| starts.binary_search(target).is_ok());
        let mut arrows: Vec<Arrow> = shown.map(|(target, stops)| Arrow { stops, target }).collect();
        arrows.iter_mut().for_each(|arrow| arrow.stops.sort_unstable());
        // Short arrows choose first, so that they nest inside long ones. One that finds no lane is left out.
        arrows.sort_by_key(|arrow| arrow.ends().1 - arrow.ends().0);
        let mut lanes = Self::default();
        for arrow in arrows {
            let (first, last) = arrow.ends();
            let is_free = |lane: &&mut BTreeMap<usize, Arrow>| {
                lane.range(..=last).next_back().is_none_or(|(_, other)| other.ends().1 < first)
            };
            if let Some(lane) = lanes.0.iter_mut().find(is_free) {
                lane.insert(first, arrow);
            }
        }
        Ok(lanes)
    }

    /// The gutter of the line at `offset`, or with `is_below` of an extra line under it.
    pub fn gutter(&self, offset: usize, is_below: bool) -> [Cell; LANES + 1] {
        let (mut cells, mut level, mut head) = ([(' ', 0); LANES + 1], None, None);
        for (cell, (lane, arrows)) in cells.iter_mut().zip(self.0.iter().enumerate().rev()) {
            let arrow = arrows.range(..=offset).next_back().map(|(_, arrow)| arrow);
            *cell = match arrow.filter(|arrow| offset + usize::from(is_below) <= arrow.ends().1) {
                Some(arrow) if !is_below && arrow.stops.binary_search(&offset).is_ok() => {
                    let corners = if level.is_some() {
                        ['─', '┬', '┴', '┼']
                    } else {
                        ['╶', '╭', '╰', '├']
                    };
                    let (first, last) = arrow.ends();
                    (level, head) = (Some(lane), if arrow.target == offset { Some(lane) } else { head });
                    (corners[usize::from(offset < last) | usize::from(offset > first) << 1], lane)
                }
                Some(_) => ('│', lane),
                None => level.map_or((' ', 0), |lane| ('─', lane)),
            };
        }
        cells[LANES] = head.map(|lane| ('►', lane)).or(level.map(|lane| ('─', lane))).unwrap_or((' ', 0));
        cells
    }
}
