// The gallery's grid. Only the cards on screen exist, and the list is fetched a page at a time.
import { assetAddress } from "./address.js";
import { ask } from "./api.js";
import { box, clamp, make } from "./dom.js";
import { Scroller } from "./scroller.js";
import { thumbnail } from "./thumbnails.js";

/** @typedef {import("./api.js").Entry} Entry */
/** @typedef {{link: HTMLAnchorElement, removal: AbortController}} Card */
/**
 * A position is the index of the first card on screen, and its fraction is the part of that row that is hidden.
 * @typedef {{filter: Record<string, string>, run: string, position: number, signal: AbortSignal,
 *   counted: (total: number) => void, moved: (position: number) => void, failed: (error: unknown) => void}} Options
 */

const PAGE_LENGTH = 200;
const PAGES_KEPT = 50;
const WIDEST_CELL = 190;
const CAPTION_HEIGHT = 44;

/** The card that was opened last gets the focus again when the user comes back. */
let opened = { filter: "", index: 0 };

export class Grid {
  /** @type {Map<number, Entry[]>} */
  #pages = new Map();
  /** @type {Map<number, AbortController>} */
  #loading = new Map();
  /** @type {Map<number, Card>} */
  #cards = new Map();
  #total = -1;
  #columns = 1;
  #cellWidth = 1;
  #rowHeight = 1;
  #active = 0;

  /** @param {Options} options */
  constructor(options) {
    this.options = options;
    this.position = options.position;
    this.scroller = new Scroller(() => this.#draw(), options.signal);
    this.element = this.scroller.element;
    this.element.tabIndex = -1;
    this.element.onkeydown = (event) => this.#onKey(event);
    const resizes = new ResizeObserver(() => this.#layOut());
    resizes.observe(this.element);
    options.signal.addEventListener("abort", () => {
      resizes.disconnect();
      for (const { removal } of this.#cards.values()) removal.abort();
      for (const loading of this.#loading.values()) loading.abort();
    });
    this.#fetchPage(Math.floor(this.position / PAGE_LENGTH));
  }

  /** @param {number} page */
  async #fetchPage(page) {
    if (this.#pages.has(page) || this.#loading.has(page)) return;
    const loading = new AbortController();
    this.#loading.set(page, loading);
    try {
      const range = { offset: String(page * PAGE_LENGTH), limit: String(PAGE_LENGTH) };
      const { total, entries } = await ask("list", { ...this.options.filter, ...range }, loading.signal);
      this.#loading.delete(page);
      this.#pages.set(page, entries);
      if (this.#pages.size > PAGES_KEPT) this.#pages.delete([...this.#pages.keys()][0]);
      if (this.#total < 0) this.#start(total);
      else this.#draw();
    } catch (error) {
      if (!loading.signal.aborted) this.options.failed(error);
    }
  }

  /** @param {number} total */
  #start(total) {
    this.#total = total;
    this.options.counted(total);
    this.#layOut();
    if (opened.filter === JSON.stringify(this.options.filter) && document.activeElement?.id === "main") {
      this.#cards.get(opened.index)?.link.focus({ preventScroll: true });
    }
  }

  #layOut() {
    const width = this.scroller.content.clientWidth;
    if (this.#total < 0 || width === 0) return;
    this.#columns = Math.ceil(width / WIDEST_CELL);
    this.#cellWidth = Math.floor(width / this.#columns);
    this.#rowHeight = this.#cellWidth + CAPTION_HEIGHT;
    this.element.style.setProperty("--cell", `${this.#cellWidth}px`);
    this.element.style.setProperty("--row", `${this.#rowHeight}px`);
    this.scroller.setHeight(Math.ceil(this.#total / this.#columns) * this.#rowHeight);
    this.scroller.moveTo((Math.floor(this.position / this.#columns) + (this.position % 1)) * this.#rowHeight);
  }

  #draw() {
    if (this.options.signal.aborted) return;
    const topRow = this.scroller.offset / this.#rowHeight;
    const bottomRow = topRow + this.element.clientHeight / this.#rowHeight;
    const firstSeen = Math.floor(topRow) * this.#columns;
    // A spare row at each end covers the moment between a scroll and its event.
    const first = Math.max(0, firstSeen - this.#columns);
    const end = Math.min(this.#total, (Math.ceil(bottomRow) + 1) * this.#columns);
    this.#dropOutside(first, end);
    if (!this.#cards.has(this.#active)) this.#active = firstSeen;
    for (let index = first; index < end; index++) this.#drawCard(index);
    this.position = firstSeen + (topRow % 1);
    this.options.moved(this.position);
  }

  /** @param {number} first @param {number} end */
  #dropOutside(first, end) {
    for (const [index, { link, removal }] of this.#cards) {
      if (index >= first && index < end) continue;
      if (link === document.activeElement) this.element.focus({ preventScroll: true });
      removal.abort();
      link.remove();
      this.#cards.delete(index);
    }
    for (const [page, loading] of this.#loading) {
      if ((page + 1) * PAGE_LENGTH > first && page * PAGE_LENGTH < end) continue;
      loading.abort();
      this.#loading.delete(page);
    }
  }

  /** @param {number} index */
  #drawCard(index) {
    const card = this.#cards.get(index) ?? this.#addCard(index);
    card.link.tabIndex = index === this.#active ? 0 : -1;
    card.link.style.left = `${(index % this.#columns) * this.#cellWidth}px`;
    card.link.style.top = `${this.scroller.place(Math.floor(index / this.#columns) * this.#rowHeight)}px`;
    if (card.link.href) return;
    const page = Math.floor(index / PAGE_LENGTH);
    const entry = this.#pages.get(page)?.[index % PAGE_LENGTH];
    if (entry) fillCard(card, entry, this.options.run);
    else this.#fetchPage(page);
  }

  /** @param {number} index */
  #addCard(index) {
    const link = make("a", { className: "card" });
    link.onfocus = () => {
      this.#active = index;
    };
    link.onclick = () => {
      opened = { filter: JSON.stringify(this.options.filter), index };
    };
    // Screen readers follow the document's order.
    const later = Math.min(...[...this.#cards.keys()].filter((other) => other > index));
    this.scroller.content.insertBefore(link, this.#cards.get(later)?.link ?? null);
    const card = { link, removal: new AbortController() };
    this.#cards.set(index, card);
    return card;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const height = this.element.clientHeight;
    const screenful = this.#columns * Math.max(1, Math.floor(height / this.#rowHeight));
    const step = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -this.#columns,
      ArrowDown: this.#columns,
      PageUp: -screenful,
      PageDown: screenful,
      Home: -this.#total,
      End: this.#total,
    }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const index = clamp(this.#active + step, 0, this.#total - 1);
    const top = Math.floor(index / this.#columns) * this.#rowHeight;
    this.scroller.moveTo(clamp(this.scroller.offset, top + this.#rowHeight - height, top));
    this.#cards.get(index)?.link.focus({ preventScroll: true });
    this.#draw();
  }
}

/** @param {Card} card @param {Entry} entry @param {string} run */
function fillCard({ link, removal }, { id, type, names = [], has_picture }, run) {
  link.href = assetAddress(id);
  link.title = [id, ...names].join("\n");
  link.append(
    has_picture ? thumbnail(id, run, removal.signal) : box("thumbnail", make("span", {}, type)),
    make("strong", {}, id),
    make("small", {}, names.join(", ") || type),
  );
}
