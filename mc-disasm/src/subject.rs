//! An input while it is being disassembled.

use std::ops::Range;

use crate::error::Result;
use crate::image::{Image, Note};
use crate::input::Job;
use crate::machine::{Machine, Tracer};
use crate::output::Output;
use crate::region::{Region, Span};
use crate::shape::{Purpose, ShapeMap};

/// Asking whether a part is self-contained takes a look at all of its span, so more parts than this are traced together.
const MOST_PARTS: usize = 16;
/// Shapes are found for all of a span, which pays if one byte in so many has one.
const LEAST_SHARE_WITH_SHAPES: usize = 16;

/// An input with all that is known about it.
pub struct Subject<'a, M> {
    pub machine: &'a M,
    pub job: Job<'a>,
    pub image: &'a Image<'a>,
    pub tracer: Option<Box<dyn Tracer + 'a>>,
}

impl<M: Machine> Subject<'_, M> {
    /// The notes of the code `around`, or at least those of the `wanted` ranges in it.
    pub fn notes(&self, region: &Region<'_>, wanted: &[Range<usize>], around: Range<usize>) -> Vec<Note> {
        let purpose = Purpose::Listing { colour: false, arrows: false };
        self.trace(region, &self.parts_to_trace(region, wanted, around), purpose, &mut ShapeMap::default())
    }

    fn naming_tracer(&self) -> Option<&dyn Tracer> {
        self.tracer.as_deref().filter(|_| !self.job.options.no_names)
    }

    /// The code that the notes of the `wanted` ranges depend on. That is their own blocks if the rest of `around`
    /// has no say in those, and otherwise all of it.
    fn parts_to_trace(
        &self,
        region: &Region<'_>,
        wanted: &[Range<usize>],
        around: Range<usize>,
    ) -> Vec<Range<usize>> {
        let parts = region.whole_blocks(wanted, &around);
        let is_little =
            parts.len() <= MOST_PARTS && parts.iter().map(Range::len).sum::<usize>() <= around.len() / 4;
        let is_self_contained =
            |part| self.naming_tracer().is_none_or(|tracer| tracer.is_self_contained(region, part, &around));
        if is_little && parts.iter().all(is_self_contained) { parts } else { vec![around] }
    }

    /// Whether enough of `range` has shapes. Compressed code has none.
    fn gains_by_shapes(&self, region: &Region<'_>, range: Range<usize>) -> bool {
        let least = range.len() / LEAST_SHARE_WITH_SHAPES;
        let mut bytes = 0;
        for block in region.all_blocks(range).filter(|block| self.machine.has_shapes(block.lead)) {
            bytes += block.range.len();
            if bytes >= least {
                return true;
            }
        }
        false
    }

    /// The notes of `parts`, which `shapes` then covers.
    fn trace(
        &self,
        region: &Region<'_>,
        parts: &[Range<usize>],
        purpose: Purpose,
        shapes: &mut ShapeMap,
    ) -> Vec<Note> {
        let all = parts.first().zip(parts.last()).map_or(0..0, |(first, last)| first.start..last.end);
        let covered = if self.gains_by_shapes(region, all.clone()) { all.clone() } else { 0..0 };
        shapes.cover(self.machine, region.bytes, covered, purpose);
        // A note holds its offset in 32 bits.
        let Some(tracer) = self.naming_tracer().filter(|_| u32::try_from(all.end).is_ok()) else {
            return Vec::new();
        };
        let mut of_parts = parts.iter().map(|part| tracer.notes(region, part.clone(), shapes));
        let mut notes = of_parts.next().unwrap_or_default();
        notes.extend(of_parts.flatten());
        notes
    }

    pub fn pointed_at(&self, region: &Region<'_>) -> Vec<usize> {
        self.tracer.as_ref().map_or(Vec::new(), |tracer| tracer.pointed_at(region))
    }

    /// Has `write` write each span of `region`, given its notes and its shapes. Large regions use several threads.
    pub fn write_spans(
        &self,
        region: &Region<'_>,
        purpose: Purpose,
        out: &mut Output<'_>,
        write: impl Fn(Range<usize>, &[Note], &ShapeMap, &mut Output<'_>) -> Result + Sync,
    ) -> Result {
        let work = |span: &Span, out: &mut Output<'_>| {
            let parts = match self.tracer {
                Some(_) => self.parts_to_trace(region, region.selected_near(&span.own), span.around.clone()),
                None => vec![region.selected_part(&span.own)],
            };
            let mut shapes = std::mem::take(&mut out.shapes);
            let notes = self.trace(region, &parts, purpose, &mut shapes);
            let written = write(span.own.clone(), &notes, &shapes, out);
            out.shapes = shapes;
            written?;
            if let Some(progress) = &self.job.options.progress {
                progress.advance(region.selected_in(&span.own));
            }
            Ok(())
        };
        out.in_order(&region.spans(self.machine), work, |written| written)
    }
}
