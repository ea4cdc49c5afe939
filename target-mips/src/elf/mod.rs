//! MIPS in ELF files: the streamer's back end, and what a file says about its processor.

mod branch;
#[cfg(feature = "disasm")]
mod directives;
pub(crate) mod e_flags;
mod header;
mod mips16;
pub(crate) mod names;
mod pairing;
mod patch;
mod relocate;
mod sections;
mod slot;

use std::sync::OnceLock;

use mc_core::{
    CodeBuf, EncodeError, Endian, Features, FixupKind, InstFlags, InstPrinter, InstrInfo, MCInst,
    MCInstrDesc, Reg,
};
use mc_object::backend::{
    Backend, Closing, Convention, FixupField, Format, FrameConvention, Mode, Patch, Relocation,
};
use mc_object::{Error, Section, SectionFlags, SectionType};

#[cfg(feature = "disasm")]
pub(crate) use self::directives::source_directives;
#[cfg(feature = "disasm")]
pub(crate) use self::header::is_generated;
pub use self::header::{MACHINE, subtarget_of};
pub(crate) use self::names::Family;
#[cfg(feature = "disasm")]
pub(crate) use self::names::address_size;
pub use self::names::relocation_names;
#[cfg(feature = "disasm")]
pub(crate) use self::names::standard;
pub(crate) use self::patch::{Datum, fold};
pub(crate) use self::sections::SMALL_DATA;
#[cfg(feature = "disasm")]
pub(crate) use self::sections::{DWARF, GP_RELATIVE};
use crate::encode::Encoded;
use crate::feature::{MICROMIPS, MIPS16};
use crate::fixup::Fix;
use crate::habits::Habits;
use crate::isa::field::{Field, Look};
use crate::reg::Class;
use crate::subtarget::{Conventions, FpMode};
use crate::{Abi, MipsPrinter, PrintOptions, Subtarget, isa};

pub(crate) const STO_MICROMIPS: u8 = 0x80;
pub(crate) const STO_MIPS16: u8 = 0xf0;
const SHT_ABIFLAGS: SectionType = SectionType(0x7000_002a);
const PT_ABIFLAGS: u32 = 0x7000_0003;

/// The MIPS side of a streamer.
#[derive(Debug)]
pub struct MipsBackend {
    /// What the object says that it needs.
    pub(crate) module: Subtarget,
    /// What instructions are encoded for. `.set mips64` changes only this.
    pub(crate) current: Subtarget,
    pub(crate) is_pic: bool,
    /// Whether earlier code was position-independent, whatever the present code is.
    pub(crate) has_pic_code: bool,
    pub(crate) has_noreorder: bool,
    pub(crate) habits: Habits,
    pub(crate) checks_branch_encodings: bool,
    pub(crate) pads_sections: bool,
    /// The sections that a directive of their own has selected, such as `.rdata`.
    selected: Vec<&'static str>,
    pub(crate) small_data: u32,
    /// From `.gnu_attribute`, by tag.
    pub(crate) attributes: Vec<(u32, u32)>,
    /// A bit for each general and each floating-point register that an instruction names.
    used: [u32; 2],
    /// The compressed encodings that any instruction has.
    encodings: Features,
    /// The size of the MIPS16 jump whose delay slot comes next, or else 0.
    pub(crate) open_slot: u8,
    /// By encoding.
    printers: [OnceLock<MipsPrinter>; 3],
    spelling: PrintOptions,
}

impl MipsBackend {
    /// Appends an instruction whose descriptor is `desc`.
    #[inline(always)]
    pub(crate) fn append(&mut self, desc: &MCInstrDesc, mut encoded: Encoded, out: &mut CodeBuf) {
        if self.current.has(MIPS16) {
            self.follow_slots(desc, &mut encoded);
        }
        self.current.append(encoded, out);
        self.note_encoding();
    }

    #[inline(always)]
    pub(crate) fn note_encoding(&mut self) {
        self.encodings = self.encodings.union(self.current.encoding());
    }

    /// Gives a literal in a delay slot its own kind of fixup, as it counts from the jump.
    fn follow_slots(&mut self, desc: &MCInstrDesc, (_, missing): &mut Encoded) {
        if let Some((fix @ Fix::Mips16Literal, _)) = missing {
            *fix = mips16::literal_after(self.open_slot);
        }
        self.open_slot = if desc.flags().contains(InstFlags::DELAY_SLOT) { desc.size() as u8 } else { 0 };
    }

    /// Notes the general and the floating-point registers whose bits are set.
    #[inline]
    pub(crate) fn note_register_sets(&mut self, general: u32, floats: u32) {
        self.used[0] |= general;
        self.used[1] |= floats;
    }

    /// A bit for each floating-point register that `index` stands for in `field`.
    #[inline]
    pub(crate) fn floats_named(&self, field: &Field, index: u8) -> u32 {
        let is_pair = field.info.bits() == 64 && self.current.fp_mode() != FpMode::Wide;
        (if is_pair { 3 } else { 1 }) << (index & 31)
    }

    #[inline]
    pub(crate) fn note_registers(&mut self, inst: &MCInst) {
        let Some(row) = isa::row(inst.opcode()) else { return };
        for (field, &value) in row.fields.iter().zip(&inst.slots().values) {
            match field.class() {
                Some(Class::Gpr) => self.used[0] |= 1 << (value & 31),
                Some(Class::Fpr | Class::Vector) => self.used[1] |= self.floats_named(field, value as u8),
                None if matches!(field.look, Look::List | Look::Ranges) => self.used[0] |= value as u32,
                _ => {}
            }
        }
        let general = |implicit: &[Reg]| {
            let bit = |reg: &Reg| u32::from(reg.class() == Class::Gpr.id()) << (reg.index() & 31);
            implicit.iter().fold(0, |all, reg| all | bit(reg))
        };
        self.used[0] |= general(row.traits.uses) | general(row.traits.defs);
    }

    pub(crate) fn new(subtarget: Subtarget, is_pic: bool) -> Self {
        Self {
            module: subtarget,
            current: subtarget,
            is_pic,
            has_pic_code: false,
            has_noreorder: false,
            habits: Habits::empty(),
            checks_branch_encodings: true,
            pads_sections: true,
            selected: Vec::new(),
            small_data: 0,
            attributes: Vec::new(),
            used: [0; 2],
            encodings: Features::NONE,
            open_slot: 0,
            printers: Default::default(),
            spelling: PrintOptions::empty(),
        }
    }

    /// The size up to which data is reached through `$gp`. With `.abicalls`, that points at the GOT instead.
    pub(crate) fn small_data_limit(&self) -> u64 {
        if self.module.conventions.contains(Conventions::NO_ABICALLS) && !self.is_pic {
            self.small_data.into()
        } else {
            0
        }
    }

    /// Notes that a directive of its own, or a macro, has selected a section.
    pub(crate) fn select(&mut self, section: &'static str) {
        if !self.selected.contains(&section) {
            self.selected.push(section);
        }
    }

    pub(crate) fn set_abicalls(&mut self, on: bool) {
        self.module.conventions.set(Conventions::NO_ABICALLS, !on);
    }
}

impl Backend for MipsBackend {
    const INSTRUCTION_ALIGNMENT: u64 = 4;
    const SECTIONS: &'static [Convention] = sections::CONVENTIONS;
    const FRAMES: Option<FrameConvention> = Some(FrameConvention::new(29, 31, -4));

    fn format(&self) -> Format {
        let abi = self.module.abi();
        let class = if abi == Abi::N64 { Format::elf64 } else { Format::elf32 };
        class(MACHINE, self.module.endian()).with_rela(abi.is_new()).with_flags(self.header_flags())
    }

    #[inline]
    fn encode(&mut self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError> {
        let encoded = self.current.encoded(inst)?;
        let row = isa::row(inst.opcode()).ok_or(EncodeError::ForeignOpcode)?;
        self.append(&row.desc, encoded, out);
        self.note_registers(inst);
        Ok(())
    }

    #[inline]
    fn code_mark(&self) -> u8 {
        match self.current.encoding() {
            MICROMIPS => STO_MICROMIPS,
            MIPS16 => STO_MIPS16,
            _ => 0,
        }
    }

    fn code_padding(&self, mark: u8) -> &'static [u8] {
        match (mark, self.module.endian()) {
            (STO_MIPS16, Endian::Big) => &[0x65, 0],
            (STO_MIPS16, Endian::Little) => &[0, 0x65],
            (0, Endian::Big) if self.module.conventions.contains(Conventions::FIX_LOONGSON2F_NOP) => {
                &[0, 0x20, 8, 0x25]
            }
            (0, Endian::Little) if self.module.conventions.contains(Conventions::FIX_LOONGSON2F_NOP) => {
                &[0x25, 8, 0x20, 0]
            }
            _ => &[0],
        }
    }

    fn short_padding(&self, mark: u8) -> Option<[u8; 2]> {
        // Two zero bytes would be the first half of a 32-bit instruction.
        let is_wanted =
            mark == STO_MICROMIPS && !self.current.conventions.contains(Conventions::ONLY_32_BITS);
        is_wanted.then(|| if self.module.endian() == Endian::Big { [0x0c, 0] } else { [0, 0x0c] })
    }

    fn describe(&self) -> Option<(&dyn InstrInfo, &dyn InstPrinter)> {
        let printer = &self.printers[Family::of_mark(self.code_mark()) as usize];
        Some((&self.current, printer.get_or_init(|| MipsPrinter::with_options(&self.current, self.spelling))))
    }

    fn mode(&self) -> Option<Mode> {
        Some(self.current.mode())
    }

    fn print_hex_immediates(&mut self) {
        self.spelling |= PrintOptions::HEX_IMMEDIATES;
    }

    fn apply(&self, patch: &mut Patch<'_>) -> Result<(), Error> {
        patch::apply(self, patch)
    }

    fn fixup_field(&self, kind: u8) -> FixupField {
        if let Some(size) = mips16::size_of(kind) {
            return FixupField::new("fixup_MIPS16", size, u64::MAX >> (64 - 8 * size));
        }
        let Some((slot, storage)) = slot::of(kind) else {
            return FixupField::new("fixup_Mips_32", 4, u32::MAX.into());
        };
        FixupField::new(slot.name, storage.size(), storage.stored(slot.field.mask(), self.module.endian()))
    }

    fn specified_fixup_name(&self, kind: u8, specifiers: &[&mc_core::Specifier]) -> Option<&'static str> {
        slot::specified_name(slot::of(kind)?.1, specifiers)
    }

    fn named_fixup(&self, name: &str) -> Option<FixupKind> {
        names::place_of(name).map(patch::named)
    }

    fn order_relocations(&self, relocations: &mut Vec<Relocation>, data: &mut [u8]) {
        match self.module.abi() {
            Abi::N32 => {}
            Abi::N64 => pairing::pack_combined(relocations),
            _ => pairing::pair_halves(relocations, data, self.module.endian()),
        }
    }

    fn is_private(&self, name: &str) -> bool {
        name.starts_with('$') || name.starts_with(".L")
    }

    fn undefined_hint(&self, name: &str) -> String {
        crate::asm::register_hint(self.module.abi(), name).map(|hint| format!("; {hint}")).unwrap_or_default()
    }

    fn follows_gnu(&self) -> bool {
        self.habits.contains(Habits::LAYS_OUT_AS_GNU)
    }

    fn has_indirect_functions(&self) -> bool {
        !self.follows_gnu()
    }

    fn pointer_size(&self) -> u8 {
        if self.module.abi().has_wide_pointers() { 8 } else { 4 }
    }

    fn has_address(&self, address: u64) -> bool {
        self.module.has_address(address)
    }

    fn adjust_section(&self, section: &mut Section) {
        sections::adjust(section);
    }

    fn common_section(&self, size: u64) -> &'static str {
        let limit = self.small_data_limit();
        if limit != 0 && size <= limit { ".sbss" } else { ".bss" }
    }

    fn closing(&self, section: &Section) -> Option<Closing> {
        if !self.habits.contains(Habits::PADS_SECTIONS) || !section.flags.contains(SectionFlags::ALLOC) {
            return None;
        }
        let least = if self.selected.contains(&section.name.as_str()) { 16 } else { 1 };
        let alignment = section.alignment.max(least);
        let size_multiple = if self.pads_sections { alignment.min(16) } else { 1 };
        Some(Closing { alignment, size_multiple })
    }

    /// A loader finds the floating-point mode there.
    fn segment_type(&self, section: &Section) -> Option<u32> {
        (section.kind == SHT_ABIFLAGS).then_some(PT_ABIFLAGS)
    }

    fn own_sections(&self) -> Vec<(Section, Vec<u8>)> {
        [self.register_usage(), self.abi_flags()].into_iter().chain(self.gnu_attributes()).collect()
    }
}
