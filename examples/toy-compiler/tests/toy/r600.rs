use std::collections::HashMap;

use mc_core::{InstPrinter, InstrInfo, MCInst, Operand, PrintContext, Reg};
use mc_object::Output;
use mc_tests::Scratch;
use target_r600::modifiers::{COMP_MASK, END_OF_PROGRAM, POP_COUNT, UPDATE_EXEC_MASK};
use target_r600::reg::{Channel, Gpr, Src};
use target_r600::{Clause, Outline, PROGRAM_ALIGNMENT, Program, Subtarget, mark, op};
use toy_compiler::backend::r600::compile;

use crate::{arguments, check_memory, launches, memory, with_kernels};

const GROUP: u32 = 16;

#[test]
fn objects_disassemble_and_reassemble_exactly() {
    let scratch = Scratch::new();
    let [object, source, again] =
        ["k.o", "k.s", "again.o"].map(|name| scratch.path(name).display().to_string());
    for program in with_kernels(20, false) {
        scratch.write("k.o", compile(&program, Output::Object).unwrap());
        assert_eq!(mc_tools::mc_dis(["mc-dis", "--source", &object, "-o", &source]), 0);
        let text = String::from_utf8(scratch.read("k.s")).unwrap();
        let code = text.split(".AMDGPU.config").next().unwrap();
        assert!(code.contains("STORE_RAW") && !code.contains(".long") && !code.contains(".byte"), "{text}");
        assert_eq!(mc_tools::mc_asm(["mc-asm", "-triple=r600", &source, "-o", &again]), 0);
        assert!(scratch.read("again.o") == scratch.read("k.o"));
    }
}

#[test]
fn the_decoded_kernels_compute_what_the_interpreter_does() {
    let gpu = Subtarget::default().with_cpu("cypress").unwrap();
    for program in with_kernels(30, false) {
        let code = compile(&program, Output::Flat { base: 0 }).unwrap();
        let mut kernels = HashMap::new();
        let mut start = 0;
        for kernel in program.kernels() {
            kernels.insert(&kernel.name, Program::decode(&gpu, &code[start..]).unwrap());
            start += Outline::new(&gpu, &code[start..]).size().next_multiple_of(PROGRAM_ALIGNMENT);
        }
        for launch in launches(&program) {
            let constants = [&[0, 0, 0, 0, 0, 0, GROUP, 1, 1], &arguments(&program, &launch)[..]].concat();
            let mut memory = memory(&launch.before);
            for thread in 0..launch.threads {
                let cached =
                    |word: usize| Src::kcache(0, word as u8 / 4, Channel::ALL[word % 4]).reg().unwrap();
                let mut registers: HashMap<_, _> =
                    constants.iter().enumerate().map(|(word, &value)| (cached(word), value)).collect();
                registers.extend(
                    [0, 1, -1].map(|value| (Src::from(value).reg().unwrap(), i32::cast_unsigned(value))),
                );
                registers
                    .extend([0.5f32, 1.0].map(|value| (Src::from(value).reg().unwrap(), value.to_bits())));
                registers.extend([(x_of(0), thread % GROUP), (x_of(1), thread / GROUP)]);
                let mut lane =
                    Lane { gpu, registers, memory: &mut memory, is_active: true, stack: Vec::new() };
                lane.run(&kernels[&program.functions[launch.kernel].name]);
            }
            check_memory(&program, &launch, &memory);
        }
    }
}

fn x_of(number: u32) -> Reg {
    Gpr::new(number as u8, Channel::X).reg()
}

/// A wavefront of one thread. It knows only the instructions that the back end and lowering use.
struct Lane<'a> {
    gpu: Subtarget,
    registers: HashMap<Reg, u32>,
    memory: &'a mut [u32],
    is_active: bool,
    /// What each push saved; `None` for a loop.
    stack: Vec<Option<bool>>,
}

impl Lane<'_> {
    fn run(&mut self, program: &Program) {
        let mut next = 0;
        loop {
            let step = &program.steps()[next];
            let inst = &program.steps()[next].inst;
            let target = || inst.imm(0).unwrap() as usize;
            let pops = POP_COUNT.get(inst).unwrap_or(0);
            next += 1;
            match inst.opcode() {
                op::CF_ALU_PUSH_BEFORE => self.stack.push(Some(self.is_active)),
                op::CF_JUMP | op::CF_ELSE => {
                    self.is_active ^= inst.opcode() == op::CF_ELSE;
                    if !self.is_active {
                        self.pop(pops);
                        next = target();
                    }
                }
                op::CF_POP => self.pop(pops),
                op::CF_LOOP_START_DX10 => self.stack.push(None),
                op::CF_LOOP_END => next = target(),
                // It names the loop's end, which the last thread to leave falls through.
                op::CF_LOOP_BREAK => {
                    while self.stack.pop().unwrap().is_some() {}
                    next = target() + 1;
                }
                op::MEM_RAT_CACHELESS => {
                    assert_eq!(COMP_MASK.get(inst), Some(1));
                    let data = x_of(inst.reg(0).unwrap().index());
                    self.memory[self.source(inst, 1, &[]) as usize] = self.registers[&data];
                }
                op::CF_END => {}
                _ => assert!(step.clause.is_some(), "{inst:?} is not simulated"),
            }
            if let Some(clause) = &step.clause {
                self.clause(clause);
            }
            self.pop((inst.opcode() == op::CF_ALU_POP_AFTER).into());
            if inst.opcode() == op::CF_END || END_OF_PROGRAM.get(inst) == Some(1) {
                return assert!(self.is_active && self.stack.is_empty());
            }
        }
    }

    fn pop(&mut self, count: i64) {
        for _ in 0..count {
            self.is_active = self.stack.pop().unwrap().unwrap();
        }
    }

    fn clause(&mut self, clause: &Clause) {
        assert!(self.is_active);
        match clause {
            Clause::Fetch(fetches) => fetches.iter().for_each(|inst| {
                assert_eq!(inst.opcode(), op::VTX_READ_32);
                self.write(inst, self.memory[self.source(inst, 1, &[]) as usize / 4]);
            }),
            Clause::Alu(groups) => groups.iter().for_each(|group| {
                let [inst] = group.insts() else { panic!("the back end does not schedule") };
                let result =
                    self.compute(inst, [1, 2, 3].map(|index| self.source(inst, index, group.literals())));
                if UPDATE_EXEC_MASK.get(inst) == Some(1) {
                    self.is_active = result != 0
                } else {
                    self.write(inst, result)
                }
            }),
        }
    }

    fn write(&mut self, inst: &MCInst, value: u32) {
        let [to] = *self.gpu.defs(inst) else { panic!("{inst:?} should write one channel") };
        self.registers.insert(to, value);
    }

    fn source(&self, inst: &MCInst, index: usize, literals: &[Operand]) -> u32 {
        let Some(reg) = inst.reg(index) else { return 0 };
        let literal = Channel::ALL.iter().position(|&slot| Src::literal(slot).reg() == Some(reg));
        let value = literal.map_or_else(|| self.registers[&reg], |slot| literals[slot].imm().unwrap() as u32);
        value ^ u32::from(inst.marks(index) == mark::NEGATE) << 31
    }

    fn compute(&self, inst: &MCInst, sources: [u32; 3]) -> u32 {
        let [a, b, c] = sources.map(u32::cast_signed);
        let [x, y, z] = sources.map(f32::from_bits);
        let float = |value: f32| value.to_bits().cast_signed();
        let truth = |holds: bool| -i32::from(holds);
        i32::cast_unsigned(match inst.opcode() {
            op::MOV => a,
            op::CNDE_INT => [c, b][usize::from(a == 0)],
            op::ADD_INT => a.wrapping_add(b),
            op::SUB_INT => a.wrapping_sub(b),
            op::MULLO_INT => a.wrapping_mul(b),
            op::AND_INT => a & b,
            op::OR_INT => a | b,
            op::XOR_INT => a ^ b,
            op::LSHL_INT => a << b,
            op::ASHR_INT => a >> b,
            op::LSHR_INT => (sources[0] >> b).cast_signed(),
            op::ADD => float(x + y),
            op::MUL_IEEE => float(x * y),
            op::FMA => float(x.mul_add(y, z)),
            op::TRUNC => float(x.trunc()),
            op::INT_TO_FLT => float(a as f32),
            op::FLT_TO_INT => x as i32,
            op::SETE_INT | op::PRED_SETE_INT => truth(a == b),
            op::SETNE_INT | op::PRED_SETNE_INT => truth(a != b),
            op::SETGT_INT => truth(a > b),
            op::SETGE_INT => truth(a >= b),
            op::SETE_DX10 => truth(x == y),
            op::SETNE_DX10 => truth(x != y),
            op::SETGT_DX10 => truth(x > y),
            op::SETGE_DX10 => truth(x >= y),
            _ => panic!("{:?} is not simulated", self.gpu.text(inst, &PrintContext::default())),
        })
    }
}
