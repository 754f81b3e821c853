// Moves the camera of a model, a dungeon or land. A camera is nothing but parameters of the view.
import { box, button, clamp, make, round } from "./dom.js";
import { listenToGestures } from "./gestures.js";

const DEGREES_PER_PIXEL = 0.4;
/** On the ground the whole view turns, so the same speed would be dizzying. */
const GROUND_DEGREES_PER_PIXEL = 0.12;
const PIXELS_PER_KEY = 12.5;

/**
 * Returns the bar that goes under the picture.
 * @param {import("./stage.js").Stage} stage @param {import("./view.js").View} view
 * @param {import("./api.js").Parameter[]} parameters
 */
export function orbit(stage, view, parameters) {
  /** @param {string} name */
  const declared = (name) => parameters.find((parameter) => parameter.name === name);
  const turn = declared("yaw") ? "yaw" : "heading";
  const isBlock = /^land:(0x)?[0-9a-f]+(\+\d+)?$/i.test(view.asset) || !view.asset.startsWith("land:");
  const landView = () => view.get("view") || declared("view")?.default || (isBlock ? "overview" : "ground");
  const isOnGround = () => turn === "heading" && landView() === "ground";

  /** @param {string} name */
  const current = (name) => {
    const automatic = name === "pitch" && !isOnGround() ? 30 : 0;
    return Number(view.get(name) || declared(name)?.default || automatic);
  };
  /** @param {string} name @param {number} value */
  const limited = (name, value) => clamp(value, declared(name)?.low ?? value, declared(name)?.high ?? value);

  /** @param {number} right @param {number} down */
  function drag(right, down) {
    if (turn === "heading" && landView() === "map") return;
    // In each case the thing that was grabbed follows the pointer.
    const speed = isOnGround() ? -GROUND_DEGREES_PER_PIXEL : DEGREES_PER_PIXEL;
    const angle = current(turn) + (turn === "yaw" ? -right : right) * speed;
    const lowest = turn === "yaw" ? -180 : 0;
    view.set({
      [turn]: round(angle - 360 * Math.floor((angle - lowest) / 360), 2),
      pitch: round(limited("pitch", current("pitch") + down * speed), 2),
    });
  }

  /** @param {number} factor */
  function zoom(factor) {
    if (isOnGround()) view.set({ fov: round(clamp(current("fov") / factor, 5, 120), 1) });
    else view.set({ zoom: round(limited("zoom", current("zoom") * factor)) });
  }

  const reset = () => view.set({ [turn]: "", pitch: "", zoom: "", fov: "", eye: "", target: "" });
  listenToGestures(stage.port, { drag, zoom, reset, arrow: (x, y) => drag(x * PIXELS_PER_KEY, y * PIXELS_PER_KEY) });
  stage.takeKeys("The picture. The arrow keys turn it, plus and minus zoom, and 0 resets the camera.");
  const hint = make(
    "p",
    { className: "dim" },
    "Drag or use the arrow keys to turn. Scroll, pinch or press + and − to zoom.",
  );
  return box("bar", hint, button("Reset camera", reset));
}
