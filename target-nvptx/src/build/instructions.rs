//! The common instructions, with their types taken from their operands.

use std::fmt::Write;

use super::types::{B32, Integer, Logical, Number, Pred, S32, Scalar, Signed, U32};
use super::{Address, FunctionBuilder, Label, Operands, Register, Result, Source};
use crate::modifiers::{AddressSpace, CmpMode, CvtMode, PrmtMode};

/// Which half of an integer product is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Half {
    /// `.lo`
    Lo,
    /// `.hi`
    Hi,
}

impl Half {
    fn text(self) -> &'static str {
        if self == Self::Lo { ".lo" } else { ".hi" }
    }
}

/// Defines methods whose sources have the type of their result.
macro_rules! uniform {
    ($($name:ident $mnemonic:literal $group:ident ($($source:ident),+);)*) => {$(
        #[doc = concat!("`", $mnemonic, ".T d", $(", ", stringify!($source),)+ "`")]
        pub fn $name<T: $group>(&mut self, d: Register<T>, $($source: impl Source<T>),+) -> Result<()> {
            self.joined(&[$mnemonic, T::TYPE.text()], (d, $($source),+))
        }
    )*};
}

/// Defines methods with no type.
macro_rules! control {
    ($($name:ident $mnemonic:literal ($($target:ident)?);)*) => {$(
        #[doc = concat!("`", $mnemonic, $(" ", stringify!($target),)? "`")]
        pub fn $name(&mut self, $($target: Label)?) -> Result<()> {
            self.emit($mnemonic, ($($target,)?))
        }
    )*};
}

impl FunctionBuilder<'_> {
    /// Emits the mnemonic that `spell` writes into a reused buffer.
    fn spelled(&mut self, spell: impl FnOnce(&mut String), operands: impl Operands) -> Result<()> {
        let mut mnemonic = std::mem::take(&mut self.text);
        mnemonic.clear();
        spell(&mut mnemonic);
        let emitted = self.emit(&mnemonic, operands);
        self.text = mnemonic;
        emitted
    }

    fn joined(&mut self, pieces: &[&str], operands: impl Operands) -> Result<()> {
        self.spelled(|text| text.extend(pieces.iter().copied()), operands)
    }

    uniform! {
        mov "mov" Scalar  (a);
        add "add" Number  (a, b);
        sub "sub" Number  (a, b);
        min "min" Number  (a, b);
        max "max" Number  (a, b);
        div "div" Integer (a, b);
        rem "rem" Integer (a, b);
        neg "neg" Signed  (a);
        abs "abs" Signed  (a);
        and "and" Logical (a, b);
        or  "or"  Logical (a, b);
        xor "xor" Logical (a, b);
        not "not" Logical (a);
    }

    control! {
        bra     "bra"     (target);
        bra_uni "bra.uni" (target);
        ret     "ret"     ();
        ret_uni "ret.uni" ();
        exit    "exit"    ();
    }

    /// `add.sat.s32 d, a, b`
    pub fn add_sat(&mut self, d: Register<S32>, a: impl Source<S32>, b: impl Source<S32>) -> Result<()> {
        self.emit("add.sat.s32", (d, a, b))
    }

    /// `sub.sat.s32 d, a, b`
    pub fn sub_sat(&mut self, d: Register<S32>, a: impl Source<S32>, b: impl Source<S32>) -> Result<()> {
        self.emit("sub.sat.s32", (d, a, b))
    }

    /// `mul.HALF.T d, a, b`
    pub fn mul<T: Integer>(
        &mut self,
        half: Half,
        d: Register<T>,
        a: impl Source<T>,
        b: impl Source<T>,
    ) -> Result<()> {
        self.joined(&["mul", half.text(), T::TYPE.text()], (d, a, b))
    }

    /// `shl.T d, a, count`. `T` is untyped, and a count always has 32 bits.
    pub fn shl<T: Logical>(
        &mut self,
        d: Register<T>,
        a: impl Source<T>,
        count: impl Source<U32>,
    ) -> Result<()> {
        self.joined(&["shl", T::TYPE.text()], (d, a, count))
    }

    /// `shr.T d, a, count`. A signed `T` shifts its sign in, and a count always has 32 bits.
    pub fn shr<T: Scalar>(
        &mut self,
        d: Register<T>,
        a: impl Source<T>,
        count: impl Source<U32>,
    ) -> Result<()> {
        self.joined(&["shr", T::TYPE.text()], (d, a, count))
    }

    /// `popc.T d, a`. The result always has 32 bits.
    pub fn popc<T: Logical>(&mut self, d: Register<U32>, a: Register<T>) -> Result<()> {
        self.joined(&["popc", T::TYPE.text()], (d, a))
    }

    /// `prmt.b32.MODE d, a, b, selector`
    pub fn prmt(
        &mut self,
        mode: PrmtMode,
        d: Register<B32>,
        a: impl Source<B32>,
        b: impl Source<B32>,
        selector: impl Source<B32>,
    ) -> Result<()> {
        self.joined(&["prmt.b32", mode.text()], (d, a, b, selector))
    }

    /// `setp.MODE.T p, a, b`
    pub fn setp<T: Scalar>(
        &mut self,
        mode: impl Into<CmpMode>,
        p: Register<Pred>,
        a: impl Source<T>,
        b: impl Source<T>,
    ) -> Result<()> {
        self.spelled(|text| _ = write!(text, "setp{}{}", mode.into(), T::TYPE), (p, a, b))
    }

    /// `selp.T d, a, b, condition`
    pub fn selp<T: Scalar>(
        &mut self,
        d: Register<T>,
        a: impl Source<T>,
        b: impl Source<T>,
        condition: Register<Pred>,
    ) -> Result<()> {
        self.joined(&["selp", T::TYPE.text()], (d, a, b, condition))
    }

    /// `cvt.MODE.T.U d, a`
    pub fn cvt<T: Scalar, U: Scalar>(
        &mut self,
        mode: impl Into<CvtMode>,
        d: Register<T>,
        a: Register<U>,
    ) -> Result<()> {
        self.spelled(|text| _ = write!(text, "cvt{}{}{}", mode.into(), T::TYPE, U::TYPE), (d, a))
    }

    /// `ld.SPACE.T d, [address]`
    pub fn ld<T: Scalar>(
        &mut self,
        space: AddressSpace,
        d: Register<T>,
        address: impl Into<Address>,
    ) -> Result<()> {
        self.joined(&["ld", space.text(), T::TYPE.text()], (d, address.into()))
    }

    /// `st.SPACE.T [address], value`
    pub fn st<T: Scalar>(
        &mut self,
        space: AddressSpace,
        address: impl Into<Address>,
        value: impl Source<T>,
    ) -> Result<()> {
        self.joined(&["st", space.text(), T::TYPE.text()], (address.into(), value))
    }
}
