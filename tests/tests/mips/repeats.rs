//! A statement that is recalled does what parsing it again would.

use mc_core::{
    Diagnostics, InstFlags, InstPrinter, InstrInfo, MCInst, Operand, PrintContext, Source, TextBuf,
};
use target_mips::asm::{Assembler, Options, Output};
use target_mips::{MipsPrinter, Subtarget};

use crate::support::{cpu, instructions};

type Outcome = (Option<Vec<u8>>, Vec<(usize, String)>);

/// The object, and each message with its line.
fn outcome(assembler: &Assembler, text: &str) -> Outcome {
    let mut diagnostics = Diagnostics::new().with_error_limit(0);
    let object =
        assembler.assemble(&Source::new("", text), &Options::new(Output::Object), &mut diagnostics).ok();
    let messages = diagnostics.as_slice().iter();
    (object, messages.map(|it| (it.location.as_ref().unwrap().line, it.message.clone())).collect())
}

/// Checks that `lines` come to the same with and without short cuts, and says whether they assemble.
fn agree(assembler: &Assembler, lines: &[&str]) -> bool {
    // Nothing is remembered at first.
    let warm_up = format!(".data\n{}.text\n{}", ".byte 0\n".repeat(1400), "nop\n".repeat(1400));
    let text = format!("{warm_up}{}\n", lines.join("\n"));
    // With a register's alias every instruction goes the general way, and a long line is never remembered.
    let general = outcome(assembler, &format!("unused = $2\n{}", text.replace('\t', &" ".repeat(30))));
    let indented = text.replace("\n\t", "\n").replace('\n', "\n\t");
    for text in [text, indented] {
        let quick = outcome(assembler, &format!("\n{text}"));
        assert_eq!(quick.1, general.1, "{lines:?}");
        assert!(quick.0 == general.0, "{lines:?}");
    }
    general.0.is_some()
}

/// The same for a program of a few of `statements`, with symbols of several kinds for `@`.
fn random_program_agrees(
    assembler: &Assembler,
    statements: &[&str],
    names_late: bool,
    random: &mut fastrand::Rng,
) -> bool {
    let symbols = ["f", "other", "$L1", "$L2", "small", "common", "global", "late"];
    let symbols = &symbols[..symbols.len() - usize::from(!names_late)];
    let ending =
        ["1: global: $L2: nop", ".globl global", ".end f", ".comm common, 4", ".sdata", "small: .word 0"];
    let whole = |body: &[String]| {
        let start = [".file 1 \"f.c\"", "n = 8", ".ent f", "f: $L1:"].map(String::from);
        [&start, body, &ending.map(String::from)].concat()
    };
    // One that is wrong by itself, or once its label is far, would leave no object to compare.
    let is_usable = |line: &String| {
        let far = || "nop\n".repeat(4) + ".space 2000";
        outcome(assembler, &whole(&[far(), line.clone(), far()]).join("\n")).0.is_some()
    };
    let usable = |statement: &str| {
        let mut lines: Vec<_> = symbols.iter().map(|symbol| statement.replace('@', symbol)).collect();
        lines.dedup();
        lines.retain(is_usable);
        (!lines.is_empty()).then_some(lines)
    };
    let few: Vec<_> = (0..25).filter_map(|_| usable(statements[random.usize(..statements.len())])).collect();
    let mut pick = || {
        let lines = &few[random.usize(..few.len())];
        lines[random.usize(..lines.len())].clone()
    };
    let lines = whole(&(0..400).map(|_| pick()).collect::<Vec<_>>());
    agree(assembler, &lines.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn repeats_follow_every_change_of_circumstances() {
    let statements = [
        "addu\t$2, $3, $at",
        "mul\t$2, $3, $4",
        "li\t$2, n",
        "li\t$2, 1",
        "li\t$2, 1            + 1",
        "li\t$2, 1            # 1",
        "add.d\t$f1, $f2, $f4",
        "jal\t0x100",
        "move\t$4, $5",
        "nop\t",
        "lw\t$4, 0($5)",
        "1: beq\t$4, $5, 1b",
        "beq\t$4, $5, far",
        "beq\t$4, $5, far + 4",
        "beq\t$4, $5, 8",
        "beq\t$4, $5, t0",
        "beq\t$4, $5, .",
        "mfc1\t$4, $f2",
        "b\tfar # a, b",
        "b\t1b",
        "jalr\t$25",
        "j\tfar",
        "j\t$ra",
        "lw\t$4, %got(far)($5)",
        "lw\t$4, %call16(near)($5)",
        "lw\t$4, %got(far)($6)",
        "lw\t$4, %lo(n)($5)",
        "lw\t$4, %lo(far) ($5) # a, b",
        "lw\t$4, %lo(far)($at)",
        "lw\t$4, %lo((far))($5)",
        "lw\t$4, %lo(far)",
        "lw\t$4, %lo(far)        ($5)",
        "lw\t$4, %lo(far)        ",
        "lw\t$4, %lo(far)        + 4",
        "addiu\t$4, $5, %lo(far)+4",
        "addiu\t$4, $5, %lo(far)+8",
        "addiu\t$4, $5, %lo far",
        "addiu\t$4, $5, %lo(.)",
        "lui\t$4, %hi(far); nop",
        "lui\t$4, %hi(0x18000); nop",
        "li\t$4, %lo(far)",
        "lwc1\t$f1, %lo(far)($5)",
    ];
    let changes = [
        ("n = 2", true),
        (".set noat", true),
        (".set mips32r6\nbeqzc\t$2, .\nb\t8\nnop\t\nb\t8\nbeqzc\t$2, .\nb\t8", true),
        (".set fp=64", true),
        (".set reorder", true),
        (".set reorder\n.set mips3", true),
        (".set micromips", true),
        (".byte 0", true),
        (".set $5, $6", true),
        (".option pic2", false),
        (".set mips1", false),
        (".bss", false),
    ];
    for (change, must_assemble) in changes {
        let lines =
            [&["n = 1", ".set noreorder"][..], &statements.repeat(2), &[change], &statements.repeat(2)]
                .concat();
        let assembles = agree(&Assembler::new(&cpu("mips32r2")).with_filled_delay_slots(true), &lines);
        assert!(assembles || !must_assemble, "{change}");
    }
}

#[test]
fn random_programs_come_to_the_same_without_short_cuts() {
    #[rustfmt::skip]
    let statements = [
        "jal\t@", "jal\t@", "j\t@", "la\t$4,@", "la\t$25,@", "la\t$4,@+4", "la\t$4,@($5)", "lw\t$4,@", "sw\t$4,@", "ulw\t$4,@",
        "lwc1\t$f2,@", "ld\t$4,@", "jal\t$5", "j\t$31", "j\t$4", "beq\t$4,$5,1f", "beq\t$4,7,1f", "blt\t$4,$5,1f", "b\t1f", "1:",
        "bne\t$4,$0,.+8", "bal\t1f", "li\t$4,1", "li\t$4,0x12345", "li\t$4,0xffff8000", "li\t$4,n", "li\t$4,n<<15|1", "li\t$1,4",
        "addu\t$4,$5,70000", "addu\t$4,$5,$6", "addiu\t$4,$5,n", "addiu\t$4,$5,0xffff", "addu\t$at,$4,$5", "sltu\t$4,$5,3", "move\t$25,$4",
        "add.d\t$f2,$f4,$f6", "add.d\t$f2,$f4", "add.s\t$f2,$f4,$f7", "swc1\t$f4,8($5)", "c.eq.s\t$f2,$f4", "bc1t\t1f", "addu\t$4,$5",
        "addu\t$4,5", "addu\t$04,$5,$31", "addu\t$4 , $5 ,$a2 ; nop", "beq\t$4,$at,$L1", "beq\t$0,$0,$L2", "bnez\t$4,@", "bgezal\t$4,$L1",
        "sll\t$4,$5,$6", "sll\t$4,$5,3", "sra\t$4,$5,n", "srl\t$4,$5,late",
        "lw\t$4,($5)", "lw\t$4,-4($28)", "lw\t$28,0x9000($5)", "lw\t$4,%lo(@)($5)", "mflo\t$4", "mult\t$4,$5",
        "div\t$4,$5,$6", "mtc1\t$4,$f2", "nop\t", ".set\tnoreorder", ".set\treorder", ".set\treorder", ".set\tnomacro", ".set\tmacro",
        ".set\tmacro", ".set\tnomove", ".set\tmove", ".set\tnomips16", ".set\tmips0", ".set\tat=$3", ".set\tat", ".cpload\t$25",
        ".cprestore\t16", ".cprestore\t24", ".cprestore\t40000", ".cprestore\tn", ".cplocal\t$6", ".cplocal\t$28", ".frame\t$fp,8,$31",
        ".frame\t$sp,n,$31", ".mask\t0x80000000,-4", ".fmask\t0,0", ".end f; .ent f", ".align\t3", ".align\t0", ".word\t5", ".word\tn",
        ".half\t-1; .half\t-1", ".byte\t1,2,3,4", ".uleb128\t200; .sleb128\t-70", ".loc 1 2", "n = n + 4", "late = 4", ".set mips2",
        ".data; .byte\t1\n.byte\t1\n.word\t5\n.text", ".macro mult a, b; sync; .endm; mult\t$4,$5\n.purgem mult",
    ];
    let targets = [
        ("mips", "mips1"),
        ("mips", "mips32r2"),
        ("mipsel", "r5900"),
        ("mips64el", "mips64r2"),
        ("mips", "mips32r6"),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut assembled = 0;
    for round in 0..60 {
        let (triple, name) = targets[round % targets.len()];
        let features = ["", "+noabicalls", "+xgot"][round % 3];
        let subtarget =
            Subtarget::new(triple).unwrap().with_cpu(name).unwrap().with_features(features).unwrap();
        let assembler = Assembler::new(&subtarget)
            .with_pic(features != "+noabicalls")
            .with_small_data(8)
            .with_gnu_layout(random.bool())
            .with_filled_delay_slots(random.bool());
        assembled += usize::from(random_program_agrees(&assembler, &statements, round % 2 == 0, &mut random));
    }
    assert!(assembled >= 30, "{assembled}");
}

/// `inst` as a compiler writes it. A branch leads to the next label `1`.
fn statement(subtarget: &Subtarget, inst: &MCInst) -> String {
    let mut text = TextBuf::new();
    MipsPrinter::new(subtarget).print(inst, &PrintContext::default(), &mut text).unwrap();
    let text = text.to_string().trim().replacen(' ', "\t", 1);
    let transfers = subtarget.flags(inst).intersects(InstFlags::BRANCH | InstFlags::CALL);
    match text.rfind([' ', '\t']) {
        Some(blank) if transfers && matches!(inst.operands().last(), Some(Operand::Imm(_))) => {
            format!("{}1f\n1:", &text[..=blank])
        }
        _ => text,
    }
}

#[test]
fn every_instruction_comes_to_the_same_without_short_cuts() {
    let mut random = fastrand::Rng::with_seed(5);
    for name in ["mips1", "mips32r2", "mips32r2,+fp64", "mips32r6", "mips3", "octeon+", "r5900", "allegrex"] {
        let subtarget = cpu(name);
        let assembler = Assembler::new(&subtarget).with_gnu_layout(true).with_filled_delay_slots(true);
        let all = instructions(&subtarget, 4, &mut random);
        let mut lines: Vec<_> = all.values().flatten().map(|inst| statement(&subtarget, inst)).collect();
        random.shuffle(&mut lines);
        let mut lines: Vec<_> = lines.iter().map(String::as_str).collect();
        agree(&assembler, &lines);
        lines.retain(|line| outcome(&assembler, &format!("{line}\nnop")).0.is_some());
        assert!(lines.len() > 400 && agree(&assembler, &lines), "{name}: {}", lines.len());
    }
}

#[test]
fn a_mnemonic_that_is_met_again_notes_its_new_registers() {
    // `.reginfo` has a bit for each register, which a long program would have set anyway.
    let cases = [
        ["add.d\t$f2,$f2,$f2", "add.d\t$f4,$f8,$f30"],
        ["add.s\t$f2,$f2,$f2", "add.s\t$f4,$f8,$f30"],
        ["ldc1\t$f2,0($4)", "ldc1\t$f6,8($17)"],
        ["mtc1\t$4,$f2", "mtc1\t$19,$f6"],
        ["cvt.d.s\t$f2,$f2", "cvt.d.s\t$f6,$f10"],
        ["li\t$4,1", "li\t$19,0x12345"],
        ["beq\t$4,$5,far", "beq\t$19,$20,far"],
    ];
    for name in ["mips2", "mips32r2", "mips32r2,+fp64", "mips32r2,+fpxx", "mips32r6"] {
        for case in cases {
            let lines = [case[0], case[0], case[1], "far: .space 64", &"#".repeat(64)];
            assert!(agree(&Assembler::new(&cpu(name)), &lines), "{name} {case:?}");
        }
    }
}

#[test]
fn compressed_programs_come_to_the_same_without_short_cuts() {
    #[rustfmt::skip]
    let shared = [
        "lw\t$4,8($5)", "lw\t$4,400($5)", "sw\t$31,16($sp)", "move\t$25,$4", "move\t$4,$5", "li\t$4,1", "li\t$4,300", "li\t$4,n",
        "li\t$4,0x12345", "li\t$4,@", "addu\t$4,$5,$6", "addiu\t$4,$4,1", "addiu\t$4,4", "addu\t$4,$5,4", "sll\t$4,$5,2", "nop\t",
        "mflo\t$4", "mult\t$4,$5", "div\t$4,$5,$6", "b\t$L1", "b\t$L2", "b\t@", "b\t1f", "b\t$L1+4", "1:", "beqz\t$4,$L1", "beqz\t$4,$L2",
        "beqz\t$4,1f", "beq\t$4,$5,1f", "blt\t$4,$5,$L2", "jal\t@", "jal\t$5", "jalr\t$4", "jr\t$31", "j\t$4", "la\t$4,@", "lw\t$4,@",
        "lw\t$4,%lo(@)($5)", "lw\t$4,%got(@)($5)", "lw\t$4,%call16(@)($5)", "lw\t$4,%lo(n)($5)", ".set\tnoreorder", ".set\tnoreorder",
        ".set\treorder", ".set\tnomacro", ".set\tmacro", ".align\t2", ".half\t5", ".insn", ".loc 1 2", "n = n + 4",
        ".byte\t1\nnop\t\n.byte\t1", ".set push; .set nomips16; .set nomicromips; .align 2\naddu\t$4,$5,$6\n.set pop",
        ".section .text.b,\"ax\"\nlw\t$4,8($5)\n.text",
    ];
    #[rustfmt::skip]
    let of_micromips = [
        "jalrs\t$25", "jals\t@", "jalr32\t$4", "addu32\t$4,$5,$6", "addu16\t$4,$5,$6", "b16\t1f\nnop\n1:", "b32\t@", "beqzc\t$4,1f", "beql\t$4,$5,1f",
        "ori\t$4,0", "movep\t$4,$5,$2,$3", "jraddiusp\t16", "lwm\t$16,$31,8($sp)", "mtc1\t$4,$f2", ".set\tinsn32", ".set\tnoinsn32",
        ".cpload\t$25", ".cprestore\t16", "lui\t$4,%hi(@)",
    ];
    #[rustfmt::skip]
    let of_mips16 = [
        "bteqz\t$L1", "bteqz\t1f", "b.e\t$L2", "b.t\t1f\n1:", "lw.e\t$4,8($5)", "lw\t$4,$L2", "la\t$4,$L1", "lw\t$4,.", "addiu\t$4,late", "jalx\t@",
        "cmpi\t$4,7", "save\t32,$16,$31", "jrc\t$31", "li\t$4,%hi(@)", ".set\tnoautoextend\nb\t1f\n1:\n.set\tautoextend",
        ".section .text.c,\"ax\"\nlw\t$4,$L2\n.text", "jal\t@\n.half\t5\nb\t1f",
    ];
    let targets = [
        ("mips", "mips32r2", "+micromips", &of_micromips[..]),
        ("mipsel", "mips32r6", "+micromips", &of_micromips),
        ("mips", "mips32r2", "+mips16", &of_mips16),
        ("mipsel", "mips3", "+mips16", &of_mips16),
    ];
    let mut random = fastrand::Rng::with_seed(2);
    let mut assembled = [0; 4];
    for round in 0..80 {
        let (triple, name, encoding, own) = targets[round % targets.len()];
        let subtarget =
            Subtarget::new(triple).unwrap().with_cpu(name).unwrap().with_features(encoding).unwrap();
        let assembler = Assembler::new(&subtarget)
            .with_pic(random.bool())
            .with_gnu_layout(random.bool())
            .with_filled_delay_slots(random.bool());
        let statements = [&shared, own].concat();
        assembled[round % 4] +=
            usize::from(random_program_agrees(&assembler, &statements, random.bool(), &mut random));
    }
    assert!(assembled.iter().all(|count| *count >= 5), "{assembled:?}");
}

#[test]
fn a_recalled_micromips_instruction_takes_the_size_of_its_slot() {
    let assembler = Assembler::new(&cpu("mips32r2").with_features("+micromips").unwrap());
    for statement in ["b\t1f", "beqz\t$4,1f", "move\t$4,$5", "li\t$4,1", "addu16\t$4,$5,$6", "lui\t$4,1"] {
        let in_slots =
            ["jalr\t$4", statement, statement, "nop", "jalr\t$4", statement, "jalrs\t$4", statement];
        assert!(
            agree(&assembler, &[".set noreorder", &in_slots.join("\n"), "nop\n1:", &"nop\n".repeat(8)]),
            "{statement}"
        );
    }
}

#[test]
fn a_recalled_mips16_instruction_still_marks_what_it_names() {
    let assembler = Assembler::new(&cpu("mips32r2").with_features("+mips16").unwrap()).with_pic(true);
    let cases = [
        "lw\t$4,%got(a)($5)\nlw\t$4,%call16(b)($5)\n.data\na: .word 0\nb: .word 0",
        "jal\ta\nnop\njal\tb\nnop\n.set nomips16\n.align 2\na: nop\nb: nop",
        "lw\t$4,a\n.align 2\na: .word 0\n.section .text.b,\"ax\"\nlw\t$4,b\nnop\nb: .half 0, 0",
        "jalr\t$4\nlw\t$4,a\nlw\t$4,a\njalr\t$4\nlw\t$4,a\n.align 2\na: .word 0",
    ];
    for case in cases {
        assert!(agree(&assembler.with_gnu_layout(true), &[".set noreorder", case]), "{case}");
    }
}

#[test]
fn a_recalled_mips16_branch_is_not_extended_where_that_is_forbidden() {
    let assembler = Assembler::new(&cpu("mips32r2").with_features("+mips16").unwrap());
    let reaches =
        |before| agree(&assembler, &[".set noreorder\nb\ta\na:", before, "b\tfar\n.space 4000\nfar: nop"]);
    assert_eq!(["nop", "jr\t$31", ".set noautoextend"].map(reaches), [true, false, false]);
}

#[test]
fn a_micromips_branch_that_fails_has_no_delay_slot() {
    let assembler = Assembler::new(&cpu("mips32r2").with_features("+micromips").unwrap());
    let (_, messages) = outcome(&assembler, ".set noreorder\nx: .bss\nb x\nli $4,0x12345678");
    assert_eq!(messages.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [3, 4]);
}

#[test]
fn a_known_mnemonic_takes_any_last_operand() {
    let heads = [
        "addiu\t$4,$5,",
        "addu\t$4,$5,",
        "sltu\t$4,$5,",
        "and\t$4, $5, ",
        "subu\t$4,$5,",
        "nor\t$4,$5,",
        "daddu\t$4,$5,",
        "sll\t$4,$5,",
        "lw\t$4,",
        "sw\t$0,",
        "lui\t$4,",
        "move\t$4,",
        "addu\t$4,",
        "mflo\t",
        "addu\t$1,$5,",
        "cache\tn,",
    ];
    let endings = [
        "1",
        "$6",
        "4($5)",
        "-1",
        "31",
        "32",
        "32767",
        "32768",
        "-32768",
        "-32769",
        "65535",
        "65536",
        "0x10",
        "010",
        "1+1",
        "1+n",
        "1f",
        "-n",
        "$1",
        "$at",
        "$32",
        "$f2",
        "$L1",
        "$sp",
        "8($at)",
        "8($4)",
        "8 ( $sp ) ",
        "-4($5",
        "40000($5)",
        "1,2",
        "1 # a",
        "1; nop",
        "2 # a comment that is too long",
        "$6 /* a */",
        "1x",
    ];
    for name in ["mips1", "mips64r2"] {
        let assembler = Assembler::new(&cpu(name)).with_gnu_layout(true).with_filled_delay_slots(true);
        let whole = |body: &[String]| format!("n = 4\n$L1:\n{}\n1:\n{}", body.join("\n"), "nop\n".repeat(8));
        let is_available =
            |head: &&str| name != "mips1" || !(head.starts_with("daddu") || head.starts_with("cache"));
        for head in heads.into_iter().filter(is_available) {
            // The use of a loaded register shows whether the hazards were noted.
            let all = endings.map(|ending| format!("{head}{ending}\naddu\t$2,$4,$6\nb\t$L1"));
            let (valid, wrong): (Vec<_>, Vec<_>) = all
                .into_iter()
                .partition(|lines| outcome(&assembler, &whole(std::slice::from_ref(lines))).0.is_some());
            assert!(valid.len() >= 2, "{name} {head}");
            assert!(
                agree(&assembler, &[&whole(&[&valid[..], &["n = 5".into()], &valid].concat())]),
                "{name} {head}"
            );
            assert!(!agree(&assembler, &[&whole(&[valid, wrong].concat())]), "{name} {head}");
        }
    }
}

#[test]
fn a_comment_is_never_taken_for_operands() {
    // Each pair starts alike, but only the first statement's comment ends where it seems to.
    let pairs = [
        ["addu/*/ /**/$4,$5,$6", "addu/*/ $4,$5,$7\nnop # */ $8,$9,$10"],
        ["addu/* /* */$4,$5,$6", "addu/* $4,$5,$7\n*/ $8,$9,$10"],
        ["li/* /* */$4,1", "li/* $4,2\n*/ $5,3"],
        ["bnez\t$4,/*,/**/x", "bnez\t$4,/*,y\n*/z"],
        ["b/* /* */x", "b/* y\n*/z"],
        ["la\t$4,/*,/**/x", "la\t$4,/*,y\n*/z"],
        ["lui\t$4,/*,/**/%hi(x)", "lui\t$4,/*,%hi(y)\n*/%hi(z)"],
        ["lui\t$4,%hi(x)/*\n*/", "lui\t$4,%hi(y)/*\n  \nnop # */"],
    ];
    for name in ["mips2", "mips32r2,+micromips"] {
        for [first, second] in pairs {
            let lines = [first, first, second, "x: nop", "y: nop", "z: nop", &"#".repeat(64)];
            assert!(agree(&Assembler::new(&cpu(name)), &lines), "{name} {second}");
        }
    }
}

#[test]
fn gccs_pairs_of_switches_are_like_any_others() {
    let off = ".set\tnoreorder\n\t.set\tnomacro";
    let on = ".set\tmacro\n\t.set\treorder\n";
    let code = "addu\t$2,$3,$4\njal\tf\nlw\t$4,0($5)\nli\t$4,0x12345";
    let skipped = format!(".if 0\n{off}\n.endif");
    let cases = [
        &[code, off, code, on, code][..],
        &[code, on, code, off, off, code, on, on, code],
        &[code, ".set push", code, off, ".set pop", code],
        &[code, &skipped, code],
        &[".rept 3", code, off, code, on, ".endr", code],
    ];
    for name in ["mips1", "mips32r2"] {
        let assembler = Assembler::new(&cpu(name)).with_gnu_layout(true).with_filled_delay_slots(true);
        for case in cases {
            assert!(agree(&assembler, case), "{name} {case:?}");
        }
    }
}

#[test]
fn each_of_a_pair_of_switches_counts_towards_the_limit() {
    let body = "\t.set\tnoreorder\n\t.set\tnomacro\n\t.set\tmacro\n\t.set\treorder\n\n\tnop\n\tnop\n";
    let source = Source::new("", &format!("nop\n.rept 100\n{body}.endr\n"));
    let assembles = |limit| {
        let mut options = Options::new(Output::Object);
        options.limits.expansion_steps = limit;
        Assembler::new(&cpu("mips32r2")).assemble(&source, &options, &mut Diagnostics::new()).is_ok()
    };
    assert_eq!([650, 750].map(assembles), [false, true]);
}

#[test]
fn a_call_has_a_recipe_for_each_setting_in_any_order() {
    let assembler = Assembler::new(&cpu("mips32r2")).with_pic(true);
    let offsets = [16, 24, 32, 16, 32, 24, 24, 16, 40, 32, 16];
    let calls = offsets.map(|offset| format!(".cprestore\t{offset}\njal\tg\njal\th\njal\tg"));
    assert!(agree(&assembler, &[".ent f\nf:\n.frame $sp,48,$31", &calls.join("\n"), ".end f"]));
}

#[test]
fn a_label_between_repeats_is_like_any_other() {
    let assembler = Assembler::new(&cpu("mips32r2")).with_gnu_layout(true).with_filled_delay_slots(true);
    let cases = [
        ("@a: @b: nop\n@c:\n.align 4\nb a\n.word b, c", true),
        ("@1: b 1f\n@1: b 1b\n@2$: b 2$\n@é: # a: b\nb é", true),
        ("@a:\n@a:\nn = 1\n@n:\n.word n", true),
        (".file 1 \"f.c\"\n.loc 1 2\n.loc_mark_labels 1\nnop\n@a: nop", true),
        ("@a: nop\n@a: bad\n@1x: nop\n@b:: nop\n@c: = 4\n@: nop", false),
        ("b 1$\n@a:\n@1$:", false),
    ];
    for (case, assembles) in cases {
        // An indented label is parsed as a statement.
        let [quick, general] = ["", "\t"].map(|indent| {
            let padding = "\tnop\n".repeat(400);
            outcome(&assembler, &format!("{padding}{}\n{padding}", case.replace('@', indent)))
        });
        assert_eq!(quick, general, "{case}");
        assert_eq!(quick.0.is_some(), assembles, "{case}");
    }
}

#[test]
fn a_size_as_gcc_writes_it_is_like_any_other() {
    let bodies = [
        "f: nop",
        "f: la $4, g",
        "f: .byte 1",
        ".set micromips\nf: b g",
        "g0: nop\nf = g0",
        "nop\nf = .\nnop",
        "f:",
    ];
    for follows_gnu in [false, true] {
        let assembler = Assembler::new(&cpu("mips32r2")).with_pic(true).with_gnu_layout(follows_gnu);
        for body in bodies {
            let [quick, general] = [".-f", ". - f"]
                .map(|size| outcome(&assembler, &format!("{body}\n.size f, {size}\n.align 5\ng: nop\n")));
            assert_eq!(quick, general, "{body}");
            assert!(quick.0.is_some(), "{body}");
        }
    }
}

#[test]
fn a_macro_that_is_called_alike_again_sees_what_has_changed() {
    let data = |text: &str| Assembler::new(&cpu("mips32r2")).assemble_at(text, 0, |_| None).unwrap();
    assert_eq!(
        data(".macro m a; .byte \\a; .endm; n = 1; m n; n = 2; m n\nm n\nm n+1\nm n\n"),
        [1, 2, 2, 3, 2]
    );
    assert_eq!(data(".macro m; .byte \\@; .endm\nm\nm\nm\n"), [0, 1, 2]);
    assert_eq!(data("a = 7\n.macro m a; .byte a; .endm\nm 1\n.altmacro\nm 1\n.noaltmacro\nm 1\n"), [7, 1, 7]);
    assert_eq!(data("n = 2\n.macro m; .if n; n = n - 1; m; .endif; .byte n; .endm\nm\nn = 1\nm\n"), [0; 5]);
}
