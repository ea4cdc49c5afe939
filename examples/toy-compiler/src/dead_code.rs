//! Dead-code removal, written once for all four targets. It knows instructions only through [`InstrInfo`].
//!
//! It needs no control-flow graph, so it also works on R600's structured pseudo-instructions: a register counts
//! as live at the end of every block if any block reads it before writing it. Registers that are indexed at run
//! time, which R600 allows and the back end does not use, would need more.

use std::collections::HashSet;

use mc_core::module::{Dialect, Statement};
use mc_core::{InstFlags, InstrInfo, MCInst, Reg};

/// Instructions with these flags end a block. What runs next may read registers that they do not name.
const LEAVES: InstFlags = InstFlags::TERMINATOR.union(InstFlags::CALL).union(InstFlags::MAY_TRAP);
/// Instructions with these flags do more than write registers.
const ACTS: InstFlags =
    LEAVES.union(InstFlags::MAY_STORE).union(InstFlags::UNMODELED_SIDE_EFFECTS).union(InstFlags::CONVERGENT);

/// An entry of a function's body. One that is no instruction, such as a label, starts a block.
pub trait Line {
    /// The instruction, if it is one.
    fn inst(&self) -> Option<&MCInst>;
}

impl Line for MCInst {
    fn inst(&self) -> Option<&MCInst> {
        Some(self)
    }
}

impl<D: Dialect> Line for Statement<D> {
    fn inst(&self) -> Option<&MCInst> {
        if let Statement::Inst(inst) = self { Some(inst) } else { None }
    }
}

/// What descriptors cannot know about a function's registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Convention<'a> {
    /// Those that callers and callees read.
    pub shared: &'a [Reg],
    /// Those whose changes do not matter, such as exception flags that nothing tests.
    pub ignored: &'a [Reg],
}

/// Removes the instructions whose only effect is to write registers that nothing reads.
pub fn remove(target: &dyn InstrInfo, body: &mut Vec<impl Line>, convention: Convention<'_>) {
    // Removing a reader can leave a writer in another block dead.
    loop {
        let mut across_blocks = read_before_written(target, body);
        across_blocks.extend(convention.shared);

        let mut live = across_blocks.clone();
        let mut keeps = vec![true; body.len()];
        for (line, keep) in body.iter().zip(&mut keeps).rev() {
            if line.inst().is_none_or(|inst| target.flags(inst).intersects(LEAVES)) {
                live.clone_from(&across_blocks);
            }
            let Some(inst) = line.inst() else { continue };
            let defs = target.defs(inst);
            let is_read = defs.iter().any(|reg| live.contains(reg) && !convention.ignored.contains(reg));
            *keep = is_read || defs.is_empty() || target.flags(inst).intersects(ACTS);
            if *keep {
                live.retain(|reg| !defs.contains(reg) || target.is_predicated(inst));
                live.extend(&target.uses(inst));
            }
        }
        if !keeps.contains(&false) {
            return;
        }
        let mut keeps = keeps.into_iter();
        body.retain(|_| keeps.next() == Some(true));
    }
}

fn read_before_written(target: &dyn InstrInfo, body: &[impl Line]) -> HashSet<Reg> {
    let mut read = HashSet::new();
    let mut written = HashSet::<Reg>::new();
    for line in body {
        if let Some(inst) = line.inst() {
            read.extend(target.uses(inst).iter().filter(|reg| !written.contains(*reg)));
            if !target.is_predicated(inst) {
                written.extend(&target.defs(inst));
            }
        }
        if line.inst().is_none_or(|inst| target.flags(inst).intersects(LEAVES)) {
            written.clear();
        }
    }
    read
}
