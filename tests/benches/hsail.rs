//! Benchmarks of the HSAIL target.

fn main() {}
