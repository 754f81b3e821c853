// Requests to the server, and the shapes of its answers.

/**
 * @typedef {{path: string, run: string, types: {name: string, count: number}[], effects: string[],
 *   places: {map: string | null}, characters: string[], damage: string[]}} Source
 * @typedef {{id: string, type: string, names?: string[], has_picture?: boolean}} Entry
 * @typedef {{total: number, entries: Entry[]}} Listing
 * @typedef {"model" | "image" | "font" | "sound" | "land" | "map" | "effect" | "fields"} Kind
 * @typedef {{offset: number, depth: number, id: number, name: string | null, grade: string | null,
 *   length: number, preview: string}} Chunk
 * @typedef {{fields?: unknown, names?: Record<string, string>, chunks?: Chunk[], file?: string, form?: string,
 *   entry?: {size: number}}} Shown
 * @typedef {{id: string, type: string, view: Kind, names: string[], shown: Shown | null,
 *   uses: string[], command: string, error: string | null}} Asset
 * @typedef {{name: string, kind: "number" | "whole" | "triple" | "switch" | "choice" | "text", low: number,
 *   high: number, words: string[], default: string, help: string}} Parameter
 * @typedef {{parameters: Parameter[], own_size: number[] | null, seconds: number,
 *   clips: {name: string, label: string, seconds: number}[], scripts: string[], notes: string[]}} Controls
 * @typedef {{duration: number, events: {time: number, label: string}[]}} Cues
 * @typedef {{table: string, templates: number[]}} Garment
 * @typedef {Record<string, string> | URLSearchParams | string} Query
 */

const BUSY = 503;
const RETRY_MILLISECONDS = 200;

/** @param {string} name @param {Query} query */
export const apiAddress = (name, query) => `/api/${name}?${new URLSearchParams(query)}`;

/**
 * Waits while the server is busy, and throws the server's own sentence if it refuses.
 * @param {string} name @param {Query} query @param {AbortSignal} [signal]
 */
export async function request(name, query, signal) {
  for (;;) {
    const response = await fetch(apiAddress(name, query), { signal }).catch((error) => {
      throw signal?.aborted ? error : new Error("The server does not answer. Is `warpkit view` still running?");
    });
    if (response.ok) return response;
    if (response.status !== BUSY) {
      const answer = await response.json().catch(() => ({}));
      throw new Error(answer.error ?? `The server answered with status ${response.status}.`);
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
}

/**
 * @typedef {{source: Source, list: Listing, asset: Asset, "used-by": Listing, controls: Controls, cues: Cues,
 *   wardrobe: {garments: Garment[]}, recipe: {command: string, case: string},
 *   place: {asset: string, coordinates: string}}} Answers
 */

/**
 * @template {keyof Answers} Name
 * @param {Name} name @param {Query} query @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Name]>}
 */
export const ask = async (name, query, signal) => (await request(name, query, signal)).json();
