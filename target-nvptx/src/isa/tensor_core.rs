//! The fifth generation of tensor cores, and their memory.

#[rustfmt::skip]
instructions! { FAMILY = 9;
    TCGEN05_ALLOC "tcgen05.alloc" WARP | STORE | EFFECTS {
        "$group $warp {shared::cta} b32"  "[to], columns:u32=32/64/128/256/512" @ "8.6/$tcgen05";
    };
    TCGEN05_DEALLOC "tcgen05.dealloc" WARP | EFFECTS {
        "$group $warp b32"  "a:u32, columns:u32=32/64/128/256/512" @ "8.6/$tcgen05";
    };
    TCGEN05_RELINQUISH_ALLOC_PERMIT "tcgen05.relinquish_alloc_permit" WARP | EFFECTS {
        "$group $warp"  "" @ "8.6/$tcgen05";
    };
    TCGEN05_LD "tcgen05.ld" WARP | LOAD | EFFECTS {
        "$lanes 16x64b|16x128b|16x256b|32x32b x1|$repeat {pack::16b} b32"
                                                      "=d*x, [a:tensor]"         @ "8.6/$tcgen05";
        "$lanes 16x32bx2 x1|$repeat {pack::16b} b32"  "=d*x, [a:tensor], #split" @ "8.6/$tcgen05";
    } ["x128 ! 16x128b|16x256b",  "x64 ! 16x256b"];
    TCGEN05_LD_RED "tcgen05.ld.red" WARP | LOAD | EFFECTS {
        "$lanes 32x32b $repeat min|max {abs} {NaN} f32"
                                                  "=d*x, =reduced, [a:tensor]"         @ "8.8/101f+103f";
        "$lanes 32x32b $repeat min|max $int32"    "=d*x, =reduced, [a:tensor]"         @ "8.8/101f+103f";
        "$lanes 16x32bx2 $repeat min|max {abs} {NaN} f32"
                                                  "=d*x, =reduced, [a:tensor], #split" @ "8.8/101f+103f";
        "$lanes 16x32bx2 $repeat min|max $int32"  "=d*x, =reduced, [a:tensor], #split" @ "8.8/101f+103f";
    };
    TCGEN05_ST "tcgen05.st" WARP | STORE | EFFECTS {
        "$lanes 16x64b|16x128b|16x256b|32x32b x1|$repeat {unpack::16b} b32"
                                                        "[a:tensor], b*x"         @ "8.6/$tcgen05";
        "$lanes 16x32bx2 x1|$repeat {unpack::16b} b32"  "[a:tensor], #split, b*x" @ "8.6/$tcgen05";
    } ["x128 ! 16x128b|16x256b",  "x64 ! 16x256b"];
    TCGEN05_WAIT_LD "tcgen05.wait::ld" WARP | EFFECTS { "$warp"  "" @ "8.6/$tcgen05"; };
    TCGEN05_WAIT_ST "tcgen05.wait::st" WARP | EFFECTS { "$warp"  "" @ "8.6/$tcgen05"; };
    TCGEN05_CP "tcgen05.cp" LOAD | STORE | EFFECTS {
        "$group 128x256b|4x256b|128x128b|64x128b|32x128b {warpx2::02_13|warpx2::01_23|warpx4} {b8x16} \
         {b6x16_p32|b4x16_p64}"
            "[to:tensor], from:u64" @ "8.6/$tcgen05";
    } [
        "64x128b > warpx2::02_13|warpx2::01_23",  "warpx2::02_13|warpx2::01_23 > 64x128b",
        "32x128b > warpx4",  "warpx4 > 32x128b",  "b8x16 > b6x16_p32|b4x16_p64",
        "b6x16_p32|b4x16_p64 > b8x16",
    ];
    TCGEN05_SHIFT "tcgen05.shift" LOAD | STORE | EFFECTS {
        "$group down"  "[a:tensor]" @ "8.6/100a+101a+103a";
    };
    // Matrix A is a descriptor, or lies in tensor memory.
    TCGEN05_MMA "tcgen05.mma" LOAD | STORE | EFFECTS {
        "{sp} $group kind::f16|kind::tf32 {$collect}"
            "[d:tensor], a:u64, b:u64, [meta:tensor]?sp, kind:u32, off*lanes:b32?, keep:pred, \
             #scale=0..15" @ "8.6/100f";
        "{sp} $group kind::f16|kind::tf32 {ashift} {$collect}"
            "[d:tensor], [a:tensor], b:u64, [meta:tensor]?sp, kind:u32, off*lanes:b32?, \
             keep:pred, #scale=0..15" @ "8.6/100f";
        "{sp} $group $kind {$collect}"
            "[d:tensor], a:u64, b:u64, [meta:tensor]?sp, kind:u32, off*lanes:b32?, \
             keep:pred" @ "8.6/$tcgen05";
        "{sp} $group $kind {ashift} {$collect}"
            "[d:tensor], [a:tensor], b:u64, [meta:tensor]?sp, kind:u32, off*lanes:b32?, \
             keep:pred" @ "8.6/$tcgen05";
        "{sp} $group $scaled {$collect}"
            "[d:tensor], a:u64, b:u64, [meta:tensor]?sp, kind:u32, [scale_a:tensor], \
             [scale_b:tensor], keep:pred" @ "8.6/$tcgen05";
        "{sp} $group $scaled {$collect}"
            "[d:tensor], [a:tensor], b:u64, [meta:tensor]?sp, kind:u32, [scale_a:tensor], \
             [scale_b:tensor], keep:pred" @ "8.6/$tcgen05";
    } [
        "ashift ! collector::a::fill|collector::a::use",
        "kind::mxf8f6f4 ! scale_vec::2X|scale_vec::4X|block16",
        "kind::mxf4 ! scale_vec::1X|scale_vec::4X|block16",
        "kind::mxf4nvf4 > scale_vec::2X|scale_vec::4X|block16|block32",
        "sp & kind::mxf4|kind::mxf4nvf4 /100a+101a+103a",
    ];
    TCGEN05_MMA_WS "tcgen05.mma.ws" LOAD | STORE | EFFECTS {
        "{sp} cta_group::1 $kind {$buffer}"
            "[d:tensor], a:u64, b:u64, [meta:tensor]?sp, kind:u32, keep:pred, zeros:u64?" @ "8.6/$tcgen05";
        "{sp} cta_group::1 $kind {$buffer}"
            "[d:tensor], [a:tensor], b:u64, [meta:tensor]?sp, kind:u32, keep:pred, \
             zeros:u64?" @ "8.6/$tcgen05";
    };
    TCGEN05_FENCE_BEFORE_THREAD_SYNC "tcgen05.fence::before_thread_sync" EFFECTS { ""  "" @ "8.6/$tcgen05"; };
    TCGEN05_FENCE_AFTER_THREAD_SYNC  "tcgen05.fence::after_thread_sync"  EFFECTS { ""  "" @ "8.6/$tcgen05"; };
    TCGEN05_COMMIT "tcgen05.commit" LOAD | STORE | EFFECTS {
        "$group mbarrier::arrive::one {shared::cluster} {multicast::cluster} b64"
            "[mbar], %ctas:u16?multicast::cluster" @ "8.6/$tcgen05";
    };
}
