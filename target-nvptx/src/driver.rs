//! NVPTX in the tools.

use mc_core::{Arch, Diagnostics, SymbolId, TextBuf};
use crate::module::Directive;
use crate::{Parser, Printer, Subtarget, Version};

use super::Target;
use crate::asm::{AsmJob, FileType};
use mc_disasm::graph;
use crate::dis::job::{Job, Part};
use mc_disasm::{Error, Result};
use crate::input;
use mc_disasm::Output;

pub struct Nvptx;

impl Target for Nvptx {
    fn arch(&self) -> Arch {
        Arch::Nvptx
    }

    fn triples(&self) -> &'static [&'static str] {
        &["nvptx", "nvptx64"]
    }

    fn ending(&self) -> Option<&'static str> {
        Some("ptx")
    }

    fn recognizes(&self, bytes: &[u8]) -> bool {
        crate::is_ptx(bytes)
    }

    fn help(&self) -> String {
        format!(
            "CPUs: {}\nA module is checked by its own .version (up to {}) and .target. With -mcpu, that target \
             must also run on the given GPU.\n",
            Subtarget::cpus().collect::<Vec<_>>().join(", "),
            Version::LATEST,
        )
    }

    fn assemble(&self, job: &AsmJob<'_>, diagnostics: &mut Diagnostics) -> Result<Vec<Vec<u8>>> {
        let (args, common) = (job.args, &job.args.common);
        if matches!(job.file_type, FileType::Obj | FileType::Bin) || common.show_encoding {
            let message = "PTX has no binary form; -filetype=asm prints it, -filetype=null checks it, \
                           and NVIDIA's ptxas compiles it";
            return Err(Error::Options(message.into()));
        }
        super::refuse_machine_flags("PTX", common, Some(args))?;
        let mut parser = Parser::new().with_limits(common.limits());
        if let Some(cpu) = common.cpu.as_deref().filter(|cpu| *cpu != "generic") {
            parser = parser.with_gpu(cpu.parse()?);
        }
        let mut text = TextBuf::new();
        if job.file_type == FileType::Null {
            parser.check(job.source, diagnostics)?;
        } else {
            let module = parser.parse(job.source, diagnostics)?;
            Printer::new()
                .with_insts_shown(common.show_inst)
                .print(&module, &mut text)
                .map_err(|error| Error::of(job.source.name(), error))?;
        }
        Ok(vec![text.into_bytes()])
    }

    fn disassemble(&self, job: &Job<'_>, out: &mut Output<'_>, diagnostics: &mut Diagnostics) -> Result {
        if job.args.graph.is_some() {
            super::refuse_disassembler_flags("PTX", job.args)?;
            let source = input::source(job.name, job.bytes.to_vec())?;
            let module = Parser::new().with_limits(job.args.common.limits()).parse(&source, diagnostics)?;
            let (target, names) = (&module.header.subtarget, &module.context);
            let defined = module.functions().filter(|function| function.body.is_some());
            let mut chosen = defined
                .filter(|function| job.run.selects(Part::Symbol, names.name(function.name).as_bytes()));
            return chosen
                .try_for_each(|function| graph::write_function(target, function, names, branch_list, out));
        }
        let file = if job.name.starts_with('<') { "FILE" } else { job.name };
        Err(Error::Input(format!(
            "{}: PTX is text, so there is nothing to disassemble; \
             `mc-asm -triple=nvptx64 {file}` checks and prints it",
            job.name
        )))
    }
}

fn branch_list(directive: &Directive) -> Option<(SymbolId, &[SymbolId])> {
    if let Directive::BranchTargets(name, labels) = directive { Some((*name, labels)) } else { None }
}
