//! HSAIL 1.0.
#![allow(dead_code)]

mod field;
mod keywords;
mod modifiers;
pub mod reg;
mod types;

pub use keywords::{
    Addressing, AtomicOp, ChannelOrder, ChannelType, Compare, Control, Coordinates, DefaultRounding, Filter,
    Geometry, ImageQuery, MachineModel, MemoryOrder, MemoryScope, Packing, Profile, Rounding, SamplerQuery,
    Segment,
};
pub use modifiers::{Modifiers, Width};
pub use types::Type;
