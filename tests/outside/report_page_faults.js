// Checks that a report shows its fault: node report_page_faults.js SITUATION PAGE.html
// tests/report_page.rs makes the report of each situation.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { keepScreenshot, settled, withPage } = require("./report_page_open.js");

const [situation, file] = process.argv.slice(2);
const values = (page) => page.locator("#zoom output").allTextContents();

async function press(page, key) {
  await page.keyboard.press(key);
  await settled(page);
}

/** The widths that the pictures on the stage really have, however they are scaled. */
const widths = (page) => page.$$eval(".layer canvas", (canvases) => canvases.map((canvas) => canvas.width));

/** The yellow to red pixels that reach the screen, each as a place in a picture of 1920 by 1080. */
async function marksOnScreen(page) {
  const png = (await page.locator(".stack").screenshot()).toString("base64");
  return page.evaluate(async (png) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
    await image.decode();
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    const marks = [];
    for (let at = 0; at < width * height; at++) {
      if (data[4 * at] < 240 || data[4 * at + 2] > 20) continue;
      marks.push([((at % width) * 1920) / width, (Math.floor(at / width) * 1080) / height]);
    }
    return marks;
  }, png);
}

/** Visits each frame with and without the files beside the page. The page opens on the worst. */
async function checkEveryPicture(page, count, goTo) {
  const visitAll = async (step) => {
    const found = [];
    for (let index = 0; index < count; index += step) {
      await goTo(index);
      await settled(page);
      found.push(...(await widths(page)));
      const [expected, actual] = await values(page);
      assert.match(actual, /^\d+, \d+, \d+, 255$/);
      assert.notEqual(expected, actual);
    }
    return found;
  };
  assert.deepEqual(await visitAll(1), Array(2 * count).fill(1920));

  fs.rmSync(path.join(path.dirname(file), "pictures"), { recursive: true });
  await page.goto(page.url().split("#")[0]);
  await settled(page);
  assert.deepEqual(await widths(page), [1920, 1920], "the worst is in the page itself");
  const alone = await visitAll(1);
  assert.ok(alone.length === 2 * count && alone.every((width) => width >= 640) && alone.includes(640));
  assert.match(await page.textContent("#reduced"), /previews/);
  await page.click("#views [value=heat]");
  assert.ok((await marksOnScreen(page)).length > 0);
}

const SITUATIONS = {
  async long(page) {
    assert.equal(await page.textContent("#place"), "78 of 120, the worst");
    await checkEveryPicture(page, 120, (index) => page.fill("#scrubber", String(index)));
  },

  async stills(page) {
    await checkEveryPicture(page, 40, (index) => page.locator("#cases button").nth(index).click());
  },

  async thin(page) {
    await page.click("#views [value=heat]");
    for (const width of [390, 1280]) {
      await page.setViewportSize({ width, height: 800 });
      await page.evaluate(() => new Promise(requestAnimationFrame));
      const marks = await marksOnScreen(page);
      for (const [x, y] of [
        [101, 901],
        [1500, 77],
        [1919, 1079],
        [701, 300],
        [701, 700],
      ]) {
        assert.ok(
          marks.some((mark) => Math.hypot(mark[0] - x, mark[1] - y) < 20),
          `${x}, ${y} vanished at ${width}`,
        );
      }
    }
    assert.equal(await page.locator(".outline").count(), 4);
    assert.match(await page.innerText("#legend"), /Off by 1.*64 or more.*Area that differs/s);
    await keepScreenshot(page, "thin-heat");
    await page.click("#scale");
    const [picture, port] = [await page.locator(".stack").boundingBox(), await page.locator(".port").boundingBox()];
    assert.deepEqual([picture.width, picture.height], [1920, 1080]);
    const worst = picture.x + 1500 - port.x;
    assert.ok(worst > 0 && worst < port.width, "the 1:1 view is scrolled to the worst pixel");
  },

  async demo(page) {
    const [{ frames }] = JSON.parse(await page.textContent("#report")).cases;
    assert.match(await page.textContent("#plot-title"), /The limit is at/);
    const heights = await page.$$eval("#plot circle", (dots) => dots.map((dot) => dot.cy.baseVal.value));
    assert.ok(Math.max(...heights) - Math.min(...heights) > 20, "the plot is not flat");
    assert.equal(await page.locator("#plot .limit").count(), 1);
    assert.match(await page.textContent("#place"), new RegExp(`of ${frames.length}, the worst`));
    assert.equal(await page.getAttribute("#plot .worst", "cx"), await page.getAttribute("#plot .cursor", "x1"));
    console.log(await page.innerText("#command"));
  },

  async limits(page) {
    assert.match(await page.textContent("#plot-title"), /^Largest error by frame. The limit is at most 20\./);
    assert.equal(await page.textContent("#place"), "4 of 5, the worst");
    await page.click("#trends >> text=PSNR");
    assert.match(await page.textContent("#plot-title"), /at least 3 dB/);
  },

  async masked(page) {
    assert.equal(await page.textContent("#pointer"), "RGBA at 200, 100");
    assert.match(await page.innerText("#legend"), /Left out/);
    const hatched = await page.$eval(".left-out canvas", (canvas) => {
      const covered = ([x, y]) => canvas.getContext("2d").getImageData(x, y, 1, 1).data[3] > 0;
      return [
        [5, 5],
        [60, 60],
        [200, 100],
      ].map(covered);
    });
    assert.deepEqual(hatched, [true, true, false]);
    await page
      .locator(".stack")
      .first()
      .hover({ position: { x: 8, y: 8 } });
    assert.match(await page.textContent("#pointer"), /^Left out/);
  },

  async mixed(page) {
    const kinds = await page.locator("#kinds button").allTextContents();
    for (const kind of ["all 40", "different 10", "wrong size 10", "not compared 10", "missing 10"]) {
      assert.ok(kinds.includes(kind), `no "${kind}" in ${kinds}`);
    }
    await page.click("#kinds >> text=wrong size");
    const lines = () => page.locator("#cases button:visible small").allTextContents();
    assert.deepEqual(await lines(), Array(10).fill("✗ 3 of 3 wrong size"));
    assert.equal(await page.textContent("#status"), "wrong size");
    await page.fill("#search", "case13");
    assert.equal((await lines()).length, 1);
  },

  async renamed(page) {
    const lines = await page.locator("#run-problems li").allTextContents();
    assert.equal(lines.length, 1);
    assert.match(lines[0], /120/);
  },

  async truncated(page) {
    assert.equal(await page.locator(".layer.expected").count(), 1);
    assert.match(await page.textContent(".absent"), /frame_00001\.png/);
  },

  async stepping(page) {
    const layout = () =>
      Promise.all(["#stage", "#zoom", "#views", "#plot"].map((part) => page.locator(part).boundingBox()));
    const pointer = () => page.textContent("#pointer");
    const before = await layout();
    await page.fill("#scrubber", "0");
    await settled(page);
    await page
      .locator(".stack")
      .first()
      .hover({ position: { x: 200, y: 150 } });
    assert.notEqual(await pointer(), "RGBA at 10, 20");
    await page.mouse.move(0, 0);
    assert.equal(await pointer(), "RGBA at 10, 20");
    await press(page, "ArrowRight");
    assert.equal(await pointer(), "RGBA at 11, 20");

    for (const key of ["Shift+ArrowRight", "Shift+ArrowDown", "Shift+ArrowDown"]) await press(page, key);
    // The next frames pass, have another size, and cannot be read.
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) {
      await press(page, key);
      assert.equal(await pointer(), "RGBA at 12, 22");
      assert.deepEqual(await layout(), before);
    }
    await page.click("#views [value=heat]");
    await page.waitForURL(/view=heat/);
    await page.reload();
    await settled(page);
    assert.deepEqual([await page.textContent("#place"), await pointer()], ["4 of 5", "RGBA at 12, 22"]);
    assert.equal(await page.getAttribute("#views [value=heat]", "aria-pressed"), "true");

    const link = await page.$eval("#link", (link) => link.href);
    await press(page, "Escape");
    await page.fill("#scrubber", "0");
    await settled(page);
    assert.equal(await pointer(), "RGBA at 10, 20");
    await page.goto(link);
    await page.waitForSelector("#place >> text=4 of 5");
  },
};

withPage(file, situation, SITUATIONS[situation]);
