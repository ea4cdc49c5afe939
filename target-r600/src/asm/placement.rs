//! Deciding where programs and clauses start and end.

use mc_object::{Output, SymbolType};
use mc_syntax::target::Result;

use super::layout::{Clause, Place, Program};
use super::locks::{Locks, Reads};
use super::statement::{Parser, Statements};
use crate::outline::UNIT;
use crate::rules::History;
use crate::{ClauseKind, PROGRAM_ALIGNMENT};

impl Statements {
    /// Starts a program if one starts here. Gives the program's number, and the distance from its start.
    fn position(&mut self, parser: &mut Parser<'_>, is_control_flow: bool) -> Result<(usize, u64)> {
        let unknown = || parser.error_here("the size of what comes before this code must be known here");
        let offset = parser.out.offset().ok_or_else(unknown)?;
        let is_aligned = offset.is_multiple_of(PROGRAM_ALIGNMENT as u64);
        let is_function = self.labels.iter().any(|label| parser.out.type_of(*label) == SymbolType::Function);
        let goes_on = self.layout.programs.last().is_some_and(|program| {
            // Control flow after the end is a subroutine if something calls it.
            let is_stray = || {
                let is_called =
                    self.labels.iter().any(|label| self.layout.is_referenced(Place::Label(*label)));
                is_control_flow && is_aligned && program.has_ended && !self.labels.is_empty() && !is_called
            };
            let is_new = is_function && program.offset != offset;
            program.section == parser.out.position() && !is_new && (program.is_function || !is_stray())
        });
        if !goes_on {
            if parser.options().output == Output::Object {
                parser.out.raise_alignment(PROGRAM_ALIGNMENT as u64);
                if !is_aligned {
                    parser.warn_here("a program must start at a multiple of 256 bytes; add .p2align 8");
                }
            }
            self.in_clause = false;
            self.layout.programs.push(Program {
                section: parser.out.position(),
                start: parser.out.silently(|out| out.dot()),
                offset,
                is_function,
                has_control_flow: false,
                has_ended: false,
                is_unchecked: false,
                unfinished_export: None,
                has_export_done: false,
                is_numbered: false,
                omissions: Vec::new(),
                extended_locks: Locks::default(),
            });
        }
        let number = self.layout.programs.len() - 1;
        let distance = offset - self.layout.programs[number].offset;
        if !distance.is_multiple_of(UNIT as u64) {
            return Err(parser.error_here("code must lie a multiple of 8 bytes from its program's start"));
        }
        Ok((number, distance))
    }

    pub(super) fn start_clause(
        &mut self,
        parser: &mut Parser<'_>,
        kind: ClauseKind,
        is_named: bool,
    ) -> Result {
        let (program, mut offset) = self.position(parser, false)?;
        if is_named && !offset.is_multiple_of(kind.size() as u64) {
            parser.out.pad_before_labels(|out| out.fill(UNIT as i64, 1, 0))?;
            offset += UNIT as u64;
        }
        self.layout.clause_at.insert(Place::Offset(program, offset), self.layout.clauses.len());
        self.layout.clauses.push(Clause {
            kind,
            program,
            offset,
            size: 0,
            site: parser.out.site(),
            is_named,
            is_run: false,
            constants: Reads::default(),
        });
        // A bare list of instructions may be a piece from the middle of a clause.
        let is_whole = is_named || self.layout.programs[program].has_control_flow;
        self.checker.history = if is_whole { History::default() } else { History::UNKNOWN };
        self.in_clause = true;
        self.label_clause();
        Ok(())
    }

    pub(super) fn label_clause(&mut self) {
        let index = self.layout.clauses.len() - 1;
        self.layout.clause_at.extend(self.labels.drain(..).map(|label| (Place::Label(label), index)));
    }

    /// Makes sure that the next instruction, of `kind`, has a clause. One starts at a label, and at an address
    /// that control flow has named.
    pub(super) fn enter_clause(&mut self, parser: &mut Parser<'_>, kind: ClauseKind) -> Result {
        let is_labelled = !self.labels.is_empty();
        match self.layout.clauses.last().filter(|_| self.in_clause) {
            Some(clause) if clause.size == 0 && clause.kind == kind => self.label_clause(),
            Some(clause) if !is_labelled && (clause.is_named || !self.layout.is_referenced(clause.end())) => {
                let program = &self.layout.programs[clause.program];
                if clause.kind != kind {
                    let is_loose = program.is_unchecked || !program.has_control_flow;
                    let message = format!(
                        "{} clauses cannot hold this instruction; start a new clause with a label",
                        clause.kind.name()
                    );
                    self.start_clause(parser, kind, false)?;
                    return if is_loose { Ok(()) } else { Err(parser.error_here(message)) };
                }
            }
            _ => self.start_clause(parser, kind, is_labelled)?,
        }
        Ok(())
    }

    /// Counts `size` more bytes of the current clause.
    pub(super) fn grow_clause(&mut self, parser: &mut Parser<'_>, size: usize) -> Result {
        let Some(clause) = self.layout.clauses.last_mut() else { return Ok(()) };
        let limit = self.target.clause_limit(clause.kind);
        let before = clause.size;
        let most = (limit * clause.kind.size()) as u64;
        clause.size += size as u64;
        // A bare list of instructions is no program, and may be as long as it likes.
        let has_label = |(place, index): (&Place, &usize)| {
            matches!(place, Place::Label(_)) && *index == self.layout.clauses.len() - 1
        };
        let is_bare = || {
            !self.layout.programs.last().is_some_and(|program| program.has_control_flow)
                && !self.layout.clause_at.iter().any(has_label)
        };
        if (before..before + size as u64).contains(&most) && !is_bare() {
            let counted = if limit > 16 { "instructions and literal lines" } else { "fetches" };
            let message =
                format!("the clause is too long: it may hold {limit} {counted}; start another with a label");
            for program in self.layout.programs.last_mut().into_iter() {
                program.is_unchecked = true;
            }
            parser.report(parser.error_here(message))?;
        }
        Ok(())
    }

    /// Notes that a control-flow word comes next, and gives its program's number.
    pub(super) fn enter_control_flow(&mut self, parser: &mut Parser<'_>) -> Result<usize> {
        self.end_clause(parser)?;
        let (number, _) = self.position(parser, true)?;
        self.layout.jump_labels.extend(self.labels.drain(..).map(|label| (label, number)));
        self.layout.programs[number].has_control_flow = true;
        Ok(number)
    }
}
