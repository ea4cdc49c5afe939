//! NVPTX in the tools.

use mc_core::{Arch, Diagnostics};

use super::Target;
use crate::asm::AsmJob;
use crate::dis::DisJob;
use crate::failure::{Failure, Result};
use crate::files::Output;

pub struct Nvptx;

impl Target for Nvptx {
    fn arch(&self) -> Arch {
        Arch::Nvptx
    }

    fn triples(&self) -> &'static [&'static str] {
        &["nvptx", "nvptx64"]
    }

    fn ending(&self) -> Option<&'static str> {
        Some("ptx")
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
