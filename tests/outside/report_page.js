// Visits every case and view of an HTML report in Chromium: node report_page.js PAGE.html
// Needs playwright-core on NODE_PATH and chromium on PATH. Prints what it saw, as JSON.
"use strict";
const assert = require("node:assert/strict");
const { settled, withPage } = require("./report_page_open.js");

async function checkViews(page, seen) {
  for (const view of ["slider", "blink", "heat", "side"]) {
    const button = page.locator(`#views [value=${view}]`);
    if (await button.isDisabled()) continue;
    await button.click();
    seen.views.add(view);
    if (view === "slider") {
      await page.fill("#wipe", "25");
      const clip = await page.$eval(".layer.actual", (layer) => getComputedStyle(layer).clipPath);
      assert.match(clip, /25%/);
    }
    if (view === "blink") {
      for (const hidden of [false, true]) {
        await page.waitForFunction((want) => document.querySelector(".layer.actual").hidden === want, hidden);
      }
    }
    const box = page.locator(".stack").first();
    if (!(await box.count())) {
      assert.ok(await page.locator(".absent").count(), "a missing picture is explained");
      continue;
    }
    await box.hover({ position: { x: 1, y: 1 } });
    const values = await page.locator("#zoom output").allTextContents();
    assert.match(values.join(" "), /\d+, \d+, \d+, \d+/);
    if (view === "side") seen.corners.push(values);
  }
}

async function checkSequence(page, frames, worst) {
  const isAt = async (index) => {
    await settled(page);
    assert.equal(await page.inputValue("#scrubber"), String(index));
    assert.equal(await page.textContent("#frame-name"), frames[index].name);
  };
  const failures = frames.filter((frame) => frame.status !== "passed");
  await isAt(worst);
  assert.equal(await page.locator("#plot circle:not(.worst)").count(), frames.length);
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
    const ours = new Set(
      (
        "header h1 h2 h3 p span code ul li noscript nav main section svg line circle input " +
        "div small button dl dt dd aside figure figcaption canvas output script a i text"
      ).split(" "),
    );
    const foreign = (element) =>
      !ours.has(element.localName) ||
      element.getAttributeNames().some((name) => /^(on|src)/.test(name)) ||
      !(element.getAttribute("href") ?? "#").startsWith("#");
    return [...document.body.querySelectorAll("*")].filter(foreign).map((element) => element.outerHTML);
  });
  assert.deepEqual(injected, []);
  assert.equal(await page.locator('script:not([type="application/json"])').count(), 1);
}

async function visitEverything(page) {
  const { cases } = JSON.parse(await page.textContent("#report"));
  await checkNothingInjected(page);
  const seen = { views: new Set(), corners: [] };
  for (const [index, { name, frames, worst }] of cases.entries()) {
    await page.locator("#cases button").nth(index).click();
    await settled(page);
    assert.equal(await page.textContent("#case-name"), name);
    if (frames.length) await checkViews(page, seen);
    await checkNothingInjected(page);
    if (frames.length > 1) await checkSequence(page, frames, worst);
    await checkNothingInjected(page);
  }
  console.log(JSON.stringify({ ...seen, views: [...seen.views] }));
}

withPage(process.argv[2], "everything", visitEverything);
