//! Moves, loads, stores, addresses and caches.

#[rustfmt::skip]
instructions! { FAMILY = 2;
    MOV "mov" MOVE {
        "pred|f32|f64"            "=d, a";
        "$bits|$int|b128@8.3/70"  "=d, &$a";
        "$bits"                   "=d, a*1";
        "$bits"                   "=d*1, a";
        "$bits|b128@8.3/70"       "=d, a*2:half";
        "b32|b64|b128@8.3/70"     "=d, a*4:quarter";
        "$bits|b128@8.3/70"       "=d*2:half, $a";
        "b32|b64|b128@8.3/70"     "=d*4:quarter, $a";
        "v2 $value"               "=d*v, $a*v";
        "v4 b16|u16|s16|$word"    "=d*v, $a*v";
        "v2 $value"               "=d*v, a"          @ "!";
        "v4 b16|u16|s16|$word"    "=d*v, a"          @ "!";
    };
    LD "ld" LOAD {
        "{weak@6.0/70|volatile@1.1|relaxed@6.0/70|acquire@6.0/70} {mmio@8.2/70} {$scope} \
         $generic|global|$shared|local|const|$banks@~2.2|param|param::entry@8.3|param::func@8.3 \
         {ca@2.0/20|cg@2.0/20|cs@2.0/20|lu@2.0/20|cv@2.0/20} {nc@3.1/32} {$evict1@7.4/70} {$evict2@8.8/100} \
         {$hint} {$ahead} {v2|v4|v8} $stored|b128@8.3/70"
            "=d*v~, [a], @policy";
    } [
        "relaxed|acquire > $scope",  "$scope > relaxed|acquire",  "mmio > relaxed",  "mmio > sys",
        "mmio ! $shared|v2|v4|v8|$evict1|$evict2|$hint|$ahead",
        "relaxed|acquire|volatile ! $private|ca|cg|cs|lu|cv|nc",  "volatile ! $evict1|$hint",
        "$evict1 ! ca|cg|cs|lu|cv",  "nc > global",  "nc ! weak|lu|cv",
        "$evict1|$evict2|$hint|$ahead ! $shared|$private",  "v8 ! $double",  "b128 ! v2|v4|v8",
        "b128 & sys 8.4",  "v8 & $word 8.8/100",  "v4 & $double 8.8/100",  "$evict2 > v8|v4",
        "$evict2+v4 > $double",  "$evict2+v8 > $word",  "v4+$double ! $shared|$private",
        "v8+$word ! $shared|$private",
    ];
    LDU "ldu" LOAD {
        "$generic|global {v2|v4} $stored|b128@8.3/70"  "=d*v~, [a]" @ "2.0/20";
    } ["v4 ! $double",  "b128 ! v2|v4"];
    ST "st" STORE {
        "{weak@6.0/70|volatile@1.1|relaxed@6.0/70|release@6.0/70} {mmio@8.2/70} {$scope} \
         $generic|global|$shared|local|param@2.0/20|param::func@8.3/20 \
         {wb@2.0/20|cg@2.0/20|cs@2.0/20|wt@2.0/20} {$evict1@7.4/70} {$evict2@8.8/100} {$hint} {v2|v4|v8} \
         $stored|b128@8.3/70"
            "[a], b*v~, @policy";
    } [
        "relaxed|release > $scope",  "$scope > relaxed|release",  "mmio > relaxed",  "mmio > sys",
        "mmio ! $shared|v2|v4|v8|$evict1|$evict2|$hint",  "relaxed|release|volatile ! $private|wb|cg|cs|wt",
        "volatile ! $evict1|$hint",  "$evict1 ! wb|cg|cs|wt",  "$evict1|$evict2|$hint ! $shared|$private",
        "v8 ! $double",  "b128 ! v2|v4|v8",  "b128 & sys 8.4",  "v8 & $word 8.8/100",  "v4 & $double 8.8/100",
        "$evict2 > v8|v4",  "$evict2+v4 > $double",  "$evict2+v8 > $word",  "v4+$double ! $shared|$private",
        "v8+$word ! $shared|$private",
    ];
    ST_ASYNC "st.async" STORE | EFFECTS {
        "{weak|cluster} {shared::cluster|$cta@!} $complete {v2|v4} $word|$double"
            "[a], b*v, [mbar]" @ "8.1/90";
        "{mmio} release gpu|sys {global} $stored"  "[a], b" @ "8.7/100";
        "{weak|gpu|sys} {global@8.7/100} $stored"  "[a], b" @ "8.1/90 !";
    } ["v4 ! $double",  "cluster ! $cta"];
    ST_BULK "st.bulk" STORE { "{weak} {shared::cta}"  "[a], size:u64=0../8, #value=0" @ "8.6/100"; };

    MULTIMEM_LD_REDUCE "multimem.ld_reduce" LOAD {
        "{weak|relaxed|acquire} {$scope} {global} $bool b32|b64"          "=d, [a]"   @ "8.1/90";
        "{weak|relaxed|acquire} {$scope} {global} add $int32|u64"         "=d, [a]"   @ "8.1/90";
        "{weak|relaxed|acquire} {$scope} {global} min|max $int32|$int64"  "=d, [a]"   @ "8.1/90";
        "{weak|relaxed|acquire} {$scope} {global} add {v2|v4} f32"        "=d*v, [a]" @ "8.1/90";
        "{weak|relaxed|acquire} {$scope} {global} add f64"                "=d, [a]"   @ "8.1/90";
        "{weak|relaxed|acquire} {$scope} {global} add|min|max {acc::f32@8.2} {v2|v4|v8} $half|$bfloat"
                                                                          "=d*v, [a]" @ "8.1/90";
        "{weak|relaxed|acquire} {$scope} {global} add|min|max {acc::f16} {v2|v4|v8} \
         $fp8|e4m3x2|e5m2x2|e4m3x4|e5m2x4"
            "=d*v, [a]" @ "8.6/$tcgen05+120a+121a";
    } [
        "relaxed|acquire > $scope",  "$scope > relaxed|acquire",  "acc::f32|acc::f16 > add",
        "f16|bf16|e4m3x2|e5m2x2 > v2|v4|v8",  "$fp8 > v4|v8",  "v8 ! f16x2|bf16x2|e4m3x4|e5m2x4",
    ];
    MULTIMEM_ST "multimem.st" STORE {
        "{weak|relaxed|release} {$scope} {global} b32|$int32|$double"            "[a], b"   @ "8.1/90";
        "{weak|relaxed|release} {$scope} {global} {v2|v4|v8} f32|$half|$bfloat"  "[a], b*v" @ "8.1/90";
        "{weak|relaxed|release} {$scope} {global} {v2|v4|v8} $fp8|e4m3x2|e5m2x2|e4m3x4|e5m2x4"
            "[a], b*v" @ "8.6/$tcgen05+120a+121a";
    } [
        "relaxed|release > $scope",  "$scope > relaxed|release",  "f16|bf16|e4m3x2|e5m2x2 > v2|v4|v8",
        "$fp8 > v4|v8",  "v8 ! f32|f16x2|bf16x2|e4m3x4|e5m2x4",
    ];
    MULTIMEM_RED "multimem.red" LOAD | STORE {
        "{relaxed|release} {$scope} {global} $bool b32|b64"                     "[a], b"   @ "8.1/90";
        "{relaxed|release} {$scope} {global} add $int32|u64|f64"                "[a], b"   @ "8.1/90";
        "{relaxed|release} {$scope} {global} min|max $int32|$int64"             "[a], b"   @ "8.1/90";
        "{relaxed|release} {$scope} {global} add {v2|v4|v8} f32|$half|$bfloat"  "[a], b*v" @ "8.1/90";
    } [
        "relaxed|release > $scope",  "$scope > relaxed|release",  "f16|bf16 > v2|v4|v8",
        "v8 ! f32|f16x2|bf16x2",
    ];

    PREFETCH "prefetch" EFFECTS {
        "{global|local} L1|L2"                      "[a]" @ "2.0/20";
        "{global} L2::evict_last|L2::evict_normal"  "[a]" @ "7.4/80";
        "{const|param} tensormap"                   "[a]" @ "8.0/90";
    };
    PREFETCHU     "prefetchu"     EFFECTS { "L1"                         "[a]"            @ "2.0/20"; };
    APPLYPRIORITY "applypriority" EFFECTS { "{global} L2::evict_normal"  "[a], #size=128" @ "7.4/80"; };
    DISCARD       "discard"       STORE   { "{global} L2"                "[a], #size=128" @ "7.4/80"; };
    CREATEPOLICY_RANGE "createpolicy.range" {
        "{global} $evict2|L2::evict_unchanged {L2::evict_first|L2::evict_unchanged} b64"
            "=d:u64, [a], primary:u32, total:u32" @ "7.4/80";
    };
    CREATEPOLICY_FRACTIONAL "createpolicy.fractional" {
        "$evict2|L2::evict_unchanged {L2::evict_first|L2::evict_unchanged} b64"
            "=d:u64, fraction:f32?" @ "7.4/80";
    };
    CREATEPOLICY_CVT "createpolicy.cvt" { "L2 b64"  "=d:u64, property:u64" @ "7.4/80"; };

    ISSPACEP "isspacep" {
        "global|$shared|local|const@3.1|param@7.7/70|param::entry@8.3/70"  "=p:pred, a:address" @ "2.0/20";
    };
    CVTA "cvta" {
        "global|$shared|local|const@3.1|param@7.7/70|param::entry@8.3/70 u32|u64"  "=d, &a" @ "2.0/20";
    };
    CVTA_TO "cvta.to" {
        "global|$shared|local|const@3.1|param@7.7/70|param::entry@8.3/70 u32|u64"  "=d, a" @ "2.0/20";
    };
    MAPA "mapa" {
        "u32|u64|s32@!|s64@!"                  "=d, a, b:u32"  @ "7.8/90";
        "shared::cluster u32|u64|s32@!|s64@!"  "=d, &a, b:u32" @ "7.8/90";
    };
    GETCTARANK "getctarank" {
        "u32|u64|s32@!|s64@!"                  "=d:u32, a"  @ "7.8/90";
        "shared::cluster u32|u64|s32@!|s64@!"  "=d:u32, &a" @ "7.8/90";
    };
    STACKSAVE    "stacksave"    EFFECTS { "u32|u64"  "=d"                    @ "7.3/52"; };
    STACKRESTORE "stackrestore" EFFECTS { "u32|u64"  "%a"                    @ "7.3/52"; };
    ALLOCA       "alloca"       EFFECTS { "u32|u64"  "=d, size, #align:u32?" @ "7.3/52"; };
}
