// Uses an HTML report in Chromium: node report_page.js PAGE.html [SCREENSHOT.png]
// Needs playwright-core on NODE_PATH and chromium on PATH. Prints what it saw, as JSON.
"use strict";
const assert = require("node:assert/strict");
const { pathToFileURL } = require("node:url");
const { launch } = require("./browser.js");

const settled = (page) => page.waitForSelector('#stage[aria-busy="false"]', { state: "attached" });

async function checkViews(page, seen) {
  for (const view of ["slider", "blink", "heat", "side"]) {
    const button = page.locator(`#views [value=${view}]`);
    if (await button.isDisabled()) continue;
    await button.click();
    seen.views.add(view);
    if (view === "slider") {
      await page.fill("#wipe", "25");
      const clip = await page.$eval(".layer + .layer", (layer) => getComputedStyle(layer).clipPath);
      assert.match(clip, /25%/);
    }
    if (view === "blink") {
      for (const hidden of [false, true]) {
        await page.waitForFunction((want) => document.querySelector(".layer + .layer").hidden === want, hidden);
      }
    }
    const box = page.locator(".stack").first();
    if (!(await box.count())) {
      assert.ok(await page.locator(".absent").count(), "a missing picture is explained");
      continue;
    }
    await box.hover({ position: { x: 1, y: 1 } });
    const values = await page.locator("#zoom figure:not([hidden]) output").allTextContents();
    assert.match(values[0], /^\d+, \d+, \d+, \d+$/);
    if (view === "side") seen.corners.push(values);
  }
}

async function checkSequence(page, frames) {
  const isAt = async (index) => {
    await settled(page);
    assert.equal(await page.inputValue("#scrubber"), String(index));
    assert.equal(await page.textContent("#frame-name"), frames[index].name);
  };
  const failures = frames.filter((frame) => frame.status !== "passed");
  await isAt(Math.max(0, frames.indexOf(failures[0])));
  assert.equal(await page.locator("#plot circle").count(), frames.length);
  assert.equal(await page.locator("#plot .failed").count(), failures.length);
  await page.fill("#scrubber", "0");
  await isAt(0);
  const last = Math.min(frames.length - 1, 20);
  for (let index = 1; index <= last; index++) {
    await page.keyboard.press("ArrowRight");
    await isAt(index);
  }
  await page.keyboard.press("ArrowLeft");
  await isAt(last - 1);
  const { width } = await page.locator("#plot").boundingBox();
  await page.click("#plot", { position: { x: width / 2, y: 20 } });
  const middle = Number(await page.inputValue("#scrubber"));
  assert.ok(Math.abs(middle - (frames.length - 1) / 2) <= 0.5 + frames.length / width);
  await isAt(middle);
}

async function checkNothingInjected(page) {
  const injected = await page.evaluate(() => {
    const ours = new Set(("header h1 h2 h3 p span code ul li noscript nav main section svg line circle input " +
      "div small button dl dt dd aside figure figcaption canvas output script").split(" "));
    const foreign = (element) =>
      !ours.has(element.localName) || element.getAttributeNames().some((name) => /^(on|src|href)/.test(name));
    return [...document.body.querySelectorAll("*")].filter(foreign).map((element) => element.outerHTML);
  });
  assert.deepEqual(injected, []);
  assert.equal(await page.locator('script:not([type="application/json"])').count(), 1);
}

async function main([file, screenshot]) {
  assert.ok(file, "usage: node report_page.js PAGE.html [SCREENSHOT.png]");
  const browser = await launch(["--disable-gpu"]);
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
    const url = pathToFileURL(file).href;
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    // A request that the page's own policy blocks shows only on the console.
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await page.route((to) => to.href !== url, (route) => {
      faults.push(`request for ${route.request().url()}`);
      return route.abort();
    });
    await page.goto(url);
    assert.deepEqual(faults, []);
    const { cases } = JSON.parse(await page.textContent("#report"));
    if (cases.length) await settled(page);
    if (screenshot) await page.screenshot({ path: screenshot, fullPage: true });
    await checkNothingInjected(page);
    const seen = { views: new Set(), corners: [] };
    for (const [index, { name, frames }] of cases.entries()) {
      await page.locator("#cases button").nth(index).click();
      await settled(page);
      assert.equal(await page.textContent("#case-name"), name);
      if (frames.length) await checkViews(page, seen);
      await checkNothingInjected(page);
      if (frames.length > 1) await checkSequence(page, frames);
      await checkNothingInjected(page);
    }
    assert.deepEqual(faults, []);
    console.log(JSON.stringify({ ...seen, views: [...seen.views] }));
  } finally {
    await browser.close();
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
