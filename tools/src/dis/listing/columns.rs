//! The address and the bytes that a line of a listing starts with.

use mc_core::TextBuf;
use mc_core::support::Burst;

/// Each byte's two digits, and spaces.
static DIGITS: [[u8; 4]; 256] = {
    let (mut table, mut byte, digits) = ([[b' '; 4]; 256], 0, b"0123456789abcdef");
    while byte < 256 {
        (table[byte][0], table[byte][1]) = (digits[byte >> 4], digits[byte & 15]);
        byte += 1;
    }
    table
};

/// With every width known, these are a few stores at fixed places.
#[inline(always)]
pub fn of_word(address: u64, is_wide: bool, word: [u8; 4], out: &mut Burst<'_>) {
    out.text(b"  ");
    if is_wide {
        out.hex(address >> 32, 8);
    }
    for byte in (address as u32).to_be_bytes() {
        out.partial(&DIGITS[usize::from(byte)], 2);
    }
    out.partial(b":   ", 3);
    for byte in word {
        out.partial(&DIGITS[usize::from(byte)], 3);
    }
    out.retract(1);
    out.text(b"\t");
}

/// The address has 8 or 16 `digits`. A heading has no bytes, and so no columns.
pub fn push(address: u64, digits: u32, bytes: &[u8], text: &mut TextBuf) {
    match bytes.try_into() {
        Ok(word) => text.burst(|out| of_word(address, digits > 8, word, out)),
        Err(_) if bytes.is_empty() => {}
        Err(_) => push_any(address, digits, bytes, text),
    }
}

fn push_any(address: u64, digits: u32, bytes: &[u8], text: &mut TextBuf) {
    text.burst(|out| {
        out.text(b"  ");
        out.hex(address, digits);
        out.text(b": ");
        // At most 16 bytes, so that the line fits a burst.
        let (words, rest) = bytes[..bytes.len().min(16)].as_chunks();
        for word in words {
            out.text(b" ");
            out.spaced_hex(*word);
        }
        for byte in rest {
            out.text(b" ");
            out.hex((*byte).into(), 2);
        }
        // Short instructions line up with whole words.
        (bytes.len()..4).for_each(|_| out.text(b"   "));
        out.text(b"\t");
    });
}
