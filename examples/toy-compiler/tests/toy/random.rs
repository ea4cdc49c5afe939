//! Random programs whose results are defined. `TOY_SEED` picks others.
//!
//! Indices are masked, divisors are positive, loops count down, and a thread touches only its own elements.
//! NaN's bits differ between targets, so they never reach memory or the output.

use std::fmt::Write;

const THREADS: usize = 32;

struct Generator {
    rng: fastrand::Rng,
    text: String,
    /// Each variable in scope, and whether it is a float.
    variables: Vec<(String, bool)>,
    names: usize,
    is_kernel: bool,
    may_divide: bool,
    /// How many functions may be called.
    callees: usize,
}

/// A program that launches `count` kernels.
pub fn kernels(count: usize, may_divide: bool) -> String {
    program(0, count, may_divide)
}

/// A program that calls `functions` functions, launches `kernels` kernels, and prints all that they made.
pub fn program(functions: usize, kernels: usize, may_divide: bool) -> String {
    let rng = fastrand::Rng::with_seed(std::env::var("TOY_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let text = format!("array ints: [i32; {THREADS}];\narray floats: [f32; {THREADS}];\n");
    let mut it =
        Generator { rng, text, variables: Vec::new(), names: 0, is_kernel: false, may_divide, callees: 0 };
    let mut main = format!(
        "let i = 0; while i < {THREADS} {{ ints[i] = i * i * 7919 - 5000; floats[i] = f32(i - 9) * 0.3; i = i + 1; }}\n"
    );
    for number in 0..functions {
        // Only the first few are called by others, which keeps the run short.
        it.callees = if number < 4 { 0 } else { 4 };
        it.define(&format!("fn g{number}(n: i32, x: f32) -> i32"), "return");
        _ = writeln!(main, "print(g{number}({}, {}));", it.constant(false), it.constant(true));
    }
    (it.is_kernel, it.callees) = (true, 0);
    for number in 0..kernels {
        it.define(&format!("kernel k{number}(n: i32, ints: [i32], x: f32, floats: [f32])"), "ints[thread] =");
        _ = writeln!(
            main,
            "launch k{number}[{THREADS}]({}, ints, {}, floats); show();",
            it.constant(false),
            it.constant(true)
        );
    }
    let show = format!("let i = 0; while i < {THREADS} {{ print(ints[i] ^ bits(floats[i])); i = i + 1; }}");
    format!("{}fn show() {{ {show} }}\nfn main() {{\n{main}}}\n", it.text)
}

impl Generator {
    /// The function ends with `sink` and a value that depends on most of its variables.
    fn define(&mut self, head: &str, sink: &str) {
        self.variables = vec![("n".into(), false), ("x".into(), true)];
        _ = writeln!(self.text, "{head} {{");
        self.statements(10, 2, false);
        let mut digest = self.expression(false, 2);
        for (name, is_float) in self.variables.iter().filter(|_| self.rng.u8(..4) != 0) {
            let value =
                if *is_float { format!("select({name} == {name}, bits({name}), 7)") } else { name.clone() };
            digest = format!("({digest}) * 31 + {value}");
        }
        _ = writeln!(self.text, "{sink} {digest};\n}}");
    }

    fn block(&mut self, depth: u32, in_loop: bool) {
        let outer = self.variables.len();
        let count = self.rng.u32(..4);
        self.statements(count, depth, in_loop);
        self.variables.truncate(outer);
    }

    fn statements(&mut self, count: u32, depth: u32, in_loop: bool) {
        for _ in 0..count {
            self.names += 1;
            let is_float = self.rng.bool();
            let name = format!("v{}", self.names);
            let value = self.expression(is_float, 3);
            let test = self.test(1);
            let line = match self.rng.u8(..if depth == 0 { 7 } else { 10 }) {
                0 | 1 => format!("{} = {value};", self.variable(is_float)),
                2 if is_float => format!(
                    "let {name} = {value}; {} = select({name} == {name}, {name}, 1.5);",
                    self.element(true)
                ),
                2 => format!("{} = {value};", self.element(false)),
                3 if in_loop => format!("if {test} {{ break; }}"),
                3 if !self.is_kernel && depth == 0 && !is_float => format!("if {test} {{ return {value}; }}"),
                3..7 => {
                    self.variables.push((name.clone(), is_float));
                    format!("let {name} = {value};")
                }
                7 | 8 => {
                    _ = writeln!(self.text, "if {test} {{");
                    self.block(depth - 1, in_loop);
                    self.text += "} else {\n";
                    self.block(depth - 1, in_loop);
                    "}".into()
                }
                _ => {
                    let rounds = self.expression(false, 1);
                    _ = writeln!(
                        self.text,
                        "let {name} = {rounds} & 3; while {name} {{ {name} = {name} - 1;"
                    );
                    self.block(depth - 1, true);
                    "}".into()
                }
            };
            _ = writeln!(self.text, "{line}");
        }
    }

    fn expression(&mut self, is_float: bool, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.rng.u8(..5) != 0) else {
            return match self.rng.u8(..6) {
                0 | 1 => self.constant(is_float),
                2 if self.is_kernel || depth > 0 => self.element(is_float),
                _ => self.variable(is_float),
            };
        };
        let a = self.expression(is_float, depth);
        let b = self.expression(is_float, depth);
        match (self.rng.u8(..12), is_float) {
            (0, _) => format!("select({}, {a}, {b})", self.test(depth)),
            (1, _) => format!("(-{a})"),
            (2, true) => format!("f32({})", self.expression(false, depth)),
            (2, false) => format!("i32({})", self.expression(true, depth)),
            (3, true) if self.may_divide => format!("({a} / {b})"),
            (3, false) if self.may_divide => format!("({a} {} (({b} & 255) + 1))", self.pick(&["/", "%"])),
            (4 | 5, true) => format!("fma({a}, {b}, {})", self.expression(true, depth)),
            (4, false) => self.test(depth),
            (5, false) if self.callees > 0 => {
                format!("g{}({a}, {})", self.rng.usize(..self.callees), self.variable(true))
            }
            (6..9, false) => format!("({a} {} {b})", self.pick(&["&", "|", "^", "<<", ">>"])),
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "*"])),
        }
    }

    fn test(&mut self, depth: u32) -> String {
        let is_float = self.rng.bool();
        let a = self.expression(is_float, depth);
        let b = self.expression(is_float, depth);
        match self.rng.u8(..4) {
            0 if !is_float => format!("({}({a} & 6))", self.pick(&["", "!"])),
            _ => format!("({a} {} {b})", self.pick(&["==", "!=", "<", "<=", ">", ">="])),
        }
    }

    fn element(&mut self, is_float: bool) -> String {
        let index = if self.is_kernel {
            "thread".into()
        } else {
            format!("{} & {}", self.variable(false), THREADS - 1)
        };
        format!("{}[{index}]", if is_float { "floats" } else { "ints" })
    }

    fn variable(&mut self, is_float: bool) -> String {
        let fitting: Vec<_> = self.variables.iter().filter(|(_, it)| *it == is_float).collect();
        fitting[self.rng.usize(..fitting.len())].0.clone()
    }

    fn constant(&mut self, is_float: bool) -> String {
        let edges: &[&str] = match is_float {
            true => &["0.0", "1.0", "0.5", "(-0.0)", "3.0e38", "(3.0e38 * 2.0 * 0.0)", "2147483648.0"],
            false => {
                &["0", "1", "(-1)", "32767", "32768", "65536", "2147483647", "-2147483648", "0xffff8000"]
            }
        };
        match self.rng.u8(..3) {
            0 => self.pick(edges).into(),
            _ if is_float => format!("({:.3})", self.rng.f32() * 200.0 - 100.0),
            _ => format!("({})", self.rng.i32(..) >> self.rng.u8(..31)),
        }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }
}
