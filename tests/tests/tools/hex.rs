//! Hex text as people paste it.

use mc_tests::{Scratch, tool};

use crate::R6;

#[test]
fn hex_is_read_as_people_paste_it() {
    let scratch = Scratch::new();
    let once = [
        "0x9b 0x20 0x20 0x46",
        "[0X9B,0X20,0X20,0X46] // one word",
        "9b20 2046",
        // As a word, it is no instruction.
        "9b202046",
        "```text\n9b;20;\x1b[1;31m20\x1b[0m;46 ; class.d\n```",
        "0x4620209b",
        "{0x4620209bUL}",
        r"code = b'\x9b\x20\x20\x46'",
        "unsigned char a_bin[] = {\n  0x9b, 0x20, /* fd */ 0x20, 0x46\n};\nunsigned int a_bin_len = 4;",
        "00000000: 9b20 2046                                .  F",
        "00000000  9b 20 20 46                                       |.  F|\n00000004",
        "00000000: 4620209b                             .  F",
        "$ xxd a.bin\n/* one\n   word */\n00000000: 9b20 2046 . F\n$ ",
        "00000000: 9b20 2046 # class.d",
        "```9b 20 20 46```",
        "uint8_t code[4] = {0x9b, 0x20, 0x20, 0x46};\nint size = 16;",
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
        ("0x9b 0x20 0x20\0 0x46", "\\x00"),
        ("0x9b20 0x2046", "ambiguous"),
        ("0x9b 32 32 70", "may be decimal"),
        ("0000000 209b 4620\n0000004", "byte order"),
        ("00000000: 9b20 2046                                .  G", "does not match"),
        ("00000000: 9b202046", "byte order"),
        ("00000000: 9b20 2046  .  F\n00000004: 209b 4620  .  F", "order of the lines before"),
        ("00000000: 9b20 2046  .  F\n9b 20 20 46", "no line of the dump"),
        ("00000000: 0000 0000  ....\n*", "no offset follows"),
        ("00000000: 0000 0000  ....\n*\nfffffff0: 0000 0000  ....", "--max-section-bytes"),
        ("0000000 00 00 00 00\n*\n0000100", "base of the offsets"),
        (" 00 00 00 00\n*\n 9b 20 20 46", "use od -v"),
        (" 209b 4620", "byte order"),
        ("  10  20  30  40", "base"),
        ("0b10011011, 0b00100000, 0b00100000, 0b01000110", "base 2"),
        ("1 00000000: 9b20 2046", "looks like an address"),
        ("0000  9b 20 20 46\n0004  9b 20 20 46", "may be addresses"),
        ("9b 20 20 46 /* one\n9b 20 20 46", "1:13: error: this comment has no closing */"),
        ("00000000: 9b20 2046  .  F\n/* one\n00000004: 9b20 2046  .  F", "no closing */"),
        ("9b 20 20 46 = 00 00 00 00", "'='"),
        (r"b'\x00\x00    \x00\x00'", "mixes"),
        (r"b'\x00\x00\x00\x00#\x00\x00\x00'", "mixes"),
        ("00000000: 9b20 2046  .  F\n00000010: 9b20 2046  .  F", "missing"),
        ("80001000 9b202046\n80001004 9b202046", "may be addresses"),
        ("9b 20 20 46 9b", "1:13: error: truncated"),
        ("0x0a 0x10 0x85 0x00", "-mcpu=mips32"),
        ("0x0e 0x08 0x02 0x78", "-mattr=+msa"),
        ("addiu $sp, $sp, -32", "use mc-asm"),
    ];
    for (text, says) in cases {
        let ran = tool!(scratch, format!("mc-dis {R6}"), text);
        assert!(ran.status == Some(1) && ran.stderr.contains(says), "{text}: {ran:?}");
    }
}

#[test]
fn bare_words_are_not_taken_for_bytes() {
    let scratch = Scratch::new();
    for form in ["", "--json", "--source"] {
        for words in ["27bdffe0", "00000000\n27bdffe0 afbf001c", "27bdffe0, 03e00008"] {
            let ran = tool!(scratch, format!("mc-dis -triple=mipsel {form}"), words);
            let advice = "write a word as 0x27bdffe0, and bytes in file order as 27 bd ff e0";
            assert!(ran.status == Some(1) && ran.stderr.contains(advice), "{words}: {ran:?}");
        }
    }
    let addiu = "\taddiu\t$sp, $sp, -32\n";
    assert_eq!(tool!(scratch, "mc-dis -triple=mips", "27bdffe0").text(), addiu);
    assert_eq!(tool!(scratch, "mc-dis -triple=mipsel", "e0ff bd27").text(), addiu);
    assert_eq!(tool!(scratch, "mc-dis -triple=mipsel", "00000000").text(), "\tnop\n");
}

#[test]
fn what_may_be_bytes_is_not_skipped_in_silence() {
    let scratch = Scratch::new();
    let cases = [
        ("9b 20 20 46; 00 00 00 00", "this comment"),
        ("00000000 9b 20 20 46", "this offset"),
        ("int size = 16;\n0x9b 0x20 0x20 0x46", "this declaration"),
        ("00000000: 9b20 2046  .  F\n[rest cut]", "this line"),
    ];
    for (text, what) in cases {
        let ran = tool!(scratch, format!("mc-dis {R6}"), text);
        assert!(ran.stderr.contains(&format!("warning: skipped {what}")), "{text}: {ran:?}");
        assert_eq!(ran.text(), "\tclass.d\t$f2, $f4\n");
    }
}

#[test]
fn the_listings_of_other_tools_give_their_bytes() {
    let scratch = Scratch::new();
    let pastes = [
        "\nf.o:     file format elf32-tradlittlemips\n\nDisassembly of section .text:\n\n00000000 <f>:\n   \
         0:\t27bdffe0 \taddiu\tsp,sp,-32\n\t\t\t0: R_MIPS_LO16\tx\n   4:\t0085102c \tdadd\tv0,a0,a1\n",
        "  400120:       27bdffe0        addiu   sp,sp,-32\n  400124:       0085102c        dadd    v0,a0,a1",
        "       0: e0 ff bd 27  \taddiu\t$sp, $sp, -0x20 <f>\n       4: 2c 10 85 00  \tdadd\t$2, $4, $5",
        "00400120 e0 ff bd 27     addiu      sp,sp,-0x20\n00400124 2c 10 85 00     dadd       v0,a0,a1",
        "Contents of section .text:\n 0000 e0ffbd27 2c108500                    ...',...        ",
        "(gdb) x/2xw $pc\n0x400120 <f<int>(int)+4>:\t0x27bdffe0\t0x0085102c",
        "0x400120:\t0xe0\t0xff\t0xbd\t0x27\t0x2c\t0x10\t0x85\t0x00",
        "0x400120 <f>:\t0xffe0\t0x27bd\n0x400124 <f+4>:\t0x102c\t0x0085",
        "0x400120 <f>:\t0x0085102c27bdffe0",
        "Dump of assembler code for function f:\n   0x00400120 <+0>:\te0 ff bd 27\taddiu\tsp,sp,-32\n\
         => 0x00400124 <+4>:\t0085102c\tdadd\tv0,a0,a1\nEnd of assembler dump.",
    ];
    for paste in pastes {
        let ran = tool!(scratch, "mc-dis -triple=mips64el", paste);
        assert!(ran.stderr.matches("warning").count() <= 1, "{}", ran.stderr);
        assert_eq!(ran.text(), "\taddiu\t$sp, $sp, -32\n\tdadd\t$2, $4, $5\n", "{paste}");
    }

    let run = |paste: &str| tool!(scratch, "mc-dis -triple=mips", paste);
    assert_eq!(
        run("0:\t03e00008 \tjr\tra\n\t...\nc:\t03e00008 \tjr\tra").text(),
        "\tjr\t$ra\n\tnop\n\tnop\n\tjr\t$ra\n"
    );
    assert!(
        run("0:\t03e00008 \tjr\tra\nc:\t03e00008 \tjr\tra")
            .stderr
            .contains("2:1: warning: skipped the addresses")
    );
    assert!(run("=> 0x400120 <f>:\tdadd\tv0,a0,a1").stderr.contains("disassemble /r"));
}

#[test]
fn a_listing_lies_at_its_first_address_unless_another_is_given() {
    let scratch = Scratch::new();
    let paste = "80001000:\t0c000800 \tjal\t80002000\n80001004:\t00000000 \tnop";
    let run = |flags: &str, paste: &str| tool!(scratch, format!("mc-dis -triple=mips {flags}"), paste);
    assert!(run("--json", paste).text().contains(&format!(r#""target":{}"#, 0x8000_2000u32)));
    assert!(run("--json --base=0", paste).text().contains(r#""target":8192"#));
    // Plain lines have no addresses, and assemble anywhere.
    assert_eq!(run("", paste).text(), "\tjal\t8192\n\tnop\n");
    let source = run("--source", paste).text();
    assert_eq!(
        tool!(scratch, "mc-asm -triple=mips -filetype=bin", source).bytes(),
        [0xc, 0, 8, 0, 0, 0, 0, 0]
    );
    assert!(run("--json", "0x120000a40 <f>:\t0x00000000").stderr.contains("too wide"));
}

#[test]
fn a_gap_in_a_listing_moves_no_branch() {
    let scratch = Scratch::new();
    let paste = "1000:\t10000007 \tb\t1020\n1020:\t1000fff7 \tb\t1000\n1024:\tffffffff \tsd\tra,-1(ra)";
    let run = |flags: &str| tool!(scratch, format!("mc-dis -triple=mips {flags}"), paste);
    let records = run("--json").text();
    assert!(records.contains(r#""target":4128"#) && records.contains(r#""target":4096"#), "{records}");
    assert!(run("").stderr.contains("3:7: error"));
    let bytes = tool!(scratch, "mc-asm -triple=mips -filetype=bin", run("--source").text()).bytes();
    assert_eq!((&bytes[..4], &bytes[0x20..0x24]), (&[0x10, 0, 0, 7][..], &[0x10, 0, 0xff, 0xf7][..]));
}
