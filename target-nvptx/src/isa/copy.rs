//! Asynchronous copies, and the tensor maps that describe them.

#[rustfmt::skip]
instructions! { FAMILY = 6;
    CP_ASYNC "cp.async" LOAD | STORE | EFFECTS {
        "ca shared|shared::cta global {$hint} {$ahead}"
            "[to], [from], #size=4/8/16, given:u32?, @policy" @ "7.0/80";
        "cg shared|shared::cta global {$hint} {$ahead}"
            "[to], [from], #size=16, given:u32?, @policy" @ "7.0/80";
        "ca shared|shared::cta global {$hint} {$ahead}"
            "[to], [from], #size=4/8/16, %ignore:pred, @policy" @ "7.5/80";
        "cg shared|shared::cta global {$hint} {$ahead}"
            "[to], [from], #size=16, %ignore:pred, @policy" @ "7.5/80";
    };
    CP_ASYNC_COMMIT_GROUP "cp.async.commit_group" EFFECTS                { ""  ""         @ "7.0/80"; };
    CP_ASYNC_WAIT_GROUP   "cp.async.wait_group"   LOAD | STORE | EFFECTS { ""  "#pending" @ "7.0/80"; };
    CP_ASYNC_WAIT_ALL     "cp.async.wait_all"     LOAD | STORE | EFFECTS { ""  ""         @ "7.0/80"; };
    CP_ASYNC_MBARRIER_ARRIVE "cp.async.mbarrier.arrive" LOAD | STORE | EFFECTS {
        "{noinc} {$cta} b64"  "[a]" @ "7.0/80";
    };

    CP_ASYNC_BULK "cp.async.bulk" LOAD | STORE | EFFECTS {
        "shared::cta global $complete {$hint}"   "@bulk, [mbar:shared], @policy" @ "8.6/90";
        "shared::cluster global $complete {multicast::cluster} {$hint}"
            "@bulk, [mbar:shared], ctas:u16?multicast::cluster, @policy" @ "8.0/90";
        "shared::cluster shared::cta $complete"  "@bulk, [mbar:shared]"          @ "8.0/90";
        "global shared::cta bulk_group {$hint} {cp_mask@8.6/100}"
            "@bulk, @policy, bytes:u16?cp_mask" @ "8.0/90";
    };
    CP_REDUCE_ASYNC_BULK "cp.reduce.async.bulk" LOAD | STORE | EFFECTS {
        "shared::cluster shared::cta $complete $bool b32"               "@bulk, [mbar:shared]" @ "8.0/90";
        "shared::cluster shared::cta $complete add $int32|u64"          "@bulk, [mbar:shared]" @ "8.0/90";
        "shared::cluster shared::cta $complete min|max $int32"          "@bulk, [mbar:shared]" @ "8.0/90";
        "shared::cluster shared::cta $complete inc|dec u32"             "@bulk, [mbar:shared]" @ "8.0/90";
        "global shared::cta bulk_group {$hint} $bool b32|b64"           "@bulk, @policy"       @ "8.0/90";
        "global shared::cta bulk_group {$hint} add $int32|u64|f32|f64"  "@bulk, @policy"       @ "8.0/90";
        "global shared::cta bulk_group {$hint} add noftz f16|bf16"      "@bulk, @policy"       @ "8.0/90";
        "global shared::cta bulk_group {$hint} min|max $int32|$int64|f16|bf16"
                                                                        "@bulk, @policy"       @ "8.0/90";
        "global shared::cta bulk_group {$hint} inc|dec u32"             "@bulk, @policy"       @ "8.0/90";
    };
    CP_ASYNC_BULK_PREFETCH "cp.async.bulk.prefetch" EFFECTS {
        "L2 global {$hint}"  "[from], size:u32=0../16, @policy" @ "8.0/90";
    };
    CP_ASYNC_BULK_COMMIT_GROUP "cp.async.bulk.commit_group" EFFECTS { ""  "" @ "8.0/90"; };
    CP_ASYNC_BULK_WAIT_GROUP "cp.async.bulk.wait_group" LOAD | STORE | EFFECTS {
        "{read}"  "#pending" @ "8.0/90";
    };

    CP_ASYNC_BULK_TENSOR "cp.async.bulk.tensor" LOAD | STORE | EFFECTS {
        "$dim shared::cluster|shared::cta@8.6 global \
         {tile|im2col|tile::gather4@8.6/100|im2col::w@8.6/100|im2col::w::128@8.6/$tcgen05} $complete \
         {multicast::cluster} {$group@8.6/$tcgen05} {$hint}"
            "[to], [map:map, at*dim:s32], [mbar:shared], \
             offsets*im2col:u16?im2col|im2col::w|im2col::w::128, ctas:u16?multicast::cluster, \
             @policy" @ "8.0/90";
        "$dim global shared::cta {tile|im2col_no_offs|tile::scatter4@8.6/$tcgen05} bulk_group {$hint}"
            "[map:map, at*dim:s32], [from:shared], @policy" @ "8.0/90";
    } [
        "tile::gather4|tile::scatter4 > 2d",  "im2col|im2col::w|im2col::w::128|im2col_no_offs ! 1d|2d",
        "multicast::cluster > shared::cluster",  "tile::gather4|im2col::w & shared::cluster /$tcgen05",
    ];
    CP_REDUCE_ASYNC_BULK_TENSOR "cp.reduce.async.bulk.tensor" LOAD | STORE | EFFECTS {
        "$dim global shared::cta add|min|max|inc|dec|$bool {tile|im2col_no_offs} bulk_group {$hint}"
            "[map:map, at*dim:s32], [from:shared], @policy" @ "8.0/90";
    } ["im2col_no_offs ! 1d|2d"];
    CP_ASYNC_BULK_PREFETCH_TENSOR "cp.async.bulk.prefetch.tensor" EFFECTS {
        "$dim L2 global \
         {tile|im2col|tile::gather4@8.6/$tcgen05|im2col::w@8.6/$tcgen05|im2col::w::128@8.6/$tcgen05} {$hint}"
            "[map:map, at*dim:s32], offsets*im2col:u16?im2col|im2col::w|im2col::w::128, @policy" @ "8.0/90";
    } ["tile::gather4 > 2d",  "im2col|im2col::w|im2col::w::128 ! 1d|2d"];

    TENSORMAP_REPLACE "tensormap.replace" STORE {
        "tile global_address {global|shared::cta} b1024 b64"     "[a], value:2"       @ "8.3/90a+$blackwell";
        "tile rank {global|shared::cta} b1024 b32"               "[a], value:2"       @ "8.3/90a+$blackwell";
        "tile box_dim|global_dim|element_stride {global|shared::cta} b1024 b32"
            "[a], #axis=0..4, value:2" @ "8.3/90a+$blackwell";
        "tile global_stride {global|shared::cta} b1024 b64"
            "[a], #axis=0..4, value:2" @ "8.3/90a+$blackwell";
        "tile elemtype {global|shared::cta} b1024 b32"           "[a], #value=0..12"  @ "8.3/90a+$blackwell";
        "tile elemtype {global|shared::cta} b1024 b32"           "[a], #value=13..15" @ "8.7/$blackwell";
        "tile interleave_layout {global|shared::cta} b1024 b32"  "[a], #value=0..2"   @ "8.3/90a+$blackwell";
        "tile swizzle_mode {global|shared::cta} b1024 b32"       "[a], #value=0..3"   @ "8.3/90a+$blackwell";
        "tile swizzle_mode {global|shared::cta} b1024 b32"       "[a], #value=4"      @ "8.8/103a";
        "tile swizzle_atomicity {global|shared::cta} b1024 b32"  "[a], #value=0..3"   @ "8.6/$blackwell";
        "tile fill_mode {global|shared::cta} b1024 b32"          "[a], #value=0..1"   @ "8.3/90a+$blackwell";
    };
    TENSORMAP_CP_FENCEPROXY "tensormap.cp_fenceproxy" WARP | LOAD | STORE | EFFECTS {
        "global shared::cta tensormap::generic release $scope $warp"  "[to], [from], #size=128" @ "8.3/90";
    };
}
