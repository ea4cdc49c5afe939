//! MIPS16 statements: choosing between an instruction with EXTEND and without, as GNU as does.

mod macros;

use std::ops::Range;

use mc_core::{Context, Expr, MCInst, Operand, ParseError, Specifier, SubtargetInfo};
use mc_object::backend::{Condition, Steps};
use mc_syntax::target::{Cursor, Result};

pub(super) use self::macros::names as macro_names;
use super::compress::Size;
use super::matcher::{BareTargets, Mnemonic, fit};
use super::mistake;
use super::operand::{Arg, Args, Kind};
use super::syntax::{MipsSyntax, Parser};
use crate::feature::MIPS16E2;
use crate::isa::field::{Field, Look};
use crate::isa::row::Row;
use crate::isa::{self, mips16};
use crate::reg::Gpr;
use crate::subtarget::Conventions;
use crate::{Abi, Subtarget, build, op, specifier};

/// The instructions that a statement can be.
#[derive(Default)]
pub(super) struct Forms {
    short: Option<MCInst>,
    long: Option<MCInst>,
}

/// The operand that has no value yet, with its row and its field.
fn waiting(inst: &MCInst) -> Option<(Operand, &'static Row, &'static Field)> {
    let row = isa::row(inst.opcode())?;
    let mut operands = inst.operands().zip(row.fields);
    let (operand, field) =
        operands.find(|(operand, _)| matches!(operand, Operand::Symbol(_) | Operand::Expr(_)))?;
    Some((operand, row, field))
}

impl Forms {
    /// The first form that `args` fit. If its number is not known yet, also the same with EXTEND.
    pub fn of(
        mnemonic: &Mnemonic,
        size: Size,
        args: &[Arg],
        subtarget: &Subtarget,
        bare_targets: BareTargets,
        context: &mut Context,
    ) -> Self {
        let has_operator = args.iter().any(|arg| matches!(arg.kind, Kind::Specified(_)));
        let args = as_matched(args);
        let longer = mnemonic.with_destination_repeated(&args);
        let mut inst = MCInst::default();
        for args in [Some(&args), longer.as_ref()].into_iter().flatten() {
            for (spelling, row) in &mnemonic.forms {
                let is_short = row.desc.size() == 2;
                let is_allowed = spelling.written.len() == args.len()
                    && row.desc.is_available(subtarget.features())
                    && size.allows(row.desc.size())
                    && !(is_short && has_operator);
                if !is_allowed
                    || fit(spelling, row, args, bare_targets, context, &mut inst).is_err()
                    || subtarget.encoded(&inst).is_err()
                {
                    continue;
                }
                if !is_short {
                    return Self { short: None, long: Some(inst) };
                }
                let may_grow = size == Size::Any && waiting(&inst).is_some();
                let extended = mips16::extended(inst.opcode()).filter(|_| may_grow);
                let long = extended.map(|opcode| inst.operands().fold(MCInst::new(opcode), MCInst::with));
                return Self { short: Some(inst), long };
            }
        }
        Self::default()
    }

    /// The one that holds whatever a symbol turns out to be.
    pub fn without_layout(self) -> Option<MCInst> {
        self.long.or(self.short)
    }
}

/// In standard code, a symbol before a base asks for a macro. Here it is a number that is defined later.
fn as_matched(args: &[Arg]) -> Args {
    let mut args = Args::from_slice(args);
    if let [.., offset, Arg { kind: Kind::Base(_) | Kind::BaseIsPc, .. }] = &mut args[..]
        && let Kind::Unknown(value) = offset.kind
    {
        offset.kind = Kind::Specified(value);
    }
    args
}

/// Why `args` are no instruction of `size`.
#[cold]
pub(super) fn explain(
    mnemonic: &'static Mnemonic,
    size: Size,
    name: Range<usize>,
    args: &[Arg],
    subtarget: &Subtarget,
    cursor: &Cursor<'_>,
) -> ParseError {
    let of_any_size = Forms::of(mnemonic, Size::Any, args, subtarget, BareTargets::None, &mut Context::new());
    match (of_any_size.without_layout(), size) {
        (Some(_), Size::Short) => ParseError::new(name, "with these operands, this has no form of 16 bits"),
        (Some(_), _) => ParseError::new(name, "this has no extended form"),
        (None, _) if mnemonic.forms.is_empty() => ParseError::new(name, macros::usage(mnemonic.name)),
        (None, _) => mistake::explain(mnemonic, name, &as_matched(args), subtarget, cursor),
    }
}

/// Aligns the section for a literal, or keeps a callee's symbol, where an instruction of `row` waits for `value`.
pub(super) fn note_reference(row: &Row, value: Operand, parser: &mut Parser<'_>) {
    let look = row.fields.iter().find(|field| field.fix.is_some()).map(|field| field.look);
    match (look, value) {
        (Some(Look::Literal), _) => parser.out.raise_alignment(row.traits.pc_alignment().into()),
        // A linker finds the stub of a call by its symbol.
        (Some(Look::Jump(_)), callee) => parser.out.keep_symbol(callee),
        (_, Operand::Expr(value))
            if let Some(Expr::Specified(operator, callee)) = parser.out.context().expr(value)
                && *operator == specifier::CALL16 =>
        {
            parser.out.keep_symbol(callee.into())
        }
        _ => {}
    }
}

/// When layout may take `inst`.
fn fits(inst: &MCInst) -> Condition {
    let Some((value, row, field)) = waiting(inst) else { return Condition::Otherwise };
    let (min, max) = match field.choices {
        // The only list of numbers that can wait is 1 to 8.
        Some(choices) => (1, choices.values.len() as i64),
        None => field.range(),
    };
    let steps = Steps { min: min as i32, max: max as i32, unit: 1 << field.scale };
    match field.look {
        Look::Branch => Condition::Near(value, min, max),
        Look::Literal => Condition::Beside { value, steps, alignment: row.traits.pc_alignment() },
        _ => Condition::Among(value, steps),
    }
}

/// What does the work of `literal` with the whole address of its label.
fn by_address(literal: &MCInst, subtarget: &Subtarget, context: &mut Context) -> Option<Vec<MCInst>> {
    let (value, row, _) = waiting(literal).filter(|(.., field)| field.look == Look::Literal)?;
    let register = Gpr(literal.reg(0)?.index() as u8);
    let address = context.to_expr(value);
    let mut part = |specifier: &'static Specifier| context.add(Expr::Specified(specifier, address));
    let high = part(&specifier::HI);
    let low = part(&specifier::LO);
    let mut sequence = match subtarget.has(MIPS16E2) {
        true => vec![build::m16x_lui(register, high)],
        false => vec![build::m16x_li(register, high), build::m16x_sll(register, register, 16)],
    };
    sequence.push(match row.traits.bytes {
        4 => build::m16x_lw(register, low, register),
        8 => build::m16x_ld(register, low, register),
        _ if literal.opcode() == op::M16X_DLA => build::m16x_daddiu5(register, low),
        _ => build::m16x_addiu8(register, low),
    });
    Some(sequence)
}

impl MipsSyntax {
    /// Streams what `args` make of `mnemonic`, which is written at `name`.
    pub fn mips16_statement(
        &mut self,
        mnemonic: &'static Mnemonic,
        name: Range<usize>,
        args: &mut Args,
        parser: &mut Parser<'_>,
        cursor: &Cursor<'_>,
    ) -> Result {
        let written = self.written.size;
        let is_literal =
            |(_, row): &(_, &Row)| row.fields.last().is_some_and(|field| field.look == Look::Literal);
        if let [_, Arg { kind, .. }] = &mut args[..]
            && mnemonic.forms.iter().any(is_literal)
        {
            *kind = match *kind {
                Kind::Number(address) => Kind::Constant(address),
                other => self.anchored(other, parser),
            };
        }
        if self.try_mips16(mnemonic, written, args, parser)? {
            return Ok(());
        }
        if written == Size::Any && self.expand_mips16(mnemonic.name, args, parser)? {
            // That is the outcome of only its last instruction.
            self.outcome = None;
            return Ok(());
        }
        let size = self.mips16_size(mnemonic, written);
        Err(explain(mnemonic, size, name, args, &parser.out.backend().current, cursor).into())
    }

    /// Under `.set noautoextend`, what has a form of 16 bits takes that.
    fn mips16_size(&self, mnemonic: &Mnemonic, written: Size) -> Size {
        let has_short = || mnemonic.forms.iter().any(|(_, row)| row.desc.size() == 2);
        if written == Size::Any && !self.modes.extends && has_short() { Size::Short } else { written }
    }

    /// Streams the instruction that `args` make of `mnemonic`. Returns false if they make none.
    fn try_mips16(
        &mut self,
        mnemonic: &Mnemonic,
        written: Size,
        args: &[Arg],
        parser: &mut Parser<'_>,
    ) -> Result<bool> {
        let subtarget = parser.out.backend().current;
        let size = self.mips16_size(mnemonic, written);
        let forms =
            Forms::of(mnemonic, size, args, &subtarget, self.settings.bare_targets, parser.out.context_mut());
        let Some(first) = forms.short.as_ref().or(forms.long.as_ref()) else { return Ok(false) };
        if let Some(arg) = self.cut_number(first, args, &subtarget) {
            return Err(ParseError::new(arg.span(), "this number does not fit the instruction").into());
        }
        self.check_operands(first, args, parser)?;
        self.written.names_no_register = args.len() == 1;
        let waits = waiting(first);
        if let Some((value, row, _)) = waits {
            note_reference(row, value, parser);
        }
        let (Some(short), Some(long), Some((_, row, _))) = (&forms.short, &forms.long, waits) else {
            self.outcome = self.emit_repeatable(first, parser)?;
            return Ok(true);
        };
        let backend = parser.out.backend();
        let has_short_addresses =
            subtarget.abi() != Abi::N64 || subtarget.conventions.contains(Conventions::SYMBOLS_32);
        // A delay slot has room for nothing longer.
        if backend.open_slot != 0 {
            return self.emit(short, parser).map(|()| true);
        }
        let may_use_address = has_short_addresses && !backend.is_pic && !self.settings.reads_objdump_text;
        let sequence =
            may_use_address.then(|| by_address(long, &subtarget, parser.out.context_mut())).flatten();
        let issued = self.issued(row, short, &subtarget);
        self.outcome = self.emit_sizes(issued, parser, |parser| {
            parser.out.alternative(fits(short))?;
            parser.out.instruction(short)?;
            parser.out.alternative(if sequence.is_some() { fits(long) } else { Condition::Otherwise })?;
            parser.out.instruction(long)?;
            if let Some(sequence) = &sequence {
                parser.out.alternative(Condition::Otherwise)?;
                sequence.iter().try_for_each(|inst| parser.out.instruction(inst))?;
            }
            Ok(())
        })?;
        Ok(true)
    }
}
