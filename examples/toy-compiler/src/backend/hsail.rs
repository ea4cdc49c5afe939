//! HSAIL: a function of [`build`] makes each instruction, and the [`ModuleBuilder`] checks the whole at the end.
//!
//! Slot `n` is `$sn` for a number and `$d(n+1)` for an address. `$c0` and `$d0` are temporaries.

use mc_core::{MCInst, Reg};
use target_hsail::build::{self, ModuleBuilder};
use target_hsail::modifiers::{Compare, Modifiers, Rounding, Segment};
use target_hsail::{Address, Module, Subtarget, Type, reg};

use crate::dead_code::{self, Convention};
use crate::ir::{Binary, Comparison, Function, Op, Program, Step, Unary, Var};

const TEST: Reg = reg::c(0);
const ELEMENT: Reg = reg::d(0);

/// The program's kernels, for a one-dimensional grid.
pub fn compile(program: &Program) -> crate::Result<Module> {
    let agent = Subtarget::new("hsail64")?;
    let mut module = ModuleBuilder::new("&__toy", agent);
    for kernel in program.kernels() {
        define(&mut module, kernel);
    }
    let mut module = module.finish()?;
    for body in module.functions_mut().filter_map(|function| function.body.as_mut()) {
        dead_code::remove(&agent, body, Convention::default());
    }
    Ok(module)
}

fn define(module: &mut ModuleBuilder, kernel: &Function) {
    let declare = |var: &Var| module.variable(&format!("%arg{}", var.slot), Segment::Kernarg, type_of(*var));
    let arguments: Vec<_> = kernel.parameters.iter().map(declare).collect();
    let mut f = module.kernel(&format!("&{}", kernel.name), arguments.clone());
    for (&parameter, argument) in kernel.parameters.iter().zip(arguments) {
        let kernarg = Modifiers::new(argument.ty).with_segment(Segment::Kernarg);
        f.instruction(build::ld(kernarg, [register(parameter)], Address::variable(argument.name)));
    }
    let (steps, labels) = kernel.steps();
    let labels: Vec<_> = (0..labels).map(|_| f.new_label()).collect();
    for step in steps {
        match step {
            Step::Do(op) => {
                for inst in select(op) {
                    f.instruction(inst);
                }
            }
            Step::Label(label) => _ = f.label(labels[label]),
            Step::Jump(label) => _ = f.instruction(build::br(Modifiers::NONE, labels[label])),
            Step::JumpIfZero(value, label) => {
                f.instruction(is_zero(value)).instruction(build::cbr(Type::B1, TEST, labels[label]));
            }
        }
    }
    f.instruction(build::ret(Modifiers::NONE));
}

fn select(op: &Op) -> Vec<MCInst> {
    let r = register;
    let global = |value| Modifiers::new(type_of(value)).with_segment(Segment::Global).with_alignment(4);
    match *op {
        Op::Constant(to, bits) => vec![build::mov(Type::B32, r(to), bits)],
        Op::Thread(to) => vec![build::workitemabsid(Type::U32, r(to), 0)],
        Op::Unary(to, op, a) => vec![unary(op, r(to), a)],
        Op::Binary(to, op, a, b) => vec![binary(op, type_of(to), [to, a, b].map(r))],
        Op::Compare(to, test, a, b) => {
            let compare = match test {
                Comparison::Equal => Compare::Eq,
                Comparison::NotEqual if a.is_float() => Compare::Neu,
                Comparison::NotEqual => Compare::Ne,
                Comparison::Less => Compare::Lt,
                Comparison::LessOrEqual => Compare::Le,
            };
            let modifiers = Modifiers::from((Type::B1, type_of(a))).with_compare(compare);
            vec![build::cmp(modifiers, TEST, r(a), r(b)), build::cmov(Type::B32, r(to), TEST, 1, 0)]
        }
        Op::Fma(to, [a, b, c]) => vec![build::fma(Type::F32, r(to), r(a), r(b), r(c))],
        Op::Select(to, [test, a, b]) => vec![is_zero(test), build::cmov(Type::B32, r(to), TEST, r(b), r(a))],
        Op::Load(to, array, index) => {
            at_element(array, index, |address| build::ld(global(to), [r(to)], address))
        }
        Op::Store(array, index, value) => {
            at_element(array, index, |address| build::st(global(value), [r(value)], address))
        }
        Op::Host(_) => unreachable!("the front end keeps these out of kernels"),
    }
}

fn unary(op: Unary, to: Reg, a: Var) -> MCInst {
    let saturated = Modifiers::from((Type::S32, Type::F32)).with_rounding(Rounding::ZeroIntSat);
    match op {
        Unary::Copy => build::mov(if a.is_array() { Type::B64 } else { Type::B32 }, to, register(a)),
        Unary::Negate => build::neg(Type::F32, to, register(a)),
        Unary::ToInt => build::cvt(saturated, to, register(a)),
        Unary::ToFloat => build::cvt((Type::F32, Type::S32), to, register(a)),
    }
}

fn binary(op: Binary, ty: Type, [to, a, b]: [Reg; 3]) -> MCInst {
    match op {
        Binary::Add => build::add(ty, to, a, b),
        Binary::Subtract => build::sub(ty, to, a, b),
        Binary::Multiply => build::mul(ty, to, a, b),
        Binary::Divide => build::div(ty, to, a, b),
        Binary::Remainder => build::rem(ty, to, a, b),
        Binary::And => build::and(Type::B32, to, a, b),
        Binary::Or => build::or(Type::B32, to, a, b),
        Binary::Xor => build::xor(Type::B32, to, a, b),
        Binary::ShiftLeft => build::shl(ty, to, a, b),
        Binary::ShiftRight => build::shr(ty, to, a, b),
    }
}

fn is_zero(value: Var) -> MCInst {
    build::cmp(Modifiers::from((Type::B1, Type::S32)).with_compare(Compare::Eq), TEST, register(value), 0)
}

fn at_element(array: Var, index: Var, access: impl FnOnce(Address) -> MCInst) -> Vec<MCInst> {
    vec![
        build::cvt((Type::U64, Type::U32), ELEMENT, register(index)),
        build::mad(Type::U64, ELEMENT, ELEMENT, 4, register(array)),
        access(Address::register(ELEMENT)),
    ]
}

fn register(var: Var) -> Reg {
    if var.is_array() { reg::d(u32::from(var.slot) + 1) } else { reg::s(var.slot.into()) }
}

fn type_of(var: Var) -> Type {
    match var {
        _ if var.is_array() => Type::U64,
        _ if var.is_float() => Type::F32,
        _ => Type::S32,
    }
}
