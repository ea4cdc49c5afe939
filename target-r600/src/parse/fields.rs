//! Named fields: `NAME` and `NAME:value`.

use mc_core::ParseError;
use mc_core::support::{ByteSet, DidYouMean, closest, escaped, one_of};

use super::Parser;
use super::lex::channel_named;
use crate::isa::index::Entry;
use crate::modifiers::{BANK_SWIZZLE, FORMAT, Modifier, Style};

static VALUE_NAME: ByteSet = ByteSet::alphanumeric(b"_/");

/// The mask that letters such as `XZ` name. They must be in order, as a mask cannot move channels.
pub(super) fn channel_mask(letters: &[u8]) -> Option<i64> {
    if letters == b"_" {
        return Some(0);
    }
    let with_letter = |mask: i64, letter: &u8| {
        let bit = 1 << channel_named(*letter)?;
        (bit > mask).then_some(mask | bit)
    };
    letters.iter().try_fold(0, with_letter).filter(|mask| *mask != 0)
}

impl Parser<'_, '_> {
    pub(super) fn fields(&mut self, entry: &Entry) -> Result<(), ParseError> {
        let mut seen = 0;
        while !self.at_end() {
            let before = self.text;
            let start = self.text.at;
            let name = self.word();
            let form = entry.row.form;
            let Some(modifier) = form.modifiers().find(|modifier| modifier.name().as_bytes() == name) else {
                if !name.first().is_some_and(u8::is_ascii_alphabetic) || self.text.peek() == b'.' {
                    return Err(before.expected("a named field or the end of the line"));
                }
                let name = escaped(&name[..name.len().min(60)]);
                let hint = DidYouMean(closest(&name, form.modifiers().map(Modifier::name)));
                return Err(self
                    .text
                    .error_since(start, format!("{} has no field '{name}'{hint}", entry.row.text)));
            };
            let name = modifier.name();
            let value = match self.eat(b':') {
                true if modifier == BANK_SWIZZLE && self.eat_str("AUTO") => {
                    self.parsed.automatic_swizzle = Some(start..self.text.at);
                    modifier.value(form.defaults)
                }
                true => self.field_value(modifier)?,
                false if modifier.style == Style::Flag => 1,
                false => {
                    return Err(self
                        .text
                        .error_since(start, format!("{name} needs a value, as in {name}:1")));
                }
            };
            if modifier.is_in(seen) {
                return Err(self.text.error_since(start, format!("{name} is given twice")));
            }
            if modifier.bits(value) & !entry.encodable != 0 {
                let problem =
                    if modifier.is_in(entry.encodable) { "no room for this value of" } else { "no field" };
                return Err(self.text.error_since(start, format!("this CPU has {problem} {name}")));
            }
            seen |= modifier.mask();
            self.modifiers = modifier.replace(self.modifiers, value);
        }
        self.parsed.given |= seen;
        Ok(())
    }

    pub(super) fn field_value(&mut self, modifier: Modifier) -> Result<i64, ParseError> {
        let start = self.skip_blanks();
        let before = self.text;
        let (min, max) = modifier.range().into_inner();
        match modifier.style {
            Style::Named(names) => {
                let word = self.text.take(&VALUE_NAME);
                // A bank swizzle may be given by its vector half or its scalar half alone.
                let matches = |name: &&str| {
                    name.as_bytes() == word || name.split('/').any(|half| half.as_bytes() == word)
                };
                if let Some(value) = names.iter().position(matches).filter(|_| !word.is_empty()) {
                    return Ok(value as i64);
                }
                // Formats have names such as `16`, so there a number must be hexadecimal.
                let is_number = word.first().is_some_and(u8::is_ascii_digit) && modifier != FORMAT;
                if is_number || word.starts_with(b"0x") || before.peek() == b'(' {
                    self.text = before;
                    return self.constant(modifier.name(), min, max);
                }
                let known = names.iter().copied().filter(|name| !name.is_empty());
                let word = escaped(&word[..word.len().min(60)]);
                let hint = match known.clone().count() {
                    ..=8 => format!("; it must be {}", one_of(known)),
                    _ => DidYouMean(closest(&word, known)).to_string(),
                };
                Err(self.text.error_since(start, format!("unknown {} '{word}'{hint}", modifier.name())))
            }
            Style::Register => self.register_number().map(i64::from),
            Style::Channels => {
                channel_mask(self.word()).ok_or_else(|| before.expected("channels in order, such as XYW"))
            }
            Style::Coordinates => {
                let letters = Some(self.word())
                    .filter(|word| word.len() == 4 && word.iter().all(|c| b"NU".contains(c)));
                let letters =
                    letters.ok_or_else(|| before.expected("N or U for each of four coordinates"))?;
                Ok(letters.iter().rev().fold(0, |bits, letter| bits << 1 | i64::from(*letter == b'N')))
            }
            Style::Flag | Style::Unsigned | Style::Signed | Style::Hex => {
                self.constant(modifier.name(), min, max)
            }
        }
    }
}
