//! The frame of a BRIG file, as it is written: its header, its section index and the sections' headers.

pub(super) const MAGIC: &[u8] = b"HSA BRIG";
pub(super) const HEADER_BYTES: usize = 104;
pub(super) const SECTION_ALIGNMENT: usize = 16;
pub(super) const SECTION_NAMES: [&str; 3] = ["hsa_data", "hsa_code", "hsa_operand"];

/// A section that has only its header, whose size is filled in by [`frame`].
pub(super) fn empty_section(name: &str) -> Vec<u8> {
    // HSAILasm leaves 8 spare bytes after the name.
    let size = (24 + name.len()).next_multiple_of(4);
    let mut bytes =
        [&[0; 8][..], &(size as u32).to_le_bytes(), &(name.len() as u32).to_le_bytes(), name.as_bytes()]
            .concat();
    bytes.resize(size, 0);
    bytes
}

/// The file that holds these sections.
pub(super) fn frame(sections: [Vec<u8>; 3]) -> Vec<u8> {
    let mut size = (HEADER_BYTES + 8 * sections.len()).next_multiple_of(SECTION_ALIGNMENT);
    let starts = sections.each_ref().map(|section| {
        let end = (size + section.len()).next_multiple_of(SECTION_ALIGNMENT);
        std::mem::replace(&mut size, end)
    });
    // The last section is the largest as a rule, so its memory becomes the file's.
    let [data, code, mut file] = sections;
    let lens = [data.len(), code.len(), file.len()];
    file.reserve_exact(size - lens[2]);
    file.resize(size, 0);
    file.copy_within(..lens[2], starts[2]);
    let mut header = [MAGIC, &1u32.to_le_bytes(), &[0; 4], &(size as u64).to_le_bytes()].concat();
    // The hash and a reserved word stay 0.
    header.resize(92, 0);
    header.extend((starts.len() as u32).to_le_bytes());
    header.extend([HEADER_BYTES].iter().chain(&starts).flat_map(|&offset| (offset as u64).to_le_bytes()));
    for (part, (start, end)) in
        [header, data, code].iter().zip([0, starts[0], starts[1]].into_iter().zip(starts))
    {
        let (place, padding) = file[start..end].split_at_mut(part.len());
        place.copy_from_slice(part);
        padding.fill(0);
    }
    for (start, len) in starts.into_iter().zip(lens) {
        file[start..start + 8].copy_from_slice(&(len as u64).to_le_bytes());
    }
    file
}
