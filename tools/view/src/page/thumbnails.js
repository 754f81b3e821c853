// Loads a card's thumbnail, and gives up on it when the card leaves the screen.
import { apiAddress, request } from "./api.js";
import { box, make, messageOf } from "./dom.js";

/** Pictures up to this size are icons, which are enlarged without smoothing. */
const ICON_SIDE = 80;

/**
 * An image that loads itself costs the browser far less than a fetch does. But only a fetch can wait for a busy
 * server or read why there is no picture, so it follows a failure.
 * @param {Record<string, string>} query @param {AbortSignal} signal
 */
async function load(query, signal) {
  // Lists and pictures then go before the thumbnails that wait for a connection.
  const image = make("img", { alt: "", draggable: false, fetchPriority: "low" });
  /** @param {string} address */
  const loadFrom = (address) =>
    new Promise((resolve, reject) => {
      image.onload = resolve;
      image.onerror = () => reject(new Error("The browser cannot show this picture."));
      image.src = address;
    });
  signal.addEventListener("abort", () => image.removeAttribute("src"));
  try {
    await loadFrom(apiAddress("thumbnail", query));
  } catch {
    const address = URL.createObjectURL(await (await request("thumbnail", query, signal)).blob());
    await loadFrom(address).finally(() => URL.revokeObjectURL(address));
  }
  image.classList.toggle("icon", Math.max(image.naturalWidth, image.naturalHeight) <= ICON_SIDE);
  return image;
}

/** @param {string} asset @param {string} run @param {AbortSignal} signal Ends the wish for the thumbnail. */
export function thumbnail(asset, run, signal) {
  const holder = box("thumbnail pending");
  load({ asset, run }, signal)
    .catch((error) => make("span", { title: messageOf(error) }, "No picture"))
    .then((content) => {
      holder.replaceChildren(content);
      holder.classList.remove("pending");
    });
  return holder;
}
