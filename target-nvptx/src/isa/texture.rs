//! Textures and surfaces.

#[rustfmt::skip]
instructions! { FAMILY = 7;
    TEX "tex" LOAD {
        "$mipmap $flat|3d $texel s32|f32"  "@fetch";
        "$mipmap $flat|3d $texel s32|f32"  "@fetch, offset*offsets:s32"             @ "4.3/30";
        "$mipmap $flat $texel f32"         "@fetch, offset*offsets:s32?, depth:f32" @ "4.3/30";
        "$mipmap $cube $texel f32"         "@fetch";
        "$mipmap $cube $texel f32"         "@fetch, depth:f32"                      @ "4.3/30";
        "{base} 2dms|a2dms $texel s32"     "@fetch"                                 @ "3.2/30";
        "{base} 2dms|a2dms $texel s32"     "@fetch, offset*offsets:s32"             @ "4.3/30";
    } ["v2 > f16x2",  "f16x2 > v2",  "grad & $cube 4.3",  "base|level|grad leads"];
    TLD4 "tld4" LOAD {
        "$channel 2d|a2d@4.3/30 v4 $int32|f32 f32"  "@fetch"                                 @ "2.2/20";
        "$channel 2d|a2d v4 $int32|f32 f32"         "@fetch, offset*offsets:s32"             @ "4.3/30";
        "$channel 2d|a2d v4 $int32|f32 f32"         "@fetch, offset*offsets:s32?, depth:f32" @ "4.3/30";
        "$channel $cube v4 $int32|f32 f32"          "@fetch, depth:f32?"                     @ "4.3/30";
    };
    TXQ "txq" LOAD {
        "width|height|depth|channel_data_type@2.1|channel_order@2.1|normalized_coords|array_size@4.1|\
         num_mipmap_levels@4.1/20|num_samples@4.1/30 b32"
                                                               "=d, [t:texref]"          @ "1.5";
        "filter_mode|addr_mode_0|addr_mode_1|addr_mode_2 b32"  "=d, [t:texref]"          @ "1.5";
        "filter_mode|addr_mode_0|addr_mode_1|addr_mode_2|force_unnormalized_coords@2.2 b32"
                                                               "=d, [s:samplerref]"      @ "1.5";
        "level width|height|depth b32"                         "=d, [t:texref], lod:s32" @ "4.3/30";
    };
    ISTYPEP "istypep" { "texref|samplerref|surfref"  "=p:pred, a:u64" @ "4.0/30"; };

    SULD_B "suld.b" LOAD {
        "$surface {ca@2.0/20|cg@2.0/20|cs@2.0/20|cv@2.0/20} {v2|v4} b8|$bits $clamp"
                                      "=d*v~, [s:surfref, at*coords:s32]" @ "1.5";
        "$surface b8|$bits $clamp"    "=d*2~, [s:surfref, at*coords:s32]" @ "1.5 !";
        "$surface b8|b16|b32 $clamp"  "=d*4~, [s:surfref, at*coords:s32]" @ "1.5 !";
    } ["v4 ! b64"];
    SUST_B "sust.b" STORE {
        "$surface {wb@2.0/20|cg@2.0/20|cs@2.0/20|wt@2.0/20} {v2|v4} b8|$bits $clamp"
                                          "[s:surfref, at*coords:s32], a*v~" @ "1.5";
        "$surface b8|$bits $clamp"        "[s:surfref, at*coords:s32], a*2~" @ "1.5 !";
        "$surface b8|b16|b32 $clamp"      "[s:surfref, at*coords:s32], a*4~" @ "1.5 !";
        "$surface v2|v4 b8|$bits $clamp"  "[s:surfref, at*coords:s32], a~"   @ "1.5 !";
    } ["v4 ! b64"];
    SUST_P "sust.p" STORE {
        "$surface {wb|cg|cs|wt} {v2|v4} b32 $clamp"  "[s:surfref, at*coords:s32], a*v~" @ "2.0/20";
    } ["b32 & a1d|a2d 4.1/30"];
    SURED_B "sured.b" LOAD | STORE {
        "add 1d|2d|3d@3.0 $int32|u64 $clamp"                "[s:surfref, at*coords:s32], a~" @ "2.0/20";
        "min|max 1d|2d|3d@3.0 $int32|$int64@8.1/50 $clamp"  "[s:surfref, at*coords:s32], a~" @ "2.0/20";
        "and|or 1d|2d|3d@3.0 b32 $clamp"                    "[s:surfref, at*coords:s32], a~" @ "2.0/20";
    };
    SURED_P "sured.p" LOAD | STORE {
        "add|min|max|and|or 1d|2d|3d@3.0 b32 $clamp"  "[s:surfref, at*coords:s32], a~" @ "2.0/20";
        "min|max 1d|2d|3d@3.0 b64 $clamp"             "[s:surfref, at*coords:s32], a~" @ "8.1/50";
    };
    SUQ "suq" LOAD {
        "width|height|depth|channel_data_type@2.1|channel_order@2.1|array_size@4.1|memory_layout@4.2 b32"
            "=d, [s:surfref]" @ "1.5";
    };
}
