//! Release 6 moved some instructions and kept their operands. The encoder takes either opcode for the other.

use alloc::boxed::Box;
use alloc::vec::Vec;

use mc_core::{Arch, Features, InstFlags, Opcode};
use once_cell::race::OnceBox;

use super::field::Field;
use super::row::Row;

/// By opcode. Twins are found on first use, and kept, as a compiler may give Release 6 a `jr` in each function.
type Known = [OnceBox<Vec<Opcode>>; super::COUNT];

/// The opcodes of the common groups that are written as `opcode` is, and do the same.
pub(crate) fn common(opcode: Opcode) -> &'static [Opcode] {
    static KNOWN: Known = [const { OnceBox::new() }; super::COUNT];
    among(&KNOWN, opcode, || super::numbered(0..super::COMMON_ROWS.len()).zip(&super::COMMON_ROWS))
}

/// The same among all groups, unless a processor with `features` has only the common ones.
pub(crate) fn of(opcode: Opcode, features: Features) -> &'static [Opcode] {
    static KNOWN: Known = [const { OnceBox::new() }; super::COUNT];
    // A search of the other groups wakes them, which takes longer than assembling a small file.
    if super::spans(features).all(|span| span.end <= super::COMMON_ROWS.len()) {
        return common(opcode);
    }
    among(&KNOWN, opcode, || super::within_reach(Features::ALL))
}

fn among<Rows: Iterator<Item = (Opcode, &'static Row)>>(
    known: &'static Known,
    opcode: Opcode,
    rows: impl FnOnce() -> Rows,
) -> &'static [Opcode] {
    let Some(row) = super::row(opcode) else { return &[] };
    known[opcode.index_in(Arch::Mips)].get_or_init(|| {
        let twins = rows().filter(|(other, other_row)| *other != opcode && are_twins(row, other_row));
        let mut twins: Vec<Opcode> = twins.map(|(twin, _)| twin).collect();
        // The common ones come first, as the encoder takes the first that the processor has.
        twins.sort_unstable();
        Box::new(twins)
    })
}

fn are_twins(first: &Row, second: &Row) -> bool {
    let has_slot = |row: &Row| row.desc.flags().contains(InstFlags::DELAY_SLOT);
    first.mnemonic == second.mnemonic
        && first.desc.size() == second.desc.size()
        && has_slot(first) == has_slot(second)
        && first.fields.iter().map(Field::class).eq(second.fields.iter().map(Field::class))
}
