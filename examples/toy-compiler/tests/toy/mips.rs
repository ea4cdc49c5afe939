use mc_core::{Diagnostics, Source};
use mc_object::Annotations;
use mc_tests::Scratch;
use target_mips::Subtarget;
use target_mips::asm::{Assembler, Options, Output};
use toy_compiler::backend::mips::{EXECUTABLE, compile};
use toy_compiler::{Program, interpreter};

use crate::{example, parse, random};

fn programs(functions: usize) -> Vec<Program> {
    let examples = ["bits", "recursion", "sieve", "saxpy", "mandelbrot"].map(example);
    examples.into_iter().chain([parse(&random::program(functions, functions / 4, true))]).collect()
}

fn run(scratch: &Scratch, executable: &str) -> String {
    scratch.run("chmod", &format!("+x {executable}"), "").bytes();
    scratch.run("qemu-mipsel", &format!("-cpu mips32r6-generic {executable}"), "").text()
}

fn expected(program: &Program) -> String {
    String::from_utf8(interpreter::run(program).unwrap().output).unwrap()
}

#[test]
fn text_assembles_to_the_same_bytes() {
    let assembler = Assembler::new(&Subtarget::new("mipsel").unwrap().with_cpu("mips32r6").unwrap());
    let mut all = String::new();
    for program in programs(8) {
        let text = String::from_utf8(compile(&program, Output::Text(Annotations::empty())).unwrap()).unwrap();
        let flat = Output::Flat { base: 0x1000 };
        let again =
            assembler.assemble(&Source::new("t.s", &text), &Options::new(flat), &mut Diagnostics::new());
        assert!(again.unwrap() == compile(&program, flat).unwrap());
        all += &text;
    }
    assert!(["cmp.lt.s", "sel.s", "maddf.s"].iter().all(|mnemonic| all.contains(mnemonic)));
}

#[test]
#[ignore = "needs qemu-mipsel"]
fn executables_print_what_the_interpreter_does() {
    let scratch = Scratch::new();
    for program in programs(200) {
        scratch.write("t", compile(&program, EXECUTABLE).unwrap());
        assert_eq!(run(&scratch, "t"), expected(&program));
    }
}

#[test]
#[ignore = "needs ld.lld-22 and qemu-mipsel"]
fn objects_link_and_run() {
    let scratch = Scratch::new();
    for program in programs(20) {
        scratch.write("t.o", compile(&program, Output::Object).unwrap());
        scratch.run("ld.lld-22", "--fatal-warnings t.o -o t", "").bytes();
        assert_eq!(run(&scratch, "t"), expected(&program));
    }
}
