// Runs the Khronos validator on each file named. Fails on any error or warning.
const fs = require("node:fs");
const path = require("node:path");
const validator = require("gltf-validator");

async function main(files) {
  for (const file of files) {
    const beside = async (uri) => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));
    const { issues } = await validator.validateBytes(fs.readFileSync(file), { externalResourceFunction: beside });
    if (issues.numErrors + issues.numWarnings > 0) {
      console.log(file, issues.messages.filter((message) => message.severity < 2));
      process.exitCode = 1;
    }
  }
  console.log(`validated ${files.length}`);
}

main(process.argv.slice(2));
