//! Benchmarks of the NVPTX target.

fn main() {}
