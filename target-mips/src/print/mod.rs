//! The printer.
//!
//! Real code changes form with every instruction, so branches on its form are mispredicted. The usual
//! instruction is therefore printed without any: a table picks its alias from which operands are
//! zero, and one fixed sequence writes three registers, a number and a base, each of which may be empty.

mod general;
mod plan;

use mc_core::support::{INLINE, ShortName};
use mc_core::{Arch, InstPrinter, MCInst, PrintContext, PrintError, Reg, TextBuf};

use self::plan::{Plan, Tables, facts};
use crate::Subtarget;
use crate::reg::{Class, abi_name};

bitflags::bitflags! {
    /// Departures from the default text, which is LLVM's wherever that assembles to the same word.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct PrintOptions: u8 {
        /// LLVM's text even where it loses information: bare branch offsets, and `move` for `addu`.
        const LLVM = 1;
        /// `$v0` and `$a0` for `$2` and `$4`.
        const ABI_NAMES = 2;
        /// Every instruction under its own name: `sll $zero, $zero, 0` for `nop`.
        const NO_ALIASES = 4;
        /// Immediates in hexadecimal.
        const HEX_IMMEDIATES = 8;
    }
}

/// Prints instructions. Making one builds its tables, so keep it.
#[derive(Clone, Debug)]
pub struct MipsPrinter {
    subtarget: Subtarget,
    options: PrintOptions,
    tables: Tables,
    /// By class and index: the name followed by `, `. The last class is empty, for an unused place.
    names: Box<[ShortName; 512]>,
}

impl MipsPrinter {
    /// A printer of the default text.
    pub fn new(subtarget: &Subtarget) -> Self {
        Self::with_options(subtarget, PrintOptions::empty())
    }

    /// A printer with other spellings.
    pub fn with_options(subtarget: &Subtarget, options: PrintOptions) -> Self {
        let mut names = Box::new([ShortName::new(""); 512]);
        for class in Class::ALL {
            for index in 0..class.count() as usize {
                let digits = [b'0' + index as u8 / 10, b'0' + index as u8 % 10];
                let number = str::from_utf8(&digits[usize::from(index < 10)..]).unwrap_or_default();
                let (prefix, name) = match class {
                    Class::Gpr if options.contains(PrintOptions::ABI_NAMES) || matches!(index, 0 | 28..) => {
                        ("$", abi_name(subtarget.abi(), index))
                    }
                    Class::Fpr => ("$f", number),
                    Class::Fcc => ("$fcc", number),
                    Class::Cop2Condition => ("$cc", number),
                    Class::Implicit => ("$", ["hi", "lo", "fcsr"][index]),
                    _ => ("$", number),
                };
                names[class as usize * 32 + index] = ShortName::new(prefix).then(name).then(", ");
            }
        }
        Self { subtarget: *subtarget, options, tables: Tables::new(subtarget, options), names }
    }

    fn name(&self, reg: Reg) -> Option<&ShortName> {
        let class = Class::of(reg.class()).filter(|class| reg.index() < class.count())?;
        self.names.get(class as usize * 32 + reg.index() as usize)
    }

    #[inline(always)]
    fn print_usual(&self, plan: &Plan, numbers: [u64; INLINE], out: &mut TextBuf) {
        let name = |place: usize| {
            let (operand, first_name) = plan.registers[place];
            &self.names
                [(usize::from(first_name) + (numbers[usize::from(operand) % INLINE] as usize & 31)) % 512]
        };
        let number = numbers[usize::from(plan.number) % INLINE] as i64;
        out.burst(|out| {
            out.name(&plan.head);
            out.name(name(0));
            out.name(name(1));
            out.name(name(2));
            out.partial(b".+", u8::from(plan.is_branch) << u8::from(number >= 0));
            out.short_if(plan.has_number, number as i32);
            out.text_if(plan.has_base, b"(");
            out.name(name(3));
            out.retract(plan.trailing);
            out.text_if(plan.has_base, b")");
        });
    }
}

impl InstPrinter for MipsPrinter {
    #[inline(always)]
    fn print(&self, inst: &MCInst, cx: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        let shape =
            self.tables.shapes.get(inst.opcode().index_in(Arch::Mips)).ok_or(PrintError::ForeignOpcode)?;
        let slots = inst.slots();
        let numbers: [u64; INLINE] =
            std::array::from_fn(|index| slots.values[index].wrapping_sub(shape.zeros[index].into()));
        // With `bias` added, a register of the right class and a number of at most seven digits leave no bit outside `limit`.
        let stray = (0..INLINE).fold(0, |stray, index| {
            stray | numbers[index].wrapping_add(shape.bias[index].into()) & !u64::from(shape.limit[index])
        });
        if (stray == 0)
            & (slots.variants == shape.variants)
            & (inst.operand_count() == usize::from(shape.len))
        {
            let plan = self.tables.plan(shape, facts(numbers));
            if plan.is_usual & !(plan.has_target & cx.address().is_some()) {
                self.print_usual(plan, numbers, out);
                return Ok(());
            }
        }
        self.print_general(inst, cx, out)
    }

    fn print_reg(&self, reg: Reg, _: &PrintContext<'_>, out: &mut TextBuf) -> Result<(), PrintError> {
        let name = self.name(reg).ok_or(PrintError::WrongOperand)?;
        out.burst(|out| {
            out.name(name);
            out.retract(2);
        });
        Ok(())
    }
}
