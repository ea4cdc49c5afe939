//! The emitter for JIT compilers, against recorded bytes, the assembler and QEMU.

use mc_core::{Context, EncodeError, Endian, InstFlags, InstrInfo, MCInst, OperandKind, Role};
use mc_tests::Scratch;
use target_mips::asm::{Assembler, Output};
use target_mips::jit::{EmitError, Emitter, Label};
use target_mips::reg::{A0, A1, A2, RA, S0, SP, T0, V0, ZERO};
use target_mips::{Abi, Subtarget, build, op};

use crate::support::{cpu, instructions};

type Emitted = Result<(), EmitError>;

const BASE: u64 = 0x7fff_7fe0;

fn emitter(name: &str) -> Emitter {
    Emitter::new(cpu(name), BASE).unwrap()
}

fn assembled(subtarget: &Subtarget, text: &str, base: u64) -> Vec<u8> {
    let text = format!(".set noreorder\n.set noat\n{text}");
    Assembler::new(subtarget)
        .assemble_at(&text, base, |name| (name == "helper").then_some(0x7fff_0000))
        .unwrap()
}

/// What [`sum`] emits.
const SUM: &str = "
    LOAD_ADDRESS $a0, table
    li $a1, 0x12345678
    blez $a2, done
    move $v0, $zero
again:
    lw $a1, 0($a0)
    addiu $a2, $a2, -1
    addu $v0, $v0, $a1
    bgtz $a2, again
    addiu $a0, $a0, 4
    jal 0x70000000
    li $a0, -2
    bal helper
    nop
    j again
    nop
done:
    jr $ra
    nop
    .align 4
table:
    .byte 1, 2, 3, 4, 5, 0, 0, 0
";

/// A function with every kind of reference.
pub fn sum(out: &mut Emitter) -> Emitted {
    let region = out.here() >> 28 << 28;
    let helper = out.label_at(out.here() >> 16 << 16)?;
    let [again, done, table] = [(); 3].map(|()| out.new_label());
    out.la(A0, table)?;
    out.li(A1, 0x1234_5678)?;
    out.emit(&build::blez(A2, done))?;
    out.emit(&build::move_(V0, ZERO))?;
    out.bind(again)?;
    out.emit(&build::lw(A1, 0, A0))?;
    out.emit(&build::addiu(A2, A2, -1))?;
    out.emit(&build::addu(V0, V0, A1))?;
    out.emit(&build::bgtz(A2, again))?;
    out.emit(&build::addiu(A0, A0, 4))?;
    out.emit(&build::jal(region))?;
    out.li(A0, -2)?;
    out.emit(&build::bal(helper))?;
    out.fill_slot()?;
    out.emit(&build::j(again))?;
    out.fill_slot()?;
    out.bind(done)?;
    out.emit(&build::jr(RA))?;
    out.fill_slot()?;
    out.fill_slot()?;
    out.align(16)?;
    out.bind(table)?;
    out.data(&[1, 2, 3, 4, 5])
}

/// Numbers of every shape that `li` tells apart, and random ones.
fn constants(count: usize) -> Vec<i64> {
    let mut rng = fastrand::Rng::with_seed(14);
    let mut numbers = Vec::new();
    for bit in 0..64 {
        let power = 1_i64 << bit;
        numbers.extend([power, power.wrapping_sub(1), power.wrapping_neg(), !power, 0xffff << bit]);
    }
    for _ in 0..count {
        let quarters = [(); 4].map(|()| [0, 0xffff, 0x8000, rng.i64(0..0x1_0000)][rng.usize(..4)]);
        numbers.push(quarters.iter().fold(0, |number, quarter| number << 16 | quarter));
        numbers.push((u64::MAX >> rng.u32(..64) << rng.u32(..64)).cast_signed());
    }
    numbers
}

#[test]
fn a_function_has_the_recorded_bytes() {
    #[rustfmt::skip]
    let words: [u32; 22] = [
        0x3c04_8000, 0x2484_8030, 0x3c05_1234, 0x34a5_5678, 0x18c0_000c, 0x0000_1025, 0x8c85_0000, 0x24c6_ffff,
        0x0045_1021, 0x1cc0_fffc, 0x2484_0004, 0x0c00_0000, 0x2404_fffe, 0x0411_dffa, 0x0000_0000, 0x0bff_dffe,
        0x0000_0000, 0x03e0_0008, 0x0000_0000, 0x0000_0000, 0x0102_0304, 0x0500_0000,
    ];
    let mut out = emitter("mips32r2");
    sum(&mut out).unwrap();
    assert_eq!(out.finish().unwrap(), words.map(u32::to_be_bytes).as_flattened());
}

#[test]
fn a_function_is_the_assemblers_after_resets_and_moves() {
    let n32 = cpu("mips64r2").with_abi(Abi::N32);
    for subtarget in [cpu("mips2"), cpu("mips32r6"), cpu("mips64r6").with_endian(Endian::Little), n32] {
        let text = SUM.replace("LOAD_ADDRESS", if subtarget.abi() == Abi::N64 { "dla" } else { "la" });
        let mut out = Emitter::new(subtarget, 0).unwrap();
        for base in [BASE, 0x7fff_0100] {
            out.reset(base).unwrap();
            sum(&mut out).unwrap();
            assert_eq!(out.finish().unwrap(), assembled(&subtarget, &text, base));
            out.move_to(base + 0x1230).unwrap();
            assert_eq!(out.finish().unwrap(), assembled(&subtarget, &text, base + 0x1230));
        }
    }
}

#[test]
fn constants_are_the_assemblers() {
    for (name, mnemonic) in [("mips1", "li"), ("mips3", "dli")] {
        let mut out = emitter(name);
        let mut text = String::new();
        for number in constants(300) {
            let number = if mnemonic == "li" { number & 0xffff_ffff } else { number };
            out.li(A0, number).unwrap();
            text += &format!("{mnemonic} $a0, {number:#x}\n");
        }
        assert_eq!(out.finish().unwrap(), assembled(&cpu(name), &text, BASE));
    }
}

#[test]
fn every_instruction_is_the_streamers() {
    let mut with_labels = 0;
    for name in ["mips64r5,+msa,+dspr3,+mips3d", "mips64r6", "octeon+"] {
        let subtarget = cpu(name);
        let mut out = emitter(name);
        let mut streamer = Assembler::new(&subtarget).streamer(Output::Flat { base: BASE });
        let labels = [(); 2].map(|()| (out.new_label(), streamer.temporary()));
        out.bind(labels[0].0).unwrap();
        streamer.label(labels[0].1).unwrap();
        for (opcode, insts) in instructions(&subtarget, 2, &mut fastrand::Rng::with_seed(1)) {
            let desc = subtarget.desc(opcode).unwrap();
            let target = desc.operands().iter().position(|info| {
                info.kind() == OperandKind::PcRelative
                    || (info.kind() == OperandKind::Immediate && info.role() == Role::Target)
            });
            for (mut inst, (label, symbol)) in insts.into_iter().zip(labels).filter(|_| opcode != op::JALX) {
                let mut streamed = inst.clone();
                if let Some(index) = target {
                    inst.set_operand(index, label);
                    streamed.set_operand(index, symbol);
                    with_labels += 1;
                }
                out.emit(&inst).unwrap();
                out.fill_slot().unwrap();
                streamer.instruction(&streamed).unwrap();
                if desc.flags().intersects(InstFlags::DELAY_SLOT | InstFlags::FORBIDDEN_SLOT) {
                    streamer.instruction(&build::nop()).unwrap();
                }
            }
        }
        out.align(8).unwrap();
        out.bind(labels[1].0).unwrap();
        streamer.align(8).unwrap();
        streamer.label(labels[1].1).unwrap();
        assert!(out.finish().unwrap() == streamer.finish().unwrap(), "{name}");
    }
    assert!(with_labels > 200, "{with_labels}");
}

#[test]
fn labels_are_bound_once_and_in_their_own_function() {
    let mut out = emitter("mips32r2");
    let label = out.new_label();
    assert_eq!(out.address(label), Err(EmitError::Unbound(label)));
    out.la(A0, label).unwrap();
    assert_eq!(out.finish(), Err(EmitError::Unbound(label)));
    out.bind(label).unwrap();
    assert_eq!(out.bind(label), Err(EmitError::BoundTwice(label)));
    assert_eq!(out.address(label), Ok(BASE + 8));

    // More resets than a 16-bit count could tell apart.
    let other = emitter("mips32r2").new_label();
    for _ in 0..70_000 {
        out.reset(BASE).unwrap();
        out.new_label();
        assert_eq!(out.bind(label), Err(EmitError::ForeignLabel));
    }
    for foreign in [label, other] {
        assert_eq!(out.address(foreign), Err(EmitError::ForeignLabel));
        assert_eq!(out.emit(&build::bal(foreign)), Err(EmitError::ForeignLabel));
        assert_eq!(out.la(A0, foreign), Err(EmitError::ForeignLabel));
    }
    assert_eq!(out.emit(&build::j(Context::new().symbol("f"))), Err(EmitError::ForeignLabel));
    let own = out.new_label();
    assert!(matches!(out.emit(&build::addiu(A0, A0, own)), Err(EmitError::Unsupported(_))));
    assert_eq!(out.finish(), Ok(&[][..]));
}

#[test]
fn targets_are_reached_or_refused() {
    let first_word = |name, from, inst: fn(Label) -> MCInst, to| {
        let mut out = Emitter::new(cpu(name), from)?;
        let label = out.label_at(to)?;
        out.emit(&inst(label))?;
        out.fill_slot()?;
        Ok(u32::from_be_bytes(*out.finish()?.first_chunk().unwrap()))
    };
    let far = |from, to| Err(EmitError::OutOfRange { from, to });
    let outside = |from, to| Err(EmitError::OutOfRegion { from, to });
    let odd = |address, multiple| Err(EmitError::Misaligned { address, multiple });
    assert_eq!(first_word("mips2", 0x2_0000, build::bal, 0x4_0000), Ok(0x0411_7fff));
    assert_eq!(first_word("mips2", 0x2_0000, build::bal, 0x4_0004), far(0x2_0000, 0x4_0004));
    assert_eq!(first_word("mips2", 0x2_0000, build::bal, 4), Ok(0x0411_8000));
    assert_eq!(first_word("mips2", 0x2_0000, build::bal, 0), far(0x2_0000, 0));
    assert_eq!(first_word("mips2", 0, build::bal, 0x102), odd(0x102, 4));
    assert_eq!(first_word("mips3", 0, build::bal, 1 << 32), far(0, 1 << 32));
    assert_eq!(first_word("mips32r6", 0, build::bc, 0x800_0004), far(0, 0x800_0004));
    assert_eq!(first_word("mips64r6", 4, |to| build::ldpc(A0, to), 0x10), Ok(0xec98_0002));
    assert_eq!(first_word("mips64r6", 4, |to| build::ldpc(A0, to), 0x14), odd(0x14, 8));
    // A jump's region is that of its delay slot.
    assert_eq!(first_word("mips2", 0xfff_fffc, build::j, 0x1000_0010), Ok(0x0800_0004));
    assert_eq!(first_word("mips2", 0xfff_fffc, build::j, 0x10), outside(0xfff_fffc, 0x10));
    assert_eq!(first_word("mips2", BASE, |_| build::jal(0x40_0000), 0), outside(BASE, 0x40_0000));
    assert_eq!(first_word("mips2", 0x8000_0000, build::j, 0xffff_ffff_8000_0010), Ok(0x0800_0004));
    assert_eq!(first_word("mips2", 0, build::j, 0x11), odd(0x11, 4));
    assert_eq!(first_word("mips32r2", 0, build::jalx, 0x11), Ok(0x7400_0004));
    assert!(matches!(first_word("mips32r2", 0, build::jalx, 0x10), Err(EmitError::Unsupported(_))));
    assert_eq!(first_word("mips2", 2, build::j, 0), odd(2, 4));
    assert_eq!(first_word("mips2", 0xffff_fffc, build::j, 0), Err(EmitError::DoesNotFit(0x1_0000_0004)));
}

#[test]
fn what_does_not_fit_is_refused_and_leaves_no_bytes() {
    let mut out = emitter("mips32r6");
    for value in [1 << 32, -(1 << 31) - 1, u64::MAX.into()] {
        assert_eq!(out.li(A0, value), Err(EmitError::DoesNotFit(value)));
    }
    assert_eq!(out.la(A0, 1_u64 << 32), Err(EmitError::DoesNotFit(1 << 32)));
    assert_eq!(emitter("mips3").li(A0, 1_i128 << 64), Err(EmitError::DoesNotFit(1 << 64)));
    assert!(matches!(
        out.emit(&build::ld(A0, 0, SP)),
        Err(EmitError::Encode(EncodeError::Unavailable { .. }))
    ));
    // This opcode of microMIPS is spelled as a standard one is, and has another field.
    assert!(out.emit(&build::addiupc23(A0, 0)).is_err());
    assert!(matches!(out.align(12), Err(EmitError::Unsupported(_))));
    assert_eq!(out.size(), 0);
    out.align(16).unwrap();
    assert_eq!(out.move_to(8), Err(EmitError::Misaligned { address: 8, multiple: 16 }));
    assert!(matches!(Emitter::new(cpu("mips32r2,+micromips"), 0), Err(EmitError::Unsupported(_))));
}

#[test]
fn slots_take_only_what_the_hardware_does() {
    for (branch, takes_several) in [(build::bgez(A0, 8), false), (build::bnezc(A0, 8), true)] {
        let mut out = emitter("mips32r6");
        out.emit(&branch).unwrap();
        for inst in [build::bc(8), build::jr(RA), build::eret(), build::pause(), build::nal()] {
            assert_eq!(out.emit(&inst), Err(EmitError::InSlot), "{inst:?}");
        }
        assert_eq!(out.data(&[0; 4]), Err(EmitError::InSlot));
        assert_eq!(out.finish(), Err(EmitError::EmptySlot));
        assert_eq!(out.li(A0, 0x12345), if takes_several { Ok(()) } else { Err(EmitError::InSlot) });
        out.emit(&build::teq(A0, ZERO, 7)).unwrap();
        assert_eq!(out.finish().unwrap().len(), if takes_several { 16 } else { 8 });
    }
}

/// Emits a program that writes many constants and addresses to its output, and gives what they must be.
fn reporting_program(out: &mut Emitter, abi: Abi) -> Result<Vec<u64>, EmitError> {
    let is_wide = abi == Abi::N64;
    let size = if is_wide { 8 } else { 4 };
    let [write, exit] = if is_wide { [5001, 5058] } else { [4004, 4001] };
    let numbers = constants(500);
    let report = out.new_label();

    // Each block jumps to the next in a shuffled order, so about half of the references look forward.
    let blocks: Vec<_> = (0..=numbers.len()).map(|_| out.new_label()).collect();
    let mut order: Vec<usize> = (0..numbers.len()).collect();
    fastrand::Rng::with_seed(3).shuffle(&mut order);
    out.emit(&build::j(blocks[0]))?;
    out.fill_slot()?;
    for index in order {
        let next = blocks[index + 1];
        out.bind(blocks[index])?;
        out.li(T0, if is_wide { numbers[index] } else { numbers[index] & 0xffff_ffff })?;
        out.emit(&build::jal(report))?;
        out.fill_slot()?;
        out.la(T0, next)?;
        out.emit(&build::jal(report))?;
        out.emit(&build::move_(S0, T0))?;
        out.emit(&[build::j(next), build::jr(S0), build::bne(S0, ZERO, next)][index % 3])?;
        out.fill_slot()?;
    }
    out.bind(blocks[numbers.len()])?;
    out.li(A0, 0)?;
    out.li(V0, exit)?;
    out.emit(&build::syscall(0))?;

    out.bind(report)?;
    out.emit(&if is_wide { build::sd(T0, 0, SP) } else { build::sw(T0, 0, SP) })?;
    out.li(A0, 1)?;
    out.emit(&build::move_(A1, SP))?;
    out.li(A2, size)?;
    out.li(V0, write)?;
    out.emit(&build::syscall(0))?;
    out.emit(&build::jr(RA))?;
    out.fill_slot()?;

    let mut expected = Vec::new();
    for (number, next) in numbers.iter().zip(&blocks[1..]) {
        expected.extend([number.cast_unsigned(), out.address(*next)?]);
    }
    Ok(expected)
}

#[test]
#[ignore = "needs QEMU"]
fn emitted_code_runs() {
    let scratch = Scratch::new();
    for (triple, base) in [
        ("mips", 0x40_7000),
        ("mipsel", 0x1234_0000),
        ("mips64", 0x1_2000_7000),
        ("mips64el", 0x80_8000_7000),
    ] {
        let subtarget = Subtarget::new(triple).unwrap();
        let mut out = Emitter::new(subtarget, base).unwrap();
        let expected = reporting_program(&mut out, subtarget.abi()).unwrap();

        let mut file = Assembler::new(&subtarget).streamer(Output::Executable { base });
        let start = file.symbol("__start");
        file.label(start).unwrap();
        file.bytes(out.finish().unwrap()).unwrap();
        scratch.write("t", file.finish().unwrap());
        scratch.run("chmod", "+x t", "").bytes();

        let size = if subtarget.abi() == Abi::N64 { 8 } else { 4 };
        let stored = |value: &u64| match subtarget.endian() {
            Endian::Big => value.to_be_bytes()[8 - size..].to_vec(),
            Endian::Little => value.to_le_bytes()[..size].to_vec(),
        };
        let expected: Vec<u8> = expected.iter().flat_map(stored).collect();
        assert!(scratch.run(format!("qemu-{triple}"), "t", "").bytes() == expected, "{triple}");
    }
}
