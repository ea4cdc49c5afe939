//! Logic, shifts, bit fields, comparison and selection.

#[rustfmt::skip]
instructions! { FAMILY = 1;
    AND  "and"  { "pred|$bits"  "=d, a, b"; };
    OR   "or"   { "pred|$bits"  "=d, a, b"; };
    XOR  "xor"  { "pred|$bits"  "=d, a, b"; };
    NOT  "not"  { "pred|$bits"  "=d, a"; };
    CNOT "cnot" { "$bits"       "=d, a"; };
    LOP3 "lop3" {
        "b32"         "=d, a, b, c, #table=0..255"                   @ "4.3/50";
        "and|or b32"  "=d/_|=p:pred, a, b, c, #table=0..255, q:pred" @ "8.2/70";
    };
    SHL   "shl"   { "$bits"                           "=d, a, b:u32"; };
    SHR   "shr"   { "$bits|$int"                      "=d, a, b:u32"; };
    SHF_L "shf.l" { "clamp|wrap b32"                  "=d, a, b, c:u32"        @ "3.1/32"; };
    SHF_R "shf.r" = SHF_L;
    POPC  "popc"  { "b32|b64"                         "=d:u32, a"              @ "2.0/20"; };
    CLZ   "clz"   { "b32|b64"                         "=d:u32, a"              @ "2.0/20"; };
    BFIND "bfind" { "{shiftamt} $int32|$int64"        "=d:u32, a"              @ "2.0/20"; };
    FNS   "fns"   { "b32"                             "=d, mask, base, offset" @ "6.0/30"; };
    BREV  "brev"  { "b32|b64"                         "=d, a"                  @ "2.0/20"; };
    BFE   "bfe"   { "$int32|$int64"                   "=d, a, b:u32, c:u32"    @ "2.0/20"; };
    BFI   "bfi"   { "b32|b64"                         "=d, a, b, c:u32, e:u32" @ "2.0/20"; };
    SZEXT "szext" { "clamp|wrap $int32"               "=d, a, b:u32"           @ "7.6/70"; };
    BMSK  "bmsk"  { "clamp|wrap b32"                  "=d:u32, a:u32, b:u32"   @ "7.6/70"; };
    PRMT  "prmt"  { "b32 {f4e|b4e|rc8|ecl|ecr|rc16}"  "=d, a, b, c"            @ "2.0/20"; };

    SETP "setp" COMPARE {
        "eq|ne {$bool} $bits"          "@test";
        "$ordered {$bool} $signed"     "@test";
        "$ucmp {$bool} $unsigned"      "@test";
        "$fcmp {$bool} {ftz@1.4} f32"  "@test";
        "$fcmp {$bool} f64"            "@test";
        "$fcmp {$bool} {ftz} f16"      "=p/_:pred, a, b, c:pred?$bool"           @ "4.2/53";
        "$fcmp {$bool} {ftz} f16x2"    "=p/_:pred|=q/_:pred, a, b, c:pred?$bool" @ "4.2/53";
        "$fcmp {$bool} {ftz} f16x2"    "=p/_:pred, a, b, c:pred?$bool"           @ "4.2/53 !";
        "$fcmp {$bool} bf16"           "=p/_:pred, a, b, c:pred?$bool"           @ "7.8/90";
        "$fcmp {$bool} bf16x2"         "=p/_:pred|=q/_:pred, a, b, c:pred?$bool" @ "7.8/90";
    };
    SET "set" COMPARE {
        "eq|ne {$bool} $int32|f32|f16@4.2/53|bf16@7.8/90 $bits"       "@set";
        "$ordered {$bool} $int32|f32|f16@4.2/53|bf16@7.8/90 $signed"  "@set";
        "$ucmp {$bool} $int32|f32|f16@4.2/53|bf16@7.8/90 $unsigned"   "@set";
        "$fcmp {$bool} {ftz@1.4} $int32|f32|f16@4.2/53 f32"           "@set";
        "$fcmp {$bool} $int32|f32|f16@4.2/53 f64"                     "@set";
        "$fcmp {$bool} {ftz} f16|u16@6.5|s16@6.5|$int32@6.5 f16"      "@set" @ "4.2/53";
        "$fcmp {$bool} {ftz} f16x2|$int32@6.5 f16x2"                  "@set" @ "4.2/53";
        "$fcmp {$bool} bf16 f16|bf16|f32|f64"                         "@set" @ "7.8/90";
        "$fcmp {$bool} u16|s16|$int32 bf16"                           "@set" @ "7.8/90";
        "$fcmp {$bool} bf16x2|$int32 bf16x2"                          "@set" @ "7.8/90";
    };
    SELP "selp" { "$value"  "=d, a, b, c:pred"; };
    SLCT "slct" {
        "$value s32"            "=d, a, b, c:2";
        "{ftz@1.4} $value f32"  "=d, a, b, c:2";
    };
}
