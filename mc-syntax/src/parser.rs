//! The state that the general directives and a target's hooks share: the streamer, names, and reporting.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use foldhash::HashMap;
use mc_core::support::rarely;
use mc_core::{Context, Diagnostic, Diagnostics, Operand, ParseError, Source, Specifier, SymbolId};
use mc_object::backend::{Backend, Known, TargetStreamer};
use mc_object::{ErrorKind, Site};

use crate::Options;
use crate::cursor::Cursor;
use crate::directive::Absolute;
use crate::expr::{Scope, expression, specified_expression};
use crate::labels::{FirstUse, Numbered};
use crate::sources::{Origin, Sources};
use crate::target::{Error, Result};

/// `.eqv` definitions may name each other this deep.
const MAX_LAZY_DEPTH: usize = 16;

/// What a target's hooks work with.
pub struct Parser<'a, B> {
    /// Where statements go. Its site is the start of the current statement.
    pub out: TargetStreamer<B>,
    pub(crate) statement_start: usize,
    saw_symbol: bool,
    /// Whether `.` stays where it is when padding follows. Otherwise it names the next instruction.
    dot_is_fixed: bool,
    is_in_condition: bool,
    pub(crate) options: &'a Options,
    pub(crate) sources: Sources<'a>,
    pub(crate) origin: Origin,
    pub(crate) diagnostics: &'a mut Diagnostics,
    /// The text of each `.eqv`, which is evaluated anew at each use.
    pub(crate) lazy: HashMap<SymbolId, Rc<[u8]>>,
    /// Statements and iterations made by expansion so far.
    pub(crate) steps: u64,
    /// How many macros, repeats and includes are open.
    pub(crate) expansion_depth: usize,
    lazy_depth: usize,
    warning_count: u64,
    pub(crate) numbered: HashMap<u64, Numbered>,
    /// What each `1$` means until the next ordinary label.
    pub(crate) dollar_labels: HashMap<u64, FirstUse>,
    /// `Some` from a `.struct` to the next change of section.
    pub(crate) absolute: Option<Absolute>,
}

impl<'a, B: Backend> Parser<'a, B> {
    pub(crate) fn new(
        backend: B,
        source: &'a Source,
        options: &'a Options,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let mut out = TargetStreamer::new(backend, options.output);
        out.set_limits(options.limits);
        out.expect_source(source.text().len());

        Self {
            out,
            statement_start: 0,
            saw_symbol: false,
            dot_is_fixed: false,
            is_in_condition: false,
            options,
            sources: Sources::new(source),
            origin: Origin::default(),
            diagnostics,
            lazy: HashMap::default(),
            steps: 0,
            expansion_depth: 0,
            lazy_depth: 0,
            warning_count: 0,
            numbered: HashMap::default(),
            dollar_labels: HashMap::default(),
            absolute: None,
        }
    }

    /// The options of this run.
    pub fn options(&self) -> &Options {
        self.options
    }

    /// Whether the text is that of a macro, a repeat or an included file, whose statements count towards a limit.
    #[inline]
    pub fn is_expanding(&self) -> bool {
        self.expansion_depth != 0
    }

    /// The site of offset `at` in the text being parsed.
    #[inline]
    pub fn site(&self, at: usize) -> Site {
        self.origin.site(at)
    }

    /// Where the current statement starts in the text being parsed.
    #[inline]
    pub fn statement_start(&self) -> usize {
        self.statement_start
    }

    /// Says that what is streamed next comes from offset `at` in the text being parsed.
    #[inline]
    pub(crate) fn start_at(&mut self, at: usize) {
        self.out.set_site(self.origin.statement_site(at));
    }

    /// Takes an expression.
    #[inline(always)]
    pub fn expression(&mut self, cursor: &mut Cursor<'_>) -> Result<Operand, ParseError> {
        expression(self, cursor)
    }

    /// Takes an expression, which may stand inside one of the relocation operators `known`, as in `%hi(table + 4)`.
    pub fn specified_expression(
        &mut self,
        cursor: &mut Cursor<'_>,
        known: &[&'static Specifier],
    ) -> Result<Operand, ParseError> {
        specified_expression(self, cursor, known)
    }

    /// Takes an expression whose `.` stays where it is written, whatever padding follows.
    pub fn fixed_expression(&mut self, cursor: &mut Cursor<'_>) -> Result<Operand, ParseError> {
        self.dot_is_fixed = true;
        let value = self.expression(cursor);
        self.dot_is_fixed = false;
        value
    }

    /// Takes an expression whose value must be known by now. `what` names it in the error.
    #[inline]
    pub fn constant(&mut self, cursor: &mut Cursor<'_>, what: &str) -> Result<i64, ParseError> {
        let start = cursor.at;
        match self.expression(cursor)? {
            Operand::Imm(number) => Ok(number),
            value => self.out.require_constant(value, what).map_err(|error| {
                cursor.error_from(start, error.to_string().replace("in this file", "before this line"))
            }),
        }
    }

    /// Takes the expression of an `.if`.
    pub(crate) fn condition(&mut self, cursor: &mut Cursor<'_>) -> Result<i64, ParseError> {
        self.is_in_condition = true;
        let value = self.constant(cursor, "a condition");
        self.is_in_condition = false;
        value
    }

    /// Whether to read source as GNU as does where llvm-mc reads it otherwise.
    #[inline]
    pub(crate) fn follows_gnu(&self) -> bool {
        self.out.backend().follows_gnu()
    }

    /// Like [`Self::constant`], for a value that must be in `range`.
    #[inline]
    pub fn constant_in(
        &mut self,
        cursor: &mut Cursor<'_>,
        what: &str,
        range: RangeInclusive<i64>,
    ) -> Result<i64, ParseError> {
        let mut ahead = *cursor;
        if let Some(number) = ahead.lone_integer().filter(|number| range.contains(number)) {
            cursor.at = ahead.at;
            return Ok(number);
        }
        self.any_constant_in(cursor, what, range)
    }

    #[inline(never)]
    fn any_constant_in(
        &mut self,
        cursor: &mut Cursor<'_>,
        what: &str,
        range: RangeInclusive<i64>,
    ) -> Result<i64, ParseError> {
        let start = cursor.at;
        let value = self.constant(cursor, what)?;
        if range.contains(&value) {
            return Ok(value);
        }
        Err(cursor
            .error_from(start, format!("{what} is {value}; it must be {} to {}", range.start(), range.end())))
    }

    /// Takes a symbol's name, plain or quoted.
    pub fn symbol_name(&mut self, cursor: &mut Cursor<'_>) -> Result<SymbolId, ParseError> {
        if cursor.peek() == b'"' {
            return self.quoted_symbol(cursor);
        }
        let name = if cursor.peek().is_ascii_digit() { &[] } else { cursor.name() };
        let symbol = if name.is_empty() { None } else { self.out.context_mut().symbol_from_bytes(name) };
        let symbol = symbol.ok_or_else(|| cursor.expected("a symbol's name"))?;
        cursor.skip_blanks();
        Ok(symbol)
    }

    #[cold]
    fn quoted_symbol(&mut self, cursor: &mut Cursor<'_>) -> Result<SymbolId, ParseError> {
        let start = cursor.at;
        let mut name = String::new();
        while cursor.peek() == b'"' {
            name += &cursor.utf8_string()?;
        }
        if name.is_empty() || name.contains('\0') {
            return Err(cursor.error_from(start, "a symbol's name cannot be empty or hold NUL"));
        }
        Ok(self.out.context_mut().symbol(&name))
    }

    /// Whether no error has been reported yet.
    pub fn diagnostics_are_clean(&self) -> bool {
        self.diagnostics.check().is_ok()
    }

    /// How many warnings there were, shown or not.
    #[inline]
    pub fn warning_count(&self) -> u64 {
        self.warning_count
    }

    /// Reports a warning about the bytes `span` of the text being parsed.
    #[cold]
    pub fn warn(&mut self, span: Range<usize>, message: impl Into<String>) {
        self.warning_count += 1;
        if self.diagnostics.takes_warnings() {
            self.diagnostics.push(self.sources.place(
                Diagnostic::warning(message),
                self.site(span.start),
                Some(span.len()),
            ));
        }
    }

    /// Reports a warning about the current statement.
    #[cold]
    pub fn warn_here(&mut self, message: impl Into<String>) {
        self.warn_at(self.out.site(), message);
    }

    /// Reports a warning about the statement at `site`.
    #[cold]
    pub fn warn_at(&mut self, site: Site, message: impl Into<String>) {
        self.warning_count += 1;
        if self.diagnostics.takes_warnings() {
            self.diagnostics.push(self.sources.place(Diagnostic::warning(message), site, None));
        }
    }

    /// An error about the current statement.
    #[cold]
    pub fn error_here(&self, message: impl Into<String>) -> Error {
        self.error_at(self.out.site(), message)
    }

    /// An error about the statement at `site`.
    #[cold]
    pub fn error_at(&self, site: Site, message: impl Into<String>) -> Error {
        mc_object::Error::new(ErrorKind::Misuse, site, message).into()
    }

    /// Reports an error. Fails with [`Error::Stop`] if the run must end.
    #[cold]
    pub fn report(&mut self, error: Error) -> Result {
        let (diagnostic, is_fatal) = match error {
            Error::Stop => return Err(Error::Stop),
            Error::Text(error) => {
                let site = self.site(error.span().start);
                let len = error.span().len();
                (self.sources.place(Diagnostic::error(error.message()), site, Some(len)), false)
            }
            Error::Object(error) => (describe(&self.sources, &error), error.kind() == ErrorKind::Limit),
        };
        self.diagnostics.push(diagnostic);
        if is_fatal || self.diagnostics.is_full() { Err(Error::Stop) } else { Ok(()) }
    }

    fn dot(&mut self) -> Operand {
        match self.absolute {
            Some(here) => here.offset.into(),
            None if self.dot_is_fixed => self.out.fixed_dot().into(),
            None => self.out.dot().into(),
        }
    }

    #[cold]
    fn evaluate_lazy(&mut self, text: &[u8]) -> Result<Operand, String> {
        self.steps += 1;
        if self.lazy_depth == MAX_LAZY_DEPTH || self.steps > self.options.limits.expansion_steps {
            return Err("this .eqv symbol is defined in terms of itself, or of too many others".to_owned());
        }
        self.lazy_depth += 1;
        let value = expression(self, &mut Cursor::new(text, b'#'));
        self.lazy_depth -= 1;
        value.map_err(|error| error.message().to_owned())
    }
}

pub(crate) fn describe(sources: &Sources<'_>, error: &mc_object::Error) -> Diagnostic {
    let diagnostic = sources.place(Diagnostic::error(error.to_string()), error.site(), None);
    match error.earlier_site() {
        Some(site) => diagnostic.with_note("the first definition is here", sources.locate(site, None)),
        None => diagnostic,
    }
}

impl<B: Backend> Scope for Parser<'_, B> {
    #[inline]
    fn context(&mut self) -> &mut Context {
        self.out.context_mut()
    }

    #[inline]
    fn constant(&self, value: Operand) -> Option<i64> {
        // A lone symbol that is a number was folded when it was read.
        if let Operand::Symbol(_) = value { None } else { self.out.constant(value) }
    }

    #[inline]
    fn distance(&self, from: Operand, to: Operand) -> Option<i64> {
        self.out.settled_distance(from, to)
    }

    #[inline]
    fn take_saw_symbol(&mut self) -> bool {
        std::mem::take(&mut self.saw_symbol)
    }

    fn takes_as_unequal(&mut self, left: Operand, right: Operand, span: Range<usize>) -> bool {
        let is_unequal = self.is_in_condition && self.follows_gnu() && self.out.are_unrelated(left, right);
        if is_unequal {
            self.warn(
                span,
                "one side is no number or is not defined before this line, so the two count as unequal",
            );
        }
        is_unequal
    }

    fn nesting_limit(&self) -> usize {
        // Each `.eqv` inside another starts counting anew, so together they share one more limit's worth.
        let limit = self.options.limits.nesting;
        if self.lazy_depth == 0 { limit } else { limit / MAX_LAZY_DEPTH }
    }

    #[inline(always)]
    fn named(&mut self, name: &[u8]) -> Result<Operand, String> {
        self.saw_symbol = true;
        if rarely(name == b".") {
            return Ok(self.dot());
        }
        let symbol = if name.is_empty() { None } else { self.out.context_mut().symbol_from_bytes(name) };
        let Some(symbol) = symbol else { return Err("a symbol's name cannot be empty".to_owned()) };
        if rarely(!self.lazy.is_empty())
            && let Some(text) = self.lazy.get(&symbol).cloned()
        {
            return self.evaluate_lazy(&text);
        }
        if let Known::Constant(number) = self.out.known(symbol) {
            return Ok(Operand::Imm(number));
        }
        self.out.note_use(symbol);
        Ok(symbol.into())
    }

    fn numbered(&mut self, number: u64, suffix: u8) -> Result<Operand, String> {
        self.saw_symbol = true;
        self.numbered_label(number, suffix).map(Operand::Symbol)
    }
}
