//! Streaming data and gaps.

use mc_core::{FixupKind, Limits, Operand, TextBuf};

use super::Streamer;
use crate::backend::Backend;
use crate::error::Result;
use crate::fragment::{Hole, MarkerKind, Pattern};
use crate::{Error, ErrorKind, SectionFlags, Site, leb128};

/// ELF32 cannot state a larger alignment.
const MAX_ALIGNMENT: u64 = 1 << 31;

impl<B: Backend> Streamer<B> {
    /// Adds bytes as they are.
    pub fn bytes(&mut self, bytes: &[u8]) -> Result {
        self.echo_with(|_, out| {
            let (directive, text) =
                if let [text @ .., 0] = bytes { (".asciz\t", text) } else { (".ascii\t", bytes) };
            out.push_str(directive);
            out.push_quoted(text);
        });
        if !self.is_stored() && bytes.iter().all(|byte| *byte == 0) {
            return self.gap(bytes.len() as u64, Pattern::of(&[0]));
        }
        self.make_room(bytes.len() as u64)?;
        self.current().code.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Adds a value of `size` bytes, from 1 to 8. It must fit them, signed or unsigned.
    #[inline(always)]
    pub fn value(&mut self, value: impl Into<Operand>, size: u8) -> Result {
        let value = value.into();
        let directive = match size {
            1 => ".byte",
            2 => ".2byte",
            3 => ".3byte",
            4 => ".4byte",
            8 => ".8byte",
            _ => return Err(self.error(ErrorKind::Misuse, "a value has 1, 2, 3, 4 or 8 bytes")),
        };
        self.echo_values(directive, &[value], "");
        let Operand::Imm(number) = value else { return self.hole(value, FixupKind::Data(size), size) };
        check_fits(number, size.into(), self.site)?;
        if number == 0 && !self.is_stored() {
            return self.gap(size.into(), Pattern::of(&[0]));
        }
        self.make_room(size.into())?;
        self.endian.append(number as u64, size.into(), &mut self.unit.chunks[self.chunk].code.bytes);
        Ok(())
    }

    #[inline]
    pub(crate) fn hole(&mut self, value: Operand, kind: FixupKind, size: u8) -> Result {
        self.make_room(size.into())?;
        self.unit.pending_count += 1;
        let chunk = &mut self.unit.chunks[self.chunk];
        chunk.holes.push(Hole { offset: chunk.code.bytes.len(), kind, value, site: self.site });
        self.endian.append(0, size.into(), &mut chunk.code.bytes);
        Ok(())
    }

    /// Adds an unsigned LEB128 number.
    #[inline]
    pub fn uleb128(&mut self, value: impl Into<Operand>) -> Result {
        self.leb128(value.into(), false)
    }

    /// Adds a signed LEB128 number.
    #[inline]
    pub fn sleb128(&mut self, value: impl Into<Operand>) -> Result {
        self.leb128(value.into(), true)
    }

    #[inline(always)]
    fn leb128(&mut self, value: Operand, signed: bool) -> Result {
        self.echo_values(if signed { ".sleb128" } else { ".uleb128" }, &[value], "");
        self.make_room(1)?;
        match self.constant(value) {
            Some(number) => leb128::append(number, signed, 1, &mut self.current().code.bytes),
            None => self.push_marker(MarkerKind::Leb128 { value, signed }, 1),
        }
        Ok(())
    }

    /// Adds `count` copies of the `size` low bytes of `value`. `size` is 1 to 8.
    pub fn fill(&mut self, count: impl Into<Operand>, size: u8, value: i64) -> Result {
        let count = count.into();
        let pattern = self.pattern(size, value)?;
        match (size, value) {
            (1, 0) => self.echo_values(".space", &[count], ""),
            (1, _) => self.echo_values(".space", &[count, value.into()], ""),
            // `.fill` takes only four bytes of its value.
            (8, _) if u32::try_from(value).is_err() || self.endian == mc_core::Endian::Big => {
                self.echo_values(".dcb.q", &[count, value.into()], "");
            }
            _ => self.echo_values(".fill", &[count, i64::from(size).into(), value.into()], ""),
        }
        match self.constant(count) {
            Some(count @ ..0) => {
                Err(self.error(ErrorKind::Range, format!("the count is {count}; it must not be negative")))
            }
            Some(count) => self.gap((count as u64).saturating_mul(size.into()), pattern),
            None => self.gap_marker(MarkerKind::Fill { count, pattern }, pattern, 1 << size.trailing_zeros()),
        }
    }

    /// Pads to a multiple of `alignment`, a power of two: with no-ops in code, and with zeros elsewhere.
    #[inline]
    pub fn align(&mut self, alignment: u64) -> Result {
        self.align_with(alignment, None, None)
    }

    /// Like [`Self::align`], with a `fill` of a size and a value, and with no padding if it would pass `max_skip`.
    pub fn align_with(&mut self, alignment: u64, fill: Option<(u8, i64)>, max_skip: Option<u64>) -> Result {
        if !alignment.is_power_of_two() || alignment > MAX_ALIGNMENT {
            let message = format!("the alignment is {alignment}; it must be a power of two up to 2^31");
            return Err(self.error(ErrorKind::Range, message));
        }
        let pattern = match fill {
            Some((size, value)) => self.pattern(size, value)?,
            None if self.current_section().flags.contains(SectionFlags::EXECUTE) => {
                let mark = self.current().code_mark;
                Pattern {
                    halfword: self.backend.short_padding(mark),
                    ..Pattern::of(self.backend.code_padding(mark))
                }
            }
            None => Pattern::of(&[0]),
        };
        self.echo_with(|_, out| print_alignment(alignment, fill, max_skip, out));
        self.raise_alignment(alignment);
        self.lines.close_rows(self.here());
        let max_skip = max_skip.unwrap_or(u64::MAX);
        if let Some(padding) = self.current().known_padding(alignment) {
            return self.gap(if padding <= max_skip { padding } else { 0 }, pattern);
        }
        self.gap_marker(MarkerKind::Align { alignment, max_skip, pattern }, pattern, 1)?;
        if max_skip >= alignment - 1 {
            let chunk = self.current();
            chunk.known_modulus = alignment;
            chunk.skew = chunk.fixed_len().wrapping_neg();
        }
        Ok(())
    }

    /// Pads with `fill` up to `target`, an offset or a label in this section.
    pub fn org(&mut self, target: impl Into<Operand>, fill: u8) -> Result {
        let target = target.into();
        let pattern = Pattern::of(&[fill]);
        self.echo_values(".org", &[target, i64::from(fill).into()], "");
        if let Some(base @ 1..) = self.unit.base
            && let Some(offset) = target.imm()
            && offset as u64 >= base
            && offset as u64 > self.unit.limits.section_bytes
        {
            let message = format!(
                ".org takes an offset in the section, not an address; write {:#x}",
                offset as u64 - base
            );
            return Err(self.error(ErrorKind::Range, message));
        }
        let here = self.here();
        let section = self.current().section;
        let value = self.unit.evaluate(target, self.site).ok();
        let place = value.and_then(|value| match value.constant() {
            Some(offset) => Some((self.unit.start_of(section), offset)),
            None => value.place(),
        });
        let distance =
            place.and_then(|(position, bias)| self.unit.distance(here, position)?.checked_add(bias));
        match distance {
            Some(distance @ 0..) => self.gap(distance as u64, pattern),
            _ => self.gap_marker(MarkerKind::Org { target, pattern }, pattern, 1),
        }
    }

    fn pattern(&self, size: u8, value: i64) -> Result<Pattern> {
        let mut bytes = [0; 8];
        let used = bytes.get_mut(..size.into()).filter(|used| !used.is_empty());
        let used = used
            .ok_or_else(|| self.error(ErrorKind::Range, format!("the size is {size}; it must be 1 to 8")))?;
        check_fits(value, size.into(), self.site)?;
        self.endian.write(value as u64, used);
        Ok(Pattern::of(used))
    }

    fn gap(&mut self, size: u64, pattern: Pattern) -> Result {
        if self.is_stored() || (size != 0 && !pattern.is_zero()) {
            self.make_room(size)?;
            pattern.append(size as usize, &mut self.current().code.bytes);
            return Ok(());
        }
        let reserved = self.current().reserved.checked_add(size).filter(|total| *total <= 1 << 62);
        self.current().reserved =
            reserved.ok_or_else(|| self.error(ErrorKind::Range, "the section is too large"))?;
        Ok(())
    }

    fn gap_marker(&mut self, marker: MarkerKind, pattern: Pattern, granule: u64) -> Result {
        if !pattern.is_zero() {
            self.make_room(0)?;
        }
        self.push_marker(marker, granule);
        Ok(())
    }

    #[inline]
    pub(super) fn push_marker(&mut self, marker: MarkerKind, granule: u64) {
        self.unit.pending_count += 1;
        self.unit.chunks[self.chunk].push_marker(marker, granule, self.site);
    }

    #[inline]
    fn is_stored(&self) -> bool {
        self.unit.chunks[self.chunk].is_stored
    }

    #[inline(always)]
    pub(crate) fn make_room(&mut self, size: u64) -> Result {
        if !self.is_stored() {
            return Err(self.holds_only_zeros());
        }
        reserve_within_limit(&mut self.unit.chunks[self.chunk].code.bytes, size, &self.unit.limits, self.site)
    }

    #[cold]
    fn holds_only_zeros(&self) -> Error {
        let name = mc_core::support::escaped(&self.current_section().name);
        self.error(
            ErrorKind::Misuse,
            format!("section '{name}' holds only zeros; switch to .data or .text first"),
        )
    }
}

fn print_alignment(alignment: u64, fill: Option<(u8, i64)>, max_skip: Option<u64>, out: &mut TextBuf) {
    out.push_str(match fill {
        Some((2, _)) => ".p2alignw\t",
        Some((4, _)) => ".p2alignl\t",
        _ => ".p2align\t",
    });
    out.push_u64(alignment.ilog2().into());
    if fill.is_some() || max_skip.is_some() {
        out.push(b',');
    }
    if let Some((_, value)) = fill {
        out.push_i64(value);
    }
    if let Some(max_skip) = max_skip {
        out.push(b',');
        out.push_u64(max_skip);
    }
}

#[inline(always)]
pub(crate) fn reserve_within_limit(bytes: &mut Vec<u8>, size: u64, limits: &Limits, site: Site) -> Result {
    let total = size.saturating_add(bytes.len() as u64);
    if total <= limits.section_bytes.min(bytes.capacity() as u64) {
        return Ok(());
    }
    grow(bytes, size, limits.section_bytes, site)
}

#[cold]
fn grow(bytes: &mut Vec<u8>, size: u64, limit: u64, site: Site) -> Result {
    let message = if size.saturating_add(bytes.len() as u64) > limit {
        format!("the section passes the size limit of {limit} bytes; raise it with --max-section-bytes")
    } else if usize::try_from(size).is_ok_and(|size| bytes.try_reserve(size).is_ok()) {
        return Ok(());
    } else {
        format!("there is no memory for {size} more bytes")
    };
    Err(Error::new(ErrorKind::Limit, site, message))
}

#[inline]
pub(crate) fn check_fits(value: i64, size: usize, site: Site) -> Result {
    // The bits above must be all zeros or all ones, so that a complemented mask fits.
    if size >= 8 || matches!(value >> (8 * size), 0 | -1) { Ok(()) } else { Err(too_wide(value, size, site)) }
}

#[cold]
fn too_wide(value: i64, size: usize, site: Site) -> Error {
    let min = -(1i64 << (8 * size));
    let max = (1i64 << (8 * size)) - 1;
    let unit = if size == 1 { "byte" } else { "bytes" };
    Error::new(
        ErrorKind::Range,
        site,
        format!("{value} does not fit in {size} {unit}; it must be {min} to {max}"),
    )
}
