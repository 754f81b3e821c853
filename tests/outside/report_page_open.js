// Opens an HTML report in Chromium, and checks what must hold for every report.
// If WARPKIT_SCREENSHOTS names a folder, pictures of the page are saved there.
"use strict";
const assert = require("node:assert/strict");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { launch } = require("./browser.js");

const LAPTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 800 };

const settled = (page) => page.waitForSelector('#stage[aria-busy="false"]', { state: "attached" });

async function keepScreenshot(page, name) {
  const folder = process.env.WARPKIT_SCREENSHOTS;
  if (folder) await page.screenshot({ path: path.join(folder, `${name}.png`), fullPage: name.endsWith("phone") });
}

async function checkLaptop(page) {
  for (const picture of await page.locator(".stack").all()) {
    const { y, height } = await picture.boundingBox();
    assert.ok(height > 100 && y + height <= LAPTOP.height, `a picture reaches from ${y} to ${y + height}`);
  }
}

async function checkPhone(page) {
  const broken = await page.$$eval("button", (buttons) => {
    const lines = (button) => {
      const range = document.createRange();
      range.selectNode(button.firstChild);
      return range.getClientRects().length;
    };
    // A case's name is the user's own, and may be longer than any screen.
    const labelled = buttons.filter((button) => !button.closest("#cases"));
    return labelled.filter((button) => lines(button) > 1).map((button) => button.textContent);
  });
  assert.deepEqual(broken, []);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= PHONE.width, "the page is too wide");
}

async function visit(browser, file, name, use) {
  const page = await browser.newPage({ viewport: LAPTOP });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  // A request that the page's own policy blocks shows only on the console.
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().includes("ERR_FILE_NOT_FOUND")) faults.push(message.text());
  });
  const url = pathToFileURL(file).href;
  page.on("request", (request) => {
    const allowed = [url, new URL("pictures/", url).href, "data:"];
    if (!allowed.some((start) => request.url().startsWith(start))) faults.push(`request for ${request.url()}`);
  });
  await page.goto(url);
  assert.deepEqual(faults, []);
  await settled(page);
  await keepScreenshot(page, name);
  await checkLaptop(page);
  await use(page);
  await keepScreenshot(page, `${name}-after`);
  await page.setViewportSize(PHONE);
  await keepScreenshot(page, `${name}-phone`);
  await checkPhone(page);
  assert.deepEqual(faults, []);
}

async function withPage(file, name, use) {
  const browser = await launch(["--disable-gpu"]);
  try {
    await visit(browser, file, name, use);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await browser.close();
  }
}

module.exports = { keepScreenshot, settled, withPage };
