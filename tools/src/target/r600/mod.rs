//! R600: from the flags to the target.

mod graph;
mod landmarks;
mod scan;
mod source;

use mc_core::{Arch, Diagnostics, SubtargetError};
use target_r600::{ClauseKind, Subtarget as Processor, asm};

use self::landmarks::Landmarks;
use self::scan::Scanner;
use super::{Target, elf_machine, refuse};
use crate::args::Common;
use crate::asm::AsmJob;
use crate::dis::args::{RegisterNames, Syntax};
use crate::dis::job::DisJob;
use crate::dis::machine;
use crate::failure::{Failure, Result};
use crate::output::Output;

pub struct R600;

/// The features that make the disassembler read its input as one bare clause.
const BARE_CLAUSES: [(&str, ClauseKind); 2] =
    [("+alu-clause", ClauseKind::Alu), ("+fetch-clause", ClauseKind::Fetch)];

fn chosen_processor(common: &Common) -> Result<Option<Processor>> {
    refuse("R600", &[("-target-abi", common.abi.is_some())])?;
    Ok(common.cpu.as_deref().map(|cpu| Processor::default().with_cpu(cpu)).transpose()?)
}

fn bare_clause(common: &Common) -> Result<Option<ClauseKind>> {
    common.attributes.iter().try_fold(None, |_, name| {
        let known = BARE_CLAUSES.iter().find(|(known, _)| known == name).map(|(_, kind)| Some(*kind));
        known.ok_or_else(|| {
            SubtargetError::unknown("feature", name, BARE_CLAUSES.map(|(name, _)| name)).into()
        })
    })
}

impl Target for R600 {
    fn arch(&self) -> Arch {
        Arch::R600
    }

    fn triples(&self) -> &'static [&'static str] {
        &["r600"]
    }

    fn recognizes(&self, bytes: &[u8]) -> bool {
        // Later AMD GPUs have the same machine number, in 64-bit files.
        elf_machine(bytes) == Some(asm::ELF_MACHINE) && bytes[4] == 1
    }

    fn help(&self) -> String {
        let mut all: Vec<_> = Processor::cpus()
            .flat_map(|name| Some((Processor::default().with_cpu(name).ok()?.generation(), name)))
            .collect();
        all.sort_by_key(|(generation, _)| *generation);
        let line = |cpus: &[(_, &str)]| {
            format!(
                "{:?} CPUs: {}\n",
                cpus[0].0,
                cpus.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
            )
        };
        let cpus: String = all.chunk_by(|a, b| a.0 == b.0).map(line).collect();
        cpus + "Features, for mc-dis: +alu-clause, +fetch-clause (the input is one clause, with no control flow)\n"
    }

    fn assemble(&self, job: &AsmJob<'_>, diagnostics: &mut Diagnostics) -> Result<Vec<Vec<u8>>> {
        let common = &job.args.common;
        refuse(
            "R600",
            &[
                ("-mattr", !common.attributes.is_empty()),
                ("-position-independent", job.args.position_independent),
            ],
        )?;
        let processor = chosen_processor(common)?.unwrap_or_default();
        Ok(vec![asm::Assembler::new(&processor).assemble(job.source, &job.syntax_options(), diagnostics)?])
    }

    fn disassemble(&self, job: &DisJob<'_>, out: &mut Output, diagnostics: &mut Diagnostics) -> Result {
        let args = job.args;
        refuse(
            "R600",
            &[("--reg-names", args.reg_names != RegisterNames::Llvm), ("--gp", args.gp.is_some())],
        )?;
        let syntax = match (args.syntax, args.no_aliases) {
            (Syntax::Exact, false) => target_r600::Syntax::Exact,
            (Syntax::Exact, true) => target_r600::Syntax::Hardware,
            (Syntax::Llvm, false) => target_r600::Syntax::Llvm,
            (Syntax::Llvm, true) => {
                return Err(Failure::Usage(
                    "--no-aliases gives the hardware's names, so leave out --syntax=llvm".into(),
                ));
            }
        };
        let (chosen, bare) = (chosen_processor(&args.common)?, bare_clause(&args.common)?);
        let mut elf = machine::read_elf(job, asm::ELF_MACHINE, diagnostics)?;
        let processor = match (chosen, &elf) {
            (None, Some(elf)) => {
                Processor::from_elf_flags(elf.flags).filter(|_| !elf.is_64).ok_or_else(|| {
                    Failure::Input(format!(
                        "{} names no R600 CPU in its flags, {:#x}; give one with -mcpu=",
                        job.name, elf.flags
                    ))
                })?
            }
            _ => chosen.unwrap_or_default(),
        };
        let processor = processor.with_syntax(syntax).with_hex_literals(args.hex_immediates);
        let mut scanner = Scanner::new(processor, bare, Landmarks::default());
        if let Some(elf) = &mut elf {
            scanner.landmarks = Landmarks::take_from(elf, job.bytes, &scanner);
        }
        machine::run(&scanner, job, elf, out, diagnostics)
    }
}
