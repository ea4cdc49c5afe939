//! Shorthands for the MIPS tests.

use mc_core::{Decoder, Diagnostics, InstPrinter, MCInst, PrintContext, Source};
use mc_tests::squeeze;
use target_mips::asm::{Assembler, Options, Output};
use target_mips::{MipsDecoder, MipsPrinter, Subtarget};

pub const LEVELS: [&str; 12] = [
    "mips1", "mips2", "mips3", "mips4", "mips5", "mips32", "mips32r2", "mips32r5", "mips32r6", "mips64",
    "mips64r2", "mips64r6",
];

/// Big-endian, with the level's natural ABI.
pub fn cpu(level: &str) -> Subtarget {
    let is_64 = level.starts_with("mips64") || ["mips3", "mips4", "mips5"].contains(&level);
    Subtarget::new(if is_64 { "mips64" } else { "mips" }).unwrap().with_cpu(level).unwrap()
}

pub fn assemble(assembler: &Assembler, text: &str, output: Output) -> (Option<Vec<u8>>, Diagnostics) {
    let mut diagnostics = Diagnostics::new().with_error_limit(0);
    (assembler.assemble(&Source::new("t.s", text), &Options::new(output), &mut diagnostics).ok(), diagnostics)
}

#[track_caller]
pub fn built(assembler: &Assembler, text: &str, output: Output) -> Vec<u8> {
    let (bytes, diagnostics) = assemble(assembler, text, output);
    bytes.unwrap_or_else(|| panic!("{text}\n{diagnostics}"))
}

/// The instructions in `code`, between semicolons.
pub fn disassembled(subtarget: &Subtarget, code: &[u8]) -> String {
    let (decoder, printer, mut inst) =
        (MipsDecoder::new(subtarget), MipsPrinter::new(subtarget), MCInst::default());
    let line = |word: &[u8]| {
        decoder.decode(word, &mut inst).unwrap();
        squeeze(&printer.text(&inst, &PrintContext::default()).unwrap())
    };
    code.chunks(4).map(line).collect::<Vec<_>>().join("; ")
}

/// Words that reach every row: each major opcode with every function, and with every value in one other field.
pub fn words(rng: &mut fastrand::Rng) -> Vec<u32> {
    let mut noise = || {
        [6, 11, 16, 21]
            .iter()
            .fold(0, |word, shift| word | if rng.u8(..5) < 3 { 0 } else { rng.u32(..32) << shift })
    };
    let mut words = Vec::new();
    for major in 0..64 {
        for function in 0..64 {
            let start = major << 26 | function;
            words.extend([start, start | noise(), start | noise()]);
            if [0, 1, 16, 17, 18, 19, 28, 31, 59].contains(&major) {
                for (shift, value) in
                    [6, 16, 21].into_iter().flat_map(|shift| (0..32).map(move |value| (shift, value)))
                {
                    words.extend([
                        start | value << shift,
                        (start | noise()) & !(31 << shift) | value << shift,
                    ]);
                }
            }
        }
    }
    // A few rows have fixed bits in two of those fields, or the same register in both.
    words.extend([
        0x4160_6000,
        0x4162_6020,
        0x4601_0011,
        0x4621_0011,
        0x46c1_0011,
        0x4200_0058,
        0x1c42_0001,
        0x5842_0001,
        0x5c42_0001,
        0x1842_0001,
        0x7c03_e83b,
    ]);
    // So do the coprocessors' branches.
    words.extend((0..16).map(|variant| 0x4100_0004 | (variant / 4) << 26 | (variant % 4) << 16));
    words
}
