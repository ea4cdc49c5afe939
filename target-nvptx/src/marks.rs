//! How the flat operands of an [`MCInst`] are grouped and decorated.

use mc_core::MCInst;

/// The marks of one operand. Each says what is written around it.
///
/// | Text | Operands |
/// |---|---|
/// | `[%rd1+4]` | `%rd1` with `OPEN_BRACKET`; 4 with `OFFSET` and `CLOSE_BRACKET`. The offset is there even if it is 0 |
/// | `{%r1, _}` | `%r1` with `OPEN_BRACE`; [`Absent`](mc_core::Operand::Absent) with `CLOSE_BRACE` |
/// | `%r1\|%p1` | `%r1`; `%p1` with `AFTER_BAR` |
/// | `table[%r1]` | `table`; `%r1` with `INDEX` and `OPEN_BRACKET`; 0 with `OFFSET` and `CLOSE_BRACKET` |
/// | `%r1.b31` | `%r1`; 0xb31 with `SELECTOR`. For `.h10` the number is 0x110 |
/// | `@!%p1` | `%p1` with `GUARD` and `NOT`, as the last operand |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks(u16);

impl Marks {
    /// No marks.
    pub const NONE: Self = Self(0);
    /// `!` stands before it.
    pub const NOT: Self = Self(1);
    /// `-` stands before it.
    pub const NEGATED: Self = Self(1 << 1);
    /// It starts a vector.
    pub const OPEN_BRACE: Self = Self(1 << 2);
    /// It ends a vector.
    pub const CLOSE_BRACE: Self = Self(1 << 3);
    /// It starts an address.
    pub const OPEN_BRACKET: Self = Self(1 << 4);
    /// It ends an address.
    pub const CLOSE_BRACKET: Self = Self(1 << 5);
    /// It starts the results or arguments of a call.
    pub const OPEN_PAREN: Self = Self(1 << 6);
    /// It ends the results or arguments of a call.
    pub const CLOSE_PAREN: Self = Self(1 << 7);
    /// `.unified` follows the address that it ends.
    pub const UNIFIED: Self = Self(1 << 8);

    const JOINT: u16 = 7 << 9;
    /// It is a second result, after `|`.
    pub const AFTER_BAR: Self = Self(1 << 9);
    /// It is the predicate that guards the instruction.
    pub const GUARD: Self = Self(2 << 9);
    /// It is added to the operand before it.
    pub const OFFSET: Self = Self(4 << 9);
    /// It picks an element of the array before it.
    pub const INDEX: Self = Self(5 << 9);
    /// It picks bytes or halves of the register before it.
    pub const SELECTOR: Self = Self(6 << 9);

    const COMPONENT: u16 = 7 << 12;
    /// It is component `.x` of a vector register.
    pub const X: Self = Self(4 << 12);
    /// It is component `.y`.
    pub const Y: Self = Self(5 << 12);
    /// It is component `.z`.
    pub const Z: Self = Self(6 << 12);
    /// It is component `.w`.
    pub const W: Self = Self(7 << 12);

    /// It is an offset of 0 that is written out. Without optimisation, ptxas makes other code for that.
    pub const WRITTEN: Self = Self(1 << 15);

    /// The marks of operand `index`.
    #[inline]
    pub fn of(inst: &MCInst, index: usize) -> Self {
        Self(inst.marks(index))
    }

    /// The number that an [`MCInst`] stores.
    #[inline]
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// Whether all of `other` are here.
    #[inline]
    pub const fn has(self, other: Self) -> bool {
        // A joint or a component is one value among several, not a set of bits.
        let joint = if other.0 & Self::JOINT == 0 { 0 } else { Self::JOINT };
        let component = if other.0 & Self::COMPONENT == 0 { 0 } else { Self::COMPONENT };
        self.0 & (other.0 | joint | component) == other.0
    }

    /// Which component of a vector register this is, from 0 for `.x` to 3 for `.w`.
    #[inline]
    pub const fn component(self) -> Option<u8> {
        if self.0 & Self::X.0 == 0 { None } else { Some((self.0 >> 12 & 3) as u8) }
    }

    /// Whether this continues the operand before it: an offset, index or selector.
    #[inline]
    pub(crate) const fn is_suffix(self) -> bool {
        self.0 & Self::OFFSET.0 != 0
    }

    pub(crate) const fn when(self, wanted: bool) -> Self {
        if wanted { self } else { Self::NONE }
    }

    /// The component that is written `.name`.
    pub(crate) fn component_named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"x" | b"r" => Self::X,
            b"y" | b"g" => Self::Y,
            b"z" | b"b" => Self::Z,
            b"w" | b"a" => Self::W,
            _ => return None,
        })
    }
}

impl std::ops::BitOr for Marks {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Marks {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// The end of the operand as it is written that starts at `start`: a vector, or a value with its suffixes.
pub(crate) fn group_end(start: usize, count: usize, marks: impl Fn(usize) -> Marks) -> usize {
    let mut last = start;
    if marks(start).has(Marks::OPEN_BRACE) {
        last = (start..count).find(|&index| marks(index).has(Marks::CLOSE_BRACE)).unwrap_or(count - 1);
    }
    (last + 1..count).find(|&index| !marks(index).is_suffix()).unwrap_or(count)
}

/// Where each operand as it is written starts.
pub(crate) fn group_starts(
    count: usize,
    marks: impl Fn(usize) -> Marks + Copy,
) -> impl Iterator<Item = usize> {
    let next = move |&start: &usize| (start < count).then(|| group_end(start, count, marks));
    std::iter::successors(Some(0), next).take_while(move |&start| start < count)
}

/// A video selector such as `.b3210`, as the number that an operand stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Selection(pub i64);

impl Selection {
    pub fn parse(name: &[u8]) -> Option<Self> {
        let (unit, digits) = name.split_first()?;
        let unit = match unit {
            b'b' => 0xb,
            b'h' => 0x1,
            _ => return None,
        };
        let is_valid =
            (1..=4).contains(&digits.len()) && digits.iter().all(|digit| matches!(digit, b'0'..=b'7'));
        is_valid.then(|| Self(digits.iter().fold(unit, |value, digit| value << 4 | i64::from(digit - b'0'))))
    }

    /// The text without its dot, if the number is that of a selector.
    pub fn text(self) -> Option<String> {
        let digits = format!("{:x}", self.0);
        let text = digits.strip_prefix('1').map_or(digits.clone(), |rest| format!("h{rest}"));
        Self::parse(text.as_bytes()).map(|_| text)
    }
}
