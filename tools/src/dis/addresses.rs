//! The addresses on the command line, in the address space of one input. None is cut to fit.

use super::args::DisArgs;
use super::region::Region;
use crate::failure::{Failure, Result};

/// The flags that give an address.
#[derive(Clone, Copy, Debug)]
pub struct Addresses {
    pub base: Option<u64>,
    pub start: Option<u64>,
    pub stop: Option<u64>,
    /// From `--cfg`.
    pub graph: Option<u64>,
    bits: u32,
}

/// A 64-bit CPU extends the sign of a 32-bit address, so its debuggers and kernels spell it that way.
fn without_sign_extension(address: u64) -> u64 {
    if address >> 31 == u64::MAX >> 31 { address & u64::from(u32::MAX) } else { address }
}

/// Refuses a range that is reversed whatever the width of addresses is.
pub fn check_order(start: Option<u64>, stop: Option<u64>) -> Result {
    match start.zip(stop) {
        Some((start, stop)) if start > stop && without_sign_extension(start) > stop => Err(reversed()),
        _ => Ok(()),
    }
}

fn reversed() -> Failure {
    Failure::Usage("--start is past --stop".into())
}

impl Addresses {
    /// As if no flag were given.
    pub const NONE: Self = Self { base: None, start: None, stop: None, graph: None, bits: 64 };

    /// Fails for an address that needs more than `bits`, which is 32 or 64.
    pub fn new(args: &DisArgs, bits: u32) -> Result<Self> {
        let highest = u64::MAX >> (64 - bits);
        let fit = |flag: &str, given: Option<u64>, highest: u64| {
            let Some(given) = given else { return Ok(None) };
            let address = if bits == 32 { without_sign_extension(given) } else { given };
            if address > highest {
                return Err(Failure::Usage(format!("{flag}={given:#x} does not fit a {bits}-bit address")));
            }
            Ok(Some(address))
        };
        fit("--gp", args.gp, highest)?;
        let addresses = Self {
            base: fit("--base", args.common.base, highest)?,
            start: fit("--start", args.start, highest)?,
            // It is the address after the last one.
            stop: fit("--stop", args.stop, highest.saturating_add(1))?,
            graph: fit("--cfg", args.graph_address(), highest)?,
            bits,
        };
        if addresses.start.zip(addresses.stop).is_some_and(|(start, stop)| start > stop) {
            return Err(reversed());
        }
        Ok(addresses)
    }

    /// The address of the byte at `offset` in the raw input called `name`.
    pub fn of_raw(&self, name: &str, offset: u64) -> Result<u64> {
        self.base.unwrap_or(0).checked_add(offset).ok_or_else(|| self.past_the_end(name))
    }

    /// Refuses a region of the input called `name` if its selected bytes do not all have an address.
    pub fn check_end(&self, name: &str, region: &Region<'_>) -> Result {
        let Some(last) = region.selected.last() else { return Ok(()) };
        if u128::from(region.address) + last.end as u128 > 1 << self.bits {
            return Err(self.past_the_end(name));
        }
        Ok(())
    }

    fn past_the_end(&self, name: &str) -> Failure {
        let bits = self.bits;
        let message = format!("it runs past the end of the {bits}-bit address space; end it with --stop");
        Failure::of(name, message)
    }
}
