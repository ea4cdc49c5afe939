//! The text of a [shape](crate::shape), in the form that is quickest to fill in.
//!
//! Real code changes form with every word, so a processor mispredicts any branch on it. A template is therefore a
//! fixed sequence, of which any part may be empty: a text, two registers, a number and a register.

use std::ops::RangeInclusive;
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

/// Each register of one class, with the text around it.
type Names<const N: usize> = Rc<[Text<N>; 32]>;

/// One turn of the fixed sequence.
#[repr(C)]
pub struct Group<const N: usize> {
    head: Text<N>,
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
        name(2).push(out);
    }
}

/// What a plain line needs comes first, and lies in one cache line.
#[repr(C, align(64))]
pub struct Template<const N: usize> {
    pub first: Group<N>,
    /// The number that is a hole, counted from [`LEAST_COMMON`].
    hole: Number,
    /// Whether a line needs no more than `first`, for any word of its shape.
    pub is_plain: bool,
    number: Number,
    /// It holds for these numbers.
    fitting: RangeInclusive<i32>,
    more: Vec<Group<N>>,
    target: Option<Destination>,
    /// How many of its bytes take no room on a terminal.
    pub hidden: usize,
}

impl<const N: usize> Template<N> {
    #[inline(always)]
    pub fn fits(&self, word: u32) -> bool {
        self.fitting.contains(&self.number.of(word))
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

    /// One that no word fits.
    fn none(nothing: &Names<N>) -> Self {
        Self {
            first: Group {
                head: Text::EMPTY,
                names: [(); 3].map(|()| nothing.clone()),
                shifts: [0; 3],
                number_mask: 0,
            },
            hole: Number::default(),
            is_plain: false,
            number: Number::default(),
            fitting: 1..=1,
            more: Vec::new(),
            target: None,
            hidden: 0,
        }
    }

    fn new(
        stencil: &Stencil,
        word: u32,
        text: &[u8],
        hidden: usize,
        tables: &mut NameTables<'_, N>,
    ) -> Option<Self> {
        let mut rest = text.split(|byte| *byte == Stencil::TARGET).next()?;
        let mut groups = Vec::new();
        while !rest.is_empty() {
            let head = Text::new(take_fixed(&mut rest, N - 1));
            let (first, first_shift) = tables.take(stencil, &mut rest)?;
            let (second, second_shift) = tables.take(stencil, &mut rest)?;
            let has_number = rest.first() == Some(&Stencil::NUMBER);
            rest = &rest[usize::from(has_number)..];
            let (third, third_shift) = tables.take(stencil, &mut rest)?;
            groups.push(Group {
                head,
                names: [first, second, third],
                shifts: [first_shift, second_shift, third_shift],
                number_mask: if has_number { u8::MAX } else { 0 },
            });
        }
        let number = stencil.number;
        let has_number = text.contains(&Stencil::NUMBER);
        // What stands before a number's digits may depend on its sign.
        let fitting = match number.of(word) {
            _ if !has_number => i32::MIN..=i32::MAX,
            0.. => 0..=LARGEST,
            _ => -LARGEST..=-1,
        };
        let always_fits = fitting.contains(&number.of(0)) && fitting.contains(&number.of(u32::MAX));
        let hole = if has_number { number } else { Number::default() };
        Some(Self {
            is_plain: always_fits && groups.len() == 1 && stencil.target.is_none(),
            first: (!groups.is_empty()).then(|| groups.remove(0))?,
            more: groups,
            hole: Number { base: hole.base.wrapping_sub(LEAST_COMMON), ..hole },
            number,
            fitting,
            target: stencil.target,
            hidden,
        })
    }
}

/// The templates of one form, whose texts have fewer than `N` bytes.
pub struct Templates<const N: usize> {
    by_shape: Vec<Template<N>>,
    /// The texts of the numbers from [`LEAST_COMMON`] on, which are most of them.
    common: Vec<[u8; 8]>,
}

impl<const N: usize> Templates<N> {
    /// `cut` appends the text of a stencil in this form, and gives [`Template::hidden`].
    pub fn new(
        shapes: &ShapeMap,
        printer: &dyn InstPrinter,
        mut cut: impl FnMut(&Stencil, &mut TextBuf) -> Option<usize>,
    ) -> Self {
        let mut tables = NameTables { printer, known: HashMap::default() };
        let nothing = Rc::new([Text::EMPTY; 32]);
        let mut text = TextBuf::new();
        let by_shape = shapes.learn(|word, stencil| {
            text.clear();
            let hidden = cut(stencil, &mut text)?;
            Template::new(stencil, word, text.as_bytes(), hidden, &mut tables)
        });
        let by_shape: Vec<_> = by_shape
            .into_iter()
            .map(|template| template.unwrap_or_else(|| Template::none(&nothing)))
            .collect();
        let count = if by_shape.is_empty() { 0 } else { COMMON_NUMBERS };
        Self { by_shape, common: (LEAST_COMMON..).take(count).map(short_decimal).collect() }
    }

    #[inline(always)]
    pub fn get(&self, shape: usize) -> Option<&Template<N>> {
        self.by_shape.get(shape)
    }

    /// The text of the number in `word`, which may be put in `room`.
    #[inline(always)]
    pub fn digits<'a>(&'a self, template: &Template<N>, word: u32, room: &'a mut [u8; 8]) -> &'a [u8; 8] {
        let place = template.hole.of(word);
        self.common.get(place as u32 as usize).unwrap_or_else(|| {
            *room = short_decimal(place.wrapping_add(LEAST_COMMON));
            room
        })
    }
}

/// Takes up to `room` bytes off `text`, as far as its first hole.
fn take_fixed<'t>(text: &mut &'t [u8], room: usize) -> &'t [u8] {
    let is_fixed = |byte: &&u8| !Stencil::REGISTERS.contains(byte) && **byte != Stencil::NUMBER;
    let (fixed, rest) = text.split_at(text.iter().take(room).take_while(is_fixed).count());
    *text = rest;
    fixed
}

/// The tables of names that the templates of one form share.
struct NameTables<'a, const N: usize> {
    printer: &'a dyn InstPrinter,
    /// By class, and by the texts before and after.
    known: HashMap<(Option<RegClassId>, [Text<N>; 2]), Option<Names<N>>>,
}

impl<const N: usize> NameTables<'_, N> {
    /// Takes a register with the text around it off `text`, or else only text. Gives its table and its shift.
    fn take(&mut self, stencil: &Stencil, text: &mut &[u8]) -> Option<(Names<N>, u8)> {
        let room = N - 1 - LONGEST_NAME;
        let mut rest = *text;
        let before = take_fixed(&mut rest, room);
        let Some(operand) = Stencil::REGISTERS.iter().position(|hole| rest.first() == Some(hole)) else {
            return Some((self.table(None, [take_fixed(text, N - 1), &[]])?, 0));
        };
        let Hole::Register(shift) = *stencil.holes.get(operand)? else { return None };
        *text = &rest[1..];
        let after = take_fixed(text, room - before.len());
        Some((self.table(Some(stencil.inst.reg(operand)?.class()), [before, after])?, shift))
    }

    /// `None` unless the names of `class` are short and need no quoting.
    fn table(&mut self, class: Option<RegClassId>, [before, after]: [&[u8]; 2]) -> Option<Names<N>> {
        let make = || {
            let mut names = [Text::EMPTY; 32];
            let mut name = TextBuf::new();
            for (index, text) in (0..).zip(&mut names) {
                name.clear();
                if let Some(class) = class {
                    self.printer
                        .print_reg(Reg::new(class, index), &PrintContext::default(), &mut name)
                        .ok()?;
                }
                let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"$%._".contains(byte);
                if name.len() > LONGEST_NAME || !name.as_bytes().iter().all(is_plain) {
                    return None;
                }
                *text = Text::new(&[before, name.as_bytes(), after].concat());
            }
            Some(Rc::new(names))
        };
        self.known.entry((class, [before, after].map(Text::new))).or_insert_with(make).clone()
    }
}
