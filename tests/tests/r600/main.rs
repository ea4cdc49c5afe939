//! Tests of the R600 target.
