//! The text of each shape of word, with a hole for its immediate. Most lines of a long listing are
//! then neither decoded nor printed. Every template is cut from the printer's own text.

use mc_core::support::Burst;
use mc_core::{Decoder, InstPrinter, InstrInfo, MCInst, OperandKind, PrintContext, Role, TextBuf};

use super::code::Encoding;
use super::shape::{BATCH, Memo};
use crate::dis::machine::{Shortcut, Written};

const ROOM: usize = 21;
/// Where in a template's text the base register is kept.
const TAIL: usize = ROOM - "($zero)".len();

const NEGATIVES: i32 = 256;
/// The text of the commonest numbers, from minus [`NEGATIVES`] on, with its length in the last byte.
static SMALL: [[u8; 8]; 1536] = {
    let (mut table, mut place) = ([[b'-'; 8]; 1536], 0);
    while place < table.len() {
        let number = place as i32 - NEGATIVES;
        let (mut rest, sign) = (number.unsigned_abs(), (number < 0) as usize);
        let mut end = sign + 1 + if rest == 0 { 0 } else { rest.ilog10() as usize };
        table[place][7] = end as u8;
        while end > sign {
            (table[place][end - 1], rest, end) = (b'0' + (rest % 10) as u8, rest / 10, end - 1);
        }
        place += 1;
    }
    table
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Hole {
    None = 0,
    /// `base` plus the immediate, in decimal.
    Number = 1,
    /// The address plus `base` plus four times the immediate, in hexadecimal.
    Target,
    /// There is no template.
    #[default]
    Unfit,
}

#[derive(Clone, Copy, Default)]
struct Template {
    base: i32,
    text: [u8; ROOM],
    /// How much of `text` goes before the hole, and how much from [`TAIL`] on goes after it.
    before: u8,
    after: u8,
    hole: Hole,
}

impl Template {
    fn new(before: &[u8], hole: Hole, base: i32, after: &[u8]) -> Option<Self> {
        let mut text = [0; ROOM];
        let (head, tail) = text.split_at_mut(if after.is_empty() { ROOM } else { TAIL });
        head.get_mut(..before.len())?.copy_from_slice(before);
        tail.get_mut(..after.len())?.copy_from_slice(after);
        Some(Self { base, text, before: before.len() as u8, after: after.len() as u8, hole })
    }
}

struct Maker<'a> {
    encoding: &'a Encoding,
    inst: MCInst,
    text: TextBuf,
}

impl Maker<'_> {
    #[inline(never)]
    fn make(&mut self, word: [u8; 4], immediate: i32, address: u64) -> Option<Template> {
        let Self { encoding, inst, text } = self;
        text.clear();
        encoding.decoder.decode(&word, inst).ok()?;
        encoding.printer.print(inst, &PrintContext::default().at(address), text).ok()?;
        let text = text.as_bytes();
        // An immediate or a target is in the last operand.
        let last_operand = || Some(text.split_at(text.iter().rposition(u8::is_ascii_whitespace)? + 1));
        // Most shapes that are new have only registers, and need no look at their descriptors.
        let is_number =
            inst.operand(inst.operand_count().wrapping_sub(1)).is_some_and(|operand| operand.imm().is_some());
        let last = if is_number { encoding.subtarget.desc(inst.opcode())?.operands().last() } else { None };
        match last.map_or((false, false), |last| {
            (last.kind() == OperandKind::PcRelative, last.role() == Role::Target)
        }) {
            (false, false) if immediate == 0 => Template::new(text, Hole::None, 0, b""),
            (false, false) => {
                let (before, operand) = last_operand()?;
                let (number, after) =
                    operand.split_at(operand.iter().position(|byte| *byte == b'(').unwrap_or(operand.len()));
                let base = str::from_utf8(number).ok()?.parse::<i32>().ok()?.checked_sub(immediate)?;
                Template::new(before, Hole::Number, base, after)
                    .filter(|_| matches!(base, 0 | 0x8000 | -0x8000))
            }
            (true, true) => {
                let distance = i32::try_from(inst.operands().last()?.imm()?).ok()?;
                let (before, _) = last_operand().filter(|(_, target)| target.starts_with(b"0x"))?;
                Template::new(before, Hole::Target, distance - 4 * immediate, b"")
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct HalfLine;

pub struct Templates<'a> {
    memo: Memo<Template, HalfLine>,
    maker: Maker<'a>,
    /// What addresses wrap to.
    mask: u64,
}

impl<'a> Templates<'a> {
    pub fn new(encoding: &'a Encoding, address_bits: u32, code_size: usize) -> Option<Self> {
        let maker = Maker { encoding, inst: MCInst::default(), text: TextBuf::new() };
        Some(Self {
            memo: Memo::new(code_size, encoding.subtarget.endian())?,
            maker,
            mask: u64::MAX >> (64 - address_bits),
        })
    }
}

impl Shortcut for Templates<'_> {
    const BATCH: usize = BATCH;

    #[inline(always)]
    fn prepare(&mut self, words: &[[u8; 4]]) {
        self.memo.prepare(words);
    }

    #[inline(always)]
    fn push(&mut self, index: usize, word: &[u8; 4], address: u64, out: &mut Burst<'_>) -> Written {
        let (template, immediate) =
            self.memo.get(index, |immediate| self.maker.make(*word, immediate, address).unwrap_or_default());
        out.partial(&template.text, template.before);
        match template.hole {
            Hole::None | Hole::Number => {
                let number = template.base + immediate;
                match SMALL.get(number.wrapping_add(NEGATIVES) as usize) {
                    Some(digits) => out.partial(digits, digits[7] & (template.hole as u8).wrapping_neg()),
                    None => {
                        out.text_if(number < 0, b"-");
                        out.short_if(true, number.unsigned_abs());
                    }
                }
                out.partial::<{ ROOM - TAIL }>(template.text.last_chunk().unwrap_or(&[0; _]), template.after);
                Written::Plain
            }
            Hole::Target => {
                let target = address.wrapping_add_signed((template.base + 4 * immediate).into()) & self.mask;
                out.text(b"0x");
                out.hex(target, 1);
                Written::Branch(target)
            }
            Hole::Unfit => Written::Nothing,
        }
    }
}
