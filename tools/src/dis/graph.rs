//! `--cfg`: a function's control-flow graph as Graphviz text. Blocks and edges follow from the
//! instructions' flags and targets alone, so this serves every target.

use std::collections::HashMap;
use std::ops::Range;

use mc_core::module::{Dialect, Function, Statement};
use mc_core::support::escaped;
use mc_core::{Context, InstFlags, InstPrinter, InstrInfo, PrintContext, SymbolId, TextBuf};

use super::machine::{Item, Machine, Subject};
use super::region::Region;
use super::text::Texts;
use crate::failure::{Failure, Result};
use crate::output::Output;

/// How far after an address its code is looked for, if no symbol ends it sooner.
const REACH: usize = 256 << 10;
/// A graph is held in memory, and names can make its lines far longer than their code.
const MOST_TEXT: usize = 256 << 20;
/// Each graph reads the code around its function again.
const MOST_FUNCTIONS: usize = 1000;
/// Where several jumps share a table and would need more edges than this, they meet in one node.
const MOST_DIRECT_EDGES: usize = 64;

/// One instruction.
#[derive(Default)]
pub struct Line {
    /// It may have several lines, for labels or for what the instruction runs.
    pub text: String,
    pub flags: InstFlags,
    pub targets: Vec<Target>,
}

/// Where a branch leads.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// The line with this index.
    Line(usize),
    /// Any line of the table with this index.
    Table(usize),
    /// A place outside of the function.
    Outside(String),
}

/// The lines that a jump through a table may lead to.
pub struct Table {
    lines: Vec<usize>,
    /// Data holds their addresses, but nothing says which jump reads them.
    is_guess: bool,
}

/// The code of one function.
#[derive(Default)]
pub struct Graph {
    pub lines: Vec<Line>,
    pub tables: Vec<Table>,
}

impl Target {
    fn line(&self) -> Option<usize> {
        if let Self::Line(line) = self { Some(*line) } else { None }
    }
}

impl Line {
    fn ends_block(&self) -> bool {
        self.flags.intersects(InstFlags::TERMINATOR | InstFlags::BRANCH | InstFlags::RETURN)
    }

    /// How many lines run from this one on before control goes elsewhere.
    fn length(&self) -> usize {
        1 + usize::from(self.flags.contains(InstFlags::DELAY_SLOT))
    }
}

const GUESSED: &str = "style=dashed";

/// For each table, how many jumps go through it.
fn users(graph: &Graph) -> Vec<usize> {
    let mut users = vec![0; graph.tables.len()];
    for target in graph.lines.iter().flat_map(|line| &line.targets) {
        if let Target::Table(table) = target {
            users[*table] += 1;
        }
    }
    users
}

struct Node {
    lines: Range<usize>,
    /// Each with its Graphviz attributes.
    edges: Vec<(Target, &'static str)>,
}

/// The basic blocks, by their first line. A delay slot that is also a target is in two of them.
fn nodes(graph: &Graph) -> Vec<Node> {
    let lines = &graph.lines;
    let mut is_first = vec![false; lines.len() + 2];
    is_first[0] = true;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.ends_block()) {
        is_first[index + line.length()] = true;
        line.targets.iter().filter_map(Target::line).for_each(|target| is_first[target] = true);
    }
    for (table, _) in graph.tables.iter().zip(users(graph)).filter(|(_, users)| *users != 0) {
        table.lines.iter().for_each(|target| is_first[*target] = true);
    }
    let node = |first: usize| {
        let is_last = |index: &usize| lines[*index].ends_block() || is_first[index + 1];
        let last = (first..lines.len()).find(is_last).unwrap_or(lines.len() - 1);
        let line = &lines[last];
        let end = lines.len().min(last + if line.ends_block() { line.length() } else { 1 });
        let falls_through = !line.flags.contains(InstFlags::BARRIER);
        let mut targets = if line.ends_block() { line.targets.clone() } else { Vec::new() };
        targets.sort();
        targets.dedup();
        let (taken, not_taken) = if falls_through && !targets.is_empty() {
            ("color=forestgreen", "color=firebrick")
        } else {
            ("", "")
        };
        let style = |target: &Target| match target {
            Target::Table(table) if graph.tables[*table].is_guess => GUESSED,
            _ => taken,
        };
        let mut edges: Vec<_> = targets.iter().map(|target| (target.clone(), style(target))).collect();
        edges.extend((falls_through && end < lines.len()).then_some((Target::Line(end), not_taken)));
        Node { lines: first..end, edges }
    };
    (0..lines.len()).filter(|first| is_first[*first]).map(node).collect()
}

/// The nodes that control can reach from the first.
fn reachable(nodes: Vec<Node>) -> Vec<Node> {
    let mut unseen: HashMap<usize, Node> = nodes.into_iter().map(|node| (node.lines.start, node)).collect();
    let (mut found, mut pending) = (Vec::new(), vec![0]);
    while let Some(first) = pending.pop() {
        if let Some(node) = unseen.remove(&first) {
            pending.extend(node.edges.iter().filter_map(|(target, _)| target.line()));
            found.push(node);
        }
    }
    found.sort_by_key(|node| node.lines.start);
    found
}

/// `text` for a Graphviz string, which also reads HTML's entities.
fn quoted(text: &str) -> String {
    escaped(text.replace('\t', " ")).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn push_edge(tail: &str, head: &str, style: &str, text: &mut TextBuf) {
    let style = if style.is_empty() { String::new() } else { format!(" [{style}]") };
    text.push_str(&format!("  {tail} -> {head}{style}\n"));
}

fn write(name: &str, graph: &Graph, nodes: &[Node], out: &mut Output) -> Result {
    let users = users(graph);
    let is_shared =
        |table: usize| users[table] > 1 && users[table] * graph.tables[table].lines.len() > MOST_DIRECT_EDGES;
    let name = quoted(name);
    out.text.push_str(&format!("digraph \"{name}\" {{\n  label=\"{name}\" labelloc=t fontname=monospace\n"));
    out.text.push_str("  node [shape=box fontname=monospace fontsize=10]\n");
    for node in nodes {
        let first = node.lines.start;
        out.text.push_str(&format!("  b{first} [{}label=\"", if first == 0 { "penwidth=2 " } else { "" }));
        for row in graph.lines[node.lines.clone()].iter().flat_map(|line| line.text.lines()) {
            // Graphviz limits the length of one string, and joins those with a plus between them.
            out.text.push_str(&format!("\" +\n    \"{}\\l", quoted(row)));
        }
        out.text.push_str("\"]\n");
        let tail = format!("b{first}");
        for (target, style) in &node.edges {
            let text = &mut out.text;
            match *target {
                Target::Line(line) => push_edge(&tail, &format!("b{line}"), style, text),
                Target::Table(table) if is_shared(table) => {
                    push_edge(&tail, &format!("table{table}"), style, text)
                }
                Target::Table(table) => {
                    for line in &graph.tables[table].lines {
                        push_edge(&tail, &format!("b{line}"), style, text);
                    }
                }
                Target::Outside(ref place) => {
                    let place = quoted(place);
                    text.push_str(&format!("  \"to {place}\" [style=rounded label=\"{place}\"]\n"));
                    push_edge(&tail, &format!("\"to {place}\""), style, text);
                }
            }
        }
        out.flush_if_full()?;
    }
    for (index, table) in graph.tables.iter().enumerate().filter(|(index, _)| is_shared(*index)) {
        let tail = format!("table{index}");
        out.text.push_str(&format!("  {tail} [shape=diamond label=\"table\"]\n"));
        for line in &table.lines {
            push_edge(&tail, &format!("b{line}"), if table.is_guess { GUESSED } else { "" }, &mut out.text);
        }
        out.flush_if_full()?;
    }
    out.text.push_str("}\n");
    Ok(())
}

/// Writes the graph of each selected function, or of what can be reached from the address that `--cfg` gives.
pub fn write_code<M: Machine>(subject: &Subject<'_, M>, regions: &[Region<'_>], out: &mut Output) -> Result {
    let Some(address) = subject.addresses.graph else {
        if regions.iter().map(|region| region.selected.len()).sum::<usize>() > MOST_FUNCTIONS {
            let message =
                format!("more than {MOST_FUNCTIONS} functions have that name; give --cfg an address");
            return Err(Failure::of(subject.job.name, message));
        }
        let pointed_at = subject.machine.pointed_at(subject.image, regions);
        for (region, pointed_at) in
            regions.iter().zip(&pointed_at).filter(|(region, _)| region.section.is_some())
        {
            for range in &region.selected {
                let name = region.block_at(range.start).lead.map_or(&[][..], |symbol| symbol.name);
                let graph = M::graph(subject, region, range.clone(), pointed_at)?;
                write(&String::from_utf8_lossy(name), &graph, &nodes(&graph), out)?;
            }
        }
        return Ok(());
    };
    let found = regions.iter().find_map(|region| Some((region, region.offset_of(address)?)));
    let (region, start) =
        found.ok_or_else(|| Failure::of(subject.job.name, format_args!("no code is at {address:#x}")))?;
    let range = start..region.block_at(start).range.end.min(start + REACH);
    // Here nothing says where the function ends, and data also points to the functions after it.
    let graph = M::graph(subject, region, range, &[])?;
    write(&format!("{address:#x}"), &graph, &reachable(nodes(&graph)), out)
}

/// The graph of code that runs from one instruction to the next. Data holds the offsets `pointed_at`, which are in order.
pub fn of_code<M: Machine>(
    subject: &Subject<'_, M>,
    region: &Region<'_>,
    range: Range<usize>,
    pointed_at: &[usize],
) -> Result<Graph> {
    let (machine, image) = (subject.machine, subject.image);
    let spans = region.spans(machine);
    let mut around = spans.iter().filter(|span| span.own.start < range.end && range.start < span.own.end);
    let around =
        around.next().map(|first| first.around.start..around.next_back().unwrap_or(first).around.end);
    let notes = subject.notes(region, around.unwrap_or_default());
    let (mut texts, mut lines, mut places) = (Texts::new(subject, region, &notes), Vec::new(), Vec::new());
    let mut text_size = 0;
    for block in region.all_blocks(range.clone()) {
        region.scan(machine, &block, |range: Range<usize>, item: Item<'_>| {
            let (mut text, address) = (TextBuf::new(), region.address_of(range.start));
            text.push_str(&format!("{address:x}: "));
            let is_relocated = !texts.push(range.clone(), item, &mut text)?.is_empty();
            let (flags, target) = match item {
                Item::Inst(inst, setting) => {
                    (machine.info(setting).flags(inst), machine.target(inst, address, setting))
                }
                _ => Default::default(),
            };
            text_size += text.len();
            if text_size > MOST_TEXT {
                let message = format!("the graph would have more than {} MiB of text", MOST_TEXT >> 20);
                return Err(Failure::of(subject.job.name, message));
            }
            lines.push(Line { text: text.to_string(), flags, targets: Vec::new() });
            places.push((range.start, target.filter(|_| !is_relocated)));
            Ok(())
        })?;
    }
    let line_at = |offset: usize| places.binary_search_by_key(&offset, |(start, _)| *start).ok();
    let after_start = &pointed_at[pointed_at.partition_point(|offset| *offset <= range.start)..];
    let inside = after_start.iter().copied().take_while(|offset| *offset < range.end);
    let cases = Table { lines: inside.filter_map(line_at).collect(), is_guess: true };
    for (line, (offset, target)) in
        lines.iter_mut().zip(&places).filter(|(line, _)| line.flags.contains(InstFlags::BRANCH))
    {
        let note = notes.binary_search_by_key(offset, |note| note.offset()).ok().map(|index| &notes[index]);
        let description = note.map(|note| image.describe(region, note)).unwrap_or_default();
        let address = target
            .or(description.address)
            .or(description.offset_here.map(|offset| region.address_of(offset)));
        let name =
            description.name.or_else(|| image.name(image.key(region, address?), &mut Default::default()));
        line.targets = match (address.and_then(|address| line_at(region.offset_of(address)?)), name, address)
        {
            (Some(inside), ..) => vec![Target::Line(inside)],
            (None, Some((name, 0)), _) => vec![Target::Outside(String::from_utf8_lossy(name).into_owned())],
            (None, _, Some(address)) => vec![Target::Outside(format!("{address:#x}"))],
            (None, Some((name, offset)), _) => {
                vec![Target::Outside(format!("{}{offset:+}", String::from_utf8_lossy(name)))]
            }
            (None, None, None)
                if line.flags.contains(InstFlags::INDIRECT_BRANCH) && !cases.lines.is_empty() =>
            {
                vec![Target::Table(0)]
            }
            (None, None, None) => Vec::new(),
        };
    }
    Ok(Graph { lines, tables: vec![cases] })
}

/// Writes the graph of a function of PTX or HSAIL. `list` gives the name and the labels of a
/// directive that is a list of branch targets.
pub fn write_function<D: Dialect>(
    target: &(impl InstrInfo + InstPrinter),
    function: &Function<D>,
    names: &Context,
    list: impl Fn(&D::Directive) -> Option<(SymbolId, &[SymbolId])>,
    out: &mut Output,
) -> Result {
    let Some(body) = &function.body else { return Ok(()) };
    // Nested blocks may each have a label of one name, so a label is known by its block too.
    let (mut outer_blocks, mut block) = (vec![None], 0);
    let (mut labels, mut lists) = (HashMap::new(), HashMap::new());
    let (mut lines, mut branches, mut text) = (Vec::new(), Vec::new(), TextBuf::new());
    for statement in body {
        match statement {
            Statement::Inst(inst) => {
                text.push_str("  ");
                target.print(inst, &PrintContext::new(names), &mut text)?;
                let flags = target.flags(inst);
                branches.extend(flags.contains(InstFlags::BRANCH).then_some((lines.len(), block, inst)));
                lines.push(Line { text: std::mem::take(&mut text).to_string(), flags, targets: Vec::new() });
            }
            Statement::Label(label) => {
                labels.insert((block, *label), lines.len());
                text.push_str(&format!("{}:\n", names.name(*label)));
            }
            Statement::Directive(directive) => {
                lists.extend(list(directive).map(|(name, list)| ((block, name), list)))
            }
            Statement::BlockStart => {
                outer_blocks.push(Some(block));
                block = outer_blocks.len() - 1;
            }
            Statement::BlockEnd => block = outer_blocks[block].unwrap_or(0),
            _ => {}
        }
    }
    lines.extend(
        (!text.is_empty() || lines.is_empty()).then(|| Line { text: text.to_string(), ..Line::default() }),
    );
    let visible = |block, name| {
        std::iter::successors(Some(block), |block: &usize| outer_blocks[*block])
            .map(move |block| (block, name))
    };
    let line_of = |block, label| visible(block, label).find_map(|key| labels.get(&key).copied());
    let mut tables = Vec::new();
    let mut table_indices = HashMap::new();
    for (line, block, inst) in branches {
        for name in inst.operands().filter_map(|operand| operand.symbol()) {
            let Some(key) = visible(block, name).find(|key| lists.contains_key(key)) else {
                lines[line].targets.extend(line_of(block, name).map(Target::Line));
                continue;
            };
            let index = *table_indices.entry(key).or_insert_with(|| {
                let (list_block, _) = key;
                let mut lines: Vec<_> =
                    lists[&key].iter().filter_map(|label| line_of(list_block, *label)).collect();
                lines.sort_unstable();
                lines.dedup();
                tables.push(Table { lines, is_guess: false });
                tables.len() - 1
            });
            lines[line].targets.push(Target::Table(index));
        }
    }
    let graph = Graph { lines, tables };
    write(names.name(function.name), &graph, &nodes(&graph), out)
}
