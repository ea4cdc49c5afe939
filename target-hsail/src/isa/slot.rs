//! The operands that rows are made of.

use mc_core::{OperandInfo, OperandKind, Role};

use crate::Type;

/// What may stand in an operand position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A register that is written.
    Dest,
    /// A register, a constant or `WAVESIZE`.
    Source,
    Register,
    RegisterOrConstant,
    Constant,
    /// A constant below this.
    Below(u8),
    Address,
    Label,
    Labels,
    Function,
    Functions,
    Outputs,
    Inputs,
    Signature,
    Fbarrier,
    FbarrierOrRegister,
}

/// Which type an operand has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeOf {
    First,
    Second,
    Coordinates,
    /// `b1`, or for a packed instruction the unsigned type of its shape.
    Condition,
    Always(Type),
}

/// How many values an operand has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    One,
    /// As many as `v2`, `v3` or `v4` says.
    Vector,
    /// As many as the geometry has dimensions.
    Coordinates,
    /// As many separate operands as the atomic operation takes.
    Operation,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub kind: Kind,
    pub ty: TypeOf,
    pub count: Count,
}

macro_rules! slots {
    ($($name:ident $kind:expr, $ty:expr, $count:ident;)*) => {$(
        #[allow(non_upper_case_globals)]
        pub(crate) const $name: Slot = { use {Kind::*, TypeOf::*}; Slot { kind: $kind, ty: $ty, count: Count::$count } };
    )*};
}

#[rustfmt::skip]
slots! {
    Dest      Dest,               First,              One;
    Dests     Dest,               First,              Vector;
    Src       Source,             First,              One;
    Srcs      Source,             First,              Vector;
    Src2      Source,             Second,             One;
    Srcs2     Source,             Second,             Vector;
    SrcU32    Source,             Always(Type::U32),  One;
    SrcB1     Source,             Always(Type::B1),   One;
    Cond      Source,             Condition,          One;
    Coords    Source,             Coordinates,        Coordinates;
    Operands  Source,             First,              Operation;
    Pointer   Register,           First,              One;
    Handle    Register,           Second,             One;
    Sampler   Register,           Always(Type::Samp), One;
    Classes   RegisterOrConstant, Always(Type::U32),  One;
    Mask      Constant,           Always(Type::U32),  One;
    Axis      Below(3),           Always(Type::U32),  One;
    Quarter   Below(4),           Always(Type::U32),  One;
    Addr      Address,            First,              One;
    Target    Label,              Always(Type::U32),  One;
    Targets   Labels,             Always(Type::U32),  One;
    Callee    Function,           Always(Type::U32),  One;
    Callees   Functions,          Always(Type::U32),  One;
    Outs      Outputs,            Always(Type::U32),  One;
    Ins       Inputs,             Always(Type::U32),  One;
    Prototype Signature,          Always(Type::U32),  One;
    FbarName  Fbarrier,           Always(Type::U32),  One;
    Fbar      FbarrierOrRegister, Always(Type::U32),  One;
}

/// The three operands that an address takes in an `MCInst`.
pub(crate) const ADDRESS_PARTS: [OperandInfo; 3] = [
    OperandInfo::new("variable", OperandKind::Symbol).with_role(Role::Variable),
    OperandInfo::new("base", OperandKind::Register).with_role(Role::Base),
    OperandInfo::new("offset", OperandKind::Immediate).with_role(Role::Offset),
];

impl Kind {
    pub const fn is_list(self) -> bool {
        matches!(self, Self::Labels | Self::Functions | Self::Outputs | Self::Inputs)
    }

    pub const fn takes_registers(self) -> bool {
        use Kind::*;
        matches!(self, Dest | Source | Register | RegisterOrConstant | FbarrierOrRegister)
    }

    /// What a list is written between.
    pub const fn brackets(self) -> [u8; 2] {
        if matches!(self, Self::Outputs | Self::Inputs) { *b"()" } else { *b"[]" }
    }

    /// Whether the operand follows the one before it without a comma.
    pub const fn stands_alone(self) -> bool {
        self.is_list() || matches!(self, Self::Signature)
    }

    /// What descriptors say about such an operand. An address has [`ADDRESS_PARTS`] instead.
    pub const fn info(self, name: &'static str) -> OperandInfo {
        let symbol = OperandInfo::new(name, OperandKind::Symbol);
        match self {
            Self::Dest => OperandInfo::new(name, OperandKind::Register).written(),
            Self::Register => OperandInfo::new(name, OperandKind::Register),
            Self::Constant | Self::Below(_) => OperandInfo::new(name, OperandKind::Immediate),
            Self::Source | Self::RegisterOrConstant | Self::FbarrierOrRegister | Self::Address => {
                OperandInfo::new(name, OperandKind::Any)
            }
            Self::Label | Self::Labels | Self::Function | Self::Functions => symbol.with_role(Role::Target),
            Self::Outputs => symbol.written(),
            Self::Inputs | Self::Signature | Self::Fbarrier => symbol,
        }
    }
}
