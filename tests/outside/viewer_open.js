// Opens the viewer in Chromium, and checks what must hold on every visit.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { launch } = require("./browser.js");

const LAPTOP = { width: 1280, height: 800 };
const PHONE = { width: 360, height: 740 };

/** Waits until the newest state of an asset's page has been drawn. */
async function drawn(page) {
  await page.waitForSelector('main[aria-busy="false"] #stage[aria-busy="false"]');
  assert.equal(await page.textContent("#stage .problem"), "");
}

/** Runs in the page, and says whether every card on screen has its entry and its thumbnail. */
function isGalleryFilled() {
  const view = document.querySelector(".scroller")?.getBoundingClientRect();
  const cards = [...document.querySelectorAll(".card")].filter((card) => {
    const { top, bottom } = (card.firstElementChild ?? card).getBoundingClientRect();
    return bottom > view.top + 1 && top < view.bottom - 1;
  });
  return cards.length > 0 && cards.every((card) => card.href && !card.querySelector(".pending"));
}

const galleryFilled = (page) => page.waitForFunction(isGalleryFilled);

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText(name, { exact: true }).click()]);
  return { name: file.suggestedFilename(), bytes: fs.readFileSync(await file.path()) };
}

/** The bytes behind the picture that is on screen. */
async function pictureBytes(page) {
  await drawn(page);
  assert.equal(await page.getAttribute("#recipe a", "href"), await page.getAttribute("#picture", "src"));
  return (await download(page, "Download picture")).bytes;
}

async function copy(page, what) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByLabel(`Copy the ${what}`).click();
  for (let tries = 0; tries < 600; tries++) {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    if (text) return text;
    await page.waitForTimeout(50);
  }
  assert.fail(`the ${what} was not copied`);
}

/** Leaves the picture, the copied command and the copied case in the folder `seen`, for the test to run. */
async function keep(page, name) {
  fs.mkdirSync("seen", { recursive: true });
  fs.writeFileSync(`seen/${name}.png`, await pictureBytes(page));
  fs.writeFileSync(`seen/${name}.sh`, await copy(page, "command"));
  fs.writeFileSync(`seen/${name}.toml`, await copy(page, "case"));
}

async function checkLabelsAndWidth(page) {
  const unnamed = await page.$$eval("input:not([hidden]), select, button", (controls) => {
    const hasName = (it) => it.ariaLabel || it.labels.length > 0 || (it.localName === "button" && it.textContent);
    return controls.filter((control) => !hasName(control)).map((control) => control.outerHTML);
  });
  assert.deepEqual(unnamed, []);
  await page.setViewportSize(PHONE);
  const isTooWide = (parts) => parts.some((part) => part.scrollWidth > part.clientWidth);
  assert.ok(!(await page.$$eval("html, .asset, .panel", isTooWide)), `${page.url()} is too wide for a phone`);
  await page.setViewportSize(LAPTOP);
}

/** `use` gets the page, and a list to which it adds the API paths that it expects the server to refuse. */
async function withViewer(address, use) {
  const browser = await launch(["--disable-gpu"]);
  try {
    const context = await browser.newContext({ viewport: LAPTOP, permissions: ["clipboard-read", "clipboard-write"] });
    const page = await context.newPage();
    page.setDefaultTimeout(120_000);
    const faults = [];
    // Pointing at the sea is answered with "not found", which Chromium logs.
    const refusals = ["/api/place"];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(`a dialog says ${dialog.message()}`));
    page.on("console", (message) => {
      const { url } = message.location();
      const isExpected = refusals.some((path) => url.includes(path));
      if (message.type() === "error" && !isExpected) faults.push(`${message.text()} at ${url}`);
    });
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(address).origin) faults.push(`a request for ${request.url()}`);
    });
    await page.goto(address);
    await use(page, refusals);
    await checkLabelsAndWidth(page);
    assert.deepEqual(faults, []);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await browser.close();
  }
}

module.exports = {
  LAPTOP, checkLabelsAndWidth, download, drawn, galleryFilled, isGalleryFilled, keep, pictureBytes, withViewer,
};
