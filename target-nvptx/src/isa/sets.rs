//! The modifiers, targets and operands that several rows share.

/// What `$name` stands for.
#[rustfmt::skip]
pub fn named(name: &str) -> Option<&'static str> {
    Some(match name {
        "signed"   => "s16|s32|s64",
        "unsigned" => "u16|u32|u64",
        "int"      => "$unsigned|$signed",
        "int32"    => "u32|s32",
        "int64"    => "u64|s64",
        "anyint"   => "u8|s8|$int",
        "bits"     => "b16|b32|b64",
        "carried"  => "$int32|$int64@4.3/20",
        "half"     => "f16|f16x2",
        "bfloat"   => "bf16|bf16x2",
        "value"    => "$bits|$int|f32|f64",
        "stored"   => "b8|u8|s8|$value",
        "word"     => "b32|$int32|f32",
        "double"   => "b64|$int64|f64",
        "fp8"      => "e4m3|e5m2",
        "fp6"      => "e3m2|e2m3",
        "f8f6f4"   => "$fp8|$fp6|e2m1",

        "rnd"      => "rn|rz|rm|rp",
        "drnd"     => "rn|rz|rm@/13|rp@/13",
        "irnd"     => "rni|rzi|rmi|rpi",
        "ordered"  => "eq|ne|lt|le|gt|ge",
        "ucmp"     => "$ordered|lo|ls|hi|hs",
        "fcmp"     => "$ordered|equ|neu|ltu|leu|gtu|geu|num|nan",
        "bool"     => "and|or|xor",

        "generic"  => "-@2.0/20",
        "cta"      => "shared|shared::cta@7.8",
        "shared"   => "$cta|shared::cluster@7.8/90",
        "uni"      => "uni@!",
        "banks"    => "const[[0..0/1]]|const[[1..10/1]]@1.5",
        "private"  => "local|const|$banks|param|param::entry|param::func",
        "scope"    => "cta|cluster@7.8/90|gpu|sys",
        "sem"      => "relaxed|acquire|release|acq_rel",
        "evict1"   => "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate",
        "evict2"   => "L2::evict_normal|L2::evict_first|L2::evict_last",
        "hint"     => "L2::cache_hint@7.4/80",
        "ahead"    => "L2::64B@7.4/75|L2::128B@7.4/75|L2::256B@7.4/80",
        "complete" => "mbarrier::complete_tx::bytes",
        "dim"      => "1d|2d|3d|4d|5d",
        "group"    => "cta_group::1|cta_group::2",
        "layout"   => "row|col",
        "flat"     => "1d|2d|a1d@2.3|a2d@2.3",
        "cube"     => "cube@3.0|acube@3.0/20",
        "surface"  => "1d|2d|3d@3.0/20|a1d@3.0/20|a2d@3.0/20",
        "tiles"    => "m16n16k16|m8n32k16@6.1|m32n8k16@6.1",
        "vectors"  => "scale_vec::1X|scale_vec::2X|scale_vec::4X",
        "repeat"   => "x2|x4|x8|x16|x32|x64|x128",
        "kind"     => "kind::f16|kind::tf32|kind::f8f6f4|kind::i8@/100a+101a",
        "collect"  => "collector::a::fill|collector::a::use|collector::a::lastuse|collector::a::discard",
        "buffer"   => "collector::b[0..3/1]::fill|collector::b[0..3/1]::use|\
                       collector::b[0..3/1]::lastuse|collector::b[0..3/1]::discard",
        "clamp"    => "trap|clamp@2.0|zero@2.0",
        _ => return None,
    })
}

/// The run of slots that `$name` stands for.
#[rustfmt::skip]
pub fn slots(name: &str) -> Option<&'static str> {
    Some(match name {
        "atomic"   => "{$sem@6.0/70} {$scope@5.0/60} $generic|global@/11|$shared@1.2/12",
        "reducing" => "{relaxed@6.0/70|release@6.0/70} {$scope@5.0/60} $generic|global@/11|$shared@/12",
        "arrival"  => "{release@8.0|relaxed@8.6/90} {cta@8.0|cluster@8.0/90}",
        "waiting"  => "{acquire@8.0|relaxed@8.6/90} {cta@8.0|cluster@8.0/90}",
        "texel"    => "{$uni@3.2} v4|v2 $int32|f32|$half@4.2/53",
        "channel"  => "r|g|b|a {$uni@3.2}",
        "mipmap"   => "{base@3.1/20|level@3.1/20|grad@3.1/20}",
        "sparse"   => "sp|sp::ordered_metadata@8.5 sync aligned {v2@!|v4@!}",
        "scaled"   => "kind::mxf8f6f4|kind::mxf4|kind::mxf4nvf4@8.7 block_scale \
                       {-@8.8|$vectors@/100a+101a+103a|block16@8.8|block32@8.8}",
        "warp"     => "sync aligned",
        "sorted"   => "sp::ordered_metadata sync aligned {v2@!|v4@!}",
        "fragment" => "{global|$cta} {v2@!|v4@!}",
        "lanes"    => "sync -@!|aligned",
        "team"     => "sync -@!|aligned {v2@!|v4@!}",
        "wmma"     => "sync -@~6.3|aligned@6.3",
        _ => return None,
    })
}

/// The targets that `$name` stands for in a row's needs.
#[rustfmt::skip]
pub fn targets(name: &str) -> Option<&'static str> {
    Some(match name {
        "tcgen05"   => "100f+101f",
        "blackwell" => "100f+101f+120f",
        _ => return None,
    })
}

/// The run of operands that `@name` stands for.
#[rustfmt::skip]
pub fn operands(name: &str) -> Option<&'static str> {
    Some(match name {
        "policy"  => "policy:u64?L2::cache_hint",
        "test"    => "=p/_:pred|=q/_:pred?, a, b, c:pred?$bool",
        "set"     => "=d, a:2, b:2, c:pred?$bool",
        "bulk"    => "[to], [from], size:u32=0../16",
        "product" => "=d*wmma, a*wmma:2, b*wmma:3, c*wmma",
        "dense"   => "=d*mma, a*mma:2, b*mma:3, c*mma:4",
        "sparse"  => "@dense, %meta:b32",
        "scales"  => "%scale_a:b32, pick_a*2:u16=0..3, %scale_b:b32, pick_b*2:u16=0..3",
        "video"   => "=d:u32, a:u32.part, b:u32.part",
        "merged"  => "=d:u32.part, a:u32.part, b:u32.part, c:u32",
        "halves"  => "=d:u32.mask2, %a:u32.pick2, %b:u32.pick2, %c:u32",
        "bytes"   => "=d:u32.mask4, %a:u32.pick4, %b:u32.pick4, %c:u32",
        "fetch"   => "=d*v|=p:pred?, [t:texref, s:samplerref?, at*coords:2], @detail",
        "detail"  => "lod:2?level, dx*slopes:f32?grad, dy*slopes:f32?grad",
        "signs"   => "keep:pred=0..1, #sign_a=-1/1, #sign_b=-1/1",
        _ => return None,
    })
}

/// The modifiers that ptxas lets an instruction repeat.
pub const REPEATABLE: &[&str] =
    &["sat", "cc", "approx", "relu", "NaN", "uni", "sync", "satfinite", "shiftamt"];
