//! The address and the bytes that a line of a listing starts with.

use mc_core::TextBuf;

use crate::pen::{Padded, Pen};
use crate::style::Style;
use crate::words::Word;

/// At most this many bytes are shown.
const MOST_BYTES: usize = 16;

pub struct Columns {
    /// How many digits an address has: 8 or 16.
    pub digits: u32,
    /// That of all but the address.
    style: Style,
    /// What follows them.
    blank: u8,
    /// The address of the last words, and their columns.
    recent: Option<(u64, WordColumns)>,
}

/// The columns of the words whose addresses differ only in their lowest byte.
#[derive(Clone, Copy)]
pub struct WordColumns {
    text: Padded<48>,
    /// Where the digits of that byte lie in `text`, and those of the word.
    address_at: u8,
    bytes_at: u8,
}

impl Columns {
    pub fn new(digits: u32, style: Style, blank: u8) -> Self {
        Self { digits, style, blank, recent: None }
    }

    #[inline(always)]
    pub fn push(&self, address: u64, bytes: &[u8], text: &mut TextBuf) {
        text.burst(
            #[inline(always)]
            |out| {
                out.text(b"  ");
                out.hex(address, self.digits);
                out.name(&self.style.start);
                out.text(b":  ");
                if let Ok(word) = bytes.try_into() {
                    out.spaced_hex(word);
                } else if let [first, second] = *bytes {
                    out.hex_byte(first);
                    out.text(b" ");
                    out.hex_byte(second);
                    out.text(b"      ");
                } else {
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
                out.name(&self.style.end);
                out.text(&[self.blank]);
            },
        );
    }

    /// Those of the words near `address`. It leaves `text` as it is.
    #[inline]
    pub fn of_words(&mut self, address: u64, text: &mut TextBuf) -> WordColumns {
        if let Some((known, columns)) = &mut self.recent
            && *known >> 16 == address >> 16
        {
            // A copy just after a change stalls the processor, and most runs are too short to need one.
            if std::mem::replace(known, address) >> 8 != address >> 8 {
                columns.text.put_hex(usize::from(columns.address_at) - 2, (address >> 8) as u8);
            }
            return *columns;
        }
        let start = text.len();
        self.push(address, &[0; 4], text);
        let written = &text.as_bytes()[start..];
        let bytes_at = written.iter().rposition(|byte| *byte == b':').unwrap_or(0) + ":  ".len();
        let columns = WordColumns {
            text: Padded::new(&[written]),
            address_at: self.digits as u8,
            bytes_at: bytes_at as u8,
        };
        text.truncate(start);
        self.recent = Some((address, columns));
        columns
    }

    /// How wide the columns of that many bytes are.
    pub fn width(&self, bytes: usize) -> usize {
        self.digits as usize + 4 + 3 * bytes.clamp(4, MOST_BYTES)
    }
}

impl WordColumns {
    #[inline(always)]
    pub fn push(&self, word: &Word<'_>, pen: &mut Pen<'_>) {
        let start = pen.position();
        pen.push(&self.text);
        pen.put_hex(start + usize::from(self.address_at), 2, &[word.address as u8]);
        pen.put_hex(start + usize::from(self.bytes_at), 3, word.bytes);
    }
}
