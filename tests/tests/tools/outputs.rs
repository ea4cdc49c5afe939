//! What an output may and may not do to the files, descriptors and pipes around it.
//!
//! Descriptors are reached through links in the scratch directory, so that a fault cannot harm the system's.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use mc_tests::{Ran, Scratch, tool};

const TOOL: &str = env!("CARGO_BIN_EXE_mc-test-tool");
const NOBODY: u32 = 65534;

/// Runs a shell script in which `asm` and `dis` are the tools, for MIPS.
fn shell(scratch: &Scratch, script: &str) -> Ran {
    let tools = format!(
        "asm() {{ '{TOOL}' mc-asm -triple=mips \"$@\"; }}; dis() {{ '{TOOL}' mc-dis -triple=mips \"$@\"; }}"
    );
    scratch.run("sh", "", format!("{tools}\n{script}\n"))
}

fn command(scratch: &Scratch, words: &str) -> Command {
    let mut command = Command::new(TOOL);
    command.args(words.split(' ')).current_dir(scratch.path(""));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn mode(scratch: &Scratch, name: &str) -> u32 {
    scratch.path(name).metadata().unwrap().mode() & 0o7777
}

fn set_mode(scratch: &Scratch, name: &str, mode: u32) {
    fs::set_permissions(scratch.path(name), PermissionsExt::from_mode(mode)).unwrap();
}

#[test]
fn an_output_never_replaces_what_the_run_read() {
    let scratch = Scratch::new();
    let files = [
        ("a.s", "nop # mine\n"),
        ("a.bin", "ABCD"),
        ("binary.s", ".incbin \"a.bin\"\n"),
        ("outer.s", ".include \"inner.s\"\n"),
        ("inner.s", ".include \"a.s\"\n"),
        ("broken.s", ".incbin \"a.bin\"\nnonsense\n"),
    ];
    for (name, text) in files {
        scratch.write(name, text);
    }
    fs::hard_link(scratch.path("a.s"), scratch.path("hard")).unwrap();
    symlink("a.s", scratch.path("soft")).unwrap();
    symlink("/proc/self/fd/3", scratch.path("third")).unwrap();
    let scripts = [
        "asm a.s -o hard",
        "asm a.s -o soft",
        "asm soft -o a.s",
        "asm -o a.s < a.s",
        "asm a.s >> a.s",
        "asm a.s -o third 3>> a.s",
        "asm outer.s -o inner.s",
        "asm outer.s -o hard",
        "asm binary.s outer.s >> a.s",
        "asm binary.s -filetype=bin -o a.bin",
        "asm a.s binary.s -filetype=bin --output-dir=. --threads=1",
        "asm a.s broken.s -filetype=bin --output-dir=. --threads=2",
        "dis --input=raw -o a.bin < a.bin",
        "dis --input=raw a.bin >> a.bin",
        "dis --input=raw a.bin a.s -o hard",
    ];
    for script in scripts {
        let ran = shell(&scratch, script);
        assert!(ran.status == Some(2) && ran.stderr.contains("is also an input"), "{script}: {ran:?}");
        for (name, text) in files {
            assert_eq!(scratch.read(name), text.as_bytes(), "{script}");
        }
    }
    shell(&scratch, "asm a.s -filetype=null -o a.s").bytes();
}

#[test]
fn a_descriptor_is_written_to() {
    let scratch = Scratch::new();
    scratch.write("a.s", "nop\n");
    let text = tool!(scratch, "mc-asm -triple=mips a.s", "").text();
    symlink("/proc/self/fd", scratch.path("fd")).unwrap();
    symlink("fd/1", scratch.path("stdout")).unwrap();
    let scripts = [
        "{ echo before; asm a.s -o stdout; echo after; } > log",
        "echo before > log; { asm a.s -o stdout; echo after; } >> log",
        "{ echo before >&2; asm a.s -o fd/2; echo after >&2; } 2> log",
        "echo before > log; { asm a.s -o fd/7; echo after >&7; } 7>> log",
        "{ echo before; asm a.s -o stdout; echo after; } | cat > log",
        "exec 3>> gone 4< gone; rm gone; echo before >&3; asm a.s -o fd/3; echo after >&3; cat <&4 > log",
    ];
    for script in scripts {
        shell(&scratch, script).bytes();
        assert_eq!(scratch.read("log"), format!("before\n{text}after\n").as_bytes(), "{script}");
        assert!(scratch.path("stdout").is_symlink());
    }
    assert_eq!(shell(&scratch, "asm a.s -o fd/3 3>&-").status, Some(1));
}

#[test]
fn a_link_stays_a_link() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("folder")).unwrap();
    symlink("../real", scratch.path("folder/link")).unwrap();
    // The first time, it leads to no file.
    for source in [".byte 1", ".byte 2"] {
        tool!(scratch, "mc-asm -triple=mips -filetype=bin -o folder/link", source).bytes();
        assert!(scratch.path("folder/link").is_symlink());
    }
    assert_eq!(scratch.read("real"), [2]);

    symlink("loop", scratch.path("loop")).unwrap();
    assert_eq!(tool!(scratch, "mc-asm -triple=mips -o loop", "nop").status, Some(1));
    let ran = shell(&scratch, "echo nop | tee a.s > b.s; ln -s a.o b.o; asm a.s b.s --output-dir=.");
    assert!(ran.stderr.contains("both be written"), "{ran:?}");
}

#[test]
fn permissions_are_kept_but_not_privileges() {
    let scratch = Scratch::new();
    scratch.write("a.s", "__start: nop\n");
    shell(&scratch, "umask 027; asm a.s -o new.o; asm a.s -filetype=exe -o new").bytes();
    assert_eq!([mode(&scratch, "new.o"), mode(&scratch, "new")], [0o640, 0o750]);
    for (before, after) in [(0o6755, 0o755), (0o600, 0o700)] {
        set_mode(&scratch, "new", before);
        shell(&scratch, "asm a.s -filetype=exe -o new").bytes();
        assert_eq!(mode(&scratch, "new"), after);
    }
}

#[test]
fn a_writable_file_in_a_closed_folder_is_an_output() {
    let scratch = Scratch::new();
    scratch.write("good.hex", "00 00 00 00");
    scratch.write("bad.hex", "00 00 00 00 00");
    // No folder is closed to root, and another user may not reach the build directory. The copy is made by
    // another process, as a file that this one has open for writing could not be run.
    scratch.run("cp", &format!("{TOOL} mc-dis"), "").bytes();
    let is_root = scratch.path("").metadata().unwrap().uid() == 0;
    set_mode(&scratch, "", 0o755);
    // A sticky folder takes new files, but lets no one else replace this one.
    for (folder, folder_mode) in [("closed", 0o555), ("sticky", 0o1777)] {
        let output = format!("{folder}/out");
        fs::create_dir(scratch.path(folder)).unwrap();
        scratch.write(&output, "an earlier and longer text");
        set_mode(&scratch, &output, 0o666);
        set_mode(&scratch, folder, folder_mode);
        for (input, status, contents) in
            [("bad.hex", 1, "an earlier and longer text"), ("good.hex", 0, "\tnop\n")]
        {
            let mut command = Command::new(scratch.path("mc-dis"));
            command.args(["-triple=mips", input, "-o", &output]).current_dir(scratch.path(""));
            if is_root {
                command.uid(NOBODY).gid(NOBODY);
            }
            let ran = command.output().unwrap();
            assert_eq!(ran.status.code(), Some(status), "{ran:?}");
            assert_eq!(scratch.read(&output), contents.as_bytes());
            assert_eq!(fs::read_dir(scratch.path(folder)).unwrap().count(), 1);
        }
        set_mode(&scratch, folder, 0o755);
    }
}

#[test]
fn a_killed_run_leaves_nothing() {
    let scratch = Scratch::new();
    scratch.write("out", "earlier");
    let mut child = command(&scratch, "mc-dis -triple=mips -o out").spawn().unwrap();
    // More than a pipe holds, so the tool is reading, and has opened its output.
    child.stdin.as_mut().unwrap().write_all(&vec![0; 2 << 20]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
    assert_eq!(scratch.read("out"), b"earlier");
}

#[test]
fn a_closed_pipe_hides_no_error() {
    let scratch = Scratch::new();
    scratch.write("zeros", vec![0; 100_000]);
    scratch.write("late.hex", "00000000\n".repeat(50_000) + "00");
    scratch.write("good.s", ".rept 20000\nnop\n.endr\n");
    scratch.write("bad.s", "nonsense\n");
    tool!(scratch, "mc-asm -triple=mips good.s -o good.o", "").bytes();
    let cases = [
        ("mc-dis zeros", 0),
        ("mc-dis zeros zeros", 0),
        ("mc-dis missing zeros", 1),
        ("mc-dis zeros missing --threads=1", 1),
        ("mc-dis zeros zeros zeros missing --threads=2", 1),
        ("mc-dis late.hex", 1),
        ("mc-dis good.o --section=.text --section=.typo", 1),
        ("mc-asm good.s", 0),
        ("mc-asm good.s bad.s", 1),
    ];
    for (words, status) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = command(&scratch, words).arg("-triple=mips").stdout(writer).output().unwrap();
        assert_eq!(ran.status.code(), Some(status), "{words}: {ran:?}");
        assert_eq!(ran.stderr.is_empty(), status == 0, "{words}: {ran:?}");
    }
}

/// Starts a listing that is longer than a pipe holds, and waits for its first byte.
fn held_listing(scratch: &Scratch, flags: &str) -> Child {
    let mut child = command(scratch, &format!("mc-dis -triple=mips image {flags}")).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

#[test]
fn an_input_that_changes_gives_no_mixed_listing() {
    let scratch = Scratch::new();
    scratch.write("image", vec![0; 400_000]);
    let child = held_listing(&scratch, "--threads=1");
    scratch.write("image", "");
    let ran = child.wait_with_output().unwrap();
    assert!(ran.status.success());
    assert_eq!(String::from_utf8(ran.stdout).unwrap().matches("nop").count(), 100_000);

    // This one is read in two parts.
    let image = File::create(scratch.path("image")).unwrap();
    image.set_len(65 << 20).unwrap();
    let child = held_listing(&scratch, &format!("--start={}", (63 << 20) - 100_000));
    image.set_len(0).unwrap();
    let ran = child.wait_with_output().unwrap();
    assert!(ran.status.code() == Some(1) && String::from_utf8(ran.stderr).unwrap().contains("changed while"));
}

#[test]
fn a_path_may_have_any_bytes() {
    let scratch = Scratch::new();
    let folder = scratch.path("").join(OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir_all(folder.join("sub")).unwrap();
    fs::write(folder.join("a.s"), ".include \"sub/b.s\"").unwrap();
    fs::write(folder.join("sub/b.s"), ".include \"c.s\"").unwrap();
    fs::write(folder.join("sub/c.s"), ".byte 7").unwrap();
    scratch.write("a.s", ".include \"sub/b.s\"");
    let run = |line: &[u8]| {
        let words = line.split(|byte| *byte == b' ').map(OsStr::from_bytes);
        command(&scratch, "mc-asm -triple=mips -filetype=bin").args(words).output().unwrap()
    };
    let lines: [&[u8]; 6] = [
        b"caf\xe9/a.s -output-dir=caf\xe9",
        b"caf\xe9/a.s --output-dir caf\xe9",
        b"caf\xe9/a.s -output=caf\xe9/a.bin",
        b"caf\xe9/a.s -ocaf\xe9/a.bin",
        b"a.s -Icaf\xe9 -o caf\xe9/a.bin",
        b"a.s -I caf\xe9 --debug-prefix-map=caf\xe9=. -o caf\xe9/a.bin",
    ];
    for line in lines {
        let ran = run(line);
        assert!(ran.status.success(), "{}: {ran:?}", line.escape_ascii());
        assert_eq!(fs::read(folder.join("a.bin")).unwrap(), [7]);
        fs::remove_file(folder.join("a.bin")).unwrap();
    }
    let refused: [(&[u8], &str); 4] = [
        (b"-defsym=caf\xe9=1", "--defsym=caf\\xe9=1"),
        (b"-mcpu=caf\xe9", "not UTF-8"),
        (b"-output-dri=caf\xe9", "--output-dri"),
        (b"-opt-level=2", "--opt-level"),
    ];
    for (line, says) in refused {
        let ran = run(line);
        let complaint = String::from_utf8(ran.stderr).unwrap();
        assert!(ran.status.code() == Some(2) && complaint.contains(says), "{complaint}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_that_may_have_little_memory_goes_without_huge_pages() {
    let scratch = Scratch::new();
    scratch.write("a.s", "addiu $4, $5, 6\n".repeat(10_000));
    let ran = shell(&scratch, "ulimit -d 11000; asm -filetype=bin a.s -o a.bin; wc -c < a.bin");
    assert_eq!(ran.text().trim(), "40000");
}
