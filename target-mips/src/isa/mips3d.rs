//! MIPS-3D: reductions, reciprocal steps, and comparisons of magnitudes.

#[rustfmt::skip]
crate::isa::row::rows! {
    after super::dsp64::END;

    ADDR_PS      addr_ps      "addr.ps"      (fd_d, fs_d, ft_d)   0x46c0_0018 MIPS3D, ROUNDS;
    MULR_PS      mulr_ps      "mulr.ps"      (fd_d, fs_d, ft_d)   0x46c0_001a MIPS3D, ROUNDS;
    CVT_PW_PS    cvt_pw_ps    "cvt.pw.ps"    (fd_d, fs_d)         0x46c0_0024 MIPS3D, ROUNDS;
    CVT_PS_PW    cvt_ps_pw    "cvt.ps.pw"    (fd_d, fs_d)         0x4680_0026 MIPS3D, ROUNDS;
    RECIP1_S     recip1_s     "recip1.s"     (fd_s, fs_s)         0x4600_001d MIPS3D, ROUNDS;
    RECIP1_D     recip1_d     "recip1.d"     (fd_d, fs_d)         0x4620_001d MIPS3D, ROUNDS;
    RECIP1_PS    recip1_ps    "recip1.ps"    (fd_d, fs_d)         0x46c0_001d MIPS3D, ROUNDS;
    RECIP2_S     recip2_s     "recip2.s"     (fd_s, fs_s, ft_s)   0x4600_001c MIPS3D, ROUNDS;
    RECIP2_D     recip2_d     "recip2.d"     (fd_d, fs_d, ft_d)   0x4620_001c MIPS3D, ROUNDS;
    RECIP2_PS    recip2_ps    "recip2.ps"    (fd_d, fs_d, ft_d)   0x46c0_001c MIPS3D, ROUNDS;
    RSQRT1_S     rsqrt1_s     "rsqrt1.s"     (fd_s, fs_s)         0x4600_001e MIPS3D, ROUNDS;
    RSQRT1_D     rsqrt1_d     "rsqrt1.d"     (fd_d, fs_d)         0x4620_001e MIPS3D, ROUNDS;
    RSQRT1_PS    rsqrt1_ps    "rsqrt1.ps"    (fd_d, fs_d)         0x46c0_001e MIPS3D, ROUNDS;
    RSQRT2_S     rsqrt2_s     "rsqrt2.s"     (fd_s, fs_s, ft_s)   0x4600_001f MIPS3D, ROUNDS;
    RSQRT2_D     rsqrt2_d     "rsqrt2.d"     (fd_d, fs_d, ft_d)   0x4620_001f MIPS3D, ROUNDS;
    RSQRT2_PS    rsqrt2_ps    "rsqrt2.ps"    (fd_d, fs_d, ft_d)   0x46c0_001f MIPS3D, ROUNDS;

    BC1ANY2F     bc1any2f     "bc1any2f"     (cc, to)             0x4520_0000 MIPS3D, BRANCH.reaches(2);
    BC1ANY2T     bc1any2t     "bc1any2t"     (cc, to)             0x4521_0000 MIPS3D, BRANCH.reaches(2);
    BC1ANY4F     bc1any4f     "bc1any4f"     (cc, to)             0x4540_0000 MIPS3D, BRANCH.reaches(4);
    BC1ANY4T     bc1any4t     "bc1any4t"     (cc, to)             0x4541_0000 MIPS3D, BRANCH.reaches(4);

    CABS_F_S     cabs_f_s     "cabs.f.s"     (cc_set, fs_s, ft_s) 0x4600_0070 MIPS3D, FP_COMPARES;
    CABS_UN_S    cabs_un_s    "cabs.un.s"    (cc_set, fs_s, ft_s) 0x4600_0071 MIPS3D, FP_COMPARES;
    CABS_EQ_S    cabs_eq_s    "cabs.eq.s"    (cc_set, fs_s, ft_s) 0x4600_0072 MIPS3D, FP_COMPARES;
    CABS_UEQ_S   cabs_ueq_s   "cabs.ueq.s"   (cc_set, fs_s, ft_s) 0x4600_0073 MIPS3D, FP_COMPARES;
    CABS_OLT_S   cabs_olt_s   "cabs.olt.s"   (cc_set, fs_s, ft_s) 0x4600_0074 MIPS3D, FP_COMPARES;
    CABS_ULT_S   cabs_ult_s   "cabs.ult.s"   (cc_set, fs_s, ft_s) 0x4600_0075 MIPS3D, FP_COMPARES;
    CABS_OLE_S   cabs_ole_s   "cabs.ole.s"   (cc_set, fs_s, ft_s) 0x4600_0076 MIPS3D, FP_COMPARES;
    CABS_ULE_S   cabs_ule_s   "cabs.ule.s"   (cc_set, fs_s, ft_s) 0x4600_0077 MIPS3D, FP_COMPARES;
    CABS_SF_S    cabs_sf_s    "cabs.sf.s"    (cc_set, fs_s, ft_s) 0x4600_0078 MIPS3D, FP_COMPARES;
    CABS_NGLE_S  cabs_ngle_s  "cabs.ngle.s"  (cc_set, fs_s, ft_s) 0x4600_0079 MIPS3D, FP_COMPARES;
    CABS_SEQ_S   cabs_seq_s   "cabs.seq.s"   (cc_set, fs_s, ft_s) 0x4600_007a MIPS3D, FP_COMPARES;
    CABS_NGL_S   cabs_ngl_s   "cabs.ngl.s"   (cc_set, fs_s, ft_s) 0x4600_007b MIPS3D, FP_COMPARES;
    CABS_LT_S    cabs_lt_s    "cabs.lt.s"    (cc_set, fs_s, ft_s) 0x4600_007c MIPS3D, FP_COMPARES;
    CABS_NGE_S   cabs_nge_s   "cabs.nge.s"   (cc_set, fs_s, ft_s) 0x4600_007d MIPS3D, FP_COMPARES;
    CABS_LE_S    cabs_le_s    "cabs.le.s"    (cc_set, fs_s, ft_s) 0x4600_007e MIPS3D, FP_COMPARES;
    CABS_NGT_S   cabs_ngt_s   "cabs.ngt.s"   (cc_set, fs_s, ft_s) 0x4600_007f MIPS3D, FP_COMPARES;

    CABS_F_D     cabs_f_d     "cabs.f.d"     (cc_set, fs_d, ft_d) 0x4620_0070 MIPS3D, FP_COMPARES;
    CABS_UN_D    cabs_un_d    "cabs.un.d"    (cc_set, fs_d, ft_d) 0x4620_0071 MIPS3D, FP_COMPARES;
    CABS_EQ_D    cabs_eq_d    "cabs.eq.d"    (cc_set, fs_d, ft_d) 0x4620_0072 MIPS3D, FP_COMPARES;
    CABS_UEQ_D   cabs_ueq_d   "cabs.ueq.d"   (cc_set, fs_d, ft_d) 0x4620_0073 MIPS3D, FP_COMPARES;
    CABS_OLT_D   cabs_olt_d   "cabs.olt.d"   (cc_set, fs_d, ft_d) 0x4620_0074 MIPS3D, FP_COMPARES;
    CABS_ULT_D   cabs_ult_d   "cabs.ult.d"   (cc_set, fs_d, ft_d) 0x4620_0075 MIPS3D, FP_COMPARES;
    CABS_OLE_D   cabs_ole_d   "cabs.ole.d"   (cc_set, fs_d, ft_d) 0x4620_0076 MIPS3D, FP_COMPARES;
    CABS_ULE_D   cabs_ule_d   "cabs.ule.d"   (cc_set, fs_d, ft_d) 0x4620_0077 MIPS3D, FP_COMPARES;
    CABS_SF_D    cabs_sf_d    "cabs.sf.d"    (cc_set, fs_d, ft_d) 0x4620_0078 MIPS3D, FP_COMPARES;
    CABS_NGLE_D  cabs_ngle_d  "cabs.ngle.d"  (cc_set, fs_d, ft_d) 0x4620_0079 MIPS3D, FP_COMPARES;
    CABS_SEQ_D   cabs_seq_d   "cabs.seq.d"   (cc_set, fs_d, ft_d) 0x4620_007a MIPS3D, FP_COMPARES;
    CABS_NGL_D   cabs_ngl_d   "cabs.ngl.d"   (cc_set, fs_d, ft_d) 0x4620_007b MIPS3D, FP_COMPARES;
    CABS_LT_D    cabs_lt_d    "cabs.lt.d"    (cc_set, fs_d, ft_d) 0x4620_007c MIPS3D, FP_COMPARES;
    CABS_NGE_D   cabs_nge_d   "cabs.nge.d"   (cc_set, fs_d, ft_d) 0x4620_007d MIPS3D, FP_COMPARES;
    CABS_LE_D    cabs_le_d    "cabs.le.d"    (cc_set, fs_d, ft_d) 0x4620_007e MIPS3D, FP_COMPARES;
    CABS_NGT_D   cabs_ngt_d   "cabs.ngt.d"   (cc_set, fs_d, ft_d) 0x4620_007f MIPS3D, FP_COMPARES;

    CABS_F_PS    cabs_f_ps    "cabs.f.ps"    (cc_set, fs_d, ft_d) 0x46c0_0070 MIPS3D, FP_COMPARES.reaches(2);
    CABS_UN_PS   cabs_un_ps   "cabs.un.ps"   (cc_set, fs_d, ft_d) 0x46c0_0071 MIPS3D, FP_COMPARES.reaches(2);
    CABS_EQ_PS   cabs_eq_ps   "cabs.eq.ps"   (cc_set, fs_d, ft_d) 0x46c0_0072 MIPS3D, FP_COMPARES.reaches(2);
    CABS_UEQ_PS  cabs_ueq_ps  "cabs.ueq.ps"  (cc_set, fs_d, ft_d) 0x46c0_0073 MIPS3D, FP_COMPARES.reaches(2);
    CABS_OLT_PS  cabs_olt_ps  "cabs.olt.ps"  (cc_set, fs_d, ft_d) 0x46c0_0074 MIPS3D, FP_COMPARES.reaches(2);
    CABS_ULT_PS  cabs_ult_ps  "cabs.ult.ps"  (cc_set, fs_d, ft_d) 0x46c0_0075 MIPS3D, FP_COMPARES.reaches(2);
    CABS_OLE_PS  cabs_ole_ps  "cabs.ole.ps"  (cc_set, fs_d, ft_d) 0x46c0_0076 MIPS3D, FP_COMPARES.reaches(2);
    CABS_ULE_PS  cabs_ule_ps  "cabs.ule.ps"  (cc_set, fs_d, ft_d) 0x46c0_0077 MIPS3D, FP_COMPARES.reaches(2);
    CABS_SF_PS   cabs_sf_ps   "cabs.sf.ps"   (cc_set, fs_d, ft_d) 0x46c0_0078 MIPS3D, FP_COMPARES.reaches(2);
    CABS_NGLE_PS cabs_ngle_ps "cabs.ngle.ps" (cc_set, fs_d, ft_d) 0x46c0_0079 MIPS3D, FP_COMPARES.reaches(2);
    CABS_SEQ_PS  cabs_seq_ps  "cabs.seq.ps"  (cc_set, fs_d, ft_d) 0x46c0_007a MIPS3D, FP_COMPARES.reaches(2);
    CABS_NGL_PS  cabs_ngl_ps  "cabs.ngl.ps"  (cc_set, fs_d, ft_d) 0x46c0_007b MIPS3D, FP_COMPARES.reaches(2);
    CABS_LT_PS   cabs_lt_ps   "cabs.lt.ps"   (cc_set, fs_d, ft_d) 0x46c0_007c MIPS3D, FP_COMPARES.reaches(2);
    CABS_NGE_PS  cabs_nge_ps  "cabs.nge.ps"  (cc_set, fs_d, ft_d) 0x46c0_007d MIPS3D, FP_COMPARES.reaches(2);
    CABS_LE_PS   cabs_le_ps   "cabs.le.ps"   (cc_set, fs_d, ft_d) 0x46c0_007e MIPS3D, FP_COMPARES.reaches(2);
    CABS_NGT_PS  cabs_ngt_ps  "cabs.ngt.ps"  (cc_set, fs_d, ft_d) 0x46c0_007f MIPS3D, FP_COMPARES.reaches(2);
}
