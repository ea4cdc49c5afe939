//! What a file says about its code: the value of `$gp`, the GOT, and the places that data points to.

use std::ops::Range;

use mc_core::Endian;
use mc_disasm::machine::{Image, Machine, Place, Region};
use mc_object::SectionFlags;
use mc_object::elf::read::{Elf, Home, Section};

use super::object;
use super::value::Value;
use crate::Abi;
use crate::disasm::Disassembler;
use crate::disasm::relocation::{self, DT_PLTGOT, GP_BIAS, stated_gp};
use crate::elf::GP_RELATIVE;

const DT_MIPS_LOCAL_GOTNO: u64 = 0x7000_000a;
const DT_MIPS_GOTSYM: u64 = 0x7000_0013;

pub struct Layout<'a> {
    pub machine: &'a Disassembler,
    pub image: &'a Image<'a>,
    pub abi: Abi,
    pub gp: Option<u64>,
    /// All code has that one `$gp`. A very large file has several tables, each with its own.
    pub is_gp_shared: bool,
    /// An exception may land after any call, with the registers of another one.
    pub has_landing_pads: bool,
    /// The value of `$gp` that an object states.
    object_gp: u64,
    endian: Endian,
    pointer_size: usize,
    got_address: u64,
    /// What each entry of the global offset table holds, if that is known.
    got: Vec<Option<Value>>,
    /// What code may reach from `$gp`.
    small_data: Vec<Range<u64>>,
    /// The addresses in code that data holds, in order. In an object, each is after its section's index.
    pointers: Vec<(usize, u64)>,
}

impl<'a> Layout<'a> {
    pub fn new(machine: &'a Disassembler, image: &'a Image<'a>) -> Self {
        let mut layout = Self {
            machine,
            image,
            abi: machine.subtarget().abi(),
            gp: None,
            is_gp_shared: true,
            has_landing_pads: false,
            object_gp: 0,
            endian: machine.endian(),
            pointer_size: machine.address_bits() as usize / 8,
            got_address: 0,
            got: Vec::new(),
            small_data: Vec::new(),
            pointers: Vec::new(),
        };
        if let Some(file) = image.elf() {
            layout.has_landing_pads =
                file.sections.iter().any(|section| section.name.starts_with(b".gcc_except_table"));
            if file.is_relocatable {
                layout.object_gp = stated_gp(file).unwrap_or(0);
                layout.pointers = object::pointers(&layout, file);
                return layout;
            }
            layout.read_linked(file);
        }
        layout.take_findings();
        if let Some(gp) = machine.gp {
            layout.gp = Some(layout.wrap(gp));
            layout.is_gp_shared = true;
            layout.small_data.push(0..u64::MAX);
        }
        if image.elf().is_some() || image.is_fixed {
            layout.pointers = layout.find_pointers(machine.has_compressed());
        }
        layout
    }

    /// Those of the relocations of an object's `section`.
    pub fn addends(&self, file: &Elf<'_>, section: &Section<'_>) -> Vec<Option<i64>> {
        relocation::addends(self.machine, file, self.object_gp, section)
    }

    fn read_linked(&mut self, file: &'a Elf<'a>) {
        let size = self.pointer_size as u64;
        let dynamic = &file.dynamic;
        let section = file.section(".got");
        if let Some(address) = dynamic.tag(DT_PLTGOT).or(section.map(|section| section.address)) {
            let stored = file.bytes_at(address).unwrap_or_default();
            let locals =
                dynamic.tag(DT_MIPS_LOCAL_GOTNO).map_or(u64::MAX, |count| count.saturating_mul(size));
            let locals = &stored[..locals.min(stored.len() as u64) as usize];
            let first = dynamic.tag(DT_MIPS_GOTSYM).unwrap_or(u64::MAX);
            let end = dynamic.symbols.len() as u64;
            // Local entries hold addresses, and the global ones after them stand for the last dynamic symbols.
            let local = |entry| self.local_entry(entry);
            let globals = (first..end).map(|index| Some(Value::Symbol(index as u32, 0)));
            self.got = locals.chunks_exact(self.pointer_size).map(local).chain(globals).collect();
            self.got_address = address;
            // The first two are the dynamic linker's.
            for entry in self.got.iter_mut().take(2) {
                *entry = None;
            }
            let primary = self.got.len() as u64 * size;
            let whole = section.map_or(primary, |section| section.size);
            // Without section headers, only a nearly full table hints that there are more.
            self.is_gp_shared = if section.is_some() {
                whole <= 0x10000 || primary == whole && end != 0
            } else {
                whole < 0xc000
            };
            self.small_data.push(address..address.saturating_add(whole));
        }
        let implied = (!self.got.is_empty()).then(|| self.got_address.wrapping_add(GP_BIAS.into()));
        self.gp = stated_gp(file).filter(|gp| *gp != 0).or(implied);
        // The Linux kernel states a value but uses the register for something else, and has no small data.
        let small = file.sections.iter().filter(|section| section.flags.contains(GP_RELATIVE)).take(16);
        self.small_data
            .extend(small.map(|section| section.address..section.address.saturating_add(section.size)));
    }

    fn local_entry(&self, entry: &[u8]) -> Option<Value> {
        match self.endian.read(entry) {
            page if page & 0xffff == 0 => Some(Value::Page(page)),
            address => self.may_hold(address).then_some(Value::Address(address)),
        }
    }

    /// Takes from the code's survey what no header says.
    fn take_findings(&mut self) {
        let findings = &self.machine.findings;
        self.has_landing_pads |= findings.has_landing_pads;
        let Some(gp) = findings.gp.filter(|_| self.got.is_empty()) else { return };
        self.gp = Some(gp);
        let Some(got) = findings.got.clone() else { return self.small_data.push(0..u64::MAX) };
        let stored = self.image.bytes_at(got.start).unwrap_or_default().chunks_exact(self.pointer_size);
        let entries = stored.take((got.end - got.start) as usize / self.pointer_size).enumerate();
        // The first two are reserved.
        let entries = entries.map(|(index, entry)| self.local_entry(entry).filter(|_| index >= 2));
        self.got = entries.collect();
        self.got_address = got.start;
        self.small_data.push(got);
    }

    /// Any word of data counts that is an address in code, by itself or as a distance from `$gp`.
    /// One that only looks so costs some names, and makes none wrong.
    fn find_pointers(&self, has_compressed: bool) -> Vec<(usize, u64)> {
        let code = self.image.areas().iter().filter(|area| area.flags.contains(SectionFlags::EXECUTE));
        let code = code.map(|area| area.keys.start..area.keys.start.saturating_add(area.data.len() as u64));
        let code = code.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        let holds_pointers = |name: &[u8], flags: SectionFlags| match name {
            b"LOAD" => true,
            _ if self.image.elf().is_none() => true,
            _ => {
                !flags.contains(SectionFlags::EXECUTE) && !TABLES.iter().any(|table| name.starts_with(table))
            }
        };
        const TABLES: [&[u8]; 5] = [b".dyn", b".eh_frame", b".gnu.", b".hash", b".rel."];
        // Most words are ruled out by their own 32 bits.
        let reach = (code.end - code.start).min(u32::MAX.into()) as u32;
        let origins = [code.start, code.start.wrapping_sub(self.gp.unwrap_or(0))].map(|origin| origin as u32);
        let mut pointers = Vec::new();
        for area in self.image.areas().iter().filter(|area| holds_pointers(area.name, area.flags)) {
            let mut keep = |value: u64| {
                let value = self.wrap(value);
                if code.contains(&value)
                    && (value & 3 == 0 || has_compressed && value & 1 == 1)
                    && pointers.last() != Some(&value)
                {
                    pointers.push(value & !1);
                }
            };
            let aligned = |size: usize| {
                area.data.get(area.keys.start.wrapping_neg() as usize % size..).unwrap_or_default()
            };
            for word in aligned(4).as_chunks().0 {
                let word = if self.endian == Endian::Big {
                    i32::from_be_bytes(*word)
                } else {
                    i32::from_le_bytes(*word)
                };
                if origins.iter().all(|origin| (word as u32).wrapping_sub(*origin) > reach) {
                    continue;
                }
                keep(word as u64);
                if let Some(gp) = self.gp {
                    keep(gp.wrapping_add(word as u64));
                }
            }
            if self.abi == Abi::N64 {
                aligned(8).chunks_exact(8).for_each(|word| keep(self.endian.read(word)));
            }
        }
        pointers.sort_unstable();
        pointers.dedup();
        pointers.into_iter().map(|address| (0, address)).collect()
    }

    /// The offsets in `range` of `region` that data points to, in order.
    pub fn pointers_into(&self, region: &Region<'_>, range: Range<usize>) -> impl Iterator<Item = usize> {
        let is_object = self.image.elf().is_some_and(|file| file.is_relocatable);
        let section = region.section.filter(|_| is_object).map_or(0, |(index, _)| index);
        let before =
            |offset| self.pointers.partition_point(|pointer| *pointer < (section, region.address_of(offset)));
        let pointers = self.pointers.get(before(range.start)..before(range.end)).unwrap_or_default();
        pointers.iter().filter_map(|(_, address)| region.offset_of(*address))
    }

    /// The offset of `place` in `region`, if it lies there.
    pub fn offset_of(&self, region: &Region<'_>, place: Place) -> Option<usize> {
        match place {
            Place::Address(address) => region.offset_of(address),
            Place::Symbol(index, distance) => {
                let file = self.image.elf()?;
                let symbols = if file.is_relocatable { &file.symbols } else { &file.dynamic.symbols };
                let symbol = symbols.get(index as usize)?;
                let (own, _) = region.section?;
                let offset = region.offset_of(symbol.value.wrapping_add_signed(distance.into()));
                offset.filter(|_| symbol.home == Home::Section(own))
            }
        }
    }

    /// An address as the listing shows it. A 64-bit CPU extends the sign of a 32-bit address, which
    /// `--base` need not do.
    #[inline]
    pub fn wrap(&self, value: u64) -> u64 {
        let short = u64::from(value as u32);
        let is_short =
            || self.image.elf().is_none() && value == value as i32 as u64 && self.image.holds(short);
        if self.abi != Abi::N64 || is_short() { short } else { value }
    }

    #[inline]
    pub fn is_small_data(&self, address: u64) -> bool {
        self.small_data.iter().any(|range| range.contains(&address))
    }

    /// Each page in the GOT that a load reaches from `$gp`, after its offset from there.
    pub fn pages(&self) -> impl Iterator<Item = (i16, u64)> {
        self.got.iter().enumerate().filter_map(|(index, entry)| {
            let Some(Value::Page(page)) = *entry else { return None };
            let address = self.got_address.wrapping_add((index * self.pointer_size) as u64);
            Some((i16::try_from(address.wrapping_sub(self.gp?) as i64).ok()?, page))
        })
    }

    /// What the GOT entry at `address` holds when the program runs, if that is known.
    #[inline]
    pub fn got_entry(&self, address: u64) -> Option<Value> {
        // A misaligned offset turns into an index that is far too large.
        let index = address.wrapping_sub(self.got_address).rotate_right(self.pointer_size.trailing_zeros());
        *self.got.get(usize::try_from(index).ok()?)?
    }
}
