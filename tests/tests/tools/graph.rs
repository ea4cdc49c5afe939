//! `--cfg`.

use mc_tests::{Scratch, tool};

use crate::with_samples;

/// The edges of a graph, as `0>2` with `T` for taken, `F` for not taken and `?` for possible.
fn edges(graph: &str) -> String {
    let edges = graph.lines().filter(|line| line.starts_with("  b") && line.contains(" -> "));
    let spellings = [
        (" -> b", ">"),
        (" -> ", ">"),
        ("  b", ""),
        (" [color=forestgreen]", "T"),
        (" [color=firebrick]", "F"),
        (" [style=dashed]", "?"),
    ];
    let short =
        |edge: &str| spellings.iter().fold(edge.to_owned(), |edge, (long, short)| edge.replace(long, short));
    edges.map(short).collect::<Vec<_>>().join(" ")
}

/// A command for each target, and the edges that it must give.
const SAMPLES: [(&str, &str); 4] = [
    ("mc-dis samples/hello.elf --cfg=print", "0>2 2>8T 2>5F 5>2"),
    ("mc-dis samples/scale.ptx --cfg=scale", "0>9T 0>4F 4>9"),
    ("mc-dis samples/scale.hsail --cfg=&scale", "0>10T 0>4F 4>10"),
    ("mc-dis clamp.o --cfg=clamp", "0>3T 0>2F 2>3"),
];

fn with_shader() -> Scratch {
    let scratch = with_samples();
    tool!(scratch, "mc-asm -triple=r600 samples/clamp.s -o clamp.o", "").bytes();
    scratch
}

#[test]
fn every_target_has_graphs() {
    let scratch = with_shader();
    for (command, expected) in SAMPLES {
        assert_eq!(edges(&tool!(scratch, command, "").text()), expected, "{command}");
    }
    assert!(tool!(scratch, SAMPLES[3].0, "").text().contains("MOV * T0.Z"));
    assert!(tool!(scratch, "mc-dis samples/scale.ptx --cfg=other", "").stderr.contains("no symbol 'other'"));
}

#[test]
fn tables_tail_calls_and_delay_slots_have_edges() {
    let scratch = Scratch::new();
    let source = ".set noreorder\nf: beqz $4, 2f\nnop\njr $5\n2: nop\n1: j other\nnop\n.data\n.word 1b";
    tool!(scratch, "mc-asm -triple=mips -o f.o", source).bytes();
    assert_eq!(edges(&tool!(scratch, "mc-dis f.o --cfg=f", "").text()), "0>3T 0>2F 2>4? 3>4 4>\"to other\"");

    let raw =
        tool!(scratch, "mc-asm -triple=mips -filetype=bin", "break\n1: bnez $4, 1b\njr $ra\nbreak").bytes();
    let graph = tool!(scratch, "mc-dis -triple=mips --input=raw --base=0x100 --cfg=0x104", raw).text();
    assert_eq!((edges(&graph).as_str(), graph.contains("break")), ("0>0T 0>2F", false));
}

#[test]
fn jumps_that_share_a_large_table_meet_in_one_node() {
    let scratch = Scratch::new();
    let each = |line: &dyn Fn(usize) -> String| (0..100).map(line).collect::<String>();
    let handlers = each(&|index| format!(".L{index}: jr $2\n"));
    let table = each(&|index| format!(".word .L{index}\n"));
    let object =
        tool!(scratch, "mc-asm -triple=mips -filetype=obj", format!("f: nop\n{handlers}.data\n{table}"));
    let mips = tool!(scratch, "mc-dis --cfg=f", object.bytes()).text();

    let labels = each(&|index| format!(", l{index}"));
    let handlers = each(&|index| format!("l{index}: brx.idx i, list;"));
    let body = format!(".reg .u32 i; list: .branchtargets {}; {handlers}", &labels[2..]);
    let module = format!(".version 8.0\n.target sm_80\n.entry k() {{ {body} }}");
    let ptx = tool!(scratch, "mc-dis --cfg=k", module).text();
    for graph in [mips, ptx] {
        assert_eq!(graph.matches("-> table0").count(), 100);
        assert_eq!(graph.matches("table0 -> b").count(), 100);
        assert!(graph.matches(" -> ").count() <= 201);
    }
}

#[test]
fn ptx_labels_belong_to_their_block() {
    let body = "{ again: @p bra again; } { again: @p bra again; } list: .branchtargets a, b; brx.idx i, list; a: ret; b: exit;";
    let module = format!(".version 8.0\n.target sm_80\n.entry k() {{ .reg .pred p; .reg .u32 i; {body} }}");
    let graph = tool!(Scratch::new(), "mc-dis --cfg=k", module).text();
    assert_eq!(edges(&graph), "0>0T 0>1F 1>1T 1>2F 2>3 2>4");
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_reads_the_graphs() {
    let scratch = with_shader();
    for (command, expected) in SAMPLES {
        let ran = scratch.run("dot", "-Tplain", tool!(scratch, command, "").bytes());
        assert_eq!(ran.stderr, "");
        assert_eq!(
            ran.text().lines().filter(|line| line.starts_with("edge")).count(),
            expected.split(' ').count()
        );
    }
}
