//! The operands of control flow, fetches, literal lines and pseudo-instructions.

use mc_core::support::ByteSet;
use mc_core::{Operand, ParseError, Reg};

use super::Parser;
use super::fields::channel_mask;
use crate::isa::form::{Form, Kind, Layout, Lead, RESULT_SELECTORS, Selectors, Slot};
use crate::isa::index::Entry;
use crate::isa::rat::{LLVM_ATOMICS, MSKOR_CHANNELS};
use crate::mark;
use crate::modifiers::{COMP_MASK, END_OF_PROGRAM, KCACHE, RAT_ID, RAT_OP, RatOp};
use crate::reg::{self, Marked, class};

impl Parser<'_, '_> {
    /// One or two values. A missing second one is 0.
    pub(super) fn literals(&mut self) -> Result<(), ParseError> {
        for is_first in [true, false] {
            let start = self.skip_blanks();
            let value = if is_first || self.eat(b',') { self.literal()? } else { Operand::Imm(0) };
            self.push(start, Marked(value, 0));
        }
        Ok(())
    }

    fn literal(&mut self) -> Result<Operand, ParseError> {
        static FLOAT_TEXT: ByteSet = ByteSet::alphanumeric(b".+-");
        let start = self.skip_blanks();
        let value = if let Some(number) = self.decimal_before(b'(') {
            number.into()
        } else if let Some(float) = self.float()? {
            return Ok(float);
        } else {
            self.text.eat(b'@');
            self.expression()?
        };
        let value = self.fit_32_bits(start, value)?;
        // llc repeats the bits as a float, for the reader alone.
        if self.eat(b'(') {
            self.text.take(&FLOAT_TEXT);
            self.expect(b')')?;
        }
        Ok(value)
    }

    pub(super) fn operands(&mut self, entry: &Entry) -> Result<(), ParseError> {
        let form = entry.row.form;
        if entry.row.is_alu() {
            // A barrier ends its group unless it says otherwise, so the star adds nothing.
            self.eat(b'*');
        }
        let mut is_first = true;
        for slot in form.slots {
            if matches!(slot.kind, Kind::Count { .. }) && self.peek() == b'@' {
                self.push(self.text.at, Marked(Operand::Absent, 0));
                continue;
            }
            match slot.lead {
                _ if is_first => {}
                Lead::Space => drop(self.eat(b',')),
                _ => self.expect(b',')?,
            }
            if slot.lead == Lead::Hash {
                self.eat(b'#');
            }
            self.operand(slot)?;
            is_first = false;
        }
        if let Layout::Kcache(first) = form.layout {
            (first..first + 2).try_for_each(|set| self.kcache(set))?;
        }
        Ok(())
    }

    fn operand(&mut self, slot: &Slot) -> Result<(), ParseError> {
        let start = self.skip_blanks();
        let operand = match slot.kind {
            Kind::Source { .. } | Kind::Predicate if self.text.eat_str("PredicateBit") => {
                Marked(reg::PREDICATE.into(), 0)
            }
            Kind::Predicate => return Err(self.text.expected("PredicateBit")),
            Kind::Source { .. } => self.source(&mut false)?,
            Kind::Channel { channel, .. } => {
                let number = self.register_number()?;
                let channel = if channel.is_some() { self.channel()? } else { self.optional_channel()? };
                Marked(reg::source_reg(number, channel).into(), self.relative())
            }
            Kind::Vector { selectors, .. } => {
                let reg = Reg::new(class::VECTOR, self.register_number()?);
                Marked(reg.into(), self.selectors(selectors)? | self.relative())
            }
            Kind::Semantic => {
                if !self.text.eat(b'S') {
                    return Err(self.text.expected("a semantic, such as S0.XYZW"));
                }
                Marked(self.digits("a semantic's number", 256)?.into(), self.selectors(RESULT_SELECTORS)?)
            }
            Kind::Address { .. } if !self.text.eat(b'@') => {
                return Err(self.text.expected("'@' and a label or an address"));
            }
            Kind::Literal { .. } => Marked(self.literal()?, 0),
            Kind::Address { .. } | Kind::Count { .. } | Kind::Number { .. } | Kind::Label => {
                Marked(self.expression()?, 0)
            }
        };
        self.push(start, operand);
        Ok(())
    }

    pub(super) fn relative(&mut self) -> u16 {
        if self.eat(b'+') { mark::RELATIVE } else { 0 }
    }

    fn selectors(&mut self, selectors: Selectors) -> Result<u16, ParseError> {
        static LETTERS: ByteSet = ByteSet::alphanumeric(b"_?");
        let before = self.text;
        let start = self.text.at;
        let letters = if self.text.eat(b'.') { self.text.take(&LETTERS) } else { &[] };
        match selectors {
            Selectors::Fixed(text) if self.text.since(start).eq_ignore_ascii_case(text.as_bytes()) => Ok(0),
            Selectors::Fixed("") => Err(before.expected("no selectors here")),
            Selectors::Fixed(text) => {
                Err(before.expected(&format!("'{text}', the channels that this instruction loads")))
            }
            Selectors::Field { count, .. } => {
                reg::swizzle_marks(letters).filter(|_| letters.len() == count.into()).ok_or_else(|| {
                    before.expected(&format!("'.' and {count} selectors, each X, Y, Z, W, 0, 1 or _"))
                })
            }
        }
    }

    /// `KCset[]` or `KCset[CBbank:first-end]`, which may be left out.
    fn kcache(&mut self, set: usize) -> Result<(), ParseError> {
        let before = self.text;
        self.eat(b',');
        if !self.eat_str(["KC0[", "KC1[", "KC2[", "KC3["][set]) {
            self.text = before;
            return Ok(());
        }
        if self.eat_str("CB") {
            let bank = self.digits("a constant buffer's number", 16)?;
            self.expect(b':')?;
            let start = self.skip_blanks();
            let first = self.digits("the first constant", 4096)?;
            self.expect(b'-')?;
            self.skip_blanks();
            let end = self.digits("the end of the constants", 4096 + 17)?;
            if first % 16 != 0 || ![first + 16, first + 32].contains(&end) {
                let message =
                    "the constant cache locks 16 or 32 constants from a multiple of 16, as in 16-48";
                return Err(self.text.error_since(start, message));
            }
            for (modifier, value) in KCACHE[set].into_iter().zip([bank, (end - first) / 16, first / 16]) {
                self.modifiers |= modifier.bits(value.into());
            }
        }
        self.expect(b']')
    }

    /// `OP [RAT(id)] data[.mask], index[.X][, end of program]`
    pub(super) fn rat(&mut self, form: &Form) -> Result<(), ParseError> {
        let before = self.text;
        let llvm_atomic = self.word().strip_prefix(b"ATOMIC_").and_then(|name| {
            let stem = name.strip_suffix(b"_RTN");
            let (_, plain, rtn) = LLVM_ATOMICS.iter().find(|row| row.0.as_bytes() == stem.unwrap_or(name))?;
            Some(if stem.is_some() { *rtn as i64 } else { *plain as i64 })
        });
        let code = match llvm_atomic {
            Some(code) => code,
            None => {
                self.text = before;
                self.field_value(RAT_OP)?
            }
        };
        self.modifiers |= RAT_OP.bits(code);
        if self.eat_str("RAT(") {
            self.modifiers |= RAT_ID.bits(self.field_value(RAT_ID)?);
            self.expect(b')')?;
        }

        let start = self.skip_blanks();
        let data = Reg::new(class::VECTOR, self.register_number()?);
        let before = self.text;
        if self.text.eat(b'.') {
            let mask =
                channel_mask(self.word()).ok_or_else(|| before.expected("channels in order, such as .XY"))?;
            self.parsed.given |= COMP_MASK.mask();
            if (code, mask) != (RatOp::Mskor as i64, MSKOR_CHANNELS) {
                self.modifiers = COMP_MASK.replace(self.modifiers, mask);
            }
        }
        let marks = self.relative();
        self.push(start, Marked(data.into(), marks));
        self.expect(b',')?;
        self.operand(&form.slots[1])?;
        if self.eat(b',') {
            self.modifiers |= END_OF_PROGRAM.bits(self.constant("the end-of-program bit", 0, 1)?);
        }
        Ok(())
    }
}
