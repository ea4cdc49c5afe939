//! From bytes to instructions.

use crate::MCInst;

/// Turns bytes into instructions.
pub trait Decoder {
    /// Decodes the instruction at the start of `bytes` into `out`, and returns its length.
    ///
    /// After an error, `out` holds nothing of use.
    fn decode(&self, bytes: &[u8], out: &mut MCInst) -> Result<usize, DecodeError>;
}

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
