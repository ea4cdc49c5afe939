//! The fixed sequence, which prints the usual instruction without a branch on its form.
//!
//! It writes a head and four pieces: two operands as registers, a number, and the third operand as a register. The
//! pieces follow from the opcode alone, so they need not wait until an alias is chosen. The alias's [`Plan`] then
//! only says where each goes, and one that is left out is overwritten by the next.

use mc_core::support::ShortName;
use mc_core::{Arch, MCInst, TextBuf};

use super::MipsPrinter;
use super::form::{USUAL_OPERANDS, UsualForm, standing};
use super::names::Standing;
use super::number::Text;
use crate::isa::alias::{Spelling, WRITTEN_ZERO};
use crate::isa::row::Row;

const PIECES: usize = 4;
/// With the byte that holds its length.
const HEAD_SIZE: usize = 16;
/// A piece starts at most 255 bytes in, so no write needs a bounds check.
const WINDOW: usize = 256 + HEAD_SIZE;

/// One spelling of a [`UsualForm`].
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Plan {
    /// The mnemonic, with its tab and any written `$zero`.
    head: ShortName<HEAD_SIZE>,
    /// What is added to the lengths of the earlier pieces to give a piece's start, and then the end of the text. It
    /// is the head's length less what is left out, and may wrap.
    offsets: [u8; PIECES + 1],
}

impl Plan {
    /// `None` if the fixed sequence cannot print it. An operand that it leaves out has its `implied` number.
    pub fn new(
        spelling: &Spelling,
        row: &Row,
        form: &UsualForm,
        implied: [u8; USUAL_OPERANDS],
    ) -> Option<Self> {
        let (zero, written) = match spelling.written {
            [WRITTEN_ZERO, rest @ ..] => ("$zero, ", rest),
            written => ("", written),
        };
        let is_written = |index: usize| written.contains(&(index as u8));
        let writes_number = is_written(form.number as usize);
        let last = written.last().map(|index| usize::from(*index));
        let fits = spelling.mnemonic.len() + "\t".len() + zero.len() < HEAD_SIZE
            && written.is_sorted_by(|earlier, later| earlier < later)
            && last.is_none_or(|last| last < row.fields.len())
            && (writes_number
                || (form.target.is_none() && last.is_none_or(|last| last < form.number as usize)));
        if !fits {
            return None;
        }

        let head =
            ShortName::new(spelling.mnemonic).then(if written.is_empty() { "" } else { "\t" }).then(zero);
        let name = |index: usize| {
            if is_written(index) { 0 } else { form.names[index].get(implied[index]).length() }
        };
        let number = if writes_number { "" } else { "0" };
        let ends_in_comma =
            last.is_some_and(|last| last != form.number as usize && standing(row, last) == Standing::Listed);
        let comma = if ends_in_comma { ", " } else { "" };
        let left_out = [name(0), name(1), number.len() as u8, name(2) + comma.len() as u8];

        let mut offsets = [head.length(); _];
        for (index, length) in left_out.into_iter().enumerate() {
            offsets[index + 1] = offsets[index].wrapping_sub(length);
        }
        Some(Self { head, offsets })
    }

    /// Gives the length of the text.
    #[inline(always)]
    fn write(&self, pieces: [Text; PIECES], window: &mut [u8; WINDOW]) -> usize {
        // A load that follows a write may have to wait for its address, so all come first.
        let mut starts = self.offsets;
        let mut length = 0u8;
        for (index, piece) in pieces.iter().enumerate() {
            length += piece.length;
            starts[index + 1] = starts[index + 1].wrapping_add(length);
        }
        window[..HEAD_SIZE].copy_from_slice(self.head.padded());
        for (piece, start) in pieces.iter().zip(starts) {
            window[start.into()..][..8].copy_from_slice(&piece.bytes.to_le_bytes());
        }
        starts[PIECES].into()
    }
}

impl MipsPrinter {
    /// Prints `inst`, which lies at `address`, if the fixed sequence can.
    #[inline(always)]
    pub(super) fn print_usual(&self, inst: &MCInst, address: Option<u64>, out: &mut TextBuf) -> Option<()> {
        let form = self.tables.forms.get(inst.opcode().index_in(Arch::Mips))?;
        let slots = inst.slots();
        let plan = self.tables.plans.get(form.plan(slots)?)?;
        let number = slots.values[form.number as usize] as i64;
        let destination =
            address.and_then(|address| Some(self.subtarget.destination(form.target?, number, address)));
        let digits = if destination.is_some() { Text::EMPTY } else { form.numbers.text(number)? };
        // A stored register's low byte is its index.
        let name = |index: usize| form.names[index].get(slots.values[index] as u8).into();
        let pieces = [name(0), name(1), digits, name(2)];
        out.fill(
            #[inline(always)]
            |window| (plan.write(pieces, window), ()),
        );
        if let Some(destination) = destination {
            out.burst(
                #[inline(always)]
                |out| {
                    out.text(b"0x");
                    out.hex(destination, 1);
                },
            );
        }
        Some(())
    }
}
