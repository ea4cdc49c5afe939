//! Whole programs against llc, which writes the text and the object of each but can read neither.

use mc_core::MCInst;
use mc_object::Output;
use mc_object::elf::read::Elf;
use mc_tests::{Scratch, data, squeeze, tool};
use target_r600::build;
use target_r600::reg::{Channel::X, Gpr};

use crate::{assemble, assemble_as, target};

/// The sources whose results are kept in `data/r600/llc`, each for one processor.
const RECORDED: [(&str, &str); 6] = [
    ("pixel.ll", "r600"),
    ("vertex.ll", "rv770"),
    ("vertex.ll", "cayman"),
    ("flow.cl", "redwood"),
    ("memory.cl", "cypress"),
    ("numbers.cl", "cayman"),
];

struct Compiled {
    cpu: &'static str,
    text: String,
    object: Vec<u8>,
}

fn recording(source: &str, cpu: &str, ending: &str) -> std::path::PathBuf {
    data(&format!("r600/llc/{}-{cpu}.{ending}", source.split('.').next().unwrap()))
}

pub fn recorded_text(source: &str, cpu: &str) -> String {
    std::fs::read_to_string(recording(source, cpu, "s")).unwrap()
}

fn recorded(source: &str, cpu: &'static str) -> Compiled {
    Compiled {
        cpu,
        text: recorded_text(source, cpu),
        object: std::fs::read(recording(source, cpu, "o")).unwrap(),
    }
}

fn compile(source: &str, cpu: &'static str) -> Compiled {
    let scratch = Scratch::new();
    let mut ir = std::fs::read(data(&format!("r600/sources/{source}"))).unwrap();
    if source.ends_with(".cl") {
        let flags = format!(
            "-x cl -target r600 -mcpu={cpu} -cl-std=CL1.2 -nogpulib -O2 -fno-ident -S -emit-llvm - -o -"
        );
        ir = scratch.run("clang-22", &flags, ir).bytes();
    }
    let llc = |kind| scratch.run("llc-22", &format!("-mtriple=r600 -mcpu={cpu} -filetype={kind}"), &ir);
    Compiled { cpu, text: llc("asm").text(), object: llc("obj").bytes() }
}

/// The lines of code, with literals as their 32 bits and their float.
fn code_lines(text: &str) -> Vec<String> {
    let statements = text.lines().map(|line| squeeze(line.split(';').next().unwrap()));
    let is_code = |line: &String| {
        !line.is_empty() && !line.starts_with('.') && (line.contains(' ') || !line.ends_with(':'))
    };
    let unsigned =
        |word: &str| match word.split_once('(').map(|(number, float)| (number.parse::<i64>(), float)) {
            Some((Ok(number), float)) => format!("{}({float}", number as u32),
            _ => word.to_owned(),
        };
    statements
        .filter(is_code)
        .map(|line| line.split(' ').map(unsigned).collect::<Vec<_>>().join(" "))
        .collect()
}

/// All that a linker or driver reads of an object.
fn contents(object: &[u8]) -> impl PartialEq + std::fmt::Debug {
    let elf = Elf::parse(object).unwrap();
    let text = elf.section(".text").unwrap();
    let config = elf.section(".AMDGPU.config").unwrap();
    let relocations = text
        .relocations
        .iter()
        .map(|entry| (entry.offset, entry.kind, elf.symbols[entry.symbol.unwrap()].name));
    let mut symbols: Vec<_> = elf
        .symbols
        .iter()
        .map(|symbol| (symbol.name, symbol.value, symbol.size, symbol.kind, symbol.binding))
        .collect();
    symbols.sort_unstable();
    (
        (elf.machine, elf.flags, text.alignment),
        text.data,
        config.data,
        relocations.collect::<Vec<_>>(),
        symbols,
    )
}

fn check(Compiled { cpu, text, object }: &Compiled) {
    let scratch = Scratch::new();
    let llvm_source =
        |object: &[u8]| code_lines(&tool!(scratch, "mc-dis --source --syntax=llvm", object).text());
    assert_eq!(llvm_source(object), code_lines(text), "{cpu}");

    let exact = tool!(scratch, "mc-dis --source", object).text();
    assert!(!exact.contains(".inst") && !exact.contains("starting at"), "{exact}");
    assert_eq!(
        contents(&tool!(scratch, "mc-asm -triple=r600 -filetype=obj", &exact).bytes()),
        contents(object)
    );

    // llc's text drops fields of these, so then it can give only the same text back.
    let ran = tool!(scratch, format!("mc-asm -triple=r600 -mcpu={cpu} -filetype=obj"), text);
    let has_loss = ran.stderr.contains("llc's text leaves");
    let ours = ran.bytes();
    assert_eq!(llvm_source(&ours), code_lines(text), "{cpu}");
    if !has_loss {
        assert_eq!(contents(&ours), contents(object), "{cpu}");
    }
}

/// The stack size that llc reports for its first function, and ours for the same nesting.
fn stack_sizes(Compiled { cpu, text, .. }: &Compiled) -> (u32, u32) {
    let (function, rest) = text.split_once("STACK_SIZE = ").unwrap();
    let structure = |line: &str| -> Option<MCInst> {
        Some(match line.split_whitespace().next()? {
            "JUMP" => build::if_logicalnz_i32(Gpr::new(0, X)),
            "POP" | "ALU_POP_AFTER" => build::endif(),
            "LOOP_START_DX10" => build::whileloop(),
            "END_LOOP" => build::endloop(),
            "CALL_FS" => build::cf_call_fs(),
            _ => return None,
        })
    };
    let lowered = target(cpu).lower(function.lines().filter_map(structure)).unwrap();
    (rest.lines().next().unwrap().parse().unwrap(), lowered.stack_size)
}

fn check_stack_size(compiled: &Compiled) {
    let (theirs, ours) = stack_sizes(compiled);
    // Mesa reserves more than LLVM on these, and we follow it.
    if ["cayman", "cedar", "rs880"].contains(&compiled.cpu) {
        assert!(ours >= theirs, "{}: {ours} < {theirs}", compiled.cpu);
    } else {
        assert_eq!(ours, theirs, "{}", compiled.cpu);
    }
}

#[test]
fn a_field_that_llc_leaves_out_is_asked_for() {
    let fetch = "TEX 0 @2\nCF_END\nFetch clause starting at 2:\n{}";
    let write = "ALU 0, @3\n{}\nCF_END\nALU clause starting at 3:\nMOV * T0.X, 1";
    let cases = [
        (fetch, "TEX_SAMPLE T0.XYZW, T0.XY00 RID:0 SID:0 CT:NNNN", "OFFSET_X:0"),
        (fetch, "VTX_READ_eg T0, T0.X, 0", "BUFFER:0"),
        (fetch, "TEX_VTX_EXPLICIT_READ T0, T0.X, 0", "BUFFER:0"),
        (write, "MEM_RAT_CACHELESS STORE_DWORD T0, T1.X", "MASK:XYZW"),
        (write, "EXPORT T0", "BASE:4"),
    ];
    for (program, line, field) in cases {
        let (_, found) = assemble_as(Output::Object, "cayman", &program.replace("{}", line));
        assert!(matches!(&found[..], [one] if one.contains(field)), "{line}: {found:?}");
        assemble("cayman", &program.replace("{}", &format!("{line} {field}")));
    }
    assemble("cayman", &write.replace("{}", "MEM_RAT_CACHELESS STORE_DWORD T0.X, T1.X"));
    assemble("cayman", "TEX @a\nCF_END\na: TEX_SAMPLE T0.XYZW, T0.XY00");
}

#[test]
fn recorded_programs_go_both_ways() {
    for (source, cpu) in RECORDED {
        check(&recorded(source, cpu));
        check_stack_size(&recorded(source, cpu));
    }
}

#[test]
#[ignore = "needs clang-22 and llc-22"]
fn fresh_programs_go_both_ways() {
    const CPUS: [&str; 8] = ["r600", "rs880", "rv770", "cedar", "redwood", "cypress", "barts", "cayman"];
    for source in ["pixel.ll", "vertex.ll", "flow.cl", "memory.cl", "numbers.cl"] {
        // LLVM has no global memory before Evergreen.
        for cpu in &CPUS[if source.ends_with(".cl") { 3 } else { 0 }..] {
            let compiled = compile(source, cpu);
            check(&compiled);
            check_stack_size(&compiled);
            if RECORDED.contains(&(source, cpu)) {
                let name = recording(source, cpu, "s");
                mc_tests::check_recording(name.to_str().unwrap(), &compiled.text);
                if std::env::var_os("MC_RECORD").is_some() {
                    std::fs::write(name.with_extension("o"), &compiled.object).unwrap();
                }
                assert!(recorded(source, cpu).object == compiled.object, "{name:?} has another object");
            }
        }
    }
}
