//! The start of `--source`: the triple and the directives that give an object its header and its tables.

use mc_core::{Diagnostics, Endian, Failed, Source, SubtargetInfo, TextBuf};
use mc_disasm::source::Loss;
use mc_object::elf::read::{Elf, Section, Symbol};
use mc_syntax::Options;

use super::encoding::Encoding;
use super::relocation::stated_gp;
use crate::asm::Assembler;
use crate::elf::e_flags;
use crate::{Abi, PrintOptions, Subtarget, attributes, elf};

/// Where `.MIPS.abiflags` has the floating-point ABI, and the word whose lowest bit allows odd singles.
const FP_ABI: usize = 7;
const FLAGS1: std::ops::Range<usize> = 16..20;
const TAG_FP_ABI: u8 = 4;

/// How source starts.
pub struct Header<'a> {
    /// What the code is decoded for.
    code: Subtarget,
    /// What the file says that it needs. Flags may have made the other one richer.
    module: Subtarget,
    file: Option<&'a Elf<'a>>,
    has_objdump_text: bool,
}

impl<'a> Header<'a> {
    pub fn new(standard: &Encoding, file: Option<&'a Elf<'a>>) -> Self {
        let code = standard.subtarget;
        let has_objdump_text = standard.options.contains(PrintOptions::GNU);
        let stated = file.filter(|file| file.is_relocatable).and_then(|file| elf::subtarget_of(file).ok());
        Self { code, module: stated.unwrap_or(code), file, has_objdump_text }
    }

    fn object(&self) -> Option<&'a Elf<'a>> {
        self.file.filter(|file| file.is_relocatable)
    }

    fn triple(&self) -> String {
        let order = if self.module.endian() == Endian::Little { "el" } else { "" };
        match self.module.abi() {
            Abi::O32 | Abi::Eabi32 => format!("mips{order}"),
            Abi::N32 => format!("mips64{order}-linux-gnuabin32"),
            _ => format!("mips64{order}"),
        }
    }

    pub fn write(&self, text: &mut TextBuf) {
        let abi = self.module.abi();
        let is_implied = Subtarget::new(&self.triple()).is_ok_and(|implied| implied.abi() == abi);
        let abi = if is_implied { String::new() } else { format!(" -target-abi={}", abi.name()) };
        let syntax = if self.has_objdump_text { " --syntax=gnu" } else { "" };
        text.push_str(&format!("# Assemble with -triple={}{abi}{syntax}\n", self.triple()));
        // Every `.module` must come before the first `.set`.
        let directives = elf::source_directives(&self.module, self.file);
        let (module, options) = directives.split_at(directives.find("\t.set").unwrap_or(directives.len()));
        text.push_str(module);
        if let Some(object) = self.object() {
            write_attributes(object, text);
        }
        text.push_str(options);
        if self.code.features() != self.module.features() {
            text.push_str(&elf::source_directives(&self.code, None).replace(".module", ".set"));
        }
    }

    /// Assembles `source` as its first line asks.
    pub fn assemble(
        &self,
        source: &Source,
        options: &Options,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>, Failed> {
        let subtarget = Subtarget::new(&self.triple()).map_err(|_| Failed)?.with_abi(self.module.abi());
        Assembler::new(&subtarget).with_objdump_text(self.has_objdump_text).assemble(
            source,
            options,
            diagnostics,
        )
    }

    /// The indices of the object's tables that these directives give back. Source spells out the others.
    pub fn generated_sections(&self) -> Vec<usize> {
        let Some(object) = self.object() else { return Vec::new() };
        let mut text = TextBuf::new();
        self.write(&mut text);
        let source = Source::new("", &text.to_string());
        let options = Options::new(mc_object::Output::Object);
        let empty = self.assemble(&source, &options, &mut Diagnostics::new()).unwrap_or_default();
        let Ok(empty) = Elf::parse(&empty) else { return Vec::new() };

        let is_given_back = |own: &Section<'_>, made: &Section<'_>| match own.name {
            // The assembler finds out anew which registers the code uses.
            b".reginfo" | b".MIPS.options" => own.size == made.size && stated_gp(object) == Some(0),
            _ => own.data == made.data,
        };
        let mut generated = Vec::new();
        for made in empty.sections.iter().filter(|section| elf::is_generated(section.name)) {
            let own = object.sections.iter().position(|section| section.name == made.name);
            generated.extend(own.filter(|own| is_given_back(&object.sections[*own], made)));
        }
        generated
    }
}

/// Writes what the header, `.MIPS.abiflags` and `.gnu.attributes` say besides the processor and its registers.
fn write_attributes(object: &Elf<'_>, text: &mut TextBuf) {
    if object.flags & e_flags::CPIC == 0 {
        text.push_str("\t.module\tnoabicalls\n");
    }
    // With both, the code says so.
    if let Some((_, name, _)) = super::COMPRESSED.iter().find(|(.., flag)| object.flags & flag != 0) {
        text.push_str(&format!("\t.module\t{name}\n"));
    }
    let abi_flags = object.section(".MIPS.abiflags").map_or(&[][..], |section| section.data);
    if abi_flags.get(FLAGS1).is_some_and(|flags| object.endian.read(flags) & 1 == 0) {
        // Bytes that were data may decode as an instruction that has one.
        text.push_str("\t.module\tnooddspreg\n\t.set\toddspreg\n");
    }
    let mut attributes = attributes::read(object).unwrap_or_default().to_vec();
    if attributes.iter().all(|[tag, _]| *tag != TAG_FP_ABI) {
        // An object that says nothing goes with any other.
        attributes.push([TAG_FP_ABI, abi_flags.get(FP_ABI).copied().unwrap_or(0)]);
    }
    for [tag, value] in attributes {
        text.push_str(&format!("\t.gnu_attribute\t{tag}, {value}\n"));
    }
}

/// `ld -r` marks the functions that came from position-independent objects. That is news only if
/// the result is not one.
pub fn marks_that_matter(object: &Elf<'_>, symbol: &Symbol<'_>) -> u8 {
    const STO_MIPS_PIC: u8 = 0x20;
    let is_mips16 = symbol.other >> 4 == 0xf;
    let is_implied =
        object.flags & e_flags::PIC != 0 || matches!(symbol.kind, Symbol::OBJECT | Symbol::THREAD_LOCAL);
    if is_implied && !is_mips16 { symbol.other & !STO_MIPS_PIC } else { symbol.other }
}

/// Fails unless the headers of an object and of what its source assembles to mean the same.
pub fn compare(old: &Elf<'_>, new: &Elf<'_>) -> Result<(), Loss> {
    // Source is always in order, and linkers take no notice. An old o32 object does not name its ABI.
    let ignored = e_flags::NOREORDER | if old.flags & e_flags::ABI == 0 { e_flags::ABI } else { 0 };
    let changed = (old.flags ^ new.flags) & !ignored;
    if changed & e_flags::PROCESSOR != 0 {
        let machine = (old.flags & e_flags::PROCESSOR) >> 16;
        return Err(format!("its header names the machine {machine:#x}, which the assembler cannot state"));
    }
    if changed != 0 {
        return Err(format!("its e_flags {:#x} would become {:#x}", old.flags, new.flags));
    }
    Ok(())
}
