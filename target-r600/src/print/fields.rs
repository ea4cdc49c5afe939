//! Named fields: `NAME` and `NAME:value`.

use mc_core::TextBuf;

use super::Printer;
use crate::modifiers::{Modifier, Style};

impl Printer<'_> {
    pub(super) fn field(&mut self, modifier: Modifier) {
        self.out.push(b' ');
        self.bare_field(modifier);
    }

    #[inline]
    pub(super) fn bare_field(&mut self, modifier: Modifier) {
        let value = modifier.value(self.inst.modifiers());
        self.out.push_str(modifier.name());
        if modifier.style != Style::Flag || value == 0 {
            self.out.push(b':');
            print_value(modifier, value, self.out);
        }
        self.implied = modifier.replace(self.implied, value);
    }

    /// Prints each field that the text so far leaves with another value.
    pub(super) fn remaining_fields(&mut self) {
        for field in self.form.all_fields() {
            if field.modifier.is_in(self.implied ^ self.inst.modifiers()) {
                self.field(field.modifier);
            }
        }
    }
}

pub(super) fn print_value(modifier: Modifier, value: i64, out: &mut TextBuf) {
    let has_bit = |place: usize| value >> place & 1 == 1;
    match modifier.style {
        Style::Named(names) => match names.get(value as usize).filter(|name| !name.is_empty()) {
            Some(name) => out.push_str(name),
            // In hexadecimal, because some formats have names such as `16`.
            None => print_hex(value, out),
        },
        Style::Hex => print_hex(value, out),
        Style::Register => {
            out.push(b'T');
            out.push_i64(value);
        }
        Style::Channels if value == 0 => out.push(b'_'),
        Style::Channels => (0..4).filter(|&place| has_bit(place)).for_each(|place| out.push(b"XYZW"[place])),
        Style::Coordinates => {
            out.push_bytes(&[0, 1, 2, 3].map(|place| if has_bit(place) { b'N' } else { b'U' }))
        }
        Style::Flag | Style::Unsigned => out.burst(|out| out.small(value as u32)),
        Style::Signed => out.push_i64(value),
    }
}

fn print_hex(value: i64, out: &mut TextBuf) {
    out.push_str("0x");
    out.push_hex(value as u64, 1);
}
