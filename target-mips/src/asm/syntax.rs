//! MIPS as a target of the source language: its state, and the path of one instruction through it.

use mc_core::support::rarely;
use mc_core::{MCInst, Operand, ParseError, SymbolId};
use mc_object::Site;
use mc_object::backend::Known;
use mc_syntax::target::{Cursor, Line, Result, Target};

use super::compress::{Size, Written};
use super::frame::Frames;
use super::matcher::{self, Mnemonic};
use super::memo::Memo;
use super::operand::{self, Arg, Args, Kind};
use super::register::Aliases;
use super::schedule::{Outcome, Schedule};
use super::{Assembler, MipsBackend, mistake, objdump_text};
use crate::habits::Habits;
use crate::isa::field::Look;
use crate::reg::{AT, Class, Gpr};
use crate::{Abi, Subtarget, isa};

pub(super) type Parser<'a> = mc_syntax::target::Parser<'a, MipsBackend>;

/// A longer symbol is not suspected of being a register without its `$`.
pub(super) const LONGEST_BARE_REGISTER: usize = 6;

/// What `.set` changes, apart from the subtarget.
#[derive(Clone, Copy, Debug)]
pub(super) struct Modes {
    pub reorder: bool,
    /// The register that macros may overwrite.
    pub scratch: Option<Gpr>,
    pub macros: bool,
    pub moves: bool,
    pub wide_registers: bool,
    /// MIPS16 instructions get EXTEND where they need it.
    pub extends: bool,
}

pub(super) struct MipsSyntax {
    pub settings: Assembler,
    pub modes: Modes,
    pub saved: Vec<(Modes, Subtarget)>,
    pub aliases: Aliases,
    pub schedule: Schedule,
    pub frames: Frames,
    /// `.align 0` stops `.word` and its kin from aligning, until the section changes.
    pub aligns_data: bool,
    pub has_code: bool,
    /// How the present statement is written.
    pub written: Written,
    pub memo: Memo,
    /// What the present statement came to, if that can be streamed again.
    pub outcome: Option<Outcome>,
    /// Symbols that are spelled like registers, and may be ones that lack their `$`.
    suspects: Vec<(SymbolId, Site)>,
    /// Symbols that stand where only a number belongs.
    whole_values: Vec<(SymbolId, Site)>,
    /// How many labels macros have made for their own branches.
    own_labels: usize,
}

impl MipsSyntax {
    pub fn new(settings: &Assembler) -> Self {
        let is_verbatim = settings.reads_objdump_text;
        // In a listing, `ld` and `sd` are instructions whatever the ABI.
        let has_doublewords = is_verbatim && settings.subtarget.has(crate::feature::MIPS3);
        let wide_registers = settings.subtarget.abi().has_wide_registers() || has_doublewords;
        Self {
            settings: *settings,
            modes: Modes {
                reorder: !is_verbatim,
                scratch: (!is_verbatim).then_some(AT),
                macros: !is_verbatim,
                moves: true,
                wide_registers,
                extends: true,
            },
            saved: Vec::new(),
            aliases: if is_verbatim {
                objdump_text::register_names(&settings.subtarget)
            } else {
                Aliases::default()
            },
            schedule: Schedule::default(),
            frames: Frames::default(),
            aligns_data: true,
            has_code: false,
            written: Written::default(),
            memo: Memo::default(),
            outcome: None,
            suspects: Vec::new(),
            whole_values: Vec::new(),
            own_labels: 0,
        }
    }

    pub fn abi(&self) -> Abi {
        self.settings.subtarget.abi()
    }

    /// Takes a general register, for a directive.
    pub fn gpr(&self, cursor: &mut Cursor<'_>) -> Result<Gpr, ParseError> {
        let before = *cursor;
        operand::general(cursor, self.abi(), &self.aliases)
            .ok_or_else(|| before.expected(Class::Gpr.names().1))
    }

    /// Streams what `args` make of `mnemonic`. Returns false if they make nothing.
    #[inline]
    fn attempt(&mut self, mnemonic: &Mnemonic, args: &[Arg], parser: &mut Parser<'_>) -> Result<bool> {
        let is_replaced = mnemonic
            .expansion
            .is_some_and(|expansion| expansion.replaces_instruction(self, parser.out.backend()));
        if is_replaced && self.expand(mnemonic, args, parser)? {
            return Ok(true);
        }
        let mut inst = MCInst::default();
        let (backend, context) = parser.out.backend_and_context();
        let matched =
            mnemonic.matching(args, &backend.current, self.settings.bare_targets, context, &mut inst);
        let Some(encoded) = matched else { return self.expand(mnemonic, args, parser) };
        if let Some(arg) = self.cut_number(&inst, args, &backend.current) {
            if self.expand(mnemonic, args, parser)? {
                return Ok(true);
            }
            return Err(ParseError::new(arg.span(), "this number does not fit the instruction").into());
        }
        self.check_operands(&inst, args, parser)?;
        if let Some(Arg { kind: Kind::Unknown(value), .. }) = args.last()
            && isa::row(inst.opcode())
                .and_then(|row| row.fields.last())
                .is_some_and(|field| field.look == Look::Number)
        {
            self.note_whole_value(*value, parser);
        }
        self.written.names_no_register = args.len() == 1;
        let issued =
            isa::row(inst.opcode()).map(|row| self.issued(row, &inst, &parser.out.backend().current));
        let outcome = match issued.filter(|issued| self.takes_words(parser) && !self.is_forbidden(issued)) {
            Some(issued) => {
                parser.out.backend_mut().note_registers(&inst);
                self.emit_word(encoded.0, encoded.1, issued, parser)?;
                Some(Outcome::Word(encoded, issued))
            }
            None => self.emit_as_written(&inst, mnemonic.name, parser)?,
        };
        // Whether a jump to a number is replaced depends on the modes.
        let is_modal = is_replaced && matches!(args, [Arg { kind: Kind::Number(_), .. }]);
        self.outcome = outcome.filter(|_| !is_modal);
        Ok(true)
    }

    /// Parses and streams a statement that starts with `name`, and remembers it if it may.
    #[inline(never)]
    fn statement(&mut self, name: &[u8], parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let span = cursor.at - name.len()..cursor.at;
        let warnings = parser.warning_count();
        let subtarget = &parser.out.backend().current;
        let (mut mnemonic, size) = matcher::find_sized(name, subtarget)
            .ok_or_else(|| mistake::unknown(name, span.start, subtarget, cursor))?;
        cursor.skip_blanks();
        if !self.has_code {
            self.close_module(parser)?;
        }
        self.written = Written { size, ..Written::default() };
        self.outcome = None;
        self.memo.recipes.spoil();
        if let Some(size) = mnemonic.expansion.and_then(|expansion| expansion.float_size()) {
            return self.load_float(size, parser, cursor);
        }
        let mut args = Args::new();
        #[cfg(feature = "vendors")]
        if mnemonic.is_directed {
            self.directed_operands(mnemonic, span.clone(), parser, cursor, &mut args)?;
        }
        if self.settings.reads_objdump_text {
            let subtarget = parser.out.backend().current;
            mnemonic =
                objdump_text::take_operands(mnemonic, &subtarget, parser, cursor, &self.aliases, &mut args)?;
        } else {
            mnemonic.take_operands(parser, cursor, self.abi(), &self.aliases, &mut args)?;
        }
        if self.modes.scratch == Some(AT)
            && let Some(arg) = args
                .iter()
                .find(|arg| matches!(arg.kind, Kind::Register((Some(Class::Gpr), 1)) | Kind::Base(1)))
        {
            parser.warn(arg.span(), "macros may overwrite $at; write .set noat before using it");
        }
        if parser.out.writes_text()
            && mnemonic.counts_from_itself()
            && let Some(Arg { kind: kind @ Kind::Constant(_), .. }) = args.last_mut()
        {
            *kind = named(*kind, parser)?;
        }
        if let Some(arg @ Arg { kind: Kind::Unknown(Operand::Symbol(symbol)), .. }) = args.last()
            && arg.span().len() <= LONGEST_BARE_REGISTER
            && self.lacks_dollar(arg, parser)
            && !mnemonic.calls_address()
        {
            self.suspects.push((*symbol, parser.site(arg.span().start)));
        }
        #[cfg(feature = "vendors")]
        if parser.out.backend().current.has(crate::feature::MIPS16) {
            self.mips16_statement(mnemonic, span.clone(), &mut args, parser, cursor)?;
            self.remember(span.start, &args, warnings, parser, cursor);
            return Ok(());
        }
        // No 16-bit instruction takes a relocation operator, even of a number.
        if size == Size::Any && args.iter().any(|arg| matches!(arg.kind, Kind::Half(_))) {
            self.written.size = Size::Long;
        }
        if self.attempt(mnemonic, &args, parser)? || self.attempt_harder(mnemonic, &mut args, parser)? {
            self.remember(span.start, &args, warnings, parser, cursor);
            return Ok(());
        }
        // `and16` is a row with two operands, and also `and` with three and a suffix.
        if let Some((plain, size)) =
            matcher::find_suffixed(name, &parser.out.backend().current).filter(|_| size == Size::Any)
        {
            self.written = Written { size, ..Written::default() };
            if self.attempt(plain, &args, parser)? || self.attempt_harder(plain, &mut args, parser)? {
                return Ok(());
            }
        }
        Err(mistake::explain(mnemonic, span, &args, &parser.out.backend().current, cursor).into())
    }

    #[cold]
    fn attempt_harder(
        &mut self,
        mnemonic: &Mnemonic,
        args: &mut Args,
        parser: &mut Parser<'_>,
    ) -> Result<bool> {
        // Where no field counts from the instruction, `.` is a label like any other.
        if let Some(Arg { kind: kind @ Kind::FromHere(_), .. }) = args.last_mut() {
            *kind = self.anchored(*kind, parser);
            if self.attempt(mnemonic, args, parser)? {
                return Ok(true);
            }
        }
        // `synci 0` has the base `$zero`.
        if let [offset] = args[..]
            && mnemonic.expansion.is_none()
        {
            let base = Arg::new(Kind::Base(0), offset.span());
            if self.attempt(mnemonic, &[offset, base], parser)? {
                return Ok(true);
            }
        }
        let Some(longer) = mnemonic.with_destination_repeated(args) else { return Ok(false) };
        self.written.omits_result = true;
        self.attempt(mnemonic, &longer, parser)
    }

    /// Remembers an immediate that will mean its `%lo` if it turns out to be an address.
    pub fn note_whole_value(&mut self, value: Operand, parser: &Parser<'_>) {
        let symbol = super::expand::symbol_and_offset(value, parser.out.context());
        if let Some((symbol, _)) = symbol.filter(|_| self.settings.habits.contains(Habits::TAKES_LOW_HALVES))
        {
            self.whole_values.push((symbol, parser.out.site()));
        }
    }

    /// A label for a branch within a macro, named as GNU as names it.
    pub fn own_label(&mut self, parser: &mut Parser<'_>) -> SymbolId {
        self.own_labels += 1;
        parser.out.named_temporary(&format!(".L\x1f{}", self.own_labels - 1))
    }

    #[inline]
    pub fn anchored(&self, kind: Kind, parser: &mut Parser<'_>) -> Kind {
        let Kind::FromHere(distance) = kind else { return kind };
        let here = parser.out.dot();
        Kind::Unknown(parser.out.binary(mc_core::BinaryOp::Add, here, distance))
    }

    /// Whether an operand is a register's name without its `$`, and no symbol has that name.
    pub fn lacks_dollar(&self, arg: &Arg, parser: &Parser<'_>) -> bool {
        let Kind::Unknown(Operand::Symbol(symbol)) = arg.kind else { return false };
        parser.out.known(symbol) == Known::Undefined
            && super::register::lookup(self.abi(), parser.out.context().name(symbol).as_bytes()).is_some()
    }
}

impl Target for MipsSyntax {
    type Backend = MipsBackend;
    const DIRECTIVES: &'static [&'static str] = super::directive::NAMES;

    fn backend(&self) -> MipsBackend {
        self.settings.backend()
    }

    #[inline(never)]
    fn instruction(&mut self, name: &[u8], parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        let name_end = cursor.at;
        if self.plain_statement(name, parser, cursor)? {
            return Ok(());
        }
        cursor.at = name_end;
        self.statement(name, parser, cursor)
    }

    #[inline(always)]
    fn repeat(&mut self, line: Line<'_>, parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result {
        self.repeat_statement(line, parser, cursor)
    }

    fn forget_statements(&mut self) {
        self.memo.forget();
    }

    #[inline]
    fn directive(&mut self, name: &[u8], parser: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> Result<bool> {
        self.written = Written::default();
        self.own_directive(name, parser, cursor)
    }

    fn assignment(&mut self, name: &[u8], _: &mut Parser<'_>, cursor: &mut Cursor<'_>) -> bool {
        let register = operand::register(cursor, self.abi(), &self.aliases);
        match register {
            Some(register) => _ = self.aliases.insert(name.to_vec(), register),
            None if !self.aliases.is_empty() => _ = self.aliases.remove(name),
            None => return false,
        }
        self.memo.doubt();
        register.is_some()
    }

    #[inline(always)]
    fn before_label(&mut self, label: SymbolId, parser: &mut Parser<'_>) -> Result {
        if rarely(self.settings.reads_objdump_text) {
            objdump_text::check_label(label, &self.aliases, parser);
        }
        Ok(())
    }

    fn makes_code(&self, name: &[u8]) -> bool {
        name.starts_with(b".cp")
    }

    fn section_directive(&self, name: &[u8]) -> Option<&'static str> {
        match name {
            b".rdata" => Some(".rodata"),
            b".sdata" => Some(".sdata"),
            b".sbss" => Some(".sbss"),
            _ => None,
        }
    }

    #[inline]
    fn before_data(&mut self, natural_alignment: u64, parser: &mut Parser<'_>) -> Result {
        self.drain(parser)?;
        if natural_alignment > 1 && self.aligns_data {
            align_with_labels(natural_alignment, None, parser)?;
        }
        parser.out.forget_labels();
        Ok(())
    }

    fn before_section(&mut self, parser: &mut Parser<'_>) -> Result {
        self.aligns_data = true;
        self.settle(parser)
    }

    fn before_aside(&mut self, parser: &mut Parser<'_>) -> Result {
        self.settle(parser)
    }

    fn dwarf_register(&mut self, cursor: &mut Cursor<'_>) -> Option<u32> {
        let mut ahead = *cursor;
        let number = match operand::register(&mut ahead, self.abi(), &self.aliases)? {
            (None | Some(Class::Gpr), index) => index,
            (Some(Class::Fpr), index) => 32 + index,
            _ => return None,
        };
        *cursor = ahead;
        Some(number.into())
    }

    fn finish(&mut self, parser: &mut Parser<'_>) -> Result {
        if !self.has_code {
            self.close_module(parser)?;
        }
        // Layout and the output can use its memory.
        self.memo = Memo::default();
        self.end_skipped_slot(parser)?;
        self.drain(parser)?;
        for &(symbol, site) in &self.suspects {
            if parser.out.known(symbol) == Known::Undefined && parser.diagnostics_are_clean() {
                let name = parser.out.context().name(symbol);
                parser.warn_at(
                    site,
                    format!("'{name}' is an undefined symbol; for the register, write ${name}"),
                );
            }
        }
        for &(symbol, site) in &self.whole_values {
            if parser.out.is_address(symbol) {
                parser.warn_at(
                    site,
                    "this takes only the low 16 bits of an address; write %lo if that is meant, or use la",
                );
            }
        }
        self.finish_frames(parser)
    }
}

/// A target's address as a symbol, since in text a bare number would be read as an offset.
fn named(kind: Kind, parser: &mut Parser<'_>) -> Result<Kind> {
    let Kind::Constant(address) = kind else { return Ok(kind) };
    let symbol = parser.out.temporary();
    parser.out.assign(symbol, address)?;
    Ok(Kind::Unknown(symbol.into()))
}

/// MIPS assemblers take the labels just before an aligned value to mean that value, not the padding.
#[inline]
pub(super) fn align_with_labels(alignment: u64, fill: Option<i64>, parser: &mut Parser<'_>) -> Result {
    if parser.out.is_aligned(alignment)
        && (!parser.out.writes_text() || parser.out.current_section().alignment >= alignment)
    {
        parser.out.note_alignment(alignment);
        return Ok(());
    }
    Ok(parser.out.pad_before_labels(|out| out.align_with(alignment, fill.map(|value| (1, value)), None))?)
}
