//! From bytes to instructions.

use alloc::boxed::Box;
use core::ops::Range;

use crate::MCInst;

/// Turns bytes into instructions.
pub trait Decoder {
    /// Decodes the instruction at the start of `bytes` into `out`, and returns its length.
    ///
    /// After an error, `out` holds nothing of use.
    fn decode(&self, bytes: &[u8], out: &mut MCInst) -> Result<usize, DecodeError>;

    /// Each instruction of `bytes` after its offset. Decoding goes on after an invalid one.
    ///
    /// [`Self::decode_each`] is faster where the instructions are not kept.
    fn decode_all<'a>(&'a self, bytes: &'a [u8]) -> DecodeAll<'a, Self>
    where
        Self: Sized,
    {
        DecodeAll { decoder: self, bytes, offset: 0 }
    }

    /// Gives `visit` the range of each instruction in `bytes`, and the instruction unless it is invalid. This is the
    /// fastest way through a run of code.
    ///
    /// # Errors
    /// [`DecodeError::Truncated`] if bytes are left after the last range.
    #[inline]
    fn decode_each(
        &self,
        bytes: &[u8],
        mut visit: impl FnMut(Range<usize>, Option<&MCInst>),
    ) -> Result<(), DecodeError>
    where
        Self: Sized,
    {
        let mut inst = MCInst::default();
        let mut start = 0;
        while let rest @ [_, ..] = &bytes[start..] {
            let (length, decoded) = match self.decode(rest, &mut inst) {
                Ok(length) => (length, Some(&inst)),
                Err(DecodeError::Invalid { skip }) => (skip.into(), None),
                Err(truncated) => return Err(truncated),
            };
            let end = start + length.clamp(1, rest.len());
            visit(start..end, decoded);
            start = end;
        }
        Ok(())
    }
}

/// So that a decoder chosen at run time has [`Decoder::decode_all`] and [`Decoder::decode_each`] too. Both call it
/// once for each instruction.
impl<D: Decoder + ?Sized> Decoder for Box<D> {
    #[inline]
    fn decode(&self, bytes: &[u8], out: &mut MCInst) -> Result<usize, DecodeError> {
        (**self).decode(bytes, out)
    }
}

/// The iterator of [`Decoder::decode_all`].
#[derive(Debug)]
#[must_use = "an iterator decodes nothing until it is read"]
pub struct DecodeAll<'a, D> {
    decoder: &'a D,
    bytes: &'a [u8],
    offset: usize,
}

impl<D: Decoder> Iterator for DecodeAll<'_, D> {
    type Item = (usize, Result<MCInst, DecodeError>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let offset = self.offset;
        let mut inst = MCInst::default();
        let rest = self.bytes.get(offset..).filter(|rest| !rest.is_empty())?;
        let decoded = self.decoder.decode(rest, &mut inst);
        let length = match decoded {
            Ok(length) => length,
            Err(DecodeError::Invalid { skip }) => skip.into(),
            Err(DecodeError::Truncated { .. }) => rest.len(),
        };
        self.offset += length.clamp(1, rest.len());
        Some((offset, decoded.map(|_| inst)))
    }
}

impl<D: Decoder> core::iter::FusedIterator for DecodeAll<'_, D> {}

/// Why bytes did not decode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The input ends inside an instruction.
    #[error("truncated instruction: it needs {needed} bytes")]
    Truncated {
        /// The length of the whole instruction.
        needed: u8,
    },
    /// The bytes are no instruction of this processor.
    #[error("invalid instruction encoding")]
    Invalid {
        /// How far to move on before trying again.
        skip: u8,
    },
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two bytes, of which the first must not be 0.
    struct Pairs;

    impl Decoder for Pairs {
        fn decode(&self, bytes: &[u8], out: &mut MCInst) -> Result<usize, DecodeError> {
            match *bytes {
                [0, ..] => return Err(DecodeError::Invalid { skip: 1 }),
                [_, value, ..] => *out = MCInst::default().with(u32::from(value)),
                _ => return Err(DecodeError::Truncated { needed: 2 }),
            }
            Ok(2)
        }
    }

    #[test]
    fn iteration_goes_on_after_an_invalid_instruction() {
        let expected = [
            (0, Err(DecodeError::Invalid { skip: 1 })),
            (1, Ok(MCInst::default().with(7))),
            (3, Err(DecodeError::Truncated { needed: 2 })),
        ];
        assert_eq!(Pairs.decode_all(&[0, 1, 7, 1]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_run_goes_on_after_an_invalid_instruction_and_fails_at_a_truncated_one() {
        let mut visited = Vec::new();
        let outcome = Pairs.decode_each(&[0, 1, 7, 1], |range, inst| visited.push((range, inst.cloned())));
        assert_eq!(visited, [(0..1, None), (1..3, Some(MCInst::default().with(7)))]);
        assert_eq!(outcome, Err(DecodeError::Truncated { needed: 2 }));
    }
}
