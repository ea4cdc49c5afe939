//! Tests of the command lines, files and output forms of `mc-asm` and `mc-dis`.

use mc_tests::{Scratch, squeeze, tool};

const R6: &str = "-triple=mipsel -mcpu=mips32r6";
const FUNCTIONS: &str = "
    .globl first
    .type first, @function
first:  jal outside
        b second
    .size first, . - first
second: addu $2, $4, $0
    .type table, @object
table:  .word 0x27bdffe0
";

fn with_object() -> Scratch {
    let scratch = Scratch::new();
    tool!(scratch, "mc-asm -triple=mips -o f.o", FUNCTIONS).bytes();
    scratch
}

#[test]
fn hex_is_read_as_people_paste_it() {
    let scratch = Scratch::new();
    let once = [
        "0x9b 0x20 0x20 0x46",
        "[0X9B,0X20,0X20,0X46] // one word",
        "9b20 2046",
        "0x4620209b",
        "{0x4620209bUL}",
        r"code = b'\x9b\x20\x20\x46'",
        "unsigned char a_bin[] = {\n  0x9b, 0x20, /* fd */ 0x20, 0x46\n};\nunsigned int a_bin_len = 4;",
        "00000000: 9b20 2046                                .  F",
        "00000000  9b 20 20 46                                       |.  F|\n00000004",
        "\u{feff}Found these\r\n12: 0x9b 0x20 0x20 0x46 # class.d\r\n",
    ];
    let row = "9b 20 20 46 9b 20 20 46  9b 20 20 46 9b 20 20 46  |.  F.  F.  F.  F|";
    let several =
        [(format!("00000000  {row}\n*\n00000020\n"), 8), ("10 9b 20 20 46\n11 9b 20 20 46\n".to_owned(), 2)];
    for (text, count) in once.map(|text| (text.to_owned(), 1)).into_iter().chain(several) {
        let ran = tool!(scratch, format!("mc-dis {R6}"), &text);
        assert!(ran.stderr.matches("warning").count() <= 1, "{}", ran.stderr);
        assert_eq!(ran.text(), "\tclass.d\t$f2, $f4\n".repeat(count), "{text}");
    }
}

#[test]
fn ambiguous_or_invalid_hex_is_an_error_with_its_cause() {
    let scratch = Scratch::new();
    let cases = [
        ("0x9b 0x20 0x2g 0x46", "1:11: error: '0x2g'"),
        ("0x9b20 0x2046", "ambiguous"),
        ("0x9b 32 32 70", "may be decimal"),
        ("0000000 209b 4620\n0000004", "byte order"),
        ("00000000: 4620209b                             .  F", "does not match"),
        ("00000000: 9b20 2046  .  F\n00000010: 9b20 2046  .  F", "missing"),
        ("80001000 9b202046\n80001004 9b202046", "may be addresses"),
        ("9b 20 20 46 9b", "1:13: error: truncated"),
        ("0x0a 0x10 0x85 0x00", "-mcpu=mips32"),
        ("addiu $sp, $sp, -32", "use mc-asm"),
    ];
    for (text, says) in cases {
        let ran = tool!(scratch, format!("mc-dis {R6}"), text);
        assert!(ran.status == Some(1) && ran.stderr.contains(says), "{text}: {ran:?}");
    }
}

#[test]
fn a_listing_has_symbols_relocations_and_data() {
    let expected = "
Disassembly of section .text:

00000000 <first>:
  00000000:  0c 00 00 00\tjal\t0\t# <outside>
\t\t\t00000000: R_MIPS_26\toutside
  00000004:  00 00 00 00\tnop
  00000008:  10 00 00 01\tb\t0x10 <second>
  0000000c:  00 00 00 00\tnop

00000010 <second>:
  00000010:  00 80 10 21\taddu\t$2, $4, $zero

00000014 <table>:
  00000014:  27 bd ff e0\t.4byte\t0x27bdffe0
";
    assert_eq!(tool!(with_object(), "mc-dis f.o", "").text(), expected);
}

#[test]
fn flags_select_parts_and_spellings() {
    let scratch = with_object();
    let last = |flags: &str| {
        squeeze(tool!(scratch, format!("mc-dis f.o {flags}"), "").text().lines().last().unwrap())
    };
    assert_eq!(last("--symbol first --no-aliases"), "0000000c: 00 00 00 00 sll $zero, $zero, 0");
    assert_eq!(last("-symbol=second -syntax=llvm --reg-names=abi"), "00000010: 00 80 10 21 move $v0, $a0");
    assert_eq!(last("--start=8 --stop=0xc --section=.text"), "00000008: 10 00 00 01 b 0x10 <second>");
    assert!(tool!(scratch, "mc-dis f.o --symbol=third", "").stderr.contains("no symbol 'third'"));

    let raw = tool!(
        scratch,
        "mc-dis -arch=mips --input=raw --base=0x80001000 --hex-immediates",
        [0x27, 0xbd, 0xff, 0xe0, 0x08, 0, 0, 1, 0xff]
    );
    assert_eq!(
        squeeze(&raw.text()),
        "80001000: 27 bd ff e0 addiu $sp, $sp, -0x20 80001004: 08 00 00 01 j 0x80000004 80001008: ff .byte 0xff # truncated"
    );
}

#[test]
fn json_has_a_record_for_each_word() {
    let text = tool!(with_object(), "mc-dis --json f.o", "").text();
    let records: Vec<serde_json::Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let branch = serde_json::json!({
        "address": 8, "bytes": "10000001", "text": "b .+8", "opcode": "BEQ", "operands": [{"reg": "$zero"}, {"reg": "$zero"}, {"imm": 8}],
        "defs": [], "uses": ["$zero"], "flags": ["terminator", "branch", "barrier", "delay_slot"], "target": 16, "section": ".text",
    });
    assert_eq!((records.len(), &records[2]), (6, &branch));
    assert_eq!(
        (records[0].get("target"), &records[0]["symbol"], &records[5]["text"]),
        (None, &"first".into(), &().into())
    );
}

#[test]
fn archives_list_each_member() {
    let scratch = with_object();
    let object = scratch.read("f.o");
    let member =
        |name: &str| [format!("{name:<16}{:<32}{:<10}`\n", 0, object.len()).as_bytes(), &object].concat();
    let listing =
        tool!(scratch, "mc-dis", [&b"!<arch>\n"[..], &member("a.o/"), &member("b.o/")].concat()).text();
    assert_eq!((listing.matches("<first>:").count(), listing.contains("<stdin>(b.o):")), (2, true));
}

#[test]
fn source_gives_any_bytes_back() {
    let (scratch, mut rng) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let bytes: Vec<u8> =
        std::iter::repeat_with(|| if rng.bool() { rng.u8(..) } else { 0 }).take(20_003).collect();
    for flags in [
        "-triple=mips -mcpu=mips1",
        "-triple=mipsel -mcpu=mips3",
        "-triple=mipsisa64r6",
        "-triple=mips -mcpu=mips32r2 --base=0x8fffe000",
    ] {
        let source = tool!(scratch, format!("mc-dis {flags} --input=raw --source"), &bytes).bytes();
        assert!(tool!(scratch, format!("mc-asm {flags} -filetype=bin"), source).bytes() == bytes, "{flags}");
    }
}

#[test]
fn the_assembler_takes_both_command_lines() {
    let scratch = Scratch::new();
    let shown =
        tool!(scratch, "mc-asm --triple mipsel -mcpu mips32r6 -show-encoding -show-inst", "class.d $f2, $f4")
            .text();
    assert_eq!(
        squeeze(&shown),
        "class.d $f2, $f4 # encoding: [0x9b,0x20,0x20,0x46] # <MCInst CLASS_D <MCOperand Reg:$f2> <MCOperand Reg:$f4>>"
    );
    assert_eq!(
        tool!(scratch, format!("mc-asm -disassemble {R6}"), "0x9b 0x20 0x20 0x46").text(),
        "\tclass.d\t$f2, $f4\n"
    );

    let source = "li $2, VALUE\nb 0x1000";
    let bin = |flags: &str| {
        tool!(scratch, format!("mc-asm {flags} -filetype=bin --defsym VALUE=-2"), source).bytes()
    };
    assert_eq!(
        bin("-EB -mips2 -mabi=32 -mtune=r4000 -O1"),
        [0x24, 0x02, 0xff, 0xfe, 0x10, 0, 0x04, 0, 0, 0, 0, 0]
    );
    assert_eq!(bin("-EL -O2 --base=0x1008"), [0xfd, 0xff, 0, 0x10, 0xfe, 0xff, 0x02, 0x24]);
}

#[test]
fn a_bad_command_line_has_status_2() {
    let scratch = Scratch::new();
    let cases = [
        ("mc-asm", "-triple="),
        ("mc-asm -triple=mipsle", "did you mean 'mipsel'"),
        ("mc-asm -triple=mips -mcpu=mips32r7", "unknown CPU"),
        ("mc-asm -triple=mips -mattr=+mdmx", "not supported"),
        ("mc-asm -triple=mips -show-encodings", "--show-encoding"),
        ("mc-asm -triple=mips --base=4", "-filetype=bin"),
        ("mc-asm -mfix-24k", "not supported"),
        ("mc-dis --json --source", "cannot be used with"),
    ];
    for (command, says) in cases {
        let ran = tool!(scratch, command, "00");
        assert!(ran.status == Some(2) && ran.stderr.contains(says), "{command}: {ran:?}");
    }
    assert!(tool!(scratch, "mc-asm -mcpu=help", "").text().contains("mips64r6"));
}

#[test]
fn a_failure_leaves_files_as_they_were() {
    let scratch = Scratch::new();
    scratch.write("out.o", "earlier");
    scratch.write("in.s", "nop\n");
    let ran = tool!(scratch, format!("mc-asm {R6} -o out.o --error-limit=2"), "nop\none\ntwo\nthree\n");
    assert_eq!((ran.status, ran.stderr.matches(": error: ").count()), (Some(1), 2));
    assert_eq!(tool!(scratch, format!("mc-dis {R6} -o out.o"), "00 00 00 00 ff").status, Some(1));
    assert_eq!(
        tool!(scratch, format!("mc-asm {R6} --fatal-warnings -o out.o"), "move $at, $2").status,
        Some(1)
    );
    assert_eq!(tool!(scratch, format!("mc-asm {R6} in.s -o ./in.s"), "").status, Some(2));
    assert_eq!((scratch.read("out.o"), scratch.read("in.s")), (b"earlier".into(), b"nop\n".into()));
    let names = std::fs::read_dir(scratch.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name != ".stdin").count(), 2);
}

#[test]
fn control_characters_from_the_input_are_escaped() {
    let scratch = Scratch::new();
    tool!(scratch, "mc-asm -triple=mips -o f.o", "\"a\\033[2J\": nop").bytes();
    let outputs =
        ["", "--json", "--source"].map(|form| tool!(scratch, format!("mc-dis f.o {form}"), "").text());
    let error = tool!(scratch, "mc-asm -triple=mips --color=never", "nop \x1b[2J").stderr;
    assert!(
        outputs.iter().chain([&error]).all(|text| text.contains("[2J") && !text.contains('\x1b')),
        "{outputs:?} {error}"
    );
}

#[test]
fn damaged_objects_are_errors_and_never_crashes() {
    let (scratch, mut rng) = (with_object(), fastrand::Rng::with_seed(2));
    let (object, mut refused) = (scratch.read("f.o"), 0);
    for round in 0..150 {
        let mut bytes = object.clone();
        (0..8).for_each(|_| bytes[rng.usize(..object.len())] = *rng.choice(&[0, 1, 0x7f, 0xff]).unwrap());
        let ran = tool!(scratch, ["mc-dis", "mc-dis --source", "mc-dis --json"][round % 3], &bytes);
        assert!(matches!(ran.status, Some(0 | 1)), "{ran:?}");
        refused += usize::from(ran.status == Some(1));
    }
    assert!(refused > 10);
}
