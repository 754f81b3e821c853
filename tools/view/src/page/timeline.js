// Plays and scrubs through time, with the cues of an effect or a script marked along the way.
import { ask } from "./api.js";
import { afterPause, box, button, make, round, slider } from "./dom.js";

/** These parameters change neither the length nor the cues, and they change many times a second. */
const PASSING = ["time", "yaw", "pitch", "zoom", "heading", "fov"];

export class Timeline {
  #seconds = 0;
  #frame = 0;
  #isPlaying = false;
  /** @type {import("./api.js").Cues["events"]} */
  #events = [];
  #play = button("Play", () => (this.#isPlaying ? this.pause() : this.play()), { className: "primary play" });
  #scrubber = slider(0, 1, 0.01, (time) => this.#seek(time));
  #time = make("input", { type: "number", min: "0", step: "any", ariaLabel: "Time in seconds" });
  #length = make("span", { className: "dim" });
  #marks = box("marks");
  #cue = make("p", { className: "cue dim" });
  element = box("timeline", this.#play, box("track", this.#scrubber, this.#marks), this.#time, this.#length, this.#cue);
  #view;

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.#view = view;
    this.element.hidden = true;
    this.#scrubber.ariaLabel = "Time";
    this.#time.onfocus = () => this.pause();
    this.#time.onchange = () => {
      if (this.#time.reportValidity()) this.#seek(Number(this.#time.value));
    };
    view.signal.addEventListener("abort", () => this.pause());
    const measureSoon = afterPause(50, view.signal, () => this.#measure());
    let measured = "";
    view.watch(() => {
      this.#showTime();
      if (measured === view.query(PASSING)) return;
      measured = view.query(PASSING);
      measureSoon();
    });
  }

  get #now() {
    return Number(this.#view.get("time")) || 0;
  }

  /** Follows the clock, so that slow drawing skips frames and does not slow the motion down. */
  play() {
    this.pause();
    this.#isPlaying = true;
    this.#play.textContent = "Pause";
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      const time = this.#now + (now - before) / 1000;
      before = now;
      if (this.#seconds > 0) this.#view.set({ time: round(time % this.#seconds) });
      this.#frame = requestAnimationFrame(advance);
    };
    this.#frame = requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#isPlaying = false;
    this.#play.textContent = "Play";
  }

  /** @param {number} time */
  #seek(time) {
    this.pause();
    this.#view.set({ time: time > 0 ? round(time, 6) : "" });
  }

  #showTime() {
    this.#scrubber.value = String(this.#now);
    this.#time.value = round(this.#now);
    const latest = this.#events.findLast(({ time }) => time <= this.#now + 1e-6);
    const labels = this.#events.filter(({ time }) => time === latest?.time).map(({ label }) => label);
    this.#cue.textContent = latest ? `${round(latest.time, 2)} s: ${labels.join(", ")}` : "";
  }

  async #measure() {
    const { signal } = this.#view;
    const query = this.#view.query(PASSING);
    // A view that the server refuses is explained on the stage, so the timeline only stays as it is.
    const answers = await Promise.all([ask("controls", query, signal), ask("cues", query, signal)]).catch(() => null);
    if (!answers || query !== this.#view.query(PASSING)) return;
    const [{ seconds }, { duration, events }] = answers;
    this.#seconds = seconds || duration || 0;
    this.#events = events;
    this.element.hidden = this.#seconds === 0;
    if (this.element.hidden) this.pause();
    this.element.classList.toggle("cued", events.length > 0);
    this.#scrubber.max = String(this.#seconds);
    this.#length.textContent = `of ${round(this.#seconds, 2)} s`;
    const moments = new Set(events.map(({ time }) => time).filter((time) => time <= this.#seconds));
    this.#marks.replaceChildren(...[...moments].map((time) => this.#mark(time)));
    this.#showTime();
  }

  /** @param {number} time */
  #mark(time) {
    const labels = this.#events.filter((event) => event.time === time).map(({ label }) => label);
    const title = `${round(time, 2)} s: ${labels.join(", ")}`;
    const mark = button("", () => this.#seek(time), { title, ariaLabel: title });
    mark.style.left = `${(100 * time) / this.#seconds}%`;
    return mark;
  }
}
