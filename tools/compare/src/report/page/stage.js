// A frame's pictures, in the view that the reader chose.
import { writeAddress } from "./address.js";
import { currentCase, currentFrame, failed, SIDES, state } from "./data.js";
import { $, contextOf, input, make, press, share } from "./dom.js";
import { canvasOf, factsOf, readPixels } from "./pictures.js";
import { drawZoom, extent, zoomPoint } from "./zoom.js";

/**
 * @import { Point, Size } from "./data.js"
 * @import { Picture, Pictures } from "./pictures.js"
 */

const TITLES = { expected: "Expected", actual: "Actual" };
/** The least size of a difference in a heat map that is scaled down, in pixels of the page. */
const LEAST_MARK = 2;
let blinkTimer = 0;

/** The stage takes its shape from the case and not from the frame, so that stepping moves nothing. */
export function shapeStage() {
  const facts = factsOf(currentCase().worst);
  const { width = 16, height = 9 } = (facts?.expected?.width ? facts.expected : facts?.actual) ?? {};
  $("stage").style.setProperty("--shape", String(width / height));
  $("stage").style.setProperty("--above", `${$("stage").getBoundingClientRect().top + scrollY}px`);
}

/** @param {number} percent */
export function wipe(percent) {
  input("wipe").value = String(percent);
  $("stage").style.setProperty("--wipe", `${percent}%`);
}

/** @param {Picture} picture @param {Size} size @param {string} kind */
function layer({ source, width, height }, size, kind) {
  const canvas = make("canvas", { width: source.width, height: source.height });
  contextOf(canvas).drawImage(source, 0, 0);
  Object.assign(canvas.style, { width: share(width, size.width), height: share(height, size.height) });
  return make("div", { className: `layer ${kind}` }, canvas);
}

/** @param {Picture} leftOut @param {Size} size */
function hatching(leftOut, size) {
  const hatched = layer(leftOut, size, "left-out");
  const period = Math.max(4, Math.round(size.width / 60));
  const tile = contextOf(make("canvas", { width: period, height: period }));
  for (let y = 0; y < period; y++) {
    for (let x = 0; x < period; x++) {
      tile.fillStyle = (x + y) % period < period / 4 ? "#9aa4b6d0" : "#101319a0";
      tile.fillRect(x, y, 1, 1);
    }
  }
  const context = contextOf(/** @type {HTMLCanvasElement} */ (hatched.firstChild));
  context.globalCompositeOperation = "source-in";
  context.fillStyle = context.createPattern(tile.canvas, "repeat") ?? "grey";
  context.fillRect(0, 0, leftOut.width, leftOut.height);
  return hatched;
}

/**
 * The heat layer for a box that is `shown` pixels wide. Scaling would drop thin differences, so each
 * cell takes the largest error that it covers, which is the colour with the least green.
 * @param {Picture} heat @param {HTMLImageElement | undefined} preview @param {number} shown @returns {Picture}
 */
function fitHeat(heat, preview, shown) {
  const pixels = preview ? readPixels(preview, preview) : heat.values?.pixels;
  if (shown >= heat.width || !pixels) return heat;
  const factor = Math.ceil((LEAST_MARK * pixels.width) / Math.max(1, shown));
  const cells = new ImageData(Math.ceil(pixels.width / factor), Math.ceil(pixels.height / factor));
  const [from, to] = [pixels.data, cells.data];
  for (let y = 0, at = 0; y < pixels.height; y++) {
    for (let x = 0; x < pixels.width; x++, at += 4) {
      if (!from[at + 3]) continue;
      const cell =
        4 *
        (Math.floor((y * cells.height) / pixels.height) * cells.width + Math.floor((x * cells.width) / pixels.width));
      if (!to[cell + 3] || from[at + 1] < to[cell + 1]) to.set(from.subarray(at, at + 4), cell);
    }
  }
  return { ...heat, source: canvasOf(cells) };
}

/** @param {number[]} bounds @param {Size} size */
function outline([left, top, right, bottom], { width, height }) {
  const box = make("div", { className: "outline" });
  box.style.inset = [
    share(top, height),
    share(width - 1 - right, width),
    share(height - 1 - bottom, height),
    share(left, width),
  ].join(" ");
  return box;
}

/** Layers on top of each other, from one corner and at one scale. @param {Pictures} pictures @param {HTMLElement[]} layers */
function stack(pictures, layers) {
  const size = extent(pictures);
  const box = make("div", { className: "stack" }, ...layers);
  if (pictures.leftOut) box.append(hatching(pictures.leftOut, size));
  box.append(...(pictures.facts?.outlines ?? []).map((bounds) => outline(bounds, size)));
  box.append(make("div", { className: "pin" }));
  box.style.setProperty("--width", String(size.width));
  box.style.setProperty("--height", String(size.height));

  /** @param {MouseEvent} event @returns {Point} */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top, width, height } = box.getBoundingClientRect();
    return [Math.floor(((clientX - left) / width) * size.width), Math.floor(((clientY - top) / height) * size.height)];
  };
  box.onpointermove = (event) => {
    state.hovered = pointOf(event);
    if (event.buttons && box.classList.contains("slider")) wipe((100 * state.hovered[0]) / size.width);
    drawZoom(pictures);
  };
  box.onpointerleave = () => {
    state.hovered = null;
    drawZoom(pictures);
  };
  box.onclick = (event) => {
    state.pinned = pointOf(event);
    drawZoom(pictures);
    writeAddress();
  };
  return box;
}

/** @param {string} caption @param {HTMLElement} content */
function figure(caption, content) {
  const port = make("div", { className: "port" }, content);
  port.onscroll = () => {
    for (const other of $("stage").querySelectorAll(".port")) {
      if (other.querySelector(".stack")) other.scrollTo(port.scrollLeft, port.scrollTop);
    }
  };
  return make("figure", {}, make("figcaption", {}, caption), port);
}

/** @param {Pictures} pictures @param {"expected" | "actual"} side */
function absence({ facts }, side) {
  const frame = currentFrame();
  if (!facts) {
    return currentCase().passed && state.frame !== currentCase().worst
      ? "A passing case shows only the frame that came closest to failing."
      : "This frame passed, and its pictures were left out to keep the page small.";
  }
  if (facts[side]) return facts[side].error ?? "The browser cannot show this picture.";
  if (frame.status === "error") return frame.problems.join("\n");
  if (failed(frame)) return `There is no ${side} picture.`;
  const equal = frame.measures?.differing_pixels === 0;
  return `The pictures are ${equal ? "equal wherever they were compared" : "within the tolerance"}, so this one was left out.`;
}

/** @param {Pictures} pictures */
function sideBySide(pictures) {
  return SIDES.map((side) => {
    const picture = pictures[side];
    if (!picture) return figure(TITLES[side], make("p", { className: "absent" }, absence(pictures, side)));
    const caption = `${TITLES[side]}, ${picture.width}×${picture.height}`;
    return figure(caption, stack(pictures, [layer(picture, extent(pictures), side)]));
  });
}

/** @param {Pictures} pictures @param {string} view */
function showLegend({ facts, expected, actual, leftOut }, view) {
  $("legend-heat").hidden = view !== "heat";
  $("legend-least").textContent = facts?.flip ? "Hard to see" : "Off by 1";
  $("legend-most").textContent = facts?.flip ? "easy to see, by FLIP" : "64 or more";
  $("legend-one-sided").hidden =
    view !== "heat" || (expected?.width === actual?.width && expected?.height === actual?.height);
  $("legend-outline").hidden = !facts?.outlines?.length;
  $("legend-left-out").hidden = !leftOut;
  const reduced = expected?.reduced || actual?.reduced;
  const reason =
    (facts?.expected?.file ?? facts?.actual?.file)
      ? "The full pictures are in the report's folder “pictures”, which is not beside this page."
      : "The full pictures did not fit in this page.";
  $("reduced").textContent = reduced ? `These are previews. ${reason}` : "";
}

/** Scrolls a 1:1 view to the zoom's point. @param {Pictures} pictures */
export function centre(pictures) {
  const [x, y] = zoomPoint(pictures);
  for (const port of $("stage").querySelectorAll(".port")) {
    if (port.querySelector(".stack")) port.scrollTo(x - port.clientWidth / 2, y - port.clientHeight / 2);
  }
}

/** @param {Pictures} pictures */
export function showStage(pictures) {
  clearInterval(blinkTimer);
  const { expected, actual, heat } = pictures;
  const pair = expected && actual && heat && { expected, actual, heat };
  const view = pair ? state.view : "side";
  for (const button of $("views").querySelectorAll("button")) {
    button.disabled = !pair && button.value !== "side";
    press(button, button.value === view);
  }
  press($("scale"), state.oneToOne);
  $("wipe").hidden = state.view !== "slider";
  $("stage").classList.toggle("two", state.view === "side");
  $("stage").classList.toggle("one-to-one", state.oneToOne);

  const size = extent(pictures);
  if (!pair || view === "side") {
    $("stage").replaceChildren(...sideBySide(pictures));
  } else if (view === "heat") {
    const base = layer(pair.expected, size, "dimmed");
    $("stage").replaceChildren(figure("Where the pictures differ", stack(pictures, [base])));
    base.after(layer(fitHeat(pair.heat, pictures.heatPreview, base.clientWidth), size, "heat"));
  } else {
    const layers = SIDES.map((side) => layer(pair[side], size, side));
    const box = stack(pictures, layers);
    box.classList.add(view);
    const shown = figure("Expected on the left, actual on the right", box);
    $("stage").replaceChildren(shown);
    if (view === "blink") {
      const swap = () => {
        layers[1].hidden = !layers[1].hidden;
        shown.children[0].textContent = layers[1].hidden ? TITLES.expected : TITLES.actual;
      };
      swap();
      blinkTimer = setInterval(swap, 500);
    }
  }
  const shownWidth = $("stage").querySelector(".stack")?.clientWidth ?? 0;
  $("stage").classList.toggle("shrunk", shownWidth < size.width);
  $("wipe").style.maxWidth = `${shownWidth}px`;
  showLegend(pictures, view);
  centre(pictures);
  drawZoom(pictures);
}
