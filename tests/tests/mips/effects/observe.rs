//! Finding what an instruction writes and reads: it runs from a random state, and then again with each register flipped.

use std::collections::BTreeSet;

use mc_core::{Endian, InstFlags, InstPrinter, InstrInfo, PrintContext};
use mc_tests::squeeze;
use target_mips::{feature, op};

use super::cases::{Case, cases, value};
use super::machine::{self, Bits, CELLS, DATA, Machine, Request, Run, stub_address};

/// How many random states each instruction runs from.
const TRIALS: usize = 8;

const LOW_WORD: u64 = u32::MAX as u64;

/// Where a register lies. An accumulator has two such parts.
struct Part {
    name: String,
    bits: Bits,
}

fn parts(machine: &Machine) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut add = |name: &str, cell, mask| parts.push(Part { name: name.into(), bits: Bits { cell, mask } });
    let whole = if machine.is_64() { u64::MAX } else { LOW_WORD };
    for number in (1..26).chain(28..32) {
        let name = match number {
            28.. => ["$gp", "$sp", "$fp", "$ra"][number - 28].to_owned(),
            _ => format!("${number}"),
        };
        add(&name, machine::GENERAL + number, whole);
    }
    if machine.float_bits != 0 {
        for number in 0..32 {
            let cell = machine::FLOAT + 2 * number;
            add(&format!("$f{number}"), cell, if machine.float_bits == 32 { LOW_WORD } else { u64::MAX });
            if machine.float_bits == 128 {
                add(&format!("$w{number}"), cell + 1, u64::MAX);
            }
        }
        // Flush to zero, the flags, and the rounding mode. The other bits would raise exceptions.
        add("$fcsr", machine::FCSR, 0x0100_007f);
    }
    if machine.float_bits != 0 && !machine.has(feature::R6) {
        for (number, bit) in [23, 25, 26, 27, 28, 29, 30, 31].into_iter().enumerate() {
            add(&format!("$fcc{number}"), machine::FCSR, 1 << bit);
        }
    }
    if machine.float_bits == 128 {
        add("$msacsr", machine::MSACSR, 0x0100_007f);
    }
    if machine.accumulators() != 0 {
        add("$hi", machine::HI_LO, whole);
        add("$lo", machine::HI_LO + 1, whole);
    }
    if machine.accumulators() > 1 {
        for half in 2..8 {
            add(&format!("$ac{}", half / 2), machine::HI_LO + half, LOW_WORD);
        }
        add("$dspcontrol", machine::DSP_CONTROL, 0x0fff_7fbf);
    }
    parts
}

/// Each byte of the state that loads and stores may reach, with its address.
fn memory_bytes(endian: Endian) -> Vec<(u64, Bits)> {
    let byte = |offset: usize| {
        let place = if endian == Endian::Big { 7 - offset % 8 } else { offset % 8 };
        (DATA + offset as u64, Bits { cell: offset / 8, mask: 0xff << (8 * place) })
    };
    (8 * (machine::FELL_THROUGH + 1)..8 * CELLS).map(byte).collect()
}

/// The flips are none, then one for each part, and for a load one for each byte of memory.
fn request(
    stub: usize,
    case: &Case,
    parts: &[Part],
    bytes: &[(u64, Bits)],
    rng: &mut fastrand::Rng,
) -> Request {
    let mut state = [0; CELLS];
    let mut flips = vec![Bits::default()];
    for Part { bits, .. } in parts {
        let pin = case.pins.iter().find(|pin| machine::GENERAL + pin.register as usize == bits.cell);
        let start = pin.map_or_else(|| value(rng), |pin| pin.value) & bits.mask;
        let to_another = (start ^ value(rng)) & bits.mask;
        let flip = if to_another == 0 { bits.mask } else { to_another };
        state[bits.cell] |= start;
        flips.push(Bits { cell: bits.cell, mask: pin.map_or(flip, |pin| pin.flip) });
    }
    state[machine::FELL_THROUGH + 1..].fill_with(|| rng.u64(..));
    flips.extend(bytes.iter().map(|(_, bits)| bits));
    Request { stub, state, flips }
}

/// What the runs of one instruction have shown.
struct Observation {
    has_run: bool,
    /// The bits that some run inverted.
    changed: [u64; CELLS],
    /// The bits that kept a trace of their own register's old value.
    survived: [u64; CELLS],
    /// The parts whose values reached something else.
    reached_others: BTreeSet<usize>,
    /// The addresses of the bytes that were written, or whose values mattered.
    touched: BTreeSet<u64>,
}

impl Observation {
    fn new() -> Self {
        Self {
            has_run: false,
            changed: [0; CELLS],
            survived: [0; CELLS],
            reached_others: BTreeSet::new(),
            touched: BTreeSet::new(),
        }
    }

    fn add_registers(&mut self, request: &Request, runs: &[Run], parts: &[Part]) {
        self.has_run |= runs[0].is_some();
        for bits in runs.iter().flatten().flatten() {
            self.changed[bits.cell] |= bits.mask;
        }
        for (place, part) in parts.iter().enumerate() {
            let flip = request.flips[1 + place];
            match (&runs[0], &runs[1 + place]) {
                (None, None) => {}
                (Some(plain), Some(flipped)) if plain == flipped => self.survived[flip.cell] |= flip.mask,
                (Some(plain), Some(flipped)) => {
                    // How the two resulting states differ.
                    let mut difference = [0; CELLS];
                    for bits in plain.iter().chain(flipped).chain([&flip]) {
                        difference[bits.cell] ^= bits.mask;
                    }
                    self.survived[flip.cell] |= difference[flip.cell] & part.bits.mask;
                    difference[flip.cell] &= !part.bits.mask;
                    if difference != [0; CELLS] {
                        self.reached_others.insert(place);
                    }
                }
                _ => _ = self.reached_others.insert(place),
            }
        }
    }

    /// `flipped` has a run for each of `bytes` if the instruction loads.
    fn add_memory(&mut self, plain: &Run, flipped: &[Run], bytes: &[(u64, Bits)]) {
        let Some(inverted) = plain else { return };
        for (place, (address, byte)) in bytes.iter().enumerate() {
            let is_written = inverted.iter().any(|bits| bits.cell == byte.cell && bits.mask & byte.mask != 0);
            if is_written || flipped.get(place).is_some_and(|run| run != plain) {
                self.touched.insert(*address);
            }
        }
    }

    /// The names of the registers that changed, and of those that mattered.
    fn registers(&self, parts: &[Part]) -> [String; 2] {
        let changed_bits = |part: &Part| self.changed[part.bits.cell] & part.bits.mask;
        let mut changed: Vec<&str> =
            parts.iter().filter(|part| changed_bits(part) != 0).map(|part| part.name.as_str()).collect();
        let mut mattered = Vec::new();
        for (place, part) in parts.iter().enumerate() {
            let mut survived = self.survived[part.bits.cell] & part.bits.mask;
            // A result of 32 bits leaves the upper half unpredictable. QEMU happens to keep it.
            if part.bits.cell < machine::GENERAL && changed_bits(part) <= LOW_WORD {
                survived &= LOW_WORD;
            }
            let is_partly_kept = survived != 0 && changed.contains(&part.name.as_str());
            if is_partly_kept || self.reached_others.contains(&place) {
                mattered.push(part.name.as_str());
            }
        }
        changed.dedup();
        mattered.dedup();
        [changed.join(" "), mattered.join(" ")]
    }

    /// The instruction's address, the values of its base and index, and the bytes that it touched.
    fn access(&self, stub: usize, case: &Case) -> Option<String> {
        // QEMU 7.2 stores only half of each register of a list.
        if [op::SWM32, op::SWM16, op::SWM16_R6].contains(&case.inst.opcode()) {
            return None;
        }
        let start = *self.touched.first()?;
        let end = *self.touched.last()? + 1;
        assert_eq!(self.touched.len() as u64, end - start, "{:?} left a gap", case.inst);
        let pins: String = case.pins.iter().map(|pin| format!(" {}={:x}", pin.register, pin.value)).collect();
        Some(format!("{:x}{pins} {start:x}..{end:x}", stub_address(stub)))
    }
}

/// A line for each case that `machine` can run.
pub fn observe(machine: &Machine) -> String {
    let subtarget = machine.subtarget();
    let cases = cases(machine);
    let parts = parts(machine);
    let bytes = memory_bytes(subtarget.endian());
    let mut rng = fastrand::Rng::with_seed(17);
    let mut requests = Vec::new();
    for (stub, case) in cases.iter().enumerate() {
        let loads = subtarget.flags(&case.inst).contains(InstFlags::MAY_LOAD);
        for _ in 0..TRIALS {
            requests.push(request(stub, case, &parts, if loads { &bytes } else { &[] }, &mut rng));
        }
    }
    let insts: Vec<_> = cases.iter().map(|case| case.inst.clone()).collect();
    let answers = machine.run(&insts, &requests);

    let mut observations: Vec<_> = cases.iter().map(|_| Observation::new()).collect();
    for (request, runs) in requests.iter().zip(&answers) {
        let observation = &mut observations[request.stub];
        observation.add_registers(request, runs, &parts);
        observation.add_memory(&runs[0], &runs[1 + parts.len()..], &bytes);
    }

    let printer = subtarget.printer();
    let mut lines = String::new();
    for (stub, (case, observation)) in cases.iter().zip(&observations).enumerate() {
        if !observation.has_run {
            continue;
        }
        let word = subtarget.encode_word(&case.inst).unwrap();
        let text = squeeze(&printer.text(&case.inst, &PrintContext::default()).unwrap());
        let [changed, mattered] = observation.registers(&parts);
        lines += &format!("{word:08x} {text}|{changed}|{mattered}");
        if let Some(access) = observation.access(stub, case) {
            lines += &format!("|{access}");
        }
        lines += "\n";
    }
    lines
}
