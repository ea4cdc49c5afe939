//! The DSP module, Releases 1 to 3: fixed-point arithmetic on packed bytes and halfwords, and four accumulators.

use mc_core::InstFlags;

use crate::reg::DSP_CONTROL;

#[rustfmt::skip]
crate::isa::row::rows! {
    after super::common::END;

    ADDU_QB          addu_qb          "addu.qb"          (rd, rs, rt)         0x7c00_0010 DSP,    SETS_DSP;
    SUBU_QB          subu_qb          "subu.qb"          (rd, rs, rt)         0x7c00_0050 DSP,    SETS_DSP;
    ADDU_S_QB        addu_s_qb        "addu_s.qb"        (rd, rs, rt)         0x7c00_0110 DSP,    SETS_DSP;
    SUBU_S_QB        subu_s_qb        "subu_s.qb"        (rd, rs, rt)         0x7c00_0150 DSP,    SETS_DSP;
    MULEU_S_PH_QBL   muleu_s_ph_qbl   "muleu_s.ph.qbl"   (rd, rs, rt)         0x7c00_0190 DSP,    DSP_MULTIPLIES;
    MULEU_S_PH_QBR   muleu_s_ph_qbr   "muleu_s.ph.qbr"   (rd, rs, rt)         0x7c00_01d0 DSP,    DSP_MULTIPLIES;
    ADDU_PH          addu_ph          "addu.ph"          (rd, rs, rt)         0x7c00_0210 DSP_R2, SETS_DSP;
    SUBU_PH          subu_ph          "subu.ph"          (rd, rs, rt)         0x7c00_0250 DSP_R2, SETS_DSP;
    ADDQ_PH          addq_ph          "addq.ph"          (rd, rs, rt)         0x7c00_0290 DSP,    SETS_DSP;
    SUBQ_PH          subq_ph          "subq.ph"          (rd, rs, rt)         0x7c00_02d0 DSP,    SETS_DSP;
    ADDU_S_PH        addu_s_ph        "addu_s.ph"        (rd, rs, rt)         0x7c00_0310 DSP_R2, SETS_DSP;
    SUBU_S_PH        subu_s_ph        "subu_s.ph"        (rd, rs, rt)         0x7c00_0350 DSP_R2, SETS_DSP;
    ADDQ_S_PH        addq_s_ph        "addq_s.ph"        (rd, rs, rt)         0x7c00_0390 DSP,    SETS_DSP;
    SUBQ_S_PH        subq_s_ph        "subq_s.ph"        (rd, rs, rt)         0x7c00_03d0 DSP,    SETS_DSP;
    ADDSC            addsc            "addsc"            (rd, rs, rt)         0x7c00_0410 DSP,    SETS_DSP;
    ADDWC            addwc            "addwc"            (rd, rs, rt)         0x7c00_0450 DSP,    SETS_DSP;
    MODSUB           modsub           "modsub"           (rd, rs, rt)         0x7c00_0490 DSP,    PLAIN;
    RADDU_W_QB       raddu_w_qb       "raddu.w.qb"       (rd, rs)             0x7c00_0510 DSP,    PLAIN;
    ADDQ_S_W         addq_s_w         "addq_s.w"         (rd, rs, rt)         0x7c00_0590 DSP,    SETS_DSP;
    SUBQ_S_W         subq_s_w         "subq_s.w"         (rd, rs, rt)         0x7c00_05d0 DSP,    SETS_DSP;
    MULEQ_S_W_PHL    muleq_s_w_phl    "muleq_s.w.phl"    (rd, rs, rt)         0x7c00_0710 DSP,    DSP_MULTIPLIES;
    MULEQ_S_W_PHR    muleq_s_w_phr    "muleq_s.w.phr"    (rd, rs, rt)         0x7c00_0750 DSP,    DSP_MULTIPLIES;
    MULQ_S_PH        mulq_s_ph        "mulq_s.ph"        (rd, rs, rt)         0x7c00_0790 DSP_R2, DSP_MULTIPLIES;
    MULQ_RS_PH       mulq_rs_ph       "mulq_rs.ph"       (rd, rs, rt)         0x7c00_07d0 DSP,    DSP_MULTIPLIES;

    CMPU_EQ_QB       cmpu_eq_qb       "cmpu.eq.qb"       (rs, rt)             0x7c00_0011 DSP,    SETS_DSP.with(InstFlags::COMPARE);
    CMPU_LT_QB       cmpu_lt_qb       "cmpu.lt.qb"       (rs, rt)             0x7c00_0051 DSP,    SETS_DSP.with(InstFlags::COMPARE);
    CMPU_LE_QB       cmpu_le_qb       "cmpu.le.qb"       (rs, rt)             0x7c00_0091 DSP,    SETS_DSP.with(InstFlags::COMPARE);
    PICK_QB          pick_qb          "pick.qb"          (rd, rs, rt)         0x7c00_00d1 DSP,    READS_DSP;
    CMPGU_EQ_QB      cmpgu_eq_qb      "cmpgu.eq.qb"      (rd, rs, rt)         0x7c00_0111 DSP,    COMPARES;
    CMPGU_LT_QB      cmpgu_lt_qb      "cmpgu.lt.qb"      (rd, rs, rt)         0x7c00_0151 DSP,    COMPARES;
    CMPGU_LE_QB      cmpgu_le_qb      "cmpgu.le.qb"      (rd, rs, rt)         0x7c00_0191 DSP,    COMPARES;
    CMP_EQ_PH        cmp_eq_ph        "cmp.eq.ph"        (rs, rt)             0x7c00_0211 DSP,    SETS_DSP.with(InstFlags::COMPARE);
    CMP_LT_PH        cmp_lt_ph        "cmp.lt.ph"        (rs, rt)             0x7c00_0251 DSP,    SETS_DSP.with(InstFlags::COMPARE);
    CMP_LE_PH        cmp_le_ph        "cmp.le.ph"        (rs, rt)             0x7c00_0291 DSP,    SETS_DSP.with(InstFlags::COMPARE);
    PICK_PH          pick_ph          "pick.ph"          (rd, rs, rt)         0x7c00_02d1 DSP,    READS_DSP;
    PRECRQ_QB_PH     precrq_qb_ph     "precrq.qb.ph"     (rd, rs, rt)         0x7c00_0311 DSP,    PLAIN;
    PRECR_QB_PH      precr_qb_ph      "precr.qb.ph"      (rd, rs, rt)         0x7c00_0351 DSP_R2, PLAIN;
    PACKRL_PH        packrl_ph        "packrl.ph"        (rd, rs, rt)         0x7c00_0391 DSP,    PLAIN;
    PRECRQU_S_QB_PH  precrqu_s_qb_ph  "precrqu_s.qb.ph"  (rd, rs, rt)         0x7c00_03d1 DSP,    SETS_DSP;
    PRECRQ_PH_W      precrq_ph_w      "precrq.ph.w"      (rd, rs, rt)         0x7c00_0511 DSP,    PLAIN;
    PRECRQ_RS_PH_W   precrq_rs_ph_w   "precrq_rs.ph.w"   (rd, rs, rt)         0x7c00_0551 DSP,    SETS_DSP;
    CMPGDU_EQ_QB     cmpgdu_eq_qb     "cmpgdu.eq.qb"     (rd, rs, rt)         0x7c00_0611 DSP_R2, SETS_DSP.with(InstFlags::COMPARE);
    CMPGDU_LT_QB     cmpgdu_lt_qb     "cmpgdu.lt.qb"     (rd, rs, rt)         0x7c00_0651 DSP_R2, SETS_DSP.with(InstFlags::COMPARE);
    CMPGDU_LE_QB     cmpgdu_le_qb     "cmpgdu.le.qb"     (rd, rs, rt)         0x7c00_0691 DSP_R2, SETS_DSP.with(InstFlags::COMPARE);
    PRECR_SRA_PH_W   precr_sra_ph_w   "precr_sra.ph.w"   (rt_io, rs, sa_rd)   0x7c00_0791 DSP_R2, PLAIN;
    PRECR_SRA_R_PH_W precr_sra_r_ph_w "precr_sra_r.ph.w" (rt_io, rs, sa_rd)   0x7c00_07d1 DSP_R2, PLAIN;

    ABSQ_S_QB        absq_s_qb        "absq_s.qb"        (rd, rt)             0x7c00_0052 DSP_R2, SETS_DSP;
    REPL_QB          repl_qb          "repl.qb"          (rd, byte)           0x7c00_0092 DSP,    PLAIN;
    REPLV_QB         replv_qb         "replv.qb"         (rd, rt)             0x7c00_00d2 DSP,    PLAIN;
    PRECEQU_PH_QBL   precequ_ph_qbl   "precequ.ph.qbl"   (rd, rt)             0x7c00_0112 DSP,    PLAIN;
    PRECEQU_PH_QBR   precequ_ph_qbr   "precequ.ph.qbr"   (rd, rt)             0x7c00_0152 DSP,    PLAIN;
    PRECEQU_PH_QBLA  precequ_ph_qbla  "precequ.ph.qbla"  (rd, rt)             0x7c00_0192 DSP,    PLAIN;
    PRECEQU_PH_QBRA  precequ_ph_qbra  "precequ.ph.qbra"  (rd, rt)             0x7c00_01d2 DSP,    PLAIN;
    ABSQ_S_PH        absq_s_ph        "absq_s.ph"        (rd, rt)             0x7c00_0252 DSP,    SETS_DSP;
    REPL_PH          repl_ph          "repl.ph"          (rd, value10)        0x7c00_0292 DSP,    PLAIN;
    REPLV_PH         replv_ph         "replv.ph"         (rd, rt)             0x7c00_02d2 DSP,    PLAIN;
    PRECEQ_W_PHL     preceq_w_phl     "preceq.w.phl"     (rd, rt)             0x7c00_0312 DSP,    PLAIN;
    PRECEQ_W_PHR     preceq_w_phr     "preceq.w.phr"     (rd, rt)             0x7c00_0352 DSP,    PLAIN;
    ABSQ_S_W         absq_s_w         "absq_s.w"         (rd, rt)             0x7c00_0452 DSP,    SETS_DSP;
    BITREV           bitrev           "bitrev"           (rd, rt)             0x7c00_06d2 DSP,    PLAIN;
    PRECEU_PH_QBL    preceu_ph_qbl    "preceu.ph.qbl"    (rd, rt)             0x7c00_0712 DSP,    PLAIN;
    PRECEU_PH_QBR    preceu_ph_qbr    "preceu.ph.qbr"    (rd, rt)             0x7c00_0752 DSP,    PLAIN;
    PRECEU_PH_QBLA   preceu_ph_qbla   "preceu.ph.qbla"   (rd, rt)             0x7c00_0792 DSP,    PLAIN;
    PRECEU_PH_QBRA   preceu_ph_qbra   "preceu.ph.qbra"   (rd, rt)             0x7c00_07d2 DSP,    PLAIN;

    SHLL_QB          shll_qb          "shll.qb"          (rd, rt, shift3)     0x7c00_0013 DSP,    SETS_DSP;
    SHRL_QB          shrl_qb          "shrl.qb"          (rd, rt, shift3)     0x7c00_0053 DSP,    PLAIN;
    SHLLV_QB         shllv_qb         "shllv.qb"         (rd, rt, rs)         0x7c00_0093 DSP,    SETS_DSP;
    SHRLV_QB         shrlv_qb         "shrlv.qb"         (rd, rt, rs)         0x7c00_00d3 DSP,    PLAIN;
    SHRA_QB          shra_qb          "shra.qb"          (rd, rt, shift3)     0x7c00_0113 DSP_R2, PLAIN;
    SHRA_R_QB        shra_r_qb        "shra_r.qb"        (rd, rt, shift3)     0x7c00_0153 DSP_R2, PLAIN;
    SHRAV_QB         shrav_qb         "shrav.qb"         (rd, rt, rs)         0x7c00_0193 DSP_R2, PLAIN;
    SHRAV_R_QB       shrav_r_qb       "shrav_r.qb"       (rd, rt, rs)         0x7c00_01d3 DSP_R2, PLAIN;
    SHLL_PH          shll_ph          "shll.ph"          (rd, rt, shift4)     0x7c00_0213 DSP,    SETS_DSP;
    SHRA_PH          shra_ph          "shra.ph"          (rd, rt, shift4)     0x7c00_0253 DSP,    PLAIN;
    SHLLV_PH         shllv_ph         "shllv.ph"         (rd, rt, rs)         0x7c00_0293 DSP,    SETS_DSP;
    SHRAV_PH         shrav_ph         "shrav.ph"         (rd, rt, rs)         0x7c00_02d3 DSP,    PLAIN;
    SHLL_S_PH        shll_s_ph        "shll_s.ph"        (rd, rt, shift4)     0x7c00_0313 DSP,    SETS_DSP;
    SHRA_R_PH        shra_r_ph        "shra_r.ph"        (rd, rt, shift4)     0x7c00_0353 DSP,    PLAIN;
    SHLLV_S_PH       shllv_s_ph       "shllv_s.ph"       (rd, rt, rs)         0x7c00_0393 DSP,    SETS_DSP;
    SHRAV_R_PH       shrav_r_ph       "shrav_r.ph"       (rd, rt, rs)         0x7c00_03d3 DSP,    PLAIN;
    SHLL_S_W         shll_s_w         "shll_s.w"         (rd, rt, shift5)     0x7c00_0513 DSP,    SETS_DSP;
    SHRA_R_W         shra_r_w         "shra_r.w"         (rd, rt, shift5)     0x7c00_0553 DSP,    PLAIN;
    SHLLV_S_W        shllv_s_w        "shllv_s.w"        (rd, rt, rs)         0x7c00_0593 DSP,    SETS_DSP;
    SHRAV_R_W        shrav_r_w        "shrav_r.w"        (rd, rt, rs)         0x7c00_05d3 DSP,    PLAIN;
    SHRL_PH          shrl_ph          "shrl.ph"          (rd, rt, shift4)     0x7c00_0653 DSP_R2, PLAIN;
    SHRLV_PH         shrlv_ph         "shrlv.ph"         (rd, rt, rs)         0x7c00_06d3 DSP_R2, PLAIN;

    ADDUH_QB         adduh_qb         "adduh.qb"         (rd, rs, rt)         0x7c00_0018 DSP_R2, PLAIN;
    SUBUH_QB         subuh_qb         "subuh.qb"         (rd, rs, rt)         0x7c00_0058 DSP_R2, PLAIN;
    ADDUH_R_QB       adduh_r_qb       "adduh_r.qb"       (rd, rs, rt)         0x7c00_0098 DSP_R2, PLAIN;
    SUBUH_R_QB       subuh_r_qb       "subuh_r.qb"       (rd, rs, rt)         0x7c00_00d8 DSP_R2, PLAIN;
    ADDQH_PH         addqh_ph         "addqh.ph"         (rd, rs, rt)         0x7c00_0218 DSP_R2, PLAIN;
    SUBQH_PH         subqh_ph         "subqh.ph"         (rd, rs, rt)         0x7c00_0258 DSP_R2, PLAIN;
    ADDQH_R_PH       addqh_r_ph       "addqh_r.ph"       (rd, rs, rt)         0x7c00_0298 DSP_R2, PLAIN;
    SUBQH_R_PH       subqh_r_ph       "subqh_r.ph"       (rd, rs, rt)         0x7c00_02d8 DSP_R2, PLAIN;
    MUL_PH           mul_ph           "mul.ph"           (rd, rs, rt)         0x7c00_0318 DSP_R2, DSP_MULTIPLIES;
    MUL_S_PH         mul_s_ph         "mul_s.ph"         (rd, rs, rt)         0x7c00_0398 DSP_R2, DSP_MULTIPLIES;
    ADDQH_W          addqh_w          "addqh.w"          (rd, rs, rt)         0x7c00_0418 DSP_R2, PLAIN;
    SUBQH_W          subqh_w          "subqh.w"          (rd, rs, rt)         0x7c00_0458 DSP_R2, PLAIN;
    ADDQH_R_W        addqh_r_w        "addqh_r.w"        (rd, rs, rt)         0x7c00_0498 DSP_R2, PLAIN;
    SUBQH_R_W        subqh_r_w        "subqh_r.w"        (rd, rs, rt)         0x7c00_04d8 DSP_R2, PLAIN;
    MULQ_S_W         mulq_s_w         "mulq_s.w"         (rd, rs, rt)         0x7c00_0598 DSP_R2, DSP_MULTIPLIES;
    MULQ_RS_W        mulq_rs_w        "mulq_rs.w"        (rd, rs, rt)         0x7c00_05d8 DSP_R2, DSP_MULTIPLIES;

    DPA_W_PH         dpa_w_ph         "dpa.w.ph"         (ac_io, rs, rt)      0x7c00_0030 DSP_R2, PLAIN;
    DPS_W_PH         dps_w_ph         "dps.w.ph"         (ac_io, rs, rt)      0x7c00_0070 DSP_R2, PLAIN;
    MULSA_W_PH       mulsa_w_ph       "mulsa.w.ph"       (ac_io, rs, rt)      0x7c00_00b0 DSP_R2, PLAIN;
    DPAU_H_QBL       dpau_h_qbl       "dpau.h.qbl"       (ac_io, rs, rt)      0x7c00_00f0 DSP,    PLAIN;
    DPAQ_S_W_PH      dpaq_s_w_ph      "dpaq_s.w.ph"      (ac_io, rs, rt)      0x7c00_0130 DSP,    SETS_DSP;
    DPSQ_S_W_PH      dpsq_s_w_ph      "dpsq_s.w.ph"      (ac_io, rs, rt)      0x7c00_0170 DSP,    SETS_DSP;
    MULSAQ_S_W_PH    mulsaq_s_w_ph    "mulsaq_s.w.ph"    (ac_io, rs, rt)      0x7c00_01b0 DSP,    SETS_DSP;
    DPAU_H_QBR       dpau_h_qbr       "dpau.h.qbr"       (ac_io, rs, rt)      0x7c00_01f0 DSP,    PLAIN;
    DPAX_W_PH        dpax_w_ph        "dpax.w.ph"        (ac_io, rs, rt)      0x7c00_0230 DSP_R2, PLAIN;
    DPSX_W_PH        dpsx_w_ph        "dpsx.w.ph"        (ac_io, rs, rt)      0x7c00_0270 DSP_R2, PLAIN;
    DPSU_H_QBL       dpsu_h_qbl       "dpsu.h.qbl"       (ac_io, rs, rt)      0x7c00_02f0 DSP,    PLAIN;
    DPAQ_SA_L_W      dpaq_sa_l_w      "dpaq_sa.l.w"      (ac_io, rs, rt)      0x7c00_0330 DSP,    SETS_DSP;
    DPSQ_SA_L_W      dpsq_sa_l_w      "dpsq_sa.l.w"      (ac_io, rs, rt)      0x7c00_0370 DSP,    SETS_DSP;
    DPSU_H_QBR       dpsu_h_qbr       "dpsu.h.qbr"       (ac_io, rs, rt)      0x7c00_03f0 DSP,    PLAIN;
    MAQ_SA_W_PHL     maq_sa_w_phl     "maq_sa.w.phl"     (ac_io, rs, rt)      0x7c00_0430 DSP,    SETS_DSP;
    MAQ_SA_W_PHR     maq_sa_w_phr     "maq_sa.w.phr"     (ac_io, rs, rt)      0x7c00_04b0 DSP,    SETS_DSP;
    MAQ_S_W_PHL      maq_s_w_phl      "maq_s.w.phl"      (ac_io, rs, rt)      0x7c00_0530 DSP,    SETS_DSP;
    MAQ_S_W_PHR      maq_s_w_phr      "maq_s.w.phr"      (ac_io, rs, rt)      0x7c00_05b0 DSP,    SETS_DSP;
    DPAQX_S_W_PH     dpaqx_s_w_ph     "dpaqx_s.w.ph"     (ac_io, rs, rt)      0x7c00_0630 DSP_R2, SETS_DSP;
    DPSQX_S_W_PH     dpsqx_s_w_ph     "dpsqx_s.w.ph"     (ac_io, rs, rt)      0x7c00_0670 DSP_R2, SETS_DSP;
    DPAQX_SA_W_PH    dpaqx_sa_w_ph    "dpaqx_sa.w.ph"    (ac_io, rs, rt)      0x7c00_06b0 DSP_R2, SETS_DSP;
    DPSQX_SA_W_PH    dpsqx_sa_w_ph    "dpsqx_sa.w.ph"    (ac_io, rs, rt)      0x7c00_06f0 DSP_R2, SETS_DSP;

    EXTR_W           extr_w           "extr.w"           (rt_out, ac, shift5) 0x7c00_0038 DSP,    SETS_DSP;
    EXTRV_W          extrv_w          "extrv.w"          (rt_out, ac, rs)     0x7c00_0078 DSP,    SETS_DSP;
    EXTP             extp             "extp"             (rt_out, ac, shift5) 0x7c00_00b8 DSP,    SETS_DSP;
    EXTPV            extpv            "extpv"            (rt_out, ac, rs)     0x7c00_00f8 DSP,    SETS_DSP;
    EXTR_R_W         extr_r_w         "extr_r.w"         (rt_out, ac, shift5) 0x7c00_0138 DSP,    SETS_DSP;
    EXTRV_R_W        extrv_r_w        "extrv_r.w"        (rt_out, ac, rs)     0x7c00_0178 DSP,    SETS_DSP;
    EXTR_RS_W        extr_rs_w        "extr_rs.w"        (rt_out, ac, shift5) 0x7c00_01b8 DSP,    SETS_DSP;
    EXTRV_RS_W       extrv_rs_w       "extrv_rs.w"       (rt_out, ac, rs)     0x7c00_01f8 DSP,    SETS_DSP;
    EXTPDP           extpdp           "extpdp"           (rt_out, ac, shift5) 0x7c00_02b8 DSP,    SETS_DSP.pinned();
    EXTPDPV          extpdpv          "extpdpv"          (rt_out, ac, rs)     0x7c00_02f8 DSP,    SETS_DSP.pinned();
    EXTR_S_H         extr_s_h         "extr_s.h"         (rt_out, ac, shift5) 0x7c00_03b8 DSP,    SETS_DSP;
    EXTRV_S_H        extrv_s_h        "extrv_s.h"        (rt_out, ac, rs)     0x7c00_03f8 DSP,    SETS_DSP;
    RDDSP            rddsp            "rddsp"            (rd, read_mask)      0x7c00_04b8 DSP,    READS_DSP;
    WRDSP            wrdsp            "wrdsp"            (rs, write_mask)     0x7c00_04f8 DSP,    SETS_DSP.pinned();
    SHILO            shilo            "shilo"            (ac_io, shift6)      0x7c00_06b8 DSP,    PLAIN;
    SHILOV           shilov           "shilov"           (ac_io, rs)          0x7c00_06f8 DSP,    PLAIN;
    MTHLIP           mthlip           "mthlip"           (rs, ac_io)          0x7c00_07f8 DSP,    SETS_DSP.pinned();

    APPEND           append           "append"           (rt_io, rs, sa_rd)   0x7c00_0031 DSP_R2, PLAIN;
    PREPEND          prepend          "prepend"          (rt_io, rs, sa_rd)   0x7c00_0071 DSP_R2, PLAIN;
    BALIGN           balign           "balign"           (rt_io, rs, bp_rd)   0x7c00_0431 DSP_R2, PLAIN;

    INSV             insv             "insv"             (rt_io, rs)          0x7c00_000c DSP,    READS_DSP;

    LWX              lwx              "lwx"              (rd, index, base)    0x7c00_000a DSP.or(OCTEON2),    loads(4);
    LHX              lhx              "lhx"              (rd, index, base)    0x7c00_010a DSP.or(OCTEON2),    loads(2);
    LBUX             lbux             "lbux"             (rd, index, base)    0x7c00_018a DSP.or(OCTEON2),    loads(1);

    // With `$ac0`, these are the base instructions wherever the CPU has those.
    MFHI_DSP         mfhi_dsp         "mfhi"             (rd, ac_high)        0x0000_0010 DSP,    PLAIN;
    MTHI_DSP         mthi_dsp         "mthi"             (rs, ac_io)          0x0000_0011 DSP,    PLAIN;
    MFLO_DSP         mflo_dsp         "mflo"             (rd, ac_high)        0x0000_0012 DSP,    PLAIN;
    MTLO_DSP         mtlo_dsp         "mtlo"             (rs, ac_io)          0x0000_0013 DSP,    PLAIN;
    MULT_DSP         mult_dsp         "mult"             (ac_out, rs, rt)     0x0000_0018 DSP,    PLAIN;
    MULTU_DSP        multu_dsp        "multu"            (ac_out, rs, rt)     0x0000_0019 DSP,    PLAIN;
    MADD_DSP         madd_dsp         "madd"             (ac_io, rs, rt)      0x7000_0000 DSP,    PLAIN;
    MADDU_DSP        maddu_dsp        "maddu"            (ac_io, rs, rt)      0x7000_0001 DSP,    PLAIN;
    MSUB_DSP         msub_dsp         "msub"             (ac_io, rs, rt)      0x7000_0004 DSP,    PLAIN;
    MSUBU_DSP        msubu_dsp        "msubu"            (ac_io, rs, rt)      0x7000_0005 DSP,    PLAIN;

    BPOSGE32         bposge32         "bposge32"         (to)                 0x041c_0000 DSP,    BRANCH.implicit(&[DSP_CONTROL], &[]);
    BPOSGE32C        bposge32c        "bposge32c"        (to)                 0x0418_0000 DSP_R3, COMPACT.implicit(&[DSP_CONTROL], &[]);
}
