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

/// The columns of the words whose addresses differ only in their lowest byte.
pub struct Page<const IS_WIDE: bool>([u8; 16]);

impl<const IS_WIDE: bool> Page<IS_WIDE> {
    pub const SIZE: usize = 256;

    #[inline]
    pub fn of(address: u64) -> Self {
        let mut start = [b' '; 16];
        let bytes = &address.to_be_bytes()[if IS_WIDE { 0 } else { 4 }..];
        for (digits, byte) in start[2..].chunks_exact_mut(2).zip(bytes) {
            digits.copy_from_slice(&DIGITS[usize::from(*byte)][..2]);
        }
        Self(start)
    }

    /// With every width known, these are a few stores at fixed places.
    #[inline(always)]
    pub fn push(&self, address: u64, word: [u8; 4], out: &mut Burst<'_>) {
        out.partial(&self.0, if IS_WIDE { 16 } else { 8 });
        let [high, low, ..] = DIGITS[usize::from(address as u8)];
        out.partial(&[high, low, b':', b' ', b' ', 0, 0, 0], 5);
        for byte in word {
            out.partial(&DIGITS[usize::from(byte)], 3);
        }
        out.retract(1);
        out.text(b"\t");
    }
}

/// The address has 8 or 16 `digits`. A heading has no bytes, and so no columns.
pub fn push(address: u64, digits: u32, bytes: &[u8], text: &mut TextBuf) {
    match bytes.try_into() {
        Ok(word) if digits > 8 => text.burst(|out| Page::<true>::of(address).push(address, word, out)),
        Ok(word) => text.burst(|out| Page::<false>::of(address).push(address, word, out)),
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
