//! What source means, held against the objects of GNU as: small cases, and random programs in the style of kernels.

use std::fmt::Write;

use fastrand::Rng;
use mc_object::SectionFlags;
use mc_object::elf::read::{Elf, Home, Relocation};
use mc_tests::{Ran, Scratch, check_recording, hex, tool};

const R2: &str = "-mips32r2 -32 -O2";
/// It names a default, and takes the place of all other flags.
const ALONE: &str = "-EB";

/// Flags beyond or in place of [`R2`], and statements between semicolons.
#[rustfmt::skip]
const CASES: &[(&str, &str)] = &[
    // Delay slots and forbidden slots.
    ("", ".set push; .set mips32r6; clz $2,$3; .set pop; jr $31"),
    ("", ".set push; .set dsp; addu.qb $2,$3,$4; .set pop; jal f"),
    ("", "lw $2,0($3); .set nomove; jr $31; .set move; .set volatile; lw $2,0($3); .set novolatile; jr $31"),
    ("", ".set noreorder; bal f; nop; .set reorder; move $2,$3; jr $31"),
    ("", ".set noreorder; beq $0,$0,f; nop; .set reorder; move $2,$3; jr $31"),
    ("", "move $2,$3; .ident \"x\"; jr $31; div $2,$3,$4; jr $31"),
    ("-mips32r6", "beqzc $2,f; .set arch=r4000; b f"),
    ("-mips32r6", "beqzc $2,f; l: .set noreorder; eret; .set reorder; beqzc $2,f; .set noreorder; nop"),
    ("-mips2", ".set dsp; addu.qb $2,$3,$4; .align 2; jr $31"),
    ("-mips3", "mflo $2; l: .set noreorder; m: nop; n: mult $2,$3"),
    ("-mips3", "mflo $2; la $3,small; mult $2,$3; .sdata; .globl small; small: .word 0"),
    ("-mips1 -KPIC", ".set noreorder; la $2,outside($3)"),
    ("--fatal-warnings", ".set noreorder; b f; .set reorder; la $2,0x12345"),
    // Labels and `.`.
    ("", "f: nop; .size f,.-f; .align 4; g: nop"),
    ("", ".ent f; f: nop; l: .end f; .align 4; nop; m: .set noreorder; .align 5; nop"),
    ("", "nop; l: .align 3; .align 4; nop; m: .ident \"x\"; .align 5"),
    ("", ".data; .byte 1; s: .dc.s 1.0; d: .dc.d 1.0; f: .float 1.0"),
    ("-mmicromips", "nop; l: .align 3; nop; m: .set noreorder; .word 0"),
    ("-mmicromips", "b l; l: .align 2; nop"),
    ("-mmicromips", ".data; .word 1"),
    ("-mips16", "f: nop; b f; .size f,.-f; .align 2; t: .word t-f, f-t"),
    // Symbols.
    ("", ".data; .type a,@object; .size a,8; a: .word 1,2; b = a; c = b; d = c+4; .globl d"),
    ("", ".globl c; c = b; b = a; .ent a; a: nop; .end a"),
    ("", ".data; .type a,@object; .size a,8; a: .word 1,2; b = a; .size b,4; c = b"),
    ("", ".weak alias; alias = outside+4; .data; .word alias"),
    ("", ".globl a; .lcomm a,3; .weak b; .lcomm b,6; .local c; .comm c,5"),
    ("", ".globl f .text; f: nop; .type g,@function; .extern h"),
    ("", ".comm a,4; .weak a"),
    ("", ".type a,@common; a: nop; .comm b,4; .type b,STT_COMMON"),
    ("", "a: nop; .type a,STT_COMMON"),
    ("", ".local a; .type a,@common; .comm a,4"),
    // Blanks among the arguments of `.macro`.
    ("", ".macro m a,b=7; .word \\a,\\b; .endm; m 'a' 'b'; m 1 'b'; m 'a' 1"),
    ("", ".macro m a,b=7; .word \\a,\\b; .endm; .macro o x; m \\x\\() 2; m \\x \\()2; l: m \\@ \\x; m 3 &x; m &x& 4; .endm; o 1"),
    ("", ".macro o x; add\\x\\() $2,$3,$4; l: add\\x\\() $2,$3,$4; /* a */ add&x& $2,$3,$4; .ascii \"\\x\\() 1 &x\"; .endm; o u"),
    ("", ".macro m a,b,c; .word \\a,\\b,\\c; .endm; .altmacro; m 1<2,3>4"),
    // Sections.
    ("", ".section .noinit.x; .space 4; .section .persistent; .word 1; .section .gnu.linkonce.b.x; .space 4"),
    ("", ".section .init.rodata,\"a\"; .word 1; .section .fini.x,\"aw\"; .word 1; .section .init; nop"),
    ("", ".section a.sdata,\"a\"; .word 1; .section .sbss2,\"aw\"; .word 1; .section .sbss.x; .space 4"),
    ("", ".section .text.x,\"aw\"; .word 1; .section .rodata.x,\"M\",@progbits,4; .word 1; .section .data.x,\"a\"; .word 1"),
    ("", ".section .init_array.1,\"aw\",@progbits; .word 0; .section .ctors,\"a\"; .word 0"),
    ("", ".section .x,\"aw\"; .word 1; .section .x,\"a\""),
    ("--execstack", ".section .note.GNU-stack,\"\",@progbits"),
    ("--noexecstack", "nop"),
    ("--no-pad-sections", "nop; .data; .byte 1"),
    // Macros.
    ("", "sd $4,%lo(x)($6); ld $4,0x12348($4); ld $4,0x17ffc($5); ld $4,%gp_rel(x)($28)"),
    ("-G0", "ld $4,x($5); jr $31"),
    ("", ".extern a 8; .extern end,4; lw $2,a+0x7ff0; lw $2,a+0x7ff8; sw $2,a-4($3); ulw $2,a+0x10000; la $2,end"),
    ("", ".section .sdata2,\"aw\"; .globl a; a: .word 0; .text; lw $2,a; jr $31"),
    ("-KPIC", "la $4,l+0x18000; la $4,l-0x12340($4); la $4,g+0x12340($5); jr $31; .data; l: .word 0"),
    ("-KPIC -xgot", "la $4,l+0x18000($4); la $4,g+0x12340; .data; l: .word 0"),
    ("-KPIC", "lw $4,l+0x18000; .data; l: .word 0"),
    ("-mips64r2 -64", "lw $4,0xffff8000($5)"),
    ("-mmicromips", "ori $2,0; addiu $2,0; or $2,$0; addu $2,$0; nor $2,$0; not $2; ori $2,$2,0; not $2,$2"),
    ("-mmicromips -minsn32", "jrc $31; movep $4,$5,$2,$3; jraddiusp 16"),
    ("-mmicromips", "abs $4,$5; div $2,$3,$4; divu $2,$3,$4; mulo $2,$3,$4; l: b l; li $4,%hi(8); lwp $8,0x12340($4); synci 0"),
    ("-mmicromips -KPIC", ".cprestore 0x8000; f: jal f; jal g; jal $4,$25; .set noreorder; jal $25; .data; .word f"),
    ("-mmicromips", ".section .init,\"ax\"; move $2,$3; .text; f: move $2,$3; b g; .size f,.-f; .align 4; .globl g; g: nop"),
    ("-mips1 -KPIC", "ld $4,l+8($5); l.d $f2,g+8; ulh $4,l+1; usw $4,g+1($5); lca $4,g; .data; l: .word 0"),
    ("-mips1 -KPIC -xgot", ".cprestore 0; jal g; jal g; nop; ulh $4,l+1; ld $4,g; .data; l: .word 0"),
    ("-mips3 -64 -KPIC", "dla $5,g; b f; ld $5,l+8; b f; f: .data; l: .word 0"),
    ("-mips32r6 -meva", "llwp $8,$9,0($8); llwp $8,$9,0x1234567($8); scwp $8,$9,x; lw $8,16($pc); lbue $7,256($8)"),
    ("-march=octeon -64", "pop $8; seq $2,$3,511; seq $2,$3,512; sne $2,$3,-513; sne $2,$3,0x10000; saa $2,4($3)"),
    ("", "sd $31,24($sp); rol $8,$9,32; ror $8,$9,40; lw $8,((%lo (x+4)))($9); ulw $4,%lo(0x12348765)($5); li $31,x"),
    ("", "l: .space 0x20004; b l; bal l; b far+4; far = 0x12345678"),
    ("", ".set noat; sw $27,x($27)"),
    // Pools.
    ("", "li.s $f0,1.1; li.s $f2,1.0; li.d $f4,1.1; li.d $f6,1.0; li.d $4,1.1; li.s $4,1.1; li.d $f8,0"),
    ("-mips1 -KPIC", "li.s $f0,1.1; li.d $f4,1.1; li.d $4,1.1"),
    ("-mips3 -n32 -G0", "li.d $f4,1.1; li.d $4,1.1; li.d $f6,2.0"),
    // Branches that become jumps.
    ("--relax-branch", "l: beq $2,$3,m; bgezal $2,m; bnel $2,$3,m; b m; .space 0x20000; m: bltz $2,l; bnez $2,m"),
    ("--relax-branch -KPIC", "beq $2,$3,m; bal m; .space 0x20000; m: nop"),
    ("--relax-branch -mmicromips", ".set noreorder; b m; nop; bal m; nop; bals m; nop; .space 0x10000; m: nop"),
    ("--relax-branch", ".set noreorder; bnel $2,$3,m; addu $2,$2,$2; .space 0x20000; m: nop"),
    // Errata.
    ("-mfix-24k", "sw $2,0($4); b 1f; 1: sw $2,8($4); sw $2,16($4)"),
    ("-march=vr4120 -mfix-vr4120", "div $0,$2,$3; macc $4,$5,$6; dmult $2,$3; macchi $4,$5,$6; nop; div $0,$2,$3"),
    ("-march=r5900", "1: addiu $4,$4,1; bc0f 1b; 1: addiu $4,$4,1; bnez $2,1b+4; 1: addiu $4,$4,1; bal 1b"),
    ("-mfix-loongson3-llsc", "ll $2,0($4); bne $2,$5,2f; sc $3,0($4); ll $2,0($4); sc $2,0($4); 2: addu $2,$2,$2"),
    ("-mfix-24k", "sw $2,0($8); sw $3,8($8); sw $4,16($8); sb $2,0($sp); sb $3,1($sp); sb $4,2($sp); eret; eret; sw $2,0($8)"),
    ("-march=vr4120 -mfix-vr4120", "macc $2,$3,$4; div $0,$3,$4; dmult $2,$3; dmult $2,$3; macc $2,$3,$4; mtlo $5"),
    ("-march=vr4130 -mfix-vr4130", "mflo $2; addu $3,$4,$5; mult $4,$5; mfhi $2; addu $3,$2,$5; mult $4,$5"),
    ("-march=vr4130 -mfix-vr4130 -mips16", "mflo $2; mult $4,$5; mfhi $2; addu $3,$2,$5; div $0,$4,$5; mfhi $2; nop; dmult $4,$5"),
    ("-march=vr4120 -mfix-vr4120 -mips16 -mabi=o64", "dmult $2,$3; dmultu $2,$3; mult $2,$3; dmult $2,$3"),
    ("-march=rm7000 -mfix-rm7000 -mips16 -mabi=o64", "dmult $2,$3; lw $4,0($5); mult $2,$3; lw $4,0($5)"),
    ("-mfix-24k -mips16", "sw $2,0($4); sw $2,8($4); sw $2,16($4); jal f"),
    ("-march=rm7000 -mfix7000 -mfix-rm7000", "mflo $2; addu $3,$2,$5; dmult $2,$3; lw $4,0($5)"),
    ("-march=loongson2f -mfix-loongson2f-nop -mfix-loongson2f-jump", "nop; jr $31; jalr $25; jr $26; .align 6"),
    ("-mfix-loongson3-llsc", "1: ll $2,0($4); bne $2,$5,2f; sc $3,0($4); beqz $3,1b; 2: addu $2,$3,$4; sync; ll $2,0($4)"),
    ("-march=octeon -mfix-cn63xxp1", "pref 0,0($4); pref 5,0($4); pref 30,0($4)"),
    // Defaults and ABIs.
    (ALONE, "lw $2,0($4); addu $3,$2,$2; jr $31"),
    (ALONE, "clz $2,$3"),
    ("-march=vr4300 -mabi=o64", "sd $31,8($sp); la $8,x; move $12,$t0; li.d $f2,1.1; .gnu_attribute 4,1"),
    ("-march=r5900 -mabi=eabi -EL", "sd $31,8($sp); la $8,x; lw $2,x($t0); .dc.a x"),
    ("-march=r4000 -mabi=eabi -mgp32", "sd $4,8($sp); la $8,x"),
    // What is forbidden, or does not fit.
    ("-mmicromips -minsn32", "addiusp 16"),
    ("-mmicromips -minsn32", "jals f"),
    ("-mfpxx", "mtc1 $2,$f1"),
    ("-mfpxx", "lwc1 $f1,x"),
    ("-mfpxx -modd-spreg", "add.s $f1,$f1,$f1"),
    ("-mfp64 -mno-odd-spreg", "cvt.s.d $f1,$f2"),
    ("-mfp64 -mno-odd-spreg", "cvt.d.s $f1,$f2"),
    ("-mips2 -mfp64", "nop"),
    ("-mips32r6", ".set fp=32"),
    ("-mips64r2 -64 -mfpxx", "nop"),
    ("-mips64r2", ".module gp=64"),
    ("-mgp64", "nop"),
    ("-mips3d", "nop"),
    ("-msoft-float", "nop"),
    ("", ".module msa; nop"),
    ("-march=74kc", ".set mips32r2; addu.qb $2,$3,$4"),
    ("", "sw $2,0x100000000($3)"),
    ("", "la $2,x+0x100000000"),
    ("-mips64r2 -n32", ".word x+0x100000000"),
    ("-mips64r2 -64", "daddiu $2,$3,0xffff8000"),
];

const MODES: [&str; 9] = [
    "-mips32r2 -32 -O2",
    "-mips32r2 -32 -O2 -KPIC",
    "-mips32r2 -32 -O2 -mmicromips",
    "-mips32r6 -32 -O2 -EL",
    "-mips32 -32 -O1",
    "-mips1 -32 -O2",
    "-mips2 -32 -O2 -EL",
    "-mips3 -n32 -O2",
    "-mips64r2 -64 -O2",
];

/// Builds one random program.
struct Generator<'a> {
    rng: &'a mut Rng,
    flags: &'a str,
    labels: usize,
}

impl Generator<'_> {
    fn pick(&mut self, choices: &str) -> String {
        let choice = self.rng.choice(choices.split('|').collect::<Vec<_>>()).unwrap();
        let mut text = String::new();
        for letter in choice.trim().chars() {
            match letter {
                'R' => write!(text, "${}", self.rng.u8(2..5)).unwrap(),
                'S' => write!(text, "l{}", self.rng.usize(0..self.labels + 2)).unwrap(),
                'L' => {
                    self.labels += 1;
                    write!(text, ".globl l{0}; l{0}:", self.labels).unwrap();
                }
                _ => text.push(letter),
            }
        }
        text
    }

    fn code(&mut self) -> String {
        const PLAIN: &str =
            "addu R,R,R | ori R,1 | ori R,70000 | lw R,8(R) | sw R,4($sp) | li R,0x12345 | lw R,S
            | mtc1 R,$f2 | mfc1 R,$f2 | mfc0 R,$12 | mtc0 R,$12 | add.s $f2,$f2,$f4 | ctc1 R,$31 | syscall";
        const BRANCHES: &str =
            "jr $31 | jr R | jalr R | jal out | b out | bal out | bnez R,out | blt R,R,out";
        const DIRECTIVES: &str = "L | L | .set noreorder | .set reorder | .align 3 | .balign 8 | .word 0 | .insn
            | .ident \"x\" | .set push; .set noreorder; .set pop | .pushsection .x,\"a\"; .word 1; .popsection";
        const OLD: &str = "mflo R | mult R,R | mtlo R | c.eq.s $f2,$f4 | bc1t out";
        const COMPACT: &str = "bnezc R,out | bc out | jrc R | eret";
        const WRAPPED: &str = ".set push; .set mips32r2; wsbh R,R; .set pop
            | .set push; .set mips32r6; ll R,0(R); .set pop | .set push; .set mips3; ld R,0(R); .set pop";
        let own = if self.flags.contains("r6") { COMPACT } else { OLD };
        let wrapped = if self.flags.contains("micromips") { PLAIN } else { WRAPPED };
        let kind = self.rng.choice([PLAIN, PLAIN, BRANCHES, DIRECTIVES, DIRECTIVES, own, wrapped]).unwrap();
        self.pick(kind)
    }

    fn program(&mut self) -> String {
        const DATA: &str =
            "L | .byte 1 | .half 2 | .word S | .ascii \"abc\" | .align 0 | .align 3 | .balign 4";
        let mut statements =
            vec![self.pick(".text | .section .init.text,\"ax\""), ".align 2; .ent f; f: nop".into()];
        if self.flags.contains("PIC") {
            statements.push(".frame $sp,0,$31; .cprestore 8".into());
        }
        for _ in 0..self.rng.usize(4..16) {
            statements.push(self.code());
        }
        statements.push(".end f; .align 4; last: nop; .set reorder".into());
        statements.push(self.pick(".data | .rdata | .section .init.data,\"aw\""));
        statements.push(".type d,@object; d:".into());
        for _ in 0..self.rng.usize(1..5) {
            statements.push(self.pick(DATA));
        }
        statements.push(".size d,.-d; .weak a; a = d; b = a; .globl c; c = f".into());
        statements.join("; ")
    }
}

fn sources() -> Vec<(String, String)> {
    let mut rng = Rng::with_seed(13);
    let mut all = Vec::new();
    for (flags, text) in CASES {
        let has_cpu = flags.contains("-march") || flags.starts_with("-mips") && !flags.contains("3d");
        let defaults = if has_cpu { R2.trim_start_matches("-mips32r2 ") } else { R2 };
        let defaults = if *flags == ALONE { "" } else { defaults };
        all.push((format!("{defaults} {flags}"), text.to_string()));
    }
    for flags in MODES.iter().cycle().take(225) {
        all.push((flags.to_string(), Generator { rng: &mut rng, flags, labels: 0 }.program()));
    }
    all
}

/// What a linker sees of an object, in one line.
fn summary(object: &[u8], has_exact_sizes: bool) -> String {
    let elf = Elf::parse(object).unwrap();
    let name = |bytes| String::from_utf8_lossy(bytes).into_owned();
    // Bit 0 only says that `.set noreorder` was seen.
    let mut facts = vec![format!("#{:x}", elf.flags & !1)];
    for section in &elf.sections {
        let is_loaded = section.flags.contains(SectionFlags::ALLOC) && section.size != 0;
        let is_register_mask = matches!(section.name, b".reginfo" | b".MIPS.options");
        if (is_loaded && !is_register_mask) || section.name == b".note.GNU-stack" {
            let bytes = hex(section.data);
            let bytes = if has_exact_sizes { &bytes } else { bytes.trim_end_matches('0') };
            let mut relocations: Vec<_> = section
                .relocations
                .iter()
                .map(|entry| (entry.offset, entry.kind, reached(&elf, entry)))
                .collect();
            relocations.sort_unstable();
            let relocations: String =
                relocations.iter().map(|(offset, kind, place)| format!(",{offset}/{kind}/{place}")).collect();
            let kind = section.kind.0;
            let flags = section.flags.bits();
            facts.push(format!("{}:{kind:x}:{flags:x}:{bytes}{relocations}", name(section.name)));
        }
    }
    // The assemblers differ in which of their own names they keep.
    for symbol in elf.symbols.iter().filter(|symbol| symbol.name.first().is_some_and(u8::is_ascii_alphabetic))
    {
        let home = match symbol.home {
            Home::Section(index) => name(elf.sections[index].name),
            other => format!("{other:?}"),
        };
        if symbol.kind < 3 {
            let info = [symbol.binding, symbol.kind, symbol.other];
            facts.push(format!(
                "{}={home}+{}:{}:{}",
                name(symbol.name),
                symbol.value,
                symbol.size,
                hex(&info)
            ));
        }
    }
    facts.sort_unstable();
    facts.join(" ")
}

/// What a relocation names. A local symbol counts as its place, as the assemblers differ in which of those they keep.
fn reached(elf: &Elf<'_>, relocation: &Relocation) -> String {
    let Some(symbol) = relocation.symbol.map(|index| elf.symbols[index]) else { return String::new() };
    let (name, offset) = match symbol.home {
        Home::Section(home) if symbol.binding == 0 => (elf.sections[home].name, symbol.value as i64 & !1),
        _ => (symbol.name, 0),
    };
    let addend = relocation.addend.map_or(String::new(), |addend| format!("{:+}", (offset + addend) & !1));
    format!("{}{addend}", String::from_utf8_lossy(name))
}

fn answers(assemble: impl Fn(&Scratch, &str) -> Ran) -> String {
    let scratch = Scratch::new();
    let mut answers = String::new();
    for (flags, text) in sources() {
        scratch.write("t.s", text.replace("; ", "\n") + "\n");
        let answer = match assemble(&scratch, &format!("{flags} t.s -o t.o")).status {
            Some(0) => summary(&scratch.read("t.o"), flags.contains("no-pad")),
            Some(1 | 2) => "refused".to_owned(),
            other => panic!("{flags} {text}: {other:?}"),
        };
        writeln!(answers, "{answer}").unwrap();
    }
    answers
}

#[test]
#[ignore = "needs mips-linux-gnu binutils"]
fn gnu_as_still_makes_the_recorded_objects() {
    check_recording(
        "mips/meaning.txt",
        &answers(|scratch, flags| scratch.run("mips-linux-gnu-as", flags, "")),
    );
}

#[test]
fn objects_are_those_of_gnu_as() {
    let ours = answers(|scratch, flags| tool!(scratch, format!("mc-asm {flags}"), ""));
    let recorded = std::fs::read_to_string(mc_tests::data("mips/meaning.txt")).unwrap();
    assert_eq!(ours.lines().count(), recorded.lines().count());
    let mut report = String::new();
    for ((ours, theirs), (flags, text)) in ours.lines().zip(recorded.lines()).zip(sources()) {
        if ours != theirs {
            writeln!(report, "{flags}: {text}\n  ours   {ours}\n  theirs {theirs}").unwrap();
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn text_output_means_the_same() {
    let scratch = Scratch::new();
    let code = |name: &str| {
        let object = scratch.read(name);
        let elf = Elf::parse(&object).unwrap();
        let sections = elf.sections.iter().filter(|section| section.flags.contains(SectionFlags::EXECUTE));
        sections.map(|section| section.data.to_vec()).collect::<Vec<_>>()
    };
    let mut compared = 0;
    for (flags, text) in sources().into_iter().take(CASES.len() + 60) {
        scratch.write("t.s", text.replace("; ", "\n") + "\n");
        if tool!(scratch, format!("mc-asm {flags} t.s -o direct.o"), "").status == Some(0) {
            for command in ["t.s -o text.s", "text.s -o again.o"] {
                let ran = tool!(scratch, format!("mc-asm {flags} {command}"), "");
                assert_eq!(ran.status, Some(0), "{flags}: {text}\n{}", ran.stderr);
            }
            assert_eq!(code("direct.o"), code("again.o"), "{flags}: {text}");
            compared += 1;
        }
    }
    assert!(compared > 90);
}
