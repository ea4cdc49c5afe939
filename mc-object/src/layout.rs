//! Giving every marker a size, so that every label has an offset.
//!
//! Two steps alternate. Gaps (`.align`, `.org`, `.fill`) are sized in order until nothing moves. Then
//! numbers and choices that no longer fit grow. They never shrink, so the process ends.
//!
//! A pass sees one layout, so in a chain of markers that each depend on a neighbour it settles only one.
//! If that goes on for long, sweeps take over, in which each marker sees the changes before it.

use mc_core::Operand;

use crate::error::Result;
use crate::fragment::{Carry, Marker, MarkerKind};
use crate::leb128;
use crate::unit::Unit;
use crate::{Error, ErrorKind, SectionFlags, SectionId, Site};

/// Real programs settle in a handful of passes.
const PLAIN_PASSES: usize = 16;
/// This many are needed only by a gap that depends on its own size, or by a chain that changes direction at each link.
const MAX_PASSES: usize = 1_000;

impl Marker {
    /// Gives it `size` after markers that add up to `shift`, and notes its site if that moves anything.
    #[inline(always)]
    fn take_size(&mut self, size: u64, shift: &mut u64, moved: &mut Option<Site>) {
        *shift = shift.saturating_add(size);
        if moved.is_none() && (self.size != size || self.shift != *shift) {
            *moved = Some(self.site);
        }
        self.size = size;
        self.shift = *shift;
    }
}

impl Unit {
    pub fn lay_out(&mut self) -> Result {
        if !std::mem::replace(&mut self.laid_out, true) {
            self.settle_choices();
        }
        let mut last_moved = Site::default();
        for pass in 0..MAX_PASSES {
            if pass >= PLAIN_PASSES {
                for chunk in 0..self.chunks.len() {
                    self.sweep(chunk, pass % 2 == 0);
                }
            }
            match self.size_gaps().or_else(|| self.grow()) {
                Some(site) => last_moved = site,
                None => return Ok(()),
            }
        }
        Err(Error::new(
            ErrorKind::Expression,
            last_moved,
            "the size of this depends on itself and never settles",
        ))
    }

    /// Makes the choices that need no layout, as most need only to know what kind of symbol they are about.
    fn settle_choices(&mut self) {
        for chunk in 0..self.chunks.len() {
            let mut markers = std::mem::take(&mut self.chunks[chunk].markers);
            for marker in &mut markers {
                let MarkerKind::Choice { alternatives, chosen, subject, is_settled } = &mut marker.kind
                else {
                    continue;
                };
                let holds = |next| self.holds_anywhere(&self.alternative(next).condition, *subject);
                let open = (*chosen..alternatives.end)
                    .map(|next| (next, holds(next)))
                    .find(|(_, holds)| *holds != Some(false));
                if let Some((next, Some(true))) = open {
                    *chosen = next;
                    *is_settled = true;
                    marker.size = self.alternative(next).bytes.len() as u64;
                }
            }
            self.chunks[chunk].markers = markers;
        }
    }

    /// The sections of flat output in address order: those with contents, then those that are only zeros.
    pub fn flat_order(&self) -> impl Iterator<Item = SectionId> + use<> {
        let mut order: Vec<SectionId> = (0..self.sections.len()).map(SectionId).collect();
        order.sort_by_key(|&id| {
            (!self.section(id).spec.flags.contains(SectionFlags::ALLOC), !self.section(id).is_stored())
        });
        order.into_iter()
    }

    /// Returns the site of something that moved.
    fn size_gaps(&mut self) -> Option<Site> {
        let mut moved = None;
        let mut next_address = self.base;
        let mut chunks = Vec::<usize>::new();
        let mut permissions = SectionFlags::EXECUTE;
        for id in self.flat_order() {
            let section = &mut self.sections[id.0];
            let loaded = section.spec.flags.contains(SectionFlags::ALLOC);
            let turns_page = self.is_executable && id.0 != 0 && section.permissions() != permissions;
            let free =
                next_address.map(|next| if turns_page { crate::elf::on_a_new_page(next) } else { next });
            let address = match free.filter(|_| loaded) {
                _ if let Some(origin) = section.origin => origin,
                Some(base) if id.0 == 0 => base,
                Some(next) => next.checked_next_multiple_of(section.spec.alignment).unwrap_or(u64::MAX),
                None => 0,
            };
            let mut size = 0;
            if std::mem::replace(&mut section.address, address) != address {
                moved = moved.or(Some(section.site));
            }
            chunks.clear();
            chunks.extend(self.section(id).chunks.values());
            for &chunk in &chunks {
                if std::mem::replace(&mut self.chunks[chunk].start, size) != size {
                    moved = moved.or(Some(self.section(id).site));
                }
                moved = self.size_chunk(chunk).or(moved);
                let chunk = &self.chunks[chunk];
                size = chunk.section_offset(chunk.markers.len(), chunk.fixed_len());
            }
            self.sections[id.0].size = size;
            if loaded && size != 0 {
                next_address = next_address.map(|_| address.saturating_add(size));
                permissions = self.section(id).permissions();
            }
        }
        moved
    }

    fn size_chunk(&mut self, chunk: usize) -> Option<Site> {
        let mut moved = None;
        let mut shift = 0u64;
        let mut index = 0;
        loop {
            let markers = &mut self.chunks[chunk].markers[index..];
            for marker in markers.iter_mut().take_while(|marker| marker.is_settled()) {
                marker.take_size(marker.size, &mut shift, &mut moved);
                index += 1;
            }
            if index == self.chunks[chunk].markers.len() {
                return moved;
            }
            // A mistake may vanish as other sizes settle. If not, writing the bytes reports it.
            let size = self.gap_size(chunk, index).unwrap_or(0);
            self.chunks[chunk].markers[index].take_size(size, &mut shift, &mut moved);
            index += 1;
        }
    }

    /// The size that a marker has in the present layout.
    #[inline(always)]
    pub fn gap_size(&self, chunk: usize, index: usize) -> Result<u64> {
        let marker = &self.chunks[chunk].markers[index];
        match marker.kind {
            MarkerKind::Leb128 { .. } => Ok(marker.size.max(1)),
            MarkerKind::Choice { chosen, .. } => Ok(self.alternative(chosen).bytes.len() as u64),
            _ => self.padding_size(chunk, index),
        }
    }

    fn padding_size(&self, chunk: usize, index: usize) -> Result<u64> {
        let chunk = &self.chunks[chunk];
        let Marker { offset, ref kind, site, size, .. } = chunk.markers[index];
        let here = chunk.section_offset(index, offset);
        match *kind {
            MarkerKind::Align { alignment, max_skip, .. } => {
                let address = self.section(chunk.section).address.wrapping_add(here);
                let padding = address.wrapping_neg() & (alignment - 1);
                Ok(if padding <= max_skip { padding } else { 0 })
            }
            MarkerKind::Org { target, .. } => {
                let target = self.section_offset(target, chunk.section, site, ".org")?;
                target.checked_sub(here).ok_or_else(|| {
                    let message =
                        format!(".org cannot move back to {target:#x}; the section has reached {here:#x}");
                    Error::new(ErrorKind::Range, site, message)
                })
            }
            MarkerKind::Fill { count, pattern } => {
                let count = self.evaluate_constant(count, site, "the count")?;
                let negative = |_| {
                    Error::new(
                        ErrorKind::Range,
                        site,
                        format!("the count is {count}; it must not be negative"),
                    )
                };
                Ok(u64::try_from(count).map_err(negative)?.saturating_mul(pattern.len.into()))
            }
            MarkerKind::Leb128 { .. } | MarkerKind::Choice { .. } => Ok(size),
        }
    }

    /// The offset in `section` that `place` names, as a number or as an address in it.
    pub fn section_offset(
        &self,
        place: Operand,
        section: SectionId,
        site: Site,
        directive: &str,
    ) -> Result<u64> {
        let value = self.evaluate_relative(place, site)?;
        let inside = value.place().filter(|(position, _)| self.section_of(*position) == section);
        let offset = inside.map(|(position, bias)| (self.offset_of(position) as i64).wrapping_add(bias));
        offset.or(value.constant()).and_then(|offset| u64::try_from(offset).ok()).ok_or_else(|| {
            Error::new(
                ErrorKind::Expression,
                site,
                format!("{directive} needs an offset or a label in this section"),
            )
        })
    }

    /// Returns the site of something that grew. Shifts stay as they are, so all markers see one layout.
    fn grow(&mut self) -> Option<Site> {
        let mut grown = None;
        for chunk in 0..self.chunks.len() {
            let mut next = 0;
            while let Some(skipped) =
                self.chunks[chunk].markers[next..].iter().position(|marker| !marker.is_settled())
            {
                grown = self.grow_marker(chunk, next + skipped).or(grown);
                next += skipped + 1;
            }
        }
        grown
    }

    #[inline]
    fn grow_marker(&mut self, chunk: usize, index: usize) -> Option<Site> {
        let marker = &self.chunks[chunk].markers[index];
        let site = marker.site;
        let size = marker.size as usize;
        let needed = match marker.kind {
            MarkerKind::Leb128 { value, signed } => {
                let number = self.evaluate(value, site).ok().and_then(|value| value.constant());
                number.map(|number| leb128::length(number, signed)).filter(|&needed| needed > size)
            }
            MarkerKind::Choice { ref alternatives, chosen, subject, is_settled: false } => (chosen
                ..alternatives.end)
                .find(|&next| {
                    self.holds(&self.alternative(next).condition, subject, chunk, index).unwrap_or(false)
                })
                .filter(|&next| next > chosen)
                .map(|next| next as usize),
            _ => None,
        }?;
        match &mut self.chunks[chunk].markers[index] {
            Marker { kind: MarkerKind::Choice { chosen, .. }, .. } => *chosen = needed as u32,
            marker => marker.size = needed as u64,
        }
        Some(site)
    }

    /// Sizes a chunk's markers one by one, in linear time: what they add is carried, not added to each shift.
    fn sweep(&mut self, chunk: usize, backwards: bool) {
        self.size_chunk(chunk);
        let count = self.chunks[chunk].markers.len();
        let mut carried = 0u64;
        for step in 0..count {
            let index = if backwards { count - 1 - step } else { step };
            let old = self.chunks[chunk].markers[index].size;
            self.grow_marker(chunk, index);
            let size = self.gap_size(chunk, index).unwrap_or(0);
            let before = carried;
            let marker = &mut self.chunks[chunk].markers[index];
            carried = carried.wrapping_add(size.wrapping_sub(old));
            // Going backwards the marker joins those that the carry applies to, and going forwards it leaves them.
            marker.shift = marker.shift.wrapping_add(if backwards { before.wrapping_neg() } else { carried });
            marker.size = size;
            self.chunks[chunk].carry =
                Carry { first: if backwards { index } else { index + 1 }, amount: carried };
        }
        let chunk = &mut self.chunks[chunk];
        let mut shift = 0u64;
        chunk.carry = Carry::default();
        for marker in &mut chunk.markers {
            shift = shift.saturating_add(marker.size);
            marker.shift = shift;
        }
    }
}
