//! A loaded input, and the way from it to each form.

use std::fmt;

use mc_core::{Diagnostics, Source};
use mc_object::elf::read::{Elf, Symbol};

use crate::addresses::Addresses;
use crate::error::{Error, Result};
use crate::function::{self, Function};
use crate::hex::{self, Hex};
use crate::image::Image;
use crate::input::{Format, Job};
use crate::options::Form;
use crate::output::Output;
use crate::region::{self, Region};
use crate::source::{self, SourceSyntax};
use crate::subject::Subject;
use crate::{demangle, graph, json, lines, listing};

/// The machine code of an ELF file, an image or hex text.
pub struct Binary<'a> {
    pub(crate) code: Box<dyn AnyCode + 'a>,
    job: Job<'a>,
}

impl<'a> Binary<'a> {
    /// For a target's [`load`](crate::driver::Driver::load). `elf` is from [`Job::elf`].
    pub fn new(
        machine: impl SourceSyntax + 'a,
        job: Job<'a>,
        elf: Option<Elf<'a>>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        let is_wide = elf.as_ref().is_some_and(|elf| elf.is_64);
        let addresses = Addresses::new(job.options, if is_wide { 64 } else { machine.address_bits() })?;
        let mut bytes = job.input.bytes();
        let mut text = None;
        if job.format == Format::Text {
            let source = job.source()?;
            let mut hex = hex::parse(&source, machine.endian(), &job.options.limits, diagnostics)?;
            bytes = job.input.keep(std::mem::take(&mut hex.bytes));
            text = Some((hex, source));
        }
        let image = match elf {
            Some(mut elf) => {
                for stub in machine.stubs() {
                    elf.symbols.push(Symbol { name: job.input.keep(stub.name.clone()), ..stub.symbol });
                }
                if job.options.demangle {
                    demangle::all_names(&mut elf, &job)?;
                }
                Image::of_elf(elf)
            }
            None => Image::raw(bytes, addresses.of_raw(&job)?, addresses.base.is_some()),
        };
        Ok(Self { code: Box::new(Code { machine, job, addresses, image, bytes, text }), job })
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
        let address = self.addresses.of_raw(&self.job)?;
        let part = self.job.window.part(&self.machine, self.bytes, address, &self.addresses);
        let region = Region::raw(self.bytes, address, part, &self.addresses);
        self.addresses.check_end(&self.job, &region)?;
        Ok(vec![region])
    }

    fn subject(&self, is_traced: bool) -> Subject<'_, M> {
        let tracer = if is_traced { self.machine.tracer(&self.image) } else { None };
        Subject { machine: &self.machine, job: self.job, image: &self.image, tracer }
    }

    fn write_source(&self, out: &mut Output<'_>) -> Result {
        if self.job.options.demangle {
            return Err(Error::Options(
                "source keeps the names that a file has; leave out --demangle".into(),
            ));
        }
        let Some(mut elf) = self.image.elf().cloned() else {
            return source::write_raw(&self.machine, &self.regions()?[0], out);
        };
        elf.symbols.truncate(elf.symbols.len() - self.machine.stubs().len());
        source::write_elf(&self.machine, &self.job, &self.addresses, elf, out)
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
            (Form::Listing, None) => listing::write(&subject(), &self.regions()?, out),
            (Form::Listing, Some((hex, source))) => {
                lines::write(&self.subject(false), &self.regions()?[0], hex, source, out, diagnostics)
            }
            (Form::Json, _) => json::write(&subject(), &self.regions()?, out),
            (Form::Source, _) => self.write_source(out),
            (Form::Graph, _) => graph::write_selected(&self.subject(true), &self.regions()?, out),
            (Form::GraphFrom(address), _) => {
                let address = self.addresses.fit("--cfg", address)?;
                graph::write_from(&subject(), &self.regions()?, address, out)
            }
        }
    }
}
