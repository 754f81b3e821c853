// A control for each parameter, made from its declaration.
import { box, button, clamp, make, menu, round, selectValue, slider } from "./dom.js";

/** @typedef {import("./api.js").Parameter} Parameter */
/**
 * `input` is the element that the label names, and `extra` goes beside it.
 * @typedef {{input: HTMLElement, extra?: HTMLElement, show: (value: string) => void}} Editor
 * @typedef {(value: string) => void} Change
 */

/** The widest range that a slider covers whole, unless it is an angle's. */
const WIDEST_RANGE = 32;

/**
 * Declared ranges say what is allowed, which is often far more than is useful. The field takes the rest.
 * @param {Parameter} parameter
 */
function sliderRange({ name, kind, low, high, help, default: usual }) {
  if (name === "heading" || name.endsWith("_heading")) return [0, 360];
  if (help.includes("degrees") || name === "fov") return [Math.max(low, -180), Math.min(high, 180)];
  if (high - low <= WIDEST_RANGE) return [low, high];
  if (kind === "whole" || usual === "") return null;
  const reach = Math.max(4, 3 * Math.abs(Number(usual)));
  return [Math.max(low, Math.floor(Number(usual) - reach)), Math.min(high, Math.ceil(Number(usual) + reach))];
}

/** Leaves a field alone while the user types in it. @param {HTMLInputElement} input @param {string} value */
function showInField(input, value) {
  if (!input.matches(":focus") || input.dataset.typed === undefined) input.value = value;
}

/** @param {Partial<HTMLInputElement>} properties @param {Change} change */
function field(properties, change) {
  const input = make("input", { type: "text", autocomplete: "off", spellcheck: false, ...properties });
  input.oninput = () => {
    input.dataset.typed = "";
  };
  input.onchange = () => {
    delete input.dataset.typed;
    if (input.reportValidity()) change(input.value);
  };
  return input;
}

/** @param {Parameter} parameter @param {Change} change @returns {Editor} */
function numberEditor(parameter, change) {
  const isWhole = parameter.kind === "whole";
  const limits = { min: String(parameter.low), max: String(parameter.high), step: isWhole ? "1" : "any" };
  const input = field({ type: "number", placeholder: "auto", ...limits }, change);
  const range = sliderRange(parameter);
  if (!range) return { input, show: (value) => showInField(input, value) };
  const [low, high] = range;
  const step = isWhole ? 1 : 10 ** Math.floor(Math.log10((high - low) / 100));
  const extra = slider(Math.ceil(low / step) * step, high, step, (value) => change(round(clamp(value, low, high), 6)));
  extra.ariaLabel = `${parameter.name} slider`;
  const show = (/** @type {string} */ value) => {
    showInField(input, value);
    extra.value = value || "0";
  };
  return { input, extra, show };
}

/** @param {Parameter} parameter @param {Change} change @returns {Editor} */
function textEditor({ name, kind, low, high, default: usual }, change) {
  const input = field({ placeholder: usual || (kind === "triple" ? "auto, or three numbers" : "auto") }, change);
  if (name === "player") input.setAttribute("list", "characters");
  if (name === "text") input.addEventListener("input", () => change(input.value));
  if (kind !== "triple" || low !== 0 || high !== 1) return { input, show: (value) => showInField(input, value) };

  const extra = make("input", { type: "color", ariaLabel: `${name} picker` });
  extra.oninput = () => {
    const channels = [1, 3, 5].map((start) => Number.parseInt(extra.value.slice(start, start + 2), 16));
    change(channels.map((channel) => round(channel / 255)).join(","));
  };
  const show = (/** @type {string} */ value) => {
    showInField(input, value);
    const channels = [0, 1, 2].map((index) => Math.round(255 * clamp(Number(value.split(",")[index]) || 0, 0, 1)));
    extra.value = `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
  };
  return { input, extra, show };
}

/** @param {Parameter} parameter @param {Change} change @returns {Editor} */
function choiceEditor({ name, kind, words, default: usual }, change) {
  if (kind === "switch" && usual !== "") {
    const input = make("input", { type: "checkbox", role: "switch" });
    input.onchange = () => change(input.checked ? "on" : "off");
    return { input, show: (value) => Object.assign(input, { checked: value === "on" }) };
  }
  if (name === "channel") {
    const buttons = words.map((word) => button(word, () => change(word), { value: word }));
    const show = (/** @type {string} */ value) => {
      for (const choice of buttons) choice.ariaPressed = String(choice.value === value);
    };
    return { input: make("div", { className: "choices", role: "group", ariaLabel: name }, ...buttons), show };
  }
  const options = (kind === "switch" ? ["on", "off"] : words).map((word) => [word]);
  const input = menu(usual === "" ? [["", "automatic"], ...options] : options, usual, change);
  return { input, show: (value) => selectValue(input, value) };
}

const EDITORS = {
  number: numberEditor,
  whole: numberEditor,
  triple: textEditor,
  text: textEditor,
  switch: choiceEditor,
  choice: choiceEditor,
};

/**
 * @param {Parameter} parameter @param {import("./view.js").View} view
 * @param {() => string} read @param {Change} write
 */
function control(parameter, view, read, write) {
  const { name, kind, help, default: usual } = parameter;
  const { input, extra, show } = EDITORS[kind](parameter, (value) => write(value === usual ? "" : value));
  input.id = `set-${name}`;
  input.setAttribute("aria-describedby", `help-${name}`);
  const undo = () => {
    write("");
    input.focus();
  };
  const reset = button("Reset", undo, { className: "reset", ariaLabel: `Reset ${name}` });
  const sentence = `${help.charAt(0).toUpperCase()}${help.slice(1)}.`;
  const row = box(
    `parameter ${kind}`,
    box("name", make("label", { htmlFor: input.id }, name), reset),
    box("editor", extra, input),
    make("small", { id: `help-${name}` }, sentence),
  );
  /** @type {string | null} */
  let shown = null;
  view.watch(() => {
    if (read() === shown) return;
    shown = read();
    reset.hidden = shown === "";
    show(shown || usual);
  });
  return row;
}

/** @param {Parameter} parameter @param {import("./view.js").View} view */
export function parameterControl(parameter, view) {
  const { name } = parameter;
  return control(
    parameter,
    view,
    () => view.get(name),
    (value) => view.set({ [name]: value }),
  );
}

/**
 * A field for a key of the view that is not a parameter.
 * @param {string} name @param {string} help @param {import("./view.js").View} view
 */
export function optionControl(name, help, view) {
  /** @type {Parameter} */
  const parameter = { name, help, kind: "text", low: 0, high: 0, words: [], default: "" };
  const row = control(
    parameter,
    view,
    () => view.option(name),
    (value) => view.setOption(name, value.trim()),
  );
  row.querySelector("input")?.setAttribute("placeholder", "none");
  return row;
}
