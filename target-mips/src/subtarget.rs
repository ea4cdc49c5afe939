//! One MIPS processor with its byte order, ABI and options.

use mc_core::{Arch, Endian, Features, MCInstrDesc, SubtargetError, SubtargetInfo};

use crate::cpu::{self, LEVELS, Level, Processor};
use crate::extension::{self, EXTENSIONS};
use crate::feature::{COMPRESSED, DOUBLE, FPU, MIPS3, OCTEON, R6};
use crate::{Abi, MipsDecoder, MipsPrinter};

/// How wide code takes the floating-point registers to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FpMode {
    Narrow,
    Either,
    Wide,
}

bitflags::bitflags! {
    /// Choices that change what the assembler makes, and not which instructions exist.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Conventions: u32 {
        const NAN_2008 = 1 << 0;
        const NO_ODD_SINGLES = 1 << 1;
        const NO_ABICALLS = 1 << 2;
        const LARGE_GOT = 1 << 3;
        const SYMBOLS_32 = 1 << 4;
        const TRAP_IN_DIVISION = 1 << 5;
        /// Known to LLVM, and changes only what a compiler generates.
        const COMPILER_ONLY = 1 << 6;
        /// microMIPS code has no 16-bit instruction.
        const ONLY_32_BITS = 1 << 7;
        /// Odd single-precision registers were asked for, which matters where they are not the default.
        const ODD_SINGLES = 1 << 8;
        /// The work-around for the R5900's short loops was asked for, or was refused.
        const FIX_R5900 = 1 << 14;
        const NO_FIX_R5900 = 1 << 15;
        // The work-arounds for other faults of single processors.
        const FIX_24K = 1 << 16;
        const FIX_VR4120 = 1 << 17;
        const FIX_VR4130 = 1 << 18;
        const FIX_RM7000_HI_LO = 1 << 19;
        const FIX_RM7000_PRODUCT = 1 << 20;
        const FIX_LOONGSON2F_NOP = 1 << 21;
        const FIX_LOONGSON2F_JUMP = 1 << 22;
        const FIX_LOONGSON3_LLSC = 1 << 23;
        const FIX_CN63XXP1 = 1 << 24;
        /// Any of those.
        const FIXES = 0x1ff << 16;
    }
}

const CONVENTIONS: [(&str, Conventions); 20] = [
    ("fix-24k", Conventions::FIX_24K),
    ("fix-vr4120", Conventions::FIX_VR4120),
    ("fix-vr4130", Conventions::FIX_VR4130),
    ("fix7000", Conventions::FIX_RM7000_HI_LO),
    ("fix-rm7000", Conventions::FIX_RM7000_PRODUCT),
    ("fix-loongson2f-nop", Conventions::FIX_LOONGSON2F_NOP),
    ("fix-loongson2f-jump", Conventions::FIX_LOONGSON2F_JUMP),
    ("fix-loongson3-llsc", Conventions::FIX_LOONGSON3_LLSC),
    ("fix-cn63xxp1", Conventions::FIX_CN63XXP1),
    ("insn32", Conventions::ONLY_32_BITS),
    ("nan2008", Conventions::NAN_2008),
    ("nooddspreg", Conventions::NO_ODD_SINGLES),
    ("noabicalls", Conventions::NO_ABICALLS),
    ("xgot", Conventions::LARGE_GOT),
    ("sym32", Conventions::SYMBOLS_32),
    ("use-tcc-in-div", Conventions::TRAP_IN_DIVISION),
    ("gp64", Conventions::COMPILER_ONLY),
    ("abs2008", Conventions::COMPILER_ONLY),
    ("long-calls", Conventions::COMPILER_ONLY),
    ("nomadd4", Conventions::COMPILER_ONLY),
];

/// What an instruction needs if the compressed encoding lacks it.
pub(crate) const STANDARD_ENCODING: &str = "the standard encoding";

/// A processor with its byte order, ABI and options. It is an [`Encoder`](mc_core::Encoder), and
/// answers [`InstrInfo`](mc_core::InstrInfo)'s queries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subtarget {
    cpu: &'static str,
    pub(crate) level: &'static Level,
    pub(crate) processor: &'static Processor,
    features: Features,
    /// The extensions that the processor has by its name, and those that were asked for.
    own: Features,
    added: Features,
    /// What `soft-float` and `single-float` took away.
    removed: Features,
    endian: Endian,
    abi: Abi,
    /// `None` for the default of the ABI and ISA.
    pub(crate) fp_choice: Option<FpMode>,
    pub(crate) conventions: Conventions,
}

impl Subtarget {
    /// The first parts of the triples that [`Self::new`] takes.
    pub const ARCHITECTURES: &[&str] = &[
        "mips",
        "mipsel",
        "mips64",
        "mips64el",
        "mipsisa32r6",
        "mipsisa32r6el",
        "mipsisa64r6",
        "mipsisa64r6el",
        "mipseb",
        "mips64eb",
        "mipsr6",
        "mipsr6el",
        "mips64r6",
        "mips64r6el",
        "mipsn32",
        "mipsn32el",
        "mipsn32r6",
        "mipsn32r6el",
    ];

    /// The defaults for a triple such as `mipsel` or `mips64-linux-gnuabin32`: the CPU is `mips32`,
    /// `mips64` or their Release 6.
    pub fn new(triple: &str) -> Result<Self, SubtargetError> {
        let architecture = triple.split('-').next().unwrap_or(triple);
        if !Self::ARCHITECTURES.contains(&architecture) {
            return Err(SubtargetError::unknown("triple", architecture, Self::ARCHITECTURES.iter().copied()));
        }
        let is_64 = architecture.contains("64") || architecture.contains("n32");
        let has_environment = |ending| triple.split('-').skip(1).any(|part| part.ends_with(ending));
        let abi = if !is_64 || has_environment("abi32") {
            Abi::O32
        } else if has_environment("abin32") || architecture.contains("n32") {
            Abi::N32
        } else {
            Abi::N64
        };
        let endian = if architecture.ends_with("el") { Endian::Little } else { Endian::Big };
        let cpus = if is_64 { ["mips64", "mips64r6"] } else { ["mips32", "mips32r6"] };
        Self { endian, abi, ..Self::oldest() }.with_cpu(cpus[usize::from(architecture.contains("r6"))])
    }

    /// Big-endian MIPS I with o32.
    pub(crate) fn oldest() -> Self {
        let level = &LEVELS[0];
        Self {
            cpu: level.name,
            level,
            processor: &cpu::GENERIC,
            features: level.features,
            own: Features::NONE,
            added: Features::NONE,
            removed: Features::NONE,
            endian: Endian::Big,
            abi: Abi::O32,
            fp_choice: None,
            conventions: Conventions::empty(),
        }
    }

    /// This subtarget with an ISA level such as `mips32r2`, or a processor such as `vr4300` or `octeon`.
    /// Extensions that [`Self::with_features`] added stay.
    pub fn with_cpu(self, name: &str) -> Result<Self, SubtargetError> {
        let found = cpu::named(name).ok_or_else(|| SubtargetError::unknown("CPU", name, Self::cpus()))?;
        let cpu::Cpu { name: cpu, level, processor } = found;
        Ok(Self { cpu, level, processor, own: processor.features, ..self }.with_features_completed())
    }

    fn with_features_completed(self) -> Self {
        let features = extension::completed(self.level.features.union(self.extensions()));
        Self { features: features.without(self.removed).without(self.processor.lacks), ..self }
    }

    /// This subtarget with just these extensions added, and none that they build on.
    #[cfg(feature = "disasm")]
    pub(crate) fn with_extensions(self, extensions: Features) -> Self {
        Self { added: self.added.union(extensions), ..self }.with_features_completed()
    }

    #[inline]
    pub(crate) fn extensions(&self) -> Features {
        self.own.union(self.added)
    }

    /// This subtarget with features added and removed, as in `+msa,+fp64,-nooddspreg`.
    pub fn with_features(self, list: &str) -> Result<Self, SubtargetError> {
        list.split(',').filter(|item| !item.is_empty()).try_fold(self, |subtarget, item| {
            match item.strip_prefix('-') {
                Some(name) => subtarget.with_feature(name, false),
                None => subtarget.with_feature(item.strip_prefix('+').unwrap_or(item), true),
            }
        })
    }

    pub(crate) fn with_feature(mut self, name: &str, on: bool) -> Result<Self, SubtargetError> {
        let removing = |features: Features| {
            let removed = if on { self.removed.union(features) } else { self.removed.without(features) };
            Ok(Self { removed, ..self }.with_features_completed())
        };
        match name {
            "soft-float" => return removing(FPU),
            "single-float" => return removing(DOUBLE),
            "fp64" => self.fp_choice = Some(if on { FpMode::Wide } else { FpMode::Narrow }),
            "fpxx" => {
                self.fp_choice = if on {
                    Some(FpMode::Either)
                } else {
                    self.fp_choice.filter(|mode| *mode != FpMode::Either)
                }
            }
            "nooddspreg" => {
                self.conventions.set(Conventions::NO_ODD_SINGLES, on);
                self.conventions.set(Conventions::ODD_SINGLES, !on);
            }
            "fix-r5900" => {
                self.conventions.set(Conventions::FIX_R5900, on);
                self.conventions.set(Conventions::NO_FIX_R5900, !on);
            }
            _ if let Some(extension) = extension::named(name) => {
                (self.own, self.added) = match on {
                    true => (self.own, self.added.union(extension.brings)),
                    false => (extension.removed_from(self.own), extension.removed_from(self.added)),
                };
                return self.with_features_completed().in_one_encoding();
            }
            _ if on && LEVELS.iter().any(|level| level.name == name) => return self.with_cpu(name),
            _ => match CONVENTIONS.iter().find(|(known, _)| *known == name) {
                Some((_, convention)) => self.conventions.set(*convention, on),
                None => return Err(SubtargetError::unknown("feature", name, Self::feature_names())),
            },
        }
        Ok(self)
    }

    fn in_one_encoding(self) -> Result<Self, SubtargetError> {
        let problem = if self.has(COMPRESSED) {
            "code cannot be both MIPS16 and microMIPS"
        } else if self.has(crate::feature::MIPS16) && !cfg!(feature = "vendors") {
            "MIPS16 needs the cargo feature 'vendors'"
        } else {
            return Ok(self);
        };
        Err(SubtargetError::Unsupported(problem.into()))
    }

    /// Which of the compressed encodings code is in, if any.
    #[inline]
    pub(crate) fn encoding(&self) -> Features {
        self.features.intersection(COMPRESSED)
    }

    /// This subtarget with another ABI.
    #[must_use]
    pub fn with_abi(self, abi: Abi) -> Self {
        Self { abi, ..self }
    }

    /// This subtarget with another byte order.
    #[must_use]
    pub fn with_endian(self, endian: Endian) -> Self {
        Self { endian, ..self }
    }

    /// The ABI.
    #[inline]
    pub fn abi(&self) -> Abi {
        self.abi
    }

    /// The byte order.
    #[inline]
    pub fn endian(&self) -> Endian {
        self.endian
    }

    /// The names that [`Self::with_cpu`] takes.
    pub fn cpus() -> impl Iterator<Item = &'static str> {
        cpu::all().map(|cpu| cpu.name)
    }

    /// The names that [`Self::with_features`] takes, apart from ISA levels.
    pub fn feature_names() -> impl Iterator<Item = &'static str> {
        let extensions = EXTENSIONS.iter().map(|extension| extension.name);
        extensions
            .chain(["fp64", "fpxx", "soft-float", "single-float", "fix-r5900"])
            .chain(CONVENTIONS.map(|(name, _)| name))
    }

    /// A decoder of exactly this subtarget's instructions. Making one builds its tables, so keep it.
    pub fn decoder(&self) -> MipsDecoder {
        MipsDecoder::new(self)
    }

    /// A printer of the default text. Making one builds its tables, so keep it.
    pub fn printer(&self) -> MipsPrinter {
        MipsPrinter::new(self)
    }

    #[inline]
    pub(crate) fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    pub(crate) fn fp_mode(&self) -> FpMode {
        let is_wide = self.has(R6) || (self.abi.has_wide_registers() && self.has(MIPS3));
        self.fp_choice.unwrap_or(if is_wide { FpMode::Wide } else { FpMode::Narrow })
    }

    /// The width that addresses wrap to.
    #[inline]
    pub(crate) fn address_bits(&self) -> u8 {
        if self.abi == Abi::N64 { 64 } else { 32 }
    }

    /// An address as this ABI wraps it.
    #[inline]
    pub(crate) fn wrap(&self, address: u64) -> u64 {
        if self.abi == Abi::N64 { address } else { address & u64::from(u32::MAX) }
    }

    /// Whether `number` is an address of this ABI. A 32-bit one may be sign-extended.
    pub(crate) fn has_address(&self, number: u64) -> bool {
        self.abi == Abi::N64 || u32::try_from(number).is_ok() || i32::try_from(number as i64).is_ok()
    }

    /// What would give this subtarget the instruction: an option, the nearest level that has it, or a processor.
    /// If its own processor lacks what its level has, that is its level.
    pub(crate) fn remedy(&self, desc: &MCInstrDesc) -> &'static str {
        let required = desc.required_features();
        let excluded = desc.excluded_features();
        let is_missing = |feature: Features| required.contains(feature) && !self.has(feature);
        if let Some(extension) = EXTENSIONS.iter().find(|extension| is_missing(extension.feature)) {
            return extension.name;
        }
        if excluded.intersects(self.encoding()) {
            return STANDARD_ENCODING;
        }
        let lacking = required.intersection(self.removed);
        if desc.is_available(self.features.union(lacking)) {
            return if lacking.contains(FPU) {
                "an FPU, which soft-float removes"
            } else {
                "double precision, which single-float removes"
            };
        }
        let extensions = self.extensions().without(cpu::VENDORS);
        let has_with = |level: &Level, extensions: Features| {
            desc.is_available(extension::completed(level.features.union(extensions)))
        };
        let has = |level: &Level| has_with(level, extensions) || has_with(level, extensions.without(OCTEON));
        let having = || LEVELS.iter().filter(|level| has(level));
        let later = having().find(|level| level.features.contains(self.level.features));
        let earlier = || having().rfind(|level| self.level.features.contains(level.features));
        let level = later.or_else(earlier).or_else(|| having().next()).map(|level| level.name);
        let processor = || cpu::all().find(|cpu| desc.is_available(cpu.features())).map(|cpu| cpu.name);
        level.or_else(processor).unwrap_or("another CPU")
    }
}

/// What only the assembler asks.
#[cfg(feature = "asm")]
impl Subtarget {
    /// Whether the floating-point registers can have 64 bits.
    pub(crate) fn has_wide_fpu(&self) -> bool {
        self.level.features.contains(crate::feature::MIPS3_OR_R2)
    }

    /// Whether the instruction after a load must not use its result.
    pub(crate) fn has_load_delay(&self) -> bool {
        !self.has(crate::feature::MIPS2) && !self.processor.interlocks.contains(cpu::Interlocks::LOADS)
    }

    /// Whether a short loop needs a `nop` in its delay slot, without which the R5900 may leave it early.
    pub(crate) fn guards_short_loops(&self) -> bool {
        let by_default =
            self.has(crate::feature::R5900) && !self.conventions.contains(Conventions::NO_FIX_R5900);
        by_default || self.conventions.contains(Conventions::FIX_R5900)
    }

    /// This subtarget as a whole file's: asking for an extension that needs `fp=64` implies it.
    pub(crate) fn with_implied_fp_mode(mut self) -> Self {
        if self.fp_choice.is_none() && self.added.intersects(extension::FOR_WIDE_FPU) && self.has_wide_fpu() {
            self.fp_choice = Some(FpMode::Wide);
        }
        self
    }

    /// Whether the processor has no doubles, so that its floating-point registers form no pairs.
    pub(crate) fn has_only_singles(&self) -> bool {
        self.own.intersects(crate::feature::R5900 | crate::feature::ALLEGREX)
    }

    /// Whether the options let a single be in an odd register, in a file whose options are `module`.
    pub(crate) fn allows_odd_singles(&self, module: &Self) -> bool {
        let by_default = module.fp_mode() != FpMode::Either;
        self.conventions.contains(Conventions::ODD_SINGLES)
            || (by_default && !self.conventions.contains(Conventions::NO_ODD_SINGLES))
    }

    /// Whether the processor can compute with such a single too.
    pub(crate) fn has_odd_singles(&self, module: &Self) -> bool {
        let has_32_singles = self.level.features.contains(crate::feature::MIPS32) || self.has_only_singles();
        self.allows_odd_singles(module) && (has_32_singles || self.fp_mode() == FpMode::Wide)
    }

    /// This subtarget for a file whose machine is not known.
    pub(crate) fn with_unknown_vendor(self) -> Self {
        Self { own: self.own | crate::feature::UNKNOWN_VENDOR, ..self }.with_features_completed()
    }

    /// The extensions that were asked for.
    pub(crate) fn added_extensions(&self) -> Features {
        self.added
    }

    /// This subtarget with another ISA, as after `.set mips3`. The extensions of its processor stay.
    pub(crate) fn with_isa(self, name: &str) -> Result<Self, SubtargetError> {
        let mut changed = self.with_cpu(name)?;
        let own_instructions = cpu::VENDORS | OCTEON | crate::feature::OCTEON_PLUS;
        changed.own = changed.own.union(self.own.without(own_instructions));
        Ok(changed.with_features_completed())
    }

    /// The names that give a triple's subtarget the instructions and registers of this one.
    #[cfg(feature = "asm")]
    pub(crate) fn mode(&self) -> mc_object::backend::Mode {
        let having = |features: Features, others: Features| {
            EXTENSIONS
                .iter()
                .filter(move |own| features.contains(own.feature) && !others.contains(own.feature))
        };
        let lost = having(self.processor.features, self.extensions()).map(|own| ["-", own.name]);
        let gained = having(self.extensions(), self.processor.features).map(|own| ["+", own.name]);
        let floats = [
            ("soft-float", self.removed.contains(FPU)),
            ("single-float", self.removed.contains(DOUBLE)),
            ("fp64", self.fp_mode() == FpMode::Wide),
            ("fpxx", self.fp_mode() == FpMode::Either),
        ];
        let floats = floats.map(|(name, is_on)| [if is_on { "+" } else { "-" }, name]);
        let features: Vec<String> = lost.chain(gained).chain(floats).map(|parts| parts.concat()).collect();
        mc_object::backend::Mode { cpu: self.cpu, features: features.join(",") }
    }
}

impl SubtargetInfo for Subtarget {
    fn arch(&self) -> Arch {
        Arch::Mips
    }

    fn cpu(&self) -> &str {
        self.cpu
    }

    #[inline]
    fn features(&self) -> Features {
        self.features
    }
}
