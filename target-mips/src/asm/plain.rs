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
    !(names_more || is_ruled || transfers)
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

/// An instruction that has been taken.
struct Plain {
    word: u32,
    issued: Issued,
    /// A bit for each that it names.
    registers: u32,
    names_symbol: bool,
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
        let Some(era) = self.era(parser).filter(|_| parser.out.is_aligned(4)) else { return Ok(false) };
        let Some(named) = matcher::find(mnemonic, &parser.out.backend().current) else { return Ok(false) };
        if let Some(Macro::LoadImmediate(false)) = named.expansion {
            return self.plain_load(era, cursor.at - mnemonic.len(), parser, cursor);
        }
        let mut ahead = *cursor;
        let Some(Plain { word, issued, registers, names_symbol }) =
            self.take_plain(named, parser, &mut ahead)
        else {
            return Ok(false);
        };
        if self.modes.scratch == Some(AT) && registers & 1 << AT.index() != 0 {
            return Ok(false);
        }
        parser.out.backend_mut().note_general_registers(registers);
        if !names_symbol {
            self.remember_word(era, word, issued, cursor.at - mnemonic.len(), &ahead);
        }
        cursor.at = ahead.at;
        self.emit_whole_word(word, issued, parser).map(|()| true)
    }

    /// The same for `li` of a 32-bit number, where it may be two instructions. The statement begins at `start`.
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
    fn take_plain(
        &self,
        mnemonic: &Mnemonic,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Option<Plain> {
        let backend = parser.out.backend();
        let (spelling, row) = mnemonic.plain_form(backend.current.features())?;
        if mnemonic.expansion.is_some_and(|expansion| expansion.replaces_instruction(self, backend)) {
            return None;
        }
        cursor.skip_blanks();
        let mut word = row.bits;
        let mut values = [0; INLINE];
        let mut registers = 0;
        let mut names_symbol = false;
        for (place, &index) in spelling.written.iter().enumerate() {
            let field = row.fields.get(usize::from(index))?;
            let is_base = field.look == Look::Base;
            if place != 0 && !cursor.accept(if is_base { b'(' } else { b',' }) {
                return None;
            }
            values[usize::from(index) % INLINE] = if field.class().is_some() {
                let register = general(cursor, self.abi())?;
                word |= u32::from(register) << field.shift;
                registers |= 1 << register;
                register.into()
            } else {
                let number = self.number(parser, cursor, &mut names_symbol)?;
                word |= field.insert(number)?;
                number as u64
            };
            if is_base && (place == 0 || !cursor.accept(b')')) {
                return None;
            }
        }
        let has_offset = row.fields.get(1).is_some_and(|field| field.class().is_none());
        cursor.at_end().then(|| Plain {
            word,
            issued: Issued::of_values(row, values, has_offset),
            registers,
            names_symbol,
        })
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
