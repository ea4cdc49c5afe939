//! What each name means at a point in a module.

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use mc_core::support::{Scopes, closest};
use mc_core::{Context, SymbolId};

use crate::check::Sort;

/// The meaning of a name, and the symbol that operands use for it.
///
/// A name that hides another gets a symbol of its own, so that a pass never takes the two for one.
#[derive(Clone, Copy)]
pub struct Binding {
    pub sort: Sort,
    pub symbol: SymbolId,
}

/// A declaration `name<count>`. Its members are never listed, as there can be thousands.
struct Run {
    sort: Sort,
    count: u32,
    depth: usize,
    /// The run of the same name that this one hides. Its higher members stay visible.
    outer: Option<u32>,
    /// Whether a name like one of its members is also declared on its own.
    is_contested: bool,
    hides_others: bool,
}

pub struct Names {
    pub context: Context,
    single: Scopes<Binding>,
    /// By the name before the number: an index into `runs`.
    run_names: Scopes<u32>,
    runs: Vec<Run>,
    /// By the name before the number: the lowest number that is declared on its own.
    lowest: Scopes<u32>,
    /// The symbols of members of runs that hide other names.
    hiding: HashMap<(u32, u32), SymbolId, RandomState>,
    /// Whether members of runs need symbols. Checking alone does not.
    names_members: bool,
}

/// Splits `%r12` into `%r` and 12.
#[inline(always)]
fn numbered(name: &[u8]) -> Option<(&[u8], u32)> {
    let (mut stem, mut number, mut scale) = (name, 0u64, 1);
    while let [rest @ .., digit @ b'0'..=b'9'] = stem {
        number += u64::from(digit - b'0') * scale;
        (stem, scale) = (rest, (scale * 10).min(1 << 32));
    }
    (scale > 1).then_some((stem, u32::try_from(number).ok()?))
}

impl Names {
    pub fn new(names_members: bool) -> Self {
        let (context, single, run_names, runs, lowest, hiding) = Default::default();
        Self { context, single, run_names, runs, lowest, hiding, names_members }
    }

    pub fn intern(&mut self, name: &[u8]) -> SymbolId {
        // Names are ASCII.
        self.context.symbol_from_bytes(name).unwrap_or_else(|| self.context.symbol(""))
    }

    pub fn depth(&self) -> usize {
        self.single.depth()
    }

    pub fn enter(&mut self) {
        self.single.enter();
        self.run_names.enter();
        self.lowest.enter();
    }

    pub fn leave(&mut self) {
        self.single.leave();
        self.run_names.leave();
        self.lowest.leave();
    }

    /// The innermost run called `stem` that has a member `number`.
    #[inline(always)]
    fn run_with(&self, stem: &[u8], number: u32) -> Option<(u32, &Run)> {
        let mut index = *self.run_names.get(self.context.find(stem)?)?;
        loop {
            let run = &self.runs[index as usize];
            if number < run.count {
                return Some((index, run));
            }
            index = run.outer?;
        }
    }

    #[inline(always)]
    pub fn get(&mut self, name: &[u8]) -> Option<Binding> {
        if let Some((stem, number)) = numbered(name)
            && let Some((index, run)) = self.run_with(stem, number)
            && !(run.is_contested && self.single_depth(name) > Some(run.depth))
        {
            let sort = run.sort;
            let needs_symbol = self.names_members;
            let symbol =
                if needs_symbol { self.member(name, stem, number, index) } else { SymbolId::from_index(0) };
            return Some(Binding { sort, symbol });
        }
        self.single(self.context.find(name)?)
    }

    /// The meaning of a name that is declared on its own.
    #[inline]
    pub fn single(&self, name: SymbolId) -> Option<Binding> {
        self.single.get(name).copied()
    }

    /// The meaning of a name that is declared on its own in the innermost scope.
    pub fn local(&self, name: SymbolId) -> Option<Binding> {
        self.single(name).filter(|_| self.single.depth_of(name) == Some(self.depth()))
    }

    fn single_depth(&self, name: &[u8]) -> Option<usize> {
        self.single.depth_of(self.context.find(name)?)
    }

    fn member(&mut self, name: &[u8], stem: &[u8], number: u32, run: u32) -> SymbolId {
        let plain = || format!("{}{number}", String::from_utf8_lossy(stem));
        if self.runs[run as usize].hides_others {
            *self.hiding.entry((run, number)).or_insert_with(|| self.context.unlisted_symbol(&plain()))
        } else if matches!(name[stem.len()..], [b'0', _, ..]) {
            // `%r01` is `%r1`.
            self.context.symbol(&plain())
        } else {
            self.intern(name)
        }
    }

    /// Declares a name on its own. `None` if the innermost scope has it already.
    pub fn declare(&mut self, name: &[u8], sort: Sort) -> Option<SymbolId> {
        let (listed, depth) = (self.intern(name), self.depth());
        let mut hides = self.single.get(listed).is_some();
        if let Some((stem, number)) = numbered(name) {
            if let Some((index, run)) = self.run_with(stem, number) {
                if run.depth == depth {
                    return None;
                }
                self.runs[index as usize].is_contested = true;
                hides = true;
            }
            if sort != Sort::Label {
                let stem = self.intern(stem);
                if let Err(lowest) = self.lowest.declare(stem, number) {
                    *lowest = number.min(*lowest);
                }
            }
        }
        // Inline assembly repeats its labels in blocks side by side.
        let is_apart = self.names_members && (hides || sort == Sort::Label && depth > 1);
        let symbol =
            if is_apart { self.context.unlisted_symbol(&String::from_utf8_lossy(name)) } else { listed };
        self.single.declare(listed, Binding { sort, symbol }).ok().map(|()| symbol)
    }

    /// Declares `stem<count>`. `None` if the innermost scope has it already, or one of its members.
    pub fn declare_run(&mut self, stem: &[u8], count: u32, sort: Sort) -> Option<SymbolId> {
        let (symbol, depth) = (self.intern(stem), self.depth());
        let overlaps = self.lowest.get(symbol).is_some_and(|&lowest| lowest < count);
        if overlaps && self.lowest.depth_of(symbol) == Some(depth) {
            return None;
        }
        let outer = self.run_names.get(symbol).copied();
        self.run_names.declare(symbol, self.runs.len() as u32).ok()?;
        let hides_others = outer.is_some() || self.lowest.get(symbol).is_some();
        self.runs.push(Run { sort, count, depth, outer, is_contested: false, hides_others });
        Some(symbol)
    }

    /// Says that `name` is not declared, and what may have been meant.
    #[cold]
    pub fn undeclared(&self, name: &[u8]) -> String {
        let text = String::from_utf8_lossy(&name[..name.len().min(200)]);
        let run = numbered(name).and_then(|(stem, _)| Some((stem, self.run_with(stem, 0)?.1.count)));
        if let Some((stem, count)) = run {
            let stem = String::from_utf8_lossy(stem);
            return format!("`{text}` is not declared; `{stem}<{count}>` ends at `{stem}{}`", count - 1);
        }
        let specials = crate::regs::SPECIALS.iter().map(|special| special.name);
        // A search for each of many errors must not grow with the module.
        let recent = (0..self.context.symbols().len()).rev().take(4096).map(SymbolId::from_index);
        let declared = recent.filter(|&symbol| self.single(symbol).is_some());
        let near = closest(&text, declared.map(|symbol| self.context.name(symbol)).chain(specials));
        format!("`{text}` is not declared{}", mc_core::support::DidYouMean(near))
    }
}
