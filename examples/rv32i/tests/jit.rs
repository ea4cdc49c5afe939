//! A target from outside gets the emitter for JIT compilers from one trait.

use mc_core::jit::{EmitError, Emitter, Flow, Target, Word, field_bits};
use mc_core::{EncodeError, MCInst, Opcode, Reg};
use rv32i::{RV32IM, X, build};

struct Rv32;

/// Two instructions that load any value.
fn load(register: Reg, value: u32) -> Result<[Word; 2], EncodeError> {
    let high = build::lui(register, value.wrapping_add(0x800) >> 12);
    let low = build::addi(register, register, value.cast_signed() << 20 >> 20);
    Ok([Rv32.word(&high)?, Rv32.word(&low)?])
}

impl Target for Rv32 {
    type Register = Reg;

    fn word(&self, inst: &MCInst) -> Result<Word, EncodeError> {
        RV32IM.encode_word(inst).map(u32::to_le_bytes)
    }

    fn nop(&self) -> MCInst {
        build::addi(X.reg(0), X.reg(0), 0)
    }

    fn address(&self, number: u64) -> Option<u64> {
        u32::try_from(number).ok().map(u64::from)
    }

    fn load_constant(&self, register: Reg, value: i128, out: &mut Vec<Word>) -> Result<(), EmitError> {
        let value = u32::try_from(value).map_err(|_| EmitError::DoesNotFit(value))?;
        out.extend(load(register, value)?);
        Ok(())
    }

    fn address_words(&self) -> usize {
        2
    }

    fn load_address(&self, register: Reg, _from: u64, to: u64, out: &mut [Word]) -> Result<(), EmitError> {
        out.copy_from_slice(&load(register, to as u32)?);
        Ok(())
    }

    fn reach(
        &self,
        opcode: Opcode,
        index: usize,
        word: &mut Word,
        from: u64,
        to: u64,
    ) -> Result<(), EmitError> {
        let field = &RV32IM.row(opcode).ok_or(EncodeError::ForeignOpcode)?.fields[index];
        let bits = field_bits(field, to.wrapping_sub(from).cast_signed(), from, to)?;
        *word = (u32::from_le_bytes(*word) & !field.mask() | bits).to_le_bytes();
        Ok(())
    }

    fn flow(&self, opcode: Opcode) -> Flow {
        RV32IM.row(opcode).map_or(Flow::PLAIN, |row| Flow::of(&row.desc))
    }
}

#[test]
fn labels_fill_scattered_fields() -> Result<(), EmitError> {
    let mut out = Emitter::new(Rv32, 0x1_0ff0)?;
    let again = out.new_label();
    let done = out.new_label();
    out.bind(again)?;
    out.emit(&build::beq(X.reg(10), X.reg(0), done))?;
    out.la(X.reg(10), again)?;
    out.emit(&build::jal(X.reg(0), again))?;
    out.bind(done)?;
    // The words are llvm-mc's.
    let words: [u32; 4] = [0x0005_0863, 0x0001_1537, 0xff05_0513, 0xff5f_f06f];
    assert_eq!(out.finish()?, words.map(u32::to_le_bytes).as_flattened());
    Ok(())
}
