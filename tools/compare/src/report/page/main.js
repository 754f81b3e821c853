// Starts the page, and moves between cases and frames.
import { readAddress, writeAddress } from "./address.js";
import { listCases, markCase } from "./cases.js";
import { currentCase, currentFrame, failed, kindOf, report, state, tone } from "./data.js";
import { $, clamp, input, list, make, round } from "./dom.js";
import { loadPictures } from "./pictures.js";
import { drawPlot, moveCursor } from "./plot.js";
import { centre, shapeStage, showStage, wipe } from "./stage.js";
import { drawZoom, zoomPoint } from "./zoom.js";

/**
 * @import { Measures, Point } from "./data.js"
 * @import { Pictures } from "./pictures.js"
 */

/** @type {Pictures} */
let onStage = { facts: null };
let loading = false;

/** @param {Measures | null} measures */
function showMeasures(measures) {
  $("measures").replaceChildren();
  if (!measures) return;
  const percent = (100 * measures.differing_pixels) / (measures.compared_pixels || 1);
  const rows = {
    "Differing pixels": `${measures.differing_pixels} (${round(percent)}%)`,
    "Largest error": String(measures.max_abs_error),
    PSNR: measures.psnr_db === null ? "∞" : `${round(measures.psnr_db)} dB`,
    "SSIM, RGB": measures.ssim_rgb?.toFixed(6),
    "SSIM, luma": measures.ssim_luma?.toFixed(6),
    "FLIP, mean": measures.flip_mean?.toFixed(6),
    "FLIP, largest": measures.flip_max?.toFixed(6),
  };
  for (const [name, value] of Object.entries(rows)) {
    if (value) $("measures").append(make("div", {}, make("dt", {}, name), make("dd", {}, value)));
  }
}

/** Only one frame loads at a time, so a quick scrub skips the frames that it passes. */
async function refreshPictures() {
  if (loading) return;
  loading = true;
  $("stage").setAttribute("aria-busy", "true");
  try {
    let wanted;
    do {
      wanted = currentFrame();
      onStage = await loadPictures();
    } while (wanted !== currentFrame());
    if (wanted) showStage(onStage);
  } finally {
    loading = false;
    $("stage").setAttribute("aria-busy", "false");
  }
}

/** @param {number} index */
function showFrame(index) {
  const { frames, worst } = currentCase();
  state.frame = clamp(index, 0, frames.length - 1);
  state.hovered = null;
  writeAddress();
  refreshPictures();
  const frame = currentFrame();
  if (!frame) return;
  input("scrubber").value = String(state.frame);
  moveCursor();
  $("frame-name").textContent = $("frame-name").title = frame.name;
  const mark = state.frame === worst && failed(frame) ? ", the worst" : "";
  $("place").textContent = frames.length > 1 ? `${state.frame + 1} of ${frames.length}${mark}` : "";
  $("status").textContent = kindOf(frame);
  $("status").className = tone(!failed(frame));
  list("frame-problems", frame.problems);
  showMeasures(frame.measures);
}

function showCase() {
  const { name, description, problems, notes, frames } = currentCase();
  markCase();
  $("case-name").textContent = name;
  $("description").textContent = description;
  list("case-problems", problems);
  list("notes", notes);
  $("sequence").hidden = frames.length < 2;
  $("frame").hidden = !frames.length;
  input("scrubber").max = String(frames.length - 1);
  state.trend = 0;
  if (frames.length > 1) drawPlot();
  shapeStage();
  showFrame(state.frame);
}

/** @param {number} index */
function chooseCase(index) {
  Object.assign(state, { case: index, frame: report.cases[index].worst, pinned: null });
  showCase();
}

/** @param {Point | null} point */
function pinZoom(point) {
  state.pinned = point;
  // This brings a point that was moved off the picture back to its edge.
  if (point) state.pinned = zoomPoint(onStage);
  drawZoom(onStage);
  centre(onStage);
  writeAddress();
}

function togglePin() {
  pinZoom(state.pinned ? null : zoomPoint(onStage));
}

/** @param {Partial<typeof state>} change */
function changeView(change) {
  Object.assign(state, change);
  if (!loading && currentFrame()) showStage(onStage);
  writeAddress();
}

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === $("search") || !currentFrame()) return;
  const arrow = ARROWS[event.key];
  if (arrow && event.shiftKey) {
    const [x, y] = zoomPoint(onStage);
    pinZoom([x + arrow[0], y + arrow[1]]);
  } else if (arrow?.[0] && event.target !== $("wipe")) showFrame(state.frame + arrow[0]);
  else if (event.key === "p") togglePin();
  else if (event.key === "w") showFrame(currentCase().worst);
  else if (event.key === "Escape") pinZoom(null);
  else return;
  event.preventDefault();
}

function followAddress() {
  readAddress();
  showCase();
}

function listen() {
  $("scrubber").oninput = () => showFrame(input("scrubber").valueAsNumber);
  $("wipe").oninput = () => wipe(input("wipe").valueAsNumber);
  $("plot").onclick = (event) => {
    const { left, width } = $("plot").getBoundingClientRect();
    showFrame(Math.round(((event.clientX - left) / width) * (currentCase().frames.length - 1)));
  };
  for (const button of $("views").querySelectorAll("button")) button.onclick = () => changeView({ view: button.value });
  $("scale").onclick = () => changeView({ oneToOne: !state.oneToOne });
  $("pin").onclick = togglePin;
  document.onkeydown = onKey;
  window.onresize = () => {
    shapeStage();
    changeView({});
  };
  window.onhashchange = followAddress;
}

document.title = `warpkit: ${tone(report.passed)}`;
$("verdict").textContent = $("verdict").className = tone(report.passed);
$("counts").textContent = report.counts;
$("next").hidden = !report.next_command;
$("command").textContent = report.next_command;
list("run-problems", report.problems);
list("run-notes", report.notes);
if (report.cases.length) {
  $("main").hidden = $("nav").hidden = false;
  listCases(chooseCase);
  listen();
  wipe(50);
  followAddress();
}
