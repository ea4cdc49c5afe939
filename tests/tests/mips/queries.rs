//! Descriptors, and the queries that work on any target.

use mc_core::{
    BranchTarget, Context, InstFlags as F, InstParser, InstPrinter, InstrInfo, MCInst, OperandKind,
    PrintContext, Role, TextBuf,
};
use target_mips::{MipsPrinter, op, reg};

use crate::support::cpu;

fn parsed(level: &str, text: &str) -> MCInst {
    cpu(level).parse(text, &mut Context::new()).unwrap()
}

#[test]
fn registers_read_and_written() {
    let cases = [
        ("mips32r2", "sc $2, 0($4)", "$2", "$2 $4"),
        ("mips32r2", "lwl $2, 3($4)", "$2", "$2 $4"),
        ("mips32r2", "movn $2, $3, $4", "$2", "$2 $3 $4"),
        ("mips32r2", "ins $2, $3, 4, 5", "$2", "$2 $3"),
        ("mips32r2", "madd $4, $5", "$hi $lo", "$4 $5 $hi $lo"),
        ("mips32r2", "mflo $2", "$2", "$lo"),
        ("mips32r2", "bc1t .+8", "", "$fcc0"),
        ("mips32r2", "c.eq.s $f0, $f2", "$fcc0 $fcsr", "$f0 $f2 $fcsr"),
        ("mips32r2", "mthc1 $2, $f4", "$f4", "$2 $f4"),
        ("mips32r2", "bgezal $4, .+8", "$ra", "$4"),
        ("mips32r6", "sel.s $f0, $f1, $f2", "$f0", "$f0 $f1 $f2"),
        ("mips32r6", "jialc $25, 0", "$ra", "$25"),
    ];
    for (level, text, defs, uses) in cases {
        let (subtarget, inst) = (cpu(level), parsed(level, text));
        let names = |regs: &[mc_core::Reg]| {
            let (printer, mut out) = (MipsPrinter::new(&subtarget), TextBuf::new());
            for reg in regs {
                printer.print_reg(*reg, &PrintContext::default(), &mut out).unwrap();
                out.push(b' ');
            }
            out.to_string().trim().to_owned()
        };
        assert_eq!([names(&subtarget.defs(&inst)), names(&subtarget.uses(&inst))], [defs, uses], "{text}");
    }
}

#[test]
fn forbidden_operands_are_told_from_encodable_ones() {
    for (level, text, is_predictable) in [
        ("octeon+", "exts32 $8, $9, 13, 18", true),
        ("octeon+", "exts32 $8, $9, 13, 19", false),
        ("octeon+", "cins32 $8, $9, 31, 1", false),
        ("octeon+", "cins $8, $9, 31, 31", true),
        ("mips32r6", "bltzalc $ra, .+8", false),
        ("mips32r6", "bgezalc $ra, .+8", false),
        ("mips32r6", "bgezalc $fp, .+8", true),
    ] {
        assert_eq!(cpu(level).check_predictable(&parsed(level, text)).is_ok(), is_predictable, "{text}");
    }
}

#[test]
fn micromips_has_gnu_s_default_mask_of_the_dsp_control_register() {
    let level = "mips32r2,+micromips,+dsp";
    assert_eq!(cpu(level).encode_word(&parsed(level, "wrdsp $9")), Ok(0x012f_d67c));
    assert_eq!(cpu(level).encode_word(&parsed(level, "rddsp $9")), Ok(0x012f_c67c));
}

#[test]
fn operands_decide_some_flags() {
    let flags = |level, text| cpu(level).flags(&parsed(level, text));
    assert_eq!(flags("mips32", "jr $ra"), F::RETURN | F::TERMINATOR | F::BARRIER | F::DELAY_SLOT);
    assert_eq!(
        flags("mips32", "jr $2"),
        F::BRANCH | F::INDIRECT_BRANCH | F::TERMINATOR | F::BARRIER | F::DELAY_SLOT
    );
    assert_eq!(flags("mips32", "b .+8") - flags("mips32", "beqz $2, .+8"), F::BARRIER);
    assert_eq!(flags("mips32r6", "jrc $ra"), F::RETURN | F::TERMINATOR | F::BARRIER);
    assert_eq!(flags("mips32r6", "bnezc $2, .+8"), F::BRANCH | F::TERMINATOR | F::FORBIDDEN_SLOT);
}

#[test]
fn targets_wrap_and_keep_their_region() {
    let target = |level, text, address| cpu(level).branch_target(&parsed(level, text), address);
    assert_eq!(target("mips32", "b .-8", 4), Some(BranchTarget::Address(0xffff_fffc)));
    assert_eq!(target("mips32", "jal 4096", 0x8fff_fffc), Some(BranchTarget::Address(0x9000_1000)));
    assert_eq!(target("mips64", "bnez $2, .+16", 1 << 40), Some(BranchTarget::Address((1 << 40) + 16)));
    assert_eq!(target("mips32", "jr $2", 0), None);
}

#[test]
fn operands_have_classes_sizes_roles_and_ties() {
    let (subtarget, load) = (cpu("mips64r6"), parsed("mips64r6", "lwc1 $f2, -8($sp)"));
    let info = |index| subtarget.operand_info(&load, index).unwrap();
    assert_eq!(
        [0, 1, 2].map(|index| (info(index).bits(), info(index).is_def(), info(index).role())),
        [(32, true, Role::Value), (16, false, Role::Offset), (64, false, Role::Base)]
    );
    assert_eq!(subtarget.reg_class(info(0).class().unwrap()).unwrap().name(), "fpr");
    assert_eq!(info(1).kind(), OperandKind::Immediate);

    let access = subtarget.memory_access(&load).unwrap();
    assert_eq!(
        (access.base, access.element_bytes, access.address(0, |_| 0, |_| 0x100)),
        (Some(reg::SP.into()), 4, 0xf8)
    );
    let dahi = subtarget.desc(op::DAHI).unwrap();
    assert_eq!(
        (dahi.name(), dahi.size(), dahi.operand_count(), dahi.def_count(), dahi.operands()[1].tied_to()),
        ("DAHI", 4, 3, 1, Some(0))
    );
}
