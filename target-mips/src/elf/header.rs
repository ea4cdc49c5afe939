//! What an object says about the processor that it needs: `e_flags`, `.MIPS.abiflags`, `.reginfo`,
//! `.MIPS.options` and `.gnu.attributes`.

use mc_core::{Endian, SubtargetError, SubtargetInfo};
use mc_object::elf::read::Elf;
use mc_object::{Section, SectionFlags, SectionType};

use super::MipsBackend;
use crate::cpu::LEVELS;
use crate::extension::EXTENSIONS;
use crate::feature::{DOUBLE, FPU, MICROMIPS, MIPS3, MSA, OCTEON, OCTEON_PLUS, R6};
use crate::subtarget::{Conventions, FpMode};
use crate::{Abi, Subtarget};

/// `EM_MIPS`.
pub const MACHINE: u16 = 8;

const NOREORDER: u32 = 0x1;
const PIC: u32 = 0x2;
const CPIC: u32 = 0x4;
const ABI2: u32 = 0x20;
const MODE_32_BITS: u32 = 0x100;
const FP64: u32 = 0x200;
const NAN2008: u32 = 0x400;
const ABI_O32: u32 = 0x1000;
const HAS_MICROMIPS: u32 = 0x0200_0000;
const HAS_MIPS16: u32 = 0x0400_0000;
const PROCESSOR: u32 = 0x00ff_0000;
/// The Octeons, with their numbers in `e_flags` and in `.MIPS.abiflags`.
const OCTEONS: [(&str, u32, u32); 4] = [
    ("octeon", 0x8b_0000, 5),
    ("octeon+", 0x8b_0000, 3),
    ("octeon2", 0x8d_0000, 2),
    ("octeon3", 0x8e_0000, 19),
];

const TAG_FP_ABI: u32 = 4;
const FP_DOUBLE: u8 = 1;
const FP_SINGLE: u8 = 2;
const FP_SOFT: u8 = 3;
const FP_XX: u8 = 5;
const FP_64: u8 = 6;
const FP_64_NO_ODD: u8 = 7;

fn table(name: &str, kind: u32, flags: SectionFlags, entry_size: u64, alignment: u64) -> Section {
    let mut section = Section::new(name);
    (section.kind, section.flags, section.entry_size, section.alignment) =
        (SectionType(kind), flags, entry_size, alignment);
    section
}

/// Numbers, each with its size in bytes.
fn record(endian: Endian, fields: &[(u32, usize)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    fields.iter().for_each(|&(value, size)| endian.append(value.into(), size, &mut bytes));
    bytes
}

impl MipsBackend {
    fn fp_abi(&self) -> u8 {
        let module = &self.module;
        let stated =
            self.attributes.iter().find(|(tag, _)| *tag == TAG_FP_ABI).map(|(_, value)| *value as u8);
        stated.unwrap_or(match module.fp_mode() {
            _ if !module.has(FPU) => FP_SOFT,
            _ if !module.has(DOUBLE) => FP_SINGLE,
            FpMode::Either => FP_XX,
            FpMode::Wide
                if module.abi() == Abi::O32 && module.conventions.contains(Conventions::NO_ODD_SINGLES) =>
            {
                FP_64_NO_ODD
            }
            FpMode::Wide if module.abi() == Abi::O32 => FP_64,
            _ => FP_DOUBLE,
        })
    }

    fn octeon(&self) -> Option<(&'static str, u32, u32)> {
        let named = OCTEONS[2..].iter().find(|(name, ..)| *name == self.module.cpu());
        self.module.has(OCTEON).then(|| *named.unwrap_or(&OCTEONS[usize::from(self.module.has(OCTEON_PLUS))]))
    }

    fn uses_micromips(&self) -> bool {
        // GNU as goes by the code, and llvm-mc by the options too.
        self.has_micro || (self.module.has(MICROMIPS) && !self.has_gnu_layout)
    }

    pub(super) fn header_flags(&self) -> u32 {
        let (module, is_o32) = (&self.module, self.module.abi() == Abi::O32);
        let flags = [
            (NOREORDER, self.has_noreorder),
            (PIC | CPIC, self.is_pic),
            (CPIC, !module.conventions.contains(Conventions::NO_ABICALLS)),
            (HAS_MICROMIPS, self.uses_micromips()),
            (self.octeon().map_or(0, |(_, flags, _)| flags), true),
            (ABI2, module.abi() == Abi::N32),
            (ABI_O32, is_o32),
            (MODE_32_BITS, is_o32 && module.has(MIPS3)),
            (NAN2008, module.has(R6) || module.conventions.contains(Conventions::NAN_2008)),
        ];
        flags
            .iter()
            .filter(|(_, is_set)| *is_set)
            .fold(module.level.elf_arch << 28, |all, (flag, _)| all | flag)
    }

    pub(super) fn abi_flags(&self) -> (Section, Vec<u8>) {
        let (module, fp_abi, (level, release)) = (&self.module, self.fp_abi(), self.module.level.number);
        let gpr_size = if module.abi() == Abi::O32 { 1 } else { 2 };
        let fpr_size = match module.fp_mode() {
            _ if !module.has(FPU) => 0,
            _ if module.has(MSA) => 3,
            FpMode::Wide => 2,
            FpMode::Narrow | FpMode::Either => 1,
        };
        let mut extensions = module.extensions().without(MICROMIPS);
        if self.uses_micromips() {
            extensions = extensions.union(MICROMIPS);
        }
        let ases = EXTENSIONS
            .iter()
            .filter(|extension| extensions.contains(extension.feature))
            .map(|extension| extension.ase)
            .sum();
        let processor = self.octeon().map_or(0, |(.., number)| number);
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
        (table(".MIPS.abiflags", 0x7000_002a, SectionFlags::ALLOC, 24, 8), record(module.endian(), &fields))
    }

    pub(super) fn register_usage(&self) -> (Section, Vec<u8>) {
        const NO_STRIP: SectionFlags = SectionFlags::from_bits_retain(0x0800_0000);
        let (endian, general) = (self.module.endian(), self.used[0] & !1);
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
        (table(".reginfo", 0x7000_0006, SectionFlags::ALLOC, 24, 4), record(endian, &fields))
    }

    pub(super) fn gnu_attributes(&self) -> (Section, Vec<u8>) {
        let others = self.attributes.iter().copied().filter(|(tag, _)| *tag != TAG_FP_ABI);
        // Tags and values are below 128, so each is one LEB128 byte.
        let pairs: Vec<u8> = [(TAG_FP_ABI, self.fp_abi().into())]
            .into_iter()
            .chain(others)
            .flat_map(|(tag, value)| [tag as u8, value as u8])
            .collect();
        let (endian, size) = (self.module.endian(), pairs.len() as u32 + 5);
        let bytes = [
            &b"A"[..],
            &record(endian, &[(size + 8, 4)]),
            b"gnu\0",
            &record(endian, &[(1, 1), (size, 4)]),
            &pairs,
        ]
        .concat();
        (table(".gnu.attributes", 0x6fff_fff5, SectionFlags::empty(), 0, 1), bytes)
    }
}

/// Whether the assembler writes the section `name` by itself.
pub fn is_generated(name: &[u8]) -> bool {
    matches!(name, b".reginfo" | b".MIPS.abiflags" | b".MIPS.options" | b".gnu.attributes")
}

/// The subtarget that a file says it needs, in the standard encoding: only symbols say which code is microMIPS.
pub fn subtarget_of(elf: &Elf<'_>) -> Result<Subtarget, SubtargetError> {
    if elf.flags & HAS_MIPS16 != 0 {
        let message =
            "it holds MIPS16 code, which is not supported; to read all of it as plain MIPS, give -mcpu=";
        return Err(SubtargetError::Unsupported(message.into()));
    }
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
        Abi::O32
    };
    // Without `.MIPS.abiflags`, an Octeon+ cannot be told from an Octeon.
    let octeons = || OCTEONS.iter().filter(|(_, flags, _)| *flags == elf.flags & PROCESSOR);
    let octeon = octeons().find(|(.., number)| *number == processor).or(octeons().next_back());
    let mut plain = Subtarget::new("mips")?.with_cpu(octeon.map_or(level.name, |(name, ..)| name))?;
    // The other ABIs, and Release 6, have only wide floating-point registers.
    if abi == Abi::O32 && !plain.has(R6) {
        plain.fp_choice = match abi_flags.map(|flags| flags[7]) {
            Some(FP_XX) => Some(FpMode::Either),
            Some(FP_64 | FP_64_NO_ODD) => Some(FpMode::Wide),
            _ if elf.flags & FP64 != 0 => Some(FpMode::Wide),
            Some(FP_DOUBLE) => Some(FpMode::Narrow),
            _ => None,
        };
    }
    let mut present =
        EXTENSIONS.iter().filter(|extension| extension.ase & ases != 0 && extension.feature != MICROMIPS);
    present.try_fold(plain.with_endian(elf.endian).with_abi(abi), |subtarget, extension| {
        subtarget.with_feature(extension.name, true)
    })
}

/// The directives that make an assembler take disassembled text exactly, and give it the file's flags.
pub fn source_directives(subtarget: &Subtarget, elf: Option<&Elf<'_>>) -> String {
    let arch = match subtarget.cpu() {
        name if name.starts_with("octeon") => name,
        _ if subtarget.has(OCTEON) => OCTEONS[usize::from(subtarget.has(OCTEON_PLUS))].0,
        _ => subtarget.level.name,
    };
    let mut lines = vec![format!(".module\tarch={arch}")];
    if subtarget.has(MSA) && !elf.is_some_and(|elf| elf.is_relocatable) {
        lines.push(".module\tfp=64".to_owned());
    }
    if let Some(elf) = elf.filter(|elf| elf.is_relocatable) {
        let flags = elf.section(".MIPS.abiflags").and_then(|section| section.data.first_chunk::<20>());
        let fp: &[&str] = match flags.map(|flags| flags[7]) {
            Some(FP_SINGLE) => &["singlefloat"],
            Some(FP_SOFT) => &["softfloat"],
            Some(FP_XX) => &["fp=xx"],
            Some(FP_64) => &["fp=64"],
            Some(FP_64_NO_ODD) => &["fp=64", "nooddspreg"],
            _ => &[],
        };
        lines.extend(fp.iter().map(|option| format!(".module\t{option}")));
        lines.extend((elf.flags & NAN2008 != 0).then(|| ".nan\t2008".to_owned()));
        lines.extend((elf.flags & CPIC != 0).then(|| ".abicalls".to_owned()));
        lines.extend((elf.flags & (PIC | CPIC) == CPIC).then(|| ".option\tpic0".to_owned()));
    }
    let extensions = EXTENSIONS
        .iter()
        .filter(|extension| extension.ase != 0 && subtarget.extensions().contains(extension.feature));
    lines.extend(extensions.map(|extension| format!(".module\t{}", extension.name)));
    if elf.is_some_and(|elf| elf.is_relocatable) {
        lines.extend([".set\thardfloat", ".set\tdoublefloat"].map(str::to_owned));
    }
    lines.extend([".set\tnoreorder", ".set\tnoat", ".set\tnomacro"].map(str::to_owned));
    // With 32-bit registers, `ld` and `sd` would be macros for two words.
    lines.extend((subtarget.has(MIPS3) && subtarget.abi() == Abi::O32).then(|| ".set\tgp=64".to_owned()));
    lines.iter().map(|line| format!("\t{line}\n")).collect()
}
