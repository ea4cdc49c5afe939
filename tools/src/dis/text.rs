//! The text of an item, with the names of what it reaches. Listings and graphs share it.

use std::ops::Range;

use mc_core::support::escaped;
use mc_core::{DecodeError, InstPrinter, PrintContext, TextBuf};
use mc_object::elf::read::Relocation;

use super::image::{Description, Image, Landmark, Note};
use super::machine::{Item, Machine, Subject};
use super::recall::Recall;
use super::region::Region;
use super::source::push_data;
use crate::failure::Result;

/// The notes and relocations of a region that are still to come. Items must ask in order.
pub struct Marks<'a> {
    notes: &'a [Note],
    relocations: &'a [Relocation],
    /// The offset of the first of them.
    next: usize,
}

impl<'a> Marks<'a> {
    pub fn new(region: &'a Region<'_>, notes: &'a [Note]) -> Self {
        Self { notes, relocations: &region.relocations, next: 0 }
    }

    /// The note and the relocations of the bytes `range`.
    #[inline(always)]
    pub fn take(&mut self, range: &Range<usize>) -> (Option<&'a Note>, &'a [Relocation]) {
        if range.end <= self.next { (None, &[]) } else { self.advance(range) }
    }

    #[inline(always)]
    fn advance(&mut self, range: &Range<usize>) -> (Option<&'a Note>, &'a [Relocation]) {
        let (mut note, mut relocations) = (None, &[][..]);
        while let [first, rest @ ..] = self.notes
            && first.offset() < range.end
        {
            (note, self.notes) = (Some(first).filter(|note| note.offset() >= range.start), rest);
        }
        self.next = self.notes.first().map_or(usize::MAX, |note| note.offset());
        if !self.relocations.is_empty() {
            let before =
                |end: usize| self.relocations.iter().take_while(|entry| entry.offset < end as u64).count();
            let (start, end) = (before(range.start), before(range.end));
            (relocations, self.relocations) = (&self.relocations[start..end], &self.relocations[end..]);
            self.next =
                self.relocations.first().map_or(self.next, |entry| self.next.min(entry.offset as usize));
        }
        (note, relocations)
    }
}

pub struct Texts<'a, M> {
    machine: &'a M,
    image: &'a Image<'a>,
    region: &'a Region<'a>,
    marks: Marks<'a>,
    /// The one that the last branch lay in.
    recent: Landmark<'a>,
    recall: Recall,
}

impl<'a, M: Machine> Texts<'a, M> {
    pub fn new(subject: &Subject<'a, M>, region: &'a Region<'a>, notes: &'a [Note]) -> Self {
        let (marks, recent) = (Marks::new(region, notes), Default::default());
        Self {
            machine: subject.machine,
            image: subject.image,
            region,
            marks,
            recent,
            recall: Recall::default(),
        }
    }

    /// The offset of the next note or relocation. Items before it can be written without [`Self::push`].
    #[inline(always)]
    pub fn next_mark(&self) -> usize {
        self.marks.next
    }

    /// Appends the note of the instruction at `range`, if it has one.
    #[inline(never)]
    pub fn push_note(&mut self, range: Range<usize>, text: &mut TextBuf) {
        if let (Some(note), _) = self.marks.take(&range) {
            self.push_comment(note, text);
        }
    }

    #[inline(always)]
    fn push_comment(&mut self, note: &Note, text: &mut TextBuf) {
        let Self { image, region, recall, .. } = self;
        recall.push(note.key(), text, |text| push_description::<M>(&image.describe(region, note), text));
    }

    /// Appends the target of the branch at `address`, and its name.
    #[inline(never)]
    pub fn push_branch(&mut self, address: u64, target: u64, text: &mut TextBuf) {
        text.burst(
            #[inline(always)]
            |out| {
                out.text(b"0x");
                out.hex(target, 1);
            },
        );
        self.push_target(address, target, text);
    }

    /// Appends the name of the target of the branch at `address`, if it has one.
    #[inline(always)]
    fn push_target(&mut self, address: u64, target: u64, text: &mut TextBuf) {
        // These kinds follow those of notes.
        const FAR_TARGET: u8 = 5;
        const START_OF_NAME: u8 = 6;
        let Self { image, region, recall, recent, .. } = self;
        let key = image.key(region, target);
        if !recent.holds(key) && !recent.holds(image.key(region, address)) {
            *recent = image.landmark(image.key(region, address));
        }
        if !recent.holds(key) {
            recall.push((target, FAR_TARGET), text, |text| {
                let name = image.name(key, &mut Landmark::default());
                name.into_iter().for_each(|(name, offset)| push_place(name, offset, text));
            });
        } else if let Some((name, offset)) = image.name(key, recent) {
            // A name in a string table is known by where it lies.
            recall.push((name.as_ptr().addr() as u64, START_OF_NAME), text, |text| {
                text.push_str(" <");
                push_name(name, text);
            });
            push_offset(offset, text);
            text.push(b'>');
        }
    }

    /// Appends the text of the item at `range`, and returns its relocations.
    pub fn push(
        &mut self,
        range: Range<usize>,
        item: Item<'_>,
        text: &mut TextBuf,
    ) -> Result<&'a [Relocation]> {
        let (note, relocations) = self.marks.take(&range);
        match item {
            Item::Inst(inst, setting) => {
                // Where a relocation decides the target, the bytes name no real one.
                let (address, cx) = (
                    relocations.is_empty().then(|| self.region.address_of(range.start)),
                    PrintContext::default(),
                );
                self.machine.printer(setting).print(
                    inst,
                    &address.map_or(cx, |address| cx.at(address)),
                    text,
                )?;
                if let Some(address) = address
                    && let Some(target) = self.machine.target(inst, address, setting)
                {
                    self.push_target(address, target, text);
                }
                if let Some(note) = note {
                    self.push_comment(note, text);
                }
            }
            Item::Other(line) => text.push_bytes(line),
            Item::Undecoded(error, _) => self.data(range, error, text),
        }
        Ok(relocations)
    }

    #[inline(never)]
    fn data(&self, range: Range<usize>, error: DecodeError, text: &mut TextBuf) {
        push_data(&self.region.bytes[range], self.machine.endian(), text);
        if matches!(error, DecodeError::Truncated { .. }) {
            text.push_str(&format!("\t{} truncated", M::COMMENT));
        }
    }
}

/// Appends a comment such as `# 0x4010 <table+0x8> "text"`.
#[inline(never)]
fn push_description<M: Machine>(description: &Description<'_>, text: &mut TextBuf) {
    text.push(b'\t');
    text.push_str(M::COMMENT);
    if let Some(address) = description.address {
        text.burst(|out| {
            out.text(b" 0x");
            out.hex(address, 1);
        });
    }
    if let Some((name, offset)) = description.name {
        push_place(name, offset, text);
    }
    if let Some((string, is_whole)) = description.string {
        text.push(b' ');
        text.push_quoted(string.as_bytes());
        text.push_str(if is_whole { "" } else { "..." });
    }
}

/// Appends ` <name+0x10>`.
#[inline(never)]
pub fn push_place(name: &[u8], offset: i64, text: &mut TextBuf) {
    text.push_str(" <");
    push_name(name, text);
    push_offset(offset, text);
    text.push(b'>');
}

/// Appends `+0x10`, or nothing for 0.
#[inline(always)]
pub fn push_offset(offset: i64, text: &mut TextBuf) {
    if offset != 0 {
        text.burst(
            #[inline(always)]
            |out| {
                out.text(if offset < 0 { b"-0x" } else { b"+0x" });
                out.hex(offset.unsigned_abs(), 1);
            },
        );
    }
}

/// Appends a name from the input, escaped where it could drive a terminal.
#[inline]
pub fn push_name(name: &[u8], text: &mut TextBuf) {
    if name.iter().fold(true, |plain, byte| plain & (b' '..=b'~').contains(byte)) {
        text.push_bytes(name);
    } else {
        text.push_str(&escaped(name));
    }
}
