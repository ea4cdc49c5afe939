//! Where microMIPS puts the branches and jumps. Release 6 keeps only the compact ones.

#[rustfmt::skip]
super::encodings! {
    J         (0)         0xd400_0000 R3;
    JAL       (0)         0xf400_0000 R3;
    JALX      (0)         0xf000_0000 R3;
    BAL       (0)         0x4060_0000 R3;
    BPOSGE32  (0)         0x4360_0000 R3;
    JR        (16)        0x0000_0f3c R3;
    JR_HB     (16)        0x0000_1f3c R3;
    JALR      (21, 16)    0x0000_0f3c R3;
    JALR_HB   (21, 16)    0x0000_1f3c R3;
    BEQ       (16, 21, 0) 0x9400_0000 R3;
    BNE       (16, 21, 0) 0xb400_0000 R3;
    BLTZ      (16, 0)     0x4000_0000 R3;
    BLTZAL    (16, 0)     0x4020_0000 R3;
    BGEZ      (16, 0)     0x4040_0000 R3;
    BGEZAL    (16, 0)     0x4060_0000 R3;
    BLEZ      (16, 0)     0x4080_0000 R3;
    BGTZ      (16, 0)     0x40c0_0000 R3;
    BNEZC     (16, 0:16)  0x40a0_0000 R3;
    BEQZC     (16, 0:16)  0x40e0_0000 R3;
    BZ_V      (16, 0)     0x8160_0000 R3;
    BNZ_V     (16, 0)     0x81e0_0000 R3;
    BZ_B      (16, 0)     0x8300_0000 R3;
    BZ_H      (16, 0)     0x8320_0000 R3;
    BZ_W      (16, 0)     0x8340_0000 R3;
    BZ_D      (16, 0)     0x8360_0000 R3;
    BNZ_B     (16, 0)     0x8380_0000 R3;
    BNZ_H     (16, 0)     0x83a0_0000 R3;
    BNZ_W     (16, 0)     0x83c0_0000 R3;
    BNZ_D     (16, 0)     0x83e0_0000 R3;
    BC2F      (18, 0)     0x4280_0000 R3;
    BC2T      (18, 0)     0x42a0_0000 R3;
    BC1F      (18, 0)     0x4380_0000 R3;
    BC1T      (18, 0)     0x43a0_0000 R3;

    BC        (0)         0x9400_0000 R6;
    BALC      (0)         0xb400_0000 R6;
    BPOSGE32C (0)         0x4320_0000 Both;
    JIALC     (16, 0)     0x8000_0000 R6;
    JIC       (16, 0)     0xa000_0000 R6;
    BEQZC     (21, 0)     0x8000_0000 R6;
    BNEZC     (21, 0)     0xa000_0000 R6;
    BLEZALC   (21, 0)     0xc000_0000 R6;
    BGEZALC   (21, 0)     0xc000_0000 R6;
    BGEUC     (16, 21, 0) 0xc000_0000 R6;
    BGTZALC   (21, 0)     0xe000_0000 R6;
    BLTZALC   (21, 0)     0xe000_0000 R6;
    BLTUC     (16, 21, 0) 0xe000_0000 R6;
    BLEZC     (21, 0)     0xf400_0000 R6;
    BGEZC     (21, 0)     0xf400_0000 R6;
    BGEC      (16, 21, 0) 0xf400_0000 R6;
    BGTZC     (21, 0)     0xd400_0000 R6;
    BLTZC     (21, 0)     0xd400_0000 R6;
    BLTC      (16, 21, 0) 0xd400_0000 R6;
    BEQC      (16, 21, 0) 0x7400_0000 R6;
    BEQZALC   (21, 0)     0x7400_0000 R6;
    BOVC      (16, 21, 0) 0x7400_0000 R6;
    BNEC      (16, 21, 0) 0x7c00_0000 R6;
    BNEZALC   (21, 0)     0x7c00_0000 R6;
    BNVC      (16, 21, 0) 0x7c00_0000 R6;
}
