//! The assembler: whole sources, snippets at an address, single instructions, and a streamer for compilers.
//!
//! ```
//! use target_mips::Subtarget;
//! use target_mips::asm::Assembler;
//!
//! let assembler = Assembler::new(&Subtarget::new("mips")?);
//! let resolver = |name: &str| (name == "counter").then_some(0x8012_8004);
//! let patch = assembler.assemble_at("lw $v0, counter", 0x8000_1000, resolver)?;
//! // `lui $v0, 0x8013` and `lw $v0, -0x7ffc($v0)`: the high half is rounded up.
//! assert_eq!(patch, [0x3c, 0x02, 0x80, 0x13, 0x8c, 0x42, 0x80, 0x04]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compress;
#[cfg(feature = "vendors")]
mod directed;
mod directive;
mod errata;
mod expand;
mod forbidden;
mod frame;
mod global_pointer;
mod hazard;
mod matcher;
mod memo;
#[cfg(feature = "vendors")]
mod mips16;
mod mistake;
mod objdump_text;
mod operand;
mod plain;
mod ranges;
#[cfg(feature = "vendors")]
mod reader;
mod recipe;
mod register;
mod schedule;
mod set;
mod syntax;

use mc_core::{Context, Diagnostics, EncodeError, Failed, InstParser, MCInst, ParseError, Source};
pub use mc_object::Output;
use mc_object::Streamer;
pub use mc_syntax::Options;
use mc_syntax::target::{self, Cursor};

use self::compress::{Size, Written};
use self::matcher::BareTargets;
use self::operand::Kind;
#[cfg(feature = "vendors")]
pub(crate) use self::reader::Reader;
pub(crate) use self::register::hint as register_hint;
use self::syntax::MipsSyntax;
use crate::Subtarget;
pub use crate::elf::MipsBackend;
use crate::habits::Habits;
use crate::isa::field::{Field, Look};

/// A subtarget with the choices that only an assembler makes.
#[derive(Clone, Copy, Debug)]
pub struct Assembler {
    subtarget: Subtarget,
    is_pic: bool,
    is_shared: bool,
    fills_delay_slots: bool,
    small_data: u32,
    has_descriptors: bool,
    bare_targets: BareTargets,
    habits: Habits,
    relaxes_branches: bool,
    assumes_hazards: bool,
    constructs_doubles: bool,
    checks_branch_encodings: bool,
    pads_sections: bool,
    reads_objdump_text: bool,
}

impl Assembler {
    /// An assembler of code that is not position-independent, with a `nop` in each delay slot under `.set reorder`.
    pub fn new(subtarget: &Subtarget) -> Self {
        Self {
            subtarget: *subtarget,
            is_pic: false,
            is_shared: true,
            fills_delay_slots: false,
            small_data: 0,
            has_descriptors: true,
            bare_targets: BareTargets::None,
            habits: Habits::empty(),
            relaxes_branches: false,
            assumes_hazards: false,
            constructs_doubles: true,
            checks_branch_encodings: true,
            pads_sections: true,
            reads_objdump_text: false,
        }
    }

    /// Whether macros reach symbols through the GOT from the first line on, as with `-KPIC`.
    #[must_use]
    pub fn with_pic(self, is_pic: bool) -> Self {
        Self { is_pic, ..self }
    }

    /// Whether position-independent code may end up in a shared library. If not, as with
    /// `-mno-shared`, `.cpload` and `.cpsetup` are shorter.
    #[must_use]
    pub fn with_shared(self, is_shared: bool) -> Self {
        Self { is_shared, ..self }
    }

    /// Whether `.set reorder` moves the previous instruction into a delay slot where it can, as with `-O2`.
    #[must_use]
    pub fn with_filled_delay_slots(self, fills_delay_slots: bool) -> Self {
        Self { fills_delay_slots, ..self }
    }

    /// Above 0, macros reach `.sdata`, `.sbss`, and common and `.extern` symbols of up to `bytes` through
    /// `$gp`, as with `-G`. It needs the feature `noabicalls`.
    #[must_use]
    pub fn with_small_data(self, bytes: u32) -> Self {
        Self { small_data: bytes, ..self }
    }

    /// Whether `.ent` and `.frame` fill the section `.pdr`.
    #[must_use]
    pub fn with_procedure_descriptors(self, has_descriptors: bool) -> Self {
        Self { has_descriptors, ..self }
    }

    /// Whether a bare number as a branch target is an address, and not llvm-mc's offset.
    #[must_use]
    pub fn with_numbers_as_addresses(self, numbers_are_addresses: bool) -> Self {
        Self {
            bare_targets: if numbers_are_addresses { BareTargets::All } else { BareTargets::None },
            ..self
        }
    }

    /// Whether objects are those of GNU as, and not of llvm-mc. For example, every Release 6 branch then gets a
    /// relocation, a section is padded to its alignment, and `li.d` loads from a pool.
    #[must_use]
    pub fn with_gnu_layout(self, has_gnu_layout: bool) -> Self {
        Self { habits: if has_gnu_layout { Habits::all() } else { Habits::empty() }, ..self }
    }

    /// Whether a branch that cannot reach its target becomes a jump, as with `--relax-branch`.
    #[must_use]
    pub fn with_relaxed_branches(self, relaxes_branches: bool) -> Self {
        Self { relaxes_branches, ..self }
    }

    /// Whether an instruction with a hazard gets its `nop`s whatever follows it, as with `-O0`.
    #[must_use]
    pub fn with_all_hazard_nops(self, assumes_hazards: bool) -> Self {
        Self { assumes_hazards, ..self }
    }

    /// Whether `li.d` may set the halves of a double one by one, which `--no-construct-floats` forbids.
    #[must_use]
    pub fn with_constructed_doubles(self, constructs_doubles: bool) -> Self {
        Self { constructs_doubles, ..self }
    }

    /// Whether a branch to code in another encoding is an error, which it is not with `-mignore-branch-isa`.
    #[must_use]
    pub fn with_checked_branch_encodings(self, checks_branch_encodings: bool) -> Self {
        Self { checks_branch_encodings, ..self }
    }

    /// Whether [GNU's layout](Self::with_gnu_layout) pads sections at their ends, which `--no-pad-sections` stops.
    #[must_use]
    pub fn with_padded_sections(self, pads_sections: bool) -> Self {
        Self { pads_sections, ..self }
    }

    /// Whether source is as [GNU objdump prints it](crate::PrintOptions::GNU): registers need no `$`, a target in
    /// hexadecimal is an address, and `.set noreorder`, `noat` and `nomacro` hold from the start.
    #[must_use]
    pub fn with_objdump_text(self, reads_objdump_text: bool) -> Self {
        Self { reads_objdump_text, ..self }
    }

    fn backend(&self) -> MipsBackend {
        let mut backend = MipsBackend::new(self.subtarget.with_implied_fp_mode(), self.is_pic);
        backend.habits = self.habits;
        backend.checks_branch_encodings = self.checks_branch_encodings;
        backend.pads_sections = self.pads_sections;
        backend.has_noreorder = self.reads_objdump_text;
        backend.small_data = self.small_data;
        backend
    }

    /// Assembles a source to what `options` ask for. Errors and warnings go to `diagnostics`.
    pub fn assemble(
        &self,
        source: &Source,
        options: &Options,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>, Failed> {
        self.assemble_with(source, options, |_| None, diagnostics)
    }

    /// Like [`Self::assemble`], and asks `resolver` for each symbol that the source does not define.
    pub fn assemble_with(
        &self,
        source: &Source,
        options: &Options,
        mut resolver: impl FnMut(&str) -> Option<u64>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<u8>, Failed> {
        let mut settings = *self;
        if matches!(options.output, Output::Executable { .. }) && self.bare_targets == BareTargets::None {
            settings.bare_targets = BareTargets::Jumps;
        }
        if self.habits.contains(Habits::BRANCHES_TO_ADDRESSES) && settings.bare_targets == BareTargets::None {
            settings.bare_targets = BareTargets::Branches;
        }
        target::assemble_with(MipsSyntax::new(&settings), source, options, &mut resolver, diagnostics)
    }

    /// The bytes of `text` when it lies at `address`. `resolver` gives the address of each symbol
    /// that the text does not define, and a bare number as a branch target is an address. No file is read.
    pub fn assemble_at(
        &self,
        text: &str,
        address: u64,
        resolver: impl FnMut(&str) -> Option<u64>,
    ) -> Result<Vec<u8>, Diagnostics> {
        target::assemble_at(MipsSyntax::new(&self.with_numbers_as_addresses(true)), text, address, resolver)
    }

    /// A streamer for a compiler. It takes each instruction exactly as given, as under `.set noreorder`.
    pub fn streamer(&self, output: Output) -> Streamer<MipsBackend> {
        let mut backend = self.backend();
        backend.has_noreorder = true;
        let mut streamer = Streamer::new(backend, output);
        streamer.echo(format_args!(".set\tnoreorder\n\t.set\tnoat"));
        streamer
    }
}

/// Parses one real instruction under any of its names, with the ABI's register names. Macros such as `li` need an [`Assembler`].
impl InstParser for Subtarget {
    fn parse(&self, text: &str, context: &mut Context) -> Result<MCInst, ParseError> {
        let mut cursor = Cursor::new(text.trim_end().as_bytes(), b'#');
        let aliases = register::Aliases::default();
        cursor.skip_blanks();
        let start = cursor.at;
        let name = cursor.word();
        let span = start..start + name.len();
        let (named, size) =
            matcher::find_sized(name, self).ok_or_else(|| mistake::unknown(name, start, self, &cursor))?;
        if named.forms.is_empty() {
            return Err(mistake::is_macro(named, span));
        }
        let mut args = operand::Args::new();
        #[cfg(feature = "vendors")]
        if named.is_directed {
            directed::lone_operands(named, span.clone(), self, context, &mut cursor, &mut args)?;
        }
        named.take_operands(context, &mut cursor, self.abi(), &aliases, &mut args)?;
        cursor.require_end()?;
        if cursor.peek() != b';' {
            cursor.take_line();
        }
        if !cursor.is_done() {
            return Err(cursor.expected("only one instruction"));
        }
        #[cfg(feature = "vendors")]
        if self.has(crate::feature::MIPS16) {
            let forms = mips16::Forms::of(named, size, &args, self, BareTargets::None, context);
            let mut inst = forms
                .without_layout()
                .ok_or_else(|| mips16::explain(named, size, span.clone(), &args, self, &cursor))?;
            self.keep_whole_address(&args, &mut inst)
                .map_err(|error| ParseError::new(span, error.to_string()))?;
            return Ok(inst);
        }
        let mut inst = MCInst::default();
        for (mnemonic, size) in
            [Some((named, size)), matcher::find_suffixed(name, self)].into_iter().flatten()
        {
            let mut matches = |args: &[operand::Arg]| {
                mnemonic.matching(args, self, BareTargets::None, context, &mut inst).is_some()
            };
            if matches(&args)
                || mnemonic.with_destination_repeated(&args).is_some_and(|longer| matches(&longer))
            {
                self.keep_whole_address(&args, &mut inst)
                    .map_err(|error| ParseError::new(span.clone(), error.to_string()))?;
                let short = Written { size, ..Written::default() }
                    .choose(&inst, mnemonic.name, self)
                    .map_err(|reason| ParseError::new(span, reason))?;
                // Only layout could tell whether a label is near.
                return Ok(short
                    .filter(|short| size == Size::Short || self.encode_word(short).is_ok())
                    .unwrap_or(inst));
            }
        }
        if named.expansion.is_some() && self.assembles(text) {
            return Err(mistake::is_macro(named, span));
        }
        Err(mistake::explain(named, span, &args, self, &cursor))
    }
}

impl Subtarget {
    /// Gives a jump back the high bits of its target, which matching drops.
    fn keep_whole_address(&self, args: &[operand::Arg], inst: &mut MCInst) -> Result<(), EncodeError> {
        if let Some([Field { look: Look::Jump(_), .. }]) = self.row(inst.opcode()).map(|row| row.fields)
            && let [operand::Arg { kind: Kind::Number(address) | Kind::Constant(address), .. }] = args
        {
            inst.set_operand(0, *address);
            self.encoded(inst)?;
        }
        Ok(())
    }

    fn assembles(&self, statement: &str) -> bool {
        let source = Source::new("", statement);
        Assembler::new(self).assemble(&source, &Options::new(Output::Object), &mut Diagnostics::new()).is_ok()
    }
}
