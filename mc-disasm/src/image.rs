//! What lies at an address: which symbol, and which string.

use std::ops::Range;

use mc_object::SectionFlags;
use mc_object::elf::read::{Elf, Home, Relocation, Symbol};

use super::region::Region;
use crate::sort::sort_nearly_sorted;

/// No more of a string is shown.
const LONGEST_STRING: usize = 64;

/// What an instruction reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// An address in this file or image.
    Address(u64),
    /// By index in an object's symbol table, or in a linked file's dynamic one, and a distance from it.
    Symbol(u32, i32),
}

/// Says what the instruction at `offset` in a region reaches through a register or a relocation.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    // A listing keeps one for every tenth instruction, so the place is packed.
    bits: u64,
    is_symbol: bool,
    offset: u32,
    /// The instruction makes the place's address, and neither accesses it nor jumps there.
    is_pointer: bool,
}

impl Note {
    pub(crate) const KINDS: usize = 4;

    /// `offset` is under 4 GiB. A pointer is made, and neither accessed nor jumped to.
    #[inline]
    pub fn new(offset: usize, place: Place, is_pointer: bool) -> Self {
        let (bits, is_symbol) = match place {
            Place::Address(address) => (address, false),
            Place::Symbol(index, distance) => (u64::from(index) << 32 | u64::from(distance as u32), true),
        };
        Self { bits, is_symbol, offset: offset as u32, is_pointer }
    }

    /// The offset of the instruction in its region.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset as usize
    }

    /// All that its description depends on within one region: a kind below [`Self::KINDS`], and a number.
    #[inline]
    pub(crate) fn key(&self) -> (usize, u64) {
        (usize::from(self.is_symbol) + 2 * usize::from(self.is_pointer), self.bits)
    }

    /// The place whose address the instruction makes, unless it accesses that or jumps there.
    pub fn pointer(&self) -> Option<Place> {
        self.is_pointer.then(|| self.place())
    }

    #[inline]
    fn place(&self) -> Place {
        if self.is_symbol {
            Place::Symbol((self.bits >> 32) as u32, self.bits as i32)
        } else {
            Place::Address(self.bits)
        }
    }
}

/// All that is known of a place.
#[derive(Default)]
pub struct Description<'a> {
    pub address: Option<u64>,
    /// In an object: its offset in the instruction's own section, if it lies there.
    pub offset_here: Option<usize>,
    /// A name, and the distance from it.
    pub name: Option<(&'a [u8], i64)>,
    /// A string, and whether that is all of it.
    pub string: Option<(&'a str, bool)>,
}

/// A loaded section, or a raw image.
pub struct Area<'a> {
    /// Its addresses, unless the file is an object.
    pub keys: Range<u64>,
    /// Empty for a raw image.
    pub name: &'a [u8],
    /// Its permissions.
    pub flags: SectionFlags,
    /// The bytes that it stores.
    pub data: &'a [u8],
}

/// The stretch from one symbol to the next, of which the symbol covers the first `size` bytes.
#[derive(Clone, Default)]
pub struct Landmark<'a> {
    keys: Range<u64>,
    size: u64,
    name: &'a [u8],
    is_function: bool,
    is_data: bool,
    /// Pointers to it have the low bit set.
    is_compressed: bool,
}

impl Landmark<'_> {
    #[inline(always)]
    pub fn holds(&self, key: u64) -> bool {
        key.wrapping_sub(self.keys.start) < self.keys.end - self.keys.start
    }

    fn is_function_at(&self, key: u64) -> bool {
        self.is_function && self.keys.start == key
    }
}

/// What lies where in a file or a raw image.
///
/// Places are found by a key. That is their address, except in an object, where every section
/// starts at 0 and the key has the section's index too.
pub struct Image<'a> {
    /// An image that has symbols or several parts is held as a file too.
    elf: Option<Elf<'a>>,
    is_raw: bool,
    /// The code runs where it is listed, so a number that it builds can be an address in it.
    pub is_fixed: bool,
    areas: Vec<Area<'a>>,
    area_starts: Starts,
    /// For each of the `starts`, the index of the best symbol there.
    landmarks: Vec<usize>,
    starts: Starts,
}

/// Sorted keys, with an index by their leading bits that leaves only a few to search.
#[derive(Default)]
struct Starts {
    keys: Vec<u64>,
    /// For each stretch of `1 << shift` keys from the first one on, how many keys come before it.
    before: Vec<u32>,
    shift: u32,
}

impl Starts {
    fn new(keys: Vec<u64>) -> Self {
        let (Some(first), Some(last)) = (keys.first(), keys.last()) else { return Self::default() };
        let shift = ((last - first) / keys.len().max(256) as u64).max(1).ilog2();
        let mut before = Vec::with_capacity(((last - first) >> shift) as usize + 2);
        for (index, key) in keys.iter().enumerate() {
            before.resize(((key - first) >> shift) as usize + 1, index as u32);
        }
        before.push(keys.len() as u32);
        Self { keys, before, shift }
    }

    /// With all keys in one stretch. Those of an object lie in clusters far apart, which no index would part.
    fn unindexed(keys: Vec<u64>) -> Self {
        let count = keys.len() as u32;
        if keys.last().is_some_and(|last| last >> 63 != 0) {
            return Self::new(keys);
        }
        Self { keys, before: vec![0, count], shift: 63 }
    }

    /// How many keys are at most `key`.
    #[inline]
    fn count_to(&self, key: u64) -> usize {
        let Some(distance) = self.keys.first().and_then(|first| key.checked_sub(*first)) else { return 0 };
        match usize::try_from(distance >> self.shift).ok().and_then(|stretch| self.before.get(stretch..)) {
            Some(&[from, to, ..]) => {
                from as usize + self.keys[from as usize..to as usize].partition_point(|start| *start <= key)
            }
            _ => self.keys.len(),
        }
    }
}

/// Whether a symbol names code or data.
pub fn is_landmark(symbol: &Symbol<'_>) -> bool {
    !symbol.name.is_empty() && !matches!(symbol.kind, Symbol::SECTION | Symbol::FILE)
}

/// Orders the symbols at one address. People know a function by its global name with the fewest underscores.
pub fn rank(symbol: &Symbol<'_>) -> impl Ord {
    let underscores = symbol.name.iter().take_while(|byte| **byte == b'_').count();
    let is_the_linkers = matches!(symbol.name, b"_ftext" | b"_fdata" | b"_fbss" | b"__bss_start" | b"_edata");
    // The first symbol also says how the code is encoded, so one that is marked goes before one that is not.
    (
        symbol.kind != Symbol::FUNCTION,
        !symbol.is_compressed,
        is_the_linkers,
        symbol.size == 0,
        symbol.binding == 0,
        underscores,
    )
}

fn key(elf: &Elf<'_>, section: usize, address: u64) -> u64 {
    let offset = address.wrapping_sub(elf.sections[section].address);
    if elf.is_relocatable { offset.wrapping_add((section as u64) << 40) } else { address }
}

impl<'a> Image<'a> {
    pub(crate) fn raw(data: &'a [u8], base: u64, is_fixed: bool) -> Self {
        let keys = base..base.saturating_add(data.len() as u64);
        let areas = vec![Area { keys, name: b"", flags: SectionFlags::EXECUTE, data }];
        Self {
            elf: None,
            is_raw: true,
            is_fixed,
            areas,
            area_starts: Starts::new(vec![base]),
            landmarks: Vec::new(),
            starts: Starts::default(),
        }
    }

    /// With `is_raw`, `file` only stands for an image.
    pub(crate) fn of_elf(file: Elf<'a>, is_raw: bool) -> Self {
        let elf = &file;
        let is_loaded =
            |index: usize| elf.is_relocatable || elf.sections[index].holds(elf.sections[index].address);
        let keys = |index: usize| {
            let start = key(elf, index, elf.sections[index].address);
            start..start.saturating_add(elf.sections[index].size)
        };
        let sections = elf.sections.iter().enumerate().filter(|(index, _)| is_loaded(*index));
        let mut areas = Vec::with_capacity(elf.sections.len());
        areas.extend(sections.map(|(index, section)| Area {
            keys: keys(index),
            name: section.name,
            flags: section.flags,
            data: section.data,
        }));
        areas.sort_by_key(|area| area.keys.start);

        // Each is a key, and the index of a symbol that lies there.
        let mut placed = Vec::with_capacity(elf.symbols.len());
        for (place, symbol) in elf.symbols.iter().enumerate() {
            match symbol.home {
                Home::Section(index) if is_landmark(symbol) && is_loaded(index) => {
                    let start = key(elf, index, symbol.value);
                    if keys(index).contains(&start) {
                        placed.push((start, place));
                    }
                }
                _ => {}
            }
        }
        if is_raw {
            // An image is only a part of the memory, and its code also reaches the rest.
            let outside = elf.symbols.iter().zip(0..).filter(|(symbol, _)| symbol.home == Home::Absolute);
            placed.extend(outside.map(|(symbol, place)| (symbol.value, place)));
        }
        sort_nearly_sorted(&mut placed, |(start, _)| *start);
        let mut starts = Vec::with_capacity(placed.len());
        let mut landmarks = Vec::with_capacity(placed.len());
        for aliases in placed.chunk_by(|a, b| a.0 == b.0) {
            let best = match aliases {
                [only] => Some(only),
                _ => aliases.iter().min_by_key(|(_, place)| rank(&elf.symbols[*place])),
            };
            starts.extend(best.map(|(start, _)| *start));
            landmarks.extend(best.map(|(_, place)| *place));
        }
        let index = if elf.is_relocatable { Starts::unindexed } else { Starts::new };
        let starts = index(starts);
        let area_starts = index(areas.iter().map(|area| area.keys.start).collect());
        Self { is_fixed: elf.is_fixed, elf: Some(file), is_raw, areas, area_starts, landmarks, starts }
    }

    /// `None` for a raw image.
    #[inline]
    pub fn elf(&self) -> Option<&Elf<'a>> {
        self.elf.as_ref().filter(|_| !self.is_raw)
    }

    /// Its sections and symbols, unless it is a raw image with no symbols.
    pub(crate) fn layout(&self) -> Option<&Elf<'a>> {
        self.elf.as_ref()
    }

    /// In a linked file or a raw image, the stored bytes from `address` to the end of their area.
    pub fn bytes_at(&self, address: u64) -> Option<&'a [u8]> {
        let area = self.area(address)?;
        area.data.get(usize::try_from(address - area.keys.start).ok()?..)
    }

    fn is_object(&self) -> bool {
        self.elf().is_some_and(|elf| elf.is_relocatable)
    }

    /// The key of an address that code in `region` uses.
    #[inline]
    pub(crate) fn key(&self, region: &Region<'_>, address: u64) -> u64 {
        self.elf().zip(region.section).map_or(address, |(elf, (index, _))| key(elf, index, address))
    }

    /// The key of an address in the section with this index.
    pub(crate) fn key_in(&self, section: usize, address: u64) -> u64 {
        self.elf().map_or(address, |elf| key(elf, section, address))
    }

    fn area(&self, key: u64) -> Option<&Area<'a>> {
        self.areas[..self.area_starts.count_to(key)].last().filter(|area| key < area.keys.end)
    }

    /// Whether a linked file or a raw image has something at `address`.
    pub fn holds(&self, address: u64) -> bool {
        self.area(address).is_some()
    }

    /// Whether a symbol of a linked file or a raw image covers `address`.
    pub fn has_name_for(&self, address: u64) -> bool {
        self.name(address, &mut Landmark::default()).is_some()
    }

    /// The sections that are loaded, in order.
    pub fn areas(&self) -> &[Area<'a>] {
        &self.areas
    }

    /// The symbol that covers `key`, or in an object the section. `recent` is the last landmark found,
    /// which is usually the next one too.
    #[inline(always)]
    pub(crate) fn name(&self, key: u64, recent: &mut Landmark<'a>) -> Option<(&'a [u8], i64)> {
        if !recent.holds(key) {
            *recent = self.landmark(key);
        }
        match key - recent.keys.start {
            offset if offset < recent.size => {
                Some((recent.name, (offset & !u64::from(recent.is_compressed)) as i64))
            }
            _ if self.is_object() => self.area(key).map(|area| (area.name, (key - area.keys.start) as i64)),
            _ => None,
        }
    }

    #[inline(never)]
    pub(crate) fn landmark(&self, key: u64) -> Landmark<'a> {
        let after = self.starts.count_to(key);
        let end = self.starts.keys.get(after).copied().unwrap_or(u64::MAX);
        let (Some(own), Some(elf)) = (after.checked_sub(1), &self.elf) else {
            return Landmark { keys: 0..end, ..Landmark::default() };
        };
        let symbol = &elf.symbols[self.landmarks[own]];
        let size = match symbol.home {
            // A label in code goes on until the next one, if the file still has all of them.
            Home::Section(index)
                if symbol.size == 0
                    && !elf.is_stripped
                    && elf.sections[index].flags.contains(SectionFlags::EXECUTE) =>
            {
                let section = &elf.sections[index];
                section.size - symbol.value.wrapping_sub(section.address)
            }
            _ => symbol.size.max(1),
        };
        Landmark {
            keys: self.starts.keys[own]..end,
            size,
            name: symbol.name,
            is_function: symbol.kind == Symbol::FUNCTION,
            is_data: symbol.kind == Symbol::OBJECT,
            is_compressed: symbol.is_compressed,
        }
    }

    /// What an instruction in `region` reaches, given its note, the `target` that its bytes name, and its relocations.
    pub(crate) fn describe_reach(
        &self,
        region: &Region<'_>,
        note: Option<&Note>,
        target: Option<u64>,
        relocations: &[Relocation],
    ) -> Option<Description<'a>> {
        let place = match relocations {
            _ if let Some(note) = note => return Some(self.describe(region, note)),
            [] => Place::Address(target?),
            // A branch's relocation names its target, if it holds its own addend.
            [only] if target.is_some() => {
                Place::Symbol(only.symbol?.try_into().ok()?, only.addend?.try_into().ok()?)
            }
            _ => return None,
        };
        Some(self.describe(region, &Note::new(0, place, false)))
    }

    pub(crate) fn describe(&self, region: &Region<'_>, note: &Note) -> Description<'a> {
        let mut description = Description::default();
        let mut key = None;
        match (note.place(), self.elf()) {
            (Place::Address(address), _) => {
                description.address = Some(address);
                key = Some(self.key(region, address));
            }
            (Place::Symbol(index, offset), Some(elf)) => {
                let symbols = if elf.is_relocatable { &elf.symbols } else { &elf.dynamic.symbols };
                let Some(symbol) = symbols.get(index as usize) else { return description };
                if let Home::Section(section) = symbol.home {
                    let address = symbol.value.wrapping_add_signed(offset.into());
                    let is_here = elf.is_relocatable && region.section.is_some_and(|(own, _)| own == section);
                    description.offset_here = region.offset_of(address).filter(|_| is_here);
                    key = Some(self::key(elf, section, address));
                }
                description.name = Some((symbol.name, offset.into()));
                if symbol.kind == Symbol::SECTION {
                    description.name =
                        key.and_then(|key| self.name(key, &mut Landmark::default())).or(description.name);
                }
            }
            (Place::Symbol(..), None) => {}
        }
        if let Some(key) = key.filter(|_| note.is_pointer || description.name.is_none()) {
            let mut landmark = Landmark::default();
            description.name = description.name.or(self.name(key, &mut landmark));
            description.string = (note.is_pointer && !landmark.is_function_at(key))
                .then(|| self.string(key, landmark.is_data))
                .flatten();
        }
        description
    }

    /// Numbers and code can look like a short string, so the less the section says, the longer it must be.
    fn string(&self, key: u64, follows_data_symbol: bool) -> Option<(&'a str, bool)> {
        let area = self.area(key).filter(|_| !self.is_raw || self.is_fixed)?;
        let rest = area.data.get(usize::try_from(key - area.keys.start).ok()?..)?;
        let is_text = |byte: &&u8| !byte.is_ascii_control() || b"\t\n\r\x1b".contains(byte);
        let len = rest.iter().take(LONGEST_STRING).take_while(is_text).count();
        let is_whole = rest.get(len) == Some(&0);
        let may_be_code = area.flags.contains(SectionFlags::EXECUTE) && !follows_data_symbol;
        let shortest = if area.flags.contains(SectionFlags::STRINGS) {
            1
        } else if may_be_code || area.flags.contains(SectionFlags::WRITE) || self.is_pointer(rest) {
            5
        } else {
            2
        };
        let text = rest[..len].utf8_chunks().next()?.valid();
        let is_sound =
            if is_whole { text.len() == len && len >= shortest } else { text.len() + 3 >= LONGEST_STRING };
        is_sound.then_some((text, is_whole))
    }

    /// Whether `bytes` start with an address in this program, as a jump table does.
    fn is_pointer(&self, bytes: &[u8]) -> bool {
        let word = self.layout().filter(|_| self.is_fixed).zip(bytes.get(..4));
        word.is_some_and(|(elf, word)| self.holds(elf.endian.read(word)))
    }
}
