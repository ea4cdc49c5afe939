//! Source files: labels, literals, groups, and the diagnostics for what cannot work.

use mc_object::elf::read::Elf;
use mc_object::{Annotations, Output};
use target_r600::reg::{Channel::X, Gpr};
use target_r600::{asm, build};

use crate::{assemble, assemble_as, listing, target};

const FLAT: Output = Output::Flat { base: 0 };

const LABELLED: &str = "
        ALU_PUSH_BEFORE @test, KC0[CB1:16-32]
        JUMP @1f POP:1
        TEX @sample
        POP @1f POP:1
    1:  EXPORT_DONE T1.XYZ1 EOP
    test:
        MUL_IEEE T0.X, T0.X, 2.5        ; shares a slot with the next
        ADD      T0.Y, -|2.5|, (3 * 4)
        ADD_INT * T0.Z, -7, 0x3f000000  // the second is built in
        PRED_SETGT * ExecMask,PredicateBit, PV.X, KC0[3].W
    sample:
        TEX_SAMPLE T1.XYZW, T0.XY00 RID:1";

#[test]
fn labels_give_addresses_counts_and_literal_slots() {
    let expected = [
        "ALU_PUSH_BEFORE 5, @5, KC0[CB1:16-32], KC1[]",
        "JUMP @4 POP:1",
        "TEX 0 @12",
        "POP @4 POP:1",
        "EXPORT_DONE T1.XYZ1 EOP",
        "ALU clause starting at 5:",
        "MUL_IEEE T0.X, T0.X, literal.x,",
        "ADD T0.Y, -|literal.x|, literal.y,",
        "ADD_INT * T0.Z, literal.z, 0.5,",
        "1075838976(2.500000e+00), 12(1.681558e-44)",
        "-7(nan), 0(0.000000e+00)",
        "PRED_SETGT * ExecMask,PredicateBit (MASKED), PV.X, KC0[3].W,",
        "gap of 8",
        "Fetch clause starting at 12:",
        "TEX_SAMPLE T1.XYZW, T0.XY00 RID:1 SID:0 CT:NNNN",
    ];
    let code = assemble("rv770", LABELLED);
    assert_eq!(listing(&target("rv770"), &code), expected);
    // With numbers for addresses it may be llc's text, which has no texel offsets.
    let numbered = expected.join("\n").replace("gap of", ".zero") + " OFFSET_X:0";
    assert_eq!(assemble("rv770", &numbered), code);
}

#[test]
fn text_output_gives_the_same_bytes() {
    let text = assemble_as(Output::Text(Annotations::all()), "rv770", LABELLED).0.unwrap();
    assert_eq!(assemble("rv770", str::from_utf8(&text).unwrap()), assemble("rv770", LABELLED));
}

#[test]
fn addresses_count_from_each_program() {
    let program = |name: &str| format!(".p2align 8\n{name}: ALU @{name}0\nCF_END\n{name}0: MOV * T0.X, 1\n");
    for declarations in ["", ".type b, @function\n"] {
        let code = assemble_as(
            Output::Flat { base: 0x1000 },
            "cypress",
            &[declarations, &program("a"), &program("b")].concat(),
        )
        .0
        .unwrap();
        assert_eq!((&code[..24], &code[24..28]), (&code[256..], &[0, 0, 0x80, 0xbf][..]));
    }
    let subroutine =
        assemble("cypress", "CALL @far\nCF_END\n.p2align 8\nfar: ALU @body\nRET\nbody: MOV * T0.X, 1");
    assert_eq!(listing(&target("cypress"), &subroutine)[2..4], ["gap of 240", "ALU 0, @34, KC0[], KC1[]"]);
}

#[test]
fn macros_and_symbols_work_in_every_field() {
    let source = "
        .set SCALE, 3
        .macro scaled n
        MULLO_INT * T\\n\\().X, KC0[SCALE + \\n].X, (SCALE << \\n)
        .endm
        ALU @code, KC0[CB0:0-16]
        EXPORT_DONE T1.XYZW BASE:SCALE-2 EOP
        code:
        .irp n, 1, 2
        scaled \\n
        .endr";
    let lines = listing(&target("r600"), &assemble("r600", source));
    assert_eq!(
        [&lines[1], &lines[5], &lines[6]],
        [
            "EXPORT_DONE T1.XYZW BASE:1 EOP",
            "MULLO_INT * T2.X, KC0[5].X, literal.x,",
            "12(1.681558e-44), 0(0.000000e+00)"
        ]
    );
}

#[test]
fn symbols_in_literals_are_relocated() {
    let source = ".cpu juniper\nALU @1f\nCF_END\n1: ADD_INT * T0.X, @table+4, @outside\ntable: .long 0, 0\n.comm buffer, 8, 3";
    let object = assemble_as(Output::Object, "r600", source).0.unwrap();
    let elf = Elf::parse(&object).unwrap();
    let text = elf.section(".text").unwrap();
    let relocations: Vec<_> = text
        .relocations
        .iter()
        .map(|entry| (entry.offset, entry.kind, elf.symbols[entry.symbol.unwrap()].name))
        .collect();
    assert_eq!(relocations, [(24, 6, &b".text"[..]), (28, 6, b"outside")]);
    assert_eq!((elf.flags, text.alignment, text.data[24]), (10, 256, 36));
    assert_eq!(elf.symbols.iter().find(|symbol| symbol.name == b"buffer").unwrap().value, 8);
}

#[test]
fn a_streamed_program_is_one_that_the_assembler_reads() {
    let target = target("cayman");
    let streamed = |output| {
        let mut out = asm::Assembler::new(&target).streamer(output);
        let name = out.symbol("main");
        let table = out.symbol("table");
        let lowered = target.lower([
            build::whileloop(),
            build::mov(Gpr::new(0, X), table),
            build::break_(),
            build::endloop(),
        ]);
        asm::stream_program(&mut out, name, &lowered.unwrap().program).unwrap();
        out.label(table).unwrap();
        out.finish().unwrap()
    };
    let text = String::from_utf8(streamed(Output::Text(Annotations::empty()))).unwrap();
    assert_eq!(assemble("cayman", &text), streamed(FLAT));
}

/// Lines are given between ` | `. The one diagnostic must start with `expected`.
#[track_caller]
fn diagnoses(cpu: &str, source: &str, expected: &str) {
    let (bytes, diagnostics) = assemble_as(FLAT, cpu, &source.replace(" | ", "\n"));
    let is_expected = matches!(&diagnostics[..], [only] if only.starts_with(&format!("t.s:{expected}")));
    assert!(is_expected && bytes.is_some() == expected.contains("warning"), "{source}: {diagnostics:#?}");
}

#[test]
fn illegal_groups_are_located_errors() {
    let four = "MOV T0.X, 0 | MOV T0.Y, 0 | MOV T0.Z, 0 | MOV T0.W, 0";
    diagnoses(
        "rv770",
        &format!("{four} | MOV T1.X, 0 | MOV * T1.Y, 0"),
        "6:1: error: an ALU group has only 5 slots",
    );
    diagnoses("cypress", "MOV * T0.X, LDS_DIRECT_B", "1:1: error: this ALU group names literal slots");
    diagnoses("cayman", &format!("{four} | MOV * T1.X, 0"), "5:1: error: an ALU group has only 4 slots");
    #[rustfmt::skip]
    let cases = [
        ("MOV T0.Y, 0 | MOV T1.Y, 0 | MOV * T2.Y, 0",  "3:1: error: slot Y of this ALU group is used twice"),
        ("SIN T0.X, 0 | COS * T0.Y, 0",                "2:1: error: slot T of this ALU group is used twice"),
        ("MOV T0.X, 0 | DOT4 * T1.X, 0, 0",            "2:1: error: slot X of this ALU group is used twice"),
        ("MULADD T0.X, 2, 3, 4 | ADD * T0.Y, 5, 6",    "2:1: error: an ALU group has only 4 literal slots"),
        ("ADD * T0.X, 2, literal.y",                   "1:1: error: an ALU group must either give its literals"),
        ("MOV * T0.X, literal.z | 1, 2 | MOV * T0.X, 0", "1:1: error: this ALU group names literal slots"),
        ("MOV * T0.X, literal.x | 1, 2 | 3, 4",        "3:1: error: no ALU group reads these literals"),
        ("MOV T0.X, 0 | CF_END",                       "1:1: error: this ALU group never ends"),
        ("MOV T0.X, 0",                                "1:1: error: this ALU group never ends"),
    ];
    cases.into_iter().for_each(|(source, expected)| diagnoses("rv770", source, expected));
}

#[test]
fn over_long_clauses_are_located_errors() {
    let clause = |runner: &str, line: &str, count| {
        format!("{runner} @a | CF_END | a: | .rept {count} | {line} | .endr")
    };
    let alu = "MOV * T0.X, 9";
    let fetch = "TEX_LD T0.XYZW, T0.XYZW";
    for (cpu, runner, line, most) in
        [("r600", "ALU", alu, 64), ("r600", "TEX", fetch, 8), ("rv770", "TEX", fetch, 16)]
    {
        assert_eq!(
            listing(&target(cpu), &assemble(cpu, &clause(runner, line, most).replace(" | ", "\n"))).len(),
            if line == alu { 131 } else { most + 3 }
        );
        diagnoses(cpu, &clause(runner, line, most + 1), "5:1: error: the clause is too long");
    }
}

#[test]
fn control_flow_must_agree_with_its_clauses() {
    #[rustfmt::skip]
    let cases = [
        ("ALU 1, @2 | CF_END | MOV * T0.X, 0",                  "1:8: error: the count is 1, but"),
        ("ALU 0, @2 | CF_END | ALU clause starting at 3: | MOV * T0.X, 0", "3:24: error: this clause starts at 2, not 3"),
        ("TEX @a | CF_END | a: MOV * T0.X, 0",                  "1:5: error: this instruction runs Fetch clauses"),
        ("ALU @a | a: CF_END",                                  "1:5: error: this is not the start of an ALU clause"),
        ("ALU @a | JUMP @a | CF_END | a: MOV * T0.X, 0",        "2:6: error: this label starts a clause"),
        ("ALU @a | CF_END | a: MOV * T0.X, 0 | TEX_LD T0.XYZW, T0.XYZW", "4:1: error: ALU clauses cannot hold"),
        (".type b, @function | CALL @b | CF_END | b: RET",      "2:6: error: this label is in another program"),
        ("CF_END | .byte 0 | PAD",                              "3:1: error: code must lie a multiple of 8 bytes"),
        ("JUMP @nowhere | CF_END",                              "1:1: error: 'nowhere' is not defined"),
        ("ALU @a | CF_END | a: MOV * T0.X, 0 | b: MOV * T0.X, 0", "4:4: warning: no control-flow instruction runs"),
        ("EXPORT T0.XYZW | CF_END",                             "1:1: warning: no export of this program is EXPORT_DONE"),
        ("CF_END | .cpu cayman",                                "2:6: error: an object is for one CPU"),
    ];
    cases.into_iter().for_each(|(source, expected)| diagnoses("rv770", source, expected));
}

#[test]
fn mistakes_in_a_line_name_the_fix() {
    #[rustfmt::skip]
    let cases = [
        ("MULAD * T0.X, 0, 0, 0",          "1:1: error: unknown instruction 'MULAD'; did you mean 'MULADD'?"),
        ("BFE_INT * T0.X, 0, 0, 0",        "1:1: error: BFE_INT is not available on this CPU; it needs Evergreen"),
        ("MASK_WRITE T0.X",                "1:1: error: MASK_WRITE is a pseudo-instruction"),
        ("ELSE",                           "1:1: error: ELSE is a pseudo-instruction"),
        ("RETURN",                         "1:1: error: RETURN is a pseudo-instruction and must be lowered before it is encoded; the hardware's return is RET"),
        ("JUMP 5",                         "1:6: error: expected '@'"),
        ("ADD * T0.X, T1.X,",              "1:18: error: expected ',' and another source, as ADD takes 2"),
        ("MOV * T128.X, 0",                "1:8: error: a register's number must be 0 to 127"),
        ("MOV * T0.X, table",              "1:13: error: unknown source 'table'; a symbol needs '@'"),
        ("MOV * T0.X, 0x100000000",        "1:13: error: this value does not fit 32 bits"),
        ("MOV * T0.X, 1e39",               "1:13: error: this number is too large"),
        ("MOV * T0.X, KC2[0].X",           "1:13: error: this operand must be a source that this CPU has"),
        ("MULADD * T0.X, |T1.X|, 0, 0",    "1:16: error: this operand must be free of an absolute value"),
        ("MULADD * T0.X (MASKED), 0, 0, 0", "1:10: error: a three-source instruction cannot mask"),
        ("TEX 16 @2",                      "1:5: error: this operand must be 0 to 15"),
        ("ALU 0, @2, KC0[CB0:8-24]",       "1:20: error: the constant cache locks 16 or 32"),
        ("EXPORT T0.XYZW TYPE:COLOUR",     "1:21: error: unknown TYPE 'COLOUR'; it must be PIXEL, POS or PARAM"),
        ("EXPORT T0.XYZW BAS:1",           "1:16: error: EXPORT has no field 'BAS'; did you mean 'BASE'?"),
        ("EXPORT T0.XYZW MARK",            "1:16: error: this CPU has no field MARK"),
        ("JUMP @0 POP:1 POP:2",            "1:15: error: POP is given twice"),
        ("MOVA_INT * AR.x (MASKED), T0.X", "1:1: warning: MOVA_INT gets llc's opcode"),
    ];
    cases.into_iter().for_each(|(source, expected)| diagnoses("rv770", source, expected));
    diagnoses("r600", "MOV * T0.X * 2.0, 0", "1:12: warning: this gets llc's bits");
    diagnoses("r600", "LSHL T0.X, 0, 0 | LSHL * T0.Y, 0, 0", "2:1: warning: llc makes such groups");
}

#[test]
fn one_mistake_gives_one_error() {
    let text = crate::llc::recorded_text("memory.cl", "cypress");
    let broken = text.replacen("  LSHL ", "  LSHX ", 1).replacen("VTX_READ_8 ", "VTX_READ_9 ", 1);
    assert_eq!(assemble_as(Output::Object, "cypress", &broken).1.len(), 2);
}
