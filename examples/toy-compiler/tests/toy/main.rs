//! Every back end against the interpreter, on the example programs and on seeded random ones.

mod dead_code;
mod hsail;
mod language;
mod mips;
mod ptx;
mod r600;
mod random;

use mc_core::Source;
use toy_compiler::interpreter::{self, Launch};
use toy_compiler::ir::Program;

fn parse(text: &str) -> Program {
    Program::parse(Source::new("t.toy", text)).unwrap_or_else(|error| panic!("{error}"))
}

fn example(name: &str) -> Program {
    parse(&std::fs::read_to_string(format!("{}/programs/{name}.toy", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

/// The examples that have kernels, and a random program with `kernels` more.
fn with_kernels(kernels: usize, may_divide: bool) -> [Program; 4] {
    [example("bits"), example("saxpy"), example("mandelbrot"), parse(&random::kernels(kernels, may_divide))]
}

fn launches(program: &Program) -> Vec<Launch> {
    let launches = interpreter::run(program).unwrap().launches;
    assert!(!launches.is_empty());
    launches
}

/// The arrays back to back, as a GPU's memory.
fn memory(arrays: &[Vec<u32>]) -> Vec<u32> {
    arrays.concat()
}

/// The arguments of a launch, with each array as its byte offset in [`memory`].
fn arguments(program: &Program, launch: &Launch) -> Vec<u32> {
    let offset = |array: u32| 4 * launch.before[..array as usize].iter().map(Vec::len).sum::<usize>() as u32;
    let pairs = program.functions[launch.kernel].parameters.iter().zip(&launch.arguments);
    pairs.map(|(parameter, &value)| if parameter.is_array() { offset(value) } else { value }).collect()
}

/// Holds what a target made of [`memory`] against the interpreter's result.
#[track_caller]
fn check_memory(program: &Program, launch: &Launch, found: &[u32]) {
    let expected = memory(&launch.after);
    let kernel = &program.functions[launch.kernel].name;
    assert_eq!(found.len(), expected.len());
    let wrong = (0..found.len()).find(|&word| found[word] != expected[word]);
    let wrong = wrong.map(|word| (word, found[word], expected[word]));
    assert_eq!(wrong, None, "{kernel} in\n{}", String::from_utf8_lossy(program.source.text()));
}
