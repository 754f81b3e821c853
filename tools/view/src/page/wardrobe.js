// Dresses a model: each garment has a dye, which the game calls a template, and a shade.
import { ask } from "./api.js";
import { box, button, labelled, make, menu, problem, round, section, slider } from "./dom.js";

/** @typedef {import("./api.js").Garment} Garment */
/** @typedef {import("./view.js").View} View */

/** @param {View} view @param {Garment[]} garments @param {number} index */
function garmentRow(view, garments, index) {
  let [table, template = "0", shade = "0"] = view.options("wear")[index].split(":");
  const wear = () => view.setOption("wear", ...view.options("wear").with(index, `${table}:${template}:${shade}`));
  const templates = garments.find((garment) => garment.table === table)?.templates.filter(Boolean) ?? [];
  const dyes = menu([["0", "not dyed"], ...templates.map((number) => [String(number)])], template, (value) => {
    template = value;
    shades.disabled = template === "0";
    wear();
  });
  const shades = slider(0, 1, 0.01, (value) => {
    shade = round(value);
    wear();
  });
  shades.value = shade.split(",")[0];
  shades.disabled = template === "0";
  const takeOff = () => view.setOption("wear", ...view.options("wear").toSpliced(index, 1));
  const name = box("name", make("code", {}, table), button("Take off", takeOff, { className: "reset" }));
  const row = make("div", { className: "garment", role: "group", ariaLabel: table }, name);
  row.append(labelled("Template", dyes), labelled("Shade", shades));
  return row;
}

/** The section stays hidden unless some clothes fit. @param {View} view */
export function wardrobe(view) {
  const worn = box("worn");
  const element = section("Clothes", worn);
  element.hidden = true;

  /** @param {{garments: Garment[]}} answer */
  function fill({ garments }) {
    element.hidden = garments.length === 0 && view.options("wear").length === 0;
    const chooser = menu([["", "Choose a garment"], ...garments.map(({ table }) => [table])], "", () => {});
    const putOn = () => {
      const garment = garments.find(({ table }) => table === chooser.value);
      if (garment) view.setOption("wear", ...view.options("wear"), `${garment.table}:${garment.templates[0] ?? 0}:0`);
    };
    chooser.ariaLabel = "Garment";
    element.append(box("pair", chooser, button("Put on", putOn)));
    let shown = "";
    view.watch(() => {
      // The rows are kept while only dyes change, because the user is holding one of their controls.
      const tables = view.options("wear").map((text) => text.split(":")[0]);
      if (String(tables) === shown) return;
      shown = String(tables);
      if (worn.contains(document.activeElement)) chooser.focus();
      worn.replaceChildren(...tables.map((_, index) => garmentRow(view, garments, index)));
    });
  }

  ask("wardrobe", { asset: view.asset }, view.signal).then(fill, (error) => {
    element.hidden = false;
    element.append(problem(error));
  });
  return element;
}
