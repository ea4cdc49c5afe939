//! Mistakes get a place and a fix.

use mc_core::Severity;
use target_mips::asm::{Assembler, Output};

use crate::support::{assemble, cpu};

fn first(level: &str, source: &str) -> (Severity, String) {
    let (_, diagnostics) =
        assemble(&Assembler::new(&cpu(level)), &source.replace("; ", "\n"), Output::Object);
    let [diagnostic] = diagnostics.as_slice() else {
        panic!("{source} must give one diagnostic:\n{diagnostics}")
    };
    let place = diagnostic.location.as_ref().unwrap();
    (diagnostic.severity, format!("{}:{} {}", place.line, place.column, diagnostic.message))
}

#[test]
fn errors_name_the_fix() {
    let cases = [
        ("mips32r2", "adiu $2, $4, 1", "1:1", "did you mean 'addiu'"),
        ("mips32", "seb $2, $4", "1:1", "needs mips32r2"),
        ("mips32r6", "movz $2, $4, $5", "1:1", "removed in mips32r6"),
        ("mips32r2", "daddu $2, $4, $5", "1:1", "needs mips64r2"),
        ("mips3", "c.eq.s $fcc1, $f0, $f2", "1:1", "needs mips4"),
        ("mips32r2", "sll $2, $4, 32", "1:13", "must be 0 to 31"),
        ("mips32r2", "sll $2, $4, $f2", "1:13", "a number here, as in 'sll rd, rt, sa'"),
        ("mips32r2", "addiu $8, $8, 70000", "1:15", "32767; 'addu'"),
        ("mips32r2", "lui $2, 0x10000", "1:9", "0 to 65535"),
        ("mips32r2", "ext $2, $4, 20, 20", "1:1", "at most 32"),
        ("mips32r2", "jalr $ra, $ra", "1:1", "different"),
        ("mips32r2", "lw $2", "1:1", "lw rt, offset(base)"),
        ("mips32r2", "move $2", "1:1", "move rd, rs"),
        ("mips32r2", "lw $2, 4($sp", "1:13", "expected ')'"),
        ("mips32r2", "addu $2, $zer0, $4", "1:10", "did you mean $zero"),
        ("mips32r2", "addu $2, $4, a1", "1:14", "write $a1"),
        ("mips32r2", "nop; lw $2, $t10", "2:1", "no register $t10"),
        ("mips64r2", "ld $4, 0($t4)", "1:10", "the n64 ABI has no register $t4"),
        ("mips32r2", "addiu $sp, $sp, \u{2212}8", "1:17", "write '-'"),
        ("mips32r2", "lui $4, %high(x)", "1:9", "did you mean '%hi'"),
        ("mips32r2", "addiu $4, $4, outside", "1:1", "%hi or %lo"),
        ("mips32r2", "li $4, outside", "1:1", "use la"),
        ("mips32r2", "li $4, 1 << 32", "1:1", "does not fit in 32 bits"),
        ("mips32r2", ".set noat; sw $2, 0x12345($4)", "2:1", ".set noat"),
        ("mips32r2", "bgt $1, 0x12345, x", "1:1", "overwrites $at"),
        ("mips32r2", ".abicalls; jal 0x40", "2:1", "only a symbol"),
        ("mips32r2", "beq $2, $3, x; .space 1 << 20; x:", "1:1", "out of range"),
        ("mips32r2", "b x; .byte 1; x:", "1:1", "not aligned"),
        ("mips32r2", "b $L9", "1:1", "'$L9' is not defined"),
        ("mips32r2,+micromips", ".set mips16", "1:6", "cannot be both"),
        ("mips32r2", ".set pop", "1:6", "no .set push"),
        ("mips32r2", "nop; .module fp=64", "2:9", "before the first instruction"),
        ("mips32r2", ".set softfloat; add.s $f0, $f0, $f0", "2:1", "soft-float"),
    ];
    for (level, source, place, says) in cases {
        let (severity, message) = first(level, source);
        assert!(
            severity == Severity::Error && message.starts_with(place) && message.contains(says),
            "{source}: {message}"
        );
    }
}

#[test]
fn doubtful_code_gets_a_warning() {
    let cases = [
        (".set noreorder; jr $ra; li $2, 0x12345", "only the first is in the delay slot"),
        (".set noreorder; jr $ra; li $2, N; N = 0x12345", "may become"),
        (".set mips32r6; .set noreorder; 1: beqzc $2, 1b; jrc $ra", "raises an exception"),
        ("j ra", "write $ra"),
        (".set nomacro; li $2, 0x12345", "nomacro"),
        ("move $at, $2", ".set noat"),
        ("add.d $f1, $f2, $f4", "even register"),
        (".byte 1; nop", "not aligned"),
        ("div $2, $3, 0", "divides by zero"),
        (".abicalls; jal f", ".cprestore"),
    ];
    for (source, says) in cases {
        let (severity, message) = first("mips32r2", source);
        assert!(severity == Severity::Warning && message.contains(says), "{source}: {message}");
    }
}
