//! `mc-dis`: the steps from the inputs to their targets.

mod addresses;
pub mod args;
mod demangle;
pub mod graph;
mod hex;
pub mod image;
pub mod job;
pub mod json;
mod lines;
mod listing;
pub mod machine;
mod recall;
pub mod region;
pub mod shortcut;
pub mod source;
mod text;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::sync::OnceLock;

use clap::CommandFactory;
use mc_core::support::escaped;
use mc_core::{Diagnostic, Diagnostics};
use mc_object::elf::read::Elf;
use object::read::archive::ArchiveFile;

use self::args::{DisArgs, InputKind};
use self::job::{DisJob, Format, Part, Run, Window};
use crate::failure::{Failure, Result};
use crate::identity;
use crate::input::{self, Input};
use crate::output::Output;
use crate::progress::Progress;
use crate::target::{self, Target};

/// A larger raw image is read and listed in windows of this size.
const WINDOW: usize = 64 << 20;

pub fn main(words: Vec<OsString>) -> u8 {
    match crate::args::parse::<DisArgs>(words, |_, _| None) {
        Ok(args) => args.common.run("mc-dis", |diagnostics| run(&args, diagnostics)),
        Err(error) => crate::args::exit_with("mc-dis", &error),
    }
}

fn run(args: &DisArgs, diagnostics: &mut Diagnostics) -> Result {
    let common = &args.common;
    if common.manual.write_if_asked(DisArgs::command, common.output.as_deref())?
        || target::print_help_if_asked(common, common.triple().as_deref())?
    {
        return Ok(());
    }
    let paths = common.input_paths()?;
    if args.source && paths.len() > 1 {
        return Err(Failure::Usage("--source writes one file's source; give one input".into()));
    }
    let mut run = Run::new(args)?;
    // The listing itself shows progress if it goes to the terminal.
    if std::io::stderr().is_terminal() && !args.writes_to_terminal() {
        let sizes = paths.iter().map(|path| Some(path.as_ref()?.metadata().ok()?.len()));
        run.progress = Progress::shown(sizes.sum::<Option<u64>>().unwrap_or(0));
    }
    let output = input::named(common.output.as_deref());
    identity::check_distinct(&[output], paths.iter().copied())?;
    let mut out = Output::create(output)?;
    out.threads = common.threads.into();
    // A later input may be bad, and a name is known to be missing only at the end.
    out.outlasts_reader = paths.len() > 1
        || [Part::Member, Part::Section, Part::Symbol].into_iter().any(|part| run.filters(part));
    common.for_each_input(&paths, &mut out, diagnostics, |path, out, diagnostics| {
        disassemble(&run, Input::open(*path)?, *path, out, diagnostics)
    })?;
    if output.is_none() {
        // What did decode helps to understand an error.
        out.write(&[])?;
    }
    diagnostics.check()?;
    run.check_all_found()?;
    out.commit()
}

pub fn in_memory(flags: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    let words = ["mc-dis"].iter().chain(flags).map(OsString::from).collect();
    let args = crate::args::parse::<DisArgs>(words, |_, _| None).ok()?;
    let (sender, chunks) = std::sync::mpsc::channel();
    let mut out = Output::new(move |bytes| sender.send(bytes.to_vec()).map_err(std::io::Error::other));
    let (run, mut diagnostics) = (Run::new(&args).ok()?, args.common.diagnostics());
    disassemble(&run, Input::new("<memory>", input), None, &mut out, &mut diagnostics).ok()?;
    diagnostics.check().ok()?;
    run.check_all_found().and_then(|()| out.commit()).ok()?;
    Some(chunks.try_iter().collect::<Vec<_>>().concat())
}

fn disassemble(
    run: &Run<'_>,
    mut input: Input<'_>,
    path: Option<&Path>,
    out: &mut Output,
    diagnostics: &mut Diagnostics,
) -> Result {
    let args = run.args;
    if input.fill(WINDOW)? {
        // Labels and graphs need all of the code at once.
        if format_of(&input.bytes, args) == Format::Raw
            && !(is_archive(&input.bytes, args) || args.source || args.graph.is_some())
            && let target = target_of(run, &input.name, &input.bytes, path)?
            && target.has_machine_code()
        {
            return stream(run, target, input, out, diagnostics);
        }
        input.fill(usize::MAX)?;
    }
    whole(run, &input.name, &input.bytes, path, out, diagnostics)
}

fn whole(
    run: &Run<'_>,
    name: &str,
    bytes: &[u8],
    path: Option<&Path>,
    out: &mut Output,
    diagnostics: &mut Diagnostics,
) -> Result {
    if is_archive(bytes, run.args) {
        return archive(run, name, bytes, out, diagnostics);
    }
    let job = DisJob::new(run, name, bytes, format_of(bytes, run.args));
    let target = target_of(run, name, bytes, path)?;
    // Any binary code has a listing, but hex text and modules can be wrong up to their last line.
    out.outlasts_reader |= job.format == Format::Text || !target.has_machine_code();
    target.disassemble(&job, out, diagnostics)
}

fn is_archive(bytes: &[u8], args: &DisArgs) -> bool {
    args.input_kind == InputKind::Auto && matches!(bytes.get(..8), Some(b"!<arch>\n" | b"!<thin>\n"))
}

fn target_of(run: &Run<'_>, name: &str, bytes: &[u8], path: Option<&Path>) -> Result<&'static dyn Target> {
    let by_header = target::by_header(bytes).filter(|_| run.args.input_kind == InputKind::Auto);
    let target = run.target.or(by_header).or_else(|| target::by_ending(path));
    target.ok_or_else(|| untargeted(name, bytes, run.args))
}

fn format_of(bytes: &[u8], args: &DisArgs) -> Format {
    match args.input_kind {
        InputKind::Auto if Elf::recognizes(bytes) => Format::Elf,
        InputKind::Auto if hex::looks_like_text(bytes) => Format::Text,
        InputKind::Auto | InputKind::Raw => Format::Raw,
        InputKind::Hex => Format::Text,
    }
}

/// Lists a raw image, of which `input` holds the first window.
fn stream(
    run: &Run<'_>,
    target: &dyn Target,
    mut input: Input<'_>,
    out: &mut Output,
    diagnostics: &mut Diagnostics,
) -> Result {
    let (mut offset, mut listed, mut has_more) = (0, 0, true);
    loop {
        let overlap = OnceLock::new();
        let window = Window { offset, listed, overlap: has_more.then_some(&overlap) };
        let job = DisJob { window, ..DisJob::new(run, &input.name, &input.bytes, Format::Raw) };
        target.disassemble(&job, out, diagnostics)?;
        let Some(overlap) = overlap.into_inner() else { return Ok(()) };
        (offset, listed) = (offset + overlap.start as u64, overlap.len());
        input.bytes.drain(..overlap.start);
        has_more = input.fill(WINDOW)?;
    }
}

fn archive(
    run: &Run<'_>,
    file: &str,
    bytes: &[u8],
    out: &mut Output,
    diagnostics: &mut Diagnostics,
) -> Result {
    let damaged = |error: object::Error| Failure::of(file, format_args!("damaged archive: {error}"));
    let archive = ArchiveFile::parse(bytes).map_err(damaged)?;
    if archive.is_thin() {
        let message = "this is a thin archive, which only names its members; give those instead";
        return Err(Failure::of(file, message));
    }
    let mut members = Vec::new();
    for member in archive.members() {
        let member = member.map_err(damaged)?;
        if run.selects(Part::Member, member.name()) {
            members.push((member.name(), member.data(bytes).map_err(damaged)?));
        }
    }
    if run.args.source && members.len() > 1 {
        return Err(Failure::Usage(
            "--source writes one object's source; choose it with --member=NAME".into(),
        ));
    }
    // A later member may be bad.
    out.outlasts_reader = true;
    run.args.common.for_each_input(&members, out, diagnostics, |(member, bytes), out, diagnostics| {
        let name = format!("{file}({})", escaped(member));
        let Some(target) = target::by_header(bytes) else {
            diagnostics
                .push(Diagnostic::warning(format!("skipped {name}, which is no object of a known target")));
            return Ok(());
        };
        let mut job = DisJob::new(run, &name, bytes, format_of(bytes, run.args));
        (job.file, job.member) = (file, Some(*member));
        run.target.unwrap_or(target).disassemble(&job, out, diagnostics)
    })
}

/// The failure for an input whose target is not known. It is the input's fault if no flag would help.
fn untargeted(name: &str, bytes: &[u8], args: &DisArgs) -> Failure {
    let is_damaged_header = matches!(bytes.first(), None | Some(b'H' | 0x7f));
    match target::elf_machine(bytes).filter(|_| args.input_kind == InputKind::Auto) {
        Some(machine) => Failure::Input(format!(
            "{name} is for ELF machine {machine}, which is none of MIPS, R600 and HSAIL"
        )),
        None if hex::looks_like_text(bytes) && !is_damaged_header => target::missing(),
        None => Failure::Input(format!(
            "{name} has no ELF or BRIG header; for bare bytes, give the target with -triple="
        )),
    }
}
