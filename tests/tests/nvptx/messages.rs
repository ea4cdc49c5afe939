//! Errors say where, and what would be legal.

use mc_core::{Diagnostics, Severity, Source};
use target_nvptx::{Parser, parse};

use crate::kernel;

/// Each diagnostic as `line:column: message`.
fn said(text: &str) -> Vec<String> {
    let mut diagnostics = Diagnostics::new();
    let _ = Parser::new().check(&Source::new("", text), &mut diagnostics);
    let show = |it: &mc_core::Diagnostic| {
        let place = it.location.as_ref().unwrap();
        let warning = if it.severity == Severity::Warning { "warning: " } else { "" };
        format!("{}:{}: {warning}{}", place.line, place.column, it.message)
    };
    diagnostics.as_slice().iter().map(show).collect()
}

/// The recording has a statement on one line, and what is said of it on those that follow, indented.
#[test]
fn each_mistake_gets_its_message() {
    let recorded = crate::read("messages.txt");
    let statements = recorded.lines().filter(|line| !line.starts_with(' '));
    let show = |statement| {
        said(&kernel(statement)).iter().fold(format!("{statement}\n"), |all, it| all + "    " + it + "\n")
    };
    mc_tests::check_recording("nvptx/messages.txt", &statements.map(show).collect::<String>());
}

#[test]
fn a_conversion_names_its_rounding_modes() {
    assert_eq!(
        said(&kernel("cvt.s32.f32 %r1, %f1;")),
        ["2:1: `cvt` from f32 to s32 needs one of .rni, .rzi, .rmi, .rpi"]
    );
}

#[test]
fn every_mistake_of_a_module_is_reported_once() {
    let text = ".version 8.0\n.target sm_80\n.global .pred g;\n.func f(.param .u32 1) { ret; }\n.entry k() {\n\
                .reg .bf16 h;\nmov.b16 h, 1;\nadd.s32 {h;\nbra nowhere;\n}\n.entry j() { nop; }";
    let lines: Vec<_> =
        said(text).iter().map(|it| it.split(':').next().unwrap().parse::<u32>().unwrap()).collect();
    assert_eq!(lines, [3, 4, 6, 8, 9, 11]);
}

#[test]
fn a_register_that_is_too_wide_is_reported_only_where_it_is_declared() {
    let text = ".version 8.0\n.target sm_80\n.entry k() {\n.reg .v4 .u64 a;\nmov.u64 a.x, 1;\nmov.v4.u32 a, %tid;\n}";
    let mut checked = mc_core::Diagnostics::new();
    _ = target_nvptx::Parser::new().check(&mc_core::Source::new("<ptx>", text), &mut checked);
    assert_eq!(parse(text).unwrap_err().to_string(), checked.to_string());
    assert_eq!(said(text)[0], "4:15: a vector has at most 128 bits");
}

/// The verdicts are those of ptxas 13.5.
#[test]
fn a_kernel_must_ask_for_the_memory_whose_size_it_reads() {
    let cases = [
        (".entry k()", 1),
        (".entry k() .minperctamemory 0", 1),
        (".entry k() .minperctamemory 4", 0),
        (".func f()", 0),
    ];
    for (head, errors) in cases {
        let found = said(&format!(
            ".version 9.4 .target sm_90 {head} {{ .reg .b32 r; mov.u32 r, %perctamemorysize; }}"
        ));
        assert!(
            found.len() == errors && found.iter().all(|it| it.contains(".minperctamemory")),
            "{head}: {found:?}"
        );
    }
}

#[test]
fn a_newer_version_is_only_a_warning() {
    let text = ".version 9.7\n.target sm_110a\n.entry k() { tcgen05.fence::after_thread_sync; }";
    assert_eq!(said(text), ["1:10: warning: PTX 9.7 is newer than 9.5, whose rules are used to check it"]);
    assert!(
        target_nvptx::print(&parse(text).unwrap()).unwrap().starts_with(".version 9.7\n.target sm_110a\n")
    );
}

#[test]
fn the_header_must_be_whole_and_consistent() {
    let first = |text| said(text).remove(0);
    assert_eq!(first(""), "1:1: expected .version at the start of a PTX module, found the end of the input");
    assert_eq!(first(".version 6.0 .target sm_80"), "1:22: sm_80 needs .version 7.0 or later, not 6.0");
    assert_eq!(first(".version 7.9 .target sm_80"), "1:10: there is no PTX version 7.9");
    assert_eq!(first(".version 8.0 .target sm80"), "1:22: unknown target 'sm80'; did you mean 'sm_80'?");
}
