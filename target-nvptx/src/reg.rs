//! Register classes and special registers.
//!
//! PTX declares its registers, so a [`Reg`]'s index is that of its name in the module's
//! [`Context`](mc_core::Context), and its class is its declared type.

use mc_core::{Arch, Reg, RegClass, RegClassId, RegKind, SymbolId, TextBuf};

use crate::Type;

const SCALAR_CLASSES: usize = Type::OF_REGISTERS.len();
const SPECIAL: RegClassId = RegClassId::new(Arch::Nvptx, 31);
const FLAGS: RegClassId = RegClassId::new(Arch::Nvptx, 30);
/// The name, lanes and bits in each lane of the classes that follow the scalar ones.
#[rustfmt::skip]
const VECTOR_CLASSES: [(&str, u8, u16); 7] = [
    ("v2.b8", 2, 8), ("v2.b16", 2, 16), ("v2.b32", 2, 32), ("v2.b64", 2, 64),
    ("v4.b8", 4, 8), ("v4.b16", 4, 16), ("v4.b32", 4, 32),
];

/// The carry flag, which `.cc` writes and `addc`, `subc` and `madc` read. It is never an operand.
pub const CARRY: Reg = Reg::new(FLAGS, 0);

/// The register that is declared as `name`, with `lanes` values of type `ty`.
///
/// `None` if no register can be declared so, or if `name` is past the first 16 million symbols.
pub fn declared(name: SymbolId, ty: Type, lanes: u8) -> Option<Reg> {
    let class = match lanes {
        1 => ty as usize,
        _ => SCALAR_CLASSES + VECTOR_CLASSES.iter().position(|row| (row.1, row.2) == (lanes, ty.bits()))?,
    };
    (ty.is_of_registers() && name.index() < Reg::MAX_INDEX as usize)
        .then(|| Reg::new(RegClassId::new(Arch::Nvptx, class as u8), name.index() as u32))
}

/// The name of a declared register; `None` for a special or foreign one.
pub fn name(reg: Reg) -> Option<SymbolId> {
    let is_declared = reg.class().index_in(Arch::Nvptx) < SCALAR_CLASSES + VECTOR_CLASSES.len();
    is_declared.then(|| SymbolId::from_index(reg.index() as usize))
}

/// The special register called `name`, such as `%tid` or `%envreg3`.
pub fn special(name: &str) -> Option<Reg> {
    Special::find(name.as_bytes()).map(|(reg, _)| reg)
}

pub(crate) fn is_vector(reg: Reg) -> bool {
    let is_declared_so = name(reg).is_some() && reg.class().index_in(Arch::Nvptx) >= SCALAR_CLASSES;
    is_declared_so || Special::of(reg).is_some_and(|special| special.lanes > 1)
}

pub(crate) fn class(id: RegClassId) -> Option<RegClass> {
    let index = id.index_in(Arch::Nvptx);
    Some(match Type::OF_REGISTERS.get(index) {
        Some(Type::Pred) => RegClass::new("pred", 1, RegKind::Condition),
        Some(ty) => RegClass::new(&ty.text()[1..], ty.bits(), RegKind::Vector),
        None if id == SPECIAL => RegClass::new("special", 32, RegKind::Vector),
        None if id == FLAGS => RegClass::new("carry", 1, RegKind::Condition),
        None => {
            let (name, lanes, bits) = *VECTOR_CLASSES.get(index - SCALAR_CLASSES)?;
            RegClass::new(name, u16::from(lanes) * bits, RegKind::Vector)
        }
    })
}

/// A special register, or a numbered run of them.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Special {
    /// A `#` stands for the number.
    pub name: &'static str,
    pub count: u8,
    pub ty: Type,
    pub lanes: u8,
    /// Whether old code may read it at a smaller width.
    pub narrows: bool,
    pub needs: &'static str,
}

impl Special {
    /// Whether it describes the memory that a kernel asks for with `.minperctamemory`.
    pub fn is_per_cta_memory(&self) -> bool {
        self.name.starts_with("%perctamemory")
    }
}

macro_rules! specials {
    ($($name:literal $count:literal $ty:ident $lanes:literal $narrows:literal $needs:literal;)*) => {
        &[$(Special { name: $name, count: $count, ty: Type::$ty, lanes: $lanes, narrows: $narrows, needs: $needs }),*]
    };
}

#[rustfmt::skip]
pub(crate) static SPECIALS: &[Special] = specials! {
    // name                     count  type lanes narrows needs
    "%tid"                          1  U32  4  true   "";
    "%ntid"                         1  U32  4  true   "";
    "%ctaid"                        1  U32  4  true   "";
    "%nctaid"                       1  U32  4  true   "";
    "%laneid"                       1  U32  1  false  "1.3";
    "%warpid"                       1  U32  1  false  "1.3";
    "%nwarpid"                      1  U32  1  false  "2.0 sm_20";
    "%smid"                         1  U32  1  false  "1.3";
    "%nsmid"                        1  U32  1  false  "2.0 sm_20";
    "%gridid"                       1  U64  1  true   "";
    "%is_explicit_cluster"          1  Pred 1  false  "7.8 sm_90";
    "%clusterid"                    1  U32  4  false  "7.8 sm_90";
    "%nclusterid"                   1  U32  4  false  "7.8 sm_90";
    "%cluster_ctaid"                1  U32  4  false  "7.8 sm_90";
    "%cluster_nctaid"               1  U32  4  false  "7.8 sm_90";
    "%cluster_ctarank"              1  U32  1  false  "7.8 sm_90";
    "%cluster_nctarank"             1  U32  1  false  "7.8 sm_90";
    "%lanemask_eq"                  1  U32  1  false  "2.0 sm_20";
    "%lanemask_le"                  1  U32  1  false  "2.0 sm_20";
    "%lanemask_lt"                  1  U32  1  false  "2.0 sm_20";
    "%lanemask_ge"                  1  U32  1  false  "2.0 sm_20";
    "%lanemask_gt"                  1  U32  1  false  "2.0 sm_20";
    "%clock"                        1  U32  1  false  "";
    "%clock_hi"                     1  U32  1  false  "5.0 sm_20";
    "%clock64"                      1  U64  1  false  "2.0 sm_20";
    "%pm#"                          4  U32  1  false  "1.3";
    "%pm#"                          8  U32  1  false  "3.0 sm_20";
    "%pm#_64"                       8  U64  1  false  "4.0 sm_50";
    "%envreg#"                     32  B32  1  false  "";
    "%globaltimer"                  1  U64  1  false  "3.1 sm_30";
    "%globaltimer_lo"               1  U32  1  false  "3.1 sm_30";
    "%globaltimer_hi"               1  U32  1  false  "3.1 sm_30";
    "%reserved_smem_offset_begin"   1  B32  1  false  "7.6 sm_80";
    "%reserved_smem_offset_end"     1  B32  1  false  "7.6 sm_80";
    "%reserved_smem_offset_cap"     1  B32  1  false  "7.6 sm_80";
    "%reserved_smem_offset_#"       2  B32  1  false  "7.6 sm_80";
    "%total_smem_size"              1  U32  1  false  "4.1 sm_20";
    "%aggr_smem_size"               1  U32  1  false  "8.1 sm_90";
    "%dynamic_smem_size"            1  U32  1  false  "4.1 sm_20";
    "%current_graph_exec"           1  U64  1  false  "8.0 sm_50";
    "%perctamemoryoffset"           1  U64  1  false  "9.4 sm_80";
    "%perctamemorysize"             1  U32  1  false  "9.4 sm_80";
};

impl Special {
    /// How many register indices each row has.
    const STRIDE: u32 = 32;

    pub fn find(name: &[u8]) -> Option<(Reg, &'static Self)> {
        let name = str::from_utf8(name).ok()?;
        SPECIALS.iter().zip(0..).find_map(|(special, row)| {
            let number = match special.count {
                1 => (special.name == name).then_some(0)?,
                _ => {
                    let (before, after) = special.name.split_once('#')?;
                    name.strip_prefix(before)?.strip_suffix(after)?.parse().ok()?
                }
            };
            (number < special.count.into()).then(|| (Reg::new(SPECIAL, row * Self::STRIDE + number), special))
        })
    }

    pub fn of(reg: Reg) -> Option<&'static Self> {
        let special = SPECIALS.get((reg.index() / Self::STRIDE) as usize)?;
        (reg.class() == SPECIAL && reg.index() % Self::STRIDE < special.count.into()).then_some(special)
    }

    /// Whether two reads can give different values.
    pub fn changes(&self) -> bool {
        ["%clock", "%globaltimer", "%pm", "%smid", "%warpid"].iter().any(|start| self.name.starts_with(start))
    }

    pub fn print(&self, reg: Reg, out: &mut TextBuf) {
        let Some((before, after)) = self.name.split_once('#') else { return out.push_str(self.name) };
        out.push_str(before);
        out.push_u64((reg.index() % Self::STRIDE).into());
        out.push_str(after);
    }
}
