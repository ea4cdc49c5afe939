//! `--source` of random images and objects.

use std::collections::BTreeSet;

use fastrand::Rng;
use mc_core::{Endian, SubtargetInfo};
use mc_object::elf::read::{Elf, Home, Symbol};
use mc_tests::{Scratch, tool};
use target_mips::Subtarget;

const EXTENSIONS: &str = "+msa,+dspr3,+mt,+eva,+virt,+xpa,+crc,+ginv,+mips3d";

/// Random code in which many fields are 0 and many branches are short, so that they land on it.
fn image(rng: &mut Rng, endian: Endian, is_micromips: bool) -> Vec<u8> {
    let mut bytes = Vec::new();
    for _ in 0..1200 {
        let near = rng.i16(-40..40) as u32;
        let word = match rng.u8(..6) {
            0 => rng.u32(..) & 0xffff_0000 | near & 0xffff,
            1 => rng.u32(..) & 0xffe0_0000 | near & 0x1f_ffff,
            2 => rng.u32(..) & 0xfc00_0000 | near & 0x3ff_ffff,
            3 => rng.u32(..) & rng.u32(..) & 0x03ff_ffff,
            4 => rng.u32(..) & (rng.u32(..) | 0xfc00_0000),
            _ => rng.u32(..),
        };
        if is_micromips {
            endian.append((word >> 16).into(), 2, &mut bytes);
            endian.append((word & 0xffff).into(), 2, &mut bytes);
        } else {
            endian.append(word.into(), 4, &mut bytes);
        }
    }
    bytes.truncate(bytes.len() - rng.usize(..4));
    bytes
}

/// The flags of each different instruction set, in both encodings.
fn instruction_sets() -> Vec<String> {
    let mut seen = Vec::new();
    let mut all = Vec::new();
    for cpu in Subtarget::cpus() {
        let subtarget = Subtarget::new("mips").unwrap().with_cpu(cpu).unwrap();
        if seen.contains(&subtarget.features()) {
            continue;
        }
        seen.push(subtarget.features());
        all.push(format!("-mcpu={cpu}"));
        if cpu.starts_with("mips") && cpu.contains('r') {
            all.push(format!("-mcpu={cpu} -mattr=+micromips"));
            all.push(format!("-mcpu={cpu} -mattr={EXTENSIONS}"));
            all.push(format!("-mcpu={cpu} -mattr=+micromips,{EXTENSIONS}"));
        }
    }
    all
}

fn seed() -> u64 {
    std::env::var("MC_SEED").map_or(1, |seed| seed.parse().unwrap())
}

/// The flags in the first line of MIPS source.
pub fn flags_of(source: &str) -> &str {
    source.lines().next().unwrap().strip_prefix("# Assemble with ").unwrap()
}

#[test]
fn any_image_comes_back_on_every_processor() {
    let scratch = Scratch::new();
    let mut rng = Rng::with_seed(seed());
    for set in instruction_sets() {
        let endian = if rng.bool() { Endian::Big } else { Endian::Little };
        let width = if set.contains("mips64") && rng.bool() { "64" } else { "" };
        let order = if endian == Endian::Little { "el" } else { "" };
        let bytes = image(&mut rng, endian, set.contains("micromips"));
        let base = rng.choice([0, 4, 0x0fff_f000, 0x8000_1004_u32]).unwrap();
        // Only in the standard encoding does an instruction surely start there.
        let skips = if set.contains("micromips") || rng.bool() { 0 } else { 4 };
        let command = format!(
            "mc-dis -triple=mips{width}{order} {set} --input=raw --source --base={base} --start={}",
            base + skips
        );
        let source = tool!(scratch, command, &bytes).text();
        assert!(source.matches("\n.L").count() > 3, "{command} has few labels");
        // The source says all that the assembler needs, and is the same at any address.
        let again = tool!(scratch, format!("mc-asm {} -filetype=bin", flags_of(&source)), &source);
        assert!(again.stdout == bytes[skips as usize..], "{command}: {}", again.stderr);
    }
}

#[test]
fn any_code_comes_back_in_an_object_with_labels_of_both_encodings() {
    let scratch = Scratch::new();
    let mut rng = Rng::with_seed(seed());
    for cpu in ["mips32r2", "mips32r5", "mips32r6", "mips64r3", "mips64r6"] {
        let mut source = format!(".module arch={cpu}\n.module micromips\n");
        for (index, piece) in image(&mut rng, Endian::Big, false).chunks(46).enumerate() {
            for label in [format!("a{index}"), format!("b{index}")].iter().take(rng.usize(1..3)) {
                let kind = rng.choice(["function", "notype", "notype", "object"]).unwrap();
                source += &format!(".type {label}, @{kind}\n{label}:\n");
            }
            source += if rng.bool() { ".set micromips\n.insn\n" } else { ".set nomicromips\n.insn\n" };
            source.extend(piece.iter().map(|byte| format!(".byte {byte}\n")));
        }
        let first = tool!(scratch, "mc-asm -triple=mips -filetype=obj", source).bytes();
        let source = tool!(scratch, "mc-dis --source", &first).text();
        let again = tool!(scratch, format!("mc-asm {} -filetype=obj", flags_of(&source)), source).bytes();
        assert!(contents(&first) == contents(&again), "{cpu}");
    }
}

#[test]
fn any_image_comes_back_on_every_r600_processor() {
    let scratch = Scratch::new();
    let mut rng = Rng::with_seed(seed());
    let shader = std::fs::read(crate::repository("samples/clamp.s")).unwrap();
    let code = tool!(scratch, "mc-asm -triple=r600 -filetype=bin", shader).bytes();
    for cpu in target_r600::Subtarget::cpus() {
        let mut bytes = Vec::new();
        for flips in [0, 1, 2, 4, 8, 16, 400] {
            let start = bytes.len();
            bytes.extend(&code);
            for _ in 0..flips {
                bytes[start + rng.usize(..code.len())] ^= 1 << rng.u8(..8);
            }
            bytes.resize(bytes.len().next_multiple_of(256), 0);
        }
        let source =
            tool!(scratch, format!("mc-dis -triple=r600 -mcpu={cpu} --input=raw --source"), &bytes).text();
        assert!(source.contains("\n.L"), "{cpu}");
        assert!(tool!(scratch, "mc-asm -triple=r600 -filetype=bin", source).bytes() == bytes, "{cpu}");
    }
}

/// A line for each section, named symbol and relocation of an object, apart from the registers that it uses.
pub fn contents(object: &[u8]) -> BTreeSet<String> {
    let elf = Elf::parse(object).unwrap();
    let place = |symbol: &Symbol<'_>| match symbol.home {
        Home::Section(index) => format!("{}+{}", elf.sections[index].name.escape_ascii(), symbol.value),
        home => format!("{home:?} {}", symbol.value),
    };
    let mut lines = BTreeSet::from([format!("flags {:#x}", elf.flags & !1)]);
    for symbol in elf.symbols.iter().filter(|symbol| symbol.kind != Symbol::SECTION) {
        let Symbol { size, kind, binding, other, .. } = symbol;
        let is_private = symbol.name.starts_with(b".L") || symbol.name.starts_with(b"$");
        if !is_private || *binding != 0 {
            lines.insert(format!(
                "{} at {}: {size} {kind} {binding} {other}",
                symbol.name.escape_ascii(),
                place(symbol)
            ));
        }
    }
    for section in elf.sections.iter().filter(|section| !section.is_table && section.size != 0) {
        let name = section.name.escape_ascii();
        let data = match section.name {
            b".reginfo" => &section.data[20..],
            b".MIPS.options" => &section.data[32..40],
            _ => section.data,
        };
        let group =
            section.group.map(|(signature, _)| elf.symbols[signature].name.escape_ascii().to_string());
        lines.insert(format!(
            "{name}: {:?} {:?} {group:?} {} {data:02x?}",
            section.kind, section.flags, section.size
        ));
        for (index, relocation) in section.relocations.iter().enumerate() {
            let symbol = relocation.symbol.map(|symbol| &elf.symbols[symbol]);
            let target = symbol.map(|symbol| match symbol.binding {
                0 => place(symbol),
                _ => symbol.name.escape_ascii().to_string(),
            });
            lines.insert(format!(
                "{name} {index}: {} {} {target:?} {:?}",
                relocation.offset, relocation.kind, relocation.addend
            ));
        }
    }
    lines
}

/// A name of bytes that mean something to an assembler or a terminal. `last` keeps it apart from others.
fn hostile_name(rng: &mut Rng, last: u8, is_text: bool) -> Vec<u8> {
    let pieces =
        ["\"", "\\", "\n", "\r", "\t", " ", "#", ";", ",", ":", "=", "/*", "//", "'", "@", "%hi(", "$"];
    let more =
        ["$sp", "1", ".", "+", "-", "\x1b[2J", "\x7f", "é", "\u{202e}", "\u{feff}", "\u{85}", "\\n", "a"];
    let mut name = Vec::new();
    for _ in 0..rng.usize(1..4) {
        match rng.u8(..5) {
            0 if !is_text => name.push(rng.u8(0x80..)),
            0 => name.push(rng.u8(1..0x80)),
            _ => name.extend(rng.choice(pieces.iter().chain(&more).collect::<Vec<_>>()).unwrap().bytes()),
        }
    }
    name.insert(if rng.bool() { name.len() } else { 0 }, last);
    name
}

const PLACEHOLDER: usize = 24;

/// An object whose sections, groups and symbols of each kind are called `names`.
fn object_with(scratch: &Scratch, triple: &str, names: &[Vec<u8>; 9]) -> Vec<u8> {
    let placeholders: [String; 9] =
        std::array::from_fn(|index| format!("name{index}{:x<1$}", "", PLACEHOLDER - 5));
    let [file, code, data, group, function, local, undefined, common, number] = &placeholders;
    let source = format!(
        ".file \"{file}\"\n.section {code},\"axG\",@progbits,{group},comdat\n.globl {function}, {number}\n\
         {function}: jal {undefined}\nlui $2, %hi({local})\naddiu $2, $2, %lo({local})\n\
         .section {data},\"aw\",@progbits\n.word {common}\n{local}: .word {function}\n.comm {common}, 4\n{number} = 5"
    );
    let mut object = tool!(scratch, format!("mc-asm -triple={triple} -filetype=obj"), source).bytes();
    for (placeholder, name) in placeholders.iter().zip(names) {
        while let Some(at) = object.windows(PLACEHOLDER).position(|bytes| bytes == placeholder.as_bytes()) {
            object[at..at + PLACEHOLDER].fill(0);
            object[at..at + name.len()].copy_from_slice(name);
        }
    }
    object
}

#[test]
fn names_of_any_bytes_come_back_or_are_refused() {
    let scratch = Scratch::new();
    let mut rng = Rng::with_seed(seed());
    for round in 0..90 {
        let names = std::array::from_fn(|index| hostile_name(&mut rng, b'A' + index as u8, round % 3 != 0));
        let first = object_with(&scratch, ["mips", "mips64el"][round % 2], &names);
        let listing = tool!(scratch, "mc-dis", &first).text();
        assert!(listing.chars().all(|c| !c.is_control() || "\t\n".contains(c)), "{listing:?}");

        let ran = tool!(scratch, "mc-dis --source", &first);
        // Only the file's name may be any bytes.
        if names[1..].iter().any(|name| str::from_utf8(name).is_err()) {
            assert!(
                ran.status == Some(1) && ran.stdout.is_empty() && ran.stderr.contains("not UTF-8"),
                "{ran:?}"
            );
            continue;
        }
        let source = ran.text();
        assert!(source.chars().all(|c| matches!(c, ' '..='~' | '\t' | '\n')), "{source:?}");
        let again = tool!(scratch, format!("mc-asm {} -filetype=obj", flags_of(&source)), &source).bytes();
        assert_eq!(contents(&first), contents(&again), "{source}");
    }
}
