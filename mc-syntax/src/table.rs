//! The source language of a target whose instructions are a [`Table`] of the kit.
//!
//! A statement's operands are read once, and then tried against each row, alias and macro that has its mnemonic, in
//! that order. The first that takes them wins. If none does, the error is that of the one that got furthest.

mod matcher;
mod operand;

use mc_core::kit::{Field, OPERANDS, Table};
use mc_core::{Arch, Context, InstParser, MCInst, Opcode, Operand, ParseError, Reg, RegClassId, Specifier};
use mc_object::Streamer;
use mc_object::backend::Backend;

use self::matcher::Form;
use crate::target::{self, Cursor, NAME, Parser, Target, specified_expression};

/// What a [`Macro`] does: it streams the instructions that its operands stand for.
pub type Expand<B> = fn(&mut Streamer<B>, &Args) -> Result<(), mc_object::Error>;

/// The operands of a [`Macro`], which are of its fields' kinds and within their ranges.
#[derive(Debug)]
pub struct Args(MCInst);

impl Args {
    /// The macro's opcode.
    pub fn opcode(&self) -> Opcode {
        self.0.opcode()
    }

    /// The operand of field `index`; [`Operand::Absent`] if there is no such field.
    pub fn value(&self, index: usize) -> Operand {
        self.0.operand(index).unwrap_or(Operand::Absent)
    }

    /// The register of field `index`. For any other field, it is one that every encoder refuses.
    pub fn reg(&self, index: usize) -> Reg {
        self.0.reg(index).unwrap_or(Reg::new(RegClassId::new(Arch::Other, 0), Reg::MAX_INDEX))
    }
}

/// A statement that is written as an instruction, and may become several.
#[derive(Debug)]
pub struct Macro<B> {
    mnemonic: &'static str,
    opcode: Opcode,
    fields: &'static [Field],
    expand: Expand<B>,
}

impl<B> Macro<B> {
    /// A macro whose operands are read and checked as `fields` say. `expand` gets them
    /// with `opcode`, so that one function can serve several macros.
    pub const fn new(
        mnemonic: &'static str,
        opcode: Opcode,
        fields: &'static [Field],
        expand: Expand<B>,
    ) -> Self {
        assert!(fields.len() <= OPERANDS, "a macro has too many fields");
        Self { mnemonic, opcode, fields, expand }
    }
}

/// A [`Target`] for [`target::assemble`], and an [`InstParser`], which takes no macros.
#[derive(Clone, Debug)]
pub struct Language<B: 'static> {
    table: &'static Table,
    backend: B,
    specifiers: &'static [&'static Specifier],
    macros: &'static [Macro<B>],
    numbers_are_addresses: bool,
}

impl<B: Backend> Language<B> {
    /// The rows and aliases of `table`. Each run starts with a copy of `backend`.
    pub const fn new(table: &'static Table, backend: B) -> Self {
        Self { table, backend, specifiers: &[], macros: &[], numbers_are_addresses: false }
    }

    /// This language with relocation operators, such as `%hi`.
    #[must_use]
    pub const fn with_specifiers(mut self, specifiers: &'static [&'static Specifier]) -> Self {
        self.specifiers = specifiers;
        self
    }

    /// This language with macros.
    #[must_use]
    pub const fn with_macros(mut self, macros: &'static [Macro<B>]) -> Self {
        self.macros = macros;
        self
    }

    /// This language, in which a bare number as a branch target is an address and not a distance.
    #[must_use]
    pub const fn with_numbers_as_addresses(mut self, numbers_are_addresses: bool) -> Self {
        self.numbers_are_addresses = numbers_are_addresses;
        self
    }

    /// Reads what follows the mnemonic `name`. Gives the instruction, and the index of its macro if it is one.
    /// `expression` is told whether it reads a branch target.
    fn read(
        &self,
        name: &[u8],
        macros: &[Macro<B>],
        cursor: &mut Cursor<'_>,
        mut expression: impl FnMut(&mut Cursor<'_>, bool) -> Result<Operand, ParseError>,
    ) -> Result<(MCInst, Option<usize>), ParseError> {
        let is_named = |mnemonic: &str| name.eq_ignore_ascii_case(mnemonic.as_bytes());
        let rows = self.table.rows().filter(|(_, row)| is_named(row.mnemonic));
        let mut forms: Vec<Form> = rows.map(|(opcode, row)| Form::plain(opcode, row.fields, None)).collect();
        let aliases = self.table.aliases().iter().filter(|alias| is_named(alias.mnemonic));
        forms.extend(aliases.filter_map(|alias| Form::alias(self.table, alias)));
        for (index, known) in macros.iter().enumerate().filter(|(_, known)| is_named(known.mnemonic)) {
            forms.push(Form::plain(known.opcode, known.fields, Some(index)));
        }
        if forms.is_empty() {
            let rows = self.table.rows().map(|(_, row)| row.mnemonic);
            let aliases = self.table.aliases().iter().map(|alias| alias.mnemonic);
            let macros = macros.iter().map(|known| known.mnemonic);
            return Err(cursor.unknown_instruction(name, rows.chain(aliases).chain(macros)));
        }
        let name_span = cursor.at.saturating_sub(name.len())..cursor.at;
        let takes_letters = |place| forms.iter().any(|form| form.takes_letters(place));
        let expression = |cursor: &mut Cursor<'_>, place| {
            expression(cursor, forms.iter().any(|form| form.takes_target(place)))
        };
        let args = operand::list(self.table, cursor, takes_letters, expression)?;
        matcher::choose(self.table, &forms, &args, name_span)
    }
}

impl<B: Backend + Clone> Target for Language<B> {
    type Backend = B;

    fn backend(&self) -> B {
        self.backend.clone()
    }

    fn instruction(
        &mut self,
        name: &[u8],
        parser: &mut Parser<'_, B>,
        cursor: &mut Cursor<'_>,
    ) -> target::Result {
        let expression = |cursor: &mut Cursor<'_>, is_target: bool| {
            let value = parser.specified_expression(cursor, self.specifiers)?;
            Ok(match parser.out.constant(value) {
                // As an expression, it waits for layout to give its distance.
                Some(address) if is_target && self.numbers_are_addresses => {
                    parser.out.context_mut().add(mc_core::Expr::Const(address)).into()
                }
                number => number.map_or(value, Operand::Imm),
            })
        };
        match self.read(name, self.macros, cursor, expression)? {
            (inst, None) => parser.out.instruction(&inst)?,
            (operands, Some(index)) => (self.macros[index].expand)(&mut parser.out, &Args(operands))?,
        }
        Ok(())
    }

    /// A register of the table's first class has its index as its number.
    fn dwarf_register(&mut self, cursor: &mut Cursor<'_>) -> Option<u32> {
        let mut ahead = *cursor;
        let reg = self.table.registers().first()?.find(str::from_utf8(ahead.word()).ok()?)?;
        *cursor = ahead;
        Some(reg.index())
    }
}

impl<B: Backend> InstParser for Language<B> {
    fn parse(&self, text: &str, context: &mut Context) -> Result<MCInst, ParseError> {
        let mut cursor = Cursor::new(text.as_bytes(), B::COMMENT.bytes().next().unwrap_or(b'#'));
        cursor.skip_blanks();
        let name = cursor.take(&NAME);
        let expression = |cursor: &mut Cursor<'_>, _| specified_expression(context, cursor, self.specifiers);
        let (inst, _) = self.read(name, &[], &mut cursor, expression)?;
        cursor.take_statement();
        if !cursor.rest().trim_ascii().is_empty() {
            return Err(cursor.expected("only one instruction"));
        }
        Ok(inst)
    }
}
