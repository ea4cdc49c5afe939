//! What a target may ask of the streamer, beyond what a compiler may.

use std::ops::{Deref, DerefMut};

use mc_core::{Context, FixupKind, Limits, Operand, SymbolId, TextBuf};

use super::{Output, Streamer};
use crate::backend::{Backend, Known};
use crate::error::Result;
use crate::fragment::Position;
use crate::symbol::Definition;
use crate::{Binding, ErrorKind, LineRow, Section, SectionFlags, SectionId, Site};

/// A [`Streamer`], with what an assembler's macros and directives need as well.
///
/// Syntax hooks get one from their parser. A small target needs none of its own methods.
#[derive(Debug)]
pub struct TargetStreamer<B>(pub(super) Streamer<B>);

/// A place in the output, for [`TargetStreamer::bytes_since`].
#[derive(Clone, Copy, Debug)]
pub struct Place(Position);

impl<B> Deref for TargetStreamer<B> {
    type Target = Streamer<B>;

    #[inline]
    fn deref(&self) -> &Streamer<B> {
        &self.0
    }
}

impl<B> DerefMut for TargetStreamer<B> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Streamer<B> {
        &mut self.0
    }
}

impl<B: Backend> TargetStreamer<B> {
    /// A streamer for a target.
    pub fn new(backend: B, output: Output) -> Self {
        Self(Streamer::new(backend, output))
    }

    /// Makes room for what a compiler's output of `size` bytes tends to hold. That costs less than the
    /// copies that growing makes.
    pub fn expect_source(&mut self, size: usize) {
        const LARGEST: usize = 16 << 20;
        // A line has about 16 bytes.
        let lines = size.min(LARGEST) / 16;
        let unit = &mut self.0.unit;
        unit.context.reserve(lines / 10, lines / 8);
        unit.symbols.reserve(lines / 10);
        unit.explicit_fixups.reserve(lines / 16);
        let code = &mut unit.chunks[self.0.chunk];
        code.code.bytes.reserve(4 * lines);
        code.holes.reserve(lines / 10);
        code.markers.reserve(lines / 16);
        self.0.lines.expected_rows = lines / 8;
    }

    /// The target, to change its options.
    #[inline]
    pub fn backend_mut(&mut self) -> &mut B {
        &mut self.0.backend
    }

    /// The target, and the names and expressions to add to.
    #[inline]
    pub fn backend_and_context(&mut self) -> (&B, &mut Context) {
        (&self.0.backend, &mut self.0.unit.context)
    }

    /// The current site.
    #[inline]
    pub fn site(&self) -> Site {
        self.0.site
    }

    /// The limits in force.
    #[inline]
    pub fn limits(&self) -> &Limits {
        &self.0.unit.limits
    }

    /// Like [`Streamer::constant`], with an error that names the value `what` and gives the reason.
    pub fn require_constant(&self, value: Operand, what: &str) -> Result<i64> {
        self.0.unit.evaluate_constant(value, self.0.site, what)
    }

    /// Forgets all files and rows, for an assembler that finds that its input has its own.
    pub fn discard_lines(&mut self) {
        self.0.lines.clear();
    }

    /// Places `row` at once and in place of a pending one, as a label does under `.loc_mark_labels`.
    pub fn label_line(&mut self, row: LineRow) -> Result {
        if !self.0.lines.has_file(row.file) {
            return Ok(());
        }
        self.0.lines.pending = None;
        self.line(row)?;
        self.0.place_pending_row();
        Ok(())
    }

    /// Streams padding instructions, and keeps a pending row for the instruction after them.
    pub fn holding_line(&mut self, pad: impl FnOnce(&mut Self) -> Result) -> Result {
        let pending = self.0.lines.pending.take();
        let result = pad(self);
        self.0.lines.pending = pending;
        result
    }
}

/// # Symbols and labels
impl<B: Backend> TargetStreamer<B> {
    /// Records that an expression names `symbol`, so that it is not forgotten if it stays undefined.
    #[inline(always)]
    pub fn note_use(&mut self, symbol: SymbolId) {
        self.0.note_use(symbol)
    }

    /// Makes all relocations name the symbol in `value`, and not its section, as a linker looks for that symbol.
    pub fn keep_symbol(&mut self, value: Operand) {
        if let Some((symbol, _)) = self.0.unit.displaced_symbol(value) {
            self.0.unit.symbol_mut(symbol).is_kept = true;
        }
    }

    /// Does what an alignment does where it needs no padding.
    pub fn note_alignment(&mut self, alignment: u64) {
        self.0.raise_alignment(alignment);
        let here = self.here();
        self.0.lines.close_rows(here);
    }

    /// Whether a label names the current position.
    #[inline]
    pub fn has_label_here(&self) -> bool {
        self.0.has_label_here()
    }

    /// Whether `symbol` has been defined as a label.
    #[inline]
    pub fn is_label(&self, symbol: SymbolId) -> bool {
        matches!(self.0.unit.symbol(symbol).definition, Definition::Label(_))
    }

    /// Whether `symbol` is a label of the current position.
    pub fn is_label_here(&self, symbol: SymbolId) -> bool {
        let unit = &self.0.unit;
        let entry = unit.symbol(symbol);
        !entry.reassignable
            && matches!(entry.definition, Definition::Label(place) if unit.distance(place, self.here()) == Some(0))
    }

    /// If `=` defined `symbol`, gives an undefined one that takes over its name. What named it keeps the old value.
    pub fn unassign(&mut self, symbol: SymbolId) -> SymbolId {
        let fresh = self.0.unassign(symbol);
        self.0.unit.alias_links.swap_remove(&fresh);
        fresh
    }

    /// Whether two values have different roots: a number, a section, or a symbol that is not defined so far.
    pub fn are_unrelated(&self, left: Operand, right: Operand) -> bool {
        let unit = &self.0.unit;
        let root = |operand| {
            let value = unit.evaluate(operand, self.0.site).ok().filter(|value| value.minus.is_none())?;
            Some(
                value
                    .plus
                    .map(|anchor| anchor.place.map(|(place, _)| unit.section_of(place)).ok_or(anchor.symbol)),
            )
        };
        root(left).zip(root(right)).is_some_and(|(left, right)| left != right)
    }

    /// Leaves the labels defined so far where they are, whatever padding follows.
    #[inline]
    pub fn forget_labels(&mut self) {
        self.0.forget_labels()
    }

    /// How many bytes have followed the label `symbol`, if layout cannot change that.
    pub fn bytes_since_label(&self, symbol: SymbolId) -> Option<u64> {
        let Definition::Label(start) = self.0.unit.symbol(symbol).definition else { return None };
        let here = self.here();
        let is_fixed = start.chunk == here.chunk && start.markers == here.markers;
        here.offset.checked_sub(start.offset).filter(|_| is_fixed)
    }

    /// `to - from`, if both are labels of another section's fixed bytes, give or take a number. Text output
    /// keeps the names.
    #[inline]
    pub fn settled_distance(&self, from: Operand, to: Operand) -> Option<i64> {
        let unit = &self.0.unit;
        let place = |value| {
            let (label, addend) = unit.displaced_symbol(value)?;
            let symbol = unit.symbol(label);
            let Definition::Label(position) = symbol.definition else { return None };
            let is_settled = position.chunk as usize != self.0.chunk && symbol.code_mark.unwrap_or(0) == 0;
            is_settled.then_some((position, addend))
        };
        let (from, from_addend) = place(from).filter(|_| !self.writes_text())?;
        let (to, to_addend) = place(to)?;
        Some(unit.distance(from, to)?.wrapping_add(to_addend).wrapping_sub(from_addend))
    }

    /// What defines `symbol` so far.
    #[inline(always)]
    pub fn known(&self, symbol: SymbolId) -> Known {
        let entry = self.0.unit.symbol(symbol);
        match entry.definition {
            Definition::Undefined => Known::Undefined,
            Definition::Value(Operand::Imm(number)) if entry.binding != Some(Binding::Weak) => {
                Known::Constant(number)
            }
            _ => Known::Defined,
        }
    }

    /// Whether `.comm` defines `symbol`.
    pub fn is_common(&self, symbol: SymbolId) -> bool {
        matches!(self.0.unit.symbol(symbol).definition, Definition::Common { .. })
    }

    /// Records the size that a symbol of another file has, which may shorten the code that reaches it.
    pub fn note_external_size(&mut self, symbol: SymbolId, size: u64) {
        self.0.unit.external_sizes.insert(symbol, size);
    }

    /// Like [`Streamer::dot`], but padding never moves it.
    pub fn fixed_dot(&mut self) -> SymbolId {
        let symbol = self.temporary();
        let here = self.here();
        self.0.unit.symbol_mut(symbol).definition = Definition::Label(here);
        self.0.fixed_dot = Some(here);
        self.echo_label(symbol);
        if let Some(echo) = &mut self.0.echo {
            echo.recent_labels.pop();
        }
        symbol
    }

    /// Does `symbol = .`, which is how compilers define most labels of debug tables.
    pub fn assign_here(&mut self, symbol: SymbolId) -> Result {
        if self.writes_text() {
            let here = self.fixed_dot();
            return self.assign(symbol, here);
        }
        let here = self.here();
        let is_assigned = self.0.unit.symbol(symbol).reassignable;
        let symbol = if is_assigned { self.unassign(symbol) } else { symbol };
        self.0.define(symbol, Definition::Label(here))?;
        self.0.unit.symbol_mut(symbol).reassignable = true;
        self.0.fixed_dot = Some(here);
        Ok(())
    }

    /// Streams padding, and moves the labels that name the current position past it.
    pub fn pad_before_labels(&mut self, pad: impl FnOnce(&mut Self) -> Result) -> Result {
        if !self.has_label_here() {
            return pad(self);
        }
        let labels = std::mem::take(&mut self.0.recent_labels);
        if let Some(echo) = &mut self.0.echo {
            while let Some(line) = echo.recent_labels.pop() {
                echo.cut(line);
            }
        }
        let result = pad(self);
        let here = self.here();
        for &label in &labels {
            self.0.unit.symbol_mut(label).definition = Definition::Label(here);
            self.echo_label(label);
        }
        self.0.recent_labels = labels;
        self.0.labelled = Some(here);
        self.0.has_new_label = true;
        result
    }
}

/// # Data and sections
impl<B: Backend> TargetStreamer<B> {
    /// Adds `size` zero bytes with a fixup, and echoes nothing.
    #[inline]
    pub fn hole(&mut self, value: Operand, kind: FixupKind, size: u8) -> Result {
        self.0.hole(value, kind, size)
    }

    /// Checks that the current section can store `size` more bytes.
    #[inline]
    pub fn make_room(&mut self, size: u64) -> Result {
        self.0.make_room(size)
    }

    /// Whether the current position is known to be a multiple of `alignment` once the section is aligned.
    #[inline]
    pub fn is_aligned(&self, alignment: u64) -> bool {
        self.0.unit.chunks[self.0.chunk].known_padding(alignment) == Some(0)
    }

    /// Whether the current position is known not to be a multiple of `alignment`.
    #[inline]
    pub fn is_misaligned(&self, alignment: u64) -> bool {
        self.0.unit.chunks[self.0.chunk].known_padding(alignment).is_some_and(|padding| padding != 0)
    }

    /// Checks the memory of what waits for layout, which can be far more than the bytes that it stands for.
    #[inline]
    pub fn check_bookkeeping(&self) -> Result {
        /// About what one entry takes, with all that layout makes of it.
        const ENTRY_BYTES: u64 = 192;
        /// A low limit is meant for the output's size.
        const ALWAYS_ALLOWED: u64 = 64 << 20;
        let entries =
            self.0.unit.pending_count + (self.0.unit.symbols.len() + self.0.lines.row_count()) as u64;
        let limit = self.0.unit.limits.section_bytes;
        if entries * ENTRY_BYTES <= limit.max(ALWAYS_ALLOWED) {
            return Ok(());
        }
        Err(self.too_much_bookkeeping(limit))
    }

    #[cold]
    fn too_much_bookkeeping(&self, limit: u64) -> crate::Error {
        let message = format!(
            "the relocations and symbols so far pass the size limit of {limit} bytes; raise it with --max-section-bytes"
        );
        self.error(ErrorKind::Limit, message)
    }

    /// The existing section with the identity of `section`.
    #[inline]
    pub fn find_section(&self, section: &Section) -> Option<(SectionId, &Section)> {
        self.0.find_section(section)
    }

    /// Gives the current section more flags.
    pub fn add_section_flags(&mut self, flags: SectionFlags) {
        let (section, _) = self.position();
        self.0.unit.sections[section.0].spec.flags |= flags;
    }

    /// Makes the current section at least this aligned, without padding.
    #[inline]
    pub fn raise_alignment(&mut self, alignment: u64) {
        self.0.raise_alignment(alignment)
    }

    /// Streams into `section` without echoing, and then switches back.
    #[inline]
    pub fn aside(&mut self, section: Section, stream: impl FnOnce(&mut Streamer<B>) -> Result) -> Result {
        self.0.aside(section, stream)
    }

    /// The current place.
    pub fn place(&self) -> Place {
        Place(self.here())
    }

    /// How far the output has grown since `place`, if that is known before layout.
    pub fn bytes_since(&self, place: Place) -> Option<i64> {
        self.0.unit.distance(place.0, self.here())
    }
}

/// # Text output
impl<B: Backend> TargetStreamer<B> {
    /// Whether the output is text.
    #[inline]
    pub fn writes_text(&self) -> bool {
        self.0.writes_text()
    }

    /// Like [`Streamer::echo`], for a line that `write` makes.
    #[inline]
    pub fn echo_with(&mut self, write: impl FnOnce(&Context, &mut TextBuf)) {
        self.0.echo_with(write)
    }

    /// Echoes `directive`, its values between commas, and `tail`.
    #[inline]
    pub fn echo_values(&mut self, directive: &str, values: &[Operand], tail: &str) {
        self.0.echo_values(directive, values, tail)
    }

    /// Runs `stream` without echoing, for a statement that is echoed in another form.
    #[inline]
    pub fn silently<T>(&mut self, stream: impl FnOnce(&mut Self) -> T) -> T {
        if self.0.echo.is_none() {
            return stream(self);
        }
        let echo = self.0.echo.take();
        let result = stream(self);
        self.0.echo = echo;
        result
    }
}
