"""Gathers the licences of everything that the binary embeds."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
MINGW_LICENCE = Path("/usr/share/doc/mingw-w64-common/copyright")
INTRODUCTION = """The warpkit binary includes the following work of others. The crate `dejavu` holds
the DejaVu Sans font. The licences of Rust's standard library are in LICENSE-RUST.html.
"""


def output_of(*command: str) -> str:
    """Run a command in the repository, and return what it prints."""
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def linked_crates(target: str) -> list[dict[str, Any]]:
    """Return cargo's description of each crate of others that the binary for a target links."""
    choice = ["--package", "warpkit", "--target", target, "--edges", "normal,no-proc-macro"]
    tree = output_of("cargo", "tree", "--locked", *choice, "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    known = json.loads(output_of("cargo", "metadata", "--locked", "--format-version", "1"))
    crates = known["packages"]
    return [it for it in crates if it["source"] and (it["name"], f"v{it['version']}") in linked]


def licence_texts(crate: dict[str, Any]) -> list[str]:
    """Return the licence files of a crate, or the standard text if it only names its licence."""
    files = sorted(Path(crate["manifest_path"]).parent.rglob("*"))
    found = [file for file in files if file.is_file() and LICENCE_FILE.match(file.name)]
    if found:
        return [file.read_text("utf-8", "replace").strip() for file in found]
    if "MIT" not in re.split(r" OR |/", crate["license"]):
        raise SystemExit(f"{crate['name']} has no file with its licence, {crate['license']}")
    own = (ROOT / "LICENSE").read_text("utf-8")
    holders = ", ".join(author.split(" <")[0] for author in crate["authors"]) or "its authors"
    return [f"MIT License\n\nCopyright (c) {holders}\n\n{own[own.index('Permission') :].strip()}"]


def third_party_text(target: str) -> str:
    """Return each distinct licence text once, under the names of the crates that have it."""
    holders = defaultdict(list)
    for crate in linked_crates(target):
        for text in licence_texts(crate):
            holders[text].append(f"{crate['name']} {crate['version']} ({crate['license']})")
    if target.endswith("windows-gnu"):
        holders[MINGW_LICENCE.read_text("utf-8")].append("The MinGW-w64 runtime")
    rule = "=" * 80
    parts = ["\n".join([rule, *names, rule, "", text, ""]) for text, names in holders.items()]
    return "\n".join([INTRODUCTION, *parts])


def licence_files(target: str) -> dict[str, bytes]:
    """Return the files that go with a binary, by name."""
    sysroot = Path(output_of("rustc", "--print", "sysroot").strip())
    return {
        "LICENSE": (ROOT / "LICENSE").read_bytes(),
        "LICENSE-THIRD-PARTY.txt": third_party_text(target).encode(),
        "LICENSE-RUST.html": (sysroot / "share/doc/rust/COPYRIGHT-library.html").read_bytes(),
    }
