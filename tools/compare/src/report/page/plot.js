// One measure over a case's frames, with its limit.
import { currentCase, failed, state, tone } from "./data.js";
import { $, clamp, make, press, round, share } from "./dom.js";

/** @param {number} frame */
const across = (frame) => share(frame, Math.max(1, currentCase().frames.length - 1));

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS($("plot").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  $("plot").append(element);
}

function offerTrends() {
  const { trends } = currentCase();
  const buttons = trends.map(({ name }, index) => {
    const onclick = () => {
      state.trend = index;
      drawPlot();
    };
    const button = make("button", { onclick }, name);
    press(button, index === state.trend);
    return button;
  });
  $("trends").replaceChildren(...buttons);
  $("trends").hidden = trends.length < 2;
}

/** The room that a level apart from the values takes, in percent of the plot's height. */
const LEVEL = 28;

/**
 * Where values lie in the plot, of which the top `ceiling` percent are kept free. A limit that is far from all
 * values would press them into a flat line, so the axis skips the gap between them.
 * @param {(number | null)[]} values @param {number} limit @param {number} ceiling
 */
function scaleOf(values, limit, ceiling) {
  const sorted = values.filter((value) => value !== null).sort((a, b) => a - b);
  const [least, most] = [sorted[0] ?? limit, sorted.at(-1) ?? limit];
  const [farBelow, farAbove] = [least - limit, limit - most].map((gap) => most > least && gap > (most - least) / 2);
  const low = farBelow ? least : Math.min(least, limit);
  const high = farAbove ? most : Math.max(most, limit);
  const [top, bottom] = [ceiling + (farAbove ? LEVEL : 0), farBelow ? 100 - LEVEL : 100];
  /** @param {number} value */
  const down = (value) => `${clamp(bottom - ((bottom - top) * (value - low)) / (high - low || 1), ceiling, 100)}%`;
  return { low, high, down };
}

export function drawPlot() {
  const { frames, trends, worst } = currentCase();
  const { name, unit, limit, at_least, values } = trends[state.trend];
  // Equal pictures have an infinite PSNR, which gets a level of its own above the others.
  const infinite = frames.map(({ measures }) => unit === " dB" && measures?.psnr_db === null);
  const ceiling = infinite.includes(true) ? LEVEL : 0;
  const { low, high, down } = scaleOf(values, limit, ceiling);
  const heights = values.map((value, at) => (value === null ? (infinite[at] ? "0%" : null) : down(value)));
  // A frame that was not measured lies on the side that fails.
  const unmeasured = at_least ? "100%" : "0%";

  const hollow = heights.includes(null) ? " Hollow frames were not measured." : "";
  $("plot-title").textContent =
    `${name} by frame. The limit is at ${at_least ? "least" : "most"} ${limit}${unit}.${hollow}`;
  offerTrends();
  $("plot").replaceChildren();
  /** @param {string} y @param {string} label @param {string} kind */
  const level = (y, label, kind) => {
    shape("line", { class: kind, x1: 0, x2: "100%", y1: y, y2: y });
    const side = kind === "limit" ? { class: "limit-label", x: "100%", dx: 10 } : { class: "scale", x: 0, dx: -10 };
    shape("text", { ...side, y, dy: 4 }, label);
  };
  if (ceiling) level("0%", "equal", "axis");
  /** @type {number[]} */
  const labelled = [];
  for (const value of [limit, high, low]) {
    const y = Number.parseFloat(down(value));
    if (labelled.some((other) => Math.abs(other - y) < LEVEL / 2)) continue;
    labelled.push(y);
    level(down(value), round(value, value < 0.01 ? 2 : 4) + unit, "axis");
  }
  level(down(limit), "limit", "limit");
  shape("line", { class: "cursor", y1: 0, y2: "100%" });
  for (const [at, y2] of heights.entries()) {
    const y1 = heights[at - 1];
    if (y1 && y2) shape("line", { x1: across(at - 1), y1, x2: across(at), y2 });
  }
  for (const [at, frame] of frames.entries()) {
    const kind = tone(!failed(frame)) + (heights[at] ? "" : " unmeasured");
    shape("circle", { class: kind, cx: across(at), cy: heights[at] ?? unmeasured, r: frames.length > 60 ? 2.5 : 4 });
  }
  if (failed(frames[worst])) {
    const y = heights[worst] ?? unmeasured;
    shape("circle", { class: "worst", cx: across(worst), cy: y, r: 7 });
    shape("text", { class: "worst-label", x: across(worst), y, dy: Number.parseFloat(y) < 50 ? 21 : -12 }, "worst");
  }
  moveCursor();
}

export function moveCursor() {
  for (const end of ["x1", "x2"]) $("plot").querySelector(".cursor")?.setAttribute(end, across(state.frame));
}
