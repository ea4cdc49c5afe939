//! Reads the rows of [`isa`](crate::isa), and finds the forms that a mnemonic can mean.
//!
//! An instruction's rows are read on its first use, so a run pays only for what its input holds.

mod count;
mod explain;
mod form;
mod pattern;
mod shape;

use std::sync::OnceLock;

use mc_core::{InstFlags, MCInstrDesc, Opcode, OperandInfo};

pub use self::count::Count;
pub use self::form::{Form, resolve};
use self::pattern::{Rule, Slot};
#[cfg(test)]
pub use self::shape::Selector;
pub use self::shape::{Access, Allows, Kind, Spec, TypeRule};
use crate::subtarget::Needs;

/// One mnemonic with all its rows.
pub struct Instruction {
    pub opcode: Opcode,
    pub constant: &'static str,
    pub mnemonic: &'static str,
    pub flags: InstFlags,
    /// Modifiers, operands and needs.
    row_texts: &'static [[&'static str; 3]],
    rule_texts: &'static [&'static str],
    read: OnceLock<(Vec<Row>, Vec<Rule>)>,
    pub desc: OnceLock<Box<MCInstrDesc>>,
    pub desc_operands: OnceLock<Vec<OperandInfo>>,
}

pub struct Row {
    pub slots: Vec<Slot>,
    /// One operand list for each way to leave optional operands out, shortest first.
    pub shapes: Vec<Vec<Spec>>,
    pub needs: Needs,
}

impl Instruction {
    pub const fn new(
        opcode: Opcode,
        constant: &'static str,
        mnemonic: &'static str,
        flags: InstFlags,
        row_texts: &'static [[&'static str; 3]],
        rule_texts: &'static [&'static str],
    ) -> Self {
        Self {
            opcode,
            constant,
            mnemonic,
            flags,
            row_texts,
            rule_texts,
            read: OnceLock::new(),
            desc: OnceLock::new(),
            desc_operands: OnceLock::new(),
        }
    }

    #[inline]
    pub fn rows(&self) -> &[Row] {
        &self.read().0
    }

    fn rules(&self) -> &[Rule] {
        &self.read().1
    }

    #[inline]
    fn read(&self) -> &(Vec<Row>, Vec<Rule>) {
        let row = |&[modifiers, operands, needs]: &[&'static str; 3]| Row {
            slots: pattern::slots(modifiers),
            shapes: shape::shapes(operands),
            needs: Needs::parse(needs),
        };
        self.read.get_or_init(|| {
            (
                self.row_texts.iter().map(row).collect(),
                self.rule_texts.iter().copied().map(Rule::parse).collect(),
            )
        })
    }
}

/// Splits `text` at `separator`, giving `None` for the second part if there is no separator.
fn cut(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
}
