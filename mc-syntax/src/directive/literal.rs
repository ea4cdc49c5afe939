//! Data directives with one number and nothing else. Debug tables are mostly those, and repeat the small ones.

use mc_core::support::Recent;

use crate::cursor::Cursor;
use crate::line::{Line, LineKey};
use crate::repeat::Repeats;
use crate::statement::Assembler;
use crate::target::{Result, Target};

/// Larger numbers seldom come again, and would displace those that do.
const SMALL: std::ops::Range<i64> = -256..256;

/// How a data directive stores a number.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Fixed { size: u8, natural_alignment: u8 },
    Leb128 { signed: bool },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Literal {
    form: Form,
    number: i16,
    /// Where the number starts and ends in its statement.
    start: u8,
    end: u8,
}

pub(crate) type RecentLiterals = Recent<Literal, { LineKey::WORDS }, 4096>;

impl<T: Target> Assembler<'_, '_, T> {
    /// Runs a data directive whose operands are at the cursor.
    #[inline(always)]
    pub(super) fn numbers(&mut self, form: Form, cursor: &mut Cursor<'_>) -> Result {
        let is_narrow = !matches!(form, Form::Fixed { size: 9.., .. });
        if is_narrow && matches!(cursor.peek(), b'0'..=b'9' | b'-') && self.lone_literal(form, cursor)? {
            return Ok(());
        }
        match form {
            Form::Fixed { size, natural_alignment } => self.values(size, natural_alignment, cursor),
            Form::Leb128 { signed } => self.leb128(signed, cursor),
        }
    }

    /// The same if they are one short number. Otherwise it takes nothing.
    fn lone_literal(&mut self, form: Form, cursor: &mut Cursor<'_>) -> Result<bool> {
        let mut ahead = *cursor;
        let Some(number) = ahead.lone_integer().filter(|_| ahead.at_end()) else { return Ok(false) };
        self.store(form, number, cursor.at)?;
        let statement = self.parser.statement_start();
        if SMALL.contains(&number)
            && let Some((key, end)) = Line::key_since(statement, &ahead)
        {
            let start = (cursor.at - statement) as u8;
            self.literals.offer(key.0, Literal { form, number: number as i16, start, end });
            self.await_repeats(Repeats::Data);
        }
        cursor.at = ahead.at;
        Ok(true)
    }

    /// Runs the statement that starts `line` and moves on to the next, if it is a recent one of these again.
    #[inline(always)]
    pub(crate) fn repeat_literal(&mut self, line: Line<'_>, cursor: &mut Cursor<'_>) -> Result {
        if let Some(&literal) = self.literals.get(&line.key().0)
            && let Some(next) = line.next_after(literal.end.into(), cursor)
        {
            self.store(literal.form, literal.number.into(), cursor.at + usize::from(literal.start))?;
            cursor.at = next;
        }
        Ok(())
    }

    /// Adds a number that is written at offset `at`.
    #[inline(always)]
    fn store(&mut self, form: Form, number: i64, at: usize) -> Result {
        let natural_alignment = match form {
            Form::Fixed { natural_alignment, .. } => natural_alignment,
            Form::Leb128 { .. } => 1,
        };
        self.target.before_data(natural_alignment.into(), &mut self.parser)?;
        self.parser.start_at(at);
        let out = &mut self.parser.out;
        Ok(match form {
            Form::Fixed { size, .. } => out.value(number, size),
            Form::Leb128 { signed: true } => out.sleb128(number),
            Form::Leb128 { signed: false } => out.uleb128(number),
        }?)
    }
}
