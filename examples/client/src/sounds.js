import { fetchAsset } from "./cues.js";

/**
 * Decodes every sound that the cues name, so that none starts late.
 * @param {import("./cues.js").Cue[]} cues
 */
export async function loadSounds(cues) {
  const context = new AudioContext();
  /** @type {Map<string, AudioBuffer>} */
  const buffers = new Map();
  for (const { file } of cues) {
    if (!file || buffers.has(file)) continue;
    const response = await fetchAsset(file);
    buffers.set(file, await context.decodeAudioData(await response.arrayBuffer()));
  }

  return {
    /** A browser stays silent until this is called from a click. */
    unmute: () => context.resume(),

    /** @param {import("./cues.js").Cue} cue */
    play({ file, gain }) {
      if (!file) return;
      const source = new AudioBufferSourceNode(context, { buffer: buffers.get(file) });
      source.connect(new GainNode(context, { gain })).connect(context.destination);
      source.start();
    },
  };
}
