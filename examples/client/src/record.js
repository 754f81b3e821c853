// Plays one teleport tick by tick, without a clock, for tools/dump.js.
import { loadClient } from "./client.js";

/**
 * @param {(tick: number, png: string) => Promise<void>} saveFrame Takes a PNG in base64.
 * @returns {Promise<object[]>} The lines of the trace.
 */
export async function record(saveFrame) {
  const canvas = document.createElement("canvas");
  const { sheet, beginTeleport } = await loadClient(canvas);
  const teleport = beginTeleport();
  for (const { tick, frame } of sheet.ticks) {
    teleport.advanceTo(tick);
    if (frame !== undefined) await saveFrame(tick, canvas.toDataURL().split(",")[1]);
  }
  return [{ version: 1, tick_rate: sheet.tick_rate }, ...teleport.trace];
}
