//! Groups that the hardware cannot run: the assembler's warnings, and how lowering avoids them.

use fastrand::Rng;
use mc_core::MCInst;
use mc_object::Output;
use target_r600::modifiers::{LAST, Modify};
use target_r600::reg::{Channel, Channel::*, Gpr, Src};
use target_r600::{Clause, Generation, build};

use crate::interpreter::{LANES, Registers, Wavefront, constant};
use crate::lowering::{encoded, gpr, lowered};
use crate::{CPUS, assemble, assemble_as, ports, target};

/// A program with one clause, whose lines are parted by `/`.
fn program(clause: &str) -> String {
    format!("ALU @a, KC0[CB0:0-16]\nCF_END\na: {}\n", clause.replace(" / ", "\n"))
}

fn warnings(cpu: &str, clause: &str) -> Vec<String> {
    let (bytes, warnings) = assemble_as(Output::Flat { base: 0 }, cpu, &program(clause));
    assert!(bytes.is_some(), "{warnings:?}");
    warnings
}

#[test]
fn each_rule_has_its_warning() {
    #[rustfmt::skip]
    let cases = [
        ("rv770",   "MULADD T0.X, T1.X, T2.X, T3.X / ADD * T0.Y, T4.X, T5.X",  "no bank swizzle fits"),
        ("rv770",   "MULADD T0.X, T1.X, T2.X, T3.X / MOV * T0.Y, T4.X BS:AUTO", "no bank swizzle fits"),
        ("rv770",   "MOV T0.X, T1.X / MOV * T0.Y, T2.X",             "BS:VEC_120/SCL_212 on its second instruction"),
        ("rv770",   "MUL_LIT * T0.X, 2.5, KC0[1].X, T1.X",           "BS:VEC_021/SCL_122 on its first instruction"),
        ("rv770",   "SIN * T0.X, T1.X BS:VEC_201",                   "BS:VEC_012/SCL_210 on its first instruction"),
        ("rv770",   "MUL_LIT * T0.X, 2.5, KC0[1].X, 1.0",            "at most two constants"),
        ("cypress", "MULADD * T0.X, KC0[0].X, KC0[0].Z, KC0[1].X",   "two halves of constants"),
        ("r600",    "MULADD T0.X, C[0].X, C[0].Y, C[0].Z / ADD * T0.Y, C[0].W, C[1].X", "four channels of constants"),
        ("cypress", "DOT4 * T0.X, T1.X, T2.X",                       "DOT4 must fill all four vector slots"),
        ("cypress", "ADD_64 T0.Y, T1.X, T2.X / ADD_64 * T0.Z, T1.Y, T2.Y", "ADD_64 must fill slots X and Y"),
        ("cayman",  "SIN * T0.X, T1.X",                              "SIN must fill slots X, Y and Z"),
        ("cayman",  "MULHI T0.X, 1, 1 / MULHI T0.Y, 1, 1 / MULHI * T0.Z, 1, 1", "must fill all four slots"),
        ("cypress", "MOVA_INT AR.x, T1.X / MOV * T0.Y, T(3 + AR.x).Y+", "in the group that loads it"),
        ("cypress", "MOV * T(3 + AR.x).Y+, T0.X",                    "before its clause loads it"),
        ("cypress", "MOV * T0.X, PV.X",                              "the first of its clause"),
        ("cypress", "RECIP_IEEE * T0.X, T1.X / MOV * T2.X, PV.X",    "the result of its scalar slot is PS"),
        ("cypress", "MOV * T0.X, T1.X / MOV * T2.X, PS",             "no result in its scalar slot"),
        ("cypress", "MOV * T0.X, T1.X / ALU_NOP * T0.X / MOV * T2.X, PV.X", "no result in slot X"),
        ("cypress", "LDS_WRITE * T0.X, T1.Y / MOV * T2.X, PV.X",     "no result in slot X"),
        ("cypress", "MOV T0.Y, T1.Y / MOV * T0.X, T1.X",             "slot X follows slot Y"),
        ("cypress", "SIN T0.X, T1.X / MOV * T0.Y, T1.Y",             "slot Y follows slot T"),
        ("cypress", "MOV T3.Z, T1.X / SIN * T3.Z, T1.Y",             "T3.Z is written twice"),
        ("cypress", "MOV * T0.X, OQAP",                              "has left a result in it"),
        ("cypress", "MOV * T0.X, OQB",                               "has left a result in it"),
        ("cypress", "LDS_READ_RET * OQAP, T0.X / MOV * T0.X, OQAP / MOV * T0.X, OQA", "has left a result in it"),
        ("cypress", "MOV * T0.X, KC0[16].X",                         "such as KC0[CB0:0-32]"),
        ("cypress", "MOV * T0.X, KC1[0].X",                          "KC1[0] is read, but is not locked"),
        ("cypress", "MOV * T0.X, KC2[0].X",                          "give an ALU_EXTENDED"),
        ("cayman",  "MOV * T0.X, T1.X / MOV * T2.X, PS",             "Cayman has no scalar slot"),
    ];
    for (cpu, clause, expected) in cases {
        let found = warnings(cpu, clause);
        assert!(matches!(&found[..], [one] if one.contains(expected)), "{clause}: {found:?}");
    }
}

#[test]
fn groups_at_the_edge_of_a_rule_have_no_warning() {
    for clause in [
        "MOV T3.Z (MASKED), T1.X / SIN * T3.Z, T1.Y",
        "MOV T3.Z, T1.X Pred_sel_one / SIN * T3.Z, T1.Y Pred_sel_zero",
        "MOV T0.X, T1.X / MOV T0.W, T1.Y / MOV * T1.X, KC0[15].Z",
        "LDS_READ2_RET * OQAP, T0.X, T0.Y / MOV * T0.X, OQA / MOV * T0.X, OQAP / MOV * T0.X, OQBP",
    ] {
        assert_eq!(warnings("cypress", clause), [""; 0], "{clause}");
    }
}

#[test]
fn each_instruction_that_runs_a_clause_must_lock_its_constants() {
    let clause = "CF_END\na: ADD * T0.X, KC1[31].X, KC3[2].X";
    let once = "ALU_EXTENDED KC2[], KC3[CB1:16-32]\nALU @a, KC0[], KC1[CB0:0-32]";
    assemble("cypress", &format!("{once}\n{clause}"));
    let twice = format!("{once}\nALU @a, KC0[], KC1[CB0:0-32]\n{clause}");
    let (_, found) = assemble_as(Output::Object, "cypress", &twice);
    assert!(matches!(&found[..], [one] if one.contains("KC3[2] is read")), "{found:?}");
}

#[test]
fn auto_gives_the_bytes_of_the_swizzle_that_fits() {
    let bytes = |swizzle| {
        let clause =
            format!("MOV T0.X, T1.X / ADD T0.Y, T2.X, 2.5 BS:{swizzle} / MOV * T0.Z, T3.X BS:VEC_201");
        assemble("rv770", &program(&clause))
    };
    assert_eq!(bytes("AUTO"), bytes("VEC_120"));
}

/// llc's swizzles draw no warning. Where it changed one, the default must draw one, and `BS:AUTO` must mend it.
#[test]
fn the_rules_agree_with_llcs_choices() {
    let mut changed = 0;
    for name in ["flow-redwood", "memory-cypress", "numbers-cayman", "vertex-rv770", "vertex-cayman"] {
        let cpu = name.split_once('-').unwrap().1;
        let text = std::fs::read_to_string(mc_tests::data(&format!("r600/llc/{name}.s"))).unwrap();
        let count = |text: &str| {
            let (_, warnings) = assemble_as(Output::Object, cpu, text);
            warnings.iter().filter(|warning| !warning.contains("llc's text leaves")).count()
        };
        assert_eq!(count(&text), 0, "{name}");

        let mut groups = 0;
        let mut has_swizzle = false;
        let mut plain = String::new();
        let mut automatic = String::new();
        for line in text.lines() {
            let (instruction, swizzle) = line.split_once("BS:").unwrap_or((line, ""));
            has_swizzle |= !swizzle.is_empty();
            if line.contains(" * ") {
                groups += usize::from(std::mem::take(&mut has_swizzle));
            }
            plain += &format!("{instruction}\n");
            automatic += &format!("{instruction}{}\n", if swizzle.is_empty() { "" } else { " BS:AUTO" });
        }
        assert_eq!(count(&plain), groups, "{name}");
        assert_eq!(count(&automatic), 0, "{name}");
        changed += groups;
    }
    assert!(changed >= 10, "{changed}");
}

/// A source and its value. Most registers are in channel X, so that the ports run out.
fn random_source(random: &mut Rng, registers: &Registers, previous: &[(Src, u32)]) -> (Src, u32) {
    match random.u8(..10) {
        0 => {
            let value = random.u32(..4);
            (value.into(), value)
        }
        1 | 2 => {
            let index = random.u16(..4);
            let channel = random.usize(..4);
            (Src::buffer(0, index, Channel::ALL[channel]), constant(0, index.into(), channel as u32))
        }
        3 if !previous.is_empty() => previous[random.usize(..previous.len())],
        kind => {
            let place = 4 * random.usize(..16) + if kind < 9 { 0 } else { random.usize(..4) };
            (gpr(place).into(), registers[place])
        }
    }
}

/// Three random groups, which are run on `registers` as they are made.
fn random_groups(random: &mut Rng, generation: Generation, registers: &mut Registers) -> Vec<MCInst> {
    let mut flat = Vec::new();
    let mut previous = Vec::new();
    for _ in 0..3 {
        let before = *registers;
        let mut results = Vec::new();
        let count = random.usize(1..=if generation == Generation::Cayman { 4 } else { 5 });
        for slot in 0..count {
            let place = if slot == 4 { 4 * random.usize(8..16) } else { 4 * random.usize(..8) + slot };
            let [a, b, c] = [(); 3].map(|()| random_source(random, &before, &previous));
            let (inst, value) = match random.bool() {
                true => (build::sub_int(gpr(place), a.0, b.0), a.1.wrapping_sub(b.1)),
                false => (build::cnde_int(gpr(place), a.0, b.0, c.0), if a.1 == 0 { b.1 } else { c.1 }),
            };
            flat.push(inst.set(LAST.to((slot + 1 == count).into())));
            registers[place] = value;
            results.push((Channel::ALL.get(slot).map_or(Src::PS, |channel| Src::pv(*channel)), value));
        }
        previous = results;
    }
    flat
}

#[test]
fn crowded_groups_are_lowered_to_legal_ones_that_mean_the_same() {
    let mut random = Rng::with_seed(18);
    let mut refused = 0;
    let mut lengthened = 0;
    for cpu in CPUS.into_iter().cycle().take(400) {
        let target = target(cpu);
        let inputs: Registers = std::array::from_fn(|_| random.u32(..) * u32::from(random.bool()));
        let mut expected = inputs;
        let flat = random_groups(&mut random, target.generation(), &mut expected);
        let Ok(lowered) = target.lower(flat.clone()) else {
            refused += 1;
            continue;
        };
        let Some(Clause::Alu(groups)) = &lowered.program.steps()[0].clause else { panic!("{flat:?}") };
        assert_eq!(target.check_clause(groups), []);
        lengthened += usize::from(groups.len() > 3);
        let mut wavefront =
            Wavefront::new(target.generation(), &encoded(&target, &lowered.program), [inputs; LANES]);
        wavefront.run();
        assert_eq!(wavefront.registers[0], expected, "{cpu}: {flat:?}");
    }
    assert!(refused <= 4 && lengthened > 200, "{refused} were refused, and {lengthened} lengthened");
}

#[test]
fn the_interpreter_knows_an_illegal_group() {
    let fits = |clause| {
        let (bytes, _) = assemble_as(Output::Flat { base: 0 }, "rv770", clause);
        let words: Vec<_> =
            bytes.unwrap().as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect();
        ports::fit(Generation::R700, &words)
    };
    assert!(!fits("MOV T0.X, T1.X\nMOV * T0.Y, T2.X"));
    assert!(fits("MOV T0.X, T1.X\nMOV * T0.Y, T2.X BS:VEC_120"));
}

#[test]
fn the_scalar_slot_reads_its_register_after_its_constants() {
    let inst = build::mul_lit(Gpr::new(0, X), 2.5, Src::buffer(0, 1, X), Gpr::new(1, X));
    assert_eq!(lowered("rv770", [inst])[3], "MUL_LIT * T0.X, literal.x, KC0[1].X, T1.X, BS:VEC_021/SCL_122");
}

#[test]
fn dot_4_takes_constants() {
    let [a, c, e, g] = Channel::ALL.map(|channel| Src::buffer(0, 0, channel));
    let [b, d, f, h] = Channel::ALL.map(|channel| Src::buffer(0, 1, channel));
    let expected = [
        "MOV T0.X (MASKED), KC0[0].X,",
        "MOV T0.Y (MASKED), KC0[1].X,",
        "MOV T0.Z (MASKED), KC0[0].Y,",
        "MOV * T0.W (MASKED), KC0[1].Y,",
        "DOT4 T2.X, PV.X, PV.Y,",
        "DOT4 T2.Y (MASKED), PV.Z, PV.W,",
        "DOT4 T2.Z (MASKED), KC0[0].Z, KC0[1].Z,",
        "DOT4 * T2.W (MASKED), KC0[0].W, KC0[1].W,",
    ];
    assert_eq!(lowered("cayman", [build::dot_4(Gpr::new(2, X), a, b, c, d, e, f, g, h)])[3..], expected);
}
