// Scrolls through content of any height, although browsers limit the height of an element.
import { afterPause, box, clamp } from "./dom.js";

const TALLEST = 4_000_000;
/** Within this distance of either end the scroll bar is true to scale, so that the ends are reached smoothly. */
const END = 100_000;

/**
 * Converts a position along one length to the same place along another.
 * @param {number} position @param {number} from @param {number} to
 */
function convert(position, from, to) {
  if (from === to || position <= END) return position;
  if (position >= from - END) return to - (from - position);
  return END + ((position - END) * (to - 2 * END)) / (from - 2 * END);
}

/** A small scroll moves the content by as many pixels, and dragging the bar jumps in proportion. */
export class Scroller {
  /** How far down the content the top of the window is. */
  offset = 0;
  content = box("cards");
  element = box("scroller", this.content);
  #height = 0;
  #top = 0;

  /** @param {() => void} moved @param {AbortSignal} signal */
  constructor(moved, signal) {
    this.moved = moved;
    const alignBar = afterPause(200, signal, () => {
      if (this.#height > TALLEST) this.moveTo(this.offset);
    });
    this.element.onscroll = () => {
      const top = this.element.scrollTop;
      const step = top - this.#top;
      if (step === 0) return;
      const isSmall = Math.abs(step) <= 2 * this.element.clientHeight && top > 0 && top < this.#barRange - 1;
      this.offset = clamp(isSmall ? this.offset + step : convert(top, this.#barRange, this.#range), 0, this.#range);
      this.#top = top;
      moved();
      alignBar();
    };
  }

  get #range() {
    return Math.max(0, this.#height - this.element.clientHeight);
  }

  get #barRange() {
    return Math.max(0, Math.min(this.#height, TALLEST) - this.element.clientHeight);
  }

  /** @param {number} height */
  setHeight(height) {
    this.#height = height;
    this.content.style.height = `${Math.min(height, TALLEST)}px`;
  }

  /** @param {number} offset */
  moveTo(offset) {
    this.offset = clamp(offset, 0, this.#range);
    this.element.scrollTop = convert(this.offset, this.#range, this.#barRange);
    this.#top = this.element.scrollTop;
    this.moved();
  }

  /** Where to put something within `content` that is `y` down the whole height. @param {number} y */
  place(y) {
    return Math.round(y - this.offset + this.#top);
  }
}
