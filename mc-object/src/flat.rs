//! Bare bytes: the loaded sections one after another, with every fixup resolved.

use crate::error::Result;
use crate::resolve::Contents;
use crate::streamer::reserve_within_limit;
use crate::unit::Unit;
use crate::{Error, ErrorKind, SectionFlags};

/// Sections that describe the program and are not part of it.
const METADATA: [&str; 8] =
    [".debug", ".comment", ".note", ".mdebug", ".pdr", ".gnu.attributes", ".llvm", ".AMDGPU."];

pub(crate) fn write(unit: &Unit, mut contents: Vec<Contents>) -> Result<Vec<u8>> {
    let mut image = Vec::new();
    for id in unit.flat_order().filter(|id| unit.section(*id).size != 0) {
        let section = unit.section(id);
        let data = std::mem::take(&mut contents[id.0].data);
        let name = mc_core::support::escaped(&section.spec.name);
        if !section.spec.flags.contains(SectionFlags::ALLOC) {
            if METADATA.iter().any(|prefix| name.starts_with(prefix)) {
                continue;
            }
            let message = format!(
                "section '{name}' is not loaded, so bare bytes would lose it; give it the flag \"a\""
            );
            return Err(Error::new(ErrorKind::Misuse, section.site, message));
        }
        let start = section.address - unit.base.unwrap_or(0);
        if start == 0 {
            image = data;
        } else if section.is_stored() {
            let added = start - image.len() as u64 + section.size;
            reserve_within_limit(&mut image, added, &unit.limits, section.site)?;
            image.resize(start as usize, 0);
            image.extend_from_slice(&data);
        }
    }
    Ok(image)
}
