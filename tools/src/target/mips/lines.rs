//! Writing the lines of a long listing from [templates](super::template). Most are then neither decoded nor printed.

use std::hint::cold_path;

use mc_core::support::short_decimal;
use mc_core::{Endian, TextBuf};

use super::code::{Disassembler, Encoding};
use super::shape::{Shapes, may_branch};
use super::template::{Cutter, Piece, RegisterHole, Template, code};
use crate::dis::shortcut::{Page, Shortcut, WordLines, Written};

/// Templates have to be learned first, which less code than this does not repay.
const LEAST_CODE: usize = 8 << 10;
const ENTRIES: usize = 2048;
const NUMBERS: usize = 1024;
/// Room for a line whatever the lengths of its pieces say, so that no copy needs a check.
const WINDOW: usize = 2048;

/// `None` for too little code.
pub fn shortcut(
    encoding: &Encoding,
    address_bits: u32,
    code_size: usize,
) -> Option<Box<dyn Shortcut<Disassembler> + '_>> {
    let cutter = (code_size >= LEAST_CODE).then(|| Cutter::new(encoding))??;
    Some(match encoding.subtarget.endian() {
        Endian::Big => Templates::<true>::new(cutter, address_bits),
        Endian::Little => Templates::<false>::new(cutter, address_bits),
    })
}

/// The tables lie together, so that one pointer serves for all.
struct Templates<'a, const IS_BIG: bool> {
    /// The last one for each of some shapes.
    templates: [Template; ENTRIES],
    shapes: Shapes,
    /// The commonest, by code.
    numbers: [Piece; NUMBERS],
    cutter: Cutter<'a>,
    /// What addresses wrap to.
    mask: u64,
}

impl<'a, const IS_BIG: bool> Templates<'a, IS_BIG> {
    fn new(cutter: Cutter<'a>, address_bits: u32) -> Box<Self> {
        let (templates, mask) = ([Template::NONE; _], u64::MAX >> (64 - address_bits));
        let mut new = Box::new(Self { templates, shapes: Shapes::ALL, numbers: [[0; _]; _], cutter, mask });
        for (code, piece) in (0..).zip(&mut new.numbers) {
            *piece = short_decimal(code - code::ZERO);
        }
        new
    }

    #[cold]
    #[inline(never)]
    fn learn(&mut self, word: u32, place: usize) {
        let (shape, holes) = self.shapes.split(word);
        self.templates[place] = Template { shape, ..self.cutter.cut(word, holes).unwrap_or(Template::NONE) };
    }
}

impl<const IS_BIG: bool> WordLines for Templates<'_, IS_BIG> {
    #[inline(always)]
    fn push(&mut self, bytes: &[u8; 4], page: &Page, address: u64, text: &mut TextBuf) -> Written {
        let word = if IS_BIG { u32::from_be_bytes(*bytes) } else { u32::from_le_bytes(*bytes) };
        let (shape, holes) = self.shapes.split(word);
        let place = (shape.wrapping_mul(0x9e37_79b1) >> (32 - ENTRIES.ilog2())) as usize;
        if self.templates[place].shape != shape {
            self.learn(word, place);
        }
        let template = &self.templates[place];
        let code = template.number + (word & holes.immediate) as i32;
        text.fill::<WINDOW, _>(
            #[inline(always)]
            |line| {
                let mut end = page.write(address as u8, bytes, line);
                line[end..][..template.head.len()].copy_from_slice(&template.head);
                end += usize::from(template.length);
                let mut push = |piece: &Piece, mask: u8| {
                    line[end..][..8].copy_from_slice(piece);
                    end += usize::from(piece[7] & mask);
                };
                let register = |index: usize| {
                    let RegisterHole { field, names } = template.registers[index];
                    &self.cutter.registers[usize::from(word.wrapping_shr(field.into()) as u8 & 31 | names)]
                };
                push(register(0), !0);
                push(register(1), !0);
                // The word alone tells most cases apart, long before its template has been loaded.
                if may_branch(word) && code >= code::HERE / 2 {
                    let target = address.wrapping_add_signed(4 * i64::from(code - code::HERE));
                    return (end + 1, Written::Branch(target & self.mask));
                }
                let with_sign = 2 * holes.immediate;
                let is_small = word.wrapping_add(code::ZERO as u32) & with_sign < NUMBERS as u32;
                let computed = || (code > code::UNFIT / 2).then(|| short_decimal(code - code::ZERO));
                let number = if is_small {
                    self.numbers.get(code as u32 as usize).copied().or_else(|| {
                        cold_path();
                        computed()
                    })
                } else {
                    computed()
                };
                let Some(number) = number else { return (end + 1, Written::Columns) };
                push(&number, template.number_mask);
                push(register(2), !0);
                line[end] = b'\n';
                (end + 1, Written::Whole)
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use mc_core::{InstPrinter, MCInst, PrintContext, SubtargetInfo};
    use target_mips::{PrintOptions, Subtarget};

    use super::super::shape::{RD, RS, RT};
    use super::*;

    const ADDRESS: u64 = 0x1000_0000;

    /// Holds the lines of `words` against the printer's, and returns how many came from a template.
    fn check(encoding: &Encoding, words: impl Iterator<Item = u32>) -> usize {
        let mut templates = Templates::<true>::new(Cutter::new(encoding).unwrap(), 32);
        let page = Page::of(ADDRESS, 8);
        let cx = PrintContext::default().at(ADDRESS);
        let mut inst = MCInst::default();
        let mut line = TextBuf::new();
        let mut expected = TextBuf::new();
        let mut fitted = 0;
        for word in words {
            line.clear();
            let written = templates.push(&word.to_be_bytes(), &page, ADDRESS, &mut line);
            line.truncate(line.len() - 1);
            match written {
                Written::Columns => {
                    assert_eq!(line.len(), 25, "{word:#010x}");
                    continue;
                }
                Written::Whole => {}
                Written::Branch(target) => line.push_str(&format!("{target:#x}")),
            }
            let cpu = encoding.subtarget.cpu();
            assert_eq!(encoding.decoder.decode_word(word, &mut inst), Ok(()), "{cpu} {word:#010x}");
            expected.clear();
            encoding.printer.print(&inst, &cx, &mut expected).unwrap();
            assert!(
                &line.as_bytes()[25..] == expected.as_bytes(),
                "{cpu} {word:#010x}: {line} is {expected}"
            );
            fitted += 1;
        }
        fitted
    }

    fn encoding(cpu: &str, options: PrintOptions) -> Arc<Encoding> {
        let subtarget = Subtarget::new("mips64").unwrap().with_cpu(cpu).unwrap();
        Encoding::shared(subtarget.with_features("+msa,+dspr2").unwrap(), options)
    }

    /// Every word that has a hole, with all combinations of `registers`. Other words are their own shape.
    fn words(registers: &[u32], immediates: &[u32]) -> Vec<u32> {
        let mut rests = Vec::new();
        for major in 1..64 {
            rests.extend(immediates.iter().map(|immediate| major << 26 | immediate));
        }
        for function in 0..64 {
            for amount in [0, 1, 2, 3, 31] {
                rests.extend(registers.iter().map(|rd| rd << RD | amount << 6 | function));
            }
        }
        let mut words = Vec::new();
        for rest in rests {
            for rs in registers {
                words.extend(registers.iter().map(|rt| rest | rs << RS | rt << RT));
            }
        }
        words
    }

    /// A template is cut from the first word of its shape, so the words come in both orders.
    fn check_both_ways(encoding: &Encoding, words: &[u32]) {
        assert!(check(encoding, words.iter().copied()) > words.len() / 50);
        check(encoding, words.iter().rev().copied());
    }

    #[test]
    fn lines_are_those_that_the_printer_gives() {
        let words = words(&[0, 1, 2, 17, 31], &[0, 1, 767, 768, 0x7fff, 0x8000, 0xff00, 0xffff]);
        for (cpu, options) in [
            ("mips2", PrintOptions::empty()),
            ("octeon+", PrintOptions::all()),
            ("mips64r2", PrintOptions::LLVM),
            ("mips32r6", PrintOptions::empty()),
            ("mips64r6", PrintOptions::ABI_NAMES | PrintOptions::LLVM),
        ] {
            check_both_ways(&encoding(cpu, options), &words);
        }
    }
}
