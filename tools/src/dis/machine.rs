//! What listings, JSON, graphs and source need from a target that has machine code.

use std::ops::Range;

use mc_core::{
    DecodeError, Diagnostic, Diagnostics, Endian, Failed, InstPrinter, InstrInfo, MCInst, Source, SymbolId,
    TextBuf,
};
use mc_object::SectionType;
use mc_object::elf::read::{Elf, Relocation, Section, Symbol};

use super::addresses::Addresses;
use super::graph::{self, Graph};
use super::image::{Image, Note};
use super::job::{DisJob, Format, Window};
use super::region::{self, Block, Region};
use super::shortcut::Shortcut;
use super::source::{self, Loss, Names};
use super::{demangle, hex, json, lines, listing};
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::{input, parallel};

/// What a machine must know besides an instruction to read it: for MIPS its encoding, and for R600
/// how far it lies into its program.
pub type Setting = usize;

/// One thing that a machine finds in code.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Inst(&'a MCInst, Setting),
    /// Bytes that mean something but are no instruction, such as literals, with their text.
    /// With no bytes, it is a heading.
    Other(&'a [u8]),
    /// Bytes that decode to nothing. The function says which processor or feature would decode them.
    Undecoded(DecodeError, &'a dyn Fn() -> Option<String>),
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

/// Follows the values in registers through a range of a region. It gives notes in order of offset.
pub type Tracer<'a> = Box<dyn Fn(&Region<'_>, Range<usize>) -> Vec<Note> + Sync + 'a>;

pub trait Machine: Sync + Sized {
    /// What starts a comment.
    const COMMENT: &'static str;
    /// Whether a linker reads a relocation together with a later one, so that their order matters.
    const HAS_PAIRED_RELOCATIONS: bool = false;

    fn info(&self, setting: Setting) -> &impl InstrInfo;
    fn printer(&self, setting: Setting) -> &impl InstPrinter;
    fn endian(&self) -> Endian;
    /// The width that addresses wrap to.
    fn address_bits(&self) -> u32;

    /// Decodes `code`, which starts at a boundary and follows `symbol`. Every byte is in one item.
    fn scan(&self, code: &[u8], symbol: Option<&Symbol<'_>>, sink: &mut impl Sink) -> Result;

    /// The first place in `code`, from `wanted` on, where [`Self::scan`] can start; or else its length.
    fn boundary(&self, code: &[u8], symbol: Option<&Symbol<'_>>, wanted: usize) -> usize;

    /// Where an instruction branches to or calls.
    fn target(&self, inst: &MCInst, address: u64, setting: Setting) -> Option<u64>;

    /// Whether the code after `symbol` is all words that mean the same wherever they stand.
    fn has_words(&self, _symbol: Option<&Symbol<'_>>) -> bool {
        false
    }

    /// For listing that many bytes of such words.
    fn shortcut(&self, _size: usize) -> Option<Box<dyn Shortcut<Self> + '_>> {
        None
    }

    fn tracer<'a>(&'a self, _image: &'a Image<'a>) -> Option<Tracer<'a>> {
        None
    }

    /// For each of `regions`, the offsets that data points to, in order. A jump through a table may lead there.
    fn pointed_at(&self, _image: &Image<'_>, regions: &[Region<'_>]) -> Vec<Vec<usize>> {
        vec![Vec::new(); regions.len()]
    }

    /// The control-flow graph of the bytes `range`.
    fn graph(
        subject: &Subject<'_, Self>,
        region: &Region<'_>,
        range: Range<usize>,
        pointed_at: &[usize],
    ) -> Result<Graph> {
        graph::of_code(subject, region, range, pointed_at)
    }

    /// The names of the relocations that `r_type` stands for.
    fn relocation_names(&self, kind: u32) -> Vec<String>;

    /// Writes the directives that `--source` starts with.
    fn source_header(&self, elf: Option<&Elf<'_>>, text: &mut TextBuf);

    /// By section and relocation: how far past its symbol it reaches, if that is certain.
    fn addends(&self, object: &Elf<'_>) -> Vec<Vec<Option<i64>>>;

    /// Whether `section` says what all of its object needs, such as the processor.
    fn describes_object(&self, _section: &Section<'_>) -> bool {
        false
    }

    /// The indices of the sections that the header's directives give back, so that `--source` leaves them out.
    fn generated_sections(&self, _object: &Elf<'_>) -> Vec<usize> {
        Vec::new()
    }

    /// The operand of `.comm` for an alignment of that many bytes.
    fn common_alignment(bytes: u64) -> u64 {
        bytes
    }

    /// Defines the symbols of one place. If `code` follows them, it also writes the directives that that needs.
    fn source_labels(
        &self,
        labels: &[(SymbolId, &Symbol<'_>)],
        _code: Option<&Block<'_, '_>>,
        names: &Names<'_>,
        text: &mut TextBuf,
    ) {
        labels.iter().for_each(|(label, _)| names.define(*label, text));
    }

    /// Assembles the `source` of `object`, as a user would.
    fn assemble(
        &self,
        object: &Elf<'_>,
        source: &Source,
        options: &mc_syntax::Options,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>, Failed>;

    /// Fails unless the headers of an object and of what its source assembles to mean the same.
    fn compare_headers(&self, old: &Elf<'_>, new: &Elf<'_>) -> Result<(), Loss>;

    /// The bits of a symbol's `st_other` that say more than the header of its `object` does.
    fn marks_that_matter(&self, _object: &Elf<'_>, symbol: &Symbol<'_>) -> u8 {
        symbol.other
    }

    /// Whether a linker treats sections of these types alike.
    fn is_same_section_type(&self, old: SectionType, new: SectionType) -> bool {
        old == new
    }

    /// Writes `--source` lines for the selected part of `block`.
    /// Returns the relocations that those lines stand for; the others become `.reloc`.
    fn source_code(
        &self,
        region: &Region<'_>,
        block: &Block<'_, '_>,
        names: &Names<'_>,
        out: &mut Output,
    ) -> Result<Vec<Relocation>>;
}

/// An input that is being disassembled, with all that is known about it.
pub struct Subject<'a, M> {
    pub machine: &'a M,
    pub job: &'a DisJob<'a>,
    pub image: &'a Image<'a>,
    pub addresses: Addresses,
    tracer: Option<Tracer<'a>>,
}

impl<M: Machine> Subject<'_, M> {
    pub fn notes(&self, region: &Region<'_>, range: Range<usize>) -> Vec<Note> {
        self.tracer
            .as_ref()
            .filter(|_| u32::try_from(range.end).is_ok())
            .map_or(Vec::new(), |trace| trace(region, range))
    }

    /// Has `write` write each span of `region`, given its notes. Large regions use several threads.
    pub fn write_spans(
        &self,
        region: &Region<'_>,
        out: &mut Output,
        write: impl Fn(Range<usize>, &[Note], &mut Output) -> Result + Sync,
    ) -> Result {
        let work = |span: &region::Span, out: &mut Output| {
            let written = write(span.own.clone(), &self.notes(region, span.around.clone()), out);
            self.job.run.progress.advance(region.selected_in(&span.own));
            written
        };
        parallel::in_order(&region.spans(self.machine), parallel::STACK, out, work, |written| written)
    }
}

/// The input as an ELF file, if it is one and is to be read as one. It must be for `machine`.
pub fn read_elf<'a>(
    job: &DisJob<'a>,
    machine: u16,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Elf<'a>>> {
    if job.format != Format::Elf {
        return Ok(None);
    }
    let elf = Elf::parse(job.bytes).map_err(|error| Failure::of(job.name, error))?;
    if elf.machine != machine {
        return Err(Failure::Input(format!(
            "{} is for ELF machine {}, not this target; leave out -triple, or add --input=raw",
            job.name, elf.machine
        )));
    }
    if let Some(error) = &elf.section_error {
        diagnostics.push(Diagnostic::warning(format!("{}: {error}; reading its segments instead", job.name)));
    }
    Ok(Some(elf))
}

/// The part of raw `bytes` that this window lists.
fn to_list(machine: &impl Machine, bytes: &[u8], window: Window<'_>) -> Range<usize> {
    // Both the overlap and what is left over are longer than a branch reaches.
    let overlap = window.overlap.map(|overlap| {
        let margin = bytes.len() / 64;
        let start = machine.boundary(bytes, None, bytes.len() - 2 * margin);
        overlap.get_or_init(|| start..start + machine.boundary(&bytes[start..], None, margin))
    });
    window.listed..overlap.map_or(bytes.len(), |overlap| overlap.end)
}

fn raw_region<'a>(
    machine: &impl Machine,
    job: &DisJob<'_>,
    bytes: &'a [u8],
    addresses: &Addresses,
) -> Result<Region<'a>> {
    let address = addresses.of_raw(job.name, job.window.offset)?;
    let mut window = job.window;
    // Well before the end of this window, `--stop` makes it the last one.
    if addresses
        .stop
        .is_some_and(|stop| stop.saturating_sub(address) < (bytes.len() - bytes.len() / 64) as u64)
    {
        window.overlap = None;
    }
    let region = Region::raw(bytes, address, to_list(machine, bytes, window), addresses);
    addresses.check_end(job.name, &region)?;
    Ok(region)
}

/// Disassembles the job's input in the form that its flags ask for.
pub fn run<M: Machine>(
    machine: &M,
    job: &DisJob<'_>,
    elf: Option<Elf<'_>>,
    out: &mut Output,
    diagnostics: &mut Diagnostics,
) -> Result {
    let (args, mut names) = (job.args, Vec::new());
    let elf = match elf {
        Some(elf) if args.demangle => Some(demangle::with_names(elf, job, &mut names)?),
        elf => elf,
    };
    let mut text = None;
    if job.format == Format::Text {
        let source = input::source(job.name, hex::without_colours(job.bytes).into_owned())?;
        text = Some((hex::parse(&source, machine.endian(), &args.common.limits(), diagnostics)?, source));
    }
    let bytes = text.as_ref().map_or(job.bytes, |(hex, _)| &hex.bytes);
    let bits = if elf.as_ref().is_some_and(|elf| elf.is_64) { 64 } else { machine.address_bits() };
    let addresses = Addresses::new(args, bits)?;
    let elf = match elf {
        Some(elf) if args.source => return source::write_elf(machine, job, &addresses, elf, out),
        elf => elf,
    };
    let regions = match &elf {
        Some(elf) => region::of_elf(elf, job, &addresses)?,
        None => vec![raw_region(machine, job, bytes, &addresses)?],
    };
    if args.source {
        return source::write_raw(machine, &regions[0], out);
    }
    let image = match &elf {
        Some(elf) => Image::of_elf(elf),
        None => Image::raw(bytes, regions[0].address, addresses.base.is_some()),
    };
    let tracer = if args.no_names { None } else { machine.tracer(&image) };
    let subject = Subject { machine, job, image: &image, addresses, tracer };
    match &text {
        _ if args.graph.is_some() => graph::write_code(&subject, &regions, out),
        _ if args.json => regions.iter().try_for_each(|region| json::write(&subject, region, out)),
        Some((hex, source)) => lines::write(machine, args, &regions[0], (hex, source), out, diagnostics),
        None => listing::write(&subject, &regions, out),
    }
}
