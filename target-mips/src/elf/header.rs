//! What an object says about the processor that it needs: `e_flags`, `.MIPS.abiflags`, `.reginfo`,
//! `.MIPS.options` and `.gnu.attributes`.

use mc_core::{Endian, Features, SubtargetError, SubtargetInfo};
use mc_object::elf::read::Elf;
use mc_object::{Section, SectionFlags, SectionType};

use super::e_flags::{
    ABI, ABI2, ABIS, CPIC, FP64, HAS_MDMX, HAS_MICROMIPS, HAS_MIPS16, MODE_32_BITS, NAN2008, NOREORDER, PIC,
    PROCESSOR,
};
use super::{MipsBackend, SHT_ABIFLAGS};
use crate::cpu::{self, Cpu, LEVELS, Level, Processor};
use crate::extension::{EXTENSIONS, FOR_WIDE_FPU};
use crate::feature::{
    COMPRESSED, DOUBLE, FPU, MDMX, MICROMIPS, MIPS3, MIPS16, MIPS16E2, MSA, OCTEON, OCTEON_PLUS, OCTEON2, R6,
};
use crate::habits::Habits;
use crate::subtarget::{Conventions, FpMode};
use crate::{Abi, Subtarget, attributes};

/// `EM_MIPS`.
pub const MACHINE: u16 = 8;

/// The Allegrex's machine since binutils 2.41. The PSP's own tools write the one in the table of processors.
const LATER_ALLEGREX: u32 = 0x84_0000;

const TAG_FP_ABI: u32 = 4;
const FP_ANY: u8 = 0;
const FP_DOUBLE: u8 = 1;
pub(super) const FP_SINGLE: u8 = 2;
pub(super) const FP_SOFT: u8 = 3;
const FP_OLD_64: u8 = 4;
pub(super) const FP_XX: u8 = 5;
pub(super) const FP_64: u8 = 6;
pub(super) const FP_64_NO_ODD: u8 = 7;

fn table(name: &str, kind: u32, flags: SectionFlags, entry_size: u64, alignment: u64) -> Section {
    let mut section = Section::new(name);
    section.kind = SectionType(kind);
    section.flags = flags;
    section.entry_size = entry_size;
    section.alignment = alignment;
    section
}

/// Numbers, each with its size in bytes.
fn record(endian: Endian, fields: &[(u32, usize)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &(value, size) in fields {
        endian.append(value.into(), size, &mut bytes);
    }
    bytes
}

impl MipsBackend {
    fn fp_abi(&self) -> u8 {
        let module = &self.module;
        let stated =
            self.attributes.iter().find(|(tag, _)| *tag == TAG_FP_ABI).map(|(_, value)| *value as u8);
        let has_narrow_registers = !module.abi().has_wide_registers();
        stated.unwrap_or(match module.fp_mode() {
            _ if !module.has(FPU) => FP_SOFT,
            _ if !module.has(DOUBLE) => FP_SINGLE,
            FpMode::Either => FP_XX,
            FpMode::Wide
                if has_narrow_registers && module.conventions.contains(Conventions::NO_ODD_SINGLES) =>
            {
                FP_64_NO_ODD
            }
            FpMode::Wide if has_narrow_registers => FP_64,
            // No convention has registers for floats that are narrower than the general ones.
            FpMode::Narrow if !has_narrow_registers => FP_ANY,
            _ => FP_DOUBLE,
        })
    }

    /// A processor's own extensions count only where its floating-point registers can serve them.
    fn stated_extensions(&self) -> Features {
        let module = &self.module;
        let unusable = if module.fp_mode() == FpMode::Wide { Features::NONE } else { FOR_WIDE_FPU };
        let extensions = module.extensions().without(unusable).union(module.added_extensions());
        let idle = if self.used_encodings().contains(MIPS16) { Features::NONE } else { MIPS16E2 };
        extensions.without(COMPRESSED.union(idle)).union(self.used_encodings())
    }

    /// The compressed encodings that the object has. GNU as goes by the code, and llvm-mc by the options too.
    fn used_encodings(&self) -> Features {
        if self.habits.contains(Habits::MARKS_BY_CODE) {
            self.encodings
        } else {
            self.encodings.union(self.module.encoding())
        }
    }

    pub(super) fn header_flags(&self) -> u32 {
        let module = &self.module;
        let abi = ABIS.iter().find(|(abi, _)| *abi == module.abi()).map_or(0, |(_, bits)| *bits);
        let flags = [
            (NOREORDER, self.has_noreorder),
            (PIC | CPIC, self.is_pic),
            (CPIC, !module.conventions.contains(Conventions::NO_ABICALLS)),
            (HAS_MICROMIPS, self.used_encodings().contains(MICROMIPS)),
            (HAS_MIPS16, self.used_encodings().contains(MIPS16)),
            (HAS_MDMX, self.stated_extensions().contains(MDMX)),
            (ABI2, module.abi() == Abi::N32),
            (abi, true),
            (FP64, self.fp_abi() == FP_OLD_64),
            (MODE_32_BITS, module.abi() == Abi::O32 && module.has(MIPS3)),
            (NAN2008, module.has(R6) || module.conventions.contains(Conventions::NAN_2008)),
        ];
        let isa_and_machine = match stated_processor(module).machine {
            0 => module.level.elf_arch << 28,
            machine => u32::from(machine) << 16,
        };
        flags.iter().filter(|(_, is_set)| *is_set).fold(isa_and_machine, |all, (flag, _)| all | flag)
    }

    pub(super) fn abi_flags(&self) -> (Section, Vec<u8>) {
        let module = &self.module;
        let fp_abi = self.fp_abi();
        let (level, release) = self.module.level.number;
        let gpr_size = if module.abi().has_wide_registers() { 2 } else { 1 };
        let fpr_size = match module.fp_mode() {
            _ if !module.has(FPU) => 0,
            _ if self.stated_extensions().contains(MSA) => 3,
            FpMode::Wide => 2,
            FpMode::Narrow | FpMode::Either => 1,
        };
        let extensions = self.stated_extensions();
        let ases = EXTENSIONS
            .iter()
            .filter(|extension| extensions.contains(extension.feature))
            .map(|extension| extension.ase)
            .sum();
        let processor = stated_processor(module).isa_extension;
        let odd_singles = module.has_odd_singles(module);
        let sizes = [
            (0, 2),
            (level.into(), 1),
            (release.into(), 1),
            (gpr_size, 1),
            (fpr_size, 1),
            (0, 1),
            (fp_abi.into(), 1),
        ];
        let fields = [&sizes[..], &[(processor, 4), (ases, 4), (odd_singles.into(), 4), (0, 4)]].concat();
        (
            table(".MIPS.abiflags", SHT_ABIFLAGS.0, SectionFlags::ALLOC, 24, 8),
            record(module.endian(), &fields),
        )
    }

    pub(super) fn register_usage(&self) -> (Section, Vec<u8>) {
        const NO_STRIP: SectionFlags = SectionFlags::from_bits_retain(0x0800_0000);
        let endian = self.module.endian();
        let general = self.used[0] & !1;
        let coprocessors = [(0, 4), (self.used[1], 4), (0, 4), (0, 4)];
        if self.module.abi() == Abi::N64 {
            // One option of kind 1 and size 40, which ends with the value of `$gp`.
            let fields =
                [&[(1, 1), (40, 1), (0, 6), (general, 4), (0, 4)][..], &coprocessors, &[(0, 8)]].concat();
            return (
                table(".MIPS.options", 0x7000_000d, SectionFlags::ALLOC | NO_STRIP, 1, 8),
                record(endian, &fields),
            );
        }
        let fields = [&[(general, 4)][..], &coprocessors, &[(0, 4)]].concat();
        let alignment = if self.module.abi() == Abi::N32 { 8 } else { 4 };
        (table(".reginfo", 0x7000_0006, SectionFlags::ALLOC, 24, alignment), record(endian, &fields))
    }

    /// `None` if all attributes are 0, which is what an absent one means.
    pub(super) fn gnu_attributes(&self) -> Option<(Section, Vec<u8>)> {
        let others = self.attributes.iter().copied().filter(|(tag, _)| *tag != TAG_FP_ABI);
        let is_unstated = |(own, _): &(u32, u32)| self.attributes.iter().all(|(tag, _)| tag != own);
        let coprocessor = attributes::of_coprocessor(&self.module).filter(is_unstated);
        // Tags and values are below 128, so each is one LEB128 byte.
        let pairs: Vec<u8> = [(TAG_FP_ABI, self.fp_abi().into())]
            .into_iter()
            .chain(others)
            .chain(coprocessor)
            .filter(|(_, value)| *value != 0)
            .flat_map(|(tag, value)| [tag as u8, value as u8])
            .collect();
        let endian = self.module.endian();
        let size = pairs.len() as u32 + 5;
        let bytes = [
            &b"A"[..],
            &record(endian, &[(size + 8, 4)]),
            b"gnu\0",
            &record(endian, &[(1, 1), (size, 4)]),
            &pairs,
        ]
        .concat();
        (!pairs.is_empty())
            .then(|| (table(".gnu.attributes", 0x6fff_fff5, SectionFlags::empty(), 0, 1), bytes))
    }
}

/// The name under which a file states the subtarget's processor. Octeon's features may come without its name.
pub(super) fn stated_name(subtarget: &Subtarget) -> &str {
    let processor = subtarget.processor;
    let is_marked = processor.machine != 0 || processor.features.intersects(cpu::VENDORS);
    match subtarget.has(OCTEON) {
        true if subtarget.has(OCTEON2) => subtarget.cpu(),
        true if subtarget.has(OCTEON_PLUS) => "octeon+",
        true => "octeon",
        false if is_marked && !processor.features.contains(OCTEON) => subtarget.cpu(),
        false => subtarget.level.name,
    }
}

pub(super) fn stated_processor(subtarget: &Subtarget) -> &'static Processor {
    cpu::named(stated_name(subtarget)).map_or(&cpu::GENERIC, |cpu| cpu.processor)
}

/// The processor that a file's machine and `isa_ext` name, if they name one that is known.
fn marked_processor(flags: u32, isa_extension: u32, level: &Level) -> Option<Cpu> {
    let machine = flags & PROCESSOR;
    if machine == LATER_ALLEGREX {
        return cpu::named("allegrex");
    }
    let named = cpu::all().filter(|cpu| match machine {
        0 => cpu.processor.isa_extension == isa_extension,
        _ => (u32::from(cpu.processor.machine) << 16) & PROCESSOR == machine,
    });
    // Several share a machine. Without `.MIPS.abiflags`, an Octeon+ cannot be told from an Octeon.
    named.min_by_key(|cpu| {
        let has_other_isa = u32::from(cpu.processor.machine) >> 12 != flags >> 28;
        let has_other_extension = cpu.processor.isa_extension != isa_extension;
        (
            has_other_isa,
            has_other_extension,
            cpu.level != level,
            !cpu.processor.features.contains(OCTEON_PLUS),
        )
    })
}

/// Whether the assembler writes the section `name` by itself.
#[cfg(feature = "disasm")]
pub fn is_generated(name: &[u8]) -> bool {
    matches!(name, b".reginfo" | b".MIPS.abiflags" | b".MIPS.options" | b".gnu.attributes")
}

/// The subtarget that a file says it needs, in the standard encoding: only symbols say which code is compressed.
pub fn subtarget_of(elf: &Elf<'_>) -> Result<Subtarget, SubtargetError> {
    let abi_flags = elf.section(".MIPS.abiflags").and_then(|section| section.data.first_chunk::<16>());
    // `e_flags` cannot tell Release 2 from 3 and 5.
    let stated = abi_flags.map(|flags| (flags[2], flags[3]));
    let [processor, ases] =
        [8, 12].map(|at| abi_flags.map_or(0, |flags| elf.endian.read(&flags[at..at + 4]) as u32));
    let levels = || LEVELS.iter().filter(|level| level.elf_arch == elf.flags >> 28);
    let level = levels().find(|level| Some(level.number) == stated).or_else(|| levels().next());
    let level = level.ok_or_else(|| {
        SubtargetError::Unsupported("its header names an unknown ISA; give one with -mcpu=".into())
    })?;
    let abi = if elf.is_64 {
        Abi::N64
    } else if elf.flags & ABI2 != 0 {
        Abi::N32
    } else {
        ABIS.iter().find(|(_, bits)| elf.flags & ABI == *bits).map_or(Abi::O32, |(abi, _)| *abi)
    };
    let generic = Subtarget::oldest().with_cpu(level.name)?;
    let mut plain = if elf.flags & PROCESSOR == 0 && processor == 0 {
        generic
    } else {
        // The XLP's `e_flags` state the XLR's level.
        let own_level = LEVELS.iter().find(|level| Some(level.number) == stated).unwrap_or(level);
        match marked_processor(elf.flags, processor, own_level) {
            Some(cpu) => generic.with_cpu(cpu.name)?,
            None => generic.with_unknown_vendor(),
        }
    };
    plain = attributes::with_marked_coprocessor(plain, elf)?;
    if elf.flags & HAS_MDMX != 0 {
        plain = plain.with_feature("mdmx", true)?;
    }
    // The other ABIs, and Release 6, have only wide floating-point registers.
    if !abi.has_wide_registers() && !plain.has(R6) {
        plain.fp_choice = match abi_flags.map(|flags| flags[7]) {
            Some(FP_XX) => Some(FpMode::Either),
            Some(FP_64 | FP_64_NO_ODD) => Some(FpMode::Wide),
            _ if elf.flags & FP64 != 0 => Some(FpMode::Wide),
            Some(FP_DOUBLE) => Some(FpMode::Narrow),
            _ => None,
        };
    }
    let mut present = EXTENSIONS
        .iter()
        .filter(|extension| extension.ase & ases != 0 && !COMPRESSED.contains(extension.feature));
    present.try_fold(plain.with_endian(elf.endian).with_abi(abi), |subtarget, extension| {
        subtarget.with_feature(extension.name, true)
    })
}
