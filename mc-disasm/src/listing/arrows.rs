//! Arrows from branches to their targets, drawn in a gutter of fixed width.

use std::ops::Range;

use mc_core::{InstFlags, InstrInfo, TextBuf};

use crate::error::Result;
use crate::machine::{Item, Machine, Sink};
use crate::region::{Block, Region};
use crate::shape::{Destination, Number, ShapeMap};
use crate::style::Palette;
use crate::words::{self, Run, WordSink};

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

/// How the words of a shape branch. `None` if they get no arrow.
type Branch = Option<(Number, Destination)>;

/// By shape, how its words branch, if that is known.
pub fn branches(machine: &impl Machine, shapes: &ShapeMap) -> Vec<Option<Branch>> {
    shapes.learn(|_, stencil| {
        let is_call = machine.info(0).flags(&stencil.inst).contains(InstFlags::CALL);
        Some(stencil.target.filter(|_| !is_call).map(|destination| (stencil.number, destination)))
    })
}

/// Two numbers in one, which sorts quicker than a tuple does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair(u64);

impl Pair {
    /// Both are far below 2^32, as they count within one span.
    fn new(first: usize, second: usize) -> Self {
        Self((first as u64) << 32 | second as u64)
    }

    fn first(self) -> usize {
        (self.0 >> 32) as usize
    }

    fn second(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Finds the branches of one region.
pub struct Arrows<'a, M> {
    machine: &'a M,
    region: &'a Region<'a>,
    /// The offset of each line of the block.
    starts: Vec<usize>,
    /// Each is the distance of the target from the first line, and the line of the branch.
    branches: Vec<Pair>,
}

impl<'a, M: Machine> Arrows<'a, M> {
    pub fn new(machine: &'a M, region: &'a Region<'a>) -> Self {
        Self { machine, region, starts: Vec::new(), branches: Vec::new() }
    }

    /// The gutters of the items of `block`, for the branches that stay in it.
    pub fn gutters(
        &mut self,
        block: &Block<'_, '_>,
        shapes: &ShapeMap,
        branches: &[Option<Branch>],
    ) -> Result<Vec<Gutter>> {
        self.starts.clear();
        self.branches.clear();
        words::scan(self.machine, self.region, block, shapes, branches, self)?;
        self.branches.sort_unstable();
        Ok(lay_out(&self.starts, &self.branches))
    }

    /// Notes that `line`, at `range`, branches to `target`.
    #[inline]
    fn add_branch(&mut self, line: usize, range: Range<usize>, target: u64) {
        if let Some(offset) = self.region.offset_of(target)
            && offset.abs_diff(range.start) <= LONGEST
            && let Some(distance) = offset.checked_sub(*self.starts.first().unwrap_or(&range.start))
            && self.region.relocations_in(range).is_empty()
        {
            self.branches.push(Pair::new(distance, line));
        }
    }
}

impl<M: Machine> Sink for Arrows<'_, M> {
    fn take(&mut self, range: Range<usize>, item: Item<'_>) -> Result {
        if let Item::Inst(inst, setting) = item
            && let Some(target) = self.machine.target(inst, self.region.address_of(range.start), setting)
            && !self.machine.info(setting).flags(inst).contains(InstFlags::CALL)
        {
            self.add_branch(self.starts.len(), range.clone(), target);
        }
        if !range.is_empty() {
            self.starts.push(range.start);
        }
        Ok(())
    }
}

impl<M: Machine> WordSink<[Option<Branch>]> for Arrows<'_, M> {
    fn take_words(&mut self, branches: &[Option<Branch>], run: Run<'_>) -> Result<usize> {
        // No processor can guess which words branch, so they are gathered as bits.
        let mut found = 0_u64;
        let taken = run.take_while(|word| {
            let Some(Some(branch)) = branches.get(word.shape) else { return false };
            found |= u64::from(branch.is_some()) << ((word.offset - run.offset) / 4);
            true
        });
        let first_line = self.starts.len();
        self.starts.extend((0..taken).map(|index| run.offset + 4 * index));
        while found != 0 {
            let index = found.trailing_zeros() as usize;
            found &= found - 1;
            let word = run.word(index);
            if let Some(Some((number, destination))) = branches[word.shape] {
                let target = destination.of(number.of(word.bits), word.address);
                self.add_branch(first_line + index, word.offset..word.offset + 4, target);
            }
        }
        Ok(taken)
    }
}

/// Gives each of the sorted `branches` a lane.
fn lay_out(starts: &[usize], branches: &[Pair]) -> Vec<Gutter> {
    // All branches to one target share an arrow.
    let mut arrows = Vec::with_capacity(branches.len());
    for sources in branches.chunk_by(|a, b| a.first() == b.first()) {
        let target = starts[0] + sources[0].first();
        let first_source = sources[0].second();
        let last_source = sources[sources.len() - 1].second();
        // Most code has only words.
        let guess = Some(sources[0].first() / 4).filter(|line| starts.get(*line) == Some(&target));
        if let Some(head) = guess.or_else(|| starts.binary_search(&target).ok()) {
            arrows.push((first_source.min(head), last_source.max(head), head, sources));
        }
    }
    // Short arrows choose first, so that they nest inside long ones. One that finds no lane is left out.
    let length_of = |(index, (first, last, ..)): (usize, &(usize, usize, _, _))| {
        Pair::new(starts[*last] - starts[*first], index)
    };
    let mut order: Vec<Pair> = arrows.iter().enumerate().map(length_of).collect();
    order.sort_unstable();
    // By line. A lane is taken from the first line of its arrow to the last.
    let mut taken = vec![0_u8; starts.len()];
    let mut gutters = vec![Gutter::default(); starts.len()];
    for (first, last, head, sources) in order.into_iter().map(|place| arrows[place.second()]) {
        let lane = taken[first..=last].iter().fold(0, |lanes, line| lanes | line).trailing_ones();
        if lane as usize >= LANES {
            continue;
        }
        let bit = 1 << lane;
        for line in &mut taken[first..=last] {
            *line |= bit;
        }
        for source in sources {
            gutters[source.second()].stops |= bit;
        }
        gutters[head].stops |= bit;
        gutters[head].head = bit;
        // For now, these are the lanes that do not come from above or go on below.
        gutters[first].up |= bit;
        gutters[last].down |= bit;
    }
    for (gutter, taken) in gutters.iter_mut().zip(taken) {
        gutter.up ^= taken;
        gutter.down ^= taken;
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

    /// Appends it, and a space.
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
        // A colour lasts until the next one, since a space has none.
        let mut coloured = None;
        for (glyph, lane) in cells {
            if let Some(lane) = lane.filter(|_| lane != coloured) {
                text.push_name(&palette.lanes[lane % palette.lanes.len()].start);
                coloured = Some(lane);
            }
            text.push_str(glyph.encode_utf8(&mut [0; 4]));
        }
        if coloured.is_some() {
            text.push_name(&palette.lanes[0].end);
        }
        text.push(b' ');
    }
}
