//! The text of each shape of word, with a hole for its immediate. Most lines of a long listing are
//! then neither decoded nor printed. Every template is cut from the printer's own text.

use mc_core::support::Burst;
use mc_core::{Endian, InstPrinter, InstrInfo, MCInst, OperandKind, PrintContext, Role, TextBuf};

use super::code::{Encoding, word_of};
use super::shape::{Memo, Split};
use crate::dis::machine::{Shortcut, Written};

const ROOM: usize = 21;
/// Where in a template's text the base register is kept.
const TAIL: usize = ROOM - "($zero)".len();

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Hole {
    None,
    /// `base` plus the immediate, in decimal.
    Number,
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
    fn make(&mut self, word: u32, address: u64) -> Option<Template> {
        let Self { encoding, inst, text } = self;
        text.clear();
        encoding.decoder.decode_word(word, inst).ok()?;
        encoding.printer.print(inst, &PrintContext::default().at(address), text).ok()?;
        let (text, immediate) = (text.as_bytes(), Split::of(word).immediate as i32);
        // An immediate or a target is in the last operand.
        let last_operand = || Some(text.split_at(text.iter().rposition(u8::is_ascii_whitespace)? + 1));
        let last = encoding.subtarget.desc(inst.opcode())?.operands().last();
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
    endian: Endian,
    /// What addresses wrap to.
    mask: u64,
}

impl<'a> Templates<'a> {
    pub fn new(encoding: &'a Encoding, address_bits: u32, code_size: usize) -> Self {
        let maker = Maker { encoding, inst: MCInst::default(), text: TextBuf::new() };
        Self {
            memo: Memo::new(code_size),
            maker,
            endian: encoding.subtarget.endian(),
            mask: u64::MAX >> (64 - address_bits),
        }
    }
}

impl Shortcut for Templates<'_> {
    #[inline(always)]
    fn prepare(&self, words: &[[u8; 4]]) {
        self.memo.prefetch(words.iter().map(|word| word_of(*word, self.endian)));
    }

    #[inline(always)]
    fn push(&mut self, bytes: [u8; 4], address: u64, out: &mut Burst<'_>) -> Written {
        let word = word_of(bytes, self.endian);
        let split = Split::of(word);
        let template = self.memo.get(split, || self.maker.make(word, address).unwrap_or_default());
        out.partial(&template.text, template.before);
        match template.hole {
            Hole::None | Hole::Number => {
                let number = template.base + split.immediate as i32;
                out.text_if(number < 0, b"-");
                out.short_if(template.hole == Hole::Number, number.unsigned_abs());
                out.partial::<{ ROOM - TAIL }>(template.text.last_chunk().unwrap_or(&[0; _]), template.after);
                Written::Plain
            }
            Hole::Target => {
                let target = address.wrapping_add_signed((template.base + 4 * split.immediate as i32).into())
                    & self.mask;
                out.text(b"0x");
                out.hex(target, 1);
                Written::Branch(target)
            }
            Hole::Unfit => Written::Nothing,
        }
    }
}
