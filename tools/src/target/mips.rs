//! MIPS in the tools.

use std::ops::Range;

use mc_core::{
    Arch, BranchTarget, Decoder, Diagnostics, Endian, InstPrinter, InstrInfo, MCInst, PrintContext,
    SubtargetInfo, TextBuf,
};
use mc_object::elf::read::{Elf, Relocation};
use target_mips::asm::Assembler;
use target_mips::{Abi, MipsDecoder, MipsPrinter, PrintOptions, Subtarget, elf, feature, op};

use super::Target;
use crate::args::Common;
use crate::asm::AsmJob;
use crate::dis::machine::{self, Item, Machine, Sink};
use crate::dis::region::Region;
use crate::dis::source::{Names, push_data};
use crate::dis::{DisJob, RegisterNames, Syntax};
use crate::failure::{Failure, Result};
use crate::files::Output;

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

    fn assemble(&self, job: &AsmJob<'_>, diagnostics: &mut Diagnostics) -> Result<Vec<u8>> {
        let common = &job.args.common;
        let mut gnu = crate::gnu::Mips::new(job.triple.unwrap_or("mips"), job.is_gnu)?;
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
            .numbers_are_addresses(common.base.is_some());
        Ok(assembler.assemble(job.source, &job.syntax_options(), diagnostics)?)
    }

    fn disassemble(&self, job: &DisJob<'_>, out: &mut Output, diagnostics: &mut Diagnostics) -> Result {
        let (args, file) = (job.args, machine::read_elf(job, elf::MACHINE)?);
        let given = || Subtarget::new(job.triple.unwrap_or("mips"));
        let subtarget = match &file {
            // The file knows its byte order and ABI better than a triple does.
            Some(file) => match elf::subtarget_of(file) {
                Ok(subtarget) => subtarget,
                Err(_) if args.common.cpu.is_some() => {
                    given()?.with_endian(file.endian).with_abi(if file.is_64 { Abi::N64 } else { Abi::O32 })
                }
                Err(error) => return Err(Failure::Input(format!("{}: {error}", job.name))),
            },
            None => given()?,
        };
        let subtarget = with_flags(subtarget, &args.common)?;
        let mut options = PrintOptions::empty();
        options.set(PrintOptions::LLVM, args.syntax == Syntax::Llvm);
        options.set(PrintOptions::ABI_NAMES, args.reg_names == RegisterNames::Abi);
        options.set(PrintOptions::NO_ALIASES, args.no_aliases);
        options.set(PrintOptions::HEX_IMMEDIATES, args.hex_immediates);
        let (decoder, printer) =
            (MipsDecoder::new(&subtarget), MipsPrinter::with_options(&subtarget, options));
        machine::run(&Disassembler { subtarget, decoder, printer }, job, file.as_ref(), out, diagnostics)
    }
}

fn with_flags(mut subtarget: Subtarget, common: &Common) -> Result<Subtarget> {
    if let Some(cpu) = common.cpu.as_deref().filter(|cpu| !matches!(*cpu, "" | "generic")) {
        subtarget = subtarget.with_cpu(cpu)?;
    }
    let abi = common.abi.as_deref().map(str::parse).transpose()?;
    Ok(subtarget.with_abi(abi.unwrap_or(subtarget.abi())).with_features(&common.attributes.join(","))?)
}

struct Disassembler {
    subtarget: Subtarget,
    decoder: MipsDecoder,
    printer: MipsPrinter,
}

impl Disassembler {
    /// Writes an instruction in the form that both GNU as and llvm-mc read as meant.
    fn source_line(
        &self,
        inst: &MCInst,
        offset: usize,
        region: &Region<'_>,
        names: &Names<'_>,
        text: &mut TextBuf,
    ) -> Result {
        let (address, start) = (region.address_of(offset), text.len());
        let is_jump = matches!(inst.opcode(), op::J | op::JAL | op::JALX);
        // A jump is absolute, so a label would tie it to wherever the source is assembled.
        let cx = if is_jump { PrintContext::default().at(address) } else { PrintContext::default() };
        let is_emulated = inst.opcode() == op::RDHWR_ULR;
        text.push_str(if is_emulated { "\t.set\tpush\n\t.set\tmips32r2\n\t" } else { "\t" });
        self.printer.print(inst, &cx, text).map_err(crate::dis::unprintable)?;

        let drop_last_operand = |text: &mut TextBuf| {
            text.truncate(
                start
                    + text.as_bytes()[start..]
                        .iter()
                        .rposition(u8::is_ascii_whitespace)
                        .map_or(0, |blank| blank + 1),
            );
        };
        let target = self.subtarget.branch_target(inst, address).filter(|_| !is_jump);
        let label = target.and_then(|target| {
            if let BranchTarget::Address(target) = target {
                names.label(target.wrapping_sub(region.address) as usize)
            } else {
                None
            }
        });
        if let Some(label) = label {
            drop_last_operand(text);
            names.context.print_symbol(label, text);
        } else if let (op::ADDIUPC | op::LWPC | op::LWUPC | op::LDPC, Some(distance)) =
            (inst.opcode(), inst.operand(1).and_then(|operand| operand.imm()))
        {
            // To GNU as, a bare number here is an address.
            drop_last_operand(text);
            text.push(b'.');
            text.push_addend(distance - if inst.opcode() == op::LDPC { (address & 7) as i64 } else { 0 });
        }
        text.push_str(if is_emulated { "\n\t.set\tpop\n" } else { "\n" });
        Ok(())
    }
}

impl Machine for Disassembler {
    const COMMENT: &'static str = "#";

    fn info(&self) -> &impl InstrInfo {
        &self.subtarget
    }

    fn printer(&self) -> &impl InstPrinter {
        &self.printer
    }

    fn endian(&self) -> Endian {
        self.subtarget.endian()
    }

    fn address_bits(&self) -> u32 {
        if self.subtarget.abi() == Abi::N64 { 64 } else { 32 }
    }

    #[inline]
    fn scan(&self, code: &[u8], sink: &mut impl Sink) -> Result {
        let mut inst = MCInst::default();
        for (index, word) in code.chunks(4).enumerate() {
            let item =
                self.decoder.decode(word, &mut inst).map_or_else(Item::Undecoded, |_| Item::Inst(&inst));
            sink.take(4 * index..4 * index + word.len(), item)?;
        }
        Ok(())
    }

    fn advice(&self, bytes: &[u8]) -> Option<String> {
        let decodes =
            |subtarget: &Subtarget| MipsDecoder::new(subtarget).decode(bytes, &mut MCInst::default()).is_ok();
        let levels = Subtarget::cpus()
            .filter(|name| name.starts_with("mips"))
            .filter_map(|name| self.subtarget.with_cpu(name).ok());
        let mut levels: Vec<Subtarget> = levels.filter(decodes).collect();
        levels.sort_by_key(|level| !level.features().contains(self.subtarget.features()));
        let swapped = self.subtarget.with_endian(if self.endian() == Endian::Big {
            Endian::Little
        } else {
            Endian::Big
        });
        let with_fpu = self.subtarget.with_features("-soft-float,-single-float").ok().filter(decodes);
        let remedies = [
            with_fpu.map(|_| "without +soft-float and +single-float".to_owned()),
            levels.first().map(|level| format!("with -mcpu={}", level.cpu())),
            decodes(&swapped).then(|| "in the other byte order".to_owned()),
        ];
        remedies.into_iter().flatten().next().map(|remedy| format!("it decodes {remedy}"))
    }

    fn relocation_names(&self, kind: u32) -> Vec<String> {
        elf::relocation_names(kind)
    }

    fn source_header(&self, file: Option<&Elf<'_>>, out: &mut Output) {
        let order = if self.endian() == Endian::Little { "el" } else { "" };
        let triple = match self.subtarget.abi() {
            Abi::O32 => format!("mips{order}"),
            Abi::N32 => format!("mips64{order}-linux-gnuabin32"),
            _ => format!("mips64{order}"),
        };
        out.text.push_str(&format!("# Assemble with -triple={triple}\n"));
        out.text.push_str(&elf::source_directives(&self.subtarget, file));
    }

    fn is_generated(&self, section: &[u8]) -> bool {
        elf::is_generated(section)
    }

    fn source_code(
        &self,
        region: &Region<'_>,
        block: Range<usize>,
        names: &Names<'_>,
        out: &mut Output,
    ) -> Result<Vec<Relocation>> {
        self.scan(&region.bytes[block.clone()], &mut |range: Range<usize>, item: Item<'_>| {
            let offset = block.start + range.start;
            names.label(offset).into_iter().for_each(|label| names.define(label, &mut out.text));
            match item {
                Item::Inst(inst) if offset.is_multiple_of(4) => {
                    self.source_line(inst, offset, region, names, &mut out.text)?
                }
                _ => {
                    out.text.push(b'\t');
                    push_data(&region.bytes[offset..][..range.len()], self.endian(), &mut out.text);
                    out.text.push(b'\n');
                }
            }
            out.flush_if_full()
        })?;
        Ok(Vec::new())
    }
}
