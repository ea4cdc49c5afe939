//! Where a load or store goes.

use crate::{Reg, SymbolId};

/// The address operands and the shape of one memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MemoryAccess {
    /// The variable that the address starts from.
    pub variable: Option<SymbolId>,
    /// The register that is added.
    pub base: Option<Reg>,
    /// A second register that is added.
    pub index: Option<Reg>,
    /// The constant that is added.
    pub offset: i64,
    /// The width that addresses wrap to.
    pub address_bits: u8,
    /// The size in memory of one element; 0 if the instruction only names an address.
    pub element_bytes: u16,
    /// How many consecutive elements are moved.
    pub elements: u16,
}

impl MemoryAccess {
    /// An access to address 0, whose parts the target then fills in.
    pub const fn new(address_bits: u8, element_bytes: u16, elements: u16) -> Self {
        Self { variable: None, base: None, index: None, offset: 0, address_bits, element_bytes, elements }
    }

    /// The address of element `element`, given where the variable lies and what the registers hold.
    /// On a GPU, `reg_value` reads one lane, and the result is that lane's address.
    pub fn address(
        &self,
        element: u16,
        variable_address: impl FnOnce(SymbolId) -> u64,
        reg_value: impl FnMut(Reg) -> u64,
    ) -> u64 {
        let sum = (self.base.into_iter().chain(self.index).map(reg_value))
            .fold(self.variable.map_or(0, variable_address), u64::wrapping_add)
            .wrapping_add_signed(self.offset)
            .wrapping_add(u64::from(element) * u64::from(self.element_bytes));
        sum & 1u64.unbounded_shl(self.address_bits.into()).wrapping_sub(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Arch, RegClassId};

    #[test]
    fn addresses_wrap_to_their_width() {
        let mut access = MemoryAccess::new(32, 4, 4);
        access.base = Some(Reg::new(RegClassId::new(Arch::Other, 0), 1));
        access.variable = Some(SymbolId(0));
        access.offset = -8;
        assert_eq!(access.address(3, |_| 0x10, |_| 0xffff_fff0), 4);
        access.address_bits = 64;
        assert_eq!(access.address(3, |_| 0x10, |_| 0xffff_fff0), 0x1_0000_0004);
    }
}
