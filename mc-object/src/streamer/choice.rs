//! Recording several instruction sequences for one place, of which layout takes one.

use mc_core::Operand;

use super::{LastInstruction, Retracted, TargetStreamer};
use crate::backend::{Backend, Condition, SmallData};
use crate::error::Result;
use crate::fragment::{Alternative, MarkerKind, Position};

/// A finished choice, for [`TargetStreamer::choose`].
#[derive(Clone, Copy, Debug)]
pub struct Choice(Position);

/// A choice that is being recorded.
#[derive(Debug)]
pub(super) struct OpenChoice {
    finished: Vec<Alternative>,
    /// When the open alternative applies.
    condition: Condition,
    /// Where the open alternative starts.
    start: LastInstruction,
}

/// # Choices
impl<B: Backend> TargetStreamer<B> {
    /// Starts the next alternative of a choice. Only instructions may follow until [`Self::end_choice`].
    /// Layout takes the first alternative that applies, so shorter ones come first.
    pub fn alternative(&mut self, condition: Condition) -> Result {
        self.0.unit.pending_count += 2;
        self.start_code()?;
        let finished = self.close_alternative();
        self.0.choice = Some(OpenChoice { finished, condition, start: self.mark() });
        Ok(())
    }

    fn close_alternative(&mut self) -> Vec<Alternative> {
        let Some(OpenChoice { mut finished, condition, mut start }) = self.0.choice.take() else {
            return Vec::new();
        };
        start.text.end = self.mark().text.end;
        let Retracted { bytes, holes, text } = self.cut_from(&start);
        finished.push(Alternative { condition, bytes, holes, text });
        finished
    }

    /// Ends a choice, if one is open. `otherwise` is the error if no alternative applies.
    pub fn end_choice(&mut self, otherwise: &'static str) -> Option<Choice> {
        let alternatives = self.close_alternative();
        // Whichever is chosen, what follows stays aligned to the power of two that divides all sizes.
        let sizes = alternatives.iter().map(|alternative| alternative.bytes.len() as u64);
        let granule = 1 << sizes.map(u64::trailing_zeros).min()?.min(32);
        let here = self.here();
        if let Some(echo) = &mut self.0.echo {
            echo.choices.push((echo.text.len(), here));
        }
        self.push_marker(MarkerKind::Choice { alternatives, chosen: 0, otherwise }, granule);
        Some(Choice(here))
    }

    /// Makes layout start its search at the alternative `index`, for a choice that later statements decide.
    pub fn choose(&mut self, Choice(position): Choice, index: usize) {
        let chunk = self.0.unit.chunks.get_mut(position.chunk as usize);
        if let Some(marker) = chunk.and_then(|chunk| chunk.markers.get_mut(position.markers as usize))
            && let MarkerKind::Choice { alternatives, chosen, .. } = &mut marker.kind
        {
            *chosen = index.min(alternatives.len() - 1);
        }
    }

    /// Whether `value` may yet turn out to meet [`Condition::Small`].
    pub fn may_be_small(&self, value: Operand, rule: &SmallData, limit: u64) -> bool {
        let value = self.0.unit.evaluate_relative(value, self.0.site);
        !value.is_ok_and(|value| self.0.unit.is_small(value, rule, limit) == Some(false))
    }
}
