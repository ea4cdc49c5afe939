//! Every instruction of PTX ISA 8.8, one row for each form.
//!
//! An instruction has a constant, a mnemonic, flags, rows and perhaps rules. `= MIN` takes the rows and
//! rules of another. A row has three columns:
//!
//! ```text
//! "{rn|rz} {ftz} f16|bf16@7.8/90"   "=d, a, b"   @ "4.2/53";
//! ```
//!
//! **Modifiers** are slots in the order of printing. `a|b` is a choice, `{a}` may be left out, and
//! `$name` is a choice from [`sets`]. `a@NEEDS` has needs of its own, and `-@NEEDS` gives those of
//! leaving the slot empty. In `m64n[8..256/8]k16` a number runs through a range in steps.
//!
//! **Operands** have the first type of the modifiers, and are read, unless they say otherwise:
//!
//! | Notation | Meaning |
//! |---|---|
//! | `=d`, `+d`, `=d/_` | Written; read and written; written or discarded |
//! | `%a`, `#n`, `#n=0..7`, `#n=4/8` | Only a register; only a constant, with its values |
//! | `&a`, `$a`, `-a` | May also be a variable; a special register; negated |
//! | `a:2`, `a:u32`, `a:wide` | Has the second type; a fixed type; twice (`half`, `quarter`) the width |
//! | `a~` | May be a wider register |
//! | `a*4`, `a*v` | A vector of fixed length; of a length that the modifiers give (see `table::Count`) |
//! | `a.part` | Takes a video selector (see `table::Selector`) |
//! | `a?`, `a?mod`, `@name` | May be left out; stands exactly with `.mod`; a run of operands from [`sets`] |
//! | `[a]`, `[a:shared]` | An address in the space that the modifiers name; in a fixed space |
//! | `[t:texref, c*2]`, `=d\|=p` | A bracketed list; two results joined by a bar |
//!
//! **Needs** are `VERSION/TARGETS`, and either may be missing. `90` is `sm_90` and later, `90a` is that
//! target alone, `100f` is the family, and `+` joins them. `~6.4/70` says where a form was removed.
//! `!` marks what ptxas takes although the manual gives it no meaning; it gets a warning.
//!
//! **Rules** follow the rows in brackets, and relate modifiers: `a > b` (a needs b), `a ! b` (not
//! together), `a+b ! c` (not all three), `a & b NEEDS` (what the two need together), and `a leads`
//! (it must be the first modifier).

use mc_core::{Arch, Opcode};

use crate::table::Instruction;

/// Defines one family's `TABLE`, and a constant in `op` for each of its instructions.
macro_rules! instructions {
    (FAMILY = $family:literal; $(
        $constant:ident $mnemonic:literal $($flag:ident)|*
        $({ $($modifiers:literal $operands:literal $(@ $needs:literal)?;)+ } $([$($rule:literal),+ $(,)?])?)?
        $(= $like:ident)?;
    )+) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),+ }

        pub mod op {
            $(
                #[doc = concat!("`", $mnemonic, "`")]
                pub const $constant: mc_core::Opcode =
                    crate::isa::opcode($family, super::Position::$constant as usize);
            )+
        }

        $(const $constant: crate::table::Texts = $($like)? $(crate::table::Texts {
            rows: &[$([$modifiers, $operands, concat!($($needs)?)]),+],
            rules: &[$($($rule),+)?],
        })?;)+

        pub static TABLE: [crate::table::Instruction; [$($mnemonic),+].len()] = [$(
            crate::table::Instruction::new(
                op::$constant,
                stringify!($constant),
                $mnemonic,
                mc_core::InstFlags::PREDICABLE$(.union(crate::isa::flag::$flag))*,
                $constant,
            )
        ),+];
    };
}

/// Short names for the tables' flags.
mod flag {
    use mc_core::InstFlags as F;

    pub const LOAD: F = F::MAY_LOAD;
    pub const STORE: F = F::MAY_STORE;
    pub const EFFECTS: F = F::UNMODELED_SIDE_EFFECTS;
    pub const WARP: F = F::CONVERGENT;
    pub const COMPARE: F = F::COMPARE;
    pub const MOVE: F = F::CHEAP_AS_A_MOVE;
    pub const ENDS: F = F::TERMINATOR.union(F::BARRIER);
    pub const BRANCH: F = F::BRANCH;
    pub const INDIRECT: F = F::INDIRECT_BRANCH;
    pub const CALL: F = F::CALL;
    pub const RETURN: F = F::RETURN;
    pub const TRAP: F = F::MAY_TRAP;
}

macro_rules! families {
    ($($family:ident)*) => {
        /// The opcodes: one for each mnemonic. Types and modes are in an instruction's modifiers.
        pub mod op {
            $(pub use super::$family::op::*;)*

            /// Every opcode.
            pub fn all() -> impl Iterator<Item = mc_core::Opcode> {
                super::all().map(|instruction| instruction.opcode)
            }
        }

        static FAMILIES: &[&[Instruction]] = &[$(&$family::TABLE),*];
    };
}

mod arithmetic;
mod control;
mod conversion;
mod copy;
mod logic;
mod matrix;
mod movement;
pub mod sets;
mod sync;
mod tensor_core;
mod texture;
mod video;

// In the order of their `FAMILY` numbers.
families!(arithmetic logic movement conversion control sync copy texture matrix tensor_core video);

const fn opcode(family: usize, position: usize) -> Opcode {
    Opcode::new(Arch::Nvptx, (family << 8 | position) as u16)
}

/// The instruction of `opcode`, unless it is foreign.
#[inline]
pub fn instruction(opcode: Opcode) -> Option<&'static Instruction> {
    let index = opcode.index_in(Arch::Nvptx);
    FAMILIES.get(index >> 8)?.get(index & 0xff)
}

mc_core::register!(mc_core::OpcodeNames(|opcode| Some(instruction(opcode)?.constant)));

/// All instructions.
pub fn all() -> impl Iterator<Item = &'static Instruction> {
    FAMILIES.iter().copied().flatten()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn opcodes_lead_to_their_own_instructions_and_forms_fit_the_modifier_word() {
        let mut mnemonics = HashSet::new();
        for one in all() {
            assert!(std::ptr::eq(instruction(one.opcode).unwrap(), one), "{}", one.constant);
            assert!(mnemonics.insert(one.mnemonic) && one.rows().len() <= 256, "{}", one.constant);
            for row in one.rows() {
                let end = row.slots.last().map_or(0, |slot| slot.shift + slot.mask.count_ones());
                assert!(end <= 64 && row.shapes.len() <= 256, "{}", one.constant);
            }
        }
        println!(
            "{} instructions, {} rows",
            mnemonics.len(),
            all().map(|one| one.rows().len()).sum::<usize>()
        );
    }
}
