// A stand-in for your game: two places to travel between. Nothing here comes from warpkit.
import * as THREE from "three";

const PLACES = [
  { sky: "skyblue", ground: "olivedrab", pillars: "ivory" },
  { sky: "lightsalmon", ground: "peru", pillars: "firebrick" },
];
const PILLAR_COUNT = 24;

/** @param {(typeof PLACES)[number]} colours */
function makePlace({ sky, ground, pillars }) {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(sky);
  const sun = new THREE.DirectionalLight("white", 2);
  sun.position.set(1, 2, 1);
  const floor = new THREE.CircleGeometry(200).rotateX(-Math.PI / 2);
  scene.add(sun, new THREE.AmbientLight(), new THREE.Mesh(floor, new THREE.MeshLambertMaterial({ color: ground })));

  const shape = new THREE.BoxGeometry(1, 5, 1);
  const material = new THREE.MeshLambertMaterial({ color: pillars });
  for (let index = 0; index < PILLAR_COUNT; index++) {
    const pillar = new THREE.Mesh(shape, material);
    pillar.position.setFromCylindricalCoords(14, (2 * Math.PI * index) / PILLAR_COUNT, 2.5);
    scene.add(pillar);
  }
  return scene;
}

export function makeWorld() {
  const places = PLACES.map(makePlace);
  const camera = new THREE.PerspectiveCamera();
  camera.position.y = 1.7;
  let visits = 0;
  return {
    camera,
    scene: () => places[visits % places.length],
    moveToNextPlace() {
      visits++;
    },
  };
}
