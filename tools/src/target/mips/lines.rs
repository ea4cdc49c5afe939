//! Writing the lines of a long listing from [templates](super::template). Most are then neither decoded nor printed.

use mc_core::support::short_decimal;
use mc_core::{Endian, TextBuf};

use super::code::Encoding;
use super::shape::Shapes;
use super::template::{Cutter, Piece, RegisterHole, Template, code};
use crate::dis::shortcut::{Page, Run, Shortcut, Written};

/// Templates have to be learned first, which less code than this does not repay.
const LEAST_CODE: usize = 8 << 10;
const ENTRIES: usize = 2048;
/// More than any line that a template gives.
const LONGEST: usize = 96;
/// Room for a line whatever the lengths of its pieces say, so that no copy needs a check.
const WINDOW: usize = 2048;

/// They lie together, so that one pointer serves for all.
struct Tables {
    /// The last one for each of some shapes.
    templates: [Template; ENTRIES],
    shapes: Shapes,
    /// By style and number.
    registers: [Piece; 256],
    /// The commonest, by code.
    numbers: [Piece; 1024],
}

#[inline(always)]
fn place_of(shape: u32) -> usize {
    (shape.wrapping_mul(0x9e37_79b1) >> (32 - ENTRIES.ilog2())) as usize
}

impl Tables {
    /// Writes the lines of `run` until one is not plain or has no template yet. Returns their length without
    /// the last line end, and the code of the last one's number if it is none.
    #[inline(always)]
    fn lines<const IS_BIG: bool>(&self, run: &mut Run<'_>, mut room: &mut [u8]) -> (usize, Option<i32>) {
        let (size, page, mut address, mut words, mut last) =
            (room.len(), run.page, run.address as u8, run.words, None);
        while let [bytes, rest @ ..] = words
            && let Some(line) = room.first_chunk_mut::<WINDOW>()
        {
            let word = read::<IS_BIG>(*bytes);
            let (shape, holes) = self.shapes.split(word);
            let template = &self.templates[place_of(shape)];
            if template.shape != shape {
                break;
            }
            let mut end = page.write(address, bytes, line);
            line[end..][..template.head.len()].copy_from_slice(&template.head);
            end += usize::from(template.length);
            let mut push = |piece: &Piece, mask: u8| {
                line[end..][..8].copy_from_slice(piece);
                end += usize::from(piece[7] & mask);
            };
            let register = |index: usize| {
                let RegisterHole { field, names } = template.registers[index];
                &self.registers[usize::from(word.wrapping_shr(field.into()) as u8 & 31 | names)]
            };
            push(register(0), !0);
            push(register(1), !0);
            let code = template.number + (word & holes.immediate) as i32;
            words = rest;
            match self.numbers.get(code as u32 as usize) {
                Some(piece) => push(piece, template.number_mask),
                None if code.unsigned_abs() < 1 << 20 => push(&short_decimal(code - code::ZERO), !0),
                None => {
                    (room, last) = (&mut room[end + 1..], Some(code));
                    break;
                }
            }
            push(register(2), !0);
            line[end] = b'\n';
            (room, address) = (&mut room[end + 1..], address.wrapping_add(4));
        }
        run.address = run.address.wrapping_add(4 * (run.words.len() - words.len()) as u64);
        run.words = words;
        ((size - room.len()).saturating_sub(1), last)
    }
}

#[inline(always)]
fn read<const IS_BIG: bool>(bytes: [u8; 4]) -> u32 {
    if IS_BIG { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) }
}

/// `None` for too little code.
pub fn shortcut(encoding: &Encoding, address_bits: u32, code_size: usize) -> Option<Box<dyn Shortcut + '_>> {
    Some(match encoding.subtarget.endian() {
        Endian::Big => Box::new(Templates::<true>::new(encoding, address_bits, code_size)?),
        Endian::Little => Box::new(Templates::<false>::new(encoding, address_bits, code_size)?),
    })
}

struct Templates<'a, const IS_BIG: bool> {
    tables: Box<Tables>,
    cutter: Cutter<'a>,
    /// What addresses wrap to.
    mask: u64,
}

impl<'a, const IS_BIG: bool> Templates<'a, IS_BIG> {
    fn new(encoding: &'a Encoding, address_bits: u32, code_size: usize) -> Option<Self> {
        let cutter = (code_size >= LEAST_CODE).then(|| Cutter::new(encoding))??;
        let mut tables = Box::new(Tables {
            templates: [Template::NONE; _],
            shapes: Shapes::ALL,
            registers: cutter.registers,
            numbers: [[0; _]; _],
        });
        for (code, piece) in (0..).zip(&mut tables.numbers) {
            *piece = short_decimal(code - code::ZERO);
        }
        Some(Self { tables, cutter, mask: u64::MAX >> (64 - address_bits) })
    }

    #[cold]
    fn learn(&mut self, word: u32) {
        let (shape, holes) = self.tables.shapes.split(word);
        self.tables.templates[place_of(shape)] =
            Template { shape, ..self.cutter.cut(word, holes).unwrap_or(Template::NONE) };
    }
}

impl<const IS_BIG: bool> Shortcut for Templates<'_, IS_BIG> {
    fn push(&mut self, run: &mut Run<'_>, text: &mut TextBuf) -> Written {
        let (first, mut last) = (run.address, None);
        text.fill(
            Page::SIZE / 4 * LONGEST + WINDOW,
            #[inline(always)]
            |room| {
                let length;
                (length, last) = self.tables.lines::<IS_BIG>(run, room);
                length
            },
        );
        match (last, run.words) {
            (Some(code @ 0..), _) => Written::Branch(
                run.address.wrapping_add_signed(4 * i64::from(code - code::HERE - 1)) & self.mask,
            ),
            (Some(_), _) => Written::Columns,
            (None, [word, ..]) if run.address == first => {
                self.learn(read::<IS_BIG>(*word));
                Written::Nothing
            }
            (None, _) => Written::Plain,
        }
    }
}

#[cfg(test)]
mod tests {
    use mc_core::{InstPrinter, MCInst, PrintContext};
    use target_mips::{PrintOptions, Subtarget};

    use super::super::shape::{RD, RS, RT};
    use super::*;

    #[test]
    fn lines_are_those_that_the_printer_gives() {
        for (triple, cpu, options) in [
            ("mips", "mips2", PrintOptions::empty()),
            ("mips64el", "octeon+", PrintOptions::all()),
            ("mipsel", "mips32r6", PrintOptions::empty()),
            ("mips64", "mips64r6", PrintOptions::ABI_NAMES),
        ] {
            let encoding = Encoding::shared(Subtarget::new(triple).unwrap().with_cpu(cpu).unwrap(), options);
            let (mut templates, mut inst) = (shortcut(&encoding, 32, usize::MAX).unwrap(), MCInst::default());
            let (address, mut fitted) = (0x1000_0000, 0);
            let registers = [0, 1, 2, 9, 25, 29, 31];
            let pairs = registers.into_iter().flat_map(|rs| registers.map(|rt| rs << RS | rt << RT));
            let immediates = (1..64).flat_map(|major| {
                [0, 1, 767, 768, 0x7fff, 0x8000, 0xff00, 0xffff].map(|low| major << 26 | low)
            });
            let special = (0..128).flat_map(|function| [0, 1, 2, 31].map(|rd| rd << RD | function));
            for word in
                immediates.chain(special).flat_map(|rest: u32| pairs.clone().map(move |pair| pair | rest))
            {
                let is_big = encoding.subtarget.endian() == Endian::Big;
                let (bytes, mut line) =
                    (if is_big { word.to_be_bytes() } else { word.to_le_bytes() }, TextBuf::new());
                let mut run = Run { page: Page::of(address, 8), address, words: &[bytes] };
                let mut written = templates.push(&mut run, &mut line);
                if matches!(written, Written::Nothing) {
                    written = templates.push(&mut run, &mut line);
                }
                match written {
                    Written::Nothing => panic!("{word:#010x} was not learned"),
                    Written::Columns => continue,
                    Written::Plain => {}
                    Written::Branch(target) => line.push_str(&format!("{target:#x}")),
                }
                encoding.decoder.decode_word(word, &mut inst).unwrap();
                let expected = encoding.printer.text(&inst, &PrintContext::default().at(address)).unwrap();
                assert_eq!(line.to_string()[25..], expected, "{cpu} {word:#010x}");
                fitted += 1;
            }
            assert!(fitted > 5_000, "{cpu} {fitted}");
        }
    }
}
