//! Single instructions through the library: builders, spellings, queries, and values that make no sense.

use fastrand::Rng;
use mc_core::{
    Arch, CodeBuf, Context, DecodeError, Decoder, Encoder, InstFlags, InstParser, InstPrinter, InstrInfo,
    MCInst, Opcode, Operand, PrintContext, Reg, RegClassId, TextBuf,
};
use target_r600::modifiers::{self, BankSwizzle, Modify, Omod, Predicate, RatOp};
use target_r600::reg::{Channel::*, Gpr, Src, Vector};
use target_r600::{ClauseKind, Syntax, build, op};

use crate::{CPUS, encode, parse, target, text};

#[test]
fn builders_give_what_the_text_says() {
    let x = Gpr::new(1, X);
    let y = Gpr::new(2, Y);
    let v = Vector::new(3);
    #[rustfmt::skip]
    let cases = [
        (build::mul(x.relative(), -Src::kcache(1, 31, W).abs(), Src::literal(Z)).set(modifiers::CLAMP).set(Omod::D2),
         "MUL NON-IEEE_SAT * T(1 + AR.x).X+ / 2.0, -|KC1[31].W|, literal.z,"),
        (build::cnde(x, y, -1, -Src::from(1)).set(Predicate::Zero).set(BankSwizzle::Vec201).set(modifiers::LAST.to(0)),
         "CNDE   T1.X, T2.Y, -1, -(1), Pred_sel_zeroBS:VEC_201"),
        (build::mov(x, Src::from(y).relative()).set(modifiers::INDEX_MODE.to(4)), "MOV * T1.X, T2.Y+, INDEX:LOOP"),
        (build::add(x, -1.0, -Src::from(1.0)),                "ADD * T1.X, (-1.0), -1.0,"),
        (build::interp_xy(x, y, Src::parameter(2, X)),        "INTERP_XY * T1.X, T2.Y, Param[2].X,  BS:VEC_210"),
        (build::lds_read2_ret(x, y).set(modifiers::LDS_OFFSET.to(33)), "LDS_READ2_RET * OQAP, T1.X, T2.Y, OFFSET:33"),
        (build::group_barrier(),                              "GROUP_BARRIER"),
        (build::cf_jump(9, 1).set(modifiers::NO_BARRIER),      "JUMP @9 POP:1 NO_BARRIER"),
        (build::cf_tex(Some(2), 40),                          "TEX 2 @40"),
        (build::mem_rat(v, x, RatOp::AddRtn, 2),              "MEM_RAT ATOMIC_ADD T3, T1.X RAT_ID:2"),
        (build::mem_scratch(v, 16).set(modifiers::COMP_MASK.to(5)), "MEM_SCRATCH T3 BASE:16 MASK:XZ"),
        (build::tex_gather4(v.swizzle(b"W_01").relative(), v, 1, 2).set(modifiers::OFFSET_Y.to(-16)),
         "TEX_GATHER4 T3.W_01+, T3.XYZW RID:1 SID:2 CT:NNNN OFFSET_Y:-16"),
        (build::vfetch(v, y, 12, 160).set(modifiers::FORMAT.to(0x30)), "VFETCH T3.XYZW, T2.Y, 12, #160 FORMAT:32_32_32_FLOAT"),
        (build::semfetch(7, x, 0, 1),                         "SEMFETCH S7.XYZW, T1.X, 0, #1"),
    ];
    let target = target("cypress");
    for (inst, expected) in cases {
        assert_eq!(text(&target, &inst), expected);
        assert_eq!(parse(&target, expected), inst, "{expected}");
    }
}

#[test]
fn llcs_text_gives_llcs_bytes_and_the_hardware_has_its_own() {
    let field = |cpu, line, at: u32, width: u32| {
        let bytes = encode(&target(cpu), &parse(&target(cpu), line));
        u64::from_le_bytes(*bytes.first_chunk().unwrap()) >> at & ((1 << width) - 1)
    };
    assert_eq!(field("cypress", "MEM_RAT ATOMIC_ADD T0, T1.X", 4, 6), 39);
    assert_eq!(field("cypress", "MEM_RAT ADD T0, T1.X", 4, 6), 7);
    assert_eq!(field("rv770", "MOVA_INT * AR.x (MASKED), T0.X", 39, 11), 0xcc);
    assert_eq!(field("rv770", "HW_MOVA_INT * AR.x (MASKED), T0.X", 39, 11), 0x18);
    assert_eq!(field("r600", "MOV * T0.X * 2.0, T0.X", 37, 3), 0b001);
    assert_eq!(field("r600", "MOV * T0.X, T0.X, OMOD:M2", 37, 3), 0b010);
    assert_eq!(field("cayman", "VTX_READ_eg T0, T0.X, 0", 26, 6), 16);
    assert_eq!(field("cayman", "VFETCH T0.XYZW, T0.X, 0, #0", 26, 6), 0);

    let llvm = target("cypress");
    let hardware = target("cypress").with_syntax(Syntax::Hardware);
    assert_eq!(text(&hardware, &parse(&llvm, "MEM_RAT ATOMIC_ADD T0, T1.X")), "MEM_RAT ADD_RTN T0, T1.X");
    assert_eq!(text(&hardware, &parse(&llvm, "END_LOOP @3")), "LOOP_END @3");
}

#[test]
fn registers_are_reported_by_channel() {
    let target = target("cypress");
    let names = |regs: &[Reg]| {
        let mut out = TextBuf::new();
        for reg in regs {
            target.print_reg(*reg, &PrintContext::default(), &mut out).unwrap();
            out.push(b' ');
        }
        out.to_string().trim_end().to_owned()
    };
    #[rustfmt::skip]
    let cases = [
        ("MULADD * T0.X, KC0[1].Y, 0.5, T(2 + AR.x).Z+ Pred_sel_one", "T0.X",      "KC0[1].Y T2.Z AR.x PredicateBit"),
        ("PRED_SETE * ExecMask,Pred,PredicateBit (MASKED), PV.X, literal.y", "PredicateBit ExecMask", "PV.X"),
        ("MOV * T(2 + AR.x).Z+, T0.X",                    "T2.Z",      "T0.X T2.Z AR.x"),
        ("MOVA_INT * AR.x (MASKED), PS",                  "AR.x",      "PS"),
        ("LDS_READ_RET * OQAP, T4.W",                     "OQAP",      "T4.W"),
        ("TEX_SAMPLE T1.X_1_, T2.WW0Y",                   "T1.X T1.Z", "T2.Y T2.W"),
        ("VTX_READ_64 T5.XY, T6.X, 8, #1",                "T5.X T5.Y", "T6.X"),
        ("MEM_RING T7 MASK:YZ TYPE:WRITE_IND INDEX_GPR:T8", "",        "T7.Y T7.Z T8.X"),
    ];
    for (line, defs, uses) in cases {
        let inst = parse(&target, line);
        assert_eq!([names(&target.defs(&inst)), names(&target.uses(&inst))], [defs, uses], "{line}");
    }
    let access = target.memory_access(&parse(&target, "VTX_READ_64 T5.XY, T6.X, 8, #1")).unwrap();
    assert_eq!((access.address(1, |_| 0, |_| 100), access.elements), (112, 2));
    let store = target.flags(&parse(&target, "MEM_RAT_CACHELESS STORE_RAW T0.X, T1.X, 1"));
    assert!(store.contains(InstFlags::MAY_STORE | InstFlags::RETURN) && !store.contains(InstFlags::MAY_LOAD));
}

#[test]
fn mistakes_in_builders_are_refused_when_encoding() {
    let x = Gpr::new(0, X);
    let v = Vector::new(0);
    let mistakes = [
        build::mov(x, x).set(modifiers::POP_COUNT.to(1)).set(modifiers::CLAMP),
        build::cf_jump(0, 8),
        build::mov(x, x).set(modifiers::FOG_MERGE),
        build::mov(x, Src::kcache(0, 32, X)),
        build::mov(x, Src::constant_file(0, X)),
        build::muladd(x, Src::from(x).abs(), x, x),
        build::mov(x, 2.5),
        build::tex_ld(v.swizzle(b"RGBA"), v, 0, 0),
        build::vtx_read_32(v.swizzle(b"YXZW"), x, 0, 0),
        build::mem_rat(v, Gpr::new(0, Y), RatOp::Add, 0),
        build::cf_alu(Some(128), 0),
    ];
    for inst in mistakes {
        let mut code = CodeBuf::new();
        assert!(target("cypress").encode(&inst, &mut code).is_err() && code == CodeBuf::new(), "{inst:?}");
    }
}

#[test]
fn short_input_is_truncated_and_not_invalid() {
    let decode = |kind, bytes: &[u8]| target("r600").decoder(kind).decode(bytes, &mut MCInst::default());
    assert_eq!(decode(ClauseKind::Fetch, &[0; 15]), Err(DecodeError::Truncated { needed: 16 }));
    assert_eq!(decode(ClauseKind::Fetch, &[0xff; 16]), Err(DecodeError::Invalid { skip: 16 }));
}

#[test]
fn hand_made_instructions_never_panic_and_encode_only_what_decodes_alike() {
    let mut random = Rng::with_seed(7);
    let opcodes: Vec<Opcode> = op::all()
        .chain([Opcode::default(), Opcode::new(Arch::R600, 0x4ff), Opcode::new(Arch::Mips, 1)])
        .collect();
    let mut encodable = 0;
    for target in CPUS.map(target).into_iter().cycle().take(40_000) {
        let mut inst = MCInst::new(opcodes[random.usize(..opcodes.len())])
            .with_modifiers((0..random.u8(..12)).fold(u64::MAX, |bits, _| bits & random.u64(..)));
        let listed = target.desc(inst.opcode()).map_or(&[][..], |desc| desc.operands());
        for place in 0..if random.u8(..8) == 0 { random.usize(..10) } else { listed.len() } {
            let class = listed.get(place).and_then(|info| info.class()).filter(|_| random.u8(..8) != 0);
            let operand = match random.u8(..12) {
                0 => Operand::Absent,
                1 => Operand::F32(random.u32(..)),
                2..6 if class.is_none() => Operand::Imm(random.i64(..) >> random.u8(..64)),
                _ => Reg::new(
                    class.unwrap_or(RegClassId::new(Arch::R600, random.u8(..7))),
                    random.u32(..) >> random.u8(8..32),
                )
                .into(),
            };
            inst.push_marked(operand, if random.u8(..6) == 0 { 1 << random.u8(..16) } else { 0 });
        }
        let printed = target.text(&inst, &PrintContext::default());
        _ = (target.defs(&inst), target.uses(&inst), target.flags(&inst), target.memory_access(&inst));
        _ = target.lower([build::mov(Gpr::new(0, X), 0), inst.clone()]);
        let mut code = CodeBuf::new();
        if target.encode(&inst, &mut code).is_ok() {
            assert_eq!(encode(&target, &parse(&target, &printed.unwrap())), code.bytes, "{inst:?}");
            encodable += 1;
        }
    }
    assert!(encodable > 500, "{encodable}");
}

#[test]
fn damaged_text_never_panics() {
    let mut random = Rng::with_seed(8);
    let lines = std::fs::read_to_string(mc_tests::data("r600/mesa.txt")).unwrap();
    let mut refused = 0;
    for line in lines.lines().cycle().take(20_000) {
        let [cpu, _, text] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let mut damaged: Vec<char> = text.chars().take(random.usize(1..3 * text.len())).collect();
        let place = random.usize(..damaged.len());
        damaged[place] = random.choice("-|+(),.@:*/[]9 Té\n".chars().collect::<Vec<_>>()).unwrap();
        let damaged = String::from_iter(damaged);
        if let Err(error) = target(cpu).parse(&damaged, &mut Context::new()) {
            assert!(
                error.span().start <= error.span().end && error.span().end <= damaged.len(),
                "{damaged}: {error}"
            );
            refused += 1;
        }
    }
    assert!(refused > 10_000);
}

#[test]
fn predicates_and_relative_operands_warn_passes() {
    let target = crate::target("cypress");
    let x = Gpr::new(1, X);
    let insts = [build::mov(x, x), build::mov(x, x).set(Predicate::One), build::mov(x.relative(), x)];
    let is_opaque = |inst| target.flags(inst).contains(mc_core::InstFlags::UNMODELED_SIDE_EFFECTS);
    assert_eq!(insts.each_ref().map(|inst| target.is_predicated(inst)), [false, true, false]);
    let has_flag = |inst| target.flags(inst).contains(mc_core::InstFlags::PREDICATED);
    assert_eq!(insts.each_ref().map(has_flag), [false, true, false]);
    assert_eq!(insts.each_ref().map(is_opaque), [false, false, true]);
}
