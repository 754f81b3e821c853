// The top type of each format. The types of their parts are in modules such as "warpkit/cues".
export type { Config } from "./types/config.js";
export type { CueSheet } from "./types/cues.js";
export type { Manifest } from "./types/manifest.js";
export type { Report } from "./types/report.js";
export type { Scenario } from "./types/scenario.js";
export type { TraceLine } from "./types/trace.js";
