//! The graph of a function in a language of whole modules, such as PTX.

use std::collections::HashMap;

use mc_core::module::{Dialect, Function, Statement};
use mc_core::{Context, InstFlags, InstPrinter, InstrInfo, PrintContext, SymbolId, TextBuf};

use super::{Graph, Line, Table, Target};
use crate::error::Result;

impl Graph {
    /// The graph of a module's `function`, whose symbols are in `names`. `list` gives the name and the labels of
    /// a directive that is a list of branch targets.
    pub fn of_function<D: Dialect>(
        target: &(impl InstrInfo + InstPrinter),
        function: &Function<D>,
        names: &Context,
        list: impl Fn(&D::Directive) -> Option<(SymbolId, &[SymbolId])>,
    ) -> Result<Self> {
        // Nested scopes may each have a label of one name, so a label is known by its scope too.
        let mut outer_scopes = vec![None];
        let mut scope = 0;
        let mut labels = HashMap::new();
        let mut lists = HashMap::new();
        let mut branches = Vec::new();
        let mut graph = Self::default();
        let mut text = TextBuf::new();
        for statement in function.body.iter().flatten() {
            match statement {
                Statement::Inst(inst) => {
                    text.push_str("  ");
                    target.print(inst, &PrintContext::new(names), &mut text)?;
                    let flags = target.flags(inst);
                    if flags.contains(InstFlags::BRANCH) {
                        branches.push((graph.lines.len(), scope, inst));
                    }
                    graph.lines.push(Line { text: text.to_string(), flags, ..Line::default() });
                    text.clear();
                }
                Statement::Label(label) => {
                    labels.insert((scope, *label), graph.lines.len());
                    text.push_str(&format!("{}:\n", names.name(*label)));
                }
                Statement::Directive(directive) => {
                    lists.extend(list(directive).map(|(name, list)| ((scope, name), list)))
                }
                Statement::BlockStart => {
                    outer_scopes.push(Some(scope));
                    scope = outer_scopes.len() - 1;
                }
                Statement::BlockEnd => scope = outer_scopes[scope].unwrap_or(0),
                _ => {}
            }
        }
        if !text.is_empty() || graph.lines.is_empty() {
            graph.lines.push(Line { text: text.to_string(), ..Line::default() });
        }

        let visible = |scope| std::iter::successors(Some(scope), |scope: &usize| outer_scopes[*scope]);
        let line_of = |scope, label| visible(scope).find_map(|scope| labels.get(&(scope, label)).copied());
        let mut tables = HashMap::new();
        for (line, scope, inst) in branches {
            for name in inst.operands().filter_map(|operand| operand.symbol()) {
                let Some(home) = visible(scope).find(|scope| lists.contains_key(&(*scope, name))) else {
                    graph.lines[line].targets.extend(line_of(scope, name).map(Target::Line));
                    continue;
                };
                let index = *tables.entry((home, name)).or_insert_with(|| {
                    let mut lines: Vec<_> =
                        lists[&(home, name)].iter().filter_map(|label| line_of(home, *label)).collect();
                    lines.sort_unstable();
                    lines.dedup();
                    graph.tables.push(Table { lines, is_guess: false });
                    graph.tables.len() - 1
                });
                graph.lines[line].targets.push(Target::Table(index));
            }
        }
        Ok(graph)
    }
}
