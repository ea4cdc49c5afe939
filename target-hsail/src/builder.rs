//! Making instructions and modules from a program.

use mc_core::{Context, Diagnostics, MCInst, Opcode, SymbolId};

use crate::isa::slot::{Count, Slot};
use crate::modifiers::{Modifiers, Segment};
use crate::module::{Directive, Function, FunctionKind, Header, Item, Signature, Statement, Variable};
use crate::{Address, Module, Subtarget, Type, Value};

/// The instruction that one of the [`build`](crate::build) functions is putting together.
pub(crate) struct Draft {
    inst: MCInst,
    modifiers: Modifiers,
}

impl Draft {
    #[inline]
    pub fn new(opcode: Opcode, modifiers: Modifiers) -> Self {
        Self { inst: MCInst::new(opcode), modifiers }
    }

    #[inline]
    pub fn values(mut self, slot: &Slot, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        let ty = slot.type_under(self.modifiers).unwrap_or(Type::U32);
        let mut count = 0;
        for value in values {
            value.into().push_onto(&mut self.inst, ty);
            count += 1;
        }
        if slot.count == Count::Vector {
            self.modifiers = self.modifiers.with_vector_len(count);
        }
        self
    }

    #[inline]
    pub fn address(mut self, address: Address) -> Self {
        address.push_onto(&mut self.inst);
        self
    }

    pub fn list(mut self, slot: &Slot, symbols: &[SymbolId]) -> Self {
        symbols.iter().for_each(|&symbol| self.inst.push_marked(symbol, slot.kind.list_mark()));
        self
    }

    #[inline]
    pub fn finish(self) -> MCInst {
        self.inst.with_modifiers(self.modifiers.bits())
    }
}

/// Puts a module together, and checks it at the end.
///
/// ```
/// use target_hsail::reg::{d, s};
/// use target_hsail::build::ModuleBuilder;
/// use target_hsail::modifiers::{Modifiers, Segment};
/// use target_hsail::{Address, Subtarget, Type, brig, build};
///
/// let mut module = ModuleBuilder::new("&ids", Subtarget::default());
/// let out = module.variable("%out", Segment::Kernarg, Type::U64);
/// let pointer = Address::variable(out.name);
/// module
///     .kernel("&store_id", vec![out])
///     .instruction(build::ld(Modifiers::new(Type::U64).with_segment(Segment::Kernarg), [d(0)], pointer))
///     .instruction(build::workitemabsid(Type::U32, s(0), 0))
///     .instruction(build::st(Type::U32, [s(0)], Address::register(d(0))))
///     .instruction(build::ret(Modifiers::NONE));
/// let bytes = brig::write(&module.finish()?)?;
/// assert!(bytes.starts_with(b"HSA BRIG"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ModuleBuilder {
    module: Module,
    /// The function whose body is being built. It joins the module when anything follows it.
    open: Option<Function>,
}

/// Appends to the body of the function that a [`ModuleBuilder`] started last.
#[derive(Debug)]
pub struct FunctionBuilder<'a> {
    context: &'a mut Context,
    body: &'a mut Vec<Statement>,
}

impl ModuleBuilder {
    /// An empty module. Here as everywhere, a name includes its `&`, `%` or `@`.
    pub fn new(name: &str, subtarget: Subtarget) -> Self {
        let mut context = Context::new();
        let header = Header::new(context.symbol(name), subtarget);
        Self { module: Module::new(context, header), open: None }
    }

    /// The symbol for a name.
    pub fn symbol(&mut self, name: &str) -> SymbolId {
        self.module.context.symbol(name)
    }

    /// A scalar variable that is not part of the module yet.
    pub fn variable(&mut self, name: &str, segment: Segment, ty: Type) -> Variable {
        Variable::new(self.symbol(name), segment, ty)
    }

    /// Appends a variable, an fbarrier or another directive.
    pub fn directive(&mut self, directive: impl Into<Directive>) -> &mut Self {
        self.close();
        self.module.items.push(Item::Directive(directive.into()));
        self
    }

    /// Appends a signature, or declares a kernel or function.
    pub fn declare(&mut self, name: &str, signature: Signature) -> SymbolId {
        self.close();
        let name = self.symbol(name);
        self.open = Some(Function::new(name, signature, None));
        name
    }

    /// Starts the definition of a kernel or function.
    pub fn define(&mut self, name: &str, signature: Signature) -> FunctionBuilder<'_> {
        self.close();
        let name = self.symbol(name);
        let function = self.open.insert(Function::new(name, signature, None));
        FunctionBuilder { context: &mut self.module.context, body: function.body.insert(Vec::new()) }
    }

    /// Starts the definition of a kernel that the whole program sees.
    pub fn kernel(&mut self, name: &str, arguments: Vec<Variable>) -> FunctionBuilder<'_> {
        self.define(
            name,
            Signature { is_prog: true, ..Signature::new(FunctionKind::Kernel, Vec::new(), arguments) },
        )
    }

    /// The module, or what is wrong with it.
    pub fn finish(mut self) -> Result<Module, Diagnostics> {
        self.close();
        crate::check(&self.module).map(|()| self.module)
    }

    fn close(&mut self) {
        self.module.items.extend(self.open.take().map(Item::Function));
    }
}

impl FunctionBuilder<'_> {
    /// The symbol for a name.
    pub fn symbol(&mut self, name: &str) -> SymbolId {
        self.context.symbol(name)
    }

    /// Appends an instruction.
    pub fn instruction(&mut self, inst: MCInst) -> &mut Self {
        self.push(Statement::Inst(inst))
    }

    /// A label whose name nothing in the module has yet, which [`Self::label`] places.
    pub fn new_label(&mut self) -> SymbolId {
        let names = (self.context.symbols().len()..).map(|number| format!("@L{number}"));
        let name = { names }.find(|name| self.context.find(name).is_none()).unwrap_or_default();
        self.symbol(&name)
    }

    /// Places `label` before the next instruction.
    pub fn label(&mut self, label: SymbolId) -> &mut Self {
        self.push(Statement::Label(label))
    }

    /// Appends a variable, an fbarrier or another directive.
    pub fn directive(&mut self, directive: impl Into<Directive>) -> &mut Self {
        self.push(Statement::Directive(directive.into()))
    }

    /// Appends an argument block, which `fill` gives its `arg` variables and one call.
    pub fn arg_block(&mut self, fill: impl FnOnce(&mut Self)) -> &mut Self {
        fill(self.push(Statement::BlockStart));
        self.push(Statement::BlockEnd)
    }

    fn push(&mut self, statement: Statement) -> &mut Self {
        self.body.push(statement);
        self
    }
}
