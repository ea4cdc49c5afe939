//! What a streamer makes of a jump's address, and of what belongs to another streamer.

use mc_core::{
    BinaryOp, BranchTarget, CodeBuf, Context, Encoder, InstParser, InstPrinter, InstrInfo, MCInst,
    PrintContext, SymbolId,
};
use mc_object::{Binding, Section, Streamer};
use target_mips::asm::{Assembler, MipsBackend, Output};
use target_mips::{Subtarget, build, reg, specifier};

fn mips(features: &str) -> Subtarget {
    Subtarget::new("mips").unwrap().with_features(features).unwrap()
}

/// The word of `inst` at `base`, or the message that refuses it.
fn streamed(subtarget: &Subtarget, inst: &MCInst, base: u64) -> Result<u32, String> {
    let mut out = Assembler::new(subtarget).streamer(Output::Flat { base });
    out.instruction(inst).map_err(|error| error.to_string())?;
    let bytes = out.finish().map_err(|errors| errors.to_string())?;
    Ok(u32::from_be_bytes(*bytes.first_chunk().unwrap()))
}

#[test]
fn a_jump_goes_to_its_address_or_is_refused() {
    const TARGET: u32 = 0x8000_2000;
    for (features, built, mnemonic, word) in [
        ("", build::j(TARGET), "j", 0x0800_0800),
        ("", build::jal(TARGET), "jal", 0x0c00_0800),
        ("", build::jalx(TARGET), "jalx", 0x7400_0800),
        ("+micromips", build::jal(TARGET), "jal", 0xf400_1000),
        ("+micromips", build::jals(TARGET), "jals", 0x7400_1000),
        ("+micromips", build::jalx(TARGET), "jalx", 0xf000_0800),
    ] {
        let subtarget = mips(features);
        let text = format!("{mnemonic}\t0x80002000");
        assert_eq!(subtarget.parse(&text, &mut Context::new()).as_ref(), Ok(&built));
        assert_eq!(subtarget.branch_target(&built, 0), Some(BranchTarget::Address(TARGET.into())));
        assert_eq!(subtarget.printer().text(&built, &PrintContext::default().at(0)), Ok(text));

        let mut code = CodeBuf::new();
        subtarget.encode(&built, &mut code).unwrap();
        assert_eq!((&code.bytes[..], code.fixups.len()), (&u32::to_be_bytes(word)[..], 0));
        assert_eq!(streamed(&subtarget, &built, 0x8000_1000), Ok(word));
        for elsewhere in [0x1000, 0x8fff_fffc, 0x9000_1000] {
            assert!(streamed(&subtarget, &built, elsewhere).unwrap_err().contains("region"));
        }

        let mut decoded = MCInst::default();
        subtarget.decoder().decode_word(word, &mut decoded).unwrap();
        for anywhere in [0x1000, 0x9000_1000] {
            assert_eq!(streamed(&subtarget, &decoded, anywhere), Ok(word));
        }
    }
}

#[test]
fn a_jump_s_address_has_the_width_of_the_abi() {
    let kernel = build::jal(0xffff_ffff_8000_2000_u64);
    let n64 = Subtarget::new("mips64").unwrap();
    assert_eq!(streamed(&n64, &kernel, 0xffff_ffff_8000_1000), Ok(0x0c00_0800));
    assert!(streamed(&n64, &kernel, 0x8000_1000).is_err());
    assert_eq!(streamed(&mips(""), &kernel, 0x8000_1000), Ok(0x0c00_0800));
    assert!(streamed(&mips(""), &build::jal(0x1_8000_2000_u64), 0x8000_1000).is_err());
    assert!(streamed(&mips(""), &build::jal(0x8000_2002_u32), 0x8000_1000).is_err());
    assert!(mips("").parse("jal 0x180002000", &mut Context::new()).is_err());
}

#[test]
fn a_symbol_of_another_streamer_is_an_error() {
    type Out = Streamer<MipsBackend>;
    let mistakes: [fn(&mut Out, SymbolId); 7] = [
        |out, foreign| _ = out.instruction(&build::b(foreign)),
        |out, foreign| _ = out.instruction(&build::jal(foreign)),
        |out, foreign| {
            let high = out.specified(&specifier::HI, foreign);
            _ = out.instruction(&build::lui(reg::V0, high));
        },
        |out, foreign| {
            let sum = out.binary(BinaryOp::Add, foreign, 4);
            _ = out.value(sum, 4);
        },
        |out, foreign| out.set_binding(foreign, Binding::Global),
        |out, foreign| out.set_size(foreign, 4),
        |out, foreign| {
            let mut section = Section::new(".text.grouped");
            section.group = Some(foreign);
            _ = out.section(section);
        },
    ];
    let assembler = Assembler::new(&mips(""));
    for output in [Output::Object, Output::Flat { base: 0 }, Output::Text(Default::default())] {
        for (place, mistake) in mistakes.iter().enumerate() {
            // Both labels are the first of their streamer.
            let foreign = assembler.streamer(output).temporary();
            let mut out = assembler.streamer(output);
            let own = out.temporary();
            assert!(out.label(foreign).is_err());
            out.label(own).unwrap();
            mistake(&mut out, foreign);
            let message = out.finish().err().map(|errors| errors.to_string()).unwrap_or_default();
            assert!(message.contains("another streamer"), "mistake {place}: {message}");
        }
    }
}

#[test]
fn an_expression_of_another_streamer_is_an_error() {
    let assembler = Assembler::new(&mips(""));
    let foreign = assembler.streamer(Output::Object).specified(&specifier::HI, 0x10000);
    let mut out = assembler.streamer(Output::Object);
    out.specified(&specifier::HI, 0x20000);
    out.instruction(&build::lui(reg::V0, foreign)).unwrap();
    assert!(out.finish().is_err());
}
