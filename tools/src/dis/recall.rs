//! Remembering the texts of names. Code reaches the same few places again and again, and each would
//! otherwise be looked up in tables that have long left the cache.

use mc_core::TextBuf;

const ENTRIES: usize = 1024;
const ROOM: usize = 54;

/// A number, and which of several things it stands for. The kind 0 is none.
pub type Key = (u64, u8);

/// The number, the kind, the length of the text, and the text. As plain bytes, a table of them starts as fresh zero pages.
type Entry = [u8; 10 + ROOM];

#[derive(Default)]
pub struct Recall {
    entries: Vec<Entry>,
    /// Until it has been asked this often, a table would cost more than it saves.
    asked: u8,
}

impl Recall {
    /// Appends what `write` appends. It must give the same text for the same key.
    #[inline(always)]
    pub fn push(&mut self, (number, kind): Key, text: &mut TextBuf, write: impl FnOnce(&mut TextBuf)) {
        let place = ((number ^ u64::from(kind)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - ENTRIES.ilog2()))
            as usize;
        let Some(entry) = self.entries.get_mut(place) else {
            self.count();
            return write(text);
        };
        if entry[..8] == number.to_le_bytes() && entry[8] == kind {
            return text.burst(|out| out.partial(entry.last_chunk::<ROOM>().unwrap_or(&[0; _]), entry[9]));
        }
        let start = text.len();
        write(text);
        if let Some(room) = entry[10..].get_mut(..text.len() - start) {
            room.copy_from_slice(&text.as_bytes()[start..]);
            entry[..8].copy_from_slice(&number.to_le_bytes());
            (entry[8], entry[9]) = (kind, (text.len() - start) as u8);
        }
    }

    #[cold]
    fn count(&mut self) {
        match self.asked.checked_add(1) {
            Some(asked) => self.asked = asked,
            None => self.entries = vec![[0; _]; ENTRIES],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_gives_its_own_text_whatever_its_length() {
        let (mut recall, mut text, mut expected, mut writes) =
            (Recall::default(), TextBuf::new(), String::new(), 0);
        for step in 0..20_000u64 {
            let (number, kind) = (step * step % 601, 1 + (step % 2) as u8);
            let own = format!("<{number}:{kind}{}>", "x".repeat(number as usize % 50));
            recall.push((number, kind), &mut text, |text| {
                writes += 1;
                text.push_str(&own);
            });
            expected += &own;
        }
        assert!(text.to_string() == expected && writes < 12_000, "{writes}");
    }
}
