//! MIPS for the disassembler. Code may switch between the standard encoding and microMIPS at a symbol.

mod encoding;
mod header;
mod relocation;
mod shape;
mod source;
mod stubs;
mod trace;

use std::sync::Arc;

use mc_core::{Endian, InstPrinter, InstrInfo};
use mc_disasm::Result;
use mc_disasm::machine::{self, Image, Machine, Setting, Sink, Stub, Tracer};
use mc_disasm::shape::Shapes;
use mc_object::elf::read::{Elf, Symbol};

use self::encoding::Encoding;
use crate::{Abi, PrintOptions, Subtarget, elf};

const STANDARD: Setting = 0;
const MICROMIPS: Setting = 1;

const EF_MIPS_MICROMIPS: u32 = 0x0200_0000;

pub struct Disassembler {
    /// By setting. Without microMIPS code, both are the standard one.
    encodings: [Arc<Encoding>; 2],
    /// The setting of code that no symbol leads.
    default: Setting,
    /// Whether symbols say which encoding their code has.
    is_marked: bool,
    /// From the options.
    gp: Option<u64>,
    stubs: Vec<Stub>,
}

impl Disassembler {
    /// `wants_micromips` is what the flags say, if anything. It holds for code that no symbol marks.
    pub fn new(
        subtarget: Subtarget,
        wants_micromips: Option<bool>,
        options: PrintOptions,
        file: Option<&Elf<'_>>,
        gp: Option<u64>,
    ) -> Result<Self> {
        let stubs = file.map(stubs::find).unwrap_or_default();
        let has_marks = file.is_some_and(|file| file.symbols.iter().any(is_micromips))
            || stubs.iter().any(|stub| is_micromips(&stub.symbol));
        let is_announced = file.is_some_and(|file| file.flags & EF_MIPS_MICROMIPS != 0);
        let default = if wants_micromips.unwrap_or(is_announced) { MICROMIPS } else { STANDARD };
        // In a stripped program only the entry point has a symbol, and that must not outweigh the flags.
        let is_bare = file.is_some_and(|file| file.is_stripped && file.dynamic.symbols.is_empty());
        let flags_decide = wants_micromips.is_some();
        let trusts_marks = has_marks && !(is_bare && flags_decide);
        let is_marked = trusts_marks || (is_announced && !flags_decide);
        let standard = Encoding::shared(subtarget.with_features("-micromips")?, options);
        let micromips = match subtarget.with_features("+micromips") {
            Ok(subtarget) if is_marked || default == MICROMIPS => Encoding::shared(subtarget, options),
            _ => standard.clone(),
        };
        Ok(Self { encodings: [standard, micromips], default, is_marked, gp, stubs })
    }

    pub fn subtarget(&self) -> &Subtarget {
        &self.encodings[STANDARD].subtarget
    }

    pub fn has_micromips(&self) -> bool {
        !Arc::ptr_eq(&self.encodings[STANDARD], &self.encodings[MICROMIPS])
    }

    /// The setting of the code after `symbol`.
    pub fn setting(&self, symbol: Option<&Symbol<'_>>) -> Setting {
        match symbol.filter(|symbol| self.is_marked && symbol.kind != Symbol::OBJECT) {
            _ if !self.has_micromips() => STANDARD,
            Some(symbol) if is_micromips(symbol) => MICROMIPS,
            Some(_) => STANDARD,
            None => self.default,
        }
    }

    #[inline(always)]
    fn encoding(&self, setting: Setting) -> &Encoding {
        &self.encodings[setting & 1]
    }
}

pub fn is_micromips(symbol: &Symbol<'_>) -> bool {
    symbol.other & 0xc0 == Symbol::MICROMIPS
}

impl Machine for Disassembler {
    const COMMENT: &'static str = "#";

    #[inline(always)]
    fn info(&self, setting: Setting) -> &impl InstrInfo {
        &self.encoding(setting).subtarget
    }

    #[inline(always)]
    fn printer(&self, setting: Setting) -> &impl InstPrinter {
        &self.encoding(setting).printer
    }

    fn endian(&self) -> Endian {
        self.subtarget().endian()
    }

    fn address_bits(&self) -> u32 {
        if self.subtarget().abi() == Abi::N64 { 64 } else { 32 }
    }

    #[inline]
    fn scan(&self, code: &[u8], symbol: Option<&Symbol<'_>>, sink: &mut impl Sink) -> Result {
        let setting = self.setting(symbol);
        let encoding = self.encoding(setting);
        machine::scan_with(&encoding.decoder, code, setting, |bytes| encoding.advice(bytes), sink)
    }

    fn boundary(&self, code: &[u8], symbol: Option<&Symbol<'_>>, wanted: usize) -> usize {
        match self.setting(symbol) {
            STANDARD => wanted.next_multiple_of(4).min(code.len()),
            _ => machine::boundary_by_scan(self, code, symbol, wanted),
        }
    }

    fn relocation_names(&self, kind: u32) -> Vec<String> {
        elf::relocation_names(kind)
    }

    fn shapes(&self) -> Option<&impl Shapes> {
        Some(self.encoding(STANDARD))
    }

    fn has_shapes(&self, symbol: Option<&Symbol<'_>>) -> bool {
        self.setting(symbol) == STANDARD
    }

    fn tracer<'a>(&'a self, image: &'a Image<'a>) -> Option<Box<dyn Tracer + 'a>> {
        Some(Box::new(trace::Layout::new(self, image)))
    }

    fn stubs(&self) -> &[Stub] {
        &self.stubs
    }
}
