//! Each command still does all that `commands.txt` records of the release. It may do more.

use std::collections::BTreeSet;

use serde_json::Value;

use super::stored_project;
use crate::harness::Sandbox;

/// A line that starts with `$` is a command, and the lines under it are facts about that command.
const CONTRACT: &str = include_str!("commands.txt");

/// Adds the path of every value, once alone and once with its type. The items of a list share a path.
fn add_keys(path: &str, value: &Value, facts: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            for item in items {
                add_keys(&format!("{path}[]"), item, facts);
            }
            "list"
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                add_keys(&format!("{path}.{name}"), field, facts);
            }
            "object"
        }
    };
    facts.extend([path.to_owned(), format!("{path} {kind}")]);
}

/// Runs a command, and describes what it did in the contract's words.
fn observe(sandbox: &Sandbox, command: &str) -> (BTreeSet<String>, String) {
    let before = sandbox.files(".");
    let ran = sandbox.run(command);
    let mut facts = BTreeSet::from([format!("exit {}", ran.status.unwrap_or(-1))]);
    if command.ends_with("--help") {
        let words = ran.stdout.split([' ', ',', '\n']).filter(|word| word.starts_with('-'));
        facts.extend(words.map(|word| format!("flag {word}")));
    } else if let Ok(printed) = serde_json::from_str(&ran.stdout) {
        add_keys("key ", &printed, &mut facts);
    }
    for (name, bytes) in sandbox.files(".") {
        if before.contains_key(&name) {
            continue;
        }
        if let Ok(written) = serde_json::from_slice(&bytes) {
            add_keys(&format!("in {name} "), &written, &mut facts);
        }
        facts.insert(format!("file {name}"));
    }
    (facts, ran.stderr)
}

#[test]
fn every_exit_status_flag_key_and_output_name_is_kept() {
    let sandbox = stored_project();
    let slice = sandbox.read("slice/client_portal.dat");
    sandbox.write("damaged/client_portal.dat", &slice[..slice.len() * 2 / 3]);
    let blocks: Vec<&str> = CONTRACT.split("\n$ ").skip(1).collect();
    assert!(!blocks.is_empty());
    let mut broken = String::new();
    for block in blocks {
        let (command, promised) = block.split_once('\n').unwrap();
        let (facts, errors) = observe(&sandbox, command);
        let lost: Vec<&str> = promised.lines().filter(|fact| !facts.contains(*fact)).collect();
        if !lost.is_empty() {
            broken +=
                &format!("`warpkit {command}` has lost:\n  {}\n{errors}\n", lost.join("\n  "));
        }
    }
    assert!(broken.is_empty(), "{broken}");
}
