//! The names of a context's symbols, and the way from a name to its symbol's index.

use alloc::string::String;
use alloc::vec::Vec;
use core::hash::{BuildHasher, Hasher};
use core::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

const NO_MEMBER: u32 = u32::MAX;

/// A name of at most this many bytes is told by its [`Ends`].
const SHORT: usize = 16;

/// A name's start and its end, which may overlap, and its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Ends {
    start: u64,
    end: u64,
    len: u8,
}

impl Ends {
    /// Those of `name`, if it is short and not empty.
    #[inline(always)]
    fn of(name: &[u8]) -> Option<Self> {
        let (start, end) = match name.len() {
            1..4 => (u16::from_le_bytes([name[0], name[name.len() / 2]]).into(), name[name.len() - 1].into()),
            4..8 => (
                u32::from_le_bytes(*name.first_chunk()?).into(),
                u32::from_le_bytes(*name.last_chunk()?).into(),
            ),
            8..=SHORT => (u64::from_le_bytes(*name.first_chunk()?), u64::from_le_bytes(*name.last_chunk()?)),
            _ => return None,
        };
        Some(Self { start, end, len: name.len() as u8 })
    }

    /// Those of `name` without the digit that it ends in, and that digit.
    #[inline(always)]
    fn of_stem(name: &[u8]) -> Option<(Self, usize)> {
        let [ref stem @ .., digit @ b'0'..=b'9'] = *name else { return None };
        Some((Self::of(stem)?, usize::from(digit - b'0')))
    }

    #[inline(always)]
    fn hash(&self, state: &RandomState) -> u64 {
        let mut hasher = state.build_hasher();
        hasher.write_u64(self.start);
        hasher.write_u64(self.end);
        hasher.finish()
    }
}

/// The symbols whose names differ only in a last digit. Compilers number their labels and use them in order,
/// so the table of families is small, and a label's family is often in the processor's cache.
#[derive(Clone, Debug)]
struct Family {
    stem: Ends,
    /// By digit.
    members: [u32; 10],
    /// Any one of them.
    founder: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// All names back to back, so that a symbol costs no allocation of its own.
    text: String,
    ends: Vec<usize>,
    families: Vec<Family>,
    /// Places among the families.
    by_stem: HashTable<u32>,
    /// For the other short names. A look-up reads nothing but its entry.
    by_ends: HashTable<(Ends, u32)>,
    /// For the rest: part of the hash, so that growing the table reads no names, and the index.
    by_name: HashTable<(u32, u32)>,
    hasher: RandomState,
}

/// Spreads a stored hash over the bits that the table looks at.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9e37_79b9)) << 32 | u64::from(hash)
}

impl Names {
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&str> {
        self.text.get(self.range(index)?)
    }

    /// Makes room for `count` more names such as a compiler's.
    pub fn reserve(&mut self, count: usize) {
        self.text.reserve(8 * count);
        self.ends.reserve(count);
        self.families.reserve(count / 8);
        self.by_stem.reserve(count / 8, |place| self.families[*place as usize].stem.hash(&self.hasher));
        self.by_ends.reserve(count / 8, |entry| entry.0.hash(&self.hasher));
    }

    /// The index that `name` leads to.
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<u32> {
        let Some((stem, digit)) = Ends::of_stem(name) else { return self.find_whole(name) };
        let index = self.families[self.family(&stem)?].members[digit];
        (index != NO_MEMBER).then_some(index)
    }

    /// The same, with a new index if there is none. `None` if the name is not UTF-8.
    #[inline(always)]
    pub fn find_or_add(&mut self, name: &[u8]) -> Option<u32> {
        // Chosen here, neither kind of name pays for the registers that the other's search needs.
        match name.last() {
            Some(b'0'..=b'9') => self.find_or_add_numbered(name),
            _ => self.find_or_add_whole(name),
        }
    }

    #[inline(never)]
    fn find_or_add_numbered(&mut self, name: &[u8]) -> Option<u32> {
        let Some((stem, digit)) = Ends::of_stem(name) else { return self.find_or_add_whole(name) };
        let Some(place) = self.family(&stem) else { return self.add_bytes(name) };
        let member = self.families[place].members[digit];
        if member != NO_MEMBER {
            return Some(member);
        }
        self.add_member(place, digit)
    }

    /// Adds a name that leads nowhere.
    #[inline]
    pub fn add_unlisted(&mut self, name: &str) -> u32 {
        self.text.push_str(name);
        self.end_name()
    }

    /// Adds `name`, which leads to the new index from now on.
    pub fn add(&mut self, name: &str) -> u32 {
        let earlier = self.find(name.as_bytes());
        self.add_in_place_of(earlier, name)
    }

    #[inline(always)]
    fn end_name(&mut self) -> u32 {
        self.ends.push(self.text.len());
        self.ends.len() as u32 - 1
    }

    #[inline(never)]
    fn add_bytes(&mut self, name: &[u8]) -> Option<u32> {
        Some(self.add_in_place_of(None, str::from_utf8(name).ok()?))
    }

    #[inline(never)]
    fn add_member(&mut self, place: usize, digit: usize) -> Option<u32> {
        // Copied from a relative, the stem need not be checked for UTF-8 again.
        let Range { start, end } = self.range(self.families[place].founder as usize)?;
        self.text.extend_from_within(start..end - 1);
        self.text.push(char::from(b'0' + digit as u8));
        let index = self.end_name();
        self.families[place].members[digit] = index;
        Some(index)
    }

    fn add_in_place_of(&mut self, earlier: Option<u32>, name: &str) -> u32 {
        let index = self.add_unlisted(name);
        if let Some((stem, digit)) = Ends::of_stem(name.as_bytes()) {
            let place = self.family(&stem).unwrap_or_else(|| self.add_family(stem, index));
            self.families[place].members[digit] = index;
            return index;
        }
        if let Some(ends) = Ends::of(name.as_bytes()) {
            let hash_of = |entry: &(Ends, u32)| entry.0.hash(&self.hasher);
            self.by_ends
                .entry(ends.hash(&self.hasher), |entry| entry.0 == ends, hash_of)
                .insert((ends, index));
            return index;
        }
        let hash = self.hash(name.as_bytes());
        match earlier.and_then(|earlier| self.by_name.find_mut(widen(hash), |entry| entry.1 == earlier)) {
            Some(entry) => entry.1 = index,
            None => _ = self.by_name.insert_unique(widen(hash), (hash, index), |entry| widen(entry.0)),
        }
        index
    }

    fn add_family(&mut self, stem: Ends, founder: u32) -> usize {
        let place = self.families.len();
        self.families.push(Family { stem, members: [NO_MEMBER; 10], founder });
        let hash_of = |place: &u32| self.families[*place as usize].stem.hash(&self.hasher);
        self.by_stem.insert_unique(stem.hash(&self.hasher), place as u32, hash_of);
        place
    }

    #[inline(always)]
    fn family(&self, stem: &Ends) -> Option<usize> {
        let mut places = self.by_stem.iter_hash(stem.hash(&self.hasher));
        loop {
            let place = *places.next()? as usize;
            if self.families[place].stem == *stem {
                return Some(place);
            }
        }
    }

    #[inline(never)]
    fn find_or_add_whole(&mut self, name: &[u8]) -> Option<u32> {
        let known = self.find_whole(name);
        if known.is_some() { known } else { self.add_bytes(name) }
    }

    #[inline(always)]
    fn find_whole(&self, name: &[u8]) -> Option<u32> {
        if let Some(ends) = Ends::of(name) {
            return self.by_ends.find(ends.hash(&self.hasher), |entry| entry.0 == ends).map(|entry| entry.1);
        }
        let hash = self.hash(name);
        for &(stored, index) in self.by_name.iter_hash(widen(hash)) {
            if stored == hash && self.text.as_bytes().get(self.range(index as usize)?)? == name {
                return Some(index);
            }
        }
        None
    }

    #[inline(always)]
    fn hash(&self, name: &[u8]) -> u32 {
        // `hash_one` would hash the length too, which a whole name does not need.
        let mut hasher = self.hasher.build_hasher();
        hasher.write(name);
        hasher.finish() as u32
    }

    #[inline(always)]
    fn range(&self, index: usize) -> Option<Range<usize>> {
        let end = *self.ends.get(index)?;
        Some(if index == 0 { 0 } else { self.ends[index - 1] }..end)
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use super::*;

    #[test]
    fn every_name_leads_to_its_own_index() {
        let stems = (0..20)
            .flat_map(|len| (0..=len).map(move |at| format!("{}b{}", "a".repeat(at), "a".repeat(len - at))));
        let stems = stems.chain((0..20).map(|len| "a".repeat(len))).chain(["é".into()]);
        let all: Vec<String> =
            stems.flat_map(|stem| ["7", "8", "0", "9", "_"].map(|last| format!("{stem}{last}"))).collect();
        let mut names = Names::default();
        for (index, name) in (0..).zip(&all) {
            assert_eq!(names.find(name.as_bytes()), None, "{name}");
            assert_eq!(names.find_or_add(name.as_bytes()), Some(index));
        }
        for (index, name) in (0..).zip(&all) {
            assert_eq!(names.find_or_add(name.as_bytes()), Some(index));
            assert_eq!(names.get(index as usize), Some(name.as_str()));
            let later = names.add(name);
            assert_eq!(names.find(name.as_bytes()), Some(later));
        }
        assert_eq!(names.find_or_add(b"\xff1"), None);
    }
}
