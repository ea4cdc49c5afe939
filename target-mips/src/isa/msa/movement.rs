//! MSA's loads, stores, moves, shuffles and branches.

use crate::reg::MSACSR;

#[rustfmt::skip]
crate::isa::row::rows! {
    after super::float::END;

    LD_B     ld_b     "ld.b"     (wd, offset_b, base_rd)     0x7800_0020 MSA,    loads(1).times(16);
    LD_H     ld_h     "ld.h"     (wd, offset_h, base_rd)     0x7800_0021 MSA,    loads(2).times(8);
    LD_W     ld_w     "ld.w"     (wd, offset_w, base_rd)     0x7800_0022 MSA,    loads(4).times(4);
    LD_D     ld_d     "ld.d"     (wd, offset_d, base_rd)     0x7800_0023 MSA,    loads(8).times(2);
    ST_B     st_b     "st.b"     (wd_in, offset_b, base_rd)  0x7800_0024 MSA,    stores(1).times(16);
    ST_H     st_h     "st.h"     (wd_in, offset_h, base_rd)  0x7800_0025 MSA,    stores(2).times(8);
    ST_W     st_w     "st.w"     (wd_in, offset_w, base_rd)  0x7800_0026 MSA,    stores(4).times(4);
    ST_D     st_d     "st.d"     (wd_in, offset_d, base_rd)  0x7800_0027 MSA,    stores(8).times(2);

    LDI_B    ldi_b    "ldi.b"    (wd, s10)                   0x7b00_0007 MSA,    PLAIN;
    LDI_H    ldi_h    "ldi.h"    (wd, s10)                   0x7b20_0007 MSA,    PLAIN;
    LDI_W    ldi_w    "ldi.w"    (wd, s10)                   0x7b40_0007 MSA,    PLAIN;
    LDI_D    ldi_d    "ldi.d"    (wd, s10)                   0x7b60_0007 MSA,    PLAIN;
    FILL_B   fill_b   "fill.b"   (wd, rd_in)                 0x7b00_001e MSA,    PLAIN;
    FILL_H   fill_h   "fill.h"   (wd, rd_in)                 0x7b01_001e MSA,    PLAIN;
    FILL_W   fill_w   "fill.w"   (wd, rd_in)                 0x7b02_001e MSA,    PLAIN;
    FILL_D   fill_d   "fill.d"   (wd, rd_in)                 0x7b03_001e MSA_64, PLAIN;
    MOVE_V   move_v   "move.v"   (wd, ws)                    0x78be_0019 MSA,    PLAIN;
    CTCMSA   ctcmsa   "ctcmsa"   (wctl_out, rd_in)           0x783e_0019 MSA,    SYSTEM.implicit(&[], &[MSACSR]);
    CFCMSA   cfcmsa   "cfcmsa"   (rd_low, wctl)              0x787e_0019 MSA,    SYSTEM.implicit(&[MSACSR], &[]);

    SLDI_B   sldi_b   "sldi.b"   (wd_io, ws, lane_b)         0x7800_0019 MSA,    PLAIN;
    SLDI_H   sldi_h   "sldi.h"   (wd_io, ws, lane_h)         0x7820_0019 MSA,    PLAIN;
    SLDI_W   sldi_w   "sldi.w"   (wd_io, ws, lane_w)         0x7830_0019 MSA,    PLAIN;
    SLDI_D   sldi_d   "sldi.d"   (wd_io, ws, lane_d)         0x7838_0019 MSA,    PLAIN;
    SPLATI_B splati_b "splati.b" (wd, ws, lane_b)            0x7840_0019 MSA,    PLAIN;
    SPLATI_H splati_h "splati.h" (wd, ws, lane_h)            0x7860_0019 MSA,    PLAIN;
    SPLATI_W splati_w "splati.w" (wd, ws, lane_w)            0x7870_0019 MSA,    PLAIN;
    SPLATI_D splati_d "splati.d" (wd, ws, lane_d)            0x7878_0019 MSA,    PLAIN;
    COPY_S_B copy_s_b "copy_s.b" (rd_low, ws, lane_b)        0x7880_0019 MSA,    PLAIN;
    COPY_S_H copy_s_h "copy_s.h" (rd_low, ws, lane_h)        0x78a0_0019 MSA,    PLAIN;
    COPY_S_W copy_s_w "copy_s.w" (rd_low, ws, lane_w)        0x78b0_0019 MSA,    PLAIN;
    COPY_S_D copy_s_d "copy_s.d" (rd_low, ws, lane_d)        0x78b8_0019 MSA_64, PLAIN;
    COPY_U_B copy_u_b "copy_u.b" (rd_low, ws, lane_b)        0x78c0_0019 MSA,    PLAIN;
    COPY_U_H copy_u_h "copy_u.h" (rd_low, ws, lane_h)        0x78e0_0019 MSA,    PLAIN;
    COPY_U_W copy_u_w "copy_u.w" (rd_low, ws, lane_w)        0x78f0_0019 MSA_64, PLAIN;
    INSERT_B insert_b "insert.b" (wd_io, lane_b, rd_in)      0x7900_0019 MSA,    PLAIN;
    INSERT_H insert_h "insert.h" (wd_io, lane_h, rd_in)      0x7920_0019 MSA,    PLAIN;
    INSERT_W insert_w "insert.w" (wd_io, lane_w, rd_in)      0x7930_0019 MSA,    PLAIN;
    INSERT_D insert_d "insert.d" (wd_io, lane_d, rd_in)      0x7938_0019 MSA_64, PLAIN;
    INSVE_B  insve_b  "insve.b"  (wd_io, lane_b, ws, lane_0) 0x7940_0019 MSA,    PLAIN;
    INSVE_H  insve_h  "insve.h"  (wd_io, lane_h, ws, lane_0) 0x7960_0019 MSA,    PLAIN;
    INSVE_W  insve_w  "insve.w"  (wd_io, lane_w, ws, lane_0) 0x7970_0019 MSA,    PLAIN;
    INSVE_D  insve_d  "insve.d"  (wd_io, lane_d, ws, lane_0) 0x7978_0019 MSA,    PLAIN;

    SLD_B    sld_b    "sld.b"    (wd_io, ws, lane)           0x7800_0014 MSA,    PLAIN;
    SLD_H    sld_h    "sld.h"    (wd_io, ws, lane)           0x7820_0014 MSA,    PLAIN;
    SLD_W    sld_w    "sld.w"    (wd_io, ws, lane)           0x7840_0014 MSA,    PLAIN;
    SLD_D    sld_d    "sld.d"    (wd_io, ws, lane)           0x7860_0014 MSA,    PLAIN;
    SPLAT_B  splat_b  "splat.b"  (wd, ws, lane)              0x7880_0014 MSA,    PLAIN;
    SPLAT_H  splat_h  "splat.h"  (wd, ws, lane)              0x78a0_0014 MSA,    PLAIN;
    SPLAT_W  splat_w  "splat.w"  (wd, ws, lane)              0x78c0_0014 MSA,    PLAIN;
    SPLAT_D  splat_d  "splat.d"  (wd, ws, lane)              0x78e0_0014 MSA,    PLAIN;
    PCKEV_B  pckev_b  "pckev.b"  (wd, ws, wt)                0x7900_0014 MSA,    PLAIN;
    PCKEV_H  pckev_h  "pckev.h"  (wd, ws, wt)                0x7920_0014 MSA,    PLAIN;
    PCKEV_W  pckev_w  "pckev.w"  (wd, ws, wt)                0x7940_0014 MSA,    PLAIN;
    PCKEV_D  pckev_d  "pckev.d"  (wd, ws, wt)                0x7960_0014 MSA,    PLAIN;
    PCKOD_B  pckod_b  "pckod.b"  (wd, ws, wt)                0x7980_0014 MSA,    PLAIN;
    PCKOD_H  pckod_h  "pckod.h"  (wd, ws, wt)                0x79a0_0014 MSA,    PLAIN;
    PCKOD_W  pckod_w  "pckod.w"  (wd, ws, wt)                0x79c0_0014 MSA,    PLAIN;
    PCKOD_D  pckod_d  "pckod.d"  (wd, ws, wt)                0x79e0_0014 MSA,    PLAIN;
    ILVL_B   ilvl_b   "ilvl.b"   (wd, ws, wt)                0x7a00_0014 MSA,    PLAIN;
    ILVL_H   ilvl_h   "ilvl.h"   (wd, ws, wt)                0x7a20_0014 MSA,    PLAIN;
    ILVL_W   ilvl_w   "ilvl.w"   (wd, ws, wt)                0x7a40_0014 MSA,    PLAIN;
    ILVL_D   ilvl_d   "ilvl.d"   (wd, ws, wt)                0x7a60_0014 MSA,    PLAIN;
    ILVR_B   ilvr_b   "ilvr.b"   (wd, ws, wt)                0x7a80_0014 MSA,    PLAIN;
    ILVR_H   ilvr_h   "ilvr.h"   (wd, ws, wt)                0x7aa0_0014 MSA,    PLAIN;
    ILVR_W   ilvr_w   "ilvr.w"   (wd, ws, wt)                0x7ac0_0014 MSA,    PLAIN;
    ILVR_D   ilvr_d   "ilvr.d"   (wd, ws, wt)                0x7ae0_0014 MSA,    PLAIN;
    ILVEV_B  ilvev_b  "ilvev.b"  (wd, ws, wt)                0x7b00_0014 MSA,    PLAIN;
    ILVEV_H  ilvev_h  "ilvev.h"  (wd, ws, wt)                0x7b20_0014 MSA,    PLAIN;
    ILVEV_W  ilvev_w  "ilvev.w"  (wd, ws, wt)                0x7b40_0014 MSA,    PLAIN;
    ILVEV_D  ilvev_d  "ilvev.d"  (wd, ws, wt)                0x7b60_0014 MSA,    PLAIN;
    ILVOD_B  ilvod_b  "ilvod.b"  (wd, ws, wt)                0x7b80_0014 MSA,    PLAIN;
    ILVOD_H  ilvod_h  "ilvod.h"  (wd, ws, wt)                0x7ba0_0014 MSA,    PLAIN;
    ILVOD_W  ilvod_w  "ilvod.w"  (wd, ws, wt)                0x7bc0_0014 MSA,    PLAIN;
    ILVOD_D  ilvod_d  "ilvod.d"  (wd, ws, wt)                0x7be0_0014 MSA,    PLAIN;
    VSHF_B   vshf_b   "vshf.b"   (wd_io, ws, wt)             0x7800_0015 MSA,    PLAIN;
    VSHF_H   vshf_h   "vshf.h"   (wd_io, ws, wt)             0x7820_0015 MSA,    PLAIN;
    VSHF_W   vshf_w   "vshf.w"   (wd_io, ws, wt)             0x7840_0015 MSA,    PLAIN;
    VSHF_D   vshf_d   "vshf.d"   (wd_io, ws, wt)             0x7860_0015 MSA,    PLAIN;
    SHF_B    shf_b    "shf.b"    (wd, ws, byte)              0x7800_0002 MSA,    PLAIN;
    SHF_H    shf_h    "shf.h"    (wd, ws, byte)              0x7900_0002 MSA,    PLAIN;
    SHF_W    shf_w    "shf.w"    (wd, ws, byte)              0x7a00_0002 MSA,    PLAIN;

    BZ_V     bz_v     "bz.v"     (wt, to)                    0x4560_0000 MSA,    BRANCH;
    BNZ_V    bnz_v    "bnz.v"    (wt, to)                    0x45e0_0000 MSA,    BRANCH;
    BZ_B     bz_b     "bz.b"     (wt, to)                    0x4700_0000 MSA,    BRANCH;
    BZ_H     bz_h     "bz.h"     (wt, to)                    0x4720_0000 MSA,    BRANCH;
    BZ_W     bz_w     "bz.w"     (wt, to)                    0x4740_0000 MSA,    BRANCH;
    BZ_D     bz_d     "bz.d"     (wt, to)                    0x4760_0000 MSA,    BRANCH;
    BNZ_B    bnz_b    "bnz.b"    (wt, to)                    0x4780_0000 MSA,    BRANCH;
    BNZ_H    bnz_h    "bnz.h"    (wt, to)                    0x47a0_0000 MSA,    BRANCH;
    BNZ_W    bnz_w    "bnz.w"    (wt, to)                    0x47c0_0000 MSA,    BRANCH;
    BNZ_D    bnz_d    "bnz.d"    (wt, to)                    0x47e0_0000 MSA,    BRANCH;
}
