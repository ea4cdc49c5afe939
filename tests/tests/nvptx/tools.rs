//! PTX through `mc-asm` and `mc-dis`.

use mc_tests::{Scratch, tool};

use crate::{kernel, read};

#[test]
fn prints_or_only_checks() {
    let scratch = Scratch::new();
    scratch.write("tour.ptx", read("tour.ptx") + "\0");
    assert_eq!(tool!(scratch, "mc-asm tour.ptx", "").text(), read("tour.canonical.ptx"));
    assert_eq!(
        tool!(scratch, "mc-asm -triple=nvptx64-nvidia-cuda -filetype=null", read("tour.ptx")).text(),
        ""
    );
    let ran = tool!(scratch, "mc-asm -triple=nvptx64 -filetype=null", kernel("  frob.s32 %r1;"));
    assert_eq!(ran.status, Some(1));
    assert!(ran.stderr.contains(":2:3: error: unknown instruction `frob`"), "{}", ran.stderr);
}

#[test]
fn shows_instructions_in_comments() {
    let scratch = Scratch::new();
    let text = tool!(scratch, "mc-asm -triple=nvptx64 -show-inst", kernel("add.s32 %r1, %r2, 7;")).text();
    assert!(text.contains("add.s32 %r1, %r2, 7;\t// <MCInst ADD "), "{text}");
    assert!(text.contains("<MCOperand Reg:%r1> <MCOperand Reg:%r2> <MCOperand Imm:7>>"), "{text}");
    target_nvptx::parse(&text).unwrap();
}

#[test]
fn a_gpu_must_be_able_to_run_the_target() {
    let scratch = Scratch::new();
    let status =
        |cpu| tool!(scratch, format!("mc-asm -triple=nvptx64 -filetype=null -mcpu={cpu}"), kernel("")).status;
    assert_eq!(["sm_80", "sm_90", "sm_120a", "sm_91"].map(status), [1, 0, 0, 2].map(Some));
}

#[test]
fn there_is_no_binary_form() {
    let scratch = Scratch::new();
    let ran = tool!(scratch, "mc-asm -triple=nvptx64 -filetype=obj", kernel(""));
    assert!(ran.status == Some(2) && ran.stderr.contains("PTX has no binary form"), "{ran:?}");
}

#[test]
fn records_and_listings_choose_and_demangle_functions() {
    let scratch = Scratch::new();
    let text = ".version 8.0 .target sm_80 .address_size 64 .entry other() { ret; }
                .entry _Z4fillPf(.param .u64 _Z4fillPf_param_0) { .reg .b64 %a; ld.param.u64 %a, [_Z4fillPf_param_0]; }";
    scratch.write("k.ptx", text);
    let record = r#"{"address":0,"bytes":"","text":"ld.param.u64 %a, [_Z4fillPf_param_0];","opcode":"LD","#
        .to_owned()
        + r#""operands":[{"reg":"%a"},{"symbol":"_Z4fillPf_param_0"},{"imm":0}],"defs":["%a"],"uses":[],"#;
    let json = tool!(scratch, "mc-dis k.ptx --json -C --symbol=fill", "").text();
    assert!(json.starts_with(&record) && json.lines().count() == 1, "{json}");
    assert!(
        json.ends_with("\"element_bytes\":8,\"elements\":1}],\"function\":\"fill(float*)\"}\n"),
        "{json}"
    );
    let listing = tool!(scratch, "mc-dis k.ptx -C --symbol=_Z4fillPf", "").text();
    assert!(listing.contains("[fill(float*)_param_0]") && !listing.contains("other"), "{listing}");
}

#[test]
fn a_record_says_that_its_result_is_guarded() {
    let text = ".version 8.0 .target sm_80 .entry k() { .reg .pred %p; .reg .b32 %r; mov.b32 %r, 0; @%p mov.b32 %r, 1; }";
    let json = tool!(Scratch::new(), "mc-dis -triple=nvptx64 --json", text).text();
    let marked: Vec<bool> = json.lines().map(|record| record.contains(r#""predicated""#)).collect();
    assert_eq!(marked, [false, true]);
}

#[test]
fn a_function_may_have_param_in_its_name() {
    let scratch = Scratch::new();
    scratch.write(
        "k.ptx",
        ".version 8.0 .target sm_80 .entry _Z11set_param_xi(.param .u32 _Z11set_param_xi_param_0) {}",
    );
    let listing = tool!(scratch, "mc-dis k.ptx -C", "").text();
    assert!(listing.contains(".entry set_param_x(int)") && listing.contains("(int)_param_0"), "{listing}");
}

#[test]
fn the_formatter_keeps_comments_blank_lines_and_numbers() {
    let scratch = Scratch::new();
    let messy = ".version 8.0\r\n  .target   sm_80 // {\n\n.global .u32 t[2] = { 0x1F ,\n010 };\n.entry k(\n.param .u32 n\n  ) { \
                 .reg .f32 %f<2>;  /* a;\n b */\nL: mov.f32   %f0 ,1.5; { mov.v2.f32 { %f0,%f1 } ,\n{%f1, %f0}; } // end\n}";
    let expected = ".version 8.0\n.target sm_80 // {\n\n.global .u32 t[2] = {0x1F,\n\t010};\n.entry k(\n\t.param .u32 n\n)\n{\n\
                    \t.reg .f32 %f<2>; /* a;\n b */\nL:\n\tmov.f32 %f0, 1.5;\n\t{\n\t\tmov.v2.f32 {%f0, %f1},\n\
                    \t\t\t{%f1, %f0};\n\t} // end\n}\n";
    let format = |text: &str| tool!(scratch, "mc-asm -triple=nvptx64 --format", text).text();
    assert_eq!(format(messy), expected);
    assert_eq!(format(expected), expected);
    let tour = format(&read("tour.ptx"));
    assert_eq!(tool!(scratch, "mc-asm -triple=nvptx64", tour).text(), read("tour.canonical.ptx"));
}

#[test]
fn the_formatter_splits_after_directives_that_have_no_semicolon() {
    let scratch = Scratch::new();
    let expected = [
        ".version 8.0",
        ".target sm_80, texmode_unified",
        ".file 1 \"a.cu\"",
        ".entry k()",
        "{",
        "\t.reg .b16 a;",
        "\t.loc 1 2 3",
        "\t.reg .b32 b;",
        "\t.loc 1 2 4",
        "L:",
        "\t.loc 1 2 5",
        "\tmov.b32 b, {a, a};",
        "}",
    ];
    let text = tool!(scratch, "mc-asm -triple=nvptx64 --format", expected.join(" ")).text();
    assert_eq!(text.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_version_or_a_toolkit_can_be_stated() {
    let scratch = Scratch::new();
    scratch.write("k.ptx", kernel("elect.sync _|%p1, -1;"));
    let said = |flag| tool!(scratch, format!("mc-asm k.ptx -filetype=null {flag}"), "").stderr;
    assert_eq!([said("--ptx-version=8.0"), said("--cuda=12.9")], ["", ""]);
    assert!(said("--ptx-version 7.8").contains("needs .version 8.0 or later"));
    assert!(said("--cuda=12.8").contains("this is PTX 8.8, and the toolkit reads up to 8.7"));
    assert!(said("--cuda=14").contains("unknown CUDA release"));
}

#[test]
fn the_report_follows_calls() {
    let scratch = Scratch::new();
    let text = ".version 8.8 .target sm_90a .address_size 64 .shared .u32 tile[8], unused[8];
                .func sum() { .reg .b32 %r; ld.shared.u32 %r, [tile]; redux.sync.add.u32 %r, %r, -1; }
                .entry a() { .reg .pred %p<2>; .reg .v2 .f32 %v; call sum; }
                .entry b() { wgmma.fence.sync.aligned; }";
    let report =
        mc_tests::squeeze(&tool!(scratch, "mc-asm -triple=nvptx64 --report", text).text().replace('\n', " "));
    let expected = "a lowest version 7.0 lowest target sm_80 registers 2 .pred, 2 .f32 shared memory 32 bytes \
                    b lowest version 8.0 lowest target sm_90a registers none shared memory 0 bytes";
    assert_eq!(report, expected);
}
