//! Tests of the MIPS target.

mod allocation;
mod consoles;
mod debug_tables;
mod effects;
mod errors;
mod extensions;
mod jit;
mod limits;
mod macros;
mod meaning;
mod micromips;
mod mips16;
mod objects;
mod programs;
mod queries;
mod references;
mod repeats;
mod round_trip;
mod short_cuts;
mod slots;
mod support;
mod vendors;
