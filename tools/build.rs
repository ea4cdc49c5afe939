//! Links the tools at a fixed address where that is known to work. Their tables hold 20,000 pointers, and
//! relocating those takes a quarter of a short run.

fn main() {
    let target = std::env::var("TARGET").unwrap_or_default();
    let is_static =
        std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if matches!(&*target, "x86_64-unknown-linux-gnu" | "aarch64-unknown-linux-gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
