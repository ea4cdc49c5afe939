//! Decides whether an instruction is legal. The parser and the builder both ask here.

mod accepts;
mod call;
pub mod declaration;
mod operand;
mod vector;
mod wording;

use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use mc_core::{MCInst, Operand};

use self::accepts::Accepts;
pub use self::call::Prototype;
use self::operand::{Why, ensure};
use crate::module::{Header, Hint, Signature, Tuning, Variable};
use crate::reg::Special;
use crate::subtarget::Needs;
use crate::table::{self, Allows, Form, Kind, Spec, Traits};
use crate::{Marks, Space, Type};

/// What an operand is, by its declaration or its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// A register's type and lanes.
    Register(Type, u8),
    /// A special register's type and lanes.
    Special(Type, u8),
    Integer,
    Single,
    Double,
    Sink,
    /// An index into [`Checker::variables`].
    Variable(u32),
    /// An index into [`Checker::prototypes`].
    Function(u32),
    /// The label of a `.callprototype` or `.calltargets`, with an index into [`Checker::prototypes`].
    Prototype(u32),
    BranchTargets,
    Label,
    /// A name that is not declared yet, which only a label may be.
    Forward,
    /// What the builder makes of an operand that cannot be written. No form takes it.
    Malformed,
}

/// One operand on its way into an [`MCInst`].
#[derive(Clone, Copy, Debug)]
pub struct Arg {
    pub operand: Operand,
    pub marks: Marks,
    pub sort: Sort,
    /// Where it is written, if it was parsed.
    pub span: [u32; 2],
}

impl Arg {
    pub fn new(operand: impl Into<Operand>, sort: Sort) -> Self {
        Self { operand: operand.into(), marks: Marks::NONE, sort, span: [0; 2] }
    }

    pub fn marked(self, marks: Marks) -> Self {
        Self { marks: self.marks | marks, ..self }
    }

    pub fn range(&self) -> Range<usize> {
        self.span[0] as usize..self.span[1] as usize
    }
}

/// Where a variable is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Module,
    Body,
    KernelParam,
    Param,
    Result,
}

/// What checks need to know of a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storage {
    pub space: Space,
    pub ty: Type,
    pub lanes: u8,
    pub place: Place,
    pub align: u32,
    /// The number of elements of an array; 0 if it is not known.
    pub length: Option<u64>,
}

impl Storage {
    pub fn of(variable: &Variable, place: Place) -> Self {
        let &Variable { space, ty, lanes, .. } = variable;
        let length = variable.dimensions.iter().copied().reduce(u64::saturating_mul);
        let natural = u32::from(ty.bits().div_ceil(8)) * u32::from(lanes);
        Self { space, ty, lanes, place, align: variable.align.unwrap_or(natural), length }
    }

    pub fn element_bytes(&self) -> u64 {
        u64::from(self.ty.bits().div_ceil(8)) * u64::from(self.lanes)
    }

    pub fn bytes(&self) -> u64 {
        self.length.unwrap_or(1).saturating_mul(self.element_bytes())
    }
}

/// An operand of a form, with all that its modifiers decide worked out.
struct Param {
    spec: &'static Spec,
    ty: Type,
    count: u16,
    space: Option<Space>,
    accepts: Accepts,
    /// What is accepted with no further look, if it stands alone and has no marks.
    at_a_glance: Accepts,
}

impl Param {
    fn new(form: Form, spec: &'static Spec) -> Self {
        let (ty, count) = form.elements(spec);
        let accepts = Accepts::of(spec, ty);
        let grouping = Allows::OPENS_BRACKET | Allows::CLOSES_BRACKET | Allows::AFTER_BAR;
        let is_simple = spec.kind == Kind::Value
            && spec.count.is_none_or(|rule| rule == table::Count::Vector && count == 1)
            && (spec.values, spec.selector) == (None, None)
            && !spec.allows.intersects(grouping);
        let at_a_glance = match spec.kind {
            Kind::Label => Accepts::LABELS,
            _ if is_simple => accepts,
            _ => Accepts::NOTHING,
        };
        Self { spec, ty, count, space: form.space(spec), accepts, at_a_glance }
    }

    /// Checks a constant against the values that the row lists.
    fn value(&self, arg: Arg) -> Result<(), Why> {
        let listed = self.spec.values.zip(arg.operand.imm());
        ensure(listed.is_none_or(|(values, value)| values.contains(value)), Why::Value)
    }
}

struct Candidate {
    form: Form,
    needs: Needs,
    is_available: bool,
    params: Vec<Param>,
    /// Whether plain operands of the right types are all that it asks for.
    is_plain: bool,
}

impl Candidate {
    /// Whether `args` are plain registers, constants and labels that fit. Most are.
    #[inline(always)]
    fn fits_at_a_glance(&self, args: &[Arg]) -> bool {
        let fits = |(param, arg): (&Param, &Arg)| arg.marks == Marks::NONE && param.at_a_glance.has(arg.sort);
        self.params.len() == args.len() && self.is_plain && self.params.iter().zip(args).all(fits)
    }
}

/// Why an instruction is illegal, and which operand is to blame if one is.
#[derive(Clone, Debug)]
pub struct Fault {
    pub arg: Option<usize>,
    pub message: String,
}

/// The form of a legal instruction and what is dubious about it, or why it is illegal.
pub type Verdict = Result<(Form, Option<Box<Fault>>), Box<Fault>>;

/// The forms that a mnemonic can mean, as a range of [`Checker::candidates`].
#[derive(Clone, Copy, Debug)]
pub struct Meaning(u32, u32);

/// What is known of one module while its instructions are checked.
pub struct Checker {
    pub header: Header,
    pub variables: Vec<Storage>,
    pub prototypes: Vec<Prototype>,
    /// The function being checked is a kernel that asks for no memory with `.minperctamemory`.
    lacks_per_cta_memory: bool,
    /// A module spells few distinct mnemonics, so each is held against the tables once.
    meanings: HashMap<Box<[u8]>, Meaning, RandomState>,
    candidates: Vec<Candidate>,
}

impl Checker {
    pub fn new(header: Header) -> Self {
        let (variables, prototypes, candidates) = Default::default();
        Self {
            header,
            variables,
            prototypes,
            lacks_per_cta_memory: false,
            meanings: HashMap::default(),
            candidates,
        }
    }

    /// Says why `what` is not legal in this module, if its needs (in the tables' notation) are not met.
    pub fn require(&self, what: impl std::fmt::Display, needs: &str) -> Result<(), String> {
        Needs::parse(needs).check(what, &self.header.subtarget)
    }

    pub fn add_variable(&mut self, storage: Storage) -> Sort {
        self.variables.push(storage);
        Sort::Variable(self.variables.len() as u32 - 1)
    }

    pub fn add_prototype(&mut self, prototype: Prototype) -> u32 {
        self.prototypes.push(prototype);
        self.prototypes.len() as u32 - 1
    }

    pub fn storage(&self, sort: Sort) -> Option<&Storage> {
        if let Sort::Variable(index) = sort { self.variables.get(index as usize) } else { None }
    }

    /// Makes `signature` that of the function whose instructions follow.
    pub fn enter(&mut self, signature: &Signature) {
        let asks =
            |hint: &Hint| matches!(hint, Hint::Tuning(Tuning::MinPerCtaMemory, size) if size[..] != [0]);
        self.lacks_per_cta_memory = signature.is_kernel && !signature.hints.iter().any(asks);
    }

    /// Checks a special register, and gives its sort.
    pub fn special(&self, special: &Special, name: &str) -> Result<Sort, String> {
        self.require(name, special.needs)?;
        if self.lacks_per_cta_memory && special.is_per_cta_memory() {
            return Err(format!("{name} needs a .minperctamemory above 0 on its kernel"));
        }
        Ok(Sort::Special(special.ty, special.lanes))
    }

    /// Looks up a mnemonic with its modifiers.
    #[inline]
    pub fn meaning(&mut self, spelling: &[u8]) -> Result<Meaning, String> {
        self.meanings.get(spelling).copied().map_or_else(|| self.learn(spelling), Ok)
    }

    /// Whether the operand is a label, which may be declared further on.
    pub fn takes_label(&self, meaning: Meaning) -> bool {
        let params = &self.candidates[meaning.0 as usize].params;
        params.first().is_some_and(|param| param.spec.kind == Kind::Label)
    }

    #[cold]
    fn learn(&mut self, spelling: &[u8]) -> Result<Meaning, String> {
        let on = &self.header.subtarget;
        let first = self.candidates.len();
        for form in table::resolve(&String::from_utf8_lossy(spelling), Some(on))? {
            let needs = form.needs();
            let params = form.specs().map(|spec| Param::new(form, spec)).collect();
            let is_available = needs.are_met(on);
            let is_plain = is_available && !needs.is_dubious && !form.has_trait(Traits::ADDRESS_TYPE);
            self.candidates.push(Candidate { form, needs, is_available, params, is_plain });
        }
        self.candidates[first..].sort_by_key(|candidate| {
            (!candidate.is_available, candidate.needs.is_dubious, candidate.needs.distance(on))
        });
        let meaning = Meaning(first as u32, self.candidates.len() as u32);
        self.meanings.insert(spelling.into(), meaning);
        Ok(meaning)
    }

    /// The form that `args` fit, and what is dubious about them. The guard is not among them.
    #[inline(always)]
    pub fn form(&self, meaning: Meaning, args: &[Arg], is_guarded: bool) -> Verdict {
        let candidates = &self.candidates[meaning.0 as usize..meaning.1 as usize];
        match candidates.first() {
            Some(first) if first.fits_at_a_glance(args) => Ok((first.form, None)),
            _ => self.search(candidates, args, is_guarded),
        }
    }

    /// Whether `meaning` is a call, whose operands come in lists.
    pub fn is_call(&self, meaning: Meaning) -> bool {
        let candidates = &self.candidates[meaning.0 as usize..meaning.1 as usize];
        candidates.iter().any(|candidate| candidate.form.is_call())
    }

    #[inline(never)]
    fn search(&self, candidates: &[Candidate], args: &[Arg], is_guarded: bool) -> Verdict {
        let fitting = candidates.iter().find(|candidate| self.operands(candidate, args, is_guarded).is_ok());
        let Some(candidate @ &Candidate { form, needs, is_available: true, .. }) = fitting else {
            return Err(Box::new(self.fault(candidates, fitting, args, is_guarded)));
        };
        let is_suspect = |arg: &Arg| matches!(arg.sort, Sort::Register(Type::Pred, _) | Sort::Special(..));
        let doubt = match needs.is_dubious {
            true => Some(Fault { arg: None, message: form.doubt() }),
            false => args.iter().any(is_suspect).then(|| vector::doubt(form, args)).flatten(),
        };
        Ok((form, doubt.or_else(|| operand::short_address(candidate, args)).map(Box::new)))
    }

    /// The instruction of a checked form.
    pub fn instruction(&self, form: Form, args: &[Arg], guard: Option<Arg>) -> MCInst {
        let mut inst = MCInst::new(form.instruction.opcode);
        let mut word = form.word;
        for (place, arg) in args.iter().chain(&guard).enumerate() {
            inst.push_marked(arg.operand, arg.marks.bits());
            if arg.marks.has(Marks::INDEX)
                && let Some(array) = self.storage(args[place - 1].sort)
            {
                word |= u64::from(array.element_bytes().ilog2()) << table::ELEMENT_SIZE_SHIFT;
            }
        }
        if form.is_call() && self.never_returns(args) {
            word |= table::NEVER_RETURNS;
        }
        inst.with_modifiers(word)
    }
}
