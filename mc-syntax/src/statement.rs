//! The main loop: one statement at a time, from the first line to the output.

use foldhash::HashMap;
use mc_core::support::{escaped_keeping_tabs, rarely};
use mc_core::{Diagnostic, Failed, SymbolId};
use mc_object::backend::Backend;
use mc_object::{LineRow, SectionId, Site};
use smallvec::SmallVec;

use crate::conditional::Branch;
use crate::cursor::Cursor;
use crate::directive::RecentLiterals;
use crate::expand::Expansion;
use crate::listing::CompiledLines;
use crate::macros::Macros;
use crate::parser::{Parser, describe};
use crate::repeat::Repeats;
use crate::sources::Cause;
use crate::target::{Result, Target};

/// A section and a subsection.
type Place = (SectionId, u32);

/// Whether the rest of a text is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    /// A branch was skipped, and the cursor is at the start of the directive that ends it.
    Resume,
    /// `.exitm`: leave the innermost macro or repeat.
    ExitMacro,
    /// `.end`: leave the whole input.
    End,
}

pub(crate) struct Assembler<'a, 't, T: Target> {
    pub target: &'t mut T,
    pub parser: Parser<'a, T::Backend>,
    pub flow: Flow,
    pub macros: Macros,
    pub expansion: Expansion,
    pub branches: SmallVec<[Branch; 2]>,
    /// What `.previous` goes back to.
    pub previous_section: Option<Place>,
    /// For each `.pushsection`: the place that it left, and the previous one then.
    pub section_stack: Vec<(Place, Option<Place>)>,
    /// With `-g`, until the source brings its own: the number of each file in the line table.
    pub debug_files: Option<HashMap<String, u32>>,
    /// `.loc`'s `is_stmt` and `isa` hold until they are changed.
    pub last_row: LineRow,
    /// The last that `-g` made.
    pub last_debug_row: Option<LineRow>,
    /// Whether `.loc_mark_labels` is on.
    pub marks_labels: bool,
    /// What the last `.file` without a number named.
    pub named_file: Option<String>,
    pub scratch: Vec<u8>,
    pub compiled_lines: CompiledLines,
    pub repeats: Repeats,
    /// How many statements have been parsed since the last one that was repeated.
    pub misses: u32,
    pub literals: RecentLiterals,
    /// Whether a listing or the comments are wanted.
    pub is_watched: bool,
}

impl<'a, 't, T: Target> Assembler<'a, 't, T> {
    pub fn new(target: &'t mut T, parser: Parser<'a, T::Backend>) -> Self {
        Self {
            target,
            flow: Flow::Continue,
            macros: Macros::default(),
            expansion: Expansion::default(),
            branches: SmallVec::new(),
            previous_section: None,
            section_stack: Vec::new(),
            debug_files: (parser.options.debug_lines && !parser.out.writes_text()).then(HashMap::default),
            last_row: LineRow::new(1, 1, 0),
            last_debug_row: None,
            marks_labels: false,
            named_file: None,
            scratch: Vec::new(),
            compiled_lines: CompiledLines::default(),
            repeats: Repeats::Nothing,
            misses: 0,
            literals: RecentLiterals::default(),
            is_watched: parser.options.listing.is_some() || parser.options.keeps_comments,
            parser,
        }
    }

    pub fn cursor<'text>(text: &'text [u8]) -> Cursor<'text> {
        Cursor::new(text, T::Backend::COMMENT.bytes().next().unwrap_or(b'#'))
    }

    pub fn assemble(mut self, resolver: &mut dyn FnMut(&str) -> Option<u64>) -> Result<Vec<u8>, Failed> {
        let completed = self.parse_all().or_else(|error| self.parser.report(error));
        let Parser { out, sources, diagnostics, options, .. } = self.parser;
        // After a faulty statement sizes are off, so layout would report mistakes that are not there.
        completed.map_err(|_| Failed)?;
        diagnostics.check()?;
        let finished = out.finish_reporting(resolver).map_err(|errors| {
            for error in errors.as_slice() {
                if !diagnostics.is_full() {
                    diagnostics.push(describe(&sources, error));
                }
            }
            Failed
        })?;
        for warning in &finished.warnings {
            if diagnostics.takes_warnings() {
                diagnostics.push(sources.place(
                    Diagnostic::warning(warning.to_string()),
                    warning.site(),
                    None,
                ));
            }
        }
        diagnostics.check()?;
        if let Some(listing) = &options.listing {
            listing.add(&sources, &finished, &self.compiled_lines);
        }
        Ok(finished.output)
    }

    fn parse_all(&mut self) -> Result {
        let options = self.parser.options;
        let out = &mut self.parser.out;
        out.set_dwarf_version(options.dwarf_version)?;
        out.set_settings(options.settings.clone())?;
        self.macros.is_alternate = options.alternate_macros;
        for (name, value) in &options.symbols {
            let symbol = out.context_mut().symbol(name);
            out.assign(symbol, *value)?;
        }
        let main = self.parser.sources.file(0).clone();
        self.run(Self::cursor(main.text()))?;
        for (source, path) in &options.further_sources {
            let file = self.parser.sources.add_file(source.clone(), path);
            self.parser.origin.frame = self.parser.sources.add_frame(file, Cause::Input, Site::default());
            self.flow = Flow::Continue;
            self.run(Self::cursor(source.text()))?;
        }
        if self.parser.follows_gnu() && !self.parser.out.writes_text() {
            self.settle_lazy_symbols()?;
        }
        self.target.finish(&mut self.parser).or_else(|error| self.parser.report(error))?;
        if let Some(executable) = options.executable_stack {
            self.parser.out.mark_stack(executable)?;
        }
        self.parser.end_dollar_labels()?;
        self.parser.check_numbered()
    }

    /// Runs the statements of one file or expansion. Fails only with `Error::Stop`.
    pub fn run(&mut self, mut cursor: Cursor<'_>) -> Result {
        if self.parser.follows_gnu() {
            cursor.escaped_a = b'a'.into();
        }
        let outer_branches = std::mem::take(&mut self.branches);
        while !cursor.is_done() && self.flow == Flow::Continue {
            if let Err(error) = self.repeat_statements(&mut cursor) {
                self.parser.report(error)?;
                cursor.take_statement();
            }
            cursor.skip_padding();
            if rarely(self.is_watched) {
                self.watch(cursor);
            }
            if cursor.peek() == b'#' {
                self.line_marker(&mut cursor);
            } else if !cursor.at_end() {
                let start = cursor.at;
                match self.statement(&mut cursor) {
                    Ok(true) => continue,
                    Ok(false) => {}
                    Err(error) => {
                        self.parser.report(error)?;
                        cursor.at = cursor.at.max(start);
                        cursor.take_statement();
                    }
                }
            }
            cursor.next_statement();
        }
        let open = std::mem::replace(&mut self.branches, outer_branches);
        match open.last().filter(|_| self.flow == Flow::Continue) {
            Some(branch) => {
                self.parser.report(self.parser.error_at(branch.site, "this conditional has no .endif"))
            }
            None => Ok(()),
        }
    }

    /// Enters the statement at the cursor in the listing, and echoes the comment that ends its line.
    #[cold]
    fn watch(&mut self, mut cursor: Cursor<'_>) {
        let parser = &mut self.parser;
        let site = parser.site(cursor.at);
        if let Some(listing) = &parser.options.listing
            && !cursor.at_end()
            && (listing.parts.expansions || !parser.sources.is_expanded(site))
        {
            parser.out.list_statement(site);
        }
        let mut label = cursor;
        label.word();
        // After a label, the rest of the line comes here again.
        if !parser.options.keeps_comments || label.peek() == b':' {
            return;
        }
        if cursor.peek() != b'#' {
            cursor.take_statement();
        }
        let comment = cursor.comment_byte();
        if cursor.eat(comment) || cursor.eat(b'#') || cursor.eat_str("//") {
            let text = escaped_keeping_tabs(cursor.take_while(|byte| byte != b'\n'));
            parser.out.echo(format_args!("{}{text}", T::Backend::COMMENT));
        }
    }

    /// Runs one statement, and returns true if the cursor is already at the next one, as after a label.
    #[inline(always)]
    fn statement(&mut self, cursor: &mut Cursor<'_>) -> Result<bool> {
        let start = cursor.at;
        self.start_statement(start)?;
        let name = cursor.name();
        let name_end = cursor.at;
        while name.is_empty() && cursor.peek() == b'"' {
            cursor.skip_piece();
        }
        cursor.skip_blanks();
        match cursor.peek() {
            b':' | b'=' if cursor.at > start => {
                let is_label = cursor.accept(b':');
                let next = cursor.at;
                cursor.at = start;
                if is_label {
                    let label = self.label_name(name, cursor)?;
                    cursor.at = next;
                    return self.label(label).map(|()| true);
                }
                self.assignment(cursor)?;
            }
            _ if name.first() == Some(&b'.') => {
                if rarely(self.debug_files.is_some()) && self.target.makes_code(name) {
                    self.debug_line()?;
                }
                self.directive(name, start, cursor)?;
                if self.flow == Flow::Resume {
                    self.flow = Flow::Continue;
                    return Ok(true);
                }
            }
            _ => {
                cursor.at = name_end;
                match self.macros.find(name) {
                    Some(definition) => self.call_macro(&definition, cursor)?,
                    None if self.parser.absolute.is_some() => return Err(self.no_contents()),
                    None => {
                        self.await_repeats(Repeats::Code);
                        if self.debug_files.is_some() {
                            self.debug_line()?;
                        }
                        self.target.instruction(name, &mut self.parser, cursor)?;
                    }
                }
            }
        }
        cursor.require_end()?;
        Ok(false)
    }

    #[inline(always)]
    pub fn start_statement(&mut self, at: usize) -> Result {
        self.parser.start_at(at);
        self.parser.statement_start = at;
        if rarely(self.parser.is_expanding()) { self.spend(1, 0) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn label(&mut self, label: SymbolId) -> Result {
        if let Some(here) = self.parser.absolute {
            return self.absolute_label(label, here);
        }
        self.target.before_label(label, &mut self.parser)?;
        if let Err(error) = self.parser.out.label(label) {
            self.label_again(label, error)?;
        }
        if self.marks_labels { self.label_row() } else { Ok(()) }
    }

    /// GNU as takes a label twice at one place, and one whose name `=` has defined.
    #[cold]
    fn label_again(&mut self, label: SymbolId, error: mc_object::Error) -> Result {
        let parser = &mut self.parser;
        if !parser.follows_gnu() || parser.lazy.contains_key(&label) {
            return Err(error.into());
        }
        if parser.out.is_label_here(label) {
            parser.warn_here(format!("{error}, at this same place"));
            return Ok(());
        }
        let fresh = parser.out.unassign(label);
        Ok(parser.out.label(fresh)?)
    }

    #[inline(always)]
    pub fn label_name(&mut self, name: &[u8], cursor: &mut Cursor<'_>) -> Result<SymbolId> {
        match name {
            [b'0'..=b'9', ..] => {
                let start = cursor.at;
                let number = cursor.take_digits(10);
                let has_dollar = cursor.eat(b'$');
                match number.filter(|_| cursor.at == start + name.len()) {
                    Some(number) if has_dollar => Ok(self.parser.dollar_label(number)),
                    Some(number) => Ok(self.parser.define_numbered(number)),
                    None => Err(cursor.error_since(start, "a label is a name, or only digits").into()),
                }
            }
            _ => {
                let label = if name.is_empty() {
                    self.parser.symbol_name(cursor)?
                } else {
                    let symbol = self.parser.out.context_mut().symbol_from_bytes(name);
                    symbol.ok_or_else(|| cursor.expected("a label"))?
                };
                let out = &self.parser.out;
                if rarely(!self.parser.dollar_labels.is_empty())
                    && !out.backend().is_private(out.context().name(label))
                {
                    self.parser.end_dollar_labels()?;
                }
                Ok(label)
            }
        }
    }

    /// Takes the preprocessor's markers from `start` up to the cursor, in text that is not run now.
    pub fn take_skipped_markers(&mut self, start: usize, mut cursor: Cursor<'_>) {
        // Expanded text has had its markers taken where it was defined.
        if !self.parser.origin.stretches.is_empty() {
            return;
        }
        for distance in memchr::memmem::find_iter(cursor.since(start), b"\n#") {
            cursor.at = start + distance + 1;
            self.line_marker(&mut cursor);
        }
    }

    /// Takes a line that starts with `#`: the preprocessor's `# 12 "name"`, or a comment.
    fn line_marker(&mut self, cursor: &mut Cursor<'_>) {
        let start = cursor.at;
        let mut marker = *cursor;
        cursor.take_line();
        marker.at += 1;
        marker.take_while(|byte| byte == b' ');
        marker.eat_str("line ");
        let Some(line) = marker.take_digits(10).and_then(|line| u32::try_from(line).ok()) else { return };
        let starts_line = start == 0 || cursor.text[start - 1] == b'\n';
        if starts_line
            && marker.eat(b' ')
            && let Ok(name) = marker.string()
            && !name.is_empty()
        {
            let name = String::from_utf8_lossy(&name).into_owned();
            self.parser.sources.mark_line(self.parser.site(start), line as usize, name);
        }
    }
}
