//! What a target supplies to get objects, executables, bare bytes and text from the streamer.
//!
//! A [`Backend`] says what kind of ELF file it writes, and encodes instructions. Where an operand is not a
//! number yet, it leaves a fixup. After layout, [`Backend::apply`] gets each fixup as a [`Patch`], and either
//! fills the bits or asks for a relocation. Everything else has a default.
//!
//! `mc_syntax::target` adds the source language, and shows a whole target.

use mc_core::{CodeBuf, EncodeError, Endian, FixupKind, InstPrinter, InstrInfo, MCInst, Specifier};

pub use crate::condition::{Condition, SmallData, Steps};
pub use crate::convention::{Convention, Names, STACK_NOTE};
pub use crate::patch::{Patch, Relocation};
pub use crate::streamer::{
    Choice, ChoiceModel, Finished, LastInstruction, ListedBytes, ListedSymbol, Place, Retracted,
    TargetStreamer,
};
use crate::{Error, Section};

/// The kind of ELF file that a target writes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Format {
    /// The byte order of data.
    pub endian: Endian,
    /// ELF64 rather than ELF32.
    pub is_64: bool,
    /// Addends are in the relocations rather than in the section's bytes.
    pub uses_rela: bool,
    /// `e_machine`.
    pub machine: u16,
    /// `e_flags`.
    pub flags: u32,
}

impl Format {
    /// ELF32 for the `e_machine` `machine`, with addends in the relocations and no flags.
    pub const fn elf32(machine: u16, endian: Endian) -> Self {
        Self { endian, is_64: false, uses_rela: true, machine, flags: 0 }
    }

    /// Like [`Self::elf32`], for ELF64.
    pub const fn elf64(machine: u16, endian: Endian) -> Self {
        Self { is_64: true, ..Self::elf32(machine, endian) }
    }

    /// This format with addends in the relocations, or else in the section's bytes.
    #[must_use]
    pub const fn with_rela(self, uses_rela: bool) -> Self {
        Self { uses_rela, ..self }
    }

    /// This format with these `e_flags`.
    #[must_use]
    pub const fn with_flags(self, flags: u32) -> Self {
        Self { flags, ..self }
    }
}

/// The bits that a target's fixup kind fills, for `-show-encoding`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FixupField {
    /// The kind's name.
    pub name: &'static str,
    /// The size in bytes of the word that holds the field; at most 8.
    pub size: usize,
    /// The field's bits in that word.
    pub mask: u64,
}

impl FixupField {
    /// The bits `mask` of a word of `size` bytes.
    pub const fn new(name: &'static str, size: usize, mask: u64) -> Self {
        Self { name, size, mask }
    }
}

/// What DWARF needs to know about a target's calls.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FrameConvention {
    /// The DWARF number of the stack pointer, which is the frame address on entry.
    pub stack_pointer: u32,
    /// The DWARF number of the register that holds the return address.
    pub return_address: u32,
    /// What saved registers' offsets are multiples of.
    pub data_alignment: i64,
}

impl FrameConvention {
    /// A convention with these fields.
    pub const fn new(stack_pointer: u32, return_address: u32, data_alignment: i64) -> Self {
        Self { stack_pointer, return_address, data_alignment }
    }
}

/// A processor as a decoder is told of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mode {
    /// As `-mcpu` names it.
    pub cpu: &'static str,
    /// As `-mattr` lists them.
    pub features: String,
}

/// How an object pads a section at its end.
#[derive(Clone, Copy, Debug)]
pub struct Closing {
    /// The least alignment of the section.
    pub alignment: u64,
    /// What its size becomes a multiple of.
    pub size_multiple: u64,
}

/// A target, as the streamer sees it. Most need only [`format`](Self::format), [`encode`](Self::encode),
/// [`describe`](Self::describe), [`apply`](Self::apply) and the constants about code.
#[expect(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Backend {
    /// What starts a comment in text: one ASCII character.
    const COMMENT: &'static str = "#";
    /// The alignment of a section that holds instructions.
    const INSTRUCTION_ALIGNMENT: u64 = 1;
    /// What fills alignment gaps in code, as bytes in file order.
    const CODE_PADDING: &'static [u8] = &[0];
    /// The convention for `.cfi_*` directives, if the target has one.
    const FRAMES: Option<FrameConvention> = None;

    /// What the names of the target's own sections imply.
    const SECTIONS: &'static [Convention] = &[];

    /// The kind of ELF file. Only `flags` may change while streaming.
    fn format(&self) -> Format;

    /// Appends an instruction's bytes and fixups. Fixup offsets count from the start of `out.bytes`.
    fn encode(&mut self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError>;

    /// The descriptors and the printer. Without them, an instruction in text output is an error.
    fn describe(&self) -> Option<(&dyn InstrInfo, &dyn InstPrinter)> {
        None
    }

    /// What the next instruction is encoded for, if the source can change that. Only a listing asks.
    fn mode(&self) -> Option<Mode> {
        None
    }

    /// Makes that printer write numbers in hexadecimal. It is called before anything is streamed.
    fn print_hex_immediates(&mut self) {}

    /// Fills a fixup's bits or asks for a relocation. Data comes here only if it is no plain number.
    fn apply(&self, patch: &mut Patch<'_>) -> Result<(), Error> {
        Err(patch.unrepresentable("this target has no relocations"))
    }

    /// The bits of `st_other` for a label at the next instruction. Any but 0 mark compressed code, whose
    /// labels have odd addresses.
    #[inline]
    fn code_mark(&self) -> u8 {
        0
    }

    /// What fills gaps after an instruction that has this [mark](Self::code_mark).
    fn code_padding(&self, mark: u8) -> &'static [u8] {
        Self::CODE_PADDING
    }

    /// A no-op of two bytes, which starts such padding if its size is no multiple of four.
    fn short_padding(&self, mark: u8) -> Option<[u8; 2]> {
        None
    }

    /// The bits of `FixupKind::Target(kind)`.
    fn fixup_field(&self, kind: u8) -> FixupField {
        FixupField::new("target", 4, u32::MAX.into())
    }

    /// The name of that kind where its value stands inside these operators, outermost first, if it has another one.
    fn specified_fixup_name(&self, kind: u8, specifiers: &[&Specifier]) -> Option<&'static str> {
        None
    }

    /// The fixup that `.reloc` makes for the relocation called `name`.
    fn named_fixup(&self, name: &str) -> Option<FixupKind> {
        None
    }

    /// Puts one section's relocations, which come sorted by offset but for the explicit ones, in the order that linkers need.
    fn order_relocations(&self, relocations: &mut Vec<Relocation>, data: &mut [u8]) {}

    /// Whether a symbol is the assembler's own: left out of the object, and an error if undefined.
    fn is_private(&self, name: &str) -> bool {
        name.starts_with(".L")
    }

    /// Advice to add to the error about the undefined private symbol `name`.
    fn undefined_hint(&self, name: &str) -> String {
        String::new()
    }

    /// Whether to do as GNU as does where llvm-mc does something else. For one, local common symbols then go
    /// after the rest of their section. The answer must not change while streaming.
    fn follows_gnu(&self) -> bool {
        false
    }

    /// Whether a symbol may have the type `@gnu_indirect_function`. Builds probe for that.
    fn has_indirect_functions(&self) -> bool {
        true
    }

    /// The bytes of a pointer, as `.dc.a` writes it.
    fn pointer_size(&self) -> u8 {
        if self.format().is_64 { 8 } else { 4 }
    }

    /// Whether the processor can have something at this address.
    fn has_address(&self, address: u64) -> bool {
        true
    }

    /// Gives a section that is new what its target insists on, whatever the source says.
    fn adjust_section(&self, section: &mut Section) {}

    /// The section of a local common symbol of `size` bytes.
    fn common_section(&self, size: u64) -> &'static str {
        ".bss"
    }

    /// How an object pads this section at its end, if it does.
    fn closing(&self, section: &Section) -> Option<Closing> {
        None
    }

    /// The `p_type` of a segment that an executable has for this section alone, so that a loader finds it.
    fn segment_type(&self, section: &Section) -> Option<u32> {
        None
    }

    /// The target's own sections, which are added to an object at the end.
    fn own_sections(&self) -> Vec<(Section, Vec<u8>)> {
        Vec::new()
    }

    /// Lines that text output must start with to give the same object.
    fn text_preamble(&self) -> String {
        String::new()
    }
}

/// What the streamer knows about a symbol so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Known {
    /// Nothing defines it yet.
    Undefined,
    /// It is this number.
    Constant(i64),
    /// It is an address, or an expression that has no value yet.
    Defined,
}
