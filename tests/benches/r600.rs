//! Benchmarks of the R600 target.

fn main() {}
