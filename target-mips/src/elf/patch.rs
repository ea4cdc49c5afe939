//! Turning a fixup into bits, or into a relocation.

use mc_core::{FixupKind, Specifier};
use mc_object::Error;
use mc_object::backend::Patch;

use super::branch::{jump, relative, relative_in};
use super::names as r;
use super::relocate::{relocate, relocation, suiting, write_low};
use super::slot::{self, Slot, Storage};
use super::{MipsBackend, mips16};
use crate::fixup::Fix;
use crate::habits::Habits;
use crate::isa::field::{Field, Look};
use crate::{Abi, Subtarget, specifier};

pub(super) type Result<T = ()> = std::result::Result<T, Error>;

/// Fixup kinds from here on are a `Datum`, and from `NAMED` on a relocation that `.reloc` names.
const DATA: u8 = 48;
const NAMED: u8 = 64;

/// A data directive with relocations of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Datum {
    pub name: &'static str,
    pub size: u8,
    types: &'static [u32],
}

impl Datum {
    const ALL: [Self; 7] = [
        Self { name: ".gpword", size: 4, types: &[r::GPREL32] },
        Self { name: ".gpdword", size: 8, types: &[r::GPREL32, r::_64] },
        Self { name: ".dtprelword", size: 4, types: &[r::TLS_DTPREL32] },
        Self { name: ".dtpreldword", size: 8, types: &[r::TLS_DTPREL64] },
        Self { name: ".tprelword", size: 4, types: &[r::TLS_TPREL32] },
        Self { name: ".tpreldword", size: 8, types: &[r::TLS_TPREL64] },
        Self { name: ".ehword", size: 4, types: &[r::PC32] },
    ];

    pub fn named(name: &[u8]) -> Option<(Self, FixupKind)> {
        let place = Self::ALL.iter().position(|datum| datum.name.as_bytes() == name)?;
        Some((Self::ALL[place], FixupKind::Target(DATA + place as u8)))
    }
}

pub(super) fn named(place: u8) -> FixupKind {
    FixupKind::Target(NAMED + place)
}

/// The 16 bits, as a signed number, that `%hi` or one of its kin takes from a number.
pub(crate) fn fold(specifier: &Specifier, value: i64) -> Option<i64> {
    let (rounding, shift) = match specifier.code() {
        r::LO16 => (0, 0),
        r::HI16 => (0x8000, 16),
        r::HIGHER => (0x8000_8000, 32),
        r::HIGHEST => (0x8000_8000_8000, 48),
        _ => return None,
    };
    Some(((value.wrapping_add(rounding) >> shift) as i16).into())
}

pub(super) fn apply(backend: &MipsBackend, patch: &mut Patch<'_>) -> Result {
    let module = &backend.module;
    let kind = match patch.kind {
        FixupKind::Target(kind) => kind,
        FixupKind::Data(size) if patch.specifiers().is_empty() => return data(backend, patch, size),
        _ => {
            return Err(patch.unrepresentable("a relocation operator belongs in an instruction, not in data"));
        }
    };
    if patch.is_relative() {
        return Err(patch.unrepresentable("the distance to a symbol in another section or file fits only in data; use %pcrel_hi and %pcrel_lo"));
    }
    // Nearly all are a symbol in standard code. These copies of their paths are compiled for just that.
    if let Some((slot, Storage::Word)) = slot::of(kind).filter(|_| patch.constant().is_none()) {
        match (slot.field.look, patch.specifiers()) {
            (Look::Branch, []) => return relative_in(backend, patch, slot, Storage::Word),
            (Look::Number, &[only]) if slot.field.info.bits() == 16 => {
                return specified_relocation(backend, patch, Storage::Word, only, &[]);
            }
            _ => {}
        }
    }
    if kind >= NAMED && patch.specifiers().is_empty() {
        return named_relocation(module, patch, r::at_place(kind - NAMED).unwrap_or(r::NONE));
    }
    apply_to_any(backend, patch, kind)
}

/// Adds the relocation that `.reloc` names.
fn named_relocation(module: &Subtarget, patch: &mut Patch<'_>, kind: u32) -> Result {
    let only_advises_linker = kind == r::NONE || r::standard(kind) == r::JALR;
    if only_advises_linker && patch.address().is_some() {
        return Ok(());
    }
    relocate(module, patch, patch.relocation(kind, false), &[])
}

#[inline(never)]
fn apply_to_any(backend: &MipsBackend, patch: &mut Patch<'_>, kind: u8) -> Result {
    let module = &backend.module;
    let of_mips16 = mips16::field_at(patch, kind, module.endian());
    let field = of_mips16.map(|(_, field)| field).or(slot::of(kind).map(|(slot, _)| &slot.field));
    let is_target = field.is_some_and(|field| field.look != Look::Number);
    if let Some(target) = patch.constant().filter(|target| is_target && !module.has_address(*target as u64)) {
        return Err(patch.out_of_range(format!("{target:#x} does not fit a 32-bit address")));
    }
    if let Some((row, field)) = of_mips16 {
        return mips16::apply(backend, patch, row, field);
    }
    match (slot::of(kind), patch.specifiers().is_empty()) {
        (Some((Slot { field, .. }, storage)), false)
            if field.info.bits() == 16 && field.look == Look::Number =>
        {
            specified(backend, patch, storage)
        }
        (_, false) => Err(no_room_for_operator(patch)),
        (Some((slot, storage)), _) => match slot.field.look {
            Look::Number => number(backend, patch, &slot.field, storage),
            Look::Jump(_) => {
                let crosses = kind == Fix::JumpToCompressed as u8 || kind == Fix::MicroJumpToStandard as u8;
                jump(module, patch, &slot.field, storage, crosses)
            }
            _ => relative(backend, patch, slot, storage),
        },
        (None, _) => {
            let Datum { size, types, .. } = Datum::ALL[usize::from(kind - DATA) % Datum::ALL.len()];
            match patch.constant().zip(patch.lookup("_gp")).filter(|_| types[0] == r::GPREL32) {
                Some((value, gp)) => patch.write_data(size, distance(module, value.wrapping_sub(gp))),
                None => relocate(module, patch, relocation(backend, patch, types[0], true), &types[1..]),
            }
        }
    }
}

pub(super) fn no_room_for_operator(patch: &Patch<'_>) -> Error {
    patch.unrepresentable(format!("{} needs a 16-bit immediate or offset", patch.specifiers()[0].name()))
}

/// The error for a distance that `field` cannot hold.
pub(super) fn out_of_reach(patch: &Patch<'_>, field: &Field, distance: i64) -> Error {
    let (min, max) = field.range();
    patch.out_of_range(match (min..=max).contains(&distance) {
        true => format!("the target is not aligned to {} bytes", 1 << field.scale),
        false => {
            format!("the target is out of range: it is {distance} bytes away, and must be {min} to {max}")
        }
    })
}

/// A difference of addresses, which wraps as they do.
pub(super) fn distance(module: &Subtarget, difference: i64) -> i64 {
    if module.abi() == Abi::N64 { difference } else { (difference as i32).into() }
}

fn data(backend: &MipsBackend, patch: &mut Patch<'_>, size: u8) -> Result {
    let (kind, then): (u32, &[u32]) = match (size, patch.is_relative()) {
        (2, false) => (r::_16, &[]),
        (4, false) => (r::_32, &[]),
        (8, false) => (r::_64, &[]),
        (4, true) => (r::PC32, &[]),
        (8, true) => (r::PC32, &[r::_64]),
        _ => {
            let name = patch.symbol_name().unwrap_or_default();
            return Err(patch.unrepresentable(format!(
                "{name} is not a constant, and MIPS has no relocation for it in {size}-byte data"
            )));
        }
    };
    relocate(&backend.module, patch, relocation(backend, patch, kind, true), then)
}

/// The value for a field that takes only a number.
pub(super) fn constant(patch: &Patch<'_>, field: &Field) -> Result<i64> {
    patch.constant().ok_or_else(|| {
        let name = patch.symbol_name().unwrap_or_default();
        let fix = if field.width == 16 {
            "take part of its address with %hi or %lo, or load all of it with la"
        } else {
            "define it"
        };
        patch.unrepresentable(format!("{name} is not a constant; {fix}"))
    })
}

fn number(backend: &MipsBackend, patch: &mut Patch<'_>, field: &Field, storage: Storage) -> Result {
    let module = &backend.module;
    if patch.constant().is_none() && field.width == 16 && backend.habits.contains(Habits::TAKES_LOW_HALVES) {
        return relocate(
            module,
            patch,
            relocation(backend, patch, suiting(storage, r::LO16, patch)?, true),
            &[],
        );
    }
    let value = constant(patch, field)?;
    let min = field.range().0;
    let max = if field.either_sign { 0xffff } else { field.range().1 };
    if !(min..=max).contains(&value) {
        return Err(patch.out_of_range(format!("the value is {value}; it must be {min} to {max}")));
    }
    if field.scale != 0 {
        return write_low(module, patch, storage, value);
    }
    storage.write(patch, module.endian(), field.mask(), (value as u32) << field.shift)
}

pub(super) fn specified(backend: &MipsBackend, patch: &mut Patch<'_>, storage: Storage) -> Result {
    let module = &backend.module;
    let Some((&innermost, outer)) = patch.specifiers().split_last() else { return Ok(()) };
    if let Some(value) = patch.constant().and_then(|value| evaluate(module, patch, innermost, value)) {
        let mut value = value?;
        for specifier in outer.iter().rev() {
            let result = if **specifier == specifier::NEG {
                Some(value.wrapping_neg())
            } else {
                fold(specifier, value)
            };
            value = result.ok_or_else(|| {
                patch.unrepresentable(format!("{} cannot apply to another operator", specifier.name()))
            })?;
        }
        if i16::try_from(value).is_err() {
            return Err(patch.out_of_range(format!(
                "{} gives {value}, which does not fit 16 bits",
                patch.specifiers()[0].name()
            )));
        }
        return write_low(module, patch, storage, value);
    }
    specified_relocation(backend, patch, storage, innermost, outer)
}

/// The same for a value that is left to the linker.
#[inline(always)]
fn specified_relocation(
    backend: &MipsBackend,
    patch: &mut Patch<'_>,
    storage: Storage,
    innermost: &Specifier,
    outer: &[&Specifier],
) -> Result {
    let module = &backend.module;
    if **outer.first().unwrap_or(&innermost) == specifier::NEG || outer.len() > 2 {
        return Err(
            patch.unrepresentable("%neg goes between two other operators, as in %hi(%neg(%gp_rel(f)))")
        );
    }
    if patch.address().is_some() && innermost.code() == r::GPREL16 {
        return Err(patch.unrepresentable(
            "%gp_rel in bare bytes needs the symbol _gp; define it, or give --defsym=_gp=ADDRESS",
        ));
    }
    let is_positional = matches!(
        innermost.code(),
        r::HI16
            | r::LO16
            | r::GOT16
            | r::HIGHER
            | r::HIGHEST
            | r::PCHI16
            | r::PCLO16
            | r::GOT_PAGE
            | r::GOT_OFST
            | r::LITERAL
    );
    let mut then = [0; 2];
    for (kind, specifier) in then.iter_mut().zip(outer.iter().rev()) {
        *kind = suiting(storage, specifier.code(), patch)?;
    }
    let then = &then[..outer.len()];
    let relocation = relocation(backend, patch, suiting(storage, innermost.code(), patch)?, is_positional);
    if innermost.code() == r::GOT16 && !relocation.is_local && relocation.addend != 0 {
        return Err(
            patch.unrepresentable("%got of a global symbol cannot have an offset; add it after the load")
        );
    }
    relocate(module, patch, relocation, then)
}

/// What an operator gives for a number; `None` if only a linker can say.
fn evaluate(module: &Subtarget, patch: &Patch<'_>, specifier: &Specifier, value: i64) -> Option<Result<i64>> {
    let from_here = || Some(distance(module, value.wrapping_sub(patch.address()? as i64)));
    Some(Ok(match specifier.code() {
        r::HI16 if module.abi() != Abi::N64 && !matches!(value >> 32, 0 | -1) => {
            return Some(Err(patch.out_of_range(format!("{value:#x} does not fit a 32-bit address"))));
        }
        r::_16 => value,
        r::SUB => value.wrapping_neg(),
        r::GPREL16 => distance(module, value.wrapping_sub(patch.lookup("_gp")?)),
        r::PCHI16 => fold(&specifier::HI, from_here()?)?,
        r::PCLO16 => fold(&specifier::LO, from_here()?)?,
        _ => fold(specifier, value)?,
    }))
}
