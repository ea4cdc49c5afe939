//! Showing a branch target by the symbol before it, as ` <name+0x10>`.

use std::ops::Range;

use mc_core::TextBuf;
use mc_core::support::escaped;

/// Symbols by address.
#[derive(Default)]
pub struct Landmarks {
    addresses: Vec<u64>,
    /// For each address, the part of `text` that is its ` <name`.
    names: Vec<Range<usize>>,
    text: TextBuf,
    /// The last one found. Most branches stay in their function, so it is usually the next one too.
    recent: usize,
}

impl Landmarks {
    /// Of the symbols at one address, the first is kept.
    pub fn new<'a>(symbols: impl Iterator<Item = (u64, &'a [u8])>) -> Self {
        let mut symbols: Vec<_> = symbols.collect();
        symbols.sort_by_key(|(address, _)| *address);
        symbols.dedup_by_key(|(address, _)| *address);
        let mut landmarks = Self::default();
        for (address, name) in symbols {
            let start = landmarks.text.len();
            landmarks.text.push_str(" <");
            push_name(name, &mut landmarks.text);
            landmarks.addresses.push(address);
            landmarks.names.push(start..landmarks.text.len());
        }
        landmarks
    }

    /// Appends nothing if no symbol is at or before `target`.
    #[inline]
    pub fn push_place(&mut self, target: u64, text: &mut TextBuf) {
        let is_recent =
            matches!(self.addresses[self.recent..], [start, end, ..] if (start..end).contains(&target));
        if !is_recent {
            let after = self.addresses.partition_point(|address| *address <= target);
            let Some(found) = after.checked_sub(1) else { return };
            self.recent = found;
        }
        text.push_bytes(&self.text.as_bytes()[self.names[self.recent].clone()]);
        close_place(target - self.addresses[self.recent], text);
    }
}

/// Appends a name from the input, escaped where it could drive a terminal.
pub fn push_name(name: &[u8], text: &mut TextBuf) {
    if name.iter().fold(true, |plain, byte| plain & (b' '..=b'~').contains(byte)) {
        text.push_bytes(name);
    } else {
        text.push_str(&escaped(name));
    }
}

/// Appends `+0x10>`, or only `>` at offset 0.
#[inline]
pub fn close_place(offset: u64, text: &mut TextBuf) {
    text.burst(|out| {
        if offset != 0 {
            out.text(b"+0x");
            out.hex(offset, 1);
        }
        out.text(b">");
    });
}
