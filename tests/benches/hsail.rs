//! Benchmarks of the HSAIL target: text to BRIG and back, and the queries that a simulator makes.

#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mc_core::{Diagnostics, InstrInfo, Limits, Source, TextBuf};
use target_hsail::Printer;
use target_hsail::brig::{self, Reader};

/// A blur along one row, which has the mix of instructions that compilers emit.
const KERNEL: &str = "
prog kernel &blur(kernarg_u64 %from, kernarg_u64 %to, kernarg_u32 %width)
{
	align(16) group_f32 %row[260];
	workitemabsid_u32	$s0, 0;
	ld_kernarg_align(4)_width(all)_u32	$s1, [%width];
	cmp_lt_b1_u32	$c0, $s0, $s1;
	not_b1	$c0, $c0;
	cbr_b1	$c0, @leave;
	cvt_u64_u32	$d1, $s0;
	ld_kernarg_align(8)_width(all)_u64	$d0, [%from];
	mad_u64	$d0, $d1, 4, $d0;
	ld_global_align(4)_const_f32	$s2, [$d0];
	workitemid_u32	$s3, 0;
	shl_u32	$s3, $s3, 2;
	st_group_align(4)_f32	$s2, [%row][$s3+4];
	barrier;
	ld_v3_group_align(4)_f32	($s10, $s11, $s12), [%row][$s3];
	add_ftz_f32	$s10, $s10, $s12;
	fma_ftz_f32	$s10, $s11, 0F40000000, $s10;
	mul_ftz_f32	$s10, $s10, 0F3e800000;
	ld_kernarg_align(8)_width(all)_u64	$d2, [%to];
	mad_u64	$d2, $d1, 4, $d2;
	st_global_align(4)_f32	$s10, [$d2];

@leave:
	ret;
};
";

fn hsail(criterion: &mut Criterion) {
    let kernels: String = (0..2000).map(|n| KERNEL.replace("&blur", &format!("&blur{n}"))).collect();
    let source = Source::new("blur.hsail", &format!("module &m:1:0:$full:$large:$default;\n{kernels}"));
    let limits = Limits::default();
    let assemble = || brig::assemble(black_box(&source), &limits, &mut Diagnostics::new()).unwrap();
    let bytes = assemble();
    let module = brig::read(&bytes).unwrap();

    let mut group = criterion.benchmark_group("hsail");
    group.throughput(Throughput::Elements(module.instructions().count() as u64));
    group.bench_function("assemble", |bencher| bencher.iter(assemble));
    group.bench_function("disassemble", |bencher| {
        let mut text = TextBuf::new();
        bencher.iter(|| {
            let mut reader = Reader::new(black_box(&bytes), &limits).unwrap();
            let mut printer = Printer::new(reader.header().subtarget);
            text.clear();
            printer.header(reader.header(), reader.context(), &mut text).unwrap();
            while let Some(item) = reader.next() {
                printer.item(&item.unwrap(), reader.context(), &mut text, |_, _| Ok(())).unwrap();
            }
            text.len()
        });
    });
    group.bench_function("parse", |bencher| {
        bencher
            .iter(|| target_hsail::Parser::new().parse(black_box(&source), &mut Diagnostics::new()).unwrap());
    });
    group.bench_function("memory_access", |bencher| {
        let target = module.header.subtarget;
        bencher
            .iter(|| black_box(&module).instructions().filter_map(|inst| target.memory_access(inst)).count());
    });
    group.finish();
}

criterion_group!(benches, hsail);
criterion_main!(benches);
