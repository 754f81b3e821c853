#!/usr/bin/env python3
"""Build warpkit's packages in target/packages.

Without options, it builds an archive and a wheel for Linux and for Windows, and then the npm
package and the checksums. docs/contributing.md says what it needs.
"""

import argparse
import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

from notices import ROOT, licence_files

HERE = ROOT / "packaging"
PACKAGES = ROOT / "target/packages"
TOOLS = ROOT / "target/outside/packaging"
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
PYTHON_TOOLS = ["maturin==1.17.*", "ziglang==0.17.*"]
TYPE_GENERATOR = "json-schema-to-typescript@16.0.0"
FORMATS = ["config", "manifest", "cues", "trace", "scenario", "report"]
# Each target, and the names that Node.js gives to its system and its processor.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": "linux-x64",
    "x86_64-pc-windows-gnu": "win32-x64",
    "aarch64-unknown-linux-gnu": "linux-arm64",
    "aarch64-apple-darwin": "darwin-arm64",
    "x86_64-apple-darwin": "darwin-x64",
}
USUAL_TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu"]


def run(*command: str | Path, folder: Path = ROOT) -> None:
    """Run a command that can find the tools that were installed for packaging."""
    path = os.pathsep.join([str(TOOLS / "bin"), os.environ["PATH"]])
    if subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, check=False).returncode:
        sys.exit(f"This command failed: {' '.join(map(str, command))}")


def binary_name(target: str) -> str:
    """Return the name of the binary's file."""
    return "warpkit.exe" if "windows" in target else "warpkit"


def archive_path(target: str) -> Path:
    """Return where a target's archive is written."""
    return PACKAGES / f"warpkit-{VERSION}-{target}.{'zip' if 'windows' in target else 'tar.gz'}"


def build_wheel(target: str, folder: Path) -> Path:
    """Build the wheel from a folder that has the licences and the README, and return its path."""
    manifest = json.dumps(os.path.relpath(ROOT / "tools/cli/Cargo.toml", folder))
    project = (HERE / "pyproject.toml").read_text()
    (folder / "pyproject.toml").write_text(f"{project}manifest-path = {manifest}\n")
    command = ["maturin", "build", "--release", "--locked", "--target", target, "--out", "wheel"]
    if "linux" in target:
        # Zig's linker can target glibc 2.17, which distributions have had since 2014.
        command += ["--zig", "--compatibility", "manylinux2014"]
    if "windows" in target:
        command.insert(0, str(HERE / "with-windows-rust"))
    run(*command, folder=folder)
    (wheel,) = (folder / "wheel").iterdir()
    return Path(shutil.copy(wheel, PACKAGES))


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Keep the builder's account out of an archive."""
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def build_target(target: str, work: Path) -> None:
    """Write a target's wheel, and an archive with the same binary."""
    contents = work / f"warpkit-{VERSION}-{target}"
    contents.mkdir()
    for name, data in licence_files(target).items():
        (contents / name).write_bytes(data)
    shutil.copy(HERE / "README.md", contents)
    binary = contents / binary_name(target)
    with zipfile.ZipFile(build_wheel(target, shutil.copytree(contents, work / target))) as wheel:
        binary.write_bytes(wheel.read(f"warpkit-{VERSION}.data/scripts/{binary.name}"))
    binary.chmod(0o755)
    shutil.copy(ROOT / "README.md", contents)
    shutil.copytree(ROOT / "docs", contents / "docs")
    if "windows" in target:
        shutil.make_archive(str(PACKAGES / contents.name), "zip", work, contents.name)
    else:
        with tarfile.open(archive_path(target), "w:gz") as archive:
            archive.add(contents, contents.name, filter=without_owner)


def pack_for_npm(package: Path, out: Path) -> None:
    """Complete a folder that has the binaries, and pack it. The schemas come from one of those."""
    machine = "x64" if platform.machine() == "x86_64" else "arm64"
    binary = package / f"binaries/{sys.platform}-{machine}/warpkit"
    if not binary.exists():
        sys.exit("The npm package needs a binary that runs on this machine. Build that first.")
    shutil.copytree(HERE / "npm", package, dirs_exist_ok=True)
    shutil.copy(HERE / "README.md", package)
    shutil.copy(ROOT / "LICENSE", package)
    description = json.loads((package / "package.json").read_text()) | {"version": VERSION}
    (package / "package.json").write_text(json.dumps(description, indent=2) + "\n")
    (package / "schemas").mkdir()
    for name in FORMATS:
        schema = subprocess.check_output([binary, "schema", name])
        (package / f"schemas/{name}.json").write_bytes(schema)
    generate = ["json2ts", "--no-additionalProperties", "-i", "schemas", "-o", "types"]
    run("npx", "--yes", "--package", TYPE_GENERATOR, *generate, folder=package)
    run("npm", "pack", "--silent", "--pack-destination", out.resolve(), folder=package)


def finish(work: Path) -> None:
    """Write the npm package from the archives that are there, and then the checksums."""
    for target, name in PLATFORMS.items():
        if archive_path(target).exists():
            shutil.unpack_archive(archive_path(target), work / "unpacked")
            unpacked = work / f"unpacked/warpkit-{VERSION}-{target}"
            wanted = shutil.ignore_patterns("docs", "README.md")
            shutil.copytree(unpacked, work / "npm/binaries" / name, ignore=wanted)
    pack_for_npm(work / "npm", PACKAGES)
    files = sorted(PACKAGES.glob(f"warpkit-{VERSION}[-.]*"))
    sums = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (PACKAGES / "SHA256SUMS").write_text("".join(sums))
    print("".join(sums), end="")


def main() -> None:
    """Build what the options ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--target", choices=PLATFORMS, help="build only this archive and wheel")
    step.add_argument("--finish", action="store_true", help="only add the npm package and sums")
    step.add_argument(
        "--try-npm",
        nargs=2,
        type=Path,
        metavar=("BINARY", "FOLDER"),
        help="pack a Linux x86-64 binary for npm in FOLDER, to test with",
    )
    arguments = parser.parse_args()
    PACKAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=PACKAGES.parent) as scratch:
        work = Path(scratch)
        if arguments.try_npm:
            (work / "binaries/linux-x64").mkdir(parents=True)
            shutil.copy(arguments.try_npm[0], work / "binaries/linux-x64/warpkit")
            pack_for_npm(work, arguments.try_npm[1])
            return
        if not arguments.finish:
            run(sys.executable, "-m", "venv", TOOLS)
            run(TOOLS / "bin/pip", "install", "--quiet", *PYTHON_TOOLS)
            for target in [arguments.target] if arguments.target else USUAL_TARGETS:
                build_target(target, work)
        if not arguments.target:
            finish(work)


if __name__ == "__main__":
    main()
