#!/usr/bin/env python3
"""Time warpkit against its peers, each pair in turn in one run, and print Markdown tables."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

WARPKIT = str(Path(__file__).resolve().parent.parent / "target/release/warpkit")
ROUNDS = 3


def run(command: list[str], allowed: int = 0, **environment: str) -> str:
    """Return a command's standard output. Any status but 0 and `allowed` stops the run."""
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, allowed):
        sys.exit(f"{command} failed: {done.stderr}")
    return done.stdout


def in_turn(*measures: Callable[[], float]) -> list[float]:
    """Return each measure's median. They alternate, since the machine's speed drifts."""
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def wall_time(command: list[str], allowed: int = 0) -> Callable[[], float]:
    """Measure a whole command, in seconds."""

    def measure() -> float:
        started = time.perf_counter()
        run(command, allowed)
        return time.perf_counter() - started

    return measure


def frame_time(command: list[str], **environment: str) -> Callable[[], float]:
    """Measure the median frame that a bench command reports, in milliseconds."""
    return lambda: float(json.loads(run(command, **environment))["wall_ms_median"])


def write_grid(path: Path, texture: Path, cells: int = 500) -> None:
    """Write a scene of one screen-filling grid, two triangles a cell."""
    points = [(x / cells, y / cells) for y in range(cells + 1) for x in range(cells + 1)]
    corners = [y * (cells + 1) + x for y in range(cells) for x in range(cells)]
    steps = (0, 1, cells + 2, 0, cells + 2, cells + 1)
    draw = {
        "positions": [part for x, y in points for part in (2 * x - 1, 2 * y - 1, 0)],
        "uvs": [part for x, y in points for part in (48 * x, 27 * y)],
        "indices": [corner + step for corner in corners for step in steps],
        "matrix": [int(index % 5 == 0) for index in range(16)],
        "texture": str(texture.resolve()),
        "filter": "trilinear",
        "wrap": "repeat",
        "cull": "none",
        "blend": "opaque",
        "depth_write": True,
        "uv_offset": [0, 0],
    }
    path.write_text(json.dumps({"width": 1920, "height": 1080, "clear": [0] * 3, "draws": [draw]}))


def raster(peer: list[str], scratch: Path) -> None:
    """PEER is a folder of scene files, then a command that times one with llvmpipe."""
    folder, llvmpipe = Path(peer[0]), peer[1:]
    write_grid(scratch / "grid.json", folder / "textures/cloud.png")
    print("| scene | threads | llvmpipe | warpkit | ratio | AVX2 | ratio | 2160p / 1080p |")
    print("|---" * 8 + "|")
    for scene in (folder / "warp.json", folder / "portal_tunnel.json", scratch / "grid.json"):
        for threads in ("1", "2"):
            pinned = ["taskset", "-c", "0" if threads == "1" else "0,1"]
            bench = ["bench", str(scene), "--frames", "15", "--size"]
            ours = [*pinned, WARPKIT, "--threads", threads, *bench]
            theirs, best, avx2, large = in_turn(
                frame_time([*pinned, *llvmpipe, *bench, "1920x1080"], LP_NUM_THREADS=threads),
                frame_time([*ours, "1920x1080"]),
                frame_time([*ours, "1920x1080"], WARPKIT_SIMD="avx2"),
                frame_time([*ours, "3840x2160"]),
            )
            print(
                f"| {scene.stem} | {threads} | {theirs:.1f} ms | {best:.1f} ms"
                f" | {theirs / best:.1f}x | {avx2:.1f} ms | {theirs / avx2:.1f}x"
                f" | {large / best:.1f} |"
            )


def main() -> None:
    """Run one benchmark."""
    benchmarks = {benchmark.__name__: benchmark for benchmark in (raster,)}
    described = "\n".join(f"{name}: {job.__doc__}" for name, job in benchmarks.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=described, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("peer", nargs="*", metavar="PEER")
    arguments = parser.parse_args()
    if not shutil.which(WARPKIT):
        sys.exit("run `cargo build --release` first")
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[arguments.benchmark](arguments.peer, Path(scratch))


if __name__ == "__main__":
    main()
