// Lays a capture from the user's disk over the picture, to compare them by eye. It never leaves the browser.
import { box, button, labelled, make, menu, problem, section, slider } from "./dom.js";

const MODES = [
  ["opacity", "Opacity"],
  ["wipe", "Wipe"],
  ["difference", "Difference"],
];

/** @param {import("./stage.js").Stage} stage @param {import("./view.js").View} view */
export function captureOverlay(stage, view) {
  const image = make("img", { id: "capture", alt: "Your capture", draggable: false });
  const chooser = make("input", { type: "file", accept: "image/*", hidden: true });
  const remark = make("div", { className: "dim" });
  const amount = slider(0, 100, 1, blend);
  const mode = menu(MODES, "opacity", blend);
  const sizeOfCapture = () => `${image.naturalWidth}x${image.naturalHeight}`;
  const settings = box(
    "stack",
    labelled("Compare by", mode),
    labelled("Amount", amount),
    box(
      "pair",
      button("Draw at its size", () => view.setOption("size", sizeOfCapture())),
      button("Remove", remove),
    ),
  );
  const choose = button("Choose a capture…", () => chooser.click());

  function blend() {
    image.className = mode.value;
    amount.disabled = mode.value === "difference";
    image.style.setProperty("--amount", `${amount.value}%`);
  }

  function remove() {
    if (settings.contains(document.activeElement)) choose.focus();
    URL.revokeObjectURL(image.src);
    image.remove();
    settings.hidden = true;
    remark.textContent = "Or drop one on the picture. It stays in your browser.";
  }

  /** @param {File | undefined} file */
  async function open(file) {
    if (!file) return;
    remove();
    image.src = URL.createObjectURL(file);
    try {
      await image.decode();
    } catch {
      remark.replaceChildren(problem(`${file.name} is not a picture that the browser can show. Try a PNG.`));
      return;
    }
    stage.frame.append(image);
    settings.hidden = false;
    remark.textContent = `${file.name}, ${sizeOfCapture()}`;
    blend();
  }

  chooser.onchange = () => {
    open(chooser.files?.[0]);
    chooser.value = "";
  };
  stage.element.ondragover = (event) => {
    event.preventDefault();
    stage.element.classList.add("target");
  };
  stage.element.ondragleave = () => stage.element.classList.remove("target");
  stage.element.ondrop = (event) => {
    event.preventDefault();
    stage.element.classList.remove("target");
    open(event.dataTransfer?.files[0]);
  };
  view.signal.addEventListener("abort", remove);
  remove();
  return section("Capture", chooser, choose, remark, settings);
}
