//! A number for each inline operand, laid out for a vector unit.

pub(crate) use mc_core::kit::Lanes;
