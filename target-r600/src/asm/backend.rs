//! The target as the object writer sees it.

use mc_core::{CodeBuf, EncodeError, Encoder, Endian, FixupKind, InstPrinter, InstrInfo, MCInst};
use mc_object::Error;
use mc_object::backend::{self, FixupField, Format, Patch};

use crate::isa::form::Kind;
use crate::operand::{self, FIXUP_FIELDS};
use crate::outline::UNIT;
use crate::{FILL, Subtarget};

/// `EM_AMDGPU`, the `e_machine` of the objects.
pub const ELF_MACHINE: u16 = 224;
/// The relocation of a literal or datum that holds a symbol's address.
pub const R_AMDGPU_ABS32: u32 = 6;
/// The other relocation that data can need.
const R_AMDGPU_ABS64: u32 = 3;

/// The names of the relocations, by their number.
const RELOCATIONS: [&str; 7] = [
    "R_AMDGPU_NONE",
    "R_AMDGPU_ABS32_LO",
    "R_AMDGPU_ABS32_HI",
    "R_AMDGPU_ABS64",
    "R_AMDGPU_REL32",
    "R_AMDGPU_REL64",
    "R_AMDGPU_ABS32",
];
/// The fixups of `.reloc` are this plus the relocation's number. They leave the bytes, and so the addend, alone.
const EXPLICIT: u8 = 0x80;

/// The name of the relocation with this `r_type`.
pub fn relocation_name(kind: u32) -> Option<&'static str> {
    RELOCATIONS.get(kind as usize).copied()
}

/// The R600 part of a [`Streamer`](mc_object::Streamer). [`Assembler::streamer`](super::Assembler::streamer) makes one.
#[derive(Clone, Debug)]
pub struct R600Backend {
    pub(super) target: Subtarget,
    /// What to encode for the next instruction. Text output keeps the labels that the source had, while
    /// the bytes need distances from the program's start.
    pub(super) substitute: Option<MCInst>,
}

impl R600Backend {
    pub(super) fn new(target: Subtarget) -> Self {
        Self { target, substitute: None }
    }

    /// An address's fixup holds a distance in bytes, and a count's the value of the field.
    fn fill_field(&self, kind: Kind, patch: &mut Patch<'_>) -> Result<(), Error> {
        let outside = || patch.unrepresentable("an address must be a place in this program");
        let mut value = patch.constant().ok_or_else(outside)?;
        if matches!(kind, Kind::Address { .. }) {
            if value % UNIT as i64 != 0 {
                return Err(
                    patch.out_of_range("this place is not a multiple of 8 bytes from the program's start")
                );
            }
            value /= UNIT as i64;
        }
        let generation = self.target.generation();
        let bits = operand::pack_number(kind, value, generation).map_err(|(min, max)| {
            patch.out_of_range(format!("this is {value}, but must be {min} to {max}"))
        })?;
        patch.write(UNIT, operand::bits(kind, generation) as u64, bits as u64)
    }
}

impl backend::Backend for R600Backend {
    const COMMENT: &'static str = ";";
    const INSTRUCTION_ALIGNMENT: u64 = UNIT as u64;
    const CODE_PADDING: &'static [u8] = &FILL.to_le_bytes();

    fn format(&self) -> Format {
        Format::elf32(ELF_MACHINE, Endian::Little).with_rela(false).with_flags(self.target.elf_flags())
    }

    #[inline]
    fn encode(&mut self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError> {
        self.target.encode(self.substitute.take().as_ref().unwrap_or(inst), out)
    }

    fn describe(&self) -> Option<(&dyn InstrInfo, &dyn InstPrinter)> {
        Some((&self.target, &self.target))
    }

    fn apply(&self, patch: &mut Patch<'_>) -> Result<(), Error> {
        let (kind, size) = match patch.kind {
            FixupKind::Target(kind) if usize::from(kind) < FIXUP_FIELDS.len() => {
                return self.fill_field(FIXUP_FIELDS[usize::from(kind)], patch);
            }
            FixupKind::Target(kind @ EXPLICIT..) => {
                let relocation = patch.relocation((kind - EXPLICIT).into(), false);
                if relocation.final_addend() != 0 {
                    return Err(
                        patch.unrepresentable("the addend belongs in the bytes that .reloc points at")
                    );
                }
                return patch.push(relocation);
            }
            FixupKind::Data(4) if !patch.is_relative() => (R_AMDGPU_ABS32, 4),
            FixupKind::Data(8) if !patch.is_relative() => (R_AMDGPU_ABS64, 8),
            _ => {
                return Err(
                    patch.unrepresentable("R600 objects relocate only whole addresses of 4 or 8 bytes")
                );
            }
        };
        let relocation = patch.relocation(kind, true);
        patch.write_data(size, relocation.final_addend())?;
        patch.push(relocation)
    }

    fn fixup_field(&self, kind: u8) -> FixupField {
        let field = FIXUP_FIELDS[usize::from(kind) % FIXUP_FIELDS.len()];
        let name = if matches!(field, Kind::Address { .. }) { "address" } else { "count" };
        FixupField::new(name, UNIT, operand::bits(field, self.target.generation()) as u64)
    }

    fn named_fixup(&self, name: &str) -> Option<FixupKind> {
        RELOCATIONS
            .iter()
            .position(|known| *known == name)
            .map(|kind| FixupKind::Target(EXPLICIT + kind as u8))
    }
}
