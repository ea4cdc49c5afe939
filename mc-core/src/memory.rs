//! Where a load or store goes.

use crate::{InstFlags, InstrInfo, MCInst, Operand, OperandKind, Reg, Role, SymbolId};

/// Which bytes an access moves, given the sum of its address's parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extent {
    /// Whole elements, from the sum on.
    Whole,
    /// The aligned element that the sum lies in, as with MIPS's `luxc1`.
    Aligned,
    /// The bytes of that element from the sum to its end, as with `lwl` on big-endian MIPS.
    ToEnd,
    /// The bytes of that element from its start up to and including the sum, as with `lwr` there.
    FromStart,
}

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
    /// What the index is multiplied by first. Only [`InstrInfo::memory_access_at`] gives another than 1.
    pub index_scale: u8,
    /// The constant that is added.
    pub offset: i64,
    /// The width that addresses wrap to.
    pub address_bits: u8,
    /// The size in memory of one element; 0 if the instruction only names an address.
    pub element_bytes: u16,
    /// How many consecutive elements are moved.
    pub elements: u16,
    /// Whether the address is rounded down, and whether only part of the element is moved.
    pub extent: Extent,
}

impl MemoryAccess {
    /// An access to address 0, whose parts the target then fills in.
    pub const fn new(address_bits: u8, element_bytes: u16, elements: u16) -> Self {
        Self {
            variable: None,
            base: None,
            index: None,
            index_scale: 1,
            offset: 0,
            address_bits,
            element_bytes,
            elements,
            extent: Extent::Whole,
        }
    }

    /// The address of element `element`, given where the variable lies and what the registers hold.
    /// On a GPU, `reg_value` reads one lane, and the result is that lane's address. Where only part of an
    /// element is moved, this is still where the element starts, and [`Self::bytes`] gives the part.
    pub fn address(
        &self,
        element: u16,
        variable_address: impl FnOnce(SymbolId) -> u64,
        reg_value: impl FnMut(Reg) -> u64,
    ) -> u64 {
        let sum = self.sum(variable_address, reg_value);
        let first = sum - self.skipped(sum);
        self.wrap(first.wrapping_add(u64::from(element) * u64::from(self.element_bytes)))
    }

    /// The address of the first byte that is moved, and how many are. The arguments are those of [`Self::address`].
    pub fn bytes(
        &self,
        variable_address: impl FnOnce(SymbolId) -> u64,
        reg_value: impl FnMut(Reg) -> u64,
    ) -> (u64, u32) {
        let sum = self.wrap(self.sum(variable_address, reg_value));
        let skipped = self.skipped(sum);
        let whole = u32::from(self.element_bytes) * u32::from(self.elements);
        match self.extent {
            Extent::Whole | Extent::Aligned => (sum - skipped, whole),
            Extent::ToEnd => (sum, whole.saturating_sub(skipped as u32)),
            Extent::FromStart => (sum - skipped, whole.min(skipped as u32 + 1)),
        }
    }

    fn sum(
        &self,
        variable_address: impl FnOnce(SymbolId) -> u64,
        mut reg_value: impl FnMut(Reg) -> u64,
    ) -> u64 {
        let variable = self.variable.map_or(0, variable_address);
        let base = self.base.map_or(0, &mut reg_value);
        let index = self.index.map_or(0, reg_value).wrapping_mul(self.index_scale.into());
        variable.wrapping_add(base).wrapping_add(index).wrapping_add_signed(self.offset)
    }

    /// How far the first element starts before `sum`.
    fn skipped(&self, sum: u64) -> u64 {
        match self.extent {
            Extent::Whole => 0,
            _ => sum.checked_rem(self.element_bytes.into()).unwrap_or(0),
        }
    }

    fn wrap(&self, address: u64) -> u64 {
        address & 1u64.unbounded_shl(self.address_bits.into()).wrapping_sub(1)
    }

    /// The access that the roles of `inst`'s operands describe. `address` is the instruction's own, if it is known.
    pub(crate) fn from_roles<T: InstrInfo + ?Sized>(
        target: &T,
        inst: &MCInst,
        address: Option<u64>,
    ) -> Option<Self> {
        let mut access = Self::new(64, 0, 1);
        let mut has_address = false;
        let mut value_bits = None;
        for (place, operand) in inst.operands().enumerate() {
            let Some(info) = target.operand_info(inst, place) else { continue };
            match (info.role(), operand) {
                (Role::Value, Operand::Reg(_)) => _ = value_bits.get_or_insert(info.bits()),
                (Role::Value | Role::Target | Role::Guard, _) | (_, Operand::Absent) => {}
                (role, _) => {
                    has_address = true;
                    access.add(role, operand)?;
                    match operand {
                        Operand::Reg(_) if role == Role::Base => {
                            access.address_bits = info.bits().min(64) as u8
                        }
                        Operand::Imm(_) if info.kind() == OperandKind::PcRelative => {
                            access.offset = access.offset.wrapping_add_unsigned(address?);
                        }
                        _ => {}
                    }
                }
            }
        }
        if target.flags(inst).intersects(InstFlags::MAY_LOAD | InstFlags::MAY_STORE) {
            access.element_bytes = value_bits?.div_ceil(8);
        }
        has_address.then_some(access)
    }

    /// Adds a part to the address. `None` if the address is then no plain sum.
    fn add(&mut self, role: Role, part: Operand) -> Option<()> {
        match part {
            Operand::Imm(number) => self.offset = self.offset.wrapping_add(number),
            Operand::Symbol(symbol) if self.variable.is_none() => self.variable = Some(symbol),
            Operand::Reg(reg) if role == Role::Base && self.base.is_none() => self.base = Some(reg),
            Operand::Reg(reg) if self.index.is_none() => self.index = Some(reg),
            _ => return None,
        }
        Some(())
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
        access.variable = Some(SymbolId::from_index(0));
        access.offset = -8;
        assert_eq!(access.address(3, |_| 0x10, |_| 0xffff_fff0), 4);
        access.address_bits = 64;
        assert_eq!(access.address(3, |_| 0x10, |_| 0xffff_fff0), 0x1_0000_0004);
    }

    #[test]
    fn a_part_lies_in_its_aligned_element() {
        let mut access = MemoryAccess::new(32, 4, 1);
        access.offset = 0x101;
        for (extent, element, bytes) in [
            (Extent::Whole, 0x101, (0x101, 4)),
            (Extent::Aligned, 0x100, (0x100, 4)),
            (Extent::ToEnd, 0x100, (0x101, 3)),
            (Extent::FromStart, 0x100, (0x100, 2)),
        ] {
            access.extent = extent;
            assert_eq!(access.address(0, |_| 0, |_| 0), element);
            assert_eq!(access.bytes(|_| 0, |_| 0), bytes);
        }
    }
}
