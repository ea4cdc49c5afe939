//! Builds one kernel or function.

use std::fmt::{self, Write};
use std::marker::PhantomData;

use mc_core::{Operand, SymbolId};

use super::types::{Pred, Scalar};
use super::value::Handle;
use super::{
    BuildError, Callee, Label, Layout, ModuleBuilder, Operands, Register, Result, SourceFile, Value, Var,
    already_declared,
};
use crate::check::{Arg, Place, Prototype, Sort};
use crate::module::{Directive, Function, Hint, Item, Linkage, Signature, Statement, Tuning, Variable};
use crate::reg::{self, Special};
use crate::{Marks, Space, Type};

/// One run of registers for each width. They are untyped, so that a cast is always legal.
const BANKS: [(&str, Type); 6] = [
    ("%p", Type::Pred),
    ("%rb", Type::B8),
    ("%rs", Type::B16),
    ("%r", Type::B32),
    ("%rd", Type::B64),
    ("%rq", Type::B128),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum LabelState {
    Fresh,
    Used,
    Bound,
}

/// Adds parameters, registers, labels and instructions to one kernel or function.
#[must_use = "a function joins its module only through `finish` or `declare`"]
pub struct FunctionBuilder<'a> {
    module: &'a mut ModuleBuilder,
    owner: u32,
    name: SymbolId,
    signature: Signature,
    /// The names of its parameters and variables.
    locals: hashbrown::HashSet<SymbolId, foldhash::fast::RandomState>,
    declarations: Vec<Statement>,
    statements: Vec<Statement>,
    bank_sizes: [u32; BANKS.len()],
    labels: Vec<LabelState>,
    pub(super) guard: Option<Handle>,
    /// Buffers that every step reuses.
    args: Vec<Arg>,
    pub(super) text: String,
}

impl fmt::Debug for FunctionBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FunctionBuilder")
            .field("name", &self.module.context.name(self.name))
            .finish_non_exhaustive()
    }
}

impl<'a> FunctionBuilder<'a> {
    pub(super) fn new(module: &'a mut ModuleBuilder, name: &str, is_kernel: bool) -> Result<Self> {
        let name = module.symbol(name)?;
        let signature = Signature { is_kernel, linkage: Some(Linkage::Visible), ..Signature::default() };
        let (locals, declarations, statements, bank_sizes, labels, guard, args, text) = Default::default();
        let owner = super::new_owner();
        Ok(Self {
            module,
            owner,
            name,
            signature,
            locals,
            declarations,
            statements,
            bank_sizes,
            labels,
            guard,
            args,
            text,
        })
    }

    /// Sets who else sees the function; `None` for no other module.
    pub fn set_linkage(&mut self, linkage: Option<Linkage>) {
        self.signature.linkage = linkage;
    }

    /// Adds a performance directive, such as `.maxntid 256`.
    pub fn tune(&mut self, tuning: Tuning, values: &[u32]) -> Result<()> {
        self.module.checker.tuning(tuning, values, &self.signature).map_err(BuildError::Invalid)?;
        self.signature.hints.push(Hint::Tuning(tuning, values.to_vec()));
        Ok(())
    }

    fn local(&mut self, space: Space, name: &str, layout: Layout, place: Place) -> Result<(Variable, Var)> {
        let is_taken = |symbol| self.locals.contains(&symbol) || self.module.functions.contains_key(&symbol);
        if self.module.context.find(name).is_some_and(is_taken) {
            return Err(already_declared(name));
        }
        let (variable, handle) = self.module.declare(space, name, layout, place, self.owner)?;
        self.locals.insert(variable.name);
        Ok((variable, handle))
    }

    /// Adds a parameter of type `T`, which `ld.param` reads.
    pub fn param<T: Scalar>(&mut self, name: &str) -> Result<Var> {
        self.param_with(name, Layout::of::<T>())
    }

    /// Adds a parameter of any layout.
    pub fn param_with(&mut self, name: &str, layout: Layout) -> Result<Var> {
        let place = if self.signature.is_kernel { Place::KernelParam } else { Place::Param };
        let (variable, handle) = self.local(Space::Param, name, layout, place)?;
        self.signature.params.push(variable);
        Ok(handle)
    }

    /// Gives a function its result, which `st.param` writes.
    pub fn result(&mut self, name: &str, layout: Layout) -> Result<Var> {
        if self.signature.is_kernel || !self.signature.results.is_empty() {
            return Err(BuildError::Invalid(
                "a function has at most one result, and a kernel has none".to_owned(),
            ));
        }
        let (variable, handle) = self.local(Space::Param, name, layout, Place::Result)?;
        self.signature.results.push(variable);
        Ok(handle)
    }

    /// Declares a variable of this function. One in `.param` is for passing to a call.
    pub fn variable(&mut self, space: Space, name: &str, layout: Layout) -> Result<Var> {
        let (variable, handle) = self.local(space, name, layout, Place::Body)?;
        self.declarations.push(Statement::Directive(Directive::Variable(Box::new(variable))));
        Ok(handle)
    }

    fn numbered(&mut self, stem: &str, number: usize) -> SymbolId {
        self.text.clear();
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{stem}{number}");
        self.module.context.symbol(&self.text)
    }

    /// A new register, which the function will declare.
    pub fn register<T: Scalar>(&mut self) -> Register<T> {
        let bank = BANKS.iter().position(|(_, ty)| ty.bits() == T::TYPE.bits()).unwrap_or(0);
        let (stem, ty) = BANKS[bank];
        self.bank_sizes[bank] += 1;
        let name = self.numbered(stem, self.bank_sizes[bank] as usize);
        // Past the limit on names there is no register, and using this one is an error.
        let handle = match reg::declared(name, ty, 1) {
            Some(reg) => Handle::new(reg, Sort::Register(ty, 1), self.owner),
            None => Handle::new(Operand::Absent, Sort::Malformed, self.owner),
        };
        Register(handle, PhantomData)
    }

    /// A new label, which [`Self::label`] places.
    pub fn new_label(&mut self) -> Label {
        let number = self.labels.len();
        self.labels.push(LabelState::Fresh);
        Label(Handle::new(self.numbered("$L", number), Sort::Label, self.owner), number)
    }

    /// Places `label` before the next instruction.
    pub fn label(&mut self, label: Label) -> Result<()> {
        let name = self.label_name(label)?;
        if std::mem::replace(&mut self.labels[label.1], LabelState::Bound) == LabelState::Bound {
            return Err(BuildError::Invalid("this label is already bound".to_owned()));
        }
        self.statements.push(Statement::Label(name));
        Ok(())
    }

    /// Says with `.loc` where the instructions that follow come from. Lines and columns count from 1.
    pub fn loc(&mut self, file: SourceFile, line: u32, column: u32) -> Result<()> {
        if file.owner != self.module.owner {
            return Err(BuildError::ForeignOperand);
        }
        let place = [file.number, line, column];
        self.statements.push(Statement::Directive(Directive::Loc { place, inlined: None }));
        Ok(())
    }

    fn label_name(&self, label: Label) -> Result<SymbolId> {
        label.0.arg.operand.symbol().filter(|_| label.0.owner == self.owner).ok_or(BuildError::ForeignOperand)
    }

    fn note_use(&mut self, label: SymbolId) {
        let number = self
            .module
            .context
            .name(label)
            .strip_prefix("$L")
            .and_then(|number| number.parse::<usize>().ok());
        if let Some(state @ LabelState::Fresh) = number.and_then(|number| self.labels.get_mut(number)) {
            *state = LabelState::Used;
        }
    }

    /// Lists `labels`, and gives the operand by which `brx.idx` picks one.
    pub fn branch_targets(&mut self, labels: &[Label]) -> Result<Value> {
        let targets = labels.iter().map(|&label| self.label_name(label)).collect::<Result<Vec<_>>>()?;
        if targets.is_empty() {
            return Err(BuildError::Invalid("a list of targets needs a label".to_owned()));
        }
        targets.iter().for_each(|&target| self.note_use(target));
        let name = self.numbered("$T", self.declarations.len());
        self.declarations.push(Statement::Directive(Directive::BranchTargets(name, targets)));
        Ok(Handle::new(name, Sort::BranchTargets, self.owner).value())
    }

    /// Guards the next instruction, so that it runs only if `predicate` holds.
    #[must_use = "the guard is for the instruction that is added next"]
    pub fn when(&mut self, predicate: Register<Pred>) -> &mut Self {
        self.guard = Some(predicate.0.marked(Marks::GUARD));
        self
    }

    /// Guards the next instruction, so that it runs only if `predicate` does not hold.
    #[must_use = "the guard is for the instruction that is added next"]
    pub fn unless(&mut self, predicate: Register<Pred>) -> &mut Self {
        self.guard = Some(predicate.0.marked(Marks::GUARD | Marks::NOT));
        self
    }

    /// Adds any instruction, by its mnemonic with all modifiers.
    ///
    /// ```
    /// # use target_nvptx::build::{ModuleBuilder, Value, types::*};
    /// # let mut module = ModuleBuilder::new("sm_80".parse()?);
    /// # let mut f = module.kernel("k")?;
    /// let (x, y, valid, at) = (f.register::<B32>(), f.register::<B32>(), f.register::<Pred>(), f.register::<U64>());
    /// f.emit("ld.global.nc.v2.b32", ([x, y], at.offset(8)))?;
    /// f.emit("shfl.sync.down.b32", (Value::pair(x, valid), y, 1, 31, -1))?;
    /// let error = f.emit("mul.s32", (x, x, y)).unwrap_err();
    /// assert_eq!(error.to_string(), "`mul.s32` needs one of .lo, .hi, .wide");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn emit(&mut self, mnemonic: &str, operands: impl Operands) -> Result<()> {
        let guard = self.guard.take();
        let owners = [Handle::ANYONE, self.owner, self.module.owner];
        let mut is_foreign = guard.is_some_and(|guard| guard.owner != self.owner);
        self.args.clear();
        operands.each(&mut |value| {
            is_foreign |= value.0.iter().any(|part| !owners.contains(&part.owner));
            self.args.extend(value.0.iter().map(|part| part.arg));
        });
        if is_foreign {
            Err(BuildError::ForeignOperand)
        } else {
            self.add_checked(mnemonic, guard).map_err(BuildError::Invalid)
        }
    }

    fn add_checked(&mut self, mnemonic: &str, guard: Option<Handle>) -> Result<(), String> {
        let checker = &mut self.module.checker;
        let meaning = checker.meaning(mnemonic.as_bytes())?;
        let (form, doubt) =
            checker.form(meaning, &self.args, guard.is_some()).map_err(|fault| fault.message)?;
        if let Some(doubt) = doubt {
            return Err(doubt.message);
        }
        for special in self.args.iter().filter_map(|arg| Special::of(arg.operand.reg()?)) {
            checker.enter(&self.signature);
            checker.special(special, special.name)?;
        }
        if let [Arg { sort: Sort::Label, operand: Operand::Symbol(label), .. }] = self.args[..] {
            self.note_use(label);
        }
        let inst = self.module.checker.instruction(form, &self.args, guard.map(|guard| guard.arg));
        self.statements.push(Statement::Inst(inst));
        Ok(())
    }

    /// Calls `callee`. Results and arguments are registers, constants or `.param` variables.
    pub fn call(&mut self, results: impl Operands, callee: Callee, arguments: impl Operands) -> Result<()> {
        self.emit("call", (listed(results), callee, listed(arguments)))
    }

    /// Calls the function whose address is in `target`, and whose parameters and result are those of `like`.
    pub fn call_indirect<T: Scalar>(
        &mut self,
        results: impl Operands,
        target: Register<T>,
        arguments: impl Operands,
        like: Callee,
    ) -> Result<()> {
        let is_it = |function: &&Function| Operand::from(function.name) == like.0.arg.operand;
        let functions = self
            .module
            .items
            .iter()
            .filter_map(|item| if let Item::Function(it) = item { Some(it) } else { None });
        let function = functions.rev().find(is_it).filter(|_| like.0.owner == self.module.owner);
        let (Some(function), Sort::Function(index)) = (function, like.0.arg.sort) else {
            self.guard = None;
            return Err(BuildError::ForeignOperand);
        };
        let results_like = function.signature.results.clone();
        let params = function.signature.params.clone();
        let signature = Signature { results: results_like, params, ..Signature::default() };
        let name = self.numbered("$T", self.declarations.len());
        let prototype = Handle::new(name, Sort::Prototype(index), self.owner).value();
        self.emit("call", (listed(results), target, listed(arguments), prototype))?;
        self.declarations.push(Statement::Directive(Directive::CallPrototype(name, Box::new(signature))));
        Ok(())
    }

    /// Adds the function with its body to the module.
    pub fn finish(mut self) -> Result<Callee> {
        if self.labels.contains(&LabelState::Used) {
            return Err(BuildError::Invalid("a label is used but never bound".to_owned()));
        }
        let mut body = Vec::with_capacity(BANKS.len() + self.declarations.len() + self.statements.len());
        for ((stem, ty), size) in BANKS.into_iter().zip(self.bank_sizes).filter(|(_, size)| *size > 0) {
            let bank = Variable {
                count: Some(size + 1),
                ..Variable::new(self.module.context.symbol(stem), Space::Reg, ty)
            };
            body.push(Statement::Directive(Directive::Variable(Box::new(bank))));
        }
        body.append(&mut self.declarations);
        body.append(&mut self.statements);
        self.join(Some(body))
    }

    /// Adds only the function's head to the module, so that it can be called before it is defined.
    ///
    /// With [`Linkage::Extern`], another module defines it. Otherwise, start it again by the same name.
    pub fn declare(self) -> Result<Callee> {
        if self.statements.is_empty() {
            self.join(None)
        } else {
            Err(BuildError::Invalid("a declaration has no body".to_owned()))
        }
    }

    fn join(self, body: Option<Vec<Statement>>) -> Result<Callee> {
        let Self { module, name, signature, .. } = self;
        let checker = &mut module.checker;
        let prototype = Prototype::of(&signature, body.is_some());
        checker.signature(&signature, body.is_some()).map_err(BuildError::Invalid)?;
        let index = match module.functions.get(&name) {
            Some(&index) => checker.prototypes[index as usize]
                .redeclare(&prototype)
                .map(|()| index)
                .map_err(BuildError::Invalid)?,
            None => *module.functions.entry(name).or_insert(checker.add_prototype(prototype)),
        };
        module.items.push(Item::Function(Function::new(name, signature, body)));
        Ok(Callee(Handle::new(name, Sort::Function(index), module.owner)))
    }
}

/// `(a, b)`, or nothing for an empty list.
fn listed(operands: impl Operands) -> Value {
    let all = Value::of_all(operands);
    if all.0.is_empty() { all } else { all.enclosed(Marks::OPEN_PAREN, Marks::CLOSE_PAREN) }
}
