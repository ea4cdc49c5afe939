//! R600 in the tools.

use mc_core::{Arch, Diagnostics};

use super::Target;
use crate::asm::AsmJob;
use crate::dis::DisJob;
use crate::failure::{Failure, Result};
use crate::files::Output;

pub struct R600;

impl Target for R600 {
    fn arch(&self) -> Arch {
        Arch::R600
    }

    fn triples(&self) -> &'static [&'static str] {
        &["r600"]
    }

    fn ending(&self) -> Option<&'static str> {
        None
    }

    fn help(&self) -> String {
        String::new()
    }

    fn assemble(&self, _: &AsmJob<'_>, _: &mut Diagnostics) -> Result<Vec<u8>> {
        Err(Failure::Usage("this target is not connected yet".into()))
    }

    fn disassemble(&self, _: &DisJob<'_>, _: &mut Output, _: &mut Diagnostics) -> Result {
        Err(Failure::Usage("this target is not connected yet".into()))
    }
}
