//! The encoder.

use mc_core::support::INLINE;
use mc_core::{CodeBuf, EncodeError, Encoder, Endian, Fixup, MCInst, Operand, SubtargetInfo};

use crate::Subtarget;
use crate::fixup::Fix;
use crate::isa;
use crate::isa::field::Field;
use crate::isa::row::{Row, Rule};

/// Encodes the instructions of one CPU.
#[derive(Clone, Copy, Debug)]
pub struct MipsEncoder(Subtarget);

/// An instruction's word, and the operand that is missing from it.
pub(crate) type Encoded = (u32, Option<(Fix, Operand)>);

impl MipsEncoder {
    /// An encoder for exactly the instructions that `subtarget` has.
    pub fn new(subtarget: &Subtarget) -> Self {
        Self(*subtarget)
    }

    /// The instruction as a number. Every operand must be a register or a number.
    #[inline]
    pub fn encode_word(&self, inst: &MCInst) -> Result<u32, EncodeError> {
        match self.0.encode(inst)? {
            (word, None) => Ok(word),
            _ => Err(EncodeError::Constraint("a symbolic operand needs a fixup, which only `encode` gives")),
        }
    }
}

impl Encoder for MipsEncoder {
    #[inline]
    fn encode(&self, inst: &MCInst, out: &mut CodeBuf) -> Result<(), EncodeError> {
        self.0.encode(inst).map(|encoded| self.0.append(encoded, out))
    }
}

impl Subtarget {
    #[inline]
    pub(crate) fn append(&self, (word, missing): Encoded, out: &mut CodeBuf) {
        if let Some((fix, value)) = missing {
            out.fixups.push(Fixup::new(out.bytes.len(), fix.kind(), value));
        }
        out.bytes.extend_from_slice(&if self.endian() == Endian::Big {
            word.to_be_bytes()
        } else {
            word.to_le_bytes()
        });
    }

    /// The row that encodes `row`'s instruction on this CPU.
    #[inline]
    pub(crate) fn available(&self, row: &'static Row) -> Result<&'static Row, EncodeError> {
        if row.desc.is_available(self.features()) { Ok(row) } else { self.counterpart(row) }
    }

    /// Release 6 moved some instructions and kept their operands.
    #[cold]
    fn counterpart(&self, row: &'static Row) -> Result<&'static Row, EncodeError> {
        let classes = |row: &'static Row| row.fields.iter().map(Field::class);
        let mut rows = isa::all()
            .map(|(_, other)| other)
            .filter(|other| other.mnemonic == row.mnemonic && classes(other).eq(classes(row)));
        let unavailable = || EncodeError::Unavailable { name: row.mnemonic, needs: self.remedy(&row.desc) };
        rows.find(|other| other.desc.is_available(self.features())).ok_or_else(unavailable)
    }

    #[inline]
    pub(crate) fn encode(&self, inst: &MCInst) -> Result<Encoded, EncodeError> {
        let row = self.available(isa::row(inst.opcode()).ok_or(EncodeError::ForeignOpcode)?)?;
        if inst.operand_count() != row.fields.len() {
            return Err(EncodeError::OperandCount { expected: row.fields.len() as u8 });
        }
        let (mut word, mut numbers, mut missing) = (row.bits, [0; INLINE], None);
        for (index, field) in row.fields.iter().enumerate().take(INLINE) {
            let ((variant, zero), slots) = (field.stored_zero(), inst.slots());
            let number = slots.values[index].wrapping_sub(zero) as i64;
            let stored = if field.is_end { number.saturating_add(numbers[index - 1]) } else { number };
            match field
                .insert(stored)
                .filter(|_| slots.variants[index] == variant && (number == 0 || self.has(field.needs)))
            {
                Some(bits) => (word, numbers[index]) = (word | bits, number),
                None => missing = Some(self.symbolic(row, inst, index, &numbers)?),
            }
        }
        if row.traits.rule != Rule::Any {
            let [first, second, ..] = numbers;
            if (row.traits.rule == Rule::Ascending && first > second)
                || (row.traits.rule == Rule::Descending && first < second)
            {
                numbers.swap(0, 1);
                word ^= ((first ^ second) << 21 | (first ^ second) << 16) as u32;
            }
            row.traits.rule.check(numbers).map_err(EncodeError::Constraint)?;
        }
        Ok((word, missing))
    }

    /// The fixup for an operand that is no number that fits, or else what is wrong with it.
    #[inline(never)]
    fn symbolic(
        &self,
        row: &Row,
        inst: &MCInst,
        place: usize,
        numbers: &[i64; INLINE],
    ) -> Result<(Fix, Operand), EncodeError> {
        let (field, operand, index) =
            (&row.fields[place], inst.operand(place).unwrap_or(Operand::Absent), place as u8);
        let wrong = |expected| Err(EncodeError::WrongOperand { index, expected });
        let start = if field.is_end { numbers[place - 1] } else { 0 };
        let (min, max) =
            ((field.range().0 - start).max(if field.is_end { 1 } else { i64::MIN }), field.range().1 - start);
        match (operand, field.class(), field.fix) {
            (Operand::Symbol(_) | Operand::Expr(_), _, Some(fix)) => Ok((fix, operand)),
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
