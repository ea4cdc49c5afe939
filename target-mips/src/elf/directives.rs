//! What a file's header says, as directives.

use mc_object::elf::read::Elf;

use super::e_flags::{CPIC, NAN2008, PIC};
use super::header::{FP_64, FP_64_NO_ODD, FP_SINGLE, FP_SOFT, FP_XX, stated_name, stated_processor};
use crate::Subtarget;
use crate::extension::{EXTENSIONS, Extension};
use crate::feature::{MIPS3, MSA, OCTEON};

/// The directives that make an assembler take disassembled text exactly, and give it the file's flags.
pub fn source_directives(subtarget: &Subtarget, elf: Option<&Elf<'_>>) -> String {
    let object = elf.filter(|elf| elf.is_relocatable);
    let mut lines = vec![format!(".module\tarch={}", stated_name(subtarget))];
    if subtarget.has(MSA) && object.is_none() {
        lines.push(".module\tfp=64".to_owned());
    }
    if let Some(elf) = object {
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
        if elf.flags & NAN2008 != 0 {
            lines.push(".nan\t2008".to_owned());
        }
        if elf.flags & CPIC != 0 {
            lines.push(".abicalls".to_owned());
        }
        if elf.flags & (PIC | CPIC) == CPIC {
            lines.push(".option\tpic0".to_owned());
        }
    }
    let implied = stated_processor(subtarget).features;
    // An object may have been made without some of its processor's extensions.
    let is_stated_in_full = object.is_some_and(|elf| elf.section(".MIPS.abiflags").is_some());
    let stated = if is_stated_in_full { subtarget.added_extensions() } else { subtarget.extensions() };
    let mut unstated = Vec::new();
    // The processor's name states Octeon's instructions.
    let own = EXTENSIONS.iter().filter(|extension| !extension.brings.contains(OCTEON));
    for Extension { name, feature, .. } in own {
        if stated.contains(*feature) && !implied.contains(*feature) {
            lines.push(format!(".module\t{name}"));
        } else if implied.contains(*feature) && !stated.contains(*feature) {
            lines.push(format!(".module\tno{name}"));
            if subtarget.has(*feature) {
                unstated.push(format!(".set\t{name}"));
            }
        }
    }
    lines.append(&mut unstated);
    if object.is_some() {
        lines.extend([".set\thardfloat", ".set\tdoublefloat"].map(str::to_owned));
    }
    lines.extend([".set\tnoreorder", ".set\tnoat", ".set\tnomacro"].map(str::to_owned));
    // With 32-bit registers, `ld` and `sd` would be macros for two words.
    if subtarget.has(MIPS3) && !subtarget.abi().has_wide_registers() {
        lines.push(".set\tgp=64".to_owned());
    }
    lines.iter().map(|line| format!("\t{line}\n")).collect()
}
