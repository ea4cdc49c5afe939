//! The owner of symbol names and expressions, which instructions refer to by number.

use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use core::num::NonZeroU16;

use crate::id::UNBRANDED;
use crate::names::Names;
use crate::{Expr, ExprId, SymbolId};

/// Holds symbol names and expressions, so that an [`MCInst`](crate::MCInst) needs no lifetime.
///
/// ```
/// use mc_core::{Context, Expr};
///
/// let mut context = Context::new();
/// let table = context.symbol("table");
/// let third = context.add(Expr::Symbol(table, 8));
/// assert_eq!(context.symbol("table"), table);
/// assert_eq!(context.expr(third), Some(Expr::Symbol(table, 8)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Context {
    names: Names,
    exprs: Vec<Expr>,
    /// What its handles carry, to be told from those of other contexts.
    brand: u16,
}

impl Context {
    /// An empty context.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty context that can tell its handles from those of a context with another `brand`.
    pub fn branded(brand: NonZeroU16) -> Self {
        Self { brand: brand.get(), ..Self::default() }
    }

    /// Makes room for about so many more symbols and expressions.
    pub fn reserve(&mut self, symbols: usize, exprs: usize) {
        self.names.reserve(symbols);
        self.exprs.reserve(exprs);
    }

    /// Whether `symbol` can be one of this context's.
    #[inline]
    pub fn owns(&self, symbol: SymbolId) -> bool {
        self.takes(symbol.brand()) && symbol.index() < self.names.len()
    }

    /// The symbol called `name`, which is created on first use.
    pub fn symbol(&mut self, name: &str) -> SymbolId {
        let index = self.names.find(name.as_bytes()).unwrap_or_else(|| self.names.add(name));
        self.symbol_at(index)
    }

    /// Like [`Self::symbol`], for a name cut from source text. `None` if it is not UTF-8.
    #[inline]
    pub fn symbol_from_bytes(&mut self, name: &[u8]) -> Option<SymbolId> {
        let index = self.names.find_or_add(name)?;
        Some(self.symbol_at(index))
    }

    /// The symbol called `name`, if there is one.
    #[inline]
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<SymbolId> {
        Some(self.symbol_at(self.names.find(name.as_ref())?))
    }

    /// A new symbol that prints as `name`, but that looking up a name never finds.
    pub fn unlisted_symbol(&mut self, name: &str) -> SymbolId {
        let index = self.names.add_unlisted(name);
        self.symbol_at(index)
    }

    /// A new symbol that takes over the name of `symbol`. What already refers to the old one still does.
    pub fn supersede(&mut self, symbol: SymbolId) -> SymbolId {
        let name = self.name(symbol).to_owned();
        let index = self.names.add(&name);
        self.symbol_at(index)
    }

    /// The name of `symbol`; empty if this context has no such symbol.
    #[inline]
    pub fn name(&self, symbol: SymbolId) -> &str {
        self.names.get(symbol.index()).unwrap_or("")
    }

    /// All symbols, in order of creation.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = SymbolId> + use<> {
        let brand = self.brand;
        (0..self.names.len() as u32).map(move |index| SymbolId::new(index, brand))
    }

    /// Stores an expression.
    #[inline]
    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(expr);
        ExprId::new(self.exprs.len() as u32 - 1, self.brand)
    }

    /// The expression `id`, if this context has it.
    #[inline]
    pub fn expr(&self, id: ExprId) -> Option<Expr> {
        self.exprs.get(id.key() as usize).copied().filter(|_| self.takes(id.brand()))
    }

    #[inline]
    fn takes(&self, brand: u16) -> bool {
        brand == self.brand || brand == UNBRANDED
    }

    #[inline]
    fn symbol_at(&self, index: u32) -> SymbolId {
        SymbolId::new(index, self.brand)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn superseding_moves_only_the_name() {
        let mut context = Context::new();
        let old = context.symbol("count");
        let hidden = context.unlisted_symbol("count");
        let new = context.supersede(old);
        assert_eq!(context.find("count"), Some(new));
        assert_eq!([old, hidden, new].map(|symbol| context.name(symbol)), ["count"; 3]);
        assert_eq!(context.symbols().len(), 3);
        assert_eq!(context.symbol_from_bytes(b"\xff"), None);
    }
}
