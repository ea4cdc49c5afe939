//! `mc-dis`: the steps from the files to the registry.

mod flags;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::sync::Arc;

use mc_core::Diagnostics;
use mc_disasm::driver::Stream;
use mc_disasm::{ClosedPipe, Error, Form, Input, Part, Result};

use self::flags::DisArgs;
use crate::destination::Destination;
use crate::heap::Room;
use crate::input::{self, SteadyFile};
use crate::progress::ProgressLine;
use crate::{Tool, command_line, identity};

pub fn main(tool: &Tool, words: Vec<OsString>) -> u8 {
    match command_line::parse::<DisArgs>(tool.command::<DisArgs>(), words, |_, _| None) {
        Ok(args) => args.common.run(tool.name, |diagnostics| run(tool, &args, diagnostics)),
        Err(error) => command_line::exit_with(tool.name, &error),
    }
}

fn run(tool: &Tool, args: &DisArgs, diagnostics: &mut Diagnostics) -> Result {
    let common = &args.common;
    let triple = common.triple();
    if common.manual.write_if_asked(&|| tool.command::<DisArgs>(), common.output.as_deref())?
        || common.list_cpus_if_asked(&tool.registry, triple.as_deref())?
    {
        return Ok(());
    }
    // A wrong command line is reported before standard input is waited for.
    if let Some(triple) = &triple {
        tool.registry.by_triple(triple)?;
    }
    let paths = common.input_paths()?;
    let form = args.form();
    if form == Form::Source && paths.len() > 1 {
        return Err(Error::Options("--source writes one file's source; give one input".into()));
    }
    let mut options = args.options();
    for path in &args.symbol_files {
        options.symbols.read(&input::read_source(Some(path))?, diagnostics)?;
    }
    // The listing itself shows progress if it goes to the terminal.
    if std::io::stderr().is_terminal() && !args.writes_to_terminal() {
        let sizes = paths.iter().map(|path| Some(path.as_ref()?.metadata().ok()?.len()));
        options.progress =
            Some(Arc::new(ProgressLine::new(tool.name, sizes.sum::<Option<u64>>().unwrap_or(0))));
    }

    let output = input::named(common.output.as_deref());
    identity::check_distinct(&[output], paths.iter().copied())?;
    identity::check_distinct(&[output], args.symbol_files.iter().map(|path| Some(path.as_path())))?;
    let mut destination = Destination::create(output)?;
    let mut out = destination.output();
    common.share_threads(&mut out);
    // A later input may be bad, and a name is known to be missing only at the end.
    let may_fail_late = paths.len() > 1 || options.selection.missing().next().is_some();
    out.closed_pipe = if may_fail_late { ClosedPipe::GoOn } else { ClosedPipe::FindErrors };
    out.for_each_input(&paths, diagnostics, |path, out, diagnostics| {
        let mut file = SteadyFile::open(*path)?;
        let name = input::name_of(*path);
        match file
            .read_if_small(Stream::<SteadyFile>::WINDOW)
            .map_err(|error| input::unreadable(*path, error))?
        {
            Some(contents) => {
                let bytes = contents.as_ref();
                let is_all_work = paths.len() == 1 && !options.selection.filters(Part::Symbol);
                let _room = is_all_work.then(|| Room::for_listing(bytes));
                tool.registry.disassemble(&Input::new(&name, bytes), form, &options, out, diagnostics)
            }
            None => {
                tool.registry.disassemble_stream(Stream::new(&name, file)?, form, &options, out, diagnostics)
            }
        }
    })?;
    out.flush()?;
    drop(out);
    diagnostics.check()?;
    options.selection.check_found("the input")?;
    destination.commit()
}
