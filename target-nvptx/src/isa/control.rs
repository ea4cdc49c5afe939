//! Control flow, and instructions that act on the thread itself.

#[rustfmt::skip]
instructions! { FAMILY = 4;
    BRA     "bra"     BRANCH | ENDS            { "{uni}"  "target:label"; };
    BRX_IDX "brx.idx" BRANCH | INDIRECT | ENDS { "{uni}"  "index:u32, list:targets" @ "6.0/30"; };
    // The operands of a call follow from what it calls.
    CALL      "call"      CALL | LOAD | STORE | EFFECTS { "{uni}"  "target:call"; };
    RET       "ret"       RETURN | ENDS                 { "{uni}"  ""; };
    EXIT      "exit"      ENDS | EFFECTS                { ""       ""; };
    TRAP      "trap"      TRAP | ENDS | EFFECTS         { ""       ""; };
    BRKPT     "brkpt"     TRAP | EFFECTS                { ""       ""            @ "/11"; };
    NANOSLEEP "nanosleep" EFFECTS                       { "u32"    "time"        @ "6.2/70"; };
    PMEVENT "pmevent" EFFECTS {
        ""      "#event=0..15"     @ "1.4";
        "mask"  "#events=0..65535" @ "3.0/20";
    };
    SETMAXNREG_INC "setmaxnreg.inc" WARP | EFFECTS {
        "sync aligned u32"  "#count=24..256/8" @ "8.0/90a+$blackwell";
    };
    SETMAXNREG_DEC "setmaxnreg.dec" WARP | EFFECTS = SETMAXNREG_INC;
    GRIDDEPCONTROL "griddepcontrol" EFFECTS        { "launch_dependents|wait"  "" @ "7.8/90"; };
    CLUSTERLAUNCHCONTROL_TRY_CANCEL "clusterlaunchcontrol.try_cancel" STORE | EFFECTS {
        "async {shared::cta} $complete {multicast::cluster::all@/$blackwell} b128"  "[a], [mbar]" @ "8.6/100";
    };
    CLUSTERLAUNCHCONTROL_QUERY_CANCEL "clusterlaunchcontrol.query_cancel" {
        "is_canceled pred b128"                                              "=p, a:2"   @ "8.6/100";
        "get_first_ctaid v4 b32 b128"                                        "=d*v, a:2" @ "8.6/100";
        "get_first_ctaid::x|get_first_ctaid::y|get_first_ctaid::z b32 b128"  "=d, a:2"   @ "8.6/100";
    };
}
