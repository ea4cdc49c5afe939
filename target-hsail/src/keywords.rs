//! The closed sets of words that modifiers and directives choose from.

/// A set of words whose BRIG codes are consecutive.
pub(crate) trait Keyword: Copy + 'static {
    /// Every word, in BRIG's order. A word's *value* is its place here, counted from 1.
    const ALL: &[Self];
    /// The spelling of each word.
    const NAMES: &[&str];
    /// The BRIG code of the first word.
    const FIRST_CODE: u8;

    fn value(self) -> u8;

    fn from_value(value: u8) -> Option<Self> {
        Self::ALL.get(usize::from(value).checked_sub(1)?).copied()
    }

    fn from_name(name: &[u8]) -> Option<Self>;

    fn code(self) -> u8 {
        self.value() - 1 + Self::FIRST_CODE
    }

    fn from_code(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code.checked_sub(Self::FIRST_CODE)?)).copied()
    }
}

/// Keywords, each set with the BRIG code of its first word.
macro_rules! coded {
    ($($(#[$doc:meta])* $set:ident from $first_code:literal { $($word:ident $name:literal),* $(,)? })*) => {$(
        mc_core::keywords! { $(#[$doc])* $set { $($word $name),* } }

        impl $set {
            /// The word as HSAIL spells it.
            pub const fn name(self) -> &'static str {
                self.text()
            }
        }

        impl $crate::keywords::Keyword for $set {
            const ALL: &[Self] = Self::ALL;
            const NAMES: &[&str] = &[$($name),*];
            const FIRST_CODE: u8 = $first_code;

            fn value(self) -> u8 {
                self as u8 + 1
            }

            fn from_name(name: &[u8]) -> Option<Self> {
                Self::from_text(name)
            }
        }
    )*};
}
pub(crate) use coded;

coded! {
    /// Where memory lies. An instruction spells [`Flat`](Self::Flat) by naming no segment.
    Segment from 1 {
        Flat "flat", Global "global", Readonly "readonly", Kernarg "kernarg", Group "group",
        Private "private", Spill "spill", Arg "arg",
    }

    /// How a result is rounded: to a floating-point number, or (with an `i`) to an integer.
    /// An instruction spells [`Default`](Self::Default) by naming no rounding.
    Rounding from 1 {
        Default "default", Near "near", Zero "zero", Up "up", Down "down",
        NearInt "neari", ZeroInt "zeroi", UpInt "upi", DownInt "downi",
        NearIntSat "neari_sat", ZeroIntSat "zeroi_sat", UpIntSat "upi_sat", DownIntSat "downi_sat",
        SignalingNearInt "sneari", SignalingZeroInt "szeroi",
        SignalingUpInt "supi", SignalingDownInt "sdowni",
        SignalingNearIntSat "sneari_sat", SignalingZeroIntSat "szeroi_sat",
        SignalingUpIntSat "supi_sat", SignalingDownIntSat "sdowni_sat",
    }

    /// For each source of a packed operation: whether all its elements take part (`p`) or only the lowest
    /// (`s`).
    Packing from 1 {
        Pp "pp", Ps "ps", Sp "sp", Ss "ss", S "s", P "p",
        PpSat "pp_sat", PsSat "ps_sat", SpSat "sp_sat", SsSat "ss_sat", SSat "s_sat", PSat "p_sat",
    }

    /// What `cmp` tests. A final `u` also holds for NaN, and a leading `s` signals on a quiet NaN.
    Compare from 0 {
        Eq "eq", Ne "ne", Lt "lt", Le "le", Gt "gt", Ge "ge",
        Equ "equ", Neu "neu", Ltu "ltu", Leu "leu", Gtu "gtu", Geu "geu", Num "num", Nan "nan",
        Seq "seq", Sne "sne", Slt "slt", Sle "sle", Sgt "sgt", Sge "sge",
        Sgeu "sgeu", Sequ "sequ", Sneu "sneu", Sltu "sltu", Sleu "sleu", Snum "snum", Snan "snan", Sgtu "sgtu",
    }

    /// What an atomic or signal instruction does.
    AtomicOp from 0 {
        Add "add", And "and", Cas "cas", Exch "exch", Ld "ld", Max "max", Min "min", Or "or", St "st",
        Sub "sub", WrapDec "wrapdec", WrapInc "wrapinc", Xor "xor",
        WaitEq "wait_eq", WaitNe "wait_ne", WaitLt "wait_lt", WaitGte "wait_gte",
        WaitTimeoutEq "waittimeout_eq", WaitTimeoutNe "waittimeout_ne",
        WaitTimeoutLt "waittimeout_lt", WaitTimeoutGte "waittimeout_gte",
    }

    /// How an access is ordered against others.
    MemoryOrder from 1 { Relaxed "rlx", Acquire "scacq", Release "screl", AcquireRelease "scar" }

    /// Which work-items an ordering holds for.
    MemoryScope from 2 { Wavefront "wave", WorkGroup "wg", Agent "agent", System "system" }

    /// The shape of an image.
    Geometry from 0 {
        OneD "1d", TwoD "2d", ThreeD "3d", OneDArray "1da", TwoDArray "2da", OneDBuffer "1db",
        TwoDDepth "2ddepth", TwoDArrayDepth "2dadepth",
    }

    /// What `queryimage` asks.
    ImageQuery from 0 {
        Width "width", Height "height", Depth "depth", Array "array",
        ChannelOrder "channelorder", ChannelType "channeltype",
    }

    /// What `querysampler` asks.
    SamplerQuery from 0 { Addressing "addressing", Coord "coord", Filter "filter" }

    /// Which channels an image has, in memory order.
    ChannelOrder from 0 {
        A "a", R "r", Rx "rx", Rg "rg", Rgx "rgx", Ra "ra", Rgb "rgb", Rgbx "rgbx", Rgba "rgba",
        Bgra "bgra", Argb "argb", Abgr "abgr", Srgb "srgb", Srgbx "srgbx", Srgba "srgba", Sbgra "sbgra",
        Intensity "intensity", Luminance "luminance", Depth "depth", DepthStencil "depth_stencil",
    }

    /// How an image stores a channel.
    ChannelType from 0 {
        SnormInt8 "snorm_int8", SnormInt16 "snorm_int16",
        UnormInt8 "unorm_int8", UnormInt16 "unorm_int16", UnormInt24 "unorm_int24",
        UnormShort555 "unorm_short_555", UnormShort565 "unorm_short_565", UnormInt101010 "unorm_int_101010",
        SignedInt8 "signed_int8", SignedInt16 "signed_int16", SignedInt32 "signed_int32",
        UnsignedInt8 "unsigned_int8", UnsignedInt16 "unsigned_int16", UnsignedInt32 "unsigned_int32",
        HalfFloat "half_float", Float "float",
    }

    /// Whether a sampler's coordinates count texels or run from 0 to 1.
    Coordinates from 0 { Unnormalized "unnormalized", Normalized "normalized" }

    /// How a sampler combines texels.
    Filter from 0 { Nearest "nearest", Linear "linear" }

    /// What a sampler does with a coordinate outside the image.
    Addressing from 0 {
        Undefined "undefined", ClampToEdge "clamp_to_edge", ClampToBorder "clamp_to_border",
        Repeat "repeat", MirroredRepeat "mirrored_repeat",
    }

    /// A promise to the finalizer about how a kernel is dispatched.
    Control from 1 {
        EnableBreakExceptions "enablebreakexceptions", EnableDetectExceptions "enabledetectexceptions",
        MaxDynamicGroupSize "maxdynamicgroupsize", MaxFlatGridSize "maxflatgridsize",
        MaxFlatWorkGroupSize "maxflatworkgroupsize", RequiredDim "requireddim",
        RequiredGridSize "requiredgridsize", RequiredWorkGroupSize "requiredworkgroupsize",
        RequireNoPartialWorkGroups "requirenopartialworkgroups",
    }

    /// How much of HSAIL a module may use. The base profile lacks `f64`, subnormals and most roundings.
    Profile from 0 { Base "$base", Full "$full" }

    /// Whether flat, global, readonly and kernarg addresses have 32 bits or 64.
    MachineModel from 0 { Small "$small", Large "$large" }

    /// The rounding of instructions that name none.
    DefaultRounding from 1 { Default "$default", Near "$near", Zero "$zero" }
}

impl Segment {
    /// How many bits an address in this segment has.
    pub const fn address_bits(self, model: MachineModel) -> u8 {
        match (self, model) {
            (Self::Flat | Self::Global | Self::Readonly | Self::Kernarg, MachineModel::Large) => 64,
            _ => 32,
        }
    }
}

impl Geometry {
    /// Whether an image of this shape has a height, a depth and an array size.
    pub(crate) const fn extents(self) -> [bool; 3] {
        match self {
            Self::OneD | Self::OneDBuffer => [false, false, false],
            Self::TwoD | Self::TwoDDepth => [true, false, false],
            Self::ThreeD => [true, true, false],
            Self::OneDArray => [false, false, true],
            Self::TwoDArray | Self::TwoDArrayDepth => [true, false, true],
        }
    }
}
