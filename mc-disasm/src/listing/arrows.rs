//! Arrows from branches to their targets, drawn in a gutter of fixed width.

use std::ops::Range;

use mc_core::{InstFlags, InstrInfo, TextBuf};

use crate::error::Result;
use crate::machine::{Item, Machine};
use crate::region::{Block, Region};
use crate::shape::{ByShape, Shapes, Stencil};
use crate::style::{Palette, Style};

const LANES: usize = 6;
/// A branch over more bytes has no arrow, as the eye could not follow it.
const LONGEST: usize = 2048;

/// What the gutter shows on one line. Each field has a bit for each lane, and lane 0 is nearest to the text.
#[derive(Clone, Copy, Default)]
pub struct Gutter {
    /// The lanes that come from the line above.
    up: u8,
    down: u8,
    /// The lanes that this line's branch or label joins.
    stops: u8,
    /// The lane whose target this line is.
    head: u8,
}

/// Finds the branches of one region.
pub struct Arrows<'a, M, S> {
    machine: &'a M,
    region: &'a Region<'a>,
    /// With whether each shape is a branch to a place that it names, if that is known.
    shapes: Option<(&'a S, ByShape<Option<bool>>)>,
    /// The offset of each line of the block.
    starts: Vec<usize>,
    /// Each is the offset of the target, and the line of the branch.
    branches: Vec<(usize, usize)>,
}

impl<'a, M: Machine, S: Shapes> Arrows<'a, M, S> {
    pub fn new(machine: &'a M, region: &'a Region<'a>, shapes: Option<&'a S>) -> Self {
        let shapes = shapes.map(|shapes| (shapes, ByShape::new(shapes)));
        Self { machine, region, shapes, starts: Vec::new(), branches: Vec::new() }
    }

    /// The gutters of the items of `block`, for the branches that stay in it.
    pub fn gutters(&mut self, block: &Block<'_, '_>) -> Result<Vec<Gutter>> {
        self.starts.clear();
        self.branches.clear();
        let mut left = block.range.clone();
        if self.machine.has_shapes(block.lead) && block.range == block.shown {
            while let Some(unshaped) = self.read_words(&mut left) {
                self.decode(&Block { range: unshaped.clone(), shown: unshaped, ..*block })?;
            }
        }
        self.decode(&Block { range: left, shown: block.shown.clone(), ..*block })?;
        self.branches.sort_unstable();
        Ok(lay_out(&self.starts, &self.branches))
    }

    /// Takes words off `left`, up to and with the first that must be decoded, which it returns.
    fn read_words(&mut self, left: &mut Range<usize>) -> Option<Range<usize>> {
        let (shapes, known) = self.shapes.as_mut()?;
        for bytes in self.region.bytes[left.clone()].as_chunks().0 {
            let offset = left.start;
            left.start += 4;
            let Some(word) = shapes.split(*bytes) else { return Some(offset..offset + 4) };
            let has_arrow = |stencil: Stencil| {
                let is_call = self.machine.info(0).flags(&stencil.inst).contains(InstFlags::CALL);
                !is_call && stencil.text.as_bytes().ends_with(&[Stencil::TARGET])
            };
            match known.get(&word, || shapes.stencil(*bytes, true).map(has_arrow)) {
                Some(false) => {}
                Some(true) => {
                    let target = shapes.target(&word, self.region.address_of(offset));
                    let near = near_offset(self.region, offset..offset + 4, target);
                    self.branches.extend(near.map(|target| (target, self.starts.len())));
                }
                None => return Some(offset..offset + 4),
            }
            self.starts.push(offset);
        }
        None
    }

    fn decode(&mut self, block: &Block<'_, '_>) -> Result {
        let Self { machine, region, starts, branches, .. } = self;
        region.scan(*machine, block, |range: Range<usize>, item: Item<'_>| {
            if let Item::Inst(inst, setting) = item
                && let Some(target) = machine.target(inst, region.address_of(range.start), setting)
                && !machine.info(setting).flags(inst).contains(InstFlags::CALL)
            {
                branches
                    .extend(near_offset(region, range.clone(), target).map(|target| (target, starts.len())));
            }
            if !range.is_empty() {
                starts.push(range.start);
            }
            Ok(())
        })
    }
}

/// The offset of the `target` of the branch at `range`, if it gets an arrow.
#[inline]
fn near_offset(region: &Region<'_>, range: Range<usize>, target: u64) -> Option<usize> {
    let offset = region.offset_of(target).filter(|offset| offset.abs_diff(range.start) <= LONGEST)?;
    region.relocations_in(range).is_empty().then_some(offset)
}

/// Gives each of the sorted `branches` a lane.
fn lay_out(starts: &[usize], branches: &[(usize, usize)]) -> Vec<Gutter> {
    // All branches to one target share an arrow.
    let mut arrows = Vec::new();
    for sources in branches.chunk_by(|a, b| a.0 == b.0) {
        let (target, first_source) = sources[0];
        let (_, last_source) = sources[sources.len() - 1];
        if let Ok(head) = starts.binary_search(&target) {
            arrows.push((first_source.min(head), last_source.max(head), head, sources));
        }
    }
    // Short arrows choose first, so that they nest inside long ones. One that finds no lane is left out.
    arrows.sort_by_key(|(first, last, ..)| starts[*last] - starts[*first]);
    let mut gutters = vec![Gutter::default(); starts.len()];
    for (first, last, head, sources) in arrows {
        let taken = gutters[first..=last].iter().fold(0, |taken, line| taken | line.down | line.stops);
        let lane = taken.trailing_ones() as usize;
        if lane >= LANES {
            continue;
        }
        for line in first..last {
            gutters[line].down |= 1 << lane;
            gutters[line + 1].up |= 1 << lane;
        }
        for (_, line) in sources {
            gutters[*line].stops |= 1 << lane;
        }
        gutters[head].stops |= 1 << lane;
        gutters[head].head = 1 << lane;
    }
    gutters
}

impl Gutter {
    /// That of an extra line under this one.
    pub fn below(self) -> Self {
        Self { up: self.down, down: self.down, stops: 0, head: 0 }
    }

    #[inline]
    pub fn key(self) -> u64 {
        u32::from_le_bytes([self.up, self.down, self.stops, self.head]).into()
    }

    pub fn push(self, palette: &Palette, text: &mut TextBuf) {
        let mut cells = [(' ', None); LANES + 1];
        // The lane whose line runs across to the text.
        let mut across = None;
        for lane in (0..LANES).rev() {
            let has = |lanes: u8| lanes >> lane & 1 != 0;
            let shape = usize::from(has(self.down)) + 2 * usize::from(has(self.up));
            cells[LANES - 1 - lane] = if has(self.stops) {
                let corners = if across.is_some() {
                    ['─', '┬', '┴', '┼']
                } else {
                    ['╶', '╭', '╰', '├']
                };
                across = Some(lane);
                (corners[shape], across)
            } else if has(self.down) {
                ('│', Some(lane))
            } else {
                (if across.is_some() { '─' } else { ' ' }, across)
            };
        }
        cells[LANES] = match across {
            _ if self.head != 0 => ('►', Some(self.head.trailing_zeros() as usize)),
            Some(_) => ('─', across),
            None => (' ', None),
        };
        for run in cells.chunk_by(|a, b| a.1 == b.1) {
            let (_, lane) = run[0];
            let style = lane.map_or(Style::PLAIN, |lane| palette.lanes[lane % palette.lanes.len()]);
            style.paint(text, |text| {
                for (glyph, _) in run {
                    text.push_str(glyph.encode_utf8(&mut [0; 4]));
                }
            });
        }
    }
}
