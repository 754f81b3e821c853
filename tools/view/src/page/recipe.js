// Takes a view out of the browser: as files, as a command line and as a golden case.
import { ask, request } from "./api.js";
import { afterPause, box, button, make, messageOf, problem, section } from "./dom.js";

const CONFIRMATION_MILLISECONDS = 1500;

/** @param {Response} response */
function fileNameOf(response) {
  const header = response.headers.get("content-disposition") ?? "";
  const encoded = header.match(/filename\*=UTF-8''([^;]+)/i)?.[1];
  return encoded ? decodeURIComponent(encoded) : (header.match(/filename="([^"]+)"/)?.[1] ?? "asset");
}

/** A plain link would save the server's refusal as if it were the file. @param {import("./view.js").View} view */
export function downloadButton(view) {
  const failure = make("span", {});
  const download = button("Download asset", async () => {
    download.ariaBusy = "true";
    failure.replaceChildren();
    try {
      const response = await request("download", view.query(), view.signal);
      const href = URL.createObjectURL(await response.blob());
      make("a", { href, download: fileNameOf(response) }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      failure.append(problem(error));
    }
    download.ariaBusy = "false";
  });
  return box("actions", failure, download);
}

/**
 * A text with a button that copies it, after `update` has brought it up to date.
 * @param {string} title @param {HTMLElement} text @param {() => Promise<unknown>} update @param {AbortSignal} signal
 */
function snippet(title, text, update, signal) {
  const restore = afterPause(CONFIRMATION_MILLISECONDS, signal, () => copy.replaceChildren("Copy"));
  async function copyText() {
    if (!(await update())) return;
    try {
      await navigator.clipboard.writeText(text.textContent ?? "");
      copy.textContent = "Copied";
    } catch {
      // The browser withholds the clipboard, so the text is made ready for the user's own copy key.
      getSelection()?.selectAllChildren(text);
      copy.textContent = "Selected";
    }
    restore();
  }
  const copy = button("Copy", copyText, { ariaLabel: `Copy the ${text.id}`, ariaLive: "polite" });
  return box("snippet", make("h3", {}, title), copy, text);
}

/** What has no picture has no golden case either. @param {string} command @param {AbortSignal} signal */
export function exportRecipe(command, signal) {
  const text = make("pre", { id: "command" }, command);
  return section("This file", snippet("As a command", text, async () => true, signal));
}

/**
 * Everything here describes the picture on screen, even while a newer one is being drawn.
 * @param {import("./stage.js").Stage} stage @param {import("./view.js").View} view
 */
export function recipe(stage, view) {
  const texts = { command: make("pre", { id: "command" }), case: make("pre", { id: "case" }) };
  const name = `${view.asset.replace(/[^\w.+-]+/g, "_")}.png`;
  const save = make("a", { className: "button", download: name }, "Download picture");

  async function refresh() {
    const { picture } = stage;
    if (!picture) throw new Error("There is no picture yet.");
    const answer = await ask("recipe", picture.query, view.signal);
    texts.command.textContent = answer.command;
    texts.case.textContent = answer.case;
    element.ariaBusy = String(picture !== stage.picture);
    return true;
  }

  /** @param {unknown} error */
  function showFailure(error) {
    texts.command.textContent = messageOf(error);
    texts.case.textContent = "";
  }

  /** @param {"command" | "case"} key @param {string} title */
  const block = (key, title) => snippet(title, texts[key], () => refresh().catch(showFailure), view.signal);

  const element = section(
    "This picture",
    save,
    block("command", "As a command"),
    block("case", "As a golden case for warpkit.toml"),
  );
  element.id = "recipe";
  element.hidden = true;
  const refreshSoon = afterPause(120, view.signal, () => refresh().catch(showFailure));
  stage.watch(({ url }) => {
    save.href = url;
    element.hidden = false;
    element.ariaBusy = "true";
    refreshSoon();
  });
  return element;
}
