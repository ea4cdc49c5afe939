//! The MIPS assembler's short cuts, against its general path. The last byte picks the processor, and whose habits hold.
#![no_main]

use mc_core::{Diagnostics, Source};
use mc_fuzz::{options, pick};
use mc_object::Output;
use target_mips::Subtarget;
use target_mips::asm::Assembler;

/// A triple, a processor, its features, and whether it follows GNU as.
const TARGETS: [(&str, &str, &str, bool); 7] = [
    ("mips", "mips32r2", "", true),
    ("mipsel", "mips32r6", "", false),
    ("mips64el", "mips64r2", "", false),
    ("mips", "mips1", "", true),
    ("mips", "mips32r2", "+micromips", true),
    ("mipsel", "mips32r6", "+micromips", false),
    ("mipsel", "mips32r2", "+mips16", true),
];

/// The object, and each message with its line.
fn outcome(assembler: &Assembler, text: &[u8], is_general: bool) -> Option<(Option<Vec<u8>>, Vec<String>)> {
    // An alias of a register keeps instructions from their short cuts, and a watch for comments all else.
    let first_line = if is_general { "an_alias_that_nothing_uses = $2\n" } else { "\n" };
    let mut options = options(Output::Object);
    options.keeps_comments = is_general;
    // Nothing is remembered at first, and after so many misses few statements are looked up until one is found.
    let warm_up = format!(".data\n{}.text\n{}", ".byte 0\n".repeat(300), "nop\n".repeat(300));
    // Nor is anything looked up in the last few bytes.
    let source = [first_line.as_bytes(), warm_up.as_bytes(), text, b"\n", text, &[b'\n'; 32]].concat();
    let source = Source::from_bytes("input", source).ok()?;
    let mut diagnostics = Diagnostics::new();
    let object = assembler.assemble(&source, &options, &mut diagnostics).ok();
    let messages = diagnostics.as_slice().iter().map(|diagnostic| {
        format!("{:?}: {}", diagnostic.location.as_ref().map(|location| location.line), diagnostic.message)
    });
    Some((object, messages.collect()))
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(((triple, cpu, features, follows_gnu), text)) = pick(&TARGETS, data) else { return };
    let subtarget = Subtarget::new(triple).unwrap().with_cpu(cpu).unwrap().with_features(features).unwrap();
    let assembler = Assembler::new(&subtarget)
        .with_pic(cpu != "mips1")
        .with_gnu_layout(follows_gnu)
        .with_filled_delay_slots(follows_gnu);
    assert_eq!(outcome(&assembler, text, false), outcome(&assembler, text, true));
});
