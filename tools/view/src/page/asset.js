// An asset's page: its picture or sound, its fields, what it uses and what uses it.
import { addressOf, assetAddress } from "./address.js";
import { apiAddress, ask } from "./api.js";
import { $, box, count, make, messageOf, problem, section } from "./dom.js";
import { chunkTable, fieldTree, inBatches } from "./fields.js";
import { downloadButton, exportRecipe } from "./recipe.js";
import { studio } from "./studio.js";
import { View } from "./view.js";

/** @typedef {import("./api.js").Asset} Asset */
/** @typedef {import("./api.js").Entry} Entry */

/** A table has a name for each of its rows, which would bury the title. */
const NAMES_SHOWN = 4;

/** @param {Entry[]} entries */
function links(entries) {
  if (entries.length === 0) return make("p", { className: "dim" }, "Nothing.");
  const list = make("ul", { className: "links" });
  const more = inBatches(list, entries, ({ id, type, names = [] }) => {
    const about = [type, ...names.slice(0, NAMES_SHOWN)].filter(Boolean).join(" · ");
    return make(
      "li",
      {},
      make("a", { href: assetAddress(id) }, make("code", {}, id), about && make("small", {}, about)),
    );
  });
  return make("div", {}, list, more);
}

/** @param {Asset} asset @param {AbortSignal} signal */
function usedBy({ id, error: ownError }, signal) {
  const answer = make("div", {}, make("p", { className: "dim" }, "Looking…"));
  const whole = section("Used by", answer);
  ask("used-by", { asset: id }, signal).then(
    ({ total, entries }) => {
      answer.replaceChildren(links(entries));
      if (total > entries.length) answer.append(make("p", {}, `These are the first of ${count(total)}.`));
      const href = addressOf("gallery", { uses: id });
      if (total > 0) answer.append(make("a", { href, className: "onward" }, "Everything that uses it, at any depth"));
    },
    // An asset that is absent has no users, for the reason that the page already gives.
    (error) => (messageOf(error) === ownError ? whole.remove() : answer.replaceChildren(problem(error))),
  );
  return whole;
}

/** @param {Asset} asset @param {AbortSignal} signal */
function details(asset, signal) {
  const { shown, uses } = asset;
  // Land and characters are not records, and all that is known of them counts as their fields.
  const isStored = Boolean(shown?.file);
  const fields = isStored ? shown?.fields : shown;
  const contents = box(
    "column",
    shown?.chunks?.length
      ? section("Chunks", make("p", { className: "dim" }, shown.form), chunkTable(shown.chunks))
      : null,
    fields ? section("Fields", fieldTree(fields, shown?.names ?? {}, uses)) : null,
  );
  const relations = box(
    "column",
    (isStored || uses.length > 0) && section("Uses", links(uses.map((id) => ({ id, type: "" })))),
    (isStored || asset.error) && usedBy(asset, signal),
  );
  return box("details", contents, relations);
}

/** @param {Asset} asset */
function soundPlayer({ id }) {
  const audio = make("audio", { controls: true, src: apiAddress("sound", { asset: id }), ariaLabel: `Play ${id}` });
  const player = section("Sound", audio);
  audio.onerror = () => player.append(problem("This sound cannot be played. The download may still work."));
  return player;
}

/** @param {import("./api.js").Source} source @param {Asset} asset @param {View} view */
function titleBar(source, { id, type, names, shown, error }, view) {
  const isListed = source.types.some(({ name }) => name === type);
  const size = shown?.entry && `${count(shown.entry.size)} bytes in ${shown.file?.split(/[\\/]/).pop()}`;
  return box(
    "title",
    make("h1", {}, id),
    isListed
      ? make("a", { className: "badge", href: addressOf("gallery", { type }) }, type)
      : make("span", { className: "badge" }, type),
    make("p", { className: "dim" }, [names.slice(0, NAMES_SHOWN).join(", "), size].filter(Boolean).join(" · ")),
    box("actions", !error && downloadButton(view)),
  );
}

/** @param {import("./api.js").Source} source @param {URLSearchParams} query @param {AbortSignal} signal */
export async function assetPage(source, query, signal) {
  const asset = await ask("asset", { asset: query.get("asset") ?? "" }, signal);
  const view = new View(query, signal);
  const page = box("asset", titleBar(source, asset, view));
  if (asset.error) page.append(problem(asset.error));
  else if (asset.view === "sound") page.append(soundPlayer(asset));
  else if (asset.view !== "fields") page.append(await studio(source, asset, view).catch(problem));
  if (!asset.error && ["sound", "fields"].includes(asset.view)) page.append(exportRecipe(asset.command, signal));
  signal.throwIfAborted();
  page.append(details(asset, signal));
  $("main").replaceChildren(page);
}
