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
    scratch.write("k.ptx", kernel(""));
    scratch.write("k.txt", kernel(""));
    for name in ["k.ptx", "k.txt"] {
        let ran = tool!(scratch, format!("mc-dis {name}"), "");
        assert_eq!(ran.status, Some(1));
        assert!(
            ran.stderr.contains("PTX is text")
                && ran.stderr.contains(&format!("mc-asm -triple=nvptx64 {name}")),
            "{ran:?}"
        );
    }
}
