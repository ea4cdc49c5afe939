//! The rules for extensions, annotations and control directives.

use super::declarations::require;
use super::{At, Checker, Stage};
use crate::Type;
use crate::module::{Argument, Constant, Control, Directive};

#[derive(Default)]
pub(super) struct Extensions {
    has_core: bool,
    has_images: bool,
    has_vendor: bool,
    /// Where a pragma used an image type while `extension "IMAGE"` could still follow.
    early_image: Option<usize>,
}

const NO_IMAGES: &str = "images and samplers need extension \"IMAGE\"; after the module line";

impl Checker {
    pub fn directive(&mut self, directive: &Directive, at: At) {
        let outcome = match directive {
            Directive::Comment(text) if text.starts_with(b"//") => Ok(()),
            Directive::Comment(_) => Err("a comment starts with //".into()),
            Directive::Loc { line: 1.., column: 1.., .. } => Ok(()),
            Directive::Loc { .. } => Err("lines and columns count from 1".into()),
            Directive::Extension(name) => self.extension(name),
            Directive::Variable(variable) => self.variable(variable, at),
            Directive::Fbarrier(fbarrier) => self.fbarrier(fbarrier, at),
            Directive::Control(control, arguments) => self.control(*control, arguments),
            Directive::Pragma(arguments) if arguments.is_empty() => Err("a pragma needs an operand".into()),
            Directive::Pragma(arguments) => {
                for (index, argument) in arguments.iter().enumerate() {
                    let outcome = self.pragma_argument(argument, at.part(index));
                    self.report(at.part(index).place, outcome);
                }
                Ok(())
            }
        };
        self.report(at.place, outcome);
    }

    fn extension(&mut self, name: &[u8]) -> Result<(), String> {
        let seen = &mut self.extensions;
        seen.has_core |= name == b"CORE";
        seen.has_images |= name == b"IMAGE";
        seen.has_vendor |= !matches!(name, b"CORE" | b"IMAGE");
        require!(
            self.stage == Stage::Extensions,
            "extensions come after the module line, before any declaration"
        );
        require!(
            !(seen.has_core && (seen.has_images || seen.has_vendor)),
            "extension \"CORE\" rules out every other extension"
        );
        Ok(())
    }

    pub fn has_vendor_extension(&self) -> bool {
        self.extensions.has_vendor
    }

    pub(super) fn leave_extensions(&mut self) {
        self.stage = Stage::TopLevel;
        if let Some(place) = self.extensions.early_image.take() {
            self.report(place, self.use_images());
        }
    }

    #[inline]
    pub(super) fn use_images(&self) -> Result<(), String> {
        if self.extensions.has_images { Ok(()) } else { Err(NO_IMAGES.into()) }
    }

    pub(super) fn use_type(&mut self, ty: Type, at: At) -> Result<(), String> {
        if !ty.is_image_or_sampler() {
            self.target.check_type(ty)
        } else if self.stage <= Stage::Extensions {
            self.extensions.early_image.get_or_insert(at.place);
            Ok(())
        } else {
            self.use_images()
        }
    }

    fn pragma_argument(&mut self, argument: &Argument, at: At) -> Result<(), String> {
        let in_body = self.stage >= Stage::Controls;
        match *argument {
            Argument::Constant(ref constant) => self.constant(constant, at),
            Argument::Symbol(name) if !at.names.name(name).starts_with('@') => {
                self.look_up(name, at).map(drop)
            }
            Argument::Symbol(_) | Argument::Reg(_) if !in_body => {
                Err("only a pragma inside a function can name a label or a register".into())
            }
            Argument::Symbol(label) => {
                self.body.mention(label, at.place);
                Ok(())
            }
            Argument::Reg(reg) => super::operands::register(reg, &mut self.body),
            Argument::WaveSize | Argument::String(_) => Ok(()),
        }
    }

    fn control(&self, control: Control, arguments: &[Argument]) -> Result<(), String> {
        use Control::*;
        require!(
            self.stage == Stage::Controls,
            "control directives come first in the body of a kernel or function"
        );
        let (count, ty) = control.operands();
        require!(
            arguments.len() == count,
            "{control} takes {}",
            ["no operand", "one operand", "", "three operands"][count]
        );
        let is_size = matches!(
            control,
            MaxFlatGridSize | MaxFlatWorkGroupSize | RequiredGridSize | RequiredWorkGroupSize
        );
        for argument in arguments {
            match *argument {
                Argument::WaveSize => require!(is_size, "{control} does not take WAVESIZE"),
                Argument::Constant(Constant::Scalar(given, value)) if given == ty && value <= ty.mask() => {
                    require!(!is_size || value > 0, "the operands of {control} must be above 0");
                    require!(control != RequiredDim || (1..=3).contains(&value), "{control} takes 1, 2 or 3");
                }
                _ => return Err(format!("the operands of {control} are {ty} constants")),
            }
        }
        Ok(())
    }
}
