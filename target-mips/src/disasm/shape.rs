//! The [shapes](mc_disasm::shape) of standard words, made from the rows. The decoder gives a word's row, and the
//! row's fields give its operands.

use mc_core::{Arch, Decoder, Endian, MCInst, Operand, PieceKind, PrintError, TextBuf};
use mc_disasm::shape::{Shapes, Stencil, Word};

use super::encoding::Encoding;
use crate::isa::field::{Field, Look};
use crate::isa::row::Row;
use crate::reg::Class;
use crate::{PrintOptions, Subtarget};

/// Aliases and queries may ask whether a register is `$zero`, `$ra` or the same as another, and a number's sign.
/// That gives each row this many shapes at most.
const ROW_SHAPES: usize = 3 * 5 * 5 * SIGNS;
const SIGNS: usize = 3;

/// For each three registers, a number that says which of them are `$zero`, `$ra` and the same.
static RELATIONS: [u8; 1 << 15] = {
    /// 0 and 1 are those two, and the others count up as they first appear.
    const fn kind(register: usize, earlier: [usize; 2]) -> usize {
        match register {
            0 => 0,
            31 => 1,
            _ if register == earlier[0] => 2,
            _ if register == earlier[1] => 3,
            _ => 4,
        }
    }
    let mut relations = [0; _];
    let mut index = 0;
    while index < relations.len() {
        let [first, second, third] = [index >> 10, index >> 5 & 31, index & 31];
        let kinds = [kind(first, [first, 0]), kind(second, [first, 0]), kind(third, [first, second])];
        relations[index] = (25 * kinds[0] + 5 * kinds[1] + kinds[2]) as u8;
        index += 1;
    }
    relations
};

/// Where the operands of one row lie.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Places {
    /// The number's bits are flipped by `sign` and multiplied by `unit`, and then count from `lowest`.
    number_mask: u32,
    sign: u32,
    unit: u32,
    lowest: i32,
    number_shift: u8,
    register_shifts: [u8; 3],
    register_masks: [u8; 3],
    /// It starts at 1, as 0 means that the row has no shapes.
    ordinal: u16,
}

/// The shapes of one processor.
pub struct RowShapes {
    /// By opcode.
    places: Vec<Places>,
    /// By ordinal, the look of the row's last operand.
    looks: Vec<Look>,
    is_big: bool,
}

impl Places {
    /// `None` unless the row has at most three plain operands, of which at most one is a number.
    fn of(row: &Row) -> Option<Self> {
        let mut places = Self::default();
        let is_plain = |field: &Field| field.runs.is_empty() && field.choices.is_none() && !field.is_end;
        if row.fields.len() > 3 || !row.fields.iter().all(is_plain) {
            return None;
        }
        for (index, field) in row.fields.iter().enumerate() {
            let mask = (1 << field.width) - 1;
            let is_target = matches!(field.look, Look::Branch | Look::Jump(_));
            if field.class().is_some() && field.range() == (0, mask.into()) && mask < 32 {
                places.register_shifts[index] = field.shift;
                places.register_masks[index] = mask as u8;
            } else if (is_target || matches!(field.look, Look::Number | Look::Literal)) && places.unit == 0 {
                places.number_shift = field.shift;
                places.number_mask = mask;
                places.sign = if field.signed { 1 << (field.width - 1) } else { 0 };
                places.unit = 1 << field.scale;
                places.lowest = field.range().0.try_into().ok()?;
            } else {
                return None;
            }
        }
        Some(places)
    }
}

impl RowShapes {
    pub fn new(subtarget: &Subtarget) -> Self {
        let mut shapes =
            Self { places: Vec::new(), looks: vec![Look::Number], is_big: subtarget.endian() == Endian::Big };
        for (opcode, row) in subtarget.rows() {
            let Some(places) = Places::of(row) else { continue };
            shapes.places.resize(opcode.index_in(Arch::Mips), Places::default());
            shapes.places.push(Places { ordinal: shapes.looks.len() as u16, ..places });
            shapes.looks.push(row.fields.last().map_or(Look::Number, |field| field.look));
        }
        shapes
    }
}

impl Shapes for Encoding {
    fn count(&self) -> usize {
        self.shapes.looks.len() * ROW_SHAPES
    }

    #[inline(always)]
    fn split(&self, bytes: [u8; 4]) -> Option<Word> {
        let word = if self.shapes.is_big { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) };
        let places = self.shapes.places.get(self.decoder.opcode_of(word)?.index_in(Arch::Mips))?;
        if places.ordinal == 0 {
            return None;
        }
        let register = |index: usize| {
            word.wrapping_shr(places.register_shifts[index].into()) as u8 & places.register_masks[index]
        };
        let registers = [register(0), register(1), register(2)];
        let bits = word.wrapping_shr(places.number_shift.into()) & places.number_mask;
        let number = places.lowest.wrapping_add_unsigned((bits ^ places.sign) * places.unit);
        let [first, second, third] = registers.map(usize::from);
        let relation = usize::from(RELATIONS[(first << 10 | second << 5 | third) % RELATIONS.len()]);
        let within_row = relation * SIGNS + (number.signum() + 1) as usize;
        Some(Word { shape: usize::from(places.ordinal) * ROW_SHAPES + within_row, registers, number })
    }

    #[inline]
    fn target(&self, word: &Word, address: u64) -> u64 {
        self.subtarget.destination(self.shapes.looks[word.shape / ROW_SHAPES], word.number.into(), address)
    }

    fn stencil(&self, bytes: [u8; 4], has_address: bool) -> Option<Stencil> {
        let mut inst = MCInst::default();
        self.decoder.decode(&bytes, &mut inst).ok()?;
        let push_hole = |index: usize, field: &Field, operand: Operand, out: &mut TextBuf| {
            let is_target = matches!(field.look, Look::Branch | Look::Jump(_));
            let (kind, prefix, hole) = match operand {
                Operand::Reg(_) => (PieceKind::Register, "", Stencil::REGISTERS[index]),
                _ if is_target && has_address => (PieceKind::Address, "0x", Stencil::TARGET),
                Operand::Imm(value) if !self.options.contains(PrintOptions::HEX_IMMEDIATES) => {
                    (PieceKind::Number, self.printer.number_prefix(field.look, value), Stencil::NUMBER)
                }
                _ => return Err(PrintError::WrongOperand),
            };
            out.piece(kind, |out| {
                out.push_str(prefix);
                out.push(hole);
            });
            Ok(())
        };
        let mut text = TextBuf::with_pieces();
        self.printer.print_with(&inst, &mut text, push_hole).ok()?;
        // Any other register may stand for a pair, or be known in JSON by another name.
        let has_same_queries =
            inst.operands().filter_map(Operand::reg).all(|reg| reg.class() == Class::Gpr.id());
        let reaches_one = self.subtarget.row(inst.opcode())?.traits.reach == 1;
        Some(Stencil { inst, text, has_same_queries: has_same_queries && reaches_one })
    }
}
