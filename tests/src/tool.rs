//! Both tools in one program, for tests to run: `mc-test-tool mc-dis …` is `mc-dis …`. Under any
//! other name, such as a link called `as`, it is the assembler.

fn main() -> std::process::ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    match words.get(1).and_then(|word| word.to_str()) {
        Some("mc-dis") => mc_tools::mc_dis(&words[1..]),
        Some("mc-asm") => mc_tools::mc_asm(&words[1..]),
        _ => mc_tools::mc_asm(&words),
    }
    .into()
}
