//! HSAIL text. What is accepted gives the same BRIG whole and streamed, and again from its listing.
#![no_main]

use mc_core::{Limits, TextBuf};
use mc_fuzz::{attempt, framed, reread};
use target_hsail::{Parser, Printer, brig};

const KERNEL: &str = "module &m:1:0:$full:$large:$default; extension \"IMAGE\"; kernel &k() {\n";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(source) = framed(data, "module", KERNEL, "\n};") else { return };
    let assemble = |source: &_, diagnostics: &mut _| brig::assemble(source, &Limits::default(), diagnostics);
    let parsed = attempt(|diagnostics| Parser::new().parse(&source, diagnostics));
    let streamed = attempt(|diagnostics| assemble(&source, diagnostics));
    assert_eq!(parsed.as_ref().err(), streamed.as_ref().err());
    let (Ok(module), Ok(bytes)) = (parsed, streamed) else { return };
    assert!(brig::write(&module).unwrap() == bytes);
    // Control characters in comments are printed as escapes, on purpose.
    let is_plain = data.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\t' | b'\n'));
    for module in [module, brig::read(&bytes).unwrap()] {
        let mut text = TextBuf::new();
        Printer::new(module.header.subtarget).print(&module, &mut text).unwrap();
        assert!(reread(text.as_bytes(), assemble) == bytes || !is_plain, "{text}");
    }
});
