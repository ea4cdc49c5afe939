//! The rules for the constants of initialisers and pragmas.

use super::declarations::require;
use super::{At, Checker};
use crate::Type;
use crate::field::{MAX_ALIGN, power_of_two};
use crate::modifiers::Geometry;
use crate::module::{Addressing, ChannelOrder, Constant, Coordinates, Image, Sampler};

impl Checker {
    pub(super) fn constant(&mut self, constant: &Constant, at: At) -> Result<(), String> {
        match constant {
            Constant::Scalar(ty, bits) => {
                check_numbers(*ty, *bits == 0)?;
                require!(*bits <= ty.mask(), "the constant does not fit {ty}");
                self.use_type(*ty, at)
            }
            Constant::Array(ty, bytes) => {
                let whole = !bytes.is_empty() && bytes.len().is_multiple_of(ty.bytes().into());
                require!(whole, "an array constant has one or more whole elements");
                check_numbers(*ty, !ty.is_signal() || bytes.iter().all(|&byte| byte == 0))
            }
            Constant::Image(image) => self.image(image, at),
            Constant::Sampler(sampler) => self.sampler(sampler, at),
            Constant::Images(images) => {
                require!(!images.is_empty(), "an array constant has one or more elements");
                require!(
                    images.iter().all(|image| image.ty == images[0].ty),
                    "the images of an array have one type"
                );
                images.iter().try_for_each(|image| self.image(image, at))
            }
            Constant::Samplers(samplers) => {
                require!(!samplers.is_empty(), "an array constant has one or more elements");
                samplers.iter().try_for_each(|sampler| self.sampler(sampler, at))
            }
            Constant::Aggregate(parts) => {
                let has_data = parts.iter().any(|part| !matches!(part, Constant::Align(_)));
                require!(has_data, "an aggregate needs at least one constant");
                parts.iter().try_for_each(|part| match part {
                    Constant::Align(bytes) if power_of_two((*bytes).into(), MAX_ALIGN).is_some() => Ok(()),
                    Constant::Align(_) => Err("an alignment is a power of two up to 256".into()),
                    Constant::Aggregate(_) | Constant::Images(_) | Constant::Samplers(_) => {
                        Err("an aggregate holds numbers, arrays of numbers, images and samplers".into())
                    }
                    _ => self.constant(part, at),
                })
            }
            Constant::Align(_) => Err("align(…) is only a constant inside an aggregate".into()),
        }
    }

    fn image(&mut self, image: &Image, at: At) -> Result<(), String> {
        let Image { ty, geometry, channel_order, .. } = *image;
        require!(ty.is_image(), "an image has the type roimg, woimg or rwimg");
        let needed = [true].into_iter().chain(geometry.extents());
        for ((name, size), is_needed) in Image::SIZE_NAMES.into_iter().zip(image.sizes()).zip(needed) {
            require!(size != 0 || !is_needed, "a {geometry} image needs its {name}");
            require!(size == 0 || is_needed, "a {geometry} image has no {name}");
        }
        let has_depth_order = matches!(channel_order, ChannelOrder::Depth | ChannelOrder::DepthStencil);
        require!(
            has_depth_order == matches!(geometry, Geometry::TwoDDepth | Geometry::TwoDArrayDepth),
            "the orders depth and depth_stencil go with the geometries 2ddepth and 2dadepth, and only those"
        );
        self.use_type(ty, at)
    }

    fn sampler(&mut self, sampler: &Sampler, at: At) -> Result<(), String> {
        let repeats = matches!(sampler.addressing, Addressing::Repeat | Addressing::MirroredRepeat);
        require!(
            !repeats || sampler.coord == Coordinates::Normalized,
            "addressing = {} needs coord = normalized",
            sampler.addressing
        );
        self.use_type(Type::Samp, at)
    }
}

fn check_numbers(ty: Type, is_zero: bool) -> Result<(), String> {
    require!(!ty.is_bits() && !ty.is_image_or_sampler(), "no constant made of bits has the type {ty}");
    require!(is_zero || !ty.is_signal(), "the only signal constant is {ty}(0)");
    Ok(())
}
