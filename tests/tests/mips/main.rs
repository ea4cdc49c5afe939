//! Tests of the MIPS target.

mod allocation;
mod errors;
mod macros;
mod objects;
mod programs;
mod queries;
mod references;
mod round_trip;
mod support;
