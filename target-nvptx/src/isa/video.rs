//! Video instructions, which work on the bytes and halves of 32-bit registers.

#[rustfmt::skip]
instructions! { FAMILY = 10;
    VADD "vadd" {
        "$int32 $int32 $int32 {sat}"              "@video"        @ "2.0/20";
        "$int32 $int32 $int32 {sat} add|min|max"  "@video, c:u32" @ "2.0/20";
        "$int32 $int32 $int32 {sat}"              "@merged"       @ "2.0/20";
    };
    VSUB     "vsub"     = VADD;
    VABSDIFF "vabsdiff" = VADD;
    VMIN     "vmin"     = VADD;
    VMAX     "vmax"     = VADD;
    VSHL "vshl" {
        "$int32 $int32 u32 {sat} clamp|wrap"              "@video"        @ "2.0/20";
        "$int32 $int32 u32 {sat} clamp|wrap add|min|max"  "@video, c:u32" @ "2.0/20";
        "$int32 $int32 u32 {sat} clamp|wrap"              "@merged"       @ "2.0/20";
    };
    VSHR "vshr" = VSHL;
    VSET "vset" COMPARE {
        "$int32 $int32 $ordered"              "@video"        @ "2.0/20";
        "$int32 $int32 $ordered add|min|max"  "@video, c:u32" @ "2.0/20";
        "$int32 $int32 $ordered"              "@merged"       @ "2.0/20";
    };
    VMAD "vmad" {
        "$int32 $int32 $int32 {sat} {shr7|shr15}"     "=d:u32, -a:u32.part, -b:u32.part, -c:u32" @ "2.0/20";
        "$int32 $int32 $int32 po {sat} {shr7|shr15}"  "@video, c:u32"                            @ "2.0/20";
    };

    VADD2     "vadd2"             { "$int32 $int32 $int32 {sat|add}"  "@halves" @ "3.0/30"; };
    VSUB2     "vsub2"             = VADD2;
    VAVRG2    "vavrg2"            = VADD2;
    VABSDIFF2 "vabsdiff2"         = VADD2;
    VMIN2     "vmin2"             = VADD2;
    VMAX2     "vmax2"             = VADD2;
    VSET2     "vset2"     COMPARE { "$int32 $int32 $ordered {add}"    "@halves" @ "3.0/30"; };
    VADD4     "vadd4"             { "$int32 $int32 $int32 {sat|add}"  "@bytes"  @ "3.0/30"; };
    VSUB4     "vsub4"             = VADD4;
    VAVRG4    "vavrg4"            = VADD4;
    VABSDIFF4 "vabsdiff4"         = VADD4;
    VMIN4     "vmin4"             = VADD4;
    VMAX4     "vmax4"             = VADD4;
    VSET4     "vset4"     COMPARE { "$int32 $int32 $ordered {add}"    "@bytes"  @ "3.0/30"; };
}
