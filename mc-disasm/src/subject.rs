//! An input while it is being disassembled.

use std::ops::Range;

use crate::error::Result;
use crate::image::{Image, Note};
use crate::input::Job;
use crate::machine::{Machine, Tracer};
use crate::output::Output;
use crate::region::{Region, Span};
use crate::shape::ShapeMap;

/// An input with all that is known about it.
pub struct Subject<'a, M> {
    pub machine: &'a M,
    pub job: Job<'a>,
    pub image: &'a Image<'a>,
    pub tracer: Option<Box<dyn Tracer + 'a>>,
}

impl<M: Machine> Subject<'_, M> {
    pub fn notes(&self, region: &Region<'_>, range: Range<usize>) -> Vec<Note> {
        self.notes_with(region, range.clone(), &self.shapes(region, range, true))
    }

    fn shapes(&self, region: &Region<'_>, range: Range<usize>, has_address: bool) -> ShapeMap {
        ShapeMap::new(self.machine, region.bytes, range, has_address)
    }

    fn notes_with(&self, region: &Region<'_>, range: Range<usize>, shapes: &ShapeMap) -> Vec<Note> {
        // A note holds its offset in 32 bits.
        let has_notes = !self.job.options.no_names && u32::try_from(range.end).is_ok();
        self.tracer
            .as_ref()
            .filter(|_| has_notes)
            .map_or(Vec::new(), |tracer| tracer.notes(region, range, shapes))
    }

    pub fn pointed_at(&self, region: &Region<'_>) -> Vec<usize> {
        self.tracer.as_ref().map_or(Vec::new(), |tracer| tracer.pointed_at(region))
    }

    /// Has `write` write each span of `region`, given its notes and its shapes, whose text is with or without
    /// an address. Large regions use several threads.
    pub fn write_spans(
        &self,
        region: &Region<'_>,
        has_address: bool,
        out: &mut Output<'_>,
        write: impl Fn(Range<usize>, &[Note], &ShapeMap, &mut Output<'_>) -> Result + Sync,
    ) -> Result {
        let work = |span: &Span, out: &mut Output<'_>| {
            let needed =
                if self.tracer.is_some() { span.around.clone() } else { region.selected_part(&span.own) };
            let shapes = self.shapes(region, needed, has_address);
            write(span.own.clone(), &self.notes_with(region, span.around.clone(), &shapes), &shapes, out)?;
            if let Some(progress) = &self.job.options.progress {
                progress.advance(region.selected_in(&span.own));
            }
            Ok(())
        };
        out.in_order(&region.spans(self.machine), work, |written| written)
    }
}
