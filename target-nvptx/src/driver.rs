//! From the options for a whole input to the parser and the printer.

use mc_core::{Diagnostics, Source, SymbolId, TextBuf};
use mc_disasm::driver::{AsmOptions, Choice, Driver, Job};
use mc_disasm::graph::Graph;
use mc_disasm::{Error, Form, Input, Output, Part, Result, TargetOptions};
use mc_object::Annotations;

use crate::module::Directive;
use crate::{Parser, Printer, Subtarget, Version};

/// PTX for `mc_targets::Registry`.
#[derive(Clone, Copy, Debug)]
pub struct PtxDriver;

impl Driver for PtxDriver {
    fn name(&self) -> &'static str {
        "PTX"
    }

    fn architectures(&self) -> &'static [&'static str] {
        Subtarget::ARCHITECTURES
    }

    fn module_ending(&self) -> Option<&'static str> {
        Some("ptx")
    }

    fn object_ending(&self) -> Option<&'static str> {
        None
    }

    fn recognizes(&self, input: &Input<'_>) -> bool {
        crate::is_ptx(input.bytes())
    }

    fn choices(&self) -> &'static [Choice] {
        // PTX has one syntax, which is LLVM's, and no aliases.
        &[Choice::Cpu, Choice::LlvmSyntax, Choice::NoAliases]
    }

    fn help(&self) -> String {
        format!(
            "CPUs: {}\nA module is checked by its own .version (up to {}) and .target. With -mcpu, that target \
             must also run on the given GPU.\n",
            Subtarget::cpus().collect::<Vec<_>>().join(", "),
            Version::LATEST,
        )
    }

    fn assemble(
        &self,
        source: &Source,
        options: &AsmOptions,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Vec<u8>>> {
        let annotations = match options.syntax.output {
            mc_object::Output::Text(annotations) if !annotations.contains(Annotations::ENCODING) => {
                annotations
            }
            _ if options.only_check => Annotations::empty(),
            _ => {
                let message = "PTX has no binary form; -filetype=asm prints it, -filetype=null checks it, \
                               and NVIDIA's ptxas compiles it";
                return Err(Error::Options(message.into()));
            }
        };
        let parser = parser(&options.target)?.with_limits(options.syntax.limits);
        if options.only_check {
            parser.check(source, diagnostics)?;
            return Ok(Vec::new());
        }
        let module = parser.parse(source, diagnostics)?;
        let printer = Printer::new().with_insts_shown(annotations.contains(Annotations::INST));
        let mut text = TextBuf::new();
        printer.print(&module, &mut text).map_err(|error| Error::of(source.name(), error))?;
        Ok(vec![text.into_bytes()])
    }

    fn disassemble(
        &self,
        job: Job<'_>,
        form: Form,
        out: &mut Output<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Result {
        if form != Form::Graph {
            let file = Some(job.input.name()).filter(|name| !name.starts_with('<')).unwrap_or("FILE");
            return Err(job.error(format_args!(
                "PTX is text, so there is nothing to disassemble; `mc-asm -triple=nvptx64 {file}` checks and prints it"
            )));
        }
        let parser = parser(&job.options.target)?.with_limits(job.options.limits);
        let module = parser.parse(&job.source()?, diagnostics)?;
        for function in module.functions().filter(|function| function.body.is_some()) {
            let name = module.context.name(function.name);
            if job.options.selection.selects(Part::Symbol, name.as_bytes()) {
                let graph =
                    Graph::of_function(&module.header.subtarget, function, &module.context, branch_list)?;
                graph.write_dot(name, out)?;
            }
        }
        Ok(())
    }
}

fn parser(options: &TargetOptions) -> Result<Parser> {
    match options.cpu.as_deref() {
        None | Some("generic") => Ok(Parser::new()),
        Some(cpu) => Ok(Parser::new().with_gpu(cpu.parse()?)),
    }
}

fn branch_list(directive: &Directive) -> Option<(SymbolId, &[SymbolId])> {
    if let Directive::BranchTargets(name, labels) = directive { Some((*name, labels)) } else { None }
}
