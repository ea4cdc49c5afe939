//! `--source`.

use mc_object::elf::read::Elf;
use mc_tests::{Scratch, tool};

use crate::with_program;

#[test]
fn source_gives_any_bytes_back() {
    let (scratch, mut rng) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let bytes: Vec<u8> =
        std::iter::repeat_with(|| if rng.bool() { rng.u8(..) } else { 0 }).take(20_003).collect();
    for flags in [
        "-triple=mips -mcpu=mips1",
        "-triple=mipsel -mcpu=mips3",
        "-triple=mipsisa64r6",
        "-triple=mipsel -mcpu=mips32r3 -mattr=+micromips",
        "-triple=mipsisa32r6 -mattr=+micromips",
        "-triple=mips64 -mcpu=mips64r5 -mattr=+msa,+dspr2,+mt,+eva,+virt",
        "-triple=mips -mcpu=mips32r2 --base=0x8fffe000",
    ] {
        let source = tool!(scratch, format!("mc-dis {flags} --input=raw --source"), &bytes).bytes();
        assert!(tool!(scratch, format!("mc-asm {flags} -filetype=bin"), source).bytes() == bytes, "{flags}");
    }
}

#[test]
fn source_keeps_links_and_significant_addresses() {
    let scratch = Scratch::new();
    let source = ".section .notes,\"ao\",@progbits,f\n.word f\n.section .text.f,\"ax\"\n.globl f, g\ng: nop\nf: nop\n.addrsig\n.addrsig_sym f";
    let first = tool!(scratch, "mc-asm -triple=mips -filetype=obj", source).bytes();
    let again =
        tool!(scratch, "mc-asm -triple=mips -filetype=obj", tool!(scratch, "mc-dis --source", first).bytes())
            .bytes();
    let elf = Elf::parse(&again).unwrap();
    assert_eq!(elf.sections[elf.section(".notes").unwrap().link].name, b".text.f");
    let significant =
        elf.section(".llvm_addrsig").unwrap().data.iter().map(|index| elf.symbols[usize::from(*index)].name);
    assert_eq!(significant.collect::<Vec<_>>(), [b"f"]);
}

#[test]
#[ignore = "needs mips-linux-gnu-g++, clang++-22 and qemu-user"]
fn a_program_runs_after_disassembly_and_assembly() {
    let scratch = with_program();
    let compilers = [
        ("mips-linux-gnu-g++", "-O2 -g -fPIC -ffunction-sections"),
        ("mips-linux-gnu-g++", "-O1 -fno-pic"),
        ("clang++-22", "--target=mips-linux-gnu -O2 -g -fPIC"),
    ];
    for (compiler, flags) in compilers {
        scratch.run(compiler, &format!("{flags} -c shapes.cpp -o first.o"), "").bytes();
        tool!(scratch, "mc-dis --source first.o -o again.s", "").bytes();
        tool!(scratch, "mc-asm -triple=mips --fatal-warnings again.s -o again.o", "").bytes();
        let [first, again] = ["first", "again"].map(|name| {
            scratch
                .run("mips-linux-gnu-g++", &format!("-no-pie -Wl,--gc-sections {name}.o -o {name}"), "")
                .bytes();
            let ran = scratch.run("qemu-mips", &format!("-L /usr/mips-linux-gnu {name}"), "");
            (ran.status, String::from_utf8(ran.stdout).unwrap())
        });
        assert!(first.0 == Some(7) && first.1.contains("caught 15 after 167"), "{first:?}");
        assert_eq!(first, again, "{compiler} {flags}");
    }
}

#[test]
#[ignore = "needs mips-linux-gnu-g++"]
fn micromips_links_to_the_same_code_after_disassembly_and_assembly() {
    let scratch = with_program();
    scratch.run("mips-linux-gnu-g++", "-O2 -fPIC -mmicromips -c shapes.cpp -o first.o", "").bytes();
    tool!(scratch, "mc-dis --source first.o -o again.s", "").bytes();
    tool!(scratch, "mc-asm -triple=mips --fatal-warnings again.s -o again.o", "").bytes();
    let [first, again] = ["first", "again"].map(|name| {
        scratch
            .run("mips-linux-gnu-g++", &format!("-no-pie -Wl,--build-id=none {name}.o -o {name}"), "")
            .bytes();
        scratch
            .run(
                "mips-linux-gnu-objcopy",
                &format!("-O binary -j .text -j .got -j .rodata {name} {name}.bin"),
                "",
            )
            .bytes();
        scratch.read(&format!("{name}.bin"))
    });
    assert!(first.len() > 1000 && first == again);
}
