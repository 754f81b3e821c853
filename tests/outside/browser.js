// Starts the chromium on PATH, cut off from the network. Needs playwright-core on NODE_PATH.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

const FLAGS = [
  "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync",
];

function findChromium() {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const found = candidates.find(fs.existsSync);
  if (!found) throw new Error("chromium is not on PATH");
  return found;
}

const launch = (moreFlags) => chromium.launch({ executablePath: findChromium(), args: [...FLAGS, ...moreFlags] });

module.exports = { FLAGS, findChromium, launch };
