//! Barriers, fences, atomics and warp-wide operations.

#[rustfmt::skip]
instructions! { FAMILY = 5;
    BAR "bar" WARP | LOAD | STORE | EFFECTS {
        "{cta@7.8/20} sync"          "a:u32=0..15, b:u32=0../32?";
        "{cta@7.8} arrive"           "a:u32=0..15, b:u32=32../32"        @ "2.0/20";
        "{cta@7.8} red popc u32"     "=d, a=0..15, b=0../32?, c:pred"    @ "2.0/20";
        "{cta@7.8} red and|or pred"  "=p, a:u32=0..15, b:u32=0../32?, c" @ "2.0/20";
    } ["cta leads"];
    BARRIER "barrier" WARP | LOAD | STORE | EFFECTS {
        "{cta@7.8} sync {aligned}"             "a:u32=0..15, b:u32=0../32?"        @ "6.0/30";
        "{cta@7.8} arrive {aligned}"           "a:u32=0..15, b:u32=32../32"        @ "6.0/30";
        "{cta@7.8} red popc {aligned} u32"     "=d, a=0..15, b=0../32?, c:pred"    @ "6.0/30";
        "{cta@7.8} red and|or {aligned} pred"  "=p, a:u32=0..15, b:u32=0../32?, c" @ "6.0/30";
    } ["cta leads"];
    BAR_WARP "bar.warp" WARP | LOAD | STORE | EFFECTS { "sync"  "members:u32" @ "6.0/30"; };
    BARRIER_CLUSTER_ARRIVE "barrier.cluster.arrive" WARP | LOAD | STORE | EFFECTS {
        "{release@8.0|relaxed@8.0} {aligned}"  "" @ "7.8/90";
    };
    BARRIER_CLUSTER_WAIT "barrier.cluster.wait" WARP | LOAD | STORE | EFFECTS {
        "{acquire@8.0} {aligned}"  "" @ "7.8/90";
    };
    MEMBAR       "membar"       LOAD | STORE | EFFECTS { "cta|gl|sys@2.0/20"  "" @ "1.4"; };
    MEMBAR_PROXY "membar.proxy" LOAD | STORE | EFFECTS { "alias"              "" @ "7.5/60"; };
    FENCE "fence" LOAD | STORE | EFFECTS {
        "{sc|acq_rel|acquire|release} $scope"             "" @ "6.0/70";
        "mbarrier_init release cluster"                   "" @ "8.0/90";
        "acquire sync_restrict::shared::cluster cluster"  "" @ "8.6/90";
        "release sync_restrict::shared::cta cluster"      "" @ "8.6/90";
    };
    FENCE_PROXY "fence.proxy" LOAD | STORE | EFFECTS {
        "alias"                                                          ""               @ "7.5/70";
        "async {global|shared::cta|shared::cluster}"                     ""               @ "8.0/90";
        "tensormap::generic release $scope"                              ""               @ "8.3/90";
        "tensormap::generic acquire $scope"                              "[a], #size=128" @ "8.3/90";
        "async::generic acquire sync_restrict::shared::cluster cluster"  ""               @ "8.6/90";
        "async::generic release sync_restrict::shared::cta cluster"      ""               @ "8.6/90";
    };

    ATOM "atom" LOAD | STORE {
        "$atomic $bool {$hint} b32|b64@3.1/32"                         "=d/_, [a], b, @policy";
        "$atomic exch {$hint} b32|b64@1.2/12|b128@8.3/90"              "=d/_, [a], b, @policy";
        "$atomic cas b16@6.3/70|b32|b64@1.2/12|b128@8.3/90"            "=d/_, [a], b, c";
        "$atomic add {$hint} $int32|u64@1.2/12|f32@2.0/20|f64@5.0/60"  "=d/_, [a], b, @policy";
        "$atomic inc|dec {$hint} u32"                                  "=d/_, [a], b, @policy";
        "$atomic min|max {$hint} $int32|$int64@3.1/32"                 "=d/_, [a], b, @policy";
        "$atomic add noftz {$hint} f16@6.3/70|f16x2@6.2/60|$bfloat@7.8/90"
                                                                       "=d/_, [a], b, @policy";
        "$atomic add {$hint} v2|v4 f32"                                "=d*v, [a], b*v, @policy" @ "8.1/90";
        "$atomic add|min|max noftz {$hint} v2|v4|v8 $half|$bfloat"     "=d*v, [a], b*v, @policy" @ "8.1/90";
    } ["$hint|v2|v4|v8 ! $shared",  "v8 > f16|bf16",  "$shared & b64|u64 2.0/20",  "b128 & sys 8.4"];
    RED "red" LOAD | STORE {
        "$reducing $bool {$hint} b32|b64@3.1/32"                              "[a], b, @policy"   @ "1.2";
        "$reducing add {$hint} $int32|u64@/12|f32@2.0/20|f64@5.0/60"          "[a], b, @policy"   @ "1.2";
        "$reducing inc|dec {$hint} u32"                                       "[a], b, @policy"   @ "1.2";
        "$reducing min|max {$hint} $int32|$int64@3.1/32"                      "[a], b, @policy"   @ "1.2";
        "$reducing add noftz {$hint} f16@6.3/70|f16x2@6.2/60|$bfloat@7.8/90"  "[a], b, @policy";
        "$reducing add {$hint} v2|v4 f32"                                     "[a], b*v, @policy" @ "8.1/90";
        "$reducing add|min|max noftz {$hint} v2|v4|v8 $half|$bfloat"          "[a], b*v, @policy" @ "8.1/90";
    } ["$hint|v2|v4|v8 ! $shared",  "v8 > f16|bf16",  "$shared & b64|u64 2.0/20"];
    RED_ASYNC "red.async" LOAD | STORE | EFFECTS {
        "relaxed cluster {shared::cluster} $complete inc|dec u32"     "[a], b, [mbar]" @ "8.1/90";
        "relaxed cluster {shared::cluster} $complete min|max $int32"  "[a], b, [mbar]" @ "8.1/90";
        "relaxed cluster {shared::cluster} $complete $bool b32"       "[a], b, [mbar]" @ "8.1/90";
        "relaxed cluster {shared::cluster} $complete add $int32|u64"  "[a], b, [mbar]" @ "8.1/90";
        "{mmio} release gpu|sys {global} add $int32|$int64"           "[a], b"         @ "8.7/100";
    };

    SHFL "shfl" WARP {
        "sync up|down|bfly|idx b32"  "=d|=p/_:pred?, a, b, c, members:u32" @ "6.0/30";
        "up|down|bfly|idx b32"       "=d|=p/_:pred?, a, b, c"              @ "3.0/30 ~6.4/70";
    };
    VOTE "vote" WARP {
        "sync -@!|all|any|uni pred"  "=d, a, members:u32"      @ "6.0/30";
        "sync ballot b32"            "=d, a:pred, members:u32" @ "6.0/30";
        "-@!|all|any|uni pred"       "=d, a"                   @ "1.2/12 ~6.4/70";
        "ballot b32"                 "=d, a:pred"              @ "2.0/20 ~6.4/70";
    };
    MATCH "match" WARP {
        "any sync b32|b64"  "=d:u32, a, members:u32"              @ "6.0/70";
        "all sync b32|b64"  "=d/_:u32|=p/_:pred?, a, members:u32" @ "6.0/70";
    };
    ACTIVEMASK "activemask" WARP | EFFECTS { "b32"  "=d" @ "6.2/30"; };
    REDUX "redux" WARP {
        "sync add|min|max $int32"       "=d, a, members:u32"         @ "7.0/80";
        "sync $bool b32"                "=d:u32, a:u32, members:u32" @ "7.0/80";
        "sync min|max {abs} {NaN} f32"  "=d, a, members:u32"         @ "8.6/100f";
    };
    ELECT "elect" WARP { "sync"  "=d/_:u32|=p:pred, members:u32" @ "8.0/90"; };

    MBARRIER_INIT  "mbarrier.init"  STORE { "{$cta} b64"  "[a], count:u32=1..1048575" @ "7.0/80"; };
    MBARRIER_INVAL "mbarrier.inval" STORE { "{$cta} b64"  "[a]"                       @ "7.0/80"; };
    MBARRIER_EXPECT_TX "mbarrier.expect_tx" LOAD | STORE | EFFECTS {
        "{relaxed} {cta|cluster} {$shared} b64"  "[a], count:u32" @ "8.0/90";
    } ["relaxed > cta|cluster",  "cta|cluster > relaxed"];
    MBARRIER_COMPLETE_TX "mbarrier.complete_tx" LOAD | STORE | EFFECTS = MBARRIER_EXPECT_TX;
    MBARRIER_ARRIVE "mbarrier.arrive" LOAD | STORE | EFFECTS {
        "$arrival {$cta} b64"                            "=state/_:u64, [a]"                       @ "7.0/80";
        "$arrival {$cta} b64"                            "=state/_:u64, [a], count:u32=1..1048575" @ "7.8/90";
        "$arrival shared::cluster b64"                   "_, [a], count:u32=1..1048575?"           @ "8.0/90";
        "expect_tx $arrival {$cta} b64"                  "=state/_:u64, [a], count:u32"            @ "8.0/90";
        "expect_tx $arrival shared::cluster b64"         "_, [a], count:u32"                       @ "8.0/90";
        "noComplete {release@8.0} {cta@8.0} {$cta} b64"  "=state/_:u64, [a], count:u32=1..1048575" @ "7.0/80";
    } ["release|relaxed > cta|cluster",  "cta|cluster > release|relaxed",  "expect_tx leads"];
    MBARRIER_ARRIVE_DROP "mbarrier.arrive_drop" LOAD | STORE | EFFECTS = MBARRIER_ARRIVE;
    MBARRIER_TEST_WAIT "mbarrier.test_wait" LOAD | EFFECTS {
        "$waiting {$cta} b64"         "=p:pred, [a], state:u64"       @ "7.0/80";
        "parity $waiting {$cta} b64"  "=p:pred, [a], parity:u32=0..1" @ "7.1/80";
    } ["acquire|relaxed > cta|cluster",  "cta|cluster > acquire|relaxed"];
    MBARRIER_TRY_WAIT "mbarrier.try_wait" LOAD | EFFECTS {
        "$waiting {$cta} b64"         "=p:pred, [a], state:u64, time:u32?"       @ "7.8/90";
        "parity $waiting {$cta} b64"  "=p:pred, [a], parity:u32=0..1, time:u32?" @ "7.8/90";
    } ["acquire|relaxed > cta|cluster",  "cta|cluster > acquire|relaxed"];
    MBARRIER_PENDING_COUNT "mbarrier.pending_count" { "b64"  "=count:u32, state:u64" @ "7.0/80"; };
}
