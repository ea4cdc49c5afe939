//! Which instructions may be moved into a delay slot, against GNU as, whose answers are recorded.
//!
//! A recorded line names a CPU, and then the opcodes that GNU as leaves in front of a jump.

use mc_core::{Decoder, InstFlags, InstPrinter, InstrInfo, MCInst, Operand, PrintContext};
use mc_object::elf::read::Elf;
use mc_tests::{Scratch, check_recording};
use target_mips::asm::{Assembler, Output};
use target_mips::{Subtarget, build, op, reg};

use crate::support::{EXTENDED, built, cpu, gnu_flags, instructions};

/// GNU as lacks the last of `EXTENDED`.
const CPUS: [&str; 4] = [EXTENDED[0], EXTENDED[1], EXTENDED[2], EXTENDED[3]];

/// Each instruction and its jump get this many bytes.
const ROOM: usize = 32;

/// For each opcode that is no branch, an instruction that does not get in the way of `jr $k0`.
fn samples(subtarget: &Subtarget) -> Vec<MCInst> {
    let is_suitable = |inst: &MCInst| {
        let flags = subtarget.flags(inst);
        let is_jump = flags.contains(InstFlags::RETURN) && !flags.contains(InstFlags::UNMODELED_SIDE_EFFECTS);
        let transfers = flags.intersects(InstFlags::BRANCH | InstFlags::CALL | InstFlags::DELAY_SLOT);
        // GNU as takes narrower numbers in a few instructions, and `sigrie` only with one.
        let last = inst.operands().last().and_then(Operand::imm).unwrap_or(1);
        let is_in_gnu = (0..64).contains(&last) && *inst != build::sigrie(0);
        let is_allowed = is_in_gnu && subtarget.check_predictable(inst).is_ok();
        is_allowed && !is_jump && !transfers && !subtarget.defs(inst).contains(&reg::K0.into())
    };
    let mut by_opcode = instructions(subtarget, 20, &mut fastrand::Rng::with_seed(7));
    // GNU as lacks it on an Octeon.
    by_opcode.remove(&op::COP0);
    by_opcode.into_values().filter_map(|insts| insts.into_iter().find(is_suitable)).collect()
}

/// The opcodes that `assemble` leaves in front of a jump.
fn left_in_place(name: &str, assemble: impl Fn(&str) -> Vec<u8>) -> String {
    let subtarget = cpu(name);
    let samples = samples(&subtarget);
    let printer = subtarget.printer();
    let mut source = String::from(".set noat\n");
    for (place, inst) in samples.iter().enumerate() {
        let text = printer.text(inst, &PrintContext::default()).unwrap();
        source += &format!(".org {}; {text}; jr $26\n", ROOM * place);
    }
    let object = assemble(&source);
    let object = Elf::parse(&object).unwrap();

    let decoder = subtarget.decoder();
    let mut line = String::from(name);
    for (inst, room) in samples.iter().zip(object.section(".text").unwrap().data.chunks(ROOM)) {
        let mut first = MCInst::default();
        let is_moved = decoder.decode(room, &mut first).is_ok()
            && subtarget.flags(&first).contains(InstFlags::DELAY_SLOT);
        if !is_moved {
            line += " ";
            line += subtarget.desc(inst.opcode()).unwrap().name();
        }
    }
    line + "\n"
}

#[test]
#[ignore = "needs mips-linux-gnu binutils"]
fn gnu_as_still_leaves_the_recorded_instructions_in_place() {
    let scratch = Scratch::new();
    let answers = CPUS.map(|name| {
        left_in_place(name, |source| {
            scratch.run("mips-linux-gnu-as", &format!("-W -O2 {} -o t.o", gnu_flags(name)), source).bytes();
            scratch.read("t.o")
        })
    });
    check_recording("mips/slots.txt", &answers.concat());
}

#[test]
fn we_leave_in_place_what_gnu_as_does() {
    let recording = std::fs::read_to_string(mc_tests::data("mips/slots.txt")).unwrap();
    assert_eq!(recording.lines().count(), CPUS.len());
    for (name, theirs) in CPUS.into_iter().zip(recording.lines()) {
        let assembler = Assembler::new(&cpu(name)).with_filled_delay_slots(true);
        let ours = left_in_place(name, |source| built(&assembler, source, Output::Object));
        // GNU as moves these in microMIPS, though the manual leaves them unpredictable in a slot.
        let is_careful = |opcode: &&str| {
            name.contains("micromips") && ["PAUSE", "LDP", "SDP", "LDM", "SDM"].contains(opcode)
        };
        let ours: Vec<&str> = ours.split_whitespace().filter(|opcode| !is_careful(opcode)).collect();
        assert_eq!(ours.join(" "), theirs);
    }
}
