//! Turns the rows into the table, the opcode constants and the builders.

/// The type that a builder takes for a slot.
macro_rules! argument {
    (Dest) => { Reg };
    (Pointer) => { Reg };
    (Handle) => { Reg };
    (Sampler) => { Reg };
    (Dests) => { impl IntoIterator<Item = Reg> };
    (Srcs) => { impl IntoIterator<Item = impl Into<Value>> };
    (Srcs2) => { impl IntoIterator<Item = impl Into<Value>> };
    (Coords) => { impl IntoIterator<Item = impl Into<Value>> };
    (Operands) => { &[Value] };
    (Mask) => { u32 };
    (Axis) => { u32 };
    (Quarter) => { u32 };
    (Addr) => { Address };
    (Target) => { SymbolId };
    (Callee) => { SymbolId };
    (Prototype) => { SymbolId };
    (FbarName) => { SymbolId };
    (Targets) => { &[SymbolId] };
    (Callees) => { &[SymbolId] };
    (Outs) => { &[SymbolId] };
    (Ins) => { &[SymbolId] };
    ($single:ident) => { impl Into<Value> };
}

/// Hands a builder's argument to the instruction under construction.
macro_rules! pass {
    ($draft:ident, Addr, $name:ident) => { $draft.address($name) };
    ($draft:ident, Operands, $name:ident) => { $draft.values(&slot::Operands, $name.iter().copied()) };
    ($draft:ident, $slot:ident, $name:ident) => { pass!(@ $draft, $slot, $slot, $name) };
    (@ $draft:ident, Dests, $slot:ident, $name:ident) => { $draft.values(&slot::$slot, $name) };
    (@ $draft:ident, Srcs, $slot:ident, $name:ident) => { $draft.values(&slot::$slot, $name) };
    (@ $draft:ident, Srcs2, $slot:ident, $name:ident) => { $draft.values(&slot::$slot, $name) };
    (@ $draft:ident, Coords, $slot:ident, $name:ident) => { $draft.values(&slot::$slot, $name) };
    (@ $draft:ident, Targets, $slot:ident, $name:ident) => { $draft.list(&slot::$slot, $name) };
    (@ $draft:ident, Callees, $slot:ident, $name:ident) => { $draft.list(&slot::$slot, $name) };
    (@ $draft:ident, Outs, $slot:ident, $name:ident) => { $draft.list(&slot::$slot, $name) };
    (@ $draft:ident, Ins, $slot:ident, $name:ident) => { $draft.list(&slot::$slot, $name) };
    (@ $draft:ident, $single:ident, $slot:ident, $name:ident) => { $draft.values(&slot::$slot, [$name]) };
}

/// A row's forms: a named family, or a list of types with no other modifier.
macro_rules! forms {
    ($family:ident) => { legal::$family };
    ([$($first:ident)+]) => { &[Form::of(0 $(| legal::$first)+)] };
    ([$($first:ident)+, $($second:ident)+]) => { &[Form::of(0 $(| legal::$first)+).from(0 $(| legal::$second)+)] };
}

/// Makes the table, the opcode constants and the builders.
macro_rules! instructions {
    ($(
        $number:literal $constant:ident $mnemonic:ident $format:ident $forms:tt ($($name:ident $slot:ident),*)
        $($flag:ident)* $(=> $feature:ident)?;
    )*) => {
        pub(crate) static ROWS: [Row; [$($number),*].len()] = [$({
            const SLOTS: &[(&str, Slot)] = &[$((stringify!($name), slot::$slot)),*];
            const OPERANDS: &([OperandInfo; MAX_POSITIONS + 2], usize) = &describe(SLOTS);
            Row {
                number: $number,
                mnemonic: stringify!($mnemonic),
                format: format::$format,
                slots: SLOTS,
                forms: forms!($forms),
                desc: MCInstrDesc::new(stringify!($constant))
                    .with_operands(OPERANDS.0.split_at(OPERANDS.1).0)
                    .with_flags(variadic(SLOTS)$(.union($flag))*)
                    $(.with_features(feature::$feature, Features::NONE))?,
            }
        }),*];

        /// The opcodes. Each is named after its mnemonic.
        pub mod op {
            use mc_core::{Arch, Opcode};
            $(
                #[doc = concat!("`", stringify!($mnemonic), "`")]
                pub const $constant: Opcode = Opcode::new(Arch::Hsail, $number);
            )*

            /// Every opcode, in the order of their numbers in BRIG.
            pub fn all() -> impl ExactSizeIterator<Item = Opcode> {
                [$($constant),*].into_iter()
            }
        }

        /// A function for each opcode, which takes the modifiers and then the operands in the order of
        /// the text.
        ///
        /// A [`Type`](crate::Type) or a pair of them serves as the modifiers. The `vN` modifier follows from
        /// the operands. Nothing is checked until the instruction is printed or its module is finished.
        ///
        /// ```
        /// use mc_core::{InstPrinter, PrintContext};
        /// use target_hsail::reg::{d, s};
        /// use target_hsail::modifiers::{Modifiers, Segment};
        /// use target_hsail::{Address, Subtarget, Type, build};
        ///
        /// let global = Modifiers::new(Type::F32).with_segment(Segment::Global);
        /// let load = build::ld(global, [s(0), s(1)], Address::register(d(2)).with_offset(8));
        /// let sum = build::add(Type::F32, s(0), s(1), 1.5f32);
        /// let text = |inst| Subtarget::default().text(inst, &PrintContext::default());
        /// assert_eq!(text(&load)?, "ld_v2_global_f32\t($s0, $s1), [$d2+8];");
        /// assert_eq!(text(&sum)?, "add_f32\t$s0, $s1, 0F3fc00000;");
        /// # Ok::<(), mc_core::PrintError>(())
        /// ```
        pub mod build {
            use mc_core::{MCInst, Reg, SymbolId};

            use crate::builder::Draft;
            pub use crate::builder::{FunctionBuilder, ModuleBuilder};
            use crate::isa::slot;
            use crate::modifiers::Modifiers;
            use crate::{Address, Value};
            $(
                #[doc = concat!("`", stringify!($mnemonic), "`")]
                #[inline]
                pub fn $mnemonic(modifiers: impl Into<Modifiers>, $($name: argument!($slot)),*) -> MCInst {
                    let draft = Draft::new(super::op::$constant, modifiers.into());
                    $(let draft = pass!(draft, $slot, $name);)*
                    draft.finish()
                }
            )*
        }
    };
}
