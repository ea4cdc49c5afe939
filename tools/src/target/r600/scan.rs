//! Finding the programs in some code, and the instructions in those.

use std::cell::Cell;
use std::ops::Range;

use mc_core::support::{escaped, one_of};
use mc_core::{
    BranchTarget, DecodeError, Decoder, Endian, InstFlags, InstPrinter, InstrInfo, MCInst, MCInstrDesc,
    Opcode, PrintContext, RegClass, RegClassId, RegSet, Role, SubtargetInfo, TextBuf,
};
use mc_object::elf::read::{Elf, Relocation};
use target_r600::{ClauseKind, Content, FILL, Outline, PROGRAM_ALIGNMENT, Subtarget, asm};

use super::landmarks::Landmarks;
use crate::dis::machine::{Item, Machine, Sink};
use crate::dis::region::Region;
use crate::dis::source::{Names, push_data};
use crate::failure::Result;
use crate::files::Output;

/// Addresses count in this many bytes.
pub const UNIT: usize = 8;

pub struct Scanner<'a> {
    pub target: Subtarget,
    /// The kind of the one clause that the input is, if it is no program.
    pub bare: Option<ClauseKind>,
    pub landmarks: Landmarks<'a>,
    /// How far into its program the current item lies, and in which kind of clause.
    position: Cell<(usize, ClauseKind)>,
    /// How many labels the source has needed.
    pub label_count: Cell<usize>,
}

pub enum Stretch<'c> {
    Program(Outline<'c>),
    /// Bytes between programs, or after the last.
    Gap,
    /// Too few bytes for an instruction.
    Truncated,
}

impl<'a> Scanner<'a> {
    pub fn new(target: Subtarget, bare: Option<ClauseKind>, landmarks: Landmarks<'a>) -> Self {
        Self {
            target,
            bare,
            landmarks,
            position: Cell::new((0, ClauseKind::ControlFlow)),
            label_count: Cell::new(0),
        }
    }

    pub fn outline<'c>(&self, code: &'c [u8]) -> Outline<'c> {
        self.bare.map_or_else(
            || Outline::new(&self.target, code),
            |kind| Outline::of_clause(&self.target, kind, code),
        )
    }

    /// Cuts `code` into programs and what lies between them.
    pub fn stretches<'c>(&self, code: &'c [u8]) -> impl Iterator<Item = (Range<usize>, Stretch<'c>)> {
        let (function, mut at) = (self.landmarks.trim(code), 0);
        std::iter::from_fn(move || {
            let (start, left) = (at, code.len() - at);
            let starts_program = at < function.len() && at.is_multiple_of(PROGRAM_ALIGNMENT);
            let (len, stretch) = match starts_program.then(|| self.outline(&function[at..])) {
                _ if left == 0 => return None,
                Some(outline) if outline.size() > 0 => (outline.size(), Stretch::Program(outline)),
                _ if left < self.bare.map_or(UNIT, ClauseKind::size) && function.len() == code.len() => {
                    (left, Stretch::Truncated)
                }
                _ if at >= function.len() => (left, Stretch::Gap),
                _ => (left.min(PROGRAM_ALIGNMENT - at % PROGRAM_ALIGNMENT), Stretch::Gap),
            };
            at += len;
            Some((start..at, stretch))
        })
    }

    /// `.inst` for each eight bytes, with the text of what they decode to.
    pub fn push_raw(&self, bytes: &[u8], decoded: Option<&MCInst>, text: &mut TextBuf) {
        for (place, word) in bytes.chunks(UNIT).map(|word| Endian::Little.read(word)).enumerate() {
            let lead = if place == 0 { "" } else { "\n\t" };
            text.push_str(&format!("{lead}.inst\t{:#010x}, {:#010x}", word as u32, word >> 32));
        }
        if let Some(Ok(decoded)) = decoded.map(|inst| self.target.text(inst, &PrintContext::default())) {
            text.push_str(&format!("\t; not legal here: {decoded}"));
        }
    }

    fn scan_gap(&self, code: &[u8], gap: Range<usize>, sink: &mut impl Sink) -> Result {
        let mut text = TextBuf::new();
        if let Some(fill) = fill_directive(&code[gap.clone()]) {
            return sink.take(gap, Item::Other(fill.as_bytes()));
        }
        gap.clone().step_by(16).try_for_each(|start| {
            let line = start..gap.end.min(start + 16);
            text.clear();
            push_data(&code[line.clone()], Endian::Little, &mut text);
            sink.take(line, Item::Other(text.as_bytes()))
        })
    }

    #[inline]
    fn scan_program(&self, code: &[u8], start: usize, outline: &Outline<'_>, sink: &mut impl Sink) -> Result {
        let (mut text, mut kind) = (TextBuf::new(), ClauseKind::ControlFlow);
        outline.walk(|piece| {
            let range = start + piece.offset..start + piece.offset + piece.bytes.len();
            if self.landmarks.has_labels() {
                for (_, label) in self.landmarks.labels(code, range.clone()) {
                    sink.take(
                        range.start..range.start,
                        Item::Other(format!("<{}>:", escaped(&label.name)).as_bytes()),
                    )?;
                }
            }
            text.clear();
            match piece.content {
                Content::Inst(inst) => {
                    self.position.set((piece.offset, kind));
                    sink.take(range, Item::Inst(inst))
                }
                Content::Heading(clause) => {
                    kind = clause;
                    push_heading(clause, Some(piece.offset), &mut text);
                    sink.take(range, Item::Other(text.as_bytes()))
                }
                Content::Raw(None) => {
                    self.position.set((piece.offset, kind));
                    sink.take(range, Item::Undecoded(DecodeError::Invalid { skip: piece.bytes.len() as u8 }))
                }
                Content::Raw(decoded) => {
                    self.push_raw(piece.bytes, decoded, &mut text);
                    sink.take(range, Item::Other(text.as_bytes()))
                }
                _ => self.scan_gap(code, range, sink),
            }
        })
    }
}

pub fn push_heading(kind: ClauseKind, offset: Option<usize>, text: &mut TextBuf) {
    text.push_str(kind.name());
    text.push_str(" clause");
    if let Some(offset) = offset {
        text.push_str(" starting at ");
        text.push_u64((offset / UNIT) as u64);
    }
    text.push(b':');
}

pub fn is_padding(bytes: &[u8]) -> bool {
    bytes.chunks(4).all(|word| word == FILL.to_le_bytes())
}

/// The one directive for `bytes`, if they are zeros or padding.
pub fn fill_directive(bytes: &[u8]) -> Option<String> {
    if is_padding(bytes) {
        Some(format!(".fill\t{}, 4, {FILL:#x}", bytes.len() / 4))
    } else {
        bytes.iter().all(|byte| *byte == 0).then(|| format!(".zero\t{}", bytes.len()))
    }
}

/// The target's answers, and where jumps lead, which takes the start of the program that is being scanned.
impl InstrInfo for Scanner<'_> {
    fn desc(&self, opcode: Opcode) -> Option<&MCInstrDesc> {
        self.target.desc(opcode)
    }

    fn reg_class(&self, id: RegClassId) -> Option<RegClass> {
        self.target.reg_class(id)
    }

    fn flags(&self, inst: &MCInst) -> InstFlags {
        self.target.flags(inst)
    }

    fn defs(&self, inst: &MCInst) -> RegSet {
        self.target.defs(inst)
    }

    fn uses(&self, inst: &MCInst) -> RegSet {
        self.target.uses(inst)
    }

    fn branch_target(&self, inst: &MCInst, address: u64) -> Option<BranchTarget> {
        self.desc(inst.opcode())?.operands().first().filter(|operand| operand.role() == Role::Target)?;
        let start = address.wrapping_sub(self.position.get().0 as u64);
        Some(BranchTarget::Address(start.wrapping_add_signed(inst.operand(0)?.imm()? * UNIT as i64)))
    }
}

impl Machine for Scanner<'_> {
    const COMMENT: &'static str = ";";

    fn info(&self) -> &impl InstrInfo {
        self
    }

    fn printer(&self) -> &impl InstPrinter {
        &self.target
    }

    fn endian(&self) -> Endian {
        Endian::Little
    }

    fn address_bits(&self) -> u32 {
        32
    }

    fn scan(&self, code: &[u8], sink: &mut impl Sink) -> Result {
        let needed = self.bare.map_or(UNIT, ClauseKind::size) as u8;
        self.stretches(code).try_for_each(|(range, stretch)| match stretch {
            Stretch::Program(outline) => self.scan_program(code, range.start, &outline, sink),
            Stretch::Gap => self.scan_gap(code, range, sink),
            Stretch::Truncated => sink.take(range, Item::Undecoded(DecodeError::Truncated { needed })),
        })
    }

    fn advice(&self, bytes: &[u8]) -> Option<String> {
        let kind = self.position.get().1;
        let decodes =
            |target: &Subtarget, kind| target.decoder(kind).decode(bytes, &mut MCInst::default()).is_ok();
        let others = ["r600", "rv770", "cypress", "cayman"].into_iter();
        let cpus: Vec<_> = others
            .filter(|cpu| Subtarget::default().with_cpu(cpu).is_ok_and(|other| decodes(&other, kind)))
            .collect();
        if !cpus.is_empty() {
            Some(format!("it decodes with -mcpu={}", one_of(cpus)))
        } else {
            let is_alu = kind == ClauseKind::ControlFlow && decodes(&self.target, ClauseKind::Alu);
            is_alu.then(|| {
                "if the input has no control flow, add -mattr=+alu-clause or +fetch-clause".to_owned()
            })
        }
    }

    fn relocation_names(&self, kind: u32) -> Vec<String> {
        vec![asm::relocation_name(kind).map_or(format!("R_AMDGPU_{kind}"), str::to_owned)]
    }

    fn source_header(&self, _: Option<&Elf<'_>>, out: &mut Output) {
        out.text.push_str(&format!("\t.cpu\t{}\n", self.target.cpu()));
    }

    fn source_code(
        &self,
        region: &Region<'_>,
        block: Range<usize>,
        names: &Names<'_>,
        out: &mut Output,
    ) -> Result<Vec<Relocation>> {
        super::source::write(self, region, block, names, out)
    }
}
