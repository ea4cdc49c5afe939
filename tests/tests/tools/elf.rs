//! Hand-made ELF files that no tool would write.

/// `sh_name`, `sh_type`, `sh_flags`, `sh_addr`, `sh_offset`, `sh_size`, `sh_link`, `sh_info`,
/// `sh_addralign` and `sh_entsize`.
pub type SectionHeader = [u32; 10];

pub const OBJECT: u16 = 1;
pub const PROGRAM: u16 = 2;
/// Where the contents start, after the file's header.
pub const CONTENTS: u32 = 52;

/// A big-endian file for MIPS32 Release 2. Its first section must hold the sections' names.
pub fn file(kind: u16, contents: &[u8], sections: &[SectionHeader]) -> Vec<u8> {
    let mut bytes = b"\x7fELF\x01\x02\x01\0\0\0\0\0\0\0\0\0".to_vec();
    bytes.extend([kind, 8].map(u16::to_be_bytes).concat());
    bytes.extend([1, 0, 0, CONTENTS + contents.len() as u32, 0x7000_1000].map(u32::to_be_bytes).concat());
    bytes.extend([CONTENTS as u16, 0, 0, 40, sections.len() as u16 + 1, 1].map(u16::to_be_bytes).concat());
    bytes.extend(contents);
    bytes.extend([0; 40]);
    bytes.extend(sections.iter().flatten().flat_map(|field| field.to_be_bytes()));
    bytes
}

/// Overwrites the word at `offset` in the first section of `object` that is called `name`.
pub fn patch(object: &mut [u8], name: &str, offset: usize, word: u32) {
    let data = mc_object::elf::read::Elf::parse(object).unwrap().section(name).unwrap().data;
    let at = data.as_ptr().addr() - object.as_ptr().addr() + offset;
    object[at..at + 4].copy_from_slice(&word.to_be_bytes());
}
