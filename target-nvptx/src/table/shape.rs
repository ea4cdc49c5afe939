//! The operand column of a row.

use std::fmt;

use super::pattern::{Name, names};
use super::{Count, cut};
use crate::isa::sets;
use crate::{Marks, Space, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Value,
    /// `[a]`, in the space that the instruction's modifier of this number names.
    Address(u8),
    /// `[a]`, in a space that no modifier names.
    AddressIn(Space),
    TensorAddress,
    /// A texture, sampler or surface.
    Handle,
    TensorMap,
    Label,
    /// The label of a `.branchtargets`.
    Targets,
    Call,
}

/// How an operand's type follows from the modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeRule {
    Nth(u8),
    Fixed(Type),
    Wide,
    /// Untyped, and the first type's width divided by this.
    Part(u16),
    /// An integer of 32 or 64 bits.
    Address,
}

bitflags::bitflags! {
    /// What an operand may be, and how it is grouped with its neighbours.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Allows: u16 {
        const REGISTER = 1;
        const CONSTANT = 1 << 1;
        const SINK = 1 << 2;
        const VARIABLE = 1 << 3;
        const SPECIAL = 1 << 4;
        const NEGATION = 1 << 5;
        const WIDER = 1 << 6;
        const OPENS_BRACKET = 1 << 7;
        const CLOSES_BRACKET = 1 << 8;
        const AFTER_BAR = 1 << 9;
    }
}

/// Which selectors a video operand takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    /// One byte or half, or none.
    Part,

    /// Which of two halves, or of four bytes, are written.
    Mask2,
    Mask4,
    /// Where each of two halves, or of four bytes, comes from.
    Pick2,
    Pick4,
}

impl Selector {
    pub fn takes(self, text: &str) -> bool {
        let (unit, digits) = (text.as_bytes()[0], &text.as_bytes()[1..]);
        let below = |limit: u8| digits.iter().all(|digit| digit - b'0' < limit);
        let descending = digits.is_sorted_by(|a, b| a > b);
        match (self, unit) {
            (Self::Part, _) => digits.len() == 1 && below(if unit == b'b' { 4 } else { 2 }),
            (Self::Mask2, b'h') => descending && below(2),
            (Self::Mask4, b'b') => descending && below(4),
            (Self::Pick2, b'h') => digits.len() == 2 && below(4),
            (Self::Pick4, b'b') => digits.len() == 4,
            _ => false,
        }
    }

    pub fn examples(self) -> &'static str {
        match self {
            Self::Part => ".b0 to .b3, .h0 or .h1",
            Self::Mask2 => ".h0, .h1 or .h10",
            Self::Mask4 => ".b3210 or some of its digits",
            Self::Pick2 => ".h00 to .h33",
            Self::Pick4 => ".b0000 to .b7777",
        }
    }
}

/// The constants that an operand may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    Range {
        first: i64,
        last: i64,
        step: i64,
    },
    /// Numbers with slashes between them.
    List(&'static str),
}

impl Values {
    pub fn parse(text: &'static str) -> Self {
        let Some((first, rest)) = text.split_once("..") else { return Self::List(text) };
        let (last, step) = cut(rest, '/');
        let number = |text: &str, otherwise| text.parse().unwrap_or(otherwise);
        Self::Range {
            first: number(first, 0),
            last: number(last, i64::MAX),
            step: number(step.unwrap_or(""), 1),
        }
    }

    pub fn iter(self) -> impl Iterator<Item = i64> {
        let (range, step, list) = match self {
            Self::Range { first, last, step } => (Some(first..=last), step as usize, ""),
            Self::List(list) => (None, 1, list),
        };
        range.into_iter().flatten().step_by(step).chain(list.split('/').filter_map(|text| text.parse().ok()))
    }

    pub fn contains(self, value: i64) -> bool {
        match self {
            Self::Range { first, last, step } => (first..=last).contains(&value) && value % step == 0,
            Self::List(_) => self.iter().any(|allowed| allowed == value),
        }
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::List(_) => f.write_str(&mc_core::support::one_of(self.iter())),
            Self::Range { first, last: i64::MAX, step: 1 } => write!(f, "{first} or more"),
            Self::Range { first, last, step: 1 } => write!(f, "{first} to {last}"),
            Self::Range { first, last: i64::MAX, step } => write!(f, "a multiple of {step}, from {first} on"),
            Self::Range { first, last, step } => write!(f, "a multiple of {step} from {first} to {last}"),
        }
    }
}

/// One operand as it is written: a value, a vector or an address.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: &'static str,
    pub access: Access,
    pub kind: Kind,
    pub ty: TypeRule,
    pub count: Option<Count>,
    pub allows: Allows,
    pub values: Option<Values>,
    pub selector: Option<Selector>,
    /// If there are any, the operand stands exactly when the instruction has one of these modifiers.
    pub with: Vec<Name>,
    is_optional: bool,
}

impl Spec {
    fn parse(text: &'static str, addresses: &mut u8) -> Self {
        let (text, condition) = cut(text, '?');
        let mut allows = Allows::empty();
        allows.set(Allows::OPENS_BRACKET, text.starts_with('['));
        allows.set(Allows::CLOSES_BRACKET, text.ends_with(']'));
        allows.set(Allows::WIDER, text.ends_with('~'));
        let text = text.trim_matches(['[', ']', '~']);
        let (prefix, text) =
            text.split_at(text.len() - text.trim_start_matches(['=', '+', '#', '%', '&', '$', '-']).len());
        let (text, values) = cut(text, '=');
        let (text, selector) = cut(text, '.');
        let (text, ty) = cut(text, ':');
        let (text, count) = cut(text, '*');
        let (name, sink) = cut(text, '/');
        let access = match prefix {
            "=" => Access::Write,
            "+" => Access::Update,
            _ => Access::Read,
        };
        allows.set(Allows::REGISTER, prefix != "#" && name != "_");
        allows.set(Allows::CONSTANT, access == Access::Read && prefix != "%" && name != "_");
        allows.set(Allows::SINK, sink.is_some() || name == "_");
        allows.set(Allows::VARIABLE, prefix.contains('&'));
        allows.set(Allows::SPECIAL, prefix.contains('$'));
        allows.set(Allows::NEGATION, prefix == "-");
        let (kind, ty) = match ty {
            None if allows.contains(Allows::OPENS_BRACKET | Allows::CLOSES_BRACKET) => {
                *addresses += 1;
                (Kind::Address(*addresses - 1), TypeRule::Address)
            }
            None if prefix == "#" => (Kind::Value, TypeRule::Fixed(Type::U32)),
            _ => Self::kind_and_type(ty.unwrap_or("1")),
        };
        let selector = selector.map(|name| match name {
            "part" => Selector::Part,

            "mask2" => Selector::Mask2,
            "mask4" => Selector::Mask4,
            "pick2" => Selector::Pick2,
            "pick4" => Selector::Pick4,
            _ => unreachable!("the tables hold no selector {name}"),
        });
        let with = condition.filter(|names| !names.is_empty()).map_or(Vec::new(), names);
        let (count, values, is_optional) =
            (count.map(Count::parse), values.map(Values::parse), condition == Some(""));
        Self { name, access, kind, ty, count, allows, values, selector, with, is_optional }
    }

    fn kind_and_type(text: &str) -> (Kind, TypeRule) {
        let kind = match text {
            "shared" => Kind::AddressIn(Space::Shared),
            "tensor" => Kind::TensorAddress,
            "map" => Kind::TensorMap,
            "label" => Kind::Label,
            "targets" => Kind::Targets,
            "call" => Kind::Call,
            "texref" | "samplerref" | "surfref" => Kind::Handle,
            _ => Kind::Value,
        };
        let ty = match text.as_bytes() {
            [digit @ b'1'..=b'9'] => TypeRule::Nth(digit - b'1'),
            b"wide" => TypeRule::Wide,
            b"half" => TypeRule::Part(2),
            b"quarter" => TypeRule::Part(4),
            name => Type::named(name).map_or(TypeRule::Address, TypeRule::Fixed),
        };
        (kind, ty)
    }

    /// Whether an operand whose first part has these marks has the outline that this spec wants.
    pub fn may_start_with(&self, marks: Marks) -> bool {
        let is_vector = self.count.is_some_and(|count| count.needs_braces());
        marks.has(Marks::AFTER_BAR) == self.allows.contains(Allows::AFTER_BAR)
            && marks.has(Marks::OPEN_BRACKET) == self.allows.contains(Allows::OPENS_BRACKET)
            && if marks.has(Marks::OPEN_BRACE) { self.count.is_some() } else { !is_vector }
    }

    pub fn is_address(&self) -> bool {
        matches!(self.kind, Kind::Address(_) | Kind::AddressIn(_) | Kind::TensorAddress)
    }
}

fn push_specs(text: &'static str, addresses: &mut u8, specs: &mut Vec<Spec>) {
    for operand in text.split(',').map(str::trim_ascii).filter(|operand| !operand.is_empty()) {
        if let Some(run) = operand.strip_prefix('@').and_then(sets::operands) {
            push_specs(run, addresses, specs);
        } else if let Some(bar) = operand.find("|=") {
            let (first, mut second) = (&operand[..bar], Spec::parse(&operand[bar + 1..], addresses));
            second.allows |= Allows::AFTER_BAR;
            specs.extend([Spec::parse(first, addresses), second]);
        } else {
            specs.push(Spec::parse(operand, addresses));
        }
    }
}

/// The operand lists of a row: one for each way to leave optional operands out.
pub fn shapes(text: &'static str) -> Vec<Vec<Spec>> {
    let mut specs = Vec::new();
    push_specs(text, &mut 0, &mut specs);
    let mut shapes = vec![Vec::new()];
    for spec in specs {
        let without = if spec.is_optional { shapes.len() } else { 0 };
        shapes.extend_from_within(..without);
        shapes[without..].iter_mut().for_each(|shape| shape.push(spec.clone()));
    }
    shapes
}
