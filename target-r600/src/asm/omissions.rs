//! The fields that llc's text leaves out, so that one line of it stands for several instructions.

use crate::isa::{Llvm, Row};
use crate::modifiers::{
    ARRAY_BASE, BUFFER_ID, COMP_MASK, Modifier, OFFSET_X, OFFSET_Y, OFFSET_Z, RAT_OP, RatOp,
};
use crate::parse::Parsed;

/// What to say if `parsed`, whose mnemonic is `name`, is from llc's text and may have lost a field.
pub(super) fn of(parsed: &Parsed, name: &[u8], row: &Row) -> Option<&'static str> {
    if !row.in_llvm {
        return None;
    }
    let inst = &parsed.inst;
    let lacks = |field: Modifier| field.get(inst).is_some() && !field.is_in(parsed.given);
    let has_shared_name = matches!(row.llvm, Llvm::Confused(shared) if shared.as_bytes() == name);
    if [OFFSET_X, OFFSET_Y, OFFSET_Z].into_iter().all(lacks) {
        Some(
            "llc's text leaves out texel offsets, and this fetch gets none; write OFFSET_X:0 if that is right",
        )
    } else if lacks(BUFFER_ID) {
        Some(
            "llc's text leaves out the buffer, and this fetch reads buffer 0; write BUFFER:0 if that is right",
        )
    } else if RAT_OP.get(inst) == Some(RatOp::StoreDword as i64) && lacks(COMP_MASK) {
        Some(
            "llc's text leaves out whether this stores 64 or 128 bits, and it gets 128; write MASK:XY or MASK:XYZW",
        )
    } else if has_shared_name && lacks(ARRAY_BASE) && lacks(COMP_MASK) {
        Some(
            "llc's text leaves out the buffer, offset and mask of a stream output; write them as in \
             MEM_STREAM0_BUF1 T0 BASE:4 MASK:XYZ",
        )
    } else {
        None
    }
}
