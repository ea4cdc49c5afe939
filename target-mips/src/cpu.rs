//! The ISA levels, and the processors that are known by name.

use core::hash::{Hash, Hasher};

use mc_core::Features;

use crate::feature::*;

/// An ISA level.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Level {
    pub name: &'static str,
    pub features: Features,
    /// The level and release as `.MIPS.abiflags` states them.
    pub number: (u8, u8),
    /// The top four bits of `e_flags`.
    pub elf_arch: u32,
}

const I: Features = FPU.union(DOUBLE);
const II: Features = I.union(MIPS2);
const III: Features = II.union(MIPS3).union(MIPS3_OR_32).union(MIPS3_OR_R2);
const IV: Features = III.union(MIPS4).union(MIPS4_OR_32).union(MIPS4_OR_R2);
const V: Features = IV.union(MIPS5_OR_R2);
const RELEASE1: Features = II.union(MIPS32).union(MIPS3_OR_32).union(MIPS4_OR_32);
pub(crate) const RELEASE2: Features =
    RELEASE1.union(R2).union(MIPS3_OR_R2).union(MIPS4_OR_R2).union(MIPS5_OR_R2);
const RELEASE3: Features = RELEASE2.union(R3);
const RELEASE5: Features = RELEASE3.union(R5);
const RELEASE6: Features = RELEASE5.union(R6).union(MSA_OR_R6).union(EVA_OR_R6);

const fn level(name: &'static str, features: Features, number: (u8, u8), elf_arch: u32) -> Level {
    Level { name, features, number, elf_arch }
}

/// The 32-bit levels and then the 64-bit ones, each oldest first.
#[rustfmt::skip]
pub(crate) static LEVELS: [Level; 15] = [
    level("mips1",    I,                 (1, 0),  0),
    level("mips2",    II,                (2, 0),  1),
    level("mips32",   RELEASE1,          (32, 1), 5),
    level("mips32r2", RELEASE2,          (32, 2), 7),
    level("mips32r3", RELEASE3,          (32, 3), 7),
    level("mips32r5", RELEASE5,          (32, 5), 7),
    level("mips32r6", RELEASE6,          (32, 6), 9),
    level("mips3",    III,               (3, 0),  2),
    level("mips4",    IV,                (4, 0),  3),
    level("mips5",    V,                 (5, 0),  4),
    level("mips64",   RELEASE1.union(V), (64, 1), 6),
    level("mips64r2", RELEASE2.union(V), (64, 2), 8),
    level("mips64r3", RELEASE3.union(V), (64, 3), 8),
    level("mips64r5", RELEASE5.union(V), (64, 5), 8),
    level("mips64r6", RELEASE6.union(V), (64, 6), 10),
];

bitflags::bitflags! {
    /// The results that a processor waits for, although its level does not promise that.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub(crate) struct Interlocks: u8 {
        /// A load of a general register.
        const LOADS = 1;
        /// A move to or from a coprocessor.
        const MOVES = 2;
        /// A read of `$hi` or `$lo`, before the next write.
        const HI_LO = 4;
    }
}

/// Processors that no tool tells apart.
#[derive(Debug, Eq)]
pub(crate) struct Processor {
    /// With blanks between them.
    names: &'static str,
    level: &'static str,
    /// Its extensions, and what it alone has.
    pub features: Features,
    /// What it lacks of its level.
    pub lacks: Features,
    pub interlocks: Interlocks,
    /// The high half of its `e_flags`, which holds an ISA and a machine. With 0, only its level is stated.
    pub machine: u16,
    /// Its number as the `isa_ext` of `.MIPS.abiflags`.
    pub isa_extension: u32,
}

impl PartialEq for Processor {
    fn eq(&self, other: &Self) -> bool {
        // With AVX-512, glibc's `memcmp` is very slow on empty texts, which `GENERIC` has.
        core::ptr::eq(self, other) || self.names == other.names
    }
}

impl Hash for Processor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.names.hash(state);
    }
}

const fn processor(level: &'static str, names: &'static str) -> Processor {
    const NONE: Features = Features::NONE;
    let interlocks = Interlocks::empty();
    Processor { names, level, features: NONE, lacks: NONE, interlocks, machine: 0, isa_extension: 0 }
}

impl Processor {
    const fn with(self, features: Features) -> Self {
        Self { features: self.features.union(features), ..self }
    }

    const fn without(self, lacks: Features) -> Self {
        Self { lacks, ..self }
    }

    const fn waits_for(self, interlocks: Interlocks) -> Self {
        Self { interlocks, ..self }
    }

    const fn marked(self, machine: u16, isa_extension: u32) -> Self {
        Self { machine, isa_extension, ..self }
    }
}

/// What the name of a level stands for.
pub(crate) static GENERIC: Processor = processor("", "");

/// The features that only a processor's name gives.
pub(crate) const VENDORS: Features = {
    let mut all = UNKNOWN_VENDOR;
    let mut rest = PROCESSORS;
    while let [processor, later @ ..] = rest {
        all = all.union(processor.features);
        rest = later;
    }
    all.without(crate::extension::ALL)
};

const GS464: Features = LOONGSON_MMI.union(LOONGSON_CAM).union(LOONGSON_EXT);
const OCTEON_II: Features = OCTEON.union(OCTEON_PLUS).union(OCTEON2);

/// As in GNU as, but for the consoles' `rsp` and `allegrex`. The PSP's files have Loongson 3's machine number.
#[rustfmt::skip]
const PROCESSORS: &[Processor] = {
    const LOADS: Interlocks = Interlocks::LOADS;
    const MOVES: Interlocks = Interlocks::MOVES;
    const HI_LO: Interlocks = Interlocks::HI_LO;
    &[
        processor("mips1",    "r2000 r3000"),
        processor("mips1",    "r3900").with(R3900).marked(0x0081, 10).waits_for(LOADS),
        processor("mips2",    "r6000"),
        processor("mips2",    "r4010").with(R4010).marked(0x1082, 8).waits_for(HI_LO),
        processor("mips3",    "r4000 r4400 r4600 r4700 orion"),
        processor("mips3",    "vr4300 r4300").waits_for(MOVES),
        processor("mips3",    "r4650").with(R4650).marked(0x2085, 7),
        processor("mips3",    "vr4100").with(VR4100).marked(0x2083, 9),
        processor("mips3",    "vr4111 vr4181").with(VR4100).with(VR4111).marked(0x2088, 13),
        processor("mips3",    "vr4120 vr4130").with(VR4100).with(VR4120).marked(0x2087, 14),
        processor("mips3",    "loongson2f").with(LOONGSON_2F).with(LOONGSON_MMI).marked(0x20a1, 18),
        processor("mips3",    "loongson2e").with(LOONGSON_2E).marked(0x20a0, 17),
        processor("mips4",    "r8000 vr5000 r5000 rm5200 rm5230 rm5231 rm5261 rm5721"),
        processor("mips4",    "r10000").with(R10000).marked(0, 11).waits_for(HI_LO),
        processor("mips4",    "r12000 r14000 r16000").with(R10000).waits_for(HI_LO),
        processor("mips4",    "vr5400").with(VR5400).marked(0x3091, 15),
        processor("mips4",    "vr5500").with(VR5500).marked(0x3098, 16).waits_for(HI_LO),
        processor("mips4",    "rm7000").with(R4650).waits_for(HI_LO),
        processor("mips4",    "rm9000").with(R4650).marked(0x3099, 0),

        processor("mips1",    "rsp").with(RSP).without(FPU).waits_for(LOADS.union(MOVES)),
        processor("mips2",    "allegrex").with(ALLEGREX).without(DOUBLE).marked(0x10a2, 0).waits_for(HI_LO),
        processor("mips3",    "r5900").with(R5900).marked(0x2092, 6).waits_for(HI_LO),

        processor("mips32",   "4kc 4km 4kp"),
        processor("mips32",   "4ksc").with(SMARTMIPS),
        processor("mips32r2", "4kec 4kem 4kep m4k m4kp 24kc 24kf 24kf2_1 24kf1_1 24kfx 24kx"),
        processor("mips32r2", "4ksd").with(SMARTMIPS),
        processor("mips32r2", "m14k m14kc").with(MCU),
        processor("mips32r2", "m14ke m14kec").with(MCU).with(DSP).with(DSP_R2),
        processor("mips32r2", "24kec 24kef 24kef2_1 24kef1_1 24kefx 24kex").with(DSP),
        processor("mips32r2", "34kc 34kf 34kf2_1 34kf1_1 34kfx 34kx").with(DSP).with(MT),
        processor("mips32r2", "34kn").with(MT),
        processor("mips32r2", "74kc 74kf 74kf2_1 74kf1_1 74kf3_2 74kfx 74kx").with(DSP).with(DSP_R2),
        processor("mips32r2", "1004kc 1004kf 1004kf2_1 1004kf1_1 interaptiv").with(DSP).with(MT),
        processor("mips32r3", "interaptiv-mr2").with(INTERAPTIV_MR2).with(MIPS16E2).with(DSP).with(MT).with(EVA).marked(0x7093, 20),
        processor("mips32r5", "m5100 m5101").with(MCU),
        processor("mips32r5", "p5600").with(VIRT).with(EVA).with(XPA),
        processor("mips32r6", "m6201"),

        processor("mips64",   "5kc 5kf"),
        processor("mips64",   "20kc 25kf").with(MIPS3D),
        processor("mips64",   "sb1 sb1a").with(SB1).with(MIPS3D).with(MDMX).marked(0x608a, 12),
        processor("mips64",   "xlr").with(XLR).marked(0x608c, 1),
        processor("mips64r2", "xlp").with(XLR).marked(0x608c, 1),
        processor("mips64r2", "gs464 loongson3a").with(GS464).marked(0x80a2, 0),
        processor("mips64r2", "gs464e").with(GS464).with(LOONGSON_EXT2).marked(0x80a3, 0),
        processor("mips64r2", "gs264e").with(GS464).with(LOONGSON_EXT2).with(MSA).marked(0x80a4, 0),
        processor("mips64r2", "octeon").with(OCTEON).marked(0x808b, 5),
        processor("mips64r2", "octeon+").with(OCTEON).with(OCTEON_PLUS).marked(0x808b, 3),
        processor("mips64r2", "octeon2").with(OCTEON_II).marked(0x808d, 2),
        processor("mips64r5", "octeon3").with(OCTEON_II).with(OCTEON3).with(VIRT).marked(0x808e, 19),
        processor("mips64r6", "i6400 p6600").with(MSA).with(VIRT),
        processor("mips64r6", "i6500").with(MSA).with(VIRT).with(CRC).with(GINV),
    ]
};

/// A name that `-mcpu` takes.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    pub name: &'static str,
    pub level: &'static Level,
    pub processor: &'static Processor,
}

impl Cpu {
    pub fn features(&self) -> Features {
        let features = self.level.features.union(self.processor.features);
        crate::extension::completed(features).without(self.processor.lacks)
    }
}

/// The levels, and then the processors.
pub(crate) fn all() -> impl Iterator<Item = Cpu> {
    let processors = PROCESSORS.iter().flat_map(|processor| {
        let level = LEVELS.iter().find(|known| known.name == processor.level);
        processor.names.split(' ').filter_map(move |name| Some(Cpu { name, level: level?, processor }))
    });
    LEVELS.iter().map(|level| Cpu { name: level.name, level, processor: &GENERIC }).chain(processors)
}

/// As in GNU as, a model's number needs no letters before it, and `k` may stand for `000`.
pub(crate) fn named(name: &str) -> Option<Cpu> {
    let by_number = || {
        let number = name.strip_prefix(['r', 'R']).unwrap_or(name);
        let thousands = number.strip_suffix(['k', 'K']);
        all().find(|cpu| {
            let own = ["vr", "rm", "r"].iter().find_map(|prefix| cpu.name.strip_prefix(prefix));
            let own = own.filter(|own| own.bytes().all(|byte| byte.is_ascii_digit()));
            own.is_some_and(|own| {
                own == number || (thousands.is_some() && own.strip_suffix("000") == thousands)
            })
        })
    };
    let exactly = |name: &str| all().find(|cpu| cpu.name.eq_ignore_ascii_case(name));
    // A core such as `24kc` may have an `r` before it too.
    let core =
        name.strip_prefix(['r', 'R']).filter(|core| core.starts_with(|first: char| first.is_ascii_digit()));
    exactly(name).or_else(by_number).or_else(|| exactly(core?))
}
