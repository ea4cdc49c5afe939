//! Remembers what recent statements came to. In a compiler's output, most statements repeat an earlier one letter for
//! letter, or do so apart from their operands.

mod outline;
mod recall;
mod remember;

use mc_core::support::{Recent, rarely, usually};
use mc_object::backend::ChoiceModel;
use mc_syntax::target::LineKey;

use self::outline::Omission;
use super::frame::FrameNote;
use super::global_pointer::Effect;
use super::hazard::Issued;
use super::plain::Stencil;
use super::recipe::{RecipeId, Recipes};
use super::set::Switch;
use super::syntax::{MipsSyntax, Parser};
use crate::Subtarget;
use crate::fixup::Fix;
use crate::reg::Gpr;

const SLOTS: usize = 1 << 15;
/// A source seldom goes back and forth between more sets of options.
const KNOWN_CIRCUMSTANCES: usize = 16;

/// What a statement came to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Meaning {
    /// One instruction, with the fixup of the operand that its key omits.
    Word {
        word: u32,
        fix: Option<Fix>,
        issued: Issued,
    },
    /// The same in compressed code.
    Halfwords {
        word: u32,
        fix: Option<Fix>,
        issued: Issued,
    },
    /// A compressed instruction whose size layout chooses. `model` is an index into [`Memo::models`].
    Sizes {
        model: u32,
        issued: Issued,
    },
    /// A mnemonic, whose key omits all operands.
    Plain(Stencil),
    /// The same for `li`.
    LoadImmediate,
    Macro(RecipeId),
    GlobalPointer(RecipeId, Effect),
    Switch(Switch),
    Frame(FrameNote),
    Align(u8),
    /// An option of `.set` that was in force already.
    Nothing,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    meaning: Meaning,
    /// The number of the circumstances in which it was made.
    era: u32,
    omission: Omission,
    /// The length of its text, or of that after the omitted operand.
    length: u8,
    /// It stood in a disassembly, which takes operands that other text is warned of.
    is_lenient: bool,
}

impl Entry {
    /// One that holds for any text, and not only for a disassembly.
    #[inline]
    fn strict(meaning: Meaning, era: u32, omission: Omission, length: u8) -> Self {
        Self { meaning, era, omission, length, is_lenient: false }
    }
}

const _: () = assert!(size_of::<(LineKey, Entry)>() <= 64, "an entry and its key must fit a cache line");

/// Everything but its text that decides the word and the warnings of a statement without symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Circumstances {
    subtarget: Subtarget,
    is_pic: bool,
    wide_registers: bool,
    extends: bool,
    scratch: Option<Gpr>,
    got_pointer: Gpr,
    small_data: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Era {
    /// A directive may have changed the circumstances.
    #[default]
    Unknown,
    /// Statements must go the general way.
    Excluded,
    Numbered(u32),
}

#[derive(Debug, Default)]
pub(super) struct Memo {
    entries: Recent<Entry, { LineKey::WORDS }, SLOTS>,
    pub recipes: Recipes,
    /// The alternatives of each [`Meaning::Sizes`].
    models: Vec<ChoiceModel>,
    era: Era,
    /// Their numbers count from `first_era`.
    circumstances: Vec<Circumstances>,
    first_era: u32,
}

impl Memo {
    /// Notes that the circumstances may have changed.
    #[inline]
    pub fn doubt(&mut self) {
        self.era = Era::Unknown;
    }

    pub fn forget(&mut self) {
        let next_era = self.first_era.checked_add(self.circumstances.len() as u32);
        match next_era.filter(|era| *era < u32::MAX - KNOWN_CIRCUMSTANCES as u32) {
            Some(era) => self.first_era = era,
            None => *self = Self::default(),
        }
        self.circumstances.clear();
        self.recipes.clear();
        self.models.clear();
        self.doubt();
    }

    fn number(&mut self, now: Circumstances) -> u32 {
        if let Some(place) = self.circumstances.iter().position(|known| *known == now) {
            return self.first_era + place as u32;
        }
        if self.circumstances.len() == KNOWN_CIRCUMSTANCES {
            self.forget();
        }
        self.circumstances.push(now);
        self.first_era + self.circumstances.len() as u32 - 1
    }

    /// Makes the draft one of the recipes for `key`.
    fn keep_recipe(&mut self, key: &LineKey, omission: Omission, era: u32) -> Option<RecipeId> {
        let earlier = match self.entry(key, omission, era) {
            Some(&Entry {
                meaning: Meaning::Macro(recipe) | Meaning::GlobalPointer(recipe, _),
                is_lenient: false,
                ..
            }) => Some(recipe),
            _ => None,
        };
        self.recipes.keep(earlier)
    }

    #[inline(always)]
    fn entry(&self, key: &LineKey, omission: Omission, era: u32) -> Option<&Entry> {
        let entry = self.entries.get(&key.0)?;
        usually(entry.era == era && entry.omission == omission).then_some(entry)
    }
}

impl MipsSyntax {
    /// The number of the present circumstances, if statements can be remembered in them.
    #[inline(always)]
    pub fn era(&mut self, parser: &Parser<'_>) -> Option<u32> {
        if rarely(self.memo.era == Era::Unknown) {
            self.memo.era = self.find_era(parser);
        }
        debug_assert_eq!({ self.memo.era }, self.find_era(parser));
        if let Era::Numbered(era) = self.memo.era { Some(era) } else { None }
    }

    #[inline(never)]
    fn find_era(&mut self, parser: &Parser<'_>) -> Era {
        if !self.streams_encoded(parser)
            || !self.aliases.is_empty()
            || !self.has_code
            || self.settings.reads_objdump_text
        {
            return Era::Excluded;
        }
        let backend = parser.out.backend();
        Era::Numbered(self.memo.number(Circumstances {
            subtarget: backend.current,
            is_pic: backend.is_pic,
            wide_registers: self.modes.wide_registers,
            extends: self.modes.extends,
            scratch: self.modes.scratch,
            got_pointer: self.frames.got_pointer,
            small_data: backend.small_data_limit(),
        }))
    }
}
