//! GNU as's command line, as gcc writes it.

use std::ffi::OsString;
use std::io::Write;

/// Flags that change nothing here: they tune GNU as's memory or listings, or name a default.
const INERT: [&str; 8] = [
    "--traditional-format",
    "--nocompress-debug-sections",
    "--compress-debug-sections=none",
    "--reduce-memory-overheads",
    "--warn",
    "-Qy",
    "-Qn",
    "-f",
];

/// The starts of flags that only the MIPS assembler has.
const MIPS: [&str; 17] = [
    "-EL",
    "-EB",
    "-m",
    "-O",
    "-KPIC",
    "-call_",
    "-non_shared",
    "-xgot",
    "-G",
    "-32",
    "-n32",
    "-64",
    "-trap",
    "--trap",
    "-break",
    "--break",
    "-no-m",
];

/// Turns one of GNU as's flags into ours, or moves it to `mips_flags`. `None` if it is not GNU as's.
pub fn rewrite(
    flag: &str,
    rest: &mut dyn Iterator<Item = OsString>,
    mips_flags: &mut Vec<String>,
) -> Option<Vec<OsString>> {
    let ours = |flags: &[&str]| Some(flags.iter().map(OsString::from).collect());
    let name = flag.trim_start_matches('-');
    if let Some(version) = name.strip_prefix("gdwarf") {
        return ours(&["-g", &format!("--dwarf-version={}", version.trim_start_matches('-'))]);
    }
    match flag {
        "-W" => ours(&["--no-warn"]),
        "--gen-debug" | "-g1" | "-g2" | "-g3" => ours(&["-g"]),
        "-g0" => ours(&[]),
        "-v" => {
            // gcc passes its own -v on. The version is a courtesy, so a failed write does not matter.
            _ = writeln!(std::io::stderr(), "mc-asm {}", env!("CARGO_PKG_VERSION"));
            ours(&[])
        }
        // No directory of this machine is written to the output, so there is none to rename.
        "--debug-prefix-map" => rest.next().and(ours(&[])),
        _ if INERT.contains(&flag) || flag.starts_with("--debug-prefix-map=") => ours(&[]),
        _ if MIPS.iter().any(|start| flag.starts_with(start))
            || matches!(name, "no-trap" | "no-break" | "construct-floats" | "no-pad-sections") =>
        {
            let value = if flag == "-G" { rest.next()? } else { OsString::new() };
            mips_flags.push(format!("-{name}{}", value.to_string_lossy()));
            ours(&[])
        }
        _ => None,
    }
}
