// Turns the pointer, the wheel, two fingers and the keys into dragging and zooming.

/** @typedef {{clientX: number, clientY: number}} Point */
/**
 * @typedef {{drag: (right: number, down: number) => void, zoom: (factor: number, at?: Point) => void,
 *   arrow: (right: number, down: number) => void, reset: () => void, tap?: (at: Point) => void}} Handlers
 */

/** A press that moves by fewer pixels than this is a tap. */
const TAP_SLACK = 5;
export const ZOOM_STEP = 1.25;

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @param {HTMLElement} element @param {Handlers} handlers */
export function listenToGestures(element, { drag, zoom, arrow, reset, tap }) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let travelled = 0;
  element.classList.add("movable");
  element.onpointerdown = (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    travelled = pointers.size === 0 ? 0 : TAP_SLACK;
    pointers.set(event.pointerId, event);
  };
  element.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    travelled += distance(before, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (!other) drag(event.clientX - before.clientX, event.clientY - before.clientY);
    else if (distance(before, other) > 0) zoom(distance(event, other) / distance(before, other), other);
  };
  element.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travelled < TAP_SLACK) tap?.(event);
  };
  element.onpointercancel = (event) => pointers.delete(event.pointerId);

  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 33;
    // A pinch on a touchpad arrives as small steps of the wheel with the control key.
    zoom(Math.exp(-pixels / (event.ctrlKey ? 150 : 600)), event);
  };
  element.addEventListener("wheel", onWheel, { passive: false });

  element.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = ARROWS[event.key];
    const stride = event.shiftKey ? 5 : 1;
    if (direction) arrow(direction[0] * stride, direction[1] * stride);
    else if (event.key === "+" || event.key === "=") zoom(ZOOM_STEP);
    else if (event.key === "-") zoom(1 / ZOOM_STEP);
    else if (event.key === "0") reset();
    else return;
    event.preventDefault();
  };
}
