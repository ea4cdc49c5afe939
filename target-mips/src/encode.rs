//! The encoder.

use mc_core::support::{INLINE, Variant};
use mc_core::{CodeBuf, EncodeError, Encoder, Endian, Fixup, InstFlags, MCInst, Operand, SubtargetInfo};

use crate::feature::MICROMIPS;
use crate::fixup::Fix;
use crate::isa::field::{Field, Look};
use crate::isa::micro::{self, FIRST, SECOND};
use crate::isa::row::{OPERANDS, Row, Rule};
use crate::{Abi, Subtarget, isa};

/// An instruction's word, and the operand that is missing from it. A number is a jump's whole address: the word has
/// its low bits, and only layout can tell whether the jump lies in the same region.
pub(crate) type Encoded = (u32, Option<(Fix, Operand)>);

impl Encoder for Subtarget {
    #[inline]
    fn encode(&self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError> {
        let (word, missing) = self.encoded(inst)?;
        self.append((word, missing.filter(|(_, value)| value.imm().is_none())), out);
        Ok(())
    }
}

impl Subtarget {
    /// The instruction as a number. Every operand must be a register or a number. In microMIPS, the
    /// first halfword is the high one, and a 16-bit instruction leaves the low one 0.
    #[inline]
    pub fn encode_word(&self, inst: &MCInst) -> Result<u32, EncodeError> {
        match self.encoded(inst)? {
            (word, None | Some((_, Operand::Imm(_)))) => Ok(word),
            _ => Err(EncodeError::Constraint("a symbolic operand needs a fixup, which only `encode` gives")),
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
        let mut numbers = [0; OPERANDS];
        for (number, operand) in numbers.iter_mut().zip(inst.operands()) {
            *number = match operand {
                Operand::Reg(reg) => reg.index().into(),
                _ => operand.imm().unwrap_or(0).clamp(i32::MIN.into(), i32::MAX.into()),
            };
        }
        rule.check(&numbers).map_err(EncodeError::Constraint)
    }

    #[inline(always)]
    pub(crate) fn append(&self, (word, missing): Encoded, out: &mut CodeBuf) {
        if let Some((fix, value)) = missing {
            out.fixups.push(Fixup::new(out.bytes.len(), fix.kind(), value));
        }
        let is_micro = self.has(MICROMIPS);
        out.bytes.extend_from_slice(&match self.endian() {
            Endian::Big => word.to_be_bytes(),
            Endian::Little if is_micro => word.rotate_left(16).to_le_bytes(),
            Endian::Little => word.to_le_bytes(),
        });
        if is_micro && micro::is_short(word >> 26) {
            out.bytes.truncate(out.bytes.len() - 2);
        }
    }

    /// The row that encodes `row`'s instruction on this CPU.
    #[inline]
    pub(crate) fn available(&self, row: &'static Row) -> Result<&'static Row, EncodeError> {
        if row.desc.is_available(self.features()) { Ok(row) } else { self.counterpart(row) }
    }

    /// Release 6 moved some instructions and kept their operands.
    #[cold]
    fn counterpart(&self, row: &'static Row) -> Result<&'static Row, EncodeError> {
        let shape = |row: &'static Row| row.fields.iter().map(Field::class);
        let has_slot = |row: &Row| row.desc.flags().contains(InstFlags::DELAY_SLOT);
        let is_same = |other: &&'static Row| {
            other.mnemonic == row.mnemonic
                && other.desc.size() == row.desc.size()
                && has_slot(other) == has_slot(row)
                && shape(other).eq(shape(row))
        };
        let unavailable = || EncodeError::Unavailable { name: row.mnemonic, needs: self.remedy(&row.desc) };
        self.rows().map(|(_, other)| other).find(is_same).ok_or_else(unavailable)
    }

    #[inline]
    pub(crate) fn encoded(&self, inst: &MCInst) -> Result<Encoded, EncodeError> {
        let row = self.available(self.row(inst.opcode()).ok_or(EncodeError::ForeignOpcode)?)?;
        if inst.operand_count() != row.fields.len() {
            return Err(EncodeError::OperandCount { expected: row.fields.len() as u8 });
        }
        let (mut word, mut numbers, mut missing, slots) = (row.bits, [0; OPERANDS], None, inst.slots());
        for (index, field) in row.fields.iter().enumerate().take(OPERANDS) {
            let (given, value) = match index {
                ..INLINE => (slots.variants[index], slots.values[index]),
                _ => inst.operand(index).map_or((Variant::Absent, 0), Operand::split),
            };
            let (variant, zero) = field.stored_zero();
            let number = value.wrapping_sub(zero) as i64;
            let stored = if field.is_end { number.saturating_add(numbers[index - 1]) } else { number };
            match field.insert(stored).filter(|_| given == variant && (number == 0 || self.has(field.needs)))
            {
                Some(bits) => (word, numbers[index]) = (word | bits, number),
                None => {
                    let (bits, fixup) = self.symbolic(row, inst, index, &numbers)?;
                    word |= bits;
                    missing = Some(fixup);
                }
            }
        }
        if row.traits.rule != Rule::Any {
            word = obeying(row, word, numbers).map_err(EncodeError::Constraint)?;
        }
        Ok((word, missing))
    }

    /// The bits of a jump's field for a whole address, which may be sign-extended.
    fn jump_bits(&self, field: &Field, address: i64, index: u8) -> Result<u32, EncodeError> {
        let (min, max) = (i32::MIN.into(), u32::MAX.into());
        if self.abi() != Abi::N64 && !(min..=max).contains(&address) {
            return Err(EncodeError::OutOfRange { index, min: 0, max });
        }
        let in_region = address & ((1 << (field.width + field.scale)) - 1);
        field.insert(in_region).ok_or(EncodeError::Misaligned { index, multiple: 1 << field.scale })
    }

    /// The known bits and the fixup for an operand that is no number that fits, or else what is wrong with it.
    #[inline(never)]
    fn symbolic(
        &self,
        row: &Row,
        inst: &MCInst,
        place: usize,
        numbers: &[i64; OPERANDS],
    ) -> Result<(u32, (Fix, Operand)), EncodeError> {
        let (field, operand, index) =
            (&row.fields[place], inst.operand(place).unwrap_or(Operand::Absent), place as u8);
        let wrong = |expected| Err(EncodeError::WrongOperand { index, expected });
        let start = if field.is_end { numbers[place - 1] } else { 0 };
        let (min, max) =
            ((field.range().0 - start).max(if field.is_end { 1 } else { i64::MIN }), field.range().1 - start);
        match (operand, field.class(), field.fix) {
            (Operand::Symbol(_) | Operand::Expr(_), _, Some(fix)) => Ok((0, (fix, operand))),
            (Operand::Imm(address), _, Some(fix)) if matches!(field.look, Look::Jump(_)) => {
                Ok((self.jump_bits(field, address, index)?, (fix, operand)))
            }
            _ if let Some(choices) = field.choices => wrong(choices.wanted),
            (Operand::Reg(reg), Some(class), _)
                if reg.class() != class.id() || reg.index() >= class.count() =>
            {
                wrong(class.names().1)
            }
            (Operand::Imm(number), None, _) if !(min..=max).contains(&number) => {
                Err(EncodeError::OutOfRange { index, min, max })
            }
            (Operand::Imm(_), None, _) if field.scale != 0 => {
                Err(EncodeError::Misaligned { index, multiple: 1 << field.scale })
            }
            (Operand::Reg(_), Some(_), _) | (Operand::Imm(_), None, _) => {
                let needs = self.remedy(&row.desc.with_features(
                    row.desc.required_features().union(field.needs),
                    row.desc.excluded_features(),
                ));
                Err(EncodeError::Unavailable {
                    name: if field.class().is_some() {
                        "a condition code other than 0"
                    } else {
                        "an operand other than 0"
                    },
                    needs,
                })
            }
            (_, Some(class), _) => wrong(class.names().1),
            (_, None, None) => wrong("a number that is known by now"),
            (_, None, Some(_)) => wrong("a number or a symbol"),
        }
    }
}

/// `word` in the form that the row's rule asks for. The error states the rule.
fn obeying(row: &Row, mut word: u32, mut numbers: [i64; OPERANDS]) -> Result<u32, &'static str> {
    let [first, second, ..] = numbers;
    match row.traits.rule {
        rule @ (Rule::Ascending | Rule::Descending) if (first > second) == (rule == Rule::Ascending) => {
            numbers.swap(0, 1);
            word ^= ((first ^ second) << 21 | (first ^ second) << 16) as u32;
        }
        Rule::MovePair => {
            let place = FIRST.values.iter().zip(SECOND.values).position(|pair| pair == (&first, &second));
            let place = place.ok_or("the destinations must be $4 and one of $5, $6, $7, $21 and $22, or two of $5, $6 and $7 in order")?;
            word = word & !row.fields[0].mask() | (place as u32) << row.fields[0].shift;
        }
        _ => {}
    }
    row.traits.rule.check(&numbers).map(|()| word)
}
