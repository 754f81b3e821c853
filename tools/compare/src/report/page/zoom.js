// The magnified pixels around one point, and their values.
import { SIDES, state } from "./data.js";
import { $, clamp, contextOf, press, share } from "./dom.js";
import { valueAt } from "./pictures.js";

/**
 * @import { Point } from "./data.js"
 * @import { Picture, Pictures } from "./pictures.js"
 */

const CELL = 11;

/** The size of a box that holds both pictures. @param {Pictures} pictures */
export function extent({ expected, actual }) {
  return {
    width: Math.max(1, expected?.width ?? 0, actual?.width ?? 0),
    height: Math.max(1, expected?.height ?? 0, actual?.height ?? 0),
  };
}

/** Where no pixel differs, this is the middle, or else the first pixel that was compared. @param {Pictures} pictures @returns {Point} */
function restingPoint(pictures) {
  const { width, height } = extent(pictures);
  const mask = pictures.leftOut?.values?.pixels.data;
  if (!mask || !valueAt(pictures.leftOut, width >> 1, height >> 1)?.[3]) return [width >> 1, height >> 1];
  const first = mask.indexOf(0) >> 2;
  return [first % width, Math.floor(first / width)];
}

/** @param {Pictures} pictures @returns {Point} */
export function zoomPoint(pictures) {
  const { width, height } = extent(pictures);
  const [x, y] = state.pinned ?? state.hovered ?? pictures.facts?.worst ?? restingPoint(pictures);
  if (!pictures.expected && !pictures.actual) return [x, y];
  return [clamp(x, 0, width - 1), clamp(y, 0, height - 1)];
}

/** @param {HTMLCanvasElement} canvas @param {Picture | undefined} picture @param {Picture | undefined} leftOut @param {Point} point */
function magnify(canvas, picture, leftOut, [x, y]) {
  const context = contextOf(canvas);
  context.clearRect(0, 0, canvas.width, canvas.height);
  if (!picture) return;
  const [columns, rows] = [canvas.width / CELL, canvas.height / CELL];
  const [left, top] = [x - (columns >> 1), y - (rows >> 1)];
  context.imageSmoothingEnabled = false;
  context.drawImage(picture.source, -left * CELL, -top * CELL, picture.width * CELL, picture.height * CELL);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [cellLeft, cellTop] = [column * CELL, row * CELL];
      // A preview is blurred, so the true values are painted over it where they are known.
      const value = picture.reduced && valueAt(picture, left + column, top + row);
      if (value) {
        context.clearRect(cellLeft, cellTop, CELL, CELL);
        context.fillStyle = `rgba(${value.slice(0, 3)},${value[3] / 255})`;
        context.fillRect(cellLeft, cellTop, CELL, CELL);
      }
      if (valueAt(leftOut, left + column, top + row)?.[3]) {
        context.fillStyle = "#0009";
        context.fillRect(cellLeft, cellTop, CELL, CELL);
        context.strokeStyle = "#fff9";
        context.stroke(new Path2D(`M${cellLeft} ${cellTop + CELL}l${CELL} ${-CELL}`));
      }
    }
  }
  // Two colours, so that the mark shows on any picture.
  for (const [colour, out] of Object.entries({ black: 1.5, white: 0.5 })) {
    context.strokeStyle = colour;
    context.strokeRect((x - left) * CELL - out, (y - top) * CELL - out, CELL + 2 * out, CELL + 2 * out);
  }
}

/** @param {Pictures} pictures */
export function drawZoom(pictures) {
  const [x, y] = zoomPoint(pictures);
  const { width, height } = extent(pictures);
  const leftOut = Boolean(valueAt(pictures.leftOut, x, y)?.[3]);
  $("pointer").textContent = `${leftOut ? "Left out:" : "RGBA at"} ${x}, ${y}`;
  press($("pin"), Boolean(state.pinned));
  $("stage").classList.toggle("pinned", Boolean(state.pinned));
  $("stage").style.setProperty("--x", share(x + 0.5, width));
  $("stage").style.setProperty("--y", share(y + 0.5, height));
  const values = SIDES.map((side) => valueAt(pictures[side], x, y)?.join(", "));
  const differ = !leftOut && values.every(Boolean) && values[0] !== values[1];
  for (const [index, side] of SIDES.entries()) {
    const picture = pictures[side];
    const inside = picture && x < picture.width && y < picture.height;
    $(`value-${side}`).textContent = values[index] ?? (inside ? "not in the page" : "no pixel");
    $(`value-${side}`).className = differ ? "failed" : "";
    magnify(/** @type {HTMLCanvasElement} */ ($(`zoom-${side}`)), picture, pictures.leftOut, [x, y]);
  }
}
