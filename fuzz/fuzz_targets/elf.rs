//! ELF files and archives, through the disassembler. The last byte picks the options.
//!
//! If the source of a MIPS object assembles, the sections that have no relocations keep their bytes.
#![no_main]

use mc_core::Source;
use mc_disasm::{Form, Options, Part, Syntax};
use mc_fuzz::{attempt, disassemble, options, pick};
use mc_object::elf::read::Elf;
use mc_object::{Output, SectionFlags};
use target_mips::Subtarget;
use target_mips::asm::Assembler;

const SETTINGS: [(Form, fn(&mut Options)); 6] = [
    (Form::Source, |_| {}),
    (Form::Listing, |_| {}),
    (Form::Json, |_| {}),
    (Form::Listing, |options| (options.demangle, options.colour, options.arrows) = (true, true, true)),
    (Form::Graph, |options| options.selection.add(Part::Symbol, "main")),
    (Form::Listing, |options| {
        options.selection.add(Part::Symbol, "main");
        options.syntax = Syntax::Llvm;
    }),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(((form, set), file)) = pick(&SETTINGS, data) else { return };
    let mut chosen = Options::default();
    set(&mut chosen);
    let text = disassemble(file, form, &chosen).filter(|_| form == Form::Source);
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
