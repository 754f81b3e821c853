#!/usr/bin/env python3
"""Time warpkit against its peers, each pair in turn in one run, and print Markdown tables."""

import argparse
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WARPKIT = str(Path(__file__).resolve().parent.parent / "target/release/warpkit")
EXAMPLES = Path(WARPKIT).parent / "examples"
LAND_BENCH = str(EXAMPLES / "land_bench")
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


def cpu_time(command: list[str]) -> Callable[[], float]:
    """Measure a whole command's user and system time over all its threads, in seconds."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def measure() -> float:
        before = spent()
        run(command)
        return spent() - before

    return measure


def frame_time(command: list[str], **environment: str) -> Callable[[], float]:
    """Measure the median frame that a bench command reports, in milliseconds."""
    return lambda: float(json.loads(run(command, 0, **environment))["wall_ms_median"])


def plain_draw(texture: str) -> dict[str, object]:
    """Return the state of an opaque draw whose positions are already in clip space."""
    return {
        "matrix": [int(index % 5 == 0) for index in range(16)],
        "texture": texture,
        "filter": "trilinear",
        "wrap": "repeat",
        "cull": "none",
        "blend": "opaque",
        "depth_write": True,
        "uv_offset": [0, 0],
    }


def write_scene(path: Path, draws: list[dict[str, object]]) -> None:
    """Write a scene file of 1920x1080 pixels."""
    path.write_text(json.dumps({"width": 1920, "height": 1080, "clear": [0] * 3, "draws": draws}))


def write_grid(path: Path, texture: Path, cells: int = 500) -> None:
    """Write a scene of one screen-filling grid, two triangles a cell."""
    points = [(x / cells, y / cells) for y in range(cells + 1) for x in range(cells + 1)]
    corners = [y * (cells + 1) + x for y in range(cells) for x in range(cells)]
    steps = (0, 1, cells + 2, 0, cells + 2, cells + 1)
    draw = {
        "positions": [part for x, y in points for part in (2 * x - 1, 2 * y - 1, 0)],
        "uvs": [part for x, y in points for part in (48 * x, 27 * y)],
        "indices": [corner + step for corner in corners for step in steps],
    }
    write_scene(path, [plain_draw(str(texture.resolve())) | draw])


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


def sprites(peer: list[str], scratch: Path) -> None:
    """PEER is a picture for the sprites, then a command that times a scene file with llvmpipe."""
    texture, llvmpipe, dice = str(Path(peer[0]).resolve()), peer[1:], random.Random(1)
    quads = []
    for _ in range(2000):
        x, y, half = dice.gauss(0, 0.35), dice.gauss(0, 0.35), dice.uniform(20, 200)
        corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        quads.append([(x + dx * half / 960, y + dy * half / 540, 0.0) for dx, dy in corners])

    def draw(some: list[list[tuple[float, float, float]]]) -> dict[str, object]:
        return plain_draw(texture) | {
            "positions": [part for quad in some for corner in quad for part in corner],
            "uvs": [0, 1, 1, 1, 1, 0, 0, 0] * len(some),
            "indices": [4 * quad + at for quad in range(len(some)) for at in (0, 1, 2, 0, 2, 3)],
            "wrap": "clamp",
            "blend": "additive",
            "depth_write": False,
        }

    # warpkit draws each particle by itself. llvmpipe gets them all at once, which suits it best.
    write_scene(scratch / "apart.json", [draw([quad]) for quad in quads])
    write_scene(scratch / "together.json", [draw(quads)])
    frames = ["--frames", "9"]
    theirs, ours = in_turn(
        frame_time(
            [*llvmpipe, "bench", str(scratch / "together.json"), *frames], LP_NUM_THREADS="2"
        ),
        frame_time([WARPKIT, "--threads", "2", "bench", str(scratch / "apart.json"), *frames]),
    )
    print(f"| 2,000 sprites | {theirs:.1f} ms | {ours:.1f} ms | {theirs / ours:.1f}x |")


def render_frames(scratch: Path, name: str, count: int, *more: str) -> Path:
    """Draw 1080p frames of the sample tunnel into a new folder."""
    run([WARPKIT, "sample", str(scratch / "game")])
    frames = ["--size", "1920x1080", "--frames", f"0..{count}", *more]
    run([WARPKIT, "render", str(scratch / "game"), "portal", *frames, "-o", str(scratch / name)])
    return scratch / name


def print_ratio(what: str, theirs: Callable[[], float], ours: Callable[[], float]) -> None:
    """Print one row: the peer's seconds, ours, and their ratio."""
    peer, own = in_turn(theirs, ours)
    print(f"| {what} | {peer:.2f} s | {own:.2f} s | {peer / own:.1f}x |")


def diff(peer: list[str], scratch: Path) -> None:
    """PEER is odiff's native binary, run on two pairs at a time, then a Python with Pillow."""
    binary, python = peer
    expected = render_frames(scratch, "expected", 100)

    def against(actual: Path) -> None:
        def odiff() -> float:
            pairs = [[binary, str(file), str(actual / file.name)] for file in expected.iterdir()]
            started = time.perf_counter()
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(lambda pair: run(pair, allowed=22), pairs))
            return time.perf_counter() - started

        ours = [WARPKIT, "diff", str(expected), str(actual), "--threads", "2"]
        print_ratio(f"100 {actual.name} pairs", odiff, wall_time(ours, allowed=1))

    against(render_frames(scratch, "equal", 100))
    differing = render_frames(scratch, "differing", 100, "--set", "fov=90.1")
    against(differing)

    # Pillow compresses with zlib at level 6, as most programs do. One frame in ten is changed.
    encoded = scratch / "re-encoded"
    encoded.mkdir()
    for index, file in enumerate(sorted(expected.iterdir())):
        shutil.copy(differing / file.name if index % 10 == 0 else file, encoded)
    script = "import sys, PIL.Image\nfor file in sys.argv[1:]: PIL.Image.open(file).save(file)"
    run([python, "-c", script, *map(str, encoded.iterdir())])
    against(encoded)


def flip(peer: list[str], scratch: Path) -> None:
    """PEER is a Python with flip-evaluator. Only its call is timed, against our whole command."""
    files = [str(file) for file in render_frames(scratch, "frames", 2).iterdir()]
    script = (
        "import sys, time, flip_evaluator as flip; started = time.perf_counter();"
        "flip.evaluate(*sys.argv[1:], 'LDR', applyMagma=False);"
        "print(time.perf_counter() - started)"
    )
    ours = wall_time([WARPKIT, "diff", *files, "--metrics", "flip"], allowed=1)
    print_ratio("FLIP of one pair", lambda: float(run([*peer, "-c", script, *files])), ours)


def check(_: list[str], scratch: Path) -> None:
    """There is no PEER. A passing check of 120 frames is timed against only drawing them."""
    config = """version = 1
    sources.game.path = "game"
    case = [{ name = "tunnel", asset = "portal", size = "1920x1080", frames = "0..120" }]"""
    (scratch / "warpkit.toml").write_text(config)
    run([WARPKIT, "sample", str(scratch / "game")])
    run([WARPKIT, "accept", "-c", str(scratch)])
    checking, drawing = in_turn(
        wall_time([WARPKIT, "check", "-c", str(scratch)]),
        wall_time([str(EXAMPLES / "draw_only"), str(scratch / "game"), "120"]),
    )
    print(f"| check | {drawing:.2f} s | {checking:.2f} s | {checking / drawing:.2f} |")


def retail_sample(scratch: Path) -> Path:
    """Write the sample of retail's size, and return its folder."""
    run([WARPKIT, "sample", str(scratch / "game"), "--scale", "retail"])
    # Writing the new files back to disk would otherwise run alongside the measurements.
    os.sync()
    return scratch / "game"


def peak_megabytes(command: list[str]) -> float:
    """Return the most memory that a command has resident, with the archives' mapped pages."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return usage.ru_maxrss * 1024 / 1e6


def land(peer: list[str], scratch: Path) -> None:
    """PEER is a command that times a scene file with llvmpipe."""
    game = retail_sample(scratch)
    for place in ("land:A9B4+5", "land:A9B2+5"):
        counts = json.loads(run([LAND_BENCH, str(game), place, str(scratch / "scene")]))
        timed = [*peer, "bench", str(scratch / "scene/scene.json"), "--frames", "15"]
        theirs, ours = in_turn(
            frame_time(timed, LP_NUM_THREADS="2"),
            frame_time([LAND_BENCH, str(game), place], RAYON_NUM_THREADS="2"),
        )
        print(
            f"| {place}, {counts['triangles']} triangles | {theirs:.1f} ms | {ours:.1f} ms"
            f" | {theirs / ours:.1f}x |"
        )

    def render(*arguments: str) -> list[str]:
        return [WARPKIT, "render", str(game), *arguments, "-o", str(scratch / "land.png")]

    def view(rings: int) -> list[str]:
        return render(f"land:A9B4+{rings}", "--size", "1920x1080", "--set", "view=ground")

    hashing = wall_time(["md5sum", str(game / "client_portal.dat")])
    print_ratio("first frame, against md5sum", hashing, wall_time(view(5)))
    print_ratio("35 x 35 blocks, against 11 x 11", wall_time(view(17)), wall_time(view(5)))
    whole = render("land:all", "--size", "4080x4080")
    for what, command in (("11 x 11", view(5)), ("35 x 35", view(17)), ("the map", whole)):
        print(f"| {what} | {wall_time(command)():.2f} s | {peak_megabytes(command):.0f} MB |")


def verify(peer: list[str], scratch: Path) -> None:
    """PEER hashes a file, and is md5sum unless given. Both read the retail-scale sample."""
    archive = str(retail_sample(scratch) / "client_portal.dat")
    theirs, ours = [*(peer or ["md5sum"]), archive], [WARPKIT, "verify", archive, "--strict"]
    print_ratio("verify, just written", wall_time(theirs), wall_time(ours))
    # An installed game reaches the cache by being read, and is then a little quicker to map.
    with open(archive, "rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    run(theirs)
    print_ratio("verify", wall_time(theirs), wall_time(ours))
    print_ratio("verify, one thread", wall_time(theirs), wall_time([*ours, "--threads", "1"]))
    print_ratio("verify, CPU time", cpu_time(theirs), cpu_time(ours))


def extract(peer: list[str], scratch: Path) -> None:
    """PEER is another warpkit. Each extracts the whole retail-scale sample once, some 14 GB."""
    game, seconds = retail_sample(scratch), []
    for binary in (peer[0], WARPKIT):
        command = [binary, "extract", str(game), "--all", "-o", str(scratch / "out")]
        seconds.append(wall_time([*command, "--threads", "2"])())
        shutil.rmtree(scratch / "out")
        os.sync()
    theirs, ours = seconds
    print(f"| extract --all | {theirs:.0f} s | {ours:.0f} s | {theirs / ours:.1f}x |")


def main() -> None:
    """Run one benchmark."""
    jobs = (raster, sprites, land, diff, flip, check, verify, extract)
    benchmarks = {benchmark.__name__: benchmark for benchmark in jobs}
    described = "\n".join(f"{name}: {job.__doc__}" for name, job in benchmarks.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=described, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("peer", nargs="*", metavar="PEER")
    arguments = parser.parse_args()
    if not shutil.which(WARPKIT):
        sys.exit("run `cargo build --release --bins --examples` first")
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[arguments.benchmark](arguments.peer, Path(scratch))


if __name__ == "__main__":
    main()
