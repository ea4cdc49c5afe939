//! Constants and strings, spelled as HSAILasm spells them.

use mc_core::TextBuf;

use crate::Type;
use crate::constant::bits_of;
use crate::module::{Constant, Image, Sampler};
use crate::types::sign_extend;

/// The escapes that are printed, each with the byte that it stands for.
pub(crate) const ESCAPES: [(u8, u8); 8] = [
    (b'a', 7),
    (b'b', 8),
    (b't', b'\t'),
    (b'n', b'\n'),
    (b'f', 0x0c),
    (b'r', b'\r'),
    (b'"', b'"'),
    (b'\\', b'\\'),
];

pub(super) fn string(bytes: &[u8], out: &mut TextBuf) {
    out.push(b'"');
    for &byte in bytes {
        match ESCAPES.iter().find(|escape| escape.1 == byte) {
            Some(&(letter, _)) => out.push_bytes(&[b'\\', letter]),
            None if matches!(byte, b' '..=b'~') => out.push(byte),
            None => hex_escape(byte, out),
        }
    }
    out.push(b'"');
}

pub(super) fn hex_escape(byte: u8, out: &mut TextBuf) {
    out.push_str("\\x");
    out.push_hex(byte.into(), 2);
}

/// Whether a number reads better in decimal: a small one, or one that looks round in decimal.
fn is_decimal(magnitude: u64) -> bool {
    if magnitude <= 256 || magnitude.is_power_of_two() {
        return magnitude <= 8192;
    }
    std::iter::successors(Some(magnitude), |rest| Some(rest / 10))
        .take_while(|&rest| rest >= 1000)
        .any(|rest| rest.is_multiple_of(1000))
}

fn hex(value: u64, out: &mut TextBuf) {
    out.push_str("0x");
    out.push_hex(value, 1);
}

/// An operand of a control directive, which has no sign.
pub(super) fn unsigned(ty: Type, value: u64, out: &mut TextBuf) {
    if u128::from(value) <= ty.mask() / 2 && is_decimal(value) {
        out.push_u64(value)
    } else {
        hex(value, out)
    }
}

/// A value of a plain numeric type, without the type.
#[inline]
fn number(ty: Type, bits: u64, out: &mut TextBuf) {
    if ty.is_float() {
        out.push_str(["0H", "0F", "0D"][usize::from(ty.bits() / 32)]);
        return out.push_hex(bits, (ty.bits() / 4).into());
    }
    // Wider numbers are shown with a sign whatever their type, so that all ones is -1.
    let width = ty.bits().min(64);
    let signed = if ty == Type::U8 { bits as i64 } else { sign_extend(bits, width) };
    let is_minimum = bits == 1 << (width - 1);
    if is_minimum || is_decimal(signed.unsigned_abs()) { out.push_i64(signed) } else { hex(bits, out) }
}

/// A constant in a place that has a type, so only a packed value or a signal names its own.
#[inline]
pub(super) fn bare(ty: Type, bits: u128, out: &mut TextBuf) {
    if ty.is_packed() || ty.is_handle() { typed(ty, bits, out) } else { number(ty, bits as u64, out) }
}

fn typed(ty: Type, bits: u128, out: &mut TextBuf) {
    let element = ty.element();
    out.push_str(ty.name());
    let mut separator = b'(';
    for index in (0..ty.bits() / element.bits()).rev() {
        out.push(std::mem::replace(&mut separator, b','));
        number(element, (bits >> (index * element.bits()) & element.mask()) as u64, out);
    }
    out.push(b')');
}

/// A constant that names its type. `indent` is that of the line that it starts on.
pub(super) fn constant(value: &Constant, indent: usize, out: &mut TextBuf) {
    if let Some((ty, true)) = value.ty() {
        out.push_str(ty.name());
        out.push_str("[]");
    }
    match value {
        Constant::Scalar(ty, bits) => typed(*ty, *bits, out),
        Constant::Array(ty, bytes) => {
            out.push(b'(');
            for (index, element) in bytes.chunks(ty.bytes().into()).enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                bare(*ty, bits_of(element), out);
            }
            out.push(b')');
        }
        Constant::Image(one) => image(one, out),
        Constant::Sampler(one) => sampler(one, out),
        Constant::Images(images) => lines(*b"()", images, indent, out, image),
        Constant::Samplers(samplers) => lines(*b"()", samplers, indent, out, sampler),
        Constant::Aggregate(parts) => {
            lines(*b"{}", parts, indent, out, |part, out| constant(part, indent + 1, out))
        }
        Constant::Align(bytes) => {
            out.push_str("align(");
            out.push_u64((*bytes).into());
            out.push(b')');
        }
    }
}

/// One item stays on its line, and several get a line each.
fn lines<T>(
    [open, close]: [u8; 2],
    items: &[T],
    indent: usize,
    out: &mut TextBuf,
    print: impl Fn(&T, &mut TextBuf),
) {
    let is_long = items.len() > 1;
    out.push(open);
    for (index, item) in items.iter().enumerate() {
        out.push_str(if index == 0 { "" } else { ", " });
        if is_long {
            out.push(b'\n');
            super::tabs(indent + 1, out);
        }
        print(item, out);
    }
    super::word_if(is_long, "\n", out);
    // HSAILasm never indents the closing brace, and always the closing parenthesis.
    super::tabs(if close == b')' { indent } else { 0 }, out);
    out.push(close);
}

fn image(image: &Image, out: &mut TextBuf) {
    super::words(&[image.ty.name(), "(geometry = ", image.geometry.name()], out);
    for (name, size) in Image::SIZE_NAMES.into_iter().zip(image.sizes()).filter(|(_, size)| *size != 0) {
        super::words(&[", ", name, " = "], out);
        out.push_u64(size);
    }
    super::words(&[", channel_type = ", image.channel_type.name()], out);
    super::words(&[", channel_order = ", image.channel_order.name(), ")"], out);
}

fn sampler(sampler: &Sampler, out: &mut TextBuf) {
    super::words(&["samp(coord = ", sampler.coord.name(), ", filter = ", sampler.filter.name()], out);
    super::words(&[", addressing = ", sampler.addressing.name(), ")"], out);
}
