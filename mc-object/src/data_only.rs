//! The target with no instructions.

use mc_core::{CodeBuf, EncodeError, Endian, InstPrinter, InstrInfo, MCInst};

use crate::Error;
use crate::backend::{Backend, Format, Patch};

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
        Format { endian: self.0, is_64: true, uses_rela: true, machine: 0, flags: 0 }
    }

    fn encode(&mut self, _: &MCInst, _: &mut CodeBuf) -> Result<(), EncodeError> {
        Err(EncodeError::ForeignOpcode)
    }

    fn describe(&self) -> Option<(&dyn InstrInfo, &dyn InstPrinter)> {
        None
    }

    fn apply(&self, patch: &mut Patch<'_>) -> Result<(), Error> {
        Err(patch.unrepresentable("this target has no relocations"))
    }
}
