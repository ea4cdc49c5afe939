//! The inputs: ordinary ones, and those that tend to make a tool quadratic.

pub struct Shape {
    /// If it has the word "error", the last command must refuse the input.
    pub name: &'static str,
    pub count: usize,
    /// They start from the file `in`. The last one is measured.
    pub commands: &'static [&'static str],
    /// What stands between `«` and `»` is repeated, with `{i}` counting up from 0, `{next}` from 1, and
    /// `{back}` down to 1. `{n}` is the count.
    pub text: &'static str,
}

const fn shape(
    name: &'static str,
    count: usize,
    commands: &'static [&'static str],
    text: &'static str,
) -> Shape {
    Shape { name, count, commands, text }
}

const MIPS: &str = "mc-asm -triple=mipsel -filetype=obj in -o out";
const MIPS_TEXT: &str = "mc-asm -triple=mipsel -filetype=asm in";
const MIPS_LINES: &str = "mc-asm -triple=mipsel -filetype=obj -g in -o out";
const MIPS_ERRORS: &str = "mc-asm -triple=mipsel -filetype=obj --error-limit=0 in -o out";
const R600: &str = "mc-asm -triple=r600 -mcpu=cypress -filetype=obj in -o out";
const PTX: &str = "mc-asm -triple=nvptx64 in";
const HSAIL: &str = "mc-asm -triple=hsail -filetype=obj in -o out";
const LIST: &str = "mc-dis out";
const SOURCE: &str = "mc-dis --source out";

const FUNCTIONS: &str = "«.text; .globl f{i}; .p2align 2; .type f{i}, @function; .ent f{i}
    f{i}: .cfi_startproc; .set noreorder; addiu $sp, $sp, -32; .cfi_def_cfa_offset 32; sw $ra, 28($sp)
    lui $2, %hi($s{i}); beqz $4, $b{i}; addiu $4, $2, %lo($s{i}); jal f{next}; nop
    $b{i}: lw $ra, 28($sp); jr $ra; addiu $sp, $sp, 32
    .set reorder; .end f{i}; .size f{i}, . - f{i}; .cfi_endproc
    .rodata; $s{i}: .asciz \"text {i}\"\n»";
const LABELS: &str = "«label{i}: beq $4, $5, label{next}\n»label{n}:";
const SECTIONS: &str = "«.section .text.f{i}, \"ax\"; .globl f{i}; f{i}: j f{next}\n»";
const PROGRAMS: &str = "«.p2align 8
    f{i}: ALU @a{i}\n CF_END\n a{i}: MOV * T0.X, @table + {i}\n»";

macro_rules! ptx {
    ($text:literal) => {
        concat!(".version 8.0 .target sm_80 .address_size 64\n", $text)
    };
}

macro_rules! hsail {
    ($text:literal) => {
        concat!("module &m:1:0:$full:$large:$default;\n", $text)
    };
}

const KERNELS: &str = hsail!(
    "«kernel &k{i}(kernarg_u64 %p) { ld_kernarg_u64 $d0, [%p]; workitemabsid_u32 $s0, 0;
    cmp_ge_b1_u32 $c0, $s0, {i}; cbr_b1 $c0, @done; st_global_u32 $s0, [$d0+4]; @done: ret; };\n»"
);
const CHOICES: &str = hsail!("kernel &k() { sbr_u32 $s0 [«@l{i}, »@l{n}]; «@l{i}: nop;\n»@l{n}: ret; };");

#[rustfmt::skip]
pub const SHAPES: &[Shape] = &[
    shape("MIPS: functions", 100_000, &[MIPS], FUNCTIONS),
    shape("MIPS: functions, to text", 100_000, &[MIPS_TEXT], FUNCTIONS),
    shape("MIPS: functions, listed", 100_000, &[MIPS, LIST], FUNCTIONS),
    shape("MIPS: functions, to source", 100_000, &[MIPS, SOURCE], FUNCTIONS),
    shape("MIPS: labels", 1_000_000, &[MIPS], LABELS),
    shape("MIPS: labels, with -g", 1_000_000, &[MIPS_LINES], LABELS),
    shape("MIPS: labels, listed", 1_000_000, &[MIPS, LIST], LABELS),
    shape("MIPS: labels, to source", 1_000_000, &[MIPS, SOURCE], LABELS),
    shape("MIPS: labels at one place", 1_000_000, &[MIPS], "«label{i}: ».word 0"),
    shape("MIPS: labels at one place, between alignments", 100_000, &[MIPS], ".byte 0\n«label{i}: .align 2\n».word 0"),
    shape("MIPS: labels at one place, listed", 100_000, &[MIPS, LIST], "«label{i}: »«j label{i}\n»"),
    shape("MIPS: numeric labels", 1_000_000, &[MIPS], "«1: b 1f\n»1:"),
    shape("MIPS: sections", 100_000, &[MIPS], SECTIONS),
    shape("MIPS: sections, with -g", 100_000, &[MIPS_LINES], SECTIONS),
    shape("MIPS: sections, listed", 100_000, &[MIPS, LIST], SECTIONS),
    shape("MIPS: sections, to source", 100_000, &[MIPS, SOURCE], SECTIONS),
    shape("MIPS: section groups", 100_000, &[MIPS], "«.section .text.f, \"axG\", @progbits, f{i}, comdat; f{i}: nop\n»"),
    shape("MIPS: subsections in falling order", 500_000, &[MIPS], "«.subsection {back}; nop\n»"),
    shape("MIPS: unpaired %hi", 100_000, &[MIPS], "«lui $2, %hi(x{i})\n»"),
    shape("MIPS: unpaired %hi among other %lo", 100_000, &[MIPS], "«lui $2, %hi(x + 2 * {i} + 1); lw $2, %lo(x - 2 * {i})($2)\n»"),
    shape("MIPS: %hi far from its %lo, to source", 100_000, &[MIPS, SOURCE], "«lui $2, %hi(x{i})\n»«lw $2, %lo(x{i})($2)\n»"),
    shape("MIPS: literals", 100_000, &[MIPS], "«li.d $f0, {i}.1\n»"),
    shape("MIPS: addresses of later symbols", 100_000, &[MIPS], "«la $2, x{i}; lw $2, x{i}\n».data\n«x{i}: .word 0\n»"),
    shape("MIPS: line rows", 1_000_000, &[MIPS], ".file 1 \"a.c\"\n«.loc 1 {i} 0 view .Lv{i}; nop\n»"),
    shape("MIPS: line rows at one place", 100_000, &[MIPS], ".file 1 \"a.c\"\n«.loc 1 {i} 0 view .Lv{i}\n»nop\n.data\n«.uleb128 .Lv{i}\n»"),
    shape("MIPS: source files", 100_000, &[MIPS], "«.file {next} \"d{i}\" \"f.c\"; .loc {next} 1; nop\n»"),
    shape("MIPS: chain of relaxed branches", 100_000, &[MIPS], ".set micromips; .set noreorder\n«beqz $4, a{next}; .space 62; a{i}:\n».space 200; a{n}:"),
    shape("MIPS: chain of .uleb128", 100_000, &[MIPS], ".data\n«a{i}: .uleb128 b{next} - a{next} + 126; b{i}:\n»a{n}: .2byte 0; b{n}:"),
    shape("MIPS: chain of .uleb128, backwards", 100_000, &[MIPS], ".data\na0: .2byte 0; b0:\n«a{next}: .uleb128 b{i} - a{i} + k; b{next}:\n»k = 126"),
    shape("MIPS: chain of .align", 100_000, &[MIPS], ".data\n«a{i}: .uleb128 a{next} - a{i} + 125; .balign 2\n»a{n}:"),
    shape("MIPS: chain of .space", 100_000, &[MIPS], ".data\n«a{i}: .space b{next} - a{next}; b{i}:\n»a{n}: .byte 0; b{n}:"),
    shape("MIPS: one symbol set again and again", 1_000_000, &[MIPS], "x = .\n«x = x + 1; .word x\n»"),
    shape("MIPS: macros", 100_000, &[MIPS], "«.macro m{i} r; addiu \\r, 1; .endm\n»«m{i} $4\n»"),
    shape("MIPS: parameters of one macro", 100_000, &[MIPS], ".macro m «p{i} »\n«.word \\p{i}\n».endm\nm «p{i}={i} »"),
    shape("MIPS: values of one .irp", 1_000_000, &[MIPS], ".irp n «, {i}»\n.word \\n\n.endr"),
    shape("MIPS: nested conditionals", 1_000_000, &[MIPS], "«.if 0; .else\n»«.endif\n»"),
    shape("MIPS: saved options and sections", 100_000, &[MIPS], "«.set push; .pushsection .data\n»«.set pop; .popsection\n»"),
    shape("MIPS: errors in one line", 100_000, &[MIPS_ERRORS], "«addd{i} $2; »"),
    shape("MIPS: errors of undefined labels", 100_000, &[MIPS_ERRORS], "«.La{i}: b .Lb{i}\n»"),
    shape("Hex: words", 1_000_000, &["mc-dis -triple=mips in"], "«0x27 0xbd 0xff 0xe0\n»"),
    shape("Hex: words in one line", 1_000_000, &["mc-dis -triple=mips in"], "«0x27,0xbd,0xff,0xe0,»"),

    shape("R600: programs", 100_000, &[R600], PROGRAMS),
    shape("R600: programs, listed", 100_000, &[R600, LIST], PROGRAMS),
    shape("R600: programs, to source", 100_000, &[R600, SOURCE], PROGRAMS),
    shape("R600: clauses", 100_000, &[R600], "«ALU @a{i}\n»CF_END\n«a{i}: MOV * T0.X, {i}\n»"),
    shape("R600: clauses and jumps, to source", 100_000, &[R600, SOURCE], "«ALU @a{i}\nj{i}: JUMP @j{next}\n»j{n}: CF_END\n«a{i}: MOV * T0.X, {i}\n»"),

    shape("PTX: functions", 100_000, &[PTX], ptx!("«.func f{i}(.param .b32 p) { .reg .b32 %r<9>; .reg .pred %p<2>;
        ld.param.u32 %r1, [p]; setp.eq.s32 %p1, %r1, {i}; @%p1 bra L{i}; add.s32 %r2, %r1, 1; L{i}: ret; }\n»")),
    shape("PTX: registers in one range", 1_000_000, &[PTX], ptx!(".entry k() { .reg .b32 %r<{n}>; «add.s32 %r{i}, %r{i}, 1;\n»}")),
    shape("PTX: registers declared one by one", 1_000_000, &[PTX], ptx!(".entry k() { «.reg .b32 %r{i}; mov.b32 %r{i}, 1;\n»}")),
    shape("PTX: ranges of registers", 100_000, &[PTX], ptx!(".entry k() { «.reg .b32 %r{i}_<9>; mov.b32 %r{i}_1, 1;\n»}")),
    shape("PTX: labels", 1_000_000, &[PTX], ptx!(".entry k() { «L{i}: bra L{back};\n»L{n}: ret; }")),
    shape("PTX: blocks that reuse names", 100_000, &[PTX], ptx!(".entry k() { .reg .b32 t; «{ .reg .b32 t; L: mov.b32 t, 1; bra L; }\n»}")),
    shape("PTX: parameters", 100_000, &[PTX], ptx!(".func f(«.reg .b32 p{i}, ».reg .b32 p) { call f, («p{i}, »p); }")),
    shape("PTX: elements of one array", 1_000_000, &[PTX], ptx!(".global .u32 a[] = {«{i}, »0};")),
    shape("PTX: errors of undeclared names", 100_000, &["mc-asm -triple=nvptx64 --error-limit=0 in"], ptx!(".entry k() { «.reg .b32 a{i}; mov.b32 b{i}, 1;\n»}")),

    shape("HSAIL: kernels", 100_000, &[HSAIL], KERNELS),
    shape("HSAIL: kernels, listed", 100_000, &[HSAIL, LIST], KERNELS),
    shape("HSAIL: labels of one sbr", 1_000_000, &[HSAIL], CHOICES),
    shape("HSAIL: labels of one sbr, listed", 1_000_000, &[HSAIL, LIST], CHOICES),
    shape("HSAIL: variables", 1_000_000, &[HSAIL], hsail!("«decl global_u32 &v{i}[];\n»kernel &k() { «ld_global_u32 $s0, [&v{i}];\n»};«global_u32 &v{i}[2];\n»")),
    shape("HSAIL: arguments of one call", 60_000, &[HSAIL], hsail!("decl prog function &f()(«arg_u32 %a{i}, »arg_u32 %a); kernel &k() { { «arg_u32 %a{i}; »arg_u32 %a; call &f () («%a{i}, »%a); } };")),
    shape("HSAIL: extensions", 100_000, &[HSAIL], hsail!("«extension \"e{i}\";\n»")),
    shape("HSAIL: one long kernel before empty ones", 100_000, &["mc-asm -triple=hsail in"], hsail!("kernel &k() { «nop; »};«kernel &k{i}() {};\n»")),
    shape("HSAIL: errors of undeclared names", 100_000, &["mc-asm -triple=hsail --error-limit=0 in"], hsail!("«global_u32 &a{i};\n»«kernel &k{i}() { ld_global_u32 $s0, [&b{i}]; br @l; };\n»")),
];
