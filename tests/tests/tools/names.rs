//! Naming what code reaches.

use std::collections::HashMap;

use mc_tests::{Scratch, tool};
use serde_json::Value;

use crate::{records, with_program};

/// Checks that the instructions of `code` get exactly the comments that they have there after `#`.
#[track_caller]
fn check(assemble: &str, disassemble: &str, code: &str, data: &str) {
    let scratch = Scratch::new();
    let bytes = tool!(
        scratch,
        format!("mc-asm {assemble}"),
        format!(".set noreorder\n.set noat\n__start:\n{code}\n{data}")
    )
    .bytes();
    let listing = tool!(scratch, format!("mc-dis {disassemble}"), bytes).text();
    let comment = |line: &str| line.split_once("# ").map_or("", |(_, comment)| comment).to_owned();
    let expected: Vec<_> = code.lines().filter(|line| !line.trim().is_empty()).map(comment).collect();
    let found: Vec<_> =
        listing.lines().filter(|line| line.starts_with("  ")).take(expected.len()).map(comment).collect();
    assert_eq!(found, expected, "{listing}");
}

#[track_caller]
fn check_firmware(cpu: &str, code: &str, data: &str) {
    let flags = format!("-triple=mips -mcpu={cpu} --base=0xbfc00000");
    check(&format!("{flags} -filetype=bin"), &format!("{flags} --input=raw"), code, data);
}

#[test]
fn firmware_has_addresses_and_strings() {
    let code = r#"
        lui $4, %hi(text)
        jal 0xbfc00200
        addiu $4, $4, %lo(text)     # 0xbfc00100 "Booting\n"
        lui $2, 0xb800
        sb $3, 0x3f8($2)            # 0xb80003f8
        lui $25, 0x8000
        ori $25, $25, 0x1000
        move $3, $25
        jr $3                       # 0x80001000
        nop"#;
    check_firmware("mips2", code, ".org 0x100\ntext: .asciz \"Booting\\n\"");
    let code = r#"
        addiupc $4, text            # 0xbfc00100 "Booting"
        auipc $5, 1
        lw $2, 8($5)                # 0xbfc1000c
        aui $6, $0, 0x8000
        jialc $6, 16                # 0x80000010"#;
    check_firmware("mips32r6", code, ".org 0x100\ntext: .asciz \"Booting\"");
}

#[test]
fn short_instructions_are_followed_by_what_their_rows_compute() {
    let code = r#"
        li16 $2, 64
        sll $2, $2, 16
        addius5 $2, 4               # 0x400004
        addiur2 $3, $2, 8           # 0x40000c
        move $29, $3
        addiusp 16                  # 0x40001c
        addiur1sp $4, 4             # 0x400020
        lw16 $5, 8($4)              # 0x400028
        or16 $4, $5
        lw16 $5, 8($4)
        addiupc $6, 64              # 0xbfc00054"#;
    check_firmware("mips32r2 -mattr=+micromips", code, "");
}

#[test]
fn several_symbols_may_lie_in_one_word_of_code() {
    let scratch = Scratch::new();
    let source = ".irp name, a, b, c, d\n.type \\name, @object\n\\name: .byte 1\n.endr";
    let object = tool!(scratch, "mc-asm -triple=mips -filetype=obj", source).bytes();
    assert!(tool!(scratch, "mc-dis", object).text().contains("00000003 <d>:"));
}

/// The comments in the listing of `object`.
fn comments(scratch: &Scratch, object: &[u8]) -> Vec<String> {
    let listing = tool!(scratch, "mc-dis", object).text();
    listing.lines().filter_map(|line| Some(line.split_once("# ")?.1.to_owned())).collect()
}

#[test]
fn addends_count_from_the_gp_that_an_object_states() {
    let scratch = Scratch::new();
    let source = "
        .reloc ., R_MIPS_GPREL16, .sdata
        lw $2, 4 - 0x7ff0($gp)
        lw $2, %gp_rel(outside)($gp)
        .sdata
        .word 0
    count: .word 0";
    let mut object = tool!(scratch, "mc-asm -triple=mips -filetype=obj", source).bytes();
    crate::elf::patch(&mut object, ".reginfo", 20, 0x7ff0);
    assert_eq!(comments(&scratch, &object), ["<count>", "<outside>"]);
}

#[test]
fn a_low_half_takes_the_high_one_of_its_neighbour() {
    let scratch = Scratch::new();
    let source = "
        lui $2, %hi(pair)
        lw $3, %lo(pair)($2)
        lw $4, %lo(pair + 4)($2)
        .data
        .zero 0x7ffc
        .size pair, 8
    pair: .zero 8";
    let object = tool!(scratch, "mc-asm -triple=mips -filetype=obj", source).bytes();
    assert_eq!(comments(&scratch, &object), ["<pair>", "<pair+0x4>"]);
}

#[test]
#[ignore = "needs mips-linux-gnu-gcc"]
fn a_partial_link_keeps_the_names() {
    let scratch = Scratch::new();
    for name in ["a", "b"] {
        let variables = format!(
            "static volatile int small_{name} = 1, large_{name}[20000] = {{1}}, last_{name}[9] = {{1}};"
        );
        let function =
            format!("int {name}(int i) {{ return small_{name} + large_{name}[i] + last_{name}[i]; }}");
        scratch.write(&format!("{name}.c"), variables + &function);
    }
    for (flags, emulation) in [("32", "elf32btsmip"), ("n32", "elf32btsmipn32"), ("64", "elf64btsmip")] {
        let flags = format!("-O2 -fno-pic -mno-abicalls -G8 -march=mips64 -mabi={flags}");
        scratch.run("mips-linux-gnu-gcc", &format!("{flags} -c a.c b.c"), "").bytes();
        scratch.run("mips-linux-gnu-ld", &format!("-m{emulation} -r a.o b.o -o r.o"), "").bytes();
        let [a, b, joined] = ["a.o", "b.o", "r.o"].map(|name| comments(&scratch, &scratch.read(name)));
        assert!(b.contains(&"<small_b>".into()) && b.contains(&"<last_b>".into()), "{b:?}");
        assert_eq!([a, b].concat(), joined, "{flags}");
    }
}

#[test]
fn a_value_must_hold_on_every_path() {
    let code = "
        lui $16, 0x1000
        lui $17, 0x2000
        lui $18, 0x3000
        beqz $4, 1f
        lui $19, 0x4000
        lui $17, 0x2001
    1:  lw $2, 0($16)               # 0x10000000
        lw $2, 0($17)
        lw $2, 0($18)
        lw $2, 0($19)               # 0x40000000
        bnez $2, 1b
        addu $18, $18, $2
        beql $2, $3, 2f
        lui $16, 0x5000
        lw $2, 0($16)
        jr $ra
        nop
        lw $2, 0($19)
        jr $ra
        nop
    2:  lw $2, 0($16)               # 0x50000000";
    check_firmware("mips2", code, "");
}

#[test]
fn calls_and_unseen_paths_end_what_is_known() {
    let code = "
        lui $4, 0x1000
        lui $16, 0x2000
        jalr $25
        lw $2, 0($4)                # 0x10000000
        lw $2, 0($4)
        lui $4, 0x1000
        syscall
        lw $2, 0($4)
        lw $2, 0($16)               # 0x20000000
    1:  lw $2, 0($16)
        lui $16, 0x2000
        beqz $2, 2f
        nop
        lui $16, 0x3000
        bnez $3, 3f
    2:  lw $2, 0($16)
    3:  lui $4, 0x1000
        j 4f
        nop
    4:  lw $2, 0($4)
        lui $16, 0x2000
        .word 0x7fffffff
        lw $2, 0($16)";
    check_firmware("mips2", code, ".word 1b");
}

#[test]
fn a_jump_to_a_distance_from_an_address_may_land_anywhere_in_its_function() {
    let jumps = [
        ("bal 1f; nop; 1: addiu $8, $ra, 32; jr $8", false),
        ("bal 1f; nop; 1: addiu $ra, $ra, 32; jr $ra", false),
        ("bal 1f; lui $8, 0; 1: move $9, $ra; addu $8, $8, $9; move $10, $8; jalr $10", false),
        ("la $8, 2f; subu $8, $8, $5; jr $8", false),
        ("la $8, 2f; lh $9, 0($5); addu $8, $9, $8; jr $8", false),
        ("addiu $8, $25, 32; jr $8", false),
        ("la $8, 2f; addu $8, $8, $5; lw $8, 0($8); jr $8", true),
        ("lw $8, 0($5); addu $8, $8, $gp; jr $8", true),
        ("la $8, 2f; la $9, other; movn $8, $9, $5; jr $8", true),
        ("bal 1f; nop; 1: addiu $8, $ra, 32; jr $ra", true),
    ];
    let scratch = Scratch::new();
    for (jump, is_named) in jumps {
        let source = format!(
            ".set noreorder; .type __start, @function; __start: beqz $4, 3f; nop; {jump}; lui $2, 0x2000
            3: lui $2, 0x1000; inner: lui $3, 0x1000; lw $4, 0($3); 2: jr $ra; nop
            .type other, @function; other: lui $2, 0x3000; lw $3, 0($2); jr $ra; .zero 2000"
        );
        for features in ["", "-mattr=+micromips"] {
            let flags = format!("mc-asm -triple=mips -mcpu=mips32r2 {features} -filetype=exe --no-warn");
            let program = tool!(scratch, flags, &source).bytes();
            let listing = tool!(scratch, "mc-dis", &program).text();
            assert_eq!(listing.contains("# 0x10000000"), is_named, "{jump}: {listing}");
            assert!(listing.contains("# 0x30000000"), "{jump}: {listing}");
            let alone = tool!(scratch, "mc-dis --symbol=inner", &program).text();
            assert_eq!(alone.contains("# 0x10000000"), is_named, "{jump}: {alone}");
        }
    }
}

#[test]
fn a_distance_from_a_symbol_is_a_way_into_its_function() {
    let code = "
        lw $25, %got(__start)($gp)  # <__start>
        addiu $2, $25, 12           # <__start+0xc>
        lw $25, %call16(puts)($gp)  # <puts>
        jalr $25";
    check("-triple=mips -filetype=obj", "", code, ".globl __start");
}

#[test]
fn a_branch_from_a_later_function_counts() {
    let code = "
        lui $2, 0x1000
        lw $3, 0($2)                # 0x10000000
    1:  lw $3, 0($2)";
    check("-triple=mips -filetype=exe", "", code, ".zero 20000\n.type later, @function\nlater: b 1b\nnop");
}

#[test]
fn one_function_has_the_names_that_it_has_in_the_whole_listing() {
    let scratch = Scratch::new();
    let function = ".type f, @function\nf: lui $2, 0x1000\n1: lw $3, 0($2)\njr $ra\nnop";
    let padding = ".type padding, @function\npadding: .zero 20000\n.type other, @function\nother:";
    let transfers = [
        ("b f", true),
        ("jal f", true),
        ("la $25, f", true),
        ("la $25, 1b + 0x10000", true),
        ("b 1b", false),
        ("j 1b", false),
        ("la $25, 1b", false),
        ("la $25, f; addu $25, $25, $4; jr $25", false),
    ];
    // Words are searched in batches, and the last few one by one.
    let margins = [(0, 0), (0, 64), (4, 64), (28, 64), (60, 64)];
    for (triple, (before, after)) in
        margins.into_iter().flat_map(|margins| [("mips", margins), ("mipsel", margins)])
    {
        for (transfer, is_named) in transfers {
            let transfer = format!(".zero {before}\n{transfer}\nnop\n.zero {after}");
            let source = format!(".set noreorder\n__start: nop\n{function}\n{padding}\n{transfer}");
            let program = tool!(scratch, format!("mc-asm -triple={triple} -filetype=exe"), source).bytes();
            let alone = tool!(scratch, "mc-dis --symbol=f", &program).text();
            assert_eq!(alone.contains("# 0x10000000"), is_named, "{transfer}: {alone}");
            let (_, lines) = alone.split_once("<f>:").unwrap();
            assert!(tool!(scratch, "mc-dis", &program).text().contains(lines), "{transfer}");
        }
    }
}

#[test]
fn micromips_and_standard_code_are_told_apart() {
    let code = r#"
        jalx small
        lui $4, %hi(text)
        .set micromips; .type small, @function; small: lui $16, %hi(text)
        move $17, $16
        beqz16 $2, 1f
        addiu $4, $17, %lo(text)    # 0x410220 <text> "micro"
        lwm32 $16, 0($sp)
    1:  lw $2, 0($16)
        lw $2, 0($17)               # 0x410000"#;
    check("-triple=mips -mcpu=mips32r2 -filetype=exe", "", code, ".data\n.p2align 5\ntext: .asciz \"micro\"");
}

#[test]
fn a_program_has_symbols_and_its_constants_are_no_addresses() {
    let data = ".data\n.p2align 5\n.type table, @object\n.size table, 8\ntable: .zero 16";
    let code = "
        lui $2, %hi(table)
        lw $3, %lo(table + 4)($2)   # 0x410024 <table+0x4>
        lw $3, %lo(table + 8)($2)   # 0x410028
        ori $3, $2, 0
        lui $2, 0x7654
        addiu $2, $2, 1";
    check("-triple=mips -filetype=exe --base=0x400000", "", code, data);
    let code = "
        lui $2, %highest(table)
        daddiu $2, $2, %higher(table)
        dsll $2, $2, 16
        daddiu $2, $2, %hi(table)
        dsll $2, $2, 16
        daddiu $2, $2, %lo(table)   # 0x120010020 <table>";
    check("-triple=mips64 -filetype=exe --base=0x120000000", "", code, data);
}

#[test]
fn an_object_has_its_relocations() {
    let code = r#"
        lw $25, %call16(puts)($gp)  # <puts>
        lui $4, %hi(.Ltext)
        jalr $25                    # <puts>
        addiu $4, $4, %lo(.Ltext)   # <.rodata+0x18000> "far"
        jal helper                  # <helper>
        lw $2, %gp_rel(count + 4)($gp) # <count+0x4>"#;
    let data =
        ".section .text.other\nnop\nhelper: nop\n.section .rodata\n.zero 0x18000\n.Ltext: .asciz \"far\"";
    check("-triple=mips -filetype=obj", "", code, data);
    check("-triple=mips64 -filetype=obj", "", code, data);
}

#[test]
#[ignore = "needs mips-linux-gnu-gcc and binutils"]
fn imports_are_named_in_every_abi_and_without_headers() {
    let scratch = Scratch::new();
    scratch.write("library.c", "int greet(const char *text) { return *text; }");
    scratch.write(
        "main.c",
        "int greet(const char *); int __start(void) { return greet(\"first\") + greet(\"second\"); }",
    );
    let builds = [
        ("-mabi=32 -fPIC -shared", "\t# <greet>"),
        ("-mabi=32 -fPIC -mxgot -shared", "\t# <greet>"),
        ("-mabi=n32 -fPIC -shared", "\t# <greet>"),
        ("-mabi=64 -fPIC -shared", "\t# <greet>"),
        ("-mabi=32 -fno-pic -no-pie -mplt", " <greet@plt>"),
        ("-mabi=n32 -fno-pic -no-pie -mplt", " <greet@plt>"),
    ];
    for (flags, callee) in builds {
        let gcc = |flags: String| {
            scratch.run("mips-linux-gnu-gcc", &format!("-O2 -nostdlib -s {flags}"), "").bytes()
        };
        gcc(format!("{} -fPIC -shared library.c -o library.so", &flags[..9]));
        gcc(format!("{flags} main.c library.so -o main"));
        let mut bare = scratch.read("main");
        if bare[4] == 2 { [40..48, 58..64] } else { [32..36, 46..52] }
            .into_iter()
            .for_each(|field| bare[field].fill(0));
        for file in [scratch.read("main"), bare] {
            let listing = tool!(scratch, "mc-dis", file).text();
            let calls =
                listing.lines().filter(|line| line.contains("\tjal") && line.ends_with(callee)).count();
            assert!(calls == 2 && listing.contains(" \"second\""), "{flags}: {listing}");
            assert!(
                listing.contains("<greet@stub>:") || listing.contains("<greet@plt>:"),
                "{flags}: {listing}"
            );
        }
    }
}

/// The address and the general registers before each instruction, from QEMU's log.
fn states(log: &str) -> impl Iterator<Item = (u64, &str)> {
    log.split("pc=0x").skip(1).map(|state| (u64::from_str_radix(&state[..8], 16).unwrap(), state))
}

fn register(state: &str, name: &Value) -> Option<u64> {
    let name = name.as_str()?.strip_prefix('$')?;
    let number = ["gp", "sp", "fp", "ra"]
        .iter()
        .position(|known| *known == name)
        .map(|place| 28 + place)
        .or(name.parse().ok())?;
    u64::from_str_radix(state.lines().nth(1 + number / 4)?.split_whitespace().nth(2 + 2 * (number % 4))?, 16)
        .ok()
}

#[test]
#[ignore = "needs mips-linux-gnu-g++ and qemu-user"]
fn every_address_is_the_one_that_a_run_has() {
    let scratch = with_program();
    scratch
        .run("mips-linux-gnu-g++", "-O2 -fno-pic -static -s -Wl,--eh-frame-hdr shapes.cpp -o shapes", "")
        .bytes();
    assert_eq!(scratch.run("qemu-mips", "-singlestep -d cpu,nochain -D log shapes", "").status, Some(7));
    let json = tool!(scratch, "mc-dis --json shapes", "").text();
    let noted: String = json.split_inclusive('\n').filter(|line| line.contains("\"reaches\"")).collect();
    let noted: HashMap<u64, Value> =
        records(&noted).into_iter().map(|record| (record["address"].as_u64().unwrap(), record)).collect();

    let log = String::from_utf8(scratch.read("log")).unwrap();
    let mut checked = std::collections::HashSet::new();
    for ((address, before), (_, after)) in states(&log).zip(states(&log).skip(1)) {
        let Some(record) = noted.get(&address) else { continue };
        let operands = record["operands"].as_array().unwrap();
        let base = operands.iter().rev().find_map(|operand| register(before, &operand["reg"]));
        let offset = operands.iter().rev().find_map(|operand| operand["imm"].as_i64()).unwrap_or(0);
        let accessed = base.map(|base| base.wrapping_add_signed(offset) & 0xffff_ffff);
        let made = register(after, &record["defs"][0]);
        assert!([accessed, made].contains(&record["reaches"]["address"].as_u64()), "{record} at\n{before}");
        checked.insert(address);
    }
    assert!(checked.len() > 500, "{}", checked.len());
}
