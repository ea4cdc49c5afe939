//! Naming what MIPS code reaches through its registers.
//!
//! An address is built in steps: `lui` and `addiu`, or a load from the GOT and then `jalr`. So each
//! instruction is first cut down to a [`step::Step`], and [`flow`] then carries the known values along
//! every path. A value survives a label only if all paths into it agree, and nothing survives a place
//! that control can reach from out of sight: a symbol, a call's target, or an address that data holds.

mod flow;
mod layout;
mod object;
mod step;
mod value;

use std::ops::Range;

pub use self::layout::Layout;
use super::code::Disassembler;
use crate::dis::image::Note;
use crate::dis::region::Region;

/// What the instructions in `range` reach, in order of offset.
pub fn notes(
    machine: &Disassembler,
    layout: &Layout<'_>,
    region: &Region<'_>,
    range: Range<usize>,
) -> Vec<Note> {
    let mut code = step::Code::decode(machine, region, range.clone());
    if let Some(file) = layout.image.elf.filter(|file| file.is_relocatable) {
        object::relocate(&mut code, machine, file, region, range.clone());
    }
    layout.pointed_at(region, range).for_each(|offset| code.mark_entry(offset));
    flow::follow(code, layout, region)
}
