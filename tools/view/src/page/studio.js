// Puts a picture together with the controls that suit its kind of asset.
import { assetAddress, go } from "./address.js";
import { ask } from "./api.js";
import { captureOverlay } from "./capture.js";
import { box, button, labelled, make, menu, round, section, selectValue } from "./dom.js";
import { magnifier, pixelReadout } from "./magnifier.js";
import { worldMap } from "./map.js";
import { orbit } from "./orbit.js";
import { optionControl, parameterControl } from "./parameters.js";
import { recipe } from "./recipe.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { wardrobe } from "./wardrobe.js";

/** @typedef {import("./api.js").Controls} Controls */
/** @typedef {import("./api.js").Kind} Kind */
/** @typedef {import("./view.js").View} View */

/** The parameters that are shown first. The others are folded away. @type {Partial<Record<Kind, string[]>>} */
const USUAL = {
  model: ["yaw", "pitch", "zoom", "light"],
  land: ["view", "hour", "heading", "pitch", "objects"],
  map: ["light", "hour"],
  image: ["channel"],
  font: ["text", "color", "outline", "background"],
  effect: [
    "player",
    "entry",
    "profile",
    "load",
    "lifecycle",
    "spin",
    "twist",
    "eye_up",
    "lo",
    "hi",
    "flash",
    "color",
    "fov",
  ],
};
const SIZES = ["320x240", "640x480", "1024x768", "1280x720", "1600x1200", "1920x1080"];
const WORLD_HELP = "the land, dungeon or model around the effect, such as land:42.1N,33.6E+1";

/**
 * A menu that follows the view.
 * @param {View} view @param {string[][]} options @param {() => string} read @param {(value: string) => void} write
 */
function boundMenu(view, options, read, write) {
  const select = menu(options, read(), write);
  view.watch(() => {
    if (select.value !== read()) selectValue(select, read());
  });
  return select;
}

/** @param {View} view @param {Controls} controls @param {Timeline} timeline */
function motionSection(view, { clips, scripts }, timeline) {
  /** @param {string} name @param {string[][]} options */
  const chooser = (name, options) => {
    const choose = (/** @type {string} */ value) => {
      view.set({ [name]: value, time: "", frame: "" });
      const isMoving = view.get("clip") || view.get("script");
      if (isMoving && !matchMedia("(prefers-reduced-motion)").matches) timeline.play();
      else timeline.pause();
    };
    return boundMenu(view, [["", "none"], ...options], () => view.get(name), choose);
  };
  const clipOptions = clips.map(({ name, label, seconds }) => [name, `${label || name} (${round(seconds, 1)} s)`]);
  return section(
    "Motion",
    clips.length > 0 && labelled("Clip", chooser("clip", clipOptions)),
    scripts.length > 0 &&
      labelled(
        "Script",
        chooser(
          "script",
          scripts.map((name) => [name]),
        ),
      ),
  );
}

/** @param {View} view @param {Kind} kind @param {Controls} controls */
function parameterSection(view, kind, { parameters, clips, scripts }) {
  const usual = USUAL[kind] ?? [];
  const elsewhere = ["time", clips.length > 0 && "clip", scripts.length > 0 && "script"];
  const first = usual.flatMap((name) => parameters.filter((parameter) => parameter.name === name));
  const rest = parameters.filter(({ name }) => !usual.includes(name) && !elsewhere.includes(name));
  const folded = make(
    "details",
    { open: rest.some(({ name }) => view.get(name)) },
    make("summary", {}, `More parameters (${rest.length})`),
    box("stack", ...rest.map((parameter) => parameterControl(parameter, view))),
  );
  return section(
    "Parameters",
    kind === "effect" && optionControl("world", WORLD_HELP, view),
    ...first.map((parameter) => parameterControl(parameter, view)),
    rest.length > 0 && folded,
  );
}

/** @param {View} view @param {Controls} controls @param {boolean} isFlat @param {Timeline} timeline */
function pictureSection(view, { own_size }, isFlat, timeline) {
  /** @param {string} key @param {string[][]} options */
  const chooser = (key, options) =>
    boundMenu(
      view,
      options,
      () => view.option(key),
      (value) => view.setOption(key, value),
    );
  const sizes = [["", own_size || isFlat ? "its own" : "800x600"], ...SIZES.map((size) => [size])];
  const samples = [["", "off"], ...["2", "3", "4"].map((side) => [side, `${side} × ${side} samples`])];
  const reset = () => {
    timeline.pause();
    view.reset();
  };
  return section(
    "Picture",
    labelled("Size", chooser("size", sizes)),
    !isFlat && labelled("Smoothing", chooser("samples", samples)),
    button("Reset everything", reset),
  );
}

/** @param {string[]} characters @param {string} current */
function characterSection(characters, current) {
  const options = characters.map((id) => [id, id.replace("character:", "")]);
  const chooser = menu(options, current, (id) => go(assetAddress(id)));
  return section("Character", labelled("Person", chooser));
}

/** @param {Stage} stage @param {Controls} controls */
function notes(stage, controls) {
  const list = make("ul", { className: "notes", ariaLabel: "Notes" });
  stage.watch((picture) => {
    const texts = new Set([...controls.notes, ...picture.notes]);
    list.replaceChildren(...[...texts].map((text) => make("li", {}, text)));
  });
  return list;
}

/** @param {import("./api.js").Source} source @param {import("./api.js").Asset} asset @param {View} view */
export async function studio(source, { id, view: kind }, view) {
  const stage = new Stage(view);
  // The address may hold a bad value. The plain asset's controls let the user put it right.
  const controls = await ask("controls", { asset: view.asset }, view.signal);
  const timeline = new Timeline(view);
  const isFlat = kind === "image" || kind === "font" || kind === "map";
  let bar = null;
  if (kind === "map") bar = worldMap(stage, view);
  else if (isFlat) bar = magnifier(stage, view, pixelReadout(stage));
  else if (kind !== "effect") bar = orbit(stage, view, controls.parameters);

  const panel = make(
    "aside",
    { className: "panel", ariaLabel: "Controls" },
    id.startsWith("character:") && characterSection(source.characters, id),
    controls.clips.length + controls.scripts.length > 0 && motionSection(view, controls, timeline),
    kind === "model" && wardrobe(view),
    kind === "effect" && captureOverlay(stage, view),
    parameterSection(view, kind, controls),
    pictureSection(view, controls, isFlat, timeline),
    make("datalist", { id: "characters" }, ...source.characters.map((name) => new Option(name))),
  );
  const screen = box("screen", stage.element, !isFlat && timeline.element, bar);
  return box("studio", screen, panel, box("column", notes(stage, controls), recipe(stage, view)));
}
