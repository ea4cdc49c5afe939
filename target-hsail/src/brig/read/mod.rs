//! From BRIG to a checked module, one top-level item at a time.

mod constant;
mod inst;

use std::ops::Range;

use mc_core::support::Scopes;
use mc_core::{Context, Limits, SymbolId};

use self::inst::Known;
use super::container::{Record, Sections};
use super::layout::{self, ARRAY, Draft, FUNCTION_KINDS, Linkage, kind};
use super::{Read, ReadError, damaged};
use crate::check::{At, Checker};
use crate::keywords::Keyword;
use crate::modifiers::Segment;
use crate::module::{
    Directive, Fbarrier, Function, FunctionKind, Header, Item, Length, Signature, Statement, Variable,
};
use crate::{Module, Subtarget};

/// Reads a module item by item, so that it need not be held whole. Each item is checked before it is
/// given out.
///
/// Some rules are about the whole module, so only a reader that ends without an error has read a legal one.
pub struct Reader<'a> {
    bytes: &'a [u8],
    header: Header,
    decoder: Decoder<'a>,
    known: Known,
    checker: Checker,
    /// The offset in the code section of the next record.
    next: u32,
    /// The offsets of the last item's instructions.
    instructions: Vec<u32>,
    is_done: bool,
}

/// Turns records into values, and offsets of declarations into names.
struct Decoder<'a> {
    sections: Sections<'a>,
    names: Context,
    /// Where each `%` name that is in scope is declared.
    locals: Scopes<u32>,
    /// The current function's part of the code section.
    body: Range<u32>,
    /// How many more bytes of text the module may stand for. Shared entries let a small file stand for a lot.
    budget: u64,
    limit: u64,
}

impl std::fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("header", &self.header).finish_non_exhaustive()
    }
}

impl<'a> Reader<'a> {
    /// Opens raw BRIG, or an ELF file that has a `.brig` section, and reads up to the `module` directive.
    pub fn new(file: &'a [u8], limits: &Limits) -> Result<Self, ReadError> {
        Self::open(super::elf::find_brig(file)?, limits).map_err(|error| *error)
    }

    fn open(brig: Record<'a>, limits: &Limits) -> Read<Self> {
        let (sections, limit) = (Sections::new(brig)?, limits.expansion_bytes);
        // What shares nothing stays within this multiple of its size, and is no expansion.
        let budget = limit.saturating_add(64 * brig.bytes.len() as u64);
        let mut next = sections.code.first;
        let mut decoder =
            Decoder { sections, names: Context::new(), locals: Scopes::default(), body: 0..0, budget, limit };
        let mut preamble = Vec::new();
        let record = loop {
            let code = &decoder.sections.code;
            if next == code.end() {
                return Err(damaged(code.place(0), "there is no module directive"));
            }
            let record = code.record_at(next as usize);
            next += record.bytes.len() as u32;
            if record.kind() == kind::MODULE {
                break record;
            }
            preamble.push((decoder.directive(&record, Linkage::Module)?, record.at));
        };
        let mut header = decoder.header(&record)?;
        let mut checker = Checker::new(header.subtarget);
        for (directive, place) in preamble {
            checker.directive(&directive, At::new(&decoder.names, place));
            header.preamble.push(directive);
        }
        checker.module_name(header.name, At::new(&decoder.names, record.at));
        verdict(&checker)?;
        Ok(Self {
            bytes: brig.bytes,
            header,
            decoder,
            known: Known::default(),
            checker,
            next,
            instructions: Vec::new(),
            is_done: false,
        })
    }

    /// The `module` directive and what precedes it.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The raw BRIG that is being read: the whole file, or its `.brig` section.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The names that were read so far.
    pub fn context(&self) -> &Context {
        &self.decoder.names
    }

    /// The names of the sections that HSAIL text has no form for, such as `hsa_debug`. They are not read.
    pub fn other_sections(&self) -> &[String] {
        &self.decoder.sections.others
    }

    /// For each instruction of the last item: its offset in the code section, and its record.
    pub fn instruction_records(&self) -> impl Iterator<Item = (u32, &'a [u8])> {
        self.instructions
            .iter()
            .map(|&offset| (offset, self.decoder.sections.code.record_at(offset as usize).bytes))
    }

    /// Reads the items that are left into a module.
    pub fn into_module(mut self) -> Result<Module, ReadError> {
        let items = self.by_ref().collect::<Result<_, _>>()?;
        let mut module = Module::new(self.decoder.names, self.header);
        module.items = items;
        Ok(module)
    }

    #[inline]
    fn take_record(&mut self, end: u32) -> Option<(u32, Record<'a>)> {
        let (offset, record) = (self.next, self.decoder.sections.code.record_at(self.next as usize));
        (offset < end).then(|| {
            self.next += record.bytes.len() as u32;
            (offset, record)
        })
    }

    fn item(&mut self) -> Read<Option<Item>> {
        self.instructions.clear();
        let Some((_, record)) = self.take_record(self.decoder.sections.code.end()) else {
            self.checker.finish(&self.decoder.names);
            return verdict(&self.checker).map(|()| None);
        };
        let item = match FUNCTION_KINDS.iter().find(|entry| entry.1 == record.kind()) {
            Some(&(kind, _)) => Item::Function(self.function(&record, kind)?),
            None => {
                let directive = self.decoder.directive(&record, Linkage::Module)?;
                self.checker.directive(&directive, At::new(&self.decoder.names, record.at));
                Item::Directive(directive)
            }
        };
        verdict(&self.checker).map(|()| Some(item))
    }

    fn function(&mut self, record: &Record, kind: FunctionKind) -> Read<Function> {
        let name = self.decoder.name(record)?;
        let has_body = kind != FunctionKind::Signature && record.byte(24) & layout::DEFINITION != 0;
        self.decoder.locals.enter();
        let (outputs, first_input) = self.formal_arguments(record, record.half(8), has_body)?;
        let (inputs, first_statement) = self.formal_arguments(record, record.half(10), has_body)?;
        let signature =
            Signature { kind, is_prog: record.byte(25) == Linkage::Program as u8, outputs, inputs };
        let end = if has_body { record.word(20) } else { first_statement };
        self.checker.function(name, &signature, has_body, At::new(&self.decoder.names, record.at));
        verdict(&self.checker)?;
        let body = if has_body { Some(self.body(end, record)?) } else { None };
        confirm(
            record,
            &layout::function(
                &signature,
                has_body,
                record.word(4),
                [first_input, first_statement, self.next],
            ),
        )?;
        self.decoder.locals.leave();
        self.decoder.body = 0..0;
        self.checker.end_function(At::new(&self.decoder.names, record.at));
        Ok(Function::new(name, signature, body))
    }

    /// The arguments, and the offset that follows them.
    fn formal_arguments(
        &mut self,
        function: &Record,
        count: u16,
        has_body: bool,
    ) -> Read<(Vec<Variable>, u32)> {
        let argument = |_| {
            let found = self
                .take_record(self.decoder.sections.code.end())
                .filter(|found| found.1.kind() == kind::VARIABLE);
            let (_, record) =
                found.ok_or_else(|| damaged(function.at, "the function lacks a formal argument"))?;
            self.decoder.variable(&record, Linkage::of_formal_arguments(has_body))
        };
        Ok(((0..count).map(argument).collect::<Read<_>>()?, self.next))
    }

    fn body(&mut self, end: u32, function: &Record) -> Read<Vec<Statement>> {
        if end < self.next {
            return Err(damaged(function.at, "the function's end lies before its start"));
        } else if end != self.decoder.sections.code.end() {
            self.decoder.sections.code.record(end, function)?;
        }
        self.decoder.body = self.next..end;
        let (mut body, mut linkage) =
            (Vec::with_capacity((end - self.next) as usize / 16), Linkage::Function);
        while let Some((offset, record)) = self.take_record(end) {
            let decoder = &mut self.decoder;
            if record.kind() >= kind::INSTRUCTIONS {
                let shape = self.known.shape(&record, &decoder.sections, self.header.subtarget)?;
                body.push(Statement::Inst(shape.start()));
                if let Some(Statement::Inst(inst)) = body.last_mut() {
                    decoder.operands(&record, shape, inst)?;
                    self.checker.inst(inst, shape, At::new(&decoder.names, record.at));
                }
                self.instructions.push(offset);
            } else {
                let statement = decoder.statement(&record, &mut linkage)?;
                self.checker.statement(&statement, At::new(&decoder.names, record.at));
                body.push(statement);
            }
            verdict(&self.checker)?;
        }
        Ok(body)
    }
}

/// It ends after the first error.
impl Iterator for Reader<'_> {
    type Item = Result<Item, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = if self.is_done { None } else { self.item().map_err(|error| *error).transpose() };
        self.is_done = !matches!(item, Some(Ok(_)));
        item
    }
}

#[inline]
fn verdict(checker: &Checker) -> Read<()> {
    checker.errors.first().map_or(Ok(()), |error| Err(illegal(error.span().start, error.message())))
}

#[cold]
fn illegal(offset: usize, reason: impl Into<String>) -> Box<ReadError> {
    Box::new(ReadError::Illegal { offset, reason: reason.into() })
}

/// Checks that a record holds nothing but the values that were taken from it.
#[inline]
fn confirm(record: &Record, again: &Draft) -> Read<()> {
    if record.bytes == again.bytes() {
        return Ok(());
    }
    let index = record.bytes.iter().zip(again.bytes()).take_while(|(found, due)| found == due).count();
    let (found, due) = (record.byte(index), again.bytes().get(index).unwrap_or(&0));
    let kind = record.kind();
    Err(damaged(
        record.at + index,
        format!("byte {index} of a record of kind {kind:#x} is {found:#x}, where {due:#x} is due"),
    ))
}

fn keyword<K: Keyword>(record: &Record, at: usize, what: &str) -> Read<K> {
    let code = record.byte(at);
    K::from_code(code).ok_or_else(|| damaged(record.at + at, format!("{code} is no {what} of HSAIL 1.0")))
}

impl<'a> Decoder<'a> {
    #[inline]
    fn spend(&mut self, bytes: usize) -> Read<()> {
        let left = self.budget.checked_sub(bytes as u64);
        self.budget = left.ok_or_else(|| Box::new(ReadError::Expansion { limit: self.limit }))?;
        Ok(())
    }

    /// The string whose offset is the first field of `record`.
    fn string(&mut self, record: &Record) -> Read<&'a [u8]> {
        let bytes = self.sections.data.bytes(record.word(4), record)?;
        self.spend(4 * bytes.len()).map(|()| bytes)
    }

    fn name(&mut self, record: &Record) -> Read<SymbolId> {
        let bytes = self.string(record)?;
        self.names.symbol_from_bytes(bytes).ok_or_else(|| damaged(record.at, "a name is not text"))
    }

    /// The name of the declaration at `offset`. It must be what the name means here, or the text would
    /// differ.
    fn reference(&mut self, offset: u32, from: &Record) -> Read<SymbolId> {
        let target = self.sections.code.record(offset, from)?;
        let is_named = matches!(target.kind(), kind::VARIABLE | kind::LABEL | kind::FBARRIER | kind::MODULE)
            || FUNCTION_KINDS.iter().any(|entry| entry.1 == target.kind());
        if !is_named {
            return Err(damaged(
                from.at,
                format!("the offset {offset:#x} into hsa_code does not point at a declaration"),
            ));
        }
        let name = self.name(&target)?;
        let is_in_scope = match self.names.name(name).bytes().next() {
            Some(b'@') => self.body.contains(&offset),
            Some(b'&') => true,
            _ => self.locals.get(name) == Some(&offset),
        };
        if is_in_scope {
            Ok(name)
        } else {
            Err(illegal(from.at, "an operand refers to a declaration that is not in scope"))
        }
    }

    /// Notes where a name is declared. The checker reports one that is declared twice.
    fn declared(&mut self, record: &Record, linkage: Linkage) -> Read<SymbolId> {
        let name = self.name(record)?;
        if linkage != Linkage::Module {
            let _ = self.locals.declare(name, (record.at - self.sections.code.place(0)) as u32);
        }
        Ok(name)
    }

    fn header(&mut self, record: &Record) -> Read<Header> {
        if (record.word(8), record.word(12)) != (1, 0) {
            return Err(illegal(record.at, "only HSAIL 1:0 is supported"));
        }
        let target = Subtarget::of(keyword(record, 17, "machine model")?, keyword(record, 16, "profile")?);
        let header = Header {
            rounding: keyword(record, 18, "default rounding")?,
            ..Header::new(self.name(record)?, target)
        };
        confirm(record, &layout::module(&header, record.word(4))).map(|()| header)
    }

    fn variable(&mut self, record: &Record, linkage: Linkage) -> Read<Variable> {
        let (code, modifier, segment) = (record.half(12), record.byte(24), keyword(record, 14, "segment")?);
        let variable = Variable {
            name: self.declared(record, linkage)?,
            segment,
            ty: constant::element_type(code, record)?,
            length: match record.long(16) {
                _ if code & ARRAY == 0 => Length::Scalar,
                0 => Length::Open,
                length => Length::Fixed(length),
            },
            alignment: constant::alignment(record.byte(15).into(), record)?,
            is_const: modifier & layout::CONST != 0,
            is_per_agent: segment == Segment::Global && record.byte(26) == layout::AGENT_ALLOCATION,
            is_prog: record.byte(25) == Linkage::Program as u8,
            is_decl: modifier & layout::DEFINITION == 0,
            initializer: match record.word(8) {
                0 => None,
                offset => Some(self.constant(&self.sections.operands.record(offset, record)?)?),
            },
        };
        confirm(record, &layout::variable(&variable, linkage, record.word(4), record.word(8)))
            .map(|()| variable)
    }

    fn statement(&mut self, record: &Record, linkage: &mut Linkage) -> Read<Statement> {
        Ok(match record.kind() {
            kind::LABEL => Statement::Label(self.name(record)?),
            kind::BLOCK_START => {
                self.locals.enter();
                *linkage = Linkage::Arg;
                Statement::BlockStart
            }
            kind::BLOCK_END => {
                self.locals.leave();
                *linkage = Linkage::Function;
                Statement::BlockEnd
            }
            _ => Statement::Directive(self.directive(record, *linkage)?),
        })
    }

    fn directive(&mut self, record: &Record, linkage: Linkage) -> Read<Directive> {
        Ok(match record.kind() {
            kind::COMMENT => Directive::Comment(self.string(record)?.into()),
            kind::EXTENSION => Directive::Extension(self.string(record)?.into()),
            kind::LOC => Directive::Loc {
                line: record.word(8),
                column: record.word(12),
                file: self.string(record)?.into(),
            },
            kind::PRAGMA => Directive::Pragma(self.arguments(record.word(4), record)?),
            kind::VARIABLE => self.variable(record, linkage)?.into(),
            kind::CONTROL => {
                let control = keyword(record, 4, "control directive")?;
                confirm(record, &layout::control(control, record.word(8)))?;
                Directive::Control(control, self.arguments(record.word(8), record)?)
            }
            kind::FBARRIER => {
                let (is_decl, is_prog) = (record.byte(8) == 0, record.byte(9) == Linkage::Program as u8);
                let fbarrier = Fbarrier { name: self.declared(record, linkage)?, is_prog, is_decl };
                confirm(record, &layout::fbarrier(&fbarrier, linkage, record.word(4)))
                    .map(|()| fbarrier.into())?
            }
            other => {
                return Err(illegal(record.at, format!("a record of kind {other:#x} cannot stand here")));
            }
        })
    }
}
