// Runs the Khronos validator on each file named. Fails on any error or warning.
const fs = require("node:fs");
const path = require("node:path");
const validator = require("gltf-validator");

// A small Buffer is a view into a shared pool, which the validator would read from its start.
const read = (file) => new Uint8Array(fs.readFileSync(file));

async function main(files) {
  for (const file of files) {
    const beside = async (uri) => read(path.join(path.dirname(file), decodeURIComponent(uri)));
    const { issues } = await validator.validateBytes(read(file), { externalResourceFunction: beside });
    if (issues.numErrors + issues.numWarnings > 0) {
      console.log(file, issues.messages.filter((message) => message.severity < 2));
      process.exitCode = 1;
    }
  }
  console.log(`validated ${files.length}`);
}

main(process.argv.slice(2));
