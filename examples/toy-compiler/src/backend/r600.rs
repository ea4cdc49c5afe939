//! R600 (Evergreen): a flat list with pseudo-instructions, which [`Subtarget::lower`] turns into clauses and jumps.
//!
//! Kernels follow llc's convention. `T0.X` is the thread's place in its group and `T1.X` the group. Constant
//! buffer 0 holds nine words of sizes and then the arguments, and an array is a byte address. Slot `n` is `T(n+2).X`.

use mc_core::MCInst;
use mc_object::{Binding, Output, Section};
use target_r600::asm::{self, Assembler};
use target_r600::modifiers::{COMP_MASK, Modify, RatOp};
use target_r600::reg::{Channel, Gpr, Src, Vector};
use target_r600::{Subtarget, build};

use crate::Result;
use crate::dead_code::{self, Convention};
use crate::ir::{Binary, Comparison, Op, Program, Statement, Unary, Var};

const FIRST_SLOT: u8 = 2;
/// It is free once the thread's index is known.
const SPARE: Gpr = Gpr::new(0, Channel::X);
const GROUP: Gpr = Gpr::new(1, Channel::X);
const GROUP_SIZE_WORD: u8 = 6;
const FIRST_ARGUMENT_WORD: u8 = 9;
const GLOBAL_MEMORY_BUFFER: u8 = 1;
/// The register through which a driver reserves registers and stack for a compute shader.
const SQ_PGM_RESOURCES_LS: u32 = 0x2_88d4;

/// The program's kernels as an object or text.
pub fn compile(program: &Program, output: Output) -> Result<Vec<u8>> {
    let gpu = Subtarget::new("r600")?.with_cpu("cypress")?;
    let mut out = Assembler::new(&gpu).streamer(output);
    for kernel in program.kernels() {
        let load = |&var: &Var| build::const_copy(gpr(var), constant(FIRST_ARGUMENT_WORD + var.slot));
        let mut insts = kernel.parameters.iter().map(load).collect();
        select(program, &kernel.body, &mut insts)?;
        dead_code::remove(&gpu, &mut insts, Convention::default());
        let lowered = gpu.lower(insts)?;

        out.section(Section::new(".AMDGPU.config"))?;
        out.value(SQ_PGM_RESOURCES_LS, 4)?;
        out.value(u32::from(FIRST_SLOT + kernel.slots) | lowered.stack_size << 8, 4)?;

        out.section(Section::new(".text"))?;
        let name = out.symbol(&kernel.name);
        out.set_binding(name, Binding::Global);
        asm::stream_program(&mut out, name, &lowered.program)?;
    }
    Ok(out.finish()?)
}

/// The hardware's control flow is structured too, so each statement has its pseudo-instruction.
fn select(program: &Program, body: &[Statement], insts: &mut Vec<MCInst>) -> Result {
    for statement in body {
        match statement {
            Statement::Do(op, span) => {
                let refusal = || program.error(span.clone(), "R600 has no exact division");
                insts.extend(operation(op).ok_or_else(refusal)?);
            }
            Statement::If(test, then, otherwise) => {
                insts.push(build::if_logicalnz_i32(gpr(*test)));
                select(program, then, insts)?;
                if !otherwise.is_empty() {
                    insts.push(build::else_());
                    select(program, otherwise, insts)?;
                }
                insts.push(build::endif());
            }
            Statement::Loop(body) => {
                insts.push(build::whileloop());
                select(program, body, insts)?;
                insts.push(build::endloop());
            }
            Statement::Break => insts.push(build::break_()),
            Statement::BreakIfZero(test) => insts.push(build::break_logicalz_i32(gpr(*test))),
        }
    }
    Ok(())
}

fn operation(op: &Op) -> Option<Vec<MCInst>> {
    let r = gpr;
    Some(match *op {
        Op::Constant(to, bits) => vec![build::mov_imm_i32(r(to), bits.cast_signed())],
        Op::Thread(to) => vec![
            build::mullo_int(r(to), GROUP, constant(GROUP_SIZE_WORD)),
            build::add_int(r(to), r(to), SPARE),
        ],
        Op::Unary(to, Unary::Copy, a) => vec![build::mov(r(to), r(a))],
        Op::Unary(to, Unary::Negate, a) => vec![build::fneg_r600(r(to), r(a))],
        Op::Unary(to, Unary::ToInt, a) => vec![build::trunc(r(to), r(a)), build::flt_to_int(r(to), r(to))],
        Op::Unary(to, Unary::ToFloat, a) => vec![build::int_to_flt(r(to), r(a))],
        Op::Binary(to, op, a, b) => vec![binary(op, to.is_float())?(r(to), r(a), r(b))],
        // The hardware has only "greater", and its true is -1.
        Op::Compare(to, test, a, b) => {
            vec![reversed(test, a.is_float())(r(to), r(b), r(a)), build::and_int(r(to), r(to), 1)]
        }
        Op::Fma(to, [a, b, c]) => vec![build::fma(r(to), r(a), r(b), r(c))],
        Op::Select(to, [test, a, b]) => vec![build::cnde_int(r(to), r(test), r(b), r(a))],
        Op::Load(to, array, index) => vec![
            build::lshl_int(SPARE, r(index), 2),
            build::add_int(SPARE, SPARE, r(array)),
            build::vtx_read_32(vector(to), SPARE, 0, GLOBAL_MEMORY_BUFFER),
        ],
        // A store's address counts words.
        Op::Store(array, index, value) => vec![
            build::lshr_int(SPARE, r(array), 2),
            build::add_int(SPARE, SPARE, r(index)),
            build::mem_rat_cacheless(vector(value), SPARE, RatOp::StoreRaw, 0).set(COMP_MASK.to(0b0001)),
        ],
        Op::Host(_) => unreachable!("the front end keeps these out of kernels"),
    })
}

type Builder = fn(Gpr, Gpr, Gpr) -> MCInst;

fn binary(op: Binary, is_float: bool) -> Option<Builder> {
    Some(match op {
        Binary::Add if is_float => build::add,
        Binary::Subtract if is_float => |to, a, b| build::add(to, a, -Src::from(b)),
        Binary::Multiply if is_float => build::mul_ieee,
        Binary::Add => build::add_int,
        Binary::Subtract => build::sub_int,
        Binary::Multiply => build::mullo_int,
        Binary::And => build::and_int,
        Binary::Or => build::or_int,
        Binary::Xor => build::xor_int,
        Binary::ShiftLeft => build::lshl_int,
        Binary::ShiftRight => build::ashr_int,
        Binary::Divide | Binary::Remainder => return None,
    })
}

fn reversed(test: Comparison, is_float: bool) -> Builder {
    match (test, is_float) {
        (Comparison::Equal, true) => build::sete_dx10,
        (Comparison::NotEqual, true) => build::setne_dx10,
        (Comparison::Less, true) => build::setgt_dx10,
        (Comparison::LessOrEqual, true) => build::setge_dx10,
        (Comparison::Equal, false) => build::sete_int,
        (Comparison::NotEqual, false) => build::setne_int,
        (Comparison::Less, false) => build::setgt_int,
        (Comparison::LessOrEqual, false) => build::setge_int,
    }
}

fn gpr(var: Var) -> Gpr {
    Gpr::new(FIRST_SLOT + var.slot, Channel::X)
}

fn vector(var: Var) -> Vector {
    Vector::new(FIRST_SLOT + var.slot)
}

fn constant(word: u8) -> Src {
    Src::buffer(0, (word / 4).into(), Channel::ALL[usize::from(word % 4)])
}
