//! What a static executable has beyond an object: segments and an entry point.

use object::elf;
use object::write::elf::ProgramHeader;

use crate::backend::{Backend, STACK_NOTE};
use crate::error::Result;
use crate::symbol::Definition;
use crate::unit::{SectionState, Unit};
use crate::{Error, ErrorKind, SectionFlags, SectionId, Site};

/// The largest page size in common use.
const PAGE: u64 = 0x1_0000;
const ENTRY_NAMES: [&str; 2] = ["__start", "_start"];

impl SectionState {
    /// What the section's pages allow beyond reading.
    pub fn permissions(&self) -> SectionFlags {
        self.spec.flags & (SectionFlags::WRITE | SectionFlags::EXECUTE)
    }
}

/// An address for the next segment that shares no page with `end`, and needs no padding in the file.
pub(crate) fn on_a_new_page(end: u64) -> u64 {
    end.saturating_add(PAGE)
}

/// The segments, and where the loaded sections lie in the file.
#[derive(Default)]
pub(super) struct Image {
    pub segments: Vec<ProgramHeader>,
    /// The offset in the file of each loaded section.
    pub offsets: foldhash::HashMap<SectionId, u64>,
    /// The offset just past the last of them.
    pub end: u64,
    pub entry: u64,
}

impl Image {
    /// `header_size` gives the size of the file's headers for a number of segments.
    pub fn new(unit: &Unit, backend: &impl Backend, header_size: impl Fn(u64) -> u64) -> Result<Self> {
        let is_loaded = |id: &SectionId| {
            unit.section(*id).spec.flags.contains(SectionFlags::ALLOC) && unit.section(*id).size != 0
        };
        let loaded: Vec<SectionId> = unit.flat_order().filter(is_loaded).collect();
        let runs = loaded.chunk_by(|a, b| unit.section(*a).permissions() == unit.section(*b).permissions());
        let announcement =
            |&id: &SectionId| Some((id, elf::ProgramType(backend.segment_type(&unit.section(id).spec)?)));
        let announced: Vec<_> = loaded.iter().filter_map(announcement).collect();
        let stack = unit.section_named(STACK_NOTE).map(|note| stack_segment(unit.section(note)));

        let segment_count = runs.clone().count() + announced.len() + usize::from(stack.is_some());
        let end = header_size(segment_count as u64);
        let mut image = Self { end, entry: entry(unit)?, ..Self::default() };
        for run in runs {
            image.load(unit, run, if backend.format().is_64 { u64::MAX } else { u32::MAX.into() })?;
        }
        for (id, p_type) in announced {
            let section = unit.section(id);
            let mut header = segment(section, image.offsets[&id]);
            header.p_type = p_type;
            header.p_filesz = section.size;
            header.p_memsz = section.size;
            header.p_align = section.spec.alignment;
            image.segments.insert(0, header);
        }
        image.segments.extend(stack);
        Ok(image)
    }

    /// Adds one segment for sections that have the same permissions.
    fn load(&mut self, unit: &Unit, run: &[SectionId], last_address: u64) -> Result {
        let first = unit.section(run[0]);
        let mut header = segment(first, self.end + first.address.wrapping_sub(self.end) % PAGE);
        for &id in run {
            let section = unit.section(id);
            let fail = |kind, why: &str| {
                let name = mc_core::support::escaped(&section.spec.name);
                Err(Error::new(kind, section.site, format!("section '{name}' {why}")))
            };
            if section.spec.flags.contains(SectionFlags::TLS) {
                return fail(ErrorKind::Misuse, "is thread-local, which needs a linker");
            }
            if section.address.checked_add(section.size).is_none_or(|end| end - 1 > last_address) {
                return fail(ErrorKind::Range, "runs past the last address");
            }
            let start = section.address - first.address;
            header.p_memsz = start + section.size;
            if section.is_stored() {
                header.p_filesz = header.p_memsz;
            }
            if header.p_offset.saturating_add(header.p_filesz) > unit.limits.section_bytes {
                return fail(ErrorKind::Limit, "takes the file past the limit on a section's bytes");
            }
            self.offsets.insert(id, header.p_offset + start.min(header.p_filesz));
        }
        self.end = header.p_offset + header.p_filesz;
        self.segments.push(header);
        Ok(())
    }
}

/// An empty segment that starts with `section`.
fn segment(section: &SectionState, p_offset: u64) -> ProgramHeader {
    let bit = |flag, bit: u32| if section.spec.flags.contains(flag) { bit } else { 0 };
    ProgramHeader {
        p_type: elf::PT_LOAD,
        p_flags: elf::ProgramFlags(
            elf::PF_R.0 | bit(SectionFlags::WRITE, elf::PF_W.0) | bit(SectionFlags::EXECUTE, elf::PF_X.0),
        ),
        p_offset,
        p_vaddr: section.address,
        p_paddr: section.address,
        p_filesz: 0,
        p_memsz: 0,
        p_align: PAGE,
    }
}

/// A loader reads no sections, so this segment repeats what the note says about the stack.
fn stack_segment(note: &SectionState) -> ProgramHeader {
    let header = segment(note, 0);
    let p_flags = elf::ProgramFlags(header.p_flags.0 | elf::PF_W.0);
    ProgramHeader { p_type: elf::PT_GNU_STACK, p_flags, p_align: 16, ..header }
}

fn entry(unit: &Unit) -> Result<u64> {
    let mut named = ENTRY_NAMES.iter().filter_map(|name| unit.context.find(name));
    let Some(start) = named.find(|id| unit.symbol(*id).definition != Definition::Undefined) else {
        return Err(Error::new(
            ErrorKind::Undefined,
            Site::default(),
            "an executable starts at '__start' or '_start'; define one",
        ));
    };
    Ok(unit.evaluate_constant(start.into(), unit.symbol(start).site, "the entry point")? as u64)
}
