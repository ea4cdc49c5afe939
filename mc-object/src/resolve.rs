//! Writing a section's final bytes, with its fixups applied.

use mc_core::CodeBuf;

use crate::backend::{Backend, Format, Relocation};
use crate::error::Result;
use crate::fragment::{Chunk, Hole, Marker, MarkerKind};
use crate::patch::{Located, Origin};
use crate::streamer::reserve_within_limit;
use crate::unit::{ExplicitFixup, ExplicitPlace, Unit};
use crate::value::Value;
use crate::{Error, ErrorKind, SectionId, leb128};

/// A section after layout.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub data: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

impl Unit {
    /// The final bytes and relocations of every section. The chunks' bytes are moved out.
    pub fn resolve(&mut self, backend: &impl Backend, errors: &mut Vec<Error>) -> Vec<Contents> {
        let format = backend.format();
        let mut all = Vec::with_capacity(self.sections.len());
        for section in (0..self.sections.len()).map(SectionId) {
            // Growing would copy the largest list of a run.
            let relocations = Vec::with_capacity(self.hole_count(section));
            let mut contents = Contents { data: Vec::new(), relocations };
            match self.flatten(section, &mut contents.data) {
                Ok(()) => self.fill_holes(backend, format, section, &mut contents, errors),
                Err(error) => errors.push(error),
            }
            // Sorting takes memory even if there is nothing to do.
            if !contents.relocations.is_sorted_by_key(|relocation| relocation.offset) {
                contents.relocations.sort_by_key(|relocation| relocation.offset);
            }
            all.push(contents);
        }
        // The output can use their memory.
        for chunk in &mut self.chunks {
            chunk.code = CodeBuf::new();
            chunk.holes = Vec::new();
        }
        for fixup in &self.explicit_fixups {
            errors.extend(self.fill_explicit(backend, format, fixup, &mut all).err());
        }
        for contents in &mut all {
            backend.order_relocations(&mut contents.relocations, &mut contents.data);
        }
        all
    }

    /// How many fixups a section and its chosen alternatives have.
    fn hole_count(&self, section: SectionId) -> usize {
        let of_marker = |marker: &Marker| match marker.kind {
            MarkerKind::Choice { chosen, .. } => self.alternative(chosen).holes.len(),
            _ => 0,
        };
        let of_chunk = |chunk: &Chunk| chunk.holes.len() + chunk.markers.iter().map(of_marker).sum::<usize>();
        self.section(section).chunks.values().map(|&chunk| of_chunk(&self.chunks[chunk])).sum()
    }

    /// Applies a section's fixups, and those of its chosen alternatives, in the order of their places.
    #[inline(never)]
    fn fill_holes(
        &self,
        backend: &impl Backend,
        format: Format,
        section: SectionId,
        contents: &mut Contents,
        errors: &mut Vec<Error>,
    ) {
        let chunks = self.section(section).chunks.values().map(|&chunk| &self.chunks[chunk]);
        for chunk in chunks {
            let mut waiting = &chunk.holes[..];
            for next in 0..=chunk.markers.len() {
                let marker = chunk.markers.get(next);
                let end = marker.map_or(usize::MAX, |marker| marker.offset as usize);
                let shift = chunk.section_offset(next, 0) as usize;
                let (chosen, origin) =
                    marker.map_or((&[][..], Origin::Statement), |marker| self.chosen_holes(marker));
                let mut chosen = chosen.iter();
                // One loop for both kinds, so that `fill` is compiled into it once.
                loop {
                    let located = if let [hole, later @ ..] = waiting
                        && hole.offset < end
                    {
                        waiting = later;
                        Located { hole, section, start: shift, site: hole.site, origin: Origin::Statement }
                    } else if let Some((hole, marker)) = chosen.next().zip(marker) {
                        Located { hole, section, start: shift + end, site: marker.site, origin }
                    } else {
                        break;
                    };
                    if let Err(error) = self.fill(backend, format, located, contents) {
                        errors.push(error);
                    }
                }
            }
        }
    }

    /// The fixups of the alternative that `marker` has taken, if it is a choice, and what asked for them.
    #[inline(always)]
    fn chosen_holes(&self, marker: &Marker) -> (&[Hole], Origin) {
        let MarkerKind::Choice { chosen, subject, .. } = marker.kind else { return (&[], Origin::Statement) };
        let holes = &self.alternatives.holes[self.alternative(chosen).holes.clone()];
        (holes, subject.map_or(Origin::Statement, Origin::Model))
    }

    fn fill_explicit(
        &self,
        backend: &impl Backend,
        format: Format,
        fixup: &ExplicitFixup,
        all: &mut [Contents],
    ) -> Result {
        let &ExplicitFixup { place, kind, value, site } = fixup;
        let (section, offset) = match place {
            ExplicitPlace::At(position) => (self.section_of(position), self.offset_of(position)),
            ExplicitPlace::Written(current, place) => {
                let label = self.evaluate_relative(place, site).ok().and_then(Value::place);
                let section = label.map_or(current, |(position, _)| self.section_of(position));
                (section, self.section_offset(place, section, site, ".reloc")?)
            }
        };
        if offset > self.section(section).size || !self.section(section).is_stored() {
            return Err(Error::new(
                ErrorKind::Range,
                site,
                ".reloc names a place outside its section's bytes",
            ));
        }
        let hole = &Hole { offset: offset as usize, kind, value, site };
        let located = Located { hole, section, start: 0, site, origin: Origin::Explicit };
        self.fill(backend, format, located, &mut all[section.0])
    }

    /// Joins a section's chunks and markers into `data`.
    fn flatten(&mut self, id: SectionId, data: &mut Vec<u8>) -> Result {
        let chunks: Vec<usize> = self.section(id).chunks.values().copied().collect();
        let stored = self.section(id).is_stored();
        let size = self.section(id).size;
        let markers = chunks.iter().flat_map(|&chunk| &self.chunks[chunk].markers);
        let largest_gap = markers.max_by_key(|marker| marker.size).map(|marker| marker.site);
        if let [only] = chunks[..]
            && largest_gap.is_none()
            && stored
        {
            *data = std::mem::take(&mut self.chunks[only].code.bytes);
            return Ok(());
        }
        if stored {
            reserve_within_limit(data, size, &self.limits, largest_gap.unwrap_or(self.section(id).site))?;
        }
        for index in chunks {
            let chunk = &self.chunks[index];
            let mut copied = 0;
            for next in 0..=chunk.markers.len() {
                if stored {
                    let end = chunk
                        .markers
                        .get(next)
                        .map_or(chunk.code.bytes.len(), |marker| marker.offset as usize);
                    data.extend_from_slice(&chunk.code.bytes[copied..end]);
                    copied = end;
                }
                if next < chunk.markers.len() {
                    let size = self.gap_size(index, next)?;
                    if stored {
                        self.write_marker(index, next, size as usize, data)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn write_marker(&self, chunk: usize, index: usize, size: usize, data: &mut Vec<u8>) -> Result {
        let marker = &self.chunks[chunk].markers[index];
        match &marker.kind {
            MarkerKind::Align { pattern, .. }
            | MarkerKind::Org { pattern, .. }
            | MarkerKind::Fill { pattern, .. } => {
                pattern.append(size, data);
            }
            &MarkerKind::Leb128 { value, signed } => {
                let number = self.evaluate_constant(value, marker.site, "a LEB128 value")?;
                leb128::append(number, signed, size, data);
            }
            &MarkerKind::Choice { chosen, subject, is_settled, .. } => {
                let alternative = self.alternative(chosen);
                if !is_settled && !self.holds(&alternative.condition, subject, chunk, index)? {
                    return Err(Error::new(ErrorKind::Range, marker.site, alternative.otherwise));
                }
                data.extend_from_slice(&self.alternatives.bytes[alternative.bytes.clone()]);
            }
        }
        Ok(())
    }
}
