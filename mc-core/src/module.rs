//! The shape that whole-module languages share: declarations, functions, and bodies of statements.
//!
//! PTX and HSAIL have no instruction that makes sense alone, as registers and variables are declared.
//! Each is a [`Dialect`] that fills this shape with its own declarations, so that a pass which only
//! walks instructions is written once for both.

use alloc::vec::Vec;
use core::fmt::Debug;

use crate::{Context, MCInst, SymbolId};

/// The parts of a module that differ between languages.
pub trait Dialect {
    /// What applies to the whole module: its version, target and tables.
    type Header: Clone + Debug;
    /// A function's kind, linkage and parameters.
    type Signature: Clone + Debug;
    /// A declaration or other directive, inside a function or outside.
    type Directive: Clone + Debug;
}

/// One translation unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module<D: Dialect> {
    /// The names and expressions that the rest refers to.
    pub context: Context,
    /// What applies to the whole module.
    pub header: D::Header,
    /// Directives and functions, in source order.
    pub items: Vec<Item<D>>,
}

/// Something at the top level of a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Item<D: Dialect> {
    /// A declaration or other directive.
    Directive(D::Directive),
    /// A kernel or function.
    Function(Function<D>),
}

/// A kernel or function, defined or only declared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function<D: Dialect> {
    /// Its name.
    pub name: SymbolId,
    /// Its kind, linkage and parameters.
    pub signature: D::Signature,
    /// Its statements; `None` for a declaration.
    pub body: Option<Vec<Statement<D>>>,
}

/// One step of a function's body. Nested blocks are marked, not nested, so no walk needs recursion.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Statement<D: Dialect> {
    /// An instruction.
    Inst(MCInst),
    /// A label.
    Label(SymbolId),
    /// A declaration or other directive.
    Directive(D::Directive),
    /// The `{` of a nested block.
    BlockStart,
    /// The `}` of a nested block.
    BlockEnd,
}

impl<D: Dialect> Module<D> {
    /// A module with no items.
    pub fn new(context: Context, header: D::Header) -> Self {
        Self { context, header, items: Vec::new() }
    }

    /// All kernels and functions.
    pub fn functions(&self) -> impl Iterator<Item = &Function<D>> {
        self.items
            .iter()
            .filter_map(|item| if let Item::Function(function) = item { Some(function) } else { None })
    }

    /// All kernels and functions, to change them.
    pub fn functions_mut(&mut self) -> impl Iterator<Item = &mut Function<D>> {
        self.items
            .iter_mut()
            .filter_map(|item| if let Item::Function(function) = item { Some(function) } else { None })
    }

    /// The function called `name`: its definition if there is one, or else a declaration.
    pub fn function(&self, name: &str) -> Option<&Function<D>> {
        let named = self.functions().filter(|function| self.context.name(function.name) == name);
        named.max_by_key(|function| function.body.is_some())
    }

    /// The instructions of all functions.
    pub fn instructions(&self) -> impl Iterator<Item = &MCInst> {
        self.functions().flat_map(Function::instructions)
    }

    /// The instructions of all functions, to change them.
    pub fn instructions_mut(&mut self) -> impl Iterator<Item = &mut MCInst> {
        self.functions_mut().flat_map(Function::instructions_mut)
    }
}

impl<D: Dialect> Function<D> {
    /// A definition if it has a `body`, and otherwise a declaration.
    pub fn new(name: SymbolId, signature: D::Signature, body: Option<Vec<Statement<D>>>) -> Self {
        Self { name, signature, body }
    }

    /// The body's instructions.
    pub fn instructions(&self) -> impl Iterator<Item = &MCInst> {
        self.body
            .iter()
            .flatten()
            .filter_map(|step| if let Statement::Inst(inst) = step { Some(inst) } else { None })
    }

    /// The body's instructions, to change them.
    pub fn instructions_mut(&mut self) -> impl Iterator<Item = &mut MCInst> {
        let steps = self.body.iter_mut().flatten();
        steps.filter_map(|step| if let Statement::Inst(inst) = step { Some(inst) } else { None })
    }
}
