//! `mc-asm`: its flags, and the steps from the input to the output.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::{CommandFactory, Parser, ValueEnum};
use mc_core::{Arch, Diagnostics, Source};
use mc_object::Annotations;
use mc_syntax::FileLog;

use crate::args::{self, Common};
use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::{Output, follow_links};
use crate::target::Target;
use crate::{gnu, identity, target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum FileType {
    /// Canonical text
    Asm,
    /// An ELF object, or BRIG for HSAIL
    Obj,
    /// Bare bytes with every fixup resolved
    Bin,
    /// A static ELF program that needs no linker, and starts at __start or _start
    Exe,
    /// Nothing: only check the input
    Null,
}

/// Where a program's code starts by default: after its headers, in the page that linkers choose.
const PROGRAM_BASE: u64 = 0x40_0200;

const CLOSING_HELP: &str = "\
Examples:
  mc-asm -triple=mipsel -mcpu=mips32r2 f.s -o f.o              an object
  mc-asm -triple=mips -filetype=bin --base=0xbfc00000 boot.s -o boot.bin
  echo 'addiu $2, $3, 4' | mc-asm -triple=mips -show-encoding  the bytes of one line
  mc-asm -triple=mipsel a.s b.s --output-dir=objects           many files, on all cores
  mc-asm kernel.ptx -filetype=null                             check PTX
  mc-asm -triple=r600 -mcpu=cypress shader.s -o shader.o
  mc-asm kernel.hsail -o kernel.brig

Flags:
  Long flags work with one dash or two. For MIPS, GNU as's flags work too:
  -EL, -march=, -mabi=, -KPIC, -O2, -mmsa, -mmicromips and the like.

Exit status:
  0 for success, 1 for bad input or a failed write, 2 for a bad command line.";

/// Assembles MIPS, R600 and HSAIL, and checks and prints PTX.
#[derive(Debug, Parser)]
#[command(name = "mc-asm", version, args_override_self = true)]
#[command(after_help = CLOSING_HELP)]
pub struct AsmArgs {
    /// What to write [default: obj with --output-dir, or if -o ends in .o or .brig; else asm]
    #[arg(long = "filetype", value_name = "TYPE")]
    file_type: Option<FileType>,
    /// Writes each input's output to this directory, under the input's name with another ending
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    output_dir: Option<PathBuf>,
    /// Defines a symbol
    #[arg(long = "defsym", value_name = "NAME=VALUE", value_parser = definition)]
    pub symbols: Vec<(String, i64)>,
    /// Adds a directory for .include and .incbin
    #[arg(short = 'I', value_name = "DIR")]
    pub include_directories: Vec<PathBuf>,
    /// Makes a DWARF line table for the source itself
    #[arg(short = 'g')]
    pub debug_lines: bool,
    /// The line table's DWARF version
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(2..=5))]
    dwarf_version: u8,
    /// Makes position-independent code
    #[arg(long)]
    pub position_independent: bool,
    /// Marks the object as not needing an executable stack
    #[arg(long, alias = "noexecstack", overrides_with = "execstack")]
    no_exec_stack: bool,
    /// Marks the object as needing an executable stack
    #[arg(long)]
    execstack: bool,
    #[arg(long, hide = true)]
    assemble: bool,
    #[command(flatten)]
    pub common: Common,
    /// GNU as's flags for MIPS, in order.
    #[arg(skip)]
    pub mips_flags: Vec<String>,
}

fn definition(text: &str) -> Result<(String, i64), String> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    let digits = value.strip_prefix('-').unwrap_or(value);
    // As in source, a leading 0 means octal.
    let octal = digits.strip_prefix('0').and_then(|digits| u64::from_str_radix(digits, 8).ok());
    let magnitude = octal.map_or_else(|| args::number(digits), Ok)? as i64;
    Ok((name.to_owned(), if value.starts_with('-') { magnitude.wrapping_neg() } else { magnitude }))
}

/// One run of the assembler, as a target sees it.
pub struct AsmJob<'a> {
    pub args: &'a AsmArgs,
    /// From the flags or the program's name; `None` if the input's name chose the target.
    pub triple: Option<&'a str>,
    /// Whether the command line is GNU as's and names no triple, so that its defaults apply.
    pub is_gnu: bool,
    pub file_type: FileType,
    pub source: &'a Source,
    /// `None` for standard input.
    path: Option<&'a Path>,
    file_log: &'a FileLog,
}

impl AsmJob<'_> {
    /// The options for a target that uses the GNU source language.
    pub fn syntax_options(&self) -> mc_syntax::Options {
        let (args, common) = (self.args, &self.args.common);
        let mut annotations = Annotations::empty();
        annotations.set(Annotations::ENCODING, common.show_encoding);
        annotations.set(Annotations::INST, common.show_inst);
        let mut options = mc_syntax::Options::new(match (self.file_type, common.base) {
            (FileType::Asm, _) => mc_object::Output::Text(annotations),
            (FileType::Bin, base) | (FileType::Null, base @ Some(_)) => {
                mc_object::Output::Flat { base: base.unwrap_or(0) }
            }
            (FileType::Exe, base) => mc_object::Output::Executable { base: base.unwrap_or(PROGRAM_BASE) },
            (FileType::Obj | FileType::Null, _) => mc_object::Output::Object,
        });
        options.include_directories = args.include_directories.clone();
        options.source_path = self.path.map(Path::to_owned);
        options.file_log = Some(self.file_log.clone());
        options.symbols = args.symbols.clone();
        (options.debug_lines, options.dwarf_version) = (args.debug_lines, args.dwarf_version);
        options.executable_stack = (args.execstack || args.no_exec_stack).then_some(args.execstack);
        options.limits = common.limits();
        options
    }
}

pub fn main(words: Vec<OsString>) -> u8 {
    let program = words.first().and_then(|word| Path::new(word).file_name()).unwrap_or_default();
    let program = program.to_string_lossy().trim_end_matches(".exe").to_owned();
    let mut mips_flags = Vec::new();
    match args::parse::<AsmArgs>(words, |flag, rest| gnu::rewrite(flag, rest, &mut mips_flags)) {
        Ok(args) => {
            let args = AsmArgs { mips_flags, ..args };
            args.common.run("mc-asm", |diagnostics| run(&args, &program, diagnostics))
        }
        Err(error) => args::exit_with("mc-asm", &error),
    }
}

fn run(args: &AsmArgs, program: &str, diagnostics: &mut Diagnostics) -> Result {
    let (common, is_as) = (&args.common, program.ends_with("as"));
    // A link called `mipsel-linux-gnu-as` names its triple. Plain `as` and GNU's flags mean MIPS.
    let named = program.strip_suffix("-as").filter(|triple| target::by_triple(triple).is_ok());
    let implied = named.or((is_as || !args.mips_flags.is_empty()).then_some("mips"));
    let triple = common.triple().or(implied.map(str::to_owned));
    if common.manual.write_if_asked(AsmArgs::command, common.output.as_deref())?
        || target::print_help_if_asked(common, triple.as_deref())?
    {
        return Ok(());
    }
    let ending = common.output.as_deref().and_then(Path::extension).unwrap_or_default();
    let wants_object = is_as || ending == "o" || ending == "brig" || args.output_dir.is_some();
    let file_type = args.file_type.unwrap_or(if wants_object { FileType::Obj } else { FileType::Asm });
    if common.base.is_some() && matches!(file_type, FileType::Asm | FileType::Obj) {
        return Err(Failure::Usage("--base places bare bytes; add -filetype=bin".into()));
    }
    let path =
        common.output.as_deref().or((is_as && file_type == FileType::Obj).then_some(Path::new("a.out")));
    let files = plan(args, triple.as_deref(), file_type)?;
    let outputs: Vec<Option<&Path>> = match (file_type, &args.output_dir) {
        (FileType::Null, _) => Vec::new(),
        (_, Some(_)) => files.iter().map(|file| file.own_output.as_deref()).collect(),
        (_, None) => vec![path],
    };
    identity::check_distinct(&outputs, files.iter().map(|file| file.input))?;

    // One input may include what another's output would replace, so nothing is written until all are read.
    let file_log = FileLog::new();
    let mut no_text = Output::new(|_| Ok(()));
    no_text.threads = common.threads.into();
    common.for_each_input(&files, &mut no_text, diagnostics, |file, _, diagnostics| {
        let source = Input::open(file.input)?.into_source()?;
        if [&b"\x7fELF"[..], b"HSA BRIG", b"!<arch>\n"].iter().any(|magic| source.text().starts_with(magic)) {
            let message = format!("{} is a binary file, not source; read it with mc-dis", source.name());
            return Err(Failure::Input(message));
        }
        let is_gnu = common.triple().is_none() && implied.is_some();
        let job = AsmJob {
            args,
            is_gnu,
            triple: triple.as_deref(),
            file_type,
            source: &source,
            path: file.input,
            file_log: &file_log,
        };
        let pieces = file.target.assemble(&job, diagnostics)?;
        diagnostics.check()?;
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
            if crate::input::named(path).is_some() {
                diagnostics.check()?;
            }
            write_together(&files, path, file_type)?;
        }
    }
    Ok(diagnostics.check()?)
}

/// Writes the result of each input that has one to a file of its own.
fn write_each(files: &[File<'_>], folder: &Path, file_type: FileType) -> Result {
    std::fs::create_dir_all(folder).map_err(|error| Failure::unwritable(folder, error))?;
    for file in files.iter().filter(|file| file.result.get().is_some()) {
        write_together(std::slice::from_ref(file), file.own_output.as_deref(), file_type)?;
    }
    Ok(())
}

fn write_together(files: &[File<'_>], path: Option<&Path>, file_type: FileType) -> Result {
    let mut out = Output::create(path)?;
    out.is_program = file_type == FileType::Exe;
    // Other outputs may be still to come.
    out.outlasts_reader = true;
    for piece in files.iter().filter_map(|file| file.result.get()).flatten() {
        out.write(piece)?;
    }
    out.commit()
}

/// One input, and what becomes of it.
struct File<'a> {
    input: Option<&'a Path>,
    target: &'static dyn Target,
    /// Its output's path under `--output-dir`.
    own_output: Option<PathBuf>,
    /// The pieces of its output, once it has assembled without an error.
    result: OnceLock<Vec<Vec<u8>>>,
}

/// Checks the inputs' targets and outputs before any is written.
fn plan<'a>(args: &'a AsmArgs, triple: Option<&str>, file_type: FileType) -> Result<Vec<File<'a>>> {
    let (inputs, chosen) = (args.common.input_paths()?, triple.map(target::by_triple).transpose()?);
    if inputs.len() > 1 && args.output_dir.is_none() && !matches!(file_type, FileType::Asm | FileType::Null) {
        return Err(Failure::Usage(
            "each input is assembled on its own; add --output-dir=DIR for their outputs".into(),
        ));
    }
    let mut files = Vec::new();
    for input in inputs {
        let target = chosen.or_else(|| target::by_ending(input)).ok_or_else(target::missing)?;
        if let Some(flag) = args.mips_flags.first().filter(|_| target.arch() != Arch::Mips) {
            return Err(Failure::Usage(format!("unknown flag '{flag}' for this target")));
        }
        if file_type == FileType::Exe && target.arch() != Arch::Mips {
            return Err(Failure::Usage("-filetype=exe is only for MIPS".into()));
        }
        let ending = match file_type {
            FileType::Obj if target.arch() == Arch::Hsail => "brig",
            FileType::Obj => "o",
            FileType::Bin => "bin",
            FileType::Exe => "elf",
            FileType::Asm | FileType::Null => target.ending().unwrap_or("s"),
        };
        let name = input.and_then(Path::file_name).unwrap_or("stdin".as_ref());
        let own_output = args.output_dir.as_ref().map(|folder| folder.join(name).with_extension(ending));
        files.push(File { input, target, own_output, result: OnceLock::new() });
    }
    if file_type != FileType::Null {
        check_outputs_differ(&files)?;
    }
    Ok(files)
}

fn check_outputs_differ(files: &[File<'_>]) -> Result {
    let mut seen = HashSet::new();
    for path in files.iter().filter_map(|file| file.own_output.as_deref()) {
        let target = follow_links(path).map_err(|error| Failure::unwritable(path, error))?;
        if !seen.insert(target.canonicalize().unwrap_or(target)) {
            return Err(Failure::Usage(format!("two inputs would both be written to {}", path.display())));
        }
    }
    Ok(())
}
