//! HSAIL in the tools.

use std::borrow::Cow;

use mc_core::support::dump_inst;
use mc_core::{
    Arch, BranchTarget, Context, Diagnostic, Diagnostics, InstrInfo, MCInst, PrintContext, PrintError,
    Source, SubtargetError, TextBuf,
};
use crate::brig::{self, ElfClass, ReadError, Reader};
use crate::module::Item;
use crate::{Printer, Subtarget};

use super::Target;
use crate::args::Common;
use crate::asm::{AsmArgs, AsmJob, FileType};
use mc_disasm::graph;
use crate::dis::job::{Job, Format, Part};
use crate::dis::json::{self, Records, push_field, push_string};
use mc_disasm::{Error, Result};
use crate::input;
use mc_disasm::Output;

pub struct Hsail;

impl Target for Hsail {
    fn arch(&self) -> Arch {
        Arch::Hsail
    }

    fn triples(&self) -> &'static [&'static str] {
        &["hsail", "hsail64"]
    }

    fn ending(&self) -> Option<&'static str> {
        Some("hsail")
    }

    fn recognizes(&self, bytes: &[u8]) -> bool {
        brig::is_brig(bytes)
    }

    fn help(&self) -> String {
        "CPUs: generic. The module line sets the machine model and the profile.\n\
         The triples hsail-elf and hsail64-elf wrap BRIG in a 32-bit or a 64-bit ELF file.\n"
            .into()
    }

    fn assemble(&self, job: &AsmJob<'_>, diagnostics: &mut Diagnostics) -> Result<Vec<Vec<u8>>> {
        let (args, common) = (job.args, &job.args.common);
        refuse(common, Some(args), &[("-filetype=bin", job.file_type == FileType::Bin)])?;
        let pieces = brig::assemble_in_pieces(job.source, &common.limits(), diagnostics)?;
        if job.file_type == FileType::Asm {
            // Going through BRIG gives -show-encoding its bytes, and both tools one listing.
            let bytes = pieces.concat();
            let (mut listing, mut text) = (Listing::open(&bytes, job.source.name(), common)?, TextBuf::new());
            let mut printer = listing.header(true, &mut text)?;
            while let Some(item) = listing.next()? {
                listing.text(&item, &mut printer, &mut text)?;
            }
            return Ok(vec![text.into_bytes()]);
        }
        let class = match job.triple.filter(|triple| triple.ends_with("-elf")) {
            Some(triple) if triple.starts_with("hsail64") => ElfClass::Elf64,
            Some(_) => ElfClass::Elf32,
            None => return Ok(pieces.into()),
        };
        brig::wrap_in_elf(&pieces.concat(), class).map(|file| vec![file]).ok_or_else(|| {
            Error::Input("the module is too large for ELF32; use -triple=hsail64-elf".into())
        })
    }

    fn disassemble(&self, job: &Job<'_>, out: &mut Output<'_>, diagnostics: &mut Diagnostics) -> Result {
        let args = job.args;
        refuse(&args.common, None, &[])?;
        super::refuse_disassembler_flags("HSAIL", args)?;
        // A graph is as useful for text as for BRIG.
        let mut bytes = Cow::Borrowed(job.bytes);
        if args.graph.is_some() && job.format == Format::Text {
            let source = input::source(job.name, job.bytes.to_vec())?;
            bytes = brig::assemble(&source, &args.common.limits(), diagnostics)?.into();
        }
        let mut listing = Listing::open(&bytes, job.name, &args.common)?;
        for section in listing.reader.other_sections() {
            let message =
                format!("{}: the section {section} has no form in HSAIL, and is left out", job.name);
            diagnostics.push(Diagnostic::warning(message));
        }
        let start = out.text.len();
        let mut printer = if args.json || args.graph.is_some() {
            None
        } else {
            Some(listing.header(args.source, &mut out.text)?)
        };
        while let Some(item) = listing.next()? {
            match &mut printer {
                _ if !is_chosen(&item, listing.reader.context(), job) => {}
                Some(printer) => listing.text(&item, printer, &mut out.text)?,
                None if args.json => listing.json(&item, job, out)?,
                None => listing.graph(&item, out)?,
            }
            if !args.source {
                out.flush_if_full()?;
            }
        }
        if args.source && !listing.comes_back(&out.text.as_bytes()[start..]) {
            let message = "this text is the same module, but assembles to other bytes than the input's";
            diagnostics.push(Diagnostic::warning(format!("{}: {message}", job.name)));
        }
        Ok(())
    }
}

/// Fails if any of these flags is given, or one of those that only other targets have a use for.
fn refuse(common: &Common, args: Option<&AsmArgs>, flags: &[(&str, bool)]) -> Result {
    if let Some(cpu) = common.cpu.as_deref().filter(|cpu| *cpu != "generic") {
        return Err(SubtargetError::unknown("CPU", cpu, ["generic"]).into());
    }
    super::refuse_machine_flags("HSAIL", common, args)?;
    super::refuse("HSAIL", flags)
}

/// Whether `--symbol` lets an item through. It names kernels and functions, with or without their `&`.
fn is_chosen(item: &Item, names: &Context, job: &Job<'_>) -> bool {
    match item {
        Item::Function(function) => job.run.selects(Part::Symbol, names.name(function.name).as_bytes()),
        _ => !job.run.filters(Part::Symbol),
    }
}

/// A module on its way from BRIG to text or JSON.
struct Listing<'a> {
    reader: Reader<'a>,
    name: &'a str,
    common: &'a Common,
}

fn unreadable(name: &str, error: ReadError) -> Error {
    let hint =
        if matches!(error, ReadError::Expansion { .. }) { "; --max-expansion-bytes raises it" } else { "" };
    Error::Input(format!("{name}: {error}{hint}"))
}

impl<'a> Listing<'a> {
    fn open(bytes: &'a [u8], name: &'a str, common: &'a Common) -> Result<Self> {
        let reader = Reader::new(bytes, &common.limits()).map_err(|error| unreadable(name, error))?;
        Ok(Self { reader, name, common })
    }

    fn next(&mut self) -> Result<Option<Item>> {
        self.reader.next().transpose().map_err(|error| unreadable(self.name, error))
    }

    fn unprintable(&self, error: PrintError) -> Error {
        Error::of(self.name, error)
    }

    /// Source keeps the bytes of its comments, and a plain listing is HSAILasm's to the letter.
    fn header(&self, is_source: bool, out: &mut TextBuf) -> Result<Printer> {
        let header = self.reader.header();
        let printer = Printer::new(header.subtarget).with_dotted_comments(!is_source);
        printer.header(header, self.reader.context(), out).map_err(|error| self.unprintable(error))?;
        Ok(printer)
    }

    fn text(&self, item: &Item, printer: &mut Printer, out: &mut TextBuf) -> Result {
        let (target, names) = (self.reader.header().subtarget, self.reader.context());
        let mut records = self.reader.instruction_records();
        let note = |inst: &MCInst, out: &mut TextBuf| {
            if let Some((_, bytes)) = self.common.show_encoding.then(|| records.next()).flatten() {
                for (index, &byte) in bytes.iter().enumerate() {
                    out.push_str(if index == 0 { "\t// encoding: [0x" } else { ",0x" });
                    out.push_hex(byte.into(), 2);
                }
                out.push(b']');
            }
            if !self.common.show_inst {
                return Ok(());
            }
            out.push_str("\t// ");
            dump_inst(&target, &target, inst, &PrintContext::new(names), out)
        };
        printer.item(item, names, out, note).map_err(|error| self.unprintable(error))
    }

    /// Whether `text` assembles to the BRIG that was read. Another producer may lay a module out differently.
    fn comes_back(&self, text: &[u8]) -> bool {
        let assemble = |source| brig::assemble(&source, &self.common.limits(), &mut Diagnostics::new()).ok();
        Source::from_bytes(self.name, text.into()).ok().and_then(assemble).as_deref()
            == Some(self.reader.bytes())
    }

    fn graph(&self, item: &Item, out: &mut Output<'_>) -> Result {
        let Item::Function(function) = item else { return Ok(()) };
        graph::write_function(&self.reader.header().subtarget, function, self.reader.context(), |_| None, out)
    }

    /// An instruction's address is its offset in the code section.
    fn json(&self, item: &Item, job: &Job<'_>, out: &mut Output<'_>) -> Result {
        let Item::Function(function) = item else { return Ok(()) };
        let (target, names, mut records) =
            (self.reader.header().subtarget, self.reader.context(), Records::default());
        let wanted = job.args.start.unwrap_or(0)..job.args.stop.unwrap_or(u64::MAX);
        for (inst, (offset, bytes)) in function.instructions().zip(self.reader.instruction_records()) {
            if wanted.contains(&offset.into()) {
                Records::open(offset.into(), bytes, &mut out.text);
                records.instruction(&target, &target, inst, &PrintContext::new(names), &mut out.text)?;
                own_fields(inst, target, names, &mut out.text);
                push_field("function", names.name(function.name).as_bytes(), &mut out.text);
                out.text.push_bytes(json::origin(job).as_bytes());
                out.text.push_str("}\n");
                out.flush_if_full()?;
            }
        }
        Ok(())
    }
}

/// `marks`, `target` and `memory`, where an instruction has them.
fn own_fields(inst: &MCInst, target: Subtarget, names: &Context, out: &mut TextBuf) {
    let marks = (0..inst.operand_count()).map(|index| inst.marks(index));
    if marks.clone().any(|mark| mark != 0) {
        for (index, mark) in marks.enumerate() {
            out.push_str(if index == 0 { ",\"marks\":[" } else { "," });
            out.push_u64(mark.into());
        }
        out.push(b']');
    }
    if let Some(BranchTarget::Symbol(name)) = target.branch_target(inst, 0) {
        out.push_str(",\"target\":");
        push_string(names.name(name).as_bytes(), out);
    }
    if let Some(access) = target.memory_access(inst) {
        out.push_str(",\"memory\":{\"segment\":");
        push_string(crate::modifiers::Modifiers::of(inst).segment().name().as_bytes(), out);
        let sizes = [access.address_bits.into(), access.element_bytes, access.elements];
        for (key, size) in
            [",\"address_bits\":", ",\"element_bytes\":", ",\"elements\":"].into_iter().zip(sizes)
        {
            out.push_str(key);
            out.push_u64(size.into());
        }
        out.push(b'}');
    }
}
