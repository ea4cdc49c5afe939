//! The read ports.
//!
//! A group reads its sources over three cycles. In each cycle, each of the four channels can read one general
//! register, which any number of sources may share. An instruction's bank swizzle says in which cycle each of its
//! sources is read. The scalar slot also spends its first cycles on its constants, one for each.

use mc_core::MCInst;
use smallvec::SmallVec;

use super::{Issue, Member, Swizzles, Violation};
use crate::group::{MOST_SLOTS, SCALAR_SLOT};
use crate::modifiers::BankSwizzle;
use crate::reg::{self, GPR_COUNT, Marked, sel};
use crate::{Generation, mark};

/// The cycle of each source, by the number of the swizzle.
const VECTOR_CYCLES: &[[u8; 3]] = &[[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
const SCALAR_CYCLES: &[[u8; 3]] = &[[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]];

/// Set in the address of a relative operand, which cannot share a port with the register that it counts from.
const RELATIVE: u32 = 1 << 31;
/// Set in the address of a constant buffer's element, to keep it apart from the source numbers.
const IN_BUFFER: u32 = 1 << 30;

/// How a source is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Register {
        address: u32,
        channel: u8,
    },
    /// From the constant cache or the constant file.
    Constant {
        address: u32,
        channel: u8,
    },
    /// A literal or a built-in constant.
    Immediate,
    /// `PV` or `PS`.
    Previous {
        slot: u8,
    },
    /// A result queue of the local data share: A, which is the first, or B.
    Queue {
        is_first: bool,
        pops: bool,
    },
    /// A parameter, the hardware's state, or no source at all.
    Portless,
}

impl Source {
    #[inline]
    pub fn of(inst: &MCInst, place: usize) -> Self {
        let Marked(operand, marks) = Marked::of(inst, place);
        let relative = if marks & mark::RELATIVE == 0 { 0 } else { RELATIVE };
        let Some((number, channel)) = reg::source_parts(operand) else {
            return match reg::buffer_parts(operand) {
                Some((bank, index, channel)) => Self::Constant {
                    address: IN_BUFFER | relative | bank << 12 | index,
                    channel: channel as u8,
                },
                None => Self::Immediate,
            };
        };
        let address = number | relative;
        let channel = channel as u8;
        match number {
            ..GPR_COUNT => Self::Register { address, channel },
            sel::FIRST_CONSTANT..=sel::LITERAL => Self::Immediate,
            sel::QUEUE_A..=sel::QUEUE_B_POP => Self::Queue {
                is_first: matches!(number, sel::QUEUE_A | sel::QUEUE_A_POP),
                pops: number >= sel::QUEUE_A_POP,
            },
            sel::PV => Self::Previous { slot: channel },
            sel::PS => Self::Previous { slot: SCALAR_SLOT },
            GPR_COUNT..sel::KCACHE_END | sel::CONSTANT_FILE..sel::PARAMETER => {
                Self::Constant { address, channel }
            }
            _ => Self::Portless,
        }
    }

    /// The set and the index, if it reads the constant cache.
    pub fn in_cache(self) -> Option<(usize, u32)> {
        let Self::Constant { address, .. } = self else { return None };
        let indices = sel::KCACHE.into_iter().map(|first| (address & !RELATIVE).wrapping_sub(first));
        indices.enumerate().find(|(_, index)| *index < sel::KCACHE_SIZE)
    }
}

impl Member {
    fn cycles(&self) -> &'static [[u8; 3]] {
        if self.slot == SCALAR_SLOT { SCALAR_CYCLES } else { VECTOR_CYCLES }
    }

    /// The cycles that its constants take before it can read anything else.
    fn constant_cycles(&self) -> u8 {
        if self.slot != SCALAR_SLOT {
            return 0;
        }
        let is_constant = |source: &&Source| matches!(source, Source::Constant { .. } | Source::Immediate);
        self.sources.iter().filter(is_constant).count() as u8
    }
}

/// The register that each channel reads in each cycle.
#[derive(Clone, Copy, Default)]
struct Ports([[Option<u32>; 4]; 3]);

impl Ports {
    /// Takes the ports that `member` needs under `swizzle`, and says whether they were free.
    #[inline]
    fn reserve(&mut self, member: &Member, swizzle: u8) -> bool {
        let Some(cycles) = member.cycles().get(usize::from(swizzle)) else { return false };
        let first_free_cycle = member.constant_cycles();
        // A vector slot reads one register once if it is both of its first two sources.
        let repeats_first = member.slot != SCALAR_SLOT && member.sources[0] == member.sources[1];
        for (place, (source, &cycle)) in member.sources.iter().zip(cycles).enumerate() {
            match *source {
                Source::Register { .. } | Source::Previous { .. } if cycle < first_free_cycle => {
                    return false;
                }
                Source::Register { .. } if place == 1 && repeats_first => {}
                Source::Register { address, channel } => {
                    let port = &mut self.0[usize::from(cycle)][usize::from(channel)];
                    if *port.get_or_insert(address) != address {
                        return false;
                    }
                }
                _ => {}
            }
        }
        true
    }
}

/// Finds swizzles for `members` with the ports that are left. `free` has a bit for each member that may change.
fn search(members: &mut [Member], free: u8, ports: Ports) -> bool {
    let Some((member, rest)) = members.split_first_mut() else { return true };
    let own = member.swizzle;
    let choices = if free & 1 == 1 { member.cycles().len() as u8 } else { 0 };
    let others = (0..choices).filter(|other| *other != own);
    for swizzle in std::iter::once(own).chain(others) {
        let mut ports = ports;
        if ports.reserve(member, swizzle) && search(rest, free >> 1, ports) {
            member.swizzle = swizzle;
            return true;
        }
    }
    false
}

impl Issue {
    /// Changes the swizzles of the members whose bits are in `free` to fit the ports, if that can be done.
    pub fn choose_swizzles(&mut self, free: u8) -> bool {
        search(&mut self.members, free & !self.pinned, Ports::default())
    }

    /// Checks the read ports under the swizzles that the group has.
    pub fn check_ports(&self, generation: Generation) -> Result<(), Violation> {
        self.check_constants(generation)?;
        let mut ports = Ports::default();
        if self.members.iter().all(|member| ports.reserve(member, member.swizzle)) {
            return Ok(());
        }
        let mut mended = self.clone();
        if !mended.choose_swizzles(u8::MAX) {
            return Err(Violation::RegisterPorts);
        }
        let mut changes = [None; MOST_SLOTS];
        for (place, member) in mended.members.iter().enumerate() {
            if member.swizzle != self.members[place].swizzle {
                changes[place] = Some(BankSwizzle::ALL[usize::from(member.swizzle)]);
            }
        }
        Err(Violation::WrongSwizzles(Swizzles(changes)))
    }

    pub(super) fn check_constants(&self, generation: Generation) -> Result<(), Violation> {
        let (port_count, channels_per_port, limit) = match generation {
            Generation::R600 => (4, 1, "four channels of constants"),
            _ => (2, 2, "two halves of constants, each XY or ZW"),
        };
        let mut ports = SmallVec::<[(u32, u8); 4]>::new();
        for member in &self.members {
            for source in member.sources {
                let Source::Constant { address, channel } = source else { continue };
                let port = (address, channel / channels_per_port);
                if ports.contains(&port) {
                    continue;
                }
                if ports.len() == port_count {
                    return Err(Violation::ConstantPorts { limit });
                }
                ports.push(port);
            }
            if member.constant_cycles() > 2 {
                return Err(Violation::ScalarConstants);
            }
        }
        Ok(())
    }
}
