// Plays the cue sheet. The page and the frame dump both go through this, so the check sees what a player sees.
import * as THREE from "three";
import { loadCueSheet } from "./cues.js";
import { loadSounds } from "./sounds.js";
import { loadTunnel } from "./tunnel.js";
import { makeWorld } from "./world.js";

/** @param {HTMLCanvasElement} canvas */
export async function loadClient(canvas) {
  const sheet = await loadCueSheet();
  const [tunnel, sounds] = await Promise.all([loadTunnel(sheet), loadSounds(sheet.events)]);
  const world = makeWorld();
  const [width, height] = sheet.size;
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: false });
  renderer.setSize(width, height, false);

  /**
   * Draws the tunnel or the world, as the tick says, through the tick's zoom.
   * @param {number} index
   */
  function draw(index) {
    const { frame, roll, view_distance, near } = sheet.ticks[index];
    const inTunnel = frame !== undefined && roll !== undefined;
    if (inTunnel) tunnel.pose(frame, roll);
    const camera = inTunnel ? tunnel.camera : world.camera;
    camera.fov = THREE.MathUtils.radToDeg(2 * Math.atan(1 / view_distance));
    camera.aspect = width / height;
    camera.near = near;
    camera.updateProjectionMatrix();
    renderer.render(inTunnel ? tunnel.scene : world.scene(), camera);
  }

  /** Starts a teleport. Its `trace` gathers the events as they are played. */
  function beginTeleport() {
    const waiting = [...sheet.events];
    /** @type {import("./cues.js").Cue[]} */
    const trace = [];
    return {
      trace,

      /**
       * Plays every event that is due, including those of ticks that a slow machine skipped, and draws.
       * @param {number} index
       */
      advanceTo(index) {
        while (waiting.length > 0 && waiting[0].tick <= index) {
          const [cue] = waiting.splice(0, 1);
          sounds.play(cue);
          if (cue.event === "pose_published") world.moveToNextPlace();
          trace.push({ ...cue, tick: index, time: sheet.ticks[index].time });
        }
        draw(index);
      },
    };
  }

  return { sheet, renderer, sounds, draw, beginTeleport };
}
