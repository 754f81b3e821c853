// Loads the thumbnails that are on screen, a few at a time, and gives up on those that leave it.
import { request } from "./api.js";
import { box, make, messageOf } from "./dom.js";

/** A browser opens six connections to a server, and lists and pictures need some of them. */
const AT_ONCE = 4;
/** Pictures up to this size are icons, which are enlarged without smoothing. */
const ICON_SIDE = 80;

/** @typedef {{query: Record<string, string>, loading?: AbortController}} Job */

/** @type {WeakMap<Element, Job>} */
const jobs = new WeakMap();
/** @type {Set<Element>} */
const waiting = new Set();
let inFlight = 0;

const observer = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting) waiting.add(target);
    else cancel(target);
  }
  loadMore();
});

/** @param {Element} holder */
function cancel(holder) {
  waiting.delete(holder);
  jobs.get(holder)?.loading?.abort();
}

function loadMore() {
  for (const holder of waiting) {
    if (inFlight >= AT_ONCE) return;
    waiting.delete(holder);
    const job = jobs.get(holder);
    if (job && holder.isConnected) load(/** @type {HTMLElement} */ (holder), job);
  }
}

/** @param {HTMLElement} holder @param {Job} job */
async function load(holder, job) {
  inFlight++;
  job.loading = new AbortController();
  const { signal } = job.loading;
  try {
    const response = await request("thumbnail", job.query, signal);
    const image = make("img", { alt: "", draggable: false, src: URL.createObjectURL(await response.blob()) });
    await image.decode().finally(() => URL.revokeObjectURL(image.src));
    image.classList.toggle("icon", Math.max(image.naturalWidth, image.naturalHeight) <= ICON_SIDE);
    holder.replaceChildren(image);
    finish(holder);
  } catch (error) {
    if (!signal.aborted) {
      holder.replaceChildren(make("span", { title: messageOf(error) }, "No picture"));
      finish(holder);
    }
  }
  inFlight--;
  loadMore();
}

/** @param {HTMLElement} holder */
function finish(holder) {
  observer.unobserve(holder);
  holder.classList.remove("pending");
}

/** @param {string} asset @param {string} run @param {AbortSignal} signal Ends the wish for the thumbnail. */
export function thumbnail(asset, run, signal) {
  const holder = box("thumbnail pending");
  jobs.set(holder, { query: { asset, run } });
  observer.observe(holder);
  signal.addEventListener("abort", () => {
    observer.unobserve(holder);
    cancel(holder);
  });
  return holder;
}
