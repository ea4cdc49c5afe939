//! The front end and the interpreter, against results that were worked out apart from them.

use mc_core::Source;
use mc_object::Output;
use mc_tests::Scratch;
use toy_compiler::{Program, backend, interpreter};

use crate::{example, parse};

fn output(program: &Program) -> String {
    String::from_utf8(interpreter::run(program).unwrap().output).unwrap()
}

#[test]
fn examples_give_the_known_answers() {
    assert_eq!(output(&example("recursion")), "6765\n21\n-86\n");
    assert_eq!(output(&example("bits")), "-2147483648\n2147483647\n510274632\n");
    assert_eq!(output(&example("sieve")), "1229\n9973\n");
    assert_eq!(output(&example("saxpy")), format!("{}\n", 3.5 * 255.0 * 128.0));

    let picture = output(&example("mandelbrot"));
    let rows: Vec<&str> = picture.lines().collect();
    assert!(rows.len() == 21 && rows.iter().eq(rows.iter().rev()));
    // On the real axis the set runs from -2 to 0.25.
    assert_eq!((rows[10].find('#'), rows[10].rfind('#')), (Some(3), Some(52)));
}

#[test]
fn expressions_mean_what_they_do_in_rust() {
    let cases = [
        ("1 + 2 * 3 - 8 / 3 % 2", 7),
        ("10 - 3 - 2", 5),
        ("1 | 6 ^ 3 & 1 << 1", 5),
        ("-7 / 2 * 10 + -7 % 2", -31),
        ("(-16 >> 2) + (1 << 33)", -2),
        ("2147483647 + 1", i32::MIN),
        ("-2147483648", i32::MIN),
        ("1 - -2147483648 / 2", 0x4000_0001),
        ("0xfF + 0x1e-0x10", 269),
        ("0x80000000 >> 4 ^ 0xffffffff", 0x07ff_ffff),
        ("-0x80000000 + -0x10", 0x7fff_fff0),
        ("(2 > 1) + (2 >= 3) * 2 + (1.5 <= 1.5) * 4 + !0 * 8 + !5 * 16", 13),
        ("(0.0 / 0.0 != 1.0) + (0.0 / 0.0 >= 1.0) * 2 + i32(0.0 / 0.0)", 1),
        ("i32(1.0e20) - i32(-2.9)", i32::MIN + 1),
        ("bits(f32(-2))", (-2f32).to_bits().cast_signed()),
        ("i32(fma(4097.0, 4097.0, -16785408.0)) * 10 + i32(4097.0 * 4097.0 - 16785408.0)", 10),
        ("select(2, 3, 4) * 10 + select(0, 3, 4)", 34),
    ];
    for (text, value) in cases {
        assert_eq!(
            output(&parse(&format!("fn main() {{ print({text}); }}"))),
            format!("{value}\n"),
            "{text}"
        );
    }
}

#[test]
fn mistakes_are_located() {
    let deep = format!("fn main() {{ print({}1); }}", "(".repeat(500));
    let crowded = format!("fn main() {{{} }}", "\nlet a = 1;".repeat(121));
    #[rustfmt::skip]
    let cases = [
        ("fn main() { print(1 + 2.0); }",                  "1:21: error: `+` cannot take i32 and f32"),
        ("fn main() {\n  let a = 1\n}",                    "3:1: error: expected `;`, found `}`"),
        ("fn main() { print(b); }",                        "1:19: error: there is no variable `b`"),
        ("fn main() { if 1 { let b = 1; } print(b); }",    "1:39: error: there is no variable `b`"),
        ("fn main() { print(1.5); }",                      "1:13: error: `print` takes (i32), not (f32)"),
        ("fn main() { later(); } fn later() {}",           "1:13: error: `later` is not a function that is defined above"),
        ("fn main() { while 0.5 {} }",                     "1:19: error: expected i32, found f32"),
        ("fn main() { break; }",                           "1:13: error: `break` is outside any `while`"),
        ("fn main() { print(3000000000); }",               "1:19: error: `3000000000` is not an i32"),
        ("fn main() { print(1 -2147483648); }",            "1:22: error: `2147483648` is not an i32"),
        ("fn main() { print(-2147483649); }",              "1:20: error: `2147483649` is not an i32"),
        ("fn main() { print(0x100000000); }",              "1:19: error: `0x100000000` is not an i32"),
        ("fn main() { print(0x); }",                       "1:19: error: `0x` is not an i32"),
        ("fn main() { print(1 # 2); }",                    "1:21: error: unexpected character '#'"),
        ("fn main() {",                                    "1:12: error: expected a statement or `}`, found the end of the file"),
        ("fn f(n: i32) -> i32 { if n { return 1; } }",     "1:4: error: `f` must end in a `return`"),
        ("fn print() {}",                                  "1:4: error: `print` is already defined"),
        ("array a: [i32; 2]; fn main() { a = a; }",        "1:32: error: `a` cannot be assigned to"),
        ("array a: [i32; 2]; kernel k() { a[0] = 1; }",    "1:33: error: a kernel cannot name a global array; pass it as a parameter"),
        ("kernel k() { print(thread); }",                  "1:14: error: a kernel cannot call, launch or print"),
        ("kernel k() {} fn main() { k(); }",               "1:27: error: `k` is a kernel; start it with `launch`"),
        ("kernel k(a: [i32]) { a[0] = 7 / thread; }",      "1:31: error: R600 has no exact division"),
        ("fn f() {}",                                      "1:1: error: the program has no `fn main()`"),
        ("array a: [i32; 2]; fn main() { a[2] = 1; }",     "1:32: error: index 2 is outside `a`, which has 2 elements"),
        ("fn main() { print(1 % 0); }",                    "1:21: error: division by zero, or of the lowest i32 by -1"),
        ("fn main() { main(); }",                          "1:13: error: calls nest too deep"),
        (&deep,                                            "1:118: error: this nests more than 100 deep"),
        (&crowded,                                         "122:9: error: a function holds at most 120 values at once"),
    ];
    for (text, message) in cases {
        let program = Program::parse(Source::new("t.toy", text));
        let result = program
            .and_then(|it| backend::r600::compile(&it, Output::Object).and_then(|_| interpreter::run(&it)));
        assert_eq!(result.unwrap_err().to_string().lines().next().unwrap(), format!("t.toy:{message}"));
    }
}

#[test]
fn no_prefix_of_a_program_panics() {
    let text = String::from_utf8(example("mandelbrot").source.text().to_vec()).unwrap();
    let refused = (0..text.len()).filter(|&end| Program::parse(Source::new("t.toy", &text[..end])).is_err());
    assert!(refused.count() > text.len() / 2);
}

#[test]
fn the_command_writes_output_or_shows_the_line() {
    let scratch = Scratch::new();
    let command = env!("CARGO_BIN_EXE_toy-compiler");
    scratch.write("good.toy", "kernel k(a: [i32]) { a[thread] = 1; } fn main() { print(42); }");
    assert_eq!(scratch.run(command, "run good.toy", "").text(), "42\n");
    for (what, start) in
        [("mips-exe", "\x7fELF"), ("r600-obj", "\x7fELF"), ("brig", "HSA BRIG"), ("ptx", ".version")]
    {
        scratch.run(command, &format!("{what} good.toy out"), "").bytes();
        assert!(scratch.read("out").starts_with(start.as_bytes()), "{what}");
    }
    scratch.write("bad.toy", "fn main() { print(x); }");
    let failed = scratch.run(command, "mips-asm bad.toy", "");
    let expected =
        "bad.toy:1:19: error: there is no variable `x`\nfn main() { print(x); }\n                  ^\n";
    assert_eq!((failed.status, failed.stderr.as_str()), (Some(1), expected));
}
