//! The processors, and the four encodings that they share.

use mc_core::{Arch, Features, SubtargetError, SubtargetInfo};

/// One of the four encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Generation {
    /// Radeon HD 2000 and 3000.
    R600,
    /// Radeon HD 4000, and the Wii U.
    R700,
    /// Radeon HD 5000 and most of HD 6000.
    Evergreen,
    /// Radeon HD 6900, which has four ALU slots in place of five.
    Cayman,
}

impl Generation {
    pub(crate) const ALL: [Self; 4] = [Self::R600, Self::R700, Self::Evergreen, Self::Cayman];

    /// The one feature that processors of this generation have.
    pub const fn feature(self) -> Features {
        Features::single(self as u8)
    }

    /// How many instructions a fetch clause may hold.
    pub const fn fetch_clause_limit(self) -> usize {
        if matches!(self, Self::R600) { 8 } else { 16 }
    }

    /// The generation with a processor of it, for errors that say what an instruction needs.
    pub(crate) const fn with_example(self) -> &'static str {
        match self {
            Self::R600 => "R600 (-mcpu=r600)",
            Self::R700 => "R700 (-mcpu=rv770)",
            Self::Evergreen => "Evergreen (-mcpu=cypress)",
            Self::Cayman => "Cayman (-mcpu=cayman)",
        }
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cpu {
    name: &'static str,
    generation: Generation,
    /// A processor that LLVM does not know takes the number of its nearest relative.
    elf_flags: u32,
    /// How many masks one row of the control-flow stack holds.
    pub stack_row: u32,
    /// `ALU_PUSH_BEFORE` fails at some stack depths.
    pub has_push_bug: bool,
    /// A push inside a loop may take one more element.
    pub is_northern_islands: bool,
}

macro_rules! cpus {
    ($($name:literal $generation:ident $flags:literal $row:literal $bug:literal $islands:literal;)*) => {
        &[$(Cpu {
            name: $name,
            generation: Generation::$generation,
            elf_flags: $flags,
            stack_row: $row,
            has_push_bug: $bug,
            is_northern_islands: $islands,
        }),*]
    };
}

#[rustfmt::skip]
static CPUS: &[Cpu] = cpus! {
    // name    encoding  ELF row push bug  Northern Islands
    "r600"     R600       1  4   false     false;
    "r630"     R600       2  8   false     false;
    "rs880"    R600       3  8   false     false;
    "rv670"    R600       4  4   false     false;
    "rv710"    R700       5  8   false     false;
    "rv730"    R700       6  8   false     false;
    "rv770"    R700       7  4   false     false;
    "cedar"    Evergreen  8  8   true      false;
    "cypress"  Evergreen  9  4   false     false;
    "juniper"  Evergreen 10  4   false     false;
    "redwood"  Evergreen 11  4   true      false;
    "sumo"     Evergreen 12  4   true      false;
    "barts"    Evergreen 13  4   true      true;
    "caicos"   Evergreen 14  4   true      true;
    "cayman"   Cayman    15  4   false     false;
    "turks"    Evergreen 16  4   true      true;
    "rv610"    R600       3  8   false     false;
    "rv620"    R600       3  8   false     false;
    "rs780"    R600       3  8   false     false;
    "rv630"    R600       2  8   false     false;
    "rv635"    R600       2  8   false     false;
    "rv740"    R700       7  4   false     false;
    "latte"    R700       7  4   false     false;
    "palm"     Evergreen  8  8   true      false;
    "hemlock"  Evergreen  9  4   false     false;
    "sumo2"    Evergreen 12  4   true      false;
    "aruba"    Cayman    15  4   false     false;
};

/// How instructions are spelled. The parser reads all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// LLVM's text, with the fields that it drops added wherever they differ from their defaults.
    #[default]
    Exact,
    /// LLVM's text alone, which does not always give the same bytes back.
    Llvm,
    /// Like [`Self::Exact`], with the hardware's names where LLVM has its own.
    Hardware,
}

/// A processor, with the options of its text. It encodes, prints, parses and lowers, and answers queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subtarget {
    pub(crate) cpu: &'static Cpu,
    pub(crate) syntax: Syntax,
    pub(crate) hex_literals: bool,
}

/// The first processor, `r600`, as in LLVM.
impl Default for Subtarget {
    fn default() -> Self {
        Self::of(&CPUS[0])
    }
}

impl Subtarget {
    /// The first parts of the triples that [`Self::new`] takes.
    pub const ARCHITECTURES: &[&str] = &["r600"];

    fn of(cpu: &'static Cpu) -> Self {
        Self { cpu, syntax: Syntax::Exact, hex_literals: false }
    }

    /// The default processor for a triple such as `r600` or `r600--`.
    pub fn new(triple: &str) -> Result<Self, SubtargetError> {
        match triple.split('-').next().unwrap_or(triple) {
            "r600" => Ok(Self::default()),
            other => Err(SubtargetError::unknown("triple", other, Self::ARCHITECTURES.iter().copied())),
        }
    }

    /// This subtarget with the processor that `-mcpu` calls `name`.
    pub fn with_cpu(self, name: &str) -> Result<Self, SubtargetError> {
        let found = CPUS.iter().find(|known| known.name.eq_ignore_ascii_case(name));
        found
            .map(|cpu| Self { cpu, ..self })
            .ok_or_else(|| SubtargetError::unknown("CPU", name, Self::cpus()))
    }

    /// The subtarget for the processor that an ELF header's `e_flags` name.
    pub fn from_elf_flags(flags: u32) -> Option<Self> {
        CPUS.iter().find(|cpu| cpu.elf_flags == flags & 0xff).map(Self::of)
    }

    /// The names that [`Self::with_cpu`] takes.
    pub fn cpus() -> impl Iterator<Item = &'static str> {
        CPUS.iter().map(|cpu| cpu.name)
    }

    /// This subtarget, printing in `syntax`.
    #[must_use]
    pub fn with_syntax(self, syntax: Syntax) -> Self {
        Self { syntax, ..self }
    }

    /// This subtarget, printing the bits of literals in hexadecimal if `hex`.
    #[must_use]
    pub fn with_hex_literals(self, hex: bool) -> Self {
        Self { hex_literals: hex, ..self }
    }

    /// How this subtarget prints.
    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// The processor's encoding.
    #[inline]
    pub fn generation(&self) -> Generation {
        self.cpu.generation
    }

    /// The `e_flags` of the processor's objects.
    pub fn elf_flags(&self) -> u32 {
        self.cpu.elf_flags
    }
}

impl SubtargetInfo for Subtarget {
    fn arch(&self) -> Arch {
        Arch::R600
    }

    fn cpu(&self) -> &str {
        self.cpu.name
    }

    fn features(&self) -> Features {
        self.generation().feature()
    }
}
