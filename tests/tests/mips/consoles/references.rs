//! The consoles' rows against GNU binutils and rabbitizer.
//!
//! A recorded line is `cpu word text`: the reference printed that text for that word.

use std::collections::BTreeSet;

use mc_core::{InstPrinter, InstrInfo, MCInst, Opcode, PrintContext};
use mc_object::elf::read::Elf;
use mc_tests::{Scratch, check_recording, squeeze};
use target_mips::{feature, op};

use super::{GTE, PS2, PSP, RSP, decoded, majors, text_of, words_of};
use crate::support::{CONSOLES, cpu, instructions};

/// The rows that neither reference has. `swv` is where the emulator ares has it, `sqrt.s` as PCSX2 runs it, and
/// `vsync N` as in the PSP's GNU as.
const UNJUDGED: [(Opcode, &str, &str, u32); 4] = [
    (op::SQRT_S_R5900, PS2, "sqrt.s $f1, $f0, $f2", 0x4602_0044),
    (op::SWV, RSP, "swv $v3[2], -32($4)", 0xe883_517e),
    (op::VSQRT_FS, PS2, "vsqrt $Q, $vf0x, $vf5y", 0x4a85_03bd),
    (op::VSYNC_CODE, PSP, "vsync 5", 0xffff_0005),
];

/// Words of each row of the processor's coprocessor that a reference has.
fn samples(name: &str, count: usize) -> Vec<(Opcode, Vec<u32>)> {
    let subtarget = cpu(name);
    let own = feature::GTE | feature::R5900 | feature::ALLEGREX | feature::RSP;
    let mut samples = Vec::new();
    for (opcode, insts) in instructions(&subtarget, count, &mut fastrand::Rng::with_seed(6)) {
        let words: Vec<u32> = insts.iter().map(|inst| subtarget.encode_word(inst).unwrap()).collect();
        let is_own = subtarget.desc(opcode).unwrap().required_features().intersects(own);
        let is_judged = UNJUDGED.iter().all(|(other, ..)| *other != opcode);
        if is_own && is_judged && majors(name).contains(&(words[0] >> 26)) {
            samples.push((opcode, words));
        }
    }
    samples
}

/// Whether rabbitizer's text for a word is wrong, or also that of another word. `ours` is our text.
fn is_beyond_rabbitizer(name: &str, ours: &str) -> bool {
    match name {
        // It leaves out the bits that differ from the usual ones.
        GTE => ours.contains('='),
        // It drops an offset's sign, has one text for elements 1 and 9, and takes most `suv` for `swv`.
        RSP => {
            ours.contains('-') || ours.contains("[e") || (ours.starts_with("suv") && !ours.contains("[0]"))
        }
        // It rounds halves that are not normal, has one text for rotations that do the same, and lets `mfvc` reach
        // only the registers that exist.
        _ => {
            let last = ours.rsplit([' ', '$']).next().unwrap();
            (ours.starts_with("vfim") && ours.contains("0x"))
                || (ours.starts_with("vrot") && !ours.ends_with(']'))
                || (ours.starts_with("mfvc") && last.parse::<u32>().unwrap() >= 144)
        }
    }
}

fn by_rabbitizer(scratch: &Scratch, name: &str, words: &[u32]) -> Vec<String> {
    let category = match name {
        GTE => "R3000GTE",
        RSP => "RSP",
        _ => "R4000ALLEGREX",
    };
    // It prints `lvl.q` and `lvr.q` only as comments.
    let script = format!(
        "import rabbitizer as r, sys\n\
         for word in sys.stdin:\n    \
             text = r.Instruction(int(word), category=r.InstrCategory.{category}).disassemble()\n    \
             print(text.split('#')[1] if text.startswith('.word') else text)\n"
    );
    scratch.write("words.py", script);
    let input: String = words.iter().map(|word| format!("{word}\n")).collect();
    scratch.run("python3", "words.py", input).text().lines().map(squeeze).collect()
}

fn by_objdump(scratch: &Scratch, words: &[u32]) -> Vec<String> {
    scratch.write("words.bin", words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>());
    let flags = "-D -z -b binary -EB -m mips:5900 -M gpr-names=numeric words.bin";
    let listing = scratch.run("mips-linux-gnu-objdump", flags, "").text();
    listing.lines().filter_map(|line| line.splitn(3, '\t').nth(2)).map(squeeze).collect()
}

fn by_gnu_as(scratch: &Scratch, source: &str) -> Vec<u32> {
    scratch.write("t.s", source);
    scratch.run("mips-linux-gnu-as", "-march=r5900 -O1 --no-pad-sections t.s -o t.o", "").text();
    let object = scratch.read("t.o");
    let code = Elf::parse(&object).unwrap().section(".text").unwrap().data.to_vec();
    code.as_chunks().0.iter().map(|bytes| u32::from_be_bytes(*bytes)).collect()
}

#[test]
#[ignore = "needs mips-linux-gnu binutils and rabbitizer"]
fn the_references_still_give_the_recorded_answers() {
    let scratch = Scratch::new();
    let mut answers = String::new();
    for name in CONSOLES {
        let subtarget = cpu(name);
        let decoder = subtarget.decoder();
        let printer = subtarget.printer();
        let mut judged = Vec::new();
        for (opcode, words) in samples(name, 100) {
            let mut inst = MCInst::default();
            let texts = words.into_iter().filter_map(|word| {
                decoder.decode_word(word, &mut inst).unwrap();
                let ours = squeeze(&printer.text(&inst, &PrintContext::default()).unwrap());
                let is_judged = name == PS2 || !is_beyond_rabbitizer(name, &ours);
                (is_judged && inst.opcode() == opcode).then_some((opcode, word, ours))
            });
            judged.extend(texts.take(16));
        }
        let words: Vec<u32> = judged.iter().map(|(_, word, _)| *word).collect();
        let theirs =
            if name == PS2 { by_objdump(&scratch, &words) } else { by_rabbitizer(&scratch, name, &words) };
        assert_eq!(words_of(name, &theirs.join("\n")).len(), words.len());
        for ((word, got), text) in words.iter().zip(words_of(name, &theirs.join("\n"))).zip(&theirs) {
            assert_eq!(got, *word, "{name}: {text} is {word:08x}, not {got:08x}");
        }
        if name == PS2 {
            let ours: String = judged.iter().map(|(.., text)| format!("{text}\n")).collect();
            assert_eq!(by_gnu_as(&scratch, &format!(".set noreorder\n.set noat\n{ours}")), words);
        }
        let answered: Vec<_> = judged.iter().zip(&theirs).collect();
        for row in answered.chunk_by(|(first, _), (second, _)| first.0 == second.0) {
            let ((_, word, _), text) = row.iter().max_by_key(|((_, word, _), _)| word.count_ones()).unwrap();
            answers += &format!("{name} {word:08x} {text}\n");
        }
    }
    check_recording("mips/consoles.txt", &answers);
}

#[test]
fn every_row_has_the_word_and_the_name_that_a_reference_gave() {
    let recording = std::fs::read_to_string(mc_tests::data("mips/consoles.txt")).unwrap();
    for name in CONSOLES {
        let subtarget = cpu(name);
        let decoder = subtarget.decoder();
        let printer = subtarget.printer();
        let start = format!("{name} ");
        let lines = recording.lines().filter_map(|line| line.strip_prefix(&start)?.split_once(' '));
        let (words, texts): (Vec<_>, Vec<_>) =
            lines.map(|(word, text)| (u32::from_str_radix(word, 16).unwrap(), text)).unzip();
        assert_eq!(words_of(name, &texts.join("\n")), words, "{name}");

        let mut unseen: BTreeSet<Opcode> = samples(name, 1).iter().map(|(opcode, _)| *opcode).collect();
        let mut inst = MCInst::default();
        for (word, theirs) in words.into_iter().zip(texts) {
            decoder.decode_word(word, &mut inst).unwrap();
            let ours = printer.text(&inst, &PrintContext::default()).unwrap();
            assert_eq!(ours.split_whitespace().next(), theirs.split(' ').next());
            unseen.remove(&inst.opcode());
        }
        assert_eq!(unseen, BTreeSet::new(), "{name}");
    }
    for (opcode, name, text, word) in UNJUDGED {
        let inst = decoded(&cpu(name), word);
        assert_eq!((inst.opcode(), text_of(&cpu(name), &inst).as_str()), (opcode, text));
    }
}

/// GNU as takes all of these.
const SHORT_VU0_FORMS: &str = "\
    vadd.xyz $vf1, $vf2, $vf3; vadd $vf1, $vf2, $vf3; vadd.w $1, $2, $3; vmulx.yz $vf1, $vf2, $vf3
    vmadda.xy $ACC, $vf2, $vf3; vaddq $vf1, $vf2, $Q; vclipw $vf1, $vf2; vopmula $ACC, $vf1, $vf2
    vopmsub $vf3, $vf1, $vf2; vlqi $vf1, ( $vi2 ++ ); vsqd.x $vf1, (--$2); viadd $1, $2, $3
    qmfc2.ni $2, $3; qmtc2.ni $2, $vf3; cfc2.ni $2, $vi3; ctc2.ni $2, $3; cop2 0x60cc34
    lqc2 $1, ($2); lqc2 $vf1, 0x12340($2); sqc2 $vf1, -0x8010($2)
    cfc2 $2, $vi1; addu $3, $2, $2; qmfc2 $2, $vf1; addu $3, $2, $2
    ctc2 $2, $vi1; viadd $vi2, $vi1, $vi1; qmtc2 $2, $vf1; vabs $vf1, $vf1; lqc2 $vf1, 0($2); vabs $vf1, $vf1
    ctc2 $2, $vi1; qmfc2 $2, $vf1; ctc2 $2, $vi1; sqc2 $vf1, 0($2); ctc2 $2, $vi1; cfc2 $2, $vi1
    ctc2 $2, $vi1; lqc2 $vf1, 0($2)
    ctc2.i $2, $vi1; vcallms 0; cfc2.i $2, $vi1; addu $3, $2, $2; ctc2 $2, $vi1; qmtc2 $2, $vf1
";

#[test]
#[ignore = "needs mips-linux-gnu binutils"]
fn short_forms_and_hazards_of_vu0_give_the_code_of_gnu_as() {
    let theirs = by_gnu_as(&Scratch::new(), SHORT_VU0_FORMS);
    let subtarget = cpu(PS2);
    let texts = |words: Vec<u32>| -> Vec<String> {
        words.into_iter().map(|word| text_of(&subtarget, &decoded(&subtarget, word))).collect()
    };
    assert_eq!(texts(words_of(PS2, &format!(".set reorder\n{SHORT_VU0_FORMS}"))), texts(theirs));
}
