//! Whether a function can be followed by itself, without the code around it.
//!
//! That code has a say only if it leads into the function's middle, as hand-written code may: by a branch, or by
//! making the address. The low half of every branch or jump counts words, and that of an instruction with `%lo` is the
//! address's own. So it alone rules out nearly all words, and few need decoding.

use std::ops::Range;

use mc_core::{Decoder, Endian, InstFlags, MCInst};
use mc_disasm::machine::{Machine, Region};
use mc_disasm::shape::ShapeMap;
use wide::u16x16;

use super::code::{Code, StepMaker};
use super::{Layout, computed, flow};
use crate::disasm::STANDARD;
use crate::isa::operation::Operation;
use crate::isa::row::Row;

/// How many words are ruled out at once, which the vector unit does.
const BATCH: usize = 16;
/// Once the blocks that may make an address in the part are this fraction of the code, following it all is quicker.
const MOST_FOLLOWED: usize = 4;

/// Whether the code `around` leads past the start of another block, in `part`.
pub fn is_entered_midway(
    layout: &Layout<'_>,
    region: &Region<'_>,
    part: &Range<usize>,
    around: &Range<usize>,
) -> bool {
    let machine = layout.machine;
    let decoder = &machine.encoding(STANDARD).decoder;
    let is_midway = |target: usize| part.contains(&target) && target != region.block_at(target).start;
    let mut inst = MCInst::default();
    let mut makers: Vec<Range<usize>> = Vec::new();
    let branches_in = |offset: usize| {
        if decoder.decode(&region.bytes[offset..], &mut inst).is_err() {
            return false;
        }
        if let Some(target) = machine.target(&inst, region.address_of(offset), STANDARD) {
            let target = region.offset_of(target).filter(|target| is_midway(*target));
            return target.is_some_and(|target| !region.block_at(target).range.contains(&offset));
        }
        let low_half = inst.operands().last().and_then(|operand| operand.imm());
        let is_near = |low: i64| {
            usize::from((low as u16).wrapping_sub(region.address_of(part.start) as u16)) < part.len()
        };
        if low_half.is_some_and(is_near)
            && machine.subtarget().row(inst.opcode()).is_some_and(may_complete_address)
            && !part.contains(&offset)
            && makers.last().is_none_or(|block| !block.contains(&offset))
        {
            let block = region.block_at(offset).range;
            makers.push(block.start.max(around.start)..block.end.min(around.end));
        }
        false
    };
    let has_branch = match machine.endian() {
        Endian::Big => any_suspect(region, part, around, u32::from_be_bytes, branches_in),
        Endian::Little => any_suspect(region, part, around, u32::from_le_bytes, branches_in),
    };
    retain_makers_of_upper_part(&mut makers, layout, region, part);
    has_branch
        || makers.iter().map(Range::len).sum::<usize>() > around.len() / MOST_FOLLOWED
        || exits(layout, region, makers, part).into_iter().any(is_midway)
}

/// Whether its number may be the low half of an address that it makes or jumps to.
fn may_complete_address(row: &Row) -> bool {
    matches!(row.traits.operation, Operation::AddWord | Operation::AddDouble | Operation::Or)
        || row.desc.flags().intersects(InstFlags::BRANCH | InstFlags::CALL)
}

/// Keeps the `blocks` of which a word may give the rest of an address in `part`: as a constant, or as a page from the GOT.
fn retain_makers_of_upper_part(
    blocks: &mut Vec<Range<usize>>,
    layout: &Layout<'_>,
    region: &Region<'_>,
    part: &Range<usize>,
) {
    // With a signed low half, the upper part may be that of the next page, and the part may end there.
    let first = region.address_of(part.start) >> 16;
    let is_near = |upper: u16| upper.wrapping_sub(first as u16) <= 2;
    let has_constants = layout.has_absolute_addresses();
    // A bit for each offset from `$gp`.
    let mut near_pages = [0_u64; (1 << u16::BITS) / 64];
    for (offset, _) in layout.pages().filter(|(_, page)| is_near((page >> 16) as u16)) {
        near_pages[usize::from(offset as u16 / 64)] |= 1 << (offset as u16 % 64);
    }
    let loads_near_page = |low: u16| near_pages[usize::from(low / 64)] >> (low % 64) & 1 != 0;
    let endian = layout.machine.endian();
    blocks.retain(|block| {
        let mut lows =
            region.bytes[block.clone()].as_chunks::<4>().0.iter().map(|word| endian.read(word) as u16);
        lows.any(|low| (has_constants && is_near(low)) || loads_near_page(low))
    });
}

/// The offsets outside of each of `blocks` that it leads to, and one in `part` if a computed jump may land there. By
/// itself, a block knows at least as much as among others.
fn exits(
    layout: &Layout<'_>,
    region: &Region<'_>,
    blocks: Vec<Range<usize>>,
    part: &Range<usize>,
) -> Vec<usize> {
    let shapes = ShapeMap::default();
    let mut word_recipes = Vec::new();
    let mut maker = StepMaker::new(layout, region, &shapes, &mut word_recipes);
    let mut code = Code::default();
    let mut all = Vec::new();
    for block in blocks {
        code.decode(&mut maker, block);
        flow::follow(&mut code, layout, region);
        all.append(&mut code.exits);
        // One place past the start stands for all of them.
        all.extend(computed::landings(&code, layout, region).into_iter().filter_map(|landing| {
            let midway = landing.start.max(part.start) + 4;
            landing.contains(&midway).then_some(midway)
        }));
    }
    all
}

/// Asks `enters` about the offset of each word in `around` whose low half would lead into `part`, and of the last few.
#[inline(always)]
fn any_suspect(
    region: &Region<'_>,
    part: &Range<usize>,
    around: &Range<usize>,
    read: impl Fn([u8; 4]) -> u32,
    mut enters: impl FnMut(usize) -> bool,
) -> bool {
    let Ok(length) = u16::try_from(part.len()) else { return true };
    let count = u16x16::splat(length.div_ceil(4));
    let length = u16x16::splat(length);
    // The low halves that lead to the start of the part: of its address, of a jump, and of each branch of a batch.
    let by_address = u16x16::splat(region.address_of(part.start) as u16);
    let by_jump = u16x16::splat((region.address_of(part.start) / 4) as u16);
    let from = |index: usize| (part.start / 4).wrapping_sub(around.start / 4 + index + 1) as u16;
    let mut by_branch = u16x16::from(std::array::from_fn::<_, BATCH, _>(from));

    let (batches, rest) = region.bytes[around.clone()].as_chunks().0.as_chunks::<BATCH>();
    let mut start = around.start;
    for batch in batches {
        let lows = u16x16::from(batch.map(|bytes| read(bytes) as u16));
        let is_suspect = (lows - by_address).simd_lt(length)
            | (lows - by_jump).simd_lt(count)
            | (lows - by_branch).simd_lt(count);
        let mut suspects = is_suspect.to_bitmask();
        while suspects != 0 {
            if enters(start + 4 * suspects.trailing_zeros() as usize) {
                return true;
            }
            suspects &= suspects - 1;
        }
        start += 4 * BATCH;
        by_branch -= u16x16::splat(BATCH as u16);
    }
    (start..).step_by(4).take(rest.len()).any(enters)
}

#[cfg(test)]
mod tests {
    use mc_core::{BranchTarget, InstrInfo, Role};

    use super::*;
    use crate::Subtarget;

    #[test]
    fn the_low_half_of_every_target_counts_words() {
        let mut inst = MCInst::default();
        let mut count = 0;
        for name in Subtarget::cpus() {
            let cpu = Subtarget::new("mips").unwrap().with_cpu(name).unwrap();
            let decoder = cpu.decoder();
            for (opcode, row) in cpu.rows() {
                let has_target = row.fields.last().is_some_and(|field| field.info.role() == Role::Target);
                let word = row.bits | 0x0022_8123 & !row.mask;
                if has_target && decoder.decode_word(word, &mut inst).is_ok() {
                    let Some(BranchTarget::Address(target)) = cpu.branch_target(&inst, 0x400) else {
                        continue;
                    };
                    assert!([0x8123, 0x8123 + 0x101].contains(&((target / 4) as u16)), "{name} {opcode:?}");
                    count += 1;
                }
            }
        }
        assert!(count > 500, "{count}");
    }
}
