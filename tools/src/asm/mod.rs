//! `mc-asm`: the steps from the input to the output.

mod extras;
mod flags;
mod outputs;

use std::ffi::OsString;
use std::path::Path;

use clap::error::ErrorKind;
use mc_core::Diagnostics;
use mc_disasm::driver::Driver;
use mc_disasm::{Error, Output, Result};
use mc_syntax::FileLog;

use self::flags::{AsmArgs, FileType};
use self::outputs::{check_outputs_differ, plan, write_each, write_together};
use crate::destination::Destination;
use crate::heap::Room;
use crate::report::report;
use crate::{Tool, command_line, gnu, identity, input, response};

pub fn main(tool: &Tool, words: Vec<OsString>) -> u8 {
    let program = crate::program_name(&words);
    let finish = |result| report(tool.name, result, &Diagnostics::new(), false);
    let words = match response::expand(words) {
        Ok(words) => words,
        Err(error) => return finish(Err(error)),
    };
    let mut translator = gnu::Translator {
        tool: tool.name,
        registry: &tool.registry,
        has_gnu_name: program.ends_with("as"),
        target_flags: Vec::new(),
        refusal: None,
    };
    let command = tool.command::<AsmArgs>();
    let parsed = command_line::parse::<AsmArgs>(command, words, |flag, rest| translator.rewrite(flag, rest));
    let args = match parsed {
        Ok(args) => args,
        Err(error) if error.kind() == ErrorKind::DisplayVersion && translator.has_gnu_name => {
            let line = gnu::version_line("assembler", tool.name);
            return finish(Destination::create(None).and_then(|out| out.fill(line.as_bytes())));
        }
        Err(error) => return command_line::exit_with(tool.name, &error),
    };
    if let Some(refusal) = translator.refusal {
        return finish(Err(Error::Options(refusal)));
    }
    args.common.run(tool.name, |diagnostics| run(tool, &args, translator.target_flags, &program, diagnostics))
}

/// The triple of a command line that is GNU as's. A link called `mipsel-linux-gnu-as` names it, a target's own
/// flag means that target, and plain `as` means the first.
fn implied_triple<'a>(tool: &Tool, program: &'a str, target_flags: &[String]) -> Option<&'a str> {
    let registry = &tool.registry;
    if let Some(triple) = program.strip_suffix("-as").filter(|triple| registry.by_triple(triple).is_ok()) {
        return Some(triple);
    }
    let driver = match target_flags.first() {
        Some(flag) => registry.drivers().find(|driver| driver.own_flag(flag).is_some()),
        None => registry.drivers().next().filter(|_| program.ends_with("as")),
    };
    driver?.architectures().first().copied()
}

fn run(
    tool: &Tool,
    args: &AsmArgs,
    mut target_flags: Vec<String>,
    program: &str,
    diagnostics: &mut Diagnostics,
) -> Result {
    let common = &args.common;
    let is_as = program.ends_with("as");
    let prefix = program.strip_suffix("-as").filter(|_| common.triple().is_none());
    let toolchain =
        prefix.and_then(|prefix| tool.registry.drivers().find_map(|driver| driver.toolchain(prefix)));
    let implied = match toolchain {
        Some((triple, flags)) => {
            target_flags.splice(..0, flags);
            Some(triple)
        }
        None => implied_triple(tool, program, &target_flags).filter(|_| common.triple().is_none()),
    };
    let triple = common.triple().or(implied.map(str::to_owned));
    if common.manual.write_if_asked(&|| tool.command::<AsmArgs>(), common.output.as_deref())?
        || common.list_cpus_if_asked(&tool.registry, triple.as_deref())?
    {
        return Ok(());
    }
    let ending = common.output.as_deref().and_then(Path::extension).unwrap_or_default();
    let names_object = tool.registry.drivers().filter_map(Driver::object_ending).any(|own| ending == own);
    let wants_object = is_as || names_object || args.output_dir.is_some();
    let file_type = args.file_type.unwrap_or(if wants_object { FileType::Obj } else { FileType::Asm });
    if common.base.is_some() && matches!(file_type, FileType::Asm | FileType::Obj) {
        return Err(Error::Options("--base places bare bytes; add -filetype=bin".into()));
    }
    let file_log = FileLog::new();
    let mut options = args.options(file_type, implied.is_some());
    options.target.triple = triple;
    options.flags = target_flags;
    options.syntax.file_log = Some(file_log.clone());

    let path =
        common.output.as_deref().or((is_as && file_type == FileType::Obj).then_some(Path::new("a.out")));
    let inputs = common.input_paths()?;
    let joins = (is_as || options.gnu_defaults)
        && args.output_dir.is_none()
        && !matches!(file_type, FileType::Asm | FileType::Null);
    let (separate, joined) = inputs.split_at(if joins { 1 } else { inputs.len() });
    let files = plan(tool, args, separate, &options, file_type)?;
    let mut outputs: Vec<Option<&Path>> = match (file_type, &args.output_dir) {
        (FileType::Null, _) => Vec::new(),
        (_, Some(_)) => files.iter().map(|file| file.own_output.as_deref()).collect(),
        (_, None) => vec![path],
    };
    let main_output = outputs.first().copied().flatten().unwrap_or(Path::new("-"));
    if args.extras.side_outputs().next().is_some() {
        if files.len() > 1 {
            return Err(Error::Options("--MD and a listing describe one output; give one input".into()));
        }
        outputs.extend(args.extras.side_outputs().map(|path| input::named(Some(path))));
        check_outputs_differ(outputs.iter().flatten().copied(), "two outputs")?;
    }
    identity::check_distinct(&outputs, inputs.iter().copied())?;
    for &path in joined {
        let source = input::read_source(path)?;
        options.syntax.further_sources.push((source, path.map(Path::to_owned).unwrap_or_default()));
    }

    // One input may include what another's output would replace, so nothing is written until all are read.
    let mut no_text = Output::new(std::io::sink());
    common.share_threads(&mut no_text);
    no_text.for_each_input(&files, diagnostics, |file, _, diagnostics| {
        let mut options = options.clone();
        options.syntax.source_path = file.input.map(Path::to_owned);
        let source = input::read_source(file.input)?;
        let _room = (files.len() == 1).then(|| Room::for_only_input(source.text().len()));
        let pieces = tool.registry.assemble(&source, &options, diagnostics)?;
        if file_type != FileType::Null {
            file.result.get_or_init(|| pieces);
        }
        Ok(())
    })?;
    identity::check_distinct(&outputs, file_log.paths().iter().map(|path| Some(path.as_path())))?;

    match (file_type, &args.output_dir) {
        (FileType::Null, _) => {}
        (_, Some(folder)) => write_each(&files, folder, file_type)?,
        (_, None) => {
            // A file holds all results or none. Standard output shows those of the good inputs.
            if input::named(path).is_some() {
                diagnostics.check()?;
            }
            write_together(&files, path, file_type)?;
        }
    }
    diagnostics.check()?;
    let named_inputs: Vec<&Path> = inputs.iter().flatten().copied().collect();
    args.extras.write(&options.syntax, &file_log, main_output, &named_inputs)
}
