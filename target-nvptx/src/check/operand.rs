//! Holds operands against a form.

use mc_core::InstFlags;

use super::{Arg, Candidate, Checker, Param, Place, Sort, Storage};
use crate::marks::{Selection, group_end};
use crate::regs::Special;
use crate::table::{Access, Allows, Count, Form, Kind};
use crate::{Marks, Space, Type, op};

/// Why operands do not fit a form. Several forms may be tried, so the words come later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    Count,
    /// It is not the kind of thing that the operand must be.
    Sort,
    /// A vector has this many elements.
    Length(usize),
    Value,
    Selector,
    /// A variable lies in this space.
    Space(Space),
    /// A call's argument or result does not fit this declaration.
    Argument(Storage),
    /// A call has another number of these than the callee: what, and how many it has.
    Arity(&'static str, usize),
    Said(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    pub arg: usize,
    pub param: usize,
    pub why: Why,
}

pub fn ensure(holds: bool, why: Why) -> Result<(), Why> {
    if holds { Ok(()) } else { Err(why) }
}

const NARROW_ADDRESS: Why =
    Why::Said("with .address_size 64, a global or generic address has 64 bits; use a 64-bit register");

fn is_integer_register(sort: Sort) -> Option<u16> {
    let (Sort::Register(ty, 1) | Sort::Special(ty, 1)) = sort else { return None };
    (ty.is_integer() || ty.is_untyped()).then(|| ty.bits())
}

impl Checker {
    pub(super) fn operands(
        &self,
        candidate: &Candidate,
        args: &[Arg],
        is_guarded: bool,
    ) -> Result<(), Mismatch> {
        let mut at = 0;
        for (index, param) in candidate.params.iter().enumerate() {
            let mismatch = |why| Mismatch { arg: at, param: index, why };
            let arg = args.get(at).ok_or(mismatch(Why::Count))?;
            let stands_alone =
                arg.marks == Marks::NONE && !args.get(at + 1).is_some_and(|next| next.marks.is_suffix());
            if stands_alone && param.at_a_glance.has(arg.sort) {
                at += 1;
            } else if param.spec.kind == Kind::Call {
                return self.call(args);
            } else {
                let end = group_end(at, args.len(), |index| args[index].marks);
                self.operand(candidate.form, param, &args[at..end], is_guarded).map_err(mismatch)?;
                at = end;
            }
        }
        let mismatch = |arg, why| Mismatch { arg, param: candidate.params.len(), why };
        ensure(at == args.len(), Why::Count).map_err(|why| mismatch(at, why))?;
        self.together(candidate, args).map_err(|why| mismatch(0, why))
    }

    /// The few rules that span several operands.
    #[inline]
    fn together(&self, candidate: &Candidate, args: &[Arg]) -> Result<(), Why> {
        match candidate.form.instruction.opcode {
            op::CVTA | op::CVTA_TO => {
                ensure(candidate.params[0].ty == Type::U64 || !self.is_wide(), NARROW_ADDRESS)
            }
            op::VMAD => {
                let mut negated =
                    args.iter().filter(|arg| !arg.marks.is_suffix()).map(|arg| arg.marks.has(Marks::NEGATED));
                let [_, a, b, c] = [(); 4].map(|()| negated.next() == Some(true));
                ensure(!(a != b && c), Why::Said("`vmad` can negate the product or the addend, but not both"))
            }
            op::TEX | op::TLD4 => ensure(
                candidate.params.get(1).is_none_or(|second| second.ty != Type::Pred)
                    || self.require("", "7.1/60").is_ok(),
                Why::Said("a predicate for residency needs .version 7.1 and sm_60"),
            ),
            op::CP_ASYNC => {
                // Two addresses come first, each with its offset.
                let number = |index: usize| args.get(index).and_then(|arg| arg.operand.imm());
                let is_given = candidate.params.get(3).is_some_and(|param| param.spec.name == "given");
                let fits = number(4).zip(number(5)).is_none_or(|(size, given)| (0..=size).contains(&given));
                ensure(!is_given || fits, Why::Said("`cp.async` cannot be given more bytes than it copies"))
            }
            op::SETP | op::MATCH => ensure(
                args.iter().filter(|arg| arg.sort == Sort::Sink).count() < 2,
                Why::Said("only one of the two results can be `_`"),
            ),
            _ => Ok(()),
        }
    }

    fn is_wide(&self) -> bool {
        self.header.address_size == Some(64)
    }

    /// Checks one operand as it is written: `group` is a vector, or a value with its suffixes.
    fn operand(&self, form: Form, param: &Param, group: &[Arg], is_guarded: bool) -> Result<(), Why> {
        let (head, last, allows) = (group[0], group[group.len() - 1], param.spec.allows);
        let is_element = group.get(1).is_some_and(|next| next.marks.has(Marks::INDEX));
        ensure(head.marks.has(Marks::AFTER_BAR) == allows.contains(Allows::AFTER_BAR), Why::Sort)?;
        ensure(!head.marks.has(Marks::OPEN_PAREN), Why::Sort)?;
        if !is_element {
            ensure(head.marks.has(Marks::OPEN_BRACKET) == allows.contains(Allows::OPENS_BRACKET), Why::Sort)?;
            ensure(
                last.marks.has(Marks::CLOSE_BRACKET) == allows.contains(Allows::CLOSES_BRACKET),
                Why::Sort,
            )?;
        }
        for arg in group.iter().filter(|arg| !arg.marks.has(Marks::OFFSET)) {
            let may_invert = param.ty == Type::Pred && param.spec.access == Access::Read;
            ensure(
                !arg.marks.has(Marks::NOT) || may_invert,
                Why::Said("`!` is only for a predicate that is read"),
            )?;
            let may_negate = allows.contains(Allows::NEGATION);
            ensure(
                !arg.marks.has(Marks::NEGATED) || may_negate,
                Why::Said("only `vmad` can negate a register"),
            )?;
        }
        if last.marks.has(Marks::UNIFIED) {
            let is_global_load =
                form.instruction.opcode == op::LD && param.space.is_none_or(|space| space == Space::Global);
            ensure(is_global_load, Why::Said("`.unified` is only for a global or generic `ld`"))?;
        }
        if is_element {
            let is_array = self.storage(head.sort).is_some_and(|storage| storage.length.is_some());
            ensure(is_array, Why::Said("only an array can be indexed"))?;
            let is_index = group[1].sort == Sort::Integer || is_integer_register(group[1].sort).is_some();
            ensure(is_index, Why::Said("an index is an integer"))?;
        }
        let alone =
            |holds| ensure(holds && group.len() == 1 && !head.marks.has(Marks::OPEN_BRACE), Why::Sort);
        match param.spec.kind {
            Kind::Value if head.marks.has(Marks::OPEN_BRACE) => self.vector(form, param, group),
            Kind::Value => self.scalar(form, param, group),
            Kind::Address(_) | Kind::AddressIn(_) => self.address(form, param, head, is_guarded),
            Kind::TensorAddress => ensure(is_integer_register(head.sort) == Some(32), Why::Sort),
            Kind::Handle => {
                let is_named =
                    self.storage(head.sort).is_some_and(|it| it.ty == param.ty || it.space == Space::Tex);
                ensure(is_named || is_integer_register(head.sort) == Some(64), Why::Sort)?;
                ensure(
                    is_named || self.require("", "3.1/20").is_ok(),
                    Why::Said("a handle in a register needs .version 3.1 and sm_20"),
                )
            }
            Kind::TensorMap => ensure(
                is_integer_register(head.sort).is_some() || self.storage(head.sort).is_some(),
                Why::Sort,
            ),
            Kind::Label => alone(matches!(head.sort, Sort::Label | Sort::Forward)),
            Kind::Targets => alone(head.sort == Sort::BranchTargets),
            Kind::Call => Err(Why::Sort),
        }
    }

    fn address(&self, form: Form, param: &Param, base: Arg, is_guarded: bool) -> Result<(), Why> {
        let Some(storage) = self.storage(base.sort) else {
            if base.sort == Sort::Integer {
                return ensure(
                    param.space == Some(Space::Local),
                    Why::Said("only .local has absolute addresses"),
                );
            }
            let bits =
                is_integer_register(base.sort).filter(|&bits| bits <= 64 && base.marks.component().is_none());
            let bits = bits.ok_or(Why::Sort)?;
            let is_far = param.space.is_none_or(|space| space == Space::Global);
            // ptxas widens the addresses of matrices and of asynchronous copies by itself.
            let widens = form.instruction.flags.contains(InstFlags::CONVERGENT)
                || form.instruction.mnemonic.starts_with("cp.");
            return ensure(!(bits == 32 && is_far && self.is_wide()) || widens, NARROW_ADDRESS);
        };
        let is_generic = matches!(storage.space, Space::Global | Space::Shared | Space::Local);
        let is_map = form.instruction.opcode == op::PREFETCH && storage.space == Space::Const;
        ensure(
            param.space.map_or(is_generic || is_map, |space| space == storage.space),
            Why::Space(storage.space),
        )?;
        if storage.space != Space::Param {
            return Ok(());
        }
        match (storage.place, form.instruction.opcode) {
            (Place::Param | Place::KernelParam, op::ST) => {
                Err(Why::Said("a function cannot write its own parameter"))
            }
            (Place::Result, op::LD) => Err(Why::Said("a function cannot read its own result")),
            (Place::Body, _) => {
                ensure(!is_guarded, Why::Said("an access to a call's .param cannot have a guard"))
            }
            _ => Ok(()),
        }
    }

    fn scalar(&self, form: Form, param: &Param, group: &[Arg]) -> Result<(), Why> {
        let (head, spec) = (group[0], param.spec);
        let selection = group.get(1).filter(|next| next.marks.has(Marks::SELECTOR));
        match (spec.selector, selection.and_then(|next| Selection(next.operand.imm()?).text())) {
            (Some(selector), Some(text)) => ensure(selector.takes(&text), Why::Selector)?,
            (Some(_), None) => {}
            (None, _) => ensure(selection.is_none(), Why::Said("this operand takes no selector"))?,
        }
        let lanes =
            if let Sort::Register(_, lanes) | Sort::Special(_, lanes) = head.sort { lanes } else { 1 };
        if lanes > 1 || !param.takes_length(1) || param.needs_braces() {
            ensure(
                lanes > 1 && param.takes_length(lanes.into()),
                if lanes > 1 && spec.count.is_some() { Why::Length(lanes.into()) } else { Why::Sort },
            )?;
        }
        let has_offset = group.len() > 1 && selection.is_none();
        let is_number = spec.access == Access::Read && (param.ty.is_integer() || param.ty.is_untyped());
        match head.sort {
            Sort::Register(ty, _) if has_offset => {
                let is_sum = spec.access == Access::Read && is_integer_register(head.sort).is_some();
                ensure(is_sum && ty.mixes_with(param.ty) && head.marks.component().is_none(), Why::Sort)
            }
            Sort::Register(ty, 1) => ensure(param.accepts.has_register(ty), Why::Sort),
            Sort::Register(ty, _) => ensure(param.takes_vector_of(ty), Why::Sort),
            Sort::Special(ty, _) => {
                ensure(spec.access == Access::Read, Why::Said("special registers cannot be written"))?;
                let may_read = spec.allows.contains(Allows::SPECIAL) || ty == Type::Pred && param.ty == ty;
                ensure(may_read, Why::Said("only an integer `mov` or `cvt` can read a special register"))?;
                let narrows = head.operand.reg().and_then(Special::of).is_some_and(|special| special.narrows);
                ensure(param.accepts.has_register(ty) || narrows && param.ty.bits() < ty.bits(), Why::Sort)
            }
            Sort::Variable(_) if is_number && (has_offset || spec.allows.contains(Allows::VARIABLE)) => {
                self.address_as_value(form, param, head)
            }
            Sort::Function(_) => {
                ensure(is_number && spec.allows.contains(Allows::VARIABLE | Allows::SPECIAL), Why::Sort)
            }
            Sort::Sink => ensure(param.accepts.has(Sort::Sink) && param.count == 1, Why::Sort),
            sort => {
                ensure(param.accepts.has(sort), Why::Sort)?;
                let values = spec.values.zip(head.operand.imm());
                ensure(values.is_none_or(|(values, value)| values.contains(value)), Why::Value)
            }
        }
    }

    fn address_as_value(&self, form: Form, param: &Param, variable: Arg) -> Result<(), Why> {
        let storage = self.storage(variable.sort).ok_or(Why::Sort)?;
        if param.spec.allows.contains(Allows::VARIABLE) {
            ensure(param.space.is_none_or(|space| space == storage.space), Why::Space(storage.space))?;
        }
        let is_of_call = (storage.space, storage.place) == (Space::Param, Place::Body);
        ensure(!is_of_call, Why::Said("a call's .param has no address"))?;
        let is_cut =
            form.instruction.opcode == op::MOV && storage.space == Space::Global && param.ty.bits() == 32;
        ensure(!(is_cut && self.is_wide() && !storage.ty.is_opaque()), NARROW_ADDRESS)
    }

    /// ptxas first finds one type for a vector's elements, and then holds that against the instruction.
    fn vector(&self, form: Form, param: &Param, group: &[Arg]) -> Result<(), Why> {
        ensure(param.spec.count.is_some() && group[0].sort != Sort::Malformed, Why::Sort)?;
        ensure(param.takes_length(group.len()), Why::Length(group.len()))?;
        let is_read = param.spec.access == Access::Read;
        let mut elements = group;
        if param.spec.count == Some(Count::Coordinates)
            && ["a1d", "a2d", "acube", "a2dms", "2dms"].iter().any(|name| form.has(name))
        {
            let is_index = group[0].sort == Sort::Integer || is_integer_register(group[0].sort) == Some(32);
            ensure(
                is_index,
                Why::Said("the first coordinate picks from the array, so it is a 32-bit integer"),
            )?;
            elements = &group[1..];
        }
        let mut common: Option<Element> = None;
        let mut previous: Option<Element> = None;
        for arg in elements {
            ensure(!arg.marks.is_suffix(), Why::Sort)?;
            if arg.sort == Sort::Sink {
                // A store of 256 bits may leave elements out.
                let may_skip = !is_read
                    || form.instruction.opcode == op::ST && group.len() * usize::from(param.ty.bits()) == 256;
                ensure(may_skip, Why::Said("`_` cannot be read"))?;
                continue;
            }
            let element =
                Element::of(arg.sort).filter(|element| is_read || element.is_writable).ok_or(Why::Sort)?;
            let values = param.spec.values.zip(arg.operand.imm());
            ensure(values.is_none_or(|(values, value)| values.contains(value)), Why::Value)?;
            let mixes = previous.is_none_or(|previous| previous.mixes_with(element));
            ensure(
                mixes,
                Why::Said("the elements of a vector must have one width, and not mix integers with floats"),
            )?;
            common = Some(common.map_or(element, |common| common.merged(element)));
            previous = Some(element);
        }
        let common = common.ok_or(Why::Said("a vector needs an element other than `_`"))?;
        let fits = match common.bits {
            None => elements.iter().all(|arg| arg.sort == Sort::Sink || param.accepts.has(arg.sort)),
            Some(bits) if common.is_mixed => {
                // After a leading constant, ptxas may take the constant's width for that of the vector.
                let leading = Element::of(elements[0].sort).filter(|first| first.bits.is_none());
                param.accepts.has_register(Type::untyped(bits))
                    || leading.is_some_and(|first| {
                        first.ty == Type::S64
                            || param.accepts.has_register(Type::untyped(first.ty.bits()))
                                && param.spec.allows.contains(Allows::WIDER)
                    })
            }
            Some(_) => param.takes_vector_of(common.ty),
        };
        ensure(fits, Why::Sort)
    }
}

impl Param {
    /// ptxas also takes integers for floats of their width, and predicates for the words of a matrix.
    fn takes_vector_of(&self, ty: Type) -> bool {
        self.accepts.has_register(ty)
            || ty == Type::Pred
                && self.ty == Type::B32
                && matches!(self.spec.count, Some(Count::Mma | Count::Wmma | Count::Repeats))
            || matches!(self.ty, Type::F32 | Type::F64) && ty.is_integer() && ty.bits() == self.ty.bits()
    }

    fn takes_length(&self, length: usize) -> bool {
        let is_padded = matches!(self.spec.count, Some(Count::Coordinates | Count::Offsets))
            && length.is_power_of_two()
            && length <= 4;
        length == usize::from(self.count) || is_padded && length > usize::from(self.count)
    }

    pub(super) fn needs_braces(&self) -> bool {
        self.spec.count.is_some_and(Count::needs_braces)
    }
}

/// One element of a vector, or what several have in common.
#[derive(Clone, Copy)]
struct Element {
    ty: Type,
    /// `None` for a constant.
    bits: Option<u16>,
    is_mixed: bool,
    is_writable: bool,
}

impl Element {
    fn of(sort: Sort) -> Option<Self> {
        let (ty, bits) = match sort {
            Sort::Register(Type::Pred, 1) => (Type::Pred, Some(32)),
            Sort::Register(ty, 1) => (ty, Some(ty.bits())),
            Sort::Special(ty, 1) => (Type::untyped(ty.bits()), Some(ty.bits())),
            Sort::Integer => (Type::S64, None),
            Sort::Single => (Type::F32, None),
            Sort::Double => (Type::F64, None),
            _ => return None,
        };
        Some(Self { ty, bits, is_mixed: false, is_writable: matches!(sort, Sort::Register(..)) })
    }

    fn mixes_with(self, other: Self) -> bool {
        let is_float = |ty| matches!(ty, Type::F16 | Type::F32 | Type::F64);
        self.bits.zip(other.bits).is_none_or(|(ours, theirs)| ours == theirs)
            && (self.ty.mixes_with(other.ty) || is_float(self.ty) && is_float(other.ty))
    }

    fn merged(self, other: Self) -> Self {
        Self { bits: self.bits.or(other.bits), is_mixed: self.is_mixed || self.ty != other.ty, ..self }
    }
}
