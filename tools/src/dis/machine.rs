//! What listings, JSON and source need from a target that has machine code.

use std::ops::Range;

use mc_core::{DecodeError, Diagnostics, Endian, InstPrinter, InstrInfo, MCInst, Source};
use mc_object::elf::read::{Elf, Relocation};

use super::region::{self, Region};
use super::source::Names;
use super::{DisJob, InputKind, hex, json, lines, listing, source};
use crate::failure::{Failure, Result};
use crate::files::Output;

/// One thing that a machine finds in code.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Inst(&'a MCInst),
    /// Bytes that mean something but are no instruction, such as literals, with their text.
    /// With no bytes, it is a heading.
    Other(&'a [u8]),
    /// Bytes that decode to nothing.
    Undecoded(DecodeError),
}

/// Takes the items of some code in order, each with its range in that code.
pub trait Sink {
    fn take(&mut self, range: Range<usize>, item: Item<'_>) -> Result;
}

impl<F: FnMut(Range<usize>, Item<'_>) -> Result> Sink for F {
    #[inline(always)]
    fn take(&mut self, range: Range<usize>, item: Item<'_>) -> Result {
        self(range, item)
    }
}

pub trait Machine {
    /// What starts a comment.
    const COMMENT: &'static str;

    fn info(&self) -> &impl InstrInfo;
    fn printer(&self) -> &impl InstPrinter;
    fn endian(&self) -> Endian;
    /// The width that addresses wrap to.
    fn address_bits(&self) -> u32;

    /// Decodes `code`, which starts at a symbol or at the start of its section. Every byte is in one item.
    fn scan(&self, code: &[u8], sink: &mut impl Sink) -> Result;

    /// Which processor or feature would decode `bytes`, as the end of a sentence.
    fn advice(&self, _bytes: &[u8]) -> Option<String> {
        None
    }

    /// The names of the relocations that `r_type` stands for.
    fn relocation_names(&self, kind: u32) -> Vec<String>;

    /// Writes the directives that `--source` starts with.
    fn source_header(&self, _elf: Option<&Elf<'_>>, _out: &mut Output) {}

    /// Whether the assembler makes this section itself, so that `--source` leaves it out.
    fn is_generated(&self, _section: &[u8]) -> bool {
        false
    }

    /// Writes `--source` lines for the bytes `block` of `region`, which run from one symbol to the next.
    /// Returns the relocations that those lines stand for; the others become `.reloc`.
    fn source_code(
        &self,
        region: &Region<'_>,
        block: Range<usize>,
        names: &Names<'_>,
        out: &mut Output,
    ) -> Result<Vec<Relocation>>;
}

/// The input as an ELF file, if it is one and is to be read as one. It must be for `machine`.
pub fn read_elf<'a>(job: &DisJob<'a>, machine: u16) -> Result<Option<Elf<'a>>> {
    if job.args.input_kind != InputKind::Auto || !Elf::recognizes(job.bytes) {
        return Ok(None);
    }
    let elf = Elf::parse(job.bytes).map_err(|error| Failure::Input(format!("{}: {error}", job.name)))?;
    if elf.machine != machine {
        let message = format!(
            "{} is for ELF machine {}, not this target; leave out -triple, or add --input=raw",
            job.name, elf.machine
        );
        return Err(Failure::Input(message));
    }
    Ok(Some(elf))
}

/// Disassembles the job's input in the form that its flags ask for.
pub fn run(
    machine: &impl Machine,
    job: &DisJob<'_>,
    elf: Option<&Elf<'_>>,
    out: &mut Output,
    diagnostics: &mut Diagnostics,
) -> Result {
    let args = job.args;
    let is_hex = args.input_kind == InputKind::Hex
        || (args.input_kind == InputKind::Auto && elf.is_none() && hex::looks_like_text(job.bytes));
    let mut text = None;
    if is_hex {
        let source = Source::from_bytes(job.name, job.bytes.to_vec())
            .map_err(|error| Failure::Input(format!("{}: {error}", job.name)))?;
        text = Some((hex::parse(&source, machine.endian(), &args.common.limits(), diagnostics)?, source));
    }
    let regions = match elf {
        Some(elf) => region::of_elf(elf, job)?,
        None => vec![Region::raw(text.as_ref().map_or(job.bytes, |(hex, _)| &hex.bytes), args)],
    };
    match &text {
        _ if args.json => regions.iter().try_for_each(|region| json::write(machine, job, region, out)),
        _ if args.source => source::write(machine, elf, &regions, out),
        Some((hex, source)) => lines::write(machine, args, &regions[0], (hex, source), out, diagnostics),
        None => listing::write(machine, job, elf, &regions, out),
    }
}
