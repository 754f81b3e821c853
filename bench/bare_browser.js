// Drives Chromium with as little as possible attached. Playwright has the browser report every request, which
// makes a page of many small pictures load far more slowly than it does for a user.
"use strict";
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { FLAGS, findChromium } = require("../tests/outside/browser.js");

function launchBare() {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), "warpkit-bench-"));
  const flags = [...FLAGS, "--headless", "--disable-gpu", "--remote-debugging-pipe", `--user-data-dir=${profile}`];
  // Chromium does not start as root with its sandbox.
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const child = spawn(findChromium(), flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const waiting = [];
  let unfinished = "";
  child.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unfinished + text).split("\0");
    unfinished = messages.pop();
    for (const message of messages.map((it) => JSON.parse(it))) waiting[message.id]?.(message);
  });

  async function send(method, params, sessionId) {
    child.stdio[3].write(`${JSON.stringify({ id: waiting.length, method, params, sessionId })}\0`);
    const { error, result } = await new Promise((resolve) => waiting.push(resolve));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** Opens an empty tab that has nothing cached. `script` runs at the start of each page in it. */
  async function newTab(viewport, script) {
    const { browserContextId } = await send("Target.createBrowserContext");
    const { targetId } = await send("Target.createTarget", { url: "about:blank", browserContextId, ...viewport });
    const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
    const inTab = (method, params) => send(method, params, sessionId);
    await inTab("Page.enable");
    await inTab("Emulation.setDeviceMetricsOverride", { ...viewport, deviceScaleFactor: 1, mobile: false });
    await inTab("Page.addScriptToEvaluateOnNewDocument", { source: script });
    return {
      open: (url) => inTab("Page.navigate", { url }),
      evaluate: async (expression) => (await inTab("Runtime.evaluate", { expression, awaitPromise: true })).result.value,
      close: () => send("Target.disposeBrowserContext", { browserContextId }),
    };
  }

  async function close() {
    await Promise.all([once(child, "exit"), send("Browser.close")]);
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }

  return { newTab, close };
}

module.exports = { launchBare };
