//! The address and the bytes that a line of a listing starts with.

use mc_core::TextBuf;
use mc_core::support::Burst;

use crate::style::Style;

/// At most this many bytes are shown.
const MOST_BYTES: usize = 16;

pub struct Columns {
    /// How many digits an address has: 8 or 16.
    pub digits: u32,
    /// The last address without its low byte, whose text is in `page_text`.
    page: u64,
    page_text: [u8; 16],
}

impl Columns {
    pub fn new(digits: u32) -> Self {
        Self { digits, page: u64::MAX, page_text: [b' '; 16] }
    }

    /// Appends the columns, of which all but the address is in `style`, and then `blank`.
    #[inline(always)]
    pub fn push(&mut self, address: u64, bytes: &[u8], style: Option<&Style>, blank: u8, text: &mut TextBuf) {
        self.move_to(address);
        text.burst(
            #[inline(always)]
            |out| self.write(address, bytes, style, blank, out),
        );
    }

    /// Must come before [`Self::write`], for any address with the same high bytes.
    #[inline(always)]
    pub fn move_to(&mut self, address: u64) {
        if address >> 8 != self.page {
            self.turn_page(address >> 8);
        }
    }

    /// What [`Self::push`] appends, as the start of a longer burst.
    #[inline(always)]
    pub fn write(&self, address: u64, bytes: &[u8], style: Option<&Style>, blank: u8, out: &mut Burst<'_>) {
        out.partial(&self.page_text, self.digits as u8 & 0x18);
        out.hex_byte(address as u8);
        if let Some(style) = style {
            out.name(&style.start);
        }
        out.partial(b":   ", 3);
        match <[u8; 4]>::try_from(bytes) {
            Ok(word) => out.spaced_hex(word),
            Err(_) => push_any(bytes, out),
        }
        if let Some(style) = style {
            out.name(&style.end);
        }
        out.text(&[blank]);
    }

    /// How wide the columns of that many bytes are.
    pub fn width(&self, bytes: usize) -> usize {
        self.digits as usize + 4 + 3 * bytes.clamp(4, MOST_BYTES)
    }

    #[cold]
    fn turn_page(&mut self, page: u64) {
        self.page = page;
        let digits = &mut self.page_text[2..self.digits as usize];
        for (place, digit) in digits.iter_mut().rev().enumerate() {
            *digit = char::from_digit((page >> (4 * place)) as u32 % 16, 16).unwrap_or_default() as u8;
        }
    }
}

#[inline]
fn push_any(bytes: &[u8], out: &mut Burst<'_>) {
    for byte in bytes.iter().take(MOST_BYTES) {
        out.hex_byte(*byte);
        out.text(b" ");
    }
    // Short instructions line up with whole words.
    for _ in bytes.len()..4 {
        out.text(b"   ");
    }
    out.retract(1);
}
