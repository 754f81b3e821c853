// Loads a frame's pictures, from the page or from the files beside it.
import { state, stored } from "./data.js";
import { contextOf, make } from "./dom.js";

/**
 * @import { Size, Stored, StoredFrame } from "./data.js"
 *
 * `source` is the best that can be drawn. `values` are the pixels that can be read, which may be only a part.
 * @typedef {Size & { source: HTMLCanvasElement | HTMLImageElement, reduced: boolean,
 *   values?: { left: number, top: number, pixels: ImageData } }} Picture
 * @typedef {{ facts: StoredFrame | null, expected?: Picture, actual?: Picture, heat?: Picture,
 *   heatPreview?: HTMLImageElement, leftOut?: Picture }} Pictures
 */

/** @param {string} src @returns {Promise<HTMLImageElement | undefined>} */
function fetchImage(src) {
  return new Promise((resolve) => {
    const image = make("img", { onload: () => resolve(image), onerror: () => resolve(undefined), src });
  });
}

/** @param {HTMLImageElement | HTMLCanvasElement} image @param {Size} size @param {number} top */
export function readPixels(image, { width, height }, top = 0) {
  const context = contextOf(make("canvas", { width, height }));
  context.drawImage(image, 0, -top);
  return context.getImageData(0, 0, width, height);
}

/** @param {ImageData} pixels */
export function canvasOf(pixels) {
  const canvas = make("canvas", { width: pixels.width, height: pixels.height });
  contextOf(canvas).putImageData(pixels, 0, 0);
  return canvas;
}

/**
 * Alpha may come below the colours, since a canvas would round the colours of translucent pixels.
 * @param {Size & { png?: string }} picture
 */
async function decode(picture) {
  const image = await fetchImage(`data:image/png;base64,${picture.png}`);
  if (!image) return undefined;
  const pixels = readPixels(image, picture);
  if (image.height > picture.height) {
    const alpha = readPixels(image, picture, picture.height).data;
    for (let at = 0; at < alpha.length; at += 4) pixels.data[at + 3] = alpha[at];
  }
  return pixels;
}

/** @param {Stored | null | undefined} picture @returns {Promise<Picture | undefined>} */
async function loadPicture(picture) {
  if (!picture || picture.error) return undefined;
  const { width, height, file, preview, patch } = picture;
  if (!preview) {
    const pixels = await decode(picture);
    return pixels && { width, height, source: canvasOf(pixels), reduced: false, values: { left: 0, top: 0, pixels } };
  }
  const whole = file ? await fetchImage(file) : undefined;
  const source = whole ?? (await fetchImage(preview));
  if (!source) return undefined;
  if (whole && picture.opaque) {
    try {
      return { width, height, source, reduced: false, values: { left: 0, top: 0, pixels: readPixels(whole, picture) } };
    } catch {
      // The browser allows this only if the page came from a server. The patch has to do.
    }
  }
  const pixels = patch && (await decode(patch));
  return { width, height, source, reduced: !whole, values: pixels && { left: patch.left, top: patch.top, pixels } };
}

/** @param {number} frame @returns {StoredFrame | null} */
export const factsOf = (frame) => stored(`pictures-${state.case}-${frame}`);

/** @returns {Promise<Pictures>} */
export async function loadPictures() {
  const facts = factsOf(state.frame);
  const size = facts?.heat ?? (facts?.expected?.width ? facts.expected : facts?.actual);
  const mask = stored(`left-out-${state.case}-${size?.width}x${size?.height}`);
  const [expected, actual, heat, leftOut] = await Promise.all(
    [facts?.expected, facts?.actual, facts?.heat, mask].map(loadPicture),
  );
  const heatPreview = facts?.heat?.preview ? await fetchImage(facts.heat.preview) : undefined;
  return { facts, expected, actual, heat, heatPreview, leftOut };
}

/** The red, green, blue and alpha at a point, if they are known. @param {Picture | undefined} picture @param {number} x @param {number} y */
export function valueAt(picture, x, y) {
  if (!picture?.values) return undefined;
  const { left, top, pixels } = picture.values;
  const [column, row] = [x - left, y - top];
  if (column < 0 || row < 0 || column >= pixels.width || row >= pixels.height) return undefined;
  const at = 4 * (row * pixels.width + column);
  return [...pixels.data.subarray(at, at + 4)];
}
