#!/usr/bin/env python3
"""Time a scene file with Mesa's llvmpipe: llvmpipe.py bench SCENE.json [--size WxH] [--frames N].

It needs Mesa's EGL, and the packages moderngl and pillow. Filtering is always trilinear. A draw may
have an `alpha_cutoff` from 0 to 255, which warpkit's own scene files lack.
"""

import argparse
import json
import statistics
import time
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any

import moderngl
from PIL import Image

WARM_UP_FRAMES = 3
VERTICES = """#version 330
uniform mat4 matrix; uniform vec2 offset; in vec3 position; in vec2 uv; out vec2 at;
void main() { at = uv + offset; gl_Position = matrix * vec4(position, 1); }"""
FRAGMENTS = """#version 330
uniform sampler2D picture; in vec2 at; out vec4 color;
void main() { color = texture(picture, at); %s }"""


class Scene:
    """A scene file that has been uploaded. A shader discards only if its draw has a cutoff."""

    def __init__(self, path: Path, size: str | None) -> None:
        self.folder, self.stored = path.parent, json.loads(path.read_text())
        own = (self.stored["width"], self.stored["height"])
        width, height = map(int, size.split("x")) if size else own
        # Another size keeps the vertical field of view.
        self.squeeze = own[0] * height / (own[1] * width)
        self.gl: Any = moderngl.create_context(standalone=True, **{"backend": "egl"})  # type: ignore[arg-type]
        if "llvmpipe" not in self.gl.info["GL_RENDERER"]:
            raise SystemExit("this is not llvmpipe: set LIBGL_ALWAYS_SOFTWARE=1")
        self.target: Any = self.gl.simple_framebuffer((width, height))
        self.pixels = bytearray(width * height * 4)
        self.programs: dict[int, Any] = {}
        self.draws = [self.upload(draw) for draw in self.stored["draws"]]

    def upload(self, draw: dict[str, Any]) -> Callable[[], None]:
        """Return a function that issues one draw."""
        gl, cutoff = self.gl, draw.get("alpha_cutoff", 0)
        if cutoff not in self.programs:
            test = f"if (color.a < {cutoff / 255}) discard;" if cutoff else ""
            self.programs[cutoff] = gl.program(VERTICES, FRAGMENTS % test)
        program = self.programs[cutoff]
        picture = Image.open(self.folder / draw["texture"]).convert("RGBA")
        texture = gl.texture(picture.size, 4, picture.tobytes())
        texture.build_mipmaps()
        texture.repeat_x = texture.repeat_y = draw["wrap"] == "repeat"
        inputs = [
            (gl.buffer(array("f", draw["positions"])), "3f", "position"),
            (gl.buffer(array("f", draw["uvs"])), "2f", "uv"),
        ]
        vertices = gl.vertex_array(program, inputs, gl.buffer(array("I", draw["indices"])))
        scaled = [it * (1 if at % 4 else self.squeeze) for at, it in enumerate(draw["matrix"])]
        matrix, offset = array("f", scaled).tobytes(), tuple(draw["uv_offset"])
        flags = gl.DEPTH_TEST | (0 if draw["cull"] == "none" else gl.CULL_FACE)
        flags |= 0 if draw["blend"] == "opaque" else gl.BLEND
        behind = gl.ONE if draw["blend"] == "additive" else gl.ONE_MINUS_SRC_ALPHA

        def issue() -> None:
            gl.enable_only(flags)
            gl.front_face = "cw" if draw["cull"] == "ccw" else "ccw"
            gl.blend_func = gl.SRC_ALPHA, behind
            self.target.depth_mask = draw["depth_write"]
            program["matrix"].write(matrix)
            program["offset"].value = offset
            texture.use()
            vertices.render()

        return issue

    def frame_milliseconds(self) -> float:
        """Clear, draw, and read the pixels back."""
        started = time.perf_counter()
        self.target.use()
        self.target.depth_mask = True
        self.target.clear(*(channel / 255 for channel in self.stored["clear"]), 1.0)
        for issue in self.draws:
            issue()
        self.target.read_into(self.pixels, components=4)
        return (time.perf_counter() - started) * 1000


def main() -> None:
    """Print the median time of a frame as JSON."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["bench"])
    parser.add_argument("scene", type=Path)
    parser.add_argument("--size")
    parser.add_argument("--frames", type=int, default=15)
    parser.add_argument("--picture", type=Path, help="also save the frame, to see what was timed")
    arguments = parser.parse_args()
    scene = Scene(arguments.scene, arguments.size)
    times = [scene.frame_milliseconds() for _ in range(WARM_UP_FRAMES + arguments.frames)]
    print(json.dumps({"wall_ms_median": statistics.median(times[WARM_UP_FRAMES:])}))
    if arguments.picture:
        upside_down = Image.frombytes("RGBA", scene.target.size, bytes(scene.pixels))
        upside_down.convert("RGB").transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(
            arguments.picture
        )


if __name__ == "__main__":
    main()
