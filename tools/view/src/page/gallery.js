// The home page: the source's types at the side, and the assets that match as a grid.
import { addressOf, assetAddress, replaceAddress } from "./address.js";
import { $, box, count, make, problem, round } from "./dom.js";
import { Grid } from "./grid.js";

/** @typedef {import("./api.js").Source} Source */

/** The type in an address that stands for every type. */
const ALL = "all";

/** @param {Source} source @param {Record<string, string>} filter */
function sidebar(source, filter) {
  const isFiltered = Boolean(filter.words || filter.uses);
  /** @param {string} type @param {string} text @param {number} total */
  const typeLink = (type, text, total) =>
    make(
      "a",
      { href: addressOf("gallery", { ...filter, type }), ariaCurrent: type === (filter.type ?? ALL) ? "page" : null },
      make("span", {}, text),
      // The counts are those of the whole source, which would mislead beside a search.
      !isFiltered && make("small", {}, count(total)),
    );
  const everything = source.types.reduce((sum, type) => sum + type.count, 0);
  const types = source.types.toSorted((a, b) => a.name.localeCompare(b.name, "en"));
  /** @param {string} id */
  const characterLink = (id) => make("a", { href: assetAddress(id) }, id.replace("character:", ""));
  return make(
    "nav",
    { id: "types", ariaLabel: "Types and characters" },
    make("h2", {}, "Types"),
    typeLink(ALL, "Everything", everything),
    ...types.map((type) => typeLink(type.name, type.name, type.count)),
    source.characters.length > 0 && make("h2", {}, "Characters"),
    ...source.characters.map(characterLink),
  );
}

/** @param {Record<string, string>} filter */
function heading({ type, words, uses }) {
  const title = make("h1", {}, type ?? "Everything");
  if (words) title.append(make("span", {}, ` matching “${words}”`));
  if (uses) title.append(make("span", {}, " that uses ", make("a", { href: assetAddress(uses) }, uses)));
  return title;
}

/** @param {string[]} damage */
function damageReport(damage) {
  const summary = make("summary", {}, "Part of this source is damaged, so some assets may be missing.");
  return make("details", { className: "problem" }, summary, ...damage.map((text) => make("p", {}, text)));
}

/** @param {Source} source @param {URLSearchParams} query */
function filterOf(source, query) {
  /** @type {Record<string, string>} */
  const filter = {};
  for (const key of ["type", "words", "uses"]) {
    const value = query.get(key);
    if (value) filter[key] = value;
  }
  const isHome = Object.keys(filter).length === 0;
  if (isHome && source.types.some(({ name }) => name === "Setup")) filter.type = "Setup";
  if (filter.type === ALL) delete filter.type;
  return filter;
}

/** @param {Source} source @param {URLSearchParams} query @param {AbortSignal} signal */
export function galleryPage(source, query, signal) {
  const filter = filterOf(source, query);
  const total = make("p", { id: "total", role: "status" }, "Looking…");
  const remarks = box("remarks", source.damage.length > 0 && damageReport(source.damage));
  const grid = new Grid({
    filter,
    signal,
    run: source.run,
    position: Math.max(0, Number(query.get("at")) || 0),
    counted(found) {
      total.textContent = `${count(found)} ${found === 1 ? "asset" : "assets"}`;
      if (found > 0) return;
      const everywhere = make("a", { href: addressOf("gallery", { ...filter, type: ALL }) }, "Look among all types");
      const advice = make("p", {}, "Try fewer words, an id, or a range such as 0x06001000..0x06002000.");
      remarks.append(box("message", make("h2", {}, "Nothing matches"), advice, filter.type && everywhere));
    },
    moved(position) {
      const at = position > 0 ? round(Math.floor(position * 1000) / 1000) : "";
      replaceAddress(addressOf("gallery", { type: ALL, ...filter, at }));
    },
    failed(error) {
      total.textContent = "";
      remarks.replaceChildren(problem(error));
    },
  });

  const before = document.getElementById("types");
  const { scrollTop = 0, scrollLeft = 0 } = before ?? {};
  const hadFocus = before?.contains(document.activeElement);
  const side = sidebar(source, filter);
  $("main").replaceChildren(
    box("gallery", side, box("results", box("title", heading(filter), total), remarks, grid.element)),
  );
  side.scrollTo(scrollLeft, scrollTop);
  const chosen = /** @type {HTMLElement | null} */ (side.querySelector("[aria-current]"));
  chosen?.scrollIntoView({ block: before ? "nearest" : "center", inline: "nearest" });
  if (hadFocus) chosen?.focus();
}
