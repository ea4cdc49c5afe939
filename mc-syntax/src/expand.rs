//! Running text again: repeats, and the limits on all expansion.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use foldhash::HashMap;
use mc_object::ErrorKind;

use crate::cursor::Cursor;
use crate::directive::{Directive, lookup};
use crate::sources::{Cause, Stretch};
use crate::statement::{Assembler, Flow};
use crate::target::{Error, Result, Target};
use crate::template::{Names, Template};

#[derive(Debug, Default)]
pub(crate) struct Expansion {
    bytes: u64,
    steps: u64,
    /// How many conditionals, calls and the like have run. Text without any does the same each time that it runs.
    pub choices: u64,
    /// The number of each file that has been read.
    pub included: HashMap<PathBuf, u32>,
}

/// A macro's body with its arguments put in.
#[derive(Debug, Default)]
pub(crate) struct ExpandedText {
    pub text: Vec<u8>,
    pub stretches: Vec<Stretch>,
}

impl<T: Target> Assembler<'_, '_, T> {
    #[cold]
    fn past_limit(&self, what: &str, limit: impl std::fmt::Display, flag: &str) -> Error {
        let message = format!("{what} the limit of {limit}; raise it with --max-{flag}");
        mc_object::Error::new(ErrorKind::Limit, self.parser.out.site(), message).into()
    }

    /// Counts work that expansion is about to do.
    #[inline(always)]
    pub fn spend(&mut self, steps: u64, bytes: u64) -> Result {
        let limits = &self.parser.options.limits;
        self.parser.steps = self.parser.steps.saturating_add(steps);
        self.expansion.steps = self.expansion.steps.saturating_add(steps);
        self.expansion.bytes = self.expansion.bytes.saturating_add(bytes);
        if self.parser.steps > limits.expansion_steps {
            return Err(self.past_limit(
                "the statements and repeats made by expansion pass",
                limits.expansion_steps,
                "expansion-steps",
            ));
        }
        if self.expansion.bytes > limits.expansion_bytes {
            return Err(self.past_limit(
                "the bytes of text made by expansion pass",
                limits.expansion_bytes,
                "expansion-bytes",
            ));
        }
        Ok(self.parser.out.check_bookkeeping()?)
    }

    /// Calls `run` one level deeper, in a new frame of `file`.
    pub fn nested(&mut self, file: u32, cause: Cause, run: impl FnOnce(&mut Self) -> Result) -> Result {
        let limit = self.parser.options.limits.expansion_depth;
        let site = self.parser.out.site();
        if self.parser.expansion_depth >= limit {
            return Err(self.past_limit(
                "the nesting of macros, repeats and includes passes",
                limit,
                "expansion-depth",
            ));
        }
        let frame = self.parser.sources.add_frame(file, cause, site);
        let outer = std::mem::replace(&mut self.parser.origin.frame, frame);
        if cause != Cause::Repeat {
            self.expansion.choices += 1;
        }
        self.parser.expansion_depth += 1;
        let result = run(self);
        self.parser.expansion_depth -= 1;
        if self.flow == Flow::ExitMacro && cause != Cause::Include {
            self.flow = Flow::Continue;
        }
        self.parser.origin.frame = outer;
        self.parser.out.set_site(site);
        result
    }

    /// Runs `text`, whose stretches come from the current frame's file. A whole file has none.
    pub fn run_stretches(&mut self, text: &[u8], stretches: &mut Vec<Stretch>) -> Result {
        std::mem::swap(&mut self.parser.origin.stretches, stretches);
        let passed = std::mem::take(&mut self.parser.origin.passed);
        let result = self.run(Self::cursor(text));
        self.parser.origin.passed = passed;
        std::mem::swap(&mut self.parser.origin.stretches, stretches);
        result
    }

    pub fn current_file(&self) -> u32 {
        self.parser.sources.file_of(self.parser.origin.frame)
    }

    /// Takes the lines up to the matching `.endm` or `.endr`, and that directive's name.
    pub fn body(&mut self, is_macro: bool, cursor: &mut Cursor<'_>) -> Result<Range<usize>> {
        cursor.take_statement();
        let start = cursor.at;
        let mut depth = 0usize;
        while let Some((name, at)) = cursor.skip_to_next_name() {
            match (lookup(name), is_macro) {
                (Some(Directive::Macro), true)
                | (Some(Directive::Repeat | Directive::RepeatOver { .. }), false) => depth += 1,
                (Some(Directive::EndMacro), true) | (Some(Directive::EndRepeat), false) => {
                    match depth.checked_sub(1) {
                        Some(outer) => depth = outer,
                        None => return Ok(start..at),
                    }
                }
                _ => {}
            }
        }
        let message = if is_macro { "this .macro has no .endm" } else { "this repeat has no .endr" };
        Err(self.parser.error_here(message))
    }

    pub fn repeat(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let first = cursor.at;
        let count = self.parser.constant_in(cursor, "the repeat count", 0..=i64::MAX);
        let is_literal = cursor.since(first).trim_ascii().iter().all(u8::is_ascii_digit);
        if !is_literal {
            self.expansion.choices += 1;
        }
        let count = count.and_then(|count| cursor.require_end().map(|()| count as u64));
        let body = self.body(false, cursor)?;
        let count = count?;
        self.spend(count, count.saturating_mul(body.len() as u64))?;
        let mut start = Self::cursor(&cursor.text[..body.end]);
        start.at = body.start;
        let run = |this: &mut Self| if this.flow == Flow::Continue { this.run(start) } else { Ok(()) };
        let Some(left) = count.checked_sub(1) else { return Ok(()) };
        let file = self.current_file();
        let steps = self.expansion.steps;
        let choices = self.expansion.choices;
        let site = self.parser.out.site();
        self.nested(file, Cause::Repeat, |this| {
            run(this)?;
            // A round without a choice costs the same each time, so a hopeless repeat can be refused at once.
            let ahead = left.saturating_mul(this.expansion.steps - steps);
            let is_fixed = this.expansion.choices == choices && this.flow == Flow::Continue;
            if is_fixed && ahead > this.parser.options.limits.expansion_steps {
                this.parser.out.set_site(site);
                this.spend(ahead, 0)?;
            }
            (0..left).try_for_each(|_| run(this))
        })?;
        self.end_repeat(cursor);
        Ok(())
    }

    fn end_repeat(&mut self, cursor: &Cursor<'_>) {
        if self.parser.follows_gnu() {
            self.parser.sources.end_numbering(self.parser.out.site(), self.parser.site(cursor.at));
        }
    }

    /// `.irp`, or `.irpc` for `characters`.
    pub fn repeat_over(&mut self, characters: bool, cursor: &mut Cursor<'_>) -> Result {
        self.expansion.choices += 1;
        let header = self.values_to_repeat(characters, cursor);
        let body = self.body(false, cursor)?;
        let (names, values) = header?;
        let template =
            Template::new(cursor.text, body, names, &self.parser.origin, self.parser.follows_gnu());
        self.nested(self.current_file(), Cause::Repeat, |this| {
            let mut expanded = ExpandedText::default();
            for value in &values {
                if this.flow == Flow::Continue {
                    this.expand_template(&template, &[value], this.macros.calls, &mut expanded)?;
                    this.run_stretches(&expanded.text, &mut expanded.stretches)?;
                }
            }
            Ok(())
        })?;
        self.end_repeat(cursor);
        Ok(())
    }

    fn values_to_repeat<'t>(
        &mut self,
        characters: bool,
        cursor: &mut Cursor<'t>,
    ) -> Result<(Names, Vec<Cow<'t, [u8]>>)> {
        let name = cursor.word();
        if name.is_empty() {
            return Err(cursor.expected("a parameter's name").into());
        }
        cursor.accept(b',');
        let mut values = Vec::new();
        while !cursor.at_end() || values.is_empty() {
            values.push(self.argument(cursor)?);
            if cursor.accept(b',') && characters && self.parser.follows_gnu() {
                values.push(b",".into());
            }
        }
        if characters && values != [&b""[..]] {
            values = values.iter().flat_map(|value| value.iter()).map(|&byte| vec![byte].into()).collect();
        }
        Ok((Names::from_iter([name.to_vec()]), values))
    }
}
