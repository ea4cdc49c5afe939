//! The constants of initialisers and pragmas.

use crate::Type;
use crate::modifiers::Geometry;
use crate::module::{Addressing, ChannelOrder, ChannelType, Coordinates, Filter};

/// A constant in an initialiser or a pragma. None has a `b` type: a `b32` variable starts with a `u32`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constant {
    /// The bits of a number, a packed value or the null signal.
    Scalar(Type, u128),
    /// `u32[](1, 2)`: the elements' type, and their bytes in little-endian order.
    Array(Type, Vec<u8>),
    /// An image for the loader to create.
    Image(Image),
    /// A sampler for the loader to create.
    Sampler(Sampler),
    /// `roimg[](…)`: images of one type.
    Images(Vec<Image>),
    /// `samp[](…)`.
    Samplers(Vec<Sampler>),
    /// `{…}`: scalars, arrays of numbers, images and samplers, one after the other. It initialises a `b`
    /// array.
    Aggregate(Vec<Constant>),
    /// `align(8)`, only inside an aggregate: zeros up to a multiple of this many bytes.
    Align(u16),
}

/// The properties of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// `roimg`, `woimg` or `rwimg`.
    pub ty: Type,
    /// Its shape.
    pub geometry: Geometry,
    /// How a channel is stored.
    pub channel_type: ChannelType,
    /// Which channels there are.
    pub channel_order: ChannelOrder,
    /// The width in texels.
    pub width: u64,
    /// The height; 0 if the geometry has none.
    pub height: u64,
    /// The depth; 0 if the geometry has none.
    pub depth: u64,
    /// The number of layers; 0 if the geometry is no array.
    pub array: u64,
}

/// The properties of a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampler {
    /// Whether coordinates are normalized.
    pub coord: Coordinates,
    /// How texels are combined.
    pub filter: Filter,
    /// What happens outside the image.
    pub addressing: Addressing,
}

impl Image {
    /// An image of one texel, whose sizes can then be set.
    pub fn new(ty: Type, geometry: Geometry, channel_type: ChannelType, channel_order: ChannelOrder) -> Self {
        let [height, depth, array] = geometry.extents().map(u64::from);
        Self { ty, geometry, channel_type, channel_order, width: 1, height, depth, array }
    }

    pub(crate) const SIZE_NAMES: [&str; 4] = ["width", "height", "depth", "array"];

    pub(crate) fn sizes(&self) -> [u64; 4] {
        [self.width, self.height, self.depth, self.array]
    }
}

impl Sampler {
    /// A sampler with these properties.
    pub const fn new(coord: Coordinates, filter: Filter, addressing: Addressing) -> Self {
        Self { coord, filter, addressing }
    }
}

impl Constant {
    /// The type of the constant or of its elements, and whether it is an array. An aggregate has no type.
    pub(crate) fn ty(&self) -> Option<(Type, bool)> {
        match self {
            Self::Scalar(ty, _) => Some((*ty, false)),
            Self::Array(ty, _) => Some((*ty, true)),
            Self::Image(image) => Some((image.ty, false)),
            Self::Sampler(_) => Some((Type::Samp, false)),
            Self::Images(images) => images.first().map(|image| (image.ty, true)),
            Self::Samplers(_) => Some((Type::Samp, true)),
            Self::Aggregate(_) | Self::Align(_) => None,
        }
    }

    /// How many bytes of a variable the constant fills.
    pub(crate) fn size(&self) -> u64 {
        const HANDLE: u64 = Type::Samp.bytes() as u64;
        match self {
            Self::Scalar(ty, _) => ty.bytes().into(),
            Self::Array(_, bytes) => bytes.len() as u64,
            Self::Image(_) | Self::Sampler(_) => HANDLE,
            Self::Images(images) => HANDLE * images.len() as u64,
            Self::Samplers(samplers) => HANDLE * samplers.len() as u64,
            Self::Align(_) => 0,
            Self::Aggregate(parts) => parts.iter().fold(0, |size, part| match part {
                Self::Align(bytes) => size.next_multiple_of((*bytes).max(1).into()),
                // No aggregate may hold another, and checking says so.
                Self::Aggregate(_) => size,
                _ => size + part.size(),
            }),
        }
    }
}

/// The value of up to 16 little-endian bytes.
#[inline]
pub(crate) fn bits_of(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}
