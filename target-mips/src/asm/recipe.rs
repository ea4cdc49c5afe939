//! What a macro streamed, in a form that can be streamed again for another symbol.
//!
//! A recipe is noted while the general path runs, so it holds no knowledge of any macro.

use std::ops::Range;

use mc_core::{Context, Expr, ExprId, Features, FixupKind, Operand, Specifier, SymbolId};
use mc_object::backend::ChoiceModel;
use mc_syntax::target::Result;

use super::expand::symbol_and_offset;
use super::hazard::Issued;
use super::schedule::{Outcome, Trail};
use super::syntax::{MipsSyntax, Parser};
use crate::elf::SMALL_DATA;
use crate::encode::Encoded;
use crate::fixup::Fix;
use crate::reg::Gpr;

/// A compiler needs a few hundred. Beyond this, macros go the general way.
const MAX_RECIPES: usize = 4096;
/// Only so many of the latest recipes for one text are searched.
const MAX_SETTINGS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct RecipeId(u16);

#[derive(Clone, Copy, Debug)]
enum Piece {
    /// An instruction, with the fixup and the operator that the subject has in it.
    Word { word: u32, fix: Option<Fix>, operator: Option<&'static Specifier>, issued: Issued },
    /// A place among the choices.
    Choice(usize),
    /// The next instruction calls the subject, which this relocation tells a linker.
    Calls(FixupKind),
}

/// What shapes a macro, and changes too often to be among the memo's circumstances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    reorder: bool,
    macros: bool,
    may_be_small: bool,
    /// For a call: the register and the offset, if one is given, that `$gp` is restored from.
    call: Option<(Gpr, Option<i64>)>,
}

#[derive(Clone, Debug)]
struct Recipe {
    setting: Setting,
    pieces: Range<usize>,
    /// That of the same text in another setting.
    other: Option<RecipeId>,
}

/// The recipe that is being noted. Its pieces are the last ones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Draft {
    setting: Setting,
    is_compressed: bool,
    pub subject: Option<SymbolId>,
}

#[derive(Debug, Default)]
pub(super) struct Recipes {
    list: Vec<Recipe>,
    pieces: Vec<Piece>,
    choices: Vec<(ChoiceModel, Trail)>,
    /// How many pieces and choices the recipes have, without those of the draft.
    kept_pieces: usize,
    kept_choices: usize,
    draft: Option<Draft>,
}

impl Recipes {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Gives up the draft, as the macro did something that a recipe cannot hold.
    #[inline]
    pub fn spoil(&mut self) {
        self.draft = None;
    }

    fn start(&mut self, draft: Draft) {
        self.pieces.truncate(self.kept_pieces);
        self.choices.truncate(self.kept_choices);
        self.draft = (self.list.len() < MAX_RECIPES).then_some(draft);
    }

    #[inline]
    pub fn note_word(&mut self, (word, missing): Encoded, issued: Issued, context: &Context) {
        let Some(draft) = self.draft else { return };
        let Some((fix, value)) = missing else {
            return self.pieces.push(Piece::Word { word, fix: None, operator: None, issued });
        };
        let (operator, inner) = match value {
            Operand::Expr(id) if let Some(Expr::Specified(operator, inner)) = context.expr(id) => {
                (Some(operator), inner.into())
            }
            _ => (None, value),
        };
        if draft.subject.is_none_or(|subject| symbol_and_offset(inner, context) != Some((subject, 0))) {
            return self.spoil();
        }
        self.pieces.push(Piece::Word { word, fix: Some(fix), operator, issued });
    }

    /// Sets the draft aside, so that nothing is noted.
    pub fn pause(&mut self) -> Option<Draft> {
        self.draft.take()
    }

    pub fn resume_after_choice(&mut self, draft: Draft, model: ChoiceModel, trail: Trail) {
        self.draft = Some(draft);
        self.pieces.push(Piece::Choice(self.choices.len()));
        self.choices.push((model, trail));
    }

    pub fn note_call(&mut self, callee: SymbolId, kind: Option<FixupKind>) {
        match kind.filter(|_| self.draft.is_some_and(|draft| draft.subject == Some(callee))) {
            Some(kind) => self.pieces.push(Piece::Calls(kind)),
            None => self.spoil(),
        }
    }

    /// The draft's only instruction, if it has nothing else and no setting shapes it.
    pub fn lone_instruction(&self) -> Option<Outcome> {
        let draft = self.draft?;
        let [Piece::Word { word, fix: None, issued, .. }] = self.pieces[self.kept_pieces..] else {
            return None;
        };
        let outcome = if draft.is_compressed { Outcome::Halfwords } else { Outcome::Word };
        (draft.subject.is_none() && draft.setting.call.is_none()).then(|| outcome((word, None), issued))
    }

    /// Makes the draft a recipe, if it is standard code. `other` is that of the same text in another setting.
    pub fn keep(&mut self, other: Option<RecipeId>) -> Option<RecipeId> {
        let setting = self.draft.take().filter(|draft| !draft.is_compressed)?.setting;
        if other.and_then(|other| self.find(other, &setting)).is_some() {
            return None;
        }
        self.list.push(Recipe { setting, pieces: self.kept_pieces..self.pieces.len(), other });
        self.kept_pieces = self.pieces.len();
        self.kept_choices = self.choices.len();
        Some(RecipeId(self.list.len() as u16 - 1))
    }

    /// The place of the recipe for `setting`, among `first` and the others for its text.
    fn find(&self, first: RecipeId, setting: &Setting) -> Option<usize> {
        let other = |index: &usize| Some(self.list.get(*index)?.other?.0.into());
        let mut places = std::iter::successors(Some(first.0.into()), other).take(MAX_SETTINGS);
        places.find(|&index| self.list.get(index).is_some_and(|recipe| recipe.setting == *setting))
    }

    /// The pieces of that recipe. It takes the place of `first`, as a setting usually lasts for a function.
    #[inline(always)]
    fn promote(&mut self, first: RecipeId, setting: &Setting) -> Option<Range<usize>> {
        let front = usize::from(first.0);
        if self.list[front].setting != *setting {
            let found = self.find(first, setting)?;
            let [front, found] = self.list.get_disjoint_mut([front, found]).ok()?;
            std::mem::swap(&mut front.setting, &mut found.setting);
            std::mem::swap(&mut front.pieces, &mut found.pieces);
        }
        Some(self.list[front].pieces.clone())
    }
}

/// `subject` inside `operator`, if there is one. It is an expression either way, to be
/// [passed in a register](super::schedule::Missing).
#[inline(always)]
fn operand_for(operator: Option<&'static Specifier>, subject: SymbolId, context: &mut Context) -> ExprId {
    let whole = context.add(Expr::Symbol(subject, 0));
    operator.map_or(whole, |operator| context.add(Expr::Specified(operator, whole)))
}

impl MipsSyntax {
    #[inline(always)]
    fn setting(&self, is_call: bool, subject: Option<SymbolId>, parser: &Parser<'_>) -> Setting {
        let limit = parser.out.backend().small_data_limit();
        let may_be_small = |symbol: SymbolId| parser.out.may_be_small(symbol.into(), &SMALL_DATA, limit);
        Setting {
            reorder: self.modes.reorder,
            macros: self.modes.macros,
            may_be_small: limit != 0 && subject.is_some_and(may_be_small),
            call: is_call.then_some((self.frames.frame_register, self.frames.restore_offset)),
        }
    }

    /// Starts to note what the next macro streams.
    pub fn start_recipe(&mut self, is_call: bool, subject: Option<SymbolId>, parser: &Parser<'_>) {
        let setting = self.setting(is_call, subject, parser);
        let is_compressed = parser.out.backend().current.encoding() != Features::NONE;
        self.memo.recipes.start(Draft { setting, is_compressed, subject });
    }

    /// Streams a macro by `first` or one of its other recipes. Returns false if none suits.
    #[inline(never)]
    pub fn follow_recipe(
        &mut self,
        first: RecipeId,
        subject: Option<SymbolId>,
        parser: &mut Parser<'_>,
    ) -> Result<bool> {
        let is_call = self.memo.recipes.list[usize::from(first.0)].setting.call.is_some();
        let setting = self.setting(is_call, subject, parser);
        let Some(places) = self.memo.recipes.promote(first, &setting) else { return Ok(false) };
        let recipes = &self.memo.recipes;
        let is_safe = match recipes.pieces[places.clone()] {
            [Piece::Word { ref issued, .. }] => !self.is_forbidden(issued),
            _ => self.is_quiet(parser) && !self.schedule.is_in_slot(),
        };
        if !is_safe || !parser.out.is_aligned(4) {
            return Ok(false);
        }
        let mut call = None;
        for place in places {
            match (self.memo.recipes.pieces[place], subject) {
                (Piece::Word { word, fix, operator, issued }, _) => {
                    let context = parser.out.context_mut();
                    let missing =
                        fix.zip(subject).map(|(fix, subject)| (fix, operand_for(operator, subject, context)));
                    if let Some((kind, callee)) = call.take() {
                        // Any padding comes before the relocation's place.
                        self.guard(&[issued], parser)?;
                        parser.out.relocation_here(kind, callee);
                        self.emit_guarded_word(word, missing, issued, parser)?;
                    } else if missing.is_some() {
                        self.emit_word(word, missing, issued, parser)?;
                    } else {
                        self.emit_whole_word(word, issued, parser)?;
                    }
                }
                (Piece::Choice(index), Some(subject)) => {
                    let (model, trail) = &self.memo.recipes.choices[index];
                    parser.out.repeat_choice(model, subject)?;
                    self.schedule.follow(trail, !self.modes.reorder);
                }
                (Piece::Calls(kind), Some(subject)) => call = Some((kind, subject.into())),
                (Piece::Choice(_) | Piece::Calls(_), None) => {}
            }
        }
        Ok(true)
    }
}
