//! `mc-dis`: its flags, and the steps from the input to the output.

mod hex;
pub mod json;
mod landmarks;
mod lines;
mod listing;
pub mod machine;
pub mod region;
pub mod source;

use std::ffi::OsString;

use clap::{Parser, ValueEnum};
use mc_core::Diagnostics;
use mc_core::support::escaped;
use object::read::archive::ArchiveFile;

pub use self::lines::unprintable;
use crate::args::{self, Common, number};
use crate::failure::{Failure, Result};
use crate::files::{Input, Output};
use crate::target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum InputKind {
    /// ELF, an archive, BRIG or hex text; any other binary input is raw
    Auto,
    /// Bytes written in hexadecimal
    Hex,
    /// The bytes themselves
    Raw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Syntax {
    /// LLVM's text wherever that loses nothing
    Exact,
    /// LLVM's text always
    Llvm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum RegisterNames {
    /// $2, $4, $sp
    Llvm,
    /// $v0, $a0, $sp
    Abi,
}

/// Disassembles MIPS, R600 and HSAIL's BRIG.
#[derive(Debug, Parser)]
#[command(
    name = "mc-dis",
    version,
    args_override_self = true,
    after_help = "Long flags work with one dash or two."
)]
pub struct DisArgs {
    #[command(flatten)]
    pub common: Common,
    /// What the input is
    #[arg(long = "input", id = "kind", value_name = "KIND", default_value = "auto")]
    pub input_kind: InputKind,
    /// Only this section; may be repeated
    #[arg(long = "section", value_name = "NAME")]
    pub sections: Vec<String>,
    /// Only this symbol; may be repeated
    #[arg(long = "symbol", value_name = "NAME")]
    pub symbols: Vec<String>,
    /// Only from this address on
    #[arg(long, value_name = "ADDRESS", value_parser = number)]
    pub start: Option<u64>,
    /// Only before this address
    #[arg(long, value_name = "ADDRESS", value_parser = number)]
    pub stop: Option<u64>,
    /// Writes assembly that gives the same bytes back
    #[arg(long, conflicts_with = "json")]
    pub source: bool,
    /// Writes JSON Lines, a record for each instruction
    #[arg(long)]
    pub json: bool,
    /// Whether text may lose information as LLVM's does
    #[arg(long, default_value = "exact")]
    pub syntax: Syntax,
    /// How MIPS registers are named
    #[arg(long, value_name = "NAMES", default_value = "llvm")]
    pub reg_names: RegisterNames,
    /// Prints every instruction under its own name: sll $zero, $zero, 0 for nop
    #[arg(long)]
    pub no_aliases: bool,
    /// Prints immediates in hexadecimal
    #[arg(long, alias = "print-imm-hex")]
    pub hex_immediates: bool,
    #[arg(long, hide = true)]
    disassemble: bool,
}

/// One input of the disassembler, as a target sees it. Each member of an archive is one.
pub struct DisJob<'a> {
    pub args: &'a DisArgs,
    /// From the flags; `None` if the input chose the target.
    pub triple: Option<&'a str>,
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// The member's name, if the input is in an archive.
    pub member: Option<&'a [u8]>,
    /// Set when the input has a part that `--section` or `--symbol` names, by the flag's place.
    pub matched: &'a [std::cell::Cell<bool>],
}

pub fn main(words: Vec<OsString>) -> u8 {
    match args::parse::<DisArgs>(words, |_, _| None) {
        Ok(args) => args.common.run("mc-dis", |diagnostics| run(&args, diagnostics)),
        Err(status) => status,
    }
}

fn run(args: &DisArgs, diagnostics: &mut Diagnostics) -> Result {
    let (common, triple) = (&args.common, args.common.triple());
    if target::print_help_if_asked(common, triple.as_deref())? {
        return Ok(());
    }
    if args.start.zip(args.stop).is_some_and(|(start, stop)| start > stop) {
        return Err(Failure::Usage("--start is past --stop".into()));
    }
    let chosen = triple.as_deref().map(target::by_triple).transpose()?;
    Output::check_distinct(common.output.as_deref(), common.input.as_deref())?;
    let input = Input::read(common.input.as_deref())?;
    let mut out = Output::create(common.output.as_deref())?;
    let matched = vec![std::cell::Cell::new(false); args.sections.len() + args.symbols.len()];

    let mut one = |name: &str, bytes: &[u8], member: Option<&[u8]>| {
        let by_header = target::by_header(bytes).filter(|_| args.input_kind == InputKind::Auto);
        let target = chosen.or(by_header).or_else(|| target::by_ending(common.input.as_deref()));
        let target = target.ok_or_else(|| untargeted(name, bytes, args))?;
        let job = DisJob { args, triple: triple.as_deref(), name, bytes, member, matched: &matched };
        target.disassemble(&job, &mut out, diagnostics)
    };
    if args.input_kind == InputKind::Auto
        && (input.bytes.starts_with(b"!<arch>\n") || input.bytes.starts_with(b"!<thin>\n"))
    {
        let members = members(&input)?;
        if args.source && members.len() > 1 {
            return Err(Failure::Usage(
                "--source writes one object's source; take the member out with ar x first".into(),
            ));
        }
        members.into_iter().try_for_each(|(member, bytes)| {
            one(&format!("{}({})", input.name, escaped(member)), bytes, Some(member))
        })?;
    } else {
        one(&input.name, &input.bytes, None)?;
    }
    if common.output.is_none() {
        // What did decode helps to understand an error.
        out.write(&[])?;
    }
    diagnostics.check()?;
    let flags = args
        .sections
        .iter()
        .map(|name| ("section", name))
        .chain(args.symbols.iter().map(|name| ("symbol", name)));
    match flags.zip(&matched).find(|(_, matched)| !matched.get()) {
        Some(((kind, name), _)) => Err(Failure::Input(format!("{} has no {kind} '{name}'", input.name))),
        None => out.commit(),
    }
}

/// The failure for an input whose target is not known. It is the input's fault if no flag would help.
fn untargeted(name: &str, bytes: &[u8], args: &DisArgs) -> Failure {
    match target::elf_machine(bytes).filter(|_| args.input_kind == InputKind::Auto) {
        Some(machine) => Failure::Input(format!(
            "{name} is for ELF machine {machine}, which is none of MIPS, R600 and HSAIL"
        )),
        None if hex::looks_like_text(bytes)
            && !bytes.is_empty()
            && !bytes.starts_with(b"H")
            && !bytes.starts_with(b"\x7f") =>
        {
            target::missing()
        }
        None => Failure::Input(format!(
            "{name} has no ELF or BRIG header; for bare bytes, give the target with -triple="
        )),
    }
}

/// The name and bytes of each member of an archive.
fn members(input: &Input) -> Result<Vec<(&[u8], &[u8])>> {
    let bytes = &input.bytes[..];
    let damaged = |error: object::Error| Failure::Input(format!("{}: damaged archive: {error}", input.name));
    let archive = ArchiveFile::parse(bytes).map_err(damaged)?;
    if archive.is_thin() {
        return Err(Failure::Input(format!(
            "{} is a thin archive, which only names its members; give those instead",
            input.name
        )));
    }
    archive
        .members()
        .map(|member| member.and_then(|member| Ok((member.name(), member.data(bytes)?))).map_err(damaged))
        .collect()
}
