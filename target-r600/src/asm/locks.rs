//! Whether a clause reads only the constants that its control-flow instruction locks.

use mc_core::MCInst;
use mc_object::Site;

use crate::modifiers::KCACHE;
use crate::rules::{Issue, Source};

/// The constants in a line of the cache.
const LINE: u32 = 16;

/// For each set of the constant cache, how many constants are locked.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Locks([u32; KCACHE.len()]);

impl Locks {
    /// These, with the sets that `inst` has fields for replaced by its own.
    pub fn with(mut self, inst: &MCInst) -> Self {
        for (count, [_, mode, _]) in self.0.iter_mut().zip(KCACHE) {
            if let Some(mode) = mode.get(inst) {
                // The mode that follows the loop index locks two lines too.
                *count = LINE * mode.min(2) as u32;
            }
        }
        self
    }
}

/// For each set, the highest constant that a clause reads, and the group that does.
#[derive(Debug, Default)]
pub(super) struct Reads([Option<(u32, Site)>; KCACHE.len()]);

impl Reads {
    pub fn add(&mut self, group: &Issue, site: Site) {
        for (set, index) in group.sources().filter_map(Source::in_cache) {
            if self.0[set].is_none_or(|(highest, _)| index > highest) {
                self.0[set] = Some((index, site));
            }
        }
    }

    /// Takes out those that `locks` do not cover, each with a message.
    pub fn take_unlocked(&mut self, locks: Locks) -> impl Iterator<Item = (Site, String)> {
        self.0.iter_mut().zip(locks.0).enumerate().filter_map(|(set, (read, locked))| {
            let (index, site) = read.take_if(|(index, _)| *index >= locked)?;
            let end = (index + 1).next_multiple_of(LINE);
            let owner = if set < 2 { "the instruction" } else { "an ALU_EXTENDED before the instruction" };
            let message = format!(
                "KC{set}[{index}] is read, but is not locked; give {owner} that runs this clause a lock such as \
                 KC{set}[CB0:0-{end}]"
            );
            Some((site, message))
        })
    }
}
