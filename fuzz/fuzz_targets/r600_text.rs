//! R600 source. The last byte picks the CPU.
#![no_main]

use mc_fuzz::{R600_CPUS, check_assembler, pick};
use target_r600::Subtarget;
use target_r600::asm::Assembler;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((cpu, text)) = pick(&R600_CPUS, data) else { return };
    let assembler = Assembler::new(&Subtarget::default().with_cpu(cpu).unwrap());
    check_assembler(text, |source, options, diagnostics| assembler.assemble(source, options, diagnostics));
});
