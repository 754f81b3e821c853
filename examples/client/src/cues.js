// The cue sheet that `warpkit build` wrote. Every number of the teleport comes from it or from the GLB.

/**
 * These types come from warpkit's npm package. The portal's sheet always has a light and ticks.
 * @typedef {import("warpkit/cues").Cue} Cue
 * @typedef {import("warpkit/cues").Light} Light
 * @typedef {Extract<import("warpkit/cues").Tick, { zoom: number }>} Tick
 * @typedef {Omit<import("warpkit/cues").StagedCueSheet, "light" | "ticks"> & { light: Light, ticks: Tick[] }} CueSheet
 */

/** @param {string} file A path relative to the build's manifest. */
export async function fetchAsset(file) {
  const response = await fetch(`assets/${file}`);
  if (!response.ok) throw new Error(`assets/${file} could not be loaded. Run "warpkit build" first.`);
  return response;
}

/** @returns {Promise<CueSheet>} */
export async function loadCueSheet() {
  return (await fetchAsset("cues.json")).json();
}
