//! The usual instruction, whose operands are registers, numbers that fit and a branch's label, goes from text to its word
//! in one pass over its row's fields. Anything else, and every mistake, is left to the general way.

use std::hint::select_unpredictable;

use mc_core::support::{INLINE, rarely};
use mc_core::{Features, InstFlags, MCInst, Opcode, Operand, SubtargetInfo};
use mc_syntax::target::{Cursor, NAME, Result};
use smallvec::SmallVec;

use super::expand::Macro;
use super::hazard::Issued;
use super::matcher::{self, Mnemonic};
use super::memo::Meaning;
use super::operand::{self, Kind};
use super::register;
use super::syntax::{MipsSyntax, Parser};
use crate::isa::alias::{Rest, Spelling};
use crate::isa::field::{Field, Look};
use crate::isa::row::{self, Row, Rule};
use crate::reg::{AT, Class, Gpr};
use crate::{Abi, constant, isa};

/// Whether a spelling asks nothing of its operands but that each fits its field.
pub(super) fn is_plain(spelling: &Spelling, row: &Row) -> bool {
    let is_register = |field: &Field| {
        let is_general = matches!(field.look, Look::Register(Class::Gpr) | Look::Base)
            && field.class() == Some(Class::Gpr);
        (is_general || field.look == Look::Register(Class::Fpr))
            && field.choices.is_none()
            && field.runs.is_empty()
            && field.copy.is_none()
            && (field.width, field.scale, field.bias) == (5, 0, 0)
    };
    let is_fit = |(index, field): (u8, &Field)| {
        let is_written = spelling.written.contains(&index);
        let is_known_kind = match field.look {
            Look::Number | Look::Bits => is_written && !field.is_end && field.width <= 16,
            Look::Branch => spelling.written.last() == Some(&index) && ends_in_label(row),
            Look::Register(Class::Fpr) => is_written && is_register(field),
            _ => is_register(field),
        };
        field.needs == Features::NONE && !field.toggles && is_known_kind
    };
    let traits = &row.traits;
    let names_more = traits.uses.iter().chain(traits.defs).any(|reg| reg.class() == Class::Gpr.id());
    // The general way checks these, and may warn of them.
    let is_ruled = traits.rule != Rule::Any
        || traits.predictable != Rule::Any
        || traits.has_integer_name
        || traits.kind == Some(row::Kind::SquareRoot)
        || traits.moves_pair();
    let transfers = row.desc.flags().intersects(InstFlags::BRANCH | InstFlags::CALL | InstFlags::RETURN);
    let is_base =
        |index: &u8| row.fields.get(usize::from(*index)).is_some_and(|field| field.look == Look::Base);
    let place_of_base = spelling.written.iter().position(is_base);
    !(names_more || is_ruled)
        && transfers == ends_in_label(row)
        && place_of_base.is_none_or(|place| place != 0 && place + 1 == spelling.written.len())
        && spelling.rest == Rest::Zero
        && row.fields.len() < INLINE
        && spelling.written.iter().all(|index| usize::from(*index) < row.fields.len())
        && (0..).zip(row.fields).all(is_fit)
}

fn ends_in_label(row: &Row) -> bool {
    row.fields.last().is_some_and(|field| field.look == Look::Branch)
}

/// Takes a register that is written as its number. Whether that has one digit or two cannot be predicted.
#[inline(always)]
fn numbered_register(cursor: &mut Cursor<'_>) -> Option<u8> {
    let &[b'$', first @ b'0'..=b'9', second, third] = cursor.window()? else { return None };
    let has_two = second.is_ascii_digit();
    let pair = ((first - b'0') * 10).wrapping_add(second.wrapping_sub(b'0'));
    let index = select_unpredictable(has_two, pair, first - b'0');
    if rarely(index >= 32 || NAME.has(select_unpredictable(has_two, third, second))) {
        return None;
    }
    cursor.at += 2 + usize::from(has_two);
    cursor.skip_blanks();
    Some(index)
}

/// Takes a register of any class.
#[inline(always)]
fn named_register(cursor: &mut Cursor<'_>, abi: Abi) -> Option<register::Named> {
    let [b'$', bare @ ..] = cursor.word() else { return None };
    register::lookup(abi, bare)
}

/// Takes a general register, and gives its number.
#[inline(always)]
fn general(cursor: &mut Cursor<'_>, abi: Abi) -> Option<u8> {
    if let Some(index) = numbered_register(cursor) {
        return Some(index);
    }
    Some(Kind::Register(named_register(cursor, abi)?).gpr()?.index())
}

/// The same for an even floating-point register, which every mode allows.
#[inline(always)]
fn even_float(cursor: &mut Cursor<'_>, abi: Abi) -> Option<u8> {
    let (class, index) = named_register(cursor, abi)?;
    (class == Some(Class::Fpr) && index % 2 == 0).then_some(index)
}

/// An instruction, as far as it has been taken.
#[derive(Clone, Copy)]
struct Plain {
    word: u32,
    issued: Issued,
    /// A bit for each general register that it names.
    general: u32,
    /// The same for floating-point registers.
    floats: u32,
    names_symbol: bool,
}

/// A plain instruction without its operands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stencil {
    blank: Issued,
    /// The fields that are written, without a base and a label.
    listed: [u8; INLINE - 1],
    /// How many of them there are.
    count: u8,
    base: Option<u8>,
}

impl Stencil {
    fn new(spelling: &Spelling, row: &'static Row) -> Self {
        let look = |index: u8| row.fields[usize::from(index)].look;
        let (written, base) = match *spelling.written {
            [ref earlier @ .., last] if look(last) == Look::Base => (earlier, Some(last)),
            [ref earlier @ .., last] if look(last) == Look::Branch => (earlier, None),
            ref all => (all, None),
        };
        let listed = std::array::from_fn(|place| written.get(place).copied().unwrap_or(0));
        Self { blank: Issued::blank(row), listed, count: written.len() as u8, base }
    }
}

impl MipsSyntax {
    /// Streams and remembers the statement whose `mnemonic` ends at the cursor, if it is a plain instruction.
    /// Otherwise it may leave the cursor at the operands.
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
        let start = cursor.at - mnemonic.len();
        cursor.skip_blanks();
        if let Some(Macro::LoadImmediate(false)) = named.expansion {
            self.remember_mnemonic(era, Meaning::LoadImmediate, start..cursor.at, cursor);
            return self.plain_load(era, start, parser, cursor);
        }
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
        let stencil = Stencil::new(spelling, row);
        if ends_in_label(row) {
            return self.plain_branch(era, spelling.opcode, stencil, start, parser, cursor);
        }
        let mnemonic = start..cursor.at;
        let is_done = self.plain_operands(era, stencil, start, parser, cursor)?;
        if is_done {
            self.remember_mnemonic(era, Meaning::Plain(stencil), mnemonic, cursor);
        }
        Ok(is_done)
    }

    /// The same where `stencil` is known, and its operands are at the cursor.
    #[inline(never)]
    pub fn plain_operands(
        &mut self,
        era: u32,
        stencil: Stencil,
        start: usize,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        let mut ahead = *cursor;
        let Some(plain) = self.fill_stencil(stencil, parser, &mut ahead).filter(|_| ahead.at_end()) else {
            return Ok(false);
        };
        cursor.at = ahead.at;
        parser.out.backend_mut().note_register_sets(plain.general, plain.floats);
        if !plain.names_symbol {
            self.remember_word(era, plain.word, plain.issued, start, &ahead);
        }
        self.emit_whole_word(plain.word, plain.issued, parser).map(|()| true)
    }

    /// The same for the branch `opcode`, if it has operands before its label.
    #[inline(never)]
    fn plain_branch(
        &mut self,
        era: u32,
        opcode: Opcode,
        stencil: Stencil,
        start: usize,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        let row = stencil.blank.row;
        let Some(fix) = row.fields.last().and_then(|field| field.fix) else { return Ok(false) };
        if stencil.count == 0 {
            return Ok(false);
        }
        let mut ahead = *cursor;
        let Some(plain) = self.fill_stencil(stencil, parser, &mut ahead).filter(|_| ahead.accept(b','))
        else {
            return Ok(false);
        };
        // A symbol may change, so its word cannot be remembered. A forbidden slot needs a message.
        if plain.names_symbol || self.is_forbidden(&plain.issued) {
            return Ok(false);
        }
        let label_start = ahead.at;
        let Some((label, end)) = self.plain_target(parser, ahead) else { return Ok(false) };

        // Whether a branch is conditional depends on its registers, and on whether they were written.
        let mut inst = MCInst::new(opcode);
        for field in row.fields {
            inst.push(match field.extract(plain.word).filter(|_| field.look != Look::Branch) {
                Some(number) => field.numbered(number),
                None => Operand::Symbol(label),
            });
        }
        self.written.names_no_register = false;
        let issued = self.issued(row, &inst, &parser.out.backend().current);

        cursor.at = end;
        parser.out.backend_mut().note_register_sets(plain.general, plain.floats);
        let meaning = Meaning::Word { word: plain.word, fix: Some(fix), issued };
        self.remember_branch(era, meaning, start..label_start, cursor);
        self.emit_word(plain.word, Some((fix, label)), issued, parser).map(|()| true)
    }

    /// Streams `li` of a 32-bit number, which may be two instructions. The statement begins at `start`.
    #[inline(never)]
    pub fn plain_load(
        &mut self,
        era: u32,
        start: usize,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Result<bool> {
        let mut ahead = *cursor;
        let mut names_symbol = false;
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
        parser.out.backend_mut().note_register_sets(1 << register.index(), 0);
        cursor.at = ahead.at;
        for &(word, issued) in words.iter().flatten() {
            self.emit_whole_word(word, issued, parser)?;
        }
        Ok(true)
    }

    /// Takes the operands of `stencil`, unless one is the scratch register.
    #[inline(always)]
    fn fill_stencil(
        &self,
        stencil: Stencil,
        parser: &mut Parser<'_>,
        cursor: &mut Cursor<'_>,
    ) -> Option<Plain> {
        let word = stencil.blank.row.bits;
        let mut plain = Plain { word, issued: stencil.blank, general: 0, floats: 0, names_symbol: false };
        for (place, &index) in stencil.listed.get(..stencil.count.into())?.iter().enumerate() {
            (place == 0 || cursor.accept(b',')).then_some(())?;
            self.take_operand(&mut plain, index, parser, cursor)?;
        }
        if let Some(base) = stencil.base {
            cursor.accept(b'(').then_some(())?;
            self.take_general(&mut plain, base, cursor)?;
            cursor.accept(b')').then_some(())?;
        }
        (plain.general & 1 << AT.index() == 0 || self.modes.scratch != Some(AT)).then_some(plain)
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
        let number = match field.look {
            Look::Register(Class::Gpr) => return self.take_general(plain, index, cursor),
            Look::Register(Class::Fpr) => {
                let register = even_float(cursor, self.abi())?;
                plain.floats |= parser.out.backend().floats_named(field, register);
                register.into()
            }
            _ => self.number(parser, cursor, &mut plain.names_symbol)?,
        };
        plain.word |= field.insert(number)?;
        plain.issued.add_operand(index, number as u64);
        Some(())
    }

    #[inline(always)]
    fn take_general(&self, plain: &mut Plain, index: u8, cursor: &mut Cursor<'_>) -> Option<()> {
        let register = general(cursor, self.abi())?;
        plain.word |= u32::from(register) << plain.issued.row.fields.get(usize::from(index))?.shift;
        plain.general |= 1 << register;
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
