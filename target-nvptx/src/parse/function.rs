//! The heads of kernels and functions, prototypes and aliases.

use std::ops::Range;

use mc_core::support::one_of;
use mc_core::{ParseError, SymbolId};

use super::Reader;
use super::lexer::{Lexer, Result};
use crate::check::{Place, Prototype, Sort};
use crate::module::{Directive, Function, Hint, Item, Language, Linkage, Signature, Tuning, Variable};

/// Where each result and parameter of a function is named.
pub type Spans = Vec<Range<usize>>;

impl Lexer<'_> {
    fn language(&mut self) -> Result<Language> {
        const LAST_NUMBER: u8 = 10;
        const NAMES: [&str; 9] = [
            "unknown",
            "ptx",
            "nvvm",
            "cuda c++",
            "cuda c++ tile",
            "tile ir",
            "python-cutile",
            "fortran",
            "optix",
        ];
        let start = self.at();
        let language = if self.peek() == b'"' {
            Language::Name(self.string()?)
        } else {
            Language::Number(self.unsigned()?)
        };
        let is_known = match &language {
            Language::Name(name) => NAMES.iter().any(|known| known.eq_ignore_ascii_case(name)),
            Language::Number(number) => *number <= LAST_NUMBER,
        };
        if !is_known {
            let message = format!("a language is a number up to {LAST_NUMBER}, or {}", one_of(NAMES));
            return Err(self.error(start, message));
        }
        Ok(language)
    }
}

impl Reader<'_> {
    pub(super) fn function(&mut self, linkage: Option<Linkage>) -> Result<()> {
        let is_kernel = self.lexer.word() == b".entry";
        let mut signature =
            Signature { is_kernel, linkage, attributes: self.attributes()?, ..Signature::default() };
        let (name_span, spans) = self.head(&mut signature)?;
        let is_defined = self.lexer.peek() == b'{' && self.names.depth() == 0;
        // A module's prototype of a `.func` needs no semicolon, and old compilers wrote none.
        let is_item_next = matches!(self.lexer.peek(), b'.' | b'#' | b'@') || self.lexer.scanner.is_done();
        let may_end_here = !is_kernel && self.names.depth() == 0 && is_item_next;
        if !is_defined && !self.lexer.eat(b';') && !may_end_here {
            return Err(self.lexer.expected(if self.names.depth() == 0 { "'{' or ';'" } else { "';'" }));
        }
        let text = &self.lexer.scanner.text[name_span.clone()];
        let checked = self.checker.signature(&signature, is_defined);
        let (name, declared) =
            self.declare_function(text, name_span.clone(), Prototype::of(&signature, is_defined));
        let named = if text == b"_" { Err("this cannot be a name".to_owned()) } else { Ok(()) };
        if let Err(message) = named.and(checked).and(declared) {
            self.report.error(&ParseError::new(name_span.clone(), message));
        }
        if self.names.depth() > 0 {
            self.keep(|| Directive::Function(name, Box::new(signature)));
            return Ok(());
        }
        self.checker.enter(&signature);
        let shared_before = self.ledger.shared.common;
        let body = is_defined.then(|| self.body(&mut signature, &spans));
        if is_kernel && is_defined {
            self.ledger.shared.end_kernel(shared_before);
            self.ledger.kernels.push(name_span);
        }
        if self.keeps {
            self.items.push(Item::Function(Function::new(name, signature, body)));
        }
        Ok(())
    }

    /// Reads the results, name, parameters and hints. Gives the spans of the name and of the others' names.
    pub(super) fn head(&mut self, signature: &mut Signature) -> Result<(Range<usize>, Spans)> {
        let mut spans = Spans::new();
        if !signature.is_kernel {
            signature.results = self.parameters(Place::Result, &mut spans)?;
        }
        let start = self.lexer.at();
        self.new_name(true)?;
        let name = start..self.lexer.end;
        let place = if signature.is_kernel { Place::KernelParam } else { Place::Param };
        signature.params = self.parameters(place, &mut spans)?;
        loop {
            let start = self.lexer.at();
            let hint = if let Some(tuning) = self.lexer.directive(Tuning::from_text) {
                let values = if self.lexer.peek().is_ascii_digit() {
                    self.lexer.list(Lexer::unsigned)?
                } else {
                    Vec::new()
                };
                self.lexer.locate(start, self.checker.tuning(tuning, &values, signature))?;
                Hint::Tuning(tuning, values)
            } else if self.lexer.eat_directive(".language") {
                self.require(start, ".language", "9.2")?;
                Hint::Language(self.lexer.list(Lexer::language)?)
            } else if signature.is_kernel && self.lexer.peek_directive() == b".pragma" {
                Hint::Pragma(self.pragma()?)
            } else {
                return Ok((name, spans));
            };
            signature.hints.push(hint);
        }
    }

    fn parameters(&mut self, place: Place, spans: &mut Spans) -> Result<Vec<Variable>> {
        let mut parameters = Vec::new();
        if !self.lexer.eat(b'(') || self.lexer.eat(b')') {
            return Ok(parameters);
        }
        while parameters.is_empty() || self.lexer.eat(b',') {
            let mut parameter = self.specifiers()?;
            let start = self.lexer.at();
            let name = self.declarator(&mut parameter, true)?;
            if parameter.count.is_some() {
                return Err(self.lexer.error(start, "parameters are declared one by one"));
            }
            self.lexer.locate(start, self.checker.variable(&parameter, place))?;
            parameter.name = self.names.intern(name);
            spans.push(start..start + name.len());
            parameters.push(parameter);
        }
        self.lexer.expect(b')').map(|()| parameters)
    }

    fn declare_function(
        &mut self,
        name: &[u8],
        span: Range<usize>,
        prototype: Prototype,
    ) -> (SymbolId, Result<(), String>) {
        let symbol = self.names.intern(name);
        let earlier = if self.names.depth() == 0 { self.names.single(symbol) } else { None };
        if let Some(Sort::Function(index)) = earlier.map(|binding| binding.sort) {
            return (symbol, self.checker.prototypes[index as usize].redeclare(&prototype));
        }
        let index = self.checker.add_prototype(prototype);
        if self.names.depth() == 0 {
            self.ledger.functions.push((index, span));
        }
        let declared = self.names.declare(name, Sort::Function(index));
        (
            declared.unwrap_or(symbol),
            declared.map(drop).ok_or_else(|| "this name is already declared".to_owned()),
        )
    }

    /// Reads the name of a declared `.func`, and gives it with the index of its prototype.
    pub(super) fn known_function(&mut self) -> Result<(SymbolId, u32)> {
        let start = self.lexer.at();
        let name = self.lexer.name("a function")?;
        let binding =
            self.names.get(name).ok_or_else(|| self.lexer.error(start, self.names.undeclared(name)))?;
        match binding.sort {
            Sort::Function(index) if !self.checker.prototypes[index as usize].is_kernel => {
                Ok((binding.symbol, index))
            }
            _ => Err(self.lexer.error(start, "this is not a .func")),
        }
    }

    pub(super) fn alias(&mut self) -> Result<()> {
        let start = self.lexer.at();
        self.lexer.word();
        self.require(start, ".alias", "6.3 sm_30")?;
        let (alias, own) = self.known_function()?;
        self.lexer.expect(b',')?;
        let (function, its) = self.known_function()?;
        let prototypes = &mut self.checker.prototypes;
        let own_prototype = &prototypes[own as usize];
        let its_prototype = &prototypes[its as usize];
        let problem = match () {
            () if own == its || own_prototype.is_defined => Some("an alias is declared, but not defined"),
            () if its_prototype.linkage == Some(Linkage::Weak) => {
                Some("a .weak function cannot have an alias")
            }
            () if !own_prototype.is_like(its_prototype) => {
                Some("an alias has the parameters and results of its function")
            }
            () => None,
        };
        problem.map_or(Ok(()), |message| Err(self.lexer.error(start, message)))?;
        prototypes[own as usize].is_defined = true;
        self.keep(|| Directive::Alias(alias, function));
        self.lexer.expect(b';')
    }
}
