//! Conversions. A result that may lose precision needs a rounding mode, and an exact one takes none.

#[rustfmt::skip]
instructions! { FAMILY = 3;
    CVT "cvt" {
        // Between integers, `.sat` is only for a result that cannot hold every value of the source.
        "$anyint $anyint"                               "=d~, $a:2~";
        "sat u8 s8|$int"                                "=d~, $a:2~";
        "sat s8 u8|$int"                                "=d~, $a:2~";
        "sat u16 s8|s16|$int32|$int64"                  "=d~, $a:2~";
        "sat s16 u16|$int32|$int64"                     "=d~, $a:2~";
        "sat u32 s8|s16|s32|$int64"                     "=d~, $a:2~";
        "sat s32 u32|$int64"                            "=d~, $a:2~";
        "sat u64 s8|$signed"                            "=d~, $a:2~";
        "sat s64 u64"                                   "=d~, $a:2~";

        "$irnd {ftz@1.4} {sat} $anyint f32"             "=d~, a:2~";
        "$irnd {sat} $anyint f16|f64"                   "=d~, a:2~";
        "$irnd $anyint bf16"                            "=d, a:2"                 @ "7.8/90";
        "$rnd {ftz@1.4} {sat} f32 $anyint"              "=d~, a:2~";
        "$rnd {sat} f16|f64 $anyint"                    "=d~, a:2~";
        "$rnd bf16 $anyint"                             "=d, a:2"                 @ "7.8/90";

        "{$irnd} {sat} f16 f16"                         "=d~, a:2~";
        "{$irnd} {ftz@1.4} {sat} f32 f32"               "=d~, a:2~";
        "{$irnd} {sat} f64 f64"                         "=d~, a:2~";
        "{ftz@1.4} {sat} f32 f16"                       "=d~, a:2~";
        "{ftz@1.5} {sat} f64 f32"                       "=d~, a:2~";
        "{sat} f64 f16"                                 "=d~, a:2~";
        "$rnd {ftz@1.4} {sat} f16 f32"                  "=d~, a:2~";
        "$rnd {ftz@1.4} {sat} f32 f64"                  "=d~, a:2~";
        "$rnd {sat} f16 f64"                            "=d~, a:2~";

        "{$irnd} bf16 bf16"                             "=d, a:2"                 @ "7.8/90";
        "{$rnd@!} {ftz} f32 bf16"                       "=d, a:2"                 @ "7.1/80";
        "{$rnd@!} f64 bf16"                             "=d, a:2"                 @ "7.8/90";
        "{$rnd} f16 bf16"                               "=d, a:2"                 @ "7.8/90";
        "{$rnd} bf16 f16"                               "=d, a:2"                 @ "7.8/90";
        "$rnd {ftz} bf16 f32"                           "=d, a:2"                 @ "7.0/80";
        "$rnd bf16 f64"                                 "=d, a:2"                 @ "7.8/90";

        "rn|rz relu {satfinite@8.1} f16 f32"            "=d~, a:2~"               @ "7.0/80";
        "rn|rz relu {satfinite@8.1} bf16 f32"           "=d, a:2"                 @ "7.0/80";
        "rn|rz satfinite f16 f32"                       "=d~, a:2~"               @ "8.1/70";
        "rn|rz satfinite bf16 f32"                      "=d, a:2"                 @ "8.1/80";
        "rn|rz {relu} {satfinite@8.1} f16x2 f32"        "=d~, a:2~, b:2~"         @ "7.0/80";
        "rn|rz {relu} {satfinite@8.1} bf16x2 f32"       "=d, a:2, b:2"            @ "7.0/80";
        "rs {relu} {satfinite} f16x2|bf16x2 f32"        "=d, a:2, b:2, %bits:b32" @ "8.7/100a+103a";
        "rna {satfinite@8.1} tf32 f32"                  "=d, a:2"                 @ "7.0/80";
        "rn|rz {satfinite@8.6/100} {relu} tf32 f32"     "=d, a:2"                 @ "7.8/90";

        "rn satfinite {relu} e4m3x2|e5m2x2 f32"         "=d, a:2, b:2"            @ "7.8/90";
        "rn satfinite {relu} e4m3x2|e5m2x2 f32"         "=d, a:2, b:2"            @ "8.1/89";
        "rn satfinite {relu} e4m3x2|e5m2x2 f16x2"       "=d, a:2"                 @ "7.8/90";
        "rn satfinite {relu} e4m3x2|e5m2x2 f16x2"       "=d, a:2"                 @ "8.1/89";
        "rn {relu} f16x2 e4m3x2|e5m2x2"                 "=d, a:2"                 @ "7.8/90";
        "rn {relu} f16x2 e4m3x2|e5m2x2"                 "=d, a:2"                 @ "8.1/89";
        "rn satfinite {relu} e2m1x2|e2m3x2|e3m2x2 f32"  "=d, a:2, b:2"            @ "8.6/$blackwell";
        "rn {relu} f16x2 e2m1x2|e2m3x2|e3m2x2"          "=d, a:2"                 @ "8.6/$blackwell";
        "rs satfinite {relu} e4m3x4|e5m2x4|e2m1x4|e2m3x4|e3m2x4 f32"
                                                        "=d, a*4:2, %bits:b32"    @ "8.7/100a+103a";
        "rz|rp {satfinite} ue8m0x2 f32"                 "=d, a:2, b:2"            @ "8.6/$blackwell";
        "rz|rp {satfinite} ue8m0x2 bf16x2"              "=d, a:b32"               @ "8.6/$blackwell";
        "rn bf16x2 ue8m0x2"                             "=d, a:2"                 @ "8.6/$blackwell";
    } ["ftz+$irnd & $int64 1.5",  "ftz+$rnd & u8|s8 1.5"];
    CVT_PACK "cvt.pack" {
        "sat u16|s16 s32"                                "=d:u32~, a:2~, b:2~"       @ "6.5/72";
        "sat u8|s8|u4@/75|s4@/75|u2@/75|s2@/75 s32 b32"  "=d:u32~, a:2~, b:2~, c:3~" @ "6.5/72";
    };
}
