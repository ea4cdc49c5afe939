//! What a target supplies to the streamer. It is not part of the promised API.

use mc_core::{CodeBuf, EncodeError, Endian, FixupKind, InstPrinter, InstrInfo, MCInst, Operand};

pub use crate::convention::{Convention, Names, STACK_NOTE};
pub use crate::resolve::{Patch, Relocation};
pub use crate::streamer::{Choice, LastInstruction, Place, Retracted};
use crate::{Error, Section};

/// The kind of ELF file that a target writes.
#[derive(Clone, Copy, Debug)]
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

/// The bits that a target's fixup kind fills, for `-show-encoding`.
#[derive(Clone, Copy, Debug)]
pub struct FixupField {
    /// The kind's name.
    pub name: &'static str,
    /// The size in bytes of the word that holds the field; at most 8.
    pub size: usize,
    /// The field's bits in that word.
    pub mask: u64,
}

/// What DWARF needs to know about a target's calls.
#[derive(Clone, Copy, Debug)]
pub struct FrameConvention {
    /// The DWARF number of the stack pointer, which is the frame address on entry.
    pub stack_pointer: u32,
    /// The DWARF number of the register that holds the return address.
    pub return_address: u32,
    /// What saved registers' offsets are multiples of.
    pub data_alignment: i64,
}

/// When one alternative of a choice applies. It is decided in layout, when all symbols are known.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    /// Whenever no earlier alternative does.
    Otherwise,
    /// The value is a number from the first bound to the second.
    Within(Operand, i64, i64),
    /// The value is a number.
    Constant(Operand),
    /// The value is an address that the linker decides.
    Relocatable(Operand),
    /// The value is an address in this object that no other object can override.
    Local(Operand),
    /// The value is an address that no linker can move away, and from the first to the second bound in bytes from the choice.
    Near(Operand, i64, i64),
    /// The value is a multiple of this, taking a symbol of another file to be one.
    Aligned(Operand, u64),
    /// The value is an address of small data, where a symbol of another file may have this many bytes.
    Small(Operand, &'static SmallData, u64),
}

/// Which addresses lie within a short offset of a target's global pointer.
#[derive(Debug)]
pub struct SmallData {
    /// The sections that a linker puts there.
    pub sections: &'static [Names],
    /// Symbols that a linker defines elsewhere, whatever size the source gives them.
    pub exceptions: &'static [&'static str],
    /// The most that may be added to a symbol.
    pub max_offset: i64,
}

/// A target, as the streamer sees it.
pub trait Backend {
    /// What starts a comment in text.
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

    /// The bits of `st_other` for a label at the next instruction. Any but 0 mark compressed code, whose
    /// labels have odd addresses.
    #[inline]
    fn code_mark(&self) -> u8 {
        0
    }

    /// A no-op of two bytes, which starts padding whose size is no multiple of four.
    fn short_padding(&self) -> Option<[u8; 2]> {
        None
    }

    /// The descriptors and the printer, for text output.
    fn describe(&self) -> Option<(&dyn InstrInfo, &dyn InstPrinter)>;

    /// Fills a hole or asks for a relocation. A number in whole bytes is filled without asking.
    fn apply(&self, patch: &mut Patch<'_>) -> Result<(), Error>;

    /// The bits of `FixupKind::Target(kind)`.
    fn fixup_field(&self, kind: u8) -> FixupField {
        let _ = kind;
        FixupField { name: "target", size: 4, mask: u32::MAX.into() }
    }

    /// The fixup that `.reloc` makes for the relocation called `name`.
    fn named_fixup(&self, name: &str) -> Option<FixupKind> {
        let _ = name;
        None
    }

    /// Puts one section's relocations, which come sorted by offset but for the explicit ones, in the order that linkers need.
    fn order_relocations(&self, relocations: &mut Vec<Relocation>, data: &mut [u8]) {
        let _ = (relocations, data);
    }

    /// Whether a symbol is the assembler's own: left out of the object, and an error if undefined.
    fn is_private(&self, name: &str) -> bool {
        name.starts_with(".L")
    }

    /// Advice to add to the error about the undefined private symbol `name`.
    fn undefined_hint(&self, name: &str) -> String {
        let _ = name;
        String::new()
    }

    /// Whether to do as GNU as does where llvm-mc does something else that is right too.
    fn follows_gnu(&self) -> bool {
        false
    }

    /// Whether the processor can have something at this address.
    fn has_address(&self, address: u64) -> bool {
        let _ = address;
        true
    }

    /// Gives a section that is new what its target insists on, whatever the source says.
    fn adjust_section(&self, section: &mut Section) {
        let _ = section;
    }

    /// The section of a local common symbol of `size` bytes, and whether it goes after the rest of
    /// that section, and not where it is declared.
    fn common_section(&self, size: u64) -> (&'static str, bool) {
        let _ = size;
        (".bss", false)
    }

    /// If an object pads this section at its end: the section's alignment, and what its size is a multiple of.
    fn closing_alignment(&self, section: &Section) -> Option<(u64, u64)> {
        let _ = section;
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
pub enum Known {
    /// Nothing defines it yet.
    Undefined,
    /// It is this number.
    Constant(i64),
    /// It is an address, or an expression that has no value yet.
    Defined,
}
