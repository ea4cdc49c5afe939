//! The address and the bytes that a line of a listing starts with.

use mc_core::TextBuf;

/// Each byte's two digits, and spaces.
static DIGITS: [[u8; 4]; 256] = {
    let (mut table, mut byte, digits) = ([[b' '; 4]; 256], 0, b"0123456789abcdef");
    while byte < 256 {
        (table[byte][0], table[byte][1]) = (digits[byte >> 4], digits[byte & 15]);
        byte += 1;
    }
    table
};

/// The last two digits of an address, and what follows them.
static ADDRESS_ENDS: [[u8; 8]; 256] = {
    let (mut table, mut byte) = ([*b"00:     "; 256], 0);
    while byte < 256 {
        (table[byte][0], table[byte][1]) = (DIGITS[byte][0], DIGITS[byte][1]);
        byte += 1;
    }
    table
};

/// The columns of the words whose addresses differ only in their lowest byte.
#[derive(Clone, Copy)]
pub struct Page {
    start: [u8; 16],
    length: u8,
}

impl Page {
    const SIZE: usize = 256;

    /// How many words start in the rest of the page of `address`.
    #[inline]
    pub fn words_from(address: u64) -> usize {
        (Self::SIZE - address as usize % Self::SIZE).div_ceil(4)
    }

    /// The address has 8 or 16 `digits`.
    #[inline]
    pub fn of(address: u64, digits: u32) -> Self {
        let bytes = (address << (64 - 4 * digits)).to_le_bytes();
        // Built as one number, or the compiler would keep and store each pair of digits on its own.
        let pair = |byte: &u8| u128::from(u32::from_le_bytes(DIGITS[usize::from(*byte)]) as u16);
        let start = bytes[1..].iter().fold(0, |start, byte| start << 16 | pair(byte));
        Self {
            start: (start << 16 | u128::from(u16::from_le_bytes(*b"  "))).to_le_bytes(),
            length: digits as u8,
        }
    }

    /// Writes the columns of the word whose address ends in `low_byte`, and returns their length.
    #[inline(always)]
    pub fn write<const N: usize>(&self, low_byte: u8, word: &[u8; 4], line: &mut [u8; N]) -> usize {
        let start = usize::from(self.length & 0x18);
        line[..16].copy_from_slice(&self.start);
        let rest = &mut line[start..];
        rest[..8].copy_from_slice(&ADDRESS_ENDS[usize::from(low_byte)]);
        for (index, byte) in word.iter().enumerate() {
            rest[5 + 3 * index..][..4].copy_from_slice(&DIGITS[usize::from(*byte)]);
        }
        rest[16] = b'\t';
        start + 17
    }
}

/// The address has 8 or 16 `digits`. A heading has no bytes, and so no columns.
pub fn push(address: u64, digits: u32, bytes: &[u8], text: &mut TextBuf) {
    match bytes.try_into() {
        Ok(word) => {
            text.fill::<48, _>(|line| (Page::of(address, digits).write(address as u8, word, line), ()))
        }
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
