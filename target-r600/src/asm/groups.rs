//! ALU statements: the groups that they form, and the hardware's rules for those.

use std::mem;

use mc_core::{MCInst, ParseError};
use mc_object::Site;
use mc_syntax::target::Result;

use super::statement::{Expect, Parser, Statements};
use crate::isa::Row;
use crate::modifiers::{BANK_SWIZZLE, LAST};
use crate::outline::UNIT;
use crate::parse::Parsed;
use crate::rules::{History, Issue};
use crate::{ClauseKind, Generation, op};

/// The open group as the hardware would issue it, and what came before it in its clause.
#[derive(Debug, Default)]
pub(super) struct Checker {
    pub history: History,
    issue: Issue,
    /// An instruction has no slot on the hardware, so the other rules cannot be checked.
    lacks_slot: bool,
    /// A bit for each instruction with `BS:AUTO`.
    automatic: u8,
    /// The instructions from the first with `BS:AUTO` on. They wait for the end of the group.
    held: Vec<(MCInst, Site)>,
}

impl Checker {
    /// Drops the open group, after a mistake.
    pub fn forget(&mut self) {
        *self = Self { history: History::UNKNOWN, ..Self::default() };
    }
}

impl Statements {
    pub(super) fn alu(&mut self, parser: &mut Parser<'_>, parsed: &mut Parsed, row: &Row) -> Result {
        if self.group.occupancy.is_empty() {
            self.end_group(parser)?;
            self.enter_clause(parser, ClauseKind::Alu)?;
        }
        let added = self.group.add(&self.target, &mut parsed.inst);
        added.map_err(|error| ParseError::new(parsed.mnemonic.clone(), error.to_string()))?;
        let site = parser.out.site();
        if parsed.automatic_swizzle.is_some() {
            self.checker.automatic |= 1 << self.checker.issue.len();
        }
        if self.checker.automatic == 0 {
            self.emit(parser, parsed)?;
        } else {
            self.target.pack(&parsed.inst).map_err(|error| parsed.locate(error))?;
            self.checker.held.push((parsed.inst.clone(), site));
        }
        self.grow_clause(parser, UNIT)?;
        self.checker.lacks_slot |=
            self.checker.issue.add(&parsed.inst, row, self.target.generation()).is_err();
        self.warn_of_llvm_mistakes(parser, parsed);

        self.expect = Expect::Slots(site);
        if LAST.is_in(parsed.inst.modifiers()) {
            self.emit_held(parser)?;
            self.check_group(parser, parsed);
            let group = mem::take(&mut self.group);
            self.expect = match group.occupancy.literals.div_ceil(2) {
                0 => Expect::Group,
                lines => Expect::Literals(lines, site),
            };
            for pair in group.literals.pairs() {
                parser.out.instruction(&pair)?;
                self.grow_clause(parser, UNIT)?;
            }
        }
        Ok(())
    }

    /// Chooses the swizzles that were left open. If none fit, the check that follows says so.
    fn emit_held(&mut self, parser: &mut Parser<'_>) -> Result {
        let checker = &mut self.checker;
        let automatic = mem::take(&mut checker.automatic);
        if automatic == 0 {
            return Ok(());
        }
        let is_chosen = !checker.lacks_slot && checker.issue.choose_swizzles(automatic);
        let first = automatic.trailing_zeros() as usize;
        for (place, (mut inst, site)) in (first..).zip(checker.held.drain(..)) {
            if is_chosen {
                inst.set_modifiers(BANK_SWIZZLE.replace(inst.modifiers(), checker.issue.swizzle(place)));
            }
            parser.out.set_site(site);
            parser.out.instruction(&inst)?;
        }
        Ok(())
    }

    /// Warns of the rules that the group breaks. They are no errors, since any bytes must have a source.
    fn check_group(&mut self, parser: &mut Parser<'_>, last: &Parsed) {
        let generation = self.target.generation();
        let checker = &mut self.checker;
        if checker.lacks_slot {
            return checker.forget();
        }
        let issue = &checker.issue;
        let results =
            [issue.check_order(), checker.history.advance(issue, generation), issue.check_ports(generation)];
        for violation in results.into_iter().filter_map(Result::err) {
            parser.warn(last.mnemonic.clone(), violation.to_string());
        }
        if let Some(clause) = self.layout.clauses.last_mut() {
            clause.constants.add(issue, parser.out.site());
        }
        checker.issue.clear();
    }

    fn warn_of_llvm_mistakes(&mut self, parser: &mut Parser<'_>, parsed: &Parsed) {
        if self.checker.lacks_slot {
            let message =
                "llc makes such groups, but this CPU has no free slot that can run this instruction";
            self.warn_once(parser, parsed.mnemonic.clone(), message);
        }
        if parsed.inst.opcode() == op::MOVA_INT_LLVM {
            let message =
                "MOVA_INT gets llc's opcode, which this CPU lacks; write HW_MOVA_INT for the hardware's";
            self.warn_once(parser, parsed.mnemonic.clone(), message);
        }
        if let Some(scale) = parsed.scale.clone().filter(|_| self.target.generation() == Generation::R600) {
            let message = "this gets llc's bits, which mean something else on this CPU; write OMOD:M2, M4 or D2 at the end";
            self.warn_once(parser, scale, message);
        }
    }
}
