//! Filling the fields of MIPS16.

use mc_core::Endian;
use mc_object::Error;
use mc_object::backend::Patch;

use super::MipsBackend;
use super::branch::{self, check_branch};
use super::names::{self as r, Family};
use super::patch::{self, out_of_reach};
use super::slot::{Storage, slot};
use crate::Subtarget;
use crate::feature::MIPS16;
use crate::fixup::Fix;
use crate::isa::field::{Field, Look};
use crate::isa::row::Row;
use crate::isa::{self, fields};

/// The size of the instruction that a fixup of this kind lies in, if that is MIPS16.
pub(super) fn size_of(kind: u8) -> Option<usize> {
    match kind {
        _ if kind < Fix::Mips16Number as u8 || kind > Fix::Mips16JumpToStandard as u8 => None,
        _ if kind < Fix::Mips16ExtendedNumber as u8 => Some(2),
        _ => Some(4),
    }
}

/// The kind of a literal's fixup in the delay slot of a jump of `size` bytes, or with 0 in none.
pub(super) fn literal_after(size: u8) -> Fix {
    match size {
        0 => Fix::Mips16Literal,
        2 => Fix::Mips16LiteralAfterShort,
        _ => Fix::Mips16LiteralAfterLong,
    }
}

/// The opposite of [`literal_after`].
fn jump_size(patch: &Patch<'_>) -> Option<u8> {
    [0, 2, 4].into_iter().find(|size| literal_after(*size).kind() == patch.kind)
}

/// The row of the instruction at `patch`, and the field that waits, if the fixup is one of MIPS16.
#[inline]
pub(super) fn field_at(
    patch: &Patch<'_>,
    kind: u8,
    endian: Endian,
) -> Option<(&'static Row, &'static Field)> {
    let size = size_of(kind)?;
    let stored = patch.read(size)? as u32;
    let word = if size == 4 && endian == Endian::Little { stored.rotate_left(16) } else { stored };
    let own = if jump_size(patch).is_some() { Fix::Mips16Literal.kind() } else { patch.kind };
    let mut rows = isa::within_reach(MIPS16).map(|(_, row)| row).filter(|row| word & row.mask == row.bits);
    rows.find_map(|row| Some((row, row.fields.iter().find(|field| field.fix.map(Fix::kind) == Some(own))?)))
}

pub(super) fn apply(
    backend: &MipsBackend,
    patch: &mut Patch<'_>,
    row: &Row,
    field: &Field,
) -> Result<(), Error> {
    let module = &backend.module;
    let is_short = row.desc.size() == 2;
    if !patch.specifiers().is_empty() {
        return match field.look {
            Look::Number if field.width == 16 => patch::specified(backend, patch, Storage::Extended),
            _ => Err(patch::no_room_for_operator(patch)),
        };
    }
    let bits = match field.look {
        Look::Jump(_) => {
            let crosses = field.fix == Some(Fix::Mips16JumpToStandard);
            return branch::jump(module, patch, &fields::target, Storage::Mips16Jump, crosses);
        }
        Look::Branch if !is_short => {
            let slot = slot("", fields::half_to, r::PC16);
            return branch::relative(backend, patch, &slot, Storage::Extended);
        }
        Look::Branch | Look::Literal => {
            let distance = match field.look {
                Look::Branch => branch_distance(backend, patch)?,
                _ => literal_distance(module, patch, row)?,
            };
            field.insert(distance).ok_or_else(|| out_of_reach(patch, field, distance))?
        }
        _ => {
            let number = patch::constant(patch, field)?;
            field
                .insert(number)
                .ok_or_else(|| patch.out_of_range(format!("the value is {number}; {}", wanted(field))))?
        }
    };
    match is_short {
        true => patch.write(2, field.mask().into(), bits.into()),
        false => Storage::Halfwords.write(patch, module.endian(), field.mask(), bits),
    }
}

fn wanted(field: &Field) -> String {
    let (min, max) = field.range();
    match (field.choices, field.scale) {
        (Some(choices), _) => format!("it must be {}", choices.wanted),
        (None, 0) => format!("it must be {min} to {max}"),
        (None, scale) => format!("it must be a multiple of {} from {min} to {max}", 1 << scale),
    }
}

fn known_distance(module: &Subtarget, patch: &Patch<'_>) -> Result<i64, Error> {
    let message =
        "this instruction has no relocation, so its target must be a local label of the same section";
    Ok(patch::distance(module, patch.distance().ok_or_else(|| patch.unrepresentable(message))?))
}

fn branch_distance(backend: &MipsBackend, patch: &Patch<'_>) -> Result<i64, Error> {
    check_branch(backend, patch, Family::Mips16)?;
    Ok(known_distance(&backend.module, patch)? & !i64::from(patch.address().is_some()))
}

/// It counts from the instruction, or in a delay slot from the jump, after that address is rounded down.
fn literal_distance(module: &Subtarget, patch: &Patch<'_>, row: &Row) -> Result<i64, Error> {
    let here = patch.address().unwrap_or(patch.offset());
    let start =
        here.wrapping_sub(jump_size(patch).unwrap_or(0).into()) & !u64::from(row.traits.pc_alignment() - 1);
    // Only an address has the bit that marks compressed code already.
    let odd = patch.address().is_none() && patch.code_mark().is_some_and(|mark| mark != 0);
    Ok(known_distance(module, patch)?.wrapping_add(here.wrapping_sub(start) as i64 + i64::from(odd)))
}
