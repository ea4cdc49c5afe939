//! From text to instructions.

mod alu;
mod fields;
mod lex;
mod operands;

use std::ops::Range;

use mc_core::support::{DidYouMean, INLINE, closest, escaped};
use mc_core::{Context, EncodeError, InstParser, MCInst, Opcode, Operand, ParseError};
use mc_syntax::target::{Cursor, expression};

use self::lex::WORD;
use crate::isa::form::{Layout, Space};
use crate::isa::index::{self, Entry};
use crate::modifiers::CLAMP;
use crate::reg::Marked;
use crate::{Subtarget, op};

/// Starts a comment.
pub(crate) const COMMENT: u8 = b';';

/// Reads the expression at a cursor's position.
pub(crate) type ReadExpression<'a> = &'a mut dyn FnMut(&mut Cursor<'_>) -> Result<Operand, ParseError>;

/// An instruction, with the places that later errors point at.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parsed {
    pub inst: MCInst,
    pub mnemonic: Range<usize>,
    pub operands: [Range<usize>; INLINE],
    /// The place of an output modifier in LLVM's spelling.
    pub scale: Option<Range<usize>>,
    /// The place of `BS:AUTO`.
    pub automatic_swizzle: Option<Range<usize>>,
    /// The modifier bits of the named fields that the text gives, and of a mask after a register.
    pub given: u64,
}

impl Parsed {
    /// `error`, at the operand that it is about.
    pub fn locate(&self, error: EncodeError) -> ParseError {
        let operand = |index: u8| self.operands.get(usize::from(index)).unwrap_or(&self.mnemonic).clone();
        match error {
            EncodeError::WrongOperand { index, expected } => {
                ParseError::new(operand(index), format!("this operand must be {expected}"))
            }
            EncodeError::OutOfRange { index, min, max } => {
                ParseError::new(operand(index), format!("this operand must be {min} to {max}"))
            }
            EncodeError::Pseudo { name: "RETURN" } => {
                ParseError::new(self.mnemonic.clone(), format!("{error}; the hardware's return is RET"))
            }
            _ => ParseError::new(self.mnemonic.clone(), error.to_string()),
        }
    }
}

/// Parses one instruction.
pub(crate) struct Parser<'a, 'text> {
    target: Subtarget,
    text: Cursor<'text>,
    read_expression: ReadExpression<'a>,
    parsed: Parsed,
    modifiers: u64,
}

impl InstParser for Subtarget {
    fn parse(&self, text: &str, context: &mut Context) -> Result<MCInst, ParseError> {
        let mut cursor = Cursor::new(text.as_bytes(), COMMENT);
        let parsed = parse(*self, &mut cursor, &mut |cursor| expression(context, cursor))?;
        if let Some(span) = parsed.automatic_swizzle {
            return Err(ParseError::new(
                span,
                "BS:AUTO needs the whole group, so only the assembler takes it",
            ));
        }
        cursor.take_line();
        cursor.take_while(|byte| byte.is_ascii_whitespace());
        if cursor.is_done() { Ok(parsed.inst) } else { Err(cursor.expected("only one instruction")) }
    }
}

/// Parses the instruction or literal line at `text`, and stops at the end of its statement.
pub(crate) fn parse(
    target: Subtarget,
    text: &mut Cursor<'_>,
    read_expression: ReadExpression<'_>,
) -> Result<Parsed, ParseError> {
    let mut parser = Parser { target, text: *text, read_expression, parsed: Parsed::default(), modifiers: 0 };
    parser.statement()?;
    *text = parser.text;
    Ok(parser.parsed)
}

impl Parser<'_, '_> {
    fn statement(&mut self) -> Result<(), ParseError> {
        let start = self.skip_blanks();
        if matches!(self.text.peek(), b'0'..=b'9' | b'-' | b'@' | b'(') {
            self.parsed.mnemonic = start..start + 1;
            return self.instruction(op::LITERALS, false);
        }
        let (candidates, clamp) = self.mnemonic()?;
        self.parsed.mnemonic = start..self.text.at;

        // A few names mean several instructions. The error that counts is the one that got furthest.
        let operands = self.text;
        let mut furthest = None::<ParseError>;
        let index = self.target.index();
        let mut lacking = None;
        for entry in candidates.iter().filter_map(|opcode| index.entry(*opcode)) {
            if let Err(error @ EncodeError::Unavailable { .. }) = self.target.check_encodable(entry.row) {
                lacking = Some(self.parsed.locate(error));
                continue;
            }
            // `JUMP 5` is far more likely to lack its `@` than to mean the pseudo-instruction's block 5.
            self.text = operands;
            if furthest.is_some() && entry.opcode == op::JUMP && self.peek().is_ascii_digit() {
                continue;
            }
            match self.instruction(entry.opcode, clamp) {
                Ok(()) => return Ok(()),
                Err(error)
                    if furthest.as_ref().is_some_and(|best| best.span().start >= error.span().start) => {}
                Err(error) => furthest = Some(error),
            }
        }
        Err(furthest.or(lacking).unwrap_or_else(|| self.text.expected("an instruction")))
    }

    /// The opcodes that the next word may mean, and whether it ends in `_SAT`.
    fn mnemonic(&mut self) -> Result<(&'static [Opcode], bool), ParseError> {
        let start = self.text.at;
        let word = self.text.take(&WORD);
        if word == b"MUL" && self.eat_str("NON-IEEE") {
            return Ok((&[op::MUL], self.text.eat_str("_SAT")));
        }
        self.text.at = start + word.len();
        let stem = word.strip_suffix(b"_SAT");
        match index::named(stem.unwrap_or(word)) {
            [] if word.is_empty() => Err(self.text.expected("an instruction")),
            [] => {
                let word = escaped(&word[..word.len().min(60)]);
                let hint = DidYouMean(closest(&word, index::mnemonics()));
                Err(self.text.error_since(start, format!("unknown instruction '{word}'{hint}")))
            }
            candidates => Ok((candidates, stem.is_some())),
        }
    }

    fn instruction(&mut self, opcode: Opcode, clamp: bool) -> Result<(), ParseError> {
        let entry = self.target.index().entry(opcode).ok_or_else(|| self.text.expected("an instruction"))?;
        let form = entry.row.form;
        self.parsed.inst.reset(opcode);
        self.modifiers = form.defaults;
        self.parsed.given = 0;
        if clamp {
            if !form.modifiers().any(|modifier| modifier == CLAMP) {
                return Err(ParseError::new(
                    self.parsed.mnemonic.clone(),
                    "this instruction has no result to clamp",
                ));
            }
            self.modifiers |= CLAMP.mask();
        }
        match form.layout {
            _ if form.space == Space::Literals => self.literals()?,
            Layout::Alu | Layout::Lds { .. } => return self.alu(entry),
            Layout::Rat => self.rat(form)?,
            Layout::Operands | Layout::Kcache(_) => self.operands(entry)?,
        }
        self.finish(entry)
    }

    /// Reads the named fields that end an instruction.
    fn finish(&mut self, entry: &Entry) -> Result<(), ParseError> {
        self.fields(entry)?;
        self.parsed.inst.set_modifiers(self.modifiers);
        Ok(())
    }

    /// Adds the operand whose text runs from `start` to here.
    #[inline(always)]
    fn push(&mut self, start: usize, Marked(operand, marks): Marked) {
        if let Some(span) = self.parsed.operands.get_mut(self.parsed.inst.operand_count()) {
            *span = start..start + self.text.since(start).trim_ascii_end().len();
        }
        self.parsed.inst.push_marked(operand, marks);
    }
}
