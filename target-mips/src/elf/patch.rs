//! Turning a fixup into bits, or into a relocation.

use mc_core::{FixupKind, MCInst, Opcode, Specifier};
use mc_object::Error;
use mc_object::backend::{Patch, Relocation};
use smallvec::SmallVec;

use super::names::{self as r, Addend, Family};
use super::slot::{self, Slot, Storage};
use super::{MipsBackend, mips16};
use crate::feature::R6;
use crate::fixup::Fix;
use crate::habits::Habits;
use crate::isa::field::{Field, Look};
use crate::isa::{self, fields};
use crate::reg::ZERO;
use crate::{Abi, Subtarget, build, op, specifier};

type Result<T = ()> = std::result::Result<T, Error>;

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
        (None, _) if kind >= NAMED => match r::at_place(kind - NAMED) {
            // These only advise a linker.
            Some(number)
                if (number == r::NONE || r::standard(number) == r::JALR) && patch.address().is_some() =>
            {
                Ok(())
            }
            number => relocate(module, patch, patch.relocation(number.unwrap_or(r::NONE), false), &[]),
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

/// A relocation that is not of a branch or a jump. It `is_positional` if all that counts is where its symbol lies.
#[inline(always)]
fn relocation(backend: &MipsBackend, patch: &Patch<'_>, kind: u32, is_positional: bool) -> Relocation {
    if !backend.habits.contains(Habits::NAMES_SECTIONS) {
        return patch.relocation(kind, is_positional);
    }
    // An o32 addend with no %hi has only 16 bits, which an offset in a large section may pass.
    let is_near = patch.target_offset().is_some_and(|offset| i16::try_from(offset).is_ok());
    let has_room = is_positional || is_near || backend.module.abi().is_new();
    // A linker may put a stub in the place of MIPS16 code.
    if has_room && patch.code_mark() != Some(super::STO_MIPS16) {
        patch.relocation_via_section(kind)
    } else {
        patch.relocation(kind, false)
    }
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

/// Writes the low 16 bits of `value` as an immediate or an offset.
fn write_low(module: &Subtarget, patch: &mut Patch<'_>, storage: Storage, value: i64) -> Result {
    let mask = if patch.kind == Fix::WordOffset.kind() { 0xfffc } else { 0xffff };
    if value as u32 & 0xffff & !mask != 0 {
        return Err(patch.out_of_range("the offset must be a multiple of 4"));
    }
    storage.write(patch, module.endian(), mask, value as u32)
}

/// The type that does for an instruction in `storage` what the standard `kind` does.
#[inline(always)]
fn suiting(storage: Storage, kind: u32, patch: &Patch<'_>) -> Result<u32> {
    let family = storage.family();
    let missing = || patch.unrepresentable(format!("{} has no relocation for this operator", family.name()));
    family.counterpart(kind).ok_or_else(missing)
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
    // They are borrowed from the patch, which is about to change.
    let outer = SmallVec::<[_; 2]>::from_slice(outer);
    specified_relocation(backend, patch, storage, innermost, &outer)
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
fn relative_in(backend: &MipsBackend, patch: &mut Patch<'_>, slot: &Slot, storage: Storage) -> Result {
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

/// Adds `relocation`, and the types in `then`, which each work on the result of the one before.
#[inline(always)]
fn relocate(module: &Subtarget, patch: &mut Patch<'_>, mut relocation: Relocation, then: &[u32]) -> Result {
    relocation.is_tls = (r::TLS_DTPMOD32..=r::TLS_TPREL_LO16).contains(&r::standard(relocation.kind));
    let has_wide_addend = module.abi() == Abi::N64 || (!module.abi().is_new() && relocation.kind == r::_64);
    if !has_wide_addend && !matches!(relocation.final_addend() >> 32, 0 | -1) {
        let addend = relocation.final_addend();
        return Err(patch.out_of_range(format!("the offset {addend:#x} does not fit a 32-bit address")));
    }
    patch.push(relocation)?;
    if module.abi().is_new() {
        return then.iter().try_for_each(|&kind| patch.push(relocation.follower(kind)));
    }
    if !then.is_empty() {
        return Err(patch.unrepresentable("o32 has no combined relocations; use the n32 or n64 ABI"));
    }
    // What `.reloc` names may have an addend in its bytes already.
    if relocation.final_addend() == 0 || relocation.kind == r::NONE {
        return Ok(());
    }
    store_addend(module, patch, relocation.kind, relocation.final_addend())
}

/// Puts an addend where o32 keeps it for a relocation of the type `kind`.
fn store_addend(module: &Subtarget, patch: &mut Patch<'_>, kind: u32, addend: i64) -> Result {
    let storage = Storage::of_relocation(kind);
    let endian = module.endian();
    let fits = |width: u8, scale: u8| {
        Field::signed("", 0, width + u8::from(r::standard(kind) == r::_26))
            .scale(scale)
            .insert(addend)
            .is_some()
    };
    match r::addend_of(kind) {
        Addend::Data(size) => patch.write_data(size, addend),
        Addend::Low => write_low(module, patch, storage, addend),
        Addend::High => storage.write(patch, endian, 0xffff, addend.wrapping_add(0x8000) as u32 >> 16),
        Addend::Field(width, scale) if fits(width, scale) => {
            storage.write(patch, endian, (1 << width) - 1, (addend >> scale) as u32)
        }
        Addend::Short(width) if fits(width, 1) => {
            storage.write(patch, endian, ((1 << width) - 1) << 16, (addend as u32) << 15)
        }
        Addend::Field(..) | Addend::Short(_) | Addend::Absent => Err(patch.out_of_range(format!(
            "o32 keeps an offset in the instruction, and this one cannot hold {addend}"
        ))),
    }
}
