//! The compiler's command line.

use std::io::Write;
use std::process::ExitCode;

use mc_core::{Diagnostic, Source};
use mc_object::{Annotations, Output};
use toy_compiler::backend::{hsail, mips, ptx, r600};
use toy_compiler::{Program, Result, interpreter};

const USAGE: &str = "usage: toy-compiler WHAT PROGRAM.toy [OUTPUT]
WHAT is run, mips-exe, mips-obj, mips-asm, ptx, r600-obj, r600-asm, hsail or brig";

fn main() -> ExitCode {
    let Err(error) = compile(&std::env::args().skip(1).collect::<Vec<_>>()) else { return ExitCode::SUCCESS };
    eprintln!("{}{error}", if error.is::<Diagnostic>() { "" } else { "error: " });
    ExitCode::FAILURE
}

fn compile(arguments: &[String]) -> Result {
    let ([what, input] | [what, input, _]) = arguments else { return Err(USAGE.into()) };
    let text = std::fs::read(input).map_err(|error| format!("cannot read {input}: {error}"))?;
    let program = Program::parse(Source::from_bytes(input, text)?)?;
    let bytes = match what.as_str() {
        "run" => interpreter::run(&program)?.output,
        "mips-exe" => mips::compile(&program, mips::EXECUTABLE)?,
        "mips-obj" => mips::compile(&program, Output::Object)?,
        "mips-asm" => mips::compile(&program, Output::Text(Annotations::empty()))?,
        "ptx" => target_nvptx::print(&ptx::compile(&program)?)?.into(),
        "r600-obj" => r600::compile(&program, Output::Object)?,
        "r600-asm" => r600::compile(&program, Output::Text(Annotations::empty()))?,
        "hsail" => target_hsail::print(&hsail::compile(&program)?)?.into(),
        "brig" => target_hsail::brig::write(&hsail::compile(&program)?)?,
        _ => return Err(USAGE.into()),
    };
    let Some(output) = arguments.get(2) else { return Ok(std::io::stdout().write_all(&bytes)?) };
    std::fs::write(output, bytes).map_err(|error| format!("cannot write {output}: {error}"))?;
    #[cfg(unix)]
    if what == "mips-exe" {
        std::fs::set_permissions(output, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}
