//! The text of a [shape](crate::shape), in the form that is quickest to fill in.
//!
//! Real code changes form with every word, so a processor mispredicts any branch on it. A template is therefore a
//! fixed sequence, of which any part may be empty: a text, two registers, a number, a text and a register.

use std::rc::Rc;

use foldhash::HashMap;
use mc_core::support::{Burst, short_decimal};
use mc_core::{InstPrinter, PrintContext, Reg, RegClassId, TextBuf};

use crate::shape::{Destination, Hole, Number, ShapeMap, Stencil};

/// The largest number that [`short_decimal`] writes.
const LARGEST: i32 = 999_999;
const LEAST_COMMON: i32 = -256;
const COMMON_NUMBERS: usize = 1024;
/// No register's name in a template is longer.
const LONGEST_NAME: usize = 6;

/// Fewer than `N` bytes, with their length in the last one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Text<const N: usize>([u8; N]);

impl<const N: usize> Text<N> {
    const EMPTY: Self = Self([0; N]);

    fn new(text: &[u8]) -> Self {
        let mut padded = Self::EMPTY;
        padded.0[..text.len()].copy_from_slice(text);
        padded.0[N - 1] = text.len() as u8;
        padded
    }

    #[inline(always)]
    fn push(&self, out: &mut Burst<'_>) {
        out.partial(&self.0, self.0[N - 1]);
    }
}

/// Each register of one class, with the text that follows it.
type Names<const N: usize> = Rc<[Text<N>; 32]>;

/// One turn of the fixed sequence.
pub struct Group<const N: usize> {
    head: Text<N>,
    after_number: Text<N>,
    names: [Names<N>; 3],
    shifts: [u8; 3],
    /// All ones if it has the number.
    number_mask: u8,
}

impl<const N: usize> Group<N> {
    /// Appends its text for `word`, whose number has these `digits`.
    #[inline(always)]
    pub fn push(&self, word: u32, digits: &[u8; 8], out: &mut Burst<'_>) {
        let name =
            |index: usize| &self.names[index][word.wrapping_shr(self.shifts[index].into()) as usize % 32];
        self.head.push(out);
        name(0).push(out);
        name(1).push(out);
        out.partial(digits, digits[7] & self.number_mask);
        self.after_number.push(out);
        name(2).push(out);
    }
}

pub struct Template<const N: usize> {
    pub first: Group<N>,
    number: Number,
    /// All ones if the number is a hole.
    digits_mask: i32,
    /// Whether a line needs no more than `first`, for any word of its shape.
    pub is_plain: bool,
    /// It holds for these numbers.
    least: i32,
    greatest: i32,
    more: Vec<Group<N>>,
    target: Option<Destination>,
    /// How many of its bytes take no room on a terminal.
    pub hidden: usize,
}

impl<const N: usize> Template<N> {
    #[inline(always)]
    pub fn fits(&self, word: u32) -> bool {
        (self.least..=self.greatest).contains(&self.number.of(word))
    }

    /// Appends the text of a `word` that fits, up to its target's digits if it has those.
    #[inline(always)]
    pub fn push(&self, word: u32, digits: &[u8; 8], text: &mut TextBuf) {
        text.burst(
            #[inline(always)]
            |out| self.first.push(word, digits, out),
        );
        for group in &self.more {
            text.burst(
                #[inline(always)]
                |out| group.push(word, digits, out),
            );
        }
    }

    #[inline(always)]
    pub fn target(&self, word: u32, address: u64) -> Option<u64> {
        self.target.map(|destination| destination.of(self.number.of(word), address))
    }
}

/// The templates of one form, whose texts have fewer than `N` bytes.
pub struct Templates<const N: usize> {
    by_shape: Vec<Option<Template<N>>>,
    /// The texts of the numbers from [`LEAST_COMMON`] on, which are most of them.
    common: Vec<[u8; 8]>,
}

impl<const N: usize> Templates<N> {
    /// `cut` gives the text of a stencil in this form, and [`Template::hidden`].
    pub fn new(
        shapes: &ShapeMap,
        printer: &impl InstPrinter,
        mut cut: impl FnMut(&Stencil) -> Option<(TextBuf, usize)>,
    ) -> Self {
        // By class, and by the text that follows.
        let mut names: HashMap<(Option<RegClassId>, Text<N>), Option<Names<N>>> = HashMap::default();
        let by_shape = shapes.learn(|word, stencil| {
            let (text, hidden) = cut(stencil)?;
            let names_of = |class, after: &[u8]| {
                names
                    .entry((class, Text::new(after)))
                    .or_insert_with(|| all_names(printer, class, after))
                    .clone()
            };
            Template::new(stencil, word, text.as_bytes(), hidden, names_of)
        });
        let count = if by_shape.is_empty() { 0 } else { COMMON_NUMBERS };
        Self { by_shape, common: (LEAST_COMMON..).take(count).map(short_decimal).collect() }
    }

    #[inline(always)]
    pub fn get(&self, shape: usize) -> Option<&Template<N>> {
        self.by_shape.get(shape)?.as_ref()
    }

    /// The text of the number in `word`, which may be put in `room`.
    #[inline(always)]
    pub fn digits<'a>(&'a self, template: &Template<N>, word: u32, room: &'a mut [u8; 8]) -> &'a [u8; 8] {
        // A target is no hole, and is seldom small.
        let number = template.number.of(word) & template.digits_mask;
        self.common.get(number.wrapping_sub(LEAST_COMMON) as usize).unwrap_or_else(|| {
            *room = short_decimal(number);
            room
        })
    }
}

/// The names of `class`, if they are short and need no quoting, each with the text `after` it.
fn all_names<const N: usize>(
    printer: &impl InstPrinter,
    class: Option<RegClassId>,
    after: &[u8],
) -> Option<Names<N>> {
    let mut names = [Text::EMPTY; 32];
    let mut text = TextBuf::new();
    for (index, name) in (0..).zip(&mut names) {
        text.clear();
        if let Some(class) = class {
            printer.print_reg(Reg::new(class, index), &PrintContext::default(), &mut text).ok()?;
        }
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"$%._".contains(byte);
        if text.len() > LONGEST_NAME || !text.as_bytes().iter().all(is_plain) {
            return None;
        }
        text.push_bytes(after);
        *name = Text::new(text.as_bytes());
    }
    Some(Rc::new(names))
}

/// Takes up to `room` bytes off `text`, as far as its first hole.
fn take_fixed<'t>(text: &mut &'t [u8], room: usize) -> &'t [u8] {
    let is_fixed = |byte: &&u8| !Stencil::REGISTERS.contains(byte) && **byte != Stencil::NUMBER;
    let (fixed, rest) = text.split_at(text.iter().take(room).take_while(is_fixed).count());
    *text = rest;
    fixed
}

impl<const N: usize> Template<N> {
    fn new(
        stencil: &Stencil,
        word: u32,
        text: &[u8],
        hidden: usize,
        mut names_of: impl FnMut(Option<RegClassId>, &[u8]) -> Option<Names<N>>,
    ) -> Option<Self> {
        let mut rest = text.split(|byte| *byte == Stencil::TARGET).next()?;
        // A place that no register takes holds more of the fixed text.
        let mut take_register = |rest: &mut &[u8]| {
            let Some(operand) = Stencil::REGISTERS.iter().position(|hole| rest.first() == Some(hole)) else {
                return Some((names_of(None, take_fixed(rest, N - 1))?, 0));
            };
            let Hole::Register(shift) = *stencil.holes.get(operand)? else { return None };
            rest.split_off_first();
            let class = stencil.inst.reg(operand)?.class();
            Some((names_of(Some(class), take_fixed(rest, N - 1 - LONGEST_NAME))?, shift))
        };
        let mut groups = Vec::new();
        while !rest.is_empty() {
            let head = Text::new(take_fixed(&mut rest, N - 1));
            let first = take_register(&mut rest)?;
            let second = take_register(&mut rest)?;
            let has_number = rest.first() == Some(&Stencil::NUMBER);
            rest = &rest[usize::from(has_number)..];
            let after_number = Text::new(take_fixed(&mut rest, N - 1));
            let third = take_register(&mut rest)?;
            groups.push(Group {
                head,
                after_number,
                shifts: [first.1, second.1, third.1],
                names: [first.0, second.0, third.0],
                number_mask: if has_number { u8::MAX } else { 0 },
            });
        }
        let has_number = text.contains(&Stencil::NUMBER);
        let ends = [0, u32::MAX].map(|word| stencil.number.of(word));
        // What stands before a number's digits may depend on its sign.
        let (least, greatest) = match stencil.number.of(word) {
            _ if !has_number => (i32::MIN, i32::MAX),
            0.. => (0, LARGEST),
            _ => (-LARGEST, -1),
        };
        let always_fits = ends.iter().all(|end| (least..=greatest).contains(end));
        let is_plain = always_fits && groups.len() == 1 && stencil.target.is_none();
        let mut groups = groups.into_iter();
        Some(Self {
            first: groups.next()?,
            more: groups.collect(),
            number: stencil.number,
            digits_mask: -i32::from(has_number),
            is_plain,
            least,
            greatest,
            target: stencil.target,
            hidden,
        })
    }
}
