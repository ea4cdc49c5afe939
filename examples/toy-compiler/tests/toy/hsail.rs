use std::fmt::Write;

use mc_tests::Scratch;
use target_hsail::brig;
use toy_compiler::Program;
use toy_compiler::backend::hsail::compile;
use toy_compiler::interpreter::Launch;

use crate::{arguments, check_memory, launches, memory, with_kernels};

#[test]
fn text_and_brig_hold_the_same_module() {
    for program in with_kernels(10, true) {
        let module = compile(&program).unwrap();
        let reread = target_hsail::parse(&target_hsail::print(&module).unwrap()).unwrap();
        assert!(brig::write(&reread).unwrap() == brig::write(&module).unwrap());
    }
}

#[test]
#[ignore = "needs HSAILasm"]
fn hsailasm_validates_the_brig_and_makes_the_same() {
    let scratch = Scratch::new();
    for program in with_kernels(60, true) {
        let module = compile(&program).unwrap();
        scratch.write("ours.brig", brig::write(&module).unwrap());
        scratch.write("ours.hsail", target_hsail::print(&module).unwrap());
        scratch.run("HSAILasm", "-validate ours.brig", "").bytes();
        scratch.run("HSAILasm", "ours.hsail -o theirs.brig", "").bytes();
        assert!(scratch.read("theirs.brig") == scratch.read("ours.brig"));
    }
}

/// A C program that does each launch on the memory that it reads, and writes that memory back.
fn driver(program: &Program, launches: &[Launch]) -> String {
    let mut text = format!(
        "#define WORDS {}\n{}\nint main(void) {{\n",
        memory(&launches[0].before).len(),
        include_str!("launch.c")
    );
    for launch in launches {
        let kernel = &program.functions[launch.kernel];
        let mut fields = String::new();
        let mut values = String::new();
        for (parameter, value) in kernel.parameters.iter().zip(arguments(program, launch)) {
            let (ty, base) =
                if parameter.is_array() { ("char *", "(char *)memory + ") } else { ("uint32_t ", "") };
            _ = (write!(fields, "{ty}a{}; ", parameter.slot), write!(values, "{base}{value}u, "));
        }
        let name = &kernel.name;
        let threads = launch.threads;
        _ = writeln!(
            text,
            "{{ kernel {name}; struct {{ {fields}}} in = {{ {values}}}; launch({name}, {threads}, &in); }}"
        );
    }
    text + "}\n"
}

#[test]
#[ignore = "needs gccbrig-11, libhsail-rt and gcc"]
fn kernels_run_on_the_cpu() {
    let scratch = Scratch::new();
    for program in with_kernels(30, true) {
        let launches = launches(&program);
        scratch.write("kernels.brig", brig::write(&compile(&program).unwrap()).unwrap());
        scratch.write("driver.c", driver(&program, &launches));
        scratch.run("gccbrig-11", "-ffp-contract=off -c kernels.brig -o kernels.o", "").bytes();
        let runtime = scratch.run("gccbrig-11", "-print-file-name=libhsail-rt.a", "").text();
        scratch.run("gcc", &format!("driver.c kernels.o {runtime} -lm -o driver"), "").bytes();

        let input: Vec<u8> =
            launches.iter().flat_map(|launch| memory(&launch.before)).flat_map(u32::to_ne_bytes).collect();
        let output = scratch.run(scratch.path("driver"), "", &input).bytes();
        assert_eq!(output.len(), input.len());
        let words: Vec<u32> = output.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
        for (launch, found) in launches.iter().zip(words.chunks(words.len() / launches.len())) {
            check_memory(&program, launch, found);
        }
    }
}
