//! The target's statements: instructions, literal lines and headings.

use std::mem;

use mc_core::{BinaryOp, InstFlags, InstrInfo, Operand, ParseError, SymbolId};
use mc_object::Site;
use mc_syntax::target::{Cursor, Error, Result, Target};

use super::directive::common;
use super::groups::Checker;
use super::layout::{Count, Layout, Place, Reference};
use super::{R600Backend, omissions};
use crate::group::GroupBuilder;
use crate::isa::form::Kind;
use crate::isa::{self, Row};
use crate::outline::{UNIT, clause_kind};
use crate::parse::{self, Parsed};
use crate::{ClauseKind, Subtarget, op};

pub(super) type Parser<'a> = mc_syntax::target::Parser<'a, R600Backend>;

/// What the next ALU statement must be.
#[derive(Debug, Default)]
pub(super) enum Expect {
    /// The start of a group.
    #[default]
    Group,
    /// More of the group whose last instruction so far is at the site.
    Slots(Site),
    /// That many literal lines, for the group that ends at the site.
    Literals(u8, Site),
    /// A statement failed, so its literal lines may or may not follow.
    Anything,
}

pub(super) struct Statements {
    pub target: Subtarget,
    pub layout: Layout,
    /// The labels since the last instruction or datum.
    pub labels: Vec<SymbolId>,
    /// Whether the last clause goes on.
    pub in_clause: bool,
    pub expect: Expect,
    pub group: GroupBuilder,
    pub checker: Checker,
    /// The warnings that are given only once.
    warned: Vec<&'static str>,
}

impl Statements {
    pub fn new(target: Subtarget) -> Self {
        Self {
            target,
            layout: Layout::default(),
            labels: Vec::new(),
            in_clause: false,
            expect: Expect::default(),
            group: GroupBuilder::default(),
            checker: Checker::default(),
            warned: Vec::new(),
        }
    }

    pub(super) fn warn_once(
        &mut self,
        parser: &mut Parser<'_>,
        span: std::ops::Range<usize>,
        message: &'static str,
    ) {
        if !self.warned.contains(&message) {
            self.warned.push(message);
            parser.warn(span, message);
        }
    }

    /// Reports the group that is not complete, if any, and goes on.
    pub(super) fn end_group(&mut self, parser: &mut Parser<'_>) -> Result {
        let (site, message) = match mem::take(&mut self.expect) {
            Expect::Group | Expect::Anything => return Ok(()),
            Expect::Slots(site) => {
                (site, "this ALU group never ends; put '*' after the mnemonic of its last instruction")
            }
            Expect::Literals(_, site) => (
                site,
                "this ALU group names literal slots, so a line of two values must follow for x and y, and another for z and w",
            ),
        };
        self.forget_positions();
        parser.report(parser.error_at(site, message))
    }

    pub(super) fn end_clause(&mut self, parser: &mut Parser<'_>) -> Result {
        self.in_clause = false;
        self.end_group(parser)
    }

    fn forget_positions(&mut self) {
        self.group = GroupBuilder::default();
        self.checker.forget();
        if let Some(program) = self.layout.programs.last_mut() {
            program.is_unchecked = true;
        }
    }

    fn statement(&mut self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let mut parsed = parse::parse(self.target, cursor, &mut |cursor| parser.expression(cursor))?;
        let row = isa::row(parsed.inst.opcode()).ok_or(Error::Stop)?;
        match (parsed.inst.opcode(), row.form.space.clause_kind()) {
            (op::LITERALS, _) => self.literal_line(parser, &parsed),
            (op::RETURN, _)
                if self.in_clause
                    && self.layout.programs.last().is_some_and(|program| program.has_control_flow) =>
            {
                let message = "llc leaves RETURN and its clauses in place when a function ends in ALU code; RETURN \
                               emits nothing, and the result cannot run";
                self.warn_once(parser, parsed.mnemonic, message);
                parser.out.echo(format_args!("RETURN"));
                self.end_clause(parser).map(|()| self.forget_positions())
            }
            (_, Some(ClauseKind::Alu)) => self.alu(parser, &mut parsed, row),
            (_, Some(ClauseKind::Fetch)) => {
                self.end_group(parser)?;
                self.enter_clause(parser, ClauseKind::Fetch)?;
                self.emit(parser, &parsed)?;
                self.note_omission(parser, cursor, &parsed, row);
                self.grow_clause(parser, ClauseKind::Fetch.size())
            }
            (_, Some(ClauseKind::ControlFlow)) => {
                self.control_flow(parser, &parsed, row)?;
                self.note_omission(parser, cursor, &parsed, row);
                Ok(())
            }
            (_, None) => self.emit(parser, &parsed),
        }
    }

    fn note_omission(&mut self, parser: &Parser<'_>, cursor: &Cursor<'_>, parsed: &Parsed, row: &Row) {
        if let Some(message) = omissions::of(parsed, &cursor.text[parsed.mnemonic.clone()], row)
            && let Some(program) = self.layout.programs.last_mut()
            && program.omissions.iter().all(|(_, known)| *known != message)
        {
            program.omissions.push((parser.out.site(), message));
        }
    }

    #[inline]
    pub(super) fn emit(&mut self, parser: &mut Parser<'_>, parsed: &Parsed) -> Result {
        let substitute = parser.out.backend().substitute.clone();
        parser.out.instruction(&parsed.inst).map_err(|error| {
            parser.out.backend_mut().substitute = None;
            match self.target.pack(substitute.as_ref().unwrap_or(&parsed.inst)) {
                Err(precise) => parsed.locate(precise).into(),
                Ok(_) => error.into(),
            }
        })
    }

    fn literal_line(&mut self, parser: &mut Parser<'_>, parsed: &Parsed) -> Result {
        self.expect = match self.expect {
            Expect::Literals(1, _) => Expect::Group,
            Expect::Literals(lines, site) => Expect::Literals(lines - 1, site),
            Expect::Anything => return Ok(()),
            _ => {
                let message = "no ALU group reads these literals; they must follow the '*' of one that names their slots";
                return Err(ParseError::new(parsed.operands[0].clone(), message).into());
            }
        };
        self.emit(parser, parsed)?;
        self.grow_clause(parser, UNIT)
    }

    fn control_flow(&mut self, parser: &mut Parser<'_>, parsed: &Parsed, row: &Row) -> Result {
        let number = self.enter_control_flow(parser)?;
        let inst = &parsed.inst;
        let program = &mut self.layout.programs[number];
        program.has_ended |= self.target.flags(inst).contains(InstFlags::RETURN);
        program.has_export_done |= matches!(inst.opcode(), op::EXPORT_DONE | op::EXPORT_DONE_END);
        if inst.opcode() == op::EXPORT {
            program.unfinished_export.get_or_insert(parser.out.site());
        }
        let locks = mem::take(&mut program.extended_locks).with(inst);
        if inst.opcode() == op::CF_ALU_EXTENDED {
            program.extended_locks = locks;
        }
        let Some(slot) = row.form.slots.iter().position(|slot| matches!(slot.kind, Kind::Address { .. }))
        else {
            return self.emit(parser, parsed);
        };

        let mut resolved = inst.clone();
        let address = inst.operand(slot).unwrap_or(Operand::Absent);
        let place = match address {
            Operand::Imm(units) => {
                clause_kind(row).map(|_| Place::Offset(number, (units as u64).wrapping_mul(UNIT as u64)))
            }
            _ => {
                resolved.set_operand(slot, parser.out.binary(BinaryOp::Subtract, address, program.start));
                address.symbol().map(Place::Label)
            }
        };
        let runs = clause_kind(row).map(|kind| match inst.operand(0) {
            Some(Operand::Imm(count)) => (kind, Count::Given(count)),
            Some(Operand::Absent) if place.is_some() => {
                let count = parser.out.temporary();
                resolved.set_operand(0, count);
                (kind, Count::Wanted(count))
            }
            _ => (kind, Count::Unknown),
        });
        parser.out.backend_mut().substitute = Some(resolved);
        self.emit(parser, parsed)?;
        if let Some(place) = place {
            let site = parser.site(parsed.operands[slot].start);
            self.layout.refer(Reference { place, runs, locks, program: number, site });
        }
        Ok(())
    }

    /// Keeps one mistake from causing a run of others.
    fn recover(&mut self, result: Result) -> Result {
        if result.is_err() {
            self.forget_positions();
            self.expect = Expect::Anything;
        }
        result
    }
}

impl Target for Statements {
    type Backend = R600Backend;
    const DIRECTIVES: &'static [&'static str] = &[".inst", ".cpu"];

    fn backend(&self) -> R600Backend {
        R600Backend::new(self.target)
    }

    fn instruction(&mut self, name: &[u8], parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let start = cursor.at - name.len();
        cursor.skip_blanks();
        let kind = match name {
            b"ALU" => Some(ClauseKind::Alu),
            b"Fetch" => Some(ClauseKind::Fetch),
            _ => None,
        };
        let result = match kind.filter(|_| cursor.accept_word("clause")) {
            Some(kind) => self.heading(parser, cursor, kind),
            None => {
                cursor.at = start;
                self.statement(parser, cursor)
            }
        };
        self.recover(result)
    }

    fn directive(&mut self, name: &[u8], parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result<bool> {
        let result = match name {
            b".inst" => self.raw_word(parser, cursor),
            b".cpu" => self.choose_cpu(parser, cursor),
            b".comm" => common(parser, cursor),
            _ => return Ok(false),
        };
        self.recover(result).map(|()| true)
    }

    fn before_label(&mut self, label: SymbolId, parser: &mut Parser<'_>) -> Result {
        self.labels.push(label);
        self.end_group(parser)
    }

    fn before_data(&mut self, _: u64, parser: &mut Parser<'_>) -> Result {
        self.labels.clear();
        self.end_clause(parser)
    }

    fn before_section(&mut self, parser: &mut Parser<'_>) -> Result {
        self.before_data(1, parser)
    }

    fn finish(&mut self, parser: &mut Parser<'_>) -> Result {
        self.end_group(parser)?;
        self.layout.finish(parser)
    }
}
