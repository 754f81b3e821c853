// What the user wants to see of an asset. It is kept as the query of the address, which the server reads too.
import { addressOf, replaceAddress } from "./address.js";

/** The keys that the server knows. Any other key of the address is the page's own. */
const SERVER_KEYS = ["asset", "size", "samples", "world", "palette", "wear", "clips", "set"];

export class View {
  /** @type {(() => void)[]} */
  #watchers = [];
  #query;

  /** @param {URLSearchParams} query @param {AbortSignal} signal Is aborted when the user leaves the page. */
  constructor(query, signal) {
    this.#query = query;
    this.signal = signal;
    this.asset = this.option("asset");
  }

  /** Calls `watcher` now and after every change. @param {() => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  /** @param {string} key */
  option(key) {
    return this.#query.get(key) ?? "";
  }

  /** @param {string} key */
  options(key) {
    return this.#query.getAll(key);
  }

  /** @param {string} key @param {string[]} values */
  setOption(key, ...values) {
    if (this.signal.aborted) return;
    this.#query.delete(key);
    for (const value of values.filter(Boolean)) this.#query.append(key, value);
    replaceAddress(addressOf("asset", this.#query));
    for (const watcher of this.#watchers) watcher();
  }

  /** A parameter's value, which is empty unless the user has set it. @param {string} name */
  get(name) {
    const setting = this.options("set").findLast((text) => text.startsWith(`${name}=`));
    return setting?.slice(name.length + 1) ?? "";
  }

  /** An empty value gives a parameter its default again. @param {Record<string, string>} changes */
  set(changes) {
    const settings = this.options("set").filter((text) => !Object.hasOwn(changes, text.split("=")[0]));
    for (const [name, value] of Object.entries(changes)) {
      if (value !== "") settings.push(`${name}=${value}`);
    }
    this.setOption("set", ...settings.sort());
  }

  /** Goes back to the asset as it is first shown. */
  reset() {
    this.#query = new URLSearchParams({ asset: this.asset });
    this.set({});
  }

  /** The query for the server. @param {string[]} without Parameters to leave out. */
  query(without = []) {
    const query = new URLSearchParams();
    for (const key of SERVER_KEYS) {
      for (const value of this.options(key)) {
        if (key !== "set" || !without.includes(value.split("=")[0])) query.append(key, value);
      }
    }
    return String(query);
  }
}
