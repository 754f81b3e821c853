// The cue sheet that `warpkit build` wrote. Every number of the teleport comes from it or from the GLB.

/**
 * @typedef {[number, number, number]} Vector
 * @typedef {{ eye: Vector, forward: Vector, up: Vector, far: number }} Camera
 * @typedef {{ toward: Vector, intensity: number, ambient: number }} Light
 * @typedef {{ tick: number, time: number, event: string, file?: string, gain?: number }} Cue
 *
 * @typedef {object} Tick
 * @property {number} tick
 * @property {number} time
 * @property {string} state
 * @property {number} view_distance
 * @property {number} near
 * @property {number} [frame] The tunnel's pose. A tick without one shows the world.
 * @property {number} [roll] In degrees.
 *
 * @typedef {object} CueSheet
 * @property {number} tick_rate
 * @property {[number, number]} size
 * @property {Camera} camera
 * @property {Light} light
 * @property {Cue[]} events
 * @property {Tick[]} ticks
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
