//! A listing for the eye, with colours, arrows and aligned columns.

use std::ops::Range;

use mc_core::{DecodeError, InstFlags, InstPrinter, InstrInfo, Piece, PieceKind, PrintContext, TextBuf};

use super::Listing;
use super::arrows::{self, Arrows, Gutter};
use crate::error::Result;
use crate::image::Note;
use crate::lines;
use crate::machine::{Item, Machine, Sink};
use crate::recall::Recall;
use crate::shape::ShapeMap;
use crate::source::push_data;
use crate::style::{Palette, Style};
use crate::template::Templates;
use crate::words::{Run, Word, WordSink};

const MNEMONIC_WIDTH: usize = 9;
const OPERANDS_WIDTH: usize = 22;

pub(super) struct Terminal<'a, 'o, M> {
    listing: Listing<'a, 'o, M>,
    /// Those of the block's remaining lines.
    gutters: std::vec::IntoIter<Gutter>,
    gutter_texts: Recall<63, 4096>,
    /// The text of the current item, with its pieces.
    item: TextBuf,
}

impl<'a, 'o, M: Machine> Terminal<'a, 'o, M> {
    pub fn new(listing: Listing<'a, 'o, M>) -> Self {
        Self {
            listing,
            gutters: Default::default(),
            gutter_texts: Recall::default(),
            item: TextBuf::with_pieces(),
        }
    }

    pub fn write(mut self, span: Range<usize>, shapes: &ShapeMap) -> Result {
        let Listing { subject, region, .. } = self.listing;
        let machine = subject.machine;
        let palette = &self.listing.texts.palette;
        let templates = Templates::new(shapes, machine.printer(0), |stencil, text| {
            let mnemonic = mnemonic_style(machine.info(0).flags(&stencil.inst), &stencil.pieces, palette);
            let width = paint(&stencil.text, &stencil.pieces, mnemonic, palette, text);
            let hidden = text.len() - width;
            text.push(b'\n');
            Some(hidden)
        });
        let branches = arrows::branches(machine, shapes);
        let mut arrows = Arrows::new(machine, region);
        for block in region.blocks_in(span) {
            self.listing.heading(&block);
            if subject.job.options.arrows && !block.is_data() {
                self.gutters = arrows.gutters(&block, shapes, &branches)?.into_iter();
            }
            super::scan(machine, region, &block, shapes, &templates, &mut self)?;
        }
        Ok(())
    }

    /// Writes the line of `word`, if its template fits.
    #[inline(always)]
    fn word_line(&mut self, templates: &Templates<32>, word: Word<'_>) -> bool {
        let range = word.offset..word.offset + 4;
        let Some(template) = templates.get(word.shape) else { return false };
        let is_plain = template.is_plain & self.listing.texts.marks.is_clear(range.end);
        if !is_plain && (!template.fits(word.bits) || self.listing.texts.marks.is_relocated(range.end)) {
            return false;
        }
        let room = &mut [0; 8];
        let digits = templates.digits(template, word.bits, room);
        self.start_line(word.address, word.bytes);
        let text = &mut self.listing.out.text;
        if is_plain {
            text.burst(
                #[inline(always)]
                |out| {
                    template.first.push(word.bits, digits, out);
                },
            );
            return true;
        }

        let start = text.len() + template.hidden;
        template.push(word.bits, digits, text);
        let target = template.target(word.bits, word.address);
        if let Some(target) = target {
            text.push_hex(target, 1);
            text.push_name(&self.listing.texts.palette.number.end);
        } else {
            text.truncate(text.len() - 1);
        }
        let mut width = text.len() - start;
        if let Some(target) = target {
            width += self.push_target(word.address, target);
        }
        if let (Some(note), _) = self.listing.texts.marks.take(&range) {
            self.start_comments(width, Some(note));
        }
        self.listing.out.text.push(b'\n');
        true
    }

    /// Starts the line of `bytes`, up to its text.
    #[inline(always)]
    fn start_line(&mut self, address: u64, bytes: &[u8]) -> Gutter {
        let Listing { texts, columns, out, .. } = &mut self.listing;
        out.text.burst(
            #[inline(always)]
            |out| columns.write(address, bytes, Some(&texts.palette.faint), b' ', out),
        );
        let gutter = self.gutters.next().unwrap_or_default();
        self.push_gutter(gutter);
        gutter
    }

    /// Appends the name of a branch's target. Returns how wide that is.
    #[inline]
    fn push_target(&mut self, address: u64, target: u64) -> usize {
        let Listing { texts, out, .. } = &mut self.listing;
        let style = texts.palette.name;
        style.paint(&mut out.text, |text| {
            let start = text.len();
            texts.push_target(address, target, text);
            text.len() - start
        })
    }

    /// Moves on from an instruction of that `width` to the comments, and appends `note`.
    #[inline]
    fn start_comments(&mut self, width: usize, note: Option<&Note>) {
        let Listing { texts, out, .. } = &mut self.listing;
        pad::<32>((MNEMONIC_WIDTH + OPERANDS_WIDTH).saturating_sub(width), &mut out.text);
        if let Some(note) = note {
            out.text.push(b' ');
            texts.push_comment(note, &mut out.text);
        }
    }

    #[inline(always)]
    fn push_gutter(&mut self, gutter: Gutter) {
        let Listing { subject, texts, out, .. } = &mut self.listing;
        if subject.job.options.arrows {
            self.gutter_texts.push(gutter.key(), &mut out.text, |text| gutter.push(&texts.palette, text));
        } else {
            out.text.push(b' ');
        }
    }

    fn line(&mut self, range: Range<usize>, item: Item<'_>) -> Result {
        let Listing { subject, region, is_annotated, .. } = self.listing;
        let machine = subject.machine;
        let address = region.address_of(range.start);
        let bytes = &region.bytes[range.clone()];
        let (note, relocations) = self.listing.texts.marks.take(&range);
        self.listing.columns.move_to(address);
        let gutter = self.start_line(address, bytes);

        let Listing { texts, out, .. } = &mut self.listing;
        let text = &mut out.text;
        self.item.clear();
        match item {
            Item::Inst(inst, setting) => {
                // Where a relocation decides the target, the bytes name no real one.
                let is_placed = relocations.is_empty();
                let cx =
                    if is_placed { PrintContext::default().at(address) } else { PrintContext::default() };
                machine.printer(setting).print(inst, &cx, &mut self.item)?;
                let mnemonic =
                    mnemonic_style(machine.info(setting).flags(inst), self.item.pieces(), &texts.palette);
                let mut width =
                    paint(self.item.as_bytes(), self.item.pieces(), mnemonic, &texts.palette, text);
                if let Some(target) = machine.target(inst, address, setting).filter(|_| is_placed) {
                    width += self.push_target(address, target);
                }
                if note.is_some() || is_annotated {
                    self.start_comments(width, note);
                }
                if is_annotated {
                    let annotate =
                        |text: &mut TextBuf| lines::annotate(subject, inst, setting, bytes, b' ', text);
                    self.listing.texts.palette.faint.paint(&mut self.listing.out.text, annotate)?;
                }
            }
            Item::Other(line) => texts.palette.faint.paint(text, |text| text.push_bytes(line)),
            Item::Undecoded(error, _) => {
                push_data(bytes, machine.endian(), &mut self.item);
                let width = paint(
                    self.item.as_bytes(),
                    self.item.pieces(),
                    &texts.palette.faint,
                    &texts.palette,
                    text,
                );
                if matches!(error, DecodeError::Truncated { .. }) {
                    pad::<32>((MNEMONIC_WIDTH + OPERANDS_WIDTH).saturating_sub(width), text);
                    texts
                        .palette
                        .faint
                        .paint(text, |text| text.push_str(&format!(" {} truncated", M::COMMENT)));
                }
            }
        }
        for relocation in relocations {
            self.listing.out.text.push(b'\n');
            pad::<80>(self.listing.columns.width(bytes.len()) + 1, &mut self.listing.out.text);
            self.push_gutter(gutter.below());
            self.listing.push_relocation(relocation, b' ');
        }
        Ok(())
    }
}

impl<M: Machine> WordSink<Templates<32>> for Terminal<'_, '_, M> {
    #[inline(never)]
    fn take_words(&mut self, templates: &Templates<32>, run: Run<'_>) -> Result<usize> {
        self.listing.columns.move_to(run.address);
        let taken = run.take_while(
            #[inline(always)]
            |word| self.word_line(templates, word),
        );
        self.listing.out.flush_if_full()?;
        Ok(taken)
    }
}

impl<M: Machine> Sink for Terminal<'_, '_, M> {
    fn take(&mut self, range: Range<usize>, item: Item<'_>) -> Result {
        match item {
            Item::Other(heading) if range.is_empty() => self.listing.out.text.push_bytes(heading),
            _ => self.line(range, item)?,
        }
        self.listing.out.text.push(b'\n');
        self.listing.out.flush_if_full()
    }
}

fn mnemonic_style<'p>(flags: InstFlags, pieces: &[Piece], palette: &'p Palette) -> &'p Style {
    let does_nothing = flags.is_empty() && pieces.len() == 1;
    match flags {
        _ if flags.contains(InstFlags::CALL) => &palette.call,
        _ if flags.intersects(InstFlags::BRANCH | InstFlags::RETURN) => &palette.branch,
        _ if does_nothing => &palette.faint,
        _ => &palette.mnemonic,
    }
}

/// Appends `plain` with each piece in its colour, and with its operands aligned. Returns how wide that is.
fn paint(plain: &[u8], pieces: &[Piece], mnemonic: &Style, palette: &Palette, text: &mut TextBuf) -> usize {
    let length = plain.len();
    let mut done = 0;
    let mut width = length;
    for piece in pieces {
        let style = match piece.kind {
            PieceKind::Mnemonic => mnemonic,
            PieceKind::Register => &palette.register,
            PieceKind::Symbol => &palette.name,
            _ => &palette.number,
        };
        text.push_bytes(&plain[done..piece.range.start]);
        style.paint(text, |text| text.push_bytes(&plain[piece.range.clone()]));
        done = piece.range.end;
        if piece.kind == PieceKind::Mnemonic && done < length {
            // Spaces take the place of the blank after it.
            let spaces = MNEMONIC_WIDTH.saturating_sub(done).max(1);
            pad::<16>(spaces, text);
            width += spaces - 1;
            done += 1;
        }
    }
    text.push_bytes(&plain[done..]);
    width
}

/// Appends up to `N` spaces.
#[inline(always)]
fn pad<const N: usize>(count: usize, text: &mut TextBuf) {
    text.fill(|room: &mut [u8; N]| {
        room.fill(b' ');
        (count.min(room.len()), ())
    });
}
