// Starts the viewer, and shows the page that the address names.
import { addressOf, assetAddress, go, readAddress } from "./address.js";
import { ask } from "./api.js";
import { $, box, make, problem } from "./dom.js";
import { galleryPage } from "./gallery.js";

/** @typedef {import("./api.js").Source} Source */

const TYPING_MILLISECONDS = 200;

const search = /** @type {HTMLInputElement} */ ($("search"));
let leaving = new AbortController();
let typing = 0;

/** @param {unknown} error */
function showFailure(error) {
  const home = make("a", { href: "#/" }, "Go to the gallery");
  $("main").replaceChildren(box("message", make("h1", {}, "This cannot be shown"), problem(error), home));
}

/** @param {Source} source */
async function showPage(source) {
  clearTimeout(typing);
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const { page, query } = readAddress();
  const asset = page === "asset" ? (query.get("asset") ?? "") : null;
  const words = query.get("words") ?? "";
  if (search.value.trim() !== words) search.value = words;
  for (const link of $("places").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === (asset === null ? "#/" : assetAddress(asset)) ? "page" : null;
  }
  document.title = `${asset ?? (words || query.get("type") || "Gallery")} · warpkit`;
  $("main").ariaBusy = "true";
  try {
    if (asset === null) galleryPage(source, query, signal);
    // Most of the script serves an asset's page, and the first gallery should not wait for that.
    else await (await import("./asset.js")).assetPage(source, query, signal);
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
  if (signal.aborted) return;
  $("main").ariaBusy = "false";
  if (document.activeElement === document.body) $("main").focus({ preventScroll: true });
}

/** A search starts among all types. Refining it keeps the type, and adds no steps to the history. */
function runSearch() {
  clearTimeout(typing);
  const [page, rest] = location.hash.split("?");
  const query = new URLSearchParams(page === "#/gallery" ? rest : "");
  const words = search.value.trim();
  const before = query.get("words") ?? "";
  if (words === before) return;
  if (!before) query.delete("type");
  query.delete("at");
  query.set("words", words);
  if (before) location.replace(addressOf("gallery", query));
  else go(addressOf("gallery", query));
}

function listenToSearch() {
  search.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(runSearch, TYPING_MILLISECONDS);
  };
  $("finder").onsubmit = (event) => {
    event.preventDefault();
    runSearch();
  };
  search.onkeydown = (event) => {
    if (event.key !== "ArrowDown") return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.querySelector('.card[tabindex="0"]'))?.focus();
  };
  addEventListener("keydown", (event) => {
    const isTyping = document.activeElement?.matches("input:is([type=text], [type=search], [type=number])");
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
}

/** @param {Source} source */
function fillHeader(source) {
  $("source").textContent = source.path;
  $("source").title = source.path;
  const links = [["Gallery", "#/"]];
  if (source.places.map) links.push(["World map", assetAddress(source.places.map)]);
  if (source.characters.length > 0) links.push(["Characters", assetAddress(source.characters[0])]);
  for (const effect of source.effects) links.push([effect, assetAddress(effect)]);
  $("places").replaceChildren(...links.map(([text, href]) => make("a", { href }, text)));
}

try {
  const source = await ask("source", {});
  fillHeader(source);
  listenToSearch();
  addEventListener("hashchange", () => showPage(source));
  await showPage(source);
} catch (error) {
  showFailure(error);
}
