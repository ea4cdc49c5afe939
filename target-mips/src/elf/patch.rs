//! Turning a fixup into bits, or into a relocation.

use mc_core::{FixupKind, Specifier};
use mc_object::Error;
use mc_object::backend::{Patch, Relocation};

use super::names::{self as r, Addend};
use crate::isa::field::{Field, Look};
use crate::isa::fields;
use crate::{Abi, Subtarget, specifier};

type Result<T = ()> = std::result::Result<T, Error>;

/// By `Fix`: LLVM's name, and the field.
static FIELDS: [(&str, Field); 10] = [
    ("fixup_Mips_16", fields::simm),
    ("fixup_Mips_16", fields::uimm),
    ("fixup_Mips_16", fields::offset),
    ("fixup_Mips_SHIFT5", fields::sa),
    ("fixup_Mips_PC16", fields::to),
    ("fixup_MIPS_PC21_S2", fields::to21),
    ("fixup_MIPS_PC26_S2", fields::to26),
    ("fixup_Mips_26", fields::target),
    ("fixup_MIPS_PC19_S2", fields::pc19),
    ("fixup_MIPS_PC18_S3", fields::pc18),
];
/// Fixup kinds from here on are a `Datum`, and from `NAMED` on a relocation that `.reloc` names.
const DATA: u8 = 16;
const NAMED: u8 = 32;

/// A data directive with a relocation of its own: its name, size and types.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Datum(pub &'static str, pub u8, pub &'static [u32]);

impl Datum {
    const ALL: [Self; 7] = [
        Self(".gpword", 4, &[r::GPREL32]),
        Self(".gpdword", 8, &[r::GPREL32, r::_64]),
        Self(".dtprelword", 4, &[r::TLS_DTPREL32]),
        Self(".dtpreldword", 8, &[r::TLS_DTPREL64]),
        Self(".tprelword", 4, &[r::TLS_TPREL32]),
        Self(".tpreldword", 8, &[r::TLS_TPREL64]),
        Self(".ehword", 4, &[r::PC32]),
    ];

    pub fn named(name: &[u8]) -> Option<(Self, FixupKind)> {
        Self::ALL
            .into_iter()
            .zip(DATA..)
            .find(|(datum, _)| datum.0.as_bytes() == name)
            .map(|(datum, kind)| (datum, FixupKind::Target(kind)))
    }
}

pub(super) fn field_of(kind: u8) -> Option<(&'static str, &'static Field)> {
    FIELDS.get(usize::from(kind)).map(|(name, field)| (*name, field))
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

pub(super) fn apply(module: &Subtarget, relocates_branches: bool, patch: &mut Patch<'_>) -> Result {
    let kind = match patch.kind {
        FixupKind::Target(kind) => kind,
        FixupKind::Data(size) if patch.specifiers.is_empty() => return data(module, patch, size),
        _ => {
            return Err(patch.unrepresentable("a relocation operator belongs in an instruction, not in data"));
        }
    };
    if patch.is_relative() {
        return Err(patch.unrepresentable("the distance to a symbol in another section or file fits only in data; use %pcrel_hi and %pcrel_lo"));
    }
    match (field_of(kind), patch.specifiers.is_empty()) {
        (Some((_, field)), false) if field.width == 16 && field.look == Look::Number => {
            specified(module, patch)
        }
        (_, false) => Err(patch
            .unrepresentable(format!("{} needs a 16-bit immediate or offset", patch.specifiers[0].name()))),
        (Some((_, field)), _) if field.look == Look::Number => number(patch, field),
        (Some((_, field)), _) if field.look == Look::Jump => jump(module, patch),
        (Some((_, field)), _) => relative(module, patch, field, relocates_branches),
        (None, _) if kind >= NAMED => match r::at_place(kind - NAMED) {
            // These only advise a linker.
            Some(r::NONE | r::JALR) if patch.address().is_some() => Ok(()),
            number => relocate(module, patch, patch.relocation(number.unwrap_or(r::NONE), false), &[]),
        },
        (None, _) => {
            let Datum(_, size, types) = Datum::ALL[usize::from(kind - DATA) % Datum::ALL.len()];
            match patch.constant().zip(patch.lookup("_gp")).filter(|_| types[0] == r::GPREL32) {
                Some((value, gp)) => patch.write_data(size, distance(module, value.wrapping_sub(gp))),
                None => relocate(module, patch, patch.relocation(types[0], true), &types[1..]),
            }
        }
    }
}

/// A difference of addresses, which wraps as they do.
fn distance(module: &Subtarget, difference: i64) -> i64 {
    if module.abi() == Abi::N64 { difference } else { (difference as i32).into() }
}

fn data(module: &Subtarget, patch: &mut Patch<'_>, size: u8) -> Result {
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
    relocate(module, patch, patch.relocation(kind, true), then)
}

fn number(patch: &mut Patch<'_>, field: &Field) -> Result {
    let Some(value) = patch.constant() else {
        let name = patch.symbol_name().unwrap_or_default();
        let fix = if field.width == 16 {
            "take part of its address with %hi or %lo, or load all of it with la"
        } else {
            "define it"
        };
        return Err(patch.unrepresentable(format!("{name} is not a constant; {fix}")));
    };
    let (min, max) = (field.range().0, if field.either_sign { 0xffff } else { field.range().1 });
    if !(min..=max).contains(&value) {
        return Err(patch.out_of_range(format!("the value is {value}; it must be {min} to {max}")));
    }
    patch.write(4, field.mask().into(), (value as u64) << field.shift)
}

fn specified(module: &Subtarget, patch: &mut Patch<'_>) -> Result {
    let (innermost, outer) =
        (patch.specifiers[patch.specifiers.len() - 1], &patch.specifiers[..patch.specifiers.len() - 1]);
    let then: Vec<u32> = outer.iter().rev().map(|specifier| specifier.code()).collect();
    if let Some(value) = patch.constant().and_then(|value| evaluate(module, patch, innermost, value)) {
        let mut value = value?;
        for specifier in patch.specifiers.iter().rev().skip(1) {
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
                patch.specifiers[0].name()
            )));
        }
        return patch.write(4, 0xffff, value as u64);
    }
    if *patch.specifiers[0] == specifier::NEG || then.len() > 2 {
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
    );
    let relocation = patch.relocation(innermost.code(), is_positional);
    if relocation.kind == r::GOT16 && !relocation.is_local && relocation.addend != 0 {
        return Err(
            patch.unrepresentable("%got of a global symbol cannot have an offset; add it after the load")
        );
    }
    relocate(module, patch, relocation, &then)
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

fn jump(module: &Subtarget, patch: &mut Patch<'_>) -> Result {
    let known = patch.constant().or(patch.target_offset());
    if known.is_some_and(|target| target & 3 != 0) {
        return Err(patch.out_of_range("the target is not a multiple of 4; put .align 2 before it"));
    }
    let Some(target) = patch.constant().map(|target| target as u64) else {
        return relocate(module, patch, patch.relocation(r::_26, true), &[]);
    };
    if let Some(address) = patch.address().filter(|address| {
        module.destination(Look::Jump, target as i64 & 0x0fff_ffff, *address) != module.wrap(target)
    }) {
        let message = format!(
            "a jump at {address:#x} cannot reach {target:#x}, which is in another 256 MiB region; jump through a register"
        );
        return Err(patch.out_of_range(message));
    }
    patch.write(4, fields::target.mask().into(), target >> 2)
}

fn relative(module: &Subtarget, patch: &mut Patch<'_>, field: &Field, always_relocates: bool) -> Result {
    if let Some(mut distance) = patch.distance().map(|difference| distance(module, difference)) {
        if field.scale == 3 {
            // `ldpc` counts from its own address rounded down to 8.
            distance = distance.wrapping_add((patch.address().unwrap_or(patch.offset()) & 7) as i64);
        }
        let (min, max) = field.range();
        let bits = field.insert(distance).ok_or_else(|| match (min..=max).contains(&distance) {
            true => patch.out_of_range(format!("the target is not aligned to {} bytes", 1 << field.scale)),
            false => patch.out_of_range(format!(
                "the target is out of range: it is {distance} bytes away, and must be {min} to {max}"
            )),
        })?;
        if !always_relocates || patch.address().is_some() {
            return patch.write(4, field.mask().into(), bits.into());
        }
    }
    let kind = match field.width {
        16 => r::PC16,
        21 => r::PC21_S2,
        26 => r::PC26_S2,
        19 => r::PC19_S2,
        _ => r::PC18_S3,
    };
    // Only an o32 addend is too small for an offset in a section.
    let relocation = patch.relocation(kind, module.abi() != Abi::O32);
    relocate(
        module,
        patch,
        Relocation { addend: relocation.addend.wrapping_sub(field.bias.into()), ..relocation },
        &[],
    )
}

/// Adds `relocation`, and the types in `then`, which each work on the result of the one before.
fn relocate(module: &Subtarget, patch: &mut Patch<'_>, mut relocation: Relocation, then: &[u32]) -> Result {
    relocation.is_tls = (r::TLS_DTPMOD32..=r::TLS_TPREL_LO16).contains(&relocation.kind);
    patch.push(relocation)?;
    if module.abi() != Abi::O32 {
        let follower =
            |kind: &u32| Relocation { kind: *kind, symbol: None, addend: 0, via_section: None, ..relocation };
        return then.iter().try_for_each(|kind| patch.push(follower(kind)));
    }
    let addend = relocation.final_addend();
    let fits = |width: u8, scale: u8| {
        Field::signed("", 0, width + u8::from(width == 26 && relocation.kind == r::_26))
            .scale(scale)
            .insert(addend)
            .is_some()
    };
    match r::addend_of(relocation.kind) {
        _ if !then.is_empty() => {
            Err(patch.unrepresentable("o32 has no combined relocations; use the n32 or n64 ABI"))
        }
        // What `.reloc` names may have an addend in its bytes already.
        _ if addend == 0 => Ok(()),
        Addend::Data(size) => patch.write_data(size, addend),
        Addend::Low => patch.write(4, 0xffff, addend as u64),
        Addend::High => patch.write(4, 0xffff, addend.wrapping_add(0x8000) as u64 >> 16),
        Addend::Field(width, scale) if fits(width, scale) => {
            patch.write(4, (1 << width) - 1, (addend >> scale) as u64)
        }
        Addend::Field(..) | Addend::Absent => Err(patch.out_of_range(format!(
            "o32 keeps an offset in the instruction, and this one cannot hold {addend}"
        ))),
    }
}
