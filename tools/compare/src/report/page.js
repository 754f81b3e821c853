"use strict";
// Strings of the report are users' own: they are only ever set as text.

const $ = (id) => document.getElementById(id);
const report = JSON.parse($("report").textContent);
const SIDES = { expected: "Expected", actual: "Actual" };
const state = { case: 0, frame: 0, view: "side", pictures: null, point: null, blink: 0, turn: 0 };
const current = () => report.cases[state.case];
const failed = (frame) => frame.status !== "passed";
const tone = (passed) => (passed ? "passed" : "failed");
const round = (value) => String(Number(value.toPrecision(4)));
const percent = (measures) => (100 * measures.differing_pixels) / (measures.compared_pixels || 1);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function list(id, texts) {
  $(id).replaceChildren(...texts.map((text) => make("li", {}, text)));
}

// Alpha comes below the colours, since a canvas would round the colours of translucent pixels.
async function decode(picture) {
  if (!picture?.png) return picture;
  const { width, height } = picture;
  const image = new Image();
  await new Promise((onload, onerror) => {
    Object.assign(image, { onload, onerror, src: `data:image/png;base64,${picture.png}` });
  });
  const canvas = make("canvas", { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  const read = (top) => {
    context.drawImage(image, 0, -top);
    return context.getImageData(0, 0, width, height);
  };
  const pixels = read(0);
  if (image.height > height) {
    const alpha = read(height).data;
    for (let at = 0; at < alpha.length; at += 4) pixels.data[at + 3] = alpha[at];
  }
  return { width, height, pixels, origin: picture.origin };
}

async function load() {
  const source = $(`pictures-${state.case}-${state.frame}`);
  if (!source) return null;
  const found = JSON.parse(source.textContent);
  const refused = () => ({ error: "The browser cannot show this picture." });
  const [expected, actual, heat] = await Promise.all(
    [found.expected, found.actual, found.heat].map((picture) => decode(picture).catch(refused)),
  );
  return { expected, actual, heat };
}

function showCase(index) {
  state.case = index;
  state.point = null;
  const { name, description, problems, notes, frames } = current();
  [...$("cases").children].forEach((button, at) => button.setAttribute("aria-pressed", at === index));
  $("case-name").textContent = name;
  $("description").textContent = description;
  list("case-problems", problems);
  list("notes", notes);
  $("sequence").hidden = frames.length < 2;
  $("frame").hidden = !frames.length;
  $("scrubber").max = frames.length - 1;
  plot(frames);
  showFrame(frames.findIndex(failed));
}

const across = (index) => `${(100 * index) / Math.max(1, current().frames.length - 1)}%`;

function plot(frames) {
  const flip = frames.some((frame) => frame.measures?.flip_mean != null);
  const values = frames.map(({ measures }) => measures && (flip ? measures.flip_mean : percent(measures)));
  const most = values.reduce((most, value) => Math.max(most, value ?? 0), 0);
  const down = (value) => (value == null ? "0%" : `${100 - (100 * value) / (most || 1)}%`);
  const shape = (tag, attributes) => {
    const element = document.createElementNS($("plot").namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    $("plot").append(element);
  };
  $("plot-title").textContent =
    `${flip ? "Mean FLIP" : "Differing pixels"} by frame, from 0 to ${round(most)}${flip ? "" : "%"}. ` +
    `Failures are red${values.includes(null) ? ", and hollow if not measured" : ""}. Step with ← and →.`;
  $("plot").replaceChildren();
  for (const y of ["0%", "50%", "100%"]) shape("line", { class: "axis", x1: 0, x2: "100%", y1: y, y2: y });
  shape("line", { class: "cursor", y1: 0, y2: "100%" });
  values.forEach((value, at) => {
    if (value == null || values[at - 1] == null) return;
    shape("line", { x1: across(at - 1), y1: down(values[at - 1]), x2: across(at), y2: down(value) });
  });
  frames.forEach((frame, at) => {
    const kind = tone(!failed(frame)) + (values[at] == null ? " unmeasured" : "");
    shape("circle", { class: kind, cx: across(at), cy: down(values[at]), r: failed(frame) ? 5 : 3 });
  });
}

function showMeasures(measures) {
  const rows = !measures ? [] : [
    ["Differing pixels", `${measures.differing_pixels} (${round(percent(measures))}%)`],
    ["Largest error", measures.max_abs_error],
    ["PSNR", measures.psnr_db == null ? "∞" : `${round(measures.psnr_db)} dB`],
    ["SSIM, RGB", measures.ssim_rgb?.toFixed(6)],
    ["SSIM, luma", measures.ssim_luma?.toFixed(6)],
    ["FLIP, mean", measures.flip_mean?.toFixed(6)],
    ["FLIP, largest", measures.flip_max?.toFixed(6)],
  ];
  const row = ([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value));
  $("measures").replaceChildren(...rows.filter(([, value]) => value != null).map(row));
}

async function showFrame(index) {
  const { frames } = current();
  const turn = ++state.turn;
  state.frame = Math.max(0, Math.min(frames.length - 1, index));
  const frame = frames[state.frame];
  $("stage").setAttribute("aria-busy", Boolean(frame));
  if (!frame) return;
  $("scrubber").value = state.frame;
  for (const end of ["x1", "x2"]) $("plot").querySelector(".cursor").setAttribute(end, across(state.frame));
  $("frame-name").textContent = frame.name;
  $("place").textContent = frames.length > 1 ? `${state.frame + 1} of ${frames.length}` : "";
  $("status").textContent = frame.status.replace("_", " ");
  $("status").className = tone(!failed(frame));
  list("frame-problems", frame.problems);
  showMeasures(frame.measures);
  const pictures = await load();
  // A quick scrub may have overtaken this frame.
  if (turn !== state.turn) return;
  state.pictures = pictures;
  showView();
  $("stage").setAttribute("aria-busy", false);
}

// Pictures on top of each other, from one corner and at one scale, in a box of the given size.
function stack(caption, pictures, { width, height }) {
  const layers = pictures.map((picture) => {
    const canvas = make("canvas", { width: picture.width, height: picture.height });
    canvas.getContext("2d").putImageData(picture.pixels, 0, 0);
    canvas.style.width = `${(100 * picture.width) / width}%`;
    return make("div", { className: "layer" }, canvas);
  });
  const box = make("div", { className: "stack" }, ...layers);
  box.style.aspectRatio = `${width} / ${height}`;
  box.style.maxWidth = `${(65 * width) / height}vh`;
  box.onpointermove = box.onpointerdown = (event) => {
    const bounds = box.getBoundingClientRect();
    const x = (event.clientX - bounds.left) / bounds.width;
    const y = (event.clientY - bounds.top) / bounds.height;
    const [left, top] = pictures[0].origin ?? [0, 0];
    state.point = [left + Math.floor(x * width), top + Math.floor(y * height)];
    if (event.buttons && box.classList.contains("slider")) wipe(100 * x);
    zoom();
  };
  return make("figure", {}, make("figcaption", {}, caption), box);
}

function wipe(share) {
  $("wipe").value = share;
  $("stage").style.setProperty("--wipe", `${share}%`);
}

function absence(side) {
  const frame = current().frames[state.frame];
  const error = state.pictures[side]?.error;
  if (error || failed(frame)) return error ?? `There is no ${side} picture.`;
  const equal = frame.measures?.differing_pixels === 0;
  return `${equal ? "Equal wherever compared" : "Within tolerance"}, so this picture was left out.`;
}

function showView() {
  clearInterval(state.blink);
  const { pictures } = state;
  const present = Object.keys(SIDES).map((side) => pictures?.[side]).filter((picture) => picture?.pixels);
  const usable = (view) => view === "side" || (present.length === 2 && (view !== "heat" || pictures.heat?.pixels));
  const view = usable(state.view) ? state.view : "side";
  for (const button of $("views").children) {
    button.disabled = !usable(button.value);
    button.setAttribute("aria-pressed", button.value === view);
  }
  $("wipe").hidden = view !== "slider";
  $("zoom").hidden = !present.length;
  const largest = (key) => Math.max(...present.map((picture) => picture[key]));
  const size = { width: largest("width"), height: largest("height") };
  const absent = (text) => make("p", { className: "absent" }, text);
  const show = (...figures) => $("stage").replaceChildren(...figures);

  if (!pictures) {
    const why = current().passed && state.frame ? "a passing case shows only its first frame" : "the page is at its size limit";
    show(absent(`The pictures of this frame were left out: ${why}.`));
  } else if (view === "side") {
    show(...Object.entries(SIDES).map(([side, title]) => {
      const picture = pictures[side];
      if (picture?.pixels) return stack(`${title}, ${picture.width}×${picture.height}`, [picture], size);
      return make("figure", {}, make("figcaption", {}, title), absent(absence(side)));
    }));
  } else if (view === "heat") {
    show(stack("Where the pictures differ", [pictures.heat], pictures.heat));
  } else {
    const figure = stack("Expected on the left, actual on the right", present, size);
    const [caption, box] = figure.children;
    box.classList.add(view);
    $("wipe").style.maxWidth = box.style.maxWidth;
    show(figure);
    if (view === "blink") {
      const swap = () => {
        box.lastChild.hidden = !box.lastChild.hidden;
        caption.textContent = box.lastChild.hidden ? SIDES.expected : SIDES.actual;
      };
      swap();
      state.blink = setInterval(swap, 500);
    }
  }
  zoom();
}

function pixel(picture, x, y) {
  if (!picture?.pixels || x < 0 || y < 0 || x >= picture.width || y >= picture.height) return null;
  const at = 4 * (y * picture.width + x);
  return [...picture.pixels.data.subarray(at, at + 4)];
}

// Until the pointer says otherwise, the zoom is most useful on the largest error.
function worstPoint() {
  const { expected, actual } = state.pictures ?? {};
  const { width = 0, height = 0 } = (expected?.pixels ? expected : actual) ?? {};
  let worst = [width >> 1, height >> 1];
  if (!actual?.pixels || !expected?.pixels || actual.width !== width) return worst;
  const [before, after] = [expected.pixels.data, actual.pixels.data];
  for (let at = 0, most = 0; at < before.length; at++) {
    const error = Math.abs(before[at] - after[at]);
    if (error > most) [most, worst] = [error, [(at >> 2) % width, Math.floor((at >> 2) / width)]];
  }
  return worst;
}

function zoom() {
  const CELL = 11;
  const [x, y] = state.point ?? worstPoint();
  $("pointer").textContent = `RGBA at ${x}, ${y}`;
  const sides = Object.keys(SIDES);
  const values = sides.map((side) => pixel(state.pictures?.[side], x, y)?.join(", "));
  sides.forEach((side, index) => {
    const canvas = $(`zoom-${side}`).querySelector("canvas");
    const output = $(`zoom-${side}`).querySelector("output");
    $(`zoom-${side}`).hidden = !state.pictures?.[side]?.pixels;
    output.textContent = values[index] ?? "outside";
    output.className = values.every(Boolean) && values[0] !== values[1] ? "failed" : "";
    const context = canvas.getContext("2d");
    const [columns, rows] = [canvas.width / CELL, canvas.height / CELL];
    const [left, top] = [columns >> 1, rows >> 1];
    context.clearRect(0, 0, canvas.width, canvas.height);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const found = pixel(state.pictures?.[side], x + column - left, y + row - top);
        if (!found) continue;
        context.fillStyle = `rgba(${found.slice(0, 3)},${found[3] / 255})`;
        context.fillRect(column * CELL, row * CELL, CELL, CELL);
      }
    }
    // Two colours, so that the mark shows on any picture.
    for (const [colour, out] of [["#000", 1.5], ["#fff", 0.5]]) {
      context.strokeStyle = colour;
      context.strokeRect(left * CELL - out, top * CELL - out, CELL + 2 * out, CELL + 2 * out);
    }
  });
}

function listen() {
  $("scrubber").oninput = (event) => showFrame(Number(event.target.value));
  $("wipe").oninput = (event) => wipe(event.target.value);
  $("plot").onclick = (event) => {
    const { left, width } = $("plot").getBoundingClientRect();
    showFrame(Math.round(((event.clientX - left) / width) * (current().frames.length - 1)));
  };
  for (const button of $("views").children) {
    button.onclick = () => {
      state.view = button.value;
      showView();
    };
  }
  document.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.target === $("wipe") || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    showFrame(state.frame + step);
  };
}

function start() {
  document.title = `warpkit: ${tone(report.passed)}`;
  $("verdict").textContent = $("verdict").className = tone(report.passed);
  $("counts").textContent = report.counts;
  $("next").hidden = !report.next_command;
  $("next").querySelector("code").textContent = report.next_command;
  $("left-out").hidden = !report.left_out;
  $("left-out").textContent = `Frames whose pictures were left out to keep this page small: ${report.left_out}.`;
  list("run-problems", report.problems);
  report.cases.forEach(({ name, passed, frames }, index) => {
    const failures = frames.filter(failed).length;
    const verdict = passed ? "✓ passed" : `✗ ${failures ? `${failures} of ${frames.length} ` : ""}failed`;
    const properties = { className: tone(passed), onclick: () => showCase(index) };
    $("cases").append(make("button", properties, name, make("small", {}, verdict)));
  });
  if (!report.cases.length) return;
  document.querySelector("main").hidden = false;
  listen();
  wipe(50);
  showCase(0);
}

start();
