// Draws glTF files with three.js, unlit: node draw_gltf.js SHOTS.json
// Each shot has file, picture, eye, target and, for a pose, clip and time.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { launch } = require("./browser.js");

const PAGE = `<script type="importmap">{"imports": {"three": "/three/build/three.module.js"}}</script>`;

async function draw({ file, eye, target, clip, time }) {
  const THREE = await import("three");
  const { GLTFLoader } = await import("/three/examples/jsm/loaders/GLTFLoader.js");
  const { scene, animations } = await new GLTFLoader().loadAsync(`/files/${file}`);
  scene.traverse((node) => {
    if (!node.isMesh) return;
    const { color, map, side, opacity, transparent, alphaTest, depthWrite } = node.material;
    node.material = new THREE.MeshBasicMaterial({ color, map, side, opacity, transparent, alphaTest, depthWrite });
  });
  if (clip) {
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(THREE.AnimationClip.findByName(animations, clip)).play();
    mixer.update(time);
  }
  const camera = new THREE.PerspectiveCamera(40, 4 / 3, 0.1, 1000);
  camera.position.set(...eye);
  camera.lookAt(...target);
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(400, 300);
  renderer.setClearColor(0, 1);
  renderer.render(scene, camera);
  return renderer.domElement.toDataURL().split(",")[1];
}

async function main(shots) {
  const browser = await launch(["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);
  try {
    const page = await browser.newPage();
    const folders = { three: path.join(process.env.NODE_PATH, "three"), files: "." };
    // Every request is answered from disk, so none reaches a socket.
    await page.route("http://localhost/**", (route) => {
      const [, folder, ...rest] = new URL(route.request().url()).pathname.split("/");
      if (!folders[folder]) return route.fulfill({ contentType: "text/html", body: PAGE });
      return route.fulfill({ path: path.join(folders[folder], ...rest) });
    });
    await page.goto("http://localhost/");
    for (const shot of shots) fs.writeFileSync(shot.picture, await page.evaluate(draw, shot), "base64");
  } finally {
    await browser.close();
  }
}

main(JSON.parse(fs.readFileSync(process.argv[2])));
