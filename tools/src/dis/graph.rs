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
    /// A line that a jump through a register may lead to.
    Perhaps(usize),
    /// A place outside of the function.
    Outside(String),
}

impl Target {
    fn line(&self) -> Option<usize> {
        if let Self::Line(line) | Self::Perhaps(line) = self { Some(*line) } else { None }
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

struct Node {
    lines: Range<usize>,
    /// Each with its Graphviz attributes.
    edges: Vec<(Target, &'static str)>,
}

/// The basic blocks, by their first line. A delay slot that is also a target is in two of them.
fn nodes(lines: &[Line]) -> Vec<Node> {
    let mut is_first = vec![false; lines.len() + 2];
    is_first[0] = true;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.ends_block()) {
        is_first[index + line.length()] = true;
        line.targets.iter().filter_map(Target::line).for_each(|target| is_first[target] = true);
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
        let style =
            |target: &Target| if matches!(target, Target::Perhaps(_)) { "style=dashed" } else { taken };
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

fn write(name: &str, lines: &[Line], nodes: &[Node], out: &mut Output) -> Result {
    let name = quoted(name);
    out.text.push_str(&format!("digraph \"{name}\" {{\n  label=\"{name}\" labelloc=t fontname=monospace\n"));
    out.text.push_str("  node [shape=box fontname=monospace fontsize=10]\n");
    for node in nodes {
        let first = node.lines.start;
        out.text.push_str(&format!("  b{first} [{}label=\"", if first == 0 { "penwidth=2 " } else { "" }));
        for row in lines[node.lines.clone()].iter().flat_map(|line| line.text.lines()) {
            // Graphviz limits the length of one string, and joins those with a plus between them.
            out.text.push_str(&format!("\" +\n    \"{}\\l", quoted(row)));
        }
        out.text.push_str("\"]\n");
        for (target, style) in &node.edges {
            let head = match target {
                Target::Line(line) | Target::Perhaps(line) => format!("b{line}"),
                Target::Outside(place) => {
                    out.text
                        .push_str(&format!("  \"to {0}\" [style=rounded label=\"{0}\"]\n", quoted(place)));
                    format!("\"to {}\"", quoted(place))
                }
            };
            let style = if style.is_empty() { String::new() } else { format!(" [{style}]") };
            out.text.push_str(&format!("  b{first} -> {head}{style}\n"));
        }
        out.flush_if_full()?;
    }
    out.text.push_str("}\n");
    Ok(())
}

/// Writes the graph of each selected function, or of what can be reached from the address that `--cfg` gives.
pub fn write_code<M: Machine>(subject: &Subject<'_, M>, regions: &[Region<'_>], out: &mut Output) -> Result {
    let Some(address) = subject.addresses.graph else {
        for region in regions.iter().filter(|region| region.section.is_some()) {
            for range in &region.selected {
                let name = region.block_at(range.start).lead.map_or(&[][..], |symbol| symbol.name);
                let lines = M::graph_lines(subject, region, range.clone())?;
                write(&String::from_utf8_lossy(name), &lines, &nodes(&lines), out)?;
            }
        }
        return Ok(());
    };
    let found = regions.iter().find_map(|region| Some((region, region.offset_of(address)?)));
    let (region, start) =
        found.ok_or_else(|| Failure::of(subject.job.name, format_args!("no code is at {address:#x}")))?;
    let lines = M::graph_lines(subject, region, start..region.block_at(start).range.end.min(start + REACH))?;
    // Here nothing says where the function ends, and data also points to the functions after it.
    let mut nodes = nodes(&lines);
    let is_guess = |(target, _): &(Target, _)| matches!(target, Target::Perhaps(_));
    nodes.iter_mut().for_each(|node| node.edges.retain(|edge| !is_guess(edge)));
    write(&format!("{address:#x}"), &lines, &reachable(nodes), out)
}

/// The lines of code that runs from one instruction to the next.
pub fn lines_of_code<M: Machine>(
    subject: &Subject<'_, M>,
    region: &Region<'_>,
    range: Range<usize>,
) -> Result<Vec<Line>> {
    let (machine, image) = (subject.machine, subject.image);
    let spans = region.spans(machine);
    let mut around = spans.iter().filter(|span| span.own.start < range.end && range.start < span.own.end);
    let around =
        around.next().map(|first| first.around.start..around.next_back().unwrap_or(first).around.end);
    let notes = subject.notes(region, around.unwrap_or_default());
    let (mut texts, mut lines, mut places) = (Texts::new(subject, region, &notes), Vec::new(), Vec::new());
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
            lines.push(Line { text: text.to_string(), flags, targets: Vec::new() });
            places.push((range.start, target.filter(|_| !is_relocated)));
            Ok(())
        })?;
    }
    let line_at = |offset: usize| places.binary_search_by_key(&offset, |(start, _)| *start).ok();
    let pointed_at = machine.pointed_at(image, region).into_iter().filter(|offset| *offset != range.start);
    let cases: Vec<Target> = pointed_at.filter_map(line_at).map(Target::Perhaps).collect();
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
            (None, None, None) if line.flags.contains(InstFlags::INDIRECT_BRANCH) => cases.clone(),
            (None, None, None) => Vec::new(),
        };
    }
    Ok(lines)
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
    for (line, block, inst) in branches {
        let visible = |name| {
            std::iter::successors(Some(block), |block| outer_blocks[*block]).map(move |block| (block, name))
        };
        for name in inst.operands().filter_map(|operand| operand.symbol()) {
            let listed = visible(name).find_map(|key| lists.get(&key).copied());
            let found = listed.unwrap_or(std::slice::from_ref(&name)).iter();
            let found = found.filter_map(|label| visible(*label).find_map(|key| labels.get(&key)));
            lines[line].targets.extend(found.map(|target| Target::Line(*target)));
        }
    }
    write(names.name(function.name), &lines, &nodes(&lines), out)
}
