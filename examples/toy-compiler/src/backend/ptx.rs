//! PTX: a [`FunctionBuilder`] hands out typed registers, and checks each instruction as it is added.
//!
//! A kernel runs on a one-dimensional grid with exactly as many threads as its launch asks for.

use target_nvptx::build::types::{B32, F32, Pred, S32, Scalar, U32, U64};
use target_nvptx::build::{BuildError, FunctionBuilder, Half, ModuleBuilder, Register};
use target_nvptx::modifiers::{self, AddressSpace, Rounding};
use target_nvptx::{Module, Subtarget, Version};

use crate::dead_code::{self, Convention};
use crate::ir::{Binary, Comparison, Function, Op, Program, Step, Unary, Var};

type Built<T = ()> = Result<T, BuildError>;

/// The program's kernels.
pub fn compile(program: &Program) -> crate::Result<Module> {
    let gpu = Subtarget::new("nvptx64")?.with_cpu("sm_75")?.with_version(Version::new(7, 0))?;
    let mut module = ModuleBuilder::new(gpu.clone());
    for kernel in program.kernels() {
        Selector::new(module.kernel(&kernel.name)?, kernel).select(kernel)?;
    }
    let mut module = module.finish()?;
    for body in module.functions_mut().filter_map(|function| function.body.as_mut()) {
        dead_code::remove(&gpu, body, Convention::default());
    }
    Ok(module)
}

struct Selector<'a> {
    f: FunctionBuilder<'a>,
    /// For each slot, a register for numbers and one for addresses. ptxas does the real allocation.
    slots: Vec<(Register<B32>, Register<U64>)>,
    test: Register<Pred>,
    address: Register<U64>,
}

impl<'a> Selector<'a> {
    fn new(mut f: FunctionBuilder<'a>, kernel: &Function) -> Self {
        let slots = (0..kernel.slots).map(|_| (f.register(), f.register())).collect();
        Self { slots, test: f.register(), address: f.register(), f }
    }

    fn select(mut self, kernel: &Function) -> Built {
        for &parameter in &kernel.parameters {
            let name = format!("{}_param_{}", kernel.name, parameter.slot);
            if parameter.is_array() {
                let from = self.f.param::<U64>(&name)?;
                let to = self.array(parameter);
                self.f.ld(AddressSpace::Param, to, from)?;
                self.f.cvta_to(AddressSpace::Global, to, to)?;
            } else {
                let from = self.f.param::<B32>(&name)?;
                self.f.ld(AddressSpace::Param, self.reg::<B32>(parameter), from)?;
            }
        }
        let (steps, labels) = kernel.steps();
        let labels: Vec<_> = (0..labels).map(|_| self.f.new_label()).collect();
        for step in steps {
            match step {
                Step::Do(op) => self.op(op)?,
                Step::Label(label) => self.f.label(labels[label])?,
                Step::Jump(label) => self.f.bra(labels[label])?,
                Step::JumpIfZero(value, label) => {
                    let holds = self.is_not_zero(value)?;
                    self.f.unless(holds).bra(labels[label])?;
                }
            }
        }
        self.f.ret()?;
        self.f.finish().map(drop)
    }

    fn op(&mut self, op: &Op) -> Built {
        match *op {
            Op::Constant(to, bits) => self.f.mov(self.reg::<B32>(to), bits),
            Op::Thread(to) => {
                let [block, size, place] = [(); 3].map(|()| self.f.register::<U32>());
                self.f.mov_special(block, "%ctaid.x")?;
                self.f.mov_special(size, "%ntid.x")?;
                self.f.mov_special(place, "%tid.x")?;
                self.f.mad(Half::Lo, self.reg(to), block, size, place)
            }
            Op::Unary(to, Unary::Copy, a) if a.is_array() => self.f.mov(self.array(to), self.array(a)),
            Op::Unary(to, Unary::Copy, a) => self.f.mov(self.reg::<B32>(to), self.reg(a)),
            Op::Unary(to, Unary::Negate, a) => self.f.neg(self.reg::<F32>(to), self.reg(a)),
            Op::Unary(to, Unary::ToInt, a) => {
                self.f.cvt::<S32, F32>(Rounding::Rzi, self.reg(to), self.reg(a))
            }
            Op::Unary(to, Unary::ToFloat, a) => {
                self.f.cvt::<F32, S32>(Rounding::Rn, self.reg(to), self.reg(a))
            }
            Op::Binary(to, op, a, b) if to.is_float() => {
                self.on_floats(op, [to, a, b].map(|var| self.reg(var)))
            }
            Op::Binary(to, op, a, b) => self.on_ints(op, [to, a, b].map(|var| self.reg(var))),
            Op::Compare(to, test, a, b) => {
                let mode = match test {
                    Comparison::Equal => modifiers::Comparison::Eq,
                    Comparison::NotEqual if a.is_float() => modifiers::Comparison::Neu,
                    Comparison::NotEqual => modifiers::Comparison::Ne,
                    Comparison::Less => modifiers::Comparison::Lt,
                    Comparison::LessOrEqual => modifiers::Comparison::Le,
                };
                match a.is_float() {
                    true => self.f.setp::<F32>(mode, self.test, self.reg(a), self.reg(b))?,
                    false => self.f.setp::<S32>(mode, self.test, self.reg(a), self.reg(b))?,
                }
                self.f.selp(self.reg::<S32>(to), 1, 0, self.test)
            }
            Op::Fma(to, [a, b, c]) => {
                self.f.fma(Rounding::Rn, self.reg::<F32>(to), self.reg(a), self.reg(b), self.reg(c))
            }
            Op::Select(to, [test, a, b]) => {
                let holds = self.is_not_zero(test)?;
                self.f.selp(self.reg::<B32>(to), self.reg(a), self.reg(b), holds)
            }
            Op::Load(to, array, index) => {
                let element = self.element(array, index)?;
                self.f.ld(AddressSpace::Global, self.reg::<B32>(to), element)
            }
            Op::Store(array, index, value) => {
                let element = self.element(array, index)?;
                self.f.st::<B32>(AddressSpace::Global, element, self.reg(value))
            }
            Op::Host(_) => unreachable!("the front end keeps these out of kernels"),
        }
    }

    fn on_floats(&mut self, op: Binary, [to, a, b]: [Register<F32>; 3]) -> Built {
        match op {
            Binary::Add => self.f.add_rounded(Rounding::Rn, to, a, b),
            Binary::Subtract => self.f.sub_rounded(Rounding::Rn, to, a, b),
            Binary::Multiply => self.f.mul_rounded(Rounding::Rn, to, a, b),
            _ => self.f.div_rounded(Rounding::Rn, to, a, b),
        }
    }

    fn on_ints(&mut self, op: Binary, [to, a, b]: [Register<S32>; 3]) -> Built {
        match op {
            Binary::Add => self.f.add(to, a, b),
            Binary::Subtract => self.f.sub(to, a, b),
            Binary::Multiply => self.f.mul(Half::Lo, to, a, b),
            Binary::Divide => self.f.div(to, a, b),
            Binary::Remainder => self.f.rem(to, a, b),
            Binary::And => self.f.and(to.cast::<B32>(), a.cast(), b.cast()),
            Binary::Or => self.f.or(to.cast::<B32>(), a.cast(), b.cast()),
            Binary::Xor => self.f.xor(to.cast::<B32>(), a.cast(), b.cast()),
            Binary::ShiftLeft => self.f.shl(to.cast::<B32>(), a.cast(), b.cast()),
            Binary::ShiftRight => self.f.shr(to, a, b.cast()),
        }
    }

    fn is_not_zero(&mut self, value: Var) -> Built<Register<Pred>> {
        self.f.setp::<S32>(modifiers::Comparison::Ne, self.test, self.reg(value), 0)?;
        Ok(self.test)
    }

    fn element(&mut self, array: Var, index: Var) -> Built<Register<U64>> {
        self.f.mad_wide(self.address, self.reg::<U32>(index), 4, self.array(array))?;
        Ok(self.address)
    }

    fn reg<T: Scalar>(&self, var: Var) -> Register<T> {
        self.slots[usize::from(var.slot)].0.cast()
    }

    fn array(&self, var: Var) -> Register<U64> {
        self.slots[usize::from(var.slot)].1
    }
}
