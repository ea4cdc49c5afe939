//! Directives for bytes that are no code.

use mc_core::{Endian, PieceKind, TextBuf};

use crate::error::Result;
use crate::output::Output;

/// Writes lines of data: runs of zeros, text, and other bytes sixteen to a line.
pub fn write_data(mut bytes: &[u8], out: &mut Output<'_>) -> Result {
    while !bytes.is_empty() {
        let zeros = bytes.iter().take_while(|byte| **byte == 0).count();
        let letters = bytes
            .iter()
            .take(64)
            .take_while(|byte| byte.is_ascii_graphic() || b" \t\n".contains(byte))
            .count();
        let len = if zeros >= 16 || zeros == bytes.len() {
            out.text.push_str(&format!("\t.zero\t{zeros}"));
            zeros
        } else {
            let len = if letters >= 4 {
                letters + usize::from(bytes.get(letters) == Some(&0))
            } else {
                bytes.len().min(16)
            };
            out.text.push_str("\t.ascii\t");
            out.text.push_quoted(&bytes[..len]);
            len
        };
        bytes = &bytes[len..];
        out.text.push(b'\n');
        out.flush_if_full()?;
    }
    Ok(())
}

/// Appends one directive for bytes that decode to nothing: whole words, or else bytes.
pub fn push_data(bytes: &[u8], endian: Endian, text: &mut TextBuf) {
    let (directive, size) = if bytes.len().is_multiple_of(4) { (".4byte", 4) } else { (".byte", 1) };
    text.push_piece(PieceKind::Mnemonic, directive);
    for (index, value) in bytes.chunks(size).enumerate() {
        text.push_str(if index == 0 { "\t" } else { ", " });
        text.piece(PieceKind::Number, |text| {
            text.push_str("0x");
            text.push_hex(endian.read(value), 2 * size as u32);
        });
    }
}
