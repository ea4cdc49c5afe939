//! Finding the row that a mnemonic and its operands mean.

use std::sync::LazyLock;

use foldhash::HashMap;
use mc_core::support::{INLINE, Slots};
use mc_core::{Context, Expr, MCInst, Operand, SubtargetInfo};
use smallvec::SmallVec;

use super::expand::{MACROS, Macro};
use super::operand::{Arg, Args, Kind};
use crate::Subtarget;
use crate::isa;
use crate::isa::alias::{Rest, Spelling, spellings};
use crate::isa::field::{Field, Look};
use crate::isa::row::Row;
use crate::reg::Class;

/// Everything that one name can mean.
#[derive(Debug, Default)]
pub(super) struct Mnemonic {
    pub name: &'static str,
    pub forms: SmallVec<[(Spelling, &'static Row); 1]>,
    /// What it expands to when no form fits.
    pub expansion: Option<Macro>,
}

/// A name's last 16 bytes, which compare without a call. Every mnemonic is shorter, and no name has a zero byte.
#[inline]
fn key(name: &[u8]) -> u128 {
    name.iter().fold(0, |key, byte| key << 8 | u128::from(byte.to_ascii_lowercase()))
}

static MNEMONICS: LazyLock<HashMap<u128, Mnemonic>> = LazyLock::new(|| {
    let mut all = HashMap::<u128, Mnemonic>::with_capacity_and_hasher(isa::COUNT + 200, Default::default());
    let named = |name: &'static str| Mnemonic { name, ..Mnemonic::default() };
    for (spelling, row) in spellings()
        .filter(|spelling| spelling.used != isa::alias::Use::Lossy)
        .filter_map(|spelling| Some((spelling, isa::row(spelling.opcode)?)))
    {
        all.entry(key(spelling.mnemonic.as_bytes()))
            .or_insert_with(|| named(spelling.mnemonic))
            .forms
            .push((spelling, row));
    }
    for (name, expansion) in
        MACROS.iter().flat_map(|(names, expansion)| names.split(' ').map(move |name| (name, expansion)))
    {
        all.entry(key(name.as_bytes())).or_insert_with(|| named(name)).expansion = Some(*expansion);
    }
    all
});

#[inline]
pub(super) fn find(name: &[u8]) -> Option<&'static Mnemonic> {
    MNEMONICS.get(&key(name))
}

/// Every mnemonic, in the tables' order.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    spellings().map(|spelling| spelling.mnemonic).chain(MACROS.iter().flat_map(|(names, _)| names.split(' ')))
}

/// Instructions that may name only their destination, which is then their source too.
const IN_PLACE: [&str; 12] =
    ["neg", "negu", "dneg", "dnegu", "not", "abs", "dabs", "seb", "seh", "wsbh", "dsbh", "dshd"];

impl Mnemonic {
    /// Makes `inst` the one real instruction that `args` make on this CPU, and returns whether there is one.
    #[inline]
    pub fn matching(
        &self,
        args: &[Arg],
        subtarget: &Subtarget,
        numbers_are_addresses: bool,
        context: &mut Context,
        inst: &mut MCInst,
    ) -> bool {
        let features = subtarget.features();
        let usable = |(spelling, row): &&(Spelling, &Row)| {
            spelling.written.len() == args.len()
                && row.desc.is_available(features)
                && spelling.isa.includes(features)
        };
        self.forms.iter().filter(usable).any(|(spelling, row)| {
            fit(spelling, row, args, numbers_are_addresses, context, inst).is_ok()
                && subtarget.encode(inst).is_ok()
        })
    }

    /// Whether its last operand is a distance from the instruction.
    pub fn counts_from_itself(&self) -> bool {
        let is_relative = |row: &Row| {
            row.fields.last().is_some_and(|field| matches!(field.look, Look::Branch | Look::Literal))
        };
        matches!(self.expansion, Some(Macro::Branch(..)))
            || self.forms.iter().any(|(_, row)| is_relative(row))
    }

    /// `addu $2, $3` stands for `addu $2, $2, $3`.
    pub fn with_destination_repeated(&self, args: &[Arg]) -> Option<Args> {
        let first = args.first().filter(|first| matches!(first.kind, Kind::Register(_)))?;
        let computes = |(spelling, row): &(Spelling, &Row)| {
            let has_two_alike =
                matches!(row.fields, [first, second, ..] if first.info.is_def() && first.look == second.look);
            spelling.written.len() == args.len() + 1 && has_two_alike
        };
        let repeats = self.forms.iter().any(computes) || self.expansion.is_some_and(Macro::computes);
        (repeats
            && (args.len() > 1 || self.name.split('.').next().is_some_and(|stem| IN_PLACE.contains(&stem))))
        .then(|| [first].into_iter().chain(args).copied().collect())
    }
}

/// Makes `inst` what `args` are under `spelling`, with no range checked. The error is the first operand of a wrong kind.
#[inline]
pub(super) fn fit(
    spelling: &Spelling,
    row: &Row,
    args: &[Arg],
    numbers_are_addresses: bool,
    context: &mut Context,
    inst: &mut MCInst,
) -> Result<(), usize> {
    let slots = inst.refill(spelling.opcode);
    *slots = Slots { len: row.fields.len() as u8, ..Slots::default() };
    if spelling.written.len() != row.fields.len() {
        for (index, field) in row.fields.iter().enumerate().take(INLINE) {
            let rest = match (spelling.rest, field.class()) {
                (Rest::Link, _) => 31,
                (Rest::Number(number), None) => number as u64,
                _ => 0,
            };
            (slots.variants[index], slots.values[index]) =
                (field.stored_zero().0, field.stored_zero().1 + rest);
        }
    }
    for (place, (arg, &index)) in args.iter().zip(spelling.written).enumerate() {
        let index = usize::from(index);
        match row.fields.get(index) {
            Some(field) => {
                (slots.variants[index % INLINE], slots.values[index % INLINE]) =
                    operand(field, arg.kind, numbers_are_addresses, context).ok_or(place)?.split()
            }
            None => _ = arg.gpr().filter(|register| register.index() == 0).ok_or(place)?,
        }
    }
    if spelling.rest == Rest::Repeat {
        slots.values[1] = slots.values[0];
    }
    Ok(())
}

/// What `kind` is in `field`, if it can stand there.
#[inline(always)]
pub(super) fn operand(
    field: &Field,
    kind: Kind,
    numbers_are_addresses: bool,
    context: &mut Context,
) -> Option<Operand> {
    Some(match (field.look, kind) {
        (Look::Register(class), Kind::Register((written, index))) => {
            // GNU as writes the control registers as `$f31` too.
            let fits = written
                .is_none_or(|written| written == class || (written, class) == (Class::Fpr, Class::FpControl));
            fits.then(|| class.reg(index.into()))?.into()
        }
        (Look::Base, Kind::Base(index)) => Class::Gpr.reg(index.into()).into(),
        (Look::Register(_) | Look::Base, _) | (_, Kind::Register(_) | Kind::Base(_)) => return None,

        (Look::Number | Look::Halfword, Kind::Number(number) | Kind::Constant(number)) => {
            Operand::Imm(match number {
                0x8000..=0xffff if field.either_sign => number - 0x1_0000,
                // A negative number that was written with 32 bits.
                0xffff_8000..=0xffff_ffff if field.signed => number - (1 << 32),
                _ => number,
            })
        }
        (Look::Number | Look::Halfword, Kind::Half(half)) if field.width == 16 && !field.signed => {
            Operand::Imm((half as u16).into())
        }
        (Look::Number | Look::Halfword, Kind::Half(half)) => Operand::Imm(half.into()),
        (Look::Number | Look::Halfword, Kind::Specified(value)) => value,
        // Alone as an offset, a symbol is a whole address, which takes a macro.
        (Look::Number | Look::Halfword, Kind::Unknown(value))
            if field.info.role() != mc_core::Role::Offset =>
        {
            value
        }

        (Look::Branch | Look::Jump, Kind::Number(address) | Kind::Constant(address))
            if numbers_are_addresses =>
        {
            context.add(Expr::Const(address)).into()
        }
        // llvm-mc counts a bare offset from the delay slot.
        (Look::Branch, Kind::Number(offset)) => Operand::Imm(offset.saturating_add(4)),
        (Look::Jump, Kind::Number(address) | Kind::Constant(address)) => Operand::Imm(address & 0x0fff_ffff),
        (Look::Literal, Kind::Number(offset)) => Operand::Imm(offset),
        (Look::Branch | Look::Literal, Kind::Constant(address)) => context.add(Expr::Const(address)).into(),
        (Look::Branch | Look::Literal, Kind::FromHere(distance)) if field.scale == 2 => {
            Operand::Imm(distance)
        }
        (Look::Branch | Look::Jump | Look::Literal, Kind::Unknown(value)) => value,
        _ => return None,
    })
}
