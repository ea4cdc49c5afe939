//! Links the unwinder into the tools. Loading it as a shared library would take a tenth of a short run.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has =
        |key, wanted| std::env::var(key).is_ok_and(|values| values.split(',').any(|value| value == wanted));
    let has_glibc = has("CARGO_CFG_TARGET_OS", "linux") && has("CARGO_CFG_TARGET_ENV", "gnu");
    // A static program has the unwinder already.
    if has_glibc && !has("CARGO_CFG_TARGET_FEATURE", "crt-static") {
        // This comes after rustc's `-lgcc_s`, so only an archive that is taken whole takes its place.
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state");
    }
}
