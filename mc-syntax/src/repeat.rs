//! Running the statements that repeat recent ones, without parsing them.

use mc_core::support::rarely;

use crate::cursor::Cursor;
use crate::line::Line;
use crate::statement::Assembler;
use crate::target::{Result, Target};

/// After so many statements in a row that repeat none, only a sample is looked up.
const PATIENCE: u32 = 128;
/// A prime, so that the sample does not always fall on the same member of a table's rows.
const SAMPLE: u32 = 17;

/// Which kind of statement the next ones are likely to repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repeats {
    Nothing,
    Code,
    Data,
}

impl<T: Target> Assembler<'_, '_, T> {
    /// Notes the kind of the present statement.
    #[inline(always)]
    pub fn await_repeats(&mut self, repeats: Repeats) {
        let is_each_wanted = self.is_watched || self.debug_files.is_some();
        self.repeats = if is_each_wanted { Repeats::Nothing } else { repeats };
    }

    /// Runs statements for as long as they repeat recent ones. After an error, the cursor is at the faulty one.
    #[inline(always)]
    pub fn repeat_statements(&mut self, cursor: &mut Cursor<'_>) -> Result {
        self.misses = self.misses.wrapping_add(1);
        if self.misses > PATIENCE && !self.misses.is_multiple_of(SAMPLE) {
            return Ok(());
        }
        match self.repeats {
            Repeats::Code => self.repeat_with(
                cursor,
                #[inline(always)]
                |this, line, cursor| this.target.repeat(line, &mut this.parser, cursor),
            ),
            Repeats::Data => self.repeat_with(
                cursor,
                #[inline(always)]
                |this, line, cursor| this.repeat_literal(line, cursor),
            ),
            Repeats::Nothing => Ok(()),
        }
    }

    /// `repeat` runs a statement that it knows, and moves on to the next.
    #[inline(never)]
    fn repeat_with(
        &mut self,
        cursor: &mut Cursor<'_>,
        repeat: impl Fn(&mut Self, Line<'_>, &mut Cursor<'_>) -> Result,
    ) -> Result {
        loop {
            let line = if let Some(line) = Line::after_tab(cursor) {
                cursor.at += 1;
                line
            } else if matches!(cursor.peek(), b'\n' | b'\t' | b' ') && !cursor.is_done() {
                cursor.at += 1;
                cursor.skip_spaces();
                continue;
            } else {
                let Some(line) = Line::at(cursor) else { return Ok(()) };
                if line.has_colon() && self.plain_label(cursor)? {
                    continue;
                }
                line
            };
            let start = cursor.at;
            self.parser.start_at(start);
            repeat(self, line, cursor)?;
            if cursor.at == start {
                return Ok(());
            }
            self.misses = 0;
            if rarely(self.parser.is_expanding())
                && let Err(past_limit) = self.spend(1, 0)
            {
                cursor.at = start;
                return Err(past_limit);
            }
        }
    }

    /// Defines the label at the cursor, if there is one without quotes. Labels never repeat, but stand between
    /// statements that do.
    #[inline(never)]
    fn plain_label(&mut self, cursor: &mut Cursor<'_>) -> Result<bool> {
        let mut ahead = *cursor;
        let name = ahead.name();
        if name.is_empty() || !ahead.eat(b':') {
            return Ok(false);
        }
        self.start_statement(cursor.at)?;
        let label = self.label_name(name, cursor)?;
        cursor.at = ahead.at;
        self.label(label).map(|()| true)
    }
}
