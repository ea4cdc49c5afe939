//! Finding the section at an address, for callers that ask once for each symbol.

use super::Section;
use crate::SectionFlags;

struct Extent {
    address: u64,
    size: u64,
    index: usize,
}

/// The sections that a linked file loads, in order of address.
pub struct Loaded(Vec<Extent>);

impl Loaded {
    /// Those of `sections` that have all of `flags`.
    pub fn new(sections: &[Section<'_>], flags: SectionFlags) -> Self {
        let mut extents = Vec::new();
        for (index, section) in sections.iter().enumerate() {
            if section.flags.contains(flags) && section.holds(section.address) {
                extents.push(Extent { address: section.address, size: section.size, index });
            }
        }
        extents.sort_by_key(|extent| extent.address);
        // Of overlays at one address, the first counts.
        extents.dedup_by_key(|extent| extent.address);
        Self(extents)
    }

    /// The index of the section that holds `address`.
    pub fn section_at(&self, address: u64) -> Option<usize> {
        let after = self.0.partition_point(|extent| extent.address <= address);
        let nearest = self.0[..after].last()?;
        (address - nearest.address < nearest.size).then_some(nearest.index)
    }
}
