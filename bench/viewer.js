// Measures the viewer in Chromium, on Linux: node bench/viewer.js WARPKIT SOURCE
// Needs playwright-core on NODE_PATH and chromium on PATH. `warpkit sample --scale retail` writes a fitting source.
"use strict";
const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const readline = require("node:readline");
const { launch } = require("../tests/outside/browser.js");
const { LAPTOP, drawn, galleryFilled } = require("../tests/outside/viewer_open.js");

const MOVES = 120;
const [binary, source] = process.argv.slice(2);

const since = (start) => `${Math.round(performance.now() - start)} ms`;

function timeVerify() {
  const start = performance.now();
  const { status, error } = spawnSync(binary, ["verify", source], { stdio: "ignore" });
  if (error || status > 1) throw error ?? new Error(`verify could not read ${source}`);
  return since(start);
}

async function measureDrag(page) {
  await page.locator(".card").first().click();
  await drawn(page);
  await page.evaluate(() => {
    window.seen = { moves: 0, lastMove: 0, lastPicture: 0 };
    addEventListener("pointermove", ({ buttons, timeStamp }) => {
      if (buttons) Object.assign(seen, { moves: seen.moves + 1, lastMove: timeStamp });
    });
    document.getElementById("picture").addEventListener("load", () => {
      seen.lastPicture = performance.now();
    });
  });
  let pictures = 0;
  page.on("request", (request) => {
    if (request.url().includes("/api/picture")) pictures++;
  });
  await page.mouse.move(200, 400);
  await page.mouse.down();
  const start = performance.now();
  await page.mouse.move(700, 450, { steps: MOVES });
  const duration = since(start);
  await page.mouse.up();
  await drawn(page);
  const { moves, lastMove, lastPicture } = await page.evaluate(() => seen);
  console.log(`dragging at 800x600: ${moves} pointer events in ${duration}, ${pictures} pictures requested`);
  console.log(`from the last move to its picture: ${Math.round(lastPicture - lastMove)} ms`);
  await page.goBack();
}

async function measureMemory(page, server) {
  const thumbnails = new Set();
  page.on("response", (response) => {
    if (response.url().includes("/api/thumbnail")) thumbnails.add(response.url());
  });
  // A large window needs fewer steps, and the server's work is the same.
  await page.setViewportSize({ width: 2560, height: 1440 });
  await page.reload();
  const start = performance.now();
  const scrollOn = async (scroller) => {
    const before = scroller.scrollTop;
    scroller.scrollBy(0, scroller.clientHeight - 10);
    await new Promise(requestAnimationFrame);
    return scroller.scrollTop > before;
  };
  do await galleryFilled(page);
  while (await page.$eval(".scroller", scrollOn));
  console.log(
    `scrolling through ${await page.textContent("#total")}: ${thumbnails.size} thumbnails in ${since(start)}`,
  );
  const status = fs.readFileSync(`/proc/${server.pid}/status`, "utf8");
  const megabytes = (key) => Math.round(Number(status.match(new RegExp(`${key}:\\s+(\\d+)`))[1]) / 1024);
  console.log(`the server's memory: VmHWM ${megabytes("VmHWM")} MB, RssAnon ${megabytes("RssAnon")} MB`);
}

async function main() {
  if (!source) throw new Error("usage: node bench/viewer.js WARPKIT SOURCE");
  // The first run brings the files into the system's cache, so that both timings start alike.
  timeVerify();
  const verify = timeVerify();
  const browser = await launch(["--disable-gpu"]);
  const page = await browser.newPage({ viewport: LAPTOP });
  const start = performance.now();
  const server = spawn(binary, ["view", source, "--port", "0", "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [address] = await once(readline.createInterface(server.stdout), "line", {
      signal: AbortSignal.timeout(60_000),
    });
    await page.goto(address);
    await galleryFilled(page);
    console.log(`the first gallery, with its thumbnails: ${since(start)} (verify takes ${verify})`);
    await measureDrag(page);
    await measureMemory(page, server);
  } finally {
    server.kill();
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
