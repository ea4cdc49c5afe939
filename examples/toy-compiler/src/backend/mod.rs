//! One back end for each target. Each selects instructions, runs [`dead_code`](crate::dead_code), and hands the
//! result to the layer. MIPS compiles the whole program, and the others compile its kernels.

pub mod hsail;
pub mod mips;
pub mod ptx;
pub mod r600;
