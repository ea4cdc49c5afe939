//! The text of each [shape](super::shape) of word, with holes for its registers and its immediate. Every template
//! is cut from the printer's own text.

use mc_core::support::short_decimal;
use mc_core::{InstPrinter, InstrInfo, MCInst, OperandKind, PrintContext, Role, TextBuf};
use target_mips::reg::Gpr;

use super::code::Encoding;
use super::shape::{BRANCH_MAJORS, Holes, RD, RS, RT, may_branch};

/// Up to seven bytes of text, with their length in the last byte.
pub type Piece = [u8; 8];

/// A template's `number` plus the immediate is a code for what goes in that hole.
pub mod code {
    /// Numbers count from here.
    pub const ZERO: i32 = 256;
    /// Distances of targets, in words, count from here.
    pub const HERE: i32 = 1 << 28;
    /// There is no template.
    pub const UNFIT: i32 = i32::MIN;
}

/// What stands before and after a register's name. The first style has no name either.
const STYLES: [(&str, &str); 4] = [("", ""), ("", ", "), ("", ""), ("(", ")")];
const LEADING: u8 = 1;
const LAST: u8 = 2;
const BASE: u8 = 3;

#[derive(Clone, Copy, Default)]
pub struct RegisterHole {
    pub field: u8,
    /// Where the names in its style start in [`Cutter::registers`].
    pub names: u8,
}

/// A line has the head, two registers, a number and another register, any of which may be empty.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Template {
    pub head: [u8; 16],
    pub length: u8,
    /// All ones if it has a number.
    pub number_mask: u8,
    pub registers: [RegisterHole; 3],
    pub number: i32,
    pub shape: u32,
}

impl Template {
    /// No word has this shape.
    pub const NONE: Self = Self {
        head: [0; _],
        length: 0,
        number_mask: 0,
        registers: [RegisterHole { field: 0, names: 0 }; _],
        number: code::UNFIT,
        shape: 0x2400_0001,
    };
}

fn text_of(piece: &Piece) -> &[u8] {
    &piece[..piece[7].into()]
}

/// Makes templates.
pub struct Cutter<'a> {
    encoding: &'a Encoding,
    /// The names of the general registers, by style and number.
    pub registers: [Piece; 256],
    inst: MCInst,
    text: TextBuf,
}

impl<'a> Cutter<'a> {
    pub fn new(encoding: &'a Encoding) -> Option<Self> {
        let mut registers = [[0; 8]; _];
        let mut text = TextBuf::new();
        for (index, piece) in registers.iter_mut().enumerate().take(32 * STYLES.len()).skip(32) {
            let (before, after) = STYLES[index / 32];
            text.clear();
            text.push_str(before);
            encoding
                .printer
                .print_reg(Gpr::new(index as u8 % 32)?.into(), &PrintContext::default(), &mut text)
                .ok()?;
            text.push_str(after);
            piece[..7].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
            piece[7] = text.len() as u8;
        }
        Some(Self { encoding, registers, inst: MCInst::default(), text })
    }

    /// Prints a word of this shape, and takes the text apart from its end.
    pub fn cut(&mut self, mut word: u32, holes: Holes) -> Option<Template> {
        let fields = [RS, RT, RD].into_iter().filter(|field| holes.all >> field & 31 == 31);
        let (mut unseen, mut taken) = (0, 0);
        for (number, field) in (1..).zip(fields.clone()) {
            let is_zero = word >> field & 31 == 0;
            unseen |= u32::from(!is_zero) << field;
            // Different registers tell the fields apart. A branch must keep the order of its own.
            if !is_zero && !BRANCH_MAJORS.contains(&(word >> 26)) {
                word = word & !(31 << field) | number << field;
            }
        }
        let Self { encoding, inst, text, registers } = self;
        text.clear();
        encoding.decoder.decode_word(word, inst).ok()?;
        encoding.printer.print(inst, &PrintContext::default().at(0), text).ok()?;

        let (mut template, mut text) = (Template::NONE, text.as_bytes());
        let mut take_register = |text: &mut &[u8], style: u8| {
            let free = !taken;
            fields.clone().filter(|field| free >> field & 1 != 0).find_map(|field| {
                let name = &registers[usize::from(32 * style) + (word >> field & 31) as usize];
                let rest = text.strip_suffix(text_of(name))?;
                // A coprocessor's register may have the same name.
                let register = Gpr::new((word >> field) as u8 & 31)?.into();
                inst.operands().find(|operand| operand.reg() == Some(register))?;
                *text = rest;
                taken |= 1u32 << field;
                // Two fields of a branch may be the same.
                let equal = fields.clone().filter(|other| (word >> other ^ word >> field) & 31 == 0);
                equal.for_each(|other| unseen &= !(1 << other));
                Some(RegisterHole { field: field as u8, names: 32 * style })
            })
        };
        template.registers[2] =
            take_register(&mut text, BASE).or_else(|| take_register(&mut text, LAST)).unwrap_or_default();
        let length = text.len();
        (text, template.number) = cut_number(text, encoding, inst, (word & holes.immediate) as i32)?;
        if template.number >= code::HERE / 2 && !may_branch(word) {
            return None;
        }
        template.number_mask = if text.len() < length { !0 } else { 0 };
        for index in [1, 0] {
            template.registers[index] = take_register(&mut text, LEADING).unwrap_or_default();
        }
        template.head.get_mut(..text.len())?.copy_from_slice(text);
        template.length = text.len() as u8;
        (unseen == 0 && !self.has_alias_for_repeat(word, holes)).then_some(template)
    }

    /// A shape does not say whether `rd` is the same as another register, and an alias may depend on
    /// that: `div $1, $2` is `div $1, $1, $2`. `word` has a different register in each field.
    fn has_alias_for_repeat(&mut self, word: u32, holes: Holes) -> bool {
        if holes.all >> RD & 31 != 31 || holes.immediate != 0 || word >> RD & 31 == 0 {
            return false;
        }
        let own = self.outline(word);
        let others = [RS, RT].map(|field| word >> field & 31);
        let mut repeats = others.into_iter().filter(|register| *register != 0);
        repeats.any(|register| self.outline(word & !(31 << RD) | register << RD) != own)
    }

    /// The mnemonic of `word` and its number of commas.
    fn outline(&mut self, word: u32) -> Option<(Vec<u8>, usize)> {
        self.text.clear();
        self.encoding.decoder.decode_word(word, &mut self.inst).ok()?;
        self.encoding.printer.print(&self.inst, &PrintContext::default(), &mut self.text).ok()?;
        let text = self.text.as_bytes();
        let mnemonic = text.split(u8::is_ascii_whitespace).next()?;
        Some((mnemonic.to_vec(), text.iter().filter(|byte| **byte == b',').count()))
    }
}

/// Takes off the end of `text` the number or target that `immediate` is part of, and gives its [`code`] without that.
fn cut_number<'t>(
    text: &'t [u8],
    encoding: &Encoding,
    inst: &MCInst,
    immediate: i32,
) -> Option<(&'t [u8], i32)> {
    let last = encoding.subtarget.desc(inst.opcode())?.operands().last();
    let number = inst.operands().filter_map(|operand| i32::try_from(operand.imm()?).ok()).last();
    let (before, operand) =
        text.split_at(text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |blank| blank + 1));
    match last
        .map_or((false, false), |last| (last.kind() == OperandKind::PcRelative, last.role() == Role::Target))
    {
        (false, false) => match number.map(|number| (number, number.wrapping_sub(immediate))) {
            // With no immediate, this is a constant such as a shift's amount.
            Some((number, base))
                if (matches!(base, 0 | 0x8000 | -0x8000) || immediate == 0 && (0..64).contains(&base))
                    && operand == text_of(&short_decimal(number)) =>
            {
                Some((before, code::ZERO + base))
            }
            _ => (immediate == 0).then_some((text, code::ZERO)),
        },
        (true, true) => {
            let distance = number.filter(|distance| distance % 4 == 0 && operand.starts_with(b"0x"))?;
            Some((before, code::HERE + distance / 4 - immediate))
        }
        _ => None,
    }
}
