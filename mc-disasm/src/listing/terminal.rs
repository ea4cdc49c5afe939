//! A listing for the eye, with colours, arrows and aligned columns.

use std::ops::Range;

use mc_core::{DecodeError, InstFlags, InstPrinter, InstrInfo, PieceKind, PrintContext, TextBuf};

use super::Listing;
use super::arrows::{self, Gutter};
use crate::error::Result;
use crate::lines;
use crate::machine::{Item, Machine, Sink};
use crate::recall::Recall;
use crate::source::push_data;
use crate::style::{Palette, Style};

const MNEMONIC_WIDTH: usize = 9;
const OPERANDS_WIDTH: usize = 22;
/// Text of up to this many bytes is copied with one fixed move.
const SHORT: usize = 16;

pub(super) struct Terminal<'a, 'o, M> {
    listing: Listing<'a, 'o, M>,
    /// Those of the block's remaining lines.
    gutters: std::vec::IntoIter<Gutter>,
    gutter_texts: Recall<94>,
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

    pub fn write(mut self, span: Range<usize>) -> Result {
        let Listing { subject, region, .. } = self.listing;
        for block in region.blocks_in(span) {
            self.listing.heading(&block);
            if subject.job.options.arrows && !block.is_data() {
                self.gutters = arrows::gutters(subject.machine, region, &block)?.into_iter();
            }
            super::scan(subject.machine, region, &block, &mut self)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn push_gutter(&mut self, gutter: Gutter) {
        let Listing { subject, texts, out, .. } = &mut self.listing;
        if subject.job.options.arrows {
            self.gutter_texts.push(gutter.key(), &mut out.text, |text| gutter.push(&texts.palette, text));
        }
        out.text.push(b' ');
    }

    #[inline(always)]
    fn line(&mut self, range: Range<usize>, item: Item<'_>) -> Result {
        let Listing { subject, region, texts, columns, out, .. } = &mut self.listing;
        let address = region.address_of(range.start);
        let bytes = &region.bytes[range.clone()];
        let (note, relocations) = texts.marks.take(&range);
        columns.push(address, bytes, Some(&texts.palette.faint), b' ', &mut out.text);
        let machine = subject.machine;
        let gutter = self.gutters.next().unwrap_or_default();
        self.push_gutter(gutter);

        let Listing { subject, texts, out, is_annotated, .. } = &mut self.listing;
        let text = &mut out.text;
        self.item.clear();
        match item {
            Item::Inst(inst, setting) => {
                // Where a relocation decides the target, the bytes name no real one.
                let is_placed = relocations.is_empty();
                let cx =
                    if is_placed { PrintContext::default().at(address) } else { PrintContext::default() };
                machine.printer(setting).print(inst, &cx, &mut self.item)?;
                let mnemonic = mnemonic_style(machine.info(setting).flags(inst), &self.item, &texts.palette);
                let mut width = paint(&mut self.item, mnemonic, &texts.palette, text);
                if let Some(target) = machine.target(inst, address, setting).filter(|_| is_placed) {
                    let style = texts.palette.name;
                    style.paint(text, |text| {
                        let start = text.len();
                        texts.push_target(address, target, text);
                        width += text.len() - start;
                    });
                }
                if note.is_some() || *is_annotated {
                    pad((MNEMONIC_WIDTH + OPERANDS_WIDTH).saturating_sub(width), text);
                }
                if let Some(note) = note {
                    text.push(b' ');
                    texts.push_comment(note, text);
                }
                if *is_annotated {
                    texts
                        .palette
                        .faint
                        .paint(text, |text| lines::annotate(subject, inst, setting, bytes, b' ', text))?;
                }
            }
            Item::Other(line) => texts.palette.faint.paint(text, |text| text.push_bytes(line)),
            Item::Undecoded(error, _) => {
                push_data(bytes, machine.endian(), &mut self.item);
                paint(&mut self.item, &texts.palette.faint, &texts.palette, text);
                if matches!(error, DecodeError::Truncated { .. }) {
                    texts
                        .palette
                        .faint
                        .paint(text, |text| text.push_str(&format!(" {} truncated", M::COMMENT)));
                }
            }
        }
        for relocation in relocations {
            self.listing.out.text.push(b'\n');
            pad(self.listing.columns.width(bytes.len()) + 1, &mut self.listing.out.text);
            self.push_gutter(gutter.below());
            self.listing.push_relocation(relocation, b' ');
        }
        Ok(())
    }
}

impl<M: Machine> Sink for &mut Terminal<'_, '_, M> {
    fn take(&mut self, range: Range<usize>, item: Item<'_>) -> Result {
        match item {
            Item::Other(heading) if range.is_empty() => self.listing.out.text.push_bytes(heading),
            _ => self.line(range, item)?,
        }
        self.listing.out.text.push(b'\n');
        self.listing.out.flush_if_full()
    }
}

#[inline(always)]
fn mnemonic_style<'p>(flags: InstFlags, item: &TextBuf, palette: &'p Palette) -> &'p Style {
    let does_nothing = flags.is_empty() && item.pieces().len() == 1;
    match flags {
        _ if flags.contains(InstFlags::CALL) => &palette.call,
        _ if flags.intersects(InstFlags::BRANCH | InstFlags::RETURN) => &palette.branch,
        _ if does_nothing => &palette.faint,
        _ => &palette.mnemonic,
    }
}

/// Appends `item` with each piece in its colour, and with its operands aligned. Returns how wide that is.
#[inline(always)]
fn paint(item: &mut TextBuf, mnemonic: &Style, palette: &Palette, text: &mut TextBuf) -> usize {
    let length = item.len();
    item.push_bytes(&[0; SHORT]);
    let padded = item.as_bytes();
    let mut done = 0;
    let mut width = length;
    for piece in item.pieces() {
        let style = match piece.kind {
            PieceKind::Mnemonic => mnemonic,
            PieceKind::Register => &palette.register,
            PieceKind::Symbol => &palette.name,
            _ => &palette.number,
        };
        copy(padded, done..piece.range.start, &Style::PLAIN, text);
        copy(padded, piece.range.clone(), style, text);
        done = piece.range.end;
        if piece.kind == PieceKind::Mnemonic && done < length {
            // Spaces take the place of the blank after it.
            let spaces = MNEMONIC_WIDTH.saturating_sub(done).max(1);
            pad(spaces, text);
            width += spaces - 1;
            done += 1;
        }
    }
    copy(padded, done..length, &Style::PLAIN, text);
    width
}

/// Appends the bytes `range` of a text that ends in [`SHORT`] spare ones.
#[inline(always)]
fn copy(padded: &[u8], range: Range<usize>, style: &Style, text: &mut TextBuf) {
    match padded[range.start..].first_chunk::<SHORT>() {
        Some(chunk) if range.len() <= SHORT => text.burst(
            #[inline(always)]
            |out| {
                out.name(&style.start);
                out.partial(chunk, range.len() as u8);
                out.name(&style.end);
            },
        ),
        _ => style.paint(text, |text| text.push_bytes(&padded[range])),
    }
}

/// Appends up to 80 spaces.
#[inline(always)]
fn pad(count: usize, text: &mut TextBuf) {
    text.fill(|room: &mut [u8; 80]| {
        room.fill(b' ');
        (count.min(room.len()), ())
    });
}
