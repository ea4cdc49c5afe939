//! MIPS on real code: the `.text` of a big-endian MIPS32 Release 2 file, by default Debian's libc.
//! With `--features peers`, other libraries run beside ours on the same words.

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use mc_core::{CodeBuf, Decoder, Diagnostics, Encoder, InstPrinter, MCInst, PrintContext, Source, TextBuf};
use mc_object::elf::read::Elf;
use target_mips::asm::{Assembler, Options, Output};
use target_mips::jit::{EmitError, Emitter};
use target_mips::{MipsDecoder, MipsPrinter, Subtarget, build, reg};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Text is taken away after this many words, as a tool would write it out.
const BATCH: usize = 4096;

fn real_code() -> Vec<[u8; 4]> {
    let path = std::env::var_os("MC_BENCH_ELF").unwrap_or("/usr/mips-linux-gnu/lib/libc.so.6".into());
    let bytes = std::fs::read(path).expect("Debian's libc6-mips-cross, or another file in MC_BENCH_ELF");
    Elf::parse(&bytes)
        .expect("an ELF file")
        .section(".text")
        .expect("a .text section")
        .data
        .as_chunks()
        .0
        .to_vec()
}

fn group<'a>(criterion: &'a mut Criterion, name: &str, words: usize) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(words as u64)).sample_size(20);
    group
}

/// Emits 20 instructions with a forward and a backward branch, and gives their size.
fn jit_function(out: &mut Emitter, value: reg::Gpr, step: i32) -> Result<usize, EmitError> {
    out.reset(0x40_0000)?;
    let again = out.new_label();
    let done = out.new_label();
    out.emit(&build::blez(reg::A1, done))?;
    out.emit(&build::move_(reg::V0, reg::ZERO))?;
    out.bind(again)?;
    for element in 0..7 {
        out.emit(&build::lw(value, element * step, reg::A0))?;
        out.emit(&build::addu(reg::V0, reg::V0, value))?;
    }
    out.emit(&build::bne(reg::A0, reg::A1, again))?;
    out.emit(&build::addiu(reg::A0, reg::A0, 7 * step))?;
    out.bind(done)?;
    out.emit(&build::jr(reg::RA))?;
    out.emit(&build::nop())?;
    Ok(black_box(out.finish()?).len())
}

fn mips(criterion: &mut Criterion) {
    let code = real_code();
    let cpu = Subtarget::new("mips").and_then(|cpu| cpu.with_cpu("mips32r2")).expect("a known CPU");
    let decoder = MipsDecoder::new(&cpu);
    let printer = MipsPrinter::new(&cpu);
    let encoder = cpu;
    let mut inst = MCInst::default();
    let mut text = TextBuf::new();
    let cx = PrintContext::default();

    let mut decode = group(criterion, "mips/decode", code.len());
    decode.bench_function("ours, as a run", |bencher| {
        bencher.iter(|| {
            decoder.decode_each(code.as_flattened(), |_, inst| {
                black_box(inst.is_some());
                black_box(inst);
            })
        })
    });
    decode.bench_function("ours, one by one", |bencher| {
        bencher.iter(|| {
            for word in &code {
                black_box(decoder.decode(word, &mut inst).is_ok());
                black_box(&inst);
            }
        })
    });
    #[cfg(feature = "peers")]
    peers::decode(&mut decode, &code);
    decode.finish();

    let mut print = group(criterion, "mips/decode and print", code.len());
    print.bench_function("ours, as a run", |bencher| {
        bencher.iter(|| {
            for batch in code.chunks(BATCH) {
                text.clear();
                _ = decoder.decode_each(batch.as_flattened(), |_, inst| {
                    if let Some(inst) = inst {
                        _ = printer.print(inst, &cx, &mut text);
                    }
                });
                black_box(&text);
            }
        })
    });
    print.bench_function("ours, one by one", |bencher| {
        bencher.iter(|| {
            for batch in code.chunks(BATCH) {
                text.clear();
                for word in batch {
                    if decoder.decode(word, &mut inst).is_ok() {
                        _ = printer.print(&inst, &cx, &mut text);
                    }
                }
                black_box(&text);
            }
        })
    });
    #[cfg(feature = "peers")]
    peers::print(&mut print, &code);
    print.finish();

    let insts: Vec<MCInst> =
        code.iter().filter_map(|word| decoder.decode(word, &mut inst).ok().map(|_| inst.clone())).collect();
    let lines: String =
        insts.iter().filter_map(|inst| printer.text(inst, &cx).ok()).map(|line| line + "\n").collect();
    let source = Source::new("libc.s", &format!(".set noreorder\n.set noat\n{lines}"));
    let mut bytes = CodeBuf::new();
    let mut build = group(criterion, "mips/build", insts.len());
    build.bench_function("encode", |bencher| {
        bencher.iter(|| {
            bytes.clear();
            insts.iter().try_for_each(|inst| encoder.encode(inst, &mut bytes))
        })
    });
    let assembler = Assembler::new(&cpu);
    let options = Options::new(Output::Object);
    build.bench_function("assemble", |bencher| {
        bencher.iter(|| assembler.assemble(&source, &options, &mut Diagnostics::new()).expect("our own text"))
    });
    build.finish();

    let mut out = Emitter::new(cpu, 0).expect("a standard encoding");
    group(criterion, "mips/jit", 20).bench_function("function with two labels", |bencher| {
        bencher.iter(|| jit_function(&mut out, black_box(reg::T0), black_box(4)).expect("valid code"))
    });

    let mut start = group(criterion, "mips/start", 1);
    start.bench_function("decoder and printer", |bencher| {
        bencher.iter(|| (MipsDecoder::new(&cpu), MipsPrinter::new(&cpu)))
    });
    start.bench_function("snippet", |bencher| {
        bencher.iter(|| assembler.assemble_at("la $4, x\njal x", 0x8000_1000, |_| Some(0x8000_2000)))
    });
}

#[cfg(feature = "peers")]
mod peers {
    use std::fmt::Write;
    use std::hint::black_box;

    use capstone::arch::mips::ArchMode;
    use capstone::prelude::*;
    use rabbitizer::{Instruction, InstructionDisplayFlags, InstructionFlags, IsaVersion, Vram};
    use yaxpeax_arch::{Decoder, U8Reader};

    use super::{BATCH, Group};

    fn rabbitizer(word: &[u8; 4]) -> Instruction {
        Instruction::new(u32::from_be_bytes(*word), Vram::new(0), InstructionFlags::new(IsaVersion::MIPS_IV))
    }

    pub fn decode(group: &mut Group<'_>, code: &[[u8; 4]]) {
        // yaxpeax-mips reads only little-endian words.
        let swapped: Vec<[u8; 4]> = code.iter().map(|word| u32::from_be_bytes(*word).to_le_bytes()).collect();
        let decoder = yaxpeax_mips::MipsDecoder::default();
        let mut inst = yaxpeax_mips::Instruction::default();
        group.bench_function("yaxpeax-mips", |bencher| {
            bencher.iter(|| {
                for word in &swapped {
                    black_box(decoder.decode_into(&mut inst, &mut U8Reader::new(word)).is_ok());
                    black_box(&inst);
                }
            })
        });
        group.bench_function("rabbitizer", |bencher| {
            bencher.iter(|| {
                code.iter().for_each(|word| {
                    rabbitizer(word).valued_operands_iter().for_each(|operand| _ = black_box(operand))
                })
            })
        });
    }

    pub fn print(group: &mut Group<'_>, code: &[[u8; 4]]) {
        let mut text = String::new();
        let flags = InstructionDisplayFlags::default();
        group.bench_function("rabbitizer", |bencher| {
            bencher.iter(|| {
                for batch in code.chunks(BATCH) {
                    text.clear();
                    batch.iter().for_each(|word| {
                        _ = write!(text, "{}", rabbitizer(word).display::<&str>(&flags, None, 0))
                    });
                    black_box(&text);
                }
            })
        });
        let mut capstone = Capstone::new()
            .mips()
            .mode(ArchMode::Mips32)
            .endian(capstone::Endian::Big)
            .build()
            .expect("MIPS support");
        capstone.set_skipdata(true).expect("an option that every build has");
        group.bench_function("capstone", |bencher| {
            bencher.iter(|| {
                let mut instructions = capstone.disasm_iter(code.as_flattened(), 0).expect("an iterator");
                while let Some(inst) = instructions.next() {
                    black_box(&inst);
                }
            })
        });
    }
}

criterion_group!(benches, mips);
criterion_main!(benches);
