//! The machine model and profile that instructions are judged under.

use mc_core::{Arch, Features, SubtargetError, SubtargetInfo};

use crate::{MachineModel, Profile, Type};

/// The features that descriptors and [`SubtargetInfo::features`] speak of.
pub mod feature {
    use mc_core::Features;

    /// The large machine model.
    pub const LARGE: Features = Features::single(0);
    /// The full profile.
    pub const FULL: Features = Features::single(1);
    /// Images and samplers. Every subtarget has them; a module asks for them with `extension "IMAGE";`.
    pub const IMAGE: Features = Features::single(2);
}

/// A machine model and a profile. It answers questions about single instructions, and prints and parses them.
///
/// The default is the large model with the full profile. A module has its own in
/// [`Header::subtarget`](crate::module::Header).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subtarget {
    model: MachineModel,
    profile: Profile,
}

impl Default for Subtarget {
    fn default() -> Self {
        Self::of(MachineModel::Large, Profile::Full)
    }
}

impl Subtarget {
    /// The first parts of the triples that [`Self::new`] takes.
    pub const ARCHITECTURES: &[&str] = &["hsail", "hsail64"];

    /// The subtarget with this model and profile.
    pub const fn of(model: MachineModel, profile: Profile) -> Self {
        Self { model, profile }
    }

    /// The full profile in the model that a triple names: small for `hsail`, large for `hsail64`.
    ///
    /// ```
    /// use target_hsail::{MachineModel, Subtarget};
    ///
    /// assert_eq!(Subtarget::new("hsail-unknown-unknown")?.model(), MachineModel::Small);
    /// assert!(Subtarget::new("hsail32").is_err());
    /// # Ok::<(), mc_core::SubtargetError>(())
    /// ```
    pub fn new(triple: &str) -> Result<Self, SubtargetError> {
        match triple.split('-').next() {
            Some("hsail") => Ok(Self::of(MachineModel::Small, Profile::Full)),
            Some("hsail64") => Ok(Self::of(MachineModel::Large, Profile::Full)),
            _ => Err(SubtargetError::unknown("triple", triple, Self::ARCHITECTURES.iter().copied())),
        }
    }

    /// This subtarget, if `name` is one of [`Self::cpus`].
    pub fn with_cpu(self, name: &str) -> Result<Self, SubtargetError> {
        if name == self.cpu() { Ok(self) } else { Err(SubtargetError::unknown("CPU", name, Self::cpus())) }
    }

    /// The names that [`Self::with_cpu`] takes. HSAIL is the same on every processor, so there is only `generic`.
    pub fn cpus() -> impl Iterator<Item = &'static str> {
        ["generic"].into_iter()
    }

    /// The machine model.
    pub const fn model(self) -> MachineModel {
        self.model
    }

    /// The profile.
    pub const fn profile(self) -> Profile {
        self.profile
    }

    /// Says why this subtarget lacks the type, if it does.
    pub(crate) fn check_type(self, ty: Type) -> Result<(), String> {
        match (ty, self.model, self.profile) {
            (Type::F64 | Type::F64x2, _, Profile::Base) => {
                Err(format!("the base profile has no {ty}; use $full"))
            }
            (Type::Sig32, MachineModel::Large, _) => Err("signals are sig64 in the $large model".into()),
            (Type::Sig64, MachineModel::Small, _) => Err("signals are sig32 in the $small model".into()),
            _ => Ok(()),
        }
    }
}

impl SubtargetInfo for Subtarget {
    fn arch(&self) -> Arch {
        Arch::Hsail
    }

    fn cpu(&self) -> &str {
        "generic"
    }

    fn features(&self) -> Features {
        let only_if = |has: bool, feature| if has { feature } else { Features::NONE };
        feature::IMAGE
            .union(only_if(self.model == MachineModel::Large, feature::LARGE))
            .union(only_if(self.profile == Profile::Full, feature::FULL))
    }
}
