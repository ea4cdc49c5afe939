//! The encoder: the CPU's choice of a row, rules between operands and byte order, around the kit's.

use mc_core::kit::Notation;
use mc_core::support::Variant;
use mc_core::{Arch, CodeBuf, EncodeError, Encoder, Endian, Fixup, MCInst, Opcode, Operand, SubtargetInfo};

use crate::feature::{COMPRESSED, MIPS16};
use crate::fixup::Fix;
use crate::isa::field::{Field, Look, Mips};
use crate::isa::micro;
use crate::isa::row::{OPERANDS, Row, Rule};
use crate::isa::twins;
use crate::{Abi, Subtarget, isa};

/// An instruction's word, and the operand that is missing from it. A number is a jump's whole address: the word has
/// its low bits, and only layout can tell whether the jump lies in the same region.
pub(crate) type Encoded = (u32, Option<(Fix, Operand)>);

impl Encoder for Subtarget {
    #[inline]
    fn encode(&self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError> {
        let Some(word) = self.packed(inst) else { return self.encode_in_general(inst, out) };
        self.append((word, None), out);
        Ok(())
    }
}

impl Subtarget {
    /// The instruction as a number. Every operand must be a register or a number. Of two
    /// halfwords, the first is the high one. A 16-bit instruction is the high half in microMIPS, and the low one in MIPS16.
    #[inline]
    pub fn encode_word(&self, inst: &MCInst) -> Result<u32, EncodeError> {
        match self.encoded(inst)? {
            (word, None | Some((_, Operand::Imm(_)))) => Ok(word),
            _ => Err(EncodeError::NEEDS_FIXUP),
        }
    }

    /// Refuses operands that have an encoding, but that the manuals forbid: `bltzalc $ra`, or a field of Octeon's
    /// that ends past bit 63. Encoding takes them, so that every word that decodes also encodes.
    #[inline]
    pub fn check_predictable(&self, inst: &MCInst) -> Result<(), EncodeError> {
        let rule = isa::row(inst.opcode()).ok_or(EncodeError::ForeignOpcode)?.traits.predictable;
        if rule == Rule::Any {
            return Ok(());
        }
        let number = |index| match inst.reg(index) {
            Some(reg) => reg.index().into(),
            None => inst.imm(index).unwrap_or(0).clamp(i32::MIN.into(), i32::MAX.into()),
        };
        rule.check(number).map_err(EncodeError::Constraint)
    }

    #[inline(always)]
    pub(crate) fn append(&self, (word, missing): Encoded, out: &mut CodeBuf) {
        if let Some((fix, value)) = missing {
            out.fixups.push(Fixup::new(out.bytes.len(), fix.kind(), value));
        }
        let is_big = self.endian() == Endian::Big;
        if !self.features().intersects(COMPRESSED) {
            let stored = if is_big { word.to_be() } else { word.to_le() };
            return out.bytes.extend_from_slice(&stored.to_ne_bytes());
        }
        let [high, low] = [(word >> 16) as u16, word as u16];
        let halfwords: &[u16] = match self.has(MIPS16) {
            true if high == 0 => &[low],
            false if micro::is_short(word >> 26) => &[high],
            _ => &[high, low],
        };
        for half in halfwords {
            out.bytes.extend_from_slice(&if is_big { half.to_be_bytes() } else { half.to_le_bytes() });
        }
    }

    /// The row that encodes `opcode` on this CPU: its own, or else its twin's.
    #[inline]
    pub(crate) fn available(&self, opcode: Opcode) -> Option<&'static Row> {
        let is_available = |row: &&Row| row.desc.is_available(self.features());
        let twins = || twins::of(opcode, self.features()).iter().filter_map(|twin| self.row(*twin));
        let twin = || twins().find(is_available);
        self.row(opcode).filter(is_available).or_else(twin)
    }

    #[cold]
    fn unavailable(&self, opcode: Opcode) -> EncodeError {
        match self.row(opcode) {
            Some(row) => EncodeError::Unavailable { name: row.mnemonic, needs: self.remedy(&row.desc) },
            None => EncodeError::ForeignOpcode,
        }
    }

    /// The word of an instruction that this CPU has as it is, and whose operands all fit.
    #[inline(always)]
    fn packed(&self, inst: &MCInst) -> Option<u32> {
        let packer = isa::PACKERS.get(inst.opcode().index_in(Arch::Mips))?;
        packer.pack(inst, self.features(), || keeps_rule(inst))
    }

    /// The same for an instruction that this CPU has moved, as Release 6 has `jr` and `mul`.
    fn packed_as_twin(&self, inst: &MCInst) -> Option<u32> {
        if self.row(inst.opcode())?.desc.is_available(self.features()) {
            return None;
        }
        let twin = twins::common(inst.opcode()).first()?;
        isa::PACKERS.get(twin.index_in(Arch::Mips))?.pack(inst, self.features(), || false)
    }

    /// The same for an instruction with one operand that only layout knows.
    fn packed_around_symbol(&self, inst: &MCInst) -> Option<Encoded> {
        let is_symbolic = |variant: &Variant| matches!(variant, Variant::Symbol | Variant::Expr);
        let index = inst.slots().variants.iter().position(is_symbolic)?;
        let field = isa::row(inst.opcode())?.fields.get(index)?;
        let packer = isa::PACKERS.get(inst.opcode().index_in(Arch::Mips))?;
        // The bias is the number that leaves the field's bits 0.
        let word =
            packer.pack_with(inst, Some((index, field.bias.into())), self.features(), || keeps_rule(inst))?;
        Some((word, Some((field.fix?, inst.operand(index)?))))
    }

    #[inline]
    pub(crate) fn encoded(&self, inst: &MCInst) -> Result<Encoded, EncodeError> {
        match self.packed(inst) {
            Some(word) => Ok((word, None)),
            None => self.encoded_in_general(inst),
        }
    }

    #[inline(never)]
    fn encode_in_general(&self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError> {
        let (word, missing) = self.encoded_in_general(inst)?;
        self.append((word, missing.filter(|(_, value)| value.imm().is_none())), out);
        Ok(())
    }

    #[inline(never)]
    fn encoded_in_general(&self, inst: &MCInst) -> Result<Encoded, EncodeError> {
        if let Some(encoded) = self.packed_around_symbol(inst) {
            return Ok(encoded);
        }
        if let Some(word) = self.packed_as_twin(inst) {
            return Ok((word, None));
        }
        let row = self.available(inst.opcode()).ok_or_else(|| self.unavailable(inst.opcode()))?;
        match row.encode(inst, self.features()) {
            Ok(encoding) if row.traits.rule == Rule::Any => Ok((encoding.word, encoding.missing)),
            Ok(encoding) => {
                let word = obeying(row, encoding.word, encoding.numbers).map_err(EncodeError::Constraint)?;
                Ok((word, encoding.missing))
            }
            Err(EncodeError::OutOfRange { .. })
                if let [field @ Field { look: Look::Jump(_), fix: Some(fix), .. }] = row.fields
                    && let Some(address) = inst.imm(0) =>
            {
                Ok((row.bits | self.jump_bits(field, address)?, Some((*fix, address.into()))))
            }
            Err(EncodeError::Unavailable { .. })
                if let Some(field) = row.fields.iter().find(|field| !self.has(field.needs)) =>
            {
                Err(self.reserved(row, field))
            }
            Err(error) => Err(error),
        }
    }

    /// The bits of a jump's field for a whole address, which may be sign-extended.
    fn jump_bits(&self, field: &Field, address: i64) -> Result<u32, EncodeError> {
        let max = u32::MAX.into();
        if self.abi() != Abi::N64 && !(i32::MIN.into()..=max).contains(&address) {
            return Err(EncodeError::OutOfRange { index: 0, min: 0, max });
        }
        let in_region = address & ((1 << (field.width + field.scale)) - 1);
        field.insert(in_region).ok_or(EncodeError::Misaligned { index: 0, multiple: 1 << field.scale })
    }

    /// The error for an operand that is not 0, in a field that this CPU lacks.
    #[cold]
    fn reserved(&self, row: &Row, field: &Field) -> EncodeError {
        let required = row.desc.required_features().union(field.needs);
        let needs = self.remedy(&row.desc.with_features(required, row.desc.excluded_features()));
        let name = match field.class() {
            Some(_) => "a condition code other than 0",
            None => "an operand other than 0",
        };
        EncodeError::Unavailable { name, needs }
    }
}

#[inline(never)]
fn keeps_rule(inst: &MCInst) -> bool {
    isa::row(inst.opcode()).is_some_and(|row| Mips::keeps_rule(row, |index| inst.slots().values[index]))
}

/// `word` in the form that the row's rule asks for. The error states the rule.
fn obeying(row: &Row, mut word: u32, mut numbers: [i64; OPERANDS]) -> Result<u32, &'static str> {
    let [first, second, ..] = numbers;
    let is_reversed = match row.traits.rule {
        Rule::Ascending => first > second,
        Rule::Descending => first < second,
        _ => false,
    };
    if is_reversed {
        numbers.swap(0, 1);
        let difference = (first ^ second) as u32;
        word ^= row.fields[0].place(difference) | row.fields[1].place(difference);
    }
    if let Rule::SharesBits(one, other) = row.traits.rule
        && let [one, other] = [one, other].map(usize::from)
        && let (Some(own), Some(others)) = (row.fields[one].choices, row.fields[other].choices)
    {
        let place =
            own.values.iter().zip(others.values).position(|pair| pair == (&numbers[one], &numbers[other]));
        let place = place.ok_or(match row.fields[one].look {
            Look::Ranges => "a register cannot be both an argument and static",
            _ => "the destinations must be $4 and one of $5, $6, $7, $21 and $22, or two of $5, $6 and $7 in order",
        })?;
        word = word & !row.fields[one].mask() | row.fields[one].place(place as u32);
    }
    row.traits.rule.check(|index| numbers[index])?;
    Ok(word)
}
