//! What the first release wrote, which every later one must still honour. Never renew these files.
//!
//! For each input there is the output of `mc-dis --source` and of `mc-dis --json`.

use mc_tests::{Scratch, data, tool};
use serde_json::Value;

/// Each input, with the flags that both tools need for it.
const INPUTS: [(&str, &str); 6] = [
    ("mips.o", "-triple=mipsel"),
    ("mips32r6.bin", "-triple=mipsel -mcpu=mips32r6"),
    ("mips64r2.bin", "-triple=mips64 -mcpu=mips64r2"),
    ("r600.o", "-triple=r600"),
    ("rv770.bin", "-triple=r600 -mcpu=rv770"),
    ("hsail.brig", "-triple=hsail64"),
];

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(data(&format!("release-0.1/{name}"))).unwrap()
}

#[test]
fn source_text_gives_the_same_bytes() {
    let scratch = Scratch::new();
    for (name, flags) in INPUTS {
        let kind = if name.ends_with(".bin") { "bin" } else { "obj" };
        tool!(scratch, format!("mc-asm {flags} -filetype={kind} -o again"), stored(&format!("{name}.s")))
            .bytes();
        // The order of an object's tables is not promised, so objects are compared by what they hold.
        let contents = |bytes| {
            if name.ends_with(".o") { tool!(scratch, "mc-dis --source", bytes).bytes() } else { bytes }
        };
        assert!(contents(scratch.read("again")) == contents(stored(name)), "{name}");
    }
}

/// The wrong results among the stored records, as they were and as they are: a double is a pair of registers,
/// and a coprocessor's register is not a general one.
const CORRECTIONS: [(&str, &str); 4] = [
    (
        r#""defs":["$f0","$fcsr"],"uses":["$f2","$f4","$fcsr"]"#,
        r#""defs":["$f0","$f1","$fcsr"],"uses":["$f2","$f3","$f4","$f5","$fcsr"]"#,
    ),
    (
        r#"{"reg":"$10"},{"imm":-26399},{"reg":"$12"}],"defs":["$10"]"#,
        r#"{"reg":"$cop2_10"},{"imm":-26399},{"reg":"$12"}],"defs":["$cop2_10"]"#,
    ),
    (
        r#"{"reg":"$7"},{"imm":-16977},{"reg":"$11"}],"defs":[],"uses":["$7""#,
        r#"{"reg":"$cop2_7"},{"imm":-16977},{"reg":"$11"}],"defs":[],"uses":["$cop2_7""#,
    ),
    (
        r#"{"reg":"$9"},{"imm":12269},{"reg":"$12"}],"defs":["$9"]"#,
        r#"{"reg":"$cop2_9"},{"imm":12269},{"reg":"$12"}],"defs":["$cop2_9"]"#,
    ),
];

fn corrected_records(name: &str) -> Vec<u8> {
    let mut text = String::from_utf8(stored(&format!("{name}.jsonl"))).unwrap();
    for (wrong, right) in CORRECTIONS {
        text = text.replace(wrong, right);
    }
    text.into_bytes()
}

/// Whether `new` has all that `old` has.
fn extends(new: &Value, old: &Value, key: &str) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| extends(new, old, key)))
        }
        (Value::Array(new), Value::Array(old)) if key == "flags" => old.iter().all(|flag| new.contains(flag)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| extends(new, old, ""))
        }
        _ => new == old,
    }
}

#[test]
fn records_keep_their_keys_and_values() {
    let scratch = Scratch::new();
    let records = |bytes: Vec<u8>| {
        serde_json::Deserializer::from_slice(&bytes).into_iter().map(Result::unwrap).collect::<Vec<Value>>()
    };
    for (name, flags) in INPUTS {
        let flags = if name.ends_with(".bin") { format!("{flags} --input=raw") } else { String::new() };
        let old = records(corrected_records(name));
        let new = records(tool!(scratch, format!("mc-dis --json {flags}"), stored(name)).bytes());
        assert!(!old.is_empty() && old.len() == new.len(), "{name}");
        // Bytes that decoded to nothing may become an instruction.
        for (new, old) in new.iter().zip(&old).filter(|(_, old)| !old["text"].is_null()) {
            assert!(extends(new, old, ""), "{name}: {old} became {new}");
        }
    }
}
