// Small helpers for the document. Names come from users' files, so they are only ever set as text.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Children that are false or absent are left out, so that a caller can write `condition && child`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/** @param {string} className @param {Child[]} children */
export const box = (className, ...children) => make("div", { className }, ...children);

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) =>
  make("section", { ariaLabel: title }, make("h2", {}, title), ...children);

/** @param {string} text @param {() => void} onclick @param {Partial<HTMLButtonElement>} more */
export const button = (text, onclick, more = {}) => make("button", { type: "button", onclick, ...more }, text);

/** @param {string} text @param {HTMLElement} control */
export function labelled(text, control) {
  control.ariaLabel ??= text;
  return make("label", { className: "labelled" }, make("span", {}, text), control);
}

/**
 * A drop-down list. A value that is not among the options, as an address may hold, is added to them.
 * @param {string[][]} options Each is a value and its text.
 * @param {string} value
 * @param {(value: string) => void} choose
 */
export function menu(options, value, choose) {
  const select = document.createElement("select");
  select.onchange = () => choose(select.value);
  for (const [option, text] of options) select.add(new Option(text ?? option, option));
  selectValue(select, value);
  return select;
}

/** @param {HTMLSelectElement} select @param {string} value */
export function selectValue(select, value) {
  select.value = value;
  if (select.selectedIndex < 0) select.add(new Option(value, value, false, true));
}

/** @param {number} low @param {number} high @param {number} step @param {(value: number) => void} move */
export function slider(low, high, step, move) {
  const input = make("input", { type: "range", min: String(low), max: String(high), step: String(step) });
  input.oninput = () => move(input.valueAsNumber);
  return input;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const problem = (error) => make("p", { className: "problem", role: "alert" }, messageOf(error));

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {number} value */
export const round = (value, decimals = 3) => String(Number(value.toFixed(decimals)));

/** @param {number} value */
export const count = (value) => value.toLocaleString("en");

/**
 * Returns a function that runs `work` once it has not been called for a while, unless the page has been left.
 * @param {number} milliseconds @param {AbortSignal} signal @param {() => void} work
 */
export function afterPause(milliseconds, signal, work) {
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  return () => {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(work, milliseconds);
  };
}
