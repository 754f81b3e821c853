// The address holds the whole state of a page, so that reloading, going back and sharing all work.

/** Browsers refuse a flood of changes to the address, which a drag would cause. */
const PAUSE_MILLISECONDS = 350;

/** The address that the page on screen belongs to. */
let current = "";
/** @type {string | null} */
let waiting = null;
let timer = 0;

/** @param {string} page @param {Record<string, string> | URLSearchParams} query */
export function addressOf(page, query = {}) {
  const filled = [...new URLSearchParams(query)].filter(([, value]) => value !== "");
  // These signs mean nothing special in a value, and the address is easier to read with them.
  const text = String(new URLSearchParams(filled)).replace(/%(3A|2C|3D|2F)/g, decodeURIComponent);
  return text ? `#/${page}?${text}` : `#/${page}`;
}

/** @param {string} asset */
export const assetAddress = (asset) => addressOf("asset", { asset });

export function readAddress() {
  current = location.hash;
  waiting = null;
  const [, page = "", query = ""] = current.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { page, query: new URLSearchParams(query) };
}

function flush() {
  // If the user has gone elsewhere meanwhile, the change belongs to a page that is gone.
  if (waiting !== null && location.hash === current) {
    history.replaceState(null, "", waiting);
    current = location.hash;
  }
  waiting = null;
}

/** Records a change within the page, without adding a step to the history. @param {string} address */
export function replaceAddress(address) {
  waiting = address;
  if (timer) return;
  flush();
  timer = setTimeout(() => {
    timer = 0;
    if (waiting !== null) replaceAddress(waiting);
  }, PAUSE_MILLISECONDS);
}

/** @param {string} address */
export function go(address) {
  flush();
  location.hash = address;
}

// A click may follow a link, and the page that it leaves must be remembered as it was.
addEventListener("click", flush, { capture: true });
