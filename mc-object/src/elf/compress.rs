//! Compressing debug sections.

use mc_core::Endian;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::backend::Format;
use crate::{Compression, Section, SectionFlags};

const SHF_COMPRESSED: SectionFlags = SectionFlags::from_bits_retain(0x800);
const ELFCOMPRESS_ZLIB: u64 = 1;
const ELFCOMPRESS_ZSTD: u64 = 2;
const ZLIB_LEVEL: u8 = 6;

/// The description and bytes of a debug section once it is compressed, if that makes it smaller.
// Its state takes 64 KiB of stack, which a caller would touch for every section.
#[inline(never)]
pub(super) fn compressed(
    section: &Section,
    data: &[u8],
    method: Compression,
    format: Format,
) -> Option<(Section, Vec<u8>)> {
    let topic = section.name.strip_prefix(".debug_")?;
    if section.flags.intersects(SectionFlags::ALLOC | SHF_COMPRESSED) {
        return None;
    }
    let mut packed = section.clone();
    let mut bytes = Vec::new();
    if method == Compression::ZlibGnu {
        packed.name = format!(".zdebug_{topic}");
        packed.alignment = 1;
        bytes.extend(b"ZLIB");
        Endian::Big.append(data.len() as u64, 8, &mut bytes);
    } else {
        let word = if format.is_64 { 8 } else { 4 };
        packed.flags |= SHF_COMPRESSED;
        packed.alignment = word as u64;
        let kind = if method == Compression::Zstd { ELFCOMPRESS_ZSTD } else { ELFCOMPRESS_ZLIB };
        format.endian.append(kind, 4, &mut bytes);
        bytes.resize(word, 0);
        format.endian.append(data.len() as u64, word, &mut bytes);
        format.endian.append(section.alignment, word, &mut bytes);
    }
    bytes.extend(match method {
        Compression::Zstd => compress_to_vec(data, CompressionLevel::Fastest),
        _ => miniz_oxide::deflate::compress_to_vec_zlib(data, ZLIB_LEVEL),
    });
    (bytes.len() < data.len()).then_some((packed, bytes))
}
