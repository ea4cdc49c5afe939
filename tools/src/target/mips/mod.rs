//! MIPS in the tools.

mod code;
mod flags;
mod header;
mod lines;
mod relocation;
mod shape;
mod source;
mod stubs;
mod template;
mod trace;

use mc_core::{Arch, Diagnostics, SubtargetInfo};
use target_mips::asm::Assembler;
use target_mips::{Abi, PrintOptions, Subtarget, elf, feature};

use self::code::Disassembler;
use self::flags::GnuFlags;
use super::Target;
use crate::args::Common;
use crate::asm::AsmJob;
use crate::dis::args::{RegisterNames, Syntax};
use crate::dis::job::DisJob;
use crate::dis::machine;
use crate::failure::{Failure, Result};
use crate::output::Output;

pub struct Mips;

impl Target for Mips {
    fn arch(&self) -> Arch {
        Arch::Mips
    }

    fn triples(&self) -> &'static [&'static str] {
        Subtarget::ARCHITECTURES
    }

    fn recognizes(&self, bytes: &[u8]) -> bool {
        super::elf_machine(bytes) == Some(elf::MACHINE)
    }

    fn help(&self) -> String {
        let [cpus, features] = [Subtarget::cpus().collect::<Vec<_>>(), Subtarget::feature_names().collect()]
            .map(|names| names.join(", "));
        format!("CPUs: {cpus}\nFeatures: {features}\n")
    }

    fn assemble(&self, job: &AsmJob<'_>, diagnostics: &mut Diagnostics) -> Result<Vec<Vec<u8>>> {
        let common = &job.args.common;
        let mut gnu = GnuFlags::new(job.triple.unwrap_or("mips"), job.is_gnu)?;
        job.args.mips_flags.iter().try_for_each(|flag| gnu.take(flag))?;
        let subtarget = with_flags(gnu.subtarget()?, common)?;
        if subtarget.abi() != Abi::O32 && !subtarget.features().contains(feature::MIPS3) {
            return Err(Failure::Usage(format!(
                "{} is a 32-bit CPU, so it needs a 32-bit triple or the o32 ABI",
                subtarget.cpu()
            )));
        }
        let assembler = gnu
            .configure(Assembler::new(&subtarget), job.args.position_independent)
            .with_numbers_as_addresses(common.base.is_some());
        Ok(vec![assembler.assemble(job.source, &job.syntax_options(), diagnostics)?])
    }

    fn disassemble(&self, job: &DisJob<'_>, out: &mut Output, diagnostics: &mut Diagnostics) -> Result {
        let (args, mut file) = (job.args, machine::read_elf(job, elf::MACHINE, diagnostics)?);
        let given = || Subtarget::new(job.run.triple.as_deref().unwrap_or("mips"));
        let subtarget = match &file {
            // The file knows its byte order and ABI better than a triple does.
            Some(file) => match elf::subtarget_of(file) {
                Ok(subtarget) => subtarget,
                Err(_) if args.common.cpu.is_some() => {
                    given()?.with_endian(file.endian).with_abi(if file.is_64 { Abi::N64 } else { Abi::O32 })
                }
                Err(error) => return Err(Failure::of(job.name, error)),
            },
            None => given()?,
        };
        let subtarget = with_flags(subtarget, &args.common)?;
        let mut options = PrintOptions::empty();
        options.set(PrintOptions::LLVM, args.syntax == Syntax::Llvm);
        options.set(PrintOptions::ABI_NAMES, args.reg_names == RegisterNames::Abi);
        options.set(PrintOptions::NO_ALIASES, args.no_aliases);
        options.set(PrintOptions::HEX_IMMEDIATES, args.hex_immediates);
        let stubs = file.as_ref().filter(|_| !args.source).map(stubs::find).unwrap_or_default();
        file.iter_mut().for_each(|file| stubs::add(file, &stubs));
        let micromips = args.common.attributes.iter().rfind(|name| name.ends_with("micromips"));
        let micromips = micromips.map(|name| !name.starts_with('-'));
        let machine = Disassembler::new(subtarget, micromips, options, file.as_ref(), args.gp)?;
        machine::run(&machine, job, file, out, diagnostics)
    }
}

fn with_flags(mut subtarget: Subtarget, common: &Common) -> Result<Subtarget> {
    if let Some(cpu) = common.cpu.as_deref().filter(|cpu| !matches!(*cpu, "" | "generic")) {
        subtarget = subtarget.with_cpu(cpu)?;
    }
    let abi = common.abi.as_deref().map(str::parse).transpose()?;
    Ok(subtarget.with_abi(abi.unwrap_or(subtarget.abi())).with_features(&common.attributes.join(","))?)
}
