// A record's fields as a tree that is built as it is opened, and a Division file's chunks as a table.
import { assetAddress } from "./address.js";
import { box, button, count, make } from "./dom.js";

/** @typedef {{names: Record<string, string>, links: Map<string, string>}} Context */

const ROWS_AT_ONCE = 100;
const LONGEST_INLINE_LIST = 6;
const PREVIEW_LENGTH = 300;

/**
 * Adds the first rows to `parent`, and returns a button for the rest if there are more.
 * @template Item
 * @param {HTMLElement} parent @param {Item[]} items @param {(item: Item) => HTMLElement} row
 */
export function inBatches(parent, items, row) {
  let shown = 0;
  const more = button("", addBatch, { className: "more" });
  function addBatch() {
    // Each batch doubles the list, so that the end of a long one is a few clicks away.
    const batch = items.slice(shown, shown + Math.max(shown, ROWS_AT_ONCE));
    for (const item of batch) parent.append(row(item));
    shown += batch.length;
    more.textContent = `Show more (${count(items.length - shown)} left)`;
    more.hidden = shown === items.length;
  }
  addBatch();
  return !more.hidden && more;
}

/** @param {unknown} value @returns {value is object} */
const isGroup = (value) => typeof value === "object" && value !== null;

/** @param {string} pointer @param {string} key */
const pointerTo = (pointer, key) => `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** @param {unknown} value @param {string} pointer @param {Context} context */
function leaf(value, pointer, { names, links }) {
  const target = typeof value === "string" && links.get(value.toLowerCase());
  const text = value === "" ? '""' : String(value);
  const shown = target ? make("a", { href: assetAddress(target) }, text) : text;
  return make("span", { className: typeof value }, shown, names[pointer] && make("em", {}, ` ${names[pointer]}`));
}

/** @param {object} group @param {string} pointer @param {Context} context */
function preview(group, pointer, { names }) {
  if (Array.isArray(group)) return `${count(group.length)} ${group.length === 1 ? "item" : "items"}`;
  const parts = Object.entries(group).map(([key, value]) =>
    isGroup(value) ? key : `${key}: ${names[pointerTo(pointer, key)] ?? value}`,
  );
  return parts.join(", ").slice(0, PREVIEW_LENGTH);
}

/** @param {string} key @param {unknown} value @param {string} pointer @param {Context} context */
function row(key, value, pointer, context) {
  const label = make("span", { className: "key" }, key);
  if (!isGroup(value)) return box("field", label, leaf(value, pointer, context));
  if (Array.isArray(value) && value.length <= LONGEST_INLINE_LIST && !value.some(isGroup)) {
    const items = value.flatMap((item, index) => [index > 0 && ", ", leaf(item, `${pointer}/${index}`, context)]);
    return box("field", label, make("span", {}, "[", ...items, "]"));
  }
  const summary = make("summary", {}, label, make("small", {}, preview(value, pointer, context)));
  const details = make("details", {}, summary);
  details.addEventListener("toggle", () => details.append(branch(value, pointer, context)), { once: true });
  return details;
}

/** @param {object} group @param {string} pointer @param {Context} context @returns {HTMLElement} */
function branch(group, pointer, context) {
  const rows = box("rows");
  const more = inBatches(rows, Object.entries(group), ([key, value]) =>
    row(key, value, pointerTo(pointer, key), context),
  );
  return box("branch", rows, more);
}

/**
 * The server says which assets a record uses, and the values that name one of them become links.
 * @param {unknown} fields @param {Record<string, string>} names @param {string[]} uses
 */
export function fieldTree(fields, names, uses) {
  const links = new Map();
  // A field holds an id without the prefix that names its archive.
  for (const id of uses) links.set(id.replace(/^\w+:/, "").toLowerCase(), id);
  for (const id of uses) links.set(id.toLowerCase(), id);
  return box("tree", branch(isGroup(fields) ? fields : { value: fields }, "", { names, links }));
}

/** @param {import("./api.js").Chunk[]} chunks */
export function chunkTable(chunks) {
  const body = make("tbody", {});
  const more = inBatches(body, chunks, ({ offset, depth, id, name, length, grade, preview }) => {
    const hex = `0x${id.toString(16).toUpperCase().padStart(4, "0")}`;
    const cells = [name || "unknown", hex, offset, length, grade ?? "", preview].map((text) =>
      make("td", {}, String(text)),
    );
    cells[0].style.paddingLeft = `${depth * 14}px`;
    return make("tr", {}, ...cells);
  });
  const titles = ["Chunk", "Id", "Offset", "Length", "Grade", "Contents"].map((title) => make("th", {}, title));
  const table = make("table", {}, make("thead", {}, make("tr", {}, ...titles)), body);
  return make("div", { className: "chunks", tabIndex: 0 }, table, more);
}
