//! The GNU source language, through MIPS. The last byte picks the triple.
#![no_main]

use mc_fuzz::{check_assembler, pick};
use target_mips::Subtarget;
use target_mips::asm::Assembler;

const TRIPLES: [&str; 4] = ["mips", "mipsisa32r6el", "mips64el", "mips64-linux-gnuabin32"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((triple, text)) = pick(&TRIPLES, data) else { return };
    let assembler = Assembler::new(&Subtarget::new(triple).unwrap());
    check_assembler(text, |source, options, diagnostics| assembler.assemble(source, options, diagnostics));
});
