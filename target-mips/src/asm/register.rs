//! The names of registers in source text.

use foldhash::HashMap;
use mc_core::support::closest;

use crate::Abi;
use crate::reg::{Class, abi_name, float_names};

/// A register as written. A bare `$4` has no class, and takes that of its operand.
pub(super) type Named = (Option<Class>, u8);

/// The names that `.set name, $register` has made.
pub(super) type Aliases = HashMap<Vec<u8>, Named>;

const HARDWARE: [(&str, u8); 5] =
    [("hwr_cpunum", 0), ("hwr_synci_step", 1), ("hwr_cc", 2), ("hwr_ccres", 3), ("hwr_ulr", 29)];
const FP_CONTROL: [(&str, u8); 5] = [("fir", 0), ("fccr", 25), ("fexr", 26), ("fenr", 28), ("fcsr", 31)];
#[rustfmt::skip]
const VECTOR_CONTROL: [(&str, u8); 8] = [
    ("msair", 0), ("msacsr", 1), ("msaaccess", 2), ("msasave", 3), ("msamodify", 4), ("msarequest", 5), ("msamap", 6), ("msaunmap", 7),
];
/// `$pc`, which only compressed code names.
pub(super) const PC: Named = (Some(Class::Implicit), 5);

#[inline(always)]
fn number(digits: &[u8], count: u8) -> Option<u8> {
    let value = match *digits {
        [ones @ b'0'..=b'9'] => ones - b'0',
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => (tens - b'0') * 10 + ones - b'0',
        _ => return None,
    };
    (value < count).then_some(value)
}

/// The register called `name`, which has no `$`.
#[inline(always)]
pub(super) fn lookup(abi: Abi, name: &[u8]) -> Option<Named> {
    match (number(name, 32), name.first()) {
        (Some(index), _) => Some((None, index)),
        // Compilers' labels, such as `$L12`, are the other names that follow a `$`.
        (_, Some(b'B'..=b'Z')) => None,
        _ => by_name(abi, name),
    }
}

#[inline(never)]
fn by_name(abi: Abi, name: &[u8]) -> Option<Named> {
    let is_o32 = !abi.is_new();
    let general = match *name {
        [b's', b'p'] => 29,
        [b'f', b'p'] | [b's', b'8'] => 30,
        [b'r', b'a'] => 31,
        [b'g', b'p'] => 28,
        [b'z', b'e', b'r', b'o'] => 0,
        [b'a', b't'] | [b'A', b'T'] => 1,
        [b'v', digit @ b'0'..=b'1'] => 2 + digit - b'0',
        [b'a', digit @ b'0'..=b'7'] if digit < b'4' || !is_o32 => 4 + digit - b'0',
        [b't', digit @ b'0'..=b'7'] if is_o32 => 8 + digit - b'0',
        [b't', digit @ b'0'..=b'3'] => 12 + digit - b'0',
        [b't', b'a', digit @ b'0'..=b'3'] => (if is_o32 { 12 } else { 8 }) + digit - b'0',
        [b's', digit @ b'0'..=b'7'] => 16 + digit - b'0',
        [b't', digit @ b'8'..=b'9'] => 24 + digit - b'8',
        [b'k', digit @ b'0'..=b'1'] | [b'k', b't', digit @ b'0'..=b'1'] => 26 + digit - b'0',
        [b'p', b'c'] => return Some(PC),
        [b'v', ..] => return Some((Some(Class::Media), number(&name[1..], 32)?)),
        [b'f' | b'c' | b'h' | b'w' | b'm', ..] | [b'a', b'c', ..] => return other(abi, name),
        _ => return None,
    };
    Some((Some(Class::Gpr), general))
}

/// The number of a register that is written as `$f2` or as `$v2`. `$v0` and `$v1` are general registers' names too.
pub(super) fn media(named: Named) -> Option<u8> {
    match named {
        (Some(Class::Fpr | Class::Media), index) => Some(index),
        (Some(Class::Gpr), index @ (2 | 3)) => Some(index - 2),
        _ => None,
    }
}

fn other(abi: Abi, name: &[u8]) -> Option<Named> {
    let numbered = [
        (&b"f"[..], Class::Fpr),
        (b"fcc", Class::Fcc),
        (b"cc", Class::Cop2Condition),
        (b"fcr", Class::FpControl),
        (b"w", Class::Vector),
        (b"ac", Class::Accumulator),
    ];
    let by_number = numbered.iter().find_map(|(prefix, class)| {
        Some((*class, number(name.strip_prefix(*prefix)?, class.count() as u8)?))
    });
    let listed = |class, names: &[(&str, u8)]| {
        names.iter().find(|(known, _)| known.as_bytes() == name).map(|(_, index)| (class, *index))
    };
    let by_use = || {
        float_names(abi)
            .split(' ')
            .position(|known| known.as_bytes() == name)
            .map(|index| (Class::Fpr, index as u8))
    };
    let named = by_number
        .or_else(|| listed(Class::Hardware, &HARDWARE))
        .or_else(|| listed(Class::FpControl, &FP_CONTROL))
        .or_else(|| listed(Class::VectorControl, &VECTOR_CONTROL));
    let (class, index) = if name.len() <= 4 { named.or_else(by_use) } else { named }?;
    Some((Some(class), index))
}

/// What to write in place of `name`, if it looks like a typo for a register.
pub(crate) fn hint(abi: Abi, name: &str) -> Option<String> {
    let Some(bare) = name.strip_prefix('$') else {
        return lookup(abi, name.as_bytes()).map(|_| format!("a register starts with '$', so write ${name}"));
    };
    let own = abi.name();
    let other_abi = if abi.is_new() { Abi::O32 } else { Abi::N64 };
    if lookup(abi, bare.as_bytes()).is_some() {
        return Some("it is a register, and cannot be part of an expression".to_owned());
    }
    if let Some((_, index)) = lookup(other_abi, bare.as_bytes()) {
        return Some(format!(
            "the {own} ABI has no register {name}; register {index} is called ${} there",
            abi_name(abi, index.into())
        ));
    }
    if let Some(index) = bare.strip_prefix('r').and_then(|digits| number(digits.as_bytes(), 32)) {
        return Some(format!("write ${index}"));
    }
    if bare.len() > 2 && bare.bytes().all(|byte| byte.is_ascii_hexdigit()) && !bare.starts_with('f') {
        return Some(format!("'$' starts a register; a hexadecimal number is written 0x{bare}"));
    }
    if let Some((_, index)) = [("sr", 12), ("status", 12), ("cause", 13), ("epc", 14), ("badvaddr", 8)]
        .iter()
        .find(|(known, _)| bare.eq_ignore_ascii_case(known))
    {
        return Some(format!("coprocessor 0 registers go by their numbers, so write ${index}"));
    }
    if !bare.is_empty() && bare.trim_start_matches('f').bytes().all(|byte| byte.is_ascii_digit()) {
        return Some("registers are numbered 0 to 31".to_owned());
    }
    // Compilers' labels, such as `$L12` and `$BB0_1`, are near no register.
    let near =
        closest(bare, (0..32).map(|index| abi_name(abi, index))).filter(|_| !bare.starts_with(['L', 'B']))?;
    Some(format!("there is no register {name}; did you mean ${near}?"))
}
