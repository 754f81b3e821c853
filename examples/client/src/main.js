// The page: a button that plays one teleport in real time.
import { loadClient } from "./client.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
const status = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

async function main() {
  const { sheet, renderer, sounds, draw, beginTeleport } = await loadClient(canvas);
  const lastTick = sheet.ticks.length - 1;
  // The cue sheet holds for any size that has the same shape as its own.
  const [width] = sheet.size;
  renderer.setPixelRatio((canvas.clientWidth * devicePixelRatio) / width);

  function rest() {
    status.value = "Press the button to travel, with sound.";
    button.disabled = false;
  }

  button.addEventListener("click", async () => {
    button.disabled = true;
    await sounds.unmute();
    const teleport = beginTeleport();
    const start = performance.now();
    for (let tick = 0; tick < lastTick; await new Promise(requestAnimationFrame)) {
      const seconds = (performance.now() - start) / 1000;
      tick = Math.min(Math.floor(seconds * sheet.tick_rate), lastTick);
      teleport.advanceTo(tick);
      status.value = `Tick ${tick}: ${sheet.ticks[tick].state}`;
    }
    rest();
  });

  // The last tick shows the world without any zoom.
  draw(lastTick);
  rest();
}

main().catch((error) => {
  status.value = error.message;
  throw error;
});
