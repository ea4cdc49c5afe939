//! Tests of the HSAIL target.
