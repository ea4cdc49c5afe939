//! Benchmarks of the R600 target, on llc's code for three kernels.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mc_core::{CodeBuf, Diagnostics, InstPrinter, PrintContext, PrintError, Source, TextBuf};
use mc_object::Output;
use mc_object::elf::read::{Elf, Symbol};
use mc_syntax::Options;
use target_r600::reg::{Channel, Gpr};
use target_r600::{Content, Outline, Program, Subtarget, asm, build};

const KERNELS: [(&str, &str); 3] = [("flow", "redwood"), ("memory", "cypress"), ("numbers", "cayman")];

fn read(kernel: &str, cpu: &str, ending: &str) -> Vec<u8> {
    std::fs::read(mc_tests::data(&format!("r600/llc/{kernel}-{cpu}.{ending}"))).unwrap()
}

/// The first function of each kernel.
fn programs() -> [(Subtarget, Vec<u8>); 3] {
    KERNELS.map(|(kernel, cpu)| {
        let object = read(kernel, cpu, "o");
        let elf = Elf::parse(&object).unwrap();
        let function =
            elf.symbols.iter().find(|symbol| symbol.kind == Symbol::FUNCTION && symbol.value == 0).unwrap();
        (
            Subtarget::default().with_cpu(cpu).unwrap(),
            elf.section(".text").unwrap().data[..function.size as usize].to_vec(),
        )
    })
}

fn machine_code(criterion: &mut Criterion) {
    let programs = programs();
    let mut group = criterion.benchmark_group("r600");
    group.throughput(Throughput::Bytes(programs.iter().map(|(_, code)| code.len() as u64).sum()));
    group.bench_function("decode", |bencher| {
        bencher.iter(|| {
            for (target, code) in &programs {
                _ = Outline::new(target, code).walk(|piece| Ok::<(), ()>(_ = black_box(piece)));
            }
        });
    });
    let mut text = TextBuf::new();
    group.bench_function("decode_and_print", |bencher| {
        bencher.iter(|| {
            text.clear();
            for (target, code) in &programs {
                let printed = Outline::new(target, code).walk(|piece| {
                    if let Content::Inst(inst) = piece.content {
                        target.print(inst, &PrintContext::default(), &mut text)?;
                        text.push(b'\n');
                    }
                    Ok::<(), PrintError>(())
                });
                printed.unwrap();
            }
            black_box(text.len())
        });
    });
    let decoded = programs.each_ref().map(|(target, code)| (target, Program::decode(target, code).unwrap()));
    let mut code = CodeBuf::new();
    group.bench_function("encode", |bencher| {
        bencher.iter(|| {
            code.clear();
            decoded.iter().for_each(|(target, program)| program.encode(target, &mut code).unwrap());
            black_box(code.bytes.len())
        });
    });
}

fn source(criterion: &mut Criterion) {
    let sources = KERNELS.map(|(kernel, cpu)| {
        (
            Subtarget::default().with_cpu(cpu).unwrap(),
            Source::from_bytes(kernel, read(kernel, cpu, "s")).unwrap(),
        )
    });
    let mut group = criterion.benchmark_group("r600");
    group.throughput(Throughput::Bytes(sources.iter().map(|(_, source)| source.text().len() as u64).sum()));
    let options = Options::new(Output::Object);
    group.bench_function("assemble", |bencher| {
        bencher.iter(|| {
            sources.each_ref().map(|(target, source)| {
                asm::Assembler::new(target).assemble(source, &options, &mut Diagnostics::new()).unwrap()
            })
        });
    });

    let [x, y, z, _] = Channel::ALL.map(|channel| Gpr::new(0, channel));
    let body = [
        build::whileloop(),
        build::break_logicalz_i32(x),
        build::muladd(y, y, z, 2.5),
        build::sub_int(x, x, 1),
        build::endloop(),
    ];
    let flat: Vec<_> = body.iter().cycle().take(1000).cloned().collect();
    group.throughput(Throughput::Elements(flat.len() as u64));
    group.bench_function("lower", |bencher| {
        bencher.iter(|| sources[0].0.lower(flat.iter().cloned()).unwrap())
    });
}

criterion_group!(benches, machine_code, source);
criterion_main!(benches);
