//! LLVM's names for the operations on a random-access target.

use crate::modifiers::RatOp;

/// The name after `ATOMIC_`, then what LLVM encodes for it without and with `_RTN`. The hardware has
/// them the other way round.
#[rustfmt::skip]
pub(crate) const LLVM_ATOMICS: [(&str, RatOp, RatOp); 14] = [
    ("XCHG_INT",    RatOp::XchgRtn,       RatOp::StoreTyped),
    ("CMPXCHG_INT", RatOp::CmpxchgIntRtn, RatOp::CmpxchgInt),
    ("ADD",         RatOp::AddRtn,        RatOp::Add),
    ("SUB",         RatOp::SubRtn,        RatOp::Sub),
    ("RSUB",        RatOp::RsubRtn,       RatOp::Rsub),
    ("MIN_INT",     RatOp::MinIntRtn,     RatOp::MinInt),
    ("MIN_UINT",    RatOp::MinUintRtn,    RatOp::MinUint),
    ("MAX_INT",     RatOp::MaxIntRtn,     RatOp::MaxInt),
    ("MAX_UINT",    RatOp::MaxUintRtn,    RatOp::MaxUint),
    ("AND",         RatOp::AndRtn,        RatOp::And),
    ("OR",          RatOp::OrRtn,         RatOp::Or),
    ("XOR",         RatOp::XorRtn,        RatOp::Xor),
    ("INC_UINT",    RatOp::IncUintRtn,    RatOp::IncUint),
    ("DEC_UINT",    RatOp::DecUintRtn,    RatOp::DecUint),
];

/// The channels X and W. LLVM prints them for `MSKOR`, whose mask has all four.
pub(crate) const MSKOR_CHANNELS: i64 = 0b1001;
