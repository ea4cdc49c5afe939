//! The calling conventions.

use alloc::format;

use mc_core::SubtargetError;

/// A calling convention, which also decides register names and the kind of object file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Abi {
    /// 32-bit registers and addresses.
    O32,
    /// 64-bit registers and 32-bit addresses.
    N32,
    /// 64-bit registers and addresses.
    N64,
    /// o32 with 64-bit registers, as on the Nintendo 64.
    O64,
    /// The embedded ABI with 32-bit registers, as on the PSP.
    Eabi32,
    /// The same with 64-bit registers, as on the PlayStation 2. Symbols still have 32 bits.
    Eabi64,
}

impl Abi {
    /// Whether it is n32 or n64. Those rename four registers, keep addends in relocations, and have their own GOT.
    #[inline]
    pub(crate) const fn is_new(self) -> bool {
        matches!(self, Self::N32 | Self::N64)
    }

    /// Whether the general registers have 64 bits.
    #[inline]
    pub(crate) fn has_wide_registers(self) -> bool {
        !matches!(self, Self::O32 | Self::Eabi32)
    }

    /// Whether code adds addresses with 64-bit instructions.
    pub(crate) fn has_wide_pointers(self) -> bool {
        matches!(self, Self::N64 | Self::Eabi64)
    }

    /// The name that [`str::parse`] takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::O32 => "o32",
            Self::N32 => "n32",
            Self::N64 => "n64",
            Self::O64 => "o64",
            Self::Eabi32 => "eabi32",
            Self::Eabi64 => "eabi64",
        }
    }
}

impl core::str::FromStr for Abi {
    type Err = SubtargetError;

    /// Takes the [names](Self::name), and GNU's `32` and `64`.
    fn from_str(name: &str) -> Result<Self, SubtargetError> {
        const ALL: [Abi; 6] = [Abi::O32, Abi::N32, Abi::N64, Abi::O64, Abi::Eabi32, Abi::Eabi64];
        match name {
            "32" => Ok(Self::O32),
            "64" => Ok(Self::N64),
            _ => ALL.into_iter().find(|abi| abi.name() == name).ok_or_else(|| {
                let choices = ALL.map(Self::name).join(", ");
                SubtargetError::Unsupported(format!(
                    "the ABI '{name}' is not supported; the choices are {choices}"
                ))
            }),
        }
    }
}
