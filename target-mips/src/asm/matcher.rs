//! Finding the row that a mnemonic and its operands mean.

use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use mc_core::support::{INLINE, NameKey, Slots};
use mc_core::{Context, Expr, Features, InstFlags, MCInst, Opcode, Operand, ParseError, SubtargetInfo};
use mc_syntax::target::{Cursor, Scope};
use smallvec::SmallVec;

use super::compress::Size;
use super::expand::{MACROS, Macro};
use super::operand::{self, Arg, Args, Kind};
use super::plain::is_plain;
use super::ranges;
use super::register::{self, Aliases};
use crate::encode::Encoded;
use crate::extension;
use crate::feature::{DSP, MICROMIPS, MIPS16};
use crate::fixup::Fix;
use crate::isa;
use crate::isa::alias::{Rest, Spelling, WRITTEN_PC, spellings, written_register};
use crate::isa::field::{Field, Look};
use crate::isa::row::{OPERANDS, Row};
use crate::reg::{self, Class};
use crate::{Abi, Subtarget};

/// Everything that one name can mean.
#[derive(Debug, Default)]
pub(super) struct Mnemonic {
    pub name: &'static str,
    pub forms: SmallVec<[(Spelling, &'static Row); 1]>,
    /// What it expands to when no form fits.
    pub expansion: Option<Macro>,
    /// Some of its operands have a syntax of their own.
    #[cfg(feature = "vendors")]
    pub is_directed: bool,
    /// The look of its first operand, if that is a list of registers.
    list: Option<Look>,
    /// A bit for each of its first forms that [is plain](is_plain), once a statement has asked.
    plain_forms: OnceLock<u32>,
}

/// Its entries lie back to back, so that building it touches little memory.
type Mnemonics = IndexMap<NameKey, Mnemonic, foldhash::fast::RandomState>;

fn entry<'a>(all: &'a mut Mnemonics, name: &'static str) -> &'a mut Mnemonic {
    all.entry(NameKey::of(name.as_bytes()).unwrap_or_default())
        .or_insert_with(|| Mnemonic { name, ..Mnemonic::default() })
}

fn table(spellings: impl Iterator<Item = Spelling>) -> Mnemonics {
    let mut all = Mnemonics::with_capacity_and_hasher(800, Default::default());
    for spelling in spellings.filter(|spelling| spelling.used != isa::alias::Use::Lossy) {
        let mnemonic = entry(&mut all, spelling.mnemonic);
        let Some(row) = isa::row(spelling.opcode) else { continue };
        #[cfg(feature = "vendors")]
        {
            mnemonic.is_directed |= isa::field::is_custom(row);
        }
        let first = row.fields.first().map(|field| field.look);
        mnemonic.list = mnemonic.list.or(first.filter(|look| matches!(look, Look::List | Look::Ranges)));
        mnemonic.forms.push((spelling, row));
    }
    all
}

/// The rows that are `wanted` and not MIPS16, with the macros.
fn mnemonics(features: Features, wanted: impl Fn(Opcode) -> bool + Copy) -> Mnemonics {
    let mut all = table(spellings(features, |opcode| wanted(opcode) && !is_mips16(opcode)));
    // Only `$pc` fits these, so the usual forms need not wait for them.
    for mnemonic in all.values_mut() {
        mnemonic.forms.sort_by_key(|(spelling, _)| spelling.written.contains(&WRITTEN_PC));
    }
    for (names, expansion) in MACROS {
        for name in names.split(' ') {
            entry(&mut all, name).expansion = Some(*expansion);
        }
    }
    #[cfg(feature = "vendors")]
    if isa::has_own_rows(features) {
        for (name, expansion) in super::directed::MACROS {
            let mnemonic = entry(&mut all, name);
            mnemonic.expansion = Some(*expansion);
            mnemonic.is_directed = true;
        }
    }
    all
}

/// Most sources need no extension, and start sooner with a table that has none.
static BASE: LazyLock<Mnemonics> = LazyLock::new(|| {
    mnemonics(Features::NONE, |opcode| {
        isa::row(opcode).is_some_and(|row| !row.desc.required_features().intersects(extension::ALL))
    })
});
/// One of the media extensions brings the rows of them all.
static COMMON: LazyLock<Mnemonics> = LazyLock::new(|| mnemonics(DSP, |_| true));
static ALL: LazyLock<Mnemonics> = LazyLock::new(|| mnemonics(Features::ALL, |_| true));

fn is_mips16(opcode: Opcode) -> bool {
    isa::row(opcode).is_some_and(|row| row.desc.required_features().contains(MIPS16))
}

/// MIPS16 shares many names with the standard encoding, but no form or macro.
#[cfg(feature = "vendors")]
static OF_MIPS16: LazyLock<Mnemonics> = LazyLock::new(|| {
    // An alias is one of the extended row too.
    let mut all = table(spellings(MIPS16, is_mips16).flat_map(|spelling| {
        let extended =
            isa::mips16::extended(spelling.opcode).filter(|_| spelling.used == isa::alias::Use::Parse);
        [Some(spelling), extended.map(|opcode| Spelling { opcode, ..spelling })].into_iter().flatten()
    }));
    for name in super::mips16::macro_names() {
        entry(&mut all, name);
    }
    all
});

/// What `name` means in MIPS16, and the size that a suffix asks for.
#[cfg(feature = "vendors")]
pub(super) fn find_in_mips16(name: &[u8]) -> Option<(&'static Mnemonic, Size)> {
    let (stem, size) = match name {
        [stem @ .., b'.', b't' | b'T'] => (stem, Size::Short),
        [stem @ .., b'.', b'e' | b'E'] => (stem, Size::Long),
        _ => (name, Size::Any),
    };
    Some((OF_MIPS16.get(&NameKey::of(stem)?)?, size))
}

/// What `name` can mean. It may lack the forms that `subtarget` does not have.
#[inline(always)]
pub(super) fn find(name: &[u8], subtarget: &Subtarget) -> Option<&'static Mnemonic> {
    let key = NameKey::of(name)?;
    let likely = if subtarget.extensions() == Features::NONE {
        &BASE
    } else if isa::has_own_rows(subtarget.features()) {
        &ALL
    } else {
        &COMMON
    };
    let found = likely.get(&key);
    if found.is_some() { found } else { find_anywhere(&key) }
}

#[cold]
fn find_anywhere(key: &NameKey) -> Option<&'static Mnemonic> {
    ALL.get(key)
}

/// In microMIPS, what `name` means without its suffix, as in `addu32` or `jalr32.hb`, and the size that it asks for.
pub(super) fn find_suffixed(name: &[u8], subtarget: &Subtarget) -> Option<(&'static Mnemonic, Size)> {
    let (stem, rest) = name.split_at(name.iter().position(|byte| *byte == b'.').unwrap_or(name.len()));
    let (stem, suffix) = stem.split_last_chunk().filter(|_| subtarget.has(MICROMIPS))?;
    let size = match suffix {
        b"16" => Size::Short,
        b"32" => Size::Long,
        _ => return None,
    };
    Some((find(&[stem, rest].concat(), subtarget)?, size))
}

/// What `name` means, with or without a suffix.
#[inline]
pub(super) fn find_sized(name: &[u8], subtarget: &Subtarget) -> Option<(&'static Mnemonic, Size)> {
    #[cfg(feature = "vendors")]
    if subtarget.has(MIPS16) {
        return find_in_mips16(name);
    }
    let found = find(name, subtarget);
    #[cfg(feature = "vendors")]
    let found = found.or_else(|| super::directed::find_stem(name, subtarget));
    found.map(|found| (found, Size::Any)).or_else(|| find_suffixed(name, subtarget))
}

/// Every mnemonic, in the tables' order.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    spellings(Features::ALL, |_| true)
        .map(|spelling| spelling.mnemonic)
        .chain(MACROS.iter().flat_map(|(names, _)| names.split(' ')))
}

/// Instructions that may name only their destination, which is then their source too.
const IN_PLACE: [&str; 14] = [
    "neg", "negu", "dneg", "dnegu", "not", "abs", "dabs", "seb", "seh", "wsbh", "dsbh", "dshd", "pop", "dpop",
];

/// Which targets are addresses when source gives a bare number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BareTargets {
    /// A branch's number is llvm-mc's offset, and a jump's is cut to its region, which only a linker knows.
    None,
    Branches,
    Jumps,
    All,
}

impl BareTargets {
    fn is_address(self, look: Look) -> bool {
        self == Self::All || self == if look == Look::Branch { Self::Branches } else { Self::Jumps }
    }
}

impl Mnemonic {
    /// Takes all operands of a statement that starts with this name.
    #[inline]
    pub fn take_operands(
        &self,
        scope: &mut impl Scope,
        cursor: &mut Cursor<'_>,
        abi: Abi,
        aliases: &Aliases,
        args: &mut Args,
    ) -> Result<(), ParseError> {
        match self.list {
            Some(Look::Ranges) => {
                let has_frame = self.forms.iter().any(|(_, row)| row.fields.len() > 1);
                return ranges::parse(has_frame, scope, cursor, abi, aliases, args);
            }
            Some(_) => args.push(ranges::list(cursor, abi, aliases)?),
            None => {}
        }
        operand::parse(scope, cursor, abi, aliases, args)
    }

    /// Makes `inst` the one real instruction that `args` make on this CPU, if there is one, and gives its encoding.
    #[inline]
    pub fn matching(
        &self,
        args: &[Arg],
        subtarget: &Subtarget,
        bare_targets: BareTargets,
        context: &mut Context,
        inst: &mut MCInst,
    ) -> Option<Encoded> {
        let features = subtarget.features();
        let candidates = self
            .forms
            .iter()
            .filter(|(spelling, _)| spelling.written.len() == args.len() && spelling.isa.includes(features));
        candidates
            .filter_map(|(spelling, _)| Some((spelling, subtarget.row(spelling.opcode)?)))
            .filter(|(_, row)| row.desc.is_available(features))
            .find_map(|(spelling, row)| {
                fit(spelling, row, args, bare_targets, context, inst).ok()?;
                subtarget.encoded(inst).ok()
            })
    }

    /// The first form that a CPU with `features` has, if that is plain. It passes over `sll` as a name for `sllv`, and
    /// their kin: that is the rarer form, and no operands fit both.
    #[inline(always)]
    pub fn plain_form(&self, features: Features) -> Option<(&Spelling, &'static Row)> {
        let mut plain_forms = *self.plain_forms.get_or_init(|| self.find_plain_forms());
        for (spelling, row) in &self.forms {
            let shifts_by_register = || row.mnemonic.strip_suffix('v') == Some(spelling.mnemonic);
            if spelling.isa.includes(features) && row.desc.is_available(features) && !shifts_by_register() {
                return (plain_forms & 1 != 0).then_some((spelling, row));
            }
            plain_forms >>= 1;
        }
        None
    }

    fn find_plain_forms(&self) -> u32 {
        #[cfg(feature = "vendors")]
        if self.is_directed {
            return 0;
        }
        let forms = self.forms.iter().zip(0..u32::BITS).filter(|_| self.list.is_none());
        forms.map(|((spelling, row), place)| u32::from(is_plain(spelling, row)) << place).sum()
    }

    /// The same name with the forms of every extension, to explain a mistake.
    pub fn with_all_forms(&'static self, subtarget: &Subtarget) -> &'static Self {
        NameKey::of(self.name.as_bytes())
            .filter(|_| !subtarget.has(MIPS16))
            .and_then(|key| ALL.get(&key))
            .unwrap_or(self)
    }

    /// Whether its last operand is a distance from the instruction.
    pub fn counts_from_itself(&self) -> bool {
        let is_relative = |row: &Row| {
            row.fields.last().is_some_and(|field| matches!(field.look, Look::Branch | Look::Literal))
        };
        matches!(self.expansion, Some(Macro::Branch(_) | Macro::Likely(_)))
            || self.forms.iter().any(|(_, row)| is_relative(row))
    }

    /// Whether it names a branch, a jump or a call.
    pub fn transfers_control(&self) -> bool {
        let transfers = |row: &Row| row.desc.flags().intersects(InstFlags::BRANCH | InstFlags::CALL);
        matches!(self.expansion, Some(Macro::Branch(_) | Macro::Likely(_)))
            || self.forms.iter().any(|(_, row)| transfers(row))
    }

    /// Whether it calls an address, which may well be that of another file's function.
    pub fn calls_address(&self) -> bool {
        self.forms.iter().any(|(_, row)| {
            row.desc.flags().contains(InstFlags::CALL)
                && matches!(row.fields, [Field { look: Look::Jump(_), .. }])
        })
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
        let stem = self.name.split('.').next()?;
        if !repeats || (args.len() == 1 && !IN_PLACE.contains(&stem)) {
            return None;
        }
        Some([first].into_iter().chain(args).copied().collect())
    }
}

/// Makes `inst` what `args` are under `spelling`, with no range checked. The error is the first operand of a wrong kind.
#[inline]
pub(super) fn fit(
    spelling: &Spelling,
    row: &Row,
    args: &[Arg],
    bare_targets: BareTargets,
    context: &mut Context,
    inst: &mut MCInst,
) -> Result<(), usize> {
    if row.traits.has_integer_name
        && let Some(place) = args.iter().position(|arg| matches!(arg.kind, Kind::Register((None, _))))
    {
        return Err(place);
    }
    let slots = inst.refill(spelling.opcode);
    *slots = Slots { len: row.fields.len().min(INLINE) as u8, ..Slots::default() };
    if spelling.written.len() != row.fields.len() {
        for (index, field) in row.fields.iter().enumerate().take(INLINE) {
            let rest = match (spelling.rest, field.class()) {
                (Rest::Link, _) => 31,
                (Rest::Number(number), None) => number as u64,
                _ => 0,
            };
            let (variant, zero) = field.stored_zero();
            slots.variants[index] = variant;
            slots.values[index] = zero + rest;
        }
    }
    let mut later = [Operand::Absent; OPERANDS - INLINE];
    for (place, (arg, &written)) in args.iter().zip(spelling.written).enumerate() {
        let index = usize::from(written);
        match row.fields.get(index) {
            Some(field) => match operand(field, arg.kind, bare_targets, context).ok_or(place)? {
                operand if index < INLINE => (slots.variants[index], slots.values[index]) = operand.split(),
                operand => later[index - INLINE] = operand,
            },
            None if arg.kind.names(written_register(written).0) => {}
            None => return Err(place),
        }
    }
    if spelling.rest == Rest::Repeat {
        slots.values[1] = slots.values[0];
    } else if spelling.rest == Rest::RepeatLast {
        slots.values[2] = slots.values[0];
    }
    for operand in &later[..row.fields.len().saturating_sub(INLINE)] {
        inst.push(*operand);
    }
    Ok(())
}

/// What `kind` is in `field`, if it can stand there.
#[inline(always)]
pub(super) fn operand(
    field: &Field,
    kind: Kind,
    bare_targets: BareTargets,
    context: &mut Context,
) -> Option<Operand> {
    Some(match (field.look, kind) {
        (Look::Register(class), Kind::Register((written, index))) => {
            // GNU as writes the control registers as `$f31` too.
            let fits = match (written, class) {
                (Some(Class::Fpr), Class::FpControl) | (Some(Class::Gpr | Class::Fpr), Class::Foreign) => {
                    true
                }
                // A bare number would make `mfhi $2, $3` or `mult $2, $3, $4` an instruction of the DSP module.
                (None, Class::Accumulator | Class::Vector | Class::Implicit) => false,
                _ => written.is_none_or(|written| written == class),
            };
            fits.then(|| class.reg(index.into()))?.into()
        }
        (Look::Media, Kind::Register(named)) => Class::Fpr.reg(register::media(named)?.into()).into(),
        (Look::Base | Look::Index, Kind::Base(index)) | (Look::Selector, Kind::Selector(index)) => {
            Class::Gpr.reg(index.into()).into()
        }
        (Look::Element, Kind::Element(number))
        | (Look::Blank, Kind::Number(number) | Kind::Constant(number)) => Operand::Imm(number),
        #[cfg(feature = "vendors")]
        (Look::Custom(_), Kind::Read(operand)) => operand,
        (Look::Base, Kind::BaseIsPc) if field.class() == Some(Class::Implicit) => reg::PC.into(),
        (Look::List | Look::Ranges, Kind::List(bits)) => bits.into(),

        (Look::Number | Look::Bits, Kind::Number(number) | Kind::Constant(number)) => {
            Operand::Imm(match number {
                _ if field.either_sign && number >> (field.width - 1) == 1 => number - (1 << field.width),
                // A negative number that was written with 32 bits.
                0xffff_8000..=0xffff_ffff if field.signed => number - (1 << 32),
                _ => number,
            })
        }
        (Look::Number | Look::Bits, Kind::Half(half)) if field.width == 16 && !field.signed => {
            Operand::Imm((half as u16).into())
        }
        (Look::Number | Look::Bits, Kind::Half(half)) => Operand::Imm(half.into()),
        (Look::Number | Look::Bits, Kind::Specified(value)) => value,
        // Alone as an offset, a symbol is a whole address, which takes a macro.
        (Look::Number | Look::Bits, Kind::Unknown(value)) if field.info.role() != mc_core::Role::Offset => {
            value
        }

        (Look::Branch | Look::Jump(_), Kind::Number(address) | Kind::Constant(address))
            if bare_targets.is_address(field.look) =>
        {
            context.add(Expr::Const(address)).into()
        }
        // llvm-mc counts a bare offset from the delay slot.
        (Look::Branch, Kind::Number(offset)) => Operand::Imm(offset.saturating_add(field.bias.into())),
        (Look::Jump(bits), Kind::Number(address) | Kind::Constant(address)) => {
            Operand::Imm(address & ((1 << bits) - 1))
        }
        (Look::Literal, Kind::Number(offset)) => Operand::Imm(offset),
        (Look::Branch | Look::Literal, Kind::Constant(address)) => context.add(Expr::Const(address)).into(),
        // The other loads count from a rounded address, which only layout knows.
        (look, Kind::FromHere(distance)) if look == Look::Branch || field.fix == Some(Fix::PcWord19) => {
            Operand::Imm(distance)
        }
        (Look::Branch | Look::Jump(_) | Look::Literal, Kind::Unknown(value)) => value,
        _ => return None,
    })
}
