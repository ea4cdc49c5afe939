//! Integer, floating-point, half-precision and mixed-precision arithmetic.

#[rustfmt::skip]
instructions! { FAMILY = 0;
    ADD "add" {
        "$int|u16x2@8.0/90|s16x2@8.0/90"             "=d, a, b";
        "sat s32"                                    "=d, a, b";
        "cc $carried"                                "=d, a, b"   @ "1.2";
        "{rn|rz|rm@/20|rp@/20} {ftz@1.4} {sat} f32"  "=d, a, b";
        "{$drnd} f64"                                "=d, a, b";
        "{$rnd} {ftz} f32x2"                         "=d, a, b"   @ "8.6/100";
        "{rn} {ftz} {sat} $half"                     "=d, a, b"   @ "4.2/53";
        "{rn} $bfloat"                               "=d, a, b"   @ "7.8/90";
        "{$rnd} {sat} f32 f16|bf16"                  "=d, a:2, b" @ "8.6/100";
    };
    SUB "sub" {
        "$int"                                       "=d, a, b";
        "sat s32"                                    "=d, a, b";
        "cc $carried"                                "=d, a, b"   @ "1.3";
        "{rn|rz|rm@/20|rp@/20} {ftz@1.4} {sat} f32"  "=d, a, b";
        "{$drnd} f64"                                "=d, a, b";
        "{$rnd} {ftz} f32x2"                         "=d, a, b"   @ "8.6/100";
        "{rn} {ftz} {sat} $half"                     "=d, a, b"   @ "4.2/53";
        "{rn} $bfloat"                               "=d, a, b"   @ "7.8/90";
        "{$rnd} {sat} f32 f16|bf16"                  "=d, a:2, b" @ "8.6/100";
    };
    MUL "mul" {
        "lo|hi $int"                                 "=d, a, b";
        "wide u16|s16|$int32"                        "=d:wide, a, b";
        "{rn|rz|rm@/20|rp@/20} {ftz@1.4} {sat} f32"  "=d, a, b";
        "{$drnd} f64"                                "=d, a, b";
        "{$rnd} {ftz} f32x2"                         "=d, a, b"      @ "8.6/100";
        "{rn} {ftz} {sat} $half"                     "=d, a, b"      @ "4.2/53";
        "{rn} $bfloat"                               "=d, a, b"      @ "7.8/90";
    };
    MAD "mad" {
        "lo|hi $int"                              "=d, a, b, c";
        "wide u16|s16|$int32"                     "=d:wide, a, b, c:wide";
        "hi sat s32"                              "=d, a, b, c";
        "lo|hi cc $carried"                       "=d, a, b, c"           @ "3.0/20";
        "-@~3.2/20|$rnd@/20 {ftz@1.4} {sat} f32"  "=d, a, b, c";
        "-@~1.4|$drnd f64"                        "=d, a, b, c";
    };
    FMA "fma" {
        "$rnd {ftz} {sat} f32"              "=d, a, b, c"     @ "2.0/20";
        "$drnd f64"                         "=d, a, b, c"     @ "1.4";
        "$rnd {ftz} f32x2"                  "=d, a, b, c"     @ "8.6/100";
        "rn {ftz} {sat|relu@7.0/80} $half"  "=d, a, b, c"     @ "4.2/53";
        "$rnd {relu} $bfloat"               "=d, a, b, c"     @ "7.0/80";
        "rn oob {relu|sat} $half"           "=d, a, b, c"     @ "8.1/90";
        "$rnd oob {relu} $bfloat"           "=d, a, b, c"     @ "8.1/90";
        "$rnd {sat} f32 f16|bf16"           "=d, a:2, b:2, c" @ "8.6/100";
    };
    ADDC "addc" {
        "{cc|sat@!} $int32|$int64"  "=d, a, b" @ "1.2";
    } ["sat > s32",  "cc & $int64 4.3/20"];
    SUBC "subc" {
        "{cc|sat@!} $int32|$int64"  "=d, a, b" @ "1.3";
    } ["sat > s32",  "cc & $int64 4.3/20"];
    MADC "madc" {
        "lo|hi {cc} $int32|$int64"  "=d, a, b, c" @ "3.0/20";
        "hi sat@! s32"              "=d, a, b, c" @ "3.0/20";
    } ["cc & $int64 4.3"];
    MUL24 "mul24" { "lo|hi $int32"  "=d, a, b"; };
    MAD24 "mad24" {
        "lo|hi $int32"  "=d, a, b, c";
        "hi sat s32"    "=d, a, b, c";
    };
    SAD "sad" { "$int"  "=d, a, b, c"; };
    DIV "div" {
        "$int"                                                  "=d, a, b";
        "-@~1.4|approx@1.4|full@1.4|$rnd@1.4/20 {ftz@1.4} f32"  "=d, a, b";
        "-@~1.4|rn|rz@1.4/20|rm@1.4/20|rp@1.4/20 f64"           "=d, a, b";
    };
    REM "rem" { "$int"  "=d, a, b"; };
    ABS "abs" {
        "$signed|f64"    "=d, a";
        "{ftz@1.4} f32"  "=d, a";
        "{ftz} $half"    "=d, a" @ "6.5/53";
        "$bfloat"        "=d, a" @ "7.0/80";
    };
    NEG "neg" {
        "$signed|f64"    "=d, a";
        "{ftz@1.4} f32"  "=d, a";
        "{ftz} $half"    "=d, a" @ "6.0/53";
        "$bfloat"        "=d, a" @ "7.0/80";
    };
    MIN "min" {
        "$int|f64|u16x2@8.0/90"              "=d, a, b";
        "{relu} s16x2"                       "=d, a, b"    @ "8.0/90";
        "relu s32"                           "=d, a, b"    @ "8.0/90";
        "{ftz@1.4} {NaN@7.0/80} f32"         "=d, a, b";
        "{ftz} {NaN} {abs} f32"              "=d, a, b, c" @ "8.8/100";
        "{ftz} {NaN} $half"                  "=d, a, b"    @ "7.0/80";
        "{NaN} $bfloat"                      "=d, a, b"    @ "7.0/80";
        "{ftz} {NaN} xorsign abs f32|$half"  "=d, a, b"    @ "7.2/86";
        "{NaN} xorsign abs $bfloat"          "=d, a, b"    @ "7.2/86";
    };
    MAX  "max"  = MIN;
    DP4A "dp4a" { "$int32 $int32"        "=d:u32, a, b:2, c:u32" @ "5.0/61"; };
    DP2A "dp2a" { "lo|hi $int32 $int32"  "=d:u32, a, b:2, c:u32" @ "5.0/61"; };

    TESTP "testp" {
        "-@!|finite|infinite|number|notanumber|normal|subnormal f32|f64"  "=p:pred, a" @ "2.0/20";
    };
    COPYSIGN "copysign" { "f32|f64"  "=d, a, b" @ "2.0/20"; };
    RCP "rcp" {
        "-@~1.4|approx@1.4|$rnd@2.0/20 {ftz@1.4} f32"     "=d, a";
        "rn@1.4|rz@2.0/20|rm@2.0/20|rp@2.0/20 {ftz} f64"  "=d, a";
        "approx ftz f64"                                  "=d, a" @ "2.1/20";
    };
    SQRT "sqrt" {
        "-@~1.4|approx@1.4|$rnd@2.0/20 {ftz@1.4} f32"  "=d, a";
        "-@~1.4|rn|rz@2.0/20|rm@2.0/20|rp@2.0/20 f64"  "=d, a";
    };
    RSQRT "rsqrt" {
        "-@~1.4|approx@1.4 {ftz@1.4} f32"     "=d, a";
        "-@~1.4|approx@1.4 {ftz@4.0/20} f64"  "=d, a";
    };
    SIN "sin" { "-@~1.4|approx@1.4 {ftz@1.4} f32"  "=d, a"; };
    COS "cos" = SIN;
    LG2 "lg2" = SIN;
    EX2 "ex2" {
        "-@~1.4|approx@1.4 {ftz@1.4} f32"  "=d, a";
        "approx $half"                     "=d, a" @ "7.0/75";
        "approx ftz $bfloat"               "=d, a" @ "7.8/90";
    };
    TANH "tanh" { "approx f32|$half|$bfloat@7.8/90"  "=d, a" @ "7.0/75"; };
}
