//! The multithreading module, MT. The thread that a move reaches may be the running one, so a move to it updates its operand.

use crate::reg::DSP_CONTROL;

#[rustfmt::skip]
crate::isa::row::rows! {
    after super::coprocessor::END;

    FORK   fork   "fork"   (rd_in, rs, rt)                  0x7c00_0008 MT, WAITS;
    YIELD  yield_ "yield"  (result, rs)                     0x7c00_0009 MT, WAITS;
    DVPE   dvpe   "dvpe"   (status)                         0x4160_0001 MT, THREADS;
    EVPE   evpe   "evpe"   (status)                         0x4160_0021 MT, THREADS;
    DMT    dmt    "dmt"    (status)                         0x4160_0bc1 MT, THREADS;
    EMT    emt    "emt"    (status)                         0x4160_0be1 MT, THREADS;
    MFTR   mftr   "mftr"   (rd, other, unit, bank, half)    0x4100_0000 MT, THREADS;
    MTTR   mttr   "mttr"   (rt, other_rd, unit, bank, half) 0x4180_0000 MT, TO_THREAD;

    // The same two, under a name for each kind of the other thread's register.
    MFTC0  mftc0  "mftc0"  (rd, c0_rt, sel)                 0x4100_0000 MT, THREADS.undecoded();
    MFTGPR mftgpr "mftgpr" (rd, other)                      0x4100_0020 MT, THREADS.undecoded();
    MFTLO  mftlo  "mftlo"  (rd, other_ac)                   0x4100_0021 MT, THREADS.undecoded();
    MFTHI  mfthi  "mfthi"  (rd, other_ac)                   0x4101_0021 MT, THREADS.undecoded();
    MFTACX mftacx "mftacx" (rd, other_ac)                   0x4102_0021 MT, THREADS.undecoded();
    MFTDSP mftdsp "mftdsp" (rd)                             0x4110_0021 MT, THREADS.undecoded().implicit(&[DSP_CONTROL], &[]);
    MFTC1  mftc1  "mftc1"  (rd, ft_s)                       0x4100_0022 MT, THREADS.undecoded();
    MFTHC1 mfthc1 "mfthc1" (rd, ft_s)                       0x4100_0032 MT, THREADS.undecoded().high_half();
    CFTC1  cftc1  "cftc1"  (rd, ctl1_rt)                    0x4100_0023 MT, THREADS.undecoded();
    MFTC2  mftc2  "mftc2"  (rd, c2_rt)                      0x4100_0024 MT, THREADS.undecoded();
    MFTHC2 mfthc2 "mfthc2" (rd, c2_rt)                      0x4100_0034 MT, THREADS.undecoded();
    CFTC2  cftc2  "cftc2"  (rd, ctl2_rt)                    0x4100_0025 MT, THREADS.undecoded();
    MTTC0  mttc0  "mttc0"  (rt, c0_io, sel)                 0x4180_0000 MT, TO_THREAD.undecoded();
    MTTGPR mttgpr "mttgpr" (rt, other_rd)                   0x4180_0020 MT, TO_THREAD.undecoded();
    MTTLO  mttlo  "mttlo"  (rt, other_ac_rd)                0x4180_0021 MT, TO_THREAD.undecoded();
    MTTHI  mtthi  "mtthi"  (rt, other_ac_rd)                0x4180_0821 MT, TO_THREAD.undecoded();
    MTTACX mttacx "mttacx" (rt, other_ac_rd)                0x4180_1021 MT, TO_THREAD.undecoded();
    MTTDSP mttdsp "mttdsp" (rt)                             0x4180_8021 MT, TO_THREAD.undecoded().implicit(&[DSP_CONTROL], &[DSP_CONTROL]);
    MTTC1  mttc1  "mttc1"  (rt, fs_s_io)                    0x4180_0022 MT, TO_THREAD.undecoded();
    MTTHC1 mtthc1 "mtthc1" (rt, fs_s_io)                    0x4180_0032 MT, TO_THREAD.undecoded().high_half();
    CTTC1  cttc1  "cttc1"  (rt, ctl1_io)                    0x4180_0023 MT, TO_THREAD.undecoded();
    MTTC2  mttc2  "mttc2"  (rt, c2_io)                      0x4180_0024 MT, TO_THREAD.undecoded();
    MTTHC2 mtthc2 "mtthc2" (rt, c2_io)                      0x4180_0034 MT, TO_THREAD.undecoded();
    CTTC2  cttc2  "cttc2"  (rt, ctl2_io)                    0x4180_0025 MT, TO_THREAD.undecoded();
}
