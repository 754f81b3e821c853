// Goes through the viewer as a user would: node viewer.js JOURNEY ADDRESS
// Needs playwright-core on NODE_PATH and chromium on PATH. tests/viewer_page.rs starts the server.
"use strict";
const assert = require("node:assert/strict");
const {
  checkLabelsAndWidth,
  download,
  drawn,
  galleryFilled,
  keep,
  pictureBytes,
  withViewer,
} = require("./viewer_open.js");

const [journey, address] = process.argv.slice(2);

const link = (page, name) => page.getByRole("link", { name }).first();
const field = (page, name) => page.getByLabel(name, { exact: true });
const titled = (page, text) => page.locator('main[aria-busy="false"] h1', { hasText: text }).waitFor();
const focusedId = (page) => page.locator(".card:focus strong").textContent();
const commandHas = (page, text) => page.locator('#recipe[aria-busy="false"] #command', { hasText: text }).waitFor();

async function follow(page, name) {
  await link(page, name).click();
  await titled(page, name);
}

async function search(page, words) {
  await page.keyboard.press("/");
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
  await titled(page, `“${words}”`);
}

async function type(page, name, value) {
  await field(page, name).fill(value);
  await field(page, name).press("Enter");
}

async function drag(page, right, down) {
  const { x, y, width, height } = await page.locator("#stage").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 20 });
  await page.mouse.up();
}

/** Checks that an action changes the picture. */
async function changes(page, action) {
  const before = await pictureBytes(page);
  await action();
  assert.ok(!before.equals(await pictureBytes(page)), `the picture is the same after ${action}`);
}

const JOURNEYS = {
  async browsing(page) {
    await titled(page, "Setup");
    await galleryFilled(page);
    await checkLabelsAndWidth(page);
    await search(page, "portalspace");
    await link(page, "0x02000306").waitFor();
    await page.keyboard.press("ArrowDown");
    const first = await focusedId(page);
    await page.keyboard.press("Enter");
    await titled(page, first);

    await link(page, "Gallery").click();
    await follow(page, "0x0200F000");
    const fields = page.getByRole("region", { name: "Fields" });
    assert.equal(await fields.locator("details details").count(), 0, "closed branches are not built");
    await fields.locator("summary", { hasText: "placements" }).click();
    await fields.locator("details details summary").click();
    await fields.locator("em", { hasText: "Default" }).waitFor();
    await link(fields, "0x0100F000").click();
    await titled(page, "0x0100F000");
    await link(page.getByRole("region", { name: "Used by" }), "0x0200F000").waitFor();
    await link(page.getByRole("region", { name: "Uses" }), "0x08").click();
    await link(page.locator(".asset:has(.badge:text-is('Surface'))"), "at any depth").click();
    await titled(page, "that uses");
    await link(page, "0x0200F000").waitFor();

    await link(page, "Gallery").click();
    await follow(page, "Wave");
    await follow(page, "0x0A000245");
    await page.locator("audio").press("Space");
    await page.waitForFunction(() => document.querySelector("audio").currentTime > 0);
    assert.equal((await download(page, "Download asset")).bytes.toString("latin1", 0, 4), "RIFF");
    await search(page, "no-such-thing");
    await page.getByText("Nothing matches").waitFor();
  },

  /** No sample is this large, so the test answers the list itself. */
  async longList(page) {
    const total = 800_000;
    await page.route("**/api/list?*", (route) => {
      const query = new URL(route.request().url()).searchParams;
      const offset = Number(query.get("offset"));
      const length = Math.min(Number(query.get("limit")), total - offset);
      const entries = Array.from({ length }, (_, index) => ({ id: String(offset + index), type: "EnvCell" }));
      return route.fulfill({ json: { total, entries } });
    });
    await follow(page, "EnvCell");
    await page.locator(".card").first().focus();
    await page.keyboard.press("ArrowRight");
    assert.equal(await focusedId(page), "1");
    await page.keyboard.press("End");
    assert.equal(await focusedId(page), String(total - 1));
    assert.ok((await page.locator(".card").count()) < 60);

    await page.$eval(".scroller", (scroller) => scroller.scrollTo(0, scroller.scrollHeight / 2));
    await link(page, String(total - 1)).waitFor({ state: "detached" });
    await galleryFilled(page);
    const id = await page.locator(".card strong").nth(14).textContent();
    assert.ok(Math.abs(Number(id) - total / 2) < total / 100, `the middle of the bar shows ${id}`);
    const top = async () => (await link(page, id).boundingBox()).y;
    const before = await top();
    await page.$eval(".scroller", (scroller) => scroller.scrollBy(0, 100));
    await page.waitForTimeout(500);
    assert.ok(Math.abs((await top()) - (before - 100)) <= 2, "a small scroll is true to scale");
    await link(page, "Gallery").click();
    await titled(page, "Setup");
    await page.goBack();
    assert.ok(Math.abs((await top()) - (before - 100)) <= 2, "going back keeps the place");
  },

  async model(page) {
    await follow(page, "0x0200F000");
    await drawn(page);
    // Slow answers make the drag outrun the pictures.
    const requests = { all: 0, open: 0, mostOpen: 0 };
    await page.route("**/api/picture?*", async (route) => {
      requests.all++;
      requests.mostOpen = Math.max(requests.mostOpen, ++requests.open);
      await new Promise((resolve) => setTimeout(resolve, 600));
      requests.open--;
      await route.continue();
    });
    await changes(page, () => drag(page, -100, 25));
    assert.ok(requests.mostOpen === 1 && requests.all < 20, JSON.stringify(requests));
    await page.unroute("**/api/picture?*");
    await commandHas(page, "yaw=70");
    await changes(page, () => page.locator(".port").press("+"));
    await changes(page, () => page.locator(".port").press("ArrowLeft"));
    await changes(page, () => field(page, "Smoothing").selectOption("2"));
    await page.locator(".port").hover();
    await page.mouse.wheel(0, 200);
    await page.waitForURL(/zoom=0\./);
    const screen = await page.context().newCDPSession(page);
    const touch = (type, places) =>
      screen.send("Input.dispatchTouchEvent", { type, touchPoints: places.map((x, id) => ({ x, y: 400, id })) });
    await touch("touchStart", [400, 500]);
    await touch("touchMove", [400, 700]);
    await touch("touchEnd", []);
    await page.waitForURL(/zoom=2\./);
    const before = await pictureBytes(page);
    await page.reload();
    assert.ok(before.equals(await pictureBytes(page)), "reloading keeps the view");
    assert.equal((await download(page, "Download asset")).bytes.toString("latin1", 0, 4), "glTF");
    await keep(page, "model");
  },

  async character(page) {
    await link(page, "Characters").click();
    await field(page, "Person").selectOption("character:aluvian/female");
    await titled(page, "aluvian/female");
    for (const table of ["0x1000F002", "0x1000F001"]) {
      await field(page, "Garment").selectOption(table);
      await page.getByText("Put on").click();
    }
    const garment = page.getByRole("group", { name: "0x1000F001" });
    await changes(page, () => field(garment, "Template").selectOption({ index: 2 }));
    await changes(page, () => field(garment, "Shade").fill("0.9"));
    await field(page, "Clip").selectOption({ index: 1 });
    await field(page, "Script").selectOption("Hide");
    await page.waitForURL(/time=/);
    await page.getByText("Pause", { exact: true }).click();
    await field(page, "Time").fill("0.1");
    await changes(page, () => field(page, "Time").fill("0.4"));
    await commandHas(page, /(?=.*0x1000F002)(?=.*0x1000F001:\d+:0\.9)(?=.*script=Hide)/);
    await keep(page, "character");
  },

  async image(page) {
    await follow(page, "RenderSurface");
    await follow(page, "0x06003F2A");
    await changes(page, () => page.getByRole("button", { name: "red" }).click());
    await page.getByText("1:1").click();
    await field(page, "Zoom in").click();
    assert.equal((await page.locator("#picture").boundingBox()).width, 128);
    await keep(page, "image");
  },

  async map(page) {
    await link(page, "World map").click();
    await drawn(page);
    await checkLabelsAndWidth(page);
    await page.locator(".port").press("ArrowUp");
    await page.keyboard.press("Enter");
    await titled(page, /^land:\d/);
    const byKeys = await page.textContent("h1");
    await page.goBack();
    await titled(page, "land:all");
    await drawn(page);
    const { width, height } = await page.locator("#picture").boundingBox();
    await page.click("#picture", { position: { x: width * 0.55, y: height * 0.55 } });
    await titled(page, /^land:\d/);
    assert.notEqual(await page.textContent("h1"), byKeys);
    await field(page, "Size").selectOption("320x240");
    await changes(page, () => drag(page, 150, 0));
    await keep(page, "place");
  },

  async effects(page, refusals) {
    await follow(page, /^warp$/i);
    await changes(page, () => field(page, "twist slider").fill("1.5"));
    assert.equal(await field(page, "twist").inputValue(), "1.5");
    await changes(page, () => field(page, "Reset twist").click());
    await page.getByText("More parameters").click();
    await changes(page, () => type(page, "contrast", "2"));
    await keep(page, "warp");

    const capture = { name: "capture.png", mimeType: "image/png", buffer: await pictureBytes(page) };
    await page.setInputFiles("input[type=file]", capture);
    const style = (name) => page.$eval("#capture", (image, key) => getComputedStyle(image)[key], name);
    await field(page, "Amount").fill("25");
    assert.equal(await style("opacity"), "0.25");
    await field(page, "Compare by").selectOption("wipe");
    assert.match(await style("clipPath"), /75%/);
    await field(page, "Compare by").selectOption("difference");
    assert.equal(await style("mixBlendMode"), "difference");
    assert.deepEqual(await page.locator("#capture").boundingBox(), await page.locator("#picture").boundingBox());
    await page.$eval("#stage", async (stage) => {
      const dataTransfer = new DataTransfer();
      const bytes = await new Promise((resolve) => document.createElement("canvas").toBlob(resolve));
      dataTransfer.items.add(new File([bytes], "dropped.png"));
      stage.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await page.getByText("dropped.png, 300x150").waitFor();

    await follow(page, /^portal$/i);
    refusals.push("world=nowhere");
    await type(page, "world", "nowhere");
    await page.locator("#stage .problem", { hasText: "nowhere" }).waitFor();
    await type(page, "world", "cell:0xA9B4FFFE");
    await changes(page, () => page.locator(".marks button").last().click());
    assert.match(await page.textContent(".cue"), /^[\d.]+ s: \w/);
    await field(page, "Time").fill("0.3");
    await keep(page, "portal");
  },

  async oddAndDamaged(page, refusals) {
    const name = "<img src=x onerror=alert(1)>";
    refusals.push("0x0200F000");
    await follow(page, "Geometry");
    await follow(page, name);
    await page.getByRole("cell", { name: "header" }).waitFor();
    await keep(page, "odd");
    assert.equal(await page.locator("[onerror]").count(), 0);

    await link(page, "Gallery").click();
    await page.locator(".card", { hasText: "0x0200F000" }).getByText("No picture").click();
    await page.locator(".asset > .problem", { hasText: "0x0200F000" }).waitFor();
    await page.goBack();
    await follow(page, "0x02000001");
    await drawn(page);
  },

  /** Opens the first asset of every type. The reference data holds records that cannot be drawn. */
  async everyType(page, refusals) {
    refusals.push("/api/thumbnail", "/api/picture", "/api/controls", "/api/cues");
    await galleryFilled(page);
    const types = await page.locator("#types a span").allTextContents();
    for (const name of types.slice(1)) {
      await page.locator("#types").getByText(name, { exact: true }).click();
      await titled(page, new RegExp(`^${name}$`));
      const id = await page.locator(".card strong").first().textContent();
      await follow(page, id);
      await page.locator(".tree").waitFor();
      const mustDraw = ["Setup", "RenderSurface", "Font"].includes(name);
      if (mustDraw) await keep(page, name);
      await checkLabelsAndWidth(page);
      await page.goBack();
    }
  },
};

withViewer(address, JOURNEYS[journey]);
