//! A graph as Graphviz text.

use mc_core::TextBuf;
use mc_core::support::escaped;

use super::{BasicBlock, Edge, EdgeKind, Graph, Target};
use crate::error::Result;
use crate::output::Output;

/// Where several jumps share a table and would need more edges than this, they meet in one node.
const MOST_DIRECT_EDGES: usize = 64;

impl Graph {
    /// Appends Graphviz text with the title `name`.
    pub fn write_dot(&self, name: &str, out: &mut Output<'_>) -> Result {
        self.write_blocks(name, &self.blocks(), out)
    }

    pub(super) fn write_blocks(&self, name: &str, blocks: &[BasicBlock], out: &mut Output<'_>) -> Result {
        let is_shared = |(users, table): (usize, &super::Table)| {
            users > 1 && users * table.lines.len() > MOST_DIRECT_EDGES
        };
        let shared: Vec<bool> = self.table_users().into_iter().zip(&self.tables).map(is_shared).collect();
        let name = quoted(name);
        out.text
            .push_str(&format!("digraph \"{name}\" {{\n  label=\"{name}\" labelloc=t fontname=monospace\n"));
        out.text.push_str("  node [shape=box fontname=monospace fontsize=10]\n");
        for block in blocks {
            let node = format!("b{}", block.lines.start);
            let border = if block.lines.start == 0 { "penwidth=2 " } else { "" };
            out.text.push_str(&format!("  {node} [{border}label=\""));
            for row in self.lines[block.lines.clone()].iter().flat_map(|line| line.text.lines()) {
                // Graphviz limits the length of one string, and joins those with a plus between them.
                out.text.push_str(&format!("\" +\n    \"{}\\l", quoted(row)));
            }
            out.text.push_str("\"]\n");
            for edge in &block.edges {
                self.push_edges(&node, edge, &shared, &mut out.text);
            }
            out.flush_if_full()?;
        }
        for (index, table) in self.tables.iter().enumerate().filter(|(index, _)| shared[*index]) {
            let node = format!("table{index}");
            let kind = if table.is_guess { EdgeKind::Guessed } else { EdgeKind::Always };
            out.text.push_str(&format!("  {node} [shape=diamond label=\"table\"]\n"));
            for line in &table.lines {
                push_edge(&node, &format!("b{line}"), kind, &mut out.text);
            }
            out.flush_if_full()?;
        }
        out.text.push_str("}\n");
        Ok(())
    }

    fn push_edges(&self, tail: &str, edge: &Edge, shared: &[bool], text: &mut TextBuf) {
        match edge.target {
            Target::Line(line) => push_edge(tail, &format!("b{line}"), edge.kind, text),
            Target::Table(table) if shared.get(table) == Some(&true) => {
                push_edge(tail, &format!("table{table}"), edge.kind, text)
            }
            Target::Table(table) => {
                for line in self.tables.get(table).iter().flat_map(|table| &table.lines) {
                    push_edge(tail, &format!("b{line}"), edge.kind, text);
                }
            }
            Target::Outside(ref place) => {
                let place = quoted(place);
                text.push_str(&format!("  \"to {place}\" [style=rounded label=\"{place}\"]\n"));
                push_edge(tail, &format!("\"to {place}\""), edge.kind, text);
            }
        }
    }
}

/// `text` for a Graphviz string, which also reads HTML's entities.
fn quoted(text: &str) -> String {
    escaped(text.replace('\t', " ")).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn push_edge(tail: &str, head: &str, kind: EdgeKind, text: &mut TextBuf) {
    let style = match kind {
        EdgeKind::Always => "",
        EdgeKind::Taken => " [color=forestgreen]",
        EdgeKind::NotTaken => " [color=firebrick]",
        EdgeKind::Guessed => " [style=dashed]",
    };
    text.push_str(&format!("  {tail} -> {head}{style}\n"));
}
