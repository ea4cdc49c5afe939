//! The usual instruction, whose operands are general registers and numbers that fit, goes from text to its word in one
//! pass over its row's fields. Anything else, and every mistake, is left to the general way.

use mc_core::support::INLINE;
use mc_core::{Features, InstFlags, SubtargetInfo};
use mc_syntax::target::{Cursor, Result};
use smallvec::SmallVec;

use super::expand::Macro;
use super::hazard::Issued;
use super::matcher::{self, Mnemonic};
use super::operand::{self, Kind};
use super::register;
use super::syntax::{MipsSyntax, Parser};
use crate::isa::alias::{Rest, Spelling};
use crate::isa::field::{Field, Look};
use crate::isa::row::{Row, Rule};
use crate::reg::{AT, Class, Gpr};
use crate::{Abi, constant, isa};

/// Whether a spelling asks nothing of its operands but that each fits its field.
pub(super) fn is_plain(spelling: &Spelling, row: &Row) -> bool {
    let is_register = |field: &Field| {
        matches!(field.look, Look::Register(Class::Gpr) | Look::Base)
            && field.class() == Some(Class::Gpr)
            && field.choices.is_none()
            && field.runs.is_empty()
            && field.copy.is_none()
            && (field.width, field.scale, field.bias) == (5, 0, 0)
    };
    let is_number =
        |field: &Field| matches!(field.look, Look::Number | Look::Bits) && !field.is_end && field.width <= 16;
    let is_fit = |(index, field): (u8, &Field)| {
        field.needs == Features::NONE
            && !field.toggles
            && (is_register(field) || (is_number(field) && spelling.written.contains(&index)))
    };
    let traits = &row.traits;
    let names_more = traits.uses.iter().chain(traits.defs).any(|reg| reg.class() == Class::Gpr.id());
    let is_ruled = traits.rule != Rule::Any
        || traits.predictable != Rule::Any
        || traits.has_integer_name
        || traits.moves_pair();
    let transfers = row.desc.flags().intersects(InstFlags::BRANCH | InstFlags::CALL | InstFlags::RETURN);
    let is_base =
        |index: &u8| row.fields.get(usize::from(*index)).is_some_and(|field| field.look == Look::Base);
    let place_of_base = spelling.written.iter().position(is_base);
    !(names_more || is_ruled || transfers)
        && place_of_base.is_none_or(|place| place != 0 && place + 1 == spelling.written.len())
        && spelling.rest == Rest::Zero
        && row.fields.len() < INLINE
        && spelling.written.iter().all(|index| usize::from(*index) < row.fields.len())
        && (0..).zip(row.fields).all(is_fit)
}

/// Takes a general register, and gives its number.
#[inline(always)]
fn general(cursor: &mut Cursor<'_>, abi: Abi) -> Option<u8> {
    let [b'$', bare @ ..] = cursor.word() else { return None };
    Some(Kind::Register(register::lookup(abi, bare)?).gpr()?.index())
}

/// An instruction, as far as it has been taken.
#[derive(Clone, Copy)]
struct Plain {
    word: u32,
    issued: Issued,
    /// A bit for each register that it names.
    registers: u32,
    names_symbol: bool,
}

/// The fields that an instruction writes after its last comma.
#[derive(Clone, Copy, Debug)]
struct Ending {
    operand: u8,
    base: Option<u8>,
}

/// A plain instruction without its ending.
#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    word: u32,
    issued: Issued,
    ending: Ending,
}

impl Ending {
    /// Parts it from the `written` fields of `row` that come before it.
    #[inline(always)]
    fn split<'a>(written: &'a [u8], row: &Row) -> Option<(&'a [u8], Self)> {
        match *written {
            [ref head @ .., operand, base] if row.fields.get(usize::from(base))?.look == Look::Base => {
                Some((head, Self { operand, base: Some(base) }))
            }
            [ref head @ .., operand] => Some((head, Self { operand, base: None })),
            [] => None,
        }
    }
}

impl MipsSyntax {
    /// Streams and remembers the statement whose `mnemonic` ends at the cursor, if it is a plain instruction.
    #[inline(always)]
    pub fn plain_statement(
        &mut self,
        mnemonic: &[u8],
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        let is_standard = parser.out.backend().current.encoding() == Features::NONE;
        let Some(era) = self.era(parser).filter(|_| is_standard && parser.out.is_aligned(4)) else {
            return Ok(false);
        };
        let Some(named) = matcher::find(mnemonic, &parser.out.backend().current) else { return Ok(false) };
        if let Some(Macro::LoadImmediate(false)) = named.expansion {
            return self.plain_load(era, cursor.at - mnemonic.len(), parser, cursor);
        }
        let start = cursor.at - mnemonic.len();
        if self.plain_instruction(era, named, start, parser, cursor)? {
            return Ok(true);
        }
        let twin = named.expansion.and_then(Macro::immediate_twin).and_then(isa::row);
        match twin.and_then(|row| matcher::find(row.mnemonic.as_bytes(), &parser.out.backend().current)) {
            Some(twin) => self.plain_instruction(era, twin, start, parser, cursor),
            None => Ok(false),
        }
    }

    /// The same where the mnemonic, which begins at `start`, is taken to be `named`.
    #[inline(never)]
    fn plain_instruction(
        &mut self,
        era: u32,
        named: &Mnemonic,
        start: usize,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        let backend = parser.out.backend();
        let Some((spelling, row)) = named.plain_form(backend.current.features()) else { return Ok(false) };
        if named.expansion.is_some_and(|expansion| expansion.replaces_instruction(self, backend)) {
            return Ok(false);
        }
        let mut ahead = *cursor;
        ahead.skip_blanks();
        let mut plain =
            Plain { word: row.bits, issued: Issued::blank(row), registers: 0, names_symbol: false };
        let mut head = None;
        if let Some((earlier, ending)) = Ending::split(spelling.written, row) {
            for &index in earlier {
                if self.take_operand(&mut plain, index, parser, &mut ahead).is_none() || !ahead.accept(b',') {
                    return Ok(false);
                }
            }
            head = (!plain.names_symbol)
                .then_some((Head { word: plain.word, issued: plain.issued, ending }, ahead.at));
            if self.take_ending(&mut plain, ending, parser, &mut ahead).is_none() {
                return Ok(false);
            }
        }
        if !ahead.at_end() || self.names_scratch(&plain) {
            return Ok(false);
        }
        if let Some((head, end)) = head {
            self.remember_head(era, head, start, &ahead.moved_to(end));
        }
        cursor.at = ahead.at;
        self.stream_plain(era, plain, start, parser, &ahead).map(|()| true)
    }

    /// The same for the statement at the cursor, whose head is known and ends at `head_end`. It then moves on to the next.
    #[inline(never)]
    pub fn plain_ending(
        &mut self,
        era: u32,
        Head { word, issued, ending }: Head,
        head_end: usize,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result {
        let mut plain = Plain { word, issued, registers: 0, names_symbol: false };
        let mut ahead = cursor.moved_to(head_end);
        if parser.out.is_aligned(4)
            && self.take_ending(&mut plain, ending, parser, &mut ahead).is_some()
            && !self.names_scratch(&plain)
            && let Some(next) = cursor.next_start(ahead.at)
        {
            self.stream_plain(era, plain, cursor.at, parser, &ahead)?;
            cursor.at = next;
        }
        Ok(())
    }

    #[inline(always)]
    fn names_scratch(&self, plain: &Plain) -> bool {
        plain.registers & 1 << AT.index() != 0 && self.modes.scratch == Some(AT)
    }

    #[inline(always)]
    fn stream_plain(
        &mut self,
        era: u32,
        Plain { word, issued, registers, names_symbol }: Plain,
        start: usize,
        parser: &mut Parser<'_>,
        cursor: &Cursor<'_>,
    ) -> Result {
        parser.out.backend_mut().note_general_registers(registers);
        if !names_symbol {
            self.remember_word(era, word, issued, start, cursor);
        }
        self.emit_whole_word(word, issued, parser)
    }

    /// Streams `li` of a 32-bit number, which may be two instructions. The statement begins at `start`.
    #[inline(never)]
    fn plain_load(
        &mut self,
        era: u32,
        start: usize,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        let mut ahead = *cursor;
        let mut names_symbol = false;
        ahead.skip_blanks();
        let Some(register) = general(&mut ahead, self.abi()).filter(|_| ahead.accept(b',')).map(Gpr) else {
            return Ok(false);
        };
        let number =
            self.number(parser, &mut ahead, &mut names_symbol).filter(|_| ahead.at_end() && register != AT);
        let Some(number @ -0x8000_0000..=0xffff_ffff) = number else { return Ok(false) };

        let cpu = &parser.out.backend().current;
        let mut words = SmallVec::<[Option<(u32, Issued)>; 2]>::new();
        constant::load(register, (number as i32).into(), &mut |inst| {
            words.push(
                cpu.encode_word(&inst).ok().zip(isa::row(inst.opcode()).map(|row| Issued::new(row, &inst))),
            );
        });
        match words[..] {
            [Some((word, issued))] if !names_symbol => self.remember_word(era, word, issued, start, &ahead),
            [Some(_)] => {}
            [Some(_), Some(_)] if self.modes.macros && !self.schedule.is_in_slot() => {}
            _ => return Ok(false),
        }
        parser.out.backend_mut().note_general_registers(1 << register.index());
        cursor.at = ahead.at;
        for &(word, issued) in words.iter().flatten() {
            self.emit_whole_word(word, issued, parser)?;
        }
        Ok(true)
    }

    #[inline(always)]
    fn take_ending(
        &self,
        plain: &mut Plain,
        Ending { operand, base }: Ending,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Option<()> {
        self.take_operand(plain, operand, parser, cursor)?;
        let Some(base) = base else { return Some(()) };
        cursor.accept(b'(').then_some(())?;
        self.take_register(plain, base, cursor)?;
        cursor.accept(b')').then_some(())
    }

    /// Takes the operand of field `index`.
    #[inline(always)]
    fn take_operand(
        &self,
        plain: &mut Plain,
        index: u8,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Option<()> {
        let field = plain.issued.row.fields.get(usize::from(index))?;
        if field.class().is_some() {
            return self.take_register(plain, index, cursor);
        }
        let number = self.number(parser, cursor, &mut plain.names_symbol)?;
        plain.word |= field.insert(number)?;
        plain.issued.add_operand(index, number as u64);
        Some(())
    }

    #[inline(always)]
    fn take_register(&self, plain: &mut Plain, index: u8, cursor: &mut Cursor<'_>) -> Option<()> {
        let register = general(cursor, self.abi())?;
        plain.word |= u32::from(register) << plain.issued.row.fields.get(usize::from(index))?.shift;
        plain.registers |= 1 << register;
        plain.issued.add_operand(index, register.into());
        Some(())
    }

    /// Takes an operand that is a number by now.
    #[inline(always)]
    fn number(
        &self,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
        names_symbol: &mut bool,
    ) -> Option<i64> {
        let mut ahead = *cursor;
        if let Some(number) = ahead.lone_integer() {
            cursor.at = ahead.at;
            return Some(number);
        }
        // A register must not be looked up as a symbol.
        if matches!(cursor.peek(), b'$' | b'%') || operand::starts_base(*cursor, self.abi(), &self.aliases) {
            return None;
        }
        ahead = *cursor;
        let kind = any_value(parser, &mut ahead)?;
        let (Kind::Number(number) | Kind::Constant(number)) = kind else { return None };
        cursor.at = ahead.at;
        *names_symbol |= !kind.is_plain();
        Some(number)
    }
}

#[inline(never)]
fn any_value(parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Option<Kind> {
    operand::value(parser, cursor).ok()
}
