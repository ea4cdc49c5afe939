//! Recording several instruction sequences for one place, of which layout takes one.

use std::ops::Range;

use mc_core::{Expr, Operand, SymbolId};

use super::{LastInstruction, TargetStreamer};
use crate::backend::{Backend, Condition, SmallData};
use crate::error::Result;
use crate::fragment::{Alternative, Hole, MarkerKind, Position};

/// A finished choice, for [`TargetStreamer::choose`].
#[derive(Clone, Copy, Debug)]
pub struct Choice(Position);

/// The alternatives of an earlier choice, for [`TargetStreamer::repeat_choice`].
#[derive(Clone, Debug)]
pub struct ChoiceModel {
    alternatives: Range<u32>,
    granule: u64,
}

/// A choice that is being recorded.
#[derive(Debug)]
pub(super) struct OpenChoice {
    /// The number of its first alternative.
    first: usize,
    /// When the open alternative applies.
    condition: Condition,
    /// Where the open alternative starts.
    start: LastInstruction,
}

/// Adds `items` to `list`, and says where they went.
fn appended<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<usize> {
    let start = list.len();
    list.extend(items);
    start..list.len()
}

/// The power of two that divides all sizes. Whichever is chosen, what follows stays aligned to that.
fn granule(alternatives: &[Alternative]) -> u64 {
    let zeros = alternatives.iter().map(|alternative| alternative.bytes.len().trailing_zeros());
    1 << zeros.fold(32, u32::min)
}

/// # Choices
impl<B: Backend> TargetStreamer<B> {
    /// Starts the next alternative of a choice. Only instructions may follow until [`Self::end_choice`].
    /// Layout takes the first alternative that applies, so shorter ones come first.
    pub fn alternative(&mut self, condition: Condition) -> Result {
        self.0.unit.pending_count += 2;
        self.start_code()?;
        let first = self.close_alternative().unwrap_or(self.0.unit.alternatives.list.len());
        self.0.choice = Some(OpenChoice { first, condition, start: self.mark() });
        Ok(())
    }

    /// Moves the open alternative out of its chunk, and gives the number of the choice's first.
    fn close_alternative(&mut self) -> Option<usize> {
        let OpenChoice { first, condition, start } = self.0.choice.take()?;
        let chunk = &mut self.0.unit.chunks[self.0.chunk];
        let all = &mut self.0.unit.alternatives;
        let offset = start.start.offset as usize;
        let holes =
            chunk.holes.drain(start.holes..).map(|hole| Hole { offset: hole.offset - offset, ..hole });
        let text = self.0.echo.as_mut().map(|echo| echo.cut(start.text.start..echo.text.len()));
        all.list.push(Alternative {
            condition,
            bytes: appended(&mut all.bytes, chunk.code.bytes.drain(offset..)),
            holes: appended(&mut all.holes, holes),
            text: appended(&mut all.text, text.unwrap_or_default()),
            otherwise: "",
        });
        Some(first)
    }

    /// Ends a choice, if one is open. `otherwise` is the error if no alternative applies.
    #[inline]
    pub fn end_choice(&mut self, otherwise: &'static str) -> Option<Choice> {
        self.0.choice.as_ref()?;
        self.end_open_choice(otherwise)
    }

    fn end_open_choice(&mut self, otherwise: &'static str) -> Option<Choice> {
        let first = self.close_alternative()?;
        let all = &mut self.0.unit.alternatives.list;
        all[first..].iter_mut().for_each(|alternative| alternative.otherwise = otherwise);
        let model =
            ChoiceModel { alternatives: first as u32..all.len() as u32, granule: granule(&all[first..]) };
        let here = self.here();
        if let Some(echo) = &mut self.0.echo {
            echo.choices.push((echo.text.len(), here));
        }
        self.push_choice(&model, None);
        Some(Choice(here))
    }

    #[inline]
    fn push_choice(&mut self, model: &ChoiceModel, subject: Option<SymbolId>) {
        let alternatives = model.alternatives.clone();
        let chosen = alternatives.start;
        self.push_marker(
            MarkerKind::Choice { alternatives, chosen, subject, is_settled: false },
            model.granule,
        );
    }

    /// `choice` as a model for others, if all its conditions and fixups are of the symbol `subject` alone.
    pub fn model_of(&self, Choice(position): Choice, subject: SymbolId) -> Option<ChoiceModel> {
        let unit = &self.0.unit;
        let marker = unit.chunks.get(position.chunk as usize)?.markers.get(position.markers as usize)?;
        let MarkerKind::Choice { alternatives, subject: None, .. } = &marker.kind else { return None };
        let is_subject = |value| {
            let inner = match value {
                Operand::Expr(id) if let Some(Expr::Specified(_, inner)) = unit.context.expr(id) => {
                    inner.into()
                }
                _ => value,
            };
            unit.displaced_symbol(inner) == Some((subject, 0))
        };
        let is_of_subject = |alternative: &Alternative| {
            alternative.condition.value().is_none_or(|value| value == subject.into())
                && unit.alternatives.holes[alternative.holes.clone()]
                    .iter()
                    .all(|hole| is_subject(hole.value))
        };
        let list = &unit.alternatives.list[alternatives.start as usize..alternatives.end as usize];
        let is_model = !self.writes_text() && list.iter().all(is_of_subject);
        is_model.then(|| ChoiceModel { alternatives: alternatives.clone(), granule: granule(list) })
    }

    /// Adds a choice that is `model`, from this same streamer, but for its symbol.
    #[inline]
    pub fn repeat_choice(&mut self, model: &ChoiceModel, subject: SymbolId) -> Result {
        match self.0.backend.code_mark() {
            0 => self.0.start_plain_code()?,
            _ => self.0.start_code()?,
        }
        self.0.unit.pending_count += 2;
        self.push_choice(model, Some(subject));
        Ok(())
    }

    /// Makes layout start its search at the alternative `index`, for a choice that later statements decide.
    pub fn choose(&mut self, Choice(position): Choice, index: usize) {
        let chunk = self.0.unit.chunks.get_mut(position.chunk as usize);
        if let Some(marker) = chunk.and_then(|chunk| chunk.markers.get_mut(position.markers as usize))
            && let MarkerKind::Choice { alternatives, chosen, .. } = &mut marker.kind
        {
            *chosen = alternatives.start + index.min(alternatives.len() - 1) as u32;
        }
    }

    /// Whether `value` may yet turn out to meet [`Condition::Small`].
    pub fn may_be_small(&self, value: Operand, rule: &SmallData, limit: u64) -> bool {
        let value = self.0.unit.evaluate_relative(value, self.0.site);
        !value.is_ok_and(|value| self.0.unit.is_small(value, rule, limit) == Some(false))
    }
}
