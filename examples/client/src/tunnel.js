import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { fetchAsset } from "./cues.js";
import { gameMaterial } from "./material.js";

/**
 * Opaque primitives are drawn first, then cut-out ones, and then blended ones.
 * @param {THREE.Material} material
 */
function passOf(material) {
  if (material.transparent) return 2;
  return material.alphaTest > 0 ? 1 : 0;
}

/** @param {import("./cues.js").CueSheet} sheet */
export async function loadTunnel(sheet) {
  const response = await fetchAsset("tunnel.glb");
  const { scene, animations, parser } = await new GLTFLoader().parseAsync(await response.arrayBuffer(), "");

  const meshes = /** @type {THREE.Mesh<THREE.BufferGeometry, any>[]} */ (scene.getObjectsByProperty("isMesh", true));
  // The sort is stable, so each pass keeps the file's order.
  meshes.sort((first, second) => passOf(first.material) - passOf(second.material));
  for (const [order, mesh] of meshes.entries()) {
    mesh.renderOrder = order;
    mesh.material = await gameMaterial(mesh.material, parser, sheet.light);
  }

  const clip = animations.find(({ name }) => name === "portal");
  if (!clip) throw new Error('tunnel.glb does not have a clip named "portal".');
  const { low, rate } = /** @type {{ low: number, rate: number }[]} */ (clip.userData.animations)[0];
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(clip).play();

  const eye = new THREE.Vector3(...sheet.camera.eye);
  const forward = new THREE.Vector3(...sheet.camera.forward);
  const camera = new THREE.PerspectiveCamera();
  camera.position.copy(eye);
  camera.far = sheet.camera.far;

  return {
    scene,
    camera,

    /**
     * @param {number} frame
     * @param {number} roll In degrees.
     */
    pose(frame, roll) {
      // The middle of a stepped key is safe from rounding at either end of it.
      mixer.setTime((frame - low + 0.5) / rate);
      camera.up.fromArray(sheet.camera.up).applyAxisAngle(forward, THREE.MathUtils.degToRad(roll));
      camera.lookAt(eye.clone().add(forward));
    },
  };
}
