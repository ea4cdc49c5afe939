//! Arrows from branches to their targets, drawn in a gutter of fixed width.

use std::ops::Range;

use mc_core::{InstFlags, InstrInfo, TextBuf};

use crate::error::Result;
use crate::machine::{Item, Machine};
use crate::region::{Block, Region};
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

/// The gutters of the items of `block`, for the branches that stay in it.
pub fn gutters(machine: &impl Machine, region: &Region<'_>, block: &Block<'_, '_>) -> Result<Vec<Gutter>> {
    let mut starts = Vec::with_capacity(block.shown.len() / 4);
    // Each is the offset of the target, and the line of the branch.
    let mut branches = Vec::new();
    region.scan(
        machine,
        block,
        #[inline(always)]
        |range: Range<usize>, item: Item<'_>| {
            if let Item::Inst(inst, setting) = item
                && let Some(target) = machine.target(inst, region.address_of(range.start), setting)
                && let Some(target) = region.offset_of(target)
                && target.abs_diff(range.start) <= LONGEST
                && !machine.info(setting).flags(inst).contains(InstFlags::CALL)
                && region.relocations_in(range.clone()).is_empty()
            {
                branches.push((target, starts.len()));
            }
            if !range.is_empty() {
                starts.push(range.start);
            }
            Ok(())
        },
    )?;
    branches.sort_unstable();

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
    Ok(gutters)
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
        let mut cells = Vec::new();
        // The lane whose line runs across to the text.
        let mut across = None;
        for lane in (0..LANES).rev() {
            let has = |lanes: u8| lanes >> lane & 1 != 0;
            let shape = usize::from(has(self.down)) + 2 * usize::from(has(self.up));
            cells.push(if has(self.stops) {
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
            });
        }
        cells.push(match across {
            _ if self.head != 0 => ('►', Some(self.head.trailing_zeros() as usize)),
            Some(_) => ('─', across),
            None => (' ', None),
        });
        for run in cells.chunk_by(|a, b| a.1 == b.1) {
            let (_, lane) = run[0];
            let style = lane.map_or(Style::PLAIN, |lane| palette.lanes[lane % palette.lanes.len()]);
            let glyphs: String = run.iter().map(|(glyph, _)| glyph).collect();
            style.paint(text, |text| text.push_str(&glyphs));
        }
    }
}
