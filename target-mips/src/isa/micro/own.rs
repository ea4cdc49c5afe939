//! The 32-bit instructions that only microMIPS has.

#[rustfmt::skip]
crate::isa::row::rows! {
    after crate::isa::small::END;

    LWXS      lwxs      "lwxs"     (rd, scaled_index, base_low)   0x0000_0118 MICRO_R3,          loads(4).scaled();
    ADDIUPC23 addiupc23 "addiupc"  (near_23, pc23)                0x7800_0000 MICRO_R3,          computes(NearPc).pinned();
    LWP       lwp       "lwp"      (pair_out, offset12, base_low) 0x2000_1000 MICRO,             loads(4).pair().pinned();
    SWP       swp       "swp"      (pair, offset12, base_low)     0x2000_9000 MICRO,             stores(4).pair().pinned();
    LDP       ldp       "ldp"      (pair_out, offset12, base_low) 0x2000_4000 MICRO_R3.and(III), loads(8).pair().pinned();
    SDP       sdp       "sdp"      (pair, offset12, base_low)     0x2000_c000 MICRO_R3.and(III), stores(8).pair().pinned();
    LWM32     lwm32     "lwm32"    (list_out, offset12, base_low) 0x2000_5000 MICRO,             loads(4).pinned();
    SWM32     swm32     "swm32"    (list, offset12, base_low)     0x2000_d000 MICRO,             stores(4).pinned();
    LDM       ldm       "ldm"      (list_out, offset12, base_low) 0x2000_7000 MICRO_R3.and(III), loads(8).pinned();
    SDM       sdm       "sdm"      (list, offset12, base_low)     0x2000_f000 MICRO_R3.and(III), stores(8).pinned();

    JALS      jals      "jals"     (half_target)                  0x7400_0000 MICRO_R3,          SHORT_CALL.links();
    JALRS     jalrs     "jalrs"    (link, rs_low)                 0x0000_4f3c MICRO_R3,          SHORT_CALL.rule(Rule::DifferentOrZero);
    JALRS_HB  jalrs_hb  "jalrs.hb" (link, rs_low)                 0x0000_5f3c MICRO_R3,          SHORT_CALL.rule(Rule::DifferentOrZero);
    BLTZALS   bltzals   "bltzals"  (rs_low, half_to)              0x4220_0000 MICRO_R3,          SHORT_CALL.links().rule(Rule::NotRa);
    BGEZALS   bgezals   "bgezals"  (rs_low, half_to)              0x4260_0000 MICRO_R3,          SHORT_CALL.links().rule(Rule::NotRa);

    JALRC     jalrc     "jalrc"    (link, rs_low)                 0x0000_0f3c MICRO_R6,          COMPACT_CALL.implicit(&[], &[]);
    JALRC_HB  jalrc_hb  "jalrc.hb" (link, rs_low)                 0x0000_1f3c MICRO_R6,          COMPACT_CALL.implicit(&[], &[]);
    BC1EQZC   bc1eqzc   "bc1eqzc"  (ft_s, half_to)                0x4100_0000 MICRO_R6,          SLOTLESS;
    BC1NEZC   bc1nezc   "bc1nezc"  (ft_s, half_to)                0x4120_0000 MICRO_R6,          SLOTLESS;
    BC2EQZC   bc2eqzc   "bc2eqzc"  (c2_rt, half_to)               0x4140_0000 MICRO_R6,          SLOTLESS;
    BC2NEZC   bc2nezc   "bc2nezc"  (c2_rt, half_to)               0x4160_0000 MICRO_R6,          SLOTLESS;
}
