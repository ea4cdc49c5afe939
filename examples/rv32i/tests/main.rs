//! RV32IM against llvm-mc, whose answers are also recorded, and against a linker and an emulator.

use std::fmt::Write;

use mc_core::{
    BranchTarget, Context, Decoder, Diagnostics, InstFlags, InstParser, InstPrinter, InstrInfo, MCInst,
    PieceKind, PrintContext, Source, TextBuf,
};
use mc_object::Output;
use mc_syntax::{Options, target};
use mc_tests::{Scratch, check_recording, data, squeeze};
use rv32i::asm::language;
use rv32i::{RV32IM, X, build};

const LLVM: &str = "-triple=riscv32 -mattr=+m";
const SPELLINGS: &str = include_str!("spellings.s");
const GREETING: &str = include_str!("greeting.s");

/// For each row: words whose operands are often 0, 1 or all ones, and words that differ from it in one fixed bit.
fn words() -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut words = Vec::new();
    for (_, row) in RV32IM.rows() {
        for _ in 0..8 {
            let mut bits = || [0, 1, u32::MAX, rng.u32(..), rng.u32(..)][rng.usize(..5)];
            words.push(row.fields.iter().fold(row.bits, |word, field| word | field.place(bits())));
        }
        // llvm-mc also knows the system instructions of other extensions.
        if !row.desc.flags().contains(InstFlags::UNMODELED_SIDE_EFFECTS) {
            let fixed = [12, 13, 14, 25, 30].into_iter().filter(|bit| row.mask >> bit & 1 != 0);
            words.extend(fixed.map(|bit| (row.bits | 0x0055_0500 & !row.mask) ^ 1 << bit));
        }
    }
    for alias in RV32IM.aliases() {
        let row = RV32IM.row(alias.opcode).unwrap();
        let operands = row.fields.iter().zip(alias.operands).map(|(field, given)| match *given {
            mc_core::kit::Given::Is(number) => field.insert(number).unwrap(),
            mc_core::kit::Given::Arg(place) => field.place(5 + place as u32),
        });
        words.push(operands.fold(row.bits, |word, bits| word | bits));
    }
    words.sort_unstable();
    words.dedup();
    words
}

fn hex(bytes: &[u8]) -> String {
    bytes.chunks(4).map(|word| format!("{:08x}\n", mc_core::Endian::Little.read(word))).collect()
}

fn assemble(text: &str, output: Output) -> Vec<u8> {
    let mut diagnostics = Diagnostics::new();
    let bytes =
        target::assemble(language(), &Source::new("test.s", text), &Options::new(output), &mut diagnostics);
    bytes.unwrap_or_else(|_| panic!("{diagnostics}"))
}

fn parse(text: &str) -> MCInst {
    language().parse(text, &mut Context::new()).unwrap()
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn llvm_still_reads_the_words_as_recorded() {
    let words = words();
    let bytes = |word: &u32| word.to_le_bytes().map(|byte| format!("{byte:#04x}")).join(",");
    let input: String = words.iter().map(|word| format!("{}\n", bytes(word))).collect();
    let listing =
        Scratch::new().run("llvm-mc-22", &format!("{LLVM} --disassemble -show-encoding"), input).text();
    let mut answers = String::new();
    for word in &words {
        let comment = format!("# encoding: [{}]", bytes(word));
        let text = listing.lines().find_map(|line| line.strip_suffix(&comment)).unwrap_or("invalid");
        writeln!(answers, "{word:08x} {}", squeeze(text)).unwrap();
    }
    check_recording("rv32i-words.txt", &answers);
}

#[test]
fn every_row_and_alias_is_read_and_written_as_llvm_does() {
    let recorded = std::fs::read_to_string(data("rv32i-words.txt")).unwrap();
    assert_eq!(recorded.lines().count(), words().len());
    for (word, line) in words().into_iter().zip(recorded.lines()) {
        let mut inst = MCInst::default();
        let text = match RV32IM.decode(&word.to_le_bytes(), &mut inst) {
            Ok(_) => RV32IM.text(&inst, &PrintContext::default()).unwrap(),
            Err(_) => "invalid".to_owned(),
        };
        assert_eq!(format!("{word:08x} {}", squeeze(&text)), line);
        assert!(text == "invalid" || RV32IM.encode_word(&parse(&text)) == Ok(word), "{line}");
    }
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn objects_link_as_those_of_llvm_do() {
    let scratch = Scratch::new();
    let linked = |object: Vec<u8>| {
        scratch.write("in.o", object);
        let layout = "-Ttext=0x10000 --image-base=0 --defsym=outside=0x12345ffc";
        scratch.run("ld.lld-22", &format!("{layout} --oformat=binary in.o -o out"), "").bytes();
        hex(&scratch.read("out"))
    };
    let expected = linked(scratch.run("llvm-mc-22", &format!("{LLVM} -filetype=obj"), SPELLINGS).bytes());
    check_recording("rv32i-spellings.txt", &expected);
    assert_eq!(linked(assemble(SPELLINGS, Output::Object)), expected);
}

#[test]
fn macros_and_operators_give_the_bytes_of_llvm_and_so_does_their_text() {
    let expected = std::fs::read_to_string(data("rv32i-spellings.txt")).unwrap();
    let echo = String::from_utf8(assemble(SPELLINGS, Output::Text(Default::default()))).unwrap();
    for text in [SPELLINGS, &echo] {
        let bytes = target::assemble_at(language(), text, 0x1_0000, |_| Some(0x1234_5ffc)).unwrap();
        assert_eq!(hex(&bytes), expected);
    }
}

#[test]
#[ignore = "needs ld.lld-22 and qemu-riscv32"]
fn a_program_runs() {
    let scratch = Scratch::new();
    scratch.write("greeting.o", assemble(GREETING, Output::Object));
    scratch.run("ld.lld-22", "greeting.o -o greeting", "").bytes();
    let ran = scratch.run("qemu-riscv32", "greeting", "");
    assert_eq!((ran.status, &ran.stdout[..]), (Some(42), &b"10! = 3628800"[..]));
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("adi a0, a0, 1", "did you mean"),
        ("add a0, a1", "takes 'rd, rs1, rs2'"),
        ("add a0, a1, x32", "expected a register"),
        ("addi a0, a1, 2048", "-2048 to 2047"),
        ("addi a0, a1, a2", "expected a number or a symbol"),
        ("addi a0, a1, far; far = 2048", "comes to 2048; it must be -2048 to 2047"),
        ("lw a0, 4, a1", "a register in parentheses"),
        ("li a0, 1 << 32", "to 2147483647"),
        ("beqz a0, 3", "a multiple of 2"),
        ("beqz a0, 1f; .space 4092; 1:", "comes to 4096"),
        ("fence wr, r", "the letters 'iorw'"),
        ("lui a0, %lo(4)", "no relocation fits"),
        ("1: addi a0, a0, %pcrel_lo(1b)", "needs a relocation"),
        ("nop a0,", "expected"),
    ];
    for (text, wanted) in cases {
        let message = target::assemble_at(language(), text, 0, |_| None).unwrap_err().to_string();
        assert!(message.contains(wanted), "{message}");
    }
    assert!(language().parse("nop; nop", &mut Context::new()).is_err());
}

#[test]
fn queries_follow_from_the_rows() {
    let store = build::sh(X.reg(10), -2, X.reg(2));
    assert_eq!(*RV32IM.uses(&store), [X.reg(10), X.reg(2)]);
    assert_eq!(RV32IM.memory_access(&store).unwrap().bytes(|_| 0, |_| 0x100), (0xfe, 2));
    assert_eq!(RV32IM.branch_target(&parse("j -8"), 4), Some(BranchTarget::Address(0xffff_fffc)));
    let kinds =
        [("jal 8", InstFlags::CALL), ("jr a0", InstFlags::INDIRECT_BRANCH), ("ret", InstFlags::RETURN)];
    for (text, flag) in kinds {
        assert_eq!(
            kinds.map(|(_, other)| RV32IM.flags(&parse(text)).contains(other)),
            kinds.map(|kind| kind.1 == flag)
        );
    }
    assert!(format!("{store:?}").starts_with("<MCInst SH "));
}

#[test]
fn text_has_pieces_and_names() {
    let names = |address: u64, out: &mut TextBuf| write!(out, "at_{address:x}").is_ok();
    let mut out = TextBuf::with_pieces();
    RV32IM
        .print(&parse("bnez a0, 8"), &PrintContext::default().at(0x10).with_names(&names), &mut out)
        .unwrap();
    assert_eq!(out.to_string(), "bnez\ta0, at_18");
    let kinds: Vec<_> = out.pieces().iter().map(|piece| piece.kind).collect();
    assert_eq!(kinds, [PieceKind::Mnemonic, PieceKind::Register, PieceKind::Symbol]);
}

#[test]
fn the_manual_quotes_this_code() {
    let read =
        |path: &str| std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let code = squeeze(
        &[
            "src/fields.rs",
            "src/isa.rs",
            "src/backend.rs",
            "src/asm.rs",
            "src/driver.rs",
            "src/bin/rv32i-dis.rs",
        ]
        .map(read)
        .concat(),
    );
    let manual = read("../../docs/extending.md");
    for block in manual.split("```rs\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            assert!(code.contains(&squeeze(line)), "{line}");
        }
    }
}
