//! Floating-point moves, arithmetic and conversions, paired singles included.

use crate::reg::FCSR;

#[rustfmt::skip]
super::row::rows! {
    after super::control::END;

    MFC1      mfc1      "mfc1"      (rt_out, fs_s)           0x4400_0000 I,                FROM_FPU;
    DMFC1     dmfc1     "dmfc1"     (rt_out, fs_d)           0x4420_0000 III.until(R5900), FROM_FPU;
    CFC1      cfc1      "cfc1"      (rt_out, ctl1)           0x4440_0000 I,                FROM_COP.implicit(&[FCSR], &[]);
    MFHC1     mfhc1     "mfhc1"     (rt_out, fs_d)           0x4460_0000 R2,               FROM_FPU.high_half();
    MTC1      mtc1      "mtc1"      (rt, fs_s_out)           0x4480_0000 I,                TO_FPU;
    DMTC1     dmtc1     "dmtc1"     (rt, fs_d_out)           0x44a0_0000 III.until(R5900), TO_FPU;
    CTC1      ctc1      "ctc1"      (rt, ctl1_out)           0x44c0_0000 I,                TO_COP.implicit(&[], &[FCSR]);
    MTHC1     mthc1     "mthc1"     (rt, fs_d_io)            0x44e0_0000 R2,               TO_FPU.high_half();

    ADD_S     add_s     "add.s"     (fd_s, fs_s, ft_s)       0x4600_0000 I,               ROUNDS;
    ADD_D     add_d     "add.d"     (fd_d, fs_d, ft_d)       0x4620_0000 I.until(R5900),  ROUNDS;
    ADD_PS    add_ps    "add.ps"    (fd_d, fs_d, ft_d)       0x46c0_0000 PAIRED.old(),    ROUNDS;
    SUB_S     sub_s     "sub.s"     (fd_s, fs_s, ft_s)       0x4600_0001 I,               ROUNDS;
    SUB_D     sub_d     "sub.d"     (fd_d, fs_d, ft_d)       0x4620_0001 I.until(R5900),  ROUNDS;
    SUB_PS    sub_ps    "sub.ps"    (fd_d, fs_d, ft_d)       0x46c0_0001 PAIRED.old(),    ROUNDS;
    MUL_S     mul_s     "mul.s"     (fd_s, fs_s, ft_s)       0x4600_0002 I,               ROUNDS;
    MUL_D     mul_d     "mul.d"     (fd_d, fs_d, ft_d)       0x4620_0002 I.until(R5900),  ROUNDS;
    MUL_PS    mul_ps    "mul.ps"    (fd_d, fs_d, ft_d)       0x46c0_0002 PAIRED.old(),    ROUNDS;
    DIV_S     div_s     "div.s"     (fd_s, fs_s, ft_s)       0x4600_0003 I,               ROUNDS;
    DIV_D     div_d     "div.d"     (fd_d, fs_d, ft_d)       0x4620_0003 I.until(R5900),  ROUNDS;
    SQRT_S    sqrt_s    "sqrt.s"    (fd_s, fs_s)             0x4600_0004 II,              ROUNDS.is(Kind::SquareRoot);
    SQRT_D    sqrt_d    "sqrt.d"    (fd_d, fs_d)             0x4620_0004 II.until(R5900), ROUNDS;
    ABS_S     abs_s     "abs.s"     (fd_s, fs_s)             0x4600_0005 I,               ROUNDS;
    ABS_D     abs_d     "abs.d"     (fd_d, fs_d)             0x4620_0005 I.until(R5900),  ROUNDS;
    ABS_PS    abs_ps    "abs.ps"    (fd_d, fs_d)             0x46c0_0005 PAIRED.old(),    ROUNDS;
    MOV_S     mov_s     "mov.s"     (fd_s, fs_s)             0x4600_0006 I,               PLAIN;
    MOV_D     mov_d     "mov.d"     (fd_d, fs_d)             0x4620_0006 I.until(R5900),  PLAIN;
    MOV_PS    mov_ps    "mov.ps"    (fd_d, fs_d)             0x46c0_0006 PAIRED.old(),    PLAIN;
    NEG_S     neg_s     "neg.s"     (fd_s, fs_s)             0x4600_0007 I,               ROUNDS;
    NEG_D     neg_d     "neg.d"     (fd_d, fs_d)             0x4620_0007 I.until(R5900),  ROUNDS;
    NEG_PS    neg_ps    "neg.ps"    (fd_d, fs_d)             0x46c0_0007 PAIRED.old(),    ROUNDS;
    RECIP_S   recip_s   "recip.s"   (fd_s, fs_s)             0x4600_0015 IV_R2,           ROUNDS;
    RECIP_D   recip_d   "recip.d"   (fd_d, fs_d)             0x4620_0015 IV_R2,           ROUNDS;
    RSQRT_S   rsqrt_s   "rsqrt.s"   (fd_s, fs_s)             0x4600_0016 IV_R2,           ROUNDS;
    RSQRT_D   rsqrt_d   "rsqrt.d"   (fd_d, fs_d)             0x4620_0016 IV_R2,           ROUNDS;

    MADD_S    madd_s    "madd.s"    (fd_s, fr_s, fs_s, ft_s) 0x4c00_0020 IV_R2.old(), ROUNDS;
    MADD_D    madd_d    "madd.d"    (fd_d, fr_d, fs_d, ft_d) 0x4c00_0021 IV_R2.old(), ROUNDS;
    MADD_PS   madd_ps   "madd.ps"   (fd_d, fr_d, fs_d, ft_d) 0x4c00_0026 V_R2.old(),  ROUNDS;
    MSUB_S    msub_s    "msub.s"    (fd_s, fr_s, fs_s, ft_s) 0x4c00_0028 IV_R2.old(), ROUNDS;
    MSUB_D    msub_d    "msub.d"    (fd_d, fr_d, fs_d, ft_d) 0x4c00_0029 IV_R2.old(), ROUNDS;
    MSUB_PS   msub_ps   "msub.ps"   (fd_d, fr_d, fs_d, ft_d) 0x4c00_002e V_R2.old(),  ROUNDS;
    NMADD_S   nmadd_s   "nmadd.s"   (fd_s, fr_s, fs_s, ft_s) 0x4c00_0030 IV_R2.old(), ROUNDS;
    NMADD_D   nmadd_d   "nmadd.d"   (fd_d, fr_d, fs_d, ft_d) 0x4c00_0031 IV_R2.old(), ROUNDS;
    NMADD_PS  nmadd_ps  "nmadd.ps"  (fd_d, fr_d, fs_d, ft_d) 0x4c00_0036 V_R2.old(),  ROUNDS;
    NMSUB_S   nmsub_s   "nmsub.s"   (fd_s, fr_s, fs_s, ft_s) 0x4c00_0038 IV_R2.old(), ROUNDS;
    NMSUB_D   nmsub_d   "nmsub.d"   (fd_d, fr_d, fs_d, ft_d) 0x4c00_0039 IV_R2.old(), ROUNDS;
    NMSUB_PS  nmsub_ps  "nmsub.ps"  (fd_d, fr_d, fs_d, ft_d) 0x4c00_003e V_R2.old(),  ROUNDS;

    MOVF      movf      "movf"      (rd_io, rs, cc)          0x0000_0001 IV_R1.old(), PLAIN;
    MOVT      movt      "movt"      (rd_io, rs, cc)          0x0001_0001 IV_R1.old(), PLAIN;
    MOVF_S    movf_s    "movf.s"    (fd_s_io, fs_s, cc)      0x4600_0011 IV_R1.old(), PLAIN;
    MOVF_D    movf_d    "movf.d"    (fd_d_io, fs_d, cc)      0x4620_0011 IV_R1.old(), PLAIN;
    MOVF_PS   movf_ps   "movf.ps"   (fd_d_io, fs_d, cc)      0x46c0_0011 V_R2.old(),  PLAIN.reaches(2);
    MOVT_S    movt_s    "movt.s"    (fd_s_io, fs_s, cc)      0x4601_0011 IV_R1.old(), PLAIN;
    MOVT_D    movt_d    "movt.d"    (fd_d_io, fs_d, cc)      0x4621_0011 IV_R1.old(), PLAIN;
    MOVT_PS   movt_ps   "movt.ps"   (fd_d_io, fs_d, cc)      0x46c1_0011 V_R2.old(),  PLAIN.reaches(2);
    MOVZ_S    movz_s    "movz.s"    (fd_s_io, fs_s, rt)      0x4600_0012 IV_R1.old(), PLAIN;
    MOVZ_D    movz_d    "movz.d"    (fd_d_io, fs_d, rt)      0x4620_0012 IV_R1.old(), PLAIN;
    MOVZ_PS   movz_ps   "movz.ps"   (fd_d_io, fs_d, rt)      0x46c0_0012 V_R2.old(),  PLAIN;
    MOVN_S    movn_s    "movn.s"    (fd_s_io, fs_s, rt)      0x4600_0013 IV_R1.old(), PLAIN;
    MOVN_D    movn_d    "movn.d"    (fd_d_io, fs_d, rt)      0x4620_0013 IV_R1.old(), PLAIN;
    MOVN_PS   movn_ps   "movn.ps"   (fd_d_io, fs_d, rt)      0x46c0_0013 V_R2.old(),  PLAIN;

    ROUND_L_S round_l_s "round.l.s" (fd_d, fs_s)             0x4600_0008 III_R2,          ROUNDS;
    ROUND_L_D round_l_d "round.l.d" (fd_d, fs_d)             0x4620_0008 III_R2,          ROUNDS;
    TRUNC_L_S trunc_l_s "trunc.l.s" (fd_d, fs_s)             0x4600_0009 III_R2,          ROUNDS;
    TRUNC_L_D trunc_l_d "trunc.l.d" (fd_d, fs_d)             0x4620_0009 III_R2,          ROUNDS;
    CEIL_L_S  ceil_l_s  "ceil.l.s"  (fd_d, fs_s)             0x4600_000a III_R2,          ROUNDS;
    CEIL_L_D  ceil_l_d  "ceil.l.d"  (fd_d, fs_d)             0x4620_000a III_R2,          ROUNDS;
    FLOOR_L_S floor_l_s "floor.l.s" (fd_d, fs_s)             0x4600_000b III_R2,          ROUNDS;
    FLOOR_L_D floor_l_d "floor.l.d" (fd_d, fs_d)             0x4620_000b III_R2,          ROUNDS;
    ROUND_W_S round_w_s "round.w.s" (fd_s, fs_s)             0x4600_000c II,              ROUNDS;
    ROUND_W_D round_w_d "round.w.d" (fd_s, fs_d)             0x4620_000c II.until(R5900), ROUNDS;
    TRUNC_W_S trunc_w_s "trunc.w.s" (fd_s, fs_s)             0x4600_000d II.until(R5900), ROUNDS;
    TRUNC_W_D trunc_w_d "trunc.w.d" (fd_s, fs_d)             0x4620_000d II.until(R5900), ROUNDS;
    CEIL_W_S  ceil_w_s  "ceil.w.s"  (fd_s, fs_s)             0x4600_000e II.until(R5900), ROUNDS;
    CEIL_W_D  ceil_w_d  "ceil.w.d"  (fd_s, fs_d)             0x4620_000e II.until(R5900), ROUNDS;
    FLOOR_W_S floor_w_s "floor.w.s" (fd_s, fs_s)             0x4600_000f II,              ROUNDS;
    FLOOR_W_D floor_w_d "floor.w.d" (fd_s, fs_d)             0x4620_000f II.until(R5900), ROUNDS;
    CVT_S_D   cvt_s_d   "cvt.s.d"   (fd_s, fs_d)             0x4620_0020 I.until(R5900),  ROUNDS;
    CVT_S_W   cvt_s_w   "cvt.s.w"   (fd_s, fs_s)             0x4680_0020 I,               ROUNDS;
    CVT_S_L   cvt_s_l   "cvt.s.l"   (fd_s, fs_d)             0x46a0_0020 III_R2,          ROUNDS;
    CVT_D_S   cvt_d_s   "cvt.d.s"   (fd_d, fs_s)             0x4600_0021 I.until(R5900),  ROUNDS;
    CVT_D_W   cvt_d_w   "cvt.d.w"   (fd_d, fs_s)             0x4680_0021 I.until(R5900),  ROUNDS;
    CVT_D_L   cvt_d_l   "cvt.d.l"   (fd_d, fs_d)             0x46a0_0021 III_R2,          ROUNDS;
    CVT_W_S   cvt_w_s   "cvt.w.s"   (fd_s, fs_s)             0x4600_0024 I.until(R5900),  ROUNDS;
    CVT_W_D   cvt_w_d   "cvt.w.d"   (fd_s, fs_d)             0x4620_0024 I.until(R5900),  ROUNDS;
    CVT_L_S   cvt_l_s   "cvt.l.s"   (fd_d, fs_s)             0x4600_0025 III_R2,          ROUNDS;
    CVT_L_D   cvt_l_d   "cvt.l.d"   (fd_d, fs_d)             0x4620_0025 III_R2,          ROUNDS;

    CVT_PS_S  cvt_ps_s  "cvt.ps.s"  (fd_d, fs_s, ft_s)       0x4600_0026 V_R2.old(),  ROUNDS;
    CVT_S_PU  cvt_s_pu  "cvt.s.pu"  (fd_s, fs_d)             0x46c0_0020 V_R2.old(),  ROUNDS;
    CVT_S_PL  cvt_s_pl  "cvt.s.pl"  (fd_s, fs_d)             0x46c0_0028 V_R2.old(),  ROUNDS;
    PLL_PS    pll_ps    "pll.ps"    (fd_d, fs_d, ft_d)       0x46c0_002c V_R2.old(),  PLAIN;
    PLU_PS    plu_ps    "plu.ps"    (fd_d, fs_d, ft_d)       0x46c0_002d V_R2.old(),  PLAIN;
    PUL_PS    pul_ps    "pul.ps"    (fd_d, fs_d, ft_d)       0x46c0_002e V_R2.old(),  PLAIN;
    PUU_PS    puu_ps    "puu.ps"    (fd_d, fs_d, ft_d)       0x46c0_002f V_R2.old(),  PLAIN;
    ALNV_PS   alnv_ps   "alnv.ps"   (fd_d, fs_d, ft_d, rs)   0x4c00_001e V_R2.old(),  PLAIN;
}
