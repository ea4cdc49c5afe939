//! The rows of the groups that most processors lack, in a form that costs nothing at start.
//!
//! The loader relocates every pointer in a static table, and so copies every page that has one. These rows are
//! therefore stored with all their slices empty, and with the contents of those beside them, in order. A group gets
//! its slices back when one of its rows is first asked for.

use alloc::boxed::Box;
use alloc::vec::Vec;

use mc_core::{OperandInfo, Reg};
use once_cell::race::OnceBox;

use super::field::{Choices, Field};
use super::group::Span;
use super::row::Row;
use super::{ROWS, media};
#[cfg(feature = "vendors")]
use super::{console, mips16, vendor};

/// The lists of choices that a group's fields have. They are few and long, so they stay behind pointers.
type DistinctChoices = [Option<&'static Choices>; 32];

macro_rules! dormant {
    ($($group:ident),*) => {
        [$({
            const OWN: &[Row] = rows_of($group::GROUP.span);
            const SIZES: Sizes = Sizes::of(OWN);
            #[allow(long_running_const_eval, reason = "it compares each field's choices")]
            static CHOICES: DistinctChoices = distinct_choices(OWN);
            #[allow(long_running_const_eval, reason = "it copies every row and field")]
            static STORE: Store<
                { OWN.len() },
                { SIZES.fields },
                { SIZES.row_names },
                { SIZES.field_names },
                { SIZES.registers },
                { SIZES.runs },
            > = Store::of(OWN, &CHOICES);
            Dormant { start: $group::GROUP.span.start, wake: || STORE.wake(&CHOICES), rows: OnceBox::new() }
        }),*]
    };
}

/// From the last opcodes to the first.
#[cfg(feature = "vendors")]
static GROUPS: [Dormant; 4] = dormant!(mips16, console, vendor, media);
#[cfg(not(feature = "vendors"))]
static GROUPS: [Dormant; 1] = dormant!(media);

struct Dormant {
    /// The number of its first opcode.
    start: usize,
    wake: fn() -> Vec<Row>,
    rows: OnceBox<Vec<Row>>,
}

/// The rows from opcode number `first` to the end of its group, if that is one of these.
#[inline(never)]
pub(super) fn rows_from(first: usize) -> &'static [Row] {
    let group = GROUPS.iter().find(|group| (group.start..super::COUNT).contains(&first));
    let rows = group
        .and_then(|group| group.rows.get_or_init(|| Box::new((group.wake)())).get(first - group.start..));
    rows.unwrap_or_default()
}

const fn rows_of(span: Span) -> &'static [Row] {
    ROWS.split_at(span.end).0.split_at(span.start).1
}

/// How much lies behind the slices of some rows.
struct Sizes {
    fields: usize,
    row_names: usize,
    field_names: usize,
    registers: usize,
    runs: usize,
}

impl Sizes {
    const fn of(mut rows: &[Row]) -> Self {
        let mut sizes = Self { fields: 0, row_names: 0, field_names: 0, registers: 0, runs: 0 };
        while let [row, later @ ..] = rows {
            sizes.fields += row.fields.len();
            sizes.row_names += row.desc.name().len() + row.mnemonic.len();
            sizes.registers += row.traits.uses.len() + row.traits.defs.len();
            let mut fields = row.fields;
            while let [field, later @ ..] = fields {
                sizes.field_names += field.info.name().len();
                sizes.runs += field.runs.len();
                fields = later;
            }
            rows = later;
        }
        sizes
    }
}

/// A row without its slices, and how long those were.
#[derive(Clone, Copy)]
struct BareRow {
    row: Row,
    name: u8,
    mnemonic: u8,
    fields: u8,
    uses: u8,
    defs: u8,
}

/// The same for a field, with the place of its choices among the distinct ones.
#[derive(Clone, Copy)]
struct BareField {
    field: Field,
    name: u8,
    runs: u8,
    choices: Option<u8>,
}

/// An array that is filled from its start.
struct Pile<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T: Copy, const N: usize> Pile<T, N> {
    const fn new(filler: T) -> Self {
        Self { items: [filler; N], len: 0 }
    }

    /// Adds `items`, and says how many they are.
    const fn add(&mut self, items: &[T]) -> u8 {
        assert!(items.len() <= u8::MAX as usize, "a slice in a row is too long");
        self.items.split_at_mut(self.len).1.split_at_mut(items.len()).0.copy_from_slice(items);
        self.len += items.len();
        items.len() as u8
    }
}

/// A group's rows, and the contents of their slices.
struct Store<
    const COUNT: usize,
    const FIELDS: usize,
    const ROW_NAMES: usize,
    const FIELD_NAMES: usize,
    const REGISTERS: usize,
    const RUNS: usize,
> {
    rows: Pile<BareRow, COUNT>,
    fields: Pile<BareField, FIELDS>,
    row_names: Pile<u8, ROW_NAMES>,
    field_names: Pile<u8, FIELD_NAMES>,
    registers: Pile<Reg, REGISTERS>,
    runs: Pile<(u8, u8), RUNS>,
}

impl<
    const COUNT: usize,
    const FIELDS: usize,
    const ROW_NAMES: usize,
    const FIELD_NAMES: usize,
    const REGISTERS: usize,
    const RUNS: usize,
> Store<COUNT, FIELDS, ROW_NAMES, FIELD_NAMES, REGISTERS, RUNS>
{
    const fn of(mut rows: &[Row], choices: &DistinctChoices) -> Self {
        let mut store = Self {
            rows: Pile::new(BareRow { row: rows[0], name: 0, mnemonic: 0, fields: 0, uses: 0, defs: 0 }),
            fields: Pile::new(BareField {
                field: Field::unsigned("", 0, 0),
                name: 0,
                runs: 0,
                choices: None,
            }),
            row_names: Pile::new(0),
            field_names: Pile::new(0),
            registers: Pile::new(crate::reg::HI),
            runs: Pile::new((0, 0)),
        };
        while let [row, later @ ..] = rows {
            let bare = BareRow {
                row: row_with(*row, ["", ""], &[], &[], [&[], &[]]),
                name: store.row_names.add(row.desc.name().as_bytes()),
                mnemonic: store.row_names.add(row.mnemonic.as_bytes()),
                fields: row.fields.len() as u8,
                uses: store.registers.add(row.traits.uses),
                defs: store.registers.add(row.traits.defs),
            };
            store.rows.add(&[bare]);
            store.add_fields(row.fields, choices);
            rows = later;
        }
        store
    }

    const fn add_fields(&mut self, mut fields: &[Field], choices: &DistinctChoices) {
        while let [field, later @ ..] = fields {
            let bare = BareField {
                field: field_with(*field, "", &[], None),
                name: self.field_names.add(field.info.name().as_bytes()),
                runs: self.runs.add(field.runs),
                choices: if let Some(own) = field.choices {
                    Some(place_among(choices, own) as u8)
                } else {
                    None
                },
            };
            self.fields.add(&[bare]);
            fields = later;
        }
    }

    /// The rows as they were. What they point to is kept for as long as the program runs.
    fn wake(&'static self, choices: &DistinctChoices) -> Vec<Row> {
        let mut names = &self.field_names.items[..];
        let mut runs = &self.runs.items[..];
        let fields = self.fields.items.iter().map(|bare| {
            let own_choices = bare.choices.and_then(|place| choices[usize::from(place)]);
            field_with(bare.field, take_name(&mut names, bare.name), take(&mut runs, bare.runs), own_choices)
        });
        let mut fields: &[Field] = fields.collect::<Vec<_>>().leak();
        let mut operands: &[OperandInfo] = fields.iter().map(|field| field.info).collect::<Vec<_>>().leak();

        let mut names = &self.row_names.items[..];
        let mut registers = &self.registers.items[..];
        let rows = self.rows.items.iter().map(|bare| {
            let names = [bare.name, bare.mnemonic].map(|len| take_name(&mut names, len));
            let implicit = [bare.uses, bare.defs].map(|len| take(&mut registers, len));
            row_with(
                bare.row,
                names,
                take(&mut fields, bare.fields),
                take(&mut operands, bare.fields),
                implicit,
            )
        });
        rows.collect()
    }
}

fn take<T>(rest: &mut &'static [T], len: u8) -> &'static [T] {
    rest.split_off(..usize::from(len)).unwrap_or_default()
}

fn take_name(rest: &mut &'static [u8], len: u8) -> &'static str {
    str::from_utf8(take(rest, len)).unwrap_or_default()
}

const fn row_with(
    mut row: Row,
    [name, mnemonic]: [&'static str; 2],
    fields: &'static [Field],
    operands: &'static [OperandInfo],
    [uses, defs]: [&'static [Reg]; 2],
) -> Row {
    row.desc = row.desc.with_name(name).with_operands(operands).with_implicit(uses, defs);
    row.mnemonic = mnemonic;
    row.fields = fields;
    row.traits = row.traits.implicit(uses, defs);
    row
}

const fn field_with(
    mut field: Field,
    name: &'static str,
    runs: &'static [(u8, u8)],
    choices: Option<&'static Choices>,
) -> Field {
    field.info = field.info.with_name(name);
    field.runs = runs;
    field.choices = choices;
    field
}

const fn distinct_choices(mut rows: &[Row]) -> DistinctChoices {
    let mut distinct = [None; _];
    while let [row, later @ ..] = rows {
        let mut fields = row.fields;
        while let [field, later @ ..] = fields {
            if let Some(own) = field.choices {
                distinct[place_among(&distinct, own)] = Some(own);
            }
            fields = later;
        }
        rows = later;
    }
    distinct
}

/// Where the same choices are, or else the first free place.
const fn place_among(distinct: &DistinctChoices, own: &Choices) -> usize {
    macro_rules! are_equal {
        ($left:expr, $right:expr) => {{
            let mut rest = ($left, $right);
            loop {
                match rest {
                    ([first, left @ ..], [second, right @ ..]) if *first == *second => rest = (left, right),
                    (left, right) => break left.is_empty() && right.is_empty(),
                }
            }
        }};
    }
    let mut place = 0;
    while let Some(other) = distinct[place] {
        if are_equal!(own.values, other.values) && are_equal!(own.wanted.as_bytes(), other.wanted.as_bytes())
        {
            break;
        }
        place += 1;
    }
    place
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_wakes_as_it_was_written() {
        for (opcode, written) in crate::op::all().zip(&ROWS) {
            assert_eq!(
                alloc::format!("{:?}", crate::isa::row(opcode)),
                alloc::format!("{:?}", Some(written))
            );
        }
        assert!(rows_from(ROWS.len()).is_empty());
    }
}
