// What html.rs wrote into the page, and where the reader is in it.

/**
 * @typedef {[number, number]} Point
 * @typedef {{ width: number, height: number }} Size
 * @typedef {{ compared_pixels: number, differing_pixels: number, max_abs_error: number, psnr_db: number | null,
 *   ssim_rgb?: number, ssim_luma?: number, flip_mean?: number, flip_max?: number }} Measures
 * @typedef {{ name: string, status: string, measures: Measures | null, problems: string[] }} Frame
 * @typedef {{ name: string, unit: string, limit: number, at_least: boolean, values: (number | null)[] }} Trend
 * @typedef {{ name: string, passed: boolean, description: string | null, problems: string[], notes: string[],
 *   frames: Frame[], trends: Trend[], worst: number }} Case
 * @typedef {{ passed: boolean, counts: string, problems: string[], notes: string[], next_command: string | null,
 *   cases: Case[] }} Report
 *
 * A picture is stored whole (`png`), or as a `preview` that may have a `file` beside the page, or as an `error`.
 * @typedef {Size & { png?: string, preview?: string, file?: string, opaque?: boolean, error?: string,
 *   patch?: Size & { left: number, top: number, png: string } }} Stored
 * @typedef {{ expected?: Stored, actual?: Stored, heat?: Stored, flip?: boolean, worst?: Point | null,
 *   outlines?: number[][] }} StoredFrame
 */

/** @param {string} id */
export const stored = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

/** @type {Report} */
export const report = stored("report");

export const SIDES = /** @type {const} */ (["expected", "actual"]);
export const VIEWS = ["side", "slider", "blink", "heat"];

export const state = {
  case: 0,
  frame: 0,
  trend: 0,
  view: "side",
  /** Whether one pixel of a picture is one pixel of the page. */
  oneToOne: false,
  /** @type {Point | null} */
  pinned: null,
  /** @type {Point | null} */
  hovered: null,
};

export const currentCase = () => report.cases[state.case];
export const currentFrame = () => currentCase().frames[state.frame];

/** @param {Frame} frame */
export const failed = (frame) => frame.status !== "passed";

/** @param {boolean} passed */
export const tone = (passed) => (passed ? "passed" : "failed");

/** @type {Record<string, string>} */
const KINDS = { size_differs: "wrong size", new: "new", orphaned: "missing", error: "not compared" };

/** @param {Frame} frame */
export const kindOf = (frame) => KINDS[frame.status] ?? frame.status;
