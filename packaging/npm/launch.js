#!/usr/bin/env node
// Runs the binary for this platform, and ends in the same way as it does.
import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The status with which warpkit says that it could not run. */
const COULD_NOT_RUN = 2;

/** @param {string} problem @returns {never} */
function fail(problem) {
  console.error(`error: ${problem}`);
  process.exit(COULD_NOT_RUN);
}

const binaries = fileURLToPath(new URL("binaries", import.meta.url));
const isWindows = process.platform === "win32";
// Windows runs programs for x64 on every processor.
const platform = isWindows ? "win32-x64" : `${process.platform}-${process.arch}`;
const binary = join(binaries, platform, isWindows ? "warpkit.exe" : "warpkit");
if (!existsSync(binary)) {
  const known = readdirSync(binaries).join(", ");
  fail(`this package has no binary for ${platform}, only for ${known}. Build warpkit with cargo instead`);
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}. On Linux it needs glibc`));
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("exit", (status, signal) => {
  process.exitCode = status ?? COULD_NOT_RUN;
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
});
