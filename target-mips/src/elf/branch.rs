//! Filling the fields of branches and jumps, and of loads that count from their own address.

use mc_core::{MCInst, Opcode};
use mc_object::Error;
use mc_object::backend::Patch;

use super::MipsBackend;
use super::names::{self as r, Family};
use super::patch::{Result, distance, out_of_reach};
use super::relocate::{relocate, suiting};
use super::slot::{Slot, Storage};
use crate::feature::R6;
use crate::habits::Habits;
use crate::isa::field::{Field, Look};
use crate::isa::{self, fields};
use crate::reg::ZERO;
use crate::{Subtarget, build, op};

/// Refuses a target that is known to be in another encoding than the instruction leads to.
#[inline(always)]
fn check_encoding(patch: &Patch<'_>, wants_compressed: bool, fix: &str) -> Result {
    match patch.code_mark().map(Family::of_mark) {
        Some(family) if (family != Family::Standard) != wants_compressed => {
            Err(other_encoding(patch, family, fix))
        }
        _ => Ok(()),
    }
}

#[cold]
fn other_encoding(patch: &Patch<'_>, family: Family, fix: &str) -> Error {
    patch.unrepresentable(format!("the target is {} code; {fix}", family.name()))
}

/// Refuses a branch in code of `family` that leads to code in another encoding.
#[inline(always)]
pub(super) fn check_branch(backend: &MipsBackend, patch: &Patch<'_>, family: Family) -> Result {
    if !backend.checks_branch_encodings {
        return Ok(());
    }
    let is_compressed = family != Family::Standard;
    if patch.distance().is_some() {
        check_encoding(patch, is_compressed, "only jalx, jalr and jr change the encoding")?;
    }
    let needs_mark = is_compressed && backend.habits.contains(Habits::NEEDS_INSN_AFTER_LABELS);
    if needs_mark && patch.is_local() && patch.code_mark().is_none() {
        let fix = "put .insn after the label";
        let name = family.name();
        return Err(patch
            .unrepresentable(format!("no {name} instruction directly follows the target's label; {fix}")));
    }
    Ok(())
}

pub(super) fn jump(
    module: &Subtarget,
    patch: &mut Patch<'_>,
    field: &Field,
    storage: Storage,
    crosses: bool,
) -> Result {
    let Look::Jump(bits) = field.look else { return Ok(()) };
    let is_compressed = storage != Storage::Word;
    if crosses {
        check_encoding(patch, !is_compressed, "call it with jal")?;
    } else if patch.constant().is_some() {
        // In an object, a linker turns `jal` into `jalx`.
        check_encoding(patch, is_compressed, "call it with jalx")?;
    }
    // The lowest bit of an address only says that the code there is compressed.
    let known = patch
        .constant()
        .or(patch.target_offset())
        .map(|target| target & !i64::from(is_compressed != crosses));
    if known.is_some_and(|target| target & ((1 << field.scale) - 1) != 0) {
        let fix = format!(
            "the target is not a multiple of {}; put .align {} before it",
            1 << field.scale,
            field.scale
        );
        return Err(patch.out_of_range(fix));
    }
    let Some(target) = known.filter(|_| patch.constant().is_some()).map(|target| target as u64) else {
        let mut relocation = patch.relocation(suiting(storage, r::_26, patch)?, !is_compressed);
        if storage == Storage::Halfwords && crosses && !module.abi().is_new() {
            // The addend has the field's own scale, which is twice that of its relocation.
            relocation.addend /= 2;
        }
        return relocate(module, patch, relocation, &[]);
    };
    if let Some(address) = patch.address().filter(|address| {
        module.destination(field.look, target as i64 & ((1 << bits) - 1), *address) != module.wrap(target)
    }) {
        let size = 1 << (bits - 20);
        let message = format!(
            "a jump at {address:#x} cannot reach {target:#x}, which is in another {size} MiB region; jump through a register"
        );
        return Err(patch.out_of_range(message));
    }
    storage.write(patch, module.endian(), field.mask(), (target >> field.scale) as u32)
}

/// The jump that does what the branch at `patch` does, if that is `b` or `bal`.
#[cold]
fn jump_for(module: &Subtarget, patch: &Patch<'_>, storage: Storage) -> Option<Opcode> {
    let word = patch.read(4)? as u32;
    let cpu = match storage {
        Storage::Word => module.with_features("-mips16,-micromips").ok()?,
        Storage::Halfwords => module.with_features("-mips16,+micromips").ok()?,
        _ => return None,
    };
    let is = |branch: MCInst| {
        cpu.encoded(&branch).is_ok_and(|(known, _)| storage.stored(known, module.endian()) == word.into())
    };
    if is(build::bal(4)) {
        return Some(op::JAL);
    }
    (is(build::b(4)) || is(build::bgez(ZERO, 4))).then_some(op::J)
}

#[inline(never)]
pub(super) fn relative(
    backend: &MipsBackend,
    patch: &mut Patch<'_>,
    slot: &Slot,
    storage: Storage,
) -> Result {
    relative_in(backend, patch, slot, storage)
}

#[inline(always)]
pub(super) fn relative_in(
    backend: &MipsBackend,
    patch: &mut Patch<'_>,
    slot: &Slot,
    storage: Storage,
) -> Result {
    let module = &backend.module;
    let field = &slot.field;
    let is_compressed = storage != Storage::Word;
    let is_branch = field.look == Look::Branch;
    let is_object = patch.address().is_none();
    let may_jump = is_branch
        && is_object
        && backend.habits.contains(Habits::JUMPS_WHERE_FAR)
        && !backend.is_pic
        && !backend.has_pic_code;
    let as_jump = |patch: &Patch<'_>| may_jump.then(|| jump_for(module, patch, storage)).flatten();
    // A linker makes a jalx of such a call.
    let crosses = patch.code_mark().is_some_and(|mark| Family::of_mark(mark) != storage.family())
        && as_jump(patch) == Some(op::JAL);
    if is_branch && !crosses {
        check_branch(backend, patch, storage.family())?;
    }
    let always_relocates = crosses
        || match storage.family() {
            Family::Standard => backend.habits.contains(Habits::RELOCATES_R6_BRANCHES) && module.has(R6),
            Family::Mips16 => false,
            _ => backend.habits.contains(Habits::RELOCATES_MICRO_BRANCHES) && is_branch && !module.has(R6),
        };
    if let Some(mut distance) = patch.distance().map(|difference| distance(module, difference)) {
        if field.look == Look::Literal {
            // It counts from its own address, rounded down to the size of its unit.
            distance = distance
                .wrapping_add(patch.address().unwrap_or(patch.offset()) as i64 & ((1 << field.scale) - 1));
        } else {
            distance &= !i64::from(is_compressed && !is_object);
        }
        let Some(bits) = field.insert(distance) else {
            let jump_word = as_jump(patch).filter(|_| !is_compressed).and_then(isa::row).map(|row| row.bits);
            let jump_word = jump_word.ok_or_else(|| out_of_reach(patch, field, distance))?;
            storage.write(patch, module.endian(), u32::MAX, jump_word)?;
            return jump(module, patch, &fields::target, storage, false);
        };
        if !always_relocates || !is_object {
            return storage.write(patch, module.endian(), field.mask(), bits);
        }
    }
    let kind = suiting(storage, slot.relocation, patch)?;
    // An o32 addend is too small for an offset in a section, or for an address.
    let keeps_symbol =
        !module.abi().is_new() || (module.has(R6) && backend.habits.contains(Habits::RELOCATES_R6_BRANCHES));
    let by_name = patch.relocation_by_name(kind).filter(|_| keeps_symbol);
    let mut relocation = by_name.unwrap_or(patch.relocation(kind, !keeps_symbol));
    if is_compressed && is_branch && relocation.symbol.is_none() && !module.abi().is_new() {
        // The lowest bit of an address only says that the code there is compressed.
        relocation.addend &= !1;
    }
    relocation.addend = relocation.addend.wrapping_sub(field.bias.into());
    relocate(module, patch, relocation, &[])
}
