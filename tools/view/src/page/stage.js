// Shows the server's picture of a view. One request is in flight at a time, and the next one asks for the newest
// state, so the picture keeps up with the pointer and an older answer can never replace a newer one.
import { request } from "./api.js";
import { box, make, messageOf } from "./dom.js";

/** @typedef {{query: string, url: string, notes: string[], width: number, height: number}} Picture */

export class Stage {
  image = make("img", { id: "picture", draggable: false });
  /** Has the picture's shape, and holds whatever lies over it. */
  frame = box("frame", this.image);
  port = make("div", { className: "port" }, this.frame);
  #problem = make("p", { className: "problem", role: "alert" });
  element = make("div", { id: "stage" }, this.port, this.#problem);
  /** @type {Picture | null} */
  picture = null;
  /** @type {((picture: Picture) => void)[]} */
  #watchers = [];
  #asked = "";
  #isDrawing = false;
  #view;

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.#view = view;
    this.image.alt = `A picture of ${view.asset}`;
    this.frame.hidden = true;
    view.watch(() => this.#catchUp());
    view.signal.addEventListener("abort", () => URL.revokeObjectURL(this.image.src));
  }

  /** Calls `watcher` with each picture that comes on screen. @param {(picture: Picture) => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
    if (this.picture) watcher(this.picture);
  }

  /** Makes the stage a control for the keyboard. @param {string} instructions */
  takeKeys(instructions) {
    Object.assign(this.port, { tabIndex: 0, role: "application", ariaLabel: instructions });
  }

  /** Where a pointer is, from 0 to 1 across and down the picture. @param {{clientX: number, clientY: number}} pointer */
  locate({ clientX, clientY }) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (clientY - top) / height];
    return { x, y, isInside: x >= 0 && x < 1 && y >= 0 && y < 1 };
  }

  async #catchUp() {
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    while (this.#asked !== this.#view.query() && !this.#view.signal.aborted) {
      this.element.ariaBusy = "true";
      this.#asked = this.#view.query();
      try {
        await this.#draw(this.#asked);
        this.#problem.textContent = "";
      } catch (error) {
        this.#problem.textContent = messageOf(error);
      }
    }
    this.#isDrawing = false;
    this.element.ariaBusy = "false";
  }

  /** @param {string} query */
  async #draw(query) {
    const response = await request("picture", query, this.#view.signal);
    const url = URL.createObjectURL(await response.blob());
    const before = this.image.src;
    // The browser goes on showing the old picture until the new one has loaded.
    await new Promise((resolve, reject) => {
      this.image.onload = resolve;
      this.image.onerror = () => reject(new Error("The browser cannot show this picture."));
      this.image.src = url;
    }).finally(() => URL.revokeObjectURL(before));
    const { naturalWidth: width, naturalHeight: height } = this.image;
    this.element.style.setProperty("--width", String(width));
    this.element.style.setProperty("--height", String(height));
    this.frame.hidden = false;
    const notes = new URLSearchParams(response.headers.get("x-warpkit-notes") ?? "").getAll("note");
    this.picture = { query, url, notes, width, height };
    for (const watcher of this.#watchers) watcher(this.picture);
  }
}
