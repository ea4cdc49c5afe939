//! Says why a mnemonic fits no row, and what would.

use mc_core::support::{DidYouMean, closest, escaped, one_of};

use super::pattern::{Class, Consequence, Rule, Slot, first_of};
use super::{Form, Instruction, Row};
use crate::subtarget::Needs;
use crate::{Subtarget, isa};

pub fn unknown(spelling: &str) -> String {
    let name = spelling.split('.').next().unwrap_or(spelling);
    let mnemonics = || isa::all().map(|instruction| instruction.mnemonic);
    let family: Vec<_> = mnemonics().filter(|known| known.split('.').next() == Some(name)).collect();
    if !family.is_empty() {
        return format!("unknown instruction `{}`; `{name}` starts {}", shown(spelling), one_of(family));
    }
    let lower = name.to_ascii_lowercase();
    let near = mnemonics().find(|known| *known == lower).or_else(|| closest(name, mnemonics()));
    format!("unknown instruction `{}`{}", shown(name), DidYouMean(near))
}

fn shown(text: &str) -> String {
    escaped(&text.as_bytes()[..text.len().min(80)])
}

/// `.a`, or `one of .a, .b`.
fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 24;
    let mut distinct = Vec::new();
    for name in names.into_iter().map(|name| format!(".{name}")) {
        if !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    match &distinct[..] {
        [only] => only.clone(),
        all if all.len() <= MOST => format!("one of {}", all.join(", ")),
        all => format!("one of {}, ...", all[..MOST].join(", ")),
    }
}

fn names_in(slot: &Slot) -> impl Iterator<Item = &str> {
    slot.choices.iter().filter(|choice| !choice.needs.is_dubious).map(|choice| &*choice.name)
}

/// The instruction with its types, as a sentence names it.
fn subject(instruction: &Instruction, types: &[&str]) -> String {
    match (instruction.mnemonic, types) {
        ("cvt", [to, from]) => format!("`cvt` from {from} to {to}"),
        (mnemonic, _) => format!("`{}`", [&[mnemonic], types].concat().join(".")),
    }
}

pub fn mismatch(instruction: &'static Instruction, modifiers: &[&str], on: Option<&Subtarget>) -> String {
    let is_removed = |needs: &Needs| on.is_some_and(|on| needs.is_removed(on));
    let rows: Vec<&Row> = instruction.rows().iter().filter(|row| !is_removed(&row.needs)).collect();
    let is_type = |name: &&str| matches!(Class::of(name), Class::Type(_));
    let (types, others): (Vec<&str>, Vec<&str>) = modifiers.iter().copied().partition(is_type);
    let known = || rows.iter().flat_map(|row| &row.slots).flat_map(names_in);
    if let Some(stranger) = others.iter().find(|name| name.len() > 3 && !known().any(|known| known == **name))
        && let Some(near) = closest(stranger, known())
    {
        return format!(
            "`{}` has no modifier .{}; did you mean .{near}?",
            instruction.mnemonic,
            shown(stranger)
        );
    }
    let rows = match rows_with_types(instruction, rows, &types) {
        Ok(rows) => rows,
        Err(message) => return message,
    };
    let subject = subject(instruction, &types);
    let is_missing =
        |slot: &Slot, word| slot.chosen(word).is_none() && slot.empty.as_ref().is_none_or(is_removed);
    let missing = |row: &Row, word| row.slots.iter().filter(|slot| is_missing(slot, word)).count();
    let fits: Vec<_> = rows.iter().map(|row| (*row, row.fit(modifiers))).collect();
    let best = fits.iter().min_by_key(|(row, fit)| (fit.strays.len(), missing(row, fit.word)));
    let Some((row, fit)) = best else { return format!("{subject} does not exist on this target") };

    if let Some(&stray) = fit.strays.first() {
        return stray_modifier(&subject, &rows, &others, modifiers[stray]);
    }
    if missing(row, fit.word) > 0 {
        let as_near = fits.iter().filter(|(other, its)| {
            its.strays.is_empty() && missing(other, its.word) == missing(row, fit.word)
        });
        let first_gaps =
            as_near.filter_map(|(row, fit)| row.slots.iter().find(|slot| is_missing(slot, fit.word)));
        return format!("{subject} needs {}", listed(first_gaps.flat_map(names_in)));
    }
    if let Some(rule) = instruction.rules().iter().find(|rule| rule.is_broken(modifiers)) {
        return broken_rule(&subject, rule, modifiers);
    }
    let mut chosen = row.slots.iter().filter_map(|slot| slot.chosen(fit.word));
    let removed =
        on.and_then(|on| chosen.find_map(|choice| choice.needs.check(format!(".{}", choice.name), on).err()));
    format!("{subject}: {}", removed.unwrap_or_else(|| "these modifiers do not go together".to_owned()))
}

/// The rows that take exactly these types, or what is wrong with the types.
fn rows_with_types<'a>(
    instruction: &Instruction,
    mut rows: Vec<&'a Row>,
    types: &[&str],
) -> Result<Vec<&'a Row>, String> {
    let type_slot = |row: &'a Row, n: usize| row.slots.iter().filter(|slot| slot.holds_types()).nth(n);
    for n in 0..=types.len() {
        let fits = |row: &&'a Row| match (type_slot(row, n), types.get(n)) {
            (Some(slot), Some(ty)) => names_in(slot).any(|name| name == *ty),
            (Some(slot), None) => slot.empty.is_some(),
            (None, ty) => ty.is_none(),
        };
        if !rows.iter().any(fits) {
            let options: Vec<_> =
                rows.iter().filter_map(|row| type_slot(row, n)).flat_map(names_in).collect();
            let so_far = format!("`{}`", [&[instruction.mnemonic], &types[..n]].concat().join("."));
            let (a, no) = if n == 0 { ("a", "no") } else { ("another", "no further") };
            return Err(match types.get(n) {
                None => format!("{so_far} needs {a} type: {}", listed(options)),
                Some(ty) if options.is_empty() => format!("{so_far} takes {no} type; remove .{ty}"),
                Some(ty) => format!("{so_far} does not take .{ty}; it takes {}", listed(options)),
            });
        }
        rows.retain(fits);
    }
    Ok(rows)
}

fn stray_modifier(subject: &str, rows: &[&Row], modifiers: &[&str], stray: &str) -> String {
    let takes = |names: &[&str]| rows.iter().any(|row| row.fit(names).strays.is_empty());
    if !takes(&[stray]) {
        let slots = rows.iter().flat_map(|row| &row.slots).filter(|slot| !slot.holds_types());
        let options: Vec<_> = slots.flat_map(names_in).collect();
        let instead = if options.is_empty() {
            "no modifiers".to_owned()
        } else {
            listed(options).replace("one of ", "")
        };
        return format!("{subject} does not take .{}; it takes {instead}", shown(stray));
    }
    if modifiers.iter().filter(|name| **name == stray).count() > 1 {
        return format!("{subject} takes .{stray} only once");
    }
    match modifiers
        .iter()
        .find(|&&other| other != stray && !takes(&[other, stray]) && !takes(&[stray, other]))
    {
        Some(other) => format!("{subject} cannot have both .{} and .{stray}", shown(other)),
        None => format!("{subject} does not take .{stray} here, with these other modifiers"),
    }
}

pub fn doubt(form: Form, row: &Row) -> String {
    let name = form.spelling();
    let of_slot = |slot: &Slot| match slot.chosen(form.word) {
        Some(choice) => {
            choice.needs.is_dubious.then(|| format!(".{} means nothing in `{name}`", choice.name))
        }
        None => slot.empty?.is_dubious.then(|| format!("`{name}` needs {}", listed(names_in(slot)))),
    };
    row.slots
        .iter()
        .find_map(of_slot)
        .unwrap_or_else(|| format!("PTX does not define `{name}` with these operands"))
}

fn broken_rule(subject: &str, rule: &Rule, modifiers: &[&str]) -> String {
    let causes: Vec<_> = rule.when.iter().filter_map(|names| first_of(names, modifiers)).collect();
    let cause = causes.join(".");
    match &rule.then {
        Consequence::OneOf(names) => {
            format!("{subject}: .{cause} needs {}", listed(names.iter().map(|name| &**name)))
        }
        Consequence::NoneOf(names) => {
            format!(
                "{subject} cannot have both .{cause} and .{}",
                first_of(names, modifiers).unwrap_or_default()
            )
        }
        Consequence::Leads => format!("{subject}: .{cause} must be the first modifier"),
        Consequence::Needs(_) => format!("{subject}: .{cause} is not available"),
    }
}
