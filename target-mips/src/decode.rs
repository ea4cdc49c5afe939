//! The decoder: byte order and instruction lengths around the kit's table.

use core::ops::Range;

use mc_core::kit::DecodeTable;
use mc_core::{DecodeError, Decoder, Endian, MCInst, SubtargetInfo};

use crate::Subtarget;
use crate::feature::{MICROMIPS, MIPS16};
use crate::isa::field::Mips;
use crate::isa::micro;

/// How many words of a run are taken from memory at a time.
const BLOCK: usize = 256;

/// Decodes the instructions of one CPU. Making one builds its tables, so keep it.
#[derive(Clone, Debug)]
pub struct MipsDecoder {
    table: DecodeTable<Mips>,
    storage: Storage,
}

/// How words lie in memory.
#[derive(Clone, Copy, Debug)]
enum Storage {
    Big,
    Little,
    /// One or two halfwords, of which the high one comes first.
    Micro(Endian),
    Mips16(Endian),
}

impl MipsDecoder {
    /// A decoder for exactly the instructions that `subtarget` has.
    pub fn new(subtarget: &Subtarget) -> Self {
        let rows = subtarget.rows().filter(|(_, row)| row.traits.is_decoded);
        let storage = match subtarget.endian() {
            endian if subtarget.has(MICROMIPS) => Storage::Micro(endian),
            endian if subtarget.has(MIPS16) => Storage::Mips16(endian),
            Endian::Big => Storage::Big,
            Endian::Little => Storage::Little,
        };
        Self { table: DecodeTable::new(rows, subtarget.features()), storage }
    }

    /// Decodes an instruction that is already a number, whatever the byte order. Of two halfwords, the
    /// first is the high one. A 16-bit instruction is the high half in microMIPS, which then ignores the low one, and
    /// the low half in MIPS16.
    #[inline(always)]
    pub fn decode_word(&self, word: u32, out: &mut MCInst) -> Result<(), DecodeError> {
        if self.table.decode(word, out) {
            return Ok(());
        }
        Err(DecodeError::Invalid { skip: self.storage.length(word) })
    }

    /// Decodes compressed code, or finds that standard code ends early. The length is a byte, so that the result stays in a
    /// register.
    #[inline(never)]
    fn decode_halfwords(&self, bytes: &[u8], out: &mut MCInst) -> Result<u8, DecodeError> {
        let (word, length) = self.storage.halfwords(bytes)?;
        self.decode_word(word, out)?;
        Ok(length)
    }
}

impl Storage {
    /// How many bytes hold `word`.
    #[inline(always)]
    fn length(self, word: u32) -> u8 {
        let is_short = match self {
            Self::Big | Self::Little => return 4,
            Self::Micro(_) => micro::is_short(word >> 26),
            Self::Mips16(_) => word >> 16 == 0,
        };
        core::hint::cold_path();
        if is_short { 2 } else { 4 }
    }

    /// The word and the length of the compressed instruction that starts `bytes`. Standard code has none.
    #[inline(always)]
    fn halfwords(self, bytes: &[u8]) -> Result<(u32, u8), DecodeError> {
        let (Self::Micro(endian) | Self::Mips16(endian)) = self else {
            return Err(DecodeError::Truncated { needed: 4 });
        };
        let halfword = |at: usize| {
            let bytes: Option<&[u8; 2]> = bytes.get(at..).and_then(<[u8]>::first_chunk);
            let bytes = bytes.ok_or(DecodeError::Truncated { needed: at as u8 + 2 })?;
            Ok(endian.read(bytes) as u32)
        };
        let first = halfword(0)?;
        Ok(match self {
            Self::Mips16(_) if !starts_pair(first) => (first, 2),
            // EXTEND applies only to an instruction of one halfword.
            Self::Mips16(_) if first >> 11 == EXTEND && starts_pair(halfword(2)?) => (first, 2),
            Self::Micro(_) if micro::is_short(first >> 10) => (first << 16, 2),
            _ => (first << 16 | halfword(2)?, 4),
        })
    }

    /// Takes as many words from `bytes` as `block` holds. It fails if there is not one.
    #[inline(never)]
    fn take_words<'a>(
        self,
        bytes: &mut &[u8],
        block: &'a mut [u32; BLOCK],
    ) -> Result<&'a [u32], DecodeError> {
        if let (Self::Big | Self::Little, (stored @ [_, ..], _)) = (self, bytes.as_chunks()) {
            let count = stored.len().min(BLOCK);
            for (word, stored) in block.iter_mut().zip(stored) {
                *word = if let Self::Big = self {
                    u32::from_be_bytes(*stored)
                } else {
                    u32::from_le_bytes(*stored)
                };
            }
            *bytes = &bytes[4 * count..];
            return Ok(&block[..count]);
        }
        for count in 0..BLOCK {
            match self.halfwords(bytes) {
                Ok((word, length)) => {
                    block[count] = word;
                    *bytes = &bytes[length.into()..];
                }
                Err(truncated) if count == 0 => return Err(truncated),
                Err(_) => return Ok(&block[..count]),
            }
        }
        Ok(block)
    }
}

// The top five bits of the two MIPS16 instructions that have a second halfword.
const JAL: u32 = 0b00011;
const EXTEND: u32 = 0b11110;

fn starts_pair(halfword: u32) -> bool {
    matches!(halfword >> 11, JAL | EXTEND)
}

impl Decoder for MipsDecoder {
    #[inline(always)]
    fn decode(&self, bytes: &[u8], out: &mut MCInst) -> Result<usize, DecodeError> {
        let word = match (self.storage, bytes.first_chunk()) {
            (Storage::Big, Some(bytes)) => u32::from_be_bytes(*bytes),
            (Storage::Little, Some(bytes)) => u32::from_le_bytes(*bytes),
            _ => {
                core::hint::cold_path();
                return self.decode_halfwords(bytes, out).map(usize::from);
            }
        };
        if self.table.decode(word, out) { Ok(4) } else { Err(DecodeError::Invalid { skip: 4 }) }
    }

    #[inline]
    fn decode_each(
        &self,
        mut bytes: &[u8],
        mut visit: impl FnMut(Range<usize>, Option<&MCInst>),
    ) -> Result<(), DecodeError> {
        let mut block = [0; BLOCK];
        let mut end = 0;
        while !bytes.is_empty() {
            self.table.decode_each(self.storage.take_words(&mut bytes, &mut block)?, |word, inst| {
                let start = end;
                end += usize::from(self.storage.length(word));
                visit(start..end, inst);
            });
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::op;

    #[test]
    fn guards_take_just_the_words_that_keep_the_rule() {
        let cpu = Subtarget::new("mips64").unwrap().with_cpu("mips64r2").unwrap();
        let decoder = cpu.decoder();
        let mut inst = MCInst::default();
        // The lowest of ten bits that the rule is about, and how many of their values keep it.
        let ruled = [
            (op::EXT, 6, 528),
            (op::DEXTM, 6, 528),
            (op::DEXTU, 6, 528),
            (op::INS, 6, 559),
            (op::DINS, 6, 559),
            (op::DINSM, 6, 1024),
            (op::DINSU, 6, 559),
            (op::CLZ, 11, 32),
        ];
        for (opcode, shift, expected) in ruled {
            let mut count = 0;
            for word in (0..1024).map(|bits| cpu.row(opcode).unwrap().bits | bits << shift) {
                if decoder.decode_word(word, &mut inst).is_ok() {
                    assert_eq!(cpu.encode_word(&inst), Ok(word), "{inst:?}");
                    count += 1;
                }
            }
            assert_eq!(count, expected, "{opcode:?}");
        }
    }
}
