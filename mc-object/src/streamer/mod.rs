//! The one interface that a parser and a compiler both feed.
//!
//! The streamer always builds and lays out the object. For text output it also echoes each statement,
//! so text is checked exactly as an object is, and shows the form that layout chose.

mod choice;
mod code;
mod data;
mod echo;
mod finish;
mod for_targets;
mod listing;
mod sections;
mod symbols;

use mc_core::{BinaryOp, Context, Endian, Expr, ExprId, Limits, Operand, Specifier, SymbolId};

use self::choice::OpenChoice;
pub use self::choice::{Choice, ChoiceModel};
pub use self::code::{LastInstruction, Retracted};
pub(crate) use self::data::{check_fits, reserve_within_limit};
use self::echo::Echo;
pub use self::finish::Finished;
pub use self::for_targets::{Place, TargetStreamer};
pub use self::listing::{ListedBytes, ListedSymbol};
use crate::backend::Backend;
use crate::dwarf::{Frames, Lines};
use crate::fragment::{Chunk, Position};
use crate::unit::{Unit, branded_context};
use crate::{Error, ErrorKind, Section, Settings, Site};

bitflags::bitflags! {
    /// What text output shows of each instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Annotations: u8 {
        /// Its bytes and fixups.
        const ENCODING = 1;
        /// Its `MCInst`.
        const INST = 2;
        /// Its numbers in hexadecimal, if the target's printer can do that.
        const HEX_IMMEDIATES = 4;
    }
}

/// What a [`Streamer`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// A relocatable ELF object. The same input always gives the same bytes.
    Object,
    /// Bare bytes with every fixup resolved: `.text`, then the other loaded sections, each aligned.
    Flat {
        /// The address of the first byte.
        base: u64,
    },
    /// A static ELF executable that needs no linker, and starts at `__start` or `_start`. Sections are in the
    /// order of [`Self::Flat`], on new pages where their permissions change. It has symbols and debug tables.
    Executable {
        /// The address of `.text`. The file is smallest if that lies a few hundred bytes into a 64 KiB page.
        base: u64,
    },
    /// Assembly text that gives the same object.
    Text(Annotations),
}

/// Collects labels, instructions, data and directives for the target `B`, and writes them at the end.
///
/// It starts in `.text`. Wherever a method takes a value, that is an integer, a symbol or an expression.
#[derive(Debug)]
pub struct Streamer<B> {
    pub(crate) backend: B,
    pub(crate) unit: Unit,
    pub(crate) endian: Endian,
    pub(crate) site: Site,
    pub(crate) lines: Lines,
    pub(crate) frames: Frames,
    echo: Option<Echo>,
    /// The chunk that statements go to.
    chunk: usize,
    /// The labels that were last defined, all at the position `labelled`.
    recent_labels: Vec<SymbolId>,
    labelled: Option<Position>,
    /// Whether a label may have come since the last encoded instruction.
    has_new_label: bool,
    /// Where the last `.` of an assignment stands.
    fixed_dot: Option<Position>,
    choice: Option<OpenChoice>,
    /// Where each statement of a listing starts.
    listed: Vec<(Site, Option<crate::backend::Mode>, Position)>,
}

impl<B: Backend> Streamer<B> {
    /// A streamer for a target. Target crates wrap this.
    pub fn new(backend: B, output: Output) -> Self {
        let base = match output {
            // A 64-bit CPU extends the sign of a 32-bit address, but a 32-bit file has no room for that.
            Output::Executable { base } if !backend.format().is_64 && base as i32 as u64 == base => {
                Some((base as u32).into())
            }
            Output::Flat { base } | Output::Executable { base } => Some(base),
            Output::Object | Output::Text(_) => None,
        };
        let follows_gnu = backend.follows_gnu();
        let mut streamer = Self {
            endian: backend.format().endian,
            backend,
            unit: Unit {
                context: branded_context(),
                base,
                is_executable: matches!(output, Output::Executable { .. }),
                follows_gnu,
                ..Unit::default()
            },
            site: Site::default(),
            lines: Lines::default(),
            frames: Frames::default(),
            echo: None,
            chunk: 0,
            recent_labels: Vec::new(),
            labelled: None,
            has_new_label: false,
            fixed_dot: None,
            choice: None,
            listed: Vec::new(),
        };
        streamer.create_section(Section::new(".text"));
        if base.is_none() && streamer.backend.follows_gnu() {
            streamer.create_section(Section::new(".data"));
            streamer.create_section(Section::new(".bss"));
        }
        if let Output::Text(annotations) = output {
            streamer.echo = Some(Echo::new(annotations));
            if annotations.contains(Annotations::HEX_IMMEDIATES) {
                streamer.backend.print_hex_immediates();
            }
        }
        streamer
    }

    /// Replaces the default limits.
    pub fn set_limits(&mut self, limits: Limits) {
        self.unit.limits = limits;
    }

    /// Replaces the default settings.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        if !matches!(settings.cie_version, None | Some(1 | 3 | 4)) {
            return Err(self.error(ErrorKind::Range, "the CIE version must be 1, 3 or 4"));
        }
        self.unit.settings = settings;
        Ok(())
    }

    /// Says where the following statements come from. Errors about them carry it, also those found in layout.
    #[inline]
    pub fn set_site(&mut self, site: Site) {
        self.site = site;
    }

    /// The names and expressions.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.unit.context
    }

    /// The names and expressions, to add to them.
    #[inline]
    pub fn context_mut(&mut self) -> &mut Context {
        &mut self.unit.context
    }

    /// The value `left op right`. Numbers, and a symbol plus a number, are folded.
    pub fn binary(&mut self, op: BinaryOp, left: impl Into<Operand>, right: impl Into<Operand>) -> Operand {
        self.unit.context.binary(op, left.into(), right.into())
    }

    /// A value inside a relocation operator, such as `%hi(value)`.
    pub fn specified(&mut self, specifier: &'static Specifier, value: impl Into<Operand>) -> ExprId {
        let inner = self.unit.context.to_expr(value.into());
        self.unit.context.add(Expr::Specified(specifier, inner))
    }

    /// The value, if it is a number by what has been streamed so far.
    #[inline]
    pub fn constant(&self, value: impl Into<Operand>) -> Option<i64> {
        let value = value.into();
        value.imm().or_else(|| self.unit.evaluate(value, self.site).ok()?.constant())
    }

    /// The target.
    #[inline]
    pub fn backend(&self) -> &B {
        &self.backend
    }

    #[inline]
    fn current(&mut self) -> &mut Chunk {
        &mut self.unit.chunks[self.chunk]
    }

    #[inline]
    pub(crate) fn here(&self) -> Position {
        self.unit.chunks[self.chunk].end(self.chunk)
    }

    pub(crate) fn error(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, self.site, message)
    }
}
