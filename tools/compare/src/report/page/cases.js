// The list of cases, with its filter.
import { failed, kindOf, report, state, tone } from "./data.js";
import { $, input, make, press } from "./dom.js";

/** @import { Case } from "./data.js" */

/** @param {string[]} words */
function tally(words) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts];
}

/** The kinds of a case's outcome, and the line that describes it. @param {Case} entry */
function outcome({ passed, frames, problems, notes }) {
  if (passed) {
    if (notes.length) return { kinds: ["passed", "with notes"], line: "✓ passed, with notes" };
    return { kinds: ["passed"], line: "✓ passed" };
  }
  const counts = tally(frames.filter(failed).map(kindOf));
  const kinds = counts.map(([kind]) => kind);
  const parts = counts.map(([kind, count]) => (frames.length > 1 ? `${count} of ${frames.length} ${kind}` : kind));
  if (problems.length) {
    kinds.push("case problem");
    parts.push("case problem");
  }
  return { kinds, line: `✗ ${parts.join(", ")}` };
}

/** @param {(index: number) => void} choose */
export function listCases(choose) {
  const rows = report.cases.map((entry, index) => {
    const { kinds, line } = outcome(entry);
    const properties = { className: tone(entry.passed), onclick: () => choose(index) };
    return { name: entry.name, kinds, button: make("button", properties, entry.name, make("small", {}, line)) };
  });
  for (const { button } of rows) $("cases").append(button);

  let wanted = "all";
  const filter = () => {
    const text = input("search").value.toLowerCase();
    for (const { name, kinds, button } of rows) {
      button.hidden = !(wanted === "all" || kinds.includes(wanted)) || !name.toLowerCase().includes(text);
    }
    for (const chip of chips) press(chip, chip.value === wanted);
    $("no-match").hidden = rows.some(({ button }) => !button.hidden);
  };
  const chips = tally(rows.flatMap(({ kinds }) => ["all", ...kinds])).map(([kind, count]) => {
    const onclick = () => {
      wanted = kind;
      filter();
      const first = rows.findIndex(({ button }) => !button.hidden);
      if (rows[state.case].button.hidden && first >= 0) choose(first);
    };
    return make("button", { value: kind, onclick }, `${kind} ${count}`);
  });
  $("kinds").append(...chips);
  $("search").oninput = filter;
  $("filter").hidden = rows.length < 2;
  filter();
}

export function markCase() {
  for (const [index, button] of [...$("cases").children].entries()) press(button, index === state.case);
  const { offsetTop, offsetHeight } = /** @type {HTMLElement} */ ($("cases").children[state.case]);
  const { scrollTop, clientHeight } = $("cases");
  if (offsetTop < scrollTop || offsetTop + offsetHeight > scrollTop + clientHeight) $("cases").scrollTop = offsetTop;
}
