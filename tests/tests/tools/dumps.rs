//! The output of xxd, hexdump and od gives the bytes that were dumped, or an error that says what cannot be told.

use std::fmt::Write;

use fastrand::Rng;
use mc_tests::{Scratch, check_recording, data, tool};

use crate::records;

const RECORDING: &str = "tools/dumps.txt";

/// What a layout shows of its bytes.
#[derive(Clone, Copy, PartialEq)]
enum Shows {
    All,
    /// The order within groups of this size shows only in the text column.
    OrderInText(usize),
    /// Not their order or base.
    TooLittle,
}

#[rustfmt::skip]
const LAYOUTS: &[(Shows, &[&str])] = &[
    (Shows::All, &[
        "xxd", "xxd -u", "xxd -c1", "xxd -c4", "xxd -c7", "xxd -c8", "xxd -c32", "xxd -c256", "xxd -g1", "xxd -g1 -c4",
        "xxd -g1 -c8", "xxd -g1 -c32 -u", "xxd -g3", "xxd -p", "xxd -p -u -c4", "xxd -p -c5", "xxd -i", "xxd -i -u -c5",
        "xxd -i sample", "xxd -i -C sample", "xxd -a", "xxd -a -c4", "xxd -b", "xxd -b -c4", "xxd -b -g4 -c8", "xxd -b -c1",
        "xxd -d", "xxd -d -a", "xxd -d -c10", "xxd -o 0xbfc00000", "xxd -o 0x120000ff8", "xxd -s 4 padded",
        "hexdump -C", "hexdump -Cv", "hexdump -C -s 4 padded",
        "od -tx1", "od -tx1z", "od -Ax -tx1", "od -Ax -tx1z -v", "od -Ad -tx1z", "od -Ax -tx1z -w4", "od -tx1 -w32",
        "od -Ad -tx1 -w1", "od -An -tx1 -v", "od -An -tx1z -v", "od -Ax -tx1z -j4 padded",
    ]),
    (Shows::OrderInText(2), &["xxd -e -g2", "od -tx2z", "od -An -tx2z -v"]),
    (Shows::OrderInText(4), &[
        "xxd -g4", "xxd -g4 -c4", "xxd -e", "xxd -e -c8 -u", "xxd -e -c4", "od -Ax -tx4z", "od -An -tx4z -v",
        "od -tx4z --endian=big",
    ]),
    (Shows::OrderInText(8), &["xxd -g8", "xxd -e -g8", "od -Ax -tx8z"]),
    (Shows::OrderInText(16), &["xxd -g0"]),
    (Shows::TooLittle, &[
        "hexdump", "hexdump -v", "hexdump -x", "hexdump -b", "hexdump -c", "hexdump -d", "hexdump -o",
        "od", "od -Ax", "od -x", "od -b", "od -c", "od -a", "od -Ax -tx2", "od -Ax -tx4", "od -tx8", "od -Ax -tu1", "od -td1",
        "od -tu1z", "od -Ax -to2z", "od -Ax -tu4", "od -An -tx1", "od -An -tx2", "od -An -tx4", "od -An -tx4 -w4", "od -An",
    ]),
];

fn layouts() -> impl Iterator<Item = (Shows, &'static str)> {
    LAYOUTS.iter().flat_map(|(shows, commands)| commands.iter().map(|command| (*shows, *command)))
}

fn dump(scratch: &Scratch, command: &str, bytes: &[u8]) -> String {
    scratch.write("sample", bytes);
    scratch.write("padded", [b"skip", bytes].concat());
    scratch.run("env", &format!("LC_ALL=C {command}"), bytes).text()
}

/// The bytes that `mc-dis` finds in `text`, or its complaint.
fn read(scratch: &Scratch, text: &str) -> Result<String, String> {
    // In a little-endian target, bytes that were taken for a word come out wrong.
    let ran = tool!(scratch, "mc-dis -triple=mipsel --json", text);
    if !ran.stderr.is_empty() {
        assert_eq!(ran.status, Some(1), "{text}{}", ran.stderr);
        return Err(ran.stderr);
    }
    Ok(records(&ran.text()).iter().map(|record| record["bytes"].as_str().unwrap()).collect())
}

/// Whether the text column would look different with each group reversed.
fn text_shows_order(bytes: &[u8], size: usize) -> bool {
    let shown = |byte: &u8| if byte.is_ascii_graphic() { *byte } else { b'.' };
    // Blanks at the end of a line are not evidence, as they are often lost.
    let is_lopsided = |group: &[u8]| {
        let visible: Vec<u8> = group.iter().filter(|byte| **byte != b' ').map(shown).collect();
        !visible.iter().eq(visible.iter().rev())
    };
    bytes.chunks(size).any(is_lopsided)
}

/// Whether a `*` may stand for two numbers of lines: no step between two offsets shows their base.
fn hides_its_base(text: &str) -> bool {
    let lines: Vec<&str> = text.lines().collect();
    let tens = |line: &str| {
        line.split([' ', ':']).next().and_then(|offset| offset.parse::<u64>().ok()).map(|offset| offset / 10)
    };
    let shows_base =
        |pair: &[&str]| !pair.contains(&"*") && (tens(pair[0]).is_none() || tens(pair[0]) != tens(pair[1]));
    lines.contains(&"*") && !lines.windows(2).any(shows_base)
}

#[track_caller]
fn check(scratch: &Scratch, shows: Shows, command: &str, bytes: &[u8], text: &str) {
    let is_order_hidden = matches!(shows, Shows::OrderInText(size) if !text_shows_order(bytes, size));
    if is_order_hidden && command == "xxd -e -g2" {
        // This is also what plain xxd gives for other bytes.
        return;
    }
    match read(scratch, text) {
        Ok(found) => assert_eq!(found, mc_tests::hex(bytes), "{command}\n{text}"),
        Err(complaint) => {
            let may_be_words = text.split_whitespace().all(|group| group.len() == 8);
            let may_be_refused =
                shows == Shows::TooLittle || is_order_hidden || may_be_words || hides_its_base(text);
            assert!(may_be_refused && complaint.contains("cannot be told"), "{command}\n{text}{complaint}");
        }
    }
}

/// Bytes of one of the kinds that trouble a reader of dumps.
fn sample(kind: usize, length: usize, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = Vec::new();
    while bytes.len() < length {
        match kind {
            0 => bytes.push(rng.u8(..)),
            // The text column looks like more bytes.
            1 => bytes.extend(format!("{:02x}{}", rng.u8(..), ["", " ", " ", "  "][rng.usize(..4)]).bytes()),
            // It looks like comments, delimiters or a listing.
            2 => {
                let pieces = [
                    "# ", ";", "//", "/*", "*/", "|", ">", "<", " ", "  ", "*", "=", "```", "nop", "0x12",
                    ":", "\0",
                ];
                bytes.extend(rng.choice(pieces).unwrap().bytes());
            }
            // It shows next to nothing, and the digits could be binary or decimal.
            3 => bytes.push(rng.choice([0, 1, 0x10, 0x11, 0x20]).unwrap()),
            // Lines repeat.
            _ => {
                bytes.extend(vec![rng.choice([0, 0, 0x20, 0x41]).unwrap(); rng.usize(16..100)]);
                bytes.extend((0..rng.usize(..24)).map(|_| rng.u8(..)));
            }
        }
    }
    bytes.truncate(length);
    bytes
}

#[test]
#[ignore = "needs xxd, hexdump, od and Debian's MIPS libc"]
fn dumps_of_random_bytes_and_real_code_give_them_back() {
    let scratch = Scratch::new();
    let mut rng = Rng::with_seed(std::env::var("MC_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let libc = std::fs::read("/usr/mips-linux-gnu/lib/libc.so.6").unwrap();
    for (shows, command) in layouts() {
        for round in 0..12 {
            let length = if round < 6 { rng.usize(1..24) } else { rng.usize(24..300) };
            let bytes = match round % 6 {
                5 => libc[4 * rng.usize(0x10000..0x40000)..][..length.next_multiple_of(4)].to_vec(),
                kind => sample(kind, length, &mut rng),
            };
            check(&scratch, shows, command, &bytes, &dump(&scratch, command, &bytes));
        }
    }
}

/// Each layout with its two recorded samples. The first is a function's start.
fn recorded_cases() -> Vec<(Shows, &'static str, Vec<u8>)> {
    let code =
        [0x27bd_ffe0_u32, 0xafbf_001c, 0x0200_2025, 0x3c04_3132, 0x2484_2023].map(u32::to_be_bytes).concat();
    let mut rng = Rng::with_seed(1);
    let mut cases = Vec::new();
    for (index, (shows, command)) in layouts().enumerate() {
        let has_stars = command.contains("-a") || !command.starts_with("xxd");
        let bytes = match index % 3 {
            _ if has_stars && index % 2 == 0 => [&code[..], &[0; 70], &code[..9]].concat(),
            kind => sample(kind + 1, rng.usize(17..32), &mut rng),
        };
        cases.push((shows, command, code.clone()));
        cases.push((shows, command, bytes));
    }
    cases
}

#[test]
#[ignore = "needs xxd, hexdump and od"]
fn the_recorded_dumps_are_the_tools() {
    let scratch = Scratch::new();
    let mut recording = String::new();
    for (_, command, bytes) in recorded_cases() {
        write!(recording, "$ {command}\n{}\n", dump(&scratch, command, &bytes)).unwrap();
    }
    check_recording(RECORDING, &recording);
}

#[test]
fn recorded_dumps_give_their_bytes() {
    let scratch = Scratch::new();
    let recording = std::fs::read_to_string(data(RECORDING)).unwrap();
    let mut entries = recording.split_inclusive("\n\n");
    for (shows, command, bytes) in recorded_cases() {
        let (title, text) = entries.next().unwrap().split_once('\n').unwrap();
        assert_eq!(title, format!("$ {command}"));
        check(&scratch, shows, command, &bytes, text);
        if shows == Shows::All && text.contains("  ") && !command.contains("-i") {
            // As an editor, a web page and a bug report change it.
            let trimmed: String = text.lines().map(|line| format!("    {}\r\n", line.trim_end())).collect();
            check(&scratch, shows, command, &bytes, &format!("```text\n{trimmed}```\n"));
            check(&scratch, shows, command, &bytes, &text.replace("  ", " \u{a0}"));
        }
    }
}
