//! The buffer that a function is emitted into, and the references that wait for its labels.

use alloc::vec::Vec;

use super::flow::{Flow, Slot, TargetOperand};
use super::label::{Label, Labels, Place};
use super::{EmitError, Target, Word};
use crate::kit::Value;
use crate::operand::Variant;
use crate::{EncodeError, MCInst, Opcode, Operand};

type Result<T = ()> = core::result::Result<T, EmitError>;

/// The size and the alignment of an instruction.
const WORD: u64 = size_of::<Word>() as u64;
/// The largest alignment, which is that of a large page.
const MAX_ALIGNMENT: u64 = 1 << 16;

/// Turns instructions and labels into the bytes of one function at a time.
///
/// It takes each instruction exactly as given, and adds or moves none. After an error, it is as it was before the call.
#[derive(Debug)]
pub struct Emitter<T: Target> {
    target: T,
    base: u64,
    code: Vec<Word>,
    labels: Labels,
    references: Vec<Reference<T::Register>>,
    /// The slot that the next instruction stands in, if any.
    slot: Option<Slot>,
    /// The largest alignment in the code, which a move must keep.
    alignment: u64,
}

/// Code whose bytes depend on a label's address.
#[derive(Debug)]
struct Reference<Register> {
    /// The index of its first word.
    start: usize,
    label: Label,
    user: User<Register>,
}

#[derive(Debug)]
enum User<Register> {
    /// The operand with this index.
    Operand(Opcode, u8),
    /// The instructions that load the address.
    Load(Register),
}

impl<T: Target> Emitter<T> {
    /// An emitter whose first function will run at the address `base`.
    pub fn new(target: T, base: u64) -> Result<Self> {
        target.check()?;
        let mut emitter = Self {
            target,
            base: 0,
            code: Vec::new(),
            labels: Labels::new(),
            references: Vec::new(),
            slot: None,
            alignment: WORD,
        };
        emitter.reset(base)?;
        Ok(emitter)
    }

    /// Starts the next function, which will run at `base`. The memory stays, and the labels are no longer valid.
    pub fn reset(&mut self, base: u64) -> Result {
        self.base = self.code_address(base)?;
        self.code.clear();
        self.labels.reset();
        self.references.clear();
        self.slot = None;
        self.alignment = WORD;
        Ok(())
    }

    /// Gives the function another address, for a caller that finds memory once it knows the [size](Self::size).
    /// The distance must be a multiple of each [alignment](Self::align) in the code.
    pub fn move_to(&mut self, base: u64) -> Result {
        let base = self.code_address(base)?;
        if base % self.alignment != self.base % self.alignment {
            return Err(EmitError::Misaligned { address: base, multiple: self.alignment });
        }
        self.base = base;
        Ok(())
    }

    /// How many bytes the function has so far.
    pub fn size(&self) -> usize {
        self.code.as_flattened().len()
    }

    /// The address of the next instruction.
    pub fn here(&self) -> u64 {
        self.base.wrapping_add(self.size() as u64)
    }

    /// A label that [`bind`](Self::bind) gives its place, before or after its uses.
    pub fn new_label(&mut self) -> Label {
        self.labels.add(Place::Unbound)
    }

    /// A label for something outside the function, so that a branch can reach it.
    pub fn label_at(&mut self, address: u64) -> Result<Label> {
        let address = self.checked_address(address)?;
        Ok(self.labels.add(Place::Address(address)))
    }

    /// Puts `label` before the next instruction.
    pub fn bind(&mut self, label: Label) -> Result {
        self.labels.bind(label, self.size())
    }

    /// The address of a label that is bound.
    pub fn address(&self, label: Label) -> Result<u64> {
        address_of(label, &self.labels, self.base)
    }

    /// Appends an instruction. As a target, a number is a branch's distance, or a jump's whole address.
    #[inline(always)]
    pub fn emit(&mut self, inst: &MCInst) -> Result {
        // The usual case is inlined, which saves an eighth of its time. It leaves even the buffer's growth to the other.
        if self.target.flow(inst.opcode()) == Flow::PLAIN
            && let Some(word) = self.target.quick_word(inst)
            && self.code.len() < self.code.capacity()
        {
            self.code.push(word);
            self.slot = None;
            return Ok(());
        }
        self.emit_in_general(inst)
    }

    /// Gives `register` exactly this value, if it can hold any, and changes no other register.
    pub fn li(&mut self, register: T::Register, value: impl Into<i128>) -> Result {
        let value = value.into();
        self.sequence(|target, code| target.load_constant(register, value, code))
    }

    /// Loads an address into `register`: a number, or that of a label.
    pub fn la(&mut self, register: T::Register, address: impl Into<Value>) -> Result {
        let operand = Operand::from(address.into());
        if let Some(number) = operand.imm() {
            let address = self.checked_address(number.cast_unsigned())?;
            return self.li(register, self.target.pointer(address));
        }
        let label = self.own_label(operand.symbol().ok_or(EmitError::ForeignLabel)?.to_bits())?;
        let start = self.code.len();
        self.sequence(|target, code| {
            code.resize(start + target.address_words(), Word::default());
            Ok(())
        })?;
        self.references.push(Reference { start, label, user: User::Load(register) });
        Ok(())
    }

    /// Appends a `nop` if the last instruction has a delay slot or a forbidden slot.
    pub fn fill_slot(&mut self) -> Result {
        if self.slot.is_none() { Ok(()) } else { self.emit(&self.target.nop()) }
    }

    /// Appends `nop`s until the address is a multiple of `bytes`, which is a power of two up to 65,536.
    pub fn align(&mut self, bytes: u64) -> Result {
        if !bytes.is_power_of_two() || bytes > MAX_ALIGNMENT {
            return Err(EmitError::Unsupported("an alignment must be a power of two up to 65,536"));
        }
        while !self.here().is_multiple_of(bytes) {
            self.emit(&self.target.nop())?;
        }
        self.alignment = self.alignment.max(bytes);
        Ok(())
    }

    /// Appends data, and zeros up to a multiple of four bytes.
    pub fn data(&mut self, bytes: &[u8]) -> Result {
        if self.slot.is_some() {
            return Err(EmitError::InSlot);
        }
        let start = self.size();
        self.code.resize(self.code.len() + bytes.len().div_ceil(size_of::<Word>()), Word::default());
        self.code.as_flattened_mut()[start..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    /// Fills in the labels, and gives the function's bytes. It may be called again after more code or a move.
    pub fn finish(&mut self) -> Result<&[u8]> {
        if self.slot.is_some() {
            return Err(EmitError::EmptySlot);
        }
        let last = self.base.checked_add((self.size() as u64).saturating_sub(1));
        if last.and_then(|last| self.target.address(last)).is_none() {
            return Err(EmitError::DoesNotFit(i128::from(self.base) + self.size() as i128));
        }
        for reference in &self.references {
            let from = self.base + reference.start as u64 * WORD;
            let to = address_of(reference.label, &self.labels, self.base)?;
            let words = &mut self.code[reference.start..];
            match reference.user {
                User::Operand(opcode, index) => {
                    self.target.reach(opcode, index.into(), &mut words[0], from, to)?;
                }
                User::Load(register) => {
                    let words = &mut words[..self.target.address_words()];
                    self.target.load_address(register, from, to, words)?;
                }
            }
        }
        Ok(self.code.as_flattened())
    }

    #[inline(never)]
    fn emit_in_general(&mut self, inst: &MCInst) -> Result {
        let flow = self.target.flow(inst.opcode());
        if flow.stays_out_of_slots && self.slot.is_some() {
            return Err(EmitError::InSlot);
        }
        let word = match flow.operand {
            Some(operand) => self.encode_reference(inst, operand)?,
            None => self.encode(inst)?,
        };
        self.code.push(word);
        self.slot = flow.slot;
        Ok(())
    }

    /// Encodes an instruction that has a target. If its bits depend on addresses, they stay 0 until the finish.
    #[inline]
    fn encode_reference(&mut self, inst: &MCInst, operand: TargetOperand) -> Result<Word> {
        let (TargetOperand::Relative(index) | TargetOperand::Absolute(index)) = operand;
        let stored = inst.slots().values[usize::from(index)];
        let label = match (inst.slots().variants[usize::from(index)], operand) {
            (Variant::Symbol, _) => self.own_label(stored)?,
            (Variant::Expr, _) => return Err(EmitError::ForeignLabel),
            (Variant::Imm, TargetOperand::Absolute(_)) => self.label_at(stored)?,
            _ => return self.encode(inst),
        };
        let mut placeholder = inst.clone();
        placeholder.set_operand(index.into(), 0);
        let word = self.encode(&placeholder)?;
        self.references.push(Reference {
            start: self.code.len(),
            label,
            user: User::Operand(inst.opcode(), index),
        });
        Ok(word)
    }

    #[inline(always)]
    fn encode(&self, inst: &MCInst) -> Result<Word> {
        match self.target.quick_word(inst) {
            Some(word) => Ok(word),
            None => self.target.word(inst).map_err(refusal),
        }
    }

    /// Appends all that `append` does, or nothing. It must be no transfer of control.
    fn sequence(&mut self, append: impl FnOnce(&T, &mut Vec<Word>) -> Result) -> Result {
        let start = self.code.len();
        if let Err(error) = append(&self.target, &mut self.code) {
            self.code.truncate(start);
            return Err(error);
        }
        if self.slot == Some(Slot::Delay) && self.code.len() > start + 1 {
            self.code.truncate(start);
            return Err(EmitError::InSlot);
        }
        self.slot = None;
        Ok(())
    }

    fn own_label(&self, symbol_bits: u64) -> Result<Label> {
        let label = Label(symbol_bits);
        self.labels.place(label)?;
        Ok(label)
    }

    fn checked_address(&self, number: u64) -> Result<u64> {
        self.target.address(number).ok_or(EmitError::DoesNotFit(number.into()))
    }

    fn code_address(&self, number: u64) -> Result<u64> {
        if !number.is_multiple_of(WORD) {
            return Err(EmitError::Misaligned { address: number, multiple: WORD });
        }
        self.checked_address(number)
    }
}

#[inline]
fn address_of(label: Label, labels: &Labels, base: u64) -> Result<u64> {
    match labels.place(label)? {
        Place::Unbound => Err(EmitError::Unbound(label)),
        Place::Offset(offset) => Ok(base.wrapping_add(offset as u64)),
        Place::Address(address) => Ok(address),
    }
}

/// What the encoder's `error` means for an instruction as it was given.
#[cold]
fn refusal(error: EncodeError) -> EmitError {
    if error == EncodeError::NEEDS_FIXUP {
        return EmitError::Unsupported("this operand must be a number; load a label's address with la");
    }
    error.into()
}
