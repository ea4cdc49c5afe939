//! A QEMU processor that runs single instructions, by way of `data/mips/runner.s`.

use mc_core::{CodeBuf, Context, Encoder, Endian, Features, InstParser, MCInst, SubtargetInfo};
use mc_tests::Scratch;
use target_mips::{Abi, Subtarget, build, feature, reg};

// A state is an array of cells of 64 bits. These are the first cells of its parts.
/// Two cells for each register. The second is the upper half of MSA's vector.
pub const FLOAT: usize = 0;
pub const GENERAL: usize = FLOAT + 64;
/// Two cells for each accumulator.
pub const HI_LO: usize = GENERAL + 32;
pub const FCSR: usize = HI_LO + 8;
pub const MSACSR: usize = FCSR + 1;
pub const DSP_CONTROL: usize = MSACSR + 1;
/// It changes when control falls through to the next instruction.
pub const FELL_THROUGH: usize = MEMORY;
pub const MEMORY: usize = DSP_CONTROL + 2;
pub const CELLS: usize = MEMORY + 18;

/// The address of the first stub, which is an instruction with what follows it.
const STUBS: u64 = 0x40_0000;
const STUB_BYTES: usize = 32;
/// Where in its stub a branch leads. The instruction before that sets `FELL_THROUGH`.
pub const LANDING: u64 = 16;
/// The address of the state that an instruction works on.
pub const DATA: u64 = 0x48_0000;

/// Bits of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub cell: usize,
    pub mask: u64,
}

/// An instruction is to run from `state`, once for each of `flips`, with those bits inverted.
pub struct Request {
    pub stub: usize,
    pub state: [u64; CELLS],
    pub flips: Vec<Bits>,
}

/// The bits that a run inverted; `None` if it raised an exception.
pub type Run = Option<Vec<Bits>>;

/// A processor, as each program calls it.
pub struct Machine {
    pub name: &'static str,
    pub triple: &'static str,
    /// The CPU, and features after commas.
    pub ours: &'static str,
    pub gnu: &'static str,
    pub qemu: &'static str,
    /// The width of a floating-point or vector register; 0 without an FPU.
    pub float_bits: u8,
    /// Only the opcodes that need one of these are run, as other machines run the rest.
    pub only: Option<Features>,
}

pub fn stub_address(stub: usize) -> u64 {
    STUBS + (stub * STUB_BYTES) as u64
}

impl Machine {
    pub fn subtarget(&self) -> Subtarget {
        let (level, features) = self.ours.split_once(',').unwrap_or((self.ours, ""));
        Subtarget::new(self.triple).unwrap().with_cpu(level).unwrap().with_features(features).unwrap()
    }

    pub fn has(&self, features: Features) -> bool {
        self.subtarget().features().contains(features)
    }

    pub fn is_64(&self) -> bool {
        self.subtarget().abi() == Abi::N64
    }

    pub fn accumulators(&self) -> usize {
        match () {
            () if self.has(feature::DSP) => 4,
            () if self.has(feature::R6) => 0,
            () => 1,
        }
    }

    fn stub(&self, inst: &MCInst) -> Vec<u8> {
        let subtarget = self.subtarget();
        let parsed = |text| subtarget.parse(text, &mut Context::new()).unwrap();
        let mut code = CodeBuf::new();
        subtarget.encode(inst, &mut code).unwrap();
        while code.bytes.len() < LANDING as usize - 4 {
            let nop = if code.bytes.len().is_multiple_of(4) { build::nop() } else { parsed("move16 $0, $0") };
            subtarget.encode(&nop, &mut code).unwrap();
        }
        subtarget.encode(&build::sw(reg::K0, 8 * FELL_THROUGH as i32, reg::K0), &mut code).unwrap();
        let back = if self.has(feature::R6 | feature::MICROMIPS) {
            build::jrc16_r6(reg::K1)
        } else {
            build::jr(reg::K1)
        };
        subtarget.encode(&back, &mut code).unwrap();
        code.bytes.resize(STUB_BYTES, 0);
        code.bytes
    }

    fn build(&self, insts: &[MCInst], scratch: &Scratch) {
        let is_big = self.subtarget().endian() == Endian::Big;
        let numbers = [
            ("IS_64", usize::from(self.is_64())),
            ("IS_BIG", usize::from(is_big)),
            ("FLOAT_BITS", self.float_bits.into()),
            ("ACCUMULATORS", self.accumulators()),
            ("DATA", DATA as usize),
            ("FLOAT", 8 * FLOAT),
            ("GENERAL", 8 * GENERAL),
            ("HI_LO", 8 * HI_LO),
            ("FCSR", 8 * FCSR),
            ("MSACSR", 8 * MSACSR),
            ("DSP_CONTROL", 8 * DSP_CONTROL),
            ("MEMORY", 8 * MEMORY),
            ("STATE_BYTES", 8 * CELLS),
        ];
        let definitions = numbers.map(|(name, value)| format!("--defsym {name}={value}")).join(" ");
        scratch.write("stubs.bin", insts.iter().flat_map(|inst| self.stub(inst)).collect::<Vec<u8>>());

        let order = if is_big { "-EB" } else { "-EL" };
        let source = std::fs::read(mc_tests::data("mips/runner.s")).unwrap();
        let flags = format!("-W {order} {} {definitions} -o t.o", self.gnu);
        scratch.run("mips-linux-gnu-as", &flags, source).bytes();
        let emulation =
            format!("elf{}{}tsmip", if self.is_64() { 64 } else { 32 }, if is_big { 'b' } else { 'l' });
        let places = format!("-Ttext-segment=0x300000 -Ttext={STUBS:#x} -Tbss={DATA:#x}");
        scratch.run("mips-linux-gnu-ld", &format!("-m {emulation} {places} t.o -o t"), "").bytes();
    }

    /// For each request, a run for each of its flips. Stub `n` holds `insts[n]`.
    pub fn run(&self, insts: &[MCInst], requests: &[Request]) -> Vec<Vec<Run>> {
        let scratch = Scratch::new();
        self.build(insts, &scratch);

        let endian = self.subtarget().endian();
        let is_micro = self.has(feature::MICROMIPS);
        let mut input = Vec::new();
        for request in requests {
            endian.append(stub_address(request.stub) | u64::from(is_micro), 4, &mut input);
            endian.append(request.flips.len() as u64, 4, &mut input);
            for cell in request.state {
                endian.append(cell, 8, &mut input);
            }
            for flip in &request.flips {
                endian.append(8 * flip.cell as u64, 4, &mut input);
                endian.append(flip.mask, 8, &mut input);
            }
        }
        let qemu = format!("qemu-{}", self.triple);
        let output = scratch.run(qemu, &format!("-cpu {} t", self.qemu), input).bytes();

        let mut rest = &output[..];
        let mut take = |size: usize| endian.read(rest.split_off(..size).unwrap());
        let mut next_run = || {
            let mut inverted = Vec::new();
            loop {
                match take(4) as i32 {
                    -1 => return Some(inverted),
                    -2 => return None,
                    offset => inverted.push(Bits { cell: offset as usize / 8, mask: take(8) }),
                }
            }
        };
        requests.iter().map(|request| request.flips.iter().map(|_| next_run()).collect()).collect()
    }
}
