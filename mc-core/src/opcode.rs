//! Which target an instruction belongs to, and which instruction it is.

use core::fmt;

/// An instruction set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
#[repr(u8)]
pub enum Arch {
    /// A target defined outside this project.
    #[default]
    Other,
    /// MIPS, 32 and 64 bits.
    Mips,
    /// NVIDIA's PTX.
    Nvptx,
    /// AMD's TeraScale GPUs.
    R600,
    /// The HSA intermediate language.
    Hsail,
}

impl Arch {
    pub(crate) const fn from_bits(bits: u8) -> Self {
        match bits {
            1 => Self::Mips,
            2 => Self::Nvptx,
            3 => Self::R600,
            4 => Self::Hsail,
            _ => Self::Other,
        }
    }
}

/// One instruction of one target. Targets export them as constants, such as `op::ADDU`.
///
/// The names of those constants are stable. Their numbers change between versions, so do not store them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Opcode(u32);

impl Opcode {
    /// The opcode of row `index` in a target's table.
    #[inline]
    pub const fn new(arch: Arch, index: u16) -> Self {
        Self((arch as u32) << 16 | index as u32)
    }

    /// The target that defines this opcode.
    #[inline]
    pub const fn arch(self) -> Arch {
        Arch::from_bits((self.0 >> 16) as u8)
    }

    /// The row in the table of `arch`. Another target's opcode gives a number past any table's end.
    #[inline]
    pub const fn index_in(self, arch: Arch) -> usize {
        (self.0 ^ (arch as u32) << 16) as usize
    }
}

/// An opcode that no target defines.
impl Default for Opcode {
    fn default() -> Self {
        Self::new(Arch::Other, u16::MAX)
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}#{}", self.arch(), self.0 as u16)
    }
}
