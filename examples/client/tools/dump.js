// Runs the client in headless Chromium, and writes frames/tick_NNNN.png and trace.jsonl.
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { FOLDER, serve } from "./server.js";

const FRAMES = path.join(FOLDER, "frames");
const TRACE = path.join(FOLDER, "trace.jsonl");
// SwiftShader draws on the processor, so the frames do not depend on a graphics card.
const FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];

function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  for (const folder of (process.env.PATH ?? "").split(path.delimiter)) {
    for (const name of ["chromium", "chromium-browser", "google-chrome"]) {
      const file = path.join(folder, name);
      if (fs.existsSync(file)) return file;
    }
  }
  throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to the path of a Chrome or Chromium.");
}

/** Without this, a dump that fails could leave an earlier one to pass the check. */
function removeEarlierDump() {
  fs.rmSync(TRACE, { force: true });
  fs.mkdirSync(FRAMES, { recursive: true });
  for (const name of fs.readdirSync(FRAMES)) {
    if (/^tick_\d+\.png$/.test(name)) fs.rmSync(path.join(FRAMES, name));
  }
}

let frameCount = 0;

/**
 * @param {number} tick
 * @param {string} png In base64.
 */
function saveFrame(tick, png) {
  fs.writeFileSync(path.join(FRAMES, `tick_${String(tick).padStart(4, "0")}.png`), png, "base64");
  frameCount++;
}

removeEarlierDump();
const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
const { server, url } = await serve(0);
try {
  const page = await browser.newPage();
  // three.js reports a shader that does not compile only on the console.
  page.on("console", (message) => {
    if (message.type() !== "error") return;
    console.error(message.text());
    process.exitCode = 1;
  });
  await page.exposeFunction("saveFrame", saveFrame);
  await page.goto(url);
  /** @type {object[]} */
  const trace = await page.evaluate('import("./src/record.js").then(({ record }) => record(saveFrame))');
  fs.writeFileSync(TRACE, trace.map((line) => `${JSON.stringify(line)}\n`).join(""));
  console.log(`Wrote ${frameCount} frames to frames, and ${trace.length} lines to trace.jsonl.`);
} finally {
  await browser.close();
  server.close();
}
