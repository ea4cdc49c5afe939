//! A target that supplies only descriptors gets the other queries from their roles.

use mc_core::{
    Arch, BranchTarget, InstFlags, InstrInfo, MCInst, MCInstrDesc, Opcode, OperandInfo, OperandKind, Reg,
    RegClass, RegClassId, RegKind, Role, SymbolId,
};

const GENERAL: RegClassId = RegClassId::new(Arch::Other, 0);
const VALUE: OperandInfo = OperandInfo::register("value", GENERAL);
const BASE: OperandInfo = OperandInfo::register("base", GENERAL).with_role(Role::Base);
const INDEX: OperandInfo = OperandInfo::register("index", GENERAL).with_role(Role::Index);
const VARIABLE: OperandInfo = OperandInfo::new("variable", OperandKind::Symbol).with_role(Role::Variable);
const NUMBER: OperandInfo = OperandInfo::new("number", OperandKind::Immediate);
const DISTANCE: OperandInfo = OperandInfo::new("distance", OperandKind::PcRelative);

static ROWS: [MCInstrDesc; 7] = [
    MCInstrDesc::new("BRANCH").with_operands(&[DISTANCE.with_role(Role::Target)]),
    MCInstrDesc::new("JUMP").with_operands(&[NUMBER.with_role(Role::Target)]),
    MCInstrDesc::new("LOAD")
        .with_operands(&[VALUE.written(), BASE, NUMBER.with_role(Role::Offset)])
        .with_flags(InstFlags::MAY_LOAD),
    MCInstrDesc::new("STORE_BYTE")
        .with_operands(&[VALUE.with_bits(8), VARIABLE, BASE, INDEX])
        .with_flags(InstFlags::MAY_STORE),
    MCInstrDesc::new("LOAD_NEAR")
        .with_operands(&[VALUE.written(), DISTANCE.with_role(Role::Offset)])
        .with_flags(InstFlags::MAY_LOAD),
    MCInstrDesc::new("ADDRESS").with_operands(&[VALUE.written(), BASE]),
    MCInstrDesc::new("ADD").with_operands(&[VALUE.updated(), NUMBER]),
];

struct Outside;

impl InstrInfo for Outside {
    fn desc(&self, opcode: Opcode) -> Option<&MCInstrDesc> {
        ROWS.get(opcode.index_in(Arch::Other))
    }

    fn reg_class(&self, id: RegClassId) -> Option<RegClass> {
        (id == GENERAL).then_some(RegClass::new("general", 32, RegKind::Scalar))
    }
}

fn inst(name: &str) -> MCInst {
    MCInst::new(Opcode::new(Arch::Other, ROWS.iter().position(|row| row.name() == name).unwrap() as u16))
}

fn r(number: u32) -> Reg {
    Reg::new(GENERAL, number)
}

#[test]
fn branch_targets_follow_from_roles() {
    let target = |inst: MCInst| Outside.branch_target(&inst, 0x100);
    let label = SymbolId::from_index(3);
    assert_eq!(target(inst("BRANCH").with(-8)), Some(BranchTarget::Address(0xf8)));
    assert_eq!(target(inst("JUMP").with(0x40)), Some(BranchTarget::Address(0x40)));
    assert_eq!(target(inst("BRANCH").with(label)), Some(BranchTarget::Symbol(label)));
    assert_eq!(target(inst("ADD").with(r(1)).with(8)), None);
}

#[test]
fn memory_accesses_follow_from_roles() {
    let bytes = |inst: &MCInst| {
        let access = Outside.memory_access_at(inst, 0x7000)?;
        Some(access.bytes(|_| 0x5000, |reg| 0x100 * u64::from(reg.index())))
    };
    let load = inst("LOAD").with(r(1)).with(r(2)).with(-0x204);
    assert_eq!(bytes(&load), Some((0xffff_fffc, 4)));
    assert_eq!(Outside.memory_access(&load), Outside.memory_access_at(&load, 0));

    let store = inst("STORE_BYTE").with(r(1)).with(SymbolId::from_index(0)).with(r(2)).with(r(3));
    assert_eq!(bytes(&store), Some((0x5500, 1)));
    assert_eq!(bytes(&inst("ADDRESS").with(r(1)).with(r(2))), Some((0x200, 0)));
    assert_eq!(bytes(&inst("ADD").with(r(1)).with(8)), None);

    let near = inst("LOAD_NEAR").with(r(1)).with(16);
    assert_eq!(Outside.memory_access(&near), None);
    assert_eq!(bytes(&near), Some((0x7010, 4)));
}

#[test]
fn outside_targets_refuse_each_others_opcodes_and_registers() {
    let archs = [Arch::Other, Arch::Mips, Arch::named("first"), Arch::named("second"), Arch::named("")];
    for own in archs {
        let opcode = Opcode::new(own, 7);
        let inst = MCInst::new(opcode).with(Reg::new(RegClassId::new(own, 3), Reg::MAX_INDEX - 1));
        let class = inst.reg(0).unwrap().class();
        assert_eq!((opcode.arch(), class.arch()), (own, own));
        for other in archs {
            assert_eq!(opcode.index_in(other) <= usize::from(u16::MAX), own == other);
            assert_eq!(class.index_in(other) < 32, own == other);
        }
    }
}

#[test]
fn debug_shows_the_name_of_every_opcode() {
    let opcodes: [(&str, Vec<Opcode>); 4] = [
        ("mips", target_mips::op::all().collect()),
        ("nvptx64", target_nvptx::op::all().collect()),
        ("r600", target_r600::op::all().collect()),
        ("hsail64", target_hsail::op::all().collect()),
    ];
    for (triple, opcodes) in opcodes {
        let target = mc_targets::Target::new(triple).unwrap();
        for opcode in opcodes {
            let name = target.info().desc(opcode).unwrap().name();
            assert_eq!(format!("{:?}", MCInst::new(opcode)), format!("<MCInst {name}>"));
        }
    }
    assert_eq!(format!("{:?}", inst("JUMP")), "<MCInst Other#1>");
}

#[test]
fn one_call_reads_a_register_or_a_number() {
    let long = inst("ADD").with(r(1)).with(8).with(0).with(0).with(r(2)).with(9);
    assert_eq!([0, 1, 4, 6].map(|index| long.reg(index)), [Some(r(1)), None, Some(r(2)), None]);
    assert_eq!([0, 1, 5, 6].map(|index| long.imm(index)), [None, Some(8), Some(9), None]);
}
