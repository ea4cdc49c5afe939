//! Choosing the form that takes a statement's operands.

use std::ops::Range;

use mc_core::kit::{Alias, Field, Given, Look, Notation, Omit, Plain, Row, Table};
use mc_core::{
    CodeBuf, EncodeError, Encoder, Features, MCInst, MCInstrDesc, Opcode, Operand, ParseError, Role,
};

use super::operand::{Arg, Kind};

/// One way to write a mnemonic's operands.
pub(super) struct Form {
    opcode: Opcode,
    fields: &'static [Field],
    /// Where each field's operand comes from.
    given: Vec<Given>,
    /// The fields in the order of the text.
    written: Vec<&'static Field>,
    macro_index: Option<usize>,
}

/// Why a form does not take the operands.
struct Mismatch {
    /// The place of the operand in the text, if one is to blame.
    place: Option<usize>,
    stage: Stage,
    message: String,
}

/// How far matching got.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Count,
    Kinds,
    Values,
}

/// The instruction of the first of `forms` that takes `args`, and the index of its macro if it is one.
pub(super) fn choose(
    table: &Table,
    forms: &[Form],
    args: &[Arg<'_>],
    name_span: Range<usize>,
) -> Result<(MCInst, Option<usize>), ParseError> {
    let mut best = Mismatch { place: None, stage: Stage::Count, message: String::new() };
    for form in forms {
        match form.fit(table, args) {
            Ok(inst) => return Ok((inst, form.macro_index)),
            // Among equals, the last is a macro, whose range is the widest.
            Err(mismatch) if (mismatch.stage, mismatch.place) >= (best.stage, best.place) => best = mismatch,
            Err(_) => {}
        }
    }
    if best.stage == Stage::Count {
        let mut texts: Vec<String> = forms.iter().map(Form::text).collect();
        texts.dedup();
        best.message = format!("the instruction takes {}", texts.join(" or "));
    }
    let span = best.place.and_then(|place| args.get(place)).map_or(name_span, |arg| arg.span.clone());
    Err(ParseError::new(span, best.message))
}

impl Form {
    /// The form that writes all of `fields` in order.
    pub fn plain(opcode: Opcode, fields: &'static [Field], macro_index: Option<usize>) -> Self {
        let given = (0..fields.len()).map(Given::Arg).collect();
        Self { opcode, fields, given, written: fields.iter().collect(), macro_index }
    }

    pub fn alias(table: &Table, alias: &Alias) -> Option<Self> {
        let fields = table.row(alias.opcode)?.fields;
        let written = alias.written().filter_map(|index| fields.get(index)).collect();
        Some(Self {
            opcode: alias.opcode,
            fields,
            given: alias.operands.to_vec(),
            written,
            macro_index: None,
        })
    }

    pub fn takes_letters(&self, place: usize) -> bool {
        self.written.get(place).is_some_and(|field| matches!(field.look, Look::Letters(_)))
    }

    pub fn takes_target(&self, place: usize) -> bool {
        self.written.get(place).is_some_and(|field| field.info.role() == Role::Target)
    }

    fn is_base(&self, place: usize) -> bool {
        place > 0 && self.written[place].is_base_of(self.written[place - 1])
    }

    /// The operands' names, as a message shows them.
    fn text(&self) -> String {
        let mut text = String::new();
        for (place, field) in self.written.iter().enumerate() {
            let name = field.info.name();
            text += &match place {
                0 => name.to_owned(),
                _ if self.is_base(place) => format!("({name})"),
                _ => format!(", {name}"),
            };
        }
        if text.is_empty() { "no operands".to_owned() } else { format!("'{text}'") }
    }

    fn fit(&self, table: &Table, args: &[Arg<'_>]) -> Result<MCInst, Mismatch> {
        let left_out = self.written.get(args.len()..);
        if left_out.is_none_or(|fields| fields.iter().any(|field| field.omit == Omit::Never)) {
            return Err(Mismatch { place: None, stage: Stage::Count, message: String::new() });
        }
        let mut operands = Vec::new();
        for (place, (arg, field)) in args.iter().zip(&self.written).enumerate() {
            let is_base = self.is_base(place);
            let Some(operand) = operand(table, field, is_base, arg.kind) else {
                let message = format!("expected {}", wanted(field, is_base));
                return Err(Mismatch { place: Some(place), stage: Stage::Kinds, message });
            };
            operands.push(operand);
        }
        let mut inst = MCInst::new(self.opcode);
        for (field, given) in self.fields.iter().zip(&self.given) {
            inst.push(match *given {
                Given::Arg(place) => operands.get(place).copied().unwrap_or(field.numbered(0)),
                Given::Is(number) => field.numbered(number),
            });
        }
        self.check(table, &inst).map_err(|error| self.explain(error))?;
        Ok(inst)
    }

    fn check(&self, table: &Table, inst: &MCInst) -> Result<(), EncodeError> {
        if self.macro_index.is_none() {
            return table.encode(inst, &mut CodeBuf::new());
        }
        let row = Row::<Plain>::new(MCInstrDesc::new(""), "", self.fields, 0, ());
        row.encode(inst, Features::NONE).map(|_| ())
    }

    fn explain(&self, error: EncodeError) -> Mismatch {
        let (index, message) = match error {
            EncodeError::WrongOperand { index, expected } => (Some(index), format!("expected {expected}")),
            EncodeError::OutOfRange { index, min, max } => {
                (Some(index), format!("this must be {min} to {max}"))
            }
            EncodeError::Misaligned { index, multiple } => {
                (Some(index), format!("this must be a multiple of {multiple}"))
            }
            _ => (None, error.to_string()),
        };
        let place = match index.and_then(|index| self.given.get(usize::from(index))) {
            Some(Given::Arg(place)) => Some(*place),
            _ => None,
        };
        Mismatch { place, stage: Stage::Values, message }
    }
}

/// What `kind` means in `field`, if it is of the field's kind.
fn operand(table: &Table, field: &Field, is_base: bool, kind: Kind<'_>) -> Option<Operand> {
    match (kind, field.look) {
        (Kind::Register(name), _) if !is_base => Some(field.class()?.find(name)?.into()),
        (Kind::Base(name), _) if is_base => Some(field.class()?.find(name)?.into()),
        (Kind::Letters(word), Look::Letters(letters)) => letter_bits(word, letters).map(Operand::Imm),
        (Kind::Value(zero @ Operand::Imm(0)), Look::Letters(_)) => Some(zero),
        (Kind::Value(Operand::Imm(number)), Look::Number) => Some(signed(table, field, number).into()),
        (Kind::Value(value), Look::Number) => Some(value),
        _ => None,
    }
}

fn wanted(field: &Field, is_base: bool) -> String {
    match (field.class(), field.look) {
        (Some(_), _) if is_base => "a register in parentheses".to_owned(),
        (Some(class), _) => Plain::wanted(class).to_owned(),
        (None, Look::Letters(letters)) => format!("some of the letters '{letters}', in that order"),
        (None, _) => "a number or a symbol".to_owned(),
    }
}

/// A bit for each letter of `word`, which must keep the order of `letters`.
fn letter_bits(mut word: &str, letters: &str) -> Option<i64> {
    let mut bits = 0;
    for letter in letters.chars() {
        bits <<= 1;
        if let Some(rest) = word.strip_prefix(letter) {
            bits |= 1;
            word = rest;
        }
    }
    word.is_empty().then_some(bits)
}

/// Source may write a negative number as a register holds it, such as `0xfffffff0` for -16.
fn signed(table: &Table, field: &Field, number: i64) -> i64 {
    let has_top_bit = |bits: u32| (1..63).contains(&bits) && number >> (bits - 1) == 1;
    let field_bits = u32::from(field.width + field.scale);
    match table.address_bits() {
        _ if field.either_sign && has_top_bit(field_bits) => number - (1 << field_bits),
        bits if field.signed && has_top_bit(bits) => number - (1 << bits),
        _ => number,
    }
}
