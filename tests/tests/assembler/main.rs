//! Tests of the source language and the streamer, with no instruction set.

use mc_core::{Diagnostics, Endian, Limits, Source};
use mc_object::{Annotations, Output};
use mc_syntax::{Options, assemble_data};
use mc_tests::{Scratch, check_recording, hex};

const FLAT: Output = Output::Flat { base: 0 };

fn assemble(text: &str, options: &Options) -> Result<Vec<u8>, Diagnostics> {
    let mut diagnostics = Diagnostics::new();
    assemble_data(&Source::new("t.s", text), Endian::Big, options, &mut diagnostics).map_err(|_| diagnostics)
}

/// The sources of `language.s`, which has a blank line between one and the next.
fn sources() -> Vec<String> {
    let all = std::fs::read_to_string(mc_tests::data("assembler/language.s")).unwrap();
    all.split("\n\n").map(|source| format!("{source}\n")).collect()
}

#[test]
#[ignore = "needs mips-linux-gnu binutils"]
fn gnu_as_still_gives_the_recorded_bytes() {
    let scratch = Scratch::new();
    let answer = |source: String| {
        scratch.run("mips-linux-gnu-as", "-W --no-pad-sections -o t.o", source).bytes();
        scratch.run("mips-linux-gnu-objcopy", "-O binary -j .text t.o t.bin", "").bytes();
        hex(&scratch.read("t.bin")) + "\n"
    };
    check_recording("assembler/language.txt", &sources().into_iter().map(answer).collect::<String>());
}

#[test]
fn the_language_means_what_it_does_to_gnu_as() {
    let recorded = std::fs::read_to_string(mc_tests::data("assembler/language.txt")).unwrap();
    assert_eq!(recorded.lines().count(), sources().len());
    for (source, expected) in sources().iter().zip(recorded.lines()) {
        let built = |source: &str, output| {
            assemble(source, &Options::new(output)).unwrap_or_else(|errors| panic!("{source}{errors}"))
        };
        assert_eq!(hex(&built(source, FLAT)), expected, "{source}");
        let text = String::from_utf8(built(source, Output::Text(Annotations::empty()))).unwrap();
        assert_eq!(hex(&built(&text, FLAT)), expected, "{source}as text:\n{text}");
    }
}

#[test]
fn sections_follow_each_other_in_bare_bytes() {
    let source = ".bss\nzeros: .space 4\n.data\n.balign 8\ndata: .2byte zeros\n.text\n.2byte data\n.byte 1\n";
    assert_eq!(
        hex(&assemble(source, &Options::new(Output::Flat { base: 0x102 })).unwrap()),
        "010801000000010a"
    );
}

#[test]
fn mistakes_are_located_also_in_layout() {
    let cases = [
        (".wrod 1", "1:1", "did you mean '.word'"),
        (".byte 1, 256", "1:10", "-256 to 255"),
        (".byte 1, later\nlater = 256", "1:10", "-256 to 255"),
        (".byte 1 / 0", "1:9", "division by zero"),
        (".byte 09", "1:7", "octal"),
        (".8byte 0x10000000000000000", "1:8", "64 bits"),
        (".float 1e39", "1:8", "too large"),
        (".ascii \"a", "1:8", "no closing quote"),
        (".ascii \"\\q\"", "1:9", "unknown escape"),
        (".byte 1 /* 2", "1:9", "no closing */"),
        ("a:\na:", "2:1", "already defined"),
        (".byte 1f", "1:7", "no label '1:' follows"),
        (".byte 1b", "1:7", "no label '1:' comes before"),
        (".byte .Lend\n.Lemd:", "1:7", "did you mean '.Lemd'"),
        ("a = b\nb = a\n.byte a", "3:7", "in terms of itself"),
        (".space 4\n.org 2", "2:1", "cannot move back"),
        ("1: .space 2f - 1b + 1\n2:", "1:4", "never settles"),
        (".if later\n.endif\nlater = 1", "1:5", "before this line"),
        (".if 1", "1:1", "no .endif"),
        (".else", "1:1", "no .if"),
        (".macro m\n.byte 1", "1:1", "no .endm"),
        (".macro m a:req\n.endm\nm", "3:2", "needs a value for 'a'"),
        (".macro m a\n.endm\nm 1, 2", "3:6", "takes 1"),
        (".bss\n.byte 1", "2:7", "only zeros"),
        (".section .a,\"a\"\n.section .a,\"ax\"", "2:10", "other flags"),
        (".section .lost\n.byte 1", "1:1", "would lose it"),
        (".loc 1 2", "1:1", "file 1 is not defined"),
        (".include \"absent.s\"", "1:10", "-I"),
        (".stabd 68, 0, 1", "1:1", "not supported"),
        (".byte 1$\nnext:\n1$:", "1:7", "no label '1$:' between"),
        (".struct 0\n.byte 1", "2:7", "must be 0 to 0"),
        (".struct 0\n.ascii \"a\"", "2:1", "only zeros"),
        (".struct 1\na: .word 0", "2:10", "before the label"),
        (".altmacro\n.irp a, <1\n.endr", "2:9", "no closing '>'"),
    ];
    for (source, place, says) in cases {
        let text = assemble(source, &Options::new(FLAT)).expect_err(source).to_string();
        assert!(
            text.starts_with(&format!("t.s:{place}: error: ")) && text.contains(says),
            "{source}\n{text}"
        );
        assert_eq!(text.matches(": error: ").count(), 1, "{source}\n{text}");
    }
}

#[test]
fn an_error_shows_the_macros_and_includes_that_led_to_it() {
    let scratch = Scratch::new();
    let mut options = Options::new(FLAT);
    scratch.write("inner.s", ".macro put value\n  .byte 0, \\value\n.endm\nput first\n");
    options.include_directories.push(scratch.path(""));
    let errors = assemble("# 40 \"outer.S\"\n\n.include \"inner.s\"\nfirst = 300\n.rept 1\nput first - 1 + later\n.endr\nlater = 0\n", &options).unwrap_err();
    let chains: Vec<Vec<String>> = errors
        .as_slice()
        .iter()
        .map(|error| {
            let places = error.location.iter().chain(error.notes.iter().map(|note| &note.location));
            places
                .map(|place| {
                    format!("{}:{}:{}", place.file.rsplit('/').next().unwrap(), place.line, place.column)
                })
                .collect()
        })
        .collect();
    assert_eq!(
        chains,
        [["inner.s:2:12", "inner.s:4:1", "outer.S:41:1"], ["inner.s:2:12", "outer.S:44:1", "outer.S:43:1"]]
    );
}

#[test]
fn each_limit_is_named_and_can_be_raised() {
    type Lower = fn(&mut Limits);
    let cases: [(&str, Lower, &str); 6] = [
        (".byte ((((1))))", |limits| limits.nesting = 3, "--max-nesting"),
        (".byte a\na = b + 0 * 1\nb = c\nc = d\nd = 1", |limits| limits.nesting = 1, "--max-nesting"),
        (
            ".macro m n\n.if \\n\nm \\n-1\n.endif\n.endm\nm 5",
            |limits| limits.expansion_depth = 5,
            "--max-expansion-depth",
        ),
        (".rept 10\n.rept 10\n.endr\n.endr", |limits| limits.expansion_steps = 100, "--max-expansion-steps"),
        (".irp x, 1, 2\n.byte \\x\n.endr", |limits| limits.expansion_bytes = 12, "--max-expansion-bytes"),
        (".space later\nlater = 100", |limits| limits.section_bytes = 99, "--max-section-bytes"),
    ];
    for (source, lower, flag) in cases {
        let mut options = Options::new(FLAT);
        assert!(assemble(source, &options).is_ok(), "{source}");
        lower(&mut options.limits);
        assert!(assemble(source, &options).expect_err(source).to_string().contains(flag), "{source}");
    }
}

#[test]
fn a_repeat_is_refused_early_only_if_it_must_pass_the_limit() {
    let mut options = Options::new(FLAT);
    options.limits.expansion_steps = 1000;
    let refusal = assemble(".rept 100\n.rept 100\n.byte 0\n.endr\n.warning\n.endr", &options).unwrap_err();
    let refusal = refusal.to_string();
    assert!(
        refusal.matches("warning: ").count() == 1 && refusal.contains("--max-expansion-steps"),
        "{refusal}"
    );
    for costly_once in [".rept n\n.byte 0\n.endr", ".if n\n.rept 100\n.byte 0\n.endr\n.endif", "m"] {
        let source = format!(
            ".macro m\n.rept n\n.byte 0\n.endr\n.endm\nn = 100\n.rept 50\n{costly_once}\nn = 0\n.endr"
        );
        assert_eq!(assemble(&source, &options).unwrap().len(), 100, "{costly_once}");
    }
}

/// Each link grows only once its neighbour has, and there are more links than layout has passes.
#[test]
fn long_chains_settle() {
    const LINKS: usize = 1_500;
    let built = |source: String| assemble(&source, &Options::new(FLAT)).unwrap();
    for (directive, bytes) in [(".uleb128 126 +", [0x80, 1]), (".space", [0, 0])] {
        let link = |n: usize, other: usize| format!("a{n}: {directive} b{other} - a{other} + zero; b{n}:\n");
        let forwards: String = (0..LINKS).map(|n| link(n, n + 1)).collect();
        let backwards: String = (1..=LINKS).map(|n| link(n, n - 1)).collect();
        let forwards = built(format!("{forwards}a{LINKS}: .2byte 0; b{LINKS}: zero = 0"));
        let backwards = built(format!("a0: .2byte 0; b0:\n{backwards}zero = 0"));
        assert!(forwards == [bytes.repeat(LINKS), vec![0, 0]].concat(), "{directive}");
        assert!(backwards == [vec![0, 0], bytes.repeat(LINKS)].concat(), "{directive}");
    }
    assert_eq!(built(format!(".byte 9\nx = .\n{}.2byte x", "x = x + 2\n".repeat(LINKS))), [9, 0x0b, 0xb9]);
}

#[test]
fn hostile_sources_end_quickly() {
    let doubling: String = (0..200).map(|n| format!("s{n} = s{0} + s{0}\n", n + 1)).collect();
    assert_eq!(assemble(&format!("{doubling}s200 = 0\n.byte s0\n"), &Options::new(FLAT)).unwrap(), [0]);
    let deep =
        ["(", "x+", "1+(", "1||1&&1<1+1|1*-("].map(|step| format!(".byte {}x\nx = 1", step.repeat(100_000)));
    for source in deep.iter().map(String::as_str).chain([
        ".space 1 << 40",
        ".org 1 << 50",
        ".rept 1 << 40\n.endr",
        ".eqv a, a + a\n.byte a",
    ]) {
        assert!(assemble(source, &Options::new(FLAT)).is_err());
    }
}

#[test]
fn damaged_sources_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let sources = sources();
    let mut refused = 0;
    let mut options = Options::new(Output::Text(Annotations::all()));
    options.limits.section_bytes = 1 << 16;
    options.limits.expansion_steps = 10_000;
    for _ in 0..5_000 {
        let mut bytes = sources[rng.usize(..sources.len())].clone().into_bytes();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            let from = rng.usize(..bytes.len());
            bytes[at] = if rng.bool() { bytes[from] } else { *rng.choice(b"\\\"'/*(-9\n;\0\xff").unwrap() };
        }
        bytes.truncate(if rng.bool() { rng.usize(..bytes.len()) } else { usize::MAX });
        let source = Source::from_bytes("t.s", bytes).unwrap();
        let mut diagnostics = Diagnostics::new();
        let result = assemble_data(&source, Endian::Little, &options, &mut diagnostics);
        assert_eq!(result.is_err(), diagnostics.check().is_err());
        refused += usize::from(result.is_err());
    }
    assert!(refused > 2_000);
}

#[test]
fn print_is_a_warning() {
    let source = Source::new("t.s", ".byte 1\n.print \"half way\"\n");
    let mut diagnostics = Diagnostics::new();
    assert_eq!(assemble_data(&source, Endian::Big, &Options::new(FLAT), &mut diagnostics).unwrap(), [1]);
    assert!(diagnostics.to_string().starts_with("t.s:2:1: warning: half way"), "{diagnostics}");
}
