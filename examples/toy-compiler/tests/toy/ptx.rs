use std::collections::HashMap;

use mc_core::{MCInst, Operand, Reg};
use mc_tests::Scratch;
use target_nvptx::module::{Function, Statement};
use target_nvptx::{Guard, Marks, PtxInst, reg};
use toy_compiler::backend::ptx::compile;

use crate::{arguments, check_memory, launches, memory, with_kernels};

const BLOCK: u64 = 16;

#[test]
#[ignore = "needs ptxas"]
fn ptxas_compiles_the_kernels() {
    let scratch = Scratch::new();
    let ptxas = std::env::var_os("PTXAS").unwrap_or("ptxas".into());
    for program in with_kernels(20, true) {
        scratch.write("k.ptx", target_nvptx::print(&compile(&program).unwrap()).unwrap());
        scratch.run(&ptxas, "--warning-as-error -O0 -arch=sm_75 k.ptx -o k.cubin", "").bytes();
        assert!(scratch.read("k.cubin").starts_with(b"\x7fELF"));
    }
}

#[test]
fn the_printed_kernels_compute_what_the_interpreter_does() {
    for program in with_kernels(30, true) {
        let module = target_nvptx::parse(&target_nvptx::print(&compile(&program).unwrap()).unwrap()).unwrap();
        for launch in launches(&program) {
            let kernel = module.function(&program.functions[launch.kernel].name).unwrap();
            let mut memory = memory(&launch.before);
            simulate(kernel, launch.threads, &arguments(&program, &launch), &mut memory);
            check_memory(&program, &launch, &memory);
        }
    }
}

/// Runs the threads one after another. It knows only the instructions that the back end uses.
fn simulate(kernel: &Function, threads: u32, arguments: &[u32], memory: &mut [u32]) {
    let body = kernel.body.as_ref().unwrap();
    let mnemonic = |step: &Statement| {
        if let Statement::Inst(inst) = step { inst.mnemonic().unwrap() } else { String::new() }
    };
    let mnemonics: Vec<_> = body.iter().map(mnemonic).collect();
    for thread in 0..u64::from(threads) {
        let ids = [("%tid", thread % BLOCK), ("%ctaid", thread / BLOCK), ("%ntid", BLOCK)];
        let mut registers: HashMap<Reg, u64> =
            ids.map(|(name, value)| (reg::special(name).unwrap(), value)).into();
        let mut next = 0;
        while mnemonics[next] != "ret" {
            let step = &body[next];
            let mnemonic = mnemonics[next].as_str();
            next += 1;
            let Statement::Inst(inst) = step else { continue };
            match inst.guard() {
                Some(Guard::If(test)) if registers[&test] == 0 => continue,
                Some(Guard::Unless(test)) if registers[&test] != 0 => continue,
                _ => {}
            }
            let value = |index| source(inst, index, &registers);
            let named = |index| inst.operand(index).and_then(Operand::symbol);
            let result = match mnemonic {
                "bra" => {
                    next = body
                        .iter()
                        .position(|it| matches!(it, Statement::Label(label) if Some(*label) == named(0)))
                        .unwrap();
                    continue;
                }
                "st.global.b32" => {
                    memory[(value(0) + value(1)) as usize / 4] = value(2) as u32;
                    continue;
                }
                "ld.global.b32" => memory[(value(1) + value(2)) as usize / 4].into(),
                "ld.param.b32" | "ld.param.u64" => arguments
                    [kernel.signature.params.iter().position(|it| Some(it.name) == named(1)).unwrap()]
                .into(),
                _ => compute(mnemonic, [1, 2, 3].map(value)),
            };
            registers.insert(inst.reg(0).unwrap(), result);
        }
    }
}

fn source(inst: &MCInst, index: usize, registers: &HashMap<Reg, u64>) -> u64 {
    assert!(matches!(Marks::of(inst, index).component(), None | Some(0)));
    match inst.operand(index) {
        Some(Operand::Reg(reg)) => registers[&reg],
        other => other.and_then(Operand::imm).unwrap_or(0) as u64,
    }
}

fn compute(mnemonic: &str, sources: [u64; 3]) -> u64 {
    let [a, b, c] = sources.map(|bits| bits as i32);
    let [x, y, z] = sources.map(|bits| f32::from_bits(bits as u32));
    let float = |value: f32| value.to_bits().cast_signed();
    let result = match mnemonic {
        "mov.u64" | "cvta.to.global.u64" => return sources[0],
        "mad.wide.u32" => return sources[0] * sources[1] + sources[2],
        "mov.b32" | "mov.u32" => a,
        "selp.b32" | "selp.s32" => [b, a][c as usize],
        "add.s32" => a.wrapping_add(b),
        "sub.s32" => a.wrapping_sub(b),
        "mul.lo.s32" => a.wrapping_mul(b),
        "mad.lo.u32" => a * b + c,
        "div.s32" => a / b,
        "rem.s32" => a % b,
        "and.b32" => a & b,
        "or.b32" => a | b,
        "xor.b32" => a ^ b,
        "shl.b32" => a << b,
        "shr.s32" => a >> b,
        "neg.f32" => float(-x),
        "add.rn.f32" => float(x + y),
        "sub.rn.f32" => float(x - y),
        "mul.rn.f32" => float(x * y),
        "div.rn.f32" => float(x / y),
        "fma.rn.f32" => float(x.mul_add(y, z)),
        "cvt.rn.f32.s32" => float(a as f32),
        "cvt.rzi.s32.f32" => x as i32,
        "setp.eq.s32" => (a == b).into(),
        "setp.ne.s32" => (a != b).into(),
        "setp.lt.s32" => (a < b).into(),
        "setp.le.s32" => (a <= b).into(),
        "setp.eq.f32" => (x == y).into(),
        "setp.neu.f32" => (x != y).into(),
        "setp.lt.f32" => (x < y).into(),
        "setp.le.f32" => (x <= y).into(),
        _ => panic!("{mnemonic} is not simulated"),
    };
    result.cast_unsigned().into()
}
