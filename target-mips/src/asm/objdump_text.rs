//! Reading instructions as GNU objdump prints them: `lw ra,28(sp)`, `mtc0 t0,c0_status`, `b 4005d0 <main+0x10>`.

use mc_core::{ParseError, SubtargetInfo, SymbolId};
use mc_syntax::target::{Cursor, Scope};

use super::matcher::{self, Mnemonic};
use super::operand::{Arg, Args, Kind};
use super::register::{Aliases, PC};
use super::syntax::Parser;
use crate::fixup::Fix;
use crate::gnu::machine::{MACHINES, Machine};
use crate::gnu::names;
use crate::isa::field::Look;
use crate::isa::row::Row;
use crate::reg::{Class, abi_name, float_names};
use crate::{Abi, Subtarget};

/// A name such as `c0_config1` is a register of coprocessor 0 whose index has its select from this bit on.
const SELECT_SHIFT: u8 = 5;

/// objdump's names of registers, which have no `$`.
pub(super) fn register_names(subtarget: &Subtarget) -> Aliases {
    let abi = subtarget.abi();
    let mut all = Aliases::default();
    let mut add = |prefix: &str, class: Class, names: &mut dyn Iterator<Item = (u8, &str)>| {
        all.extend(names.map(|(index, name)| ([prefix, name].concat().into_bytes(), (Some(class), index))));
    };
    add("", Class::Gpr, &mut (0..32).map(|index| (index, abi_name(abi, index.into()))).chain([(30, "s8")]));
    add("", Class::Fpr, &mut (0..).zip(float_names(abi).split(' ')));
    add("", Class::Implicit, &mut [(PC.1, "pc")].into_iter());
    add("msa_", Class::VectorControl, &mut names::vector_control());
    // A few names have different numbers on different processors, so its own come last.
    let mut families: Vec<_> =
        MACHINES.iter().chain([Machine::of(subtarget)]).map(|machine| machine.names).collect();
    families.dedup();
    for family in families {
        let selected =
            family.selected().filter_map(|own| Some((own.number | own.select << SELECT_SHIFT, own.name?)));
        add("c0_", Class::Cop0, &mut family.cop0().chain(selected));
        add("c1_", Class::FpControl, &mut family.fp_control());
        add("hwr_", Class::Hardware, &mut family.hardware());
    }
    all
}

/// Takes the operands of `mnemonic`, and gives the mnemonic that they then belong to.
pub(super) fn take_operands(
    mnemonic: &'static Mnemonic,
    subtarget: &Subtarget,
    scope: &mut impl Scope,
    cursor: &mut Cursor<'_>,
    aliases: &Aliases,
    args: &mut Args,
) -> Result<&'static Mnemonic, ParseError> {
    let abi = subtarget.abi();
    let ends_with = |is_meant: fn(Look) -> bool| {
        mnemonic.forms.iter().any(|(_, row)| row.fields.last().is_some_and(|last| is_meant(last.look)))
    };
    let has_target = ends_with(|look| matches!(look, Look::Branch | Look::Jump(_)));
    let has_place = ends_with(Look::is_place);
    if !(has_place && take_with_named_target(mnemonic, scope, cursor, abi, aliases, args)?) {
        mnemonic.take_operands(scope, cursor, abi, aliases, args)?;
    }
    let is_hex = |arg: &Arg| matches!(cursor.text[arg.span()], [b'0', b'x' | b'X', ..]);
    let names_pc = args.iter().any(|arg| arg.kind.names(crate::reg::PC));
    match args.as_mut_slice() {
        [.., Arg { kind: Kind::Register((Some(Class::Cop0), index)), .. }] if *index >> SELECT_SHIFT != 0 => {
            let select = *index >> SELECT_SHIFT;
            *index &= (1 << SELECT_SHIFT) - 1;
            args.push(Arg::new(Kind::Number(select.into()), cursor.at..cursor.at));
        }
        [.., last]
            if let Kind::Number(address) = last.kind
                && has_place
                && !names_pc
                && is_hex(last) =>
        {
            // In a raw image, objdump sets the lowest bit of a target in compressed code.
            let enters = |(_, row): &(_, &Row)| {
                row.fields.last().is_some_and(|last| last.fix == Some(Fix::JumpToCompressed))
            };
            let is_compressed = subtarget.features().intersects(crate::feature::COMPRESSED);
            let has_mark = has_target && (is_compressed || mnemonic.forms.iter().any(enters));
            last.kind = Kind::Constant(address & !i64::from(has_mark));
        }
        // It may be an address in hexadecimal that has lost its name.
        [.., last @ Arg { kind: Kind::Number(_), .. }] if has_target => {
            return Err(ParseError::new(last.span(), "write an address with 0x, or a distance as .+8"));
        }
        // Two rows may share an alias, and differ in whether objdump writes their numbers in hexadecimal.
        [first, last] if is_hex(last) && matches!(last.kind, Kind::Number(0..=0xffff)) => {
            if let Some(own) = crate::isa::gnu::meant_with_hex(mnemonic.name, subtarget)
                && let Some(meant) = matcher::find(own.as_bytes(), subtarget)
            {
                let zero = Arg::new(Kind::Register((Some(Class::Gpr), 0)), first.span());
                args.insert(1, zero);
                return Ok(meant);
            }
        }
        _ => {}
    }
    Ok(mnemonic)
}

/// Takes all operands if the last is an address with its name, as in `4005d0 <main+0x10>`, and says whether it is.
fn take_with_named_target(
    mnemonic: &Mnemonic,
    scope: &mut impl Scope,
    cursor: &mut Cursor<'_>,
    abi: Abi,
    aliases: &Aliases,
    args: &mut Args,
) -> Result<bool, ParseError> {
    let statement =
        cursor.rest().split(|byte| matches!(byte, b'\n' | b'#' | b';')).next().unwrap_or_default();
    let Some(open) = statement.iter().position(|byte| *byte == b'<') else { return Ok(false) };
    let start = statement[..open].iter().rposition(|byte| *byte == b',').map_or(0, |comma| comma + 1);
    let digits = str::from_utf8(statement[start..open].trim_ascii()).unwrap_or_default();
    let Ok(address) = u64::from_str_radix(digits.strip_prefix("0x").unwrap_or(digits), 16) else {
        return Ok(false);
    };
    // A name may have a `#` or a `;` in brackets, as in `{lambda()#1}` and `[u8; 4]`.
    let name = cursor.rest()[open..].iter().take_while(|byte| **byte != b'\n').enumerate();
    let mut end = None;
    let mut brackets = 0;
    for (place, byte) in name {
        match byte {
            b'{' | b'[' => brackets += 1,
            b'}' | b']' => brackets -= 1,
            b'>' => end = Some(open + place),
            b'#' | b';' if brackets == 0 => break,
            _ => {}
        }
    }
    let Some(end) = end else { return Ok(false) };
    if start > 0 {
        let mut earlier = *cursor;
        earlier.text = &cursor.text[..cursor.at + start - 1];
        mnemonic.take_operands(scope, &mut earlier, abi, aliases, args)?;
    }
    args.push(Arg::new(Kind::Constant(address as i64), cursor.at + start..cursor.at + open));
    cursor.at += end + 1;
    cursor.skip_blanks();
    cursor.require_end().map(|()| true)
}

/// Warns of a label that is spelled like a register.
pub(super) fn check_label(label: SymbolId, aliases: &Aliases, parser: &mut Parser<'_>) {
    let name = parser.out.context().name(label);
    if aliases.contains_key(name.as_bytes()) {
        parser.warn_here(format!("in an operand, '{name}' means the register; rename this label"));
    }
}
