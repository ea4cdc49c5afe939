//! The coprocessors of the consoles: their syntax and effects.

mod references;

use mc_core::{
    Context, Extent, InstParser, InstPrinter, InstrInfo, MCInst, PieceKind, PrintContext, PrintError, Reg,
    TextBuf,
};
use mc_object::elf::read::Elf;
use mc_tests::{Scratch, squeeze, tool};
use target_mips::asm::{Assembler, Output};
use target_mips::console::{gte, rsp, vfpu, vu0};
use target_mips::{Subtarget, build, op, reg};

use crate::support::{CONSOLES, assemble, built, cpu, disassembled};

const GTE: &str = CONSOLES[0];
const PS2: &str = CONSOLES[1];
const PSP: &str = CONSOLES[2];
const RSP: &str = CONSOLES[3];

fn majors(name: &str) -> &'static [u32] {
    match name {
        GTE => &[18],
        PS2 => &[18, 54, 62],
        RSP => &[18, 50, 58],
        _ => &[18, 24, 25, 27, 50, 52, 53, 54, 55, 58, 60, 61, 62, 63],
    }
}

fn text_of(subtarget: &Subtarget, inst: &MCInst) -> String {
    squeeze(&subtarget.printer().text(inst, &PrintContext::default()).unwrap())
}

fn decoded(subtarget: &Subtarget, word: u32) -> MCInst {
    let mut inst = MCInst::default();
    subtarget.decoder().decode_word(word, &mut inst).unwrap();
    inst
}

fn words_of(name: &str, text: &str) -> Vec<u32> {
    let code =
        built(&Assembler::new(&cpu(name)), &format!(".set noreorder\n{text}"), Output::Flat { base: 0 });
    code.as_chunks().0.iter().map(|bytes| u32::from_be_bytes(*bytes)).collect()
}

#[test]
fn the_r5900_moves_doublewords_under_a_32_bit_triple() {
    let ps2 = Subtarget::new("mips").unwrap().with_cpu(PS2).unwrap();
    let words = |assembler: Assembler| {
        let code = built(&assembler, "sd $31, 8($sp); ld $4, 0x10000($5)", Output::Flat { base: 0 });
        Vec::from_iter(code.as_chunks().0.iter().map(|bytes| u32::from_be_bytes(*bytes)))
    };
    assert_eq!(words(Assembler::new(&ps2)), [0xffbf_0008, 0x3c04_0001, 0x0085_2021, 0xdc84_0000]);
    assert_eq!(words(Assembler::new(&ps2).with_gnu_layout(true))[..2], [0xafbf_0008, 0xafa0_000c]);
}

#[test]
fn text_of_any_word_of_a_coprocessor_gives_that_word() {
    let mut rng = fastrand::Rng::with_seed(7);
    for name in CONSOLES {
        let subtarget = cpu(name);
        let decoder = subtarget.decoder();
        let printer = subtarget.printer();
        let mut inst = MCInst::default();
        let mut count = 0;
        for _ in 0..30_000 {
            let kept = [u32::MAX, rng.u32(..), 0x3ff_8080][rng.usize(..3)];
            let word = rng.choice(majors(name)).unwrap() << 26 | rng.u32(..1 << 26) & kept;
            if decoder.decode_word(word, &mut inst).is_ok() {
                let text = printer.text(&inst, &PrintContext::default()).unwrap();
                let parsed = subtarget.parse(&text, &mut Context::new());
                assert_eq!(
                    parsed.map(|parsed| subtarget.encode_word(&parsed)),
                    Ok(Ok(word)),
                    "{name}: {text}"
                );
                count += 1;
            }
        }
        assert!(count > 10_000, "{name} decoded only {count} words");
    }
}

#[test]
fn other_spellings_mean_what_is_printed() {
    for (name, written, printed) in [
        (GTE, "cop2 0x180001", "rtps"),
        (GTE, "cop2 0x0100401", "rtps sf=0, lm=1"),
        (GTE, "RTPS lm = 1, sf=1", "rtps lm=1"),
        (GTE, "sqr 1, code=0, lm=0", "sqr 1, lm=0, code=0"),
        (GTE, "dcpl", "dpcl"),
        (GTE, "cop2 0x486012", "mvmva 1, 0, 0, 3, 0"),
        (GTE, "cop2 0x180041", "cop2 1572929"),
        (RSP, "vmudn $v01, $v02, $v03.e5", "vmudn $v1, $v2, $v3[5]"),
        (RSP, "vor $v1, $v2, $v3.h2; vor v1, v2, v3.q1", "vor $v1, $v2, $v3[2h]; vor $v1, $v2, $v3[1q]"),
        (RSP, "vor $v1, $v2, $v3[e9]; vor $v1, $v2, $v3.v", "vor $v1, $v2, $v3[1]; vor $v1, $v2, $v3"),
        (RSP, ".set sum, $v9; X = 3; vsaw sum, sum, sum[X - 1]", "vsar $v9, $v9, $v9[2]"),
        (RSP, "vrcph $v1[3], $v2[e1]; vmov $v1[e1], $v2", "vrcph $v1[3], $v2[e1]; vmov $v1[e1], $v2"),
        (RSP, "lqv $v1, ($4); ssv $v1.e3, -2($4)", "lqv $v1[0], 0($4); ssv $v1[6], -2($4)"),
        (RSP, "mtc2 $v1, $v1[4]; cfc2 $v0, $vcc", "mtc2 $3, $v1[4]; cfc2 $2, $1"),
        (PS2, "VADDW.XZ VF1, vf2.xz, $VF3w", "vaddw.xz $vf1xz, $vf2xz, $vf3w"),
        (
            PS2,
            "vmulaq ACC, vf1, Q; vdiv Q, vf1.w, $2x",
            "vmulaq.xyzw $ACCxyzw, $vf1xyzw, $Q; vdiv $Q, $vf1w, $vf2x",
        ),
        (PSP, "vadd.q c000.q, $1, r100", "vadd.q C000, C010, R100"),
        (PSP, "vpfxs X,-y,|Z|,1/2; vpfxt [,-,||,-0]", "vpfxs [x, -y, |z|, 1/2]; vpfxt [x, -y, |z|, -0]"),
        (PSP, "vpfxd [0:1],[-1:1],M,; vpfxd [0,1,,m]", "vpfxd [0:1, -1:1, m, w]; vpfxd [0:1, -1:1, z, m]"),
        (PSP, "vpfxd INVALID_2,,,", "vpfxd 0x2"),
        (
            PSP,
            "vadd.q C000[0:1,,,m], C010[x,x,y,0], C020[-x,y,z,w]",
            "vpfxd [0:1, y, z, m]; vpfxs [x, x, y, 0]; vpfxt [-x, y, z, w]; vadd.q C000, C010, C020",
        ),
        (
            PSP,
            "vmov.p C000[-1:1,m], C010[y,1]",
            "vpfxd [-1:1, m, m, m]; vpfxs [y, 1, z, w]; vmov.p C000, C010",
        ),
        (
            PSP,
            "vcmp.q EQ, C000, C010; vcmp.t EZ, R001; vcmp.s 4",
            "vcmp.q eq, C000, C010; vcmp.t ez, R001; vcmp.s tr",
        ),
        (PSP, "vcst.s S000, vfpu_pi; vcst.p C000, 2", "vcst.s S000, VFPU_PI; vcst.p C000, VFPU_SQRT2"),
        (
            PSP,
            "vrot.q C000, S100, [C,-S,0,0]; vrot.p C000, S100, 0",
            "vrot.q C000, S100, [c, -s, 0, 0]; vrot.p C000, S100, 0",
        ),
        (
            PSP,
            "vfim.s S000, 0x3c00; vfim.s S000, -.5; vfim.s S000, nan",
            "vfim.s S000, 1.0; vfim.s S000, -0.5; vfim.s S000, 0x7c01",
        ),
        // It is cut, where the nearest half would be 0.30004883.
        (PSP, "vfim.s S000, 0.3", "vfim.s S000, 0.2998047"),
        (PSP, "sv.q C000, ($4), wt; vwb.q R000, 16($4)", "sv.q C000, 0($4); sv.q R000, 16($4), wb"),
        (PSP, "ulv.q C000, 4($4)", "lvl.q C000, 16($4); lvr.q C000, 4($4)"),
        (PSP, "usv.q R000, ($4)", "svl.q R000, 12($4); svr.q R000, 0($4)"),
        (PSP, "lv.q R000, 0x18000($4)", "lui $1, 2; addu $1, $1, $4; lv.q R000, -32768($1)"),
        (PSP, "lv.s S003, later; later = 0x12344", "lui $1, 1; lv.s S003, 9028($1)"),
        (PSP, "sv.s S003, %lo(later)($4); later = 0x12344", "sv.s S003, 9028($4)"),
    ] {
        let code: Vec<u8> = words_of(name, written).into_iter().flat_map(u32::to_be_bytes).collect();
        assert_eq!(disassembled(&cpu(name), &code), printed, "{written}");
    }
}

#[test]
fn a_relocated_offset_keeps_the_bits_of_its_register() {
    let object = built(&Assembler::new(&cpu(PSP)), "lv.s S003, %lo(elsewhere + 8)($4)", Output::Object);
    let object = Elf::parse(&object).unwrap();
    assert_eq!(object.section(".text").unwrap().data[..4], 0xc880_000b_u32.to_be_bytes());
}

#[test]
fn a_comparison_stays_out_of_the_slot_of_its_branch() {
    let assembler = Assembler::new(&cpu(PSP)).with_filled_delay_slots(true);
    let source = "vcmp.s lt, S000, S001; bvt 0, .+64; vneg.s S000, S001[x]; bnez $2, .+64";
    let text = disassembled(&cpu(PSP), &built(&assembler, source, Output::Flat { base: 0 }));
    assert!(text.starts_with("vcmp.s lt, S000, S001; bvt 0, .+64; nop; vpfxs"), "{text}");
}

#[test]
fn mistakes_are_named_where_they_stand() {
    for (name, text, marked, says) in [
        (GTE, "rtps shift=0", "shift", "expected sf=, mx=, v=, cv=, lm= or code="),
        (GTE, "rtps lm=2", "2", "the lm must be 0 to 1"),
        (GTE, "rtps lm=1, lm=0", "lm", "lm is given twice"),
        (GTE, "mvmva 1, 4, 0, 0, 0", "4", "the mx must be 0 to 3"),
        ("mips1", "rtps", "rtps", "gte"),
        (RSP, "vadd $v1, $v2, $v3[8]", "8", "the lane must be 0 to 7"),
        (RSP, "vadd $v1, $v2, $v3[2q]", "2q", "0q, 1q, 0h to 3h"),
        (RSP, "vadd $v1, $v32, $v3", "$v32", "expected a vector register such as $v2"),
        (RSP, "vrcp $v1, $v2[0]", ",", "the lane that is written"),
        (RSP, "lqv $v1[0], 8($4)", "8", "multiple of 16"),
        (RSP, "lqv $v1[0], 0x400($4)", "0x400", "must be -1024 to 1008"),
        (PS2, "vadd.zx $vf1, $vf2, $vf3", ".zx", "x, y, z and w, in that order"),
        (PS2, "vadd.xy $vf1, $vf2xz, $vf3", "$vf2xz", "must be xy, or be left out"),
        (PS2, "vaddx.xy $vf1, $vf2, $vf3y", "$vf3y", "must be x, or be left out"),
        (PS2, "vadd.xy $vf1, $vf2", "", "the form is 'vadd.lanes fd, fs, ft'"),
        (PS2, "vilwr.xy $vi1, ($vi2)", ".xy", "one of the lanes"),
        (PS2, "vdiv $Q, $vf1, $vf2x", ",", "one of the lanes"),
        (PS2, "vmulq $vf1, $vf2, $I", "$I", "expected $Q"),
        (PS2, "vlqi $vf1, ($vi2)", "(", "such as ($vi1++)"),
        (PS2, "vcallms 4", "4", "multiple of 8"),
        (PSP, "vadd.xyz $vf1, $vf2, $vf3", "vadd.xyz", "r5900"),
        (PS2, "vadd $v1, $v2, $v3", "$v1", "such as $vf2"),
        ("mips2", "vadd $v1, $v2, $v3[0]", "vadd", "rsp"),
        ("mips2", "lv.q C000, 0($4)", "lv.q", "allegrex"),
        (PSP, "vadd.q C000, S010, C020", "S010", "expected a quad such as C000 or R000"),
        (PSP, "vadd.p C001, C010, C020", "C001", "the last digit must be 0 or 2"),
        (PSP, "vmov.s S800, S000", "S800", "a matrix from 0 to 7"),
        (PSP, "lv.q C002, 0($4)", "C002", "does not wrap around"),
        (PSP, "lv.s S000, 2($4)", "2", "multiple of 4"),
        (PSP, "vmov.p C000, C010[x,z]", "z", "has no lane z"),
        (PSP, "vmov.t C000, C010[x,y]", "]", "all 3 lanes"),
        (PSP, "vpfxs [x,y,z,1/5]", "1/5", "the constants of a prefix"),
        (PSP, "vsin.q C000, C010[x,x,x,x]", "[", "vsin.q takes no prefix"),
        (PSP, "vabs.s S000, S010[-x]", "[-x]", "can only reorder lanes"),
        (PSP, ".set noreorder; jr $ra; vmov.s S000, S010[-x]", "vmov.s", "does not fit a delay slot"),
        (PSP, "vcmp.q lt, C000", "", "the form is 'vcmp.q condition, vs, vt'"),
        (PSP, "vcst.s S000, VFPU_PIE", "VFPU_PIE", "did you mean"),
        (PSP, "vrot.q C000, S100, [c,s,-s,0]", "[c,s,-s,0]", "one cosine"),
        (PSP, "vfim.s S000, 70000", "70000", "at most 65504"),
        (PSP, "mfvc $2, $31", "$31", "such as $131"),
    ] {
        let error = match cpu(name).parse(text, &mut Context::new()) {
            Err(error) if !text.starts_with('.') => error,
            _ => {
                let message = assemble(&Assembler::new(&cpu(name)), text, Output::Object).1.to_string();
                let column = format!(":1:{}:", text.find(marked).unwrap() + 1);
                assert!(message.contains(says) && message.contains(&column), "{text}: {message}");
                continue;
            }
        };
        assert!(error.to_string().contains(says), "{text}: {error}");
        assert_eq!(&text[error.span()], marked, "{text}: {error}");
    }
    let error = cpu(PSP).parse("vmov.s S000, S010[-x]", &mut Context::new()).unwrap_err();
    assert!(error.to_string().contains("is a macro"), "{error}");
}

#[test]
fn a_root_of_another_register_than_the_r5900_takes_is_warned_of() {
    for (name, text, count) in [
        (PS2, "sqrt.s $f1, $f2", 300),
        (PS2, "sqrt.s $f1, $f0", 0),
        (PS2, "sqrt.s $f1, $f0, $f2", 0),
        (PSP, "sqrt.s $f1, $f2", 0),
    ] {
        let text = format!("{text}\n").repeat(300);
        let (_, diagnostics) = assemble(&Assembler::new(&cpu(name)), &text, Output::Object);
        assert_eq!(diagnostics.as_slice().len(), count, "{name} {diagnostics}");
    }
}

#[test]
fn a_result_that_overwrites_its_source_is_warned_of() {
    for (text, is_warned_of) in [
        ("vmmul.q M000, M100, E000", true),
        ("vmmul.p M000, M020, M002", false),
        ("vtfm4.q C000, M100, C000", true),
        ("vsin.q C000, C000", false),
        ("vsin.q C000, R000", true),
        ("vadd.q C000, R000, C000", false),
    ] {
        let (code, diagnostics) = assemble(&Assembler::new(&cpu(PSP)), text, Output::Object);
        assert!(code.is_some());
        assert_eq!(diagnostics.to_string().contains("overlaps the result"), is_warned_of, "{text}");
    }
}

#[test]
fn lists_of_registers_hold_all_that_overlaps() {
    const PREFIXES: &str = "$128 $129 $130";
    for (name, text, defs, uses) in [
        (GTE, "nclip", "$cop2_24 $cop2_control_31", "$cop2_12 $cop2_13 $cop2_14"),
        (GTE, "mtc2 $2, $15", "$cop2_15 $cop2_12 $cop2_13 $cop2_14", "$2 $cop2_15 $cop2_13 $cop2_14"),
        (GTE, "swc2 $29, 0($2)", "", "$cop2_29 $cop2_9 $cop2_10 $cop2_11 $2"),
        (GTE, "lwc2 $30, 0($2)", "$cop2_30 $cop2_31", "$2"),
        ("mips1", "lwc2 $30, 0($2)", "$cop2_30", "$2"),
        (RSP, "vmudh $v1, $v2, $v3[0]", "$v1 $vacc", "$v2 $v3"),
        (RSP, "vmrg $v1, $v2, $v3", "$v1 $vacc $cop2_control_0", "$v2 $v3 $vacc $cop2_control_1"),
        (RSP, "ctc2 $2, $5", "$cop2_control_5 $cop2_control_1", "$2"),
        (RSP, "llv $v1[4], 0($2)", "$v1", "$v1 $2"),
        (RSP, "stv $v9[0], 0($2)", "", "$v9 $v8 $v10 $v11 $v12 $v13 $v14 $v15 $2"),
        (PS2, "vmax $vf1, $vf2, $vf3", "$vf1", "$vf2 $vf3"),
        (PS2, "vmax.xy $vf1, $vf2, $vf3", "$vf1", "$vf1 $vf2 $vf3"),
        (PS2, "vmaddq $vf1, $vf2, $Q", "$vf1 $vi16 $vi17", "$vf2 $vi22 $ACC $vi16"),
        (PS2, "vmula.x $ACC, $vf2, $vf3", "$ACC $vi16 $vi17", "$ACC $vf2 $vf3 $vi16"),
        (PS2, "vsqi $vf1, ($vi2++)", "$vi2", "$vf1 $vi2"),
        (PS2, "cfc2 $2, $vi22", "$2", "$vi22"),
        (PSP, "lv.q R102, 0($2)", "R102 S102 S112 S122 S132", "$2"),
        (PSP, "vfad.t S000, C121", &format!("S000 {PREFIXES}"), &format!("C121 S121 S122 S123 {PREFIXES}")),
        (PSP, "vmzero.p E320", &format!("E320 S320 S330 S321 S331 {PREFIXES}"), PREFIXES),
        (PSP, "vone.q C002", &format!("C002 S002 S003 S000 S001 {PREFIXES}"), PREFIXES),
        (PSP, "vcmovt.s S000, S001, 0", &format!("S000 {PREFIXES}"), &format!("S000 S001 {PREFIXES} $131")),
        (PSP, "vpfxt [x, x, x, x]", "$129", ""),
        (PSP, "bvf 5, .+8", "", "$131"),
        (PSP, "mtvc $2, $131", "$131", "$2"),
    ] {
        let subtarget = cpu(name);
        let printer = subtarget.printer();
        let inst = subtarget.parse(text, &mut Context::new()).unwrap();
        let names = |registers: &[Reg]| {
            let mut out = TextBuf::new();
            for register in registers {
                printer.print_unique_reg(*register, &PrintContext::default(), &mut out).unwrap();
                out.push(b' ');
            }
            squeeze(&out.to_string())
        };
        assert_eq!([names(&subtarget.defs(&inst)), names(&subtarget.uses(&inst))], [defs, uses], "{text}");
    }
}

#[test]
fn loads_and_stores_state_their_memory() {
    for (name, text, offset, bytes, extent) in [
        (RSP, "ldv $v1[8], -8($4)", -8, 8, Extent::Whole),
        (RSP, "sqv $v1[0], 32($4)", 32, 16, Extent::ToEnd),
        (PS2, "lqc2 $vf1, 4($4)", 4, 16, Extent::Aligned),
        (PSP, "sv.s S003, -4($4)", -4, 4, Extent::Whole),
        (PSP, "sv.q R000, 16($4), wb", 16, 16, Extent::Whole),
    ] {
        let inst = cpu(name).parse(text, &mut Context::new()).unwrap();
        let access = cpu(name).memory_access(&inst).unwrap();
        let found = (access.base, access.offset, access.element_bytes, access.extent);
        assert_eq!(found, (Some(reg::A0.into()), offset, bytes, extent), "{text}");
    }
}

#[test]
fn builders_take_typed_operands() {
    let vector = |index| rsp::Vector::new(index).unwrap();
    let float = |index| vu0::Float::new(index).unwrap();
    let matrix = |index| vfpu::Matrix3::new(index, 1, 1).unwrap();
    let pair = vfpu::Pair::row(7, 2, 3).unwrap();
    for (name, inst, text) in [
        (GTE, build::rtps(gte::Changes::NONE), "rtps"),
        (GTE, build::ncs(gte::Changes::SF), "ncs sf=0"),
        (GTE, build::sqr(1, gte::Changes::LM), "sqr 1, lm=0"),
        (
            RSP,
            build::vmadh(vector(1), vector(2), vector(3), rsp::Element::half(3).unwrap()),
            "vmadh $v1, $v2, $v3[3h]",
        ),
        (
            PS2,
            build::vmulaq(vu0::Lanes::X | vu0::Lanes::W, vu0::ACC, float(1), vu0::Q),
            "vmulaq.xw $ACCxw, $vf1xw, $Q",
        ),
        (PS2, build::vsqrt(vu0::Q, float(1), vu0::Lane::Z), "vsqrt $Q, $vf1z"),
        (PSP, build::vmmul_t(matrix(0), matrix(1), matrix(2)), "vmmul.t M011, M111, M211"),
        (PSP, build::vcmp_p(vfpu::Condition::GE, pair, pair), "vcmp.p ge, R723, R723"),
        (PSP, build::mfvc(reg::V0, vfpu::CONDITIONS), "mfvc $2, $131"),
    ] {
        assert_eq!(text_of(&cpu(name), &inst), text);
        assert_eq!(decoded(&cpu(name), cpu(name).encode_word(&inst).unwrap()), inst);
    }
    assert_eq!(vfpu::Quad::column(0, 0, 1), None);

    let wrong_size = MCInst::new(op::VZERO_Q).with(pair);
    assert!(cpu(PSP).encode_word(&wrong_size).is_err());
    assert_eq!(cpu(PSP).printer().text(&wrong_size, &PrintContext::default()), Err(PrintError::WrongOperand));
}

#[test]
fn a_suffix_is_coloured_with_its_mnemonic() {
    let inst = cpu(PS2).parse("vsqi.xy $vf1, ($vi2++)", &mut Context::new()).unwrap();
    let mut out = TextBuf::with_pieces();
    cpu(PS2).printer().print(&inst, &PrintContext::default(), &mut out).unwrap();
    let text = out.to_string();
    let pieces: Vec<_> = out.pieces().iter().map(|piece| (piece.kind, &text[piece.range.clone()])).collect();
    let expected =
        [(PieceKind::Mnemonic, "vsqi.xy"), (PieceKind::Register, "$vf1xy"), (PieceKind::Register, "$vi2")];
    assert_eq!(pieces, expected);
}

/// Each coprocessor that no ELF flag names, with its flags and an instruction.
const UNFLAGGED: [(&str, &str); 2] =
    [("-triple=mips -mcpu=rsp", "lqv\t$v1[0], 16($4)"), ("-triple=mips -mcpu=r3000 -mattr=+gte", "rtps")];

#[test]
fn objects_and_source_name_their_coprocessor() {
    let scratch = Scratch::new();
    for (flags, line) in UNFLAGGED {
        let object = tool!(scratch, format!("mc-asm {flags} -filetype=obj"), line).bytes();
        assert!(tool!(scratch, "mc-dis", &object).text().contains(line), "{line}");
        let source = tool!(scratch, "mc-dis --source", &object).text();
        let again = tool!(scratch, "mc-asm -triple=mips -filetype=obj", source).bytes();
        assert!(tool!(scratch, "mc-dis", again).text().contains(line), "{line}");

        let code = tool!(scratch, format!("mc-asm {flags} -filetype=bin"), line).bytes();
        let source = tool!(scratch, format!("mc-dis {flags} --input=raw --source"), &code).text();
        assert_eq!(tool!(scratch, "mc-asm -triple=mips -filetype=bin", source).bytes(), code);
    }
}

#[test]
#[ignore = "needs mips-linux-gnu binutils"]
fn the_name_of_a_coprocessor_survives_gnu_ld() {
    let scratch = Scratch::new();
    for (flags, line) in UNFLAGGED {
        tool!(scratch, format!("mc-asm {flags} -o own.o"), line).bytes();
        scratch.run("mips-linux-gnu-ld", "--fatal-warnings -e 0 own.o -o own", "").bytes();
        assert!(tool!(scratch, "mc-dis own", "").text().contains(line), "{line}");
    }
    tool!(scratch, "mc-asm -triple=mips -mcpu=rsp -o rsp.o", "nop").bytes();
    tool!(scratch, "mc-asm -triple=mips -mcpu=vr4300 -mattr=+soft-float -o main.o", "mult $2, $3").bytes();
    scratch.run("mips-linux-gnu-ld", "--fatal-warnings -e 0 rsp.o main.o -o both", "").bytes();
    assert!(tool!(scratch, "mc-dis both", "").text().contains("mult\t$2, $3"));
}
