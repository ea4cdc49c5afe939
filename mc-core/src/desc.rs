//! What is known about an opcode.

use crate::{Features, OperandInfo, Reg};

bitflags::bitflags! {
    /// Properties of an instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u32 {
        /// Has no encoding, and must be lowered first.
        const PSEUDO = 1 << 0;
        /// Ends a basic block.
        const TERMINATOR = 1 << 1;
        /// Is rewritten by the target's custom inserter.
        const USES_CUSTOM_INSERTER = 1 << 2;
        /// Has effects that its operands and the other flags do not show.
        const UNMODELED_SIDE_EFFECTS = 1 << 3;
        /// May transfer control, and is neither a call nor a return.
        const BRANCH = 1 << 4;
        /// Branches to an address that is computed at run time.
        const INDIRECT_BRANCH = 1 << 5;
        /// Never falls through to the next instruction.
        const BARRIER = 1 << 6;
        /// Calls a function.
        const CALL = 1 << 7;
        /// Returns from a function or an exception.
        const RETURN = 1 << 8;
        /// Compares its operands.
        const COMPARE = 1 << 9;
        /// May read memory.
        const MAY_LOAD = 1 << 10;
        /// May write memory.
        const MAY_STORE = 1 << 11;
        /// The next instruction runs before the transfer takes effect.
        const DELAY_SLOT = 1 << 12;
        /// Takes more operands than its descriptor lists.
        const VARIADIC = 1 << 13;
        /// The next instruction must not transfer control.
        const FORBIDDEN_SLOT = 1 << 14;
        /// The delay slot runs only if the branch is taken.
        const ANNULS_DELAY_SLOT = 1 << 15;
        /// May raise an exception on purpose.
        const MAY_TRAP = 1 << 16;
        /// Can run under a predicate.
        const PREDICABLE = 1 << 17;
        /// Costs no more than a register copy.
        const CHEAP_AS_A_MOVE = 1 << 18;
        /// Involves other lanes, so must not be moved across control flow.
        const CONVERGENT = 1 << 19;
        /// Runs under a predicate, so the registers that it writes may keep their old values. No descriptor has it.
        const PREDICATED = 1 << 20;
    }
}

/// The static description of one opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MCInstrDesc {
    name: &'static str,
    operands: &'static [OperandInfo],
    implicit_uses: &'static [Reg],
    implicit_defs: &'static [Reg],
    required: Features,
    excluded: Features,
    substitutes: Features,
    substituted: Features,
    flags: InstFlags,
    size: u8,
}

impl MCInstrDesc {
    /// A descriptor with no operands, flags or requirements, and size 0.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            operands: &[],
            implicit_uses: &[],
            implicit_defs: &[],
            required: Features::NONE,
            excluded: Features::NONE,
            substitutes: Features::NONE,
            substituted: Features::NONE,
            flags: InstFlags::empty(),
            size: 0,
        }
    }

    /// This descriptor under another name.
    #[must_use]
    pub const fn with_name(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// This descriptor with an encoded size in bytes.
    #[must_use]
    pub const fn with_size(self, size: u8) -> Self {
        Self { size, ..self }
    }

    /// This descriptor with operands.
    #[must_use]
    pub const fn with_operands(self, operands: &'static [OperandInfo]) -> Self {
        Self { operands, ..self }
    }

    /// This descriptor with the registers that are read and written without being operands.
    #[must_use]
    pub const fn with_implicit(self, uses: &'static [Reg], defs: &'static [Reg]) -> Self {
        Self { implicit_uses: uses, implicit_defs: defs, ..self }
    }

    /// This descriptor with the features that a processor must have, and those that it must lack.
    #[must_use]
    pub const fn with_features(self, required: Features, excluded: Features) -> Self {
        Self { required, excluded, ..self }
    }

    /// This descriptor, where any one of `substitutes` stands in for the required features `substituted`. That is
    /// how a vendor's processor has one instruction of a later ISA.
    #[must_use]
    pub const fn with_substitutes(self, substitutes: Features, substituted: Features) -> Self {
        Self { substitutes, substituted, ..self }
    }

    /// This descriptor with flags.
    #[must_use]
    pub const fn with_flags(self, flags: InstFlags) -> Self {
        Self { flags, ..self }
    }

    /// The opcode's stable name, which is also the name of its constant.
    #[inline]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The encoded size in bytes; 0 where there is no fixed encoding.
    #[inline]
    pub const fn size(&self) -> usize {
        self.size as usize
    }

    /// The operands, in the order that an [`MCInst`](crate::MCInst) holds them.
    #[inline]
    pub const fn operands(&self) -> &'static [OperandInfo] {
        self.operands
    }

    /// How many operands are listed. A [variadic](InstFlags::VARIADIC) instruction may have more.
    #[inline]
    pub const fn operand_count(&self) -> usize {
        self.operands.len()
    }

    /// How many of the listed operands are written.
    pub fn def_count(&self) -> usize {
        self.operands.iter().filter(|operand| operand.is_def()).count()
    }

    /// Registers that are read without being operands.
    #[inline]
    pub const fn implicit_uses(&self) -> &'static [Reg] {
        self.implicit_uses
    }

    /// Registers that are written without being operands.
    #[inline]
    pub const fn implicit_defs(&self) -> &'static [Reg] {
        self.implicit_defs
    }

    /// The features that a processor needs, all of them, unless it has one of the [substitutes](Self::substitutes).
    #[inline]
    pub const fn required_features(&self) -> Features {
        self.required
    }

    /// The features that each remove the instruction, as MIPS Release 6 removes `addi`.
    #[inline]
    pub const fn excluded_features(&self) -> Features {
        self.excluded
    }

    /// The features that each stand in for some of the required ones.
    #[inline]
    pub const fn substitutes(&self) -> Features {
        self.substitutes
    }

    /// Whether a processor with these features has the instruction.
    #[inline]
    pub const fn is_available(&self, features: Features) -> bool {
        let has_required = features.contains(self.required)
            || features.intersects(self.substitutes)
                && features.union(self.substituted).contains(self.required);
        has_required && !features.intersects(self.excluded)
    }

    /// The flags that hold whatever the operands are.
    #[inline]
    pub const fn flags(&self) -> InstFlags {
        self.flags
    }
}
