//! BRIG, raw or in ELF. What is accepted is a legal module, which survives both BRIG and text.
#![no_main]

use mc_core::{Limits, TextBuf};
use mc_fuzz::{limits, query, reread};
use target_hsail::{Module, Printer, brig};

fn listing(module: &Module) -> Vec<u8> {
    let mut text = TextBuf::new();
    Printer::new(module.header.subtarget).print(module, &mut text).unwrap();
    text.into_bytes()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(module) = brig::Reader::new(data, &limits()).and_then(brig::Reader::into_module) else { return };
    module.instructions().for_each(|inst| query(&module.header.subtarget, inst));
    let text = listing(&module);
    let assembled =
        reread(&text, |source, diagnostics| brig::assemble(source, &Limits::default(), diagnostics));
    for bytes in [brig::write(&module).unwrap(), assembled] {
        let again = listing(&brig::read(&bytes).unwrap());
        assert!(again == text, "{}\n{}", text.escape_ascii(), again.escape_ascii());
    }
});
