// The world map: a click, or the keyboard's cursor and Enter, opens that place.
import { assetAddress, go } from "./address.js";
import { ask } from "./api.js";
import { afterPause, box, clamp, make, messageOf } from "./dom.js";
import { magnifier } from "./magnifier.js";

const HINT = "Click a place to go there, or use the arrow keys and Enter.";
const PIXELS_PER_KEY = 8;

/**
 * Returns the bar that goes under the picture.
 * @param {import("./stage.js").Stage} stage @param {import("./view.js").View} view
 */
export function worldMap(stage, view) {
  const cursor = box("cursor");
  const status = make("p", { className: "dim", role: "status" }, HINT);
  let spot = { x: 0.5, y: 0.5 };
  const placeAtSpot = () => ask("place", { asset: view.asset, x: String(spot.x), y: String(spot.y) }, view.signal);

  const describeSpot = afterPause(80, view.signal, async () => {
    const asked = spot;
    const text = await placeAtSpot().then(({ coordinates }) => coordinates, messageOf);
    if (asked === spot) status.textContent = text;
  });

  /** @param {{x: number, y: number}} to */
  function moveTo({ x, y }) {
    spot = { x: clamp(x, 0, 0.9999), y: clamp(y, 0, 0.9999) };
    cursor.style.left = `${spot.x * 100}%`;
    cursor.style.top = `${spot.y * 100}%`;
    describeSpot();
  }

  async function open() {
    try {
      go(assetAddress((await placeAtSpot()).asset));
    } catch (error) {
      status.textContent = messageOf(error);
    }
  }

  const bar = magnifier(stage, view, status, {
    tap(pointer) {
      const at = stage.locate(pointer);
      if (!at.isInside) return;
      moveTo(at);
      open();
    },
    arrow(right, down) {
      const { offsetWidth, offsetHeight } = stage.frame;
      moveTo({
        x: spot.x + (right * PIXELS_PER_KEY) / offsetWidth,
        y: spot.y + (down * PIXELS_PER_KEY) / offsetHeight,
      });
      cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    },
  });
  stage.frame.append(cursor);
  stage.element.classList.add("map");
  stage.takeKeys("The world map. The arrow keys move a cursor, Enter opens that place, and plus and minus zoom.");
  stage.port.addEventListener("keydown", (event) => {
    if (event.key === "Enter") open();
  });
  stage.port.addEventListener("pointermove", (event) => {
    const at = stage.locate(event);
    if (at.isInside) moveTo(at);
  });
  return bar;
}
