//! Decodes all 2^32 words for each CPU that is named, and checks that each is refused or encodes back to itself.
//!
//! `cargo run --release -p mc-tests --example sweep -- mips32r6 mips64r2`. Features follow a CPU after commas.

use std::error::Error;
use std::ops::RangeInclusive;

use mc_core::MCInst;
use target_mips::{Subtarget, feature};

/// How many words of `words` decode, or the first that does not come back.
fn sweep(subtarget: &Subtarget, words: RangeInclusive<u32>) -> Result<u64, String> {
    let (decoder, mut inst, mut decoded) = (subtarget.decoder(), MCInst::default(), 0);
    let is_micro = mc_core::SubtargetInfo::features(subtarget).contains(feature::MICROMIPS);
    for word in words {
        if decoder.decode_word(word, &mut inst).is_ok() {
            let again = subtarget.encode_word(&inst);
            // A 16-bit instruction is only the high half.
            if again != Ok(word)
                && !(is_micro && matches!(word >> 26 & 7, 1..=3) && again == Ok(word & 0xffff_0000))
            {
                return Err(format!("{word:08x} decodes to {inst:?}, which encodes to {again:08x?}"));
            }
            decoded += 1;
        }
    }
    Ok(decoded)
}

fn main() -> Result<(), Box<dyn Error>> {
    let parts = 1u64 << std::thread::available_parallelism()?.get().ilog2();
    let size = (1 << 32) / parts;
    for name in std::env::args().skip(1) {
        let (cpu, features) = name.split_once(',').unwrap_or((&name, ""));
        let subtarget = Subtarget::new("mips64")?.with_cpu(cpu)?.with_features(features)?;
        let decoded: u64 = std::thread::scope(|scope| {
            let words = |part: u64| (part * size) as u32..=(part * size + size - 1) as u32;
            let threads: Vec<_> =
                (0..parts).map(|part| scope.spawn(move || sweep(&subtarget, words(part)))).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or(Err("a word caused a panic".into())))
                .sum::<Result<_, _>>()
        })?;
        println!("{name}: {decoded} words come back exactly, and {} are refused", (1 << 32) - decoded);
    }
    Ok(())
}
