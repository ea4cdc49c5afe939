//! Where the programs and clauses of a source lie, and whether control flow agrees with them.

use foldhash::{HashMap, HashSet};
use mc_core::SymbolId;
use mc_object::{SectionId, Site};
use mc_syntax::target::Result;

use super::locks::{Locks, Reads};
use super::statement::Parser;
use crate::ClauseKind;
use crate::outline::UNIT;

#[derive(Debug)]
pub(super) struct Program {
    pub section: (SectionId, u32),
    pub start: SymbolId,
    /// The offset in the section.
    pub offset: u64,
    /// It starts at a function's symbol, so only another function ends it.
    pub is_function: bool,
    pub has_control_flow: bool,
    /// An instruction has ended the program, and only clauses or subroutines can follow.
    pub has_ended: bool,
    /// A statement failed, or llc gave up on the layout, so positions are not to be trusted.
    pub is_unchecked: bool,
    /// The first export, until one says that it is the last of its type.
    pub unfinished_export: Option<Site>,
    pub has_export_done: bool,
    /// It runs a clause by its count and a numeric address, as llc's text does.
    pub is_numbered: bool,
    /// If it is llc's text: the first place where each kind of field may have been lost, with what to say.
    pub omissions: Vec<(Site, &'static str)>,
    /// Those of an `ALU_EXTENDED` that is its last control-flow instruction so far.
    pub extended_locks: Locks,
}

#[derive(Debug)]
pub(super) struct Clause {
    pub kind: ClauseKind,
    pub program: usize,
    /// The distance from the program's start.
    pub offset: u64,
    pub size: u64,
    pub site: Site,
    /// A label or heading starts it, so only another ends it.
    pub is_named: bool,
    pub is_run: bool,
    pub constants: Reads,
}

impl Clause {
    pub fn end(&self) -> Place {
        Place::Offset(self.program, self.offset + self.size)
    }

    fn length(&self) -> i64 {
        self.size.div_ceil(self.kind.size() as u64) as i64
    }
}

/// What an instruction's address names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    Label(SymbolId),
    /// A program, and a distance from its start.
    Offset(usize, u64),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Count {
    Given(i64),
    /// The symbol that gets the count once it is known.
    Wanted(SymbolId),
    /// An expression that only layout can evaluate.
    Unknown,
}

/// A control-flow instruction that names a place.
#[derive(Debug)]
pub(super) struct Reference {
    pub place: Place,
    /// The clause that it runs, unless it jumps.
    pub runs: Option<(ClauseKind, Count)>,
    pub locks: Locks,
    pub program: usize,
    pub site: Site,
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub programs: Vec<Program>,
    pub clauses: Vec<Clause>,
    pub clause_at: HashMap<Place, usize>,
    /// The program of each label that is on a control-flow instruction.
    pub jump_labels: HashMap<SymbolId, usize>,
    references: Vec<Reference>,
    referenced: HashSet<Place>,
}

impl Layout {
    pub fn refer(&mut self, reference: Reference) {
        self.referenced.insert(reference.place);
        self.references.push(reference);
    }

    pub fn is_referenced(&self, place: Place) -> bool {
        self.referenced.contains(&place)
    }

    /// Gives the counts that were left out their values, and reports what does not add up.
    pub fn finish(&mut self, parser: &mut Parser<'_>) -> Result {
        let has_clauses: HashSet<usize> = self.clauses.iter().map(|clause| clause.program).collect();
        for reference in std::mem::take(&mut self.references) {
            let is_unchecked = self.programs[reference.program].is_unchecked;
            match self.resolve(&reference) {
                Ok(Some(length)) => {
                    if let Some((_, Count::Wanted(count))) = reference.runs {
                        parser.out.silently(|out| out.assign(count, length - 1))?;
                    }
                    if let (Place::Offset(..), Some((_, Count::Given(_)))) = (reference.place, reference.runs)
                    {
                        self.programs[reference.program].is_numbered = true;
                    }
                    let clause = &mut self.clauses[self.clause_at[&reference.place]];
                    for (site, message) in clause.constants.take_unlocked(reference.locks) {
                        parser.warn_at(site, message);
                    }
                }
                Ok(None) => {
                    if reference.runs.is_some() && has_clauses.contains(&reference.program) && !is_unchecked {
                        parser.warn_at(reference.site, "no clause starts at this address");
                    }
                }
                Err(_) if is_unchecked => {}
                Err(problem) => parser.report(parser.error_at(reference.site, problem))?,
            }
        }
        for clause in self.clauses.iter().filter(|clause| !clause.is_run) {
            let program = &self.programs[clause.program];
            if program.has_control_flow && !program.is_unchecked {
                parser.warn_at(clause.site, "no control-flow instruction runs the clause that starts here");
            }
        }
        self.warn_of_omissions(parser);
        Ok(())
    }

    /// Names each kind of field that llc's text may have lost, once.
    fn warn_of_omissions(&self, parser: &mut Parser<'_>) {
        let mut said = HashSet::default();
        let numbered = self.programs.iter().filter(|program| program.is_numbered);
        for (site, message) in numbered.flat_map(|program| &program.omissions) {
            if said.insert(message) {
                parser.warn_at(*site, *message);
            }
        }
        let unfinished = self.programs.iter().filter(|program| program.has_ended && !program.has_export_done);
        if let Some(site) = { unfinished }.find_map(|program| program.unfinished_export) {
            let message = "no export of this program is EXPORT_DONE; llc's text leaves that out, along with each \
                           export's TYPE and BASE";
            parser.warn_at(site, message);
        }
    }

    /// The length of the clause that `reference` runs, if one starts there.
    fn resolve(&mut self, reference: &Reference) -> Result<Option<i64>, String> {
        let clause = self.clause_at.get(&reference.place).map(|index| &mut self.clauses[*index]);
        let jump_program = match reference.place {
            Place::Label(label) => self.jump_labels.get(&label).copied(),
            Place::Offset(..) => None,
        };
        if clause
            .as_ref()
            .map(|clause| clause.program)
            .or(jump_program)
            .is_some_and(|other| other != reference.program)
        {
            return Err(
                "this label is in another program, and addresses count from the start of this one".to_owned()
            );
        }
        let (kind, count, clause) = match (reference.runs, clause) {
            (None, Some(_)) => {
                return Err("this label starts a clause, but a jump must lead to control flow".to_owned());
            }
            (Some((kind, Count::Wanted(_))), None) => {
                let kind = if kind == ClauseKind::Alu { "an ALU" } else { "a fetch" };
                return Err(format!(
                    "this is not the start of {kind} clause, so its count cannot be worked out"
                ));
            }
            (_, None) => return Ok(None),
            (Some((kind, count)), Some(clause)) => (kind, count, clause),
        };
        clause.is_run = true;
        match count {
            _ if kind != clause.kind => Err(format!(
                "this instruction runs {} clauses, but the one at {} holds {} instructions",
                kind.name(),
                clause.offset / UNIT as u64,
                clause.kind.name()
            )),
            _ if clause.size == 0 => Err("the clause is empty".to_owned()),
            Count::Given(count) if count != clause.length() - 1 => Err(format!(
                "the count is {count}, but the clause's length less one is {}; leave the count out to have it worked out",
                clause.length() - 1
            )),
            _ => Ok(Some(clause.length())),
        }
    }
}
