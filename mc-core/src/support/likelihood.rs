//! Telling the compiler which way a branch goes, so that the usual path runs straight on. A statement passes some
//! forty checks for rare cases, and each jump over one costs about as much as the check.

use core::hint::cold_path;

/// `condition`, which is seldom true.
#[inline(always)]
pub const fn rarely(condition: bool) -> bool {
    if condition {
        cold_path();
    }
    condition
}

/// `condition`, which is seldom false.
#[inline(always)]
pub const fn usually(condition: bool) -> bool {
    if !condition {
        cold_path();
    }
    condition
}
