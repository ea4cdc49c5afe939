//! The table of general directives, and the dispatch to their handlers.

mod absolute;
mod cfi;
mod data;
mod literal;
mod loc;
mod section;
mod symbol;

use std::sync::LazyLock;

use foldhash::HashMap;
use mc_core::ParseError;
use mc_core::support::{DidYouMean, NameKey, closest, escaped};
use mc_object::backend::Backend;
use mc_object::{Binding, SymbolType, Visibility};
use smallvec::SmallVec;

pub(crate) use self::absolute::Absolute;
use self::literal::Form;
pub(crate) use self::literal::RecentLiterals;
use self::symbol::Redefinition;
use crate::conditional::Test;
use crate::cursor::Cursor;
use crate::repeat::Repeats;
use crate::statement::{Assembler, Flow};
use crate::target::{Result, Target};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Directive {
    Numbers(Form),
    /// Values of the size of an address.
    Address,
    /// Floating-point values of a size, and their natural alignment.
    Float(u8, u8),
    /// Strings of characters of a size, and whether each ends in zero.
    Strings(u8, bool),
    /// A count and a value, of a size.
    Space(u8),
    /// A count and a floating-point value, of a size.
    FloatSpace(u8),
    Fill,
    Align {
        log2: bool,
        fill_size: u8,
    },
    Org,
    Incbin,
    /// No-ops for exactly a size, or for at least that.
    Nops {
        exact: bool,
    },
    Struct,
    NamedSection,
    Section,
    PushSection,
    PopSection,
    Previous,
    Subsection,
    AttachToGroup,
    Assign(Redefinition),
    Bind(Binding),
    Hide(Visibility),
    Type,
    Size,
    Common {
        local: bool,
    },
    ThreadLocalCommon,
    WeakReference,
    Version,
    VersionNote,
    AddressSignificance {
        of_symbol: bool,
    },
    Reloc,
    Ident,
    File,
    Loc,
    Line,
    MarkLabels,
    Cfi,
    If(Test),
    Else(Option<Test>),
    EndIf,
    Macro,
    EndMacro,
    ExitMacro,
    PurgeMacro,
    AlternateMacros(bool),
    Repeat,
    RepeatOver {
        characters: bool,
    },
    EndRepeat,
    Include,
    End,
    Complain {
        is_error: bool,
    },
    /// Has no effect, but its operands must be numbers.
    PageSize,
    /// Has no effect on the output.
    Inert,
    Unsupported,
}

/// Values of a size, named by their type. A target may align them.
const fn typed(size: u8) -> Directive {
    Directive::Numbers(Form::Fixed { size, natural_alignment: size })
}

/// Values of a size, named by that size. They are never aligned.
const fn sized(size: u8) -> Directive {
    Directive::Numbers(Form::Fixed { size, natural_alignment: 1 })
}

#[rustfmt::skip]
static TABLE: &[(&str, Directive)] = {
    use Directive::*;
    &[
        (".word .int .long", typed(4)), (".short .hword .half", typed(2)), (".quad .dword", typed(8)), (".octa", typed(16)),
        (".byte .dc.b", sized(1)), (".2byte .dc .dc.w", sized(2)), (".3byte", sized(3)), (".4byte .dc.l", sized(4)), (".8byte", sized(8)),
        (".dc.a", Address),
        (".float .single", Float(4, 4)), (".double", Float(8, 8)), (".dc.s", Float(4, 1)), (".dc.d", Float(8, 1)),
        (".ascii", Strings(1, false)), (".asciz .asciiz .string .string8", Strings(1, true)),
        (".string16", Strings(2, true)), (".string32", Strings(4, true)), (".string64", Strings(8, true)),
        (".uleb128", Numbers(Form::Leb128 { signed: false })), (".sleb128", Numbers(Form::Leb128 { signed: true })),
        (".space .skip .zero .ds.b .dcb.b", Space(1)), (".ds .ds.w .dcb .dcb.w", Space(2)), (".ds.l .ds.s .dcb.l", Space(4)), (".ds.d .dcb.q", Space(8)),
        (".dcb.s", FloatSpace(4)), (".dcb.d", FloatSpace(8)),
        (".fill", Fill), (".org .origin", Org), (".incbin", Incbin),
        (".nops", Nops { exact: true }), (".nop", Nops { exact: false }), (".struct .offset", Struct),
        (".align .p2align", Align { log2: true, fill_size: 1 }), (".balign", Align { log2: false, fill_size: 1 }),
        (".p2alignw", Align { log2: true, fill_size: 2 }), (".balignw", Align { log2: false, fill_size: 2 }),
        (".p2alignl", Align { log2: true, fill_size: 4 }), (".balignl", Align { log2: false, fill_size: 4 }),
        (".text .data .bss .rodata .tdata .tbss", NamedSection), (".section .sect", Section),
        (".pushsection", PushSection), (".popsection", PopSection), (".previous", Previous), (".subsection", Subsection),
        (".attach_to_group", AttachToGroup), (".version", VersionNote), (".tls_common", ThreadLocalCommon),
        (".set .equ", Assign(Redefinition::Allowed)), (".equiv", Assign(Redefinition::Refused)), (".eqv", Assign(Redefinition::Lazy)),
        (".globl .global .xdef", Bind(Binding::Global)), (".weak", Bind(Binding::Weak)), (".local", Bind(Binding::Local)),
        (".hidden", Hide(Visibility::Hidden)), (".internal", Hide(Visibility::Internal)), (".protected", Hide(Visibility::Protected)),
        (".type", Type), (".size", Size), (".comm .common", Common { local: false }), (".lcomm", Common { local: true }),
        (".weakref", WeakReference), (".symver", Version), (".reloc", Reloc), (".ident", Ident), (".file", File), (".loc", Loc),
        (".addrsig", AddressSignificance { of_symbol: false }), (".addrsig_sym", AddressSignificance { of_symbol: true }),
        (".line", Line), (".loc_mark_labels", MarkLabels), (cfi::NAMES, Cfi),
        (".if .ifne", If(Test::Number(|n| n != 0))), (".ifeq", If(Test::Number(|n| n == 0))),
        (".iflt", If(Test::Number(|n| n < 0))), (".ifle", If(Test::Number(|n| n <= 0))),
        (".ifgt", If(Test::Number(|n| n > 0))), (".ifge", If(Test::Number(|n| n >= 0))),
        (".ifdef", If(Test::Defined(true))), (".ifndef .ifnotdef", If(Test::Defined(false))),
        (".ifb", If(Test::Blank(true))), (".ifnb", If(Test::Blank(false))),
        (".ifc", If(Test::SameText(true))), (".ifnc", If(Test::SameText(false))),
        (".ifeqs", If(Test::SameString(true))), (".ifnes", If(Test::SameString(false))),
        (".elseif", Else(Some(Test::Number(|n| n != 0)))), (".else .elsec", Else(None)), (".endif .endc", EndIf),
        (".macro", Macro), (".endm .endmacro .end_macro", EndMacro), (".exitm .mexit", ExitMacro), (".purgem", PurgeMacro),
        (".altmacro", AlternateMacros(true)), (".noaltmacro", AlternateMacros(false)),
        (".rept .rep .repeat", Repeat), (".irp .irep", RepeatOver { characters: false }), (".irpc .irepc", RepeatOver { characters: true }), (".endr", EndRepeat),
        (".include", Include), (".end", End),
        (".error .err .abort", Complain { is_error: true }), (".warning .print", Complain { is_error: false }),
        // Every undefined symbol is external anyway, and the rest serve pages and stabs, which are not made.
        (".extern .list .nolist .eject .title .sbttl .func .endfunc", Inert), (".psize", PageSize),
        (".stabs .stabn .stabd .cg_profile .cfi_label .cfi_val_encoded_addr .cfi_personality_id .cfi_fde_data .cfi_inline_lsda", Unsupported),
        (".dc.x .dcb.x .ds.x .ds.p .vtable_inherit .vtable_entry .linkonce .mri", Unsupported),
    ]
};

fn all() -> impl Iterator<Item = (&'static str, Directive)> {
    TABLE.iter().flat_map(|&(names, directive)| names.split(' ').map(move |name| (name, directive)))
}

/// The directive called `name` in either case, with that name in lower case.
#[inline(always)]
fn entry(name: &[u8]) -> Option<&'static (&'static str, Directive)> {
    static BY_NAME: LazyLock<HashMap<NameKey, (&str, Directive)>> =
        LazyLock::new(|| all().filter_map(|entry| Some((NameKey::of(entry.0.as_bytes())?, entry))).collect());
    BY_NAME.get(&NameKey::of(name)?)
}

/// The directive called `name`, in either case.
pub(crate) fn lookup(name: &[u8]) -> Option<Directive> {
    entry(name).map(|(_, directive)| *directive)
}

impl<T: Target> Assembler<'_, '_, T> {
    /// Runs the directive `written`, which starts at `start`. The cursor is at its operands.
    pub fn directive(&mut self, written: &[u8], start: usize, cursor: &mut Cursor<'_>) -> Result {
        let general = entry(written);
        let lowered: SmallVec<[u8; 24]>;
        let name = match general {
            Some((name, _)) => name.as_bytes(),
            None if !written.iter().any(u8::is_ascii_uppercase) => written,
            None => {
                lowered = written.iter().map(u8::to_ascii_lowercase).collect();
                &lowered
            }
        };
        if let Some(here) = self.parser.absolute {
            let is_elsewhere =
                self.target.section_directive(name).is_some() || self.macros.find(name).is_some();
            match lookup(name) {
                Some(directive) if self.reserve(directive, here, cursor)? => return Ok(()),
                None if !is_elsewhere => return Err(self.no_contents()),
                _ => {}
            }
        }
        if self.target.directive(name, &mut self.parser, cursor)? {
            return Ok(());
        }
        let error = |message: String| Err(ParseError::new(start..start + name.len(), message).into());
        let Some(&(_, directive)) = general else {
            if let Some(section) = self.target.section_directive(name) {
                return self.named_section(section.as_bytes(), cursor);
            }
            if let Some(definition) = self.macros.find(name) {
                return self.call_macro(&definition, cursor);
            }
            let known = all().map(|(name, _)| name).chain(T::DIRECTIVES.iter().copied());
            let name = escaped(written);
            return error(format!("unknown directive '{name}'{}", DidYouMean(closest(&name, known))));
        };
        match directive {
            Directive::Numbers(form) => self.numbers(form, cursor),
            Directive::Address => self.values(self.parser.out.backend().pointer_size(), 1, cursor),
            Directive::Float(size, alignment) => self.floats(size, alignment, cursor),
            Directive::Strings(size, terminated) => self.strings(size, terminated, cursor),
            Directive::Space(size) => self.space(size, cursor),
            Directive::FloatSpace(size) => self.float_space(size, cursor),
            Directive::Fill => self.fill(cursor),
            Directive::Align { log2, fill_size } => self.align(log2, fill_size, cursor),
            Directive::Org => self.org(cursor),
            Directive::Incbin => self.incbin(cursor),
            Directive::Nops { exact } => self.nops(exact, cursor),
            Directive::Struct => {
                self.repeats = Repeats::Nothing;
                self.start_absolute(cursor)
            }
            Directive::NamedSection => self.named_section(name, cursor),
            Directive::Section => self.section(false, cursor),
            Directive::PushSection => self.section(true, cursor),
            Directive::PopSection => self.pop_section(),
            Directive::Previous => self.previous(),
            Directive::Subsection => self.subsection(cursor),
            Directive::AttachToGroup => self.attach_to_group(cursor),
            Directive::VersionNote => self.version_note(cursor),
            Directive::Assign(redefinition) => self.set(redefinition, cursor),
            Directive::Bind(binding) => {
                self.each_symbol(cursor, |out, symbol| out.set_binding(symbol, binding))
            }
            Directive::Hide(visibility) => {
                self.each_symbol(cursor, |out, symbol| out.set_visibility(symbol, visibility))
            }
            Directive::Type => self.symbol_type(cursor),
            Directive::Size => self.size(cursor),
            Directive::Common { local } => self.common(local, cursor),
            Directive::ThreadLocalCommon => {
                let symbol = self.parser.symbol_name(&mut cursor.clone())?;
                self.parser.out.set_type(symbol, SymbolType::Tls);
                self.common(false, cursor)
            }
            Directive::WeakReference => self.weak_reference(cursor),
            Directive::Version => self.version(cursor),
            Directive::AddressSignificance { of_symbol } => self.address_significance(of_symbol, cursor),
            Directive::Reloc => self.reloc(cursor),
            Directive::Ident => {
                self.target.before_aside(&mut self.parser)?;
                Ok(self.parser.out.ident(&cursor.string()?)?)
            }
            Directive::File => self.file(cursor),
            Directive::Loc => self.loc(cursor),
            Directive::Line => self.line_number(cursor),
            Directive::MarkLabels => {
                self.marks_labels = self.parser.constant(cursor, "the switch")? != 0;
                Ok(())
            }
            Directive::Cfi => self.cfi(name, cursor),
            Directive::If(test) => self.start_conditional(test, cursor),
            Directive::Else(test) => self.next_branch(test, cursor),
            Directive::EndIf => self.end_conditional(),
            Directive::Macro => self.define_macro(cursor),
            Directive::EndMacro => error("this .endm has no .macro".to_owned()),
            Directive::ExitMacro => self.exit_macro(),
            Directive::PurgeMacro => self.purge_macro(cursor),
            Directive::AlternateMacros(is_on) => {
                self.macros.is_alternate = is_on;
                Ok(())
            }
            Directive::Repeat => self.repeat(cursor),
            Directive::RepeatOver { characters } => self.repeat_over(characters, cursor),
            Directive::EndRepeat => error("this .endr has no .rept, .irp or .irpc".to_owned()),
            Directive::Include => self.include(cursor),
            Directive::End => {
                self.flow = Flow::End;
                Ok(())
            }
            Directive::Complain { is_error } => {
                let text = if cursor.at_end() { Vec::new() } else { cursor.string()? };
                let message = if text.is_empty() {
                    format!("the source reached this {}", escaped(name))
                } else {
                    escaped(text)
                };
                if is_error {
                    return error(message);
                }
                self.parser.warn(start..start + name.len(), message);
                Ok(())
            }
            Directive::PageSize => {
                self.parser.constant(cursor, "the page's length")?;
                if cursor.accept(b',') {
                    self.parser.constant(cursor, "the page's width")?;
                }
                Ok(())
            }
            Directive::Inert => {
                cursor.take_statement();
                Ok(())
            }
            Directive::Unsupported => error(format!("'{}' is not supported", escaped(name))),
        }
    }
}
