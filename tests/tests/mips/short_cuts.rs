//! The quick ways to decode and to print give what the general ones do.

use mc_core::{
    DecodeError, Decoder, Endian, InstPrinter, InstrInfo, MCInst, Operand, OperandInfo, PrintContext, Reg,
    SubtargetInfo, TextBuf,
};
use target_mips::{MipsPrinter, PrintOptions, op, reg};

use crate::support::{CONSOLES, EXTENDED, cpu, words};

fn processors() -> impl Iterator<Item = &'static str> {
    ["mips1", "mips32r2", "mips32r2,+mips16"].into_iter().chain(EXTENDED).chain(CONSOLES)
}

#[test]
fn a_run_decodes_as_its_instructions_do_one_by_one() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut words = words(&mut rng);
    rng.shuffle(&mut words);
    let code: Vec<u8> = words.iter().take(8_000).flat_map(|word| word.to_be_bytes()).collect();
    for (name, endian) in processors().flat_map(|name| [(name, Endian::Big), (name, Endian::Little)]) {
        let decoder = cpu(name).with_endian(endian).decoder();
        // A run is taken in blocks of 256 instructions, and may end inside one.
        for length in (0..6).chain(508..518).chain(1020..1030).chain([code.len()]) {
            let bytes = &code[..length];
            let mut run = Vec::new();
            let mut end = 0;
            let outcome = decoder.decode_each(bytes, |range, inst| {
                assert_eq!(range.start, std::mem::replace(&mut end, range.end));
                let invalid = DecodeError::Invalid { skip: range.len() as u8 };
                run.push((range.start, inst.cloned().ok_or(invalid)));
            });
            match outcome {
                Ok(()) => assert_eq!(end, length),
                Err(truncated) => run.push((end, Err(truncated))),
            }
            assert!(run.into_iter().eq(decoder.decode_all(bytes)), "{name} {endian:?} {length}");
        }
    }
}

/// Often one that an alias leaves out, and sometimes one that is wrong or at a limit of the quick way.
fn operand(info: &OperandInfo, rng: &mut fastrand::Rng) -> Operand {
    let numbers = [1, -1, 31, 999, -1000, 0x7fff, 0x8000, 1 << 16, -255_999, 256_000, 1 << 32, i64::MIN];
    match (info.class(), rng.u8(..16)) {
        (_, 0) => rng.choice([Operand::Absent, reg::ZERO.into(), reg::F0.into(), Operand::Imm(0)]).unwrap(),
        (Some(class), 1) => Reg::new(class, rng.choice([4, 8, 32, 256, 1 << 16, 1 << 31]).unwrap()).into(),
        (Some(class), 2..9) => Reg::new(class, 0).into(),
        (Some(class), 9..11) => Reg::new(class, 31).into(),
        (Some(class), _) => Reg::new(class, rng.u32(..32)).into(),
        (None, ..7) => Operand::Imm(0),
        (None, _) => Operand::Imm(rng.choice(numbers).unwrap()),
    }
}

#[test]
fn text_is_the_same_with_and_without_its_pieces() {
    let mut rng = fastrand::Rng::with_seed(4);
    let styles =
        [PrintOptions::empty(), PrintOptions::LLVM | PrintOptions::ABI_NAMES, PrintOptions::NO_ALIASES];
    let contexts = [PrintContext::default(), PrintContext::default().at(0x8000_1000)];
    for (name, style) in processors().flat_map(|name| styles.map(|style| (name, style))) {
        let subtarget = cpu(name);
        let printer = MipsPrinter::with_options(&subtarget, style);
        let mut printed = 0;
        for opcode in op::all() {
            let Some(desc) = subtarget.desc(opcode).filter(|desc| desc.is_available(subtarget.features()))
            else {
                continue;
            };
            for round in 0..24 {
                let mut inst = MCInst::new(opcode);
                desc.operands().iter().for_each(|info| inst.push(operand(info, &mut rng)));
                if round == 0 {
                    inst.push(Operand::Absent);
                }
                // Only the general way marks pieces.
                let [quick, general] = [TextBuf::new(), TextBuf::with_pieces()].map(|mut out| {
                    out.push_str("before ");
                    printer.print(&inst, &contexts[round % 2], &mut out).map(|()| out.to_string())
                });
                assert_eq!(quick, general, "{name} {style:?} {inst:?}");
                printed += usize::from(quick.is_ok());
            }
        }
        assert!(printed > 1_000, "{name}: {printed}");
    }
}
