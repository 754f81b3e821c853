// Makes sure that a check failed because frames looked wrong, and not because any were missing:
// node failed_in_pixels.js REPORT.json
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");

const [{ problems, frames }] = JSON.parse(fs.readFileSync(process.argv[2])).cases;
assert.deepEqual(problems, [], "the case has a problem that is not about pixels");
for (const frame of frames) assert.ok(frame.compared_pixels > 0, `${frame.name} was not compared`);
const failures = frames.filter((frame) => frame.status !== "passed");
assert.ok(failures.length > 0, "every frame passed");
const worst = Math.min(...failures.map((frame) => frame.psnr_db));
console.log(`${failures.length} of ${frames.length} frames failed, as they should. The worst is at ${worst.toFixed(1)} dB.`);
