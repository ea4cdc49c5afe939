//! MIPS32 Release 6 on Linux: typed builders make the instructions, and a [`Streamer`] places them.
//!
//! The first eight slots live in `$s0` to `$s7` or `$f20` to `$f27`, and the rest in the frame. Arguments
//! travel in `$4` to `$11`, a kernel's thread index in `$v1`, and a result in `$v0`, floats as their bits.

use mc_core::{BinaryOp, InstFlags, InstrInfo, MCInst, Reg, SymbolId};
use mc_object::{Binding, Output, Section, Streamer, SymbolType};
use target_mips::asm::{Assembler, MipsBackend};
use target_mips::reg::{self, A0, A1, A2, AT, F0, F1, F2, Fpr, Gpr, RA, SP, T8, T9, V0, V1, ZERO};
use target_mips::{Subtarget, build, constant, specifier};

use crate::Result;
use crate::dead_code::{self, Convention};
use crate::ir::{Binary, Comparison, Function, HostOp, MAX_PARAMETERS, Op, Program, Step, Unary, Var};

/// A static executable, at the address where Linux programs usually start.
pub const EXECUTABLE: Output = Output::Executable { base: 0x40_0200 };

const ARGUMENTS: [Gpr; MAX_PARAMETERS] = [A0, A1, A2, reg::A3, reg::T0, reg::T1, reg::T2, reg::T3];
const INTEGER_SLOTS: [Gpr; 8] = [reg::S0, reg::S1, reg::S2, reg::S3, reg::S4, reg::S5, reg::S6, reg::S7];
const FLOAT_SLOTS: [Fpr; 8] =
    [reg::F20, reg::F21, reg::F22, reg::F23, reg::F24, reg::F25, reg::F26, reg::F27];

/// The whole program as an object, an executable or text. It starts at `__start`, and needs no library.
pub fn compile(program: &Program, output: Output) -> Result<Vec<u8>> {
    let cpu = Subtarget::new("mipsel")?.with_cpu("mips32r6")?;
    let mut out = Assembler::new(&cpu).streamer(output);

    runtime(&cpu, &mut out, program.main()?)?;
    for function in &program.functions {
        let body = Selector::select(program, function, &mut out);
        define(&cpu, &mut out, &function.name, &with_frame(&cpu, function, body))?;
    }
    out.section(Section::new(".bss"))?;
    for array in &program.arrays {
        let name = out.symbol(&array.name);
        out.align(4)?;
        out.label(name)?;
        out.fill(array.length, 4, 0)?;
        out.set_type(name, SymbolType::Object);
        out.set_size(name, 4 * array.length);
    }
    Ok(out.finish()?)
}

enum Line {
    Inst(MCInst),
    Label(SymbolId),
}

impl dead_code::Line for Line {
    fn inst(&self) -> Option<&MCInst> {
        if let Self::Inst(inst) = self { Some(inst) } else { None }
    }
}

/// Streams one function. The streamer takes instructions exactly as given, so hazards are ours to avoid.
fn define(cpu: &Subtarget, out: &mut Streamer<MipsBackend>, name: &str, lines: &[Line]) -> Result {
    let name = out.symbol(name);
    out.set_binding(name, Binding::Global);
    out.set_type(name, SymbolType::Function);
    out.label(name)?;
    let mut previous = InstFlags::empty();
    for line in lines {
        match line {
            Line::Label(label) => out.label(*label)?,
            Line::Inst(inst) => {
                let flags = cpu.flags(inst);
                if previous.contains(InstFlags::FORBIDDEN_SLOT)
                    && flags.intersects(InstFlags::TERMINATOR | InstFlags::CALL)
                {
                    out.instruction(&build::nop())?;
                }
                out.instruction(inst)?;
                previous = flags;
            }
        }
    }
    let end = out.dot();
    let size = out.binary(BinaryOp::Subtract, end, name);
    out.set_size(name, size);
    Ok(())
}

/// `__start`, and `put`, which writes the byte in `$a0`.
fn runtime(cpu: &Subtarget, out: &mut Streamer<MipsBackend>, main: &Function) -> Result {
    const EXIT: i32 = 4001;
    const WRITE: i32 = 4004;
    let start = [
        build::balc(out.symbol(&main.name)),
        build::move_(A0, ZERO),
        build::addiu(V0, ZERO, EXIT),
        build::syscall(0),
    ];
    define(cpu, out, "__start", &start.map(Line::Inst))?;
    let put = [
        build::addiu(SP, SP, -8),
        build::sb(A0, 0, SP),
        build::addiu(A0, ZERO, 1),
        build::move_(A1, SP),
        build::addiu(A2, ZERO, 1),
        build::addiu(V0, ZERO, WRITE),
        build::syscall(0),
        build::addiu(SP, SP, 8),
        build::jic(RA, 0),
    ];
    define(cpu, out, "put", &put.map(Line::Inst))
}

/// Removes dead code, and then saves and restores exactly the registers that the rest writes.
fn with_frame(cpu: &Subtarget, function: &Function, mut body: Vec<Line>) -> Vec<Line> {
    let shared: Vec<Reg> = ARGUMENTS.into_iter().chain([V0, V1]).map(Reg::from).collect();
    dead_code::remove(cpu, &mut body, Convention { shared: &shared, ignored: &[reg::FCSR] });
    let is_written =
        |reg: Reg| body.iter().any(|line| matches!(line, Line::Inst(inst) if cpu.defs(inst).contains(&reg)));

    let mut saves = Vec::new();
    let mut restores = Vec::new();
    let mut size = frame_offset(function.slots).unwrap_or(0);
    for reg in INTEGER_SLOTS.into_iter().chain([RA]).filter(|&reg| is_written(reg.into())) {
        saves.push(build::sw(reg, size, SP));
        restores.push(build::lw(reg, size, SP));
        size += 4;
    }
    for reg in FLOAT_SLOTS.into_iter().filter(|&reg| is_written(reg.into())) {
        saves.push(build::swc1(reg, size, SP));
        restores.push(build::lwc1(reg, size, SP));
        size += 4;
    }
    let size = (size + 7) / 8 * 8;
    let prologue = [build::addiu(SP, SP, -size)].into_iter().chain(saves);
    let epilogue = restores.into_iter().chain([build::addiu(SP, SP, size), build::jic(RA, 0)]);
    prologue.map(Line::Inst).chain(body).chain(epilogue.map(Line::Inst)).collect()
}

/// Where a slot lies, unless it is a register.
fn frame_offset(slot: u8) -> Option<i32> {
    usize::from(slot).checked_sub(INTEGER_SLOTS.len()).map(|place| 4 * place as i32)
}

struct Selector<'a> {
    program: &'a Program,
    /// It owns the symbols and expressions that instructions refer to.
    out: &'a mut Streamer<MipsBackend>,
    lines: Vec<Line>,
    epilogue: SymbolId,
}

impl<'a> Selector<'a> {
    fn select(program: &'a Program, function: &Function, out: &'a mut Streamer<MipsBackend>) -> Vec<Line> {
        let (steps, labels) = function.steps();
        let labels: Vec<_> = (0..labels).map(|_| out.temporary()).collect();
        let mut this = Self { program, epilogue: out.temporary(), out, lines: Vec::new() };
        for (&parameter, reg) in function.parameters.iter().zip(ARGUMENTS) {
            this.set_bits(parameter, reg);
        }
        for step in steps {
            match step {
                Step::Do(op) => this.op(op),
                Step::Label(label) => this.lines.push(Line::Label(labels[label])),
                Step::Jump(label) => this.push(build::bc(labels[label])),
                Step::JumpIfZero(test, label) => {
                    let test = this.int(test, T8);
                    this.push(build::beqzc(test, labels[label]));
                }
            }
        }
        this.lines.push(Line::Label(this.epilogue));
        this.lines
    }

    fn op(&mut self, op: &Op) {
        match *op {
            Op::Constant(to, bits) => {
                constant::load(AT, bits.cast_signed().into(), &mut |inst| self.push(inst));
                self.set_bits(to, AT);
            }
            Op::Thread(to) => self.set_bits(to, V1),
            Op::Unary(to, op, a) => self.unary(to, op, a),
            Op::Binary(to, op, a, b) => self.binary(to, op, a, b),
            Op::Compare(to, test, a, b) => self.compare(to, test, a, b),
            Op::Fma(to, [a, b, c]) => {
                let a = self.float(a, F1);
                let b = self.float(b, F2);
                let c = self.float(c, F0);
                self.push(build::mov_s(F0, c));
                self.push(build::maddf_s(F0, a, b));
                self.set_float(to, |to| build::mov_s(to, F0));
            }
            Op::Select(to, operands) => self.select_one(to, operands),
            Op::Load(to, array, index) => {
                self.address(array, index);
                if to.is_float() {
                    self.set_float(to, |to| build::lwc1(to, 0, AT))
                } else {
                    self.set_int(to, |to| build::lw(to, 0, AT))
                }
            }
            Op::Store(array, index, value) => {
                self.address(array, index);
                let value = self.bits(value, T8);
                self.push(build::sw(value, 0, AT));
            }
            Op::Host(ref op) => self.host(op),
        }
    }

    fn unary(&mut self, to: Var, op: Unary, a: Var) {
        if op == Unary::Copy && !to.is_float() {
            let a = self.bits(a, T8);
            return self.set_bits(to, a);
        }
        let a = self.float(a, F0);
        match op {
            Unary::Copy => self.set_float(to, |to| build::mov_s(to, a)),
            Unary::Negate => self.set_float(to, |to| build::neg_s(to, a)),
            Unary::ToFloat => self.set_float(to, |to| build::cvt_s_w(to, a)),
            Unary::ToInt => {
                self.push(build::trunc_w_s(F0, a));
                self.set_int(to, |to| build::mfc1(to, F0));
            }
        }
    }

    fn binary(&mut self, to: Var, op: Binary, a: Var, b: Var) {
        if to.is_float() {
            let make = match op {
                Binary::Add => build::add_s,
                Binary::Subtract => build::sub_s,
                Binary::Multiply => build::mul_s,
                _ => build::div_s,
            };
            let a = self.float(a, F0);
            let b = self.float(b, F1);
            return self.set_float(to, |to| make(to, a, b));
        }
        let make = match op {
            Binary::Add => build::addu,
            Binary::Subtract => build::subu,
            Binary::Multiply => build::mul_r6,
            Binary::Divide => build::div_r6,
            Binary::Remainder => build::mod_,
            Binary::And => build::and,
            Binary::Or => build::or,
            Binary::Xor => build::xor,
            Binary::ShiftLeft => build::sllv,
            Binary::ShiftRight => build::srav,
        };
        let a = self.int(a, T8);
        let b = self.int(b, T9);
        self.set_int(to, |to| make(to, a, b));
    }

    fn compare(&mut self, to: Var, test: Comparison, a: Var, b: Var) {
        if a.is_float() {
            let make = match test {
                Comparison::Equal => build::cmp_eq_s,
                Comparison::NotEqual => build::cmp_une_s,
                Comparison::Less => build::cmp_lt_s,
                Comparison::LessOrEqual => build::cmp_le_s,
            };
            let a = self.float(a, F0);
            let b = self.float(b, F1);
            self.push(make(F0, a, b));
            self.push(build::mfc1(AT, F0));
            return self.set_int(to, |to| build::andi(to, AT, 1));
        }
        let a = self.int(a, T8);
        let b = self.int(b, T9);
        match test {
            Comparison::Equal | Comparison::NotEqual => self.push(build::xor(AT, a, b)),
            Comparison::LessOrEqual => self.push(build::slt(AT, b, a)),
            Comparison::Less => {}
        }
        self.set_int(to, |to| match test {
            Comparison::Equal | Comparison::LessOrEqual => build::sltiu(to, AT, 1),
            Comparison::NotEqual => build::sltu(to, ZERO, AT),
            Comparison::Less => build::slt(to, a, b),
        });
    }

    fn select_one(&mut self, to: Var, [test, a, b]: [Var; 3]) {
        let test = self.int(test, AT);
        if to.is_float() {
            // `sel.s` looks only at the lowest bit of its destination.
            self.push(build::sltu(AT, ZERO, test));
            self.push(build::mtc1(AT, F0));
            let a = self.float(a, F1);
            let b = self.float(b, F2);
            self.push(build::sel_s(F0, b, a));
            return self.set_float(to, |to| build::mov_s(to, F0));
        }
        let a = self.int(a, T8);
        let b = self.int(b, T9);
        self.push(build::selnez(T8, a, test));
        self.push(build::seleqz(T9, b, test));
        self.set_int(to, |to| build::or(to, T8, T9));
    }

    fn host(&mut self, op: &HostOp) {
        let program = self.program;
        match *op {
            HostOp::Array(to, array) => {
                let name = self.out.symbol(&program.arrays[array].name);
                let high = self.out.specified(&specifier::HI, name);
                let low = self.out.specified(&specifier::LO, name);
                self.push(build::lui(AT, high));
                self.set_int(to, |to| build::addiu(to, AT, low));
            }
            HostOp::Put(byte) => self.call("put", &[byte]),
            HostOp::Call(to, callee, ref arguments) => {
                self.call(&program.functions[callee].name, arguments);
                if let Some(to) = to {
                    self.set_bits(to, V0);
                }
            }
            HostOp::Launch { kernel, threads, counter, ref arguments } => {
                let again = self.out.temporary();
                let done = self.out.temporary();
                self.set_bits(counter, ZERO);
                self.lines.push(Line::Label(again));
                self.pass(counter, V1);
                let threads = self.int(threads, T8);
                self.push(build::bgec(V1, threads, done));
                self.set_int(counter, |counter| build::addiu(counter, V1, 1));
                self.call(&program.functions[kernel].name, arguments);
                self.lines.extend([Line::Inst(build::bc(again)), Line::Label(done)]);
            }
            HostOp::Return(result) => {
                if let Some(result) = result {
                    self.pass(result, V0);
                }
                self.push(build::bc(self.epilogue));
            }
        }
    }

    fn call(&mut self, name: &str, arguments: &[Var]) {
        for (&argument, reg) in arguments.iter().zip(ARGUMENTS) {
            self.pass(argument, reg);
        }
        let callee = self.out.symbol(name);
        self.push(build::balc(callee));
    }

    /// Puts the address of an element in `$at`.
    fn address(&mut self, array: Var, index: Var) {
        let array = self.int(array, T8);
        let index = self.int(index, T9);
        self.push(build::lsa(AT, index, array, 2));
    }
}

/// Moving values between slots and registers. A `spare` register is used if the slot is not one already.
impl Selector<'_> {
    fn push(&mut self, inst: MCInst) {
        self.lines.push(Line::Inst(inst));
    }

    fn int(&mut self, var: Var, spare: Gpr) -> Gpr {
        let Some(offset) = frame_offset(var.slot) else { return INTEGER_SLOTS[usize::from(var.slot)] };
        self.push(build::lw(spare, offset, SP));
        spare
    }

    /// A floating-point register with the bits of `var`, whatever its type.
    fn float(&mut self, var: Var, spare: Fpr) -> Fpr {
        match frame_offset(var.slot) {
            Some(offset) => self.push(build::lwc1(spare, offset, SP)),
            None if var.is_float() => return FLOAT_SLOTS[usize::from(var.slot)],
            None => self.push(build::mtc1(INTEGER_SLOTS[usize::from(var.slot)], spare)),
        }
        spare
    }

    /// A general register with the bits of `var`, whatever its type.
    fn bits(&mut self, var: Var, spare: Gpr) -> Gpr {
        let Some(&reg) = FLOAT_SLOTS.get(usize::from(var.slot)).filter(|_| var.is_float()) else {
            return self.int(var, spare);
        };
        self.push(build::mfc1(spare, reg));
        spare
    }

    fn pass(&mut self, var: Var, to: Gpr) {
        let from = self.bits(var, to);
        if from != to {
            self.push(build::move_(to, from));
        }
    }

    fn set_int(&mut self, var: Var, make: impl FnOnce(Gpr) -> MCInst) {
        self.push(make(INTEGER_SLOTS.get(usize::from(var.slot)).copied().unwrap_or(T8)));
        if let Some(offset) = frame_offset(var.slot) {
            self.push(build::sw(T8, offset, SP));
        }
    }

    fn set_float(&mut self, var: Var, make: impl FnOnce(Fpr) -> MCInst) {
        self.push(make(FLOAT_SLOTS.get(usize::from(var.slot)).copied().unwrap_or(F1)));
        if let Some(offset) = frame_offset(var.slot) {
            self.push(build::swc1(F1, offset, SP));
        }
    }

    fn set_bits(&mut self, var: Var, from: Gpr) {
        if var.is_float() {
            self.set_float(var, |to| build::mtc1(from, to))
        } else {
            self.set_int(var, |to| build::move_(to, from))
        }
    }
}
