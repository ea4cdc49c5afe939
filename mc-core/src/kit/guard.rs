//! A condition between two fields, in a form that is tested on the word itself.

use super::field::ones;
use super::{Field, Notation, Row};

/// A kind of rule that decoding can test before it takes the operands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// The first two operands differ. Words with these numbers in the two fields are the usual ones, and decode fastest.
    Different([u32; 2]),
    /// The last two operands are a position and a size. The size is not negative, and their sum is at most this.
    EndsWithin(u8),
}

/// Holds if the sum or difference of two runs of bits is in a range. It is taken at the place of the higher run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Guard {
    high: u32,
    low: u32,
    /// Moves the low run to the high one, and negates it for a difference.
    factor: u32,
    least: u32,
    /// How far the range goes on from `least`. It may wrap around.
    span: u32,
    /// Where the higher run starts, if it is the end of a bit field. The field's size is then the excess there.
    end_shift: Option<u8>,
}

impl Guard {
    /// The guard that holds for just the words whose copy agrees, and that keep the row's rule.
    pub fn of<N: Notation>(row: &Row<N>) -> Option<Self> {
        let copy = Self::of_copy(row);
        let first_end = row.fields.iter().position(|field| field.is_end);
        if first_end.is_some_and(|index| index + 1 < row.fields.len()) {
            return None;
        }
        match (N::relation(row), row.fields, copy) {
            (Some(Relation::EndsWithin(limit)), [.., position, size], None) => {
                Self::ends_within(position, size, limit)
            }
            _ if first_end.is_some() => None,
            (Some(Relation::Different(_)), [first, second, ..], None) => Self::different(first, second),
            _ if N::ruled_bits(row) == 0 => copy,
            _ => None,
        }
    }

    /// The guard for the first field that has a copy.
    pub fn of_copy<N: Notation>(row: &Row<N>) -> Option<Self> {
        row.fields.iter().find_map(|field| Some(Self::equal(field.shift, field.copy?, field.width)))
    }

    fn equal(shift: u8, other_shift: u8, width: u8) -> Self {
        let high = shift.max(other_shift);
        let low = shift.min(other_shift);
        let factor = u32::MAX << (high - low);
        Self { high: ones(width) << high, low: ones(width) << low, factor, ..Self::default() }
    }

    fn different<N: Notation>(first: &Field<N>, second: &Field<N>) -> Option<Self> {
        let is_alike = first.width == second.width && first.range() == second.range();
        let equal = Self::equal(first.shift, second.shift, first.width);
        is_alike.then_some(Self { least: 1, span: u32::MAX - 1, ..equal })
    }

    fn ends_within<N: Notation>(position: &Field<N>, size: &Field<N>, limit: u8) -> Option<Self> {
        let counts_bits = |field: &Field<N>| {
            field.class().is_none() && !field.signed && field.scale == 0 && field.bias >= 0
        };
        // Sums of up to nine bits must not leave the word.
        let has_room = size.shift < 23 && size.width <= 7 && position.width <= 7;
        if !counts_bits(position) || !counts_bits(size) || !has_room {
            return None;
        }
        let factor: u32 = 1 << size.shift.checked_sub(position.shift)?;
        let runs = Self { high: size.mask(), low: position.mask(), factor, ..Self::default() };
        if !size.is_end {
            let most = limit.checked_sub(position.bias as u8 + size.bias as u8)?;
            return Some(Self { span: u32::from(most) << size.shift, ..runs });
        }
        // The word holds the end. If no end is past the limit, it need only not lie before the position.
        let least = (i32::from(position.bias) - i32::from(size.bias)) << size.shift;
        let guard = Self {
            factor: factor.wrapping_neg(),
            least: least as u32,
            span: i32::MAX as u32,
            end_shift: Some(size.shift),
            ..runs
        };
        (size.range().1 <= limit.into()).then_some(guard)
    }

    /// How far the sum lies past the least one.
    #[inline(always)]
    fn excess(&self, word: u32) -> u32 {
        let sum = (word & self.low).wrapping_mul(self.factor).wrapping_add(word & self.high);
        sum.wrapping_sub(self.least)
    }

    #[inline(always)]
    pub fn holds(&self, word: u32) -> bool {
        self.excess(word) <= self.span
    }

    /// The size of a bit field whose end `word` holds.
    #[inline(always)]
    pub fn size(&self, word: u32) -> Option<u32> {
        self.end_shift.map(|shift| self.excess(word) >> shift)
    }
}
