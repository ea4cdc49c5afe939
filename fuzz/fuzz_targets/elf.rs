//! ELF files and archives, through `mc-dis`. The last byte picks the flags.
//!
//! If the source of a MIPS object assembles, the sections that have no relocations keep their bytes.
#![no_main]

use mc_core::Source;
use mc_fuzz::{attempt, options, pick};
use mc_object::elf::read::Elf;
use mc_object::{Output, SectionFlags};
use target_mips::Subtarget;
use target_mips::asm::Assembler;

const FLAGS: [&[&str]; 6] = [
    &["--source"],
    &[],
    &["--json"],
    &["-C", "--color=always", "--arrows=always"],
    &["--cfg=main"],
    &["--symbol=main", "--syntax=llvm"],
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((flags, file)) = pick(&FLAGS, data) else { return };
    let text = mc_tools::disassemble_in_memory(flags, file).filter(|_| flags == ["--source"]);
    let (Some(text), Ok(elf)) = (text, Elf::parse(file)) else { return };
    let is_big = elf.endian == mc_core::Endian::Big;
    let triple = [["mipsel", "mips"], ["mips64el", "mips64"]][usize::from(elf.is_64)][usize::from(is_big)];
    let (assembler, source) =
        (Assembler::new(&Subtarget::new(triple).unwrap()), Source::from_bytes("", text).unwrap());
    let object = attempt(|diagnostics| assembler.assemble(&source, &options(Output::Object), diagnostics));
    let (Ok(object), true) = (object, elf.is_relocatable && elf.machine == 8) else { return };
    for new in
        Elf::parse(&object).unwrap().sections.iter().filter(|new| new.flags.contains(SectionFlags::EXECUTE))
    {
        let namesakes: Vec<_> = elf.sections.iter().filter(|old| old.name == new.name).collect();
        if let [old] = namesakes[..]
            && old.relocations.is_empty()
            && new.relocations.is_empty()
            && !new.data.is_empty()
        {
            assert_eq!(old.data, new.data, "{}", String::from_utf8_lossy(source.text()));
        }
    }
});
