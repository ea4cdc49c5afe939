//! The target with no instructions.

use mc_core::{CodeBuf, EncodeError, Endian, MCInst};

use crate::backend::{Backend, Format};

/// A target for laying out data alone. It has no instructions and no relocations.
#[derive(Clone, Copy, Debug)]
pub struct DataOnly(Endian);

impl DataOnly {
    /// Data in the byte order `endian`.
    pub const fn new(endian: Endian) -> Self {
        Self(endian)
    }
}

impl Backend for DataOnly {
    fn format(&self) -> Format {
        Format::elf64(0, self.0)
    }

    fn encode(&mut self, _: &MCInst, _: &mut CodeBuf) -> Result<(), EncodeError> {
        Err(EncodeError::ForeignOpcode)
    }
}
