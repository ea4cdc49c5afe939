//! One processor of any target, with a call for each whole job.

use std::fmt;
use std::sync::{Arc, OnceLock};

use mc_core::{Diagnostics, Endian, Severity, Source};
use mc_disasm::driver::{AsmOptions, Assembler, Driver, Job};
use mc_disasm::{FindFunctions, Form, Format, HexBytes, Input, Options, Result, Stepper, Syntax};
use mc_object::backend::Mode;
use mc_object::{Annotations, Output};
use mc_syntax::{Listing, ListingParts};

use crate::{Program, Registry};

/// A checked choice of processor and spelling. It is what a layer for another language wraps: its calls are the
/// same for every target, and none of them reads a file.
///
/// ```
/// use mc_core::{Diagnostics, Source};
/// use mc_disasm::Options;
/// use mc_targets::{Processor, Registry};
///
/// let mut options = Options::default();
/// options.target.triple = Some("mips".into());
/// let cpu = Processor::new(Registry::default(), options)?;
/// let diagnostics = &mut Diagnostics::new();
/// let code = cpu.assemble(&Source::new("patch", "lw $2, 8($sp)"), 0x1000, |_| None, diagnostics)?;
/// let load = cpu.open(code, 0x1000, diagnostics)?.all_records().next().ok_or("no code")??;
/// let fields: Vec<_> = load.fields.iter().map(|field| (field.name, field.value)).collect();
/// assert_eq!(fields, [("fixed", 0x23), ("base", 29), ("rt", 2), ("offset", 8)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Processor {
    registry: Registry,
    driver: &'static dyn Driver,
    options: Options,
    stepper: Option<Arc<dyn Stepper>>,
    /// Made on first use, as a processor that only decodes may be one that no ABI assembles for.
    assembler: OnceLock<Assembler>,
}

/// Bytes from [`Processor::assemble_to_open`].
#[derive(Clone, Debug)]
pub struct Assembled {
    code: Vec<u8>,
    address: u64,
    modes: Vec<(u64, Mode)>,
}

impl Assembled {
    /// The machine code, or a module's binary form.
    pub fn code(&self) -> &[u8] {
        &self.code
    }
}

impl fmt::Debug for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Processor").field(&self.options.target).finish()
    }
}

impl Processor {
    /// How much stack a call may need, as parsers recurse up to the default limit on nesting.
    pub const STACK: usize = 4 << 20;

    /// The processor that `options` name. They must have a triple.
    pub fn new(registry: Registry, mut options: Options) -> Result<Self> {
        let driver = registry.by_triple(options.target.triple.as_deref().unwrap_or_default())?;
        options.find_functions = FindFunctions::Never;
        options.format = Some(Format::Raw);
        let nothing = Input::new("", &[]);
        registry.disassembler_for(&Job::new(&nothing, &options), Form::Listing)?;
        driver.check_target(&options.target)?;
        let stepper = driver.stepper(&options)?;
        Ok(Self { registry, driver, options, stepper, assembler: OnceLock::new() })
    }

    /// Its target.
    pub fn driver(&self) -> &'static dyn Driver {
        self.driver
    }

    /// What it was made from.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The way to single instructions. R600 has none, as control flow decides what a word means, and nor has a
    /// language of whole modules. [`Self::open`] reads those.
    #[inline]
    pub fn stepper(&self) -> Option<&Arc<dyn Stepper>> {
        self.stepper.as_ref()
    }

    /// Options for [`Registry::assemble`] that name this processor, and let the source read no file.
    pub fn asm_options(&self, output: Output) -> AsmOptions {
        let mut options = AsmOptions::new(output);
        options.target = self.options.target.clone();
        // The others only tell a disassembler what its input is.
        options.target.features.retain(|feature| self.driver.assembles_with(feature));
        options.reads_objdump_text = self.options.syntax == Syntax::Gnu;
        options.syntax = self.syntax_options(output);
        options
    }

    /// The bytes of `source` when it lies at `address`, or a module's binary form. `resolver` gives the address
    /// of each symbol that machine code does not define, and a bare number as a branch target is an address.
    pub fn assemble(
        &self,
        source: &Source,
        address: u64,
        mut resolver: impl FnMut(&str) -> Option<u64>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>> {
        let Some(base) = self.base(address)? else {
            return Ok(self
                .registry
                .assemble(source, &self.asm_options(Output::Object), diagnostics)?
                .concat());
        };
        let code = self.assembler()?(
            source,
            &self.syntax_options(Output::Flat { base }),
            &mut resolver,
            diagnostics,
        )?;
        diagnostics.check()?;
        Ok(code)
    }

    /// Like [`Self::assemble`] with no resolver. The result also knows where the source changes the processor, as
    /// `.set micromips` does, so that [`Self::open_assembled`] reads the instructions that were written.
    pub fn assemble_to_open(
        &self,
        source: &Source,
        address: u64,
        diagnostics: &mut Diagnostics,
    ) -> Result<Assembled> {
        let Some(base) = self.base(address)? else {
            let code = self.assemble(source, address, |_| None, diagnostics)?;
            return Ok(Assembled { code, address, modes: Vec::new() });
        };
        let mut parts = ListingParts::default();
        parts.source = false;
        parts.symbols = false;
        parts.expansions = true;
        let listing = Listing::new(parts);
        let mut options = self.syntax_options(Output::Flat { base });
        options.listing = Some(listing.clone());
        let code = self.assembler()?(source, &options, &mut |_| None, diagnostics)?;
        diagnostics.check()?;
        let modes = listing.modes();
        // The source may give its own address.
        let address = modes.first().map_or(address, |(first, _)| *first);
        Ok(Assembled { code, address, modes })
    }

    /// Reads what [`Self::assemble_to_open`] made, as one program for each stretch that has one processor.
    pub fn open_assembled<'a>(
        &'a self,
        assembled: &'a Assembled,
        diagnostics: &'a mut Diagnostics,
    ) -> impl Iterator<Item = Result<Arc<Program>>> {
        let Assembled { code, address, modes } = assembled;
        let start = move |index: usize| match modes.get(index) {
            _ if index == 0 => 0,
            Some((first, _)) => first.saturating_sub(*address).min(code.len() as u64) as usize,
            None => code.len(),
        };
        (0..modes.len().max(1)).map(move |index| {
            let mut options = self.options_at(address + start(index) as u64)?;
            if let Some((_, mode)) = modes.get(index) {
                options.target.cpu = Some(mode.cpu.into());
                options.target.set_features(&mode.features);
            }
            let stretch = code[start(index)..start(index + 1)].to_vec();
            Program::open(&self.registry, "<code>", stretch, options, diagnostics)
        })
    }

    /// Looks for mistakes in `source`.
    pub fn check(&self, source: &Source, diagnostics: &mut Diagnostics) -> Result {
        let mut options = self.asm_options(Output::Object);
        options.only_check = true;
        self.registry.assemble(source, &options, diagnostics).map(drop)
    }

    /// A module laid out anew, with its comments.
    pub fn format(&self, source: &Source, diagnostics: &mut Diagnostics) -> Result<String> {
        if self.driver.module_ending().is_none() {
            return Err(self.driver.refusal(&"formatting"));
        }
        let mut options = self.asm_options(Output::Text(Annotations::empty()));
        options.flags.extend(self.driver.format_flag().map(str::to_owned));
        let pieces = self.registry.assemble(source, &options, diagnostics)?;
        Ok(String::from_utf8_lossy(&pieces.concat()).into_owned())
    }

    /// Reads bare machine code that lies at `address`, or a module.
    pub fn open(&self, code: Vec<u8>, address: u64, diagnostics: &mut Diagnostics) -> Result<Arc<Program>> {
        Program::open(&self.registry, "<code>", code, self.options_at(address)?, diagnostics)
    }

    /// Reads a pasted listing of machine code, at its own addresses.
    pub fn open_listing(&self, listing: &Source, diagnostics: &mut Diagnostics) -> Result<Arc<Program>> {
        let mut options = self.options.clone();
        options.format = Some(Format::Text);
        Program::open(&self.registry, listing.name(), listing.text().into(), options, diagnostics)
    }

    /// Source that [`Self::assemble`] turns back into `code`.
    pub fn source_of(&self, code: &[u8], address: u64, diagnostics: &mut Diagnostics) -> Result<String> {
        self.registry.text(&Input::new("<code>", code), Form::Source, &self.options_at(address)?, diagnostics)
    }

    /// The bytes of hex text in any form that `mc-dis` reads. Machine code that decodes to nothing is a warning
    /// at its place in the text.
    pub fn read_hex(&self, hex: &Source, diagnostics: &mut Diagnostics) -> Result<HexBytes> {
        let endian = self.stepper().map_or(Endian::Little, |stepper| stepper.endian());
        let mut read = mc_disasm::read_hex(hex, endian, &self.options.limits, diagnostics)?;
        if self.driver.module_ending().is_some() {
            read.address = None;
        } else {
            let mut options = self.options.clone();
            options.format = Some(Format::Text);
            let input = Input::new(hex.name(), hex.text());
            let mut found = diagnostics.emptied().with_warnings_as(None);
            let binary = self.registry.load(&input, &options, &mut found);
            // Only the decoder can tell that the byte order is open, and that stays an error.
            let is_refused = found.check().is_err();
            if let Ok(binary) = binary {
                // Only its diagnostics are wanted.
                _ = binary.write(
                    Form::Listing,
                    &mut mc_disasm::Output::new(&mut std::io::sink()),
                    &mut found,
                );
            }
            for mut diagnostic in found.as_slice().iter().cloned() {
                if !is_refused {
                    diagnostic.severity = Severity::Warning;
                }
                diagnostics.push(diagnostic);
            }
            if is_refused {
                return Err(mc_core::Failed.into());
            }
        }
        Ok(read)
    }

    fn assembler(&self) -> Result<&Assembler> {
        if let Some(assembler) = self.assembler.get() {
            return Ok(assembler);
        }
        let mut options = self.asm_options(Output::Flat { base: 0 });
        options.has_base = true;
        let assembler = self.driver.assembler(&options)?;
        Ok(self.assembler.get_or_init(|| assembler))
    }

    fn syntax_options(&self, output: Output) -> mc_syntax::Options {
        let mut options = mc_syntax::Options::new(output);
        options.limits = self.options.limits;
        options.read_files = false;
        options
    }

    fn options_at(&self, address: u64) -> Result<Options> {
        let mut options = self.options.clone();
        options.base = self.base(address)?;
        // A module has its own header.
        options.format.take_if(|_| options.base.is_none());
        Ok(options)
    }

    /// `None` for a module, which lies nowhere.
    fn base(&self, address: u64) -> Result<Option<u64>> {
        match self.driver.module_ending() {
            None => Ok(Some(address)),
            Some(_) if address == 0 => Ok(None),
            Some(_) => Err(self.driver.refusal(&"an address")),
        }
    }
}
