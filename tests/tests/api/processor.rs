//! What the layers for other languages are made of.

use mc_core::{BitUse, Diagnostics, MCInst, Source, TextBuf};
use mc_disasm::{Options, Record};
use mc_targets::{Processor, Registry};

fn processor(triple: &str, cpu: Option<&str>, features: &str) -> Processor {
    let mut options = Options::default();
    options.target.triple = Some(triple.into());
    options.target.cpu = cpu.map(str::to_owned);
    options.target.set_features(features);
    Processor::new(Registry::default(), options).unwrap()
}

fn records(cpu: &Processor, code: &[u8]) -> Vec<Record> {
    cpu.open(code.into(), 0, &mut Diagnostics::new()).unwrap().all_records().map(Result::unwrap).collect()
}

/// The fields of the first instruction, as `name high:low=value`.
fn fields(cpu: &Processor, text: &str) -> String {
    let code = cpu.assemble(&Source::new("", text), 0, |_| None, &mut Diagnostics::new()).unwrap();
    let fields = records(cpu, &code).remove(0).fields.into_iter();
    let show = |field: mc_core::BitField| {
        format!("{} {}:{}={:x}", field.label(), field.shift + field.width - 1, field.shift, field.value)
    };
    fields.map(show).collect::<Vec<_>>().join(", ")
}

#[test]
fn fields_lie_where_the_manuals_have_them() {
    let mips = |features, text| fields(&processor("mipsel", Some("mips32r2"), features), text);
    assert_eq!(
        mips("", "addu $2, $3, $4"),
        "fixed 31:26=0, rs 25:21=3, rt 20:16=4, rd 15:11=2, fixed 10:0=21"
    );
    assert_eq!(mips("+micromips", "move16 $2, $5"), "fixed 15:10=3, register 9:5=2, register 4:0=5");
    assert_eq!(mips("+mips16", "li $3, 9"), "fixed 15:11=d, rx 10:8=3, immediate 7:0=9");
    let alu = fields(&processor("r600", Some("cypress"), "+alu-clause"), "ADD * T3.Y, T1.X, T2.X");
    assert!(alu.contains("OMOD 38:37=0, not MASKED 36:36=1, "), "{alu}");
    assert!(alu.starts_with("CLAMP 63:63=0, dst 62:53=103, BS 52:50=0, fixed 49:39=0, "), "{alu}");
    assert!(
        alu.ends_with("LAST 31:31=1, PRED_SEL 30:29=0, INDEX 28:26=0, src1 25:13=2, src0 12:0=1"),
        "{alu}"
    );
}

#[test]
fn the_fields_of_any_instruction_are_its_bytes() {
    let choices = [
        ("mips", "mips32r2", "+micromips"),
        ("mips", "mips32r2", "+mips16e2"),
        ("mips", "allegrex", ""),
        ("mips64", "mips64r6", "+msa"),
        ("r600", "r600", "+alu-clause"),
        ("r600", "cayman", "+alu-clause"),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (triple, cpu, features) in choices {
        let code: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(8000).collect();
        let mut decoded = records(&processor(triple, Some(cpu), features), &code);
        decoded.retain(|record| record.opcode.is_some());
        assert!(decoded.len() > 50, "{cpu}");
        for mut record in decoded {
            if triple == "r600" {
                record.bytes.reverse();
            }
            let word = record.bytes.iter().fold(0, |word, byte| word << 8 | u128::from(*byte));
            let joined = record.fields.iter().fold(0, |word, field| word << field.width | field.value);
            let width: u8 = record.fields.iter().map(|field| field.width).sum();
            assert_eq!((joined, usize::from(width)), (word, 8 * record.bytes.len()), "{}", record.text);
            let is_known = |kind| !matches!(kind, BitUse::Operand(index) if index >= record.operands.len());
            assert!(record.fields.iter().all(|field| is_known(field.kind)), "{}", record.text);
        }
    }
}

#[test]
fn each_example_suits_its_targets_processors() {
    for driver in Registry::default().drivers() {
        let cpus = driver.cpus();
        let mut refused = Vec::new();
        for cpu in cpus.iter().copied().map(Some).chain([None]) {
            let mut diagnostics = Diagnostics::new();
            _ = processor(driver.architectures()[0], cpu, "")
                .check(&Source::new("", driver.example()), &mut diagnostics);
            refused.extend(diagnostics.as_slice().first().map(|_| cpu));
        }
        // PTX names the oldest GPU that it runs on.
        refused.retain(|cpu| {
            !cpu.is_some_and(|cpu| cpu.len() == "sm_50".len() && ("sm_".."sm_50").contains(&cpu))
        });
        assert_eq!(refused, [], "{}", driver.name());
    }
}

#[test]
fn hex_that_decodes_to_nothing_is_kept_with_a_warning_at_its_place() {
    let mut diagnostics = Diagnostics::new();
    let hex = Source::new("", "0x27bdffe0\n0xffffffff");
    let bytes = processor("mipsel", None, "").read_hex(&hex, &mut diagnostics).unwrap().bytes;
    assert_eq!(bytes, [0xe0, 0xff, 0xbd, 0x27, 0xff, 0xff, 0xff, 0xff]);
    let lines: Vec<_> =
        diagnostics.into_iter().map(|warning| warning.location.as_ref().unwrap().line).collect();
    assert_eq!((lines, diagnostics.check()), (vec![2], Ok(())));
}

#[test]
fn hex_whose_byte_order_is_open_is_refused() {
    let mut diagnostics = Diagnostics::new();
    let read = processor("mipsel", None, "").read_hex(&Source::new("", "27bdffe0"), &mut diagnostics);
    assert!(read.is_err() && diagnostics.as_slice()[0].message.contains("byte order"), "{diagnostics:?}");
}

#[test]
fn text_depends_on_the_address_only_where_a_step_says_so() {
    let choices = [
        ("mips64r6", "+msa"),
        ("mips64r5", "+dspr2,+mips3d"),
        ("mips32r2", "+micromips"),
        ("mips32r6", "+micromips"),
        ("mips64r2", "+mips16"),
        ("allegrex", ""),
        ("r5900", ""),
        ("octeon3", ""),
        ("rsp", ""),
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for (cpu, features) in choices {
        let processor = processor("mips", Some(cpu), features);
        let stepper = processor.stepper().unwrap();
        for _ in 0..20_000 {
            let word = random.u32(..).to_be_bytes();
            let print = |address| {
                let mut text = TextBuf::new();
                let step = stepper.print(&word, address, &mut MCInst::default(), &mut text).unwrap();
                (step.is_placed, text.to_string())
            };
            let (is_placed, text) = print(0x1000);
            assert!(is_placed || print(0x9abc_def6).1 == text, "{cpu} {features}: {text}");
        }
    }
}

#[test]
fn a_pasted_listing_gives_its_address() {
    let address = |text| {
        processor("mips", None, "").read_hex(&Source::new("", text), &mut Diagnostics::new()).unwrap().address
    };
    assert_eq!(address("80001000:\t10000003 \tb\t80001010\n80001004:\t00000000 \tnop"), Some(0x8000_1000));
    assert_eq!(address("00000010: 1000 0003  ...."), None);
}

#[test]
fn assembled_code_is_read_as_it_was_written() {
    let written = |cpu, address, text| {
        let processor = processor("mips", cpu, "");
        let diagnostics = &mut Diagnostics::new();
        let assembled = processor.assemble_to_open(&Source::new("", text), address, diagnostics).unwrap();
        let programs = processor.open_assembled(&assembled, diagnostics);
        let records = programs.flat_map(|program| program.unwrap().all_records()).map(Result::unwrap);
        records.map(|record| format!("{:x} {}", record.address, record.text)).collect::<Vec<_>>().join("; ")
    };
    let mixed = "addi $2, $3, 1; .set push; .set mips32r6; aui $2, $3, 1; mul $2, $3, $4; .set pop
        .macro short; .set micromips; move $2, $5; move $3, $5; .set nomicromips; .endm; short
        .set mips16; li $3, 9";
    assert_eq!(
        written(None, 0xffff_ffff_8000_0000, mixed),
        "80000000 addi $2, $3, 1; 80000004 aui $2, $3, 1; 80000008 mul $2, $3, $4; \
         8000000c move $2, $5; 8000000e move $3, $5; 80000010 li $3, 9"
    );
    let sections =
        ".section .text.late, \"ax\"; .set mips32r6; aui $2, $3, 1; .text; .set mips0; .word 0x20620001";
    let sections = written(None, 0, sections);
    assert!(sections.starts_with("0 addi $2, $3, 1;") && sections.ends_with(" aui $2, $3, 1"), "{sections}");
    let extension = ".set mips32r5; .set fp=64; .set msa; addv.b $w0, $w1, $w2";
    assert_eq!(written(Some("r3000"), 0, extension), "0 addv.b $w0, $w1, $w2");
    assert_eq!(
        written(None, 0, ".set .Lorigin., 0x1000; nop; .set mips16; li $3, 9"),
        "1000 nop; 1004 li $3, 9"
    );
    assert_eq!(written(None, 0, ""), "");
}

#[test]
fn a_processor_reads_its_assembled_code_as_it_reads_any() {
    let mut random = fastrand::Rng::with_seed(3);
    let source: String = (0..300).map(|_| format!(".4byte {}\n", random.u32(..))).collect();
    let cpus =
        ["r3000", "r5900", "allegrex", "rsp", "octeon3", "gs264e", "mips64r6"].map(|cpu| (Some(cpu), ""));
    let features =
        ["+micromips", "+mips16", "+msa,+fp64", "+soft-float", "+dspr2"].map(|list| (Some("mips32r5"), list));
    for (cpu, features) in cpus.into_iter().chain(features) {
        let processor = processor("mips", cpu, features);
        let diagnostics = &mut Diagnostics::new();
        let assembled = processor.assemble_to_open(&Source::new("", &source), 0, diagnostics).unwrap();
        let program = processor.open_assembled(&assembled, diagnostics).next().unwrap().unwrap();
        let again = program.all_records().map(|record| record.unwrap().text);
        let plain = records(&processor, assembled.code()).into_iter().map(|record| record.text);
        assert!(again.eq(plain), "{cpu:?} {features}");
    }
}
