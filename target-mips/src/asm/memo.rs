//! Remembers what recent statements came to. In a compiler's output, most statements that name no symbol repeat an
//! earlier one letter for letter, and most others do so apart from the operand that names one.

use mc_core::support::{Recent, rarely, usually};
use mc_core::{Operand, SymbolId};
use mc_syntax::target::{Cursor, Line, LineKey, Result, Scope};

use super::frame::FrameNote;
use super::global_pointer::Effect;
use super::hazard::Issued;
use super::operand::{self, Arg, Kind};
use super::recipe::{RecipeId, Recipes};
use super::register;
use super::set::Switch;
use super::syntax::{LONGEST_BARE_REGISTER, MipsSyntax, Parser};
use crate::Subtarget;
use crate::fixup::Fix;
use crate::isa::field::Look;
use crate::reg::Gpr;

const SLOTS: usize = 1 << 15;
/// A source seldom goes back and forth between more sets of options.
const KNOWN_CIRCUMSTANCES: usize = 16;

/// What a key leaves out of its statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Gap {
    None,
    /// All from the last operand on.
    Target,
    /// An operand such as `%got(table)`. The key's last word is the text after it.
    Operator,
}

/// A statement without the operand that names a symbol.
struct Outline {
    key: LineKey,
    gap: Gap,
    /// Where the operand starts in the text.
    start: usize,
    /// Where the key's text goes on after an operator's operand.
    rest: usize,
}

impl Outline {
    #[inline(always)]
    fn of(line: &Line<'_>) -> Option<Self> {
        let (key, head_length) = line.head()?;
        let mut cursor = line.cursor;
        cursor.at += head_length;
        cursor.skip_blanks();
        let start = cursor.at;
        if cursor.peek() != b'%' {
            return Some(Self { key, gap: Gap::Target, start, rest: start });
        }
        cursor.at += memchr::memchr3(b')', b';', b'\n', cursor.rest())? + 1;
        Some(Self { key: key.with_tail(cursor.rest())?, gap: Gap::Operator, start, rest: cursor.at })
    }

    /// Whether an operand that was taken up to `end`, with the blanks after it, is just the one in the gap.
    #[inline(always)]
    fn ends_operand(&self, end: usize, text: &[u8]) -> bool {
        text.get(self.rest..end).is_some_and(|between| between.trim_ascii_start().is_empty())
    }
}

/// What a statement came to.
#[derive(Clone, Copy, Debug)]
pub(super) enum Meaning {
    /// One instruction, with the fixup of the operand in the gap.
    Word {
        word: u32,
        fix: Option<Fix>,
        issued: Issued,
    },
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
    gap: Gap,
    /// The length of its text, or of that after the gap.
    length: u8,
    /// It stood in a disassembly, which takes operands that other text is warned of.
    is_lenient: bool,
}

/// Everything but its text that decides the word and the warnings of a statement without symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Circumstances {
    subtarget: Subtarget,
    is_pic: bool,
    wide_registers: bool,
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
    fn keep_recipe(&mut self, key: &LineKey, gap: Gap, era: u32) -> Option<RecipeId> {
        let earlier = match self.entry(key, gap, era) {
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
    fn entry(&self, key: &LineKey, gap: Gap, era: u32) -> Option<&Entry> {
        let entry = self.entries.get(&key.0)?;
        usually(entry.era == era && entry.gap == gap).then_some(entry)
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
        if !self.streams_words(parser)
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
            scratch: self.modes.scratch,
            got_pointer: self.frames.got_pointer,
            small_data: backend.small_data_limit(),
        }))
    }

    #[inline(always)]
    fn recall(&self, key: &LineKey, gap: Gap, era: u32) -> Option<&Entry> {
        let entry = self.memo.entry(key, gap, era)?;
        if rarely(entry.is_lenient) && !self.is_disassembly() { None } else { Some(entry) }
    }

    /// Runs the statement that starts `line`, if it is a recent one again, and says where it ends.
    #[inline(always)]
    pub fn repeat_statement(&mut self, line: Line<'_>, parser: &mut Parser<'_>) -> Result<Option<usize>> {
        let Some(era) = self.era(parser) else { return Ok(None) };
        let Some(entry) = self.recall(&line.key(), Gap::None, era) else {
            return if line.initial() >= b'A' {
                self.repeat_outline(line.cursor, era, parser)
            } else {
                Ok(None)
            };
        };
        let Some(end) = line.end_after(entry.length.into()) else { return Ok(None) };
        match entry.meaning {
            Meaning::Word { word, issued, .. } if self.admits(&issued, parser) => {
                self.emit_whole_word(word, issued, parser)?
            }
            Meaning::Switch(switch) => self.flip(switch, parser)?,
            Meaning::Macro(recipe) => return Ok(self.follow_recipe(recipe, None, parser)?.then_some(end)),
            Meaning::GlobalPointer(recipe, effect) => {
                return Ok(self.repeat_global_pointer(recipe, effect, parser)?.then_some(end));
            }
            Meaning::Frame(note) => self.note_frame(note, parser),
            Meaning::Align(log2) => self.pad_to(log2, None, parser)?,
            Meaning::Nothing => {}
            Meaning::Word { .. } => return Ok(None),
        }
        Ok(Some(end))
    }

    /// Whether there is nothing to say about `next` in this place.
    #[inline(always)]
    fn admits(&self, next: &Issued, parser: &Parser<'_>) -> bool {
        parser.out.is_aligned(4) && !self.is_forbidden(next)
    }

    /// The same for a statement whose outline is a recent one, and whose operand is of the same kind.
    #[inline(never)]
    fn repeat_outline(
        &mut self,
        mut cursor: Cursor<'_>,
        era: u32,
        parser: &mut Parser<'_>,
    ) -> Result<Option<usize>> {
        let Some(line) = Line::at(cursor) else { return Ok(None) };
        let Some(outline) = Outline::of(&line) else { return Ok(None) };
        if is_number_or_register(cursor.moved_to(outline.start).rest()) {
            return Ok(None);
        }
        let Some(&Entry { meaning, length, .. }) = self.recall(&outline.key, outline.gap, era) else {
            return Ok(None);
        };
        cursor.at = outline.start;
        let value = match outline.gap {
            Gap::Operator => specified(&outline, length.into(), parser, &mut cursor),
            _ => self.plain_target(parser, &mut cursor).map(Operand::Symbol),
        };
        let (Some(value), Some(end)) = (value, cursor.end_after(cursor.at)) else { return Ok(None) };
        match meaning {
            Meaning::Word { word, fix: Some(fix), issued } if self.admits(&issued, parser) => {
                self.emit_word(word, Some((fix, value)), issued, parser)?
            }
            Meaning::Macro(recipe) if self.follow_recipe(recipe, value.symbol(), parser)? => {}
            _ => return Ok(None),
        }
        Ok(Some(end))
    }

    /// Takes a last operand, if that is a symbol about which there is nothing to say.
    #[inline(always)]
    fn plain_target(&self, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Option<SymbolId> {
        if rarely(cursor.peek().is_ascii_digit()) {
            return parser.expression(cursor).ok()?.symbol();
        }
        let name = cursor.name();
        let bare = name.strip_prefix(b"$").or(Some(name).filter(|_| name.len() <= LONGEST_BARE_REGISTER));
        if name.is_empty()
            || name == b"."
            || cursor.end_after(cursor.at).is_none()
            || bare.is_some_and(|bare| register::lookup(self.abi(), bare).is_some())
        {
            return None;
        }
        parser.named(name).ok()?.symbol()
    }

    /// The era, the key and the length of the directive that ends at the cursor, if its text alone decides it.
    fn directive_key(&mut self, parser: &mut Parser<'_>, cursor: &Cursor<'_>) -> Option<(u32, LineKey, u8)> {
        let era = self.era(parser).filter(|_| !parser.take_saw_symbol())?;
        let (key, length) = Line::key_since(parser.statement_start(), cursor)?;
        Some((era, key, length))
    }

    /// Remembers the directive that ends at the cursor.
    pub fn remember_directive(&mut self, meaning: Meaning, parser: &mut Parser<'_>, cursor: &Cursor<'_>) {
        if let Some((era, key, length)) = self.directive_key(parser, cursor) {
            self.memo.entries.offer(key.0, Entry { meaning, era, gap: Gap::None, length, is_lenient: false });
        }
    }

    /// The same for one whose code has just been noted as a recipe.
    pub fn remember_macro_directive(&mut self, effect: Effect, parser: &mut Parser<'_>, cursor: &Cursor<'_>) {
        if let Some((era, key, _)) = self.directive_key(parser, cursor)
            && let Some(recipe) = self.memo.keep_recipe(&key, Gap::None, era)
        {
            self.remember_directive(Meaning::GlobalPointer(recipe, effect), parser, cursor);
        }
    }

    /// Remembers the instruction from `start` to the cursor, of which no text would be warned.
    #[inline(always)]
    pub fn remember_word(&mut self, era: u32, word: u32, issued: Issued, start: usize, cursor: &Cursor<'_>) {
        if let Some((key, length)) = Line::key_since(start, cursor) {
            let meaning = Meaning::Word { word, fix: None, issued };
            self.memo.entries.offer(key.0, Entry { meaning, era, gap: Gap::None, length, is_lenient: false });
        }
    }

    /// Remembers the instruction or macro from `start` to the cursor, if its text alone decides what it came to.
    #[inline]
    pub fn remember(
        &mut self,
        start: usize,
        args: &[Arg],
        parser: &Parser<'_>,
        cursor: &Cursor<'_>,
    ) -> Option<()> {
        let era = self.era(parser)?;
        let plain_count = args.iter().take_while(|arg| arg.kind.is_plain()).count();
        let outline = |gap, operand: Arg| {
            let outline = Outline::of(&Line::at(cursor.moved_to(start))?)?;
            (outline.gap == gap && outline.start == operand.span().start).then_some(outline)
        };
        let is_macro = self.outcome.is_none();
        let missing = self.outcome.and_then(|((_, missing), _)| missing);
        let has_target = || {
            let last = self.outcome.and_then(|(_, issued)| issued.row.fields.last());
            last.is_some_and(|field| matches!(field.look, Look::Branch | Look::Jump(_)))
        };
        let (key, gap, length) = match (&args[plain_count..], missing) {
            ([], None) => Line::key_since(start, cursor).map(|(key, length)| (key, Gap::None, length))?,
            (&[target @ Arg { kind: Kind::Unknown(_), .. }], _)
                if is_macro || (missing.is_some() && has_target()) =>
            {
                (outline(Gap::Target, target)?.key, Gap::Target, 0)
            }
            (&[operand] | &[operand, Arg { kind: Kind::Base(_), .. }], Some((_, value)))
                if operand.kind == Kind::Specified(value) =>
            {
                let outline = outline(Gap::Operator, operand)?;
                let length = cursor.since(outline.rest).trim_ascii_end().len();
                let is_whole = outline.ends_operand(operand.span().end, cursor.text) && length < 8;
                is_whole.then_some((outline.key, Gap::Operator, length as u8))?
            }
            _ => return None,
        };
        let meaning = match self.outcome {
            Some(((word, missing), issued)) => {
                Meaning::Word { word, fix: missing.map(|(fix, _)| fix), issued }
            }
            None => Meaning::Macro(self.memo.keep_recipe(&key, gap, era)?),
        };
        self.memo
            .entries
            .offer(key.0, Entry { meaning, era, gap, length, is_lenient: self.is_disassembly() });
        Some(())
    }
}

/// Whether an operand looks like one, as does the last of most new statements. `1f` and `10b` are labels.
#[inline(always)]
fn is_number_or_register(operand: &[u8]) -> bool {
    match operand {
        [b'0'..=b'9', b'b' | b'f', ..] | [b'0'..=b'9', b'0'..=b'9', b'b' | b'f', ..] => false,
        [b'-' | b'0'..=b'9', ..] | [b'$', b'0'..=b'9', ..] => true,
        _ => false,
    }
}

/// Takes the operand in the gap of `outline`, and the `length` bytes after it.
#[inline(always)]
fn specified(
    outline: &Outline,
    length: usize,
    parser: &mut Parser<'_>,
    cursor: &mut Cursor<'_>,
) -> Option<Operand> {
    let Ok(Kind::Specified(value)) = operand::specified(parser, cursor) else { return None };
    let end = std::mem::replace(&mut cursor.at, outline.rest + length);
    outline.ends_operand(end, cursor.text).then_some(value)
}
