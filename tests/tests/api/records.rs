//! What a reader of `mc-dis --json` can count on.

use mc_tests::{Scratch, tool};
use serde_json::{Value, json};

/// The records of `source`, once it is assembled with `assembler` and read with `reader`.
fn records(assembler: &str, reader: &str, source: &str) -> Vec<Value> {
    let scratch = Scratch::new();
    tool!(scratch, format!("mc-asm {assembler} -o out"), source).bytes();
    let text = tool!(scratch, format!("mc-dis --json {reader} out"), "").text();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn only_a_general_register_has_a_general_register_s_name() {
    let source = "mfc0 $12, $12; rdhwr $3, $2; swc2 $4, 0($4); cfc1 $2, $0";
    let records = records("-triple=mips -mcpu=mips32r2 -filetype=obj", "", source);
    assert_eq!(records[0]["operands"], json!([{"reg": "$12"}, {"reg": "$cop0_12"}, {"imm": 0}]));
    assert_eq!(records[0]["text"], "mfc0 $12, $12, 0");
    assert_eq!(records[1]["uses"], json!(["$hardware_2"]));
    assert_eq!(records[2]["uses"], json!(["$cop2_4", "$4"]));
    assert_eq!(records[3]["uses"], json!(["$fp_control_0"]));
}

#[test]
fn a_kernel_s_addresses_are_also_in_hex() {
    let source = ".set noreorder; b .+12; lui $2, 0x8010; lw $2, 4($2); nop";
    let reader = "-triple=mips64 --input=raw --base=0xffffffff80100000";
    let records = records("-triple=mips64 -filetype=bin", reader, source);
    assert_eq!(records[0]["target"], 0xffff_ffff_8010_000c_u64);
    assert_eq!(records[0]["target_hex"], "0xffffffff8010000c");
    assert_eq!(records[1]["address"], 0xffff_ffff_8010_0004_u64);
    assert_eq!(records[1]["address_hex"], "0xffffffff80100004");
}

#[test]
fn what_an_instruction_reaches_is_also_in_hex() {
    let source = ".globl __start; __start: lui $2, %hi(far); lw $2, %lo(far)($2); far: jr $ra";
    let linked = records("-triple=mips64 -filetype=exe --base=0xffffffff80100400", "", source);
    assert_eq!(linked[1]["reaches"]["address_hex"], "0xffffffff80100408");
}

#[test]
fn a_number_that_no_double_holds_is_also_in_hex() {
    let source = "module &m:1:0:$full:$large:$default;
        kernel &k() { add_u64 $d0, 0xfedcba9876543211, 7; ret; };";
    let records = records("-triple=hsail64 -filetype=obj", "", source);
    assert_eq!(records[0]["operands"][1]["imm_hex"], "0xfedcba9876543211");
    assert_eq!(records[0]["operands"][2], json!({"imm": 7}));
}

#[test]
fn a_file_says_how_wide_its_floating_point_registers_are() {
    for (width, defs) in [("32", json!(["$f1"])), ("xx", json!(["$f0", "$f1"])), ("64", json!(["$f0"]))] {
        let source = format!(".module fp={width}; mthc1 $2, $f0");
        let records = records("-triple=mips -mcpu=mips32r2 -filetype=obj", "", &source);
        assert_eq!(records[0]["defs"], defs, "fp={width}");
    }
}
