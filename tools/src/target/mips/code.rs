//! Decoding MIPS code, which may switch between the standard encoding and microMIPS at a symbol.

use std::sync::{Arc, Mutex};

use mc_core::{
    BranchTarget, DecodeError, Decoder, Diagnostics, Endian, Failed, InstFlags, InstPrinter, InstrInfo,
    MCInst, Source, SubtargetInfo, SymbolId, TextBuf,
};
use mc_object::SectionType;
use mc_object::elf::read::{Elf, Relocation, Section, Symbol};
use target_mips::{Abi, MipsDecoder, MipsPrinter, PrintOptions, Subtarget, elf};

use super::header::{self, Header};
use super::{lines, relocation, source, trace};
use crate::dis::image::Image;
use crate::dis::machine::{Item, Machine, Setting, Sink, Tracer};
use crate::dis::region::{Block, Region};
use crate::dis::shortcut::Shortcut;
use crate::dis::source::{Loss, Names};
use crate::failure::Result;
use crate::output::Output;

pub const STANDARD: Setting = 0;
pub const MICROMIPS: Setting = 1;

pub const EF_MIPS_MICROMIPS: u32 = 0x0200_0000;
const SHT_MIPS_DWARF: SectionType = SectionType(0x7000_001e);

/// The tables of one encoding.
pub struct Encoding {
    pub subtarget: Subtarget,
    pub decoder: MipsDecoder,
    pub printer: MipsPrinter,
    options: PrintOptions,
}

impl Encoding {
    /// Building the tables takes longer than listing most members of an archive, so recent ones are kept.
    pub fn shared(subtarget: Subtarget, options: PrintOptions) -> Arc<Self> {
        static RECENT: Mutex<Vec<Arc<Encoding>>> = Mutex::new(Vec::new());
        let mut recent = RECENT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(known) =
            recent.iter().find(|known| (known.subtarget, known.options) == (subtarget, options))
        {
            return known.clone();
        }
        let (decoder, printer) =
            (MipsDecoder::new(&subtarget), MipsPrinter::with_options(&subtarget, options));
        recent.truncate(15);
        recent.insert(0, Arc::new(Self { subtarget, decoder, printer, options }));
        recent[0].clone()
    }

    /// Decodes the start of `code`, and gives the length of the instruction or of what is none.
    #[inline(always)]
    pub fn next(&self, code: &[u8], inst: &mut MCInst) -> (usize, Result<(), DecodeError>) {
        match self.decoder.decode(code, inst) {
            Ok(size) => (size, Ok(())),
            Err(error @ DecodeError::Invalid { skip }) => (code.len().min(skip.max(1).into()), Err(error)),
            Err(error) => (code.len(), Err(error)),
        }
    }

    /// What would decode `bytes`, as the end of a sentence.
    fn advice(&self, bytes: &[u8]) -> Option<String> {
        let own = self.subtarget;
        let decodes = |other: &Subtarget| {
            MipsDecoder::new(other).decode(bytes, &mut MCInst::default()) == Ok(bytes.len())
        };
        let with_fpu = || own.with_features("-soft-float,-single-float").ok().filter(decodes);
        let cpus = |prefix| {
            let named = Subtarget::cpus().filter(move |name| name.starts_with(prefix));
            let mut cpus: Vec<Subtarget> = named.filter_map(|name| own.with_cpu(name).ok()).collect();
            cpus.sort_by_key(|cpu| !cpu.features().contains(own.features()));
            cpus
        };
        let with_cpu =
            |prefix| cpus(prefix).into_iter().find(decodes).map(|cpu| format!("with -mcpu={}", cpu.cpu()));
        // Nearly any bytes are something in microMIPS, so that would be poor advice.
        let with_extension = |cpu: Subtarget| {
            let mut names = Subtarget::feature_names().filter(|name| *name != "micromips");
            let adds = |other: &Subtarget| other.features() != cpu.features() && decodes(other);
            names.find(|name| cpu.with_features(name).is_ok_and(|other| adds(&other)))
        };
        let with_both = || {
            let newer =
                cpus("mips").into_iter().filter(|cpu| cpu.cpu().ends_with("r5") || cpu.cpu().ends_with("r6"));
            newer
                .into_iter()
                .find_map(|cpu| Some(format!("with -mcpu={} -mattr=+{}", cpu.cpu(), with_extension(cpu)?)))
        };
        let other_order = if own.endian() == Endian::Big { Endian::Little } else { Endian::Big };
        let remedy = (with_fpu().map(|_| "without +soft-float and +single-float".to_owned()))
            .or_else(|| with_cpu("mips"))
            .or_else(|| with_extension(own).map(|name| format!("with -mattr=+{name}")))
            .or_else(|| with_cpu("octeon"))
            .or_else(with_both)
            .or_else(|| decodes(&own.with_endian(other_order)).then(|| "in the other byte order".to_owned()));
        remedy.map(|remedy| format!("it decodes {remedy}"))
    }
}

pub struct Disassembler {
    /// By setting. Without microMIPS code, both are the standard one.
    pub encodings: [Arc<Encoding>; 2],
    /// The setting of code that no symbol leads.
    default: Setting,
    /// Whether symbols say which encoding their code has.
    is_marked: bool,
    /// From `--gp`.
    pub gp: Option<u64>,
}

impl Disassembler {
    /// `wants_micromips` is what the flags say, if anything. It holds for code that no symbol marks.
    pub fn new(
        subtarget: Subtarget,
        wants_micromips: Option<bool>,
        options: PrintOptions,
        file: Option<&Elf<'_>>,
        gp: Option<u64>,
    ) -> Result<Self> {
        let has_marks = file.is_some_and(|file| file.symbols.iter().any(is_micromips));
        let is_announced = file.is_some_and(|file| file.flags & EF_MIPS_MICROMIPS != 0);
        let default = if wants_micromips.unwrap_or(is_announced) { MICROMIPS } else { STANDARD };
        // In a stripped program only the entry point has a symbol, and that must not outweigh the flags.
        let is_bare = file.is_some_and(|file| file.is_stripped && file.dynamic.symbols.is_empty());
        let is_marked =
            has_marks && !(is_bare && wants_micromips.is_some()) || is_announced && wants_micromips.is_none();
        let standard = Encoding::shared(subtarget.with_features("-micromips")?, options);
        let micromips = match subtarget.with_features("+micromips") {
            Ok(subtarget) if is_marked || default == MICROMIPS => Encoding::shared(subtarget, options),
            _ => standard.clone(),
        };
        Ok(Self { encodings: [standard, micromips], default, is_marked, gp })
    }

    pub fn subtarget(&self) -> &Subtarget {
        &self.encodings[STANDARD].subtarget
    }

    pub fn has_micromips(&self) -> bool {
        !Arc::ptr_eq(&self.encodings[STANDARD], &self.encodings[MICROMIPS])
    }

    /// The setting of the code after `symbol`.
    pub fn setting(&self, symbol: Option<&Symbol<'_>>) -> Setting {
        match symbol.filter(|symbol| self.is_marked && symbol.kind != Symbol::OBJECT) {
            _ if !self.has_micromips() => STANDARD,
            Some(symbol) if is_micromips(symbol) => MICROMIPS,
            Some(_) => STANDARD,
            None => self.default,
        }
    }

    #[inline(always)]
    pub fn encoding(&self, setting: Setting) -> &Encoding {
        &self.encodings[setting & 1]
    }
}

pub fn is_micromips(symbol: &Symbol<'_>) -> bool {
    symbol.other & 0xc0 == Symbol::MICROMIPS
}

impl Machine for Disassembler {
    const COMMENT: &'static str = "#";
    const HAS_PAIRED_RELOCATIONS: bool = true;

    #[inline(always)]
    fn info(&self, setting: Setting) -> &impl InstrInfo {
        &self.encoding(setting).subtarget
    }

    #[inline(always)]
    fn printer(&self, setting: Setting) -> &impl InstPrinter {
        &self.encoding(setting).printer
    }

    fn endian(&self) -> Endian {
        self.subtarget().endian()
    }

    fn address_bits(&self) -> u32 {
        if self.subtarget().abi() == Abi::N64 { 64 } else { 32 }
    }

    #[inline]
    fn scan(&self, code: &[u8], symbol: Option<&Symbol<'_>>, sink: &mut impl Sink) -> Result {
        let setting = self.setting(symbol);
        let (encoding, mut inst, mut at) = (self.encoding(setting), MCInst::default(), 0);
        while at < code.len() {
            let (size, decoded) = encoding.next(&code[at..], &mut inst);
            match decoded {
                Ok(()) => sink.take(at..at + size, Item::Inst(&inst, setting))?,
                Err(error) => {
                    let bytes = &code[at..at + size];
                    sink.take(at..at + size, Item::Undecoded(error, &|| encoding.advice(bytes)))?
                }
            }
            at += size;
        }
        Ok(())
    }

    fn boundary(&self, code: &[u8], symbol: Option<&Symbol<'_>>, wanted: usize) -> usize {
        if self.setting(symbol) == STANDARD {
            return wanted.next_multiple_of(4).min(code.len());
        }
        let (mut inst, mut at) = (MCInst::default(), 0);
        while at < wanted.min(code.len()) {
            at += self.encoding(MICROMIPS).next(&code[at..], &mut inst).0;
        }
        at
    }

    #[inline(always)]
    fn target(&self, inst: &MCInst, address: u64, setting: Setting) -> Option<u64> {
        let info = self.info(setting);
        info.desc(inst.opcode())
            .filter(|desc| desc.flags().intersects(InstFlags::BRANCH | InstFlags::CALL))?;
        if let BranchTarget::Address(target) = info.branch_target(inst, address)? {
            Some(target)
        } else {
            None
        }
    }

    fn has_words(&self, symbol: Option<&Symbol<'_>>) -> bool {
        self.setting(symbol) == STANDARD
    }

    fn shortcut(&self, size: usize) -> Option<Box<dyn Shortcut<Self> + '_>> {
        lines::shortcut(self.encoding(STANDARD), self.address_bits(), size)
    }

    fn tracer<'a>(&'a self, image: &'a Image<'a>) -> Option<Tracer<'a>> {
        let layout = trace::Layout::new(self, image);
        Some(Box::new(move |region, range| trace::notes(self, &layout, region, range)))
    }

    fn pointed_at(&self, image: &Image<'_>, regions: &[Region<'_>]) -> Vec<Vec<usize>> {
        let layout = trace::Layout::new(self, image);
        regions.iter().map(|region| layout.pointed_at(region, 0..region.bytes.len()).collect()).collect()
    }

    fn relocation_names(&self, kind: u32) -> Vec<String> {
        elf::relocation_names(kind)
    }

    fn source_header(&self, file: Option<&Elf<'_>>, text: &mut TextBuf) {
        Header::new(self.subtarget(), file).write(text);
    }

    fn addends(&self, object: &Elf<'_>) -> Vec<Vec<Option<i64>>> {
        let gp = relocation::stated_gp(object).unwrap_or(0);
        object.sections.iter().map(|section| relocation::addends(self, object, gp, section)).collect()
    }

    fn describes_object(&self, section: &Section<'_>) -> bool {
        elf::is_generated(section.name)
    }

    fn generated_sections(&self, object: &Elf<'_>) -> Vec<usize> {
        Header::new(self.subtarget(), Some(object)).generated_sections()
    }

    fn source_labels(
        &self,
        labels: &[(SymbolId, &Symbol<'_>)],
        code: Option<&Block<'_, '_>>,
        names: &Names<'_>,
        text: &mut TextBuf,
    ) {
        source::labels(self, labels, code, names, text);
    }

    fn assemble(
        &self,
        object: &Elf<'_>,
        source: &Source,
        options: &mc_syntax::Options,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>, Failed> {
        Header::new(self.subtarget(), Some(object)).assemble(source, options, diagnostics)
    }

    fn compare_headers(&self, old: &Elf<'_>, new: &Elf<'_>) -> Result<(), Loss> {
        header::compare(old, new)
    }

    fn marks_that_matter(&self, object: &Elf<'_>, symbol: &Symbol<'_>) -> u8 {
        header::marks_that_matter(object, symbol)
    }

    fn is_same_section_type(&self, old: SectionType, new: SectionType) -> bool {
        // Assemblers have not always given debug sections their own type.
        old == new || (old == SectionType::PROGBITS && new == SHT_MIPS_DWARF)
    }

    fn source_code(
        &self,
        region: &Region<'_>,
        block: &Block<'_, '_>,
        names: &Names<'_>,
        out: &mut Output,
    ) -> Result<Vec<Relocation>> {
        source::code(self, region, block, names, out).map(|()| Vec::new())
    }
}
