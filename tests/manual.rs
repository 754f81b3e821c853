//! Every command that the manual or the help shows is run.

use std::sync::LazyLock;

use crate::harness::{Sandbox, files_under, repository};
use crate::viewer::Server;

/// Examples that are meant to find something.
const FINDINGS: [&str; 2] = ["--retail", "diff expected.png"];

/// What the examples take for granted. The demo is slow, so it is run once, here.
fn prepared() -> Sandbox {
    static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
        let sandbox = Sandbox::with_sample();
        sandbox.ok("demo");
        ["examples", "docs"]
            .into_iter()
            .for_each(|folder| sandbox.copy_in(&repository().join(folder), folder));
        for (name, roll) in [("capture", 90), ("expected", 0), ("actual", 1)] {
            sandbox.ok(&format!(
                "render game portal --size 64x48 --set frame=40 --set roll={roll} -o {name}.png"
            ));
        }
        sandbox.files("").into_iter().collect()
    });
    let sandbox = Sandbox::empty();
    FILES.iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
    sandbox
}

/// Runs each line that starts with `warpkit`, and counts them.
fn run_examples(sandbox: &Sandbox, text: &str) -> usize {
    let lines = text.lines().filter_map(|line| line.trim().strip_prefix("warpkit "));
    let commands: Vec<&str> = lines.filter_map(|line| line.split(['>', '#']).next()).collect();
    for command in commands.iter().filter(|command| command.trim() != "demo") {
        if let Some(arguments) = command.strip_prefix("view ") {
            assert_eq!(Server::start(sandbox, arguments).get("/").status, 200, "{command}");
            continue;
        }
        let ran = sandbox.run(command);
        let status = FINDINGS.iter().any(|words| command.contains(words)).into();
        assert_eq!(ran.status, Some(status), "{command}: {ran:?}");
    }
    commands.len()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn the_manuals_commands_and_files_work() {
    let mut pages = files_under(&repository().join("docs"));
    pages.retain(|name, _| name.ends_with(".md"));
    pages.insert("../README.md".into(), std::fs::read(repository().join("README.md")).unwrap());
    let mut count = 0;
    for (name, page) in pages {
        let (sandbox, page) = (prepared(), String::from_utf8(page).unwrap());
        count += blocks(&page, "sh").map(|block| run_examples(&sandbox, block)).sum::<usize>();
        for config in blocks(&page, "toml") {
            sandbox.write("warpkit.toml", config);
            sandbox.ok("build");
            if config.contains("[[case]]") {
                sandbox.ok("accept");
                sandbox.ok("check");
            }
        }
        for trace in blocks(&page, "json") {
            sandbox.write("shown.jsonl", trace);
            sandbox.ok("timeline --check shown.jsonl");
        }
        for link in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                repository().join("docs").join(&name).with_file_name(link).exists(),
                "{name}: {link}"
            );
        }
    }
    assert!(count > 25, "{count}");
}

#[test]
fn every_command_has_an_example_that_works_and_a_man_page() {
    let sandbox = prepared();
    sandbox.ok("man -o pages");
    let pages = sandbox.files("pages");
    let commands: Vec<&str> =
        pages.keys().filter_map(|page| page.strip_prefix("warpkit-")?.strip_suffix(".1")).collect();
    assert!(commands.len() >= 20, "{commands:?}");
    let manual = std::fs::read_to_string(repository().join("docs/commands.md")).unwrap();
    // In reverse, so that `check` has left a report for `accept`.
    for command in commands.into_iter().rev() {
        let help = sandbox.ok(&format!("{command} --help")).stdout;
        assert!(
            run_examples(&sandbox, &help) > 0 && manual.contains(&format!("`{command}")),
            "{command}"
        );
    }
    sandbox.ok("completions zsh").says(&["#compdef warpkit", "--used-by"]);
}
