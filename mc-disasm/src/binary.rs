//! A loaded input, and the way from it to each form.

use std::fmt;
use std::ops::Range;

use mc_core::{Diagnostics, Source};
use mc_object::elf::read::Elf;

use crate::addresses::Addresses;
use crate::error::{Error, Result};
use crate::firmware::{self, Firmware, Piece};
use crate::function::{self, Function};
use crate::hex::{self, Hex};
use crate::image::Image;
use crate::input::{Format, Job};
use crate::machine::Machine;
use crate::options::Form;
use crate::output::Output;
use crate::region::{self, Region};
use crate::source::{self, Program, SourceSyntax};
use crate::subject::Subject;
use crate::{graph, json, lines, listing, survey};

/// The machine code of an ELF file, an image or hex text.
pub struct Binary<'a> {
    pub(crate) code: Box<dyn AnyCode + 'a>,
    job: Job<'a>,
}

impl<'a> Binary<'a> {
    /// For a target's [`load`](crate::driver::Driver::load). `elf` is from [`Job::elf`].
    pub fn new(
        mut machine: impl SourceSyntax + 'a,
        job: Job<'a>,
        elf: Option<Elf<'a>>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        let is_wide = elf.as_ref().is_some_and(|elf| elf.is_64);
        let mut addresses = Addresses::new(job.options, if is_wide { 64 } else { machine.address_bits() })?;
        let mut bytes = job.input.bytes();
        let mut text = None;
        let mut pieces = Vec::new();
        if job.format == Format::Text {
            let source = job.source()?;
            if firmware::recognizes(source.text()) {
                let firmware = firmware::read(&source, &machine, &addresses, diagnostics)?;
                return Self::of_firmware(machine, job, firmware, diagnostics);
            }
            let mut hex = hex::parse(&source, machine.endian(), &job.options.limits, diagnostics)?;
            hex.check_order(&machine, &source, diagnostics)?;
            bytes = job.input.keep(std::mem::take(&mut hex.bytes));
            let runs = listed_runs(&mut hex, bytes.len(), &job, &addresses, diagnostics);
            if let [(_, address)] = runs[..] {
                addresses.base = Some(address);
            } else {
                pieces.extend(
                    runs.into_iter().map(|(run, address)| Piece::code(".text", address, &bytes[run])),
                );
            }
            // Names need a listing with addresses.
            text = job.options.symbols.is_empty().then_some((hex, source));
        }
        let image = if let Some(elf) = elf {
            let is_wanted = survey::is_wanted_for_file(&job, &elf);
            survey::image(&mut machine, &job, elf, survey::Plan { is_raw: false, is_wanted })?
        } else if !pieces.is_empty() {
            let is_wanted = survey::is_wanted(&job, false, bytes.len());
            let elf = Firmware::new(pieces).into_elf(&machine, &job);
            survey::image(&mut machine, &job, elf, survey::Plan { is_raw: true, is_wanted })?
        } else {
            let address = addresses.of_raw(&job)?;
            let is_first = job.format == Format::Raw && job.window.offset == 0;
            let is_misread = is_first && warn_if_misread(&machine, &job, bytes, diagnostics);
            let is_program = addresses.base.is_some() && job.format == Format::Raw && !is_misread;
            let is_wanted = job.window.is_whole() && survey::is_wanted(&job, is_program, bytes.len());
            if is_wanted || !job.options.symbols.is_empty() {
                let mut elf = Firmware::new(vec![Piece::code("", address, bytes)]).into_elf(&machine, &job);
                elf.is_fixed = addresses.base.is_some();
                survey::image(&mut machine, &job, elf, survey::Plan { is_raw: true, is_wanted })?
            } else {
                Image::raw(bytes, address, addresses.base.is_some())
            }
        };
        Ok(Self { code: Box::new(Code { machine, job, addresses, image, bytes, text }), job })
    }

    /// Like [`Self::new`], for an image that the target has taken out of a container of its own.
    pub fn of_firmware(
        mut machine: impl SourceSyntax + 'a,
        job: Job<'a>,
        mut firmware: Firmware<'a>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        let addresses = Addresses::new(job.options, machine.address_bits())?;
        if let Some(base) = addresses.base.filter(|_| firmware.has_addresses) {
            firmware.move_to(base);
        }
        let is_misread = !firmware.has_known_processor
            && warn_if_misread(&machine, &job, firmware.main_code(), diagnostics);
        let is_program = firmware.has_addresses && !is_misread;
        let elf = firmware.into_elf(&machine, &job);
        let is_wanted = survey::is_wanted(&job, is_program, survey::code_size(&elf));
        let image = survey::image(&mut machine, &job, elf, survey::Plan { is_raw: true, is_wanted })?;
        Ok(Self { code: Box::new(Code { machine, job, addresses, image, bytes: &[], text: None }), job })
    }

    /// The file's headers, sections and symbols, if it is an ELF file.
    pub fn elf(&self) -> Option<&Elf<'_>> {
        self.code.elf()
    }

    /// The functions that the options select, by section and address, and cut to their start and stop. Symbols tell them apart, so code that
    /// has none is one function without a name.
    pub fn functions(&self) -> Result<Vec<Function<'_>>> {
        self.code.functions()
    }

    /// The first function that has this name among its own. To look at many, take them from [`Self::functions`].
    pub fn function(&self, name: &str) -> Result<Function<'_>> {
        let found = self.functions()?.into_iter().find(|function| function.is_called(name));
        found.ok_or_else(|| Error::Input(format!("{} has no function '{name}'", self.job.input.name())))
    }

    /// Writes what the options select, and flushes `out`. Hex that decodes to nothing goes to `diagnostics`.
    pub fn write(&self, form: Form, out: &mut Output<'_>, diagnostics: &mut Diagnostics) -> Result {
        self.code.write(form, out, diagnostics)?;
        self.job.options.finish(self.job.input.name(), out, diagnostics)
    }
}

/// The stretches of a pasted listing's `size` bytes, each with its address. It has none if the options give one.
fn listed_runs(
    hex: &mut Hex,
    size: usize,
    job: &Job<'_>,
    addresses: &Addresses,
    diagnostics: &mut Diagnostics,
) -> Vec<(Range<usize>, u64)> {
    if addresses.base.is_some() || !hex.is_placed() {
        hex.runs.clear();
    }
    let ends = hex.runs.iter().skip(1).map(|(start, _)| *start).chain([size]);
    let fitted = hex.runs.iter().zip(ends).map(|(&(start, listed), end)| {
        let first = addresses.fit("", listed).ok()?;
        addresses.fit("", first.checked_add((end - start - 1) as u64)?).ok()?;
        Some((start..end, first))
    });
    let runs: Vec<_> = fitted.collect::<Option<_>>().unwrap_or_else(|| {
        diagnostics
            .push(job.warning("its addresses are too wide for this target, so they count from 0 here"));
        Vec::new()
    });
    hex.runs = runs.iter().map(|(run, address)| (run.start, *address)).collect();
    runs
}

/// Says so if other options would read much more of `image`.
fn warn_if_misread(
    machine: &impl Machine,
    job: &Job<'_>,
    image: &[u8],
    diagnostics: &mut Diagnostics,
) -> bool {
    let Some(options) = machine.better_reading(image) else { return false };
    diagnostics
        .push(job.warning(format_args!("much of it decodes to nothing; it reads as code with {options}")));
    true
}

impl fmt::Debug for Binary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Binary").field("input", self.job.input).finish_non_exhaustive()
    }
}

/// [`Code`] of any machine.
pub(crate) trait AnyCode: Send + Sync {
    fn elf(&self) -> Option<&Elf<'_>>;
    fn functions(&self) -> Result<Vec<Function<'_>>>;
    fn write(&self, form: Form, out: &mut Output<'_>, diagnostics: &mut Diagnostics) -> Result;
}

struct Code<'a, M> {
    machine: M,
    job: Job<'a>,
    addresses: Addresses,
    image: Image<'a>,
    /// Those of the input, or those that its hex text stands for.
    bytes: &'a [u8],
    text: Option<(Hex, Source)>,
}

impl<M: SourceSyntax> Code<'_, M> {
    fn regions(&self) -> Result<Vec<Region<'_>>> {
        if let Some(elf) = self.image.elf() {
            return region::of_elf(elf, &self.job, &self.addresses, false);
        }
        if let Some(layout) = self.image.layout() {
            let mut regions = region::of_elf(layout, &self.job, &self.own_addresses(), false)?;
            for region in &mut regions {
                region.section.take_if(|(_, section)| section.name.is_empty());
            }
            return Ok(regions);
        }
        let address = self.addresses.of_raw(&self.job)?;
        let part = self.job.window.part(&self.machine, self.bytes, address, &self.addresses);
        let region = Region::raw(self.bytes, address, part, &self.addresses);
        self.addresses.check_end(&self.job, &region)?;
        Ok(vec![region])
    }

    /// The options for the image's sections. Those of a raw one lie at the base already.
    fn own_addresses(&self) -> Addresses {
        let mut addresses = self.addresses;
        addresses.base.take_if(|_| self.image.elf().is_none());
        addresses
    }

    fn subject(&self, is_traced: bool) -> Subject<'_, M> {
        let tracer = if is_traced { self.machine.tracer(&self.image) } else { None };
        Subject { machine: &self.machine, job: self.job, image: &self.image, tracer }
    }

    fn write_source(&self, out: &mut Output<'_>, diagnostics: &mut Diagnostics) -> Result {
        if self.job.options.demangle {
            return Err(Error::Options(
                "source keeps the names that a file has; leave out --demangle".into(),
            ));
        }
        let Self { machine, job, image, .. } = self;
        match image.layout() {
            Some(object) if object.is_relocatable => {
                source::write_selected(machine, job, &self.addresses, object.clone(), out)
            }
            Some(file) => {
                Program { machine, job, addresses: self.own_addresses(), image }.write(file, out, diagnostics)
            }
            None => source::write_raw(machine, &self.regions()?[0], image.is_fixed, out),
        }
    }
}

impl<M: SourceSyntax> AnyCode for Code<'_, M> {
    fn elf(&self) -> Option<&Elf<'_>> {
        self.image.elf()
    }

    fn functions(&self) -> Result<Vec<Function<'_>>> {
        Ok(function::find(self.subject(true), self.regions()?))
    }

    fn write(&self, form: Form, out: &mut Output<'_>, diagnostics: &mut Diagnostics) -> Result {
        let subject = || self.subject(!self.job.options.no_names);
        match (form, &self.text) {
            (Form::Listing, None) => listing::write(&subject(), &self.regions()?, out, diagnostics),
            (Form::Listing, Some((hex, source))) => {
                let subject = self.subject(false);
                let regions = self.regions()?;
                regions
                    .iter()
                    .try_for_each(|region| lines::write(&subject, region, hex, source, out, diagnostics))
            }
            (Form::Json, _) => json::write(&subject(), &self.regions()?, out),
            (Form::Source, _) => self.write_source(out, diagnostics),
            (Form::Graph, _) => graph::write_selected(&self.subject(true), &self.regions()?, out),
            (Form::GraphFrom(address), _) => {
                let address = self.addresses.fit("--cfg", address)?;
                graph::write_from(&subject(), &self.regions()?, address, out)
            }
        }
    }
}
