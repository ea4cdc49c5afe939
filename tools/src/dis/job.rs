//! What a target is told about a run of the disassembler and about one of its inputs.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::addresses;
use super::args::DisArgs;
use super::demangle::demangled;
use super::source::plain_name;
use crate::failure::{Failure, Result};
use crate::progress::Progress;
use crate::target::{self, Target};

/// What a flag can select by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Member,
    Section,
    Symbol,
}

struct Wanted {
    part: Part,
    name: String,
    is_found: AtomicBool,
}

/// What all inputs share.
pub struct Run<'a> {
    pub args: &'a DisArgs,
    /// From the flags; `None` if each input chooses its target.
    pub triple: Option<String>,
    pub target: Option<&'static dyn Target>,
    pub progress: Progress,
    pub has_colour: bool,
    pub has_arrows: bool,
    wanted: Vec<Wanted>,
}

impl<'a> Run<'a> {
    pub fn new(args: &'a DisArgs) -> Result<Self> {
        addresses::check_order(args.start, args.stop)?;
        let graph = args.graph.iter().filter(|_| args.graph_address().is_none());
        let symbols = args.symbols.iter().chain(graph).map(|name| {
            (
                Part::Symbol,
                args.demangle.then(|| demangled(name.as_bytes())).flatten().unwrap_or(name.clone()),
            )
        });
        let sections = args.sections.iter().map(|name| match args.source {
            true => (Part::Section, String::from_utf8_lossy(&plain_name(name.as_bytes())).into_owned()),
            false => (Part::Section, name.clone()),
        });
        let wanted = (args.members.iter().map(|name| (Part::Member, name.clone())))
            .chain(sections)
            .chain(symbols)
            .map(|(part, name)| Wanted { part, name, is_found: false.into() });
        let (triple, is_terminal) = (args.common.triple(), args.writes_to_terminal());
        Ok(Self {
            args,
            target: triple.as_deref().map(target::by_triple).transpose()?,
            triple,
            progress: Progress::default(),
            has_colour: args.common.wants_colour(|| is_terminal),
            has_arrows: args.arrows.holds(|| is_terminal),
            wanted: wanted.collect(),
        })
    }

    /// Whether the flags name any part of this kind.
    pub fn filters(&self, part: Part) -> bool {
        self.wanted.iter().any(|wanted| wanted.part == part)
    }

    /// Whether the flags choose only a part of an object.
    pub fn selects_parts(&self) -> bool {
        self.filters(Part::Section)
            || self.filters(Part::Symbol)
            || self.args.start.or(self.args.stop).is_some()
    }

    /// Whether the flags let the part called `name` through, which then counts as found.
    /// HSAIL's `&` and a demangled name's parameters may be left out.
    pub fn selects(&self, part: Part, name: &[u8]) -> bool {
        let is_called = |wanted: &&Wanted| {
            let rest = |name| <[u8]>::strip_prefix(name, wanted.name.as_bytes());
            let rest = rest(name).or_else(|| rest(name.strip_prefix(b"&")?));
            wanted.part == part && rest.is_some_and(|rest| matches!(rest, [] | [b'(', .., b')' | b't']))
        };
        let found = self.wanted.iter().filter(is_called);
        found.map(|wanted| wanted.is_found.store(true, Ordering::Relaxed)).count() != 0 || !self.filters(part)
    }

    pub fn check_all_found(&self) -> Result {
        let missing = self.wanted.iter().find(|wanted| !wanted.is_found.load(Ordering::Relaxed));
        let Some(Wanted { part, name, .. }) = missing else { return Ok(()) };
        let part = format!("{part:?}").to_lowercase();
        Err(Failure::Input(match &self.args.common.inputs[..] {
            [only] => format!("{} has no {part} '{name}'", only.display()),
            _ => format!("the input has no {part} '{name}'"),
        }))
    }
}

/// How an input is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Elf,
    /// Hex, for a target that has machine code.
    Text,
    Raw,
}

/// Which part of a large raw image an input is. The default is all of it.
#[derive(Clone, Copy, Default)]
pub struct Window<'a> {
    /// Where its bytes start in the image.
    pub offset: u64,
    /// How many of them the window before has listed.
    pub listed: usize,
    /// If the image goes on, the target stops at a boundary near the window's end. It stores here
    /// the last part that it listed, with which the next window starts.
    pub overlap: Option<&'a OnceLock<Range<usize>>>,
}

/// One input. Each member of an archive is one, and so is each window of a large raw image.
pub struct DisJob<'a> {
    pub run: &'a Run<'a>,
    pub args: &'a DisArgs,
    /// What messages call it.
    pub name: &'a str,
    /// The name of the file that it is in.
    pub file: &'a str,
    /// Its name in that file, if that is an archive.
    pub member: Option<&'a [u8]>,
    pub bytes: &'a [u8],
    pub format: Format,
    pub window: Window<'a>,
}

impl<'a> DisJob<'a> {
    pub fn new(run: &'a Run<'a>, name: &'a str, bytes: &'a [u8], format: Format) -> Self {
        Self { run, args: run.args, name, file: name, member: None, bytes, format, window: Window::default() }
    }

    /// Whether the output must say which input it is about.
    pub fn is_one_of_several(&self) -> bool {
        self.member.is_some() || self.args.common.inputs.len() > 1
    }
}
