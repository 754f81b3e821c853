// Enlarges and pans a flat picture in the browser. The picture itself stays as the server drew it.
import { box, button, clamp, make, round } from "./dom.js";
import { listenToGestures } from "./gestures.js";

/** @typedef {import("./gestures.js").Handlers} Handlers */

const [SMALLEST, LARGEST] = [0.05, 64];
const LARGEST_FIT = 16;
const MARGIN = 24;
const PIXELS_PER_KEY = 40;

/**
 * Returns the bar that goes under the picture.
 * @param {import("./stage.js").Stage} stage @param {import("./view.js").View} view
 * @param {HTMLElement} remark Goes at the start of the bar.
 * @param {Partial<Handlers>} handlers Replace the usual ones.
 */
export function magnifier(stage, view, remark, handlers = {}) {
  const { port, frame } = stage;
  const percentage = make("output", { ariaLabel: "Magnification" });
  let scale = 1;

  function layOut() {
    if (!stage.picture || port.clientWidth === 0) return;
    const { width, height } = stage.picture;
    const fit = Math.min((port.clientWidth - MARGIN) / width, (port.clientHeight - MARGIN) / height, LARGEST_FIT);
    // A whole factor keeps all pixels the same size.
    scale = clamp(Number(view.option("magnify")) || (fit > 2 ? Math.floor(fit) : fit), SMALLEST, LARGEST);
    frame.style.width = `${width * scale}px`;
    frame.classList.toggle("enlarged", scale >= 1);
    percentage.value = `${Math.round(scale * 100)}%`;
  }

  /** Keeps the point under the pointer, or else the middle, where it is. @type {Handlers["zoom"]} */
  function zoom(factor, at) {
    const { left, top, width, height } = port.getBoundingClientRect();
    const fixed = at ?? { clientX: left + width / 2, clientY: top + height / 2 };
    const before = stage.locate(fixed);
    view.setOption("magnify", round(clamp(scale * factor, SMALLEST, LARGEST)));
    const after = stage.locate(fixed);
    port.scrollBy((before.x - after.x) * frame.offsetWidth, (before.y - after.y) * frame.offsetHeight);
  }

  const reset = () => view.setOption("magnify");
  stage.element.classList.add("flat");
  stage.takeKeys("The picture. The arrow keys move it, plus and minus zoom, and 0 fits it to the window.");
  listenToGestures(port, {
    zoom,
    reset,
    drag: (right, down) => port.scrollBy(-right, -down),
    arrow: (right, down) => port.scrollBy(right * PIXELS_PER_KEY, down * PIXELS_PER_KEY),
    ...handlers,
  });
  view.watch(layOut);
  stage.watch(layOut);
  const resizes = new ResizeObserver(layOut);
  resizes.observe(port);
  view.signal.addEventListener("abort", () => resizes.disconnect());

  const buttons = box(
    "actions",
    button("−", () => zoom(1 / 2), { ariaLabel: "Zoom out" }),
    percentage,
    button("+", () => zoom(2), { ariaLabel: "Zoom in" }),
    button("1:1", () => zoom(1 / scale), { title: "Show the picture at its own size" }),
    button("Fit", reset),
  );
  return box("bar", remark, buttons);
}

/** Says how large the picture is, and which pixel the pointer is on. @param {import("./stage.js").Stage} stage */
export function pixelReadout(stage) {
  const readout = make("p", { className: "dim" });
  /** @param {PointerEvent} [event] */
  const update = (event) => {
    if (!stage.picture) return;
    const { width, height } = stage.picture;
    const at = event && stage.locate(event);
    const pixel = at?.isInside ? ` · x ${Math.floor(at.x * width)}, y ${Math.floor(at.y * height)}` : "";
    readout.textContent = `${width} × ${height} pixels${pixel}`;
  };
  stage.port.addEventListener("pointermove", update);
  stage.watch(() => update());
  return readout;
}
