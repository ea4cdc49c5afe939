//! Groups of eight bare digits. Some tools write bytes in file order so, and others words.

use std::ops::Range;

use mc_core::{Diagnostic, Diagnostics, Endian, Source};

use super::Hex;
use crate::error::Result;
use crate::machine::{Item, Machine};

impl Hex {
    /// Fails if the groups may be words, which are other bytes, unless more of them is code in file order.
    pub fn check_order(
        &self,
        machine: &impl Machine,
        source: &Source,
        diagnostics: &mut Diagnostics,
    ) -> Result {
        if !self.may_be_words || machine.endian() == Endian::Big {
            return Ok(());
        }
        let groups = self.bytes.as_chunks::<4>().0;
        let reversed = |group: &[u8; 4]| u32::from_be_bytes(*group).to_le_bytes();
        let Some(first) = groups.iter().position(|group| reversed(group) != *group) else { return Ok(()) };
        let as_words: Vec<u8> = groups.iter().flat_map(reversed).collect();
        if undecoded(machine, &self.bytes)? < undecoded(machine, &as_words)? {
            return Ok(());
        }
        let word = u32::from_be_bytes(groups[first]);
        let [a, b, c, d] = groups[first];
        let message = format!(
            "the byte order of these groups cannot be told; write a word as {word:#010x}, and bytes in file order \
             as {a:02x} {b:02x} {c:02x} {d:02x}"
        );
        diagnostics
            .push(Diagnostic::error(message).at(source.locate(self.span(0, 4 * first..4 * first + 4))));
        Err(mc_core::Failed.into())
    }
}

/// How many bytes of `code` are no instruction.
fn undecoded(machine: &impl Machine, code: &[u8]) -> Result<usize> {
    let mut count = 0;
    machine.scan(code, 0, None, &mut |range: Range<usize>, item: Item<'_>| {
        if matches!(item, Item::Undecoded(..)) {
            count += range.len();
        }
        Ok(())
    })?;
    Ok(count)
}
