// Keeps the reader's place in the address, so that it survives a reload and can be sent to someone.
import { currentCase, currentFrame, report, state, VIEWS } from "./data.js";
import { $ } from "./dom.js";

let addressTimer = 0;

export function writeAddress() {
  const place = new URLSearchParams({ case: currentCase().name });
  if (currentFrame()) place.set("frame", currentFrame().name);
  if (state.view !== "side") place.set("view", state.view);
  if (state.oneToOne) place.set("scale", "1");
  if (state.pinned) place.set("pin", state.pinned.join("x"));
  $("link").setAttribute("href", `#${place}`);
  const replace = () => history.replaceState(null, "", `#${place}`);
  // Browsers refuse a flood of changes, which a held key would cause. So a change that follows another one waits.
  if (addressTimer) clearTimeout(addressTimer);
  else replace();
  addressTimer = setTimeout(() => {
    replace();
    addressTimer = 0;
  }, 100);
}

/** What the address does not name is the first case and its worst frame. */
export function readAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  state.case = Math.max(
    0,
    report.cases.findIndex(({ name }) => name === place.get("case")),
  );
  const frame = currentCase().frames.findIndex(({ name }) => name === place.get("frame"));
  state.frame = frame < 0 ? currentCase().worst : frame;
  state.view = VIEWS.find((view) => view === place.get("view")) ?? "side";
  state.oneToOne = place.get("scale") === "1";
  const pin = place.get("pin")?.match(/^(\d+)x(\d+)$/);
  state.pinned = pin ? [Number(pin[1]), Number(pin[2])] : null;
}
