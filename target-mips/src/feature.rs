//! The features that instructions need. A CPU has those of all the ISA levels that it includes.

use mc_core::Features;

macro_rules! features {
    ($($bit:literal $name:ident $doc:literal;)*) => {
        $(#[doc = $doc] pub const $name: Features = Features::single($bit);)*
    };
}

features! {
    0  MIPS2       "MIPS II.";
    1  MIPS3       "MIPS III, and so 64-bit integer instructions.";
    2  MIPS4       "MIPS IV.";
    3  MIPS32      "MIPS32 or MIPS64, in any release.";
    4  R2          "Release 2 or later.";
    5  R3          "Release 3 or later.";
    6  R5          "Release 5 or later.";
    7  R6          "Release 6, which also removes instructions.";
    8  MIPS3_OR_32 "What MIPS32 took from MIPS III.";
    9  MIPS4_OR_32 "What MIPS32 took from MIPS IV.";
    10 MIPS3_OR_R2 "What Release 2 took from MIPS III.";
    11 MIPS4_OR_R2 "What Release 2 took from MIPS IV.";
    12 MIPS5_OR_R2 "What Release 2 took from MIPS V: paired singles.";
    13 FPU         "Floating point. `+soft-float` removes it.";
    14 DOUBLE      "Double precision. `+single-float` removes it.";
}
