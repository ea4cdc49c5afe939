//! Which target an instruction belongs to, and which instruction it is.

use core::fmt;

/// An instruction set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Arch {
    /// A target defined outside this project, if it is the only one in its program. See [`Arch::named`].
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
    /// A target that [`Arch::named`] made.
    Outside(ArchId),
}

/// What tells outside targets apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ArchId(u32);

impl Arch {
    /// Lower numbers are kept for this project's targets.
    const FIRST_OUTSIDE: u32 = 256;
    /// A register class has five more bits, and must fit in 32.
    const END: u32 = 1 << 27;

    /// The outside target called `name`. Its opcodes and registers are foreign to every other target.
    ///
    /// The name is kept as a hash, which two names share with a chance of one in 134 million.
    pub const fn named(name: &str) -> Self {
        // FNV-1a, as no library's hash runs at compile time.
        let mut hash: u32 = 0x811c_9dc5;
        let mut bytes = name.as_bytes();
        while let [byte, rest @ ..] = bytes {
            hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
            bytes = rest;
        }
        Self::Outside(ArchId(Self::FIRST_OUTSIDE + hash % (Self::END - Self::FIRST_OUTSIDE)))
    }

    #[inline]
    pub(crate) const fn to_bits(self) -> u32 {
        match self {
            Self::Other => 0,
            Self::Mips => 1,
            Self::Nvptx => 2,
            Self::R600 => 3,
            Self::Hsail => 4,
            Self::Outside(ArchId(bits)) => bits,
        }
    }

    #[inline]
    pub(crate) const fn from_bits(bits: u32) -> Self {
        match bits {
            0 => Self::Other,
            1 => Self::Mips,
            2 => Self::Nvptx,
            3 => Self::R600,
            4 => Self::Hsail,
            _ => Self::Outside(ArchId(bits)),
        }
    }
}

/// One instruction of one target. Targets export them as constants, such as `op::ADDU`.
///
/// The names of those constants are stable. Their numbers change between versions, so do not store them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Opcode(u64);

impl Opcode {
    /// The opcode of row `index` in a target's table.
    #[inline]
    pub const fn new(arch: Arch, index: u16) -> Self {
        Self((arch.to_bits() as u64) << 16 | index as u64)
    }

    /// The target that defines this opcode.
    #[inline]
    pub const fn arch(self) -> Arch {
        Arch::from_bits((self.0 >> 16) as u32)
    }

    /// The row in the table of `arch`. Another target's opcode gives a number past any table's end.
    #[inline]
    pub const fn index_in(self, arch: Arch) -> usize {
        let index = self.0 ^ Self::new(arch, 0).0;
        if index > usize::MAX as u64 { usize::MAX } else { index as usize }
    }
}

/// An opcode that no target defines.
impl Default for Opcode {
    fn default() -> Self {
        Self::new(Arch::Other, u16::MAX)
    }
}

/// Tells `Debug` the names of a target's opcodes, when it is given to [`register!`](crate::register).
///
/// An opcode is a plain number, so that a `match` on it is a jump and an instruction stays small. The names are
/// therefore found through a list that is put together when the program is loaded.
///
/// ```
/// use mc_core::{Arch, MCInst, Opcode, OpcodeNames};
///
/// const TINY: Arch = Arch::named("tiny");
/// mc_core::register!(OpcodeNames(|opcode| ["MOVE", "ADD"].get(opcode.index_in(TINY)).copied()));
///
/// assert_eq!(format!("{:?}", MCInst::new(Opcode::new(TINY, 1)).with(7)), "<MCInst ADD Imm(7)>");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct OpcodeNames(pub fn(Opcode) -> Option<&'static str>);

inventory::collect!(OpcodeNames);

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut targets = inventory::iter::<OpcodeNames>.into_iter();
        match targets.find_map(|OpcodeNames(name_of)| name_of(*self)) {
            Some(name) => f.write_str(name),
            None => write!(f, "{:?}#{}", self.arch(), self.0 as u16),
        }
    }
}
