// Measures the viewer in Chromium, on Linux: node bench/viewer.js WARPKIT SOURCE
// Needs playwright-core on NODE_PATH and chromium on PATH. `warpkit sample --scale retail` writes a fitting source.
"use strict";
const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const readline = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");
const { launchBare } = require("./bare_browser.js");
const { launch } = require("../tests/outside/browser.js");
const { LAPTOP, drawn, galleryFilled, isGalleryFilled } = require("../tests/outside/viewer_open.js");

const MOVES = 240;
const MOVES_A_SECOND = 120;
const ROUNDS = 5;
/** A browser that has just started is busy with itself for a while. */
const SETTLING_MILLISECONDS = 2000;
const [binary, source] = process.argv.slice(2);

const since = (start) => `${Math.round(performance.now() - start)} ms`;

function timeVerify() {
  const start = performance.now();
  const { status, error } = spawnSync(binary, ["verify", source], { stdio: "ignore" });
  if (error || status > 1) throw error ?? new Error(`verify could not read ${source}`);
  return performance.now() - start;
}

const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

async function startServer() {
  const server = spawn(binary, ["view", source, "--port", "0", "--no-open"], { stdio: ["ignore", "pipe", "ignore"] });
  process.once("exit", () => server.kill());
  const [address] = await once(readline.createInterface(server.stdout), "line", { signal: AbortSignal.timeout(60_000) });
  return { server, address };
}

/** The time runs from the start of the command to the frame after the one that has every thumbnail. */
async function measureFirstGallery() {
  const watcher = `
    const isFilled = ${isGalleryFilled};
    window.filledAt = new Promise((resolve) => {
      const look = () => requestAnimationFrame(isFilled() ? () => resolve(Date.now()) : look);
      look();
    });`;
  const [browser, verifying, opening] = [launchBare(), [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const tab = await browser.newTab(LAPTOP, watcher);
    await sleep(SETTLING_MILLISECONDS);
    const start = Date.now();
    const { server, address } = await startServer();
    await tab.open(address);
    await sleep(SETTLING_MILLISECONDS);
    opening.push((await tab.evaluate("filledAt")) - start);
    server.kill();
    verifying.push(timeVerify());
    await tab.close();
  }
  await browser.close();
  console.log(`the first gallery, with its thumbnails: ${median(opening)} ms (verify takes ${median(verifying)} ms)`);
}

async function measureDrag(page) {
  await page.locator(".card").first().click();
  await drawn(page);
  await page.getByText("Looking…").waitFor({ state: "detached" });
  await page.evaluate(() => {
    window.seen = { lastMove: 0, lastPicture: 0 };
    addEventListener("pointermove", ({ buttons, timeStamp }) => {
      if (buttons) seen.lastMove = timeStamp;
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
  // A real pointer does not wait for the page to take each move.
  const moves = [];
  for (let step = 1; step <= MOVES; step++) {
    await sleep(Math.max(0, start + (1000 * step) / MOVES_A_SECOND - performance.now()));
    moves.push(page.mouse.move(200 + 2 * step, 400 + step / 4));
  }
  await Promise.all(moves);
  const duration = since(start);
  await page.mouse.up();
  await drawn(page);
  const { lastMove, lastPicture } = await page.evaluate(() => seen);
  console.log(`dragging at 800x600: ${MOVES} moves of the pointer in ${duration}, ${pictures} pictures requested`);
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
  await measureFirstGallery();
  const [browser, { server, address }] = await Promise.all([launch(["--disable-gpu"]), startServer()]);
  try {
    const page = await browser.newPage({ viewport: LAPTOP });
    await page.goto(address);
    await measureDrag(page);
    await measureMemory(page, server);
    server.kill();
  } finally {
    await browser.close();
  }
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
