//! Matrix instructions of a warp (`wmma`, `mma`) and of a warp group (`wgmma`).

#[rustfmt::skip]
instructions! { FAMILY = 8;
    WMMA_LOAD_A "wmma.load.a" WARP | LOAD {
        "$wmma $layout $tiles $fragment f16|s8@6.3/72|u8@6.3/72|bf16@7.0/80"
                                                 "=a*wmma, [p], stride:u32?" @ "6.0/70";
        "$wmma $layout m16n16k8 $fragment tf32"  "=a*wmma, [p], stride:u32?" @ "7.0/80";
        "$wmma $layout m8n8k4 $fragment f64"     "=a*wmma, [p], stride:u32?" @ "7.0/80";
        "$wmma row m8n8k32 $fragment s4|u4"      "=a*wmma, [p], stride:u32?" @ "6.3/75";
        "$wmma row m8n8k128 $fragment b1"        "=a*wmma, [p], stride:u32?" @ "6.3/75";
    };
    WMMA_LOAD_B "wmma.load.b" WARP | LOAD {
        "$wmma $layout $tiles $fragment f16|s8@6.3/72|u8@6.3/72|bf16@7.0/80"
                                                 "=b*wmma, [p], stride:u32?" @ "6.0/70";
        "$wmma $layout m16n16k8 $fragment tf32"  "=b*wmma, [p], stride:u32?" @ "7.0/80";
        "$wmma $layout m8n8k4 $fragment f64"     "=b*wmma, [p], stride:u32?" @ "7.0/80";
        "$wmma col m8n8k32 $fragment s4|u4"      "=b*wmma, [p], stride:u32?" @ "6.3/75";
        "$wmma col m8n8k128 $fragment b1"        "=b*wmma, [p], stride:u32?" @ "6.3/75";
    };
    WMMA_LOAD_C "wmma.load.c" WARP | LOAD {
        "$wmma $layout $tiles $fragment f16|f32|s32@6.3/72"  "=c*wmma, [p], stride:u32?" @ "6.0/70";
        "$wmma $layout m16n16k8 $fragment f32"               "=c*wmma, [p], stride:u32?" @ "7.0/80";
        "$wmma $layout m8n8k4 $fragment f64"                 "=c*wmma, [p], stride:u32?" @ "7.0/80";
        "$wmma $layout m8n8k32|m8n8k128 $fragment s32"       "=c*wmma, [p], stride:u32?" @ "6.3/75";
    };
    WMMA_STORE_D "wmma.store.d" WARP | STORE {
        "$wmma $layout $tiles $fragment f16|f32|s32@6.3/72"  "[p], d*wmma, stride:u32?" @ "6.0/70";
        "$wmma $layout m16n16k8 $fragment f32"               "[p], d*wmma, stride:u32?" @ "7.0/80";
        "$wmma $layout m8n8k4 $fragment f64"                 "[p], d*wmma, stride:u32?" @ "7.0/80";
        "$wmma $layout m8n8k32|m8n8k128 $fragment s32"       "[p], d*wmma, stride:u32?" @ "6.3/75";
    };
    WMMA_MMA "wmma.mma" WARP {
        "$wmma $layout $layout $tiles f16|f32 f16|f32 {satfinite@~6.5}"
            "=d*wmma, a*wmma:f16, b*wmma:f16, c*wmma:2" @ "6.0/70";
        "$wmma $layout $layout $tiles s32 s8 s8 s32 {satfinite}"    "@product" @ "6.3/72";
        "$wmma $layout $layout $tiles s32 u8 u8 s32 {satfinite}"    "@product" @ "6.3/72";
        "$wmma $layout $layout $tiles f32 bf16 bf16 f32"            "@product" @ "7.0/80";
        "$wmma $layout $layout m16n16k8 f32 tf32 tf32 f32"          "@product" @ "7.0/80";
        "$wmma $layout $layout m8n8k4 {$rnd} f64 f64 f64 f64"       "@product" @ "7.0/80";
        "$wmma row col m8n8k32 s32 s4 s4 s32 {satfinite}"           "@product" @ "6.3/75";
        "$wmma row col m8n8k32 s32 u4 u4 s32 {satfinite}"           "@product" @ "6.3/75";
        "xor|and@7.1/80 popc $wmma row col m8n8k128 s32 b1 b1 s32"  "@product" @ "6.3/75";
    };

    MMA "mma" WARP {
        "$warp m8n8k4 $layout $layout f16|f32 f16 f16 f16"             "@dense"                  @ "6.4/70";
        "$warp m8n8k4 $layout $layout f32 f16 f16 f32"                 "@dense"                  @ "6.4/70";
        "$warp m16n8k8|m16n8k16@7.0/80 row col f16 f16 f16 f16"        "@dense"                  @ "6.5/75";
        "$warp m16n8k8|m16n8k16@7.0/80 row col f32 f16 f16 f32"        "@dense"                  @ "6.5/75";
        "$warp m16n8k8|m16n8k16 row col f32 bf16 bf16 f32"             "@dense"                  @ "7.0/80";
        "$warp m16n8k4|m16n8k8 row col f32 tf32 tf32 f32"              "@dense"                  @ "7.0/80";
        "$warp m16n8k32|m16n8k16@8.7 row col f32 $fp8 $fp8 f32"        "@dense"                  @ "8.4/89";
        "$warp m16n8k32|m16n8k16 row col f16 $fp8 $fp8 f16"            "@dense"                  @ "8.7/89";
        "$warp m8n8k4|m16n8k4@7.8/90|m16n8k8@7.8/90|m16n8k16@7.8/90 row col {$rnd} f64 f64 f64 f64"
                                                                       "@dense"                  @ "7.0/80";
        "$warp m8n8k16|m16n8k16@7.0/80|m16n8k32@7.0/80 row col {satfinite} s32 s8|u8 s8|u8 s32"
                                                                       "@dense"                  @ "6.5/75";
        "$warp m8n8k32|m16n8k32@7.0/80|m16n8k64@7.0/80 row col {satfinite} s32 s4|u4 s4|u4 s32"
                                                                       "@dense"                  @ "6.5/75";
        "$warp m8n8k128|m16n8k128@/80|m16n8k256@/80 row col s32 b1 b1 s32 xor|and@7.1/80 popc"
                                                                       "@dense"                  @ "7.0/75";
        "$warp m16n8k32 row col kind::f8f6f4 f32 $fp8 $fp8 f32"  "@dense" @ "8.6/$tcgen05";
        "$warp m16n8k32 row col kind::f8f6f4 f16 $fp8 $fp8 f16"  "@dense" @ "8.7/$tcgen05";
        "$warp m16n8k32 row col kind::f8f6f4 f32 $f8f6f4 $f8f6f4 f32"  "@dense"                  @ "8.7/120f";
        "$warp m16n8k32 row col kind::f8f6f4 f16 $f8f6f4 $f8f6f4 f16"  "@dense"                  @ "8.7/120f";
        "$warp m16n8k64 row col kind::mxf4 block_scale {scale_vec::2X} f32 e2m1 e2m1 f32 ue8m0"
                                                                       "@dense, @scales"         @ "8.7/120f";
        "$warp m16n8k64 row col kind::mxf4nvf4 block_scale scale_vec::2X f32 e2m1 e2m1 f32 ue8m0"
                                                                       "@dense, @scales"         @ "8.7/120f";
        "$warp m16n8k64 row col kind::mxf4nvf4 block_scale scale_vec::4X f32 e2m1 e2m1 f32 ue4m3"
                                                                       "@dense, @scales"         @ "8.7/120f";
        "$warp m16n8k32 row col kind::mxf8f6f4 block_scale {scale_vec::1X} f32 $f8f6f4 $f8f6f4 f32 ue8m0"
                                                                       "@dense, @scales"         @ "8.7/120f";

        "$sparse m16n8k16 row col f16 f16 f16 f16"                     "@sparse, #selector=0..3" @ "7.1/80";
        "$sparse m16n8k32 row col f16 f16 f16 f16"                     "@sparse, #selector=0..1" @ "7.1/80";
        "$sparse m16n8k16 row col f32 f16 f16 f32"                     "@sparse, #selector=0..3" @ "7.1/80";
        "$sparse m16n8k32 row col f32 f16 f16 f32"                     "@sparse, #selector=0..1" @ "7.1/80";
        "$sparse m16n8k16 row col f32 bf16 bf16 f32"                   "@sparse, #selector=0..3" @ "7.1/80";
        "$sparse m16n8k32 row col f32 bf16 bf16 f32"                   "@sparse, #selector=0..1" @ "7.1/80";
        "$sparse m16n8k8 row col f32 tf32 tf32 f32"                    "@sparse, #selector=0..3" @ "7.1/80";
        "$sparse m16n8k16 row col f32 tf32 tf32 f32"                   "@sparse, #selector=0..1" @ "7.1/80";
        "$sparse m16n8k64 row col f32 $fp8 $fp8 f32"                   "@sparse, #selector=0"    @ "8.4/89";
        "$sparse m16n8k32 row col {satfinite} s32 s8|u8 s8|u8 s32"     "@sparse, #selector=0..1" @ "7.1/80";
        "$sparse m16n8k64 row col {satfinite} s32 s8|u8 s8|u8 s32"     "@sparse, #selector=0"    @ "7.1/80";
        "$sparse m16n8k64 row col {satfinite} s32 s4|u4 s4|u4 s32"     "@sparse, #selector=0..1" @ "7.1/80";
        "$sparse m16n8k128 row col {satfinite} s32 s4|u4 s4|u4 s32"    "@sparse, #selector=0"    @ "7.1/80";
        "$sorted m16n8k64 row col f16 $fp8 $fp8 f16"                   "@sparse, #selector=0"    @ "8.7/120f";
        "$sorted m16n8k64 row col kind::f8f6f4 f32 $fp8 $fp8 f32"  "@sparse, #selector=0" @ "8.6/$tcgen05";
        "$sorted m16n8k64 row col kind::f8f6f4 f32 $f8f6f4 $f8f6f4 f32"
                                                                       "@sparse, #selector=0"    @ "8.7/120f";
        "$sorted m16n8k64 row col kind::f8f6f4 f16 $f8f6f4 $f8f6f4 f16"
                                                                       "@sparse, #selector=0"    @ "8.7/120f";
        "$sorted m16n8k128 row col kind::mxf4 block_scale {scale_vec::2X} f32 e2m1 e2m1 f32 ue8m0"
            "@sparse, #selector=0, @scales" @ "8.7/120a+121a";
        "$sorted m16n8k128 row col kind::mxf4nvf4 block_scale scale_vec::2X f32 e2m1 e2m1 f32 ue8m0"
            "@sparse, #selector=0, @scales" @ "8.7/120a+121a";
        "$sorted m16n8k128 row col kind::mxf4nvf4 block_scale scale_vec::4X f32 e2m1 e2m1 f32 ue4m3"
            "@sparse, #selector=0, @scales" @ "8.7/120a+121a";
        "$sorted m16n8k64 row col kind::mxf8f6f4 block_scale {scale_vec::1X} f32 $f8f6f4 $f8f6f4 f32 ue8m0"
            "@sparse, #selector=0, @scales" @ "8.7/120f";
    };

    LDMATRIX "ldmatrix" WARP | LOAD {
        "$warp m8n8 x1|x2|x4 {trans} {$cta} b16"                     "=d*x:b32, [p]" @ "6.5/75";
        "$warp m16n16 x1|x2 trans {$cta} b8"                         "=d*x:b32, [p]" @ "8.6/$blackwell";
        "$warp m16n16 x1|x2 trans {$cta} b8x16 b6x16_p32|b4x16_p64"  "=d*x:b32, [p]" @ "8.6/$blackwell";
        "$warp m8n16 x1|x2|x4 {$cta} b8x16 b6x16_p32|b4x16_p64"      "=d*x:b32, [p]" @ "8.6/$blackwell";
    };
    STMATRIX "stmatrix" WARP | STORE {
        "$warp m8n8 x1|x2|x4 {trans} {$cta} b16"  "[p], a*x:b32" @ "7.8/90";
        "$warp m16n8 x1|x2|x4 trans {$cta} b8"    "[p], a*x:b32" @ "8.6/$blackwell";
    };
    MOVMATRIX "movmatrix" WARP { "$warp m8n8 trans b16"  "=d:b32, %a:b32" @ "7.8/75"; };

    // Matrix A is a descriptor or registers. Only a descriptor can be transposed.
    WGMMA_MMA_ASYNC "wgmma.mma_async" WARP | LOAD | EFFECTS {
        "$team m64n[8..256/8]k16 f16|f32 f16 f16"
            "+d*mma, a:u64, b:u64, @signs, #ta=0..1, #tb=0..1" @ "8.0/90a";
        "$team m64n[8..256/8]k16 f16|f32 f16 f16"    "+d*mma, a*mma:2, b:u64, @signs, #tb=0..1" @ "8.0/90a";
        "$team m64n[8..256/8]k16 f32 bf16 bf16"
            "+d*mma, a:u64, b:u64, @signs, #ta=0..1, #tb=0..1" @ "8.0/90a";
        "$team m64n[8..256/8]k16 f32 bf16 bf16"      "+d*mma, a*mma:2, b:u64, @signs, #tb=0..1" @ "8.0/90a";
        "$team m64n[8..256/8]k8 f32 tf32 tf32"       "+d*mma, a:u64, b:u64, @signs"             @ "8.0/90a";
        "$team m64n[8..256/8]k8 f32 tf32 tf32"       "+d*mma, a*mma:2, b:u64, @signs"           @ "8.0/90a";
        "$team m64n[8..256/8]k32 f16|f32 $fp8 $fp8"  "+d*mma, a:u64, b:u64, @signs"             @ "8.0/90a";
        "$team m64n[8..256/8]k32 f16|f32 $fp8 $fp8"  "+d*mma, a*mma:2, b:u64, @signs"           @ "8.0/90a";
        "$team m64n[8..24/8]k32|m64n[32..256/16]k32 {satfinite} s32 s8|u8 s8|u8"
                                                     "+d*mma, a:u64, b:u64, keep:pred=0..1"     @ "8.0/90a";
        "$team m64n[8..24/8]k32|m64n[32..256/16]k32 {satfinite} s32 s8|u8 s8|u8"
                                                     "+d*mma, a*mma:2, b:u64, keep:pred=0..1"   @ "8.0/90a";
        "$team m64n[8..24/8]k256|m64n[32..256/16]k256 s32 b1 b1 and popc"
                                                     "+d*mma, a:u64, b:u64, keep:pred=0..1"     @ "8.0/90a";
        "$team m64n[8..24/8]k256|m64n[32..256/16]k256 s32 b1 b1 and popc"
                                                     "+d*mma, a*mma:2, b:u64, keep:pred=0..1"   @ "8.0/90a";

        "sp $team m64n[8..256/8]k32 f16|f32 f16 f16"
            "+d*mma, a:u64, b:u64, %meta:b32, #selector=0..1, @signs, #ta=0..1, #tb=0..1" @ "8.2/90a";
        "sp $team m64n[8..256/8]k32 f16|f32 f16 f16"
            "+d*mma, a*mma:2, b:u64, %meta:b32, #selector=0..1, @signs, #tb=0..1" @ "8.2/90a";
        "sp $team m64n[8..256/8]k32 f32 bf16 bf16"
            "+d*mma, a:u64, b:u64, %meta:b32, #selector=0..1, @signs, #ta=0..1, #tb=0..1" @ "8.2/90a";
        "sp $team m64n[8..256/8]k32 f32 bf16 bf16"
            "+d*mma, a*mma:2, b:u64, %meta:b32, #selector=0..1, @signs, #tb=0..1" @ "8.2/90a";
        "sp $team m64n[8..256/8]k16 f32 tf32 tf32"
            "+d*mma, a:u64, b:u64, %meta:b32, #selector=0..1, @signs" @ "8.2/90a";
        "sp $team m64n[8..256/8]k16 f32 tf32 tf32"
            "+d*mma, a*mma:2, b:u64, %meta:b32, #selector=0..1, @signs" @ "8.2/90a";
        "sp $team m64n[8..256/8]k64 f16|f32 $fp8 $fp8"
            "+d*mma, a:u64, b:u64, %meta:b32, #selector=0, @signs" @ "8.2/90a";
        "sp $team m64n[8..256/8]k64 f16|f32 $fp8 $fp8"
            "+d*mma, a*mma:2, b:u64, %meta:b32, #selector=0, @signs" @ "8.2/90a";
        "sp $team m64n[8..24/8]k64|m64n[32..256/16]k64 {satfinite} s32 s8|u8 s8|u8"
            "+d*mma, a:u64, b:u64, %meta:b32, #selector=0, keep:pred=0..1" @ "8.2/90a";
        "sp $team m64n[8..24/8]k64|m64n[32..256/16]k64 {satfinite} s32 s8|u8 s8|u8"
            "+d*mma, a*mma:2, b:u64, %meta:b32, #selector=0, keep:pred=0..1" @ "8.2/90a";
    } ["s8 & u8 8.4"];
    WGMMA_FENCE        "wgmma.fence"        WARP | EFFECTS { "$lanes"  ""         @ "8.0/90a"; };
    WGMMA_COMMIT_GROUP "wgmma.commit_group" WARP | EFFECTS { "$lanes"  ""         @ "8.0/90a"; };
    WGMMA_WAIT_GROUP   "wgmma.wait_group"   WARP | EFFECTS { "$lanes"  "#pending" @ "8.0/90a"; };
}
